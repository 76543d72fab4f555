//! The directions, types and signs of one graph's edges, as classes.

use foldhash::HashMap;
use graphmate_graph::{EdgeLabel, Graph, Link, Rows};
use graphmate_linalg::prefetch;
use graphmate_linalg::random::hash;

use crate::tuning::Tuning;

/// All the edges between two neighbours, seen from one of them, are a bundle. A common bundle is a class of
/// its own, and a rare one has the class of each of its edges.
pub(crate) struct Classes {
    /// For each entry of the neighbour rows, its class if it has only one, and else its bundle after the classes.
    pub(super) codes: Vec<u32>,
    of_bundle: Rows<u32>,
    /// For each class, a hash of its names, which the other graph shares if it names its types alike.
    pub(crate) names: Vec<u64>,
    /// Each class's share of the entries.
    pub(crate) shares: Vec<f32>,
}

impl Classes {
    pub(crate) fn new(graph: &Graph, tuning: &Tuning) -> Self {
        let relations: Vec<u64> = graph
            .relations()
            .iter()
            .flat_map(|names| names.iter())
            .map(|name| name.bytes().map(u64::from).fold(1, hash))
            .collect();
        let of_label = |label: EdgeLabel| {
            hash(relations.get(label.relation() as usize).map_or(0, |&name| name), label.direction() as u64)
        };
        let of_link = |link: Link| hash(of_label(link.label), u64::from(link.weight < 0.0));
        let of_entry = |entry: usize| {
            let (links, strength) = (graph.links(entry), |link: &Link| link.weight.abs());
            let strongest = links.clone().map(|link| strength(&link)).fold(0.0, f32::max);
            let is_minor = |link: &Link| tuning.dominance * strength(link) < strongest;
            links.map(|link| of_link(link).rotate_left(is_minor(&link).into())).fold(0, u64::wrapping_add)
        };
        // Each bundle's name, first entry and count.
        let (mut numbers, mut found) = (HashMap::default(), Vec::<(u64, usize, usize)>::new());
        let number = |entry: usize| {
            let name = of_entry(entry);
            let bundle = *numbers.entry(name).or_insert_with(|| {
                found.push((name, entry, 0));
                found.len() as u32 - 1
            });
            found[bundle as usize].2 += 1;
            bundle
        };
        let mut codes: Vec<u32> = (0..graph.neighbor_rows().items().len()).map(number).collect();

        let (mut numbers, mut of_bundle, mut names, mut shares) =
            (HashMap::default(), Rows::default(), Vec::new(), Vec::new());
        for &(name, entry, count) in &found {
            let parts = if count >= tuning.common_bundle {
                vec![name]
            } else {
                graph.links(entry).map(of_link).collect()
            };
            of_bundle.push(parts.iter().map(|&name| {
                let class = *numbers.entry(name).or_insert(names.len());
                if class == names.len() {
                    names.push(name);
                    shares.push(0.0);
                }
                shares[class] += count as f32 / (parts.len() * codes.len()) as f32;
                class as u32
            }));
        }
        let of_bundles: Vec<u32> = (names.len() as u32..)
            .zip(of_bundle.iter())
            .map(|(code, classes)| if let [class] = *classes { class } else { code })
            .collect();
        codes.iter_mut().for_each(|code| *code = of_bundles[*code as usize]);
        Self { codes, of_bundle, names, shares }
    }

    #[inline(always)]
    pub(crate) fn of(&self, entry: usize) -> &[u32] {
        match (self.codes[entry] as usize).checked_sub(self.names.len()) {
            None => std::slice::from_ref(&self.codes[entry]),
            Some(bundle) => self.of_bundle.row(bundle),
        }
    }

    /// Asks for the memory that tells an entry's classes.
    #[inline(always)]
    pub(crate) fn prefetch(&self, entry: usize) {
        prefetch::item(&self.codes, entry);
    }

    /// The mean over an entry's classes of a value for each class.
    #[inline(always)]
    pub(super) fn mean(&self, entry: usize, value: impl Fn(usize) -> f32) -> f32 {
        match self.of(entry) {
            &[class] => value(class as usize),
            classes => classes.iter().map(|&class| value(class as usize)).sum::<f32>() / classes.len() as f32,
        }
    }

    /// A hash of an entry's classes by name.
    #[inline]
    pub(crate) fn name(&self, entry: usize) -> u64 {
        self.of(entry).iter().fold(0, |sum, &class| self.names[class as usize].wrapping_add(sum))
    }

    /// The pairs of classes that two graphs name alike.
    pub(crate) fn namesakes([source, target]: &[Self; 2]) -> Vec<[u32; 2]> {
        let targets: HashMap<u64, u32> = target.names.iter().copied().zip(0..).collect();
        (0..).zip(&source.names).filter_map(|(class, name)| Some([class, *targets.get(name)?])).collect()
    }
}
