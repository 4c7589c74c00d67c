//! Errors and warnings, on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::host::COMPILING;
use crate::render::Renderer;

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// Whether an error has been reported. A script's does not end the run, but has to show in its status.
pub fn has_failed() -> bool {
    HAS_FAILED.load(Ordering::Relaxed)
}

/// `eprintln!` would panic where standard error is closed.
pub fn report(kind: &str, message: impl Display) {
    HAS_FAILED.fetch_or(kind == "error", Ordering::Relaxed);
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(&message.to_string()));
}

pub fn report_on_driver(renderer: &mut Renderer) {
    if let Some(warning) = renderer.take_warning() {
        report("warning", warning);
    }
}

/// Has a long wait for kernels show on standard error while it lasts. As with a progress bar, that has to be a terminal.
pub fn report_compiling(renderer: &mut Renderer) {
    if io::stderr().is_terminal() {
        renderer.replace_compile_listener(Some(Arc::new(|is_long| {
            let text = if is_long { COMPILING } else { "" };
            let _ = write!(io::stderr(), "\r{text:width$}\r", width = COMPILING.len());
        })));
    }
}

/// Text with nothing that a terminal would obey, but for line breaks.
pub fn printable(text: &str) -> String {
    let is_bidi_control = |character| matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(
        |character: char| character != '\n' && character.is_control() || is_bidi_control(character),
        "\u{fffd}",
    )
}
