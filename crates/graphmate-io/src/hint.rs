use std::fmt;

/// An option that would settle a fault or a doubt. Each front end spells it in its own way.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// When or why to set it, such as `to ignore the weights`.
    pub purpose: String,
    /// A field of [`ReadOptions`](crate::ReadOptions), or another setting of the job, such as `complete_truth`.
    pub option: &'static str,
    /// The value to give it, as text. `None` turns a switch on.
    pub value: Option<String>,
}

impl Hint {
    /// A hint to turn a switch on.
    pub fn switch(purpose: impl Into<String>, option: &'static str) -> Self {
        Self { purpose: purpose.into(), option, value: None }
    }

    /// A hint to give an option a value.
    pub fn value(purpose: impl Into<String>, option: &'static str, value: impl AsRef<str>) -> Self {
        Self { value: Some(value.as_ref().replace(char::is_control, " ")), ..Self::switch(purpose, option) }
    }

    pub(crate) fn to_weigh(column: &str) -> Self {
        Self::value("to weigh the edges", "columns", format!("weight={column}"))
    }

    pub(crate) fn to_direct(reason: &str) -> Self {
        Self::switch(format!("{reason}: if the edges have directions"), "directed")
    }

    pub(crate) fn to_insist() -> Self {
        Self::value("if it is an edge list after all", "format", "edges")
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, set the option `{}`", self.purpose, self.option)?;
        self.value.iter().try_for_each(|value| write!(f, " to {value:?}"))
    }
}
