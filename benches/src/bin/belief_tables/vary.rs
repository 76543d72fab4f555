//! What each of the aligner's constants earns.

use std::path::Path;

use graphmate::prelude::*;
use graphmate_belief::Tuning;
use graphmate_benches::{Result, Table, measure};

use crate::checks::read_floors;
use crate::figures::CONFIDENT;
use crate::setting::{Case, Setting};

/// Multiplies each named constant, or every one, by each factor in turn.
pub(crate) fn vary(folder: &Path, floors: &Path, names: &[String], factors: &[f64], seed: u64) -> Result {
    let load = |floor: crate::checks::Floor| Setting(&floor.setting).load(&folder.join(&floor.pair));
    let cases: Vec<Case> = read_floors(floors)?.into_iter().map(load).collect::<Result<_>>()?;
    let table = Table::new([
        "Constant",
        "Value",
        "Mean Hits@1",
        "Confident and right",
        "Confident and wrong",
        "CPU s",
    ]);
    let row = |name: &str, value: String, tuning: Tuning| -> Result {
        let (mut hits, mut right, mut wrong, mut seconds) = (0.0, 0, 0, 0.0);
        for case in &cases {
            let (alignment, cost) =
                measure(|| Belief { seed, ..Belief::default() }.solve_tuned(&case.problem, &tuning, &Silent));
            let alignment = case.scored(alignment?)?;
            let confident = case.truth.reliability(&alignment).at_least(CONFIDENT);
            hits += case.truth.ranking(&alignment).hits_at(1) / cases.len() as f64;
            (right, wrong, seconds) = (
                right + confident.right,
                wrong + confident.count - confident.right,
                seconds + cost.cpu_seconds,
            );
        }
        table.row([
            name.into(),
            value,
            format!("{hits:.4}"),
            right.to_string(),
            wrong.to_string(),
            format!("{seconds:.2}"),
        ]);
        Ok(())
    };
    row("None", String::new(), Tuning::default())?;
    for (name, usual) in Tuning::default().values() {
        for factor in factors.iter().filter(|_| names.is_empty() || names.iter().any(|own| own == name)) {
            let tuning = Tuning::default().with(name, usual * factor).ok_or("a constant has no name")?;
            row(name, format!("{:.3}", usual * factor), tuning)?;
        }
    }
    Ok(())
}
