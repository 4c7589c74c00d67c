//! The constants that make one variant of a kernel out of its files.

use std::fmt;

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Bool(bool),
    U32(u32),
    F32(f32),
    /// A `u32` constant of the shader's own, as one case of an enum.
    Case(&'static str),
}

impl Value {
    /// Its type, as `#expect` names it.
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Bool(_) => "bool",
            Self::U32(_) | Self::Case(_) => "u32",
            Self::F32(_) => "f32",
        }
    }
}

/// As WGSL.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::U32(value) => write!(f, "{value}u"),
            Self::F32(value) => write!(f, "{value:?}"),
            Self::Case(name) => f.write_str(name),
        }
    }
}

pub(super) type Constants = Vec<(&'static str, Value)>;
