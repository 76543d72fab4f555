//! In what order the graphs join each other, and are aligned again.

use std::cmp::Reverse;

use graphmate_belief::Belief;
use graphmate_graph::{Alignment, Graph, Observer, Progress, StopReason, Verdict};
use graphmate_linalg::{parallel, random::hash};
use graphmate_problem::Aligner;

use crate::seating::{Seating, Trust};
use crate::union::Union;
use crate::{ManyAlignment, ManyError, ManyProblem, kin};

/// Up to one in this many of a family's graphs are aligned to the same union. Building a union for each
/// graph would take quadratic time.
const BATCHES: usize = 6;
/// The most graphs that are put together on a guess.
const MOST_ON_TRIAL: usize = 5;
/// A turn that finds new confident matches for less than this share of the nodes is the last.
const SETTLED: f32 = 0.005;

struct Run<'a> {
    problem: &'a ManyProblem<'a>,
    aligner: &'a Belief,
    turns: usize,
    observer: &'a dyn Observer,
    seating: Seating,
    /// `None` for a graph whose nodes are alone.
    verdicts: Vec<Verdict>,
    /// For each graph, the founder of the first family that it fitted weakly.
    hosts: Vec<Option<u32>>,
    /// The graphs that have no family yet.
    waiting: Vec<u32>,
    stop_reason: StopReason,
}

pub(crate) fn run(
    problem: &ManyProblem<'_>,
    aligner: &Belief,
    turns: usize,
    observer: &dyn Observer,
) -> Result<ManyAlignment, ManyError> {
    let mut order: Vec<u32> = (0..problem.attributes().len() as u32).collect();
    order.sort_by_cached_key(|&graph| largest_first(problem.graph(graph)));
    let mut run = Run {
        problem,
        aligner,
        turns,
        observer,
        seating: Seating::new(problem, &order),
        verdicts: vec![Verdict::Unrelated; order.len()],
        hosts: vec![None; order.len()],
        waiting: order.clone(),
        stop_reason: StopReason::Converged,
    };
    let mut families = Vec::new();
    while !run.waiting.is_empty() {
        let founder = run.waiting.remove(0);
        families.extend(run.found_family(founder)?);
    }
    run.seat_guests(&mut families)?;
    families.iter_mut().for_each(|family| family.sort_unstable());
    families.sort_by_key(|family| (Reverse(family.len()), family[0]));
    let Run { seating, verdicts, stop_reason, .. } = run;
    Ok(ManyAlignment { groups: seating.into_groups(&order), verdicts, families, stop_reason })
}

/// An order that depends on the graphs alone, and not on how they were listed.
fn largest_first(graph: &Graph) -> impl Ord + use<> {
    let fingerprint = graph.edges().fold(0, |state, (a, b)| hash(state, u64::from(a) << 32 | u64::from(b)));
    (Reverse((graph.edge_count(), graph.node_count())), fingerprint)
}

fn is_proof(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Unrelated | Verdict::Weak)
}

impl Run<'_> {
    /// The family that grows from a graph, and that graph alone if it turns out not to belong.
    fn found_family(&mut self, founder: u32) -> Result<Vec<Vec<u32>>, ManyError> {
        let mut family = vec![founder];
        self.gather(&mut family)?;
        if family.len() == 1 && self.try_on_guesses(&mut family)? {
            self.gather(&mut family)?;
        }
        self.refine(&family)?;
        let (mut family, mut strangers): (Vec<u32>, Vec<u32>) =
            family.iter().partition(|&&graph| self.verdicts[graph as usize] != Verdict::Unrelated);
        if let [alone] = family[..] {
            self.dismiss(alone);
            strangers.append(&mut family);
        }
        self.waiting.extend(strangers.iter().filter(|&&graph| graph != founder));
        strangers.retain(|&graph| graph == founder);
        Ok([family, strangers].into_iter().filter(|family| !family.is_empty()).collect())
    }

    /// Adds each waiting graph that corresponds to the union of those before it.
    fn gather(&mut self, family: &mut Vec<u32>) -> Result<(), ManyError> {
        // The size that the family had when each graph last tried to join it.
        let mut tried = vec![0; self.verdicts.len()];
        loop {
            let mut batch = self.waiting.clone();
            batch.retain(|&graph| tried[graph as usize] < family.len());
            batch.sort_by_key(|&graph| tried[graph as usize]);
            batch.truncate(family.len().div_ceil(BATCHES - 1));
            if batch.is_empty() {
                return Ok(());
            }
            batch.iter().for_each(|&graph| tried[graph as usize] = family.len());
            let (union, alignments) = self.align(&batch, family, self.joining())?;
            for (graph, alignment) in batch.into_iter().zip(alignments) {
                let verdict = alignment.findings().verdict;
                if is_proof(verdict) {
                    self.seat(graph, &alignment, &union, Trust::Scores);
                    self.admit(graph, family, verdict);
                } else if verdict == Verdict::Weak {
                    self.hosts[graph as usize].get_or_insert(family[0]);
                }
            }
            self.seating.join_known();
        }
    }

    /// Graphs can be too noisy for any two to prove that they correspond, and yet a third fits their union.
    /// So this lays a few over each other on a guess. A graph that had no part in that union is a fair test
    /// of it, and if none passes, all is undone.
    fn try_on_guesses(&mut self, family: &mut Vec<u32>) -> Result<bool, ManyError> {
        if self.waiting.len() < 2 {
            return Ok(false);
        }
        let before = (self.seating.clone(), self.waiting.clone(), self.verdicts.clone());
        for &graph in before.1.iter().take(MOST_ON_TRIAL) {
            let (union, alignments) = self.align(&[graph], family, self.joining())?;
            let verdict = alignments[0].findings().verdict;
            self.seat(
                graph,
                &alignments[0],
                &union,
                if is_proof(verdict) { Trust::Scores } else { Trust::All },
            );
            self.admit(graph, family, if is_proof(verdict) { verdict } else { Verdict::Weak });
            if is_proof(verdict) {
                self.seating.join_known();
                return Ok(true);
            }
        }
        (self.seating, self.waiting, self.verdicts) = before;
        family.truncate(1);
        Ok(false)
    }

    /// Aligns each graph to the union of the others, in turns, until the groups settle.
    fn refine(&mut self, family: &[u32]) -> Result<(), ManyError> {
        // Two graphs have nothing to learn from a third.
        if family.len() <= 2 {
            return Ok(());
        }
        let nodes: usize = family.iter().map(|&graph| self.problem.graph(graph).node_count()).sum();
        for turn in 0..self.turns {
            let witnesses = kin::witnesses(self.problem, &self.seating, family);
            let (mut order, size) = (Vec::from_iter(&witnesses), witnesses.len().div_ceil(BATCHES));
            if size > 1 {
                // The graphs of a batch do not see each other, so the batches change.
                let (seed, mut places) = (hash(self.aligner.seed, turn as u64), 0..);
                order.sort_by_cached_key(|_| places.next().map(|place| hash(seed, place)));
            }
            let (stage, mut news) = (format!("turn {}", turn + 1), 0);
            for (at, batch) in order.chunks(size).enumerate() {
                let progress = Progress::new(&stage, at * size, order.len());
                let is_outside = |graph: &u32| batch.iter().all(|kin| !kin.contains(graph));
                let others = Vec::from_iter(family.iter().copied().filter(is_outside));
                let speakers = Vec::from_iter(batch.iter().map(|kin| kin[0]));
                news += self.realign(&speakers, others.clone(), None, progress)?;
                // The first graph speaks for its kin, which follow it.
                for kin in batch.iter().filter(|kin| kin.len() > 1) {
                    news += self.realign(&kin[1..], [&kin[..1], &others].concat(), Some(kin[0]), progress)?;
                }
            }
            if (news as f32) < SETTLED * nodes as f32 {
                return Ok(());
            }
        }
        self.stop_reason = StopReason::StepLimit;
        Ok(())
    }

    /// It returns the number of confident matches that are new. None is surer than that of the batch's `speaker`.
    fn realign(
        &mut self,
        batch: &[u32],
        mut others: Vec<u32>,
        speaker: Option<u32>,
        progress: Progress<'_>,
    ) -> Result<usize, ManyError> {
        others.retain(|&graph| self.verdicts[graph as usize] != Verdict::Unrelated);
        if others.is_empty() {
            return Ok(0);
        }
        let ((union, alignments), mut news) = (self.align(batch, &others, progress)?, 0);
        for (&graph, alignment) in batch.iter().zip(alignments) {
            let verdict = alignment.findings().verdict;
            match verdict {
                _ if is_proof(verdict) => news += self.seat(graph, &alignment, &union, Trust::Scores),
                // A search that did not catch on this time takes nothing from one that did.
                _ if is_proof(self.verdicts[graph as usize]) => continue,
                Verdict::Weak => news += self.seat(graph, &alignment, &union, Trust::All),
                _ => self.dismiss(graph),
            }
            self.verdicts[graph as usize] = verdict;
        }
        if let Some(speaker) = speaker {
            batch.iter().for_each(|&graph| self.seating.defer(graph, speaker, &union));
        }
        self.seating.join_known();
        Ok(news)
    }

    /// Adds each graph that is alone to a family that it fitted weakly. It comes last, so that no other graph
    /// is fitted to its doubtful matches.
    fn seat_guests(&mut self, families: &mut Vec<Vec<u32>>) -> Result<(), ManyError> {
        for at in 0..families.len() {
            let [guest] = families[at][..] else { continue };
            let Some(host) = self.hosts[guest as usize] else { continue };
            let family =
                families.iter_mut().find(|family| family.contains(&host)).expect("each has a family");
            let mut others = family.clone();
            others.retain(|&graph| graph == host || is_proof(self.verdicts[graph as usize]));
            let (union, alignments) = self.align(&[guest], &others, self.joining())?;
            let verdict = alignments[0].findings().verdict;
            if verdict != Verdict::Unrelated {
                self.seat(guest, &alignments[0], &union, Trust::Scores);
                self.admit(guest, family, verdict);
                self.seating.join_known();
                families[at].clear();
            }
        }
        families.retain(|family| !family.is_empty());
        Ok(())
    }

    fn admit(&mut self, graph: u32, family: &mut Vec<u32>, verdict: Verdict) {
        if let [founder] = family[..] {
            self.verdicts[founder as usize] = verdict;
        }
        self.verdicts[graph as usize] = verdict;
        self.waiting.retain(|&other| other != graph);
        family.push(graph);
    }

    fn dismiss(&mut self, graph: u32) {
        self.seating.unseat(graph);
        self.verdicts[graph as usize] = Verdict::Unrelated;
    }

    fn seat(&mut self, graph: u32, alignment: &Alignment, union: &Union, trust: Trust) -> usize {
        self.seating.reseat(self.problem, graph, alignment, union, trust)
    }

    fn joining(&self) -> Progress<'static> {
        Progress::new("joining graphs", self.verdicts.len() - self.waiting.len(), self.verdicts.len())
    }

    /// The union of `others`, and the alignment of each graph of the batch to it.
    fn align(
        &self,
        batch: &[u32],
        others: &[u32],
        progress: Progress<'_>,
    ) -> Result<(Union, Vec<Alignment>), ManyError> {
        progress.report(self.observer)?;
        let union = Union::new(self.problem, self.seating.settled_members(others), others)?;
        let relay = |_: &Progress<'_>| self.observer.observe(&progress);
        let alignments = parallel::map(batch, |&graph| -> Result<_, ManyError> {
            Ok(self
                .aligner
                .align_with(&union.problem_for(self.problem, graph, self.seating.anchored(graph))?, &relay)?)
        });
        Ok((union, alignments.into_iter().collect::<Result<_, _>>()?))
    }
}
