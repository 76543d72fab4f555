use clap::Args;
use graphmate::io::Content;
use graphmate::methods::AlignMethod;

use crate::options::Common;
use crate::problem_files::TwoGraphs;
use crate::session::Session;
use crate::{Result, methods};

const EXAMPLES: &str = "\
Examples:
  graphmate compare old.edges new.edges --truth truth.tsv
  graphmate compare a.csv b.csv --anchors known.tsv --truth test.tsv --methods belief,parrot

Each method gets the inputs that it can use, and all are scored on the same pairs.";

/// Run every aligner that fits the inputs, and list their accuracy and time
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compare {
    #[command(flatten)]
    graphs: TwoGraphs,
    /// The aligners, separated by commas [default: all]
    #[arg(long, value_parser = methods::by_name(), value_name = "NAMES", value_delimiter = ',')]
    methods: Vec<AlignMethod>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    common: Common,
}

impl Compare {
    pub(crate) fn run(self) -> Result {
        let job = self.graphs.job();
        let session = Session::start(&self.common, Content::Table, job.paths())?;
        let methods = if self.methods.is_empty() { AlignMethod::all() } else { self.methods };
        let comparison = job.compare(methods, self.seed, &session.reader, &session.progress)?;
        comparison.write(session.output())?;
        session.finish(&comparison.summary())
    }
}
