//! Files that are written beside their places, and then moved there together.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::error::Result;
use crate::{Cause, FileError};

/// The temporary files that have not yet been moved into place.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes the temporary file of every [`Output`](crate::Output) that is not yet in place, then calls `end`
/// before another can be made or moved. It is for a program's Ctrl-C handler, whose `end` exits.
pub fn discard_unfinished_outputs(end: impl FnOnce()) {
    let mut paths = lock(&UNFINISHED);
    for path in paths.drain(..) {
        // The file is gone if it was just moved.
        fs::remove_file(path).ok();
    }
    end();
}

/// Outputs that replace their files together or not at all. Until [`commit`](Self::commit), the old files
/// stay as they are. Clones are the same batch.
///
/// ```
/// use graphmate_io::{Batch, Output};
///
/// let (folder, batch) = (tempfile::tempdir()?, Batch::default());
/// let output = Output::new(folder.path().join("notes.txt"), &[])?.in_batch(&batch);
/// output.write(|sink| sink.write_all(b"done"))?;
/// assert!(!output.path().exists());
/// batch.commit()?;
/// assert!(output.path().exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Batch(Arc<Mutex<Waiting>>);

#[derive(Debug, Default)]
struct Waiting {
    files: Vec<Staged>,
    closed_pipe: Option<FileError>,
}

#[derive(Debug)]
struct Staged {
    temporary: PathBuf,
    place: PathBuf,
    /// The path as it was given.
    given: PathBuf,
}

impl Drop for Staged {
    fn drop(&mut self) {
        // The file is gone if it was moved.
        fs::remove_file(&self.temporary).ok();
        lock(&UNFINISHED).retain(|path| *path != self.temporary);
    }
}

impl Batch {
    /// Writes a temporary file with the permissions of the file that it will replace, or else of any new file.
    pub(super) fn stage(
        &self,
        place: &Path,
        given: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut paths = lock(&UNFINISHED);
        let (mut file, temporary) = beside(place, |path| File::create_new(path))?.keep()?;
        paths.push(temporary.clone());
        drop(paths);
        let staged = Staged { temporary, place: place.into(), given: given.into() };
        if let Ok(old) = fs::metadata(place) {
            file.set_permissions(old.permissions())?;
        }
        fill(&mut file)?;
        lock(&self.0).files.push(staged);
        Ok(())
    }

    /// Keeps the news of a closed pipe for later, since the files are still wanted.
    pub(super) fn defer(&self, closed_pipe: FileError) {
        lock(&self.0).closed_pipe = Some(closed_pipe);
    }

    /// Moves every file that has been written into its place. If one cannot be moved, those before it
    /// are put back. If a pipe closed under an output, the files are moved and that error is returned.
    pub fn commit(&self) -> Result<()> {
        let Waiting { files, closed_pipe } = std::mem::take(&mut *lock(&self.0));
        // With the list held, a signal waits until all are moved.
        let held = lock(&UNFINISHED);
        let mut moved = Vec::new();
        let failure = files.iter().find_map(|file| {
            let was_there = file.place.exists();
            let old = beside(&file.place, |path| fs::hard_link(&file.place, path)).ok();
            let error = fs::rename(&file.temporary, &file.place).err();
            moved.extend(error.is_none().then_some((&file.place, was_there, old)));
            error.map(|error| Cause::Write(error).in_file(&file.given))
        });
        for (place, was_there, old) in moved {
            match old.filter(|_| failure.is_some()) {
                Some(old) => fs::rename(old.path(), place).ok(),
                None => (failure.is_some() && !was_there).then(|| fs::remove_file(place).ok()).flatten(),
            };
        }
        drop(held);
        failure.or(closed_pipe).map_or(Ok(()), Err)
    }
}

/// What `make` makes under a new name in a file's folder.
fn beside<F>(file: &Path, make: impl FnMut(&Path) -> io::Result<F>) -> io::Result<NamedTempFile<F>> {
    tempfile::Builder::new().prefix(".graphmate-").make_in(file.parent().unwrap_or(file), make)
}
