//! What a result is scored by.

use std::path::Path;

use graphmate_graph::{Alignment, Graph, Groups, Names};
use graphmate_io::{Cause, FileError, Hint, Reader};
use graphmate_metrics::{AnnotationScores, GroupTruth, Truth};

/// The truth that was read from `path`. If it `is_complete`, every other pair is wrong, and it may be empty.
pub fn declare_truth(truth: Truth, is_complete: bool, path: &Path) -> Result<Truth, FileError> {
    let truth = if is_complete { truth.complete() } else { truth };
    if truth.can_judge() { Ok(truth) } else { Err(nothing_in(path, "pairs")) }
}

/// As [`declare_truth`], for true groups. The `anchors` are left out.
pub fn declare_true_groups(
    groups: Groups,
    anchors: Option<&Groups>,
    is_complete: bool,
    path: &Path,
) -> Result<GroupTruth, FileError> {
    if groups.is_empty() && !is_complete {
        return Err(nothing_in(path, "groups"));
    }
    let truth = anchors.into_iter().fold(GroupTruth::new(groups), GroupTruth::without_anchors);
    Ok(if is_complete { truth.complete() } else { truth })
}

fn nothing_in(path: &Path, what: &'static str) -> FileError {
    let hint = Hint::switch("if the graphs have no node in common", "complete_truth");
    Cause::Empty(what).in_file(path).with_hint(hint)
}

/// How often matched nodes share a term, given each graph's file of nodes and their terms.
pub fn score_annotations(
    reader: &Reader,
    files: [&Path; 2],
    graphs: [&Graph; 2],
    alignment: &Alignment,
) -> Result<AnnotationScores, FileError> {
    let mut terms = Names::default();
    let of_source = reader.annotations(files[0], graphs[0], &mut terms)?;
    let of_target = reader.annotations(files[1], graphs[1], &mut terms)?;
    Ok(AnnotationScores::new(alignment, &of_source, &of_target))
}
