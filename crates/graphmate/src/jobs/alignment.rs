//! Aligning two graphs, from their files to the assessment.

use std::path::{Path, PathBuf};
use std::time::Instant;

use graphmate_align::trained::TrainedAligner;
use graphmate_align::{AlignError, Aligner, Belief, InputKind, Inputs, Learned, Naming, Problem};
use graphmate_gnn::{ModelError, ModelFile};
use graphmate_graph::Observer;
use graphmate_io::{Output, ProblemFiles, Reader, limits};
use graphmate_metrics::Truth;

use super::{JobError, begin, declare_truth};
use crate::methods::learner::{self, Learner};
use crate::methods::{AlignMethod, Parameters};
use crate::summary::{Assessment, Comparison};

/// What the command `align` does: read two graphs and what is known of them, align them, and assess the result.
///
/// ```
/// use graphmate::jobs::AlignJob;
///
/// let data = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/data");
/// let job = AlignJob { min_score: Some(0.9), ..AlignJob::new(data.join("source.edges"), data.join("target.edges")) };
/// assert!(job.run()?.alignment().matches().all(|found| found.score >= 0.9));
/// # Ok::<(), graphmate::jobs::JobError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct AlignJob {
    /// The inputs.
    pub files: ProblemFiles,
    /// Tables of [answers](Reader::answers) to earlier [questions](Assessment::questions).
    pub answers: Vec<PathBuf>,
    /// Whether the truth lists every true pair, so that any other match is wrong.
    pub complete_truth: bool,
    /// The aligner.
    pub method: AlignMethod,
    /// Keep at least this many candidates for each source node.
    pub top_k: Option<usize>,
    /// Leave out the matches and candidates that score under this.
    pub min_score: Option<f32>,
    /// Where to write what the method learned, for [`load_model`].
    pub save_model: Option<Output>,
}

impl AlignJob {
    /// The default aligner on two graphs, whose equal names count as evidence.
    pub fn new(source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        let files = ProblemFiles { naming: Naming::Equal, ..ProblemFiles::new(source, target) };
        Self { files, ..Self::default() }
    }

    /// The default aligner on two tables of records, as the command `link` runs it. Relations between a table's
    /// rows can be given as its [`graph`](graphmate_io::GraphFiles::graph).
    pub fn link(source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        let files = ProblemFiles { naming: Naming::Equal, ..ProblemFiles::of_tables(source, target) };
        Self { files, ..Self::default() }
    }

    /// Every file that it reads, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let ProblemFiles { graphs, anchors, forbidden, prior, truth, .. } = &self.files;
        graphs
            .iter()
            .flat_map(super::paths_of)
            .chain([anchors, forbidden, prior, truth].into_iter().flatten())
            .chain(&self.answers)
    }

    /// Runs it with the default options for reading.
    pub fn run(self) -> Result<Assessment<'static>, JobError> {
        self.run_with(&Reader::default(), &graphmate_graph::Silent)
    }

    /// Runs it while the observer sees the progress and can cancel. The reader keeps its reports on the files.
    pub fn run_with(self, reader: &Reader, observer: &dyn Observer) -> Result<Assessment<'static>, JobError> {
        let top_k = self.top_k.unwrap_or(0);
        let method = self.method.clone().ranking_at_least(top_k);
        if self.save_model.is_some() && !matches!(method, AlignMethod::Belief(_)) {
            method.check_trainable()?;
        }
        let (problem, truth) = self.read(reader, method.inputs())?;
        limits::check_top_k(top_k, problem.sizes()).map_err(AlignError::from)?;

        begin("aligning", observer)?;
        let start = Instant::now();
        let assessment = match (&method, &self.save_model) {
            (_, None) => assess(start, &method, problem, observer)?,
            (AlignMethod::Belief(belief), Some(file)) => {
                let learner = Learner::new(belief, Learned::default());
                let assessment = Assessment::run(&learner, problem, observer)?;
                save(learner.into_file(), file)?;
                assessment
            }
            (_, Some(file)) => {
                let model = method.train_with(&problem, observer)?;
                save(model.to_file(), file)?;
                assess(start, &AlignMethod::Trained(model), problem, observer)?
            }
        };
        Ok(assessment.with_min_score(self.min_score).with_truth(truth))
    }

    /// Runs each of several methods in place of the job's own, on the inputs that it can use.
    pub fn compare(
        &self,
        methods: Vec<AlignMethod>,
        seed: Option<u64>,
        reader: &Reader,
        observer: &dyn Observer,
    ) -> Result<Comparison, JobError> {
        let (problem, truth) = self.read(reader, Inputs::of(InputKind::ALL))?;
        let seeded = Parameters::default().with_seed(seed);
        let methods = methods.into_iter().map(|method| method.ranking_at_least(10).with_parameters(&seeded));
        let methods = methods.collect::<Result<Vec<_>, _>>()?;
        Ok(Comparison::run(methods.iter().map(|method| method as &dyn Aligner), &problem, truth, observer)?)
    }

    fn read(&self, reader: &Reader, inputs: Inputs) -> Result<(Problem<'static>, Option<Truth>), JobError> {
        let (problem, truth) = reader.problem_for(&self.files, inputs)?;
        let problem =
            self.answers.iter().try_fold(problem, |problem, path| reader.answered(problem, path))?;
        let truth = truth.zip(self.files.truth.as_ref());
        Ok((problem, truth.map(|(truth, path)| declare_truth(truth, self.complete_truth, path)).transpose()?))
    }
}

/// Aligns, and remarks on how the features differ from those that a trained model knows.
fn assess(
    start: Instant,
    method: &AlignMethod,
    problem: Problem<'static>,
    observer: &dyn Observer,
) -> Result<Assessment<'static>, AlignError> {
    let remark =
        if let AlignMethod::Trained(model) = method { model.column_differences(&problem) } else { None };
    Ok(Assessment::run_since(start, method, problem, observer)?
        .with_remarks(remark.map(|found| found.to_string())))
}

fn save(model: Result<ModelFile, ModelError>, file: &Output) -> Result<(), JobError> {
    let model = model.map_err(|cause| JobError::Model { path: file.path().into(), cause })?;
    Ok(file.write(|sink| sink.write_all(&model.to_bytes()))?)
}

/// The method that a job [saved](AlignJob::save_model), to align other graphs or link other rows with.
pub fn load_model(path: impl AsRef<Path>) -> Result<AlignMethod, JobError> {
    let method = ModelFile::load(&path).and_then(|file| match file.kind() {
        learner::KIND => Ok(AlignMethod::Resumed(Belief::default(), file.parameters(learner::KIND)?)),
        _ => TrainedAligner::from_file(file).map(AlignMethod::Trained),
    });
    method.map_err(|cause| JobError::Model { path: path.as_ref().into(), cause })
}
