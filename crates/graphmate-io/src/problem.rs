//! An alignment problem, from its files.

use std::path::PathBuf;

use graphmate_graph::{Attributes, Cardinality, Fields, Graph, Side, Text};
use graphmate_metrics::Truth;
use graphmate_problem::{FieldRule, InputKind, Inputs, Naming, Problem};

use crate::attributed::all_but_fields;
use crate::error::{Locate, Result, listed};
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
    /// Whether several source nodes may have one target.
    pub cardinality: Cardinality,
    /// How some columns are to be paired and compared.
    pub field_rules: Vec<FieldRule>,
    /// The true pairs, to score a result by.
    pub truth: Option<PathBuf>,
}

impl ProblemFiles {
    /// Two graphs alone.
    pub fn new(source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        Self { graphs: [GraphFiles::new(source), GraphFiles::new(target)], ..Self::default() }
    }

    /// Two tables of records alone. They need not have the same columns.
    ///
    /// ```
    /// use graphmate_io::{ProblemFiles, Reader};
    ///
    /// let folder = tempfile::tempdir()?;
    /// let [old, new] = ["old.csv", "new.csv"].map(|name| folder.path().join(name));
    /// std::fs::write(&old, "id,name,zip\nc7,Ada King,01234\n")?;
    /// std::fs::write(&new, "person,born\nBo Li,1980\nA. King,1815\n")?;
    ///
    /// let (problem, _) = Reader::default().problem(&ProblemFiles::of_tables(old, new))?;
    /// assert_eq!([problem.graphs()[0].name(0), problem.graphs()[1].name(1)], ["c7", "2"]);
    /// assert_eq!(problem.fields().unwrap()[0].joined(0), "Ada King; 01234");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of_tables(source: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        Self { graphs: [GraphFiles::of_table(source), GraphFiles::of_table(target)], ..Self::default() }
    }
}

impl Reader {
    /// Reads a problem, and the truth if there is a file of it. Tables of features and of text give
    /// features and text, which suits every method.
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
        self.problem_for(files, all_but_fields())
    }

    /// As [`problem`](Self::problem), for a method with these inputs. If it takes [`InputKind::Fields`], those
    /// tables give typed columns instead. If it cannot use text, the text
    /// that other files bring along is left out, and their reports say so. A file that was named for
    /// an input is always read, so that the method can refuse it.
    pub fn problem_for(
        &self,
        files: &ProblemFiles,
        inputs: Inputs,
    ) -> Result<(Problem<'static>, Option<Truth>)> {
        let mut sides = self.graphs_for(&files.graphs, inputs)?;
        // One graph's text can be compared with the other's names.
        let has_text = sides.iter().any(|side| side.1.text.is_some());
        let has_fields = sides.iter().any(|side| side.1.fields.is_some());
        for (graph, Attributes { text, fields, .. }) in
            sides.iter_mut().filter(|_| files.naming == Naming::Text)
        {
            let no_text = Text::new::<&str, &str>(graph.node_count(), []).ok().filter(|_| has_text);
            let no_fields = Fields::new(graph.node_count(), Vec::new()).ok().filter(|_| has_fields);
            (*text, *fields) =
                (text.take().or(no_text.map(Into::into)), fields.take().or(no_fields.map(Into::into)));
        }
        check_both_sides(files, &sides)?;
        let mut sides = sides.into_iter();
        let [source, target] = [(); 2].map(|()| sides.next().expect("there is one result a graph"));
        let is_dropped = files.naming == Naming::Equal && !inputs.uses(InputKind::Names);
        let mut problem = Problem::new(source.0, target.0)
            .with_naming(if is_dropped { Naming::Ignored } else { files.naming })
            .with_field_rules(files.field_rules.clone())
            .with_attributes(source.1, target.1)
            .and_then(|problem| problem.with_cardinality(files.cardinality))
            .in_file(files.graphs[Side::Target].main())?;

        let graphs = problem.clone();
        let [source, target] = graphs.graphs();
        if let Some(path) = &files.anchors {
            let anchors =
                self.anchors_of(path, [source, target], files.cardinality, files.skips_unknown_anchors)?;
            problem = problem.with_anchors(&anchors).in_file(path)?;
        }
        if let Some(path) = &files.forbidden {
            problem = problem.with_forbidden(&self.forbidden(path, source, target)?).in_file(path)?;
        }
        if let Some(path) = &files.prior {
            problem = problem.with_prior(self.prior(path, source, target)?).in_file(path)?;
        }
        let truth = files.truth.as_ref().map(|path| self.truth(path, source, target)).transpose()?;
        Ok((problem, truth.map(Truth::from)))
    }
}

/// What is known of one graph's nodes says nothing unless it can be compared with the other's.
fn check_both_sides(files: &ProblemFiles, sides: &[(Graph, Attributes<'_>)]) -> Result<()> {
    for side in Side::BOTH {
        let [(_, own), (_, other)] = [side, side.other()].map(|side| &sides[side as usize]);
        let (files, is_bare) = (&files.graphs[side], other.text.is_none() && other.fields.is_none());
        let has_features = own.features.is_some() || (files.features.is_some() && is_bare);
        let alone = [
            ("features", &files.features, has_features && other.features.is_none()),
            ("kinds", &files.kinds, files.kinds.is_some() && other.kinds.is_none()),
            ("text", &files.text, files.text.is_some() && is_bare),
        ];
        if let Some((what, file, _)) = alone.into_iter().find(|input| input.2) {
            return Err(Cause::OneSided { what, other: side.other() }
                .in_file(file.as_deref().unwrap_or(files.main())));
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
