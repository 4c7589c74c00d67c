use std::sync::Arc;

use glam::Vec3;

use super::{Color, Texture};

/// A WGSL function that makes a surface, with a value for each of its keys. Clones are cheap.
///
/// [`parse_shader`](crate::formats::parse_shader) makes one, and [`Material::with_shader`](super::Material::with_shader)
/// uses it. Materials that differ only in its values share the compiled code.
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) code: Arc<ShaderCode>,
    /// In the order of the code's keys.
    pub(crate) values: Vec<ShaderValue>,
}

/// WGSL that has been checked, and whose names can clash with no other code's.
#[derive(Debug)]
pub(crate) struct ShaderCode {
    /// Of its tokens and its keys' types, so comments and defaults do not count.
    pub hash: u64,
    /// It defines the struct `Keys` and the function `shade`, each after the [prefix](Self::prefix).
    pub wgsl: String,
    /// The members of `Keys`, each with its default.
    pub keys: Vec<(String, ShaderValue)>,
    pub is_animated: bool,
    /// Whether it may set these of its surface.
    pub sets_emission: bool,
    pub sets_transmission: bool,
}

impl ShaderCode {
    /// What all its own names start with.
    pub fn prefix(hash: u64) -> String {
        format!("shader_{hash:016x}_")
    }
}

/// The value of one of a [`Shader`]'s keys.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ShaderValue {
    /// An `f32`.
    Number(f32),
    /// An `i32`.
    Integer(i32),
    /// A `bool`.
    Bool(bool),
    /// A `vec3f`, in linear light.
    Color(Color),
    /// A `vec3f`.
    Vector(Vec3),
    /// What `sample` reads.
    Texture(Texture),
}

macro_rules! conversions {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for ShaderValue {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

conversions!(Number(f32), Integer(i32), Bool(bool), Color(Color), Vector(Vec3), Texture(Texture));

impl ShaderValue {
    fn noun(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Integer(_) => "an integer",
            Self::Bool(_) => "a boolean",
            Self::Color(_) => "a colour",
            Self::Vector(_) => "a vector",
            Self::Texture(_) => "a texture",
        }
    }
}

/// A [`Shader`] has no such key, or the key is of another type.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ShaderKeyError(String);

impl Shader {
    /// Gives one of its keys a value, in place of the default.
    pub fn with(mut self, key: &str, value: impl Into<ShaderValue>) -> Result<Self, ShaderKeyError> {
        let names = self.code.keys.iter().map(|(name, _)| name);
        let Some(index) = names.clone().position(|name| name == key) else {
            return Err(ShaderKeyError(format!("the shader has no key `{key}`: it has {:?}", Vec::from_iter(names))));
        };
        let (slot, value) = (&mut self.values[index], value.into());
        if slot.noun() != value.noun() {
            return Err(ShaderKeyError(format!("the shader's `{key}` is {}, not {}", slot.noun(), value.noun())));
        }
        *slot = value;
        Ok(self)
    }

    /// Whether it reads the [time](super::Scene::time).
    pub fn is_animated(&self) -> bool {
        self.code.is_animated
    }
}
