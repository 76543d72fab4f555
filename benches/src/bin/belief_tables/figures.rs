//! One case's figures, by the library's metrics.

use graphmate::metrics::Reliability;
use graphmate::prelude::*;
use graphmate_belief::{Measured, Tuning};
use graphmate_benches::{Cost, Result, Table, measure};

use crate::setting::Case;

pub(crate) const CONFIDENT: f32 = 0.9;

pub(crate) struct Figures {
    pub(crate) hits: f64,
    hits_at_10: f64,
    /// The share of the true pairs that the matching has.
    pub(crate) matched: f64,
    /// That of the matches above one half.
    pub(crate) f1: f64,
    /// Each judged match's score, and whether it is right.
    pub(crate) claims: Vec<(f32, bool)>,
    pub(crate) reliability: Reliability,
    pub(crate) verdict: Verdict,
    pub(crate) has_truth: bool,
    pub(crate) cost: Cost,
}

pub(crate) fn table() -> Table {
    Table::new([
        "Pair",
        "Setting",
        "Hits@1",
        "Hits@10",
        "Matched",
        "F1",
        "Confident",
        "Of those right",
        "Mean score",
        "Right",
        "Squared error",
        "Verdict",
        "CPU s",
        "MB",
    ])
}

impl Figures {
    /// Aligns a case, and prints its row.
    pub(crate) fn measure(table: &Table, case: &Case, seed: u64, tuning: &Tuning) -> Result<Self> {
        Ok(Self::new(case, seed, tuning, None)?.printed(table, case))
    }

    /// Aligns a case, and adds what was measured of each judged match to `judged`, with whether it is right.
    pub(crate) fn new(
        case: &Case,
        seed: u64,
        tuning: &Tuning,
        judged: Option<&mut Vec<(Measured, bool)>>,
    ) -> Result<Self> {
        let mut measured = judged.is_some().then(Vec::new);
        let (alignment, cost) = measure(|| {
            Belief { seed, ..Belief::default() }.solve_tuned(
                &case.problem,
                tuning,
                &Silent,
                measured.as_mut(),
            )
        });
        let (alignment, truth) = (case.scored(alignment?)?, &case.truth);
        if let Some((judged, measured)) = judged.zip(measured) {
            let mut is_right = vec![None; alignment.source_count()];
            truth.judge(&alignment).for_each(|(found, right)| is_right[found.source as usize] = right);
            judged.extend(
                measured
                    .into_iter()
                    .filter_map(|own| is_right[own.source as usize].map(|right| (own, right))),
            );
        }
        let ranking = truth.ranking(&alignment);
        Ok(Self {
            hits: ranking.hits_at(1),
            hits_at_10: ranking.hits_at(10),
            matched: truth.matching(&alignment).recall,
            claims: truth
                .judge(&alignment)
                .filter_map(|(found, right)| Some((found.score, right?)))
                .collect(),
            reliability: truth.reliability(&alignment),
            has_truth: !truth.is_empty(),
            cost,
            verdict: alignment.findings().verdict,
            f1: truth.matching(&alignment.with_min_score(0.5)).f1,
        })
    }

    pub(crate) fn printed(self, table: &Table, case: &Case) -> Self {
        let [all, confident] = [f32::MIN, CONFIDENT].map(|bar| self.reliability.at_least(bar));
        let share = |share: f64, of: usize| if of > 0 { format!("{share:.3}") } else { String::new() };
        let shares =
            [self.hits, self.hits_at_10, self.matched, self.f1].map(|figure| share(figure, case.truth.len()));
        let rest = [
            confident.count.to_string(),
            share(confident.share_right, confident.count),
            share(all.mean_confidence, all.count),
            share(all.share_right, all.count),
            self.reliability.squared_error().map_or(String::new(), |error| format!("{error:.4}")),
            format!("{:?}", self.verdict).to_lowercase(),
            format!("{:.3}", self.cost.cpu_seconds),
            format!("{:.0}", self.cost.peak_mb.unwrap_or(f64::NAN)),
        ];
        table.row([case.name.clone(), case.setting.clone()].into_iter().chain(shares).chain(rest));
        self
    }
}

/// Whether nine in ten of the confident matches are right, or at most three are wrong.
pub(crate) fn can_be_trusted(reliability: &Reliability) -> bool {
    let confident = reliability.at_least(CONFIDENT);
    confident.count - confident.right <= 3 || confident.share_right >= 0.9
}
