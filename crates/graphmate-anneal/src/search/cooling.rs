//! One run from a high temperature to a low one.

use std::sync::{Mutex, PoisonError};

use graphmate_graph::{Cancelled, Observer, Progress};
use graphmate_linalg::parallel;
use graphmate_linalg::random::{hash, rng};
use rand::RngExt;

use super::landscape::Landscape;
use super::matching::Matching;
use super::moves::{Move, Tally};
use super::worth::Worth;

/// A node whose stake is below this many temperatures is visited less often, since it only drifts.
const SETTLING: f32 = 15.0;
/// What passing a node over costs, in visits.
const SKIP_COST: f64 = 0.1;
/// A round has this share of the nodes, so that few of its moves spoil each other.
const ROUNDS_PER_SWEEP: usize = 8;
const TASKS_PER_ROUND: usize = 64;
const LEAST_NODES_PER_TASK: usize = 16;
/// How often the rates and prices are worked out afresh.
const SWEEPS_PER_APPRAISAL: f64 = 3.0;
/// The share of a melting run over which the charge for induced edges rises to its full size. At full
/// size from the start, it keeps the nodes from the dense regions that they could conserve.
const CHARGE_RISE: f64 = 0.8;
/// The most sweeps without noise at the end.
const QUENCHES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Run {
    /// The first and the last.
    pub(super) temperatures: [f32; 2],
    pub(super) visits: f64,
    /// Whether it is meant to rearrange the start, rather than to mend it.
    pub(super) melts: bool,
    pub(super) seed: u64,
}

/// What the runs share.
pub(super) struct Cooling<'a, W> {
    landscape: &'a Landscape<'a, W>,
    /// The movable nodes with their stakes, shuffled.
    nodes: Vec<(u32, f32)>,
    /// One for each thread that has been at work.
    tallies: Mutex<Vec<Tally<W>>>,
    observer: &'a dyn Observer,
    /// The visits of the finished runs, and of all.
    visits: [f64; 2],
}

impl<'a, W: Worth> Cooling<'a, W> {
    pub(super) fn new(
        landscape: &'a Landscape<'a, W>,
        stakes: &[f32],
        visits: f64,
        observer: &'a dyn Observer,
    ) -> Self {
        let mut nodes: Vec<_> = landscape.movable.iter().map(|&node| (node, stakes[node as usize])).collect();
        nodes.sort_by_key(|&(node, _)| hash(0, node.into()));
        Self { landscape, nodes, tallies: Mutex::default(), observer, visits: [0.0, visits] }
    }

    /// Keeps only the nodes that have a move which loses less than `margin`. Gives the visits for so many `sweeps` of those.
    pub(super) fn keep_loose(
        &mut self,
        matching: &Matching<'a, W>,
        margin: f32,
        sweeps: f64,
        seed: u64,
    ) -> f64 {
        let moves = self.draw(matching, &self.nodes(), [0.0, margin], seed);
        let mut is_loose = vec![false; matching.images.len()];
        moves.iter().flatten().for_each(|drawn| is_loose[drawn.node as usize] = true);
        self.nodes.retain(|&(node, _)| is_loose[node as usize]);
        self.visits[1] = sweeps * self.nodes.len() as f64;
        self.visits[1]
    }

    pub(super) fn nodes(&self) -> Vec<u32> {
        self.nodes.iter().map(|&(node, _)| node).collect()
    }

    pub(super) fn run(&mut self, start: &[u32], run: Run) -> Result<Matching<'a, W>, Cancelled> {
        let (mut matching, mut random) = (Matching::new(self.landscape, start), rng(run.seed, 0));
        let ([first, last], mut share_done, mut appraised) = (run.temperatures, 0.0, f64::MIN);
        let mut visited = Vec::new();
        while share_done < 1.0 {
            if (share_done - appraised) * run.visits
                >= SWEEPS_PER_APPRAISAL * self.landscape.movable.len() as f64
            {
                matching.appraise(if run.melts { (share_done / CHARGE_RISE).min(1.0) } else { 1.0 });
                appraised = share_done;
                let percent = 100.0 * (self.visits[0] + share_done * run.visits) / self.visits[1];
                Progress::new("annealing", (percent as usize).min(100), 100)
                    .with_figure("objective", matching.value)
                    .report(self.observer)?;
            }
            let temperature = first * (last / first).powf(share_done as f32);
            let is_due =
                |&&(_, stake): &&(u32, f32)| stake >= SETTLING * temperature * random.random::<f32>();
            visited.clear();
            visited.extend(self.nodes.iter().filter(is_due).map(|&(node, _)| node));
            self.sweep(&mut matching, &visited, temperature, random.random());
            share_done += (visited.len() as f64).max(SKIP_COST * self.nodes.len() as f64) / run.visits;
        }
        self.visits[0] += run.visits;
        let all = self.nodes();
        matching.appraise(1.0);
        for _ in 0..QUENCHES {
            let before = matching.value;
            self.sweep(&mut matching, &all, 0.0, random.random());
            matching.appraise(1.0);
            if matching.value <= before {
                break;
            }
        }
        Ok(matching)
    }

    fn sweep(&self, matching: &mut Matching<'a, W>, nodes: &[u32], temperature: f32, seed: u64) {
        for round in nodes.chunks(self.nodes.len().div_ceil(ROUNDS_PER_SWEEP)) {
            let moves = self.draw(matching, round, [temperature, 0.0], seed);
            // A move is dropped if those before it have made it a worse loss than the one that was drawn.
            for &Move { node, to, gain } in moves.iter().flatten() {
                matching.try_move(node, to, gain.min(0.0) - 0.01 * temperature);
            }
        }
    }

    /// The moves that some nodes draw at a temperature, if staying has a handicap.
    fn draw(
        &self,
        matching: &Matching<'a, W>,
        round: &[u32],
        [temperature, handicap]: [f32; 2],
        seed: u64,
    ) -> Vec<Vec<Move>> {
        let tallies = || self.tallies.lock().unwrap_or_else(PoisonError::into_inner);
        parallel::map(round.chunks((round.len() / TASKS_PER_ROUND).max(LEAST_NODES_PER_TASK)), |nodes| {
            let spare = tallies().pop();
            let mut tally = spare.unwrap_or_else(|| Tally::new(matching.owners.len(), self.landscape.reach));
            let (mut random, mut moves) = (rng(seed, nodes[0].into()), Vec::with_capacity(nodes.len()));
            moves.extend(
                nodes
                    .iter()
                    .filter_map(|&node| tally.draw(matching, node, temperature, handicap, &mut random)),
            );
            tallies().push(tally);
            moves
        })
    }
}
