//! `graphmate._call.Call`: its keywords, checked and taken one by one, and its inputs in memory.

use std::path::PathBuf;
use std::str::FromStr;

use graphmate::align::Naming;
use graphmate::io::{GraphFiles, Held, ReadOptions, Reader};
use graphmate::jobs::{READ_OPTIONS, Takes};
use graphmate::methods::Parameters;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde_json::Value;

use crate::errors::{Result, exception};
use crate::held::Copied;
use crate::output::Origin;
use crate::worker::{Watch, Worker};

const MOST_THREADS: u64 = 1024;

/// Keywords that are yet to be taken. `None` is as good as none given.
pub(crate) struct Keywords<'py>(Bound<'py, PyDict>);

pub(crate) struct Call<'py> {
    keywords: Keywords<'py>,
    held: Vec<(PathBuf, Copied)>,
    reading: ReadOptions,
    pub(crate) seed: Option<u64>,
    worker: Worker<'py>,
}

/// What a job has to work with.
pub(crate) struct Job<'a> {
    pub(crate) reader: Reader,
    pub(crate) watch: &'a Watch,
    threads: usize,
}

impl Job<'_> {
    /// What has been read so far.
    pub(crate) fn origin(&self) -> Origin {
        Origin::new(self.reader.reports(), self.threads)
    }
}

impl<'py> FromPyObject<'_, 'py> for Call<'py> {
    type Error = PyErr;

    fn extract(call: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let keywords = Keywords(call.getattr("keywords")?.cast_into::<PyDict>()?.copy()?);
        let threads = keywords.whole("threads", 0, MOST_THREADS)?.unwrap_or(0) as usize;
        let worker = Worker { threads, progress: keywords.take("progress")? };
        let (seed, reading) = (keywords.whole("seed", 0, u64::MAX)?, keywords.reading()?);
        let held = call.getattr("held")?.cast_into::<PyDict>()?.items().extract()?;
        Ok(Self { keywords, held, reading, seed, worker })
    }
}

impl<'py> std::ops::Deref for Call<'py> {
    type Target = Keywords<'py>;

    fn deref(&self) -> &Keywords<'py> {
        &self.keywords
    }
}

impl Call<'_> {
    /// Takes all the keywords that are left as the method's parameters.
    pub(crate) fn parameters(&self) -> PyResult<Parameters> {
        let Value::Object(fields) = json(&self.0, "")? else { unreachable!("a dict gives an object") };
        self.0.clear();
        Ok(Parameters::from_json(fields).with_seed(self.seed))
    }

    /// The same call on as many threads as made a result.
    pub(crate) fn like(mut self, origin: &Origin) -> Self {
        self.worker.threads = origin.threads;
        self
    }

    /// Does the work on threads of its own. A keyword that was not taken is an error.
    pub(crate) fn run<T: Send + 'static>(
        self,
        work: impl FnOnce(Job<'_>) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let Self { keywords, held, reading, worker, .. } = self;
        if let Some((name, _)) = keywords.0.iter().next() {
            return Err(PyTypeError::new_err(format!("unexpected keyword argument `{name}`")));
        }
        let (names, threads) = (Vec::from_iter(held.iter().map(|input| input.0.clone())), worker.threads);
        let result = worker.run(keywords.0.py(), move |watch| {
            watch.stage("reading")?;
            let inputs = held.into_iter().map(|(name, input)| Ok((name, input.into_input()?)));
            let held = Held::new(inputs.collect::<Result<Vec<_>>>()?);
            work(Job { reader: Reader::new(ReadOptions { held, ..reading }), watch, threads })
        })?;
        result.map_err(|failure| exception(failure, &names))
    }
}

impl<'py> Keywords<'py> {
    fn take(&self, name: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(Some(self.0.call_method1("pop", (name, self.0.py().None()))?).filter(|value| !value.is_none()))
    }

    /// A keyword's value. If it is of another type, the error says what was `expected`.
    pub(crate) fn get<T: FromPyObjectOwned<'py>>(&self, name: &str, expected: &str) -> PyResult<Option<T>> {
        self.take(name)?
            .map(|value| value.extract().map_err(|_| wrong_type(name, &value, expected)))
            .transpose()
    }

    pub(crate) fn switch(&self, name: &str) -> PyResult<bool> {
        Ok(self.get(name, "True or False")?.unwrap_or(false))
    }

    pub(crate) fn path(&self, name: &str) -> PyResult<Option<PathBuf>> {
        self.get(name, "a path")
    }

    /// A string as what it names.
    pub(crate) fn parsed<T: FromStr<Err: ToString>>(&self, name: &str) -> PyResult<Option<T>> {
        self.get::<String>(name, "a string")?.as_deref().map(parse).transpose()
    }

    /// One string or several, as what they name.
    pub(crate) fn several<T: FromStr<Err: ToString>>(&self, name: &str) -> PyResult<Option<Vec<T>>> {
        let Some(value) = self.take(name)? else { return Ok(None) };
        let items: Vec<Bound<'_, PyAny>> = match value.try_iter() {
            Ok(items) if !value.is_instance_of::<PyString>() => items.collect::<PyResult<_>>()?,
            _ => vec![value],
        };
        items.iter().map(|item| parse(&item.to_string())).collect::<PyResult<_>>().map(Some)
    }

    pub(crate) fn count(&self, name: &str) -> PyResult<Option<usize>> {
        Ok(self.whole(name, 1, u32::MAX.into())?.map(|count| count as usize))
    }

    fn whole(&self, name: &str, least: u64, most: u64) -> PyResult<Option<u64>> {
        let Some(value) = self.take(name)? else { return Ok(None) };
        if value.is_instance_of::<PyBool>() || !value.hasattr("__index__")? {
            return Err(wrong_type(name, &value, "a whole number"));
        }
        let within = value.extract().ok().filter(|whole| (least..=most).contains(whole));
        let fault = || PyValueError::new_err(format!("{name} must be from {least} to {most}, not {value}"));
        within.ok_or_else(fault).map(Some)
    }

    pub(crate) fn finite(&self, name: &str) -> PyResult<Option<f64>> {
        match self.get::<f64>(name, "a number")? {
            Some(odd) if !odd.is_finite() => Err(not_finite(name, odd)),
            number => Ok(number),
        }
    }

    pub(crate) fn min_score(&self) -> PyResult<Option<f32>> {
        Ok(self.finite("min_score")?.map(|score| score as f32))
    }

    pub(crate) fn naming(&self) -> PyResult<Naming> {
        match (self.switch("compare_names")?, self.switch("ignore_names")?) {
            (true, true) => Err(PyValueError::new_err("compare_names and ignore_names exclude each other")),
            (true, _) => Ok(Naming::Text),
            (_, true) => Ok(Naming::Ignored),
            _ => Ok(Naming::Equal),
        }
    }

    /// Each side's places, which stand under `sides`.
    pub(crate) fn sides(&self) -> PyResult<Vec<Keywords<'py>>> {
        let sides: Vec<Bound<'py, PyDict>> = self.get("sides", "a list")?.unwrap_or_default();
        sides.iter().map(|side| side.copy().map(Keywords)).collect()
    }

    /// The places of the only side.
    pub(crate) fn side(&self) -> PyResult<Keywords<'py>> {
        self.sides()?.pop().ok_or_else(|| PyTypeError::new_err("there is no graph"))
    }

    /// The files among one side's places.
    pub(crate) fn files(&self) -> PyResult<GraphFiles> {
        Ok(GraphFiles {
            graph: self.path("graph")?.unwrap_or_default(),
            table: self.path("table")?,
            features: self.path("features")?,
            text: self.path("text")?,
            kinds: self.path("kinds")?,
            columns: None,
        })
    }

    /// A string, or a dict as `key=value,key=value`.
    pub(crate) fn spelled(&self, name: &str) -> PyResult<Option<String>> {
        let Some(value) = self.take(name)? else { return Ok(None) };
        let Ok(choice) = value.cast::<PyDict>() else {
            let expected =
                if name.ends_with("columns") { r#"a dict such as {"source": "from"}"# } else { "a string" };
            return value.extract().map(Some).map_err(|_| wrong_type(name, &value, expected));
        };
        let parts = Vec::from_iter(choice.iter().map(|(role, column)| format!("{role}={column}")));
        Ok((!parts.is_empty()).then(|| parts.join(",")))
    }

    fn reading(&self) -> PyResult<ReadOptions> {
        let mut options = ReadOptions::default();
        for option in READ_OPTIONS {
            let name = option.name;
            let values: Vec<String> = match option.takes {
                Takes::Switch(_) => {
                    self.get::<bool>(name, "True or False")?.iter().map(bool::to_string).collect()
                }
                Takes::One(_) | Takes::Choice(_) => self.spelled(name)?.into_iter().collect(),
                Takes::Columns | Takes::Names => self.several(name)?.unwrap_or_default(),
            };
            for value in values {
                option
                    .set(&mut options, &value)
                    .map_err(|cause| PyValueError::new_err(format!("{name}: {cause}")))?;
            }
        }
        Ok(options)
    }
}

pub(crate) fn parse<T: FromStr<Err: ToString>>(text: &str) -> PyResult<T> {
    text.parse().map_err(|error: T::Err| PyValueError::new_err(error.to_string()))
}

fn wrong_type(name: &str, value: &Bound<'_, PyAny>, expected: &str) -> PyErr {
    let found = value.get_type().name().map(|name| name.to_string()).unwrap_or_default();
    PyTypeError::new_err(format!("{name} must be {expected}, not {found}"))
}

fn not_finite(name: &str, value: f64) -> PyErr {
    PyValueError::new_err(format!("{name} must be a finite number, not {value}"))
}

/// The value of the parameter `name`. What JSON lacks becomes the name of its type, which no parameter takes.
fn json(value: &Bound<'_, PyAny>, name: &str) -> PyResult<Value> {
    Ok(if let Ok(fields) = value.cast::<PyDict>() {
        let field =
            |(key, item): (Bound<'_, PyAny>, _)| Ok((key.to_string(), json(&item, &key.to_string())?));
        Value::Object(fields.iter().map(field).collect::<PyResult<_>>()?)
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        value.try_iter()?.map(|item| json(&item?, name)).collect::<PyResult<_>>()?
    } else if value.is_none() {
        Value::Null
    } else if let Ok(switch) = value.extract::<bool>() {
        switch.into()
    } else if value.is_instance_of::<PyInt>() {
        value.extract::<i64>().map(Value::from).or_else(|_| value.extract::<u64>().map(Value::from))?
    } else if let Ok(number) = value.cast::<PyFloat>().map(|number| number.value()) {
        if number.is_finite() { number.into() } else { return Err(not_finite(name, number)) }
    } else if let Ok(text) = value.extract::<String>() {
        text.into()
    } else if value.hasattr("tolist")? {
        json(&value.call_method0("tolist")?, name)?
    } else {
        format!("<{}>", value.get_type().name()?).into()
    })
}
