//! Tables with one word a node: kinds, labels and splits.

use std::collections::BTreeSet;
use std::path::Path;

use graphmate_graph::{Graph, GraphBuilder, Names, Split};

use crate::error::{Result, excerpt, listed};
use crate::examine::About;
use crate::records::{NodeValues, Records};
use crate::source::{NODE_SHEETS, Source};
use crate::{Cause, FileReport, ReadOptions, Reader, counted, lookalike};

/// The class of each node that has one.
#[derive(Debug, Clone, PartialEq)]
pub struct NodeLabels {
    /// The classes' names, in the order of their bytes.
    pub classes: Names,
    /// Each node's class, as a number in `classes`.
    pub of_node: Vec<Option<u32>>,
}

impl NodeLabels {
    /// Each `(node, class)`, by node.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &str)> {
        (0..).zip(&self.of_node).filter_map(|(node, &class)| Some((node, self.classes.get(class?))))
    }
}

fn read_words(
    path: &Path,
    names: &'static [&str],
    options: &ReadOptions,
    is_node: &dyn Fn(&str) -> bool,
) -> Result<Records> {
    let text = Source::open(path, options, NODE_SHEETS)?.into_text(options)?;
    let words = Records::read(text, About::Word(names), options, is_node)?;
    words.check_agreement("given two values").map(|()| words)
}

/// Reads a node and its kind a row. New nodes join the graph.
pub(crate) fn read_kinds(
    path: &Path,
    options: &ReadOptions,
    graph: &mut GraphBuilder,
) -> Result<(NodeValues, FileReport)> {
    let names = &["kind", "type", "nodetype", "class", "category", "side", "label"];
    let words = read_words(path, names, options, &|name| graph.contains(name))?.added_to(graph)?;
    let (mut values, kinds) = (NodeValues::default(), Names::from_iter(words.words().map(|word| word.1)));
    words.words().for_each(|(node, kind, _)| values.add(node, "kind", kind));
    let (nodes, mut report) = (counted(values.nodes.len(), "node"), words.report);
    report.notes.extend(lookalike::note(&kinds, "kind"));
    report.content = format!("{nodes} of {}: {}", counted(kinds.len(), "kind"), listed(kinds.iter()));
    Ok((values, report))
}

impl Reader {
    /// Reads rows of a node and its class. A node without a row, or with an empty cell or a mark such as
    /// `NA`, has no class. An unknown name is an error.
    pub fn labels(&self, path: impl AsRef<Path>, graph: &Graph) -> Result<NodeLabels> {
        let (path, names) = (path.as_ref(), &["label", "class", "category", "y", "target"]);
        let words = read_words(path, names, &self.options, &|name| graph.find(name).is_some())?;
        let classes = Names::from_iter(BTreeSet::from_iter(words.words().map(|word| word.1)));
        let mut of_node = vec![None; graph.node_count()];
        for (name, class, line) in words.words() {
            of_node[known(graph, name, path, line)? as usize] = classes.find(class);
        }
        let (labels, mut report) = (counted(of_node.iter().flatten().count(), "label"), words.report);
        report.notes.extend(lookalike::note(&classes, "class"));
        self.record(FileReport {
            content: format!("{labels} in {}", counted(classes.len(), "class")),
            ..report
        });
        Ok(NodeLabels { classes, of_node })
    }

    /// Reads rows of a node and its part: `train`, `val` or `test`. Each list is in rising order.
    pub fn split(&self, path: impl AsRef<Path>, graph: &Graph) -> Result<Split> {
        let (path, mut parts) = (path.as_ref(), <[BTreeSet<u32>; 3]>::default());
        let words =
            read_words(path, &["split", "part", "set"], &self.options, &|name| graph.find(name).is_some())?;
        for (name, word, line) in words.words() {
            let part = match word.to_lowercase().as_str() {
                "train" | "training" => 0,
                "val" | "valid" | "validation" | "dev" => 1,
                "test" | "testing" => 2,
                _ => return Err(Cause::bad_value("part", word, "train, val or test").at(path, line)),
            };
            parts[part].insert(known(graph, name, path, line)?);
        }
        let [train, validation, test] = parts.map(Vec::from_iter);
        let content =
            format!("{} train, {} validation and {} test nodes", train.len(), validation.len(), test.len());
        self.record(FileReport { content, ..words.report });
        Ok(Split { train, validation, test })
    }
}

fn known(graph: &Graph, name: &str, path: &Path, line: u64) -> Result<u32> {
    let unknown = || Cause::UnknownName { name: excerpt(name), graph: "graph", hint: String::new() };
    graph.find(name).ok_or_else(|| unknown().at(path, line))
}
