//! GAlign's refinement: nodes whose match is stable gain influence on their neighbours.

use graphmate_gnn::{GnnError, Tape};
use graphmate_graph::{Matrix, Observer, Progress};

use super::GAlign;
use super::agreement::SAMPLE;
use super::embedding::Embedding;
use super::network::{Network, View};
use crate::AlignError;

/// Refinement ends after this many rounds without a better score.
const PATIENCE: usize = 3;
/// Keeps the product of two influences, times a hub's sum, far from overflow.
const MAX_INFLUENCE: f32 = 1e9;

/// The embeddings of the round in which the source nodes were most similar to their best matches.
pub(super) fn refine(
    settings: &GAlign,
    network: &Network,
    sides: &[View; 2],
    observer: &dyn Observer,
) -> Result<[Embedding; 2], AlignError> {
    let mut influence = sides.each_ref().map(|side| vec![1.0; side.graph.node_count()]);
    let sample: Vec<u32> = (0..influence[0].len().min(2 * SAMPLE) as u32).collect();
    let mut tape = Tape::default();
    let mut run = |side: &View, influence: &[f32]| {
        let side = View { graph: side.graph.with_influence(influence)?, input: side.input.clone() };
        let read = |layers: &[&Matrix]| {
            (Embedding::new(&side.input, layers), layers.iter().copied().map(Embedding::of_layer).collect())
        };
        network.infer::<(Embedding, Vec<Embedding>)>(&mut tape, &side, read)
    };
    let (mut best_score, mut best_round, mut best_influence) = (f64::NEG_INFINITY, 0, influence.clone());
    for round in 0..=settings.refinements {
        let (source, target) = (run(&sides[0], &influence[0])?, run(&sides[1], &influence[1])?);
        let matches = source.0.best_matches(&sample, &target.0);
        let score = matches.iter().map(|best| f64::from(best.1)).sum::<f64>() / sample.len() as f64;
        Progress::new("refining", round, settings.refinements)
            .with_figure("similarity", score)
            .report(observer)?;
        if score > best_score {
            (best_score, best_round, best_influence) = (score, round, influence.clone());
        }
        if round == settings.refinements || round >= best_round + PATIENCE {
            break;
        }
        let stable = stable_pairs(&source.1, &target.1, settings.stable_similarity);
        for (side, influence) in influence.iter_mut().enumerate() {
            // A target gains once, however many sources chose it.
            let before = influence.clone();
            for node in stable.iter().map(|pair| pair[side] as usize) {
                influence[node] = (before[node] * settings.stable_gain).min(MAX_INFLUENCE);
            }
        }
    }
    let mut embed = |side: usize| Ok::<_, GnnError>(run(&sides[side], &best_influence[side])?.0);
    Ok([embed(0)?, embed(1)?])
}

/// The `[source, target]` in which the target is the source's best match in every layer, above `bar`.
fn stable_pairs(source_layers: &[Embedding], target_layers: &[Embedding], bar: f32) -> Vec<[u32; 2]> {
    let mut sources: Vec<u32> = (0..source_layers[0].node_count() as u32).collect();
    let mut targets = Vec::new();
    for (own, other) in source_layers.iter().zip(target_layers) {
        let found = own.best_matches(&sources, other).into_iter().enumerate();
        let stable =
            found.filter(|&(at, best)| best.1 > bar && targets.get(at).is_none_or(|&first| first == best.0));
        (sources, targets) = stable.map(|(at, best)| (sources[at], best.0)).unzip();
    }
    sources.into_iter().zip(targets).map(<[u32; 2]>::from).collect()
}
