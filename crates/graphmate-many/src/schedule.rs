//! In what order the graphs join each other, and are aligned again.

use std::cmp::Reverse;

use graphmate_graph::{Graph, Observer, Progress, StopReason, Verdict};
use graphmate_linalg::{parallel, random::hash};
use graphmate_problem::Aligner;

use crate::seating::Seating;
use crate::union::Union;
use crate::{Many, ManyAlignment, ManyError, ManyProblem};

/// Up to one in this many of a family's graphs are aligned to the same union. Building a union for each
/// graph would take quadratic time.
const BATCHES: usize = 6;
/// A turn that finds new confident matches for less than this share of the nodes is the last.
const SETTLED: f32 = 0.005;

struct Run<'a> {
    problem: &'a ManyProblem<'a>,
    aligner: &'a dyn Aligner,
    observer: &'a dyn Observer,
    seating: Seating,
    verdicts: Vec<Verdict>,
}

pub(crate) fn run(
    problem: &ManyProblem<'_>,
    aligner: &dyn Aligner,
    settings: &Many,
    observer: &dyn Observer,
) -> Result<ManyAlignment, ManyError> {
    let mut order: Vec<u32> = (0..problem.attributes().len() as u32).collect();
    order.sort_by_cached_key(|&graph| largest_first(problem.graph(graph)));
    let (seating, verdicts) = (Seating::new(problem, &order), vec![Verdict::None; order.len()]);
    let mut run = Run { problem, aligner, observer, seating, verdicts };

    let (mut waiting, mut families, mut stop_reason) = (order.clone(), Vec::new(), StopReason::Converged);
    while !waiting.is_empty() {
        let mut family = run.gather(&mut waiting)?;
        if !run.refine(&mut family, settings)? {
            stop_reason = StopReason::StepLimit;
        }
        let (mut related, strangers): (Vec<u32>, Vec<u32>) =
            family.iter().partition(|&&graph| run.verdicts[graph as usize] != Verdict::None);
        related.sort_unstable();
        families.extend(strangers.into_iter().map(|graph| vec![graph]).chain([related]));
    }
    families.retain(|family| !family.is_empty());
    families.sort_by_key(|family| (Reverse(family.len()), family[0]));
    Ok(ManyAlignment {
        groups: run.seating.into_groups(&order),
        verdicts: run.verdicts,
        families,
        stop_reason,
    })
}

/// An order that depends on the graphs alone, and not on how they were listed.
fn largest_first(graph: &Graph) -> impl Ord + use<> {
    let fingerprint = graph.edges().fold(0, |state, (a, b)| hash(state, u64::from(a) << 32 | u64::from(b)));
    (Reverse((graph.edge_count(), graph.node_count())), fingerprint)
}

impl Run<'_> {
    /// Takes the first waiting graph, and each other that corresponds to the union of those taken before.
    fn gather(&mut self, waiting: &mut Vec<u32>) -> Result<Vec<u32>, ManyError> {
        let mut family = vec![waiting.remove(0)];
        // The size that the family had when each graph last tried to join it.
        let mut tried = vec![0; self.verdicts.len()];
        loop {
            let mut batch: Vec<u32> =
                waiting.iter().copied().filter(|&graph| tried[graph as usize] < family.len()).collect();
            batch.sort_by_key(|&graph| tried[graph as usize]);
            batch.truncate(family.len().div_ceil(BATCHES - 1));
            if batch.is_empty() {
                return Ok(family);
            }
            let done = self.verdicts.len() - waiting.len();
            self.align(&batch, &family, Progress::new("joining graphs", done, self.verdicts.len()))?;
            batch.iter().for_each(|&graph| tried[graph as usize] = family.len());
            batch.retain(|&graph| self.verdicts[graph as usize] != Verdict::None);
            if let (&[founder], Some(&second)) = (&family[..], batch.first()) {
                self.verdicts[founder as usize] = self.verdicts[second as usize];
            }
            waiting.retain(|graph| !batch.contains(graph));
            family.extend(batch);
        }
    }

    /// Aligns each graph to the union of the others, in turns. It tells whether the groups settled.
    fn refine(&mut self, family: &mut Vec<u32>, settings: &Many) -> Result<bool, ManyError> {
        let nodes: usize = family.iter().map(|&graph| self.problem.graph(graph).node_count()).sum();
        for turn in 0..settings.turns {
            // Two graphs have nothing to learn from a third.
            if family.len() <= 2 {
                break;
            }
            let (mut order, size) = (family.clone(), family.len().div_ceil(BATCHES));
            if size > 1 {
                // The graphs of a batch do not see each other, so the batches change.
                let mut places = 0..;
                order.sort_by_cached_key(|_| {
                    places.next().map(|place| hash(hash(settings.seed, turn as u64), place))
                });
            }
            let (stage, mut news) = (format!("turn {}", turn + 1), 0);
            for (at, batch) in order.chunks(size).enumerate() {
                let others: Vec<u32> =
                    family.iter().copied().filter(|graph| !batch.contains(graph)).collect();
                news += self.align(batch, &others, Progress::new(&stage, at * size, order.len()))?;
            }
            if crate::knob("TRACE", 0.0) > 0.0 {
                eprintln!("turn {turn} news {news} {:?}", self.verdicts);
            }
            if (news as f32) < SETTLED * nodes as f32 {
                return Ok(true);
            }
        }
        Ok(family.len() <= 2)
    }

    /// Seats each graph of the batch by its alignment to the union of `others`. It returns the number of
    /// confident matches that are new.
    fn align(&mut self, batch: &[u32], others: &[u32], progress: Progress<'_>) -> Result<usize, ManyError> {
        progress.report(self.observer)?;
        let union = Union::new(self.problem, &self.seating, others)?;
        let relay = |_: &Progress<'_>| self.observer.observe(&progress);
        let alignments = parallel::map(batch, |&graph| -> Result<_, ManyError> {
            let problem = union.problem_for(self.problem, &self.seating, graph)?;
            // Names count where the aligner can use them.
            let usable = self.aligner.inputs().uses(graphmate_problem::Input::Names);
            let problem =
                if usable { problem } else { problem.with_naming(graphmate_problem::Naming::Ignored) };
            Ok(self.aligner.align_with(&problem, &relay)?)
        });
        let (mut news, mut same) = (0, Vec::new());
        for (&graph, alignment) in batch.iter().zip(alignments) {
            let (alignment, verdict) = (alignment?, &mut self.verdicts[graph as usize]);
            if crate::knob("TRACE", 0.0) > 0.0 {
                eprintln!(
                    "graph {graph} to {} nodes {} edges: {:?} sure {}",
                    union.graph.node_count(),
                    union.graph.edge_count(),
                    alignment.findings().verdict,
                    alignment.matches().filter(|m| m.score > 0.9).count()
                );
            }
            match (alignment.findings().verdict, *verdict) {
                // A search that did not catch on this time takes nothing from one that did.
                (Verdict::None, Verdict::Found) => continue,
                (Verdict::None, _) => self.seating.unseat(graph),
                _ => {
                    news +=
                        self.seating.reseat((graph, self.problem.graph(graph)), &alignment, &union, &mut same)
                }
            }
            *verdict = alignment.findings().verdict;
        }
        self.seating.join(&same);
        Ok(news)
    }
}
