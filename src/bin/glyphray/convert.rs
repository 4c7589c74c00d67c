//! `glyphray convert`.

use std::io::Write;

use glyphray::AtomicFile;
use glyphray::app::messages::report;
use glyphray::app::{Result, sources};

use crate::args::Convert;

pub fn run(Convert { from, to }: &Convert) -> Result {
    let converted = glyphray::convert(from, to)?;
    sources::add(&converted.files);
    sources::protect(to)?;
    let written = AtomicFile::create(to).and_then(|mut file| {
        file.write_all(converted.text.as_bytes())?;
        file.commit()
    });
    written.map_err(|error| format!("{} was not written: {error}", to.display()))?;
    converted.warnings.iter().for_each(|warning| report("warning", warning));
    Ok(())
}
