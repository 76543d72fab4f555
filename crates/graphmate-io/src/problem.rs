//! An alignment problem, from its files.

use std::path::{Path, PathBuf};

use graphmate_graph::{Side, Text};
use graphmate_metrics::Truth;
use graphmate_problem::{AlignError, Input, Inputs, Naming, Problem};

use crate::attributed::{Attributed, adopt_own_kinds};
use crate::error::{Result, listed};
use crate::features::TextColumns;
use crate::{Cause, GraphFiles, Reader};

/// The files that state an alignment problem, each in any format.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ProblemFiles {
    /// The source and the target graph, with their features, text and kinds.
    pub graphs: [GraphFiles; 2],
    /// Pairs that are known to match.
    pub anchors: Option<PathBuf>,
    /// Whether to skip an anchor with a name that its graph lacks, which is otherwise an error. It suits
    /// anchors that were drawn from a truth.
    pub skips_unknown_anchors: bool,
    /// Pairs that are known not to match.
    pub forbidden: Option<PathBuf>,
    /// Similarities from outside the graphs.
    pub prior: Option<PathBuf>,
    /// What the nodes' own names count for: by default nothing. The program asks for [`Naming::Equal`],
    /// which is dropped for a method that cannot use names.
    pub naming: Naming,
    /// The true pairs, to score a result by.
    pub truth: Option<PathBuf>,
}

impl ProblemFiles {
    /// Two graphs alone.
    pub fn new(source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        Self { graphs: [GraphFiles::new(source), GraphFiles::new(target)], ..Self::default() }
    }
}

impl Reader {
    /// Reads a problem, and the truth if there is a file of it.
    ///
    /// ```
    /// use graphmate_io::{ProblemFiles, Reader};
    ///
    /// let folder = tempfile::tempdir()?;
    /// std::fs::write(folder.path().join("source.triples"), "head\trelation\ttail\nOslo\tlies in\tNorway\n")?;
    /// std::fs::write(folder.path().join("target.csv"), "source,target\nQ585,Q20\n")?;
    /// std::fs::write(folder.path().join("anchors.csv"), "Oslo,Q585\n")?;
    ///
    /// let (problem, truth) = Reader::default().problem(&ProblemFiles::in_folder(folder.path())?)?;
    /// assert!(problem.graphs()[0].is_directed() && problem.anchors().len() == 1 && truth.is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn problem(&self, files: &ProblemFiles) -> Result<(Problem<'static>, Option<Truth>)> {
        self.problem_for(files, Inputs::of(Input::ALL))
    }

    /// As [`problem`](Self::problem), for a method with these inputs. If it cannot use text, the text
    /// that other files bring along is left out, and their reports say so. A file that was named for
    /// an input is always read, so that the method can refuse it.
    pub fn problem_for(
        &self,
        files: &ProblemFiles,
        inputs: Inputs,
    ) -> Result<(Problem<'static>, Option<Truth>)> {
        let unasked = if inputs.uses(Input::Text) { TextColumns::Text } else { TextColumns::LeftOut };
        let mut sides = self.attributed(&files.graphs, unasked)?;
        // One graph's text can be compared with the other's names.
        if files.naming == Naming::Text && sides.iter().any(|side| side.text.is_some()) {
            for side in sides.iter_mut().filter(|side| side.text.is_none()) {
                side.text = Text::new::<&str, &str>(side.graph.node_count(), []).ok();
            }
        }
        check_both_sides(files, &sides)?;
        adopt_own_kinds(&mut sides, inputs.uses(Input::Kinds));
        let mut sides = sides.into_iter().map(Attributed::into_parts);
        let [source, target] = [(); 2].map(|()| sides.next().expect("there is one result a graph"));
        let is_dropped = files.naming == Naming::Equal && !inputs.uses(Input::Names);
        let mut problem = Problem::new(source.0, target.0)
            .with_naming(if is_dropped { Naming::Ignored } else { files.naming })
            .with_attributes(source.1, target.1)
            .map_err(in_file(&files.graphs[Side::Target].graph))?;

        let graphs = problem.clone();
        let [source, target] = graphs.graphs();
        if let Some(path) = &files.anchors {
            let anchors = match files.skips_unknown_anchors {
                true => self.known_pairs(path, [source, target], "anchor")?,
                false => self.anchors(path, source, target)?,
            };
            problem = problem.with_anchors(&anchors).map_err(in_file(path))?;
        }
        if let Some(path) = &files.forbidden {
            problem =
                problem.with_forbidden(&self.forbidden(path, source, target)?).map_err(in_file(path))?;
        }
        if let Some(path) = &files.prior {
            problem = problem.with_prior(self.prior(path, source, target)?).map_err(in_file(path))?;
        }
        let truth = files.truth.as_ref().map(|path| self.truth(path, source, target)).transpose()?;
        Ok((problem, truth.map(Truth::from)))
    }
}

fn in_file(path: &Path) -> impl Fn(AlignError) -> crate::FileError {
    move |error| Cause::Problem(error).in_file(path)
}

/// What is known of one graph's nodes says nothing unless it can be compared with the other's.
fn check_both_sides(files: &ProblemFiles, sides: &[Attributed]) -> Result<()> {
    for side in Side::BOTH {
        let (files, own, other) = (&files.graphs[side], &sides[side as usize], &sides[side.other() as usize]);
        for (what, file, is_alone) in [
            ("features", &files.features, own.features.is_some() && other.features.is_none()),
            ("kinds", &files.kinds, own.kinds.is_some() && other.kinds.is_none()),
            ("text", &files.text, files.text.is_some() && other.text.is_none()),
        ] {
            if is_alone {
                let path = file.as_ref().unwrap_or(&files.graph);
                return Err(Cause::OneSided { what, other: side.other() }.in_file(path));
            }
        }
        if let Some((own, other)) = own.kinds.as_ref().zip(other.kinds.as_ref())
            && own.names().iter().all(|kind| other.names().find(kind).is_none())
        {
            let kinds = [own, other].map(|kinds| listed(kinds.names().iter()));
            return Err(Cause::NoKindInCommon(kinds).in_file(files.kinds.as_ref().unwrap_or(&files.graph)));
        }
    }
    Ok(())
}
