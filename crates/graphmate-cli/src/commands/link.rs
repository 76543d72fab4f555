use std::path::PathBuf;

use clap::Args;
use graphmate::jobs::AlignJob;

use crate::Result;
use crate::aligning::Aligning;
use crate::problem_files::ProblemFiles;

const EXAMPLES: &str = "\
Examples:
  graphmate link customers.csv accounts.csv --min-score 0.5 --joined linked.csv --report report.html
  graphmate link orders.parquet register.parquet --many-to-one --field country:equal --field notes:ignore
  graphmate link a.csv b.csv --source-edges a-calls.csv --target-edges b-calls.csv --explain";

/// Find which row of one table is which row of another
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(crate) struct Link {
    /// A table with a record a row: CSV, TSV, Excel, Parquet or Arrow; - is standard input
    source: PathBuf,
    /// The table in which to find the source's rows
    target: PathBuf,
    /// Relations between the source's rows, in any format that `align` reads
    #[arg(long, value_name = "GRAPH", requires = "target_edges")]
    source_edges: Option<PathBuf>,
    /// Relations between the target's rows
    #[arg(long, value_name = "GRAPH", requires = "source_edges")]
    target_edges: Option<PathBuf>,
    #[command(flatten)]
    files: ProblemFiles,
    #[command(flatten)]
    aligning: Aligning,
}

impl Link {
    pub(crate) fn run(self) -> Result {
        let mut job = self.files.added_to(AlignJob::link(self.source, self.target));
        for (files, edges) in job.files.graphs.iter_mut().zip([self.source_edges, self.target_edges]) {
            files.graph = edges.unwrap_or_default();
        }
        self.aligning.run(job)
    }
}
