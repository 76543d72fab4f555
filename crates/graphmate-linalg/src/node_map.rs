//! Scratch values for a few of a graph's nodes.

/// A lookup seldom meets another node's slot if there are this many slots for each.
const SLOTS_PER_ENTRY: usize = 32;
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
const VACANT: u32 = u32::MAX;

/// A table that is only as large as its use needs. On a large graph, an array over all nodes would miss
/// the cache at each lookup, and a general hash map takes several times as long to find nothing.
///
/// ```
/// let mut votes = graphmate_linalg::NodeMap::<u32>::default();
/// votes.reset(3, 1_000_000);
/// votes.update([(70, 1), (5, 1), (70, 2)].into_iter(), |vote, sum| *sum += vote);
/// assert!(votes.iter().eq([(70, 3), (5, 1)]));
/// ```
#[derive(Debug, Default)]
pub struct NodeMap<T> {
    slots: Vec<(u32, T)>,
    mask: usize,
    /// Scatters runs of nodes, or keeps their numbers if each node has a slot of its own.
    factor: u64,
    /// The slots in use, in the order of their first use, and one place more.
    used: Vec<u32>,
    count: usize,
}

impl<T: Copy + Default> NodeMap<T> {
    /// Empties the table, and makes room for `entries` of a graph's `nodes`. No more than that may be added.
    #[inline]
    pub fn reset(&mut self, entries: usize, nodes: usize) {
        for &slot in &self.used[..std::mem::take(&mut self.count)] {
            self.slots[slot as usize] = (VACANT, T::default());
        }
        let size = entries.saturating_mul(SLOTS_PER_ENTRY).min(nodes).next_power_of_two();
        if size > self.slots.len() {
            self.slots.resize(size, (VACANT, T::default()));
            self.used.resize(size + 1, 0);
        }
        (self.mask, self.factor) = (size - 1, if size < nodes { SCATTER } else { 1 << 32 });
    }

    /// A node's value, which is the default until it is changed.
    #[inline(always)]
    pub fn get(&self, node: u32) -> T {
        self.slots[find(&self.slots[..=self.mask], self.factor, node)].1
    }

    /// The value of each of these nodes.
    #[inline(always)]
    pub fn get_all(&self, nodes: &[u32]) -> impl Iterator<Item = T> {
        let (slots, factor) = (&self.slots[..=self.mask], self.factor);
        nodes.iter().map(move |&node| slots[find(slots, factor, node)].1)
    }

    /// Calls `change(item, the value of its node)` for each `(node, item)`.
    #[inline(always)]
    pub fn update<I>(&mut self, items: impl Iterator<Item = (u32, I)>, mut change: impl FnMut(I, &mut T)) {
        let (slots, used, factor) = (&mut self.slots[..=self.mask], &mut self.used[..], self.factor);
        let mut count = self.count;
        for (node, item) in items {
            let slot = find(slots, factor, node);
            used[count] = slot as u32;
            count += usize::from(std::mem::replace(&mut slots[slot].0, node) == VACANT);
            change(item, &mut slots[slot].1);
        }
        self.count = count;
    }

    /// The nodes that have an entry, in the order in which they got it.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (u32, T)> {
        self.used[..self.count].iter().map(|&slot| self.slots[slot as usize])
    }
}

/// The slot that a node has or would get.
#[inline(always)]
fn find<T>(slots: &[(u32, T)], factor: u64, node: u32) -> usize {
    let mask = slots.len() - 1;
    let mut slot = (u64::from(node).wrapping_mul(factor) >> 32) as usize & mask;
    // One test for both ends of the search, since which of them it is cannot be predicted.
    while (slots[slot].0 ^ node).min(!slots[slot].0) != 0 {
        slot = (slot + 1) & mask;
    }
    slot
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::hash;

    #[test]
    fn it_agrees_with_a_plain_list_through_uses_of_any_size() {
        let mut map = NodeMap::<u32>::default();
        for (entries, nodes) in [(0, 9), (40, 16), (3000, 1 << 20), (5, 1 << 20), (300, 1000), (1, 1)] {
            map.reset(entries, nodes as usize);
            let drawn = (0..entries as u64).map(|draw| ((hash(nodes, draw) % nodes) as u32, draw as u32));
            map.update(drawn.clone(), |value, sum| *sum += value);
            let mut expected: Vec<(u32, u32)> = Vec::new();
            for (node, value) in drawn {
                match expected.iter_mut().find(|entry| entry.0 == node) {
                    Some(entry) => entry.1 += value,
                    None => expected.push((node, value)),
                }
            }
            assert_eq!(map.iter().collect::<Vec<_>>(), expected);
            for node in 0..nodes.min(2000) as u32 {
                assert_eq!(
                    map.get(node),
                    expected.iter().find(|entry| entry.0 == node).map_or(0, |entry| entry.1)
                );
            }
        }
    }
}
