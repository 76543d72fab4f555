//! Several graphs as one, for another graph to be aligned to.

use graphmate_graph::{Attributes, Graph, Member, Rows};
use graphmate_problem::{Naming, Problem};

use crate::edges::{Laid, Overlay};
use crate::seating::Seating;
use crate::{ManyError, ManyProblem, attributes};

/// An edge stays if one in this many of the graphs that could have it does. Otherwise each graph would add
/// its own spurious edges, and the union would grow with their number.
const RAREST: usize = 4;

/// A graph with a node for each entity of some graphs.
pub(crate) struct Union {
    pub(crate) graph: Graph,
    attributes: Attributes<'static>,
    /// Each node's entity, in rising order.
    pub(crate) entities: Vec<u32>,
    /// The members whose edges and attributes each node has.
    pub(crate) speakers: Rows<Member>,
}

impl Union {
    pub(crate) fn new(
        problem: &ManyProblem<'_>,
        seating: &Seating,
        graphs: &[u32],
    ) -> Result<Self, ManyError> {
        let all = seating.members(graphs);
        let entities: Vec<u32> =
            (0..all.len() as u32).filter(|&entity| !all.row(entity as usize).is_empty()).collect();
        let members = all.select(&entities);
        drop(all);
        let speakers = Rows::build(members.len(), |node, row: &mut Vec<Member>| {
            row.extend(members.row(node).iter().filter(|member| seating.seat(member).speaks));
            if row.is_empty() {
                row.push(members.row(node)[0]);
            }
        });

        let mut spoken_for: Vec<Vec<Option<u32>>> = vec![Vec::new(); problem.attributes().len()];
        graphs
            .iter()
            .for_each(|&graph| spoken_for[graph as usize].resize(problem.graph(graph).node_count(), None));
        for (node, speaker) in speakers.entries() {
            spoken_for[speaker.graph as usize][speaker.node as usize] = Some(node);
        }
        let mode = crate::knob("ENDS", 0.0);
        let ends = |at: usize, [a, b]: [u32; 2]| {
            let nodes = &spoken_for[graphs[at] as usize];
            let any = |node| {
                entities
                    .binary_search(&seating.seat(&Member::known(graphs[at], node)).entity)
                    .ok()
                    .map(|at| at as u32)
            };
            match (nodes[a as usize], nodes[b as usize]) {
                (Some(a), Some(b)) => Some([a, b]),
                (Some(a), None) if mode == 2.0 || (mode == 1.0 && speakers.row(a as usize).len() == 1) => {
                    Some([a, any(b)?])
                }
                (None, Some(b)) if mode == 2.0 || (mode == 1.0 && speakers.row(b as usize).len() == 1) => {
                    Some([any(a)?, b])
                }
                _ => None,
            }
        };
        let rarest = crate::knob("RAREST", RAREST as f32) as usize;
        let weigh = |ends: [u32; 2], alike: &[Laid], all: &[Laid]| {
            let [a, b] = ends.map(|node| speakers.row(node as usize).len());
            (all.len() * rarest >= a.min(b)).then(|| mean_strength(alike))
        };
        let parts: Vec<&Graph> = graphs.iter().map(|&graph| problem.graph(graph)).collect();
        let weighted = parts.iter().any(|graph| graph.is_weighted());
        let mut graph = Overlay::new(entities.len(), &parts, &ends).into_graph(weighted, &weigh)?;
        if problem.naming() != Naming::Ignored {
            graph = graph.with_names(attributes::names(problem, &speakers))?;
        }
        Ok(Self { graph, attributes: attributes::joint(problem, &members, &speakers)?, entities, speakers })
    }

    /// The node of an entity that one of the graphs has.
    pub(crate) fn node_of(&self, entity: u32) -> Option<u32> {
        self.entities.binary_search(&entity).ok().map(|node| node as u32)
    }

    /// The problem of finding a further graph's nodes here.
    pub(crate) fn problem_for<'a>(
        &'a self,
        problem: &'a ManyProblem<'a>,
        seating: &Seating,
        graph: u32,
    ) -> Result<Problem<'a>, ManyError> {
        let anchored =
            seating.anchored(graph).filter_map(|(node, entity)| Some((node, self.node_of(entity)?)));
        Ok(Problem::new(problem.graph(graph), &self.graph)
            .with_attributes(problem.attributes()[graph as usize].clone(), self.attributes.clone())?
            .with_naming(problem.naming())
            .with_anchors(&anchored.collect::<Vec<_>>())?)
    }
}

/// An edge that no graph gives a weight is a middling one.
fn mean_strength(alike: &[Laid]) -> f32 {
    let known = alike.iter().filter_map(|laid| laid.strength);
    match known.clone().count() {
        0 => 0.5,
        count => known.sum::<f32>() / count as f32,
    }
}
