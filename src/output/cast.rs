//! Recordings for asciinema.

use std::io::{self, Write};

use super::Encoder;
use crate::grid::Grid;

const HIDE_CURSOR: &str = "\x1b[?25l";
const SHOW_CURSOR: &str = "\x1b[?25h";

/// An asciicast writer, of version 2, with one event for each frame. It is whole once it is [finished](Self::finish).
///
/// ```
/// let mut cast = glyphray::Cast::new(Vec::new());
/// cast.add(0.0, &glyphray::Grid::new(80, 24))?;
/// assert!(cast.finish()?.starts_with(br#"{"version": 2, "width": 80"#));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias("asciicast", "asciinema"))]
pub struct Cast<W> {
    writer: W,
    encoder: Encoder,
    /// The newest frame's time and bytes. It is held back, since the last also restores the cursor.
    held: Option<(f64, String)>,
    rows: u32,
}

impl<W: Write> Cast<W> {
    /// Starts a recording. It takes its size from the first frame.
    pub fn new(writer: W) -> Self {
        Self { writer, encoder: Encoder::new(), held: None, rows: 0 }
    }

    /// Adds the frame that shows `time` seconds in.
    pub fn add(&mut self, time: f64, grid: &Grid) -> io::Result<()> {
        let start = if self.held.is_none() {
            self.rows = grid.rows();
            writeln!(self.writer, r#"{{"version": 2, "width": {}, "height": {}}}"#, grid.columns(), self.rows)?;
            HIDE_CURSOR
        } else {
            self.write_held("")?;
            ""
        };
        self.held = Some((time, [start, self.encoder.encode(grid)].concat()));
        Ok(())
    }

    /// Ends the recording, and gives the writer back.
    pub fn finish(mut self) -> io::Result<W> {
        self.write_held(&format!("\x1b[{};1H{SHOW_CURSOR}", self.rows))?;
        Ok(self.writer)
    }

    fn write_held(&mut self, ending: &str) -> io::Result<()> {
        let Some((time, update)) = &self.held else { return Ok(()) };
        let event = serde_json::to_string(&((time * 1e6).round() / 1e6, "o", [update, ending].concat()))?;
        writeln!(self.writer, "{event}")
    }
}
