//! The accuracy, honesty and cost of the aligner over the corpus.

use std::collections::BTreeMap;
use std::path::Path;

use graphmate_belief::Tuning;
use graphmate_benches::{Result, Table};

use crate::corpus::Corpus;
use crate::figures::{self, CONFIDENT, Figures};
use crate::fit;

/// Prints each pair's figures, and then the means of each group. The audit's measures are stored in the `cache`.
pub(crate) fn survey(corpus: &Corpus, cache: Option<&Path>, seed: u64, tuning: &Tuning) -> Result {
    let (table, mut groups) = (figures::table(), BTreeMap::<String, Vec<Figures>>::new());
    corpus.each(|origin, case| {
        let mut judged = Vec::new();
        let figures = Figures::new(&case, seed, tuning, cache.map(|_| &mut judged))?.printed(&table, &case);
        groups.entry(origin.group.into()).or_default().push(figures);
        cache.map_or(Ok(()), |cache| fit::store(cache, &origin, &case, &judged))
    })?;
    let table = Table::new([
        "Group",
        "Pairs",
        "Matched",
        "Squared error",
        "Confident and right",
        "Confident and wrong",
        "Under the standard",
        "CPU s",
    ]);
    for (group, all) in groups {
        let mean = |figure: fn(&Figures) -> Option<f64>| {
            let values: Vec<f64> = all.iter().filter_map(figure).collect();
            format!("{:.4}", values.iter().sum::<f64>() / values.len().max(1) as f64)
        };
        let confident = || all.iter().map(|figures| figures.reliability.at_least(CONFIDENT));
        table.row([
            group,
            all.len().to_string(),
            mean(|figures| figures.has_truth.then_some(figures.matched)),
            mean(|figures| figures.reliability.squared_error()),
            confident().map(|tally| tally.right).sum::<usize>().to_string(),
            confident().map(|tally| tally.count - tally.right).sum::<usize>().to_string(),
            all.iter().filter(|figures| !figures::can_be_trusted(&figures.reliability)).count().to_string(),
            format!("{:.1}", all.iter().map(|figures| figures.cost.cpu_seconds).sum::<f64>()),
        ]);
    }
    Ok(())
}
