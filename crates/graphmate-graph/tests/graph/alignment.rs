use graphmate_graph::{Alignment, GraphError, Match, Rows, Side};
use proptest::prelude::*;

use crate::config;

const TARGETS: usize = 5;

fn candidate_rows() -> impl Strategy<Value = Rows<(u32, f32)>> {
    let row = prop::collection::btree_map(0..TARGETS as u32, (-2..9i8).prop_map(f32::from), 0..=TARGETS);
    prop::collection::vec(row, 1..6)
        .prop_map(|rows| Rows::build(rows.len(), |at, row| row.extend(rows[at].clone())))
}

fn best_total(rows: &Rows<(u32, f32)>, source: usize, taken: u32) -> f32 {
    if source == rows.len() {
        return 0.0;
    }
    let free = rows.row(source).iter().filter(|(target, _)| taken >> target & 1 == 0);
    let totals = free.map(|(target, score)| score + best_total(rows, source + 1, taken | 1 << target));
    totals.fold(best_total(rows, source + 1, taken), f32::max)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_matching_is_one_to_one_and_the_heaviest(rows in candidate_rows()) {
        let alignment = Alignment::from_candidates(rows.clone(), TARGETS).unwrap();
        prop_assert_eq!(alignment.matches().map(|found| found.score).sum::<f32>(), best_total(&rows, 0, 0));
        prop_assert!(alignment.permutation_matrix().transpose().entries().iter().all(|sources| sources.len() <= 1));
        prop_assert_eq!(alignment.permutation_matrix().triplets().count(), alignment.matches().count());
        let scores = alignment.score_matrix();
        prop_assert_eq!(scores.entries(), &rows);
        for source in 0..rows.len() as u32 {
            prop_assert!(alignment.candidates(source).is_sorted_by(|a, b| a.1 >= b.1));
        }
    }

    #[test]
    fn a_least_score_drops_only_what_is_under_it(rows in candidate_rows()) {
        let all = Alignment::from_candidates(rows.clone(), TARGETS).unwrap();
        let high = all.clone().with_min_score(4.0);
        prop_assert!(high.matches().eq(all.matches().filter(|found| found.score >= 4.0)));
        prop_assert!(high.score_matrix().triplets().eq(all.score_matrix().triplets().filter(|cell| cell.2 >= 4.0)));
    }
}

#[test]
fn bad_alignments_are_refused() {
    let one = |candidate| Rows::from_parts(vec![0, 1], vec![candidate]);
    assert_eq!(
        Alignment::from_candidates(one((2, 1.0)), 2),
        Err(GraphError::UnknownNode { node: 2, nodes: 2 })
    );
    assert!(matches!(Alignment::from_candidates(one((0, f32::NAN)), 2), Err(GraphError::NotFinite { .. })));
    let matching = |pairs: [(u32, u32); 2]| {
        Alignment::from_matching(
            Rows::empty(2),
            2,
            pairs.map(|(source, target)| Match { source, target, score: 1.0 }),
        )
    };
    assert_eq!(matching([(0, 1), (1, 1)]), Err(GraphError::MatchedTwice { side: Side::Target, node: 1 }));
    assert_eq!(matching([(0, 0), (0, 1)]), Err(GraphError::MatchedTwice { side: Side::Source, node: 0 }));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn inverting_transposes_the_scores_and_the_matching(rows in candidate_rows()) {
        let alignment = Alignment::from_candidates(rows, TARGETS).unwrap().with_confidences();
        let inverted = alignment.inverted();
        prop_assert_eq!(inverted.score_matrix(), alignment.score_matrix().transpose());
        prop_assert_eq!(inverted.permutation_matrix(), alignment.permutation_matrix().transpose());
        prop_assert_eq!(inverted.inverted(), alignment);
    }

    #[test]
    fn composing_multiplies_the_scores_and_chains_the_matches(first in candidate_rows(), second in candidate_rows()) {
        let first = Alignment::from_candidates(first, TARGETS).unwrap();
        let second = Alignment::from_candidates(second, TARGETS).unwrap().inverted();
        let composed = first.then(&second).unwrap();
        let [a, b] = [&first, &second].map(|step| step.score_matrix().to_dense());
        for (source, target, score) in composed.score_matrix().triplets() {
            let through = |middle| a[(source as usize, middle)] * b[(middle, target as usize)];
            prop_assert_eq!(score, (0..TARGETS).map(through).sum::<f32>());
        }
        for source in 0..first.source_count() as u32 {
            let chained = first.match_of(source).and_then(|found| second.match_of(found.target));
            prop_assert_eq!(composed.match_of(source).map(|found| found.target), chained.map(|found| found.target));
        }
    }

    #[test]
    fn an_alignment_comes_back_whole_from_serde(rows in candidate_rows()) {
        let alignment = Alignment::from_candidates(rows, TARGETS).unwrap().with_confidences();
        let stored = serde_json::to_string(&alignment).unwrap();
        prop_assert_eq!(serde_json::from_str::<Alignment>(&stored).unwrap(), alignment);
        let later = stored.replace("\"version\":2", "\"version\":3");
        prop_assert!(serde_json::from_str::<Alignment>(&later).unwrap_err().to_string().contains("version"));
    }
}
