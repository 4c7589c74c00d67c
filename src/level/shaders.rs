use std::sync::Arc;

use super::rules::SourceFile;
use super::schema::TableType;
use crate::scene::Shader;

/// An entry of a level's `[shaders]`.
#[derive(Debug)]
pub(crate) struct DeclaredShader {
    /// With its defaults.
    pub shader: Shader,
    /// Those that it adds to a material.
    pub keys: TableType,
    /// Its name stands for the path.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the editor compares versions"))]
    pub source: Arc<SourceFile>,
}
