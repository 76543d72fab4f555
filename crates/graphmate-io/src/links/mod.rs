//! Links between two knowledge graphs, in that field's formats: SSSOM, `owl:sameAs` and the OAEI's.

mod iri;
#[cfg(feature = "rdf")]
mod oaei;
#[cfg(feature = "rdf")]
mod same_as;
mod sssom;
mod write;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use graphmate_graph::{Graph, Side};
#[cfg(feature = "rdf")]
pub(crate) use iri::OBO;
pub(crate) use write::LinkFormat;

use crate::error::{Result, excerpt, listed};
use crate::examine::{Purpose, examine};
use crate::source::{Sheets, Source};
use crate::table::Table;
use crate::{Cause, FileReport, Format, Plan, ReadOptions, TruePairs, counted};

/// The column of a resource's labels and synonyms.
pub(crate) const NAME: &str = "name";

/// An anchor is never questioned, so a link that is in doubt is none.
const LEAST_ANCHOR: f32 = 0.9;

/// The kinds of an ontology's nodes.
pub(crate) mod kind {
    pub(crate) const CLASS: &str = "class";
    pub(crate) const PROPERTY: &str = "property";
    #[cfg(feature = "rdf")]
    pub(crate) const INDIVIDUAL: &str = "individual";
}

/// The predicates that say that two things are the same: individuals, classes, properties, and any.
const SAME_AS: &str = "http://www.w3.org/2002/07/owl#sameAs";
const EQUIVALENT_CLASS: &str = "http://www.w3.org/2002/07/owl#equivalentClass";
const EQUIVALENT_PROPERTY: &str = "http://www.w3.org/2002/07/owl#equivalentProperty";
const EXACT_MATCH: &str = "http://www.w3.org/2004/02/skos/core#exactMatch";
const DIFFERENT_FROM: &str = "http://www.w3.org/2002/07/owl#differentFrom";

/// Whether a predicate says that two things are the same, or that they differ. Most say neither.
fn says_same(predicate: &str) -> Option<bool> {
    match predicate {
        SAME_AS | EQUIVALENT_CLASS | EQUIVALENT_PROPERTY | EXACT_MATCH => Some(true),
        DIFFERENT_FROM => Some(false),
        _ => None,
    }
}

/// A file of pairs.
pub(crate) enum PairFile {
    Table(Box<(Table, Plan)>),
    Links(Box<Links>),
}

impl PairFile {
    pub(crate) fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        let source = Source::open(path, options, Sheets::Usual(&[]))?;
        let links = match crate::graph::format_of(&source).ok().flatten() {
            #[cfg(feature = "rdf")]
            Some(Format::RdfXml) if oaei::is_at_start(&source) => oaei::read(source, options)?,
            #[cfg(feature = "rdf")]
            Some(format @ (Format::NTriples | Format::Turtle | Format::RdfXml)) => {
                same_as::read(source, format, options)?
            }
            #[cfg(not(feature = "rdf"))]
            Some(Format::NTriples | Format::Turtle | Format::RdfXml) => {
                return Err(Cause::NotBuilt { found: "RDF", feature: "rdf" }.in_file(path));
            }
            _ if sssom::is_at_start(&source) => sssom::read(source, options)?,
            _ => {
                return Ok(Self::Table(examine(source.into_text(options)?, Purpose::Pairs, options)?.into()));
            }
        };
        Ok(Self::Links(links.into()))
    }
}

struct Link {
    /// Two IRIs, in either order, since being the same has no direction.
    ends: [String; 2],
    confidence: f32,
    is_same: bool,
}

pub(crate) struct Links {
    path: PathBuf,
    format: &'static str,
    links: Vec<Link>,
    /// How many statements say something else, such as that one term is broader.
    others: usize,
}

impl Links {
    fn new(path: &Path, format: &'static str) -> Self {
        Self { path: path.into(), format, links: Vec::new(), others: 0 }
    }

    fn add(&mut self, ends: [&str; 2], is_same: Option<bool>, confidence: f32) {
        match is_same {
            Some(is_same) => self.links.push(Link { ends: ends.map(Into::into), confidence, is_same }),
            None => self.others += 1,
        }
    }

    /// Each link between equals, by the names that `has(side, name)` knows, if it knows any.
    pub(crate) fn named(&self, has: impl Fn(Side, &str) -> bool) -> Vec<([String; 2], f32)> {
        let equal = self.links.iter().filter(|link| link.is_same);
        equal.map(|link| (link.names(&has), link.confidence)).collect()
    }

    pub(crate) fn report(&self, count: usize, noun: &str) -> FileReport {
        let mut report = FileReport::new(&self.path, self.format);
        report.content = counted(count, noun);
        let others = self.others + self.links.iter().filter(|link| !link.is_same).count();
        report.note_count(others, "statement", "not of equivalence");
        report
    }

    /// The pairs that are said to be the same, or with `are_same` false to differ. `fate` says what becomes
    /// of a pair with an unknown name.
    pub(crate) fn pairs(
        &self,
        graphs: [&Graph; 2],
        are_same: bool,
        noun: &str,
        fate: &str,
    ) -> Result<(TruePairs, FileReport)> {
        let (mut pairs, mut unknown) = (Vec::new(), BTreeSet::new());
        for link in self.links.iter().filter(|link| link.is_same == are_same) {
            let names = link.names(&|side, name| graphs[side].find(name).is_some());
            match Side::BOTH.map(|side| graphs[side].find(&names[side])) {
                [Some(source), Some(target)] => pairs.push((source, target)),
                [source, _] => _ = unknown.insert((usize::from(source.is_some()), names)),
            }
        }
        if let Some((side, names)) = unknown.first().filter(|_| pairs.is_empty()) {
            let (example, graph) = (excerpt(&names[*side]), crate::pairs::GRAPHS[*side]);
            return Err(Cause::NoNameInCommon { example, graph, hint: "" }.in_file(&self.path));
        }
        if pairs.is_empty() && self.others + self.links.len() > 0 {
            let what = if are_same { "statements that two things are the same" } else { "denied matches" };
            return Err(Cause::Empty(what).in_file(&self.path));
        }
        pairs.sort_unstable();
        pairs.dedup();
        let mut report = self.report(pairs.len() + unknown.len(), noun);
        let examples = listed(unknown.iter().map(|(side, names)| &names[*side]));
        report.note_count(unknown.len(), "pair", &format!("with an unknown name ({examples}) {fate}"));
        Ok((TruePairs { pairs, unknown: unknown.len() }, report))
    }

    /// Published links often name terms that are gone, give some terms two partners, or are in doubt.
    /// Those are skipped.
    pub(crate) fn anchors(mut self, graphs: [&Graph; 2]) -> Result<(Vec<(u32, u32)>, FileReport)> {
        let listed = self.links.len();
        self.links.retain(|link| link.confidence > LEAST_ANCHOR);
        let (TruePairs { mut pairs, .. }, mut report) = self.pairs(graphs, true, "link", "skipped")?;
        let ends =
            |&(source, target): &(u32, u32)| [(Side::Source as u8, source), (Side::Target as u8, target)];
        let (all, mut partners) = (pairs.len(), HashMap::<_, usize>::new());
        pairs.iter().flat_map(ends).for_each(|end| *partners.entry(end).or_default() += 1);
        pairs.retain(|pair| ends(pair).iter().all(|end| partners[end] == 1));
        if pairs.is_empty() {
            return Err(Cause::Empty("one-to-one links with a confidence above 0.9").in_file(&self.path));
        }
        report.content = counted(pairs.len(), "anchor");
        report.note_count(listed - self.links.len(), "link", "with a confidence of 0.9 or less skipped");
        report.note_count(all - pairs.len(), "pair", "skipped, whose nodes have other partners too");
        Ok((pairs, report))
    }
}

impl Link {
    /// The source's name and the target's, the way round of which more are known.
    fn names(&self, has: &impl Fn(Side, &str) -> bool) -> [String; 2] {
        let [a, b] = &self.ends;
        let known = |ends: [&String; 2]| {
            Side::BOTH.map(|side| iri::names_of(ends[side]).into_iter().find(|name| has(side, name)))
        };
        let count = |names: &[Option<String>; 2]| names.iter().flatten().count();
        let (straight, turned) = (known([a, b]), known([b, a]));
        let (mut names, ends) =
            if count(&turned) > count(&straight) { (turned, [b, a]) } else { (straight, [a, b]) };
        Side::BOTH.map(|side| names[side].take().unwrap_or_else(|| iri::plain_name(ends[side])))
    }
}
