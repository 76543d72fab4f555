//! The scores of a node's other candidates, which follow from that of its match.

use crate::decode::Decoded;
use crate::support::table::{NOBODY, per_node, sum};

/// Keeps a rival's pair behind the found one that it ties with.
const JUST_UNDER: f32 = 0.999;

/// For each source node, its match's score over its belief. A node without a match gets that of all matches together.
pub(super) fn scales(decoded: &Decoded<'_>, scores: &[f32]) -> Vec<f32> {
    let open = scores.iter().zip(&decoded.listed).filter(|(score, _)| **score < 1.0);
    let (score, belief) = open.fold((0.0, 1e-6), |sums, (&score, listed)| {
        (sums.0 + f64::from(score), sums.1 + f64::from(listed.1))
    });
    let usual = (score / belief).clamp(1e-3, 1.0) as f32;
    per_node(scores.len(), |source| match decoded.listed[source].1 {
        0.0 => usual,
        belief => scores[source] / belief,
    })
}

/// Appends the `ranked` beliefs as scores in the same order. The match has this `belief` and `score`, and the
/// others are multiplied by `scale`, as far as it leaves them room.
pub(super) fn scale(ranked: &[(u32, f32)], belief: f32, score: f32, scale: f32, row: &mut Vec<(u32, f32)>) {
    let part = |is_in: &dyn Fn(f32) -> bool| {
        ranked.iter().map(|entry| entry.1).filter(|&own| is_in(own)).sum::<f32>()
    };
    let room = |taken: f32, wanted: f32| scale.min((1.0 - taken).max(f32::EPSILON) / wanted);
    let equal = part(&|own| own == belief && belief > 0.0) * scale;
    let for_better = room(equal, part(&|own| own > belief));
    row.extend(
        ranked
            .iter()
            .take_while(|entry| entry.1 > belief)
            .map(|entry| (entry.0, (for_better * entry.1).max(score))),
    );
    let for_worse = room(equal + sum(row), part(&|own| own < belief));
    let scored = |&(target, own): &(u32, f32)| (target, if own == belief { score } else { for_worse * own });
    row.extend(ranked[row.len()..].iter().map(scored));
    // Those that were raised to the match's score take their room from the better ones.
    let (excess, lead) = (sum(row) - 1.0, row.iter().map(|entry| (entry.1 - score).max(0.0)).sum::<f32>());
    if excess > 0.0 && lead > 0.0 {
        let kept = (1.0 - excess / lead).max(0.0);
        row.iter_mut()
            .filter(|entry| entry.1 > score)
            .for_each(|entry| entry.1 = score + kept * (entry.1 - score));
    }
}

/// Adds a node's partners in the rival solutions to its row, which stays sorted.
pub(super) fn add_rivals(rivals: impl Iterator<Item = (u32, f32)>, row: &mut Vec<(u32, f32)>) {
    let most = JUST_UNDER * row.first().map_or(0.0, |first| first.1);
    for (target, score) in rivals.filter(|&(target, score)| target != NOBODY && score > 0.0) {
        match row.iter_mut().find(|entry| entry.0 == target) {
            Some(entry) => entry.1 = entry.1.max(score.min(most)),
            None => row.push((target, score.min(most))),
        }
        row.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
}

/// Cuts a sorted row to `length`, or fills it up with `further` candidates, which lag by at least `margin` nats.
pub(crate) fn fill(further: &[u32], length: usize, margin: f32, row: &mut Vec<(u32, f32)>) {
    row.truncate(length);
    let (scored, ends) = (row.len(), row.first().zip(row.last()));
    let mut score = ends.map_or(0.0, |(first, last)| last.1.min(first.1 * (-margin).exp()));
    for &target in further {
        if row.len() < length && row[..scored].iter().all(|entry| entry.0 != target) {
            // Falling scores keep their order.
            score /= 2.0;
            row.push((target, score));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANKED: [(u32, f32); 4] = [(7, 0.5), (3, 0.2), (4, 0.2), (9, 0.05)];

    #[test]
    fn a_row_keeps_its_order_and_sums_to_at_most_one_whatever_its_match_scores() {
        for (place, score) in [(0, 0.01), (0, 0.5), (0, 0.99), (1, 0.05), (1, 0.3), (3, 0.1)] {
            let (belief, mut row) = (RANKED[place].1, Vec::new());
            scale(&RANKED, belief, score, score / belief, &mut row);
            assert_eq!((row[place].1, row[1].1), (score, row[2].1));
            assert!(row.is_sorted_by(|a, b| a.1 >= b.1) && sum(&row) < 1.001, "{row:?}");
        }
    }

    #[test]
    fn a_rival_comes_just_behind_the_first_candidate() {
        let mut row = RANKED.to_vec();
        add_rivals([(9, 0.8), (NOBODY, 0.5), (1, 0.1)].into_iter(), &mut row);
        assert_eq!(row.iter().map(|entry| entry.0).collect::<Vec<_>>(), [7, 9, 3, 4, 1]);
    }

    #[test]
    fn further_candidates_come_last_and_only_once() {
        let mut row = RANKED.to_vec();
        fill(&[3, 8, 2, 1], 6, 8.0, &mut row);
        assert_eq!(row.iter().map(|entry| entry.0).collect::<Vec<_>>(), [7, 3, 4, 9, 8, 2]);
        assert!(row[4].1 < 0.001 && row[5].1 < row[4].1);
    }
}
