use std::path::Path;

use crate::{Hint, Plan};

/// What a file held, and what was skipped.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct FileReport {
    /// The file's name, as it was given.
    pub file: String,
    /// Its format, such as `edge list, comma separated`.
    pub format: String,
    /// What was read, such as `4 nodes, 5 edges`.
    pub content: String,
    /// What was skipped, merged or assumed, in words.
    pub notes: Vec<String>,
    /// Options that would read more of it, or read it in another way that may be meant.
    #[serde(skip_deserializing)]
    pub hints: Vec<Hint>,
    /// How it was read, if it is a table.
    #[serde(skip)]
    pub plan: Option<Plan>,
}

impl FileReport {
    pub(crate) fn new(path: &Path, format: impl Into<String>) -> Self {
        Self { file: display_name(path), format: format.into(), ..Self::default() }
    }

    /// Notes `not used: a, b`, unless the list is empty.
    pub(crate) fn note_list(&mut self, what: &str, list: String) {
        self.notes.extend((!list.is_empty()).then(|| format!("{what}: {list}")));
    }

    /// Notes `3 repeated edges merged`, unless there are none.
    pub(crate) fn note_count(&mut self, count: usize, noun: &str, rest: &str) {
        if count > 0 {
            self.notes.push(format!("{} {rest}", counted(count, noun)));
        }
    }
}

pub(crate) fn display_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// A number with commas between its thousands, as reports and messages write it.
#[doc(hidden)]
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A count with its noun: `1 edge`, `1,200 edges`, `2 matches`.
#[doc(hidden)]
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") || noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(count as u64))
}
