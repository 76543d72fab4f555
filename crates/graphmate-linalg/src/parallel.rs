//! Parallel loops over coarse tasks, on the caller's rayon pool.
//!
//! Each use of a rayon iterator compiles a scheduler of its own, which is most of the time that a small
//! crate takes to build. These loops share one. A task costs a lock and an indirect call, so give each a
//! block of work, and cut the blocks by shape alone if their results are summed.

use std::sync::Mutex;

use rayon::prelude::*;

const VALUES_PER_TASK: usize = 512;

/// Calls `task` on each number below `count`.
pub fn run(count: usize, task: &(dyn Fn(usize) + Sync)) {
    // Waking a pool's only thread, and waiting for it, can cost more than the tasks.
    if count <= 1 || rayon::current_num_threads() == 1 {
        (0..count).for_each(task);
    } else {
        (0..count).into_par_iter().with_max_len(1).for_each(task);
    }
}

/// Calls `task` on each item, such as the `chunks_mut` of a slice.
pub fn for_each<T: Send>(items: impl IntoIterator<Item = T>, task: impl Fn(T) + Sync) {
    let mut slots = Vec::new();
    for item in items {
        slots.push(Mutex::new(Some(item)));
    }
    run(slots.len(), &|index| {
        let item = slots[index].lock().ok().and_then(|mut slot| slot.take());
        task(item.expect("each task runs once"));
    });
}

/// The results of `task` on each item, in the items' order.
///
/// ```
/// let sums = graphmate_linalg::parallel::map([1, 2, 3, 4, 5].chunks(2), |chunk| chunk.iter().sum::<i32>());
/// assert_eq!(sums, [3, 7, 5]);
/// ```
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, task: impl Fn(T) -> R + Sync) -> Vec<R> {
    let mut slots = Vec::new();
    for item in items {
        slots.push((Some(item), None));
    }
    for_each(&mut slots, |(item, result)| *result = item.take().map(&task));
    let mut results = Vec::with_capacity(slots.len());
    for (_, result) in slots {
        results.push(result.expect("each task has run"));
    }
    results
}

/// The values of `value(index)` for each index below `len`, such as one for each node.
///
/// ```
/// assert_eq!(graphmate_linalg::parallel::tabulate(3000, |index| 2 * index), Vec::from_iter((0..6000).step_by(2)));
/// ```
pub fn tabulate<T: Clone + Default + Send>(len: usize, value: impl Fn(usize) -> T + Sync) -> Vec<T> {
    // Zeros cost nothing until they are overwritten, which all threads then share.
    let mut values = vec![T::default(); len];
    fill_blocks(&mut values, &|first, block| (first..).zip(block).for_each(|(index, to)| *to = value(index)));
    values
}

#[inline(never)]
fn fill_blocks<T: Send>(values: &mut [T], fill: &(dyn Fn(usize, &mut [T]) + Sync)) {
    for_each((0..).step_by(VALUES_PER_TASK).zip(values.chunks_mut(VALUES_PER_TASK)), |(first, block)| {
        fill(first, block)
    });
}

/// The sum of a `value` for each number below `len`. It does not depend on the number of threads.
///
/// ```
/// assert_eq!(graphmate_linalg::parallel::sum(10_001, |index| index as f64), 50_005_000.0);
/// ```
pub fn sum(len: usize, value: impl Fn(usize) -> f64 + Sync) -> f64 {
    const STEP: usize = 8 * VALUES_PER_TASK;
    let part: &(dyn Fn(usize) -> f64 + Sync) = &|first| (first..len.min(first + STEP)).map(&value).sum();
    map((0..len).step_by(STEP), part).iter().sum()
}

/// The results of `task` on two items, such as the two sides of a problem.
pub fn both<T: Send, R: Send>([a, b]: [T; 2], task: impl Fn(T) -> R + Sync) -> [R; 2] {
    let mut slots = [(Some(a), None), (Some(b), None)];
    for_each(&mut slots, |(item, result)| *result = item.take().map(&task));
    slots.map(|(_, result)| result.expect("each task has run"))
}
