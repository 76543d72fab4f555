use std::path::{Path, PathBuf};
use std::{fmt, io};

use graphmate_graph::{GraphError, Side};
use graphmate_problem::AlignError;

use crate::Hint;
use crate::limits::{MAX_EXPANSION, MAX_LINE_BYTES, MAX_ROW_CELLS};
use crate::report::{display_name, grouped};

/// Why a file could not be read or written, and where.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileError {
    /// The file, as it was named. `-` is standard input or output.
    pub path: PathBuf,
    /// The line, from 1, if the fault lies in one.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: Box<Cause>,
    /// An option that would help.
    pub hint: Option<Box<Hint>>,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&display_name(&self.path))?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        write!(f, ": {}", self.cause)?;
        self.hint.iter().try_for_each(|hint| write!(f, "; {hint}"))
    }
}

impl std::error::Error for FileError {
    /// The system's error if reading or writing failed, and else the [`Cause`].
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &*self.cause {
            Cause::Read(error) | Cause::Write(error) => Some(error),
            cause => Some(cause),
        }
    }
}

impl FileError {
    /// The same error, with an option that would help.
    pub fn with_hint(self, hint: Hint) -> Self {
        Self { hint: Some(Box::new(hint)), ..self }
    }

    /// Whether the reader at the other end of a pipe has gone.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(&*self.cause, Cause::Write(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

pub(crate) type Result<T, E = FileError> = std::result::Result<T, E>;

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Cause {
    #[error("cannot read it: {0}")]
    Read(#[source] io::Error),
    #[error("cannot write it: {0}")]
    Write(#[source] io::Error),
    #[error("it is also an input, and inputs are never overwritten: choose another name for the output")]
    OverInput,
    #[error("the text is not {0}")]
    Encoding(&'static str),
    #[error("{0:?} is not a known encoding: try utf-8, utf-16le, windows-1252, gbk or shift_jis")]
    UnknownEncoding(String),
    #[error("there is a NUL byte, so this is not plain text")]
    Binary,
    #[error("it is {found}, which cannot be read here: {advice}")]
    WrongFormat { found: &'static str, advice: &'static str },
    #[error("it is {found}, which needs a build of graphmate with the Cargo feature `{feature}`")]
    NotBuilt { found: &'static str, feature: &'static str },
    #[error("the archive holds several files ({0}): unpack it, and name one")]
    SeveralMembers(String),
    #[error("the workbook has several sheets ({0}), and it is not clear which to read")]
    SeveralSheets(String),
    #[error("it unpacks to more than the limit of {} times its size: if it is sound, unpack it first", grouped(MAX_EXPANSION as u64))]
    Expansion,
    #[error("{0}")]
    Unclear(String),
    #[error("there is no column {wanted:?}: {known}")]
    NoSuchColumn { wanted: String, known: String },
    #[error("there is no {owner} attribute {wanted:?}: it has {}", if known.is_empty() { "none" } else { known })]
    NoSuchAttribute { owner: &'static str, wanted: String, known: String },
    #[error("it is not valid {format}: {problem}")]
    Malformed { format: &'static str, problem: String },
    #[error("{} {what} are past the limit of {}", grouped(*size), grouped(*limit as u64))]
    PastLimit { what: &'static str, size: u64, limit: usize },
    #[error("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)]
    LongLine,
    #[error("the row has more cells than the limit of {}", grouped(MAX_ROW_CELLS as u64))]
    WideRow,
    #[error("the matrix is {rows} by {columns}, but a graph's matrix is square")]
    NotSquare { rows: u64, columns: u64 },
    #[error("there is no node {index}: the file declares {count} nodes, numbered from {first}")]
    NoSuchIndex { index: u64, first: u64, count: usize },
    #[error("a quote opens here and is never closed")]
    OpenQuote,
    #[error("it is empty: it has no {0}")]
    Empty(&'static str),
    #[error("the row {row:?} has too few fields: the {missing} is missing")]
    ShortRow { row: String, missing: String },
    #[error(
        "the row {row:?} has {found} fields where others have {expected}: put a name or a number that \
         holds the separator in double quotes"
    )]
    LongRow { row: String, found: usize, expected: usize },
    #[error("there is a {found:?} column, but no {missing:?} column")]
    MissingColumn { found: String, missing: &'static str },
    #[error(
        "the name {0:?} is a float that has lost its last digits: keep long ids as text or as whole numbers"
    )]
    RoundedName(String),
    #[error(
        "it looks like a table of records, not of edges ({0}): to match the rows of two tables, use `link`"
    )]
    Records(String),
    #[error("the weight {0:?} is not a plain finite number")]
    BadWeight(String),
    #[error("the {what} {value:?} is not {expected}")]
    BadValue { what: &'static str, value: String, expected: &'static str },
    #[error(
        "{value:?} in the column {column:?} is not a plain finite number: mend it, or leave it empty if it is unknown"
    )]
    BadFeature { value: String, column: String },
    #[error("there is no node {name:?} in the {graph}{hint}")]
    UnknownName { name: String, graph: &'static str, hint: String },
    #[error("none of its names, such as {example:?}, is in the {graph}{hint}")]
    NoNameInCommon { example: String, graph: &'static str, hint: &'static str },
    #[error("the node {name:?} is {what}: here and on line {first_line}")]
    Conflict { name: String, what: &'static str, first_line: u64 },
    #[error("its features do not match those of {other}: {difference}")]
    DifferentFeatures { other: String, difference: String },
    #[error("the column {0:?} holds numbers here and text in the other file")]
    MixedColumn(String),
    #[error("the name {name:?} cannot be written in {format}")]
    UnwritableName { name: String, format: &'static str },
    #[error("{format} cannot hold {what}: end the name in .graphml, .csv or .edges")]
    UnwritableEdges { what: &'static str, format: &'static str },
    #[error("the name promises {promised}, in which {content} cannot be written: end it in {endings}")]
    UnwritableFormat { promised: &'static str, content: &'static str, endings: &'static str },
    #[error("it gives {what} for one graph, but the {other} graph has none to compare with")]
    OneSided { what: &'static str, other: Side },
    #[error("its kinds are {} and the other graph's are {}, so no node could be matched", .0[0], .0[1])]
    NoKindInCommon([String; 2]),
    #[error(transparent)]
    Problem(#[from] AlignError),
    #[error(transparent)]
    Graph(#[from] GraphError),
}

/// A cause can pass through a reader of bytes, and come out as itself.
impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Read)
    }
}

impl From<Cause> for io::Error {
    fn from(cause: Cause) -> Self {
        Self::other(cause)
    }
}

impl Cause {
    /// The option that helps wherever this cause arises.
    fn hint(&self) -> Option<Hint> {
        Some(match self {
            Self::Encoding(_) => Hint::value("to name its encoding", "encoding", "windows-1252"),
            Self::Binary => Hint::value("if it is UTF-16 without a byte-order mark", "encoding", "utf-16le"),
            Self::BadWeight(_) => Hint::switch("to ignore the weights", "unweighted"),
            Self::NotSquare { .. } => Hint::switch("if its rows and its columns are two sides", "bipartite"),
            Self::BadFeature { column, .. } | Self::MixedColumn(column) => {
                Hint::value("to take the column as categories", "categorical", column)
            }
            _ => return None,
        })
    }

    pub(crate) fn malformed(format: &'static str, problem: impl ToString) -> Self {
        Self::Malformed {
            format,
            problem: shortened(&problem.to_string(), 200).replace(char::is_control, " "),
        }
    }

    pub(crate) fn bad_value(what: &'static str, value: &str, expected: &'static str) -> Self {
        Self::BadValue { what, value: excerpt(value), expected }
    }

    /// This cause, as the fault of a file.
    pub fn in_file(self, path: &Path) -> FileError {
        FileError { path: path.into(), line: None, hint: self.hint().map(Box::new), cause: Box::new(self) }
    }

    /// Line 0 is none.
    pub(crate) fn at(self, path: &Path, line: u64) -> FileError {
        FileError { line: (line > 0).then_some(line), ..self.in_file(path) }
    }
}

/// Says where the fault of a result lies.
pub(crate) trait Locate<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Cause>> Locate<T> for Result<T, E> {
    #[inline]
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().in_file(path))
    }
}

/// The start of a text, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    shortened(text, 60)
}

fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// The first few of some names, for a message.
pub(crate) fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 6;
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(SHOWN).map(|name| printable(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The start of a name, short enough for a message and without the control characters that a terminal
/// would act on.
pub fn printable(text: &str) -> String {
    excerpt(text).replace(char::is_control, " ")
}
