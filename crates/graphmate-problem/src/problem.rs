use std::collections::HashSet;

use graphmate_graph::{
    Attributes, Cardinality, Features, Fields, Graph, Kinds, Part, Side, SparseMatrix, Text,
};

use crate::{AlignError, Answer, FieldRule, InputKind, Inputs};

/// What the nodes' own names say about which is which.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Naming {
    /// Nothing.
    #[default]
    Ignored,
    /// Equal names are evidence, unless they are serial. IRIs are compared as text, if the nodes have no other.
    Equal,
    /// Names are compared as text. Of a URI, the last part counts.
    Text,
}

/// Two graphs, and whatever else is known of them. Each part is checked as it is added.
///
/// A part may be borrowed or given away. A problem that borrows nothing is a `Problem<'static>`. Cloning
/// one copies only its lists of pairs.
///
/// ```
/// use graphmate_graph::generate;
/// use graphmate_problem::Problem;
///
/// let (ring, path) = (generate::cycle(5)?, generate::path(4)?);
/// let borrowing = Problem::new(&ring, &path).with_anchors(&[(0, 3)])?;
/// assert_eq!(borrowing.sizes(), [5, 4]);
/// let owning: Problem<'static> = Problem::new(ring, path);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Problem<'a> {
    graphs: [Part<'a, Graph>; 2],
    attributes: [Attributes<'a>; 2],
    naming: Naming,
    cardinality: Cardinality,
    field_rules: Vec<FieldRule>,
    anchors: Vec<(u32, u32)>,
    forbidden: Vec<(u32, u32)>,
    answers: Vec<Answer>,
    prior: Option<Part<'a, SparseMatrix>>,
}

impl<'a> Problem<'a> {
    /// The problem of finding each source node in the target graph.
    pub fn new(source: impl Into<Part<'a, Graph>>, target: impl Into<Part<'a, Graph>>) -> Self {
        Self {
            graphs: [source.into(), target.into()],
            attributes: Default::default(),
            naming: Naming::Ignored,
            cardinality: Cardinality::OneToOne,
            field_rules: Vec::new(),
            anchors: Vec::new(),
            forbidden: Vec::new(),
            answers: Vec::new(),
            prior: None,
        }
    }

    /// The problem of linking two tables: their rows are the nodes, and there are no edges.
    pub fn of_tables(
        source: impl Into<Part<'a, Fields>>,
        target: impl Into<Part<'a, Fields>>,
    ) -> Result<Self, AlignError> {
        let (source, target) = (source.into(), target.into());
        let rows = |table: &Fields| Graph::from_edges(table.node_count(), [(0, 0); 0]);
        Self::new(rows(&source)?, rows(&target)?).with_fields(source, target)
    }

    /// Sets all that is known of each graph's nodes. An attribute that one side lacks is not used.
    pub fn with_attributes(self, source: Attributes<'a>, target: Attributes<'a>) -> Result<Self, AlignError> {
        let problem = Self { attributes: [source, target], ..self };
        for side in Side::BOTH {
            let checked = problem.attributes[side].check(problem.sizes()[side]);
            checked.map_err(|cause| AlignError::Attributes { side, cause })?;
        }
        match problem.features().map(|both| both.map(Features::width)) {
            Some(widths @ [source, target]) if source != target => Err(AlignError::FeatureWidths(widths)),
            _ => problem.checked_against_anchors(),
        }
    }

    /// Adds a table of columns for each side. The two need not have the same columns.
    pub fn with_fields(
        self,
        source: impl Into<Part<'a, Fields>>,
        target: impl Into<Part<'a, Fields>>,
    ) -> Result<Self, AlignError> {
        let [of_source, of_target] = self.attributes.clone();
        self.with_attributes(of_source.with_fields(source), of_target.with_fields(target))
    }

    /// Says how some columns are to be paired and compared. The aligner checks the rules against the columns.
    pub fn with_field_rules(self, field_rules: Vec<FieldRule>) -> Self {
        Self { field_rules, ..self }
    }

    /// Says whether several source nodes may have one target. Do so before giving anchors that share one.
    pub fn with_cardinality(mut self, cardinality: Cardinality) -> Result<Self, AlignError> {
        let anchors = std::mem::take(&mut self.anchors);
        Self { cardinality, ..self }.with_anchors(&anchors)
    }

    /// Adds features: one row a node, and the same columns on both sides.
    pub fn with_features(
        self,
        source: impl Into<Part<'a, Features>>,
        target: impl Into<Part<'a, Features>>,
    ) -> Result<Self, AlignError> {
        let [of_source, of_target] = self.attributes.clone();
        self.with_attributes(of_source.with_features(source), of_target.with_features(target))
    }

    /// Adds the nodes' names, titles or other text.
    pub fn with_text(
        self,
        source: impl Into<Part<'a, Text>>,
        target: impl Into<Part<'a, Text>>,
    ) -> Result<Self, AlignError> {
        let [of_source, of_target] = self.attributes.clone();
        self.with_attributes(of_source.with_text(source), of_target.with_text(target))
    }

    /// Adds the nodes' kinds. A node is then matched only within its kind.
    pub fn with_kinds(
        self,
        source: impl Into<Part<'a, Kinds>>,
        target: impl Into<Part<'a, Kinds>>,
    ) -> Result<Self, AlignError> {
        let [of_source, of_target] = self.attributes.clone();
        self.with_attributes(of_source.with_kinds(source), of_target.with_kinds(target))
    }

    /// Says what the nodes' own names count for. Without this, they count for nothing.
    pub fn with_naming(self, naming: Naming) -> Self {
        Self { naming, ..self }
    }

    /// Sets the `(source, target)` pairs that are known to match, in any order. A pair may be repeated.
    pub fn with_anchors(self, anchors: &[(u32, u32)]) -> Result<Self, AlignError> {
        let anchors = self.distinct_pairs(anchors)?;
        let is_limited = |side: &Side| *side == Side::Source || self.cardinality == Cardinality::OneToOne;
        for side in Side::BOTH.into_iter().filter(is_limited) {
            let graph = &self.graphs[side];
            let mut anchored = vec![false; graph.node_count()];
            for node in anchors.iter().map(|&(source, target)| [source, target][side]) {
                if std::mem::replace(&mut anchored[node as usize], true) {
                    return Err(AlignError::AnchoredTwice { side, name: graph.name(node).into_owned() });
                }
            }
        }
        Self { anchors, ..self }.checked_against_anchors()
    }

    /// Sets the `(source, target)` pairs that are known not to match, in any order.
    pub fn with_forbidden(self, forbidden: &[(u32, u32)]) -> Result<Self, AlignError> {
        Self { forbidden: self.distinct_pairs(forbidden)?, ..self }.checked_against_anchors()
    }

    /// Adds what people have answered, after any anchors and forbidden pairs. A yes is one more anchor, a no one
    /// more forbidden pair, and a node without a counterpart is forbidden every partner.
    pub fn with_answers(mut self, answers: &[Answer]) -> Result<Self, AlignError> {
        let (mut anchors, mut forbidden) = (std::mem::take(&mut self.anchors), self.forbidden.clone());
        for &answer in answers {
            match answer {
                Answer::Yes(source, target) => anchors.push((source, target)),
                Answer::No(source, target) => forbidden.push((source, target)),
                Answer::None(side, node) if node as usize >= self.sizes()[side] => {
                    return Err(AlignError::UnknownNode { side, node, nodes: self.sizes()[side] });
                }
                Answer::None(..) => {}
            }
        }
        let mut seen: HashSet<Answer> = self.answers.iter().copied().collect();
        self.answers.extend(answers.iter().filter(|&&answer| seen.insert(answer)));
        self.with_forbidden(&forbidden)?.with_anchors(&anchors)
    }

    /// Adds similarities on any non-negative scale: a row for each source node, a column for each target.
    pub fn with_prior(self, prior: impl Into<Part<'a, SparseMatrix>>) -> Result<Self, AlignError> {
        let prior = prior.into();
        let (found, nodes) = ([prior.rows(), prior.cols()], self.sizes());
        if found != nodes {
            return Err(AlignError::PriorShape { found, nodes });
        }
        let mut similarities = prior.entries().items().iter().map(|&(_, similarity)| similarity);
        match similarities.find(|similarity| !(*similarity >= 0.0 && similarity.is_finite())) {
            Some(similarity) => Err(AlignError::BadPrior(similarity)),
            None => Ok(Self { prior: Some(prior), ..self }),
        }
    }

    /// The same problem without the parts that a method would refuse.
    pub fn limited_to(&self, inputs: Inputs) -> Self {
        let mut problem = self.clone();
        for attributes in &mut problem.attributes {
            attributes.fields.take_if(|_| !inputs.uses(InputKind::Fields));
            attributes.features.take_if(|_| !inputs.uses(InputKind::Features));
            attributes.text.take_if(|_| !inputs.uses(InputKind::Text));
            attributes.kinds.take_if(|_| !inputs.uses(InputKind::Kinds));
        }
        problem.field_rules.retain(|_| inputs.uses(InputKind::Fields));
        if !inputs.uses(InputKind::ManyToOne) && problem.cardinality == Cardinality::ManyToOne {
            problem.cardinality = Cardinality::OneToOne;
            let mut taken = vec![false; self.sizes()[Side::Target]];
            problem.anchors.retain(|anchor| !std::mem::replace(&mut taken[anchor.1 as usize], true));
        }
        problem.prior.take_if(|_| !inputs.uses(InputKind::Prior));
        problem.anchors.retain(|_| inputs.uses(InputKind::Anchors));
        problem.forbidden.retain(|_| inputs.uses(InputKind::Forbidden));
        problem.answers.retain(|answer| {
            inputs.uses(if matches!(answer, Answer::Yes(..)) {
                InputKind::Anchors
            } else {
                InputKind::Forbidden
            })
        });
        problem.with_naming(if inputs.uses(InputKind::Names) { self.naming } else { Naming::Ignored })
    }

    /// The same problem, with graphs whose edges have no types.
    pub fn untyped(&self) -> Self {
        Self { graphs: self.graphs().map(|graph| graph.clone().untyped().into()), ..self.clone() }
    }

    /// The same problem, with a copy of whatever it borrowed.
    pub fn into_owned(self) -> Problem<'static> {
        Problem {
            graphs: self.graphs.map(Part::into_owned),
            attributes: self.attributes.map(Attributes::into_owned),
            naming: self.naming,
            cardinality: self.cardinality,
            field_rules: self.field_rules,
            anchors: self.anchors,
            forbidden: self.forbidden,
            answers: self.answers,
            prior: self.prior.map(Part::into_owned),
        }
    }

    /// Whether the problem has an input.
    pub fn has(&self, input: InputKind) -> bool {
        match input {
            InputKind::Features => self.features().is_some(),
            InputKind::Fields => self.fields().is_some() || !self.field_rules.is_empty(),
            InputKind::ManyToOne => self.cardinality == Cardinality::ManyToOne,
            InputKind::Anchors => !self.anchors.is_empty(),
            InputKind::Prior => self.prior.is_some(),
            InputKind::Forbidden => !self.forbidden.is_empty() || self.without_counterpart().is_some(),
            InputKind::Kinds => self.kinds().is_some(),
            InputKind::Text => self.text().is_some(),
            InputKind::Names => self.naming != Naming::Ignored,
            InputKind::Weights => self.graphs.iter().any(|graph| graph.is_weighted()),
            InputKind::EdgeLabels => self.graphs.iter().any(|graph| !graph.is_plain()),
        }
    }

    /// The source and the target graph.
    pub fn graphs(&self) -> [&Graph; 2] {
        self.graphs.each_ref().map(|graph| &**graph)
    }

    /// The numbers of source and target nodes.
    pub fn sizes(&self) -> [usize; 2] {
        self.graphs().map(Graph::node_count)
    }

    /// All that is known of the source's and of the target's nodes.
    pub fn attributes(&self) -> &[Attributes<'a>; 2] {
        &self.attributes
    }

    /// The source's and the target's columns, if both sides have some.
    pub fn fields(&self) -> Option<[&Fields; 2]> {
        both(self.attributes.each_ref().map(|attributes| attributes.fields.as_deref()))
    }

    /// The rules for the columns.
    pub fn field_rules(&self) -> &[FieldRule] {
        &self.field_rules
    }

    /// Whether several source nodes may have one target.
    pub fn cardinality(&self) -> Cardinality {
        self.cardinality
    }

    /// The source and the target features, if both sides have them.
    pub fn features(&self) -> Option<[&Features; 2]> {
        both(self.attributes.each_ref().map(|attributes| attributes.features.as_deref()))
    }

    /// The source and the target text, if both sides have it.
    pub fn text(&self) -> Option<[&Text; 2]> {
        both(self.attributes.each_ref().map(|attributes| attributes.text.as_deref()))
    }

    /// The source and the target kinds, if both sides have them.
    pub fn kinds(&self) -> Option<[&Kinds; 2]> {
        both(self.attributes.each_ref().map(|attributes| attributes.kinds.as_deref()))
    }

    /// What the nodes' own names count for.
    pub fn naming(&self) -> Naming {
        self.naming
    }

    /// The distinct anchors, by source node.
    pub fn anchors(&self) -> &[(u32, u32)] {
        &self.anchors
    }

    /// The distinct forbidden pairs, by source node and then by target node.
    pub fn forbidden(&self) -> &[(u32, u32)] {
        &self.forbidden
    }

    /// The distinct answers, in the order given.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// For each side, whether each node is known to have no counterpart, if any is. It takes O(nodes).
    pub fn without_counterpart(&self) -> Option<[Vec<bool>; 2]> {
        let mut flags = None;
        for answer in &self.answers {
            if let &Answer::None(side, node) = answer {
                flags.get_or_insert_with(|| self.sizes().map(|size| vec![false; size]))[side]
                    [node as usize] = true;
            }
        }
        flags
    }

    /// The prior.
    pub fn prior(&self) -> Option<&SparseMatrix> {
        self.prior.as_deref()
    }

    fn distinct_pairs(&self, pairs: &[(u32, u32)]) -> Result<Vec<(u32, u32)>, AlignError> {
        for side in Side::BOTH {
            let (last, nodes) = (pairs.iter().map(|&(a, b)| [a, b][side]).max(), self.sizes()[side]);
            if let Some(node) = last.filter(|&node| node as usize >= nodes) {
                return Err(AlignError::UnknownNode { side, node, nodes });
            }
        }
        let mut pairs = pairs.to_vec();
        pairs.sort_unstable();
        pairs.dedup();
        Ok(pairs)
    }

    /// An error if an anchor is forbidden, joins two kinds, or has a node without a counterpart.
    fn checked_against_anchors(self) -> Result<Self, AlignError> {
        let alone = self.without_counterpart();
        for &(source, target) in &self.anchors {
            let kinds = self.kinds().and_then(|[a, b]| a.name(source).zip(b.name(target)));
            let conflict = match kinds {
                Some((a, b)) if a != b => format!("their kinds are {a:?} and {b:?}"),
                _ if self.forbidden.binary_search(&(source, target)).is_ok() => {
                    "the pair is forbidden".into()
                }
                _ if alone.as_ref().is_some_and(|[a, b]| a[source as usize] || b[target as usize]) => {
                    "an answer says that one of them has no counterpart".into()
                }
                _ => continue,
            };
            let names = Side::BOTH.map(|side| self.graphs[side].name([source, target][side]).into_owned());
            return Err(AlignError::AnchorRuledOut { names, conflict });
        }
        Ok(self)
    }
}

fn both<T>([source, target]: [Option<T>; 2]) -> Option<[T; 2]> {
    Some([source?, target?])
}
