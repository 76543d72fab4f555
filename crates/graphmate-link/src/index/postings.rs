//! For each of many hashed keys, the rows that have it, in four bytes a row.

use graphmate_linalg::prefetch;

/// Keys share buckets. An entry holds its row, and as many further bits of its key as there is room for.
pub(super) struct Postings {
    starts: Vec<u32>,
    entries: Vec<u32>,
    row_bits: u32,
}

/// The rows of one key.
#[derive(Clone, Copy)]
pub(super) struct List<'a> {
    bucket: &'a [u32],
    check: u32,
    row_bits: u32,
}

impl Postings {
    /// Indexes the keys that `keys(row, found)` appends, in about `buckets` buckets. One that would hold more than
    /// `longest` rows is left empty.
    pub(super) fn new(
        rows: impl Iterator<Item = u32> + Clone,
        buckets: usize,
        longest: usize,
        mut keys: impl FnMut(u32, &mut Vec<u32>),
    ) -> Self {
        let row_bits = rows.clone().last().unwrap_or(0).max(1).ilog2() + 1;
        let mut postings = Self { starts: vec![0; buckets.max(1) + 1], entries: Vec::new(), row_bits };
        let mut found = Vec::new();
        let mut each = |visit: &mut dyn FnMut(u32, &[u32])| {
            for row in rows.clone() {
                found.clear();
                keys(row, &mut found);
                visit(row, &found);
            }
        };
        let mut counts = vec![0u32; postings.starts.len() - 1];
        each(&mut |_, keys| keys.iter().for_each(|&key| counts[postings.bucket(key)] += 1));
        for (bucket, count) in counts.iter_mut().enumerate() {
            let start = postings.starts[bucket];
            let end = start.checked_add(*count).filter(|_| *count as usize <= longest);
            (postings.starts[bucket + 1], *count) = (end.unwrap_or(start), end.map_or(u32::MAX, |_| start));
        }
        let (mut next, mut entries) = (counts, vec![0; postings.starts[postings.starts.len() - 1] as usize]);
        each(&mut |row, keys| {
            for &key in keys {
                let next = &mut next[postings.bucket(key)];
                if let Some(entry) = entries.get_mut(*next as usize) {
                    (*entry, *next) = (postings.check(key) | row, *next + 1);
                }
            }
        });
        Self { entries, ..postings }
    }

    #[inline]
    fn bucket(&self, key: u32) -> usize {
        ((u64::from(key.wrapping_mul(0x9e37_79b1)) * (self.starts.len() as u64 - 1)) >> 32) as usize
    }

    #[inline]
    fn check(&self, key: u32) -> u32 {
        (u64::from(key.wrapping_mul(0x85eb_ca6b)) >> self.row_bits << self.row_bits) as u32
    }

    /// Hints that a key's list will soon be asked for.
    #[inline]
    pub(super) fn expect(&self, key: u32) {
        prefetch::item(&self.starts, self.bucket(key));
    }

    #[inline]
    pub(super) fn list(&self, key: u32) -> List<'_> {
        let [start, end] = [0, 1].map(|next| self.starts[self.bucket(key) + next] as usize);
        prefetch::item(&self.entries, start);
        List { bucket: &self.entries[start..end], check: self.check(key), row_bits: self.row_bits }
    }
}

impl List<'_> {
    /// How many entries must be read. The key may have fewer rows.
    #[inline]
    pub(super) fn len(self) -> usize {
        self.bucket.len()
    }

    /// At most `len` of the entries, from a place that `draw` picks.
    pub(super) fn window(self, len: usize, draw: u64) -> Self {
        let len = len.min(self.len());
        let start = (draw % (self.len() - len + 1) as u64) as usize;
        Self { bucket: &self.bucket[start..start + len], ..self }
    }

    #[inline]
    pub(super) fn rows(self) -> impl Iterator<Item = u32> + Clone {
        let rows = self.bucket.iter().map(move |entry| entry ^ self.check);
        rows.filter(move |&row| u64::from(row) >> self.row_bits == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_lists_the_rows_that_have_it() {
        let keys = |row: u32| [row % 7, 100 + row % 50, 1000];
        let postings = Postings::new(0..300, 64, 200, |row, found| found.extend(keys(row)));
        let listed = |key: u32| postings.list(key).rows().collect::<Vec<_>>();
        for key in (0..200).filter(|&key| postings.bucket(key) != postings.bucket(1000)) {
            assert_eq!(listed(key), (0..300).filter(|&row| keys(row).contains(&key)).collect::<Vec<_>>());
        }
        assert!(listed(1000).is_empty());
    }
}
