//! Writing results.

mod batch;
mod content;
mod copy;
mod fields;
mod place;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub use batch::{Batch, discard_unfinished_outputs};
pub use content::Content;
use flate2::Compression;
use flate2::write::GzEncoder;
use graphmate_graph::GraphError;
use place::Place;
use same_file::Handle;

use crate::error::{Locate, Result};
use crate::source::extension;
use crate::{Cause, Separator, TableWriter};

/// A place for a result: standard output, or a file that appears whole or not at all.
///
/// Make it before the long work, since that checks the path. The name picks the format: `.csv` is comma
/// separated, other tables are tab separated, and a last `.gz` compresses. A name that promises a format
/// which we do not write is an error.
#[derive(Debug, Clone)]
pub struct Output {
    path: PathBuf,
    place: Place,
    batch: Option<Batch>,
}

impl Output {
    /// Standard output.
    pub fn stdout() -> Self {
        Self { path: "-".into(), place: Place::Stdout, batch: None }
    }

    /// A file that can be written and is none of the `inputs`. `-` is standard output.
    pub fn new(path: impl AsRef<Path>, inputs: &[&Path]) -> Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Ok(Self::stdout());
        }
        let place = Place::of(path).map_err(|error| Cause::Write(error).in_file(path))?;
        // Comparing opens both files, and opening a pipe would wait for its writer.
        let opened = |file: &Path| match file == Path::new("-") {
            true => Handle::stdin().ok(),
            false => file.is_file().then(|| Handle::from_path(file).ok())?,
        };
        let old = matches!(place, Place::File(_)).then(|| opened(path)).flatten();
        if old.is_some() && inputs.iter().any(|input| opened(input) == old) {
            return Err(Cause::OverInput.in_file(path));
        }
        Ok(Self { path: path.into(), place, batch: None })
    }

    /// The same output, whose file waits for the batch's [`commit`](Batch::commit).
    pub fn in_batch(self, batch: &Batch) -> Self {
        Self { batch: Some(batch.clone()), ..self }
    }

    /// An error if the name promises a format in which the content cannot be written.
    pub fn check(&self, content: Content) -> Result<()> {
        content.check(&self.path).in_file(&self.path)
    }

    /// An error unless a result has one of something for each of a graph's nodes.
    pub(crate) fn check_count(&self, what: &'static str, found: usize, nodes: usize) -> Result<()> {
        if found == nodes {
            Ok(())
        } else {
            Err(GraphError::Count { what, found, nodes }).in_file(&self.path)
        }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether two outputs would overwrite or run into each other.
    pub fn collides_with(&self, other: &Self) -> bool {
        self.place == other.place && matches!(self.place, Place::Stdout | Place::File(_))
    }

    /// Writes whatever `fill` does. If that fails, a file that was there stays as it was.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let is_gzip = self.path.extension().is_some_and(|last| last.eq_ignore_ascii_case("gz"));
        let pour = |sink: &mut dyn Write| {
            if !is_gzip {
                return buffered(sink, fill);
            }
            let mut encoder = GzEncoder::new(sink, Compression::default());
            buffered(&mut encoder, fill)?;
            encoder.try_finish()
        };
        let batch = self.batch.clone().unwrap_or_default();
        let written = match &self.place {
            Place::Stdout => pour(&mut io::stdout().lock()),
            Place::Stderr => pour(&mut io::stderr().lock()),
            Place::Stream => {
                File::options().append(true).open(&self.path).and_then(|mut file| pour(&mut file))
            }
            Place::File(path) => batch.stage(path, &self.path, pour),
        };
        match written.map_err(|error| Cause::Write(error).in_file(&self.path)) {
            Err(error) if error.is_closed_pipe() => batch.defer(error),
            written => written?,
        }
        if self.batch.is_none() { batch.commit() } else { Ok(()) }
    }

    /// Writes a table with a header, whose rows `fill` adds.
    ///
    /// ```
    /// graphmate_io::Output::stdout().write_table(&["node", "degree"], |table| {
    ///     [("ada", 2), ("bo", 1)].iter().try_for_each(|(name, degree)| table.text(name).number(degree).end_row())
    /// })?;
    /// # Ok::<(), graphmate_io::FileError>(())
    /// ```
    pub fn write_table(
        &self,
        header: &[&str],
        fill: impl FnOnce(&mut TableWriter<'_>) -> io::Result<()>,
    ) -> Result<()> {
        self.check(Content::Table)?;
        let separator = if extension(&self.path) == "csv" { Separator::Comma } else { Separator::Tab };
        self.write(|sink| {
            let mut table = TableWriter::new(sink, separator, header)?;
            fill(&mut table)?;
            table.flush()
        })
    }
}

fn buffered(sink: &mut dyn Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut sink = BufWriter::with_capacity(64 << 10, sink);
    fill(&mut sink)?;
    sink.flush()
}
