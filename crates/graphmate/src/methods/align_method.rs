use std::str::FromStr;

use graphmate_align::anchored::{Bright, Final, IsoRank, NextAlign, Parrot};
use graphmate_align::landmark::Regal;
use graphmate_align::trained::{Faros, GAlign, TrainedAligner};
use graphmate_align::{AlignError, Aligner, Belief, Inputs, Learned, Problem};
use graphmate_anneal::Anneal;
use graphmate_graph::{Alignment, Observer};

use super::learner::Learner;
use super::{MethodError, Parameters};

/// Any of graphmate's aligners with its parameters. `parse` gives the one of a name, with its defaults.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum AlignMethod {
    /// The default aligner.
    Belief(Belief),
    /// The annealer.
    Anneal(Anneal),
    /// FAROS.
    Faros(Faros),
    /// GAlign.
    GAlign(GAlign),
    /// REGAL or MU3S.
    Regal(Regal),
    /// IsoRank.
    IsoRank(IsoRank),
    /// FINAL.
    Final(Final),
    /// BRIGHT.
    Bright(Bright),
    /// NeXtAlign.
    NextAlign(NextAlign),
    /// PARROT.
    Parrot(Parrot),
    /// What FAROS or GAlign learned. Only its seed and its number of candidates can still be changed.
    Trained(TrainedAligner),
    /// The default aligner, with what it learned in an earlier run. It compares the columns as it did then.
    Resumed(Belief, Box<Learned>),
}

/// Evaluates one expression on a method's parameters, whichever they are, and another on a trained model.
macro_rules! on_each {
    ($method:expr, $parameters:ident => $body:expr, $model:ident => $trained:expr) => {
        match $method {
            AlignMethod::Belief($parameters) | AlignMethod::Resumed($parameters, _) => $body,
            AlignMethod::Anneal($parameters) => $body,
            AlignMethod::Faros($parameters) => $body,
            AlignMethod::GAlign($parameters) => $body,
            AlignMethod::Regal($parameters) => $body,
            AlignMethod::IsoRank($parameters) => $body,
            AlignMethod::Final($parameters) => $body,
            AlignMethod::Bright($parameters) => $body,
            AlignMethod::NextAlign($parameters) => $body,
            AlignMethod::Parrot($parameters) => $body,
            AlignMethod::Trained($model) => $trained,
        }
    };
}

impl AlignMethod {
    /// Every method with its defaults and a line about it, the default first.
    pub fn catalog() -> Vec<(Self, &'static str)> {
        vec![
            (Self::default(), "Uses any inputs, in linear memory, and gives probabilities"),
            (Self::Anneal(Anneal::default()), "Matches the whole smaller graph so that the most edges fit"),
            (Self::Faros(Faros::default()), "A network trained on coarsened graphs; best with features"),
            (Self::GAlign(GAlign::default()), "A network trained on the full graphs; best with features"),
            (
                Self::Regal(Regal::mu3s()),
                "REGAL with two more measures of a node and landmarks from node2vec",
            ),
            (
                Self::Regal(Regal::default()),
                "Compares the degrees around each node; for near-identical graphs",
            ),
            (Self::IsoRank(IsoRank::default()), "Spreads anchors or a prior along the edges"),
            (Self::Final(Final::default()), "IsoRank guided by features; needs anchors or a prior"),
            (Self::Bright(Bright::default()), "Learns from the distances to the anchors"),
            (Self::NextAlign(NextAlign::default()), "A network over the graphs merged at the anchors"),
            (Self::Parrot(Parrot::default()), "Optimal transport from the distances to the anchors"),
        ]
    }

    /// The methods of the [`catalog`](Self::catalog).
    pub fn all() -> Vec<Self> {
        Self::catalog().into_iter().map(|(method, _)| method).collect()
    }

    /// The same method with some of its parameters changed.
    pub fn with_parameters(mut self, changes: &Parameters) -> Result<Self, MethodError> {
        on_each!(
            &mut self,
            parameters => *parameters = changes.apply(parameters)?,
            model => if let Some(seed) = changes.seed_alone()? {
                *model = model.clone().with_seed(seed);
            }
        );
        Ok(self)
    }

    /// The same method, keeping at least this many candidates for each node. It never keeps fewer than it
    /// did, since the matching is chosen among them and should not suffer when few are wanted.
    pub fn ranking_at_least(mut self, top_k: usize) -> Self {
        on_each!(
            &mut self,
            parameters => parameters.top_k = parameters.top_k.max(top_k),
            model => *model = model.clone().with_top_k(model.top_k().max(top_k))
        );
        self
    }

    /// An error unless the method has a model to [train](Self::train_with).
    pub fn check_trainable(&self) -> Result<(), MethodError> {
        match self {
            Self::Faros(_) | Self::GAlign(_) => Ok(()),
            _ => Err(MethodError::NoModel(self.name().into())),
        }
    }

    /// Trains a model, which aligns this pair as the method would, and can be saved to align others.
    pub fn train_with(
        &self,
        problem: &Problem<'_>,
        observer: &dyn Observer,
    ) -> Result<TrainedAligner, AlignError> {
        match self {
            Self::Faros(method) => method.train_with(problem, observer),
            Self::GAlign(method) => method.train_with(problem, observer),
            _ => Err(AlignError::Other(MethodError::NoModel(self.name().into()).into())),
        }
    }

    fn aligner(&self) -> &dyn Aligner {
        on_each!(self, parameters => parameters, model => model)
    }
}

impl Default for AlignMethod {
    fn default() -> Self {
        Self::Belief(Belief::default())
    }
}

impl FromStr for AlignMethod {
    type Err = MethodError;

    fn from_str(name: &str) -> Result<Self, MethodError> {
        Self::all().into_iter().find(|method| method.name() == name).ok_or_else(|| MethodError::UnknownName {
            name: name.into(),
            known: Self::all().iter().map(|method| method.name().into()).collect(),
        })
    }
}

impl Aligner for AlignMethod {
    fn name(&self) -> &str {
        self.aligner().name()
    }

    fn inputs(&self) -> Inputs {
        self.aligner().inputs()
    }

    fn solve(&self, problem: &Problem<'_>, observer: &dyn Observer) -> Result<Alignment, AlignError> {
        match self {
            Self::Resumed(method, learned) => {
                Learner::new(method, Learned::clone(learned)).solve(problem, observer)
            }
            _ => self.aligner().solve(problem, observer),
        }
    }
}
