//! Which graphs share their noise, as two snapshots of one source do.
//!
//! Such graphs fit each other wherever they were seated, and so would vouch for each other's guesses.

use graphmate_graph::{Member, Rows};

use crate::problem::ManyProblem;
use crate::seating::Seating;

/// Two graphs are kin if they differ by less than this share of what either differs from the most typical graph.
const KINSHIP: f32 = 0.6;
/// The most edges of a graph that are looked for in the others.
const SAMPLE: usize = 2048;

/// The family in sets that are one witness each, in its own order. The most typical graph's kin stay apart, since the
/// scores are measured against them.
pub(crate) fn witnesses(problem: &ManyProblem<'_>, seating: &Seating, family: &[u32]) -> Vec<Vec<u32>> {
    let members = seating.members(family);
    let lacked: Vec<Vec<f32>> =
        family.iter().map(|&graph| lacked(problem, seating, &members, graph)).collect();
    let distance = |a: usize, b: usize| lacked[a][family[b] as usize] + lacked[b][family[a] as usize];
    let total = |&a: &usize| (0..family.len()).map(|b| distance(a, b)).sum::<f32>();
    let typical = (0..family.len()).min_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or(0);
    let are_kin = |a, b| distance(a, b) < KINSHIP * distance(a, typical).min(distance(b, typical));
    let mut sets: Vec<Vec<usize>> = Vec::new();
    for at in 0..family.len() {
        match sets.iter_mut().find(|set| set.iter().any(|&other| are_kin(at, other))) {
            Some(set) => set.push(at),
            None => sets.push(vec![at]),
        }
    }
    sets.into_iter().map(|set| set.into_iter().map(|at| family[at]).collect()).collect()
}

/// For each graph, the share of one graph's edges that it lacks although it has their ends. A few edges prove little.
fn lacked(problem: &ManyProblem<'_>, seating: &Seating, members: &Rows<Member>, graph: u32) -> Vec<f32> {
    let (own, mut counts) = (problem.graph(graph), vec![[1.0, 2.0]; problem.attributes().len()]);
    for (a, b) in own.edges().step_by(own.edge_count().div_ceil(SAMPLE).max(1)) {
        let [firsts, seconds] =
            [a, b].map(|node| members.row(seating.seat(&Member::known(graph, node)).entity as usize));
        for first in firsts {
            if let Some(second) = seconds.iter().find(|second| second.graph == first.graph) {
                let [lacked, all] = &mut counts[first.graph as usize];
                *lacked += f32::from(!problem.graph(first.graph).has_edge(first.node, second.node));
                *all += 1.0;
            }
        }
    }
    counts.into_iter().map(|[lacked, all]| lacked / all).collect()
}
