//! Reads a table's rows on several threads.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Table;
use crate::error::Result;

/// Each lane keeps a state of its own, such as the names that it has seen, so more cost memory.
const MOST_LANES: usize = 4;

impl Table {
    /// Calls `take` on every row that it does not itself move past, in any order, with one of a few states. Of several faults, the one
    /// on the earliest line is returned.
    pub(crate) fn fold<S: Default + Send>(
        &mut self,
        take: impl Fn(&mut S, &mut Self) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let lanes = if self.text.is_all_here() { 1 } else { rayon::current_num_threads().min(MOST_LANES) };
        // It is taken away at the first fault, which stops the other lanes after their blocks.
        let shared = Mutex::new(Some(self));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let lane = || {
            let (mut state, mut comments) = (S::default(), 0);
            loop {
                let mut guard = lock();
                let Some(table) = guard.as_mut() else { return Ok(state) };
                table.comments += std::mem::take(&mut comments);
                if table.text.rest().is_empty() && !table.text.extend()? {
                    // A grid has rows and no text.
                    while table.advance()? {
                        take(&mut state, table)?;
                    }
                    return Ok(state);
                }
                // A quoted cell may run on into the next block, so such a block is read in place.
                if memchr::memchr(b'"', table.text.rest().as_bytes()).is_some() {
                    while !table.text.rest().is_empty() && table.advance()? {
                        take(&mut state, table)?;
                    }
                    continue;
                }
                let mut block = table.detach_block();
                drop(guard);
                while block.advance()? {
                    take(&mut state, &mut block)?;
                }
                comments = block.comments;
            }
        };
        let mut results: Vec<Result<S>> =
            (0..lanes).into_par_iter().map(|_| lane().inspect_err(|_| *lock() = None)).collect();
        results.sort_by_key(|result| result.as_ref().err().map(|error| error.line));
        results.into_iter().collect()
    }

    /// A table of the rest of the current block, which this one moves past.
    fn detach_block(&mut self) -> Self {
        let (text, header_text, floats) =
            (self.text.detach_block(), self.header_text.clone(), self.floats.clone());
        let (cells, sample, report) = Default::default();
        let header = self.header.as_ref().map(|_| Vec::new());
        Self { text, cells, header, header_text, sample, floats, report, comments: 0, ..*self }
    }
}
