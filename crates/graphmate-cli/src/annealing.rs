//! The options of `--method anneal`.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use graphmate::anneal::Objective;
use graphmate::methods::AlignMethod;

use crate::{Result, options};

const OBJECTIVES: [(&str, Objective); 5] = [
    ("s3", Objective::S3),
    ("ec", Objective::Ec),
    ("overlap", Objective::Overlap),
    ("product", Objective::Product),
    ("min-product", Objective::MinProduct),
];

#[derive(Args)]
#[command(next_help_heading = "With --method anneal")]
pub(crate) struct Annealing {
    /// What to optimise: S3, the conserved edges, or the sum over them of the smaller weight or of the
    /// weights' product [default: s3]
    #[arg(long, value_parser = objectives())]
    objective: Option<Objective>,
    /// Scales the number of steps [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = options::finite)]
    effort: Option<f32>,
    /// How much --prior counts against the edges, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "SHARE", value_parser = options::finite)]
    prior_weight: Option<f32>,
}

impl Annealing {
    /// The method with these options, which win over `--config`.
    pub(crate) fn apply(&self, mut method: AlignMethod) -> Result<AlignMethod> {
        if let AlignMethod::Anneal(anneal) = &mut method {
            anneal.objective = self.objective.unwrap_or(anneal.objective);
            anneal.effort = self.effort.unwrap_or(anneal.effort);
            anneal.prior_weight = self.prior_weight.unwrap_or(anneal.prior_weight);
        } else if self.objective.is_some() || self.effort.or(self.prior_weight).is_some() {
            return Err("--objective, --effort and --prior-weight need --method anneal".into());
        }
        Ok(method)
    }
}

fn objectives() -> impl TypedValueParser<Value = Objective> {
    let named = |name: String| {
        OBJECTIVES.iter().find(|known| known.0 == name).map(|known| known.1).unwrap_or_default()
    };
    PossibleValuesParser::new(OBJECTIVES.map(|known| known.0)).map(named)
}
