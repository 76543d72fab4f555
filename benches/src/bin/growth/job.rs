//! One feature, as the library, the program and Python run it.

use std::process::{Command, Stdio};

use graphmate_benches::{Cost, Result, measure};
use wait4::Wait4;

use crate::shapes::Case;

type Timing = dyn Fn(&Case) -> Result<Cost>;

pub(crate) struct Job {
    pub(crate) name: String,
    pub(crate) usual_nodes: usize,
    /// Whether the graph's shape matters to it.
    pub(crate) takes_any_shape: bool,
    /// Makes what the job needs, any further files included, and then times the library.
    pub(crate) library: Box<Timing>,
    /// The program's arguments, in the case's folder. They are empty if it has no such command.
    pub(crate) command: String,
    /// Lines of Python, of which the last is timed.
    pub(crate) python: String,
    /// Whether the command and the call also take the case's features, if it has any.
    pub(crate) takes_features: bool,
}

impl Job {
    pub(crate) fn new(
        name: &str,
        usual_nodes: usize,
        [command, python]: [&str; 2],
        library: impl Fn(&Case) -> Result<Cost> + 'static,
    ) -> Self {
        let (name, command, python) = (name.into(), command.into(), python.into());
        let library = Box::new(library);
        Self { name, usual_nodes, takes_any_shape: true, library, command, python, takes_features: false }
    }

    pub(crate) fn on_one_shape(self) -> Self {
        Self { takes_any_shape: false, ..self }
    }

    /// The whole program's CPU seconds.
    pub(crate) fn time_command(&self, case: &Case) -> Result<f64> {
        let program = std::env::current_exe()?.with_file_name("graphmate");
        let mut command = Command::new(&program);
        command.args(self.command.split_whitespace()).arg("--quiet");
        if self.has_features(case) {
            command.args(["--source-features", "source.svm", "--target-features", "target.svm"]);
        }
        let child = command.current_dir(&case.folder).stdout(Stdio::null()).spawn();
        let ended = child.map_err(|error| format!("{}: {error}", program.display()))?.wait4()?;
        match ended.status {
            status if status.success() => Ok((ended.rusage.utime + ended.rusage.stime).as_secs_f64()),
            status => Err(format!("{} ended with {status}", self.name).into()),
        }
    }

    /// The CPU seconds of the last line, without starting Python and importing.
    pub(crate) fn time_python(&self, case: &Case, python: &str) -> Result<f64> {
        let (before, timed) = self.python.rsplit_once('\n').unwrap_or(("", &self.python));
        let features = if self.has_features(case) { "['source.svm', 'target.svm']" } else { "None" };
        let script = format!(
            "import time, graphmate as gm\nfeatures = {features}\n{before}\n\
             start = time.process_time()\n{timed}\nprint(time.process_time() - start)"
        );
        let mut command = Command::new(python);
        command.args(["-W", "ignore", "-c", &script]).current_dir(&case.folder).stderr(Stdio::inherit());
        let seconds = String::from_utf8(command.output()?.stdout)?.trim().parse();
        Ok(seconds.map_err(|_| format!("{} failed in Python", self.name))?)
    }

    fn has_features(&self, case: &Case) -> bool {
        self.takes_features && case.pair.whole.features().is_some()
    }
}

/// What some work costs, if it succeeds.
pub(crate) fn timed<T, E>(work: impl FnOnce() -> std::result::Result<T, E>) -> Result<Cost>
where
    E: Into<Box<dyn std::error::Error + Send + Sync>>,
{
    let (result, cost) = measure(work);
    result.map(|_| cost).map_err(Into::into)
}
