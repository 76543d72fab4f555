//! Annealing by swaps of two rows' partners.

use std::sync::LazyLock;

use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Cancelled, Matrix, Observer, Progress};
use graphmate_linalg::parallel;
use graphmate_linalg::random::{Rng, rng};
use rand::RngExt;
use rand::seq::SliceRandom;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::reduced::Reduced;

/// A temperature is stated as the number of losing swaps that a sweep makes. It falls from a share of all
/// such swaps, within a limit, to a few for each hundred rows.
const FIRST_LOSS_SHARE: f32 = 0.3;
const MOST_LOSSES: f32 = 1000.0;
const LAST_LOSSES_PER_ROW: f32 = 0.02;
/// For each chain, how much of that fall it leaves out.
const HEAD_STARTS: [f32; 4] = [0.0, 0.15, 0.3, 0.45];
/// About the most that the temperature rises in a sweep, as a share.
const STEERING: f32 = 0.3;
/// A swap that changes less than this share of the temperature is a tie. Each row makes only a few of
/// those in a sweep, since some problems have little else.
const TIE: f32 = 1e-3;
const TIES_PER_ROW: usize = 4;
/// The most sweeps of a descent. It needs few, but rounding could make it go round in circles.
const DESCENT_SWEEPS: usize = 30;
/// How often the observer hears of the progress.
const STAGES: usize = 16;

const BAR_COUNT: usize = 4096;
/// The logarithms of evenly spread chances, shuffled. A swap is made if it gains more than one of them times
/// the temperature.
static BARS: LazyLock<[f32; BAR_COUNT]> = LazyLock::new(|| {
    let mut bars = std::array::from_fn(|at| ((at as f32 + 0.5) / BAR_COUNT as f32).ln());
    bars.shuffle(&mut rng(0, 0));
    bars
});

/// Anneals from the best of the starts, in several chains that begin at different temperatures: the
/// hottest forgets the start, and the coolest only mends it. Gives their results and the sweeps taken.
pub(super) fn anneal(
    problem: &Reduced,
    starts: &[Vec<u32>],
    effort: f32,
    seed: u64,
    observer: &dyn Observer,
) -> Result<(Vec<Vec<u32>>, usize), Cancelled> {
    if problem.size < 2 {
        return Ok((Vec::new(), 0));
    }
    let settled = parallel::map(starts, |start| {
        let mut chain = Chain::new(problem, start, rng(seed, 1));
        chain.descend();
        chain
    });
    let mut sweeps_taken: usize = settled.iter().map(|chain| chain.sweeps).sum();
    let mut start = settled.into_iter().max_by(|a, b| a.value.total_cmp(&b.value)).expect("there is a start");
    let (losses, size) = (start.losses(), problem.size as f32);
    let cold = LAST_LOSSES_PER_ROW * size;
    let hot = (FIRST_LOSS_SHARE * losses.len() as f32).min(MOST_LOSSES.max(size)).max(cold);
    // A sweep costs the cube of the size, and the start is better the larger the problem.
    let sweeps = (effort * (26_000.0 / (size + 64.0)).max(8.0)).ceil() as usize;
    let mut chains = Vec::from_iter((0..).zip(HEAD_STARTS).map(|(index, head_start)| {
        let first = hot * (cold / hot).powf(head_start);
        let mut chain = Chain::new(problem, &start.partners, rng(seed, 2 + index));
        chain.temperature = losses.get(first as usize).or(losses.last()).map_or(0.0, |loss| loss / 4.0);
        (chain, first)
    }));
    for stage in 0..STAGES {
        Progress::new("annealing", stage, STAGES).report(observer)?;
        parallel::for_each(&mut chains, |(chain, first)| {
            for sweep in sweeps * stage / STAGES..sweeps * (stage + 1) / STAGES {
                chain.sweep_aiming_at(*first * (cold / *first).powf(sweep as f32 / sweeps as f32));
            }
        });
    }
    let ends = parallel::map(chains, |(mut chain, _)| {
        chain.descend();
        let mut best = Chain::new(problem, &chain.best.1, chain.random);
        best.descend();
        (best.partners, chain.sweeps + best.sweeps, best.value)
    });
    sweeps_taken += ends.iter().map(|end| end.1).sum::<usize>();
    Ok((ends.into_iter().map(|end| end.0).chain([start.partners]).collect(), sweeps_taken))
}

struct Chain<'a> {
    problem: &'a Reduced,
    partners: Vec<u32>,
    /// The second matrix's layers, with their columns in the order of the partners.
    permuted: Matrix,
    value: f64,
    /// The highest value so far, and its partners.
    best: (f64, Vec<u32>),
    temperature: f32,
    sweeps: usize,
    random: Rng,
}

impl<'a> Chain<'a> {
    fn new(problem: &'a Reduced, partners: &[u32], random: Rng) -> Self {
        let [a, b] = &problem.layers;
        let mut permuted = b.clone();
        permuted.update_rows(|row, values| {
            for (to, from) in values.chunks_mut(problem.stride).zip(b.row(row).chunks(problem.stride)) {
                to.iter_mut().zip(partners).for_each(|(to, &partner)| *to = from[partner as usize]);
            }
        });
        let of_row = |(row, &partner): (usize, &u32)| {
            let products = graphmate_linalg::simd::dot(a.row(row), permuted.row(partner as usize));
            f64::from(0.5 * products + problem.linear.row(row)[partner as usize])
        };
        let value = partners.iter().enumerate().map(of_row).sum();
        let best = (value, partners.to_vec());
        Self {
            problem,
            partners: partners.to_vec(),
            permuted,
            value,
            best,
            temperature: 0.0,
            sweeps: 0,
            random,
        }
    }

    /// What swapping two rows' partners would add to the value.
    #[inline(always)]
    fn gain(&self, isa: impl Isa, one: usize, other: usize) -> f32 {
        let Reduced { layers, linear, stride, .. } = self.problem;
        let [here, there] = [self.partners[one] as usize, self.partners[other] as usize];
        let (a_one, a_other) = (layers[Source].row(one), layers[Source].row(other));
        let (b_here, b_there) = (self.permuted.row(here), self.permuted.row(there));
        let (ops, width) = (isa.f32(), a_one.len());
        let [a, b, c, d] = [a_one, a_other, b_there, b_here].map(|row| row[..width].chunks_exact(ops.len()));
        let mut sums = ops.zero();
        for (((a, b), c), d) in a.zip(b).zip(c).zip(d) {
            sums = ops.mul_add(ops.sub(ops.load(a), ops.load(b)), ops.sub(ops.load(c), ops.load(d)), sums);
        }
        // The sum takes the two rows' own entries as though the other stayed in place.
        let mirror = other + layers[Target].cols() - stride;
        let between = (a_one[other] + a_one[mirror]) * (b_here[other] + b_here[mirror]);
        let (of_one, of_other) = (linear.row(one), linear.row(other));
        let linear = (of_one[there] - of_one[here]) + (of_other[here] - of_other[there]);
        ops.sum(sums) + if mirror == other { 0.5 * between } else { between } + linear
    }

    #[inline(always)]
    fn swap(&mut self, one: usize, other: usize, gain: f32) {
        if gain < 0.0 && self.value > self.best.0 {
            self.remember();
        }
        self.partners.swap(one, other);
        self.permuted.values_mut().chunks_exact_mut(self.problem.stride).for_each(|row| row.swap(one, other));
        self.value += f64::from(gain);
    }

    fn remember(&mut self) {
        self.best.0 = self.value;
        self.best.1.copy_from_slice(&self.partners);
    }

    /// Tries every swap once, and steers the temperature so that about `losses` swaps lose. So no scale of
    /// the values matters, and no problem makes so many swaps that they take up the time.
    fn sweep_aiming_at(&mut self, losses: f32) {
        let nudge = STEERING / losses.max(10.0);
        let (bars, stride) = (&*BARS, self.random.random::<u32>() | 1);
        let mut at = self.random.random::<u32>();
        let bar = |chain: &Self| {
            at = at.wrapping_add(stride);
            chain.temperature * bars[at as usize % BAR_COUNT]
        };
        let visit = |chain: &mut Self, [one, other]: [usize; 2], gain: f32| {
            let is_tie = gain.abs() <= TIE * chain.temperature;
            if !is_tie || chain.random.random_range(0..chain.problem.size) < TIES_PER_ROW {
                chain.swap(one, other, gain);
                chain.temperature *= if gain < 0.0 && !is_tie { 1.0 - nudge } else { 1.0 };
            }
        };
        EachSwap { chain: self, bar, visit }.dispatch();
        self.temperature /= (1.0 - nudge).powf(losses);
        self.sweeps += 1;
    }

    /// Swaps until no swap gains.
    fn descend(&mut self) {
        for _ in 0..DESCENT_SWEEPS {
            let before = self.value;
            let visit = |chain: &mut Self, [one, other]: [usize; 2], gain| chain.swap(one, other, gain);
            EachSwap { chain: self, bar: |_: &Self| 0.0, visit }.dispatch();
            self.sweeps += 1;
            if self.value - before <= 1e-7 * before.abs() {
                break;
            }
        }
        if self.value > self.best.0 {
            self.remember();
        }
    }

    /// What each swap that loses would lose, in rising order.
    fn losses(&mut self) -> Vec<f32> {
        let mut losses = Vec::new();
        EachSwap {
            chain: self,
            bar: |_: &Self| f32::MIN,
            visit: |_: &mut Self, _, gain: f32| losses.push(-gain),
        }
        .dispatch();
        // Anything less is a tie that rounding has broken.
        let least = 1e-6 * losses.iter().map(|loss| loss.abs()).sum::<f32>() / losses.len() as f32;
        losses.retain(|&loss| loss > least);
        losses.sort_unstable_by(f32::total_cmp);
        losses
    }
}

/// Calls `visit(chain, rows, gain)` for each swap of two rows that gains more than `bar(chain)`.
struct EachSwap<'c, 'a, B, F> {
    chain: &'c mut Chain<'a>,
    bar: B,
    visit: F,
}

impl<'a, B: FnMut(&Chain<'a>) -> f32, F: FnMut(&mut Chain<'a>, [usize; 2], f32)> SimdOp
    for EachSwap<'_, 'a, B, F>
{
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(mut self, isa: I) {
        for one in 1..self.chain.problem.size {
            for other in 0..one {
                let gain = self.chain.gain(isa, one, other);
                if gain > (self.bar)(self.chain) {
                    (self.visit)(self.chain, [one, other], gain);
                }
            }
        }
    }
}
