use std::fmt;

use crate::{AlignError, Problem};

/// Something in a [`Problem`] beyond which nodes are joined.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// Node features.
    Features,
    /// Pairs that are known to match.
    Anchors,
    /// Similarities from outside the graphs.
    Prior,
    /// Pairs that are known not to match, and nodes that are known to have no counterpart.
    Forbidden,
    /// The nodes' kinds.
    Kinds,
    /// The nodes' text.
    Text,
    /// The nodes' own names.
    Names,
    /// Edge weights.
    Weights,
    /// The edges' directions, types and signs.
    EdgeLabels,
    /// The nodes' typed columns, with any rules for them.
    Fields,
    /// Several source nodes may have one target.
    ManyToOne,
}

impl InputKind {
    /// Every input.
    pub const ALL: &[Self] = &[
        Self::Features,
        Self::Anchors,
        Self::Prior,
        Self::Forbidden,
        Self::Kinds,
        Self::Text,
        Self::Names,
        Self::Weights,
        Self::EdgeLabels,
        Self::Fields,
        Self::ManyToOne,
    ];

    /// Whether it comes with a graph. A method that cannot use such an input ignores it, and refuses the others.
    pub fn is_part_of_graph(self) -> bool {
        matches!(self, Self::Weights | Self::EdgeLabels)
    }
}

impl fmt::Display for InputKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Features => "features",
            Self::Anchors => "anchors",
            Self::Prior => "a prior",
            Self::Forbidden => "forbidden pairs",
            Self::Kinds => "kinds",
            Self::Text => "text",
            Self::Names => "names",
            Self::Weights => "edge weights",
            Self::EdgeLabels => "edge directions, types and signs",
            Self::Fields => "columns",
            Self::ManyToOne => "many-to-one matching",
        })
    }
}

/// What a method cannot do without.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Need {
    /// The two graphs are enough.
    #[default]
    Nothing,
    /// At least one anchor.
    Anchors,
    /// At least one anchor, or a prior.
    AnchorsOrPrior,
}

/// What a method needs, and what it can use. The default is a method of the bare graphs.
///
/// ```
/// use graphmate_problem::{InputKind, Inputs, Need};
///
/// let inputs = Inputs::of(&[InputKind::Anchors, InputKind::Weights]).needing(Need::Anchors);
/// assert!(inputs.uses(InputKind::Weights) && !inputs.uses(InputKind::Prior));
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inputs {
    /// What it cannot do without.
    pub needs: Need,
    /// Whether it uses features.
    pub features: bool,
    /// Whether it uses anchors.
    pub anchors: bool,
    /// Whether it uses a prior.
    pub prior: bool,
    /// Whether it uses forbidden pairs.
    pub forbidden: bool,
    /// Whether it uses the nodes' kinds.
    pub kinds: bool,
    /// Whether it uses the nodes' text.
    pub text: bool,
    /// Whether it uses the nodes' own names.
    pub names: bool,
    /// Whether it uses edge weights. If not, it takes a weighted graph as an unweighted one.
    pub weights: bool,
    /// Whether it uses the edges' directions, types and signs. If not, it takes the graphs as plain ones.
    pub labels: bool,
    /// Whether it uses the nodes' typed columns.
    pub fields: bool,
    /// Whether it can match several source nodes to one target.
    pub many_to_one: bool,
}

impl Inputs {
    /// A method that can use these inputs, and needs none of them.
    pub fn of(inputs: &[InputKind]) -> Self {
        inputs.iter().fold(Self::default(), |all, &input| all.using(input, true))
    }

    /// Says what the method cannot do without.
    pub fn needing(self, needs: Need) -> Self {
        Self { needs, ..self }
    }

    /// Says whether the method can use an input.
    pub fn using(mut self, input: InputKind, used: bool) -> Self {
        *self.field(input) = used;
        self
    }

    /// Whether the method can use an input.
    pub fn uses(mut self, input: InputKind) -> bool {
        *self.field(input)
    }

    fn field(&mut self, input: InputKind) -> &mut bool {
        match input {
            InputKind::Features => &mut self.features,
            InputKind::Anchors => &mut self.anchors,
            InputKind::Prior => &mut self.prior,
            InputKind::Forbidden => &mut self.forbidden,
            InputKind::Kinds => &mut self.kinds,
            InputKind::Text => &mut self.text,
            InputKind::Names => &mut self.names,
            InputKind::Weights => &mut self.weights,
            InputKind::EdgeLabels => &mut self.labels,
            InputKind::Fields => &mut self.fields,
            InputKind::ManyToOne => &mut self.many_to_one,
        }
    }

    /// The inputs that a problem has and the method cannot use.
    pub fn unused(self, problem: &Problem<'_>) -> impl Iterator<Item = InputKind> {
        InputKind::ALL.iter().copied().filter(move |&input| problem.has(input) && !self.uses(input))
    }

    /// An error that names `method` if the problem lacks an input or has one too many.
    pub fn check(&self, method: &str, problem: &Problem<'_>) -> Result<(), AlignError> {
        let (anchors, prior) = (problem.has(InputKind::Anchors), problem.has(InputKind::Prior));
        let missing = |needs| Err(AlignError::MissingInput { method: method.into(), needs });
        match self.needs {
            Need::Anchors if !anchors => return missing("anchors"),
            Need::AnchorsOrPrior if !anchors && !prior => return missing("anchors or a prior"),
            _ => {}
        }
        match self.unused(problem).find(|input| !input.is_part_of_graph()) {
            Some(input) => Err(AlignError::UnusableInput { method: method.into(), input }),
            None => Ok(()),
        }
    }
}
