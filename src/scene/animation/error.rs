use std::fmt::{self, Display};

/// Why a rig, or a mesh's joint weights or morph targets, were refused.
///
/// It displays as the place and the cause, such as "node 3: it is its own ancestor".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RigError(String);

impl RigError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl Display for RigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RigError {}
