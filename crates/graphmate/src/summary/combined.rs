//! The two inputs, put together by the matching.

use graphmate_graph::{Edge, Field, Fields, Graph, Groups, Member, Names, Rows, Side};
use graphmate_many::{ManyError, merged_graph};
use graphmate_metrics::ConservedEdges;

use super::assessment::Assessment;

impl Assessment<'_> {
    /// A row for each match: `source`, `target` and `score`, and then each table's own columns as `source_NAME`
    /// and `target_NAME`. Their values are shared, not copied.
    ///
    /// ```
    /// use graphmate::graph::{Field, Fields, Rows};
    /// use graphmate::prelude::*;
    ///
    /// let towns = |names: [&str; 2]| Fields::new(2, vec![Field::text("town", 2, (0..).zip(names))?]);
    /// let problem = Problem::of_tables(towns(["Oslo", "Bern"])?, towns(["Berne", "Oslo"])?)?;
    /// let crossed = Alignment::from_candidates(Rows::build(2, |row, to| to.push((1 - row as u32, 1.0))), 2)?;
    /// assert_eq!(Assessment::new(problem, crossed)?.joined().joined(1), "1; 0; 1; Bern; Berne");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn joined(&self) -> Fields {
        const SOUND: &str = "each column has a row for each match";
        let (matches, graphs) = (self.alignment().matches(), self.problem().graphs());
        let nodes: [Vec<u32>; 2] =
            <(_, _)>::from_iter(matches.clone().map(|found| (found.source, found.target))).into();
        let rows = nodes[0].len();
        let ids = |side: Side| {
            let names = nodes[side].iter().map(|&node| graphs[side].name(node));
            let whole = |node| {
                graphs[side]
                    .name(node)
                    .parse()
                    .ok()
                    .filter(|n: &i64| n.to_string() == graphs[side].name(node))
            };
            // The type must not depend on which nodes were matched.
            match graphs[side].nodes().map(whole).collect::<Option<Vec<i64>>>() {
                Some(all) => Field::wholes(
                    side.to_string(),
                    rows,
                    (0..).zip(nodes[side].iter().map(|&node| all[node as usize])),
                ),
                None => Field::text(side.to_string(), rows, (0..).zip(names)),
            }
        };
        // By way of its digits, 0.9 does not become 0.8999999761581421.
        let scores = matches.map(|found| found.score.to_string().parse().unwrap_or(f64::NAN));
        let first = [ids(Side::Source), ids(Side::Target), Field::numbers("score", rows, (0..).zip(scores))];
        let mut columns = Vec::from_iter(first.map(|column| column.expect(SOUND)));
        for side in Side::BOTH {
            let own = |field: &Field| field.select(&nodes[side]).renamed(format!("{side}_{}", field.name()));
            columns.extend(self.columns(side).iter().map(own));
        }
        Fields::new(rows, columns).expect(SOUND)
    }

    /// The common subgraph: the conserved edges, between nodes named `source=target`. `None` if there are none.
    pub fn conserved(&self) -> Option<Graph> {
        let [source, target] = self.problem().graphs();
        ConservedEdges::new(self.alignment(), source, target).expect("the sizes were checked").subgraph()
    }

    /// The two graphs as one, in which an edge's weight is the number of graphs that have it. A match is a node
    /// named `source=target`, and any other node is `source=` or `=target`. Sources that share a target are
    /// one node, `a+b=target`.
    pub fn merged(&self) -> Result<Graph, ManyError> {
        let [source, target] = self.problem().graphs();
        // The targets keep their numbers, and the sources without a match follow.
        let mut alone = target.node_count() as u32..;
        let place = |node| self.partner(Side::Source, node).or_else(|| alone.next());
        let places = Vec::from_iter(source.nodes().filter_map(place));
        let count = alone.start as usize;
        let moved =
            |edge: Edge| Edge { from: places[edge.from as usize], to: places[edge.to as usize], ..edge };
        let moved = Graph::from_typed_edges(count, source.typed_edges().map(moved), source.schema())?;

        let members = |node: u32| {
            let in_target = Member::known(1, node);
            [Member::known(0, node)].into_iter().chain(target.nodes().contains(&node).then_some(in_target))
        };
        let groups = Groups::new(&[count, target.node_count()], moved.nodes().map(members));
        let merged = merged_graph(&groups.expect("each node is in one group"), &[&moved, target])?;

        let (mut names, sources) = (Names::default(), Rows::group(count, places.iter().copied().zip(0u32..)));
        for (node, sources) in (0..).zip(sources.iter()) {
            let of_sources = Vec::from_iter(sources.iter().map(|&node| source.name(node))).join("+");
            let of_target = if target.nodes().contains(&node) { target.name(node) } else { "".into() };
            let mut name = format!("{of_sources}={of_target}");
            // Names that hold an equals sign could make two nodes read the same.
            while names.find(&name).is_some() {
                name.push('\'');
            }
            names.intern(&name);
        }
        Ok(merged.with_names(names)?)
    }
}
