//! The words that stand for no value.

/// In lower case. Those that are also people's names are listed apart.
const WORDS: &[&str] = &[
    "",
    "-",
    "--",
    "---",
    "?",
    "??",
    "???",
    ".",
    "n/a",
    "n.a.",
    "#n/a",
    "<na>",
    "\\n",
    "-nan",
    "(null)",
    "none",
    "(blank)",
    "missing",
    "undefined",
    "unknown",
    "unspecified",
    "not applicable",
    "not available",
    "not given",
    "not known",
    "not provided",
    "not specified",
    "no data",
    "tbd",
];
const ALSO_NAMES: &[&str] = &["na", "nan", "nat", "nil", "null"];

/// Whether a cell is blank or a placeholder, such as `NA`, `null`, `-` or `unknown`, in any case. `Na`, `Nan`,
/// `Nat`, `Nil` and `Null`, written so, are names.
///
/// ```
/// use graphmate_graph::means_missing;
///
/// assert_eq!(["NaN", " Not provided ", "Nan", "0"].map(means_missing), [true, true, false, false]);
/// ```
pub fn means_missing(cell: &str) -> bool {
    let cell = cell.trim();
    let is_in = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    let is_capitalized = || cell.bytes().enumerate().all(|(at, byte)| byte.is_ascii_uppercase() == (at == 0));
    is_in(WORDS) || (is_in(ALSO_NAMES) && !is_capitalized())
}
