use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use graphmate::align::{Aligner, Input, Problem};
use graphmate::graph::{Alignment, Graph, StopReason};

use crate::assessment::Assessment;
use crate::methods::Method;
use crate::models::{self, Trainer};
use crate::options::{self, Common, Tuning};
use crate::problem_files::ProblemFiles;
use crate::session::Session;
use crate::summary::Summary;
use crate::{Result, align_report};

const EXAMPLES: &str = "\
Examples:
  graphmate align old.edges new.edges -o matches.tsv --report report.html
  graphmate align a.csv b.csv --anchors known.tsv --top-k 5";

/// Find which node of one graph is which node of another
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(crate) struct Align {
    #[command(flatten)]
    files: ProblemFiles,
    /// The aligner
    #[arg(long, value_enum, default_value = "belief")]
    method: Method,
    /// List each source node's best K candidates instead of the one-to-one matching
    #[arg(long, value_name = "K", value_parser = options::count)]
    top_k: Option<usize>,
    /// Leave out matches and candidates that score under this
    #[arg(long, value_name = "SCORE", value_parser = options::finite)]
    min_score: Option<f32>,
    /// Write a self-contained HTML page about the result
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Save what faros or galign learned, to align other graphs with --load-model
    #[arg(long, value_name = "FILE")]
    save_model: Option<PathBuf>,
    /// Align with a saved model instead of training one
    #[arg(long, visible_alias = "model", value_name = "FILE", conflicts_with_all = ["method", "config", "save_model"])]
    load_model: Option<PathBuf>,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    common: Common,
}

impl Align {
    pub(crate) fn run(self) -> Result {
        let inputs = self.files.paths().chain(&self.tuning.config).chain(&self.load_model);
        let mut session = Session::start(&self.common, inputs)?;
        let report = session.add_output(self.report.as_deref())?;
        let model_file = session.add_output(self.save_model.as_deref())?;
        let top_k = self.top_k.unwrap_or(0);
        let trainer =
            model_file.as_ref().map(|_| Trainer::new(self.method, &self.tuning, top_k)).transpose()?;
        let mut aligner: Box<dyn Aligner> = match &self.load_model {
            Some(path) => Box::new(models::load(path, &self.tuning, top_k)?),
            None => self.method.aligner(&self.tuning, top_k)?,
        };

        let (problem, truth) = self.files.read(&session.reader, aligner.inputs())?;
        let [source, target] = problem.graphs();

        session.progress.stage("aligning");
        let start = Instant::now();
        if let Some((trainer, file)) = trainer.zip(model_file) {
            aligner.inputs().check(aligner.name(), &problem)?;
            let model = trainer.train(&problem, &session.progress)?;
            let bytes = model.to_file()?.to_bytes();
            file.write(|sink| sink.write_all(&bytes))?;
            aligner = Box::new(model);
        }
        let alignment = aligner.align_with(&problem, &session.progress)?;
        let mut summary = describe_run(&*aligner, &problem, &alignment, start);

        session.progress.stage("scoring");
        let assessment = Assessment::new(&problem, alignment, self.min_score, truth)?;
        assessment.describe(&mut summary);
        if let Some(report) = report {
            let page = align_report::page(&assessment, &summary, &session.reader.reports())?;
            report.write(|sink| sink.write_all(page.as_bytes()))?;
        }
        match self.top_k {
            Some(top_k) => session.output().write_candidates(&assessment.alignment, source, target, top_k)?,
            None => session.output().write_matches(&assessment.alignment, source, target)?,
        }
        session.finish(&summary)
    }
}

fn describe_run(
    aligner: &dyn Aligner,
    problem: &Problem<'_>,
    alignment: &Alignment,
    start: Instant,
) -> Summary {
    let (name, seconds) = (aligner.name(), start.elapsed().as_secs_f64());
    let ignores_weights =
        !aligner.inputs().uses(Input::Weights) && problem.graphs().into_iter().any(Graph::is_weighted);
    let mut summary = Summary::default();
    summary.say(format!("Aligned with {name} in {seconds:.2} s."));
    if ignores_weights {
        summary.say(format!("The edge weights were ignored, since {name} does not use them."));
    }
    if alignment.stop_reason() == StopReason::StepLimit {
        summary.say("It reached its limit on steps while the result was still changing.");
    }
    summary.set_all(serde_json::json!({
        "method": name, "seconds": seconds, "ignored_weights": ignores_weights,
        "stop_reason": alignment.stop_reason(),
    }));
    summary
}
