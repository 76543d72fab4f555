//! From each pair's odds to its probability, given that a row has at most one partner.

use graphmate_graph::{Cardinality, Rows};

/// Each source row's candidates by rising target, with a number for each.
pub(crate) type Table = Rows<(u32, f32)>;

const SWEEPS: usize = 16;
/// Pairs with lower odds crowd nobody out.
const LEAST_LOG_ODDS: f32 = -7.0;
/// Keeps the products of odds finite.
const MOST_LOG_ODDS: f32 = 300.0;

/// 1 plus a sum from which one term can be taken out again, even if it dwarfs the others.
#[derive(Clone, Copy)]
struct Crowd {
    top: f64,
    rest: f64,
}

impl Crowd {
    const NOBODY: Self = Self { top: 0.0, rest: 1.0 };

    #[inline]
    fn with(self, term: f64) -> Self {
        Self { top: self.top.max(term), rest: self.rest + self.top.min(term) }
    }

    #[inline]
    fn without(self, term: f64) -> f64 {
        if term >= self.top { self.rest } else { self.top + self.rest - term }
    }
}

/// The log odds of a pair before any evidence, if so many of the source rows have a partner.
pub(crate) fn prior_log_odds(matches: f32, [sources, targets]: [f32; 2], cardinality: Cardinality) -> f32 {
    // A few rows are always expected to go without, or any two that are left over would be a match.
    let free = |rows: f32| (rows - matches).max(0.0) + 0.01 * rows + 0.5;
    let free_targets = if cardinality == Cardinality::OneToOne { free(targets) } else { targets.max(1.0) };
    ((matches + 0.5) / free(sources) / free_targets).ln()
}

/// The probabilities of pairs with these log odds, by belief propagation, in O(pairs). It is exact unless rivals
/// form a circle.
pub(crate) fn beliefs(log_odds: &Table, targets: usize, cardinality: Cardinality) -> Table {
    let odds = |log_odds: f32| f64::from(log_odds.min(MOST_LOG_ODDS)).exp();
    let is_heard = |entry: &&(u32, f32)| entry.1 > LEAST_LOG_ODDS;
    let mut claims = vec![0u8; if cardinality == Cardinality::OneToOne { targets } else { 0 }];
    for &(target, _) in
        log_odds.items().iter().filter(is_heard).take(if claims.is_empty() { 0 } else { usize::MAX })
    {
        claims[target as usize] = claims[target as usize].saturating_add(1);
    }
    // Most rows have no rival for any target, and need no sweeps.
    let is_contested = |row: &usize| {
        log_odds.row(*row).iter().filter(is_heard).any(|entry| claims.get(entry.0 as usize) > Some(&1))
    };
    let contested: Vec<usize> = (0..log_odds.len()).filter(is_contested).collect();
    // Each pair's target, its odds, and its odds given its source's other candidates.
    let mut sent = Rows::build(contested.len(), |at, row: &mut Vec<(u32, f64, f64)>| {
        row.extend(
            log_odds.row(contested[at]).iter().filter(is_heard).map(|entry| (entry.0, odds(entry.1), 0.0)),
        );
    });
    let mut crowds = vec![Crowd::NOBODY; claims.len()];
    for _ in 0..if contested.is_empty() { 0 } else { SWEEPS } {
        sent.update(|_, row| {
            row.iter_mut()
                .for_each(|(target, odds, sent)| *sent = *odds / crowds[*target as usize].without(*sent));
            let own = row.iter().fold(Crowd::NOBODY, |crowd, entry| crowd.with(entry.2));
            row.iter_mut().for_each(|(_, odds, sent)| *sent = *odds / own.without(*sent));
        });
        sent.items().iter().for_each(|entry| crowds[entry.0 as usize] = Crowd::NOBODY);
        sent.items()
            .iter()
            .for_each(|&(target, _, sent)| crowds[target as usize] = crowds[target as usize].with(sent));
    }
    let mut places = vec![u32::MAX; log_odds.len()];
    contested.iter().zip(0..).for_each(|(&row, place)| places[row] = place);

    let mut beliefs = log_odds.clone();
    beliefs.update(|source, row| {
        let sent = if places[source] == u32::MAX { &[] } else { sent.row(places[source] as usize) };
        let share = |&(target, log_odds): &(u32, f32)| {
            let own = sent.binary_search_by_key(&target, |entry| entry.0).map_or(0.0, |at| sent[at].2);
            odds(log_odds) / crowds.get(target as usize).map_or(1.0, |crowd| crowd.without(own))
        };
        let total = 1.0 + row.iter().map(share).sum::<f64>();
        row.iter_mut().for_each(|entry| entry.1 = (share(entry) / total) as f32);
    });
    beliefs
}

/// Belief propagation takes the better of two ways to pair off two rows for certain, however close they are. This
/// gives each such swap its share. It also keeps the chances of each target from summing to more than 1.
pub(crate) fn share_with_swaps(beliefs: &mut Table, log_odds: &Table, targets: usize) {
    let (mut holders, mut totals) = (vec![None; targets], vec![0.0f32; targets]);
    for (source, (target, belief)) in beliefs.entries() {
        totals[target as usize] += belief;
        holders[target as usize] = holders[target as usize].or(Some(source).filter(|_| belief > 0.5));
    }
    let of = |source: u32, target: u32| {
        let row = log_odds.row(source as usize);
        row.binary_search_by_key(&target, |entry| entry.0).ok().map(|at| row[at].1)
    };
    beliefs.update(|source, row| {
        row.iter_mut().for_each(|(target, belief)| *belief /= totals[*target as usize].max(1.0));
        let Some(&(held, belief)) = row.iter().find(|entry| entry.1 > 0.5).filter(|_| row.len() > 1) else {
            return;
        };
        let swap = |target: u32| {
            let (source, other) = (source as u32, holders[target as usize].filter(|_| target != held)?);
            Some(
                (of(source, target)? + of(other, held)? - of(source, held)? - of(other, target)?)
                    .min(0.0)
                    .exp(),
            )
        };
        let kept = belief.min(1.0 / (1.0 + row.iter().filter_map(|entry| swap(entry.0)).sum::<f32>()));
        for (target, belief) in row {
            *belief = if *target == held { kept } else { belief.max(kept * swap(*target).unwrap_or(0.0)) };
        }
    });
}

#[cfg(test)]
mod tests {
    use graphmate_linalg::random::hash;

    use super::*;

    /// Each pair's probability, from every matching.
    fn by_brute_force(log_odds: &Table) -> Vec<f32> {
        let pairs: Vec<(u32, (u32, f32))> = log_odds.entries().collect();
        let (mut sums, mut total) = (vec![0.0f64; pairs.len()], 0.0);
        for set in 0..1u32 << pairs.len() {
            let chosen: Vec<usize> = (0..pairs.len()).filter(|at| set >> at & 1 == 1).collect();
            let clashes =
                |a: usize, b: usize| a < b && (pairs[a].0 == pairs[b].0 || pairs[a].1.0 == pairs[b].1.0);
            if !chosen.iter().any(|&a| chosen.iter().any(|&b| clashes(a, b))) {
                let weight = chosen.iter().map(|&at| f64::from(pairs[at].1.1)).sum::<f64>().exp();
                total += weight;
                chosen.iter().for_each(|&at| sums[at] += weight);
            }
        }
        sums.iter().map(|sum| (sum / total) as f32).collect()
    }

    fn assert_near(found: &Table, log_odds: &Table) {
        for (found, expected) in found.items().iter().zip(by_brute_force(log_odds)) {
            assert!((found.1 - expected).abs() < 0.01, "{} is not {expected} in {log_odds:?}", found.1);
        }
    }

    #[test]
    fn beliefs_are_exact_along_a_chain_of_rivals() {
        for seed in 0..30 {
            let log_odds = Rows::build(5, |source, row| {
                let draw =
                    |target: usize| (hash(seed, (9 * source + target) as u64) % 900) as f32 / 10.0 - 5.0;
                row.extend([source, source + 1].map(|target| (target as u32, draw(target))));
            });
            assert_near(&beliefs(&log_odds, 6, Cardinality::OneToOne), &log_odds);
        }
    }

    #[test]
    fn two_rows_that_could_be_swapped_share_their_chance() {
        for lead in [0.0, 0.1, 0.5, 2.0] {
            let log_odds = Rows::build(2, |source, row| {
                row.extend(
                    [0, 1].map(|target| (target, if target == source as u32 { 20.0 + lead } else { 20.0 })),
                );
            });
            let mut found = beliefs(&log_odds, 2, Cardinality::OneToOne);
            share_with_swaps(&mut found, &log_odds, 2);
            assert_near(&found, &log_odds);
        }
    }
}
