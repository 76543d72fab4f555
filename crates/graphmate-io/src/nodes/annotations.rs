//! Tables with any number of terms a node, such as those of the Gene Ontology.

use std::path::Path;

use graphmate_graph::{Graph, Names};

use crate::error::{Result, excerpt};
use crate::source::{NODE_SHEETS, Source};
use crate::table::{Subject, Table, is_missing_word};
use crate::{Cause, FileReport, Reader, Role, counted};

/// The last two are UniProt's and BioMart's.
#[rustfmt::skip]
const COLUMN_NAMES: &[&str] = &[
    "term", "terms", "annotation", "annotations", "go", "goid", "goterm", "geneontologyids",
    "gotermaccession",
];

/// In a GO annotation file, the columns of the accession and the symbol, the relation, and the term.
const GAF_NODES: [usize; 2] = [1, 2];
const GAF_QUALIFIER: usize = 3;
const GAF_TERM: usize = 4;

impl Reader {
    /// Reads rows of a node and a term as `(node, term)`, numbering the terms in `terms`, which two tables
    /// can share. A node may have many rows, and a cell many terms with `;` or `|` between them. Rows about
    /// other nodes are skipped and reported, since such tables often cover a whole species.
    pub fn annotations(
        &self,
        path: impl AsRef<Path>,
        graph: &Graph,
        terms: &mut Names,
    ) -> Result<Vec<(u32, u32)>> {
        let (path, is_node) = (path.as_ref(), |name: &str| graph.find(name).is_some());
        let mut text = Source::open(path, &self.options, NODE_SHEETS)?.into_text(&self.options)?;
        let is_gaf = text.rest().starts_with("!gaf-version") || text.origin.extension() == "gaf";
        while is_gaf && (!text.rest().is_empty() || text.extend()?) && text.rest().starts_with('!') {
            text.skip_line();
        }
        let mut table = Table::new(text, &self.options, (!is_gaf).then_some(Subject::Nodes(&is_node)))?;
        let node_column = match is_gaf {
            true => GAF_NODES.into_iter().find(|&at| table.sampled(at).any(is_node)).unwrap_or(GAF_NODES[0]),
            false => table.name_column(&is_node),
        };
        let term_column = if is_gaf { GAF_TERM } else { table.column_beside(node_column, COLUMN_NAMES) };
        table.assign([(Some(node_column), Role::Id), (Some(term_column), Role::Value)]);

        let (mut rows, mut skipped, mut first_unknown) = (Vec::new(), 0, None);
        while table.advance()? {
            if is_gaf && (table.cell(0).starts_with('!') || table.cell(GAF_QUALIFIER).starts_with("NOT")) {
                continue;
            }
            let name = table.node(node_column, "node")?;
            if !table.reaches(term_column) {
                return Err(table.short_row("term"));
            }
            let Some(node) = graph.find(name) else {
                skipped += 1;
                first_unknown.get_or_insert_with(|| excerpt(name));
                continue;
            };
            let listed = table.cell(term_column).split([';', '|']).map(str::trim);
            rows.extend(listed.filter(|term| !is_missing_word(term)).map(|term| (node, terms.intern(term))));
        }
        if rows.is_empty() {
            let hint = ": each row must start with its node's name";
            let unknown = |example| Cause::NoNameInCommon { example, graph: "graph", hint };
            return Err(first_unknown.map_or(Cause::Empty("terms"), unknown).in_file(path));
        }
        let mut report = FileReport { content: counted(rows.len(), "annotation"), ..table.report("table") };
        report.note_count(skipped, "row", "about other nodes skipped");
        self.record(report);
        Ok(rows)
    }
}
