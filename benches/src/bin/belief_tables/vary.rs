//! What each of many changes to the constants does, measured all at once.
//!
//! A trial aligns a pair twice: with a random half of the changes, and with the other half. So every trial tells of
//! every change, and least squares sorts their effects out.

use graphmate::linalg::random::hash;
use graphmate_belief::Tuning;
use graphmate_benches::{Result, Table};

use crate::corpus::Corpus;
use crate::figures::Figures;

/// A search that catches on in only one run of a trial counts as this difference, or it would drown all other trials.
const MOST_DIFFERENCE: f64 = 0.1;

/// A constant's name, and another value for it.
#[derive(Clone)]
pub(crate) struct Change(String, f64);

impl Change {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let change =
            text.split_once('=').and_then(|(name, value)| Some(Self(name.into(), value.parse().ok()?)));
        let is_known = |change: &Self| Tuning::default().with(&change.0, change.1).is_some();
        change.filter(is_known).ok_or("expected a constant's NAME=VALUE".into())
    }

    pub(crate) fn apply(tuning: Tuning, Self(name, value): &Self) -> Tuning {
        tuning.with(name, *value).unwrap_or(tuning)
    }
}

struct Trial {
    /// For each change, 1 if the first run had it and -1 if the second did.
    signs: Vec<f64>,
    /// The first run's log time, Hits@1 and squared error, less the second's.
    differences: [f64; 3],
}

/// What the changes do to one figure.
struct Effects {
    of_changes: Vec<f64>,
    standard_error: f64,
}

/// Prints the effect of each change, from so many trials of each pair. Without any, each constant is lowered by a fifth.
pub(crate) fn vary(
    corpus: &Corpus,
    mut changes: Vec<Change>,
    repeats: u64,
    seed: u64,
    tuning: &Tuning,
) -> Result {
    if changes.is_empty() {
        changes.extend(tuning.values().into_iter().map(|(name, value)| Change(name.into(), 0.8 * value)));
    }
    let mut trials = Vec::new();
    corpus.each(|_, case| {
        for _ in 0..repeats {
            let seed = hash(seed, trials.len() as u64);
            let sign = |at: usize| if hash(seed, at as u64).is_multiple_of(2) { 1.0 } else { -1.0 };
            let run = |own: f64| -> Result<[f64; 3]> {
                let half = changes.iter().enumerate().filter(|change| sign(change.0) == own);
                let tuning = half.map(|change| change.1).fold(*tuning, Change::apply);
                let figures = Figures::new(&case, seed, &tuning, None)?;
                let hits = if figures.has_truth { figures.hits } else { 0.0 };
                Ok([figures.cost.cpu_seconds.ln(), hits, figures.reliability.squared_error().unwrap_or(0.0)])
            };
            let (first, second) = (run(1.0)?, run(-1.0)?);
            let bounded = |at: usize| (first[at] - second[at]).clamp(-MOST_DIFFERENCE, MOST_DIFFERENCE);
            let differences = [first[0] - second[0], bounded(1), bounded(2)];
            trials.push(Trial { signs: (0..changes.len()).map(sign).collect(), differences });
        }
        Ok(())
    })?;
    if trials.len() < 2 * changes.len() {
        return Err(format!("{} trials are too few for {} changes", trials.len(), changes.len()).into());
    }
    let effects = [0, 1, 2].map(|figure| least_squares(&trials, figure));
    let table = Table::new(["Change", "Log of CPU time", "Hits@1", "Squared error"]);
    let row = |name: String, figure: &dyn Fn(&Effects) -> f64| {
        table.row([name].into_iter().chain(effects.iter().map(|effects| format!("{:+.4}", figure(effects)))))
    };
    for (at, Change(name, value)) in changes.iter().enumerate() {
        row(format!("{name}={value}"), &|effects| effects.of_changes[at]);
    }
    row(format!("Standard error, of {} trials", trials.len()), &|effects| effects.standard_error);
    Ok(())
}

/// The signs are nearly orthogonal, so fitting one effect at a time soon settles.
fn least_squares(trials: &[Trial], figure: usize) -> Effects {
    let mut rests: Vec<f64> = trials.iter().map(|trial| trial.differences[figure]).collect();
    let mut effects = vec![0.0; trials[0].signs.len()];
    for at in (0..effects.len()).cycle().take(100 * effects.len()) {
        let signs = || trials.iter().map(|trial| trial.signs[at]);
        let step = signs().zip(&rests).map(|(sign, rest)| sign * rest).sum::<f64>() / trials.len() as f64;
        rests.iter_mut().zip(signs()).for_each(|(rest, sign)| *rest -= step * sign);
        effects[at] += step;
    }
    let spare = (trials.len() - effects.len()) as f64;
    Effects {
        of_changes: effects,
        standard_error: rests.iter().map(|rest| rest * rest).sum::<f64>().sqrt() / spare,
    }
}
