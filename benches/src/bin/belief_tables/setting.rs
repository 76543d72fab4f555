//! What the aligner is told of a pair, and how its answer is scored.

use std::path::Path;

use graphmate::align::InputKind;
use graphmate::graph::{Field, Fields, Rows};
use graphmate::io::{ReadOptions, Reader};
use graphmate::prelude::*;
use graphmate_benches::{Pair, Result};

/// Words joined by commas.
///
/// | Word | Meaning |
/// |---|---|
/// | `plain` | Features, kinds and the prior, where the pair has them |
/// | `no-features`, `text`, `anchors`, `N-anchors` | Without or with those; the first N anchors |
/// | `anchors-X` | With the anchors in the file of that name |
/// | `directed` | Edge lists are directed |
/// | `partial` | The truth is partial, so a match of two nodes outside it is not judged |
/// | `only-KIND` | Only the matches of nodes of that kind are scored |
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a>(pub(crate) &'a str);

/// A problem with its key.
pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) setting: String,
    pub(crate) problem: Problem<'static>,
    pub(crate) truth: Truth,
    kind: Option<String>,
}

impl Setting<'_> {
    fn has(self, word: &str) -> bool {
        self.0.split(',').any(|own| own == word)
    }

    pub(crate) fn load(self, folder: &Path) -> Result<Case> {
        let options =
            ReadOptions { directed: self.has("directed").then_some(true), ..ReadOptions::default() };
        let mut case = self.apply(&Pair::load_with(folder, options, Belief::default().inputs())?)?;
        if let Some(file) = self.0.split(',').find(|word| word.starts_with("anchors-")) {
            let [source, target] = case.problem.graphs();
            let anchors = Reader::default().anchors(folder.join(format!("{file}.tsv")), source, target)?;
            (case.problem, case.truth) =
                (case.problem.with_anchors(&anchors)?, case.truth.without_anchors(&anchors));
        }
        Ok(case)
    }

    pub(crate) fn apply(self, pair: &Pair) -> Result<Case> {
        let count = self.0.split(',').find_map(|word| word.strip_suffix("-anchors"));
        let inputs = Belief::default()
            .inputs()
            .using(InputKind::Features, !self.has("no-features"))
            .using(InputKind::Text, self.has("text"))
            .using(InputKind::Anchors, self.has("anchors") || count.is_some());
        let (mut problem, truth) = pair.problem(inputs);
        if let Some(tables) = problem.fields() {
            // The column of a file of text is called so.
            let is_used = |column: &&Field| {
                if column.name() == "text" { self.has("text") } else { !self.has("no-features") }
            };
            let [mut source, mut target] = problem.attributes().clone();
            for (attributes, table) in [&mut source, &mut target].into_iter().zip(tables) {
                let columns: Vec<Field> = table.columns().iter().filter(is_used).cloned().collect();
                attributes.fields =
                    (!columns.is_empty()).then_some(Fields::new(table.node_count(), columns)?.into());
            }
            problem = problem.with_attributes(source, target)?;
        }
        if let Some(count) = count {
            let anchors = pair.whole.anchors();
            problem = problem.with_anchors(&anchors[..anchors.len().min(count.parse()?)])?;
        }
        Ok(Case {
            name: pair.name.clone(),
            setting: self.0.into(),
            problem,
            truth: if self.has("partial") { truth.clone() } else { truth.clone().complete() },
            kind: self.0.split(',').find_map(|word| word.strip_prefix("only-")).map(Into::into),
        })
    }
}

impl Case {
    pub(crate) fn new(name: &str, setting: &str, problem: Problem<'static>, truth: Truth) -> Self {
        Self { name: name.into(), setting: setting.into(), problem, truth, kind: None }
    }

    /// The part of an alignment that is scored.
    pub(crate) fn scored(&self, alignment: Alignment) -> Result<Alignment> {
        let Some((kind, [kinds, _])) = self.kind.as_deref().zip(self.problem.kinds()) else {
            return Ok(alignment);
        };
        let counts = |source: u32| kinds.name(source) == Some(kind);
        let candidates = Rows::build(alignment.source_count(), |source, row| {
            row.extend(alignment.candidates(source as u32).iter().filter(|_| counts(source as u32)));
        });
        let matches = alignment.matches().filter(|found| counts(found.source));
        Ok(Alignment::from_matching(candidates, alignment.target_count(), matches)?
            .with_findings(alignment.findings().clone())?)
    }
}
