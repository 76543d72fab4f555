//! Which runs are made, and at which temperatures.
//!
//! Each part of a graph freezes at a temperature of its own, the densest first, and where it lands is
//! partly luck. So the best matching so far is heated again and again, a little less each time, and
//! replaced only by a better one. A start that holds a true correspondence outlasts the runs that melt it.

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Observer};
use graphmate_linalg::random::hash;

use super::cooling::{Cooling, Run};
use super::landscape::Landscape;
use super::matching::Matching;
use super::worth::Worth;
use crate::Anneal;

/// How often each node is visited at an effort of 1.
const SWEEPS: f64 = 900.0;
/// The fewest visits at that effort. A small graph gets them by going down the ladder several times.
const LEAST_VISITS: f64 = 1e5;
/// The paths that the visits may follow, for each edge and sweep. In denser graphs there are fewer sweeps.
const PATHS_PER_ENTRY: f64 = 128.0;

/// The shares of the visits for mending the start, for all the rungs of the ladder, and for the last run.
const SHARES: [f64; 3] = [0.04, 0.58, 0.38];
const RUNGS: usize = 9;
/// The first rung's temperature, as a share of the stake of the node at the end of a random edge.
const HOT: f32 = 0.22;
/// The last run's temperature, and one that leaves a true correspondence whole, in typical steps.
const WARM: f32 = 1.2;
const MILD: f32 = 0.5;
/// Where every run ends, in small steps.
const COLD: f32 = 0.09;

/// Each source node's target, in a matching that is at least as good as `start`.
pub(super) fn run<W: Worth>(
    landscape: &Landscape<'_, W>,
    start: &[u32],
    settings: &Anneal,
    observer: &dyn Observer,
) -> Result<Vec<u32>, Cancelled> {
    let mut best = Matching::new(landscape, start);
    let stakes = best.stakes();
    let moment = |power| stakes.iter().map(|&stake| f64::from(stake).powi(power)).sum::<f64>();
    if moment(1) == 0.0 {
        return Ok(best.images);
    }
    let [small, typical] = best.steps();
    let [cold, mild, warm] = [COLD * small, MILD * typical, WARM * typical];
    let hot = (HOT * (moment(2) / moment(1)) as f32).max(warm);
    let usual = SWEEPS * landscape.movable.len() as f64;
    let ladders = (LEAST_VISITS / usual).ceil();
    let visits = f64::from(settings.effort) * usual * affordable_share(landscape);
    let [mending, rungs, finishing] = SHARES.map(|share| share * visits);

    let (mut cooling, mut seed) =
        (Cooling::new(landscape, &stakes, ladders * visits, observer), settings.seed);
    let mut improve = |best: &mut Matching<'_, W>, first: f32, visits: f64, melts: bool| {
        seed = hash(seed, 0);
        if !best.is_perfect() {
            let (value, images) =
                cooling.run(&best.images, Run { temperatures: [first, cold], visits, melts, seed })?;
            if value > best.value {
                *best = Matching::new(best.landscape, &images);
            }
        }
        Ok(best.value)
    };
    for _ in 0..ladders as usize {
        let mended = improve(&mut best, mild, mending, false)?;
        for rung in 0..RUNGS {
            let first = hot * (warm / hot).powf(rung as f32 / RUNGS as f32);
            improve(&mut best, first, rungs / RUNGS as f64, true)?;
        }
        let first = if best.value > mended { warm } else { mild };
        improve(&mut best, first, finishing, false)?;
    }
    Ok(best.nearest_to(start).images)
}

/// The share of the usual sweeps that keeps the time linear in the edges.
fn affordable_share<W: Worth>(landscape: &Landscape<'_, W>) -> f64 {
    // The busiest nodes come first on both sides, and tend to be matched with each other.
    let rows = landscape.edges[Source].iter().zip(landscape.edges[Target].iter());
    let paths: f64 =
        rows.map(|(own, other)| own.len() as f64 * other.len().min(landscape.reach) as f64).sum();
    (PATHS_PER_ENTRY * landscape.edges[Source].items().len().max(1) as f64 / paths).min(1.0)
}
