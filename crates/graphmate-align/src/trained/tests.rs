//! What FAROS, GAlign and their models promise beyond the contract of every aligner.

use std::ops::ControlFlow;
use std::sync::Mutex;

use graphmate_coarsen::{CoarsenError, Coarsener, Coarsening};
use graphmate_gnn::{GnnError, Layer, ModelFile, Tape, Topology, Var, WeightSpec, Weights};
use graphmate_graph::{Alignment, Features, Graph, Matrix, Noise, Observer, Progress, StopReason, generate};
use graphmate_linalg::random::hash;

use super::{Faros, GAlign, LayerKind, TrainedAligner};
use crate::{Aligner, Problem};

/// Written by `Faros { dimensions: 8, .. }` from the graph `power_law(100, 1)` and itself.
const FIXTURE: &[u8] = include_bytes!("../../tests/fixtures/faros-v1.safetensors");

/// A graph and a shuffled copy with a few edges less, whose nodes fall into categories.
struct Pair {
    graphs: [Graph; 2],
    features: [Features; 2],
    truth: Vec<(u32, u32)>,
}

impl Pair {
    fn new(nodes: usize, categories: usize, seed: u64) -> Self {
        let source = generate::power_law(nodes, seed).unwrap();
        let copy = Noise { remove_edges: 0.02, seed, ..Noise::default() }.apply(&source).unwrap();
        let one_hot = |node: usize, col| f32::from(hash(seed, node as u64) as usize % categories == col);
        let features = Features::dense(Matrix::from_fn(nodes, categories, one_hot)).unwrap();
        let mut originals = vec![0; nodes];
        copy.truth.iter().for_each(|&(source, target)| originals[target as usize] = source);
        let copied = features.select(&originals);
        Self { graphs: [source, copy.graph], features: [features, copied], truth: copy.truth }
    }

    fn bare(&self) -> Problem<'_> {
        Problem::new(&self.graphs[0], &self.graphs[1])
    }

    fn problem(&self) -> Problem<'_> {
        self.bare().with_features(&self.features[0], &self.features[1]).unwrap()
    }

    fn hits(&self, alignment: &Alignment) -> f64 {
        let right = self.truth.iter().filter(|pair| alignment.candidates(pair.0)[0].0 == pair.1);
        right.count() as f64 / self.truth.len() as f64
    }
}

fn faros() -> Faros {
    Faros { dimensions: 24, epochs: 4, stop_tolerance: 1.0, ..Faros::default() }
}

fn galign() -> GAlign {
    GAlign { dimensions: 24, epochs: 6, refinements: 4, ..GAlign::default() }
}

/// The figure of each report of one stage.
fn figures(aligner: &dyn Aligner, problem: &Problem<'_>, stage: &str) -> Vec<f64> {
    let seen = Mutex::new(Vec::new());
    let observer = |progress: &Progress<'_>| {
        seen.lock()
            .unwrap()
            .extend(progress.figure.filter(|_| progress.stage == stage).map(|figure| figure.1));
        ControlFlow::Continue(())
    };
    aligner.align_with(problem, &observer).unwrap();
    seen.into_inner().unwrap()
}

#[test]
fn each_epoch_is_reported_and_the_loss_falls() {
    let pair = Pair::new(120, 6, 1);
    let one_round = Faros { rounds: 1, epochs: 6, ..faros() };
    for aligner in [&one_round as &dyn Aligner, &galign()] {
        let losses = figures(aligner, &pair.problem(), "training");
        assert!(losses.len() == 6 && losses[5] < losses[0], "{losses:?}");
    }
}

#[test]
fn every_part_can_be_switched_and_counts() {
    let pair = Pair::new(120, 6, 1);
    let layers = [LayerKind::Gcn, LayerKind::Sage, LayerKind::Gin, LayerKind::Gat];
    let variants: [&dyn Aligner; 13] = [
        &faros(),
        &Faros { coarsen: false, ..faros() },
        &Faros { anchor_share: 0.0, ..faros() },
        &Faros { reconstruction_weight: 0.0, ..faros() },
        &Faros { epochs: 0, ..faros() },
        &Faros { layers: 3, ..faros() },
        &Faros { part_nodes: 10, ..faros() },
        &galign(),
        &GAlign { noise: 0.0, ..galign() },
        &GAlign { consistency_weight: 0.0, ..galign() },
        &GAlign { adaptivity_weight: 0.0, ..galign() },
        &GAlign { refinements: 0, ..galign() },
        &GAlign { epochs: 0, ..galign() },
    ];
    let others = layers.map(|layer| Faros { layer, ..faros() });
    let mut results = Vec::new();
    for aligner in variants.into_iter().chain(others.iter().map(|other| other as &dyn Aligner)) {
        let alignment = aligner.align(&pair.problem()).unwrap();
        assert!(pair.hits(&alignment) > 0.6 && !results.contains(&alignment), "variant {}", results.len());
        results.push(alignment);
    }
    assert!(Faros { anchor_weight: 0.0, ..faros() }.align(&pair.problem()).unwrap() == results[2]);
}

#[test]
fn large_coarse_graphs_are_trained_on_in_parts_without_pseudo_anchors() {
    let pair = Pair::new(600, 6, 1);
    let in_parts = Faros { part_nodes: 50, epochs: 8, ..faros() };
    let [losses, whole] = [&in_parts, &faros()].map(|faros| figures(faros, &pair.problem(), "training"));
    // The loss grows with the nodes. Of 180 supernodes, there are four parts.
    assert!(losses.iter().all(|loss| 3.0 * loss < whole[0]), "{whole:?} {losses:?}");
    assert!((0..4).all(|part| losses[20 + part] < losses[part]), "{losses:?}");
    assert_eq!(figures(&Faros { anchor_weight: 0.0, ..in_parts }, &pair.problem(), "training"), losses);
}

#[test]
fn training_that_does_harm_is_taken_back() {
    let pair = Pair::new(200, 6, 2);
    // Pulling pseudo-anchors together, with nothing to push nodes apart, makes all nodes alike.
    let harmful = Faros { reconstruction_weight: 0.0, learning_rate: 10.0, rounds: 8, epochs: 1, ..faros() };
    let unwatched = harmful.align(&pair.problem()).unwrap();
    let watched = Faros { stop_tolerance: 0.02, ..harmful }.align(&pair.problem()).unwrap();
    assert_eq!(
        [unwatched.stop_reason(), watched.stop_reason()],
        [StopReason::Finished, StopReason::Converged]
    );
    assert!(pair.hits(&watched) > pair.hits(&unwatched) + 0.1);
}

#[test]
fn the_units_of_a_column_change_nothing() {
    let pair = Pair::new(80, 6, 1);
    let scaled = pair.features.each_ref().map(|features| {
        let values = features.to_dense();
        Features::dense(Matrix::from_fn(80, 6, |node, col| {
            values[(node, col)] * 1024f32.powi(col as i32 - 2)
        }))
        .unwrap()
    });
    let problem = pair.bare().with_features(&scaled[0], &scaled[1]).unwrap();
    assert!(faros().align(&problem).unwrap() == faros().align(&pair.problem()).unwrap());
}

#[test]
fn a_saved_model_gives_the_same_result_and_aligns_another_pair() {
    // So many categories are stored sparse.
    let (pair, other, folder) = (Pair::new(100, 70, 1), Pair::new(150, 70, 2), tempfile::tempdir().unwrap());
    let models = [faros().train(&pair.problem()).unwrap(), galign().train(&pair.problem()).unwrap()];
    for (model, method) in models.iter().zip([&faros() as &dyn Aligner, &galign()]) {
        let path = folder.path().join("model");
        model.save(&path).unwrap();
        let loaded = TrainedAligner::load(&path).unwrap();
        assert_eq!((loaded.name(), loaded.feature_columns()), (method.name(), Some(70)));
        assert!(loaded.align(&pair.problem()).unwrap() == method.align(&pair.problem()).unwrap());
        assert!(other.hits(&loaded.align(&other.problem()).unwrap()) > 0.9);

        let message = |problem: &Problem<'_>| loaded.align(problem).unwrap_err().to_string();
        assert!(
            message(&pair.bare())
                .ends_with("with 70 feature columns, but these graphs come without features")
        );
        assert!(message(&Pair::new(20, 3, 1).problem()).ends_with("come with 3 feature columns"));
    }
}

#[test]
fn a_model_of_format_version_1_still_aligns() {
    let (model, pair) =
        (TrainedAligner::from_file(ModelFile::from_bytes(FIXTURE).unwrap()).unwrap(), Pair::new(150, 1, 3));
    let alignment = model.with_top_k(2).align(&pair.bare()).unwrap();
    assert!(pair.hits(&alignment) > 0.7);
    assert_eq!(alignment.candidates(0).len(), 2);
}

#[test]
fn files_that_hold_no_usable_aligner_are_refused() {
    #[derive(serde::Serialize)]
    struct Description {
        settings: Faros,
    }
    let message = |kind, settings| {
        let file = ModelFile::new(kind, &Description { settings }, &Weights::seeded(0)).unwrap();
        TrainedAligner::from_file(file).unwrap_err().to_string()
    };
    assert!(message("classifier", faros()).contains("holds a \"classifier\" model"));
    assert!(message("faros", faros()).contains("no weight \"layer1.own\""));
    assert!(message("faros", Faros { layers: usize::MAX, ..faros() }).contains("layers is"));
}

struct InPairs;

impl Coarsener for InPairs {
    fn name(&self) -> &str {
        "in-pairs"
    }

    fn coarsen_with(&self, graph: &Graph, _: &dyn Observer) -> Result<Coarsening, CoarsenError> {
        Coarsening::from_node_map(graph, graph.nodes().map(|node| node / 2).collect())
    }
}

/// The sum of the neighbours alone, times a factor.
#[derive(Debug)]
struct Neighbors(f32);

impl Layer for Neighbors {
    fn name(&self) -> &str {
        "neighbors"
    }

    fn weights(&self, inputs: usize, outputs: usize) -> Vec<WeightSpec> {
        vec![WeightSpec::glorot("weight", inputs, outputs)]
    }

    fn forward(&self, tape: &mut Tape, graph: &Topology, x: Var, weights: &[Var]) -> Result<Var, GnnError> {
        let sum = tape.convolve(graph.adjacency(), x, weights[0])?;
        Ok(tape.affine(sum, self.0, 0.0))
    }
}

#[test]
fn faros_takes_any_coarsener_and_layer() {
    let (pair, folder) = (Pair::new(100, 6, 1), tempfile::tempdir().unwrap());
    let (composed, path) = (faros().compose(InPairs, Neighbors(1.0)), folder.path().join("model"));
    let alignment = composed.align(&pair.problem()).unwrap();
    assert!(pair.hits(&alignment) > 0.7);
    assert!(faros().compose(faros().coarsener, Neighbors(1.0)).align(&pair.problem()).unwrap() != alignment);

    composed.train(&pair.problem()).unwrap().save(&path).unwrap();
    assert!(TrainedAligner::load(&path).unwrap_err().to_string().contains("custom layer \"neighbors\""));
    assert!(
        TrainedAligner::load_with_layer(&path, Neighbors(1.0)).unwrap().align(&pair.problem()).unwrap()
            == alignment
    );
}

#[test]
fn bad_settings_and_a_loss_that_turns_nan_are_named() {
    let pair = Pair::new(30, 6, 1);
    let cases: [(&dyn Aligner, &str); 7] = [
        (&faros().compose(InPairs, Neighbors(f32::NAN)), "the loss became NaN in step 1"),
        (&Faros { anchor_weight: -1.0, ..faros() }, "anchor_weight is -1"),
        (&Faros { learning_rate: 0.0, ..faros() }, "learning_rate is 0"),
        (&Faros { part_nodes: 0, ..faros() }, "part_nodes is 0"),
        (&Faros { dimensions: 0, ..faros() }, "dimensions is 0"),
        (&GAlign { consistency_weight: -2.0, ..galign() }, "consistency_weight is -2"),
        (&GAlign { noise: f64::NAN, ..galign() }, "noise is NaN"),
    ];
    for (aligner, words) in cases {
        let message = aligner.align(&pair.problem()).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
