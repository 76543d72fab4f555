//! The classes of `graphmate._held`, as the library's inputs.

use std::fmt::Write;

use graphmate::graph::{Names, SparseMatrix};
use graphmate::io::{HeldColumn, HeldEdges, HeldInput, HeldMatrix};
use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::errors::Result;

/// A copy of an array's values, row after row.
pub(crate) struct Array<T>(pub(crate) Vec<T>);

impl<T: Element> FromPyObject<'_, '_> for Array<T> {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        // An empty array may point anywhere, which the check of its alignment refuses.
        if array.getattr("size")?.extract::<usize>()? == 0 {
            return Ok(Self(Vec::new()));
        }
        Ok(Self(PyBuffer::<T>::get(&array)?.to_vec(array.py())?))
    }
}

/// A list of strings, or an array of whole numbers or of any numbers.
pub(crate) struct Column(pub(crate) HeldColumn);

impl FromPyObject<'_, '_> for Column {
    type Error = PyErr;

    fn extract(cells: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(if cells.is_instance_of::<PyList>() {
            HeldColumn::Words(cells.extract()?)
        } else if let Ok(Array(whole)) = cells.extract() {
            HeldColumn::Whole(whole)
        } else {
            HeldColumn::Numbers(cells.extract::<Array<f64>>()?.0)
        }))
    }
}

impl Column {
    fn into_names(self) -> Names {
        match self.0 {
            HeldColumn::Words(words) => words.iter().collect(),
            HeldColumn::Numbers(numbers) => numbers.iter().map(f64::to_string).collect(),
            HeldColumn::Whole(numbers) => {
                let (mut names, mut digits) = (Names::default(), String::new());
                for number in numbers {
                    digits.clear();
                    write!(digits, "{number}").expect("a string takes any text");
                    names.intern(&digits);
                }
                names
            }
        }
    }
}

pub(crate) fn named_columns(columns: Vec<(String, Column)>) -> Vec<(String, HeldColumn)> {
    columns.into_iter().map(|(name, column)| (name, column.0)).collect()
}

#[derive(FromPyObject)]
pub(crate) struct Edges {
    nodes: Column,
    sources: Array<u32>,
    targets: Array<u32>,
    weights: Option<Array<f32>>,
    types: Option<(Column, Array<u32>)>,
    directed: Vec<bool>,
}

/// Compressed rows or, without `sparse`, every value.
#[derive(FromPyObject)]
pub(crate) struct Matrix {
    shape: (usize, usize),
    values: Array<f32>,
    sparse: Option<(Array<u64>, Array<u32>)>,
    names: (Option<Column>, Option<Column>),
}

/// An input as it was copied while the interpreter was locked.
pub(crate) enum Copied {
    Edges(Edges),
    Matrix(Matrix),
    Table(Vec<(String, Column)>),
}

impl FromPyObject<'_, '_> for Copied {
    type Error = PyErr;

    fn extract(input: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(match input.get_type().name()?.to_str()? {
            "Edges" => Self::Edges(input.extract()?),
            "Matrix" => Self::Matrix(input.extract()?),
            _ => Self::Table(input.extract()?),
        })
    }
}

impl Copied {
    pub(crate) fn into_input(self) -> Result<HeldInput> {
        Ok(match self {
            Self::Table(columns) => HeldInput::Table(named_columns(columns)),
            Self::Edges(Edges { nodes, sources, targets, weights, types, directed }) => {
                HeldInput::Edges(HeldEdges {
                    nodes: nodes.into_names(),
                    ends: sources.0.into_iter().zip(targets.0).collect(),
                    weights: weights.map_or_else(Vec::new, |weights| weights.0),
                    types: types.map(|(names, of_edge)| (names.into_names(), of_edge.0)),
                    directed,
                })
            }
            Self::Matrix(Matrix { shape, values, sparse, names }) => HeldInput::Matrix(HeldMatrix {
                values: match sparse {
                    Some((starts, columns)) => compressed(shape, &starts.0, &columns.0, &values.0)?,
                    None => {
                        SparseMatrix::from_dense(&graphmate::graph::Matrix::new(shape.0, shape.1, values.0)?)
                    }
                },
                names: [names.0, names.1].map(|names| names.map(Column::into_names)),
            }),
        })
    }
}

fn compressed(
    (rows, cols): (usize, usize),
    starts: &[u64],
    columns: &[u32],
    values: &[f32],
) -> Result<SparseMatrix> {
    let is_sound = starts.len() == rows + 1
        && starts.is_sorted()
        && starts[rows] <= columns.len().min(values.len()) as u64
        && columns.iter().all(|&column| (column as usize) < cols);
    if !is_sound {
        return Err("the sparse matrix's indices do not fit its shape".into());
    }
    Ok(SparseMatrix::build(rows, cols, |at, row| {
        let span = starts[at] as usize..starts[at + 1] as usize;
        row.extend(columns[span.clone()].iter().copied().zip(values[span].iter().copied()));
    }))
}
