use std::io;
use std::time::Instant;

use clap::{Args, ValueEnum};
use graphmate::align::{Aligner, Input, Inputs, Problem};
use graphmate::graph::{Graph, Observer, Progress};
use graphmate::io::{TableWriter, counted};
use graphmate::metrics::{StructureScores, Truth};
use serde::Serialize;

use crate::Result;
use crate::methods::Method;
use crate::options::{Common, Tuning};
use crate::problem_files::ProblemFiles;
use crate::session::Session;
use crate::summary::{Summary, percent};

const EXAMPLES: &str = "\
Examples:
  graphmate compare old.edges new.edges --truth truth.tsv
  graphmate compare a.csv b.csv --anchors known.tsv --truth test.tsv --methods belief,parrot

Each method gets the inputs that it can use, and all are scored on the same pairs.";

const COLUMNS: [&str; 9] =
    ["method", "hits_at_1", "hits_at_10", "mrr", "recall", "s3", "seconds", "inputs", "skipped"];

/// Run every aligner that fits the inputs, and list their accuracy and time
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compare {
    #[command(flatten)]
    files: ProblemFiles,
    /// The aligners, separated by commas [default: all]
    #[arg(long, value_enum, value_name = "NAMES", value_delimiter = ',')]
    methods: Vec<Method>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    common: Common,
}

/// How one method did. What was not measured is `None`.
#[derive(Default, Serialize)]
struct Row {
    method: String,
    hits_at_1: Option<f64>,
    hits_at_10: Option<f64>,
    mrr: Option<f64>,
    recall: Option<f64>,
    s3: Option<f64>,
    seconds: Option<f64>,
    inputs: Vec<&'static str>,
    skipped: Option<String>,
}

impl Compare {
    pub(crate) fn run(self) -> Result {
        let session = Session::start(&self.common, self.files.paths())?;
        let (problem, truth) = self.files.read(&session.reader, Inputs::of(Input::ALL))?;
        let truth = truth.map(|truth| truth.without_anchors(problem.anchors()));
        if truth.as_ref().is_some_and(Truth::is_empty) {
            return Err("every true pair is an anchor, so there is nothing to score".into());
        }

        let methods = if self.methods.is_empty() { Method::value_variants() } else { &self.methods };
        let mut rows = Vec::new();
        for method in methods {
            let aligner = method.aligner(&Tuning { seed: self.seed, config: None }, 10)?;
            session.progress.stage(aligner.name());
            rows.push(Row::measure(&*aligner, &problem, truth.as_ref(), &session.progress)?);
        }
        if let Some(reasons) = rows.iter().map(|row| row.skipped.clone()).collect::<Option<Vec<_>>>() {
            return Err(format!("no method could run: {}", reasons.join("; ")).into());
        }
        session.output().write_table(&COLUMNS, |table| rows.iter().try_for_each(|row| row.write(table)))?;
        session.finish(&describe(&rows, truth.as_ref()))
    }
}

impl Row {
    fn measure(
        aligner: &dyn Aligner,
        problem: &Problem<'_>,
        truth: Option<&Truth>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (method, problem) = (aligner.name().to_owned(), problem.limited_to(aligner.inputs()));
        let naming_the_method = |progress: &Progress<'_>| {
            observer.observe(&Progress { stage: &format!("{method}: {}", progress.stage), ..*progress })
        };
        let start = Instant::now();
        let alignment = match aligner.align_with(&problem, &naming_the_method) {
            Ok(alignment) => alignment,
            Err(reason) => return Ok(Self { method, skipped: Some(reason.to_string()), ..Self::default() }),
        };
        let seconds = start.elapsed().as_secs_f64();

        let [source, target] = problem.graphs();
        let ranking = truth.map(|truth| truth.ranking(&alignment));
        let inputs = [
            ("edges", true),
            ("weights", aligner.inputs().weights && [source, target].into_iter().any(Graph::is_weighted)),
            ("features", problem.features().is_some()),
            ("anchors", !problem.anchors().is_empty()),
            ("prior", problem.prior().is_some()),
        ];
        Ok(Self {
            method,
            hits_at_1: ranking.as_ref().map(|ranking| ranking.hits_at(1)),
            hits_at_10: ranking.as_ref().map(|ranking| ranking.hits_at(10)),
            mrr: ranking.as_ref().map(|ranking| ranking.mrr()),
            recall: truth.map(|truth| truth.matching(&alignment).recall),
            s3: Some(StructureScores::new(&alignment, source, target)?.s3),
            seconds: Some(seconds),
            inputs: inputs.into_iter().filter_map(|(name, is_used)| is_used.then_some(name)).collect(),
            skipped: None,
        })
    }

    fn write(&self, table: &mut TableWriter<'_>) -> io::Result<()> {
        table.text(&self.method);
        for figure in [self.hits_at_1, self.hits_at_10, self.mrr, self.recall, self.s3, self.seconds] {
            table.number(figure.map_or_else(String::new, |figure| format!("{figure:.3}")));
        }
        table.text(&self.inputs.join("+")).text(self.skipped.as_deref().unwrap_or_default()).end_row()
    }
}

fn describe(rows: &[Row], truth: Option<&Truth>) -> Summary {
    let mut summary = Summary::default();
    let ran = rows.iter().filter(|row| row.skipped.is_none()).count();
    summary.say(format!("Ran {ran} of {}.", counted(rows.len(), "method")));
    let best = rows.iter().filter_map(|row| row.hits_at_1).fold(0.0, f64::max);
    let leaders: Vec<&str> =
        rows.iter().filter(|row| row.hits_at_1 == Some(best)).map(|row| &*row.method).collect();
    summary.say(match truth {
        Some(truth) => format!(
            "The best Hits@1 on {} is {}, by {}.",
            counted(truth.len(), "true pair"),
            percent(best),
            leaders.join(", ")
        ),
        None => "Without --truth, only S3 says how well the matchings fit.".into(),
    });
    summary.set("true_pairs", truth.map(Truth::len));
    summary.set("methods", rows);
    summary
}
