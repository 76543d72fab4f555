//! Whether two graphs correspond, judged by their matches' scores.

use graphmate_graph::Side::Source;
use graphmate_graph::{Match, Verdict};

use crate::given::Given;

/// A match above this score is confident.
const CONFIDENT: f32 = 0.9;
/// A match is tied if its equals leave it less than this share of its chance.
pub(crate) const TIED: f32 = 0.75;
/// A tied match says less for a correspondence, since chance fits have many equals too. But it counts this much.
const LEAST_SAY: f32 = 0.25;

/// Each match comes with the share of its chance that equally good partners leave it. Together the matches
/// conserve the share `conserved` of the smaller graph's edges.
pub(crate) fn verdict(
    given: &Given<'_>,
    matches: impl Iterator<Item = (Match, f32)>,
    conserved: f32,
) -> Verdict {
    let (mut count, mut likely, mut confident, mut size, mut tied_size) = (0, 0.0, 0.0, 0, 0);
    for (found, share) in matches.filter(|(found, _)| !given.anchors.has(Source, found.source as usize)) {
        // Matches count by their edges, so that a fringe of twin leaves does not make a sure core ambiguous.
        let own_size = 1 + given.graphs[Source].degree(found.source);
        count += 1;
        likely += if found.score > share / 2.0 { share.max(LEAST_SAY) } else { 0.0 };
        confident += f32::from(found.score > CONFIDENT);
        size += own_size;
        tied_size += if share < TIED { own_size } else { 0 };
    }
    let are_few = |some: f32| some < given.tuning.few * count as f32;
    let has_open_nodes = (given.problem.anchors().len() as f32) < given.smaller_size();
    if are_few(likely) || (count == 0 && has_open_nodes) {
        // Graphs as regular as lattices fit well in so many ways that no match stands out from chance.
        if conserved > given.tuning.regular_conserved { Verdict::Ambiguous } else { Verdict::Unrelated }
    } else if 2 * tied_size > size {
        Verdict::Ambiguous
    } else if are_few(confident) {
        Verdict::Weak
    } else {
        Verdict::Found
    }
}

#[cfg(test)]
mod tests {
    use graphmate_graph::generate;
    use graphmate_problem::Problem;

    use super::*;
    use crate::tuning::Tuning;

    #[test]
    fn it_follows_the_scores_and_counts_tied_matches_by_their_edges() {
        let (star, tuning) = (generate::star(40).unwrap(), Tuning::default());
        let problem = Problem::new(&star, &star);
        let given = Given::new(&problem, &tuning);
        // Each node's score and share, for the centre and the first leaves and then for the rest.
        let judge = |first: u32, of_first: [f32; 2], of_rest: [f32; 2], conserved: f32| {
            let matches = (0..40).map(|node| {
                let [score, share] = if node < first { of_first } else { of_rest };
                (Match { source: node, target: node, score }, share)
            });
            verdict(&given, matches, conserved)
        };
        assert_eq!(judge(15, [0.99, 1.0], [0.04, 0.04], 1.0), Verdict::Found);
        assert_eq!(judge(3, [0.99, 1.0], [0.02, 0.02], 1.0), Verdict::Ambiguous);
        assert_eq!(judge(15, [0.7, 1.0], [0.1, 1.0], 0.5), Verdict::Weak);
        assert_eq!(judge(1, [0.7, 1.0], [0.1, 1.0], 0.5), Verdict::Unrelated);
        assert_eq!(judge(1, [0.7, 1.0], [0.1, 1.0], 0.9), Verdict::Ambiguous);
    }
}
