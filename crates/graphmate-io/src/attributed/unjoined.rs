//! One graph's files, read but not yet matched with the other graphs'.

use std::path::Path;

use graphmate_graph::{Field, Graph, GraphBuilder, Kinds};

use super::files::GraphFiles;
use crate::error::{Locate, Result, listed};
use crate::examine::About;
use crate::features::{FeatureFile, Nameless};
use crate::graph::{Contents, GraphFile, is_document};
use crate::nodes::read_kinds;
use crate::records::Records;
use crate::source::{NODE_SHEETS, NUMPY_MAGIC, Source, Text};
use crate::{Cause, FileReport, HeldInput, Hint, ReadOptions};

/// Node attributes that only keep a program's books.
const BOOKKEEPING: &[&str] = &["id", "suid", "selected", "shared name", "shared_name"];

pub(super) struct Unjoined {
    pub(super) graph: Graph,
    /// That on the file of edges, if there is one.
    pub(super) report: Option<FileReport>,
    pub(super) table: Option<Records>,
    pub(super) features: Option<FeatureFile>,
    pub(super) text: Option<Records>,
    /// The columns that the graph file brought along.
    pub(super) literals: Vec<Field>,
    pub(super) kinds: Option<Kinds>,
    /// The kinds that an ontology brought along.
    pub(super) own_kinds: Option<Kinds>,
    pub(super) kinds_report: Option<FileReport>,
}

impl Unjoined {
    pub(super) fn read(files: &GraphFiles, options: &ReadOptions) -> Result<Self> {
        let columns = files.columns.as_ref().unwrap_or(&options.columns).clone();
        let (options, path) = (&ReadOptions { columns, ..options.clone() }, files.graph.as_path());
        let alone = files.table.as_ref().filter(|_| path.as_os_str().is_empty());
        let mut file =
            alone.map_or_else(|| GraphFile::read(path, options), |table| Ok(GraphFile::empty(table)))?;
        // Records with text need no edges at all.
        if files.text.is_none() && files.table.is_none() {
            file.check_not_empty()?;
        }
        let [own_features, own_text] = own_attributes(&mut file.contents, files, options)?;
        let attributes = std::mem::take(&mut file.contents.attributes);
        let kind_attribute = options.kind_attribute.as_deref().filter(|_| files.kinds.is_none());
        let kind_attribute =
            kind_attribute.map(|name| attributes.find_field(name)).transpose().in_file(path)?;
        let (literals, builder) = (std::mem::take(&mut file.contents.literals), &mut file.contents.builder);

        let mut records = |path: &Path, about| {
            let source = match alone.filter(|_| about == About::Records) {
                Some(_) => Source::chosen(path, options, &["nodes", "vertices"])?,
                None => Source::open(path, options, NODE_SHEETS)?,
            };
            read_records(source.into_text(options)?, about, options, builder)
        };
        let table = files.table.as_ref().map(|table| records(table, About::Records)).transpose()?;
        let text = files.text.as_ref().map(|text| records(text, About::Text)).transpose()?.or(own_text);
        let features = match own_features {
            Some(records) => Some(FeatureFile::Table(records)),
            None => files.features.as_ref().map(|path| read_features(path, options, builder)).transpose()?,
        };
        let (kinds, kinds_report) =
            files.kinds.as_ref().map(|path| read_kinds(path, options, builder)).transpose()?.unzip();
        let own_kinds = file.contents.kinds.take();
        let (graph, report) = file.build()?;

        let names = Vec::from_iter(literals.fields.iter());
        let literals =
            literals.records(&names, path, options)?.map_or(Ok(Vec::new()), |all| all.in_graph(&graph))?;
        let kinds = kinds.as_ref().map(|kinds| (kinds, 0)).or(kind_attribute.map(|at| (&attributes, at)));
        let kinds = kinds.map(|(values, at)| values.kinds(at, &graph)).transpose().in_file(path)?;
        let own_kinds = own_kinds.map(|values| values.kinds(0, &graph)).transpose().in_file(path)?;
        let report = alone.is_none().then_some(report);
        Ok(Self { graph, report, table, features, text, literals, kinds, own_kinds, kinds_report })
    }
}

/// Reads a table, and adds to the graph the nodes that only it names.
fn read_records(
    text: Text,
    about: About,
    options: &ReadOptions,
    graph: &mut GraphBuilder,
) -> Result<Records> {
    Records::read(text, about, options, &|name| graph.contains(name))?.added_to(graph)
}

/// The same for a file of features.
fn read_features(path: &Path, options: &ReadOptions, graph: &mut GraphBuilder) -> Result<FeatureFile> {
    let matrix = match options.held.get(path) {
        Some(HeldInput::Matrix(matrix)) => Nameless::of_held(matrix, path, graph).in_file(path)?,
        _ => match Source::open(path, options, NODE_SHEETS)? {
            source if source.starts_with(NUMPY_MAGIC) => Nameless::of_npy(source, graph).in_file(path)?,
            source if is_document(&source) => {
                let options = ReadOptions { format: None, columns: Default::default(), ..options.clone() };
                let contents = GraphFile::from_source(source, &options)?.contents;
                let names = feature_names(&contents, &options);
                let records = contents.attributes.records(&names, path, &options)?.ok_or(NO_ATTRIBUTES);
                return records.in_file(path)?.added_to(graph).map(FeatureFile::Table);
            }
            source => match source.into_text(options)? {
                text if Nameless::is_svmlight(&text) => Nameless::of_svmlight(text, options)?,
                text => {
                    return read_records(text, About::Features, options, graph).map(FeatureFile::Table);
                }
            },
        },
    };
    matrix.added_to(graph).map(FeatureFile::Matrix)
}

const NO_ATTRIBUTES: Cause = Cause::Empty("node attributes to take as features");

/// The attributes that have no other use.
fn spare<'a>(contents: &'a Contents, options: &ReadOptions) -> Vec<&'a str> {
    let taken = options.text_attributes.iter().chain(&options.kind_attribute).chain(&contents.name_attribute);
    let taken: Vec<&str> = taken.map(String::as_str).chain(BOOKKEEPING.iter().copied()).collect();
    let values = &contents.attributes;
    let telling = values.fields.iter().zip(&values.columns).filter(|(field, column)| {
        column.iter().any(|(node, value)| values.nodes.get(node) != value)
            && !taken.iter().any(|taken| taken.eq_ignore_ascii_case(field))
    });
    telling.map(|column| column.0).collect()
}

/// The attributes that the options name as features, or else all that are spare.
fn feature_names<'a>(contents: &'a Contents, options: &'a ReadOptions) -> Vec<&'a str> {
    match &options.attributes[..] {
        names if names.is_empty() || names == ["all"] => spare(contents, options),
        names => names.iter().map(String::as_str).collect(),
    }
}

/// The graph file's own attributes that the options take as features and as text. A file of those takes
/// their place. The report names the attributes that are left over.
fn own_attributes(
    contents: &mut Contents,
    files: &GraphFiles,
    options: &ReadOptions,
) -> Result<[Option<Records>; 2]> {
    let is_own = files.features.as_ref() == Some(&files.graph) && !contents.attributes.columns.is_empty();
    let has_features = is_own || (files.features.is_none() && !options.attributes.is_empty());
    let features = if has_features { feature_names(contents, options) } else { Vec::new() };
    if has_features && features.is_empty() {
        return Err(NO_ATTRIBUTES.in_file(files.main()));
    }
    let text =
        Vec::from_iter(options.text_attributes.iter().filter(|_| files.text.is_none()).map(String::as_str));
    let records = |names: &[&str]| contents.attributes.records(names, files.main(), options);
    let chosen = [records(&features)?, records(&text)?];

    let mut unused = spare(contents, options);
    unused.retain(|field| !features.iter().any(|used| used.eq_ignore_ascii_case(field)));
    let (names, choice) = (listed(&unused), if unused.len() > 6 { "all".into() } else { unused.join(",") });
    if !names.is_empty() {
        contents.report.notes.push(format!("node attributes not used: {names}"));
        let hint = Hint::value("to take node attributes as features", "attributes", choice);
        contents.report.hints.extend((!has_features && files.features.is_none()).then_some(hint));
    }
    Ok(chosen)
}
