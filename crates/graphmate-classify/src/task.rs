use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use graphmate_graph::{Features, Graph, Names, Split};
use graphmate_linalg::random::hash;

use crate::ClassifyError;

/// One label for each of up to this many classes may be meant, unless most nodes have one.
const MOST_LONE_CLASSES: usize = 200;
/// Under this many labels, distinct ones say nothing about what they are.
const FEWEST_TELLING_LABELS: usize = 10;

/// A graph, its features and the labels of some of its nodes. Each part is checked as it is added.
#[derive(Debug, Clone)]
pub struct Task<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) features: &'a Features,
    classes: Names,
    class_of: Vec<Option<u32>>,
    split: Split,
}

/// What training may know of the labels.
pub(crate) struct Examples {
    /// The classes of the training and validation nodes, sorted.
    pub(crate) classes: Names,
    /// `(node, class)`, by node.
    pub(crate) train: Vec<(u32, u32)>,
    pub(crate) validation: Vec<(u32, u32)>,
}

impl<'a> Task<'a> {
    /// The task of learning from `(node, label)` pairs, in any order. A label is whatever it prints as.
    pub fn new(
        graph: &'a Graph,
        features: &'a Features,
        labels: impl IntoIterator<Item = (u32, impl Display)>,
    ) -> Result<Self, ClassifyError> {
        check_features(graph, features)?;
        let (mut classes, mut class_of) = (Names::default(), vec![None; graph.node_count()]);
        for (node, label) in labels {
            check_node(graph, node)?;
            let class = classes.intern(&label.to_string());
            if class_of[node as usize].replace(class).is_some_and(|earlier| earlier != class) {
                return Err(ClassifyError::LabeledTwice(graph.name(node).into_owned()));
            }
        }
        let train = graph.nodes().filter(|&node| class_of[node as usize].is_some()).collect::<Vec<_>>();
        let is_many = classes.len() > MOST_LONE_CLASSES || 2 * train.len() > graph.node_count();
        if is_many && train.len() >= FEWEST_TELLING_LABELS && 10 * classes.len() > 8 * train.len() {
            return Err(ClassifyError::DistinctLabels { labels: train.len(), classes: classes.len() });
        }
        let task = Self { graph, features, classes, class_of, split: Split::default() };
        task.with_split(Split { train, ..Split::default() })
    }

    /// Sets which nodes are for what. Labels of nodes outside the split are not used.
    pub fn with_split(self, mut split: Split) -> Result<Self, ClassifyError> {
        let name = |node: u32| self.graph.name(node).into_owned();
        let mut part_of = vec![None; self.graph.node_count()];
        let parts = [
            ("training", &mut split.train),
            ("validation", &mut split.validation),
            ("test", &mut split.test),
        ];
        for (part, nodes) in parts {
            nodes.sort_unstable();
            nodes.dedup();
            for &node in &*nodes {
                check_node(self.graph, node)?;
                if let Some(earlier) = part_of[node as usize].replace(part) {
                    return Err(ClassifyError::Overlap { name: name(node), parts: [earlier, part] });
                }
                if part != "test" && self.label(node).is_none() {
                    return Err(ClassifyError::Unlabeled { name: name(node), part });
                }
            }
        }
        let mut labels = split.train.iter().filter_map(|&node| self.label(node));
        let first = labels.next().ok_or(ClassifyError::NoLabels)?;
        if labels.all(|label| label == first) {
            return Err(ClassifyError::SingleClass(first.into()));
        }
        Ok(Self { split, ..self })
    }

    /// A node's given label.
    pub fn label(&self, node: u32) -> Option<&str> {
        Some(self.classes.get((*self.class_of.get(node as usize)?)?))
    }

    /// The `(node, label)` of those of the nodes that have a label.
    pub fn labels_of(&self, nodes: &[u32]) -> Vec<(u32, &str)> {
        nodes.iter().filter_map(|&node| Some((node, self.label(node)?))).collect()
    }

    /// The split, with `share` of each class held out if it has no validation nodes. Each class keeps
    /// a training node.
    pub(crate) fn split_for_training(&self, share: f64, seed: u64) -> Split {
        let mut split = self.split.clone();
        if split.validation.is_empty() {
            let mut by_class: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
            for (node, label) in self.labels_of(&std::mem::take(&mut split.train)) {
                by_class.entry(label).or_default().push(node);
            }
            for mut nodes in by_class.into_values() {
                nodes.sort_by_cached_key(|&node| hash(seed, node.into()));
                let held = ((share * nodes.len() as f64) as usize).min(nodes.len() - 1);
                split.validation.extend(nodes.drain(..held));
                split.train.extend(nodes);
            }
            split.train.sort_unstable();
            split.validation.sort_unstable();
        }
        split
    }

    pub(crate) fn examples(&self, split: &Split) -> Examples {
        let parts = [self.labels_of(&split.train), self.labels_of(&split.validation)];
        let classes: BTreeSet<&str> = parts.iter().flatten().map(|example| example.1).collect();
        let mut classes: Names = classes.into_iter().collect();
        let [train, validation] =
            parts.map(|part| part.into_iter().map(|(node, label)| (node, classes.intern(label))).collect());
        Examples { classes, train, validation }
    }
}

pub(crate) fn check_features(graph: &Graph, features: &Features) -> Result<(), ClassifyError> {
    let (rows, nodes) = (features.node_count(), graph.node_count());
    if rows != nodes {
        return Err(ClassifyError::FeatureRows { rows, nodes });
    }
    if features.width() == 0 { Err(ClassifyError::NoFeatures) } else { Ok(()) }
}

fn check_node(graph: &Graph, node: u32) -> Result<(), ClassifyError> {
    let nodes = graph.node_count();
    if graph.nodes().contains(&node) { Ok(()) } else { Err(ClassifyError::UnknownNode { node, nodes }) }
}
