//! A run's input, step by step, and its file: lines of JSON, the first of which is a heading.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Screen, Step};
use crate::formats::{LoadError, read_text};
use crate::input::Event;

const FORMAT: u32 = 1;
const MOST_DAYS: f64 = 30.0;

/// All that a game was given in a run. Given it again, the same game takes the same steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// Any text that says which game it is of. It is kept in the file.
    pub label: String,
    pub(super) steps: u64,
    /// In order, for the steps in which something happened.
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    pub step: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screen: Option<Screen>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<Event>,
}

#[derive(Serialize, Deserialize)]
struct Heading {
    glyphray_recording: u32,
    label: String,
    steps: u64,
    /// So that a file that was cut short at the end of a line is noticed.
    entries: usize,
}

impl Recording {
    /// How long the run was.
    pub fn seconds(&self) -> f64 {
        self.steps as f64 / Step::RATE
    }

    /// Writes the file.
    pub fn write(&self, mut writer: impl Write) -> io::Result<()> {
        let heading = Heading {
            glyphray_recording: FORMAT,
            label: self.label.clone(),
            steps: self.steps,
            entries: self.entries.len(),
        };
        writeln!(writer, "{}", serde_json::to_string(&heading)?)?;
        self.entries.iter().try_for_each(|entry| writeln!(writer, "{}", serde_json::to_string(entry)?))
    }

    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let (path, text) = (path.as_ref(), &read_text(path.as_ref())?);
        let fault = |line: &str, column: usize, cause: &str| {
            let at = line.as_ptr().addr() - text.as_ptr().addr() + column.saturating_sub(1).min(line.len());
            LoadError::in_text(path, text, at..at, cause)
        };
        let garbled = |line, start: &str, error: serde_json::Error| {
            fault(
                line,
                error.column(),
                &format!("{start}{}", error.to_string().split(" at line ").next().unwrap_or_default()),
            )
        };
        let mut lines = text.lines().filter(|line| !line.trim().is_empty());
        let first = lines.next().unwrap_or(text);
        let heading: Heading =
            serde_json::from_str(first).map_err(|error| garbled(first, "not a recording: ", error))?;
        if heading.glyphray_recording != FORMAT {
            return Err(fault(
                first,
                0,
                &format!("this glyphray reads recordings of format {FORMAT}, not {}", heading.glyphray_recording),
            ));
        }
        if heading.steps as f64 > MOST_DAYS * 86_400.0 * Step::RATE {
            return Err(fault(first, 0, &format!("{} steps are more than {MOST_DAYS} days", heading.steps)));
        }
        let mut entries: Vec<Entry> = Vec::new();
        for line in lines {
            let entry: Entry = serde_json::from_str(line).map_err(|error| garbled(line, "", error))?;
            if entry.step >= heading.steps || entries.last().is_some_and(|last| last.step >= entry.step) {
                return Err(fault(line, 0, "this step is out of order"));
            }
            if entry.screen.is_some_and(|screen| !is_possible(screen)) {
                return Err(fault(line, 0, "there is no screen of this size"));
            }
            entries.push(entry);
        }
        if entries.len() != heading.entries {
            return Err(fault(
                first,
                0,
                &format!("{} entries should follow, and {} do", heading.entries, entries.len()),
            ));
        }
        Ok(Self { label: heading.label, steps: heading.steps, entries })
    }
}

fn is_possible(screen: Screen) -> bool {
    let fits_grid = screen.grid.is_none_or(|format| Screen::of_cells(format) == screen);
    fits_grid
        && screen.pixels.min_element() > 0
        && screen.pixels.max(screen.cells).max_element() <= 1 << 16
        && screen.aspect() > 0.0
}
