//! The directed, typed or signed edges behind a graph's pairs of neighbours.

use std::ops::Range;
use std::sync::Arc;

use crate::{EdgeLabel, Names};

/// For each entry of a graph's neighbour rows, its links by rising label.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Links {
    pub(crate) relations: Option<Arc<Names>>,
    pub(crate) directed: bool,
    /// Where each entry's links start, and where the last one's end.
    pub(crate) starts: Vec<u32>,
    pub(crate) labels: Vec<EdgeLabel>,
    pub(crate) weights: Option<Vec<f32>>,
}

impl Links {
    #[inline]
    pub(crate) fn span(&self, entry: usize) -> Range<usize> {
        self.starts[entry] as usize..self.starts[entry + 1] as usize
    }

    /// The links of the given entries, in the given order.
    pub(crate) fn select(&self, entries: &[usize]) -> Self {
        let places = || entries.iter().flat_map(|&entry| self.span(entry));
        let ends = entries.iter().scan(0, |end, &entry| {
            *end += self.span(entry).len() as u32;
            Some(*end)
        });
        Self {
            relations: self.relations.clone(),
            directed: self.directed,
            starts: [0].into_iter().chain(ends).collect(),
            labels: places().map(|at| self.labels[at]).collect(),
            weights: self.weights.as_ref().map(|weights| places().map(|at| weights[at]).collect()),
        }
    }
}
