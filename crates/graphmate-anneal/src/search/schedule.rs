//! Which runs are made, and at which temperatures.
//!
//! Each part of a graph freezes at a temperature of its own, the densest first, and where it lands is
//! partly luck. So a matching is heated again and again, a little less at each rung of a ladder, and
//! replaced only by a better one. The ladder begins with the nodes paired off by degree, since the largest
//! hubs hardly ever move. The caller's start is only mended, and wins if it holds a true correspondence.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Observer};
use graphmate_linalg::random::hash;

use super::cooling::{Cooling, Run};
use super::landscape::Landscape;
use super::matching::Matching;
use super::worth::Worth;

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

/// Each source node's target, in a matching that is at least as good as each of the `starts`.
pub(super) fn run<W: Worth>(
    landscape: &Landscape<'_, W>,
    starts: &[&[u32]],
    effort: f32,
    mut seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<u32>, Cancelled> {
    let matchings = starts.iter().map(|start| Matching::new(landscape, start));
    let mut best = matchings.max_by(|a, b| a.value.total_cmp(&b.value)).expect("there is a start");
    let (start, stakes) = (best.images.clone(), best.stakes());
    if landscape.movable.iter().all(|&node| stakes[node as usize] == 0.0) {
        return Ok(best.images);
    }
    let [small, typical] = best.steps();
    let [cold, mild, warm] = [COLD * small, MILD * typical, WARM * typical];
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
