//! What was learned of two tables' columns.

use graphmate_graph::Cardinality;
use graphmate_problem::AlignError;
use serde::{Deserialize, Serialize};

use crate::balance;
use crate::column::{Column, Mark};
use crate::kinds::EQUAL;
use crate::plan::Planned;

/// Version 1 lacks `unsure`, and the last settings of some kinds.
const VERSION: u32 = 2;
/// The share of its log odds that a likely pair would lose if all the pairs that taught the weights were in doubt.
const TEMPER: f32 = 0.6;

/// Which columns of two tables correspond, how they are compared, and what each level of agreement is worth.
///
/// With it, a [`Register`](crate::Register) links further rows without learning again. It holds none of the
/// tables' values, but for hashes of categories that the two code differently. serde stores it with a format
/// version, and checks it when it is read back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct ColumnModel {
    pub(crate) plan: Vec<Planned>,
    pub(crate) weights: Weights,
    /// The share of the source rows that had a partner.
    pub(crate) matched_share: f32,
    /// How many source rows that is a share of.
    pub(crate) source_rows: u32,
    /// Whether equal values alone missed partners that the parts of values found.
    pub(crate) needs_parts: bool,
    /// The mean chance that a pair which taught the weights was false.
    pub(crate) unsure: f32,
}

impl ColumnModel {
    /// A belief above one half, drawn towards that. Weights that doubtful pairs taught are too sure of those pairs.
    pub(crate) fn tempered(&self, belief: f32) -> f32 {
        1.0 / (1.0 + ((1.0 - belief).max(0.0) / belief).powf(1.0 - TEMPER * self.unsure))
    }

    /// The log odds of a pair before any evidence, with so many rows open on each side.
    pub(crate) fn prior_log_odds(&self, mut sizes: [f32; 2], cardinality: Cardinality) -> f32 {
        // Source rows that do not compete must score alike, however many are linked at once.
        if cardinality == Cardinality::ManyToOne {
            sizes[0] = self.source_rows as f32;
        }
        balance::prior_log_odds(self.matched_share * sizes[0], sizes, cardinality)
    }
}

/// Turns the marks of a pair into its log-likelihood ratio against two rows drawn at random.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Weights {
    pub(crate) columns: Vec<Worth>,
}

/// What one comparison says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Worth {
    /// For each level, what it adds for a value of the usual rarity.
    pub(crate) levels: Vec<f32>,
    /// For each level, what each further nat of rarity adds.
    pub(crate) slopes: Vec<f32>,
    /// The usual rarity of a value, and of its surroundings.
    pub(crate) usual: [f32; 2],
    /// For each level, the least chance that a pair at it is two relatives, whatever else agrees.
    pub(crate) doubts: Vec<f32>,
}

impl Worth {
    #[inline]
    pub(crate) fn of(&self, mark: Mark) -> f32 {
        let level = usize::from(mark.level);
        let Some(worth) = self.levels.get(level) else { return 0.0 };
        worth + self.slopes[level] * (mark.rarity() - self.usual[usize::from(mark.level != EQUAL)])
    }

    #[inline]
    pub(crate) fn doubt(&self, mark: Mark) -> f32 {
        self.doubts.get(usize::from(mark.level)).copied().unwrap_or(0.0)
    }
}

impl Weights {
    #[inline]
    pub(crate) fn of_marks(&self, marks: &[Mark]) -> f32 {
        self.columns.iter().zip(marks).map(|(worth, &mark)| worth.of(mark)).sum::<f32>()
    }

    /// An error unless these are sound weights for the levels of those columns.
    pub(crate) fn check(&self, columns: &[Column]) -> Result<(), AlignError> {
        let fits = |(worth, column): (&Worth, &Column)| {
            let lists = [&worth.levels, &worth.slopes, &worth.doubts];
            lists.iter().all(|list| list.len() == column.levels.len())
                && lists.into_iter().flatten().chain(&worth.usual).all(|number| number.abs() < 1e6)
                && worth.doubts.iter().all(|doubt| (0.0..=0.5).contains(doubt))
        };
        match self.columns.len() == columns.len() && self.columns.iter().zip(columns).all(fits) {
            true => Ok(()),
            false => {
                Err(AlignError::Columns("the model is damaged: its weights do not fit its columns".into()))
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    plan: Vec<Planned>,
    weights: Weights,
    matched_share: f32,
    source_rows: u32,
    needs_parts: bool,
    #[serde(default)]
    unsure: f32,
}

impl From<ColumnModel> for Stored {
    fn from(
        ColumnModel { plan, weights, matched_share, source_rows, needs_parts, unsure }: ColumnModel,
    ) -> Self {
        Self { version: VERSION, plan, weights, matched_share, source_rows, needs_parts, unsure }
    }
}

impl TryFrom<Stored> for ColumnModel {
    type Error = String;

    fn try_from(
        Stored { version, plan, weights, matched_share, source_rows, needs_parts, unsure }: Stored,
    ) -> Result<Self, String> {
        if !(1..=VERSION).contains(&version) {
            return Err(format!(
                "the model of columns has format version {version}, and this release reads up to {VERSION}"
            ));
        }
        match [matched_share, unsure].iter().all(|share| (0.0..=1.0).contains(share)) {
            true => Ok(Self { plan, weights, matched_share, source_rows, needs_parts, unsure }),
            false => Err(format!("the model is damaged: {matched_share} or {unsure} is no share")),
        }
    }
}
