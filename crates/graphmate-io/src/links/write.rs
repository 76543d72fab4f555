//! A matching as SSSOM, or as RDF statements.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::path::Path;

use graphmate_graph::{Alignment, Attributes, Match, Side};
use graphmate_problem::Problem;

use super::{EQUIVALENT_CLASS, EQUIVALENT_PROPERTY, NAME, SAME_AS, iri, kind, sssom};
use crate::error::Result;
use crate::source::{extension, stem};
use crate::{Content, Output, Separator, TableWriter};

/// Many tools take a link as a fact whatever its score, so only what is more likely right than wrong is stated.
const LEAST_STATED: f32 = 0.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LinkFormat {
    Sssom,
    /// N-Triples, which is also Turtle.
    Statements,
}

impl LinkFormat {
    pub(crate) fn of_name(path: &Path) -> Option<Self> {
        match &*extension(path) {
            "nt" | "ttl" => Some(Self::Statements),
            "tsv" if stem(path).ends_with(".sssom") => Some(Self::Sssom),
            _ => None,
        }
    }
}

impl Output {
    /// Writes the matching in the format that the file's name asks for.
    ///
    /// | Name | Format |
    /// |---|---|
    /// | `*.sssom.tsv` | SSSOM, with labels and confidences |
    /// | `*.nt`, `*.ttl` | `owl:sameAs`, `owl:equivalentClass` or `owl:equivalentProperty`, by the nodes' kinds |
    /// | Any other | The table of [`write_matches`](Self::write_matches) |
    ///
    /// If the scores are probabilities, SSSOM and RDF get only the matches above 0.5.
    pub fn write_alignment(&self, problem: &Problem<'_>, alignment: &Alignment) -> Result<()> {
        let [source, target] = problem.graphs();
        let Some(format) = LinkFormat::of_name(self.path()) else {
            return self.write_matches(alignment, source, target);
        };
        self.check(Content::Matches)?;
        self.check_fit(alignment, source, target)?;
        self.write(|sink| match format {
            LinkFormat::Sssom => write_sssom(problem, alignment, sink),
            LinkFormat::Statements => write_statements(problem, alignment, sink),
        })
    }

    /// How many matches [`write_alignment`](Self::write_alignment) leaves out as too doubtful for its format.
    pub fn leaves_out(&self, alignment: &Alignment) -> usize {
        LinkFormat::of_name(self.path())
            .map_or(0, |_| alignment.matches().count() - stated(alignment).count())
    }
}

fn stated(alignment: &Alignment) -> impl Iterator<Item = Match> {
    alignment.matches().filter(|found| !alignment.has_confidences() || found.score > LEAST_STATED)
}

fn iris(problem: &Problem<'_>, found: Match) -> [String; 2] {
    let nodes = [found.source, found.target];
    Side::BOTH.map(|side| iri::of_name(&problem.graphs()[side].name(nodes[side]), side))
}

fn write_statements(problem: &Problem<'_>, alignment: &Alignment, sink: &mut dyn Write) -> io::Result<()> {
    for found in stated(alignment) {
        let kind = |side: Side, node| problem.attributes()[side].kinds.as_ref()?.name(node);
        let predicate = match kind(Side::Source, found.source).or(kind(Side::Target, found.target)) {
            Some(kind::CLASS) => EQUIVALENT_CLASS,
            Some(kind::PROPERTY) => EQUIVALENT_PROPERTY,
            _ => SAME_AS,
        };
        let [source, target] = iris(problem, found);
        writeln!(sink, "<{source}> <{predicate}> <{target}> .")?;
    }
    Ok(())
}

fn write_sssom(problem: &Problem<'_>, alignment: &Alignment, sink: &mut dyn Write) -> io::Result<()> {
    let (mut prefixes, mut checksum) = (Prefixes::default(), flate2::Crc::new());
    for iri in stated(alignment).flat_map(|found| iris(problem, found)) {
        prefixes.curie(&iri);
        checksum.update(iri.as_bytes());
    }
    writeln!(sink, "#curie_map:")?;
    for (namespace, prefix) in &prefixes.of_namespace {
        // Quotes keep YAML from reading `no` or `on` as a truth value.
        writeln!(sink, "#  '{prefix}': '{}'", namespace.replace('\'', "''"))?;
    }
    writeln!(sink, "#mapping_set_id: https://w3id.org/sssom/mappings/graphmate-{:08x}", checksum.sum())?;
    writeln!(sink, "#license: https://w3id.org/sssom/license/unspecified")?;
    writeln!(sink, "#mapping_tool: graphmate\n#mapping_tool_version: '{}'", env!("CARGO_PKG_VERSION"))?;

    let mut header = vec![
        "subject_id",
        "subject_label",
        "predicate_id",
        "object_id",
        "object_label",
        "mapping_justification",
    ];
    header.extend(alignment.has_confidences().then_some("confidence"));
    let mut table = TableWriter::new(sink, Separator::Tab, &header)?;
    let label = |side: Side, node| {
        let Attributes { fields, text, .. } = &problem.attributes()[side];
        let typed = fields.as_ref().and_then(|fields| Some(fields.get(NAME)?.first(node)?.to_string()));
        let plain = || Some(text.as_ref()?.pieces(node).find(|piece| piece.0 == NAME)?.1.to_owned());
        typed.or_else(plain).unwrap_or_default()
    };
    for found in stated(alignment) {
        let [source, target] = iris(problem, found).map(|iri| prefixes.curie(&iri));
        table.text(&source).prose(&label(Side::Source, found.source)).text("skos:exactMatch");
        table.text(&target).prose(&label(Side::Target, found.target));
        let is_given = problem.anchors().binary_search(&(found.source, found.target)).is_ok();
        table.text(if is_given { "semapv:UnspecifiedMatching" } else { "semapv:CompositeMatching" });
        if alignment.has_confidences() {
            table.number(found.score.clamp(0.0, 1.0));
        }
        table.end_row()?;
    }
    table.flush()
}

/// A distinct prefix for each namespace.
#[derive(Default)]
struct Prefixes {
    of_namespace: BTreeMap<String, String>,
    taken: HashSet<String>,
}

impl Prefixes {
    fn curie(&mut self, iri: &str) -> String {
        let (namespace, word, rest) = iri::split(iri);
        if let Some((prefix, _)) = sssom::BUILT_IN.iter().find(|known| known.1 == namespace) {
            return format!("{prefix}:{rest}");
        }
        if !self.of_namespace.contains_key(namespace) {
            let is_taken = self.taken.contains(word) || sssom::BUILT_IN.iter().any(|known| known.0 == word);
            let prefix = if is_taken { format!("{word}.{}", self.taken.len()) } else { word.into() };
            self.taken.insert(prefix.clone());
            self.of_namespace.insert(namespace.into(), prefix);
        }
        format!("{}:{rest}", self.of_namespace[namespace])
    }
}
