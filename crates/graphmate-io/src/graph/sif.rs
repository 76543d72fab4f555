//! Cytoscape's simple interaction format: a node alone, or a node, a relation and its partners.
//! It has no quoting, and a header only where a publisher added one.

use graphmate_graph::GraphBuilder;

use super::contents::{Contents, check_size};
use crate::error::{Result, excerpt, listed};
use crate::source::Text;
use crate::table::vocabulary::plain;
use crate::{Cause, FileReport, ReadOptions, Separator};

/// The usual relations that hold both ways. Any other points from the node to its partners.
const MUTUAL: &[&str] = &["pp", "gl", "interactswith", "incomplexwith", "reactswith", "neighborof"];

pub(super) fn read(mut text: Text, options: &ReadOptions) -> Result<Contents> {
    // If the file has tabs, names may hold spaces.
    let found = if text.rest().contains('\t') { Separator::Tab } else { Separator::Space };
    let separator = options.separator.unwrap_or(found);
    let separates =
        |mark: char| mark == char::from(separator.byte()) || (mark == '\t' && separator == Separator::Space);
    let (path, mut builder, mut comments) = (text.path().to_owned(), GraphBuilder::default(), 0);
    let mut header = None;
    while let Some((number, line)) = text.next_filled_line()? {
        if line.starts_with("# ") || line.starts_with("```") {
            comments += 1;
            continue;
        }
        let line = line.trim_start_matches('\u{feff}');
        let mut cells = line.split(separates).map(str::trim).filter(|cell| !cell.is_empty()).peekable();
        let is_header = || cells.clone().step_by(2).map(plain).eq(["source", "target"]);
        if builder.node_count() == 0 && options.header != Some(false) && is_header() {
            header = Some(format!("header: {}", listed(cells)));
            continue;
        }
        let Some(source) = cells.next() else { continue };
        let mut add = || {
            if line.contains('\0') {
                return Err(Cause::Binary);
            }
            builder.add_node(source);
            if let Some(relation) = cells.next() {
                let missing =
                    || Cause::ShortRow { row: excerpt(line), missing: "target after the relation".into() };
                cells.peek().ok_or_else(missing)?;
                let directed = options.directed == Some(true) || !MUTUAL.contains(&plain(relation).as_str());
                cells.try_for_each(|target| {
                    builder.add_typed_edge(source, target, directed, Some(relation), None)
                })?;
            }
            check_size(&builder)
        };
        add().map_err(|cause| cause.at(&path, number))?;
    }
    let mut report = FileReport::new(&path, format!("SIF, {} separated", separator.name()));
    report.notes.extend(header);
    report.note_count(comments, "comment line", "skipped");
    Ok(Contents::new(builder, report, true))
}
