//! True and false pairs to learn from.

use graphmate_linalg::parallel;
use graphmate_linalg::random::hash;

use super::measures::Measures;
use crate::column::Mark;
use crate::regression::sigmoid;

#[derive(Clone)]
pub(crate) struct Examples {
    /// The log of the number of true pairs over that of false ones. With it, a score becomes log odds.
    pub(crate) log_odds: f32,
    /// How many false pairs there are in all.
    false_pairs: f32,
    width: usize,
    /// How many of the first are imagined.
    imagined: usize,
    marks: Vec<Mark>,
    /// How many true and how many false pairs each stands for.
    counts: Vec<[f32; 2]>,
}

impl Examples {
    /// The imagined pairs, to which so many true and false ones will be added.
    pub(crate) fn new(measures: &Measures, true_pairs: f32, false_pairs: f32) -> Self {
        let log_odds = ((true_pairs + measures.imagined_pairs()) / false_pairs).ln();
        let mut examples = Self {
            log_odds,
            false_pairs,
            width: measures.width(),
            imagined: 0,
            marks: Vec::new(),
            counts: Vec::new(),
        };
        measures.imagine(|marks, weight| examples.add(marks, weight, 0.0));
        Self { imagined: examples.counts.len(), ..examples }
    }

    pub(crate) fn add(&mut self, marks: &[Mark], right: f32, wrong: f32) {
        if right + wrong > 0.0 {
            self.marks.extend_from_slice(marks);
            self.counts.push([right, wrong]);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[Mark], [f32; 2])> {
        self.marks.chunks(self.width).zip(self.counts.iter().copied())
    }

    /// About `count` examples that teach the same. Most are beyond doubt and teach little.
    pub(crate) fn most_telling(&self, measures: &Measures, count: f32, seed: u64) -> Self {
        let weights = measures.weights();
        let interests = parallel::tabulate(self.counts.len(), |at| {
            let (log_odds, [right, wrong]) = (
                self.log_odds + weights.of_marks(&self.marks[at * self.width..][..self.width]),
                self.counts[at],
            );
            right * sigmoid(-log_odds) + (wrong.min(1.0) + wrong) * sigmoid(log_odds)
        });
        self.drawn(&interests, count, seed, self.counts.iter().copied())
    }

    /// About `count` of the false pairs: half from among the hardest, half at random.
    pub(crate) fn some_false(&self, measures: &Measures, count: f32, seed: u64) -> Self {
        let weights = measures.weights();
        let hardness = |(marks, [_, wrong]): (&[Mark], [f32; 2])| {
            wrong * sigmoid(weights.of_marks(marks) - (measures.target.rows as f32).ln())
        };
        let all = self.iter().map(hardness).sum::<f32>().max(f32::MIN_POSITIVE);
        let interests: Vec<f32> =
            self.iter().map(|example| hardness(example) / all + example.1[1] / self.false_pairs).collect();
        self.drawn(&interests, count, seed, self.counts.iter().map(|counts| [0.0, counts[1]]))
    }

    /// About `count` of the true pairs, at random.
    pub(crate) fn some_true(&self, count: f32, seed: u64) -> Self {
        let interests: Vec<f32> = self.counts.iter().map(|counts| counts[0]).collect();
        self.drawn(
            &interests,
            count,
            seed,
            self.counts
                .iter()
                .enumerate()
                .map(|(at, counts)| [if at < self.imagined { 0.0 } else { counts[0] }, 0.0]),
        )
    }

    /// Draws each in proportion to its interest, and weighs it up to match.
    fn drawn(
        &self,
        interests: &[f32],
        count: f32,
        seed: u64,
        counts: impl Iterator<Item = [f32; 2]>,
    ) -> Self {
        let scale = count / interests.iter().map(|&one| f64::from(one)).sum::<f64>().max(1e-9) as f32;
        let mut drawn = Self { marks: Vec::new(), counts: Vec::new(), imagined: 0, ..*self };
        for (((marks, [right, wrong]), interest), at) in
            self.marks.chunks(self.width).zip(counts).zip(interests).zip(0..)
        {
            let chance = (scale * interest).min(1.0);
            if (hash(seed, at) as f32) < chance * u64::MAX as f32 {
                drawn.add(marks, right / chance, wrong / chance);
            }
        }
        drawn
    }

    /// These false pairs against other true ones, with one true pair to each of the target's rows.
    pub(crate) fn against(&self, measures: &Measures, pairs: &[(&[Mark], f32)]) -> Self {
        let true_pairs: f32 = pairs.iter().map(|pair| pair.1).sum();
        let mut all = Self::new(
            measures,
            true_pairs,
            (true_pairs + measures.imagined_pairs()) * measures.target.rows as f32,
        );
        let scale = all.false_pairs / self.false_pairs;
        pairs.iter().for_each(|&(marks, weight)| all.add(marks, weight, 0.0));
        self.iter().for_each(|(marks, [_, wrong])| all.add(marks, 0.0, scale * wrong));
        all
    }
}
