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
