//! The terminal, shared with whoever has a notice to put on it while the loop is held up.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::grid::{CellColor, Grid};
use crate::output::{PixelFormat, Pixels, Terminal};

pub(super) struct TerminalScreen(Arc<Mutex<Contents>>);

pub(super) struct Contents {
    pub terminal: Terminal,
    /// What a notice covers.
    shown: Option<Grid>,
    /// Those that the next grid will cover.
    columns: u32,
}

impl TerminalScreen {
    pub fn new(terminal: Terminal, columns: u32) -> Self {
        Self(Arc::new(Mutex::new(Contents { terminal, shown: None, columns })))
    }

    pub fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A function that shows ASCII text at the top left, or takes it away. It does not keep the terminal.
    pub fn notifier(&self, notice: &'static str) -> impl Fn(bool) + Send + Sync + use<> {
        let contents = Arc::downgrade(&self.0);
        move |is_shown| {
            if let Some(contents) = contents.upgrade() {
                Self(contents).lock().announce(if is_shown { notice } else { "" });
            }
        }
    }
}

impl Contents {
    /// Gives the number of bytes that it takes.
    pub fn draw(&mut self, grid: Grid) -> io::Result<usize> {
        self.terminal.draw(self.shown.insert(grid))
    }

    /// As [`Terminal::draw_pixels`].
    pub fn draw_pixels(&mut self, format: PixelFormat, pixels: Option<Pixels>, overlay: &Grid) -> io::Result<usize> {
        self.shown = None;
        self.terminal.draw_pixels(format, pixels, overlay)
    }

    /// The screen was cleared or resized.
    pub fn forget(&mut self, columns: u32) {
        (self.shown, self.columns) = (None, columns);
    }

    /// Shows ASCII text over the last grid, until the next.
    pub fn announce(&mut self, text: &str) {
        match self.shown.clone() {
            Some(mut grid) => {
                grid.write(0, 0, text, CellColor::Default, CellColor::Default);
                // The next frame finds the same failure.
                let _ = self.terminal.draw(&grid);
            }
            None => self.terminal.announce(&text[..text.len().min(self.columns as usize)]),
        }
    }
}
