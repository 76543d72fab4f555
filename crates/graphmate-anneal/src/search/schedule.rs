//! Which runs are made, and at which temperatures.
//!
//! Each part of a graph freezes at a temperature of its own, the densest first, and where it lands is
//! partly luck. So a matching is heated again and again, a little less at each rung of a ladder, and
//! replaced only by a better one. The ladder begins with the nodes paired off by degree, since the largest
//! hubs hardly ever move. The caller's start is only mended, and wins if it holds a true correspondence.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Observer, Side};
use graphmate_linalg::random::hash;

use super::cooling::{Cooling, Run};
use super::landscape::Landscape;
use super::matching::Matching;
use super::worth::Worth;
use crate::task::Task;

/// How often each node is visited at an effort of 1.
const SWEEPS: f64 = 750.0;
/// The fewest visits at that effort. A small graph gets them by going down the ladder several times.
const LEAST_VISITS: f64 = 1e5;
/// The paths that the visits may follow, for each edge and sweep. In denser graphs there are fewer sweeps.
const PATHS_PER_ENTRY: f64 = 128.0;

/// The shares of the visits for mending the start, and for each rung. The last run has the rest.
const MENDING: f64 = 0.03;
const RUNG: f64 = 0.06;
/// Each rung is about this many times as hot as the next, unless that makes too many.
const RUNG_RATIO: f32 = 1.35;
const MOST_RUNGS: f32 = 9.0;
/// The first rung's temperature, as a share of the stake of an edge's weaker end.
const HOT: f32 = 0.35;
/// The last run's temperature, and one that leaves a true correspondence whole, in typical steps.
const WARM: f32 = 1.2;
const MILD: f32 = 0.5;
/// Where every run ends, in small steps.
const COLD: f32 = 0.09;
/// If the first rung gets back less than this share of the start's value, the start is a true
/// correspondence, which needs no more than mending.
const OUT_OF_REACH: f64 = 0.8;

/// A node is loose if a move would lose less than this many temperatures.
const LOOSE: f32 = 6.0;
/// Each level of mending is this many times as warm as the next.
const LEVEL_RATIO: f32 = 4.0;
/// How often the first level visits each loose node at an effort of 1, and how much more often each next one does.
const FIRST_SWEEPS: f64 = 3.0;
const SWEEP_RATIO: f64 = 2.0;
/// A mending that gains this share may have loosened other nodes.
const WORTH_ANOTHER: f64 = 1e-3;

pub(super) struct Schedule<'a> {
    pub(super) task: &'a Task<'a>,
    pub(super) starts: &'a [&'a [u32]],
    pub(super) effort: f32,
    pub(super) observer: &'a dyn Observer,
}

impl Schedule<'_> {
    /// Each source node's target, in a matching that is at least as good as each of the starts.
    pub(super) fn run<W: Worth>(&self, worth: &dyn Fn(Side, usize) -> W) -> Result<Vec<u32>, Cancelled> {
        let Self { task, starts, effort, observer } = *self;
        let (landscape, mut seed) = (&Landscape::new(task, starts[0], worth), task.settings.seed);
        let matchings = starts.iter().map(|start| Matching::new(landscape, start));
        let mut best = matchings.max_by(|a, b| a.value.total_cmp(&b.value)).expect("there is a start");
        let (start, stakes) = (best.images.clone(), best.stakes());
        if landscape.movable.iter().all(|&node| stakes[node as usize] == 0.0) {
            return Ok(best.images);
        }
        let [small, typical] = best.steps();
        let [cold, mild, warm] = [COLD * small, MILD * typical, WARM * typical];
        if task.is_found {
            return Ok(self.mended(best, &stakes, [mild, cold])?.nearest_to(&start).images);
        }
        let hot = (HOT * weaker_ends(landscape, &stakes)).max(warm);
        let usual = SWEEPS * landscape.movable.len() as f64;
        let ladders = (LEAST_VISITS / usual).ceil();
        let visits = f64::from(effort) * usual * affordable_share(landscape);
        let rungs = (hot / warm).log(RUNG_RATIO).ceil().clamp(1.0, MOST_RUNGS);
        let on_ladder = f64::from(rungs) * RUNG;
        // More effort is best spent partly on more rungs, each of which is another chance.
        let rungs = (rungs * effort.sqrt().max(1.0)).round();
        let shares = [MENDING, on_ladder / f64::from(rungs), 1.0 - MENDING - on_ladder];
        let [mending, rung, finishing] = shares.map(|share| share * visits);

        let mut cooling = Cooling::new(landscape, &stakes, ladders * visits, observer);
        let mut anneal = |from: &Matching<'_, W>, first: f32, visits: f64, melts: bool| {
            seed = hash(seed, 0);
            cooling.run(&from.images, Run { temperatures: [first, cold], visits, melts, seed })
        };
        let by_degree = Matching::new(landscape, &landscape.rules.completed(&[]));
        for _ in 0..ladders as usize {
            if !best.is_perfect() {
                best = anneal(&best, mild, mending, false)?.if_above(best);
            }
            if best.is_perfect() {
                break;
            }
            let mut fresh = anneal(&by_degree, hot, rung, true)?;
            if best.value > 0.0 && fresh.value < OUT_OF_REACH * best.value {
                best = anneal(&best, mild, 2.0 * mending, false)?.if_above(best);
                continue;
            }
            for step in 1..rungs as usize {
                let first = hot * (warm / hot).powf(step as f32 / rungs);
                fresh = anneal(&fresh, first, rung, true)?.if_above(fresh);
            }
            best = anneal(&fresh, warm, finishing, false)?.if_above(fresh).if_above(best);
        }
        Ok(best.nearest_to(&start).images)
    }

    /// Most nodes of a true correspondence have nothing to gain, so only the loose ones are annealed. Ever fewer and
    /// lighter ones are loose at each lower temperature, and those get more sweeps.
    fn mended<'l, W: Worth>(
        &'l self,
        mut best: Matching<'l, W>,
        stakes: &[f32],
        [mild, cold]: [f32; 2],
    ) -> Result<Matching<'l, W>, Cancelled> {
        let mut seed = self.task.settings.seed;
        while !best.is_perfect() {
            let (mut cooling, before) =
                (Cooling::new(best.landscape, stakes, 1.0, self.observer), best.value);
            let (mut first, mut sweeps) =
                ((mild / LEVEL_RATIO).max(LEVEL_RATIO * cold), f64::from(self.effort) * FIRST_SWEEPS);
            while first > cold {
                seed = hash(seed, 0);
                let visits = cooling.keep_loose(&best, LOOSE * first, sweeps, seed);
                if visits > 0.0 {
                    best = cooling
                        .run(&best.images, Run { temperatures: [first, cold], visits, melts: false, seed })?
                        .if_above(best)
                        .redealt(&cooling.nodes());
                }
                (first, sweeps) = (first / LEVEL_RATIO, sweeps * SWEEP_RATIO);
            }
            if best.value - before <= WORTH_ANOTHER * before.abs() {
                break;
            }
        }
        Ok(best)
    }
}

/// The mean over the edges of their ends' lesser stake. Only a dense part needs heat to melt: a star does not.
fn weaker_ends<W: Worth>(landscape: &Landscape<'_, W>, stakes: &[f32]) -> f32 {
    let edges = &landscape.edges[Source];
    let lesser = edges
        .entries()
        .map(|(node, (other, _))| f64::from(stakes[node as usize].min(stakes[other as usize])));
    (lesser.sum::<f64>() / edges.items().len().max(1) as f64) as f32
}

/// The share of the usual sweeps that keeps the time linear in the edges.
fn affordable_share<W: Worth>(landscape: &Landscape<'_, W>) -> f64 {
    // The busiest nodes come first on both sides, and tend to be matched with each other.
    let rows = landscape.edges[Source].iter().zip(landscape.edges[Target].iter());
    let paths: f64 =
        rows.map(|(own, other)| own.len() as f64 * other.len().min(landscape.reach) as f64).sum();
    (PATHS_PER_ENTRY * landscape.edges[Source].items().len().max(1) as f64 / paths).min(1.0)
}
