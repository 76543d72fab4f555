use clap::Args;

use crate::Result;
use crate::aligning::Aligning;
use crate::problem_files::TwoGraphs;

const EXAMPLES: &str = "\
Examples:
  graphmate align old.edges new.edges -o matches.tsv --report report.html
  graphmate align a.csv b.csv --anchors known.tsv --top-k 5
  graphmate align a.csv b.csv --source-text a-names.csv --target-text b-names.csv --explain
  graphmate align yeast.edges human.edges --method anneal --prior blast.tsv --conserved common.graphml
  graphmate align a.ttl b.ttl --relations relations.tsv --unmatched unmatched.tsv";

/// Find which node of one graph is which node of another
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(crate) struct Align {
    #[command(flatten)]
    graphs: TwoGraphs,
    #[command(flatten)]
    aligning: Aligning,
}

impl Align {
    pub(crate) fn run(self) -> Result {
        self.aligning.run(self.graphs.job())
    }
}
