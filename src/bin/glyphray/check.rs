//! `glyphray check`.

use std::io::{self, Write};
use std::path::Path;

use glyphray::app::{Result, check, games};

pub fn run(input: &Path) -> Result {
    if games::is_named_by(input) {
        return Err(format!("{} is built in, and has no files to check", input.display()).into());
    }
    let findings = check::check(input);
    findings.report();
    match findings.errors.is_empty() {
        true => Ok(writeln!(io::stdout(), "{}", findings.summary())?),
        false => Err(findings.summary().into()),
    }
}
