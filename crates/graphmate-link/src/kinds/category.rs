//! A few values that recur, such as a sex or a status: equal or not, in whatever code each table has.

use foldhash::{HashMap, HashSet};
use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Side, Value};

use super::{Comparison, Item, Kind, Level, Sample, values};
use crate::spelling::{digest, fold_item};

pub(crate) const CATEGORY: Kind = Kind {
    name: "category",
    is_joint: false,
    suits,
    settle: yes_and_no,
    build: |settings| {
        let (codes, []) = settings.as_chunks() else { return None };
        Some(Box::new(Categories {
            codes: codes.iter().map(|&[own, other]| (own as u32, other as u32)).collect(),
        }))
    },
};

/// More distinct values are compared by their spelling or their size, since some may be near each other.
const MOST_CATEGORIES: usize = 6;
const NO_AND_YES: [[&str; 5]; 2] = [["no", "n", "false", "f", "0"], ["yes", "y", "true", "t", "1"]];
/// Two codes mean the same if their pairs show that by so many nats more than the luckiest two would by chance.
const MARGIN: f32 = 3.0;

struct Categories {
    /// The target's code for each of the source's, as hashes. Empty if they have the same.
    codes: HashMap<u32, u32>,
}

fn suits(sample: &Sample<'_>) -> bool {
    let distinct: HashSet<String> = values(sample).map(|value| value.to_string().to_lowercase()).collect();
    distinct.len() <= MOST_CATEGORIES && 10 * distinct.len() <= values(sample).count()
}

fn code(item: &Item<'_>, letters: &mut Vec<u32>) -> Option<u64> {
    fold_item(item, letters);
    // A category may be a mere sign, such as `+`, and -1 is not 1.
    let written = item[0]?.to_text();
    if letters.is_empty() || written.starts_with('-') {
        letters.extend(written.chars().map(u32::from));
    }
    Some(digest(letters.drain(..)))
}

/// The settings for two tables that say yes and no in different words.
fn yes_and_no(samples: [&Sample<'_>; 2]) -> Vec<f64> {
    let words = samples.map(|sample| {
        let used: HashSet<u64> = sample.iter().filter_map(|item| code(item, &mut Vec::new())).collect();
        let said = |words: [&str; 5]| {
            words.into_iter().map(|word| digest(word.chars().map(u32::from))).find(|word| used.contains(word))
        };
        let [no, yes] = NO_AND_YES.map(said);
        no.zip(yes).filter(|_| used.len() == 2)
    });
    match words {
        [Some(own), Some(other)] if own != other => {
            [own.0, other.0, own.1, other.1].map(|code| f64::from(code as u32)).into()
        }
        _ => Vec::new(),
    }
}

/// The settings for two columns that have other codes for the same categories, if some pairs show that for most of
/// their rows, and far more of them then agree than do now. Most of the pairs may be false.
pub(crate) fn recoding(pairs: &[[Vec<Option<Value<'_>>>; 2]]) -> Option<Vec<f64>> {
    let (mut together, mut alone) =
        (HashMap::<[u32; 2], f32>::default(), [(); 2].map(|()| HashMap::<u32, f32>::default()));
    for pair in pairs {
        let [Some(own), Some(other)] = pair.each_ref().map(|item| Some(code(item, &mut Vec::new())? as u32))
        else {
            continue;
        };
        *together.entry([own, other]).or_default() += 1.0;
        alone.iter_mut().zip([own, other]).for_each(|(counts, code)| *counts.entry(code).or_default() += 1.0);
    }
    let total: f32 = together.values().sum();
    let nats = |(&codes @ [own, other], &count): (&[u32; 2], &f32)| {
        let expected = alone[Source][&own] * alone[Target][&other] / total;
        (count > expected).then(|| (count * (count / expected).ln() - (count - expected), codes))
    };
    let luckiest = (alone[Source].len() as f32 * alone[Target].len() as f32).ln();
    let mut ranked: Vec<_> =
        together.iter().filter_map(nats).filter(|one| one.0 > luckiest + MARGIN).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    // Each code keeps its best counterpart.
    let [mut sources, mut targets] = [HashSet::default(), HashSet::default()];
    ranked
        .retain(|(_, [own, other])| !sources.contains(own) && targets.insert(*other) && sources.insert(*own));
    let covered: f32 = sources.iter().map(|own| alone[Source][own]).sum();
    let agreeing: f32 = ranked.iter().map(|one| together[&one.1]).sum();
    let equal: f32 = together.iter().filter(|([own, other], _)| own == other).map(|one| one.1).sum();
    (2.0 * covered > total && agreeing > 1.5 * equal)
        .then(|| ranked.iter().flat_map(|one| one.1.map(f64::from)).collect())
}

impl Comparison for Categories {
    fn levels(&self) -> Vec<Level> {
        let equal = if self.codes.is_empty() { "equal" } else { "equal in the target's codes" };
        vec![Level::near(equal), Level::far("different").following(true)]
    }

    fn encode(&self, side: Side, item: &Item<'_>, form: &mut Vec<u32>) -> Option<u64> {
        let code = code(item, form)?;
        match side {
            _ if self.codes.is_empty() => Some(code),
            Source => self.codes.get(&(code as u32)).copied().map(u64::from),
            Target => Some((code as u32).into()),
        }
    }

    fn level(&self, _: &[u32], _: &[u32]) -> u8 {
        1
    }
}
