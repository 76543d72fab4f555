//! The methods on graphs, each with its defaults.

use graphmate::align::{InputKind, Need};
use graphmate::classify::Model;
use graphmate::embed::{WalkPositions, XNetMf};
use graphmate::prelude::*;
use graphmate_benches::Result;

use crate::job::{Job, timed};
use crate::shapes::{Case, EPOCHS};

pub(crate) fn jobs() -> Result<Vec<Job>> {
    let mut jobs = vec![
        align(Belief::default(), 5_000),
        align(Anneal::default(), 200),
        align(Faros::default(), 500),
        align(GAlign::default(), 500),
        align(Regal::default(), 5_000),
        align(Regal::mu3s(), 200),
        align(IsoRank::default(), 500),
        align(Final::default(), 500),
        align(Bright::default(), 500),
        align(NextAlign::default(), 500),
        align(Parrot::default(), 500),
        align_many(),
        embed(Node2Vec::default(), 500, ["", ""]),
        embed(XNetMf::default(), 10_000, ["", ""]),
        embed(
            WalkPositions::new(vec![0, 1, 2]),
            10_000,
            ["--anchor 0 --anchor 1 --anchor 2", "anchors='012'"],
        ),
        Job::new(
            "similarity",
            10_000,
            ["similarity source.edges", "gm.similarity('source.edges')"],
            |case| timed(|| Similarity::new(case.source(), &AdamicAdar::default())?.top_k(10)),
        ),
        perturb(),
    ];
    for name in CoarsenMethod::NAMES {
        let method: CoarsenMethod = name.parse()?;
        let command = format!("coarsen source.edges --method {name}");
        let python = format!("gm.coarsen('source.edges', method='{name}')");
        jobs.push(Job::new(name, 10_000, [&command, &python], move |case| {
            timed(|| method.coarsen(case.source()))
        }));
    }
    jobs.extend(Model::ALL.map(classify));
    Ok(jobs)
}

/// An aligner gets anchors only if it needs them.
fn align(aligner: impl Aligner + 'static, usual_nodes: usize) -> Job {
    let name = aligner.name().to_owned();
    let inputs = aligner.inputs().using(InputKind::Anchors, aligner.inputs().needs != Need::Nothing);
    let [option, keyword] =
        if inputs.anchors { ["--anchors anchors.tsv", "anchors='anchors.tsv'"] } else { ["", ""] };
    let command = format!("align source.edges target.edges --method {name} {option}");
    let python =
        format!("gm.align('source.edges', 'target.edges', method='{name}', features=features, {keyword})");
    let library = move |case: &Case| timed(|| aligner.align(&case.pair.problem(inputs).0));
    Job { takes_features: inputs.features, ..Job::new(&name, usual_nodes, [&command, &python], library) }
}

fn align_many() -> Job {
    let command = "align-many source.edges target.edges third.edges";
    let python = "gm.align_many(['source.edges', 'target.edges', 'third.edges'])";
    Job::new("align-many", 1_000, [command, python], |case| {
        let third = Noise { remove_edges: 0.05, seed: 1, ..Noise::default() }.apply(case.source())?.graph;
        case.output("third.edges")?.write_graph(&third)?;
        let problem = ManyProblem::new(case.pair.whole.graphs().into_iter().chain([&third]))?;
        timed(|| Many::default().align(&problem))
    })
}

fn perturb() -> Job {
    let command = "perturb source.edges --remove-edges 0.1 --truth copy.tsv";
    Job::new("perturb", 20_000, [command, "gm.perturb('source.edges', remove_edges=0.1)"], |case| {
        timed(|| Noise { remove_edges: 0.1, ..Noise::default() }.apply(case.source()))
    })
}

fn embed(embedder: impl Embedder + 'static, usual_nodes: usize, [options, keywords]: [&str; 2]) -> Job {
    let name = embedder.name().to_owned();
    let command = format!("embed source.edges --method {name} {options}");
    let python = format!("gm.embed('source.edges', '{name}', {keywords})");
    Job::new(&name, usual_nodes, [&command, &python], move |case| timed(|| embedder.embed(case.source())))
}

fn classify(model: Model) -> Job {
    let command = format!(
        "classify source.edges --features source.svm --labels labels.tsv --config epochs.toml --model {model}"
    );
    let python =
        format!("gm.classify('source.edges', 'source.svm', 'labels.tsv', model='{model}', epochs={EPOCHS})");
    Job::new(model.name(), 2_000, [&command, &python], move |case| {
        let task = Task::new(case.source(), &case.words, case.labels.iter().copied())?;
        timed(|| Classifier { model, epochs: EPOCHS, ..Classifier::default() }.fit(&task))
    })
}
