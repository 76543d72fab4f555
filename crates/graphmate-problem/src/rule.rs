//! What a user says about a column.

use std::fmt;
use std::str::FromStr;

/// Pairs columns, says how to compare them, or both. Columns without a rule are paired and compared as
/// their values suggest.
///
/// It is written `SOURCE[=TARGET][:HOW]`, with commas between the columns of a point or a vector.
///
/// ```
/// use graphmate_problem::{FieldRule, Treatment};
///
/// let rule: FieldRule = "lat,lon=y,x:point".parse()?;
/// assert_eq!(rule.columns, [["lat", "lon"], ["y", "x"]]);
/// assert_eq!("notes:ignore".parse::<FieldRule>()?.treatment, Treatment::Ignore);
/// # Ok::<(), graphmate_problem::BadRule>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FieldRule {
    /// The names of the source's and of the target's columns.
    pub columns: [Vec<String>; 2],
    /// What to do with them.
    pub treatment: Treatment,
}

/// What to do with the columns of a [`FieldRule`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Treatment {
    /// Compare them as their values suggest.
    #[default]
    Compare,
    /// Compare them as this kind: `text`, `name`, `code`, `category`, `number`, `date`, `point` or `vector`.
    CompareAs(String),
    /// Leave them out.
    Ignore,
    /// Never match two nodes whose values differ. A blank differs from nothing.
    Equal,
}

/// A [`FieldRule`] that lacks a column's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no rule for a column: write SOURCE[=TARGET][:HOW], such as dob=born:date")]
pub struct BadRule(pub String);

impl FromStr for FieldRule {
    type Err = BadRule;

    fn from_str(rule: &str) -> Result<Self, BadRule> {
        let (names, how) = rule.rsplit_once(':').unwrap_or((rule, ""));
        let treatment = match how.trim().to_lowercase().as_str() {
            "" => Treatment::Compare,
            "ignore" => Treatment::Ignore,
            "equal" => Treatment::Equal,
            kind => Treatment::CompareAs(kind.into()),
        };
        let sides: [&str; 2] = names.split_once('=').unwrap_or((names, names)).into();
        let columns =
            sides.map(|names| names.split(',').map(|name| name.trim().to_owned()).collect::<Vec<_>>());
        match columns.iter().flatten().any(String::is_empty) {
            true => Err(BadRule(rule.into())),
            false => Ok(Self { columns, treatment }),
        }
    }
}

impl fmt::Display for FieldRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [source, target] = self.columns.each_ref().map(|names| names.join(","));
        if source == target { f.write_str(&source) } else { write!(f, "{source}={target}") }?;
        match &self.treatment {
            Treatment::Compare => Ok(()),
            Treatment::CompareAs(kind) => write!(f, ":{kind}"),
            Treatment::Ignore => f.write_str(":ignore"),
            Treatment::Equal => f.write_str(":equal"),
        }
    }
}
