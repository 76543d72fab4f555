//! `graphmate._request.Request`: the inputs in memory, the options for reading, and the method's parameters.

use std::path::PathBuf;

use graphmate::align::Naming;
use graphmate::graph::Repeats;
use graphmate::io::{GraphFiles, Held, ReadOptions, Reader, Separator};
use graphmate::methods::Parameters;
use pyo3::prelude::*;

use crate::errors::{Result, exception};
use crate::held::Copied;
use crate::worker::{Watch, Worker};

#[derive(FromPyObject)]
pub(crate) struct Request<'py> {
    held: Vec<(PathBuf, Copied)>,
    reading: Reading,
    /// A JSON object.
    parameters: String,
    seed: Option<u64>,
    worker: Worker<'py>,
}

/// What a job has to work with.
pub(crate) struct Job<'a> {
    pub(crate) reader: Reader,
    pub(crate) parameters: Parameters,
    pub(crate) watch: &'a Watch,
}

impl Request<'_> {
    pub(crate) fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(Job<'_>) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let Self { held, reading, parameters, seed, worker } = self;
        let names = Vec::from_iter(held.iter().map(|input| input.0.clone()));
        let result = worker.run(py, move |watch| {
            watch.stage("reading")?;
            let inputs = held.into_iter().map(|(name, input)| Ok((name, input.into_input()?)));
            let inputs = inputs.collect::<Result<Vec<_>>>()?;
            let reader = Reader::new(ReadOptions { held: Held::new(inputs), ..reading.options()? });
            let parameters = Parameters::from_json(serde_json::from_str(&parameters)?).with_seed(seed);
            work(Job { reader, parameters, watch })
        })?;
        result.map_err(|failure| exception(failure, &names))
    }
}

/// The fields of [`ReadOptions`], with text for those that parse.
#[derive(FromPyObject)]
pub(crate) struct Reading {
    header: Option<bool>,
    separator: Option<String>,
    encoding: Option<String>,
    format: Option<String>,
    sheet: Option<String>,
    columns: Option<String>,
    prior_columns: Option<String>,
    repeats: Option<String>,
    unweighted: bool,
    directed: Option<bool>,
    untyped: bool,
    bipartite: bool,
    categorical: Vec<String>,
    attributes: Vec<String>,
    text_attributes: Vec<String>,
    kind_attribute: Option<String>,
    name_attribute: Option<String>,
}

impl Reading {
    pub(crate) fn options(self) -> Result<ReadOptions> {
        let separator = self.separator.map(|name| match &*name {
            "tab" | "\t" => Ok(Separator::Tab),
            "comma" | "," => Ok(Separator::Comma),
            "semicolon" | ";" => Ok(Separator::Semicolon),
            "space" | " " => Ok(Separator::Space),
            _ => Err(format!("the separator {name:?} is not tab, comma, semicolon or space")),
        });
        let repeats = self.repeats.map(|name| match &*name {
            "largest" => Ok(Repeats::Largest),
            "sum" => Ok(Repeats::Sum),
            _ => Err(format!("repeats must be \"largest\" or \"sum\", not {name:?}")),
        });
        Ok(ReadOptions {
            header: self.header,
            separator: separator.transpose()?,
            encoding: self.encoding,
            format: self.format.map(|name| name.parse()).transpose()?,
            sheet: self.sheet,
            columns: self.columns.map(|choice| choice.parse()).transpose()?.unwrap_or_default(),
            prior_columns: self.prior_columns.map(|choice| choice.parse()).transpose()?.unwrap_or_default(),
            repeats: repeats.transpose()?,
            unweighted: self.unweighted,
            directed: self.directed,
            untyped: self.untyped,
            bipartite: self.bipartite,
            categorical: self.categorical,
            attributes: self.attributes,
            text_attributes: self.text_attributes,
            kind_attribute: self.kind_attribute,
            name_attribute: self.name_attribute,
            ..Default::default()
        })
    }
}

/// The paths of one graph's inputs, or the names that they are held under.
#[derive(FromPyObject)]
pub(crate) struct Places {
    pub(crate) graph: PathBuf,
    pub(crate) features: Option<PathBuf>,
    text: Option<PathBuf>,
    kinds: Option<PathBuf>,
    columns: Option<String>,
}

impl Places {
    pub(crate) fn files(self) -> Result<GraphFiles> {
        let Self { graph, features, text, kinds, columns } = self;
        Ok(GraphFiles {
            graph,
            table: None,
            features,
            text,
            kinds,
            columns: columns.map(|choice| choice.parse()).transpose()?,
        })
    }
}

pub(crate) fn naming(name: &str) -> Naming {
    match name {
        "text" => Naming::Text,
        "ignored" => Naming::Ignored,
        _ => Naming::Equal,
    }
}
