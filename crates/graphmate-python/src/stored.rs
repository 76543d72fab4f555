//! What a pickle holds of a result. Only the version that wrote it reads it.

use graphmate::align::{Answer, Problem};
use graphmate::graph::{
    Alignment, Attributes, Date, Edge, EdgeSchema, Field, Fields, Graph, Groups, Member, Names, Value,
};
use graphmate::metrics::Truth;
use graphmate::summary::{Assessment, Summary};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::errors::{Result, exception};

const VERSION: &str = env!("CARGO_PKG_VERSION");

type Pairs = Vec<(u32, u32)>;

/// The arguments with which pickle makes the result again.
pub(crate) type Pickled = (&'static str, Vec<u8>);

pub(crate) fn pickled(stored: &impl Serialize) -> PyResult<Pickled> {
    Ok((VERSION, rmp_serde::to_vec_named(stored).map_err(|error| exception(error.into(), &[]))?))
}

pub(crate) fn unpickled<S: DeserializeOwned, T>(
    version: &str,
    bytes: &[u8],
    restore: impl FnOnce(S) -> Result<T>,
) -> PyResult<T> {
    if version != VERSION {
        return Err(PyValueError::new_err(format!(
            "graphmate {VERSION} cannot load a pickle of version {version}"
        )));
    }
    let restored = rmp_serde::from_slice(bytes).map_err(Into::into).and_then(restore);
    restored.map_err(|cause| PyValueError::new_err(format!("the pickle is damaged: {cause}")))
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredGraph {
    names: Vec<String>,
    /// The ends, the type, the weight, and whether it has a direction.
    edges: Vec<(u32, u32, u32, f32, bool)>,
    types: Option<Vec<String>>,
    is_weighted: bool,
}

impl StoredGraph {
    pub(crate) fn of(graph: &Graph) -> Self {
        let parts = |edge: Edge| (edge.from, edge.to, edge.relation, edge.weight, edge.directed);
        Self {
            names: graph.nodes().map(|node| graph.name(node).into()).collect(),
            edges: graph.edges_and_loops().map(parts).collect(),
            types: graph.relations().map(|types| types.iter().map(Into::into).collect()),
            is_weighted: graph.is_weighted(),
        }
    }

    pub(crate) fn restore(self) -> Result<Graph> {
        let edge = |(from, to, relation, weight, directed)| Edge { from, to, relation, weight, directed };
        let mut schema = EdgeSchema::default().with_weights(self.is_weighted);
        schema.relations = self.types.map(Names::from_iter);
        let graph = Graph::from_typed_edges(self.names.len(), self.edges.into_iter().map(edge), schema)?;
        Ok(graph.with_names(self.names.iter().collect())?)
    }
}

#[derive(Serialize, Deserialize)]
enum StoredValue {
    T(String),
    W(i64),
    N(f64),
    D(i64),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredFields {
    rows: usize,
    columns: Vec<(String, Vec<(u32, StoredValue)>)>,
}

impl StoredFields {
    pub(crate) fn of(fields: &Fields) -> Self {
        let stored = |value: Value<'_>| match value {
            Value::Text(text) => StoredValue::T(text.into()),
            Value::Whole(whole) => StoredValue::W(whole),
            Value::Number(number) => StoredValue::N(number),
            Value::Date(date) => StoredValue::D(date.unix_seconds()),
        };
        let column = |field: &Field| {
            (field.name().into(), field.entries().map(|(row, value)| (row, stored(value))).collect())
        };
        Self { rows: fields.node_count(), columns: fields.columns().iter().map(column).collect() }
    }

    pub(crate) fn restore(self) -> Result<Fields> {
        fn cell((row, stored): &(u32, StoredValue)) -> (u32, Value<'_>) {
            let value = match stored {
                StoredValue::T(text) => Value::Text(text),
                StoredValue::W(whole) => Value::Whole(*whole),
                StoredValue::N(number) => Value::Number(*number),
                StoredValue::D(seconds) => Value::Date(Date::from_unix_seconds(*seconds)),
            };
            (*row, value)
        }
        let columns = self
            .columns
            .iter()
            .map(|(name, cells)| Field::from_values(name, self.rows, cells.iter().map(cell)));
        Ok(Fields::new(self.rows, columns.collect::<std::result::Result<_, _>>()?)?)
    }
}

/// Without what only the aligner needed, such as features and the prior. So the summary is stored as it was.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredAssessment {
    graphs: [StoredGraph; 2],
    fields: [Option<StoredFields>; 2],
    anchors: Pairs,
    forbidden: Pairs,
    answers: Vec<Answer>,
    /// The pairs, how many more had unknown names, and whether it is complete.
    truth: Option<(Pairs, usize, bool)>,
    alignment: Alignment,
    min_score: Option<f32>,
    summary: Summary,
}

impl StoredAssessment {
    pub(crate) fn of(assessment: &Assessment<'_>) -> Self {
        let (problem, (alignment, min_score)) = (assessment.problem(), assessment.before_min_score());
        let parts =
            |truth: &Truth| (truth.pairs().to_vec(), truth.len() - truth.pairs().len(), truth.is_complete());
        Self {
            graphs: problem.graphs().map(StoredGraph::of),
            fields: problem.attributes().each_ref().map(|own| own.fields.as_deref().map(StoredFields::of)),
            anchors: problem.anchors().to_vec(),
            forbidden: problem.forbidden().to_vec(),
            answers: problem.answers().to_vec(),
            truth: assessment.truth().map(parts),
            alignment: alignment.clone(),
            min_score,
            summary: assessment.summary(),
        }
    }

    pub(crate) fn restore(self) -> Result<Assessment<'static>> {
        let [source, target] = self.graphs.map(StoredGraph::restore);
        let [of_source, of_target] = self.fields.map(|fields| match fields {
            Some(fields) => fields.restore().map(|fields| Attributes::default().with_fields(fields)),
            None => Ok(Attributes::default()),
        });
        let problem = Problem::new(source?, target?)
            .with_attributes(of_source?, of_target?)?
            .with_cardinality(self.alignment.cardinality())?
            .with_anchors(&self.anchors)?
            .with_forbidden(&self.forbidden)?
            .with_answers(&self.answers)?;
        let truth = self.truth.map(|(pairs, unknown, is_complete)| {
            let truth = Truth::new(pairs).with_unknown(unknown);
            if is_complete { truth.complete() } else { truth }
        });
        Ok(Assessment::new(problem, self.alignment)?
            .with_min_score(self.min_score)
            .with_truth(truth)
            .with_summary(self.summary))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredGroups {
    sizes: Vec<usize>,
    /// Each member's graph, node and score.
    groups: Vec<Vec<(u32, u32, f32)>>,
}

impl StoredGroups {
    pub(crate) fn of(groups: &Groups) -> Self {
        let group = |members: &[Member]| members.iter().map(|one| (one.graph, one.node, one.score)).collect();
        Self { sizes: groups.sizes(), groups: groups.iter().map(group).collect() }
    }

    pub(crate) fn restore(self) -> Result<Groups> {
        let member = |(graph, node, score)| Member { graph, node, score };
        Ok(Groups::new(&self.sizes, self.groups.into_iter().map(|group| group.into_iter().map(member)))?)
    }
}
