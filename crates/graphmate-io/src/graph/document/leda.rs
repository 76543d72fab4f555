//! LEDA's native graph format, `.gw`.

use super::collect::{Document, OpenEdge, Rules};
use crate::error::{Locate, Result, excerpt};
use crate::graph::contents::Contents;
use crate::limits::{MAX_EDGES, MAX_NODES, within};
use crate::source::Text;
use crate::{Cause, ReadOptions};

const RULES: Rules = Rules { format: "LEDA", name_attributes: &["label"], allows_unlisted: false };

pub(crate) fn read(mut text: Text, options: &ReadOptions) -> Result<Contents> {
    let (path, text, mut document) = (text.path().to_owned(), &mut text, Document::new(options));
    expect(text, "LEDA.GRAPH", |line| Ok((line == "LEDA.GRAPH").then_some(())))?;
    expect(text, "the type of the nodes", |_| Ok(Some(())))?;
    let is_number = |line: &str| Ok(Some(["int", "long", "short", "float", "double"].contains(&line)));
    let field = if expect(text, "the type of the edges", is_number)? { "weight" } else { "label" };
    // Older files lack the line that says directed (-1) or undirected (-2).
    let count = |line: &str| Ok(line.parse::<u64>().ok());
    let direction_or_count = |line: &str| {
        document.directed = ["-2", "-1"].iter().position(|mark| *mark == line).map(|at| at == 1);
        Ok(if document.directed.is_some() { Some(None) } else { line.parse().ok().map(Some) })
    };
    let nodes = match expect(text, "the number of nodes", direction_or_count)? {
        Some(nodes) => nodes,
        None => expect(text, "the number of nodes", count)?,
    };
    let nodes = within("nodes", nodes, MAX_NODES).in_file(&path)?;
    for number in 1..=nodes {
        let node = document.node(&number.to_string()).in_file(&path)?;
        expect(text, "a node, as |{name}|", |line| {
            label(line).map(|name| document.node_value(node, "label", name)).transpose()
        })?;
    }

    let edges = expect(text, "the number of edges", count)?;
    for _ in 0..within("edges", edges, MAX_EDGES).in_file(&path)? {
        expect(text, "an edge, as source target 0 |{label}|", |line| {
            let (mut edge, mut words) = (OpenEdge::default(), line.split_whitespace());
            for end in &mut edge.ends {
                *end = match words.next().and_then(|word| word.parse::<u64>().ok()) {
                    None => return Ok(None),
                    Some(index) if (1..=nodes as u64).contains(&index) => index as u32 - 1,
                    Some(index) => return Err(Cause::NoSuchIndex { index, first: 1, count: nodes }),
                };
            }
            label(line)
                .filter(|label| !label.is_empty())
                .map(|label| document.edge_value(&mut edge, field, label))
                .transpose()?;
            document.edge(edge).map(Some)
        })?;
    }
    while let Some((number, line)) = text.next_filled_line()? {
        if line.starts_with('#') {
            continue;
        }
        // GraphWin appends its drawing, which starts with a version.
        if label(line).is_some() {
            return Err(
                malformed(format!("it has more than the {edges} edges it declares")).at(&path, number)
            );
        }
        break;
    }
    document.drop_weights_if_zero();
    document.finish(&path, &RULES)
}

/// What `parse` makes of the next line that is not a comment. `None` means that it is not `what`.
fn expect<T>(text: &mut Text, what: &str, parse: impl FnOnce(&str) -> Result<Option<T>, Cause>) -> Result<T> {
    while let Some((number, line)) = text.next_filled_line()? {
        if !line.starts_with('#') {
            let unexpected = || malformed(format!("{:?} stands where it needs {what}", excerpt(line)));
            let parsed = parse(line).and_then(|parsed| parsed.ok_or_else(unexpected));
            return parsed.map_err(|cause| cause.at(text.path(), number));
        }
    }
    Err(malformed(format!("it is cut off where it needs {what}")).in_file(text.path()))
}

fn label(line: &str) -> Option<&str> {
    line.split_once("|{")?.1.strip_suffix("}|")
}

fn malformed(problem: impl ToString) -> Cause {
    Cause::malformed("LEDA", problem)
}
