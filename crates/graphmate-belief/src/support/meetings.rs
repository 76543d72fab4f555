//! How often the classes of one graph meet those of the other, where there may be very many classes.

use foldhash::HashMap;
use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Rows, Side};

use super::table::Table;

/// Two classes, and the weight with which they were seen together.
pub(crate) type Meeting = ([u32; 2], f32);

#[derive(Clone)]
pub(crate) struct Meetings {
    /// By source class, less the discount.
    counts: Table,
    /// The same, for looking up. A search of a row would mispredict its branches.
    lookup: HashMap<u64, f32>,
    totals: [Vec<Total>; 2],
}

/// All that one class has met.
#[derive(Clone, Copy)]
struct Total {
    /// 1 over its count with the pseudo-count.
    scale: f32,
    /// The chance that it meets a class drawn from the background.
    spare: f32,
}

impl Meetings {
    /// Each count loses `discount` to the background, since a pair would otherwise vouch for itself.
    pub(crate) fn new(classes: [usize; 2], seen: &[Meeting], discount: f32, pseudo_count: f32) -> Self {
        let listed = Rows::group(
            classes[Source],
            seen.iter().map(|&([source, target], weight)| (source, (target, weight))),
        );
        let (mut totals, mut kept) =
            (classes.map(|count| vec![pseudo_count; count]), classes.map(|count| vec![0.0; count]));
        let (mut counts, mut sums, mut met) = (Table::default(), vec![0.0f32; classes[Target]], Vec::new());
        for (source, row) in listed.iter().enumerate() {
            for &(target, weight) in row.iter().filter(|entry| entry.1 > 0.0) {
                met.extend((sums[target as usize] == 0.0).then_some(target));
                sums[target as usize] += weight;
            }
            met.sort_unstable();
            counts.push(met.drain(..).filter_map(|target| {
                let count = std::mem::take(&mut sums[target as usize]);
                for (side, class) in [(Source, source), (Target, target as usize)] {
                    totals[side][class] += count;
                    kept[side][class] += (count - discount).max(0.0);
                }
                (count > discount).then_some((target, count - discount))
            }));
        }
        let total = |(total, kept): (&f32, &f32)| Total { scale: total.recip(), spare: 1.0 - kept / total };
        Self {
            lookup: counts
                .entries()
                .map(|(source, (target, count))| (key([source, target]), count))
                .collect(),
            counts,
            totals: Side::BOTH.map(|side| totals[side].iter().zip(&kept[side]).map(total).collect()),
        }
    }

    /// For each side, how much likelier its class is beside the other's than in the background, where it has
    /// the share `1 / rarities[side]`.
    #[inline]
    pub(crate) fn ratios(&self, classes: [u32; 2], rarities: [f32; 2]) -> [f32; 2] {
        let count = self.lookup.get(&key(classes)).copied().unwrap_or(0.0);
        let ratio = |side: Side| {
            let Total { scale, spare } = self.totals[side.other()][classes[side.other()] as usize];
            count * scale * rarities[side] + spare
        };
        [ratio(Source), ratio(Target)]
    }

    /// The pairs of classes whose count exceeded the discount, and by how much.
    pub(crate) fn counts(&self) -> impl Iterator<Item = Meeting> {
        self.counts.entries().map(|(source, (target, count))| ([source, target], count))
    }
}

#[inline]
fn key([source, target]: [u32; 2]) -> u64 {
    u64::from(source) << u32::BITS | u64::from(target)
}

#[cfg(test)]
mod tests {
    use graphmate_linalg::random::hash;

    use super::*;

    #[test]
    fn given_one_class_the_chances_of_the_others_sum_to_one() {
        let seen: Vec<Meeting> =
            (0..60).map(|at| ([hash(1, at) % 4, hash(2, at) % 7].map(|class| class as u32), 0.7)).collect();
        let (meetings, background) = (Meetings::new([4, 7], &seen, 0.9, 2.0), [0.1, 0.2, 0.3, 0.4]);
        for target in 0..7 {
            let chance = |(source, share): (u32, f32)| {
                share * meetings.ratios([source, target], [1.0 / share, 1.0])[Source]
            };
            assert!(((0..).zip(background).map(chance).sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }
}
