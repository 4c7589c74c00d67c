//! `glyphray schema`.

use std::io::{self, Write};

use glyphray::app::Result;

pub fn run() -> Result {
    Ok(io::stdout().write_all(glyphray::level::json_schema().as_bytes())?)
}
