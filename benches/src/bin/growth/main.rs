//! Every feature on graphs of several shapes, through the library and the command line, at a usual size
//! and at ten times that.

mod jobs;
mod shapes;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::{Parser, ValueEnum};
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
    /// Prints this `JOB,SHAPE` alone. Each row runs in a process of its own, to get its own peak.
    #[arg(long, hide = true, value_delimiter = ',')]
    row: Vec<String>,
}

fn main() -> Result {
    let (arguments, jobs) = (Arguments::parse(), jobs::all()?);
    let job =
        |name: &String| jobs.iter().find(|job| job.name == *name).ok_or(format!("there is no job {name:?}"));
    if let [name, shape] = &arguments.row[..] {
        return print_row(job(name)?, Shape::from_str(shape, true)?, &arguments);
    }
    let chosen = match arguments.jobs.is_empty() {
        true => jobs.iter().collect(),
        false => arguments.jobs.iter().map(job).collect::<std::result::Result<Vec<_>, _>>()?,
    };
    let is_chosen = |shape: &&Shape| match arguments.shapes.is_empty() {
        true => **shape != Shape::Crawl || arguments.crawl.is_some(),
        false => arguments.shapes.contains(shape),
    };
    let table = Table::new(["Job", "Shape", "Nodes", "Library s", "Growth", "Command s", "Peak MB"]);
    for job in chosen {
        for shape in Shape::value_variants().iter().filter(is_chosen) {
            let mut command = Command::new(std::env::current_exe()?);
            command.args(std::env::args_os().skip(1)).arg(format!("--row={},{shape:?}", job.name));
            let output = command.stderr(Stdio::inherit()).output()?;
            if !output.status.success() {
                return Err(format!("{} failed on {shape:?}", job.name).into());
            }
            table.row(String::from_utf8(output.stdout)?.lines());
        }
    }
    Ok(())
}

/// Prints a line for each cell.
fn print_row(job: &Job, shape: Shape, arguments: &Arguments) -> Result {
    let program = std::env::current_exe()?.with_file_name("graphmate");
    let program = (!arguments.library_only).then_some(program.as_path());
    let nodes = job.usual_nodes * arguments.scale;
    let time = |nodes| time(job, &Case::new(shape, nodes, arguments.crawl.as_deref())?, program);
    let (small, large) = (time(nodes)?, time(10 * nodes)?);
    let both = |small: f64, large: f64| format!("{small:.3} / {large:.2}");
    let cells = [
        job.name.clone(),
        format!("{shape:?}"),
        nodes.to_string(),
        both(small.library, large.library),
        format!("{:.0}x", large.library / small.library),
        small.command.zip(large.command).map_or(String::new(), |(small, large)| both(small, large)),
        small
            .peak_mb
            .zip(large.peak_mb)
            .map_or(String::new(), |(small, large)| format!("{small:.0} / {large:.0}")),
    ];
    println!("{}", cells.join("\n"));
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
