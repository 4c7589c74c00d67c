use std::path::PathBuf;
use std::{fmt, io};

use crate::render::RenderError;

/// Why a game could not go on.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// A frame could not be rendered.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// There is no terminal, or it could not be read or written.
    #[error(transparent)]
    Terminal(#[from] io::Error),
    /// There is no display, or it would not show a window.
    #[error("no window could be opened: {0}")]
    Window(String),
    /// The page could not be served, or the browser would not open it.
    #[error("the browser did not open: {0}")]
    Browser(io::Error),
    /// The recording could not be written to this file.
    #[error("{} was not written: {}", .0.display(), .1)]
    Recording(PathBuf, io::Error),
}

/// As it displays, since this is what `main` prints of an error that it returns.
impl fmt::Debug for PlayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
