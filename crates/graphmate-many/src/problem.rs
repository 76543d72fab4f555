use graphmate_graph::{Attributes, Graph, Groups, Member, Part};
use graphmate_problem::{InputKind, Naming};

use crate::ManyError;

/// Several graphs, and whatever else is known of them. Each part is checked as it is added.
#[derive(Debug, Clone, PartialEq)]
pub struct ManyProblem<'a> {
    graphs: Vec<Part<'a, Graph>>,
    attributes: Vec<Attributes<'a>>,
    naming: Naming,
    anchors: Option<Groups>,
}

impl<'a> ManyProblem<'a> {
    /// The problem of finding which nodes of two or more graphs are the same.
    pub fn new(graphs: impl IntoIterator<Item = impl Into<Part<'a, Graph>>>) -> Result<Self, ManyError> {
        let graphs: Vec<_> = graphs.into_iter().map(Into::into).collect();
        if graphs.len() < 2 {
            return Err(ManyError::TooFew(graphs.len()));
        }
        let attributes = vec![Attributes::default(); graphs.len()];
        Ok(Self { graphs, attributes, naming: Naming::Ignored, anchors: None })
    }

    /// Sets the columns, features, text and kinds of each graph's nodes. Some graphs may lack what others have.
    pub fn with_attributes(self, attributes: Vec<Attributes<'a>>) -> Result<Self, ManyError> {
        if attributes.len() != self.graphs.len() {
            return Err(ManyError::OtherGraphs("attributes"));
        }
        for (graph, (known, nodes)) in attributes.iter().zip(self.sizes()).enumerate() {
            known.check(nodes).map_err(|cause| ManyError::Attributes { graph, cause })?;
        }
        let having = |has: fn(&Attributes<'_>) -> bool| -> Vec<usize> {
            (0..attributes.len()).filter(|&graph| has(&attributes[graph])).collect()
        };
        let with_features = having(|known| known.features.is_some());
        for (graphs, input) in [
            (&with_features, InputKind::Features),
            (&having(|known| known.kinds.is_some()), InputKind::Kinds),
        ] {
            if let [graph] = graphs[..] {
                return Err(ManyError::OneSided { graph, input });
            }
        }
        for two in with_features.windows(2) {
            let graphs = [two[0], two[1]];
            let widths = graphs.map(|graph| attributes[graph].features.as_ref().map_or(0, |own| own.width()));
            if widths[0] != widths[1] {
                return Err(ManyError::FeatureWidths { graphs, widths });
            }
        }
        Self { attributes, ..self }.checked_against_anchors()
    }

    /// Says what the nodes' own names count for. Without this, they count for nothing.
    pub fn with_naming(self, naming: Naming) -> Self {
        Self { naming, ..self }
    }

    /// Sets the groups that are known. Each may leave out any graphs, whose nodes can still join it.
    pub fn with_anchors(self, anchors: &Groups) -> Result<Self, ManyError> {
        let known = anchors.iter().filter(|members| members.len() > 1).map(|members| members.iter().copied());
        let fitting = Groups::new(&self.sizes(), known).map_err(|_| ManyError::OtherGraphs("anchors"))?;
        Self { anchors: Some(fitting), ..self }.checked_against_anchors()
    }

    /// The graphs.
    pub fn graphs(&self) -> Vec<&Graph> {
        self.graphs.iter().map(|graph| &**graph).collect()
    }

    /// Each graph's number of nodes.
    pub fn sizes(&self) -> Vec<usize> {
        self.graphs.iter().map(|graph| graph.node_count()).collect()
    }

    /// All that is known of each graph's nodes.
    pub fn attributes(&self) -> &[Attributes<'a>] {
        &self.attributes
    }

    /// What the nodes' own names count for.
    pub fn naming(&self) -> Naming {
        self.naming
    }

    /// The known groups of two or more nodes.
    pub fn anchors(&self) -> Option<&Groups> {
        self.anchors.as_ref()
    }

    pub(crate) fn graph(&self, graph: u32) -> &Graph {
        &self.graphs[graph as usize]
    }

    pub(crate) fn kind(&self, member: &Member) -> Option<&str> {
        self.attributes[member.graph as usize].kinds.as_ref()?.name(member.node)
    }

    fn checked_against_anchors(self) -> Result<Self, ManyError> {
        for members in self.anchors.iter().flat_map(Groups::iter) {
            let mut with_kinds = members.iter().filter_map(|member| Some((member, self.kind(member)?)));
            let Some(first) = with_kinds.next() else { continue };
            if let Some(other) = with_kinds.find(|other| other.1 != first.1) {
                return Err(ManyError::AnchoredAcrossKinds {
                    names: [first.0, other.0].map(|member| self.graph(member.graph).name(member.node).into()),
                    kinds: [first.1, other.1].map(Into::into),
                });
            }
        }
        Ok(self)
    }
}
