//! The marks of the pairs that were compared lately. A search asks for the same few in round after round.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::column::Mark;

/// A source row's slots fill one line of the cache. Beyond so many rows, several share theirs.
const SLOTS: u32 = 8;
const MOST_ROWS: u32 = 1 << 18;

/// A slot holds a mark with all that its place does not tell of the pair, so what is remembered changes no result.
pub(crate) struct Memo(Vec<AtomicU64>);

impl Memo {
    pub(crate) fn new(sources: usize) -> Self {
        let slots = sources.min(MOST_ROWS as usize) * SLOTS as usize;
        Self((0..slots).map(|_| AtomicU64::new(u64::MAX)).collect())
    }

    #[inline]
    pub(crate) fn mark(&self, [source, target]: [u32; 2], compare: impl FnOnce() -> Mark) -> Mark {
        let slot = &self.0[(source % MOST_ROWS * SLOTS + target % SLOTS) as usize];
        let (key, held) = (u64::from(source / MOST_ROWS) << 32 | u64::from(target), slot.load(Relaxed));
        if held >> 16 == key {
            return Mark::from_bits(held as u16);
        }
        let mark = compare();
        slot.store(key << 16 | u64::from(mark.to_bits()), Relaxed);
        mark
    }
}

#[cfg(test)]
mod tests {
    use graphmate_linalg::random::hash;

    use super::*;

    #[test]
    fn pairs_that_share_a_slot_keep_their_own_marks() {
        let (memo, mut compared) = (Memo::new(usize::MAX), 0);
        for draw in 0..2_000 {
            let [row, far, target] = [(0, 2), (1, 2), (2, 16)].map(|(at, end)| (hash(draw, at) % end) as u32);
            let pair = [row + MOST_ROWS * far, target];
            let mark = Mark::from_bits(hash(pair[0].into(), pair[1].into()) as u16);
            let compare = || {
                compared += 1;
                mark
            };
            assert_eq!(memo.mark(pair, compare), mark);
        }
        assert!(compared < 1_900, "{compared}");
    }
}
