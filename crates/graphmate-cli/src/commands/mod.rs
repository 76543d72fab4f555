//! One module a command.

mod align;
mod align_many;
mod classify;
mod coarsen;
mod compare;
mod completions;
mod embed;
mod evaluate;
mod info;
mod link;
mod perturb;
mod similarity;

use clap::Subcommand;

use crate::Result;

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub(crate) enum Command {
    Align(align::Align),
    Link(link::Link),
    AlignMany(align_many::AlignMany),
    Evaluate(evaluate::Evaluate),
    Coarsen(coarsen::Coarsen),
    Similarity(similarity::Similarity),
    Classify(classify::Classify),
    Compare(compare::Compare),
    Embed(embed::Embed),
    Perturb(perturb::Perturb),
    Info(info::Info),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self) -> Result {
        match self {
            Self::Align(command) => command.run(),
            Self::Link(command) => command.run(),
            Self::AlignMany(command) => command.run(),
            Self::Evaluate(command) => command.run(),
            Self::Coarsen(command) => command.run(),
            Self::Similarity(command) => command.run(),
            Self::Classify(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Embed(command) => command.run(),
            Self::Perturb(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
