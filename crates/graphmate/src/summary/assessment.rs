use std::sync::OnceLock;
use std::time::{Duration, Instant};

use graphmate_align::{AlignError, Aligner, Inputs, Problem};
use graphmate_graph::{Alignment, Match, Observer, Side, Verdict};
use graphmate_metrics::{MetricError, StructureScores, Truth};
use serde::Serialize;

use super::scores::{CONFIDENT, LIKELY};
use super::statements::Summary;
use crate::review::USUAL_QUESTIONS;

/// An alignment together with its problem and any truth, which is all that the tables and the report draw on.
///
/// The aligner's own conclusions are the alignment's [`Findings`](graphmate_graph::Findings).
/// [`summary`](Self::summary) puts those and the scores into words.
#[derive(Debug, Clone)]
pub struct Assessment<'a> {
    problem: Problem<'a>,
    alignment: Alignment,
    /// The alignment as it was before a least score.
    uncut: Option<Alignment>,
    questions_wanted: usize,
    truth: Option<Truth>,
    structure: OnceLock<StructureScores>,
    /// Each target node's match.
    sources: OnceLock<Vec<Option<u32>>>,
    pub(super) run: Option<Run>,
    /// The least score, and how many matches fell under it.
    pub(super) cut: Option<(f32, usize)>,
    /// What else the summary should say.
    pub(super) remarks: Vec<String>,
    pub(super) kept_summary: Option<Summary>,
}

/// How an alignment was made.
#[derive(Debug, Clone)]
pub(super) struct Run {
    pub(super) method: String,
    pub(super) inputs: Inputs,
    pub(super) time: Duration,
}

/// The matches that are not anchors, by their probability.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Above [`CONFIDENT`].
    pub confident: usize,
    /// The others above [`LIKELY`].
    pub likely: usize,
    /// The rest.
    pub doubtful: usize,
}

impl<'a> Assessment<'a> {
    /// Aligns the problem's graphs, and notes by what method and in what time.
    pub fn run(
        aligner: &dyn Aligner,
        problem: Problem<'a>,
        observer: &dyn Observer,
    ) -> Result<Self, AlignError> {
        Self::run_since(Instant::now(), aligner, problem, observer)
    }

    /// As [`run`](Self::run), after work that counts towards its time, such as training.
    pub(crate) fn run_since(
        start: Instant,
        aligner: &dyn Aligner,
        problem: Problem<'a>,
        observer: &dyn Observer,
    ) -> Result<Self, AlignError> {
        let alignment = aligner.align_with(&problem, observer)?;
        let run = Run { method: aligner.name().into(), inputs: aligner.inputs(), time: start.elapsed() };
        let assessment = Self::new(problem, alignment).map_err(|error| AlignError::Other(error.into()))?;
        Ok(Self { run: Some(run), ..assessment })
    }

    /// Takes an alignment of the problem's graphs that was made earlier.
    pub fn new(problem: Problem<'a>, alignment: Alignment) -> Result<Self, MetricError> {
        MetricError::check_sizes(&alignment, problem.graphs())?;
        let (truth, structure, sources, run, cut, remarks, kept_summary) = Default::default();
        Ok(Self {
            problem,
            alignment,
            uncut: None,
            questions_wanted: USUAL_QUESTIONS,
            truth,
            structure,
            sources,
            run,
            cut,
            remarks,
            kept_summary,
        })
    }

    /// Adds sentences to the end of the summary.
    pub fn with_remarks(mut self, remarks: impl IntoIterator<Item = String>) -> Self {
        self.remarks.extend(remarks);
        self
    }

    /// Gives this summary in place of a new one. It suits a result that was stored without all of its inputs.
    pub fn with_summary(self, summary: Summary) -> Self {
        Self { kept_summary: Some(summary), ..self }
    }

    /// Also scores the alignment against the truth, but for the anchors.
    pub fn with_truth(self, truth: impl Into<Option<Truth>>) -> Self {
        Self { truth: truth.into().map(|truth| truth.without_anchors(self.problem.anchors())), ..self }
    }

    /// Leaves out the candidates and matches that score under `min_score`. The verdict stays.
    pub fn with_min_score(self, min_score: impl Into<Option<f32>>) -> Self {
        let Some(min_score) = min_score.into() else { return self };
        let under = self.alignment.matches().filter(|found| found.score < min_score).count();
        let (earlier, already) = self.cut.unwrap_or((min_score, 0));
        let cut = Some((min_score.max(earlier), under + already));
        let (structure, sources) = Default::default();
        let uncut = self.uncut.or_else(|| Some(self.alignment.clone()));
        Self { alignment: self.alignment.with_min_score(min_score), uncut, structure, sources, cut, ..self }
    }

    /// Says how many questions the report asks.
    pub fn asking(self, questions_wanted: usize) -> Self {
        Self { questions_wanted, ..self }
    }

    /// How many questions the report asks at most.
    pub fn questions_wanted(&self) -> usize {
        self.questions_wanted
    }

    pub(crate) fn uncut(&self) -> &Alignment {
        self.uncut.as_ref().unwrap_or(&self.alignment)
    }

    /// The problem.
    pub fn problem(&self) -> &Problem<'a> {
        &self.problem
    }

    /// The whole alignment, and the [least score](Self::with_min_score) if one was set.
    pub fn before_min_score(&self) -> (&Alignment, Option<f32>) {
        (self.uncut(), self.cut.map(|cut| cut.0))
    }

    /// The alignment, without what scored under the [least score](Self::with_min_score).
    pub fn alignment(&self) -> &Alignment {
        &self.alignment
    }

    /// The truth, without the anchors.
    pub fn truth(&self) -> Option<&Truth> {
        self.truth.as_ref()
    }

    /// Whether the graphs correspond, as the aligner found.
    pub fn verdict(&self) -> Verdict {
        self.alignment.findings().verdict
    }

    /// How much of the graphs' structure the matching keeps. It is worked out on first use.
    pub fn structure(&self) -> &StructureScores {
        let [source, target] = self.problem.graphs();
        self.structure.get_or_init(|| {
            StructureScores::new(&self.alignment, source, target).expect("the sizes were checked")
        })
    }

    /// The node of the other graph that a node is matched to. Of a target's several sources, it is the surest.
    pub fn partner(&self, side: Side, node: u32) -> Option<u32> {
        let sources = || {
            let mut sources = vec![None; self.alignment.target_count()];
            for found in self.alignment.matches() {
                let held = &mut sources[found.target as usize];
                let is_surer =
                    |&held: &u32| self.alignment.match_of(held).is_some_and(|held| held.score >= found.score);
                *held = held.filter(is_surer).or(Some(found.source));
            }
            sources
        };
        match side {
            Side::Source => self.alignment.match_of(node).map(|found| found.target),
            Side::Target => *self.sources.get_or_init(sources).get(node as usize)?,
        }
    }

    /// A node's text or columns on one line, if it has any.
    pub(crate) fn text(&self, side: Side, node: u32) -> Option<String> {
        let own = &self.problem.attributes()[side];
        let text = own.text.as_ref().map(|text| text.joined(node));
        text.or_else(|| Some(own.fields.as_ref()?.joined(node))).filter(|text| !text.is_empty())
    }

    /// Whether a source node was anchored.
    pub fn is_anchor(&self, source: u32) -> bool {
        self.problem.anchors().binary_search_by_key(&source, |anchor| anchor.0).is_ok()
    }

    /// The matches that are not anchors.
    pub fn new_matches(&self) -> impl Iterator<Item = Match> + Clone {
        self.alignment.matches().filter(|found| !self.is_anchor(found.source))
    }

    /// How sure those are, if the scores are probabilities.
    pub fn counts(&self) -> Option<Counts> {
        let mut counts = Counts::default();
        for found in self.new_matches() {
            *match found.score {
                score if score > CONFIDENT => &mut counts.confident,
                score if score > LIKELY => &mut counts.likely,
                _ => &mut counts.doubtful,
            } += 1;
        }
        self.alignment.has_confidences().then_some(counts)
    }
}
