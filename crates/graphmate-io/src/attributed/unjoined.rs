//! One graph's files, read but not yet matched with the other graphs'.

use graphmate_graph::{Graph, GraphBuilder};

use super::GraphFiles;
use crate::error::{Result, listed};
use crate::features::FeatureFile;
use crate::graph::{Contents, GraphFile, is_document};
use crate::nodes::{NodeValues, read_kinds, read_text};
use crate::source::Source;
use crate::table::NODE_SHEETS;
use crate::{Cause, FileReport, Hint, ReadOptions};

/// Node attributes that only keep a program's books.
const BOOKKEEPING: &[&str] = &["id", "suid", "selected", "shared name", "shared_name"];

pub(super) struct Unjoined {
    pub(super) graph: Graph,
    pub(super) report: FileReport,
    pub(super) features: Option<FeatureFile>,
    /// The text that was asked for.
    pub(super) text: Vec<NodeValues>,
    /// The text that the graph file brought along.
    pub(super) literals: NodeValues,
    pub(super) kinds: Option<NodeValues>,
    /// The kinds that the graph file brought along.
    pub(super) own_kinds: Option<NodeValues>,
    /// Those on the files of text and of kinds.
    pub(super) further_reports: Vec<FileReport>,
}

impl Unjoined {
    pub(super) fn read(files: &GraphFiles, options: &ReadOptions) -> Result<Self> {
        let columns = files.columns.as_ref().unwrap_or(&options.columns).clone();
        let options = &ReadOptions { columns, ..options.clone() };
        let mut file = GraphFile::read(&files.graph, options)?;
        // Records with text need no edges at all.
        if files.text.is_none() {
            file.check_not_empty()?;
        }
        let Chosen { features, mut text, mut kinds } =
            Chosen::from(&mut file.contents, files, options).map_err(|cause| cause.in_file(&files.graph))?;
        let (literals, builder) = (std::mem::take(&mut file.contents.literals), &mut file.contents.builder);

        let mut further_reports = Vec::new();
        let mut keep_report = |(values, report)| {
            further_reports.push(report);
            values
        };
        text.extend(
            files
                .text
                .as_ref()
                .map(|path| read_text(path, options, builder))
                .transpose()?
                .map(&mut keep_report),
        );
        let features = match (features, &files.features) {
            (Some(values), _) => Some(FeatureFile::of_attributes(&values, &files.graph, options, builder)?),
            (None, Some(path)) if let Some(held) = options.held.get(path) => {
                Some(FeatureFile::of_held(held, path, options, builder)?)
            }
            (None, Some(path)) => Some(read_features(Source::open(path, NODE_SHEETS)?, options, builder)?),
            (None, None) => None,
        };
        kinds = files
            .kinds
            .as_ref()
            .map(|path| read_kinds(path, options, builder))
            .transpose()?
            .map(keep_report)
            .or(kinds);
        let own_kinds = file.contents.kinds.take();
        let (graph, report) = file.build()?;
        Ok(Self { graph, report, features, text, literals, kinds, own_kinds, further_reports })
    }
}

fn read_features(source: Source, options: &ReadOptions, graph: &mut GraphBuilder) -> Result<FeatureFile> {
    if !is_document(&source) {
        return FeatureFile::read(source, options, graph);
    }
    let path = source.path().to_owned();
    let options = ReadOptions { format: None, columns: Default::default(), ..options.clone() };
    let contents = GraphFile::from_source(source, &options)?.contents;
    let values = contents
        .attributes
        .select(&feature_names(&contents, &options))
        .map_err(|cause| cause.in_file(&path))?;
    FeatureFile::of_attributes(&values, &path, &options, graph)
}

/// The attributes that have no other use.
fn spare<'a>(contents: &'a Contents, options: &ReadOptions) -> Vec<&'a str> {
    let taken = options.text_attributes.iter().chain(&options.kind_attribute).chain(&contents.name_attribute);
    let taken: Vec<&str> = taken.map(String::as_str).chain(BOOKKEEPING.iter().copied()).collect();
    let values = &contents.attributes;
    let mut says_more = vec![false; values.fields.len()];
    values
        .iter()
        .for_each(|(node, field, value)| says_more[field as usize] |= values.nodes.get(node) != value);
    let fields =
        values.fields.iter().zip(says_more).filter_map(|(field, says_more)| says_more.then_some(field));
    fields.filter(|field| !taken.iter().any(|taken| taken.eq_ignore_ascii_case(field))).collect()
}

/// The attributes that the options name as features, or else all that are spare.
fn feature_names<'a>(contents: &'a Contents, options: &'a ReadOptions) -> Vec<&'a str> {
    match &options.attributes[..] {
        [] => spare(contents, options),
        [all] if all == "all" => spare(contents, options),
        names => names.iter().map(String::as_str).collect(),
    }
}

/// The uses that the options give to a graph file's own node attributes.
struct Chosen {
    features: Option<NodeValues>,
    text: Vec<NodeValues>,
    kinds: Option<NodeValues>,
}

impl Chosen {
    /// A file of features, text or kinds takes the place of the attributes. The report names those left over.
    fn from(contents: &mut Contents, files: &GraphFiles, options: &ReadOptions) -> Result<Self, Cause> {
        let is_own_features =
            files.features.as_ref() == Some(&files.graph) && !contents.attributes.is_empty();
        let has_features = is_own_features || (files.features.is_none() && !options.attributes.is_empty());
        let features = if has_features { feature_names(contents, options) } else { Vec::new() };
        if has_features && features.is_empty() {
            return Err(Cause::Empty("node attributes to take as features"));
        }
        let select =
            |names: &[&str]| (!names.is_empty()).then(|| contents.attributes.select(names)).transpose();
        let text: Vec<&str> =
            options.text_attributes.iter().filter(|_| files.text.is_none()).map(String::as_str).collect();
        let kinds = options.kind_attribute.as_deref().filter(|_| files.kinds.is_none());
        let chosen = Self {
            features: select(&features)?,
            text: select(&text)?.into_iter().collect(),
            kinds: select(kinds.as_slice())?,
        };

        let mut unused = spare(contents, options);
        unused.retain(|field| !features.iter().any(|used| used.eq_ignore_ascii_case(field)));
        let note = (!unused.is_empty()).then(|| format!("node attributes not used: {}", listed(&unused)));
        let choice = if unused.len() > 6 { "all".into() } else { unused.join(",") };
        if note.is_some() && !has_features && files.features.is_none() {
            contents.report.hints.push(Hint::value(
                "to take node attributes as features",
                "attributes",
                choice,
            ));
        }
        contents.report.notes.extend(note);
        Ok(chosen)
    }
}
