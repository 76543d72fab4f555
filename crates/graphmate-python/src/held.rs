//! The classes of `graphmate._held`, as the library's inputs.

use graphmate::graph::{self as library, Field, Fields, SparseMatrix};
use graphmate::io::{HeldInput, HeldMatrix, HeldTable};
use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;

use crate::cells::Cells;
use crate::errors::Result;
use crate::graph::Graph;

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

#[derive(FromPyObject)]
pub(crate) struct Columns {
    names: Vec<String>,
    cells: Vec<Cells>,
    has_header: bool,
    node_columns: usize,
    nodes: Cells,
    directed: Option<bool>,
}

impl Columns {
    pub(crate) fn into_table(self) -> Result<HeldTable> {
        let Self { names, cells, has_header, node_columns, nodes, directed } = self;
        let columns = names.into_iter().zip(cells).map(|(name, cells)| cells.into_field(name));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let fields = Fields::new(columns.first().map_or(0, Field::node_count), columns)?;
        Ok(HeldTable { fields, has_header, node_columns, nodes: nodes.into_names(), directed })
    }
}

/// Compressed rows or, without `sparse`, every value.
#[derive(FromPyObject)]
pub(crate) struct Matrix {
    shape: (usize, usize),
    values: Array<f32>,
    sparse: Option<(Array<u64>, Array<u32>)>,
    names: [Option<Cells>; 2],
}

/// An input as it was copied while the interpreter was locked.
pub(crate) enum Copied {
    Graph(Graph),
    Matrix(Matrix),
    Table(Columns),
}

impl FromPyObject<'_, '_> for Copied {
    type Error = PyErr;

    fn extract(input: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(match input.get_type().name()?.to_str()? {
            "Graph" => Self::Graph(input.cast::<Graph>()?.get().clone()),
            "Matrix" => Self::Matrix(input.extract()?),
            _ => Self::Table(input.extract()?),
        })
    }
}

impl Copied {
    pub(crate) fn into_input(self) -> Result<HeldInput> {
        Ok(match self {
            Self::Table(columns) => HeldInput::Fields(columns.into_table()?),
            Self::Graph(graph) => HeldInput::Graph(graph.get().clone()),
            Self::Matrix(Matrix { shape, values, sparse, names }) => HeldInput::Matrix(HeldMatrix {
                values: match sparse {
                    Some((starts, columns)) => compressed(shape, &starts.0, &columns.0, &values.0)?,
                    None => SparseMatrix::from_dense(&library::Matrix::new(shape.0, shape.1, values.0)?),
                },
                names: names.map(|names| names.map(Cells::into_names)),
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
