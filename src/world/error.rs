use std::fmt;

/// Why a world refused something. The message names the file and the place, where there are any.
#[derive(Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct WorldError(pub(super) String);

impl WorldError {
    pub(super) fn new(message: impl ToString) -> Self {
        Self(message.to_string())
    }
}

/// As it displays, since this is what `main` prints of an error that it returns.
impl fmt::Debug for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
