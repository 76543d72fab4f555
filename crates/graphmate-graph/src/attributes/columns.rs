//! The names of feature columns, and fitting features to the columns that a model knows.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use crate::GraphError;

/// The name of one column of [`Features`](crate::Features). It prints, and is stored, as `age` or `city=Oslo`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Column {
    /// The attribute that it holds, such as `age` or `city`.
    pub name: String,
    /// If the attribute is a category, the value for which this column is 1.
    pub category: Option<String>,
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.category.iter().try_for_each(|category| write!(f, "={category}"))
    }
}

impl From<String> for Column {
    fn from(printed: String) -> Self {
        match printed.split_once('=') {
            Some((name, category)) => Self { name: name.into(), category: Some(category.into()) },
            None => Self { name: printed, category: None },
        }
    }
}

impl From<Column> for String {
    fn from(column: Column) -> Self {
        column.to_string()
    }
}

/// How given feature columns stand to those that a model was trained on. It prints as a sentence on
/// what differs.
///
/// Attributes are matched by name, in any case, and categories by their exact value.
///
/// ```
/// use graphmate_graph::{Column, ColumnMatch};
///
/// let towns = |names: [&str; 2]| names.map(|town| Column { name: "town".into(), category: Some(town.into()) });
/// let found = ColumnMatch::new(&towns(["Oslo", "Bern"]), &towns(["Bern", "Rome"]))?;
/// assert_eq!(found.places, [None, Some(0)]);
/// assert_eq!((found.unknown[0].to_string(), found.absent[0].to_string()), ("town=Oslo".into(), "town=Rome".into()));
/// # Ok::<(), graphmate_graph::GraphError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColumnMatch {
    /// For each given column, its place among the model's.
    pub places: Vec<Option<u32>>,
    /// The given attributes and categories that the model does not know, and that are left out.
    pub unknown: Vec<Column>,
    /// The model's categories that are not given, and that are 0.
    pub absent: Vec<Column>,
    /// The number of the model's columns.
    pub(super) width: usize,
}

impl ColumnMatch {
    /// It is an error if one of the model's attributes is not given, or holds numbers on one side and
    /// categories on the other.
    pub fn new(given: &[Column], known: &[Column]) -> Result<Self, GraphError> {
        // A stored name is parted at its first `=`, so a given one must be too.
        let [given, known] = [given, known]
            .map(|columns| columns.iter().map(|column| column.to_string().into()).collect::<Vec<Column>>());
        let (given, known) = (&given[..], &known[..]);
        let attributes = |columns: &[Column], fold: bool| -> BTreeSet<(String, bool)> {
            let name = |column: &Column| if fold { column.name.to_lowercase() } else { column.name.clone() };
            columns.iter().map(|column| (name(column), column.category.is_some())).collect()
        };
        // Case counts only where it tells two attributes apart.
        let fold = [given, known]
            .iter()
            .all(|columns| attributes(columns, true).len() == attributes(columns, false).len());
        let key = |column: &Column| {
            (if fold { column.name.to_lowercase() } else { column.name.clone() }, column.category.clone())
        };
        let (has, needs) = (attributes(given, fold), attributes(known, fold));
        if !needs.is_subset(&has) {
            let describe = |(name, is_category): &(String, bool)| {
                format!("{name:?}{}", if *is_category { " (categories)" } else { "" })
            };
            let (lacking, extra) =
                (shown(needs.difference(&has).map(describe)), shown(has.difference(&needs).map(describe)));
            return Err(GraphError::OtherColumns { lacking, extra });
        }
        let place_of: HashMap<_, u32> = known.iter().map(key).zip(0..).collect();
        let places: Vec<Option<u32>> =
            given.iter().map(|column| place_of.get(&key(column)).copied()).collect();
        let mut is_given = vec![false; known.len()];
        places.iter().flatten().for_each(|&place| is_given[place as usize] = true);
        let unknown =
            given.iter().zip(&places).filter(|pair| pair.1.is_none()).map(|pair| pair.0.clone()).collect();
        let absent = known.iter().zip(is_given).filter(|pair| !pair.1).map(|pair| pair.0.clone()).collect();
        Ok(Self { places, unknown, absent, width: known.len() })
    }

    /// Whether both have the same columns, in any order.
    pub fn is_exact(&self) -> bool {
        self.unknown.is_empty() && self.absent.is_empty()
    }
}

impl fmt::Display for ColumnMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [unknown, absent] = [&self.unknown, &self.absent]
            .map(|columns| shown(columns.iter().map(|column| format!("{:?}", column.to_string()))));
        match (unknown.is_empty(), absent.is_empty()) {
            (true, true) => write!(f, "The features have the model's columns."),
            (false, true) => write!(f, "The model does not know, and leaves out, {unknown}."),
            (true, false) => write!(f, "The features lack the model's {absent}."),
            (false, false) => write!(
                f,
                "The model does not know, and leaves out, {unknown}. The features lack its {absent}."
            ),
        }
    }
}

/// The first few of some names.
fn shown(mut names: impl Iterator<Item = String>) -> String {
    let first = names.by_ref().take(6).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
