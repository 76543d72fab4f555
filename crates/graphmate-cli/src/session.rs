//! What every command sets up before its work and prints after it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use graphmate::io::{Output, Reader};
use graphmate::summary::Summary;

use crate::Result;
use crate::options::Common;
use crate::progress::Bar;

/// One run of a command. Start it first, so that a bad output path costs no work.
pub(crate) struct Session {
    /// Reads the inputs, and remembers them for the summary.
    pub(crate) reader: Reader,
    /// The observer for long jobs. It draws only on a terminal.
    pub(crate) progress: Bar,
    outputs: Vec<Output>,
    inputs: Vec<PathBuf>,
    quiet: bool,
    json: bool,
}

impl Session {
    /// Sets the threads and checks `--output`. `inputs` are all the files that the command will read.
    pub(crate) fn start<'a>(common: &Common, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self> {
        let inputs: Vec<PathBuf> = inputs.into_iter().cloned().collect();
        if inputs.iter().filter(|path| *path == Path::new("-")).count() > 1 {
            return Err("only one input can be standard input (-)".into());
        }
        #[cfg(unix)]
        crate::interrupt::clean_up_on_signal()?;
        let threads = common.threads.unwrap_or(0).into();
        rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
        let mut session = Self {
            reader: Reader::new(common.reading.options()),
            progress: Bar::new(common.quiet),
            outputs: Vec::new(),
            inputs,
            quiet: common.quiet,
            json: common.json,
        };
        session.add_output(Some(common.output.as_deref().unwrap_or(Path::new("-"))))?;
        session.progress.stage("reading");
        Ok(session)
    }

    /// Where the result goes. It takes the progress bar away, since they may share the terminal.
    pub(crate) fn output(&self) -> &Output {
        self.progress.clear();
        &self.outputs[0]
    }

    /// Checks the path of a further result, such as a report, if one was asked for.
    ///
    /// Write these before the main result, since a closed pipe there ends the program.
    pub(crate) fn add_output(&mut self, path: Option<&Path>) -> Result<Option<Output>> {
        let Some(path) = path else { return Ok(None) };
        let inputs: Vec<&Path> = self.inputs.iter().map(PathBuf::as_path).collect();
        let output = Output::new(path, &inputs)?;
        if self.outputs.iter().any(|other| other.collides_with(&output)) {
            return Err(format!("{}: two results cannot be written to the same place", path.display()).into());
        }
        self.outputs.push(output.clone());
        Ok(Some(output))
    }

    /// Prints what was read and the summary on standard error. A quiet run prints only its alarms.
    pub(crate) fn finish(&self, summary: &Summary) -> Result {
        self.progress.clear();
        let text = match self.json || !self.quiet {
            true => self.render(summary),
            false => summary.alarms().map(|alarm| format!("{alarm}\n")).collect(),
        };
        // The result is written, so a closed standard error is no failure.
        io::stderr().write_all(text.as_bytes()).ok();
        Ok(())
    }

    /// Writes the summary as the result, for a command that has no other.
    pub(crate) fn answer(&self, summary: &Summary) -> Result {
        Ok(self.output().write(|sink| sink.write_all(self.render(summary).as_bytes()))?)
    }

    fn render(&self, summary: &Summary) -> String {
        let files = self.reader.reports();
        if self.json { summary.to_json(&files) } else { summary.to_words(&files) }
    }
}
