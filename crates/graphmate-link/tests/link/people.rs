//! Made-up people who live in families, in two tables.

use graphmate_graph::Cardinality;
use graphmate_linalg::random::hash;
use graphmate_problem::Problem;

use crate::table;

pub(crate) const COLUMNS: [&str; 5] = ["first", "last", "born", "street", "town"];

pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, end: u64) -> u64 {
        self.0 = hash(self.0, 1);
        self.0 % end
    }

    pub(crate) fn chance(&mut self, chance: f64) -> bool {
        (self.below(1_000_000) as f64) < 1e6 * chance
    }

    /// One of `count` words of a sort, the first far more often than the last.
    pub(crate) fn word(&mut self, sort: u64, count: u64) -> String {
        let end = 1 + self.below(count);
        let mut letters = Self(hash(sort, self.below(end)));
        let syllables = 3 + letters.below(2);
        let mut letter =
            |among: &str| char::from(among.as_bytes()[letters.below(among.len() as u64) as usize]);
        (0..syllables).flat_map(|_| [letter("bcdfgjklmnprstvw"), letter("aeiouy")]).collect()
    }

    fn birthday(&mut self) -> String {
        format!("{}-{:02}-{:02}", 1940 + self.below(80), 1 + self.below(12), 1 + self.below(28))
    }

    fn home(&mut self) -> [String; 2] {
        [format!("{} {} avenue", 1 + self.below(90), self.word(3, 400)), self.word(4, 30)]
    }

    /// A row as another clerk would enter it.
    fn copy(&mut self, row: &[String]) -> Vec<String> {
        let mut row = row.to_vec();
        if self.chance(0.07) {
            row[3..].clone_from_slice(&self.home());
        }
        for cell in &mut row {
            let at = self.below(cell.len() as u64) as usize;
            match (self.below(20), cell.as_bytes()[at]) {
                (0, _) => cell.clear(),
                (1, b'a'..=b'z') => cell.replace_range(at..=at, "x"),
                (2..=5, _) => *cell = cell.replace("avenue", "Ave.").to_uppercase(),
                _ => {}
            }
        }
        row
    }
}

pub(crate) struct People {
    pub(crate) rows: [Vec<Vec<String>>; 2],
    pub(crate) truth: Vec<(u32, u32)>,
}

impl People {
    /// So many people, of whom the share `overlap` is in both tables. A source row is repeated with the chance `again`.
    pub(crate) fn new(count: usize, overlap: f64, again: f64, seed: u64) -> Self {
        let (mut dice, mut people) = (Dice(seed), Self { rows: Default::default(), truth: Vec::new() });
        let (mut last, mut born, mut home) = (String::new(), String::new(), dice.home());
        for number in 0..count {
            let is_new_family = number == 0 || dice.chance(0.35);
            if is_new_family {
                (last, home) = (dice.word(2, 2000), dice.home());
            }
            // The others are twins.
            if is_new_family || dice.chance(0.97) {
                born = dice.birthday();
            }
            let person = [dice.word(1, 600), last.clone(), born.clone(), home[0].clone(), home[1].clone()];
            let (is_in_both, is_in_source) = (dice.chance(overlap), dice.chance(0.5));
            let [sources, targets] = &mut people.rows;
            let mut is_added = is_in_both || is_in_source;
            while is_added {
                people.truth.extend(is_in_both.then_some((sources.len() as u32, targets.len() as u32)));
                sources.push(dice.copy(&person));
                is_added = dice.chance(again);
            }
            targets.extend((is_in_both || !is_in_source).then(|| person.to_vec()));
        }
        people
    }

    pub(crate) fn problem(&self) -> Problem<'static> {
        Problem::of_tables(table(&COLUMNS, &self.rows[0]), table(&COLUMNS, &self.rows[1])).unwrap()
    }

    pub(crate) fn many_to_one(&self) -> Problem<'static> {
        self.problem().with_cardinality(Cardinality::ManyToOne).unwrap()
    }
}
