use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::RandomState;
use hashbrown::{HashTable, hash_table::Entry};

/// Distinct names, numbered from 0 in the order in which they were added.
#[derive(Debug, Clone, Default)]
pub struct Names {
    list: NameList,
    /// Made at the first look-up, since many graphs' names are only ever printed.
    index: OnceLock<HashTable<u32>>,
    hasher: RandomState,
}

/// Names in one allocation.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct NameList {
    text: String,
    ends: Vec<usize>,
}

impl NameList {
    /// Adds the name that `write` appends to the text.
    pub(crate) fn push_with(&mut self, write: impl FnOnce(&mut String)) {
        write(&mut self.text);
        self.ends.push(self.text.len());
    }

    #[inline]
    pub(crate) fn get(&self, id: u32) -> &str {
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[id as usize]]
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }
}

impl Names {
    /// The names of a list that has no repeats.
    pub(crate) fn from_distinct(list: NameList) -> Self {
        Self { list, ..Self::default() }
    }

    pub(crate) fn into_list(self) -> NameList {
        self.list
    }

    /// The number of a name, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> u32 {
        self.index();
        let Self { list, index, hasher } = self;
        let index = index.get_mut().expect("it was just made");
        match index.entry(
            hasher.hash_one(name),
            |&id| list.get(id) == name,
            |&id| hasher.hash_one(list.get(id)),
        ) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                list.push_with(|text| text.push_str(name));
                *place.insert(list.len() as u32 - 1).get()
            }
        }
    }

    /// The number of a name, if it is here.
    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        self.index().find(self.hasher.hash_one(name), |&id| self.get(id) == name).copied()
    }

    /// The name with a number.
    ///
    /// # Panics
    /// If there is no such number.
    #[inline]
    pub fn get(&self, id: u32) -> &str {
        self.list.get(id)
    }

    /// How many names there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether there is no name.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The names by number.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len() as u32).map(|id| self.get(id))
    }

    /// The names with the given distinct numbers, in the given order.
    ///
    /// # Panics
    /// If there is no such number.
    pub fn select(&self, ids: &[u32]) -> Self {
        let mut list = NameList::default();
        ids.iter().for_each(|&id| list.push_with(|text| text.push_str(self.get(id))));
        Self::from_distinct(list)
    }

    /// The names in rising order, and the new number of each.
    pub(crate) fn sorted(&self) -> (Self, Vec<u32>) {
        let mut order: Vec<u32> = (0..self.len() as u32).collect();
        order.sort_unstable_by_key(|&id| self.get(id));
        let mut place = vec![0; order.len()];
        (0..).zip(&order).for_each(|(new, &old)| place[old as usize] = new);
        (self.select(&order), place)
    }

    #[inline]
    fn index(&self) -> &HashTable<u32> {
        self.index.get_or_init(|| {
            let hash = |id: &u32| self.hasher.hash_one(self.get(*id));
            let mut index = HashTable::with_capacity(self.len());
            for id in 0..self.len() as u32 {
                index.insert_unique(hash(&id), id, hash);
            }
            index
        })
    }
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}

impl<S: AsRef<str>> FromIterator<S> for Names {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        let mut names = Self::default();
        for name in items {
            names.intern(name.as_ref());
        }
        names
    }
}
