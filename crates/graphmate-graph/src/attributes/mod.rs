//! What is known of a graph's nodes: typed columns, numbers and categories, text, and a kind.

mod columns;
mod features;
mod field;
mod fields;
mod kinds;
mod missing;
mod split;
mod text;
mod value;

pub use columns::{Column, ColumnMatch};
pub use features::{FeatureValues, Features};
pub use field::{Field, Storage};
pub use fields::Fields;
pub use kinds::Kinds;
pub use missing::means_missing;
pub use split::Split;
pub use text::Text;
pub use value::{Date, Value};

use crate::{GraphError, Part};

/// All that is known of one graph's nodes, borrowed or owned. The default is nothing.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Attributes<'a> {
    /// Named columns of any type, which the default aligner compares one by one.
    pub fields: Option<Part<'a, Fields>>,
    /// Numbers and categories.
    pub features: Option<Part<'a, Features>>,
    /// Names, titles and other free text.
    pub text: Option<Part<'a, Text>>,
    /// What sort of thing each node is.
    pub kinds: Option<Part<'a, Kinds>>,
}

impl<'a> Attributes<'a> {
    /// Sets the columns.
    pub fn with_fields(self, fields: impl Into<Part<'a, Fields>>) -> Self {
        Self { fields: Some(fields.into()), ..self }
    }

    /// Sets the features.
    pub fn with_features(self, features: impl Into<Part<'a, Features>>) -> Self {
        Self { features: Some(features.into()), ..self }
    }

    /// Sets the text.
    pub fn with_text(self, text: impl Into<Part<'a, Text>>) -> Self {
        Self { text: Some(text.into()), ..self }
    }

    /// Sets the kinds.
    pub fn with_kinds(self, kinds: impl Into<Part<'a, Kinds>>) -> Self {
        Self { kinds: Some(kinds.into()), ..self }
    }

    /// An error unless each attribute is of this many nodes.
    pub fn check(&self, nodes: usize) -> Result<(), GraphError> {
        let counts = [
            ("rows of columns", self.fields.as_deref().map(Fields::node_count)),
            ("rows of features", self.features.as_deref().map(Features::node_count)),
            ("rows of text", self.text.as_deref().map(Text::node_count)),
            ("kinds", self.kinds.as_deref().map(Kinds::node_count)),
        ];
        counts.into_iter().try_for_each(|(what, count)| match count {
            Some(found) if found != nodes => Err(GraphError::Count { what, found, nodes }),
            _ => Ok(()),
        })
    }

    /// The attributes of the given nodes, in the given order.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn select(&self, nodes: &[u32]) -> Attributes<'static> {
        Attributes {
            fields: self.fields.as_ref().map(|fields| fields.select(nodes).into()),
            features: self.features.as_ref().map(|features| features.select(nodes).into()),
            text: self.text.as_ref().map(|text| text.select(nodes).into()),
            kinds: self.kinds.as_ref().map(|kinds| kinds.select(nodes).into()),
        }
    }

    /// The same attributes, with a copy of whatever was borrowed.
    pub fn into_owned(self) -> Attributes<'static> {
        Attributes {
            fields: self.fields.map(Part::into_owned),
            features: self.features.map(Part::into_owned),
            text: self.text.map(Part::into_owned),
            kinds: self.kinds.map(Part::into_owned),
        }
    }
}
