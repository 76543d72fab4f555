//! A column of Python's values as a [`Field`], and back.

use std::fmt::Write;
use std::ops::Range;

use graphmate::graph::{Date, Field, Names, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString, PyTuple, PyType};

use crate::errors::Result;
use crate::held::Array;

/// `graphmate._held.Cells`.
pub(crate) enum Cells {
    Wholes(Vec<i64>),
    Numbers(Vec<f64>),
    Objects(Objects),
}

/// Each value of a list with its row. All the text stands in one string.
#[derive(Default)]
pub(crate) struct Objects {
    rows: usize,
    values: Vec<(u32, Object)>,
    text: String,
}

enum Object {
    Text(Range<usize>),
    Other(Value<'static>),
}

static DATE: PyOnceLock<Py<PyType>> = PyOnceLock::new();
static DATE_AND_TIME: PyOnceLock<Py<PyType>> = PyOnceLock::new();

impl FromPyObject<'_, '_> for Cells {
    type Error = PyErr;

    fn extract(cells: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(list) = cells.cast::<PyList>() {
            let mut objects = Objects { rows: list.len(), ..Objects::default() };
            (0..).zip(list.iter()).try_for_each(|(row, cell)| objects.add(row, &cell, true))?;
            return Ok(Self::Objects(objects));
        }
        Ok(if let Ok(Array(wholes)) = cells.extract() {
            Self::Wholes(wholes)
        } else if let Ok(Array::<f32>(numbers)) = cells.extract() {
            Self::Numbers(numbers.into_iter().map(f64::from).collect())
        } else {
            Self::Numbers(cells.extract::<Array<f64>>()?.0)
        })
    }
}

impl Objects {
    /// Adds nothing for a missing value, and each item of a list that `is_outermost`.
    fn add(&mut self, row: u32, cell: &Bound<'_, PyAny>, is_outermost: bool) -> PyResult<()> {
        let value = if let Ok(text) = cell.cast::<PyString>() {
            self.add_text(row, &text.to_string_lossy());
            return Ok(());
        } else if cell.is_none() {
            return Ok(());
        } else if let Ok(number) = cell.cast::<PyFloat>() {
            Some(Value::Number(number.value()))
        } else if cell.is_instance_of::<PyInt>() {
            cell.extract().ok().filter(|_| !cell.is_instance_of::<PyBool>()).map(Value::Whole)
        } else if is_outermost && (cell.is_instance_of::<PyList>() || cell.is_instance_of::<PyTuple>()) {
            return cell.try_iter()?.try_for_each(|item| self.add(row, &item?, false));
        } else {
            match cell.get_type().name()?.to_str()? {
                "NAType" | "NaTType" | "MaskedConstant" => return Ok(()),
                "datetime64" => {
                    return self.add(
                        row,
                        &cell.call_method1("astype", ("M8[s]",))?.call_method0("item")?,
                        false,
                    );
                }
                "Decimal" => number_in(&cell.to_string()),
                _ if cell.is_instance(DATE.import(cell.py(), "datetime", "date")?)? => {
                    Some(Value::Date(date(cell)?))
                }
                // NumPy's numbers, and arrays and tensors of any kind.
                _ if is_outermost && cell.hasattr("ndim")? && cell.hasattr("tolist")? => {
                    return self.add(row, &cell.call_method0("tolist")?, cell.getattr("ndim")?.gt(0)?);
                }
                _ if cell.hasattr("__index__")? => cell.extract().ok().map(Value::Whole),
                _ if cell.hasattr("as_integer_ratio")? => cell.extract().ok().map(Value::Number),
                _ => None,
            }
        };
        match value {
            Some(value) => self.values.push((row, Object::Other(value))),
            None => self.add_text(row, &cell.to_string()),
        }
        Ok(())
    }

    fn add_text(&mut self, row: u32, text: &str) {
        let start = self.text.len();
        self.text.push_str(text);
        self.values.push((row, Object::Text(start..self.text.len())));
    }

    fn entries(&self) -> impl Iterator<Item = (u32, Value<'_>)> + Clone {
        self.values.iter().map(|(row, object)| match object {
            Object::Text(span) => (*row, Value::Text(&self.text[span.clone()])),
            Object::Other(value) => (*row, *value),
        })
    }
}

fn number_in(digits: &str) -> Option<Value<'static>> {
    let is_whole = !digits.contains(['.', 'E', 'N']);
    if is_whole { digits.parse().ok().map(Value::Whole) } else { digits.parse().ok().map(Value::Number) }
}

/// The day and the time on the clock, in whatever time zone it has.
fn date(cell: &Bound<'_, PyAny>) -> PyResult<Date> {
    let part = |name: &str| cell.getattr(name).and_then(|part| part.extract::<u32>());
    let second = part("hour").and_then(|hour| Ok(3600 * hour + 60 * part("minute")? + part("second")?));
    let (year, month, day) = (part("year")? as i32, part("month")? as u8, part("day")? as u8);
    Ok(Date { year, month, day, second: second.unwrap_or(0) })
}

/// NaN is no value. Infinity goes as text, so that only a column that is used can be refused for it.
fn finite((row, value): (u32, Value<'_>)) -> Option<(u32, Value<'_>)> {
    match value {
        Value::Number(number) if number.is_nan() => None,
        Value::Number(f64::INFINITY) => Some((row, Value::Text("inf"))),
        Value::Number(f64::NEG_INFINITY) => Some((row, Value::Text("-inf"))),
        value => Some((row, value)),
    }
}

impl Cells {
    pub(crate) fn into_field(self, name: String) -> Result<Field> {
        Ok(match self {
            Self::Wholes(wholes) => Field::wholes(name, wholes.len(), (0..).zip(wholes)),
            Self::Numbers(numbers) => {
                let cells = (0..).zip(numbers.iter().copied().map(Value::Number));
                Field::from_values(name, numbers.len(), cells.filter_map(finite))
            }
            Self::Objects(objects) => {
                Field::from_values(name, objects.rows, objects.entries().filter_map(finite))
            }
        }?)
    }

    pub(crate) fn into_names(self) -> Names {
        let (mut names, mut spelled) = (Names::default(), String::new());
        let mut add = |value: Value<'_>| {
            spelled.clear();
            write!(spelled, "{value}").expect("a string takes any text");
            names.intern(&spelled);
        };
        match self {
            Self::Wholes(wholes) => wholes.into_iter().map(Value::Whole).for_each(&mut add),
            Self::Numbers(numbers) => numbers.into_iter().map(Value::Number).for_each(&mut add),
            Self::Objects(objects) => objects.entries().for_each(|(_, value)| add(value)),
        }
        names
    }
}

/// Each row's value or `None`, or its list of values if any row has several.
pub(crate) fn objects_of(py: Python<'_>, field: &Field) -> PyResult<Vec<Py<PyAny>>> {
    let object = |value: Value<'_>| match value {
        Value::Text(text) => text.into_py_any(py),
        Value::Whole(whole) => whole.into_py_any(py),
        Value::Number(number) => number.into_py_any(py),
        Value::Date(Date { year, month, day, second }) => {
            let parts = (year, month, day, second / 3600, second / 60 % 60, second % 60);
            Ok(DATE_AND_TIME.import(py, "datetime", "datetime")?.call1(parts)?.unbind())
        }
    };
    let rows = 0..field.node_count() as u32;
    let has_lists = rows.clone().any(|row| field.values(row).len() > 1);
    let cell = |row: u32| match has_lists {
        true => field.values(row).map(object).collect::<PyResult<Vec<_>>>()?.into_py_any(py),
        false => field.first(row).map_or(Ok(py.None()), object),
    };
    rows.map(cell).collect()
}
