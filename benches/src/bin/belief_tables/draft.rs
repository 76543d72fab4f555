//! What is given of a generated pair's nodes: anchors, a prior, names, text or features.

use graphmate::align::Naming;
use graphmate::graph::{Matrix, SparseMatrix, Text};
use graphmate::prelude::*;
use graphmate_benches::{Dice, Result, word};

use crate::setting::Case;

/// A pair in the making. Each node stands for an entity, and the nodes of one entity are a true pair.
pub(crate) struct Draft<'a> {
    pub(crate) dice: &'a Dice,
    pub(crate) graphs: [Graph; 2],
    pub(crate) entities: [Vec<u32>; 2],
    /// What was drawn, for the table.
    pub(crate) words: Vec<String>,
}

impl Draft<'_> {
    /// The finished pair, with what is `given`. The target's entities start from `offset`.
    pub(crate) fn case(mut self, name: &str, given: &str, offset: u32) -> Result<Case> {
        self.words.push(given.into());
        let problem = self.problem(given, offset)?;
        let truth = Truth::new(self.true_pairs()).without_anchors(problem.anchors()).complete();
        self.words.retain(|word| !word.is_empty());
        Ok(Case::new(name, &self.words.join(", "), problem, truth))
    }

    fn true_pairs(&self) -> Vec<(u32, u32)> {
        let place = |entity: &u32| self.entities[1].iter().position(|other| other == entity);
        (0..)
            .zip(&self.entities[0])
            .filter_map(|(source, entity)| Some((source, place(entity)? as u32)))
            .collect()
    }

    fn note(&mut self, choices: &[f64]) -> f64 {
        let choice = self.dice.pick(choices);
        self.words.push(choice.to_string());
        choice
    }

    /// The problem with what is `given`. The target's entities start from `offset`.
    fn problem(&mut self, given: &str, offset: u32) -> Result<Problem<'static>> {
        let (dice, [source, target]) = (self.dice, self.graphs.clone());
        Ok(match given {
            "anchors" => {
                let (share, mut anchors) = (self.note(&[0.02, 0.05, 0.1, 0.2, 0.5, 0.8]), self.true_pairs());
                anchors.retain(|_| dice.chance(share));
                Problem::new(source, target).with_anchors(&anchors)?
            }
            "prior" => Problem::new(source, target).with_prior(self.prior()?)?,
            "truth" => {
                let entries = self.true_pairs().into_iter().map(|(a, b)| (a, b, 1.0));
                let prior = SparseMatrix::from_triplets(source.node_count(), target.node_count(), entries)?;
                Problem::new(source, target).with_prior(prior)?
            }
            "names" => {
                let [own, other] = self.names(offset);
                let named = |graph: Graph, names: Vec<String>| {
                    graph.with_names(names.iter().map(String::as_str).collect())
                };
                Problem::new(named(source, own)?, named(target, other)?).with_naming(Naming::Equal)
            }
            "text" => {
                let (typos, words) = (self.note(&[0.0, 0.05, 0.15]), self.note(&[20.0, 100.0, 5000.0]));
                Problem::new(source, target)
                    .with_text(self.text(0, typos, words)?, self.text(1, typos, words)?)?
            }
            "features" => {
                let (blur, columns) = (self.note(&[0.0, 0.1, 0.4]), self.note(&[1.0, 4.0, 16.0]) as usize);
                Problem::new(source, target)
                    .with_features(self.features(0, blur, columns)?, self.features(1, blur, columns)?)?
            }
            "numbers" => {
                let numbers = |graph: &Graph| {
                    Features::dense(Matrix::from_fn(graph.node_count(), 1, |node, _| node as f32))
                };
                let [own, other] = [numbers(&source)?, numbers(&target)?];
                Problem::new(source, target).with_features(own, other)?
            }
            _ => Problem::new(source, target),
        })
    }

    /// Lists a share of the true pairs, and wrong ones beside them or in their place.
    fn prior(&mut self) -> Result<SparseMatrix> {
        let (right, length) =
            (self.note(&[1.0, 0.9, 0.6, 0.3, 0.0]), self.note(&[1.0, 1.0, 3.0, 8.0]) as usize);
        let (dice, [sources, targets]) = (self.dice, self.entities.each_ref().map(Vec::len));
        let mut entries = self.true_pairs();
        entries.retain(|_| dice.chance(right));
        let mut entries: Vec<_> =
            entries.into_iter().map(|(a, b)| (a, b, 0.4 + dice.share() as f32)).collect();
        for source in 0..sources as u32 {
            let wrong = length - usize::from(entries.iter().any(|entry| entry.0 == source));
            entries.extend((0..wrong).map(|_| (source, dice.below(targets), 0.01 + dice.share() as f32)));
        }
        Ok(SparseMatrix::from_triplets(sources, targets, entries)?)
    }

    /// Names of which a share is kept. The others are new, or dealt out again in order. Unrelated graphs use the same.
    fn names(&mut self, offset: u32) -> [Vec<String>; 2] {
        let (kept, is_dealt_again) =
            (self.note(&[1.0, 1.0, 0.9, 0.6, 0.3, 0.0]), self.note(&[0.0, 1.0]) > 0.0);
        let (count, step) = (self.entities[0].len() as f64, 1 + self.dice.below(3));
        let in_target = |entity: u32| match entity - offset {
            own if f64::from(own) < kept * count || kept == 1.0 => own,
            own if is_dealt_again => own + step,
            own => own + (1 << 20),
        };
        let name = |number: u32| format!("{} {}", word(number.into(), 3), word(u64::from(number) << 32, 3));
        [
            self.entities[0].iter().copied().map(name).collect(),
            self.entities[1].iter().copied().map(in_target).map(name).collect(),
        ]
    }

    /// Two of so many `words` for each entity, with a share of the letters mistyped.
    fn text(&self, side: usize, typos: f64, words: f64) -> Result<Text> {
        let text = |&entity: &u32| {
            let own = Dice::new(entity.into());
            let clean = [0, 1].map(|_| word(own.below(words as usize).into(), 3)).join(" ");
            let typed = |letter| {
                if self.dice.chance(typos) { (b'a' + self.dice.below(26) as u8) as char } else { letter }
            };
            clean.chars().map(typed).collect::<String>()
        };
        let pieces = (0..).zip(self.entities[side].iter().map(text)).map(|(node, text)| (node, "name", text));
        Ok(Text::new(self.entities[side].len(), pieces.collect::<Vec<_>>())?)
    }

    /// Small whole numbers, of which a share is drawn again.
    fn features(&self, side: usize, blur: f64, columns: usize) -> Result<Features> {
        let row = |&entity: &u32| {
            let own = Dice::new(entity.into());
            (0..columns)
                .map(move |_| [own.below(6), self.dice.below(6)][usize::from(self.dice.chance(blur))] as f32)
        };
        let values: Vec<f32> = self.entities[side].iter().flat_map(row).collect();
        Ok(Features::dense(Matrix::from_fn(self.entities[side].len(), columns, |node, col| {
            values[node * columns + col]
        }))?)
    }
}
