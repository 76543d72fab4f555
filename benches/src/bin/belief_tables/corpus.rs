//! The pairs that the scores are fitted on and the constants are judged by: public ones, and generated ones.

use std::path::PathBuf;

use graphmate::linalg::random::hash;
use graphmate::prelude::*;
use graphmate_benches::Result;

use crate::generated;
use crate::setting::{Case, Setting};
use crate::shapes::{Dice, SHAPES, part_of};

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
    /// Only the pairs whose group, family or name is one of these.
    only: Vec<String>,
    /// How many pairs to generate of each shape.
    #[arg(long, default_value_t = 60)]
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
            |words: [&str; 3]| self.only.is_empty() || self.only.iter().any(|word| words.contains(&&**word));
        for line in PUBLIC.lines().filter(|line| !line.starts_with('#')) {
            let [group, name, setting, family] = line.split(['/', '\t']).collect::<Vec<_>>()[..] else {
                return Err(format!("expected a folder, a setting and a family in {line:?}").into());
            };
            if is_wanted([group, family, name]) {
                visit(Origin { group, family }, Setting(setting).load(&self.data.join(group).join(name))?)?;
            }
        }
        let mut draw =
            |shape: &str, family: &str, make: &dyn Fn(usize, f64, bool, &Dice) -> Result<Graph>| {
                (0..self.draws).try_for_each(|number| {
                    let name = format!("{shape}-{number}");
                    if !is_wanted([GENERATED, family, &name]) {
                        return Ok(());
                    }
                    let dice = &Dice::new(name.bytes().map(u64::from).fold(self.deal, hash));
                    let case = generated::case(&name, dice, &|nodes, degree, is_other| {
                        make(nodes, degree, is_other, dice)
                    })?;
                    visit(Origin { group: GENERATED, family }, case)
                })
            };
        SHAPES.iter().try_for_each(|(shape, make)| {
            draw(shape, shape, &|nodes, degree, _, dice| make(nodes, degree, dice))
        })?;
        let read = |name: &str| read_graph(self.data.join("graphs").join(name).join("graph.edges"));
        CUT_FROM.iter().enumerate().try_for_each(|(at, (name, family))| {
            let graphs = [read(name)?, read(CUT_FROM[at ^ 1].0)?];
            draw(name, family, &|nodes, _, is_other, dice| {
                part_of(&graphs[usize::from(is_other)], nodes, dice)
            })
        })
    }
}
