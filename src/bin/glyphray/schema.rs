//! `glyphray schema`.

use std::io::{self, Write};
use std::path::Path;

use glyphray::app::{Result, check};

pub fn run(input: Option<&Path>) -> Result {
    let schema = input.map_or_else(|| Ok(glyphray::level::json_schema()), check::schema_of)?;
    Ok(io::stdout().write_all(schema.as_bytes())?)
}
