//! A run's input, step by step, and its file: lines of JSON, the first of which is a heading.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::game::{Notes, Screen, Step};
use crate::formats::{LoadError, read_text};
use crate::input::Event;

/// Format 2 added notes. A recording that has none is written as format 1, which every release reads.
const FORMAT: u32 = 2;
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
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub notes: Notes,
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
            glyphray_recording: if self.entries.iter().all(|entry| entry.notes.is_empty()) { 1 } else { FORMAT },
            label: self.label.clone(),
            steps: self.steps,
            entries: self.entries.len(),
        };
        writeln!(writer, "{}", serde_json::to_string(&heading)?)?;
        self.entries.iter().try_for_each(|entry| writeln!(writer, "{}", serde_json::to_string(entry)?))
    }

    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let (recording, shortfall) = Self::load_start(path.as_ref())?;
        shortfall.map_or(Ok(recording), Err)
    }

    /// Reads a file that may have been cut short. Such a run ends with its last whole line, and comes with the error
    /// that [`Self::load`] gives.
    pub(crate) fn load_start(path: &Path) -> Result<(Self, Option<LoadError>), LoadError> {
        let text = &read_text(path)?;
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
        if !(1..=FORMAT).contains(&heading.glyphray_recording) {
            return Err(fault(
                first,
                0,
                &format!(
                    "this glyphray reads recordings of formats 1 and {FORMAT}, not {}",
                    heading.glyphray_recording
                ),
            ));
        }
        if heading.steps as f64 > MOST_DAYS * 86_400.0 * Step::RATE {
            return Err(fault(first, 0, &format!("{} steps are more than {MOST_DAYS} days", heading.steps)));
        }
        let (mut entries, mut shortfall) = (Vec::<Entry>::new(), None);
        while let Some(line) = lines.next() {
            let entry: Entry = match serde_json::from_str(line) {
                Ok(entry) => entry,
                Err(error) if error.is_eof() && lines.clone().next().is_none() => {
                    shortfall = Some(garbled(line, "", error));
                    break;
                }
                Err(error) => return Err(garbled(line, "", error)),
            };
            if entry.step >= heading.steps || entries.last().is_some_and(|last| last.step >= entry.step) {
                return Err(fault(line, 0, "this step is out of order"));
            }
            if entry.screen.is_some_and(|screen| !is_possible(screen)) {
                return Err(fault(line, 0, "there is no screen of this size"));
            }
            entries.push(entry);
        }
        let miscount =
            || fault(first, 0, &format!("{} entries should follow, and {} do", heading.entries, entries.len()));
        if entries.len() > heading.entries {
            return Err(miscount());
        }
        let shortfall = shortfall.or_else(|| (entries.len() < heading.entries).then(miscount));
        let steps = if shortfall.is_some() { entries.last().map_or(0, |last| last.step + 1) } else { heading.steps };
        Ok((Self { label: heading.label, steps, entries }, shortfall))
    }
}

fn is_possible(screen: Screen) -> bool {
    let fits_grid = screen.grid.is_none_or(|format| Screen::of_cells(format) == screen);
    fits_grid
        && screen.pixels.min_element() > 0
        && screen.pixels.max(screen.cells).max_element() <= 1 << 16
        && screen.aspect() > 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_that_was_cut_short_opens_up_to_its_last_whole_line() {
        let entry = |step| Entry { step, screen: None, events: vec![Event::FocusLost], notes: Notes::new() };
        let (whole, mut text) =
            (Recording { label: "é".into(), steps: 90, entries: vec![entry(3), entry(40)] }, Vec::new());
        whole.write(&mut text).unwrap();
        assert!(text.starts_with(b"{\"glyphray_recording\":1,"));
        let line_ends: Vec<_> = (0..text.len()).filter(|&at| text[at] == b'\n').collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        for end in line_ends[0]..=text.len() {
            std::fs::write(&file, &text[..end]).unwrap();
            let (start, shortfall) = Recording::load_start(file.path()).unwrap();
            let count = line_ends[1..].iter().filter(|&&line_end| line_end <= end).count();
            assert_eq!((start.steps, &start.entries[..]), ([0, 4, 90][count], &whole.entries[..count]));
            assert_eq!((shortfall.is_some(), Recording::load(&file).is_err()), (count < 2, count < 2));
        }
    }
}
