//! What `align` and `link` share: the method, and the results to write.

use std::path::PathBuf;

use clap::Args;
use graphmate::io::Content;
use graphmate::jobs::{AlignJob, load_model};
use graphmate::methods::AlignMethod;
use graphmate::report;
use graphmate::review::USUAL_QUESTIONS;
use graphmate::summary::Assessment;

use crate::annealing::Annealing;
use crate::options::{self, Common, Tuning};
use crate::session::Session;
use crate::{Result, methods};

#[derive(Args)]
pub(crate) struct Aligning {
    /// The aligner
    #[arg(long, value_parser = methods::by_name(), default_value = "belief")]
    method: AlignMethod,
    /// List each source node's best K candidates instead of the matching
    #[arg(long, value_name = "K", value_parser = options::count)]
    top_k: Option<usize>,
    /// Leave out matches and candidates that score under this
    #[arg(long, value_name = "SCORE", value_parser = options::finite)]
    min_score: Option<f32>,
    /// Add to each row what spoke for and against it, the runner-up, and the two nodes' own values
    #[arg(long)]
    explain: bool,
    /// Write the matches with both tables' own columns, as .csv, .tsv or .parquet
    #[arg(long, value_name = "FILE")]
    joined: Option<PathBuf>,
    /// Write the nodes of both graphs that have no match
    #[arg(long, value_name = "FILE")]
    unmatched: Option<PathBuf>,
    /// Write which types of edges correspond, and how strongly
    #[arg(long, value_name = "FILE")]
    relations: Option<PathBuf>,
    /// Write the common subgraph: the conserved edges, between nodes named source=target
    #[arg(long, value_name = "FILE")]
    conserved: Option<PathBuf>,
    /// Write the two graphs as one, with the number of graphs that have each edge as its weight
    #[arg(long, value_name = "FILE")]
    merged: Option<PathBuf>,
    /// Write the pairs whose answers would settle the most, as a table to fill in
    #[arg(long, value_name = "FILE")]
    questions: Option<PathBuf>,
    /// How many questions to ask, in that table and in the report
    #[arg(long, value_name = "N", value_parser = options::count, default_value_t = USUAL_QUESTIONS)]
    ask: usize,
    /// Keep and learn from a table of answers: yes, no, or none for no counterpart. Repeat it for several
    #[arg(long, value_name = "FILE")]
    answers: Vec<PathBuf>,
    /// Write a self-contained HTML page about the result
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Save what belief, faros or galign learned, to use it again with --load-model
    #[arg(long, value_name = "FILE")]
    save_model: Option<PathBuf>,
    /// Use a saved model, so that a few new rows score as they would have in its run
    #[arg(long, visible_alias = "model", value_name = "FILE", conflicts_with_all = ["method", "config", "save_model"])]
    load_model: Option<PathBuf>,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    annealing: Annealing,
}

impl Aligning {
    pub(crate) fn run(self, job: AlignJob) -> Result {
        let job = AlignJob { answers: self.answers, ..job };
        let inputs = job.paths().chain(&self.tuning.config).chain(&self.load_model);
        let mut session =
            Session::start(&self.common, Assessment::content(self.top_k, self.explain), inputs)?;
        let questions = session.add_output(self.questions.as_deref(), Content::Table)?;
        let report = session.add_output(self.report.as_deref(), Content::Page)?;
        let unmatched = session.add_output(self.unmatched.as_deref(), Content::Table)?;
        let relations = session.add_output(self.relations.as_deref(), Content::Table)?;
        let conserved = session.add_output(self.conserved.as_deref(), Content::Graph)?;
        let merged = session.add_output(self.merged.as_deref(), Content::Graph)?;
        let joined = session.add_output(self.joined.as_deref(), Content::Fields)?;
        let save_model = session.add_output(self.save_model.as_deref(), Content::Model)?;
        let method = self.load_model.as_deref().map_or(Ok(self.method), load_model)?;
        let method = self.annealing.apply(self.tuning.apply(|changes| method.with_parameters(changes))?)?;
        let job = AlignJob { method, top_k: self.top_k, min_score: self.min_score, save_model, ..job };
        let assessment = job.run_with(&session.reader, &session.progress)?.asking(self.ask);

        session.progress.stage("scoring");
        let mut summary = assessment.summary();
        if let Some(report) = report {
            let page = report::alignment(&assessment, &session.reader.reports())?;
            report.write(|sink| sink.write_all(page.as_bytes()))?;
        }
        if let Some(file) = questions {
            assessment.questions(self.ask).write(&file)?;
        }
        if let Some(file) = unmatched {
            assessment.unmatched().write(&file)?;
        }
        if let Some(file) = relations {
            if assessment.relations().next().is_none() {
                summary.say("No edge types or directions were found to correspond, so their table is empty.");
            }
            assessment.relations().write(&file)?;
        }
        if let Some(file) = conserved {
            match assessment.conserved() {
                Some(common) => file.write_graph(&common)?,
                None => summary.warn("No edge is conserved, so the common subgraph was not written."),
            }
        }
        if let Some(file) = merged {
            file.write_graph(&assessment.merged()?)?;
        }
        if let Some(file) = joined {
            file.write_fields(&assessment.joined())?;
        }
        if session.output().leaves_out(assessment.alignment()) > 0 {
            summary
                .say("Only the matches above 0.5 were written as links. A plain .tsv or .csv has them all.");
        }
        assessment.write(session.output(), self.top_k, self.explain)?;
        session.finish(&summary)
    }
}
