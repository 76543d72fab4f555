//! Where a path leads.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Place {
    Stdout,
    Stderr,
    /// A device, a pipe or an open file of the process, which cannot be replaced.
    Stream,
    /// The file's absolute path, with links followed.
    File(PathBuf),
}

impl Place {
    /// Finds where a path leads, and tries to make a file there.
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let names_folder = path.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
            let absolute = std::path::absolute(&path)?;
            let (Some(folder), Some(name), false) = (absolute.parent(), absolute.file_name(), names_folder)
            else {
                return Err(io::ErrorKind::IsADirectory.into());
            };
            let no_folder = |error: io::Error| io::Error::new(error.kind(), "its folder does not exist");
            let folder = folder.canonicalize().map_err(no_folder)?;
            // /dev/stderr leads to a plain file when the shell redirects it, and the shell still holds that.
            if folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd")) {
                return Ok(match name.to_str() {
                    Some("1") => Self::Stdout,
                    Some("2") => Self::Stderr,
                    _ => Self::Stream,
                });
            }
            let file = folder.join(name);
            match fs::symlink_metadata(&file) {
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&file)?),
                Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
                Ok(found) if !found.is_file() => return Ok(Self::Stream),
                Ok(found) if found.permissions().readonly() => {
                    return Err(io::ErrorKind::PermissionDenied.into());
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => return tempfile::tempfile_in(&folder).map(|_| Self::File(file)),
            }
        }
        Err(io::Error::other("its links lead in a circle"))
    }
}
