//! Matrix Market, in its coordinate and its array layout.
//!
//! The format has no names. We write them as comments, which other programs skip.

use std::fmt::Write as _;
use std::io::{self, Write};

use graphmate_graph::{Graph, Names};

use super::entries::{Entries, Symmetry};
use crate::error::{Result, excerpt};
use crate::graph::contents::Contents;
use crate::limits::{MAX_EDGES, within};
use crate::source::Text;
use crate::table::Table;
use crate::{Cause, FileReport, ReadOptions, Separator};

/// The comment above the names, with the version of their form: one a line, after [`NAME_START`].
const NAMES_HEADING: &str = "% graphmate node names, version 1";
const NAME_START: &str = "% name ";
/// The comment that keeps a directed graph so, even if its matrix is symmetric or triangular.
const DIRECTED: &str = "% graphmate directed edges";

fn malformed(problem: impl ToString) -> Cause {
    Cause::malformed("Matrix Market", problem)
}

/// What the first line says.
struct Banner {
    is_dense: bool,
    has_values: bool,
    /// For a matrix that stores only its lower triangle, how far below the diagonal that starts.
    triangle: Option<u64>,
}

impl Banner {
    fn parse(line: &str) -> Result<Self, Cause> {
        let lower = line.to_lowercase();
        let [_, "matrix", layout @ ("coordinate" | "array"), field, symmetry, ..] =
            lower.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(malformed("it must start like %%MatrixMarket matrix coordinate real general"));
        };
        let triangle = match symmetry {
            "general" => None,
            "symmetric" | "hermitian" => Some(0),
            "skew-symmetric" => Some(1),
            other => return Err(malformed(format!("{:?} is not a symmetry", excerpt(other)))),
        };
        match (field, layout) {
            ("pattern", "coordinate") | ("real" | "double" | "integer" | "unsigned-integer", _) => {
                Ok(Self { is_dense: layout == "array", has_values: field != "pattern", triangle })
            }
            _ => Err(malformed(format!("{:?} entries cannot be edges", excerpt(field)))),
        }
    }
}

pub(crate) fn read(mut text: Text, options: &ReadOptions) -> Result<Contents> {
    let path = text.path().to_owned();
    let (line, first) = text.next_filled_line()?.unwrap_or_default();
    let banner = Banner::parse(first).map_err(|cause| cause.at(&path, line.max(1)))?;
    let (names, is_directed, size_line, sizes) = read_preamble(&mut text)?;
    let at_sizes = |cause: Cause| cause.at(&path, size_line);
    let (size, declared) = match (&sizes[..], banner.is_dense) {
        (&[rows, columns, entries], false) => ([rows, columns], Some(entries)),
        (&[rows, columns], true) => ([rows, columns], None),
        _ => return Err(at_sizes(malformed("this line must give the rows, the columns and the entries"))),
    };
    let mut entries = Entries::new(size, 1, options).map_err(at_sizes)?;
    let side = size[0].saturating_sub(banner.triangle.unwrap_or(0));
    let declared =
        declared.unwrap_or(if banner.triangle.is_some() { side * (side + 1) / 2 } else { side * side });
    within("entries", declared, MAX_EDGES).map_err(at_sizes)?;

    let mut table = Table::headless(text, options, Separator::Space)?;
    // The array layout runs down each column in turn.
    let top = |column: u64| banner.triangle.map_or(1, |below| column + below);
    let mut places = (1..=size[0]).flat_map(|column| (top(column)..=size[0]).map(move |row| [row, column]));
    let mut found = 0;
    while table.advance()? {
        found += 1;
        if found > declared {
            let problem = format!("it has more than the {declared} entries it declares");
            return Err(table.fault(malformed(problem)));
        }
        let index = |column: usize, what| {
            let cell = table.required(column, what)?;
            cell.parse::<u64>().map_err(|_| table.bad_value(what, cell, "a whole number"))
        };
        let value = |column: usize| {
            let cell = table.required(column, "value")?;
            table.notation.parse::<f32>(cell).ok_or_else(|| table.bad_value("value", cell, "a number"))
        };
        let (ends, column) = match banner.is_dense {
            true => (places.next().unwrap_or_default(), 0),
            false => ([index(0, "row")?, index(1, "column")?], 2),
        };
        let value = banner.has_values.then(|| value(column)).transpose()?;
        entries.add(ends, value).map_err(|cause| table.fault(cause))?;
        if banner.triangle == Some(1) {
            entries.add([ends[1], ends[0]], value.map(|value| -value)).map_err(|cause| table.fault(cause))?;
        }
    }
    if found < declared {
        let problem = format!("it is cut off: it declares {declared} entries, but has {found}");
        return Err(at_sizes(malformed(problem)));
    }
    if !names.is_empty() && names.len() as u64 != size[0] {
        return Err(at_sizes(malformed(format!("its comments name {} nodes, not {}", names.len(), size[0]))));
    }
    let format = if names.is_empty() { "Matrix Market, nodes from 1" } else { "Matrix Market" };
    let symmetry = (banner.triangle == Some(0))
        .then_some(Symmetry::Undirected)
        .or(is_directed.then_some(Symmetry::Directed));
    let names = (!names.is_empty()).then_some(names);
    entries.finish([names.clone(), names], symmetry, FileReport::new(&path, format)).map_err(at_sizes)
}

/// Reads up to the entries: any names, whether the edges are directed, and the number and the sizes of the last line.
fn read_preamble(text: &mut Text) -> Result<(Names, bool, u64, Vec<u64>)> {
    let (path, mut names) = (text.path().to_owned(), Names::default());
    let (mut has_names, mut is_directed) = (false, false);
    while let Some((number, line)) = text.next_filled_line()? {
        if let Some(name) = line.strip_prefix(NAME_START).filter(|_| has_names) {
            names.intern(&unescape(name).ok_or_else(|| malformed("this name is damaged").at(&path, number))?);
        } else if line == DIRECTED {
            is_directed = true;
        } else if line == NAMES_HEADING {
            has_names = true;
        } else if line.starts_with(NAMES_HEADING.trim_end_matches('1')) {
            return Err(malformed("its names are in a newer form; update graphmate").at(&path, number));
        } else if !line.starts_with('%') {
            // A size too long for 64 bits is past every limit all the same.
            let size = |word: &str| {
                word.bytes().all(|byte| byte.is_ascii_digit()).then(|| word.parse().unwrap_or(u64::MAX))
            };
            let sizes = line.split_whitespace().map(size).collect::<Option<_>>().unwrap_or_default();
            return Ok((names, is_directed, number, sizes));
        }
    }
    Err(malformed("it has no line of sizes").in_file(&path))
}

/// What the graph has that a matrix cannot keep.
pub(crate) fn unwritable(graph: &Graph) -> Option<&'static str> {
    let mut edges = graph.typed_edges();
    graph.relations().map(|_| "edge types").or_else(|| {
        edges.find_map(|edge| match edge {
            _ if edge.weight == 0.0 => Some("an edge of weight 0"),
            _ if edge.directed != graph.is_directed() => Some("both directed and undirected edges"),
            _ => None,
        })
    })
}

pub(crate) fn write(sink: &mut dyn Write, graph: &Graph) -> io::Result<()> {
    let field = if graph.is_weighted() { "real" } else { "pattern" };
    let symmetry = if graph.is_directed() { "general" } else { "symmetric" };
    writeln!(sink, "%%MatrixMarket matrix coordinate {field} {symmetry}")?;
    if graph.is_directed() {
        writeln!(sink, "{DIRECTED}")?;
    }
    if graph.nodes().any(|node| graph.name(node) != (node + 1).to_string()) {
        writeln!(sink, "{NAMES_HEADING}")?;
        graph.nodes().try_for_each(|node| writeln!(sink, "{NAME_START}{}", escape(&graph.name(node))))?;
    }
    writeln!(sink, "{0} {0} {1}", graph.node_count(), graph.typed_edge_count() + graph.loops().len())?;
    graph.edges_and_loops().try_for_each(|edge| {
        // A symmetric matrix stores its lower triangle.
        let [row, column] = if edge.directed { [edge.from, edge.to] } else { [edge.to, edge.from] };
        match graph.is_weighted() {
            true => writeln!(sink, "{} {} {}", row + 1, column + 1, edge.weight),
            false => writeln!(sink, "{} {}", row + 1, column + 1),
        }
    })
}

/// The name in quotes, with each control character and backslash as `\` and two hexadecimal digits.
fn escape(name: &str) -> String {
    let mut escaped = String::from('"');
    for character in name.chars() {
        if character.is_ascii_control() || character == '\\' {
            write!(escaped, "\\{:02x}", u32::from(character)).expect("a string takes any text");
        } else {
            escaped.push(character);
        }
    }
    escaped + "\""
}

fn unescape(escaped: &str) -> Option<String> {
    let mut parts = escaped.strip_prefix('"')?.strip_suffix('"')?.split('\\');
    let mut name = parts.next()?.to_owned();
    for part in parts {
        let (code, rest) = part.split_at_checked(2)?;
        name.push(u8::from_str_radix(code, 16).ok()?.into());
        name.push_str(rest);
    }
    Some(name)
}
