//! The truth of a noisy copy.

use std::path::Path;

use graphmate_graph::{Graph, Names, NoisyCopy};

use super::{Output, Place};
use crate::ReadOptions;
use crate::error::Result;
use crate::examine::{self, Purpose};

const HEADER: [&str; 2] = ["source", "target"];

impl Output {
    /// Writes each node's name in the original and in its copy.
    pub fn write_truth_of_copy(&self, original: &Graph, copy: &NoisyCopy) -> Result<()> {
        self.write_table(&HEADER, |table| {
            let mut pairs = copy.truth.iter();
            pairs.try_for_each(|&(old, new)| {
                table.text(&original.name(old)).text(&copy.graph.name(new)).end_row()
            })
        })
    }

    /// Whether a file is there that is neither empty nor from [`write_truth_of_copy`](Self::write_truth_of_copy),
    /// so that writing would lose what cannot be made again.
    pub fn would_replace_other_truth(&self) -> bool {
        matches!(&self.place, Place::File(old) if old.exists() && !is_truth_of_a_copy(old))
    }
}

/// A copy's nodes are `n0`, `n1` and so on, with no gap.
fn is_truth_of_a_copy(path: &Path) -> bool {
    let check = || -> Result<bool> {
        let (mut table, _) = examine::open(path, Purpose::Pairs, &ReadOptions::default())?;
        let (mut targets, mut rows) = (Names::default(), 0);
        while table.advance()? && table.len() == HEADER.len() {
            targets.intern(table.cell(1));
            rows += 1;
        }
        let prefix = targets.iter().next().unwrap_or("").trim_end_matches(|c: char| c.is_ascii_digit());
        let is_fresh = !prefix.is_empty() && prefix.bytes().all(|byte| byte == b'n');
        let is_bare = table.header.as_ref().is_some_and(|header| *header == HEADER)
            && table.report("").notes.len() == 1;
        Ok(is_bare
            && is_fresh
            && table.len() == HEADER.len()
            && (0..rows).all(|node| targets.find(&format!("{prefix}{node}")).is_some()))
    };
    path.metadata().is_ok_and(|file| file.len() == 0) || check().unwrap_or(false)
}
