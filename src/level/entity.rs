use std::collections::BTreeMap;

/// Something in a level that only a game understands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    /// What kind of thing it is.
    pub class: String,
    /// Its other keys, as the file has them.
    pub properties: BTreeMap<String, Value>,
}

impl Entity {
    /// An entity with no properties.
    pub fn new(class: impl Into<String>) -> Self {
        Self { class: class.into(), properties: BTreeMap::new() }
    }
}

/// A property of an [`Entity`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// A number with a fraction.
    Float(f64),
    /// Text. Dates and times are text too.
    Text(String),
    /// Values in order.
    List(Vec<Value>),
    /// Values by name.
    Table(BTreeMap<String, Value>),
}
