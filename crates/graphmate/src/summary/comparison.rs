use std::io;

use graphmate_align::{AlignError, Aligner, InputKind, Problem};
use graphmate_graph::{Cancelled, Observer, Progress, Verdict};
use graphmate_io::{FileError, Output, TableWriter, counted};
use graphmate_metrics::Truth;
use serde::Serialize;

use super::assessment::Assessment;
use super::findings::warn_of;
use super::statements::{Summary, percent};

const COLUMNS: [&str; 10] =
    ["method", "hits_at_1", "hits_at_10", "mrr", "recall", "s3", "seconds", "inputs", "skipped", "precision"];

/// How several aligners did on one problem. Each gets the inputs that it can use, and all are scored on
/// the true pairs that are not anchors.
#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    rows: Vec<ComparisonRow>,
    true_pairs: Option<usize>,
}

/// How one method did. What was not measured is `None`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ComparisonRow {
    /// The method's name.
    pub method: String,
    /// The share of true targets that are the first candidate.
    pub hits_at_1: Option<f64>,
    /// The share of them that are among the first ten.
    pub hits_at_10: Option<f64>,
    /// The mean reciprocal rank.
    pub mrr: Option<f64>,
    /// The share of the true pairs that were matched.
    pub recall: Option<f64>,
    /// The share of the judged matches that are right.
    pub precision: Option<f64>,
    /// How well the matching conserves edges.
    pub s3: Option<f64>,
    /// The time on the clock.
    pub seconds: Option<f64>,
    /// What the method was given and could use, each in one word.
    pub inputs: Vec<String>,
    /// Whether the graphs correspond, as the method found.
    pub correspondence: Verdict,
    /// Why it did not run.
    pub skipped: Option<String>,
}

/// Why there is no comparison.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ComparisonError {
    /// The truth is partial, and has no pair beyond the anchors.
    #[error("every true pair is an anchor, so there is nothing to score")]
    NothingToScore,
    /// Every method was skipped, for these reasons.
    #[error("no method could run: {}", .0.join("; "))]
    NoneRan(Vec<String>),
    /// The observer ended it.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Comparison {
    /// Runs the aligners one after another. One that fails is skipped, with its reason.
    pub fn run<'m>(
        aligners: impl IntoIterator<Item = &'m dyn Aligner>,
        problem: &Problem<'_>,
        truth: Option<Truth>,
        observer: &dyn Observer,
    ) -> Result<Self, ComparisonError> {
        let truth = truth.map(|truth| truth.without_anchors(problem.anchors()));
        if truth.as_ref().is_some_and(|truth| !truth.can_judge()) {
            return Err(ComparisonError::NothingToScore);
        }
        let measure = |aligner| ComparisonRow::measure(aligner, problem, truth.as_ref(), observer);
        let rows = aligners.into_iter().map(measure).collect::<Result<Vec<_>, _>>()?;
        match rows.iter().map(|row| row.skipped.clone()).collect() {
            Some(reasons) => Err(ComparisonError::NoneRan(reasons)),
            None => Ok(Self { rows, true_pairs: truth.map(|truth| truth.len()) }),
        }
    }

    /// A row for each aligner, in the order given.
    pub fn rows(&self) -> &[ComparisonRow] {
        &self.rows
    }

    /// Writes the rows as a table.
    pub fn write(&self, output: &Output) -> Result<(), FileError> {
        output.write_table(&COLUMNS, |table| self.rows.iter().try_for_each(|row| row.write(table)))
    }

    /// Which method did best, and whether the graphs correspond, as the first that judges it found.
    pub fn summary(&self) -> Summary {
        let (rows, mut summary) = (&self.rows, Summary::default());
        let ran = rows.iter().filter(|row| row.skipped.is_none()).count();
        summary.say(format!("Ran {ran} of {}.", counted(rows.len(), "method")));
        let best = rows.iter().filter_map(|row| row.hits_at_1).fold(0.0, f64::max);
        let leaders: Vec<&str> =
            rows.iter().filter(|row| row.hits_at_1 == Some(best)).map(|row| &*row.method).collect();
        summary.say(match self.true_pairs {
            None => "Without true pairs, only S3 says how well the matchings fit.".into(),
            Some(0) => "No pair is true, so every match is wrong.".into(),
            Some(pairs) => format!(
                "The best Hits@1 on {} is {}, by {}.",
                counted(pairs, "true pair"),
                percent(best),
                leaders.join(", ")
            ),
        });
        let mut verdicts = rows.iter().map(|row| row.correspondence);
        warn_of(
            verdicts.find(|&verdict| verdict != Verdict::Unjudged).unwrap_or_default(),
            false,
            &mut summary,
        );
        summary.set("true_pairs", self.true_pairs);
        summary.set("methods", rows);
        summary
    }
}

impl ComparisonRow {
    fn measure(
        aligner: &dyn Aligner,
        problem: &Problem<'_>,
        truth: Option<&Truth>,
        observer: &dyn Observer,
    ) -> Result<Self, Cancelled> {
        let (method, problem) = (aligner.name().to_owned(), problem.limited_to(aligner.inputs()));
        Progress { stage: &method, done: 0, total: None, figure: None }.report(observer)?;
        let naming_the_method = |progress: &Progress<'_>| {
            observer.observe(&Progress { stage: &format!("{method}: {}", progress.stage), ..*progress })
        };
        let assessment = match Assessment::run(aligner, problem, &naming_the_method) {
            Ok(assessment) => assessment,
            Err(AlignError::Cancelled(cancelled)) => return Err(cancelled),
            Err(reason) => return Ok(Self { method, skipped: Some(reason.to_string()), ..Self::default() }),
        };
        let with_pairs = truth.filter(|truth| !truth.is_empty());
        let ranking = with_pairs.map(|truth| truth.ranking(assessment.alignment()));
        let matching = truth.map(|truth| truth.matching(assessment.alignment()));
        let mut used = InputKind::ALL.to_vec();
        used.retain(|&input| assessment.problem().has(input) && aligner.inputs().uses(input));
        used.sort_by_key(|input| !input.is_part_of_graph());
        Ok(Self {
            method,
            hits_at_1: ranking.as_ref().map(|ranking| ranking.hits_at(1)),
            hits_at_10: ranking.as_ref().map(|ranking| ranking.hits_at(10)),
            mrr: ranking.as_ref().map(|ranking| ranking.mrr()),
            recall: with_pairs.and(matching).map(|matching| matching.recall),
            precision: matching.map(|matching| matching.precision),
            s3: Some(assessment.structure().s3),
            seconds: assessment.run.as_ref().map(|run| run.time.as_secs_f64()),
            inputs: ["edges".into()]
                .into_iter()
                .chain(used.iter().map(|input| format!("{input:?}").to_lowercase()))
                .collect(),
            correspondence: assessment.verdict(),
            skipped: None,
        })
    }

    fn write(&self, table: &mut TableWriter<'_>) -> io::Result<()> {
        let cell = |figure: Option<f64>| figure.map_or_else(String::new, |figure| format!("{figure:.3}"));
        table.text(&self.method);
        for figure in [self.hits_at_1, self.hits_at_10, self.mrr, self.recall, self.s3, self.seconds] {
            table.number(cell(figure));
        }
        table.text(&self.inputs.join("+")).text(self.skipped.as_deref().unwrap_or_default());
        table.number(cell(self.precision)).end_row()
    }
}
