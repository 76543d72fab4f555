//! Every feature on graphs of several shapes, through the library and the command line, at a usual size
//! and at ten times that.

mod jobs;
mod shapes;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::{Parser, ValueEnum};
use graphmate::prelude::*;
use graphmate_benches::{Result, Table, measure};
use jobs::Job;
use shapes::{Case, Shape};

#[derive(Parser)]
struct Arguments {
    /// The jobs to run, if not all.
    #[arg(long, value_delimiter = ',')]
    jobs: Vec<String>,
    /// The shapes to run, if not all.
    #[arg(long, value_delimiter = ',')]
    shapes: Vec<Shape>,
    /// A large web graph, whose first nodes make the shape `crawl`.
    #[arg(long)]
    crawl: Option<PathBuf>,
    /// Multiplies each job's usual size.
    #[arg(long, default_value_t = 1)]
    scale: usize,
    /// Leaves the command line out.
    #[arg(long)]
    library_only: bool,
}

fn main() -> Result {
    let mut arguments = Arguments::parse();
    let crawl = arguments.crawl.as_ref().map(read_graph).transpose()?;
    if arguments.shapes.is_empty() {
        let all = Shape::value_variants().iter().copied();
        arguments.shapes = all.filter(|&shape| shape != Shape::Crawl || crawl.is_some()).collect();
    }
    let mut jobs = jobs::all()?;
    if let Some(unknown) = arguments.jobs.iter().find(|name| jobs.iter().all(|job| job.name != **name)) {
        return Err(format!("there is no job {unknown:?}").into());
    }
    jobs.retain(|job| arguments.jobs.is_empty() || arguments.jobs.contains(&job.name));
    let program = std::env::current_exe()?.with_file_name("graphmate");
    let program = (!arguments.library_only).then_some(program.as_path());

    let table = Table::new(["Job", "Shape", "Nodes", "Library s", "Growth", "Command s", "Peak MB"]);
    for job in &jobs {
        for &shape in &arguments.shapes {
            let nodes = job.usual_nodes * arguments.scale;
            let time = |nodes| time(job, &Case::new(shape, nodes, crawl.as_ref())?, program);
            let (small, large) = (time(nodes)?, time(10 * nodes)?);
            let both = |small: f64, large: f64| format!("{small:.3} / {large:.2}");
            table.row([
                job.name.clone(),
                format!("{shape:?}"),
                nodes.to_string(),
                both(small.library, large.library),
                format!("{:.0}x", large.library / small.library),
                small.command.zip(large.command).map_or(String::new(), |(small, large)| both(small, large)),
                large.peak_mb.map_or(String::new(), |peak| format!("{peak:.0}")),
            ]);
        }
    }
    Ok(())
}

/// Seconds on the clock, and the library's peak memory with the inputs.
struct Times {
    library: f64,
    command: Option<f64>,
    peak_mb: Option<f64>,
}

fn time(job: &Job, case: &Case, program: Option<&Path>) -> Result<Times> {
    let (result, cost) = measure(|| (job.call)(case));
    result?;
    let command = program.map(|program| time_command(job, case, program)).transpose()?;
    Ok(Times { library: cost.wall_seconds, command, peak_mb: cost.peak_mb })
}

fn time_command(job: &Job, case: &Case, program: &Path) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    case.write(folder.path())?;
    let mut command = Command::new(program);
    command.args((job.command)(case).split_whitespace()).arg("--quiet");
    let start = Instant::now();
    let status = command.current_dir(&folder).stdout(Stdio::null()).status();
    match status.map_err(|error| format!("{}: {error}", program.display()))? {
        status if status.success() => Ok(start.elapsed().as_secs_f64()),
        status => Err(format!("{} ended with {status}", job.name).into()),
    }
}
