//! Labels and splits.

use std::path::Path;

use graphmate_graph::{Graph, Names, Split};

use super::words::Words;
use crate::error::{Result, excerpt};
use crate::{Cause, FileReport, Reader, counted, lookalike};

/// The class of each node that has one.
#[derive(Debug, Clone, PartialEq)]
pub struct Labels {
    /// The classes' names, in the order of their bytes.
    pub classes: Names,
    /// Each node's class, as a number in `classes`.
    pub of_node: Vec<Option<u32>>,
}

impl Labels {
    /// Each `(node, class)`, by node.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &str)> {
        (0..).zip(&self.of_node).filter_map(|(node, &class)| Some((node, self.classes.get(class?))))
    }
}

impl Reader {
    /// Reads rows of a node and its class. A node without a row, or with an empty cell or a mark such as
    /// `NA`, has no class. An unknown name is an error.
    pub fn labels(&self, path: impl AsRef<Path>, graph: &Graph) -> Result<Labels> {
        let names = ["label", "class", "category", "y", "target"];
        let (mut words, nodes) = self.words_of(path.as_ref(), graph, &names)?;
        words.report.notes.extend(lookalike::note(&words.words, "class"));
        let mut classes: Vec<&str> = words.words.iter().collect();
        classes.sort_unstable();
        let classes: Names = classes.into_iter().collect();
        let mut of_node = vec![None; graph.node_count()];
        for (node, &(word, _)) in nodes.into_iter().zip(&words.rows) {
            of_node[node as usize] = word.and_then(|word| classes.find(words.words.get(word)));
        }
        let labeled = of_node.iter().flatten().count();
        let content = format!("{} in {}", counted(labeled, "label"), counted(classes.len(), "class"));
        self.record(FileReport { content, ..words.report });
        Ok(Labels { classes, of_node })
    }

    /// Reads rows of a node and its part: `train`, `val` or `test`. Each list is in rising order.
    pub fn split(&self, path: impl AsRef<Path>, graph: &Graph) -> Result<Split> {
        let (words, nodes) = self.words_of(path.as_ref(), graph, &["split", "part", "set"])?;
        let mut parts: [Vec<u32>; 3] = Default::default();
        for (node, &(word, line)) in nodes.into_iter().zip(&words.rows) {
            let Some(word) = word.map(|word| words.words.get(word)) else { continue };
            let part = match word.to_lowercase().as_str() {
                "train" | "training" => 0,
                "val" | "valid" | "validation" | "dev" => 1,
                "test" | "testing" => 2,
                _ => {
                    let (value, expected) = (excerpt(word), "train, val or test");
                    return Err(Cause::BadValue { what: "part", value, expected }.at(path.as_ref(), line));
                }
            };
            parts[part].push(node);
        }
        parts.iter_mut().for_each(|nodes| nodes.sort_unstable());
        let [train, validation, test] = parts;
        let content =
            format!("{} train, {} validation and {} test nodes", train.len(), validation.len(), test.len());
        self.record(FileReport { content, ..words.report });
        Ok(Split { train, validation, test })
    }

    /// The table, and the graph's number for each of its nodes.
    fn words_of(&self, path: &Path, graph: &Graph, names: &[&str]) -> Result<(Words, Vec<u32>)> {
        let words = Words::read(path, &self.options, &|name| graph.find(name).is_some(), names)?;
        let find = |(name, &(_, line)): (&str, &(Option<u32>, u64))| {
            let unknown = || Cause::UnknownName { name: excerpt(name), graph: "graph", hint: String::new() };
            graph.find(name).ok_or_else(|| unknown().at(path, line))
        };
        let nodes = words.nodes.iter().zip(&words.rows).map(find).collect::<Result<_>>()?;
        Ok((words, nodes))
    }
}
