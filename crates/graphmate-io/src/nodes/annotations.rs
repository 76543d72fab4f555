//! Tables with any number of terms a node, such as those of the Gene Ontology.

use std::path::Path;

use graphmate_graph::{Graph, Names};

use crate::error::{Result, excerpt};
use crate::examine::{self, About, Purpose};
use crate::table::is_missing_word;
use crate::{Cause, FileReport, Reader, Role, counted};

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
        let (mut table, plan) = examine::open(path, Purpose::Nodes(About::Terms, &is_node), &self.options)?;
        let (node_column, term_column, relations) =
            (plan.the(Role::Id), plan.the(Role::Value), plan.column(Role::Type));

        let (mut rows, mut skipped, mut first_unknown) = (Vec::new(), 0, None);
        while table.advance()? {
            if relations.is_some_and(|at| table.cell(0).starts_with('!') || table.cell(at).starts_with("NOT"))
            {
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
