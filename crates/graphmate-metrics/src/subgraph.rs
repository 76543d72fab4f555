use graphmate_graph::Side::{Source, Target};
use graphmate_graph::{Edge, Graph, Names};

use crate::ConservedEdges;
use crate::relations::Partners;

impl ConservedEdges<'_> {
    /// The common subgraph, or `None` if no edge is conserved. It has a node named `source=target` for each
    /// match with a conserved edge, and those edges with the source's directions and types if they count.
    ///
    /// ```
    /// use graphmate_graph::{Alignment, Graph, Rows};
    /// use graphmate_metrics::ConservedEdges;
    ///
    /// let source = Graph::from_named_edges([("a", "b"), ("b", "c")])?;
    /// let target = Graph::from_named_edges([("x", "y"), ("x", "z")])?;
    /// let in_order = Alignment::from_candidates(Rows::build(3, |node, row| row.push((node as u32, 1.0))), 3)?;
    /// let common = ConservedEdges::new(&in_order, &source, &target)?.subgraph().unwrap();
    /// assert_eq!((common.edge_count(), common.name(0), common.name(1)), (1, "a=x".into(), "b=y".into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn subgraph(&self) -> Option<Graph> {
        let graphs = self.graphs();
        let (mut names, mut numbers) = (Names::default(), vec![0; self.images.len()]);
        for node in graphs[Source].nodes().filter(|&node| self.degree(node) > 0) {
            let mut name =
                format!("{}={}", graphs[Source].name(node), graphs[Target].name(self.images[node as usize]?));
            // Names that hold an equals sign could make two matches read the same.
            while names.find(&name).is_some() {
                name.push('\'');
            }
            numbers[node as usize] = names.intern(&name);
        }
        let is_labeled = self.partners.is_some();
        let renumbered = |edge: Edge| {
            let plain = Edge::undirected(numbers[edge.from as usize], numbers[edge.to as usize]);
            if is_labeled {
                Edge { directed: edge.directed, relation: edge.relation, ..plain }
            } else {
                plain
            }
        };
        let edges: Vec<Edge> =
            graphs[Source].typed_edges().filter(|edge| self.has(edge)).map(renumbered).collect();
        let schema =
            if is_labeled { graphs[Source].schema().with_weights(false) } else { Default::default() };
        Graph::from_typed_edges(names.len(), edges, schema).and_then(|graph| graph.with_names(names)).ok()
    }

    fn has(&self, edge: &Edge) -> bool {
        let agrees = |partners: &Partners| {
            let ([source, target], low, high) =
                (self.graphs(), edge.from.min(edge.to), edge.from.max(edge.to));
            let label = if edge.from == low { edge.label() } else { edge.label().reversed() };
            let entry = target.entry(self.images[low as usize]?, self.images[high as usize]?)?;
            // An edge without a direction can stand for only one of two that point opposite ways.
            let own = source.labels(source.entry(low, high)?);
            let at = own.binary_search(&label).ok()?;
            let up_to = |end: usize| partners.conserved([&own[..end], target.labels(entry)]);
            Some(up_to(at + 1) > up_to(at))
        };
        self.neighbors(edge.from).binary_search(&edge.to).is_ok()
            && self.partners.as_ref().is_none_or(|partners| agrees(partners) == Some(true))
    }
}
