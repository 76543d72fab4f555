//! Groups of nodes across several graphs: rows of `group graph node score`, or a column a graph.

use std::collections::HashMap;
use std::path::Path;

use graphmate_graph::{Graph, Groups, Member, Names};

use crate::error::{Result, excerpt, listed};
use crate::examine::{self, Purpose};
use crate::table::{Table, is_missing_word};
use crate::{Cause, FileReport, Output, Reader, Role, counted};

const HEADER: [&str; 4] = ["group", "graph", "node", "score"];
/// The most graphs that a file may speak of.
const MOST_GRAPHS: usize = 1 << 16;

/// Groups that were read from a file, with the nodes that they are about.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedGroups {
    /// For each graph, the names that the file has.
    pub names: Vec<Names>,
    /// The groups.
    pub groups: Groups,
}

/// The nodes of each graph. A name that a graph lacks gets a number after its nodes.
struct Nodes<'a> {
    sizes: Vec<usize>,
    find: &'a dyn Fn(usize, &str) -> Option<u32>,
    unknown: Vec<Names>,
    /// Whether the file itself tells which graphs and nodes there are.
    is_open: bool,
}

impl<'a> Nodes<'a> {
    fn new(sizes: Vec<usize>, find: &'a dyn Fn(usize, &str) -> Option<u32>) -> Self {
        Self { unknown: vec![Names::default(); sizes.len()], is_open: sizes.is_empty(), sizes, find }
    }

    /// pandas writes whole numbers as `7.0` in a column that has gaps.
    fn known(&self, graph: usize, name: &str) -> Option<u32> {
        self.sizes.get(graph)?;
        (self.find)(graph, name).or_else(|| (self.find)(graph, name.strip_suffix(".0")?))
    }

    fn number(&mut self, graph: usize, name: &str) -> u32 {
        if graph >= self.sizes.len() {
            self.sizes.resize(graph + 1, 0);
            self.unknown.resize(graph + 1, Names::default());
        }
        self.known(graph, name).unwrap_or_else(|| self.sizes[graph] as u32 + self.unknown[graph].intern(name))
    }
}

/// The groups of a file so far.
struct Listing<'a> {
    table: Table,
    nodes: Nodes<'a>,
    refuses_unknown: bool,
    groups: Vec<Vec<Member>>,
    /// The group and the line of each `(graph, node)`.
    seen: HashMap<(u32, u32), (usize, u64)>,
}

impl Listing<'_> {
    /// Adds the node in a column of this row to a group, unless it is there already.
    fn add(&mut self, group: usize, graph: usize, column: usize, score: f32) -> Result<()> {
        let (table, name) = (&self.table, self.table.cell(column));
        if self.refuses_unknown && self.nodes.known(graph, name).is_none() {
            let hint = format!(" at place {}: columns and numbers follow the order of the graphs", graph + 1);
            return Err(table.fault(Cause::UnknownName { name: excerpt(name), graph: "graph", hint }));
        }
        let member = Member { graph: graph as u32, node: self.nodes.number(graph, name), score };
        let conflict =
            |what, first_line| table.fault(Cause::Conflict { name: excerpt(name), what, first_line });
        match self.seen.get(&(member.graph, member.node)) {
            Some(&(earlier, _)) if earlier == group => return Ok(()),
            Some(&(_, line)) => return Err(conflict("in two groups", line)),
            None => {}
        }
        self.groups.resize(self.groups.len().max(group + 1), Vec::new());
        if let Some(other) = self.groups[group].iter().find(|other| other.graph == member.graph) {
            let line = self.seen[&(other.graph, other.node)].1;
            return Err(conflict("one of two from its graph in a group", line));
        }
        self.seen.insert((member.graph, member.node), (group, table.line));
        self.groups[group].push(member);
        Ok(())
    }

    /// Reads rows of a member each, from these columns.
    fn read_members(&mut self, [group, graph, node]: [usize; 3], score: Option<usize>) -> Result<()> {
        let mut labels = Names::default();
        let most = if self.nodes.is_open { MOST_GRAPHS } else { self.nodes.sizes.len() };
        while self.table.advance()? {
            let table = &self.table;
            let place = table.required(graph, "graph")?;
            let number = place.trim_end_matches(".0").parse().ok();
            let place = number.filter(|place| (1..=most).contains(place)).ok_or_else(|| {
                table.bad_value("graph", place, "the place of one of the graphs, counted from 1")
            })?;
            let score = score.map_or(Ok(1.0), |column| table.finite(column, "score"))?;
            table.required(node, "node")?;
            let group = match table.required(group, "group")? {
                gap if is_missing_word(gap) => return Err(table.bad_value("group", gap, "a group's name")),
                label => labels.intern(label),
            };
            self.add(group as usize, place - 1, node, score)?;
        }
        Ok(())
    }

    /// Reads rows of a group each, with the graphs' columns from the `first` on. Rows that share a node are one group.
    fn read_rows(&mut self, first: usize) -> Result<()> {
        let graphs = self.nodes.sizes.len();
        while self.table.advance()? {
            let table = &self.table;
            if table.len() > first + graphs {
                let (row, found) = (excerpt(table.written()), table.len() - first);
                let problem = format!("the row {row:?} has {found} names, but there are {graphs} graphs");
                return Err(table.fault(Cause::Unclear(problem)));
            }
            let node = |graph| self.nodes.known(graph, table.cell(first + graph));
            let is_gap = |graph| {
                let cell = table.cell(first + graph);
                node(graph).is_none() && (cell.is_empty() || cell == "-" || is_missing_word(cell))
            };
            let earlier = (0..graphs).find_map(|graph| self.seen.get(&(graph as u32, node(graph)?)));
            let group = earlier.map_or(self.groups.len(), |earlier| earlier.0);
            for graph in Vec::from_iter((0..graphs).filter(|&graph| !is_gap(graph))) {
                self.add(group, graph, first + graph, 1.0)?;
            }
        }
        Ok(())
    }
}

impl Reader {
    /// Reads the groups that are known, with a column a graph or as [`Output::write_groups`] wrote them. An
    /// empty cell, `-` or `NA` leaves a graph out. An unknown name is an error.
    pub fn known_groups(&self, path: impl AsRef<Path>, graphs: &[&Graph]) -> Result<Groups> {
        self.groups_in_graphs(path.as_ref(), graphs, true)
    }

    /// Reads the true groups likewise. A name that its graph lacks is numbered after the graph's nodes, so that
    /// it counts as a miss.
    pub fn true_groups(&self, path: impl AsRef<Path>, graphs: &[&Graph]) -> Result<Groups> {
        self.groups_in_graphs(path.as_ref(), graphs, false)
    }

    /// Whether a file starts with the header that [`Output::write_groups`] writes. A pipe is not looked at.
    pub fn holds_groups(&self, path: &Path) -> bool {
        let examined = || examine::open(path, Purpose::Groups(0, &|_, _| false), &self.options);
        path.is_file() && examined().is_ok_and(|(_, plan)| plan.column(Role::Group).is_some())
    }

    /// Reads what [`Output::write_groups`] wrote, without the graphs.
    pub fn groups(&self, path: impl AsRef<Path>) -> Result<NamedGroups> {
        let (groups, names) =
            self.listed_groups(path.as_ref(), Nodes::new(Vec::new(), &|_, _| None), false)?;
        Ok(NamedGroups { names, groups })
    }

    /// As [`true_groups`](Self::true_groups), for the nodes of groups that were read.
    pub fn groups_among(&self, path: impl AsRef<Path>, found: &NamedGroups) -> Result<Groups> {
        let find = |graph: usize, name: &str| found.names[graph].find(name);
        Ok(self.listed_groups(path.as_ref(), Nodes::new(found.groups.sizes(), &find), false)?.0)
    }

    fn groups_in_graphs(&self, path: &Path, graphs: &[&Graph], refuses_unknown: bool) -> Result<Groups> {
        let sizes = graphs.iter().map(|graph| graph.node_count()).collect();
        let find = |graph: usize, name: &str| graphs[graph].find(name);
        Ok(self.listed_groups(path, Nodes::new(sizes, &find), refuses_unknown)?.0)
    }

    /// The groups, and each graph's names that were not known.
    fn listed_groups(
        &self,
        path: &Path,
        nodes: Nodes<'_>,
        refuses_unknown: bool,
    ) -> Result<(Groups, Vec<Names>)> {
        let has_node = |graph: usize, name: &str| nodes.known(graph, name).is_some();
        let (table, plan) =
            examine::open(path, Purpose::Groups(nodes.sizes.len(), &has_node), &self.options)?;
        let mut listing = Listing { table, nodes, refuses_unknown, groups: Vec::new(), seen: HashMap::new() };
        match [Role::Group, Role::Graph, Role::Id].map(|role| plan.column(role)) {
            [Some(group), Some(graph), Some(node)] => {
                listing.read_members([group, graph, node], plan.column(Role::Score))?
            }
            [.., Some(first)] => listing.read_rows(first)?,
            _ => return Err(Cause::Empty("header of group, graph and node").in_file(path)),
        }
        let Listing { table, nodes, groups, .. } = listing;
        if groups.is_empty() && (refuses_unknown || nodes.is_open) {
            return Err(Cause::Empty("groups").in_file(path));
        }
        let mut report = FileReport { content: counted(groups.len(), "group"), ..table.report("groups") };
        let mut listed_nodes = vec![0; nodes.sizes.len()];
        groups.iter().flatten().for_each(|member| listed_nodes[member.graph as usize] += 1);
        for (graph, unknown) in nodes.unknown.iter().enumerate().filter(|_| !nodes.is_open) {
            if !unknown.is_empty() && unknown.len() == listed_nodes[graph] {
                let (place, example) = (graph + 1, excerpt(unknown.get(0)));
                let problem = format!(
                    "none of its names for graph {place}, such as {example:?}, is in that graph: columns and \
                     numbers follow the order of the graphs"
                );
                return Err(Cause::Unclear(problem).in_file(path));
            }
            let rest =
                format!("that graph {} lacks ({}) counted as missed", graph + 1, listed(unknown.iter()));
            report.note_count(unknown.len(), "name", &rest);
        }
        self.record(report);
        let sizes: Vec<usize> =
            nodes.sizes.iter().zip(&nodes.unknown).map(|(size, more)| size + more.len()).collect();
        Ok((Groups::new(&sizes, groups).expect("each member was checked"), nodes.unknown))
    }
}

impl Output {
    /// Writes each member as `group graph node score`. Groups and graphs count from 1.
    pub fn write_groups(&self, groups: &Groups, graphs: &[&Graph]) -> Result<()> {
        for (at, found) in groups.sizes().into_iter().enumerate() {
            self.check_count("grouped nodes", found, graphs.get(at).map_or(0, |graph| graph.node_count()))?;
        }
        self.write_table(&HEADER, |table| {
            for (group, members) in (1u32..).zip(groups.iter()) {
                for &Member { graph, node, score } in members {
                    table.number(group).number(graph + 1).text(&graphs[graph as usize].name(node));
                    table.number(score).end_row()?;
                }
            }
            Ok(())
        })
    }
}
