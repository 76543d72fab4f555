//! Every feature's CPU seconds through the library, the command line and Python, on graphs of several shapes,
//! at a usual size and at ten times that.

mod files;
mod job;
mod methods;
mod records;
mod results;
mod shapes;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use clap::{Parser, ValueEnum};
use graphmate_benches::{Result, Table};
use job::Job;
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
    /// Also times the package of this Python interpreter.
    #[arg(long, conflicts_with = "library_only")]
    python: Option<String>,
    /// Prints this `JOB,SHAPE` alone. Each row runs in a process of its own, to get its own peak.
    #[arg(long, hide = true, value_delimiter = ',')]
    row: Vec<String>,
}

fn main() -> Result {
    let arguments = Arguments::parse();
    let jobs = [methods::jobs()?, results::jobs(), records::jobs(), files::jobs()];
    let jobs = Vec::from_iter(jobs.into_iter().flatten());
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
    let table =
        Table::new(["Job", "Shape", "Nodes", "Library s", "Growth", "Command s", "Python s", "Peak MB"]);
    for job in chosen {
        let shapes = Shape::value_variants().iter().filter(is_chosen);
        for shape in if job.takes_any_shape { shapes.collect() } else { vec![&Shape::Hubs] } {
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
    let nodes = job.usual_nodes * arguments.scale;
    let time = |nodes| -> Result<_> {
        let case = Case::new(shape, nodes, arguments.crawl.as_deref())?;
        let library = (job.library)(&case)?;
        let command = (!arguments.library_only && !job.command.is_empty()).then(|| job.time_command(&case));
        let python = arguments.python.as_ref().filter(|_| !job.python.is_empty());
        Ok((library, command.transpose()?, python.map(|python| job.time_python(&case, python)).transpose()?))
    };
    let (small, large) = (time(nodes)?, time(10 * nodes)?);
    let both = |small: Option<f64>, large: Option<f64>, digits: usize| {
        small
            .zip(large)
            .map_or(String::new(), |(small, large)| format!("{small:.digits$} / {large:.digits$}"))
    };
    let cells = [
        job.name.clone(),
        format!("{shape:?}"),
        nodes.to_string(),
        both(Some(small.0.cpu_seconds), Some(large.0.cpu_seconds), 3),
        format!("{:.0}x", large.0.cpu_seconds / small.0.cpu_seconds),
        both(small.1, large.1, 3),
        both(small.2, large.2, 3),
        both(small.0.peak_mb, large.0.peak_mb, 0),
    ];
    println!("{}", cells.join("\n"));
    Ok(())
}
