//! Several graphs as one, for another graph to be aligned to.

use graphmate_graph::{Attributes, Edge, EdgeSchema, Graph, GraphError, Member, Rows};
use graphmate_problem::{Naming, Problem};

use crate::edges::{Laid, Overlay};
use crate::{ManyError, ManyProblem, attributes};

/// An edge stays if one in this many of the graphs that could have it does. Otherwise each graph would add
/// its own spurious edges, and the union would grow with their number.
const RAREST: usize = 4;
/// Up to how many graphs are counted that have an edge, and that lack it although they have its ends.
const COUNTED: [usize; 2] = [3, 2];

/// A graph with a node for each entity of some graphs.
pub(crate) struct Union {
    pub(crate) graph: Graph,
    attributes: Attributes<'static>,
    /// Each node's entity, in rising order.
    pub(crate) entities: Vec<u32>,
    pub(crate) members: Rows<Member>,
}

impl Union {
    /// The union of some `graphs`, given `all` entities' members among those.
    pub(crate) fn new(
        problem: &ManyProblem<'_>,
        all: Rows<Member>,
        graphs: &[u32],
    ) -> Result<Self, ManyError> {
        let entities =
            Vec::from_iter((0..all.len() as u32).filter(|&entity| !all.row(entity as usize).is_empty()));
        let members = all.select(&entities);
        drop(all);
        let mut graph = joint_edges(problem, graphs, &members)?;
        if problem.naming() != Naming::Ignored {
            graph = graph.with_names(attributes::names(problem, &members))?;
        }
        Ok(Self { graph, attributes: attributes::joint(problem, graphs, &members)?, entities, members })
    }

    /// The node of an entity that one of the graphs has.
    pub(crate) fn node_of(&self, entity: u32) -> Option<u32> {
        self.entities.binary_search(&entity).ok().map(|node| node as u32)
    }

    /// The problem of finding a further graph's nodes here, of which some are `anchored` to entities.
    pub(crate) fn problem_for<'a>(
        &'a self,
        problem: &'a ManyProblem<'a>,
        graph: u32,
        anchored: impl Iterator<Item = (u32, u32)>,
    ) -> Result<Problem<'a>, ManyError> {
        let anchored = anchored.filter_map(|(node, entity)| Some((node, self.node_of(entity)?)));
        Ok(Problem::new(problem.graph(graph), &self.graph)
            .with_attributes(problem.attributes()[graph as usize].clone(), self.attributes.clone())?
            .with_naming(problem.naming())
            .with_anchors(&anchored.collect::<Vec<_>>())?)
    }
}

/// The members' edges. Unless those have types, an edge's type is how many graphs have it and how many lack it,
/// so that the aligner learns which of them to rely on.
fn joint_edges(
    problem: &ManyProblem<'_>,
    graphs: &[u32],
    members: &Rows<Member>,
) -> Result<Graph, GraphError> {
    let mut places: Vec<Vec<Option<u32>>> = vec![Vec::new(); problem.attributes().len()];
    graphs.iter().for_each(|&graph| places[graph as usize].resize(problem.graph(graph).node_count(), None));
    members
        .entries()
        .for_each(|(node, member)| places[member.graph as usize][member.node as usize] = Some(node));
    let parts: Vec<&Graph> = graphs.iter().map(|&graph| problem.graph(graph)).collect();
    let overlay = Overlay::new(members.len(), &parts, &|at, node| places[graphs[at] as usize][node as usize]);

    let counts_as_type = graphs.len() > 1 && overlay.relations().is_none();
    let counts = (0..COUNTED[0] * (COUNTED[1] + 1)).map(|level| level.to_string());
    let mut schema = EdgeSchema::default().with_weights(parts.iter().any(|graph| graph.is_weighted()));
    schema.relations = if counts_as_type { Some(counts.collect()) } else { overlay.relations().cloned() };
    overlay.into_graph(schema, |edge, alike, all| {
        let could = members.row(edge.from as usize).len().min(members.row(edge.to as usize).len());
        let level = alike.len().min(COUNTED[0]) - 1 + COUNTED[0] * (could - alike.len()).min(COUNTED[1]);
        let relation = if counts_as_type { level as u32 } else { edge.relation };
        (all.len() * RAREST >= could).then(|| Edge { relation, weight: mean_strength(alike), ..edge })
    })
}

/// An edge that no graph gives a weight is a middling one.
fn mean_strength(alike: &[Laid]) -> f32 {
    let known = alike.iter().filter_map(|laid| laid.strength);
    match known.clone().count() {
        0 => 0.5,
        count => known.sum::<f32>() / count as f32,
    }
}
