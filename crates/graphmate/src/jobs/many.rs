//! Aligning three or more graphs, from their files to the groups.

use std::path::PathBuf;
use std::time::Instant;

use graphmate_align::{Aligner, Belief, Naming};
use graphmate_graph::{Graph, Groups, Observer};
use graphmate_io::{Cause, GraphFiles, Reader};
use graphmate_many::{Many, ManyProblem};

use super::{JobError, declare_true_groups};
use crate::summary::{Summary, summarize_many};

/// What the command `align-many` does.
#[derive(Debug, Clone, Default)]
pub struct ManyJob {
    /// Each graph's files.
    pub graphs: Vec<GraphFiles>,
    /// What the nodes' own names count for.
    pub naming: Naming,
    /// Groups that are known.
    pub anchors: Option<PathBuf>,
    /// The true groups, to score the result by.
    pub truth: Option<PathBuf>,
    /// Whether the truth lists every true group.
    pub complete_truth: bool,
    /// The method's parameters.
    pub method: Many,
    /// Leave a node alone if it scores under this.
    pub min_score: Option<f32>,
}

/// The result of a [`ManyJob`].
#[derive(Debug, Clone)]
pub struct Gathered {
    /// The graphs, in the job's order.
    pub graphs: Vec<Graph>,
    /// The groups that were known.
    pub anchors: Option<Groups>,
    /// The groups that were found.
    pub groups: Groups,
    /// Their sizes and scores, and how far to trust them.
    pub summary: Summary,
}

impl ManyJob {
    /// Every file that it reads, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.graphs.iter().flat_map(super::paths_of).chain(&self.anchors).chain(&self.truth)
    }

    /// Runs it while the observer sees the progress and can cancel. The reader keeps its reports on the files.
    pub fn run_with(&self, reader: &Reader, observer: &dyn Observer) -> Result<Gathered, JobError> {
        let (graphs, attributes): (Vec<_>, Vec<_>) =
            reader.graphs_for(&self.graphs, Belief::default().inputs())?.into_iter().unzip();
        let mut problem = ManyProblem::new(&graphs)?.with_attributes(attributes)?.with_naming(self.naming);
        if let Some(path) = &self.anchors {
            let anchors = reader.known_groups(path, &problem.graphs())?;
            problem = problem
                .with_anchors(&anchors)
                .map_err(|error| Cause::Unclear(error.to_string()).in_file(path))?;
        }
        let truth = self.truth.as_ref().map(|path| {
            let groups = reader.true_groups(path, &problem.graphs())?;
            declare_true_groups(groups, problem.anchors(), self.complete_truth, path)
        });
        let truth = truth.transpose()?;

        let start = Instant::now();
        let mut found = self.method.align_with(&problem, observer)?;
        let seconds = start.elapsed().as_secs_f64();
        if let Some(min_score) = self.min_score {
            found.groups = found.groups.with_min_score(min_score);
        }
        let labels = Vec::from_iter(self.graphs.iter().map(|files| files.graph.display().to_string()));
        let mut summary = summarize_many(&found, &labels, truth.as_ref());
        summary.say(format!("Aligned in {seconds:.2} s."));
        summary.set("seconds", seconds);
        let anchors = problem.anchors().cloned();
        drop(problem);
        Ok(Gathered { graphs, anchors, groups: found.groups, summary })
    }
}
