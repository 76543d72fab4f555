//! One named, typed column of what is known of the nodes.

use std::fmt::Write;
use std::sync::Arc;

use graphmate_linalg::Rows;

use super::value::{Date, Value};
use crate::GraphError;
use crate::error::{ParameterError, check_node};
use crate::names::NameList;

/// A named column whose values are all of one type. A node has none, one or several of them.
///
/// ```
/// use graphmate_graph::{Field, Value};
///
/// let names = Field::text("name", 3, [(0, "Oslo"), (2, "Genève"), (2, "Genf")])?;
/// assert_eq!([0, 1, 2].map(|node| names.values(node).len()), [1, 0, 2]);
/// assert_eq!((names.first(0), names.joined(2)), (Some(Value::Text("Oslo")), "Genève; Genf".into()));
/// # Ok::<(), graphmate_graph::GraphError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Field {
    name: String,
    store: Arc<Store>,
    places: Arc<Places>,
}

/// The type of a [`Field`]'s values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// [`Value::Text`].
    Text,
    /// [`Value::Whole`].
    Whole,
    /// [`Value::Number`].
    Number,
    /// [`Value::Date`].
    Date,
}

#[derive(Debug)]
enum Store {
    Text(NameList),
    Whole(Vec<i64>),
    Number(Vec<f64>),
    Date(Vec<Date>),
}

/// Where each node's values stand in the store.
#[derive(Debug)]
enum Places {
    AtMostOne(Vec<u32>),
    Several(Rows<u32>),
}

const NOWHERE: u32 = u32::MAX;

impl Places {
    /// From the node of each value.
    fn new(nodes: usize, owners: &[u32]) -> Self {
        let mut places = vec![NOWHERE; nodes];
        let mut values = owners.iter().copied().zip(0..);
        match values.all(|(node, place)| std::mem::replace(&mut places[node as usize], place) == NOWHERE) {
            true => Self::AtMostOne(places),
            false => Self::Several(Rows::group(nodes, owners.iter().copied().zip(0..))),
        }
    }

    #[inline]
    fn of(&self, node: u32) -> &[u32] {
        match self {
            Self::AtMostOne(places) if places[node as usize] == NOWHERE => &[],
            Self::AtMostOne(places) => std::slice::from_ref(&places[node as usize]),
            Self::Several(places) => places.row(node as usize),
        }
    }
}

impl Field {
    /// A column of text for `nodes` nodes, from `(node, text)` in any order. Blank text is left out, and each
    /// node's other values keep their order.
    pub fn text<S: AsRef<str>>(
        name: impl Into<String>,
        nodes: usize,
        cells: impl IntoIterator<Item = (u32, S)>,
    ) -> Result<Self, GraphError> {
        let (mut owners, mut strings) = (Vec::new(), NameList::default());
        for (node, text) in cells {
            let text = text.as_ref().trim();
            if !text.is_empty() {
                owners.push(node);
                strings.push_with(|all| all.push_str(text));
            }
        }
        Self::new(name.into(), nodes, &owners, Store::Text(strings))
    }

    /// A column of whole numbers, likewise.
    pub fn wholes(
        name: impl Into<String>,
        nodes: usize,
        cells: impl IntoIterator<Item = (u32, i64)>,
    ) -> Result<Self, GraphError> {
        let (owners, values): (Vec<_>, _) = cells.into_iter().unzip();
        Self::new(name.into(), nodes, &owners, Store::Whole(values))
    }

    /// A column of numbers, likewise. NaN is left out, and infinity is an error. If each node has as many
    /// numbers as the next, and more than one, they are a vector.
    pub fn numbers(
        name: impl Into<String>,
        nodes: usize,
        cells: impl IntoIterator<Item = (u32, f64)>,
    ) -> Result<Self, GraphError> {
        let (owners, values): (Vec<_>, Vec<f64>) = cells.into_iter().filter(|cell| !cell.1.is_nan()).unzip();
        for &value in &values {
            ParameterError::check("a number in a column", value, value.is_finite(), "finite")?;
        }
        Self::new(name.into(), nodes, &owners, Store::Number(values))
    }

    /// A column of dates, likewise.
    pub fn dates(
        name: impl Into<String>,
        nodes: usize,
        cells: impl IntoIterator<Item = (u32, Date)>,
    ) -> Result<Self, GraphError> {
        let (owners, values): (Vec<_>, _) = cells.into_iter().unzip();
        Self::new(name.into(), nodes, &owners, Store::Date(values))
    }

    /// A column from values of any type. Whole numbers among other numbers become those, and any other
    /// mixture becomes text.
    pub fn from_values<'v>(
        name: impl Into<String>,
        nodes: usize,
        cells: impl IntoIterator<Item = (u32, Value<'v>), IntoIter: Clone>,
    ) -> Result<Self, GraphError> {
        fn all_as<'v, T>(
            cells: impl Iterator<Item = (u32, Value<'v>)>,
            typed: impl Fn(Value<'v>) -> Option<T>,
        ) -> Option<Vec<(u32, T)>> {
            cells.map(|(node, value)| Some((node, typed(value)?))).collect()
        }
        let cells = cells.into_iter();
        let whole = |value| if let Value::Whole(whole) = value { Some(whole) } else { None };
        let date = |value| if let Value::Date(date) = value { Some(date) } else { None };
        if let Some(wholes) = all_as(cells.clone(), whole).filter(|wholes| !wholes.is_empty()) {
            Self::wholes(name, nodes, wholes)
        } else if let Some(numbers) = all_as(cells.clone(), Value::as_number).filter(|all| !all.is_empty()) {
            Self::numbers(name, nodes, numbers)
        } else if let Some(dates) = all_as(cells.clone(), date).filter(|dates| !dates.is_empty()) {
            Self::dates(name, nodes, dates)
        } else {
            Self::text(name, nodes, cells.map(|(node, value)| (node, value.to_text())))
        }
    }

    fn new(name: String, nodes: usize, owners: &[u32], store: Store) -> Result<Self, GraphError> {
        owners.iter().try_for_each(|&node| check_node(node, nodes))?;
        Ok(Self { name, store: Arc::new(store), places: Arc::new(Places::new(nodes, owners)) })
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same values under another name.
    pub fn renamed(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The type of its values.
    pub fn storage(&self) -> Storage {
        match *self.store {
            Store::Text(_) => Storage::Text,
            Store::Whole(_) => Storage::Whole,
            Store::Number(_) => Storage::Number,
            Store::Date(_) => Storage::Date,
        }
    }

    /// The number of nodes.
    pub fn node_count(&self) -> usize {
        match &*self.places {
            Places::AtMostOne(places) => places.len(),
            Places::Several(places) => places.len(),
        }
    }

    /// A node's values.
    ///
    /// # Panics
    /// If there is no such node.
    #[inline]
    pub fn values(&self, node: u32) -> impl ExactSizeIterator<Item = Value<'_>> + Clone {
        self.places.of(node).iter().map(|&place| match &*self.store {
            Store::Text(strings) => Value::Text(strings.get(place)),
            Store::Whole(wholes) => Value::Whole(wholes[place as usize]),
            Store::Number(numbers) => Value::Number(numbers[place as usize]),
            Store::Date(dates) => Value::Date(dates[place as usize]),
        })
    }

    /// A node's first value, if it has any.
    #[inline]
    pub fn first(&self, node: u32) -> Option<Value<'_>> {
        self.values(node).next()
    }

    /// Every `(node, value)`, by node.
    pub fn entries(&self) -> impl Iterator<Item = (u32, Value<'_>)> + Clone {
        (0..self.node_count() as u32).flat_map(|node| self.values(node).map(move |value| (node, value)))
    }

    /// A node's values on one line, to show to people.
    pub fn joined(&self, node: u32) -> String {
        self.values(node).fold(String::new(), |mut line, value| {
            let before = if line.is_empty() { "" } else { "; " };
            write!(line, "{before}{value}").expect("a string takes any text");
            line
        })
    }

    /// The values of the given nodes, in the given order. They are shared, not copied. `u32::MAX` stands for a
    /// node without a value.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn select(&self, nodes: &[u32]) -> Self {
        let of = |node: u32| if node == NOWHERE { &[] } else { self.places.of(node) };
        let places = match &*self.places {
            Places::AtMostOne(_) => {
                Places::AtMostOne(nodes.iter().map(|&node| *of(node).first().unwrap_or(&NOWHERE)).collect())
            }
            Places::Several(_) => {
                Places::Several(Rows::build(nodes.len(), |at, row| row.extend_from_slice(of(nodes[at]))))
            }
        };
        Self { name: self.name.clone(), store: self.store.clone(), places: Arc::new(places) }
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && self.node_count() == other.node_count()
            && self.entries().eq(other.entries())
    }
}
