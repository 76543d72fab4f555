//! What two nodes' text says about their being the same, for or against.

mod documents;
mod index;
mod row_numbers;
mod tokens;

use std::sync::Arc;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};
use graphmate_linalg::random::hash;

use self::documents::Documents;
use self::index::Index;
use super::{Doubt, Evidence, Example, Identity, Terms};
use crate::given::Given;
use crate::support::ratios::falling_ratios;
use crate::support::table::{Table, best, per_node};
use crate::tuning::Tuning;

/// Level 0 is for equal words. The others divide the similarities from 1 to 0 evenly.
const LEVELS: usize = 16;
/// Titles and people's names differ in other ways, so each kind of node learns on its own, up to this many.
const GROUPS: usize = 8;
/// How many pairs drawn at random show how common the low levels are.
const DRAWS: usize = 8_192;

/// Text whose levels differ by fewer nats is not worth comparing.
const NEGLIGIBLE: f32 = 0.2;

type ByLevel = [f32; LEVELS];

/// What is computed once.
struct Corpus {
    documents: Documents,
    /// Each source node's likest targets, with their similarities.
    likest: Table,
    /// For each node, how many of the other graph's have the same words.
    namesakes: [Vec<u32>; 2],
    /// Whether any target has no text.
    has_blanks: bool,
    groups: Vec<u8>,
    /// For each group, the share of its pairs at each level.
    by_chance: [ByLevel; GROUPS],
}

/// A log-likelihood ratio for each level of similarity, less what a node owes to having many that are like it.
#[derive(Clone)]
struct Likeness<'a> {
    given: &'a Given<'a>,
    name: [String; 1],
    corpus: Arc<Corpus>,
    is_muted: bool,
    scores: [ByLevel; GROUPS],
    /// For each node, half the log of how many times over its likest nodes would explain it, if they do.
    crowding: [Vec<f32>; 2],
    highest: [Vec<f32>; 2],
    glances: Vec<Glance>,
}

/// All that most rough scores need of a source node, in one place in memory.
#[derive(Clone, Copy)]
struct Glance {
    /// Has the [`bit`] of each of its likest targets, and all if others have its words too.
    listed: u64,
    /// The score of any other target.
    unlisted: f32,
}

fn bit(target: u32) -> u64 {
    1 << (target % u64::BITS)
}

pub(super) fn add<'a>(given: &'a Given<'a>, terms: &mut Terms<'a>) {
    let Some(documents) = Documents::new(given) else { return };
    let index = Index::new(&documents);
    let (likest, namesakes) = (index.likest(given.tuning), Side::BOTH.map(|side| index.namesakes(side)));
    drop(index);
    let groups = per_node(given.sizes[Source], |source| match given.problem.kinds() {
        Some(kinds) => {
            kinds[Source].of(source as u32).map_or(GROUPS - 1, |kind| (kind as usize).min(GROUPS - 1)) as u8
        }
        None => u8::from(documents.parts[Source].row(source).len() > given.tuning.long_text),
    });
    let by_chance = by_chance(&documents, &likest, &groups, given.tuning);
    let has_blanks = documents.identities[Target].contains(&0);
    let corpus = Arc::new(Corpus { documents, likest, namesakes, has_blanks, groups, by_chance });
    let mut term = Likeness {
        given,
        name: ["text".into()],
        corpus,
        is_muted: false,
        scores: [[0.0; LEVELS]; GROUPS],
        crowding: [vec![], vec![]],
        highest: [vec![], vec![]],
        glances: Vec::new(),
    };
    term.learn(&[]);
    terms.seeds.push(Arc::new(term.seeds()));
    terms.evidence.push(Box::new(term));
}

/// Where a similarity lies among the levels.
#[inline]
fn position(similarity: f32) -> f32 {
    if similarity >= 1.0 {
        0.0
    } else {
        (0.5 + (1.0 - similarity) * (LEVELS - 1) as f32).clamp(1.0, (LEVELS - 1) as f32)
    }
}

fn level(similarity: f32) -> usize {
    position(similarity).round() as usize
}

#[inline]
fn similarity(documents: &Documents, source: u32, target: u32) -> f32 {
    if documents.are_equal(source, target) { 1.0 } else { documents.similarity(source, target).min(0.999) }
}

/// The high levels are too rare for a sample, and the index finds nearly all of them.
fn by_chance(documents: &Documents, likest: &Table, groups: &[u8], tuning: &Tuning) -> [ByLevel; GROUPS] {
    let [sources, targets] = documents.scales.each_ref().map(Vec::len);
    let (mut listed, mut drawn, mut sizes) =
        ([[1.0f32; LEVELS]; GROUPS], [[0.0f32; LEVELS]; GROUPS], [1.0f32; GROUPS]);
    for source in (0..sources).filter(|&source| !documents.is_blank(Source, source as u32)) {
        sizes[usize::from(groups[source])] += 1.0;
        let likest = likest.row(source);
        // A node's likest is mostly its counterpart, which is no matter of chance.
        let weight =
            |entry: &(u32, f32)| if entry.0 == best(likest).0 { tuning.likest_by_chance } else { 1.0 };
        likest.iter().for_each(|entry| listed[usize::from(groups[source])][level(entry.1)] += weight(entry));
    }
    for draw in 0..DRAWS as u64 {
        let [source, target] =
            [(0, sources), (1, targets)].map(|(side, nodes)| (hash(side, draw) % nodes as u64) as u32);
        if !documents.is_blank(Source, source) && !documents.is_blank(Target, target) {
            drawn[usize::from(groups[source as usize])][level(similarity(documents, source, target))] += 1.0;
        }
    }
    std::array::from_fn(|group| {
        let draws = drawn[group].iter().sum::<f32>().max(1.0);
        // One lucky draw must not make a level common, nor many namesakes a unique name.
        let sampled = |level: usize| if level == 0 { 0.0 } else { (drawn[group][level] - 2.0) / draws };
        std::array::from_fn(|level| {
            (listed[group][level] / (sizes[group] * targets as f32)).max(sampled(level))
        })
    })
}

impl Likeness<'_> {
    #[inline]
    fn is_known(&self, source: u32, target: u32) -> bool {
        !self.corpus.documents.is_blank(Source, source) && !self.corpus.documents.is_blank(Target, target)
    }

    #[inline]
    fn similarity(&self, source: u32, target: u32) -> f32 {
        let listed = self.corpus.likest.row(source as usize).iter().find(|entry| entry.0 == target);
        listed.map_or_else(|| similarity(&self.corpus.documents, source, target), |entry| entry.1)
    }

    #[inline]
    fn score_of(&self, source: u32, similarity: f32) -> f32 {
        let (scores, position) =
            (&self.scores[usize::from(self.corpus.groups[source as usize])], position(similarity));
        let (above, below) = (scores[position as usize], scores[(position as usize + 1).min(LEVELS - 1)]);
        above + position.fract() * (below - above)
    }

    #[inline]
    fn crowding(&self, source: u32, target: u32) -> f32 {
        self.crowding[Source][source as usize] + self.crowding[Target][target as usize]
    }

    #[inline]
    fn is_negligible(&self, source: u32) -> bool {
        let scores = &self.scores[usize::from(self.corpus.groups[source as usize])];
        scores[0] - scores[LEVELS - 1] < NEGLIGIBLE
    }

    fn seeds(&self) -> Table {
        let likest = &self.corpus.likest;
        let seeds = |source: usize, row: &mut Vec<(u32, f32)>| {
            row.extend(
                likest
                    .row(source)
                    .iter()
                    .map(|&(target, _)| (target, self.score(source as u32, target, f32::MIN))),
            );
        };
        Rows::build(likest.len(), seeds)
    }

    /// Brings the crowding and the bounds in step with the scores.
    fn weigh_nodes(&mut self) {
        let (corpus, sizes) = (&self.corpus, self.given.sizes);
        let (mut sums, mut highest) =
            (sizes.map(|size| vec![0.0f32; size]), sizes.map(|size| vec![0.0f32; size]));
        for (source, (target, similarity)) in corpus.likest.entries() {
            let score = self.score_of(source, similarity);
            let ratio = score.exp();
            for (side, node) in [(Source, source as usize), (Target, target as usize)] {
                highest[side][node] = highest[side][node].max(score);
                sums[side][node] = match similarity < 1.0 {
                    true => sums[side][node] + ratio,
                    false => sums[side][node].max(ratio * corpus.namesakes[side][node] as f32),
                };
            }
        }
        let least = self.given.log_size.exp() / self.given.tuning.likest_by_chance;
        self.crowding = sums.map(|sums| {
            per_node(
                sums.len(),
                |node| if sums[node] > least { (sums[node] / least).ln() / 2.0 } else { 0.0 },
            )
        });
        self.highest = highest;
        self.glances = per_node(sizes[Source], |source| {
            let (likest, tuning) = (corpus.likest.row(source), self.given.tuning);
            let lists_all = corpus.namesakes[Source][source] as usize <= tuning.seeds_per_node;
            let least = likest.iter().map(|entry| entry.1).fold(0.5, f32::min);
            Glance {
                listed: if lists_all { likest.iter().fold(0, |bits, entry| bits | bit(entry.0)) } else { !0 },
                unlisted: match self.is_negligible(source as u32)
                    || corpus.documents.is_blank(Source, source as u32)
                {
                    true => 0.0,
                    false => self.score_of(source as u32, tuning.unlisted_likeness * least),
                },
            }
        });
    }
}

impl<'a> Evidence<'a> for Likeness<'a> {
    fn parts(&self) -> &[String] {
        &self.name
    }

    fn score(&self, source: u32, target: u32, bar: f32) -> f32 {
        // For a rough score, it is enough to know that the index did not list the target.
        let (glance, corpus) = (self.glances[source as usize], &self.corpus);
        let is_listed = || {
            corpus.likest.row(source as usize).iter().any(|entry| entry.0 == target)
                || corpus.documents.are_equal(source, target)
        };
        if bar > f32::MIN && (glance.listed & bit(target) == 0 || !is_listed()) {
            let is_blank = corpus.has_blanks && corpus.documents.is_blank(Target, target);
            return if is_blank { 0.0 } else { glance.unlisted };
        }
        if self.is_negligible(source) || !self.is_known(source, target) {
            return 0.0;
        }
        let score = self.score_of(source, self.similarity(source, target));
        score - self.crowding(source, target).min(score.max(0.0))
    }

    fn bound(&self, side: Side, node: u32) -> f32 {
        self.highest[side][node as usize]
    }

    fn learn(&mut self, examples: &[Example]) {
        let (corpus, tuning) = (&self.corpus, self.given.tuning);
        // At first, most true pairs are taken to be very alike.
        let hope = |level: usize| 1.0 / ((level + 1) * (level + 2)) as f32;
        let mut seen: [ByLevel; GROUPS] = std::array::from_fn(|group| {
            std::array::from_fn(|level| {
                tuning.text_pseudo_count
                    * if self.is_muted { corpus.by_chance[group][level] } else { hope(level) }
            })
        });
        for example in examples.iter().filter(|example| self.is_known(example.source, example.target)) {
            let level = level(self.similarity(example.source, example.target));
            seen[usize::from(corpus.groups[example.source as usize])][level] +=
                example.weight * if self.is_muted { example.backing } else { 1.0 };
        }
        // Unlikely text needs more than a few pairs to be heard again, or each would call up the next.
        if self.is_muted {
            for (seen, by_chance) in seen.iter_mut().zip(&corpus.by_chance) {
                let total: f32 = seen.iter().sum();
                seen.iter_mut().zip(by_chance).for_each(|(seen, share)| {
                    *seen = (*seen - tuning.muted_discount * total).max(seen.min(share * total))
                });
            }
        }
        self.scores = std::array::from_fn(|group| {
            let total: f32 = seen[group].iter().sum();
            let ratios = falling_ratios(&seen[group], &corpus.by_chance[group].map(|share| share * total));
            std::array::from_fn(|level| ratios[level].max(tuning.least_text_ratio).ln())
        });
        self.weigh_nodes();
    }

    fn doubt(&mut self, doubt: Doubt) {
        if doubt == Doubt::Muted {
            self.is_muted = true;
            self.learn(&[]);
        }
    }
}

impl Identity for Likeness<'_> {
    fn identity(&self, side: Side, node: u32) -> u64 {
        self.corpus.documents.identities[side][node as usize]
    }
}
