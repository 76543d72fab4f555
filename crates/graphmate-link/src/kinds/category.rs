//! A few values that recur, such as a sex or a status: equal or not.

use foldhash::HashSet;
use graphmate_graph::Side;

use super::{Comparison, Item, Kind, Level, Sample, values};
use crate::spelling::{digest, fold_item};

pub(crate) const CATEGORY: Kind = Kind {
    name: "category",
    is_joint: false,
    suits,
    settle: |_| Vec::new(),
    build: |_| Some(Box::new(Categories)),
};

/// More distinct values are compared by their spelling or their size, since some may be near each other.
const MOST_CATEGORIES: usize = 6;

struct Categories;

fn suits(sample: &Sample<'_>) -> bool {
    let distinct: HashSet<String> = values(sample).map(|value| value.to_string().to_lowercase()).collect();
    distinct.len() <= MOST_CATEGORIES && 10 * distinct.len() <= values(sample).count()
}

impl Comparison for Categories {
    fn levels(&self) -> Vec<Level> {
        vec![Level::near("equal"), Level::far("different").following(true)]
    }

    fn encode(&self, _: Side, item: &Item<'_>, form: &mut Vec<u32>) -> Option<u64> {
        fold_item(item, form);
        // A category may be a mere sign, such as `+`, and -1 is not 1.
        let written = item[0]?.to_string();
        if form.is_empty() || written.starts_with('-') {
            form.extend(written.chars().map(u32::from));
        }
        Some(digest(form.drain(..)))
    }

    fn level(&self, _: &[u32], _: &[u32]) -> u8 {
        1
    }
}
