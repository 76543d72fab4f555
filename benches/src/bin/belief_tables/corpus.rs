//! The pairs that the scores are fitted on and the constants are judged by: public ones, and generated ones.

use std::cell::LazyCell;
use std::path::PathBuf;

use graphmate::linalg::random::hash;
use graphmate::prelude::*;
use graphmate_benches::{Blocks, Dice, Result};

use crate::setting::{Case, Setting};
use crate::shapes::{SHAPES, part_of, sites};
use crate::{generated, matrices};

const PUBLIC: &str = include_str!("../../../belief-corpus.tsv");
/// The public graphs that pairs are cut from, and their families.
const CUT_FROM: [(&str, &str); 4] =
    [("cora", "citations"), ("citeseer", "citations"), ("photo", "products"), ("cs", "co-authors")];
/// The group of the pairs that are drawn at random.
pub(crate) const GENERATED: &str = "generated";

#[derive(clap::Args)]
pub(crate) struct Corpus {
    /// The folder of the public data.
    data: PathBuf,
    /// Only the pairs whose group, family, name or NAME:SETTING is one of these.
    only: Vec<String>,
    /// How many pairs to generate of each shape.
    #[arg(long, default_value_t = 360)]
    draws: u64,
    /// Another number gives other generated pairs.
    #[arg(long, default_value_t = 0)]
    deal: u64,
}

/// Where a pair belongs.
pub(crate) struct Origin<'a> {
    /// Its folder among the public data, or [`GENERATED`].
    pub(crate) group: &'a str,
    pub(crate) family: &'a str,
}

impl Corpus {
    /// Loads or generates one pair after the other.
    pub(crate) fn each(&self, mut visit: impl FnMut(Origin<'_>, Case) -> Result) -> Result {
        let is_wanted =
            |words: &[&str]| self.only.is_empty() || self.only.iter().any(|word| words.contains(&&**word));
        for line in PUBLIC.lines().filter(|line| !line.starts_with('#')) {
            let [group, name, setting, family] = line.split(['/', '\t']).collect::<Vec<_>>()[..] else {
                return Err(format!("expected a folder, a setting and a family in {line:?}").into());
            };
            if is_wanted(&[group, family, name, &format!("{name}:{setting}")]) {
                visit(Origin { group, family }, Setting(setting).load(&self.data.join(group).join(name))?)?;
            }
        }
        // Costly shapes get fewer draws.
        let mut draw = |shape: &str, family: &str, cost: u64, make: &dyn Fn(&str, &Dice) -> Result<Case>| {
            (0..self.draws.div_ceil(cost)).try_for_each(|number| {
                let name = format!("{shape}-{number}");
                if !is_wanted(&[GENERATED, family, &name]) {
                    return Ok(());
                }
                let dice = &Dice::new(name.bytes().map(u64::from).fold(self.deal, hash));
                visit(Origin { group: GENERATED, family }, make(&name, dice)?)
            })
        };
        for (shape, make) in SHAPES {
            draw(shape, shape, 1, &|name, dice| {
                generated::case(name, dice, &|nodes, degree, _| make(nodes, degree, dice))
            })?;
        }
        draw("strangers", "strangers", 1, &generated::strangers)?;
        draw("dense-strangers", "strangers", 4, &generated::dense_strangers)?;
        draw("few-nodes", "few-nodes", 1, &generated::few_nodes)?;
        draw("schemas", "schemas", 1, &generated::schemas)?;
        draw("shops", "shops", 2, &generated::shops)?;
        draw("bare-lattice", "lattice", 3, &generated::bare_lattice)?;
        draw("wide-lattice", "lattice", 5, &generated::wide_lattice)?;
        draw("texts-alone", "texts-alone", 1, &generated::texts_alone)?;
        for (law, cost) in matrices::LAWS {
            draw(law, law, cost, &|name, dice| matrices::case(name, dice, law))?;
        }
        draw("blocks", "blocks", 2, &|name, dice| {
            generated::contacts(name, dice, Blocks::random(|least, most| dice.scale(least, most)))
        })?;
        draw("large-blocks", "blocks", 4, &|name, dice| generated::contacts(name, dice, Blocks::LARGE))?;
        let read = |name: &str, file: &str| read_graph(self.data.join("graphs").join(name).join(file));
        for (at, (shape, family)) in CUT_FROM.into_iter().enumerate() {
            let graphs = [read(shape, "graph.edges")?, read(CUT_FROM[at ^ 1].0, "graph.edges")?];
            draw(shape, family, 1, &|name, dice| {
                generated::case(name, dice, &|nodes, _, is_other| {
                    part_of(&graphs[usize::from(is_other)], nodes, dice)
                })
            })?;
        }
        for (shape, family) in &CUT_FROM[..2] {
            let graph = read(shape, "graph.edges")?;
            draw(&format!("worn-{shape}"), family, 8, &|name, dice| generated::worn(name, dice, &graph))?;
        }
        let crawl = LazyCell::new(|| read("cnr-2000", "graph.edges.gz"));
        draw("crawl", "crawl", 2, &|name, dice| {
            let crawl = crawl.as_ref().map_err(ToString::to_string)?;
            generated::case(name, dice, &|nodes, _, is_other| sites(crawl, nodes, is_other, dice))
        })
    }
}
