//! Recordings for asciinema.

use std::io::{self, Write};

use super::Encoder;
use crate::grid::Grid;

const HIDE_CURSOR: &str = "\x1b[?25l";

/// Writes an asciicast v2 file, with one event for each frame.
#[derive(Debug)]
pub struct Cast<W> {
    writer: W,
    encoder: Encoder,
    has_header: bool,
}

impl<W: Write> Cast<W> {
    /// Starts a recording. It takes its size from the first frame.
    pub fn new(writer: W) -> Self {
        Self { writer, encoder: Encoder::new(), has_header: false }
    }

    /// Adds the frame that shows `time` seconds in.
    pub fn add(&mut self, time: f64, grid: &Grid) -> io::Result<()> {
        let mut update = std::borrow::Cow::from(self.encoder.encode(grid));
        if !std::mem::replace(&mut self.has_header, true) {
            writeln!(self.writer, r#"{{"version": 2, "width": {}, "height": {}}}"#, grid.columns(), grid.rows())?;
            update.to_mut().insert_str(0, HIDE_CURSOR);
        }
        let event = serde_json::to_vec(&((time * 1e6).round() / 1e6, "o", update))?;
        self.writer.write_all(&event)?;
        self.writer.write_all(b"\n")
    }

    /// Ends the recording, and gives the writer back.
    pub fn into_inner(self) -> W {
        self.writer
    }
}
