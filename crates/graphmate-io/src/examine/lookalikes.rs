//! Files whose first two columns would make a graph, but not the one that they hold.

use graphmate_graph::GraphBuilder;

use crate::error::Result;
use crate::source::Text;
use crate::table::{Table, is_whole, looks_numeric};
use crate::{Cause, Hint, ReadOptions, Separator};

const LINES_LOOKED_AT: usize = 200;

pub(super) fn refuse(text: &Text, options: &ReadOptions) -> Result<()> {
    let (found, advice) = match text.origin.extension().as_str() {
        extension if extension == "metis" || is_metis(text) => {
            ("a METIS graph", "write a row for each node and each of the neighbours on its line")
        }
        extension if extension == "lgl" || is_lgl(text.rest()) => {
            ("an LGL file", "convert it with igraph's Read_Lgl and write_ncol or write_graphml")
        }
        _ if is_from_write_adjlist(text.rest()) => {
            ("an adjacency list", "write it with NetworkX's write_edgelist or write_graphml")
        }
        _ if options.separator.is_none() && has_spaced_names(text.rest()) => (
            "a list whose names hold spaces, with only spaces between them",
            "write it with tabs between the names, as NetworkX's write_edgelist does with delimiter='\\t'",
        ),
        _ if options.separator.is_none() && has_bracketed_rows(text.rest()) => {
            ("a list of edges in brackets", "take the brackets away, or they become part of the names")
        }
        _ => return Ok(()),
    };
    Err(Cause::WrongFormat { found, advice }.in_file(text.path()).with_hint(Hint::to_insist()))
}

/// A line of counts, then a line of neighbours for each node.
fn is_metis(text: &Text) -> bool {
    let numbers =
        |line: &str| line.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<u64>>>();
    let mut lines = text.rest().lines().filter(|line| !line.starts_with('%'));
    // The digits of the code say whether nodes have sizes, nodes have weights, and edges have weights.
    let (nodes, edges, code, constraints) = match lines.next().and_then(numbers).as_deref() {
        Some(&[nodes, edges]) => (nodes, edges, 0, 1),
        Some(&[nodes, edges, code]) => (nodes, edges, code, 1),
        Some(&[nodes, edges, code, constraints]) => (nodes, edges, code, constraints),
        _ => return false,
    };
    if ![0, 1, 10, 11, 100, 101, 110, 111].contains(&code) || nodes < 2 || constraints > nodes {
        return false;
    }
    let (before, step) = ((code / 100 + code / 10 % 10 * constraints) as usize, 1 + code as usize % 10);
    let (mut count, mut listed, mut is_wide) = (0, 0, false);
    for (node, line) in (1..).zip(lines) {
        let Some(words) = numbers(line) else { return false };
        let neighbors = words.get(before..).unwrap_or_default();
        let is_other_node = |&other: &u64| (1..=nodes).contains(&other) && other != node;
        if !(node <= nodes || words.is_empty())
            || neighbors.len() % step != 0
            || !neighbors.iter().step_by(step).all(is_other_node)
        {
            return false;
        }
        (count, listed, is_wide) =
            (node, listed + (neighbors.len() / step) as u64, is_wide || words.len() > 4);
        // A long run of rows of two or three numbers is an edge list.
        if count > LINES_LOOKED_AT as u64 && !is_wide && !text.is_all_here() {
            return false;
        }
    }
    if text.is_all_here() { count >= nodes && listed / 2 == edges && listed % 2 == 0 } else { is_wide }
}

/// `# node`, then a neighbour and perhaps a weight a line.
fn is_lgl(text: &str) -> bool {
    let lines: Vec<Vec<&str>> =
        text.lines().take(LINES_LOOKED_AT).map(|line| line.split_whitespace().take(3).collect()).collect();
    let heads: Vec<&str> =
        lines.iter().filter_map(|line| if let ["#", node] = line[..] { Some(node) } else { None }).collect();
    let fits = |line: &Vec<&str>| {
        matches!(line[..], [] | [_] | ["#", _]) || matches!(line[..], [_, weight] if looks_numeric(weight))
    };
    let has_head_as_neighbor = lines.iter().any(|line| line.first().is_some_and(|word| heads.contains(word)));
    text.starts_with("# ") && heads.len() >= 2 && lines.iter().all(fits) && has_head_as_neighbor
}

/// NetworkX starts its adjacency lists, and nothing else, with the command, the time and the graph's name.
fn is_from_write_adjlist(text: &str) -> bool {
    let mut lines = text.lines();
    ["#", "# GMT ", "#"].iter().all(|start| lines.next().is_some_and(|line| line.starts_with(start)))
}

/// NetworkX writes names with spaces, tuples among them, as they are.
fn has_spaced_names(text: &str) -> bool {
    text.lines()
        .take(LINES_LOOKED_AT)
        .filter(|line| !line.contains(['\t', '"']) && !line.starts_with(['#', '%']))
        .any(|line| {
            let names =
                line.split_once(" {").filter(|parts| parts.1.starts_with(['\'', '}'])).map(|parts| parts.0);
            let is_tuples = line.starts_with('(') && line.contains(", ") && line.contains(") (");
            is_tuples || names.is_some_and(|names| names.split_whitespace().count() > 2)
        })
}

/// Rows such as `(0, 1)`, as Python prints its edges.
fn has_bracketed_rows(text: &str) -> bool {
    let is_bracketed = |line: &str| {
        let inner = line.trim().strip_prefix(['(', '[']).map(|rest| rest.trim_end_matches(','));
        let inner = inner.and_then(|rest| rest.strip_suffix([')', ']']));
        inner.is_some_and(|inner| inner.contains(',') && !inner.contains([')', ']']))
    };
    text.lines().find(|line| !line.starts_with(['#', '%'])).is_some_and(is_bracketed)
}

/// Refuses a first row that counts the nodes and the edges below it.
pub(crate) fn refuse_counts_row(table: &Table, builder: &GraphBuilder) -> Result<()> {
    let first =
        table.sample.first().filter(|_| table.header.is_none() && table.separator != Separator::Comma);
    let counts = Vec::from_iter(first.iter().flat_map(|row| &row.cells).map(|cell| cell.parse::<usize>()));
    let [Ok(nodes), Ok(edges)] = counts[..] else { return Ok(()) };
    let (found, below) = (builder.node_count(), table.sample[1..].iter().flat_map(|row| &row.cells));
    let known = || (0..=nodes).filter(|node| builder.contains(&node.to_string())).count();
    let are_numbered = || edges > nodes && nodes < 2 * found && known() + 1 == found;
    let are_named = || found.checked_sub(2) == Some(nodes) && !below.clone().any(|cell| is_whole(cell));
    if edges != builder.edge_count() - 1 || !(are_numbered() || are_named()) {
        return Ok(());
    }
    let problem = format!("the first row, {nodes} {edges}, looks like the numbers of nodes and edges");
    Err(table.unclear(problem).with_hint(Hint::switch("to skip it", "header")))
}
