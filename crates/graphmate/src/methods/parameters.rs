use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::MethodError;

/// Changes to the parameters of any method, be it an aligner, a coarsener or a classifier. They are named
/// as the fields of its struct, and whatever they leave out stays as it was. The default changes nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Parameters {
    changes: Changes,
    seed: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq)]
enum Changes {
    #[default]
    None,
    Toml(String),
    Named(Map<String, Value>),
}

impl Parameters {
    /// The changes in a TOML document. A fault in it is reported, with its line, when they are applied.
    pub fn from_toml(text: impl Into<String>) -> Self {
        Self { changes: Changes::Toml(text.into()), seed: None }
    }

    /// The changes in the fields of a JSON object.
    pub fn from_json(fields: Map<String, Value>) -> Self {
        Self { changes: Changes::Named(fields), seed: None }
    }

    /// Also sets the `seed`, of a method that has one. It wins over the other changes.
    pub fn with_seed(self, seed: impl Into<Option<u64>>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// The method with these changes.
    pub fn apply<T: Serialize + DeserializeOwned>(&self, method: &T) -> Result<T, MethodError> {
        if let Changes::Toml(text) = &self.changes {
            // Parsing into the struct itself gives errors with a line.
            toml::from_str::<T>(text).map_err(fault)?;
        }
        serde_json::from_value(self.changed(serde_json::to_value(method).map_err(fault)?)?).map_err(fault)
    }

    /// The seed, if it is the only change.
    pub(super) fn seed_alone(&self) -> Result<Option<u64>, MethodError> {
        match self.fields()?.keys().next() {
            Some(name) => Err(fault(format!("{name} cannot be changed once a model is trained"))),
            None => Ok(self.seed),
        }
    }

    fn changed(&self, mut method: Value) -> Result<Value, MethodError> {
        let fields = method.as_object_mut().ok_or_else(|| fault("the method has no named parameters"))?;
        for (name, value) in self.fields()? {
            overlay(fields.entry(name).or_insert(Value::Null), value);
        }
        if let (Some(seed), Some(place)) = (self.seed, fields.get_mut("seed")) {
            *place = seed.into();
        }
        Ok(method)
    }

    fn fields(&self) -> Result<Map<String, Value>, MethodError> {
        match &self.changes {
            Changes::None => Ok(Map::new()),
            Changes::Named(fields) => Ok(fields.clone()),
            Changes::Toml(text) => {
                let fields: Map<String, Value> = toml::from_str(text).map_err(fault)?;
                match fields.iter().find(|(_, value)| value.is_null()) {
                    Some((name, _)) => Err(fault(format!("{name} is not a finite number"))),
                    None => Ok(fields),
                }
            }
        }
    }
}

/// Sets what `change` holds and keeps the rest, unless it has other fields, as another enum variant does.
fn overlay(base: &mut Value, change: Value) {
    match (base, change) {
        (Value::Object(base), Value::Object(change)) if change.keys().all(|name| base.contains_key(name)) => {
            change.into_iter().for_each(|(name, value)| overlay(&mut base[&name], value));
        }
        (base, change) => *base = change,
    }
}

fn fault(cause: impl ToString) -> MethodError {
    MethodError::Parameters(cause.to_string().trim_end().into())
}
