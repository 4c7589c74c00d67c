//! `glyphray info`.

use std::io::{self, Write};
use std::path::Path;

use glyphray::Loaded;
use glyphray::app::facts::Facts;
use glyphray::app::input::Inputs;
use glyphray::app::messages::report;
use glyphray::app::{Result, check, games, loading, walker};
use serde_json::json;

/// Of several, one that is at fault does not stop the rest.
pub fn run(inputs: &Inputs, is_json: bool) -> Result {
    let mut out = io::stdout();
    if let Some(input) = inputs.single() {
        let facts = facts_of(input, None)?;
        return Ok(out.write_all(if is_json { facts.to_json() + "\n" } else { facts.to_text() }.as_bytes())?);
    }
    for (index, input) in inputs.paths.iter().enumerate() {
        let file = input.to_string_lossy();
        let facts = facts_of(input, Some(&file)).inspect_err(|error| report("error", error));
        match facts {
            _ if is_json => {
                let failure = |error: Box<_>| json!({ "file": file, "error": format!("{error}") }).to_string();
                write!(
                    out,
                    "{}\n{}",
                    if index == 0 { "[" } else { "," },
                    facts.map_or_else(failure, |facts| facts.to_json())
                )?;
            }
            Ok(facts) => write!(out, "{}{}", if index == 0 { "" } else { "\n" }, facts.to_text())?,
            Err(_) => {}
        }
    }
    Ok(out.write_all(if is_json { b"\n]\n" } else { b"" })?)
}

fn facts_of(input: &Path, file: Option<&str>) -> Result<Facts> {
    if games::is_named_by(input) {
        return Err(format!("{0} is a game, with nothing to count: try `glyphray play {0}`", input.display()).into());
    }
    let Loaded { level, all_warnings: mut warnings, .. } = loading::load(Some(input))?;
    warnings.extend(walker::misspelt_classes(&level, input));
    let lints = check::lints(&level, input);
    lints.iter().for_each(|lint| report("warning", lint));
    warnings.extend(lints);
    walker::check(&level, input)?;
    Ok(Facts::of(level, &warnings, file))
}
