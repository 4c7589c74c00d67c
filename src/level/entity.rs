use std::collections::BTreeMap;

use glam::Vec3;

/// Something in a level that only a game understands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    /// What kind of thing it is.
    pub class: String,
    /// Its other keys, as the file has them.
    pub properties: BTreeMap<String, Value>,
    /// The line of the file on which it starts, from 1, for a game's messages.
    pub line: Option<usize>,
}

impl Entity {
    /// An entity with no properties.
    pub fn new(class: impl Into<String>) -> Self {
        Self { class: class.into(), properties: BTreeMap::new(), line: None }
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

impl Value {
    /// The number, whole or not, if it is a finite one.
    pub fn as_number(&self) -> Option<f32> {
        match *self {
            Self::Integer(number) => Some(number as f32),
            Self::Float(number) => Some(number as f32).filter(|number| number.is_finite()),
            _ => None,
        }
    }

    /// The number, if it is a whole one.
    pub fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(number) = *self { Some(number) } else { None }
    }

    /// True or false, if it is one of them.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = *self { Some(flag) } else { None }
    }

    /// A list of three numbers.
    pub fn as_vector(&self) -> Option<Vec3> {
        let Self::List(items) = self else { return None };
        let [x, y, z] = &items[..] else { return None };
        Some(Vec3::new(x.as_number()?, y.as_number()?, z.as_number()?))
    }

    /// The text, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Float(number.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Vec3> for Value {
    fn from(vector: Vec3) -> Self {
        Self::List(vector.to_array().map(Self::from).into())
    }
}
