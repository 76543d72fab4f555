//! Each feature with its defaults, as a call and as a command.

use graphmate::align::{InputKind, Need};
use graphmate::classify::Model;
use graphmate::embed::{WalkPositions, XNetMf};
use graphmate::prelude::*;
use graphmate_benches::Result;

use crate::shapes::{Case, EPOCHS};

type OnCase<T> = Box<dyn Fn(&Case) -> T>;

pub(crate) struct Job {
    pub(crate) name: String,
    pub(crate) usual_nodes: usize,
    pub(crate) call: OnCase<Result>,
    /// The program's arguments, in the folder that [`Case::write`] filled.
    pub(crate) command: OnCase<String>,
}

impl Job {
    fn new(
        name: &str,
        usual_nodes: usize,
        command: String,
        call: impl Fn(&Case) -> Result + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            usual_nodes,
            call: Box::new(call),
            command: Box::new(move |_| command.clone()),
        }
    }
}

pub(crate) fn all() -> Result<Vec<Job>> {
    let mut jobs = vec![
        align(Belief::default(), 5_000),
        align(Faros::default(), 500),
        align(GAlign::default(), 500),
        align(Regal::default(), 5_000),
        align(Regal::mu3s(), 200),
        align(IsoRank::default(), 500),
        align(Final::default(), 500),
        align(Bright::default(), 500),
        align(NextAlign::default(), 500),
        align(Parrot::default(), 500),
        embed(Node2Vec::default(), 500, ""),
        embed(XNetMf::default(), 10_000, ""),
        embed(WalkPositions::new(vec![0, 1, 2]), 10_000, "--anchor 0 --anchor 1 --anchor 2"),
        Job::new("similarity", 10_000, "similarity source.edges --top-k 10".into(), |case| {
            Similarity::new(case.pair.whole.graphs()[0], &AdamicAdar::default())?.top_k(10)?;
            Ok(())
        }),
        Job::new("perturb", 20_000, "perturb source.edges --remove-edges 0.1 --truth t.tsv".into(), |case| {
            Noise { remove_edges: 0.1, ..Noise::default() }.apply(case.pair.whole.graphs()[0])?;
            Ok(())
        }),
    ];
    for name in CoarsenMethod::NAMES {
        let method: CoarsenMethod = name.parse()?;
        jobs.push(Job::new(name, 10_000, format!("coarsen source.edges --method {name}"), move |case| {
            method.coarsen(case.pair.whole.graphs()[0])?;
            Ok(())
        }));
    }
    jobs.extend(Model::ALL.map(classify));
    Ok(jobs)
}

/// An aligner gets anchors only if it needs them.
fn align(aligner: impl Aligner + 'static, usual_nodes: usize) -> Job {
    let name = aligner.name().to_owned();
    let inputs = aligner.inputs().using(InputKind::Anchors, aligner.inputs().needs != Need::Nothing);
    let anchors = if inputs.anchors { "--anchors anchors.tsv" } else { "" };
    let command = format!("align source.edges target.edges --method {name} {anchors}");
    let command = move |case: &Case| match case.pair.whole.features() {
        Some(_) if inputs.features => {
            format!("{command} --source-features source.svm --target-features target.svm")
        }
        _ => command.clone(),
    };
    let call = move |case: &Case| {
        aligner.align(&case.pair.problem(inputs).0)?;
        Ok(())
    };
    Job { name, usual_nodes, call: Box::new(call), command: Box::new(command) }
}

fn embed(embedder: impl Embedder + 'static, usual_nodes: usize, options: &str) -> Job {
    let name = embedder.name().to_owned();
    Job::new(&name, usual_nodes, format!("embed source.edges --method {name} {options}"), move |case| {
        embedder.embed(case.pair.whole.graphs()[0])?;
        Ok(())
    })
}

fn classify(model: Model) -> Job {
    let files = "source.edges --features source.svm --labels labels.tsv --config epochs.toml";
    Job::new(model.name(), 2_000, format!("classify {files} --model {}", model.name()), move |case| {
        let task = Task::new(case.pair.whole.graphs()[0], &case.words, case.labels.iter().copied())?;
        Classifier { model, epochs: EPOCHS, ..Classifier::default() }.fit(&task)?;
        Ok(())
    })
}
