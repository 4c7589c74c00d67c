//! What the viewer leaves on the screen.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

/// Lines for standard output, once the screen has been given back. There they can be copied.
#[derive(Clone, Default)]
pub struct Printout(Arc<Mutex<Vec<String>>>);

impl Printout {
    pub(super) fn add(&self, line: String) {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.last() != Some(&line) {
            lines.push(line);
        }
    }

    pub fn print(&self) -> io::Result<()> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .try_for_each(|line| writeln!(io::stdout(), "{line}"))
    }
}
