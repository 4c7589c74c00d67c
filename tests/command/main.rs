//! The binary, as scripts and people run it.

#[cfg(unix)]
mod live;
mod offscreen;

const GLYPHRAY: &str = env!("CARGO_BIN_EXE_glyphray");

const BALL: &str =
    "format = 1\n[[sphere]]\nmaterial = { color = \"#ff0000\", unlit = true }\n[sky]\ncolor = \"#000\"\n";
