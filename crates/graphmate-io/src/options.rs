//! What to assume of a file where it does not show.

use std::str::FromStr;

use graphmate_graph::Repeats;

use crate::Separator;

/// What to assume of a file where it does not show. The default suits nearly all files, so write
/// `ReadOptions { directed: Some(true), ..Default::default() }`, which also lets the struct grow.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// Whether tables start with a header row. `None` looks at the rows.
    pub header: Option<bool>,
    /// What separates the cells of tables. `None` looks at the rows.
    pub separator: Option<Separator>,
    /// The encoding of files without a byte-order mark, such as `windows-1252`. `None` is UTF-8.
    pub encoding: Option<String>,
    /// The format of graph files. `None` looks at the content and the name.
    pub format: Option<Format>,
    /// The sheet of a workbook that holds the edges, or the records.
    pub sheet: Option<String>,
    /// Where a graph file keeps its edges' ends, weights and types.
    pub columns: Columns,
    /// Where a prior keeps its pairs and their values.
    pub prior_columns: PriorColumns,
    /// What becomes of repeated edges. `None` keeps the largest weight, unless the format has a rule.
    pub repeats: Option<Repeats>,
    /// Whether to ignore edge weights, bad ones included.
    pub unweighted: bool,
    /// `Some(true)` directs the edges of a file that does not say, from the first end to the second.
    /// `Some(false)` drops every direction. `None` keeps the directions that a file declares.
    pub directed: Option<bool>,
    /// Whether to ignore edge types.
    pub untyped: bool,
    /// Whether the two ends of the edges, or a matrix's rows and columns, are two sides that are named
    /// apart. Their names then get `L` and `R` in front.
    pub bipartite: bool,
    /// Feature columns that are categories although they hold numbers or mostly distinct text, by name
    /// or by number from 1.
    pub categorical: Vec<String>,
    /// The node attributes of a graph file to take as features, or `all`.
    pub attributes: Vec<String>,
    /// The node attributes of a graph file to take as text.
    pub text_attributes: Vec<String>,
    /// The node attribute of a graph file that holds the nodes' kinds.
    pub kind_attribute: Option<String>,
    /// The node attribute of a graph file that names the nodes, or `id`. `None` takes the ids, or a
    /// `name` or `label` if the ids are serial numbers.
    pub name_attribute: Option<String>,
    /// The column of ids in a table of nodes, by name or by number from 1. Each table takes the first of
    /// these that it has. `none` numbers the rows of records from 1.
    pub id_column: Vec<String>,
    /// Inputs in memory, which stand in for the files of their names.
    pub held: crate::Held,
}

/// The text of an option does not parse.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{given:?} is not {expected}")]
pub struct BadOption {
    given: String,
    expected: String,
}

/// A format of graph files. It parses from the name that `--format` takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Format {
    /// A table with an edge a row. Unless the header or the options say otherwise, the first two columns
    /// are the ends, whatever they look like.
    #[strum(serialize = "edges")]
    EdgeList,
    /// A table of head, relation and tail.
    Triples,
    /// An adjacency matrix in a table, with or without names.
    Matrix,
    /// Matrix Market.
    #[strum(serialize = "mtx")]
    MatrixMarket,
    /// A NumPy array: an adjacency matrix, or two rows or columns of ends.
    Npy,
    /// A SciPy sparse matrix.
    Npz,
    /// GraphML.
    Graphml,
    /// GEXF.
    Gexf,
    /// GML.
    Gml,
    /// Node-link JSON, as NetworkX, D3 and Cytoscape write it.
    Json,
    /// LEDA's `.gw`.
    Leda,
    /// Cytoscape's simple interaction format.
    Sif,
    /// N-Triples or N-Quads.
    NTriples,
    /// Turtle or TriG.
    Turtle,
    /// RDF/XML, in which most OWL ontologies are published.
    RdfXml,
    /// OBO, the flat format of the biomedical ontologies.
    Obo,
}

/// Columns of an edge list, each by name or by number from 1. What is `None` is looked for as usual.
/// In GraphML, GEXF, GML and JSON, `weight` and `relation` name edge attributes.
///
/// ```
/// let columns: graphmate_io::Columns = "source=pre,target=3,type=layer".parse()?;
/// assert_eq!((columns.target.as_deref(), columns.weight), (Some("3"), None));
/// # Ok::<(), graphmate_io::BadOption>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Columns {
    /// The edges' first ends.
    pub source: Option<String>,
    /// Their second ends.
    pub target: Option<String>,
    /// Their weights.
    pub weight: Option<String>,
    /// Their types. In text it is spelled `type`.
    pub relation: Option<String>,
}

impl FromStr for Columns {
    type Err = BadOption;

    fn from_str(text: &str) -> Result<Self, BadOption> {
        let [source, target, weight, relation] = assignments(text, ["source", "target", "weight", "type"])?;
        Ok(Self { source, target, weight, relation })
    }
}

/// What the values of a prior measure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// More is better, and none is under 0.
    Similarity,
    /// A distance or a cost: less is better.
    Distance,
    /// An e-value or a p-value: less is better, by orders of magnitude.
    EValue,
    /// A place in a list: the first is best.
    Rank,
}

/// Columns of a prior, each by name or by number from 1. What is `None` is looked for as usual.
///
/// ```
/// use graphmate_io::{Measure, PriorColumns};
///
/// let columns: PriorColumns = "target=4,evalue=7".parse()?;
/// assert_eq!(columns.value, Some((Measure::EValue, "7".into())));
/// # Ok::<(), graphmate_io::BadOption>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PriorColumns {
    /// The source nodes.
    pub source: Option<String>,
    /// The target nodes.
    pub target: Option<String>,
    /// The values. In text it is spelled `similarity`, `distance`, `cost`, `evalue` or `rank`.
    pub value: Option<(Measure, String)>,
}

impl FromStr for PriorColumns {
    type Err = BadOption;

    fn from_str(text: &str) -> Result<Self, BadOption> {
        use Measure::{Distance, EValue, Rank, Similarity};
        let keys = ["source", "target", "similarity", "distance", "cost", "evalue", "rank"];
        let [source, target, values @ ..] = assignments(text, keys)?;
        let measures = [Similarity, Distance, Distance, EValue, Rank];
        let mut values =
            measures.into_iter().zip(values).filter_map(|(measure, column)| Some((measure, column?)));
        match (values.next(), values.next()) {
            (value, None) => Ok(Self { source, target, value }),
            _ => Err(BadOption { given: text.into(), expected: "a choice of one column of values".into() }),
        }
    }
}

/// The value of each key in `key=value,key=value`.
fn assignments<const N: usize>(text: &str, keys: [&str; N]) -> Result<[Option<String>; N], BadOption> {
    let mut values = [const { None }; N];
    for part in text.split(',') {
        let found = part.split_once('=').and_then(|(key, value)| {
            let at = keys.iter().position(|known| known.eq_ignore_ascii_case(key.trim()))?;
            (values[at].is_none() && !value.trim().is_empty()).then_some((at, value.trim()))
        });
        let expected = || format!("KEY=COLUMN with a key that is new and among {}", keys.join(", "));
        let (at, value) = found.ok_or_else(|| BadOption { given: part.into(), expected: expected() })?;
        values[at] = Some(value.to_owned());
    }
    Ok(values)
}
