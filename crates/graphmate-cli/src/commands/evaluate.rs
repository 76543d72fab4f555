use std::path::PathBuf;

use clap::{ArgGroup, Args};
use graphmate::io::{Content, NamedAlignment, TruePairs, counted};
use graphmate::jobs::{declare_true_groups, declare_truth, score_annotations};
use graphmate::summary::{evaluate, evaluate_groups};

use crate::Result;
use crate::options::{Common, Scoring};
use crate::session::Session;

const EXAMPLE: &str = "\
Example:
  graphmate evaluate matches.tsv --truth truth.tsv --source old.edges --target new.edges";

/// Score an alignment against the truth, by the structure that it conserves, or by annotations
#[derive(Args)]
#[command(after_help = EXAMPLE, group = ArgGroup::new("basis").required(true).multiple(true))]
pub(crate) struct Evaluate {
    /// Rows of source, target and perhaps score and rank, as `align` writes them, or `align-many`'s groups
    alignment: PathBuf,
    /// The pairs that are known to be right or, for groups, a column a graph
    #[arg(long, value_name = "FILE", group = "basis")]
    truth: Option<PathBuf>,
    #[command(flatten)]
    scoring: Scoring,
    /// The source graph, for the scores of structure
    #[arg(long, value_name = "GRAPH", requires = "target", group = "basis")]
    source: Option<PathBuf>,
    /// The target graph, for the scores of structure
    #[arg(long, value_name = "GRAPH", requires = "source")]
    target: Option<PathBuf>,
    /// Rows of a source node and a term, to score how often matched nodes share one
    #[arg(long, value_name = "FILE", requires = "target_terms", group = "basis")]
    source_terms: Option<PathBuf>,
    /// Rows of a target node and a term
    #[arg(long, value_name = "FILE", requires = "source_terms")]
    target_terms: Option<PathBuf>,
    /// The anchors that the aligner was given, to leave out of the scores against the truth
    #[arg(long, value_name = "FILE", requires = "truth")]
    anchors: Option<PathBuf>,
    /// The rows are candidates, of which each source node gets its best, whoever else has it
    #[arg(long)]
    many_to_one: bool,
    /// The rows are groups; needed only for a pipe, since a file shows it by its header
    #[arg(long)]
    groups: bool,
    #[command(flatten)]
    common: Common,
}

impl Evaluate {
    pub(crate) fn run(self) -> Result {
        let optional = [&self.truth, &self.source, &self.target, &self.anchors].into_iter().flatten();
        let optional = optional.chain(&self.source_terms).chain(&self.target_terms);
        let session = Session::start(&self.common, Content::Words, optional.chain([&self.alignment]))?;
        if self.groups || session.reader.holds_groups(&self.alignment) {
            return self.score_groups(&session);
        }
        let graphs = self.source.as_deref().zip(self.target.as_deref()).map(<[_; 2]>::from);
        let NamedAlignment { graphs: [source, target], alignment, is_ranked, truth } =
            session.reader.alignment(&self.alignment, graphs, self.truth.as_deref())?;
        let alignment = if self.many_to_one { alignment.many_to_one() } else { alignment };
        let anchors = self.anchors.map(|path| session.reader.anchors(path, &source, &target)).transpose()?;
        let declared = |(pairs, path): (TruePairs, &PathBuf)| {
            declare_truth(pairs.into(), self.scoring.complete_truth, path)
        };
        let truth = truth.zip(self.truth.as_ref()).map(declared).transpose()?;
        let truth = truth.map(|truth| truth.without_anchors(&anchors.unwrap_or_default()));

        let mut summary = evaluate(&alignment, graphs.and(Some([&source, &target])), truth.as_ref())?;
        if let Some((of_source, of_target)) = self.source_terms.zip(self.target_terms) {
            let (files, graphs) = ([&*of_source, &of_target], [&source, &target]);
            summary.add_annotations(&score_annotations(&session.reader, files, graphs, &alignment)?);
        }
        if is_ranked && !self.many_to_one {
            let matches = counted(alignment.matches().count(), "match");
            summary.say(format!(
                "The rows are candidates. The best one-to-one matching among them has {matches}."
            ));
        }
        session.answer(&summary)
    }

    fn score_groups(&self, session: &Session) -> Result {
        let (Some(path), None, None) = (&self.truth, &self.source, &self.source_terms) else {
            return Err(
                "groups are scored against --truth alone, without --source and --target or terms".into()
            );
        };
        let found = session.reader.groups(&self.alignment)?;
        let anchors =
            self.anchors.as_ref().map(|path| session.reader.groups_among(path, &found)).transpose()?;
        let groups = session.reader.groups_among(path, &found)?;
        let truth = declare_true_groups(groups, anchors.as_ref(), self.scoring.complete_truth, path)?;
        session.answer(&evaluate_groups(&found.groups, Some(&truth)))
    }
}
