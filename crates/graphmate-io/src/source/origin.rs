use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::grid::Grid;

/// The endings of packed files, which say nothing about what is inside.
pub(crate) const PACKED: &[&str] = &["gz", "bz2", "xz", "zst", "zstd", "zip"];

/// Where some bytes come from.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origin {
    /// The file as it was named.
    pub(crate) path: PathBuf,
    /// The name of the file or, in an archive, of its member.
    pub(crate) name: PathBuf,
    /// The cells, if it is a table that has them in place of bytes.
    pub(crate) grid: Option<Arc<Grid>>,
}

impl Origin {
    pub(crate) fn new(path: &Path) -> Self {
        Self { path: path.into(), name: path.into(), grid: None }
    }

    pub(crate) fn extension(&self) -> String {
        extension(&self.name)
    }
}

/// The file's name in lower case and without the ending of its packing, as its stem and its extension.
fn name_parts(path: &Path) -> (String, String) {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name =
        name.rsplit_once('.').filter(|parts| PACKED.contains(&parts.1)).map_or(&*name, |parts| parts.0);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (stem.into(), extension.into())
}

pub(crate) fn stem(path: &Path) -> String {
    name_parts(path).0
}

pub(crate) fn extension(path: &Path) -> String {
    name_parts(path).1
}
