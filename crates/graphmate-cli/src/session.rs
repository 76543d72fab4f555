//! What every command sets up before its work and prints after it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use graphmate::io::{Batch, Content, Output, Reader};
use graphmate::summary::Summary;

use crate::Result;
use crate::options::Common;
use crate::progress::Bar;
use crate::reading::advice;

/// One run of a command. Start it first, so that a bad output path costs no work. Its files
/// are replaced together when it ends well, and otherwise not at all.
pub(crate) struct Session {
    /// Reads the inputs, and remembers them for the summary.
    pub(crate) reader: Reader,
    /// The observer for long jobs. It draws only on a terminal.
    pub(crate) progress: Bar,
    outputs: Vec<Output>,
    batch: Batch,
    inputs: Vec<PathBuf>,
    quiet: bool,
    json: bool,
}

impl Session {
    /// Sets the threads and checks that `--output` can take the `content`. `inputs` are all the files that
    /// the command will read.
    pub(crate) fn start<'a>(
        common: &Common,
        content: Content,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let inputs: Vec<PathBuf> = inputs.into_iter().cloned().collect();
        if inputs.iter().filter(|path| *path == Path::new("-")).count() > 1 {
            return Err("only one input can be standard input (-)".into());
        }
        #[cfg(unix)]
        crate::interrupt::clean_up_on_signal()?;
        let threads = common.threads.unwrap_or(0).into();
        rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
        let mut session = Self {
            reader: Reader::new(common.reading.0.clone()),
            progress: Bar::new(common.quiet),
            outputs: Vec::new(),
            batch: Batch::default(),
            inputs,
            quiet: common.quiet,
            json: common.json,
        };
        let content = if content == Content::Words && common.json { Content::Json } else { content };
        session.add_output(Some(common.output.as_deref().unwrap_or(Path::new("-"))), content)?;
        session.progress.stage("reading");
        Ok(session)
    }

    /// Where the result goes. It takes the progress bar away, since they may share the terminal.
    pub(crate) fn output(&self) -> &Output {
        self.progress.clear();
        &self.outputs[0]
    }

    /// Checks the path of a further result, such as a report, if one was asked for.
    pub(crate) fn add_output(&mut self, path: Option<&Path>, content: Content) -> Result<Option<Output>> {
        let Some(path) = path else { return Ok(None) };
        let inputs: Vec<&Path> = self.inputs.iter().map(PathBuf::as_path).collect();
        let output = Output::new(path, &inputs)?.in_batch(&self.batch);
        output.check(content)?;
        if self.outputs.iter().any(|other| other.collides_with(&output)) {
            return Err(format!("{}: two results cannot be written to the same place", path.display()).into());
        }
        self.outputs.push(output.clone());
        Ok(Some(output))
    }

    /// Puts the files in place, and prints what was read and the summary on standard error. A quiet run
    /// prints only its alarms.
    pub(crate) fn finish(&self, summary: &Summary) -> Result {
        self.progress.clear();
        self.batch.commit()?;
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
        self.output().write(|sink| sink.write_all(self.render(summary).as_bytes()))?;
        Ok(self.batch.commit()?)
    }

    fn render(&self, summary: &Summary) -> String {
        let mut files = self.reader.reports();
        files.iter_mut().for_each(|file| file.notes.extend(file.hints.iter().map(advice)));
        let summary = summary.clone().advised(advice);
        if self.json { summary.to_json(&files) } else { summary.to_words(&files) }
    }
}
