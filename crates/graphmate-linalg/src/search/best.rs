const LANES: usize = 16;

/// The `k` highest-scoring items offered so far, best first. Of equals, the earlier offer wins.
#[derive(Debug, Clone)]
pub struct Best {
    k: usize,
    bar: f32,
    items: Vec<(u32, f32)>,
}

impl Best {
    /// An empty list that keeps `k` items.
    pub fn new(k: usize) -> Self {
        let mut best = Self { k, bar: 0.0, items: Vec::new() };
        best.clear();
        best
    }

    /// Forgets all items.
    #[inline]
    pub fn clear(&mut self) {
        self.items.clear();
        self.bar = if self.k == 0 { f32::INFINITY } else { f32::NEG_INFINITY };
    }

    /// The score that an item must exceed to get in.
    #[inline(always)]
    pub fn bar(&self) -> f32 {
        self.bar
    }

    /// Keeps the item if it is among the best. NaN never is.
    #[inline(always)]
    pub fn offer(&mut self, item: u32, score: f32) {
        if score > self.bar {
            self.insert(item, score);
        }
    }

    /// Offers `scores[n]` for the item `first + n`, passing over whole vectors that fall short.
    #[inline(always)]
    pub fn offer_all(&mut self, first: u32, scores: &[f32]) {
        let (blocks, rest) = scores.as_chunks::<LANES>();
        for (start, block) in (first..).step_by(LANES).zip(blocks) {
            let bar = self.bar;
            if block.iter().fold(false, |any, &score| any | (score > bar)) {
                (start..).zip(block).for_each(|(item, &score)| self.offer(item, score));
            }
        }
        let start = first + (blocks.len() * LANES) as u32;
        (start..).zip(rest).for_each(|(item, &score)| self.offer(item, score));
    }

    /// The kept `(item, score)`, best first.
    #[inline]
    pub fn items(&self) -> &[(u32, f32)] {
        &self.items
    }

    #[inline]
    fn insert(&mut self, item: u32, score: f32) {
        if self.items.len() < self.k {
            self.items.push((item, score));
        }
        let mut at = self.items.len() - 1;
        while at > 0 && self.items[at - 1].1 < score {
            self.items[at] = self.items[at - 1];
            at -= 1;
        }
        self.items[at] = (item, score);
        if self.items.len() == self.k {
            self.bar = self.items[self.k - 1].1;
        }
    }
}
