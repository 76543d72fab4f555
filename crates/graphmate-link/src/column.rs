//! One comparison, prepared on the target table.

use std::sync::Arc;

use foldhash::HashMap;
use graphmate_graph::Side;

use graphmate_linalg::prefetch;

use crate::cells::{Cells, Numbers};
use crate::items::Items;
use crate::kinds::{Comparison, EQUAL, Level};

/// Of a row's several values, only so many are compared by their spelling. All are compared for equality.
const MOST_SPELLINGS: usize = 12;
/// Rarities are kept in these parts of a nat.
const STEPS_A_NAT: f32 = 8.0;

/// How two rows agree in one comparison.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) level: u8,
    rarity: u8,
}

impl Mark {
    /// One of the rows has no value.
    pub(crate) const BLANK: Self = Self { level: u8::MAX, rarity: 0 };

    pub(crate) fn to_bits(self) -> u16 {
        u16::from_le_bytes([self.level, self.rarity])
    }

    pub(crate) fn from_bits(bits: u16) -> Self {
        let [level, rarity] = bits.to_le_bytes();
        Self { level, rarity }
    }

    /// Minus the log of the chance that a row has such a value.
    #[inline]
    pub(crate) fn rarity(self) -> f32 {
        f32::from(self.rarity) / STEPS_A_NAT
    }
}

/// How two tables are prepared.
#[derive(Clone, Copy)]
pub(crate) struct Roles {
    /// The table that is searched. If it is the source, all that speaks of seekers and targets has the two swapped,
    /// but the comparisons do not: a level and its weight mean the same either way.
    pub(crate) searched: Side,
    /// Whether a word that is common among the seekers counts for little, even if the target seldom has it.
    pub(crate) pools_words: bool,
    /// The same for whole values. It needs `pools_words`.
    pub(crate) pools_values: bool,
}

impl Roles {
    /// The target is searched, and alone says what is rare.
    pub(crate) const REGISTER: Self =
        Self { searched: Side::Target, pools_words: false, pools_values: false };
}

pub(crate) struct Column {
    pub(crate) comparison: Box<dyn Comparison>,
    pub(crate) levels: Vec<Level>,
    pub(crate) rough_level: Option<u8>,
    pub(crate) cells: Arc<Cells>,
    numbers: Numbers,
    searched: Side,
    /// For each value, its own rarity and that of its surroundings, and both again without one of its rows.
    rarities: Vec<[u8; 4]>,
    /// The mean rarity of a row's value, and of its surroundings.
    pub(crate) usual: [f32; 2],
    /// The chance that two rows have a value in common.
    pub(crate) collision: f32,
}

impl Column {
    /// If a `source` is given, what is common in it counts as common too, and its cells come back.
    pub(crate) fn new(
        mut comparison: Box<dyn Comparison>,
        target: &Items<'_>,
        source: Option<&Items<'_>>,
        Roles { searched, pools_values, .. }: Roles,
    ) -> (Self, Option<Cells>) {
        let (mut cells, numbers) = Cells::new(target, &*comparison, searched, &Numbers::default());
        let mut source = source.map(|source| Cells::new(source, &*comparison, searched.other(), &numbers).0);
        let mut counts = Vec::new();
        let rows = cells.count(&mut counts);
        let mut of_both = counts.clone();
        let all_rows = rows + source.as_ref().map_or(0, |source| source.count(&mut of_both));
        let form = |value: u32| cells.form(value).or_else(|| source.as_ref()?.form(value));
        comparison.study(&mut (0..).map_while(form).zip(of_both.iter().copied()), all_rows);
        let pairs: f64 = counts.iter().map(|&count| f64::from(count).powi(2)).sum();
        let collision = (pairs / (rows.max(1) as f64).powi(2)) as f32;
        // The two rows of a pair are one sighting of their value.
        let pooled = |(value, &both): (usize, &u32)| {
            both - u32::from(counts.get(value).is_some_and(|&own| own < both))
        };
        let (sightings, rows) = if pools_values {
            (of_both.iter().enumerate().map(pooled).collect(), all_rows)
        } else {
            (counts.clone(), rows)
        };
        let regions: Vec<u32> =
            (0..sightings.len() as u32).map_while(|value| comparison.region(form(value)?)).collect();
        source.iter_mut().chain([&mut cells]).for_each(|cells| cells.finish(&*comparison));
        let rarities = rarities(&sightings, &regions, rows);
        let usual = [0, 1].map(|sort| {
            let sum: u64 =
                rarities.iter().zip(&counts).map(|(of, &count)| u64::from(of[sort]) * u64::from(count)).sum();
            sum as f32 / STEPS_A_NAT / counts.iter().map(|&count| u64::from(count)).sum::<u64>().max(1) as f32
        });
        let column = Self {
            usual,
            levels: comparison.levels(),
            rough_level: comparison.rough_level(),
            rarities,
            collision,
            searched,
            comparison,
            cells: Arc::new(cells),
            numbers,
        };
        (column, source)
    }

    /// The source's side of this comparison.
    pub(crate) fn cells_of(&self, source: &Items<'_>) -> Cells {
        let (mut cells, _) = Cells::new(source, &*self.comparison, self.searched.other(), &self.numbers);
        cells.finish(&*self.comparison);
        cells
    }

    /// Whether the target has a value.
    #[inline]
    pub(crate) fn has(&self, value: u32) -> bool {
        (value as usize) < self.numbers.len()
    }

    /// What belongs to a seeker and to a target row, in the order of the problem's tables.
    #[inline]
    pub(crate) fn in_order<T>(&self, [own, other]: [T; 2]) -> [T; 2] {
        if self.searched == Side::Target { [own, other] } else { [other, own] }
    }

    /// The form of one of the values of `cells`.
    #[inline]
    pub(crate) fn form<'a>(&'a self, cells: &'a Cells, value: u32) -> &'a [u32] {
        cells.form(value).or_else(|| self.cells.form(value)).expect("the target has the other values")
    }

    /// How a row of `cells` agrees with a target row. Of several values, the two closest count.
    #[inline]
    pub(crate) fn mark(&self, cells: &Cells, row: u32, target: u32) -> Mark {
        match (cells.values(row), self.cells.values(target)) {
            ([], _) | (_, []) => Mark::BLANK,
            (&[own], &[other]) => self.mark_of_values(cells, own, other),
            (own, others) => {
                let equal = own.iter().filter(|value| others.binary_search(value).is_ok());
                let equal = equal.map(|&value| self.mark_at(EQUAL, value)).max_by_key(|mark| mark.rarity);
                let pairs = own
                    .iter()
                    .take(MOST_SPELLINGS)
                    .flat_map(|own| others.iter().take(MOST_SPELLINGS).map(move |other| (own, other)));
                let marks = pairs.map(|(&own, &other)| self.mark_of_values(cells, own, other));
                equal
                    .or_else(|| {
                        marks.min_by_key(|mark| (self.levels[usize::from(mark.level)].rank, mark.level))
                    })
                    .unwrap_or(Mark::BLANK)
            }
        }
    }

    /// The [`mark`](Self::mark) of each pair. In a large table, each would wait for the memory three times over,
    /// so the reads of several are asked for together.
    pub(crate) fn marks(&self, cells: &Cells, pairs: &[[u32; 2]], mut set: impl FnMut(usize, Mark)) {
        const TOGETHER: usize = 32;
        for (pairs, first) in pairs.chunks(TOGETHER).zip((0..).step_by(TOGETHER)) {
            let mut values = [[None; 2]; TOGETHER];
            for (values, &[row, target]) in values.iter_mut().zip(pairs) {
                *values = [cells.values(row).first().copied(), self.cells.values(target).first().copied()];
            }
            for step in 0..2 {
                for values in &values {
                    let &[Some(own), Some(other)] = values else { continue };
                    prefetch::item(&self.rarities, other as usize);
                    if own != other {
                        if self.has(own) { &self.cells } else { cells }.expect(own, step);
                        self.cells.expect(other, step);
                    }
                }
            }
            (first..).zip(pairs).for_each(|(at, &[row, target])| set(at, self.mark(cells, row, target)));
        }
    }

    /// As [`mark`](Self::mark), but unequal values are taken to be unlike if comparing them is slow.
    #[inline]
    pub(crate) fn rough_mark(&self, cells: &Cells, row: u32, target: u32) -> Mark {
        let (own, others) = (cells.values(row), self.cells.values(target));
        match self.rough_level {
            Some(level)
                if !own.is_empty()
                    && !others.is_empty()
                    && own.iter().all(|value| !others.contains(value)) =>
            {
                Mark { level, rarity: 0 }
            }
            _ => self.mark(cells, row, target),
        }
    }

    #[inline]
    fn mark_of_values(&self, cells: &Cells, own: u32, other: u32) -> Mark {
        if own == other {
            return self.mark_at(EQUAL, other);
        }
        let [source, target] = self.in_order([self.form(cells, own), self.form(&self.cells, other)]);
        let level = self.comparison.level(source, target);
        let mark = self.mark_at(level, other);
        // A rare misspelling of a common name is not rare.
        if (own as usize) < self.rarities.len() {
            Mark { level, rarity: mark.rarity.min(self.mark_at(level, own).rarity) }
        } else {
            mark
        }
    }

    /// As [`mark_at`](Self::mark_at), for one of the target's own rows, which must not count towards its value.
    pub(crate) fn own_mark_at(&self, level: u8, value: u32) -> Mark {
        let is_near = self.levels[usize::from(level)].is_near;
        Mark {
            level,
            rarity: if is_near { self.rarities[value as usize][2 + usize::from(level != EQUAL)] } else { 0 },
        }
    }

    /// The mark of a value that is at a level from one of the target's.
    #[inline]
    pub(crate) fn mark_at(&self, level: u8, value: u32) -> Mark {
        let is_near = self.levels[usize::from(level)].is_near;
        Mark {
            level,
            rarity: if is_near { self.rarities[value as usize][usize::from(level != EQUAL)] } else { 0 },
        }
    }
}

/// Each value's own rarity, and that of its region if it has one.
fn rarities(counts: &[u32], regions: &[u32], rows: usize) -> Vec<[u8; 4]> {
    let with_count = |wanted: u32| counts.iter().filter(|&&count| count == wanted).count() as f32;
    // A stranger has a value less often than the rows that were seen to: where nearly all differ, far less often.
    // This is Ney's estimate of that discount.
    let discount = with_count(1) / (with_count(1) + 2.0 * with_count(2) + 1.0);
    let rarity = |count: f32| (STEPS_A_NAT * (rows as f32 / count).ln()).round() as u8;
    let mut in_region = HashMap::<u32, u32>::default();
    regions.iter().zip(counts).for_each(|(&region, count)| *in_region.entry(region).or_default() += count);
    let of_single = rarity(1.0 - discount);
    let of_value = |(value, &count): (usize, &u32)| {
        let [all, others] = [0, 1].map(|less| {
            let own = if count <= 1 + less { of_single } else { rarity((count - less) as f32 - discount) };
            [own, regions.get(value).map_or(own, |region| rarity((in_region[region] - less).max(1) as f32))]
        });
        [all[0], all[1], others[0], others[1]]
    };
    counts.iter().enumerate().map(of_value).collect()
}
