//! Luau's errors, as people want to read them.

use std::collections::BTreeSet;

use super::sandbox::{MOST_MEBIBYTES, PRELUDE_NAME};
use crate::level::keys::printable;

const LONGEST_CAUSE: usize = 400;
const MOST_FRAMES: usize = 8;
/// No more than this many different errors are ever reported.
const MOST_ERRORS: usize = 100;

/// The file, the line and the cause, and then the calls that led there, a line each. It holds no other control character.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ScriptError(String);

impl ScriptError {
    /// `origin` is the place to give where Luau gives none.
    pub fn new(origin: &str, error: &mlua::Error) -> Self {
        let (cause, traceback) = split(error);
        let is_ours = |frame: &&str| frame.starts_with("[C]") || frame.starts_with(PRELUDE_NAME);
        let frames: Vec<_> = traceback.lines().map(str::trim).filter(|frame| frame.contains(": in ")).collect();
        let frames: Vec<_> = frames.into_iter().filter(|frame| !is_ours(frame)).collect();
        let place = frames.first().and_then(|frame| frame.split(": in ").next()).unwrap_or(origin);
        let cause = without_place(&cause, [place.rsplit_once(':').map_or(place, |(file, _)| file), PRELUDE_NAME]);
        let mut text = match error {
            mlua::Error::SyntaxError { message, .. } => printable(message),
            _ => printable(format_args!("{place}: {}", &cause[..cause.floor_char_boundary(LONGEST_CAUSE)])),
        };
        for frame in frames.iter().take(MOST_FRAMES) {
            text += &format!("\n  {}", printable(frame));
        }
        Self(text)
    }

    /// For Luau that is written in a level, whose own line numbers mean nothing.
    pub fn in_snippet(place: &str, name: &str, error: &mlua::Error) -> Self {
        let (cause, _) = split(error);
        let cause = without_place(&cause, [name, PRELUDE_NAME]);
        Self(printable(format_args!("{place}: {}", &cause[..cause.floor_char_boundary(LONGEST_CAUSE)])))
    }
}

/// The cause and the traceback.
fn split(error: &mlua::Error) -> (String, String) {
    match error {
        mlua::Error::CallbackError { traceback, cause } => (split(cause).0, traceback.clone()),
        mlua::Error::MemoryError(_) => {
            (format!("it took more than the limit of {MOST_MEBIBYTES} MiB, and was stopped"), String::new())
        }
        mlua::Error::RuntimeError(text) | mlua::Error::SyntaxError { message: text, .. } => {
            let (cause, traceback) = text.rsplit_once("\nstack traceback:").unwrap_or((text, ""));
            let advice = if cause.contains("attempt to index vector") {
                "; a vector has x, y and z, and cannot be changed"
            } else {
                ""
            };
            (cause.to_owned() + advice, traceback.to_owned())
        }
        // Luau's count of the arguments takes in `self`, which the user did not write.
        mlua::Error::BadArgument { pos, cause, .. } => {
            let cause = split(cause).0;
            let advice = match *pos {
                1 if cause.starts_with("expected an entity") => "; a method takes a colon, as in `self:move(by)`",
                1 if cause.ends_with("got table") => "; a library's function takes a dot, as in `game.say(text)`",
                _ => "",
            };
            (cause + advice, String::new())
        }
        mlua::Error::FromLuaConversionError { from, to, .. } => {
            let wanted = match to.as_str() {
                "f32" | "f64" => "number",
                "String" | "BorrowedStr" => "string",
                other => other,
            };
            (format!("expected {}, got {from}", wanted.to_lowercase()), String::new())
        }
        other => (other.to_string(), String::new()),
    }
}

/// Takes `FILE:LINE: ` off the start.
fn without_place<'a>(cause: &'a str, files: [&str; 2]) -> &'a str {
    let after =
        |file| cause.strip_prefix(file)?.strip_prefix(':')?.trim_start_matches(char::is_numeric).strip_prefix(": ");
    files.into_iter().find_map(after).unwrap_or(cause)
}

/// A thousand entities with one fault give one error.
#[derive(Default)]
pub(super) struct Errors {
    seen: BTreeSet<ScriptError>,
    new: Vec<String>,
}

impl Errors {
    pub fn add(&mut self, error: ScriptError) {
        if self.seen.len() < MOST_ERRORS && self.seen.insert(error.clone()) {
            self.new.push(error.0);
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.new)
    }
}
