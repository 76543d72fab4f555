//! Which entity each node is, as things stand.

use std::cmp::Reverse;
use std::collections::HashMap;

use graphmate_graph::{Alignment, Graph, Groups, Match, Member, Rows, Side};
use graphmate_problem::Naming;

use crate::ManyProblem;
use crate::union::Union;

/// Under this chance of having a counterpart, a matched node may be an entity of its own.
const UNLIKELY: f32 = 0.2;
/// It takes this many edges that the union lacks for the next graph to tell a new entity from a stray match.
const NEW_EDGES: usize = 3;
/// Above this score, a match of an anchored node takes its whole known group along.
const CONFIDENT: f32 = 0.9;

/// Which of an alignment's matches are taken.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trust {
    /// All but those of nodes that look like new entities.
    Scores,
    /// All, since the scores only say that the graphs may not correspond at all.
    All,
}

/// A node's place.
#[derive(Clone, Copy)]
pub(crate) struct Seat {
    pub(crate) entity: u32,
    score: f32,
    is_anchored: bool,
    /// The `(entity, score)` that it was matched to, if it is more likely an entity of its own.
    guess: Option<(u32, f32)>,
    /// Whether neither it nor a neighbour has a match, and nothing else is known of it. It may well be in the union
    /// already, which a second copy would make ambiguous, so unions leave it out.
    is_adrift: bool,
}

impl Seat {
    fn alone(entity: u32) -> Self {
        Self { entity, score: 0.0, is_anchored: false, guess: None, is_adrift: false }
    }
}

/// Every graph's seats. No two nodes of a graph have the same entity.
#[derive(Clone)]
pub(crate) struct Seating {
    seats: Vec<Vec<Seat>>,
    /// Whether each graph has been aligned, or been aligned to.
    is_seated: Vec<bool>,
    /// Entities are numbered below this.
    entities: u32,
    /// Known groups, each with an entity that one of its nodes was matched to.
    same: Vec<[u32; 2]>,
}

impl Seating {
    /// Each node is alone, or in its known group. The entities' numbers do not depend on the graphs' places,
    /// but on their `order`.
    pub(crate) fn new(problem: &ManyProblem<'_>, order: &[u32]) -> Self {
        let mut seating = Self {
            seats: vec![Vec::new(); order.len()],
            is_seated: vec![false; order.len()],
            entities: 0,
            same: Vec::new(),
        };
        let mut of_known = vec![None; problem.anchors().map_or(0, Groups::len)];
        for &graph in order {
            for node in problem.graph(graph).nodes() {
                let seat = match problem.anchors().and_then(|anchors| anchors.group_of(graph, node)) {
                    Some(group) => {
                        let entity = *of_known[group as usize].get_or_insert_with(|| seating.new_entity());
                        Seat { score: 1.0, is_anchored: true, ..Seat::alone(entity) }
                    }
                    None => Seat::alone(seating.new_entity()),
                };
                seating.seats[graph as usize].push(seat);
            }
        }
        seating
    }

    fn new_entity(&mut self) -> u32 {
        self.entities += 1;
        self.entities - 1
    }

    pub(crate) fn seat(&self, member: &Member) -> &Seat {
        &self.seats[member.graph as usize][member.node as usize]
    }

    /// A graph's anchored nodes, and their entities.
    pub(crate) fn anchored(&self, graph: u32) -> impl Iterator<Item = (u32, u32)> {
        (0..)
            .zip(&self.seats[graph as usize])
            .filter_map(|(node, seat)| seat.is_anchored.then_some((node, seat.entity)))
    }

    /// Each entity's members among some graphs, in the order of those.
    pub(crate) fn members(&self, graphs: &[u32]) -> Rows<Member> {
        let members = graphs.iter().flat_map(|&graph| {
            let seats = (0..).zip(&self.seats[graph as usize]);
            seats.map(move |(node, seat)| (seat.entity, Member { graph, node, score: seat.score }))
        });
        Rows::group(self.entities as usize, members)
    }

    /// The same without the nodes that are adrift.
    pub(crate) fn settled_members(&self, graphs: &[u32]) -> Rows<Member> {
        let all = self.members(graphs);
        Rows::build(all.len(), |entity, row| {
            row.extend(all.row(entity).iter().filter(|member| !self.seat(member).is_adrift))
        })
    }

    /// Takes a graph's nodes out of the groups that were found.
    pub(crate) fn unseat(&mut self, graph: u32) {
        self.is_seated[graph as usize] = false;
        for node in 0..self.seats[graph as usize].len() {
            if !self.seats[graph as usize][node].is_anchored {
                self.seats[graph as usize][node] = Seat::alone(self.new_entity());
            }
        }
    }

    /// Seats a graph's nodes by its alignment to a union, and returns how many confident matches are new.
    /// Anchored nodes cannot move alone, and wait for [`join_known`](Self::join_known).
    pub(crate) fn reseat(
        &mut self,
        problem: &ManyProblem<'_>,
        graph: u32,
        alignment: &Alignment,
        union: &Union,
        trust: Trust,
    ) -> usize {
        let (edges, known, mut news) = (problem.graph(graph), &problem.attributes()[graph as usize], 0);
        let has_names = problem.naming() == Naming::Text || alignment.findings().equal_names > 0;
        let is_described =
            has_names || known.fields.is_some() || known.features.is_some() || known.text.is_some();
        // A node that is probably not in the union becomes an entity, if the next graph could then find it.
        let is_taken = |found: &Match| {
            let chance = alignment.findings().has_counterpart[Side::Source].get(found.source as usize);
            let is_unlikely = trust == Trust::Scores && chance.is_some_and(|&chance| chance <= UNLIKELY);
            !(is_unlikely && (is_described || new_edges(found, edges, alignment, &union.graph) >= NEW_EDGES))
        };
        let is_new = !std::mem::replace(&mut self.is_seated[graph as usize], true);
        union.members.items().iter().for_each(|member| self.is_seated[member.graph as usize] = true);
        let is_adrift = |node: u32| {
            !is_described && edges.neighbors(node).iter().all(|&next| alignment.match_of(next).is_none())
        };
        for node in edges.nodes() {
            let (old, found) = (self.seats[graph as usize][node as usize], alignment.match_of(node));
            let choice = found.map(|found| (union.entities[found.target as usize], found.score));
            if old.is_anchored {
                let other = choice.filter(|&(entity, score)| entity != old.entity && score > CONFIDENT);
                self.same.extend(other.map(|(entity, _)| [old.entity, entity]));
                continue;
            }
            let is_elsewhere = union.node_of(old.entity).is_none();
            let seat = match found.filter(is_taken) {
                Some(Match { target, score, .. }) => {
                    let entity = union.entities[target as usize];
                    // Of two nodes that were matched with each other alone, each is as sure as the other.
                    if let [only] = union.members.row(target as usize) {
                        let seat = &mut self.seats[only.graph as usize][only.node as usize];
                        seat.score = if seat.is_anchored { seat.score } else { score };
                    }
                    news += usize::from(score > CONFIDENT && entity != old.entity);
                    Seat { score, ..Seat::alone(entity) }
                }
                // Its fellow members, if it has any, were not there to be found.
                None if is_elsewhere => Seat {
                    guess: choice,
                    is_adrift: if is_new { is_adrift(node) } else { old.is_adrift },
                    ..old
                },
                None => Seat { guess: choice, is_adrift: is_adrift(node), ..Seat::alone(self.new_entity()) },
            };
            self.seats[graph as usize][node as usize] = seat;
        }
        news
    }

    /// Leaves no node of a graph surer of its entity than the `speaker`'s node there is.
    pub(crate) fn defer(&mut self, graph: u32, speaker: u32, union: &Union) {
        for node in 0..self.seats[graph as usize].len() {
            let seat = self.seats[graph as usize][node];
            let Some(at) = union.node_of(seat.entity).filter(|_| !seat.is_anchored) else { continue };
            if let Some(own) = union.members.row(at as usize).iter().find(|member| member.graph == speaker) {
                self.seats[graph as usize][node].score = seat.score.min(self.seat(own).score);
            }
        }
    }

    /// Makes one entity of each known group and what it was matched to, unless a graph has a node in both.
    pub(crate) fn join_known(&mut self) {
        let same = std::mem::take(&mut self.same);
        if same.is_empty() {
            return;
        }
        let members = self.members(&Vec::from_iter(0..self.seats.len() as u32));
        let mut joined: HashMap<u32, Vec<Member>> = HashMap::new();
        for two in same {
            let firsts = two.map(|entity| members.row(entity as usize).first());
            let [Some(kept), Some(gone)] = firsts.map(|first| first.map(|first| self.seat(first).entity))
            else {
                continue;
            };
            let of = |entity| joined.get(&entity).map_or(members.row(entity as usize), Vec::as_slice);
            if of(kept).iter().all(|a| of(gone).iter().all(|b| a.graph != b.graph)) {
                let both = [of(kept), of(gone)].concat();
                both.iter()
                    .for_each(|member| self.seats[member.graph as usize][member.node as usize].entity = kept);
                joined.insert(kept, both);
            }
        }
    }

    /// The groups, in which the nodes that are still alone have followed their guesses.
    pub(crate) fn into_groups(self, order: &[u32]) -> Groups {
        let mut groups: Vec<Vec<Member>> = self.members(order).iter().map(<[_]>::to_vec).collect();
        for entity in 0..groups.len() {
            let [alone] = groups[entity][..] else { continue };
            let Some((guess, score)) = self.seat(&alone).guess else { continue };
            let others = &mut groups[guess as usize];
            if !others.is_empty() && others.iter().all(|other| other.graph != alone.graph) {
                if let [only] = &mut others[..] {
                    only.score = score;
                }
                others.push(Member { score, ..alone });
                groups[entity].clear();
            }
        }
        groups.retain(|members| !members.is_empty());
        for members in &mut groups {
            // No member is surer than the best match that it still has.
            members.sort_by(|a, b| b.score.total_cmp(&a.score));
            members[0].score = members.get(1).map_or(0.0, |second| second.score);
        }
        groups.sort_by_cached_key(|members| {
            (Reverse(members.len()), members.iter().map(|member| (member.graph, member.node)).min())
        });
        let sizes: Vec<usize> = self.seats.iter().map(Vec::len).collect();
        Groups::new(&sizes, groups).expect("no two nodes of a graph have the same entity")
    }
}

/// How many of a matched node's edges the union lacks.
fn new_edges(found: &Match, graph: &Graph, alignment: &Alignment, union: &Graph) -> usize {
    let is_conserved =
        |next: u32| alignment.match_of(next).is_some_and(|next| union.has_edge(found.target, next.target));
    graph.neighbors(found.source).iter().filter(|&&next| !is_conserved(next)).count()
}
