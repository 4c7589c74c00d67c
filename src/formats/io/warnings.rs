//! Faults that were worked around.

use std::collections::HashSet;
use std::fmt::Display;

use crate::level::keys::printable;

/// A model whose textures are gone would fill the screen with warnings. The rest are counted.
const MOST_IN_BRIEF: usize = 3;

/// Each is kept once, in order.
#[derive(Default)]
pub(in crate::formats) struct Warnings {
    /// Here, one may stand for many.
    summaries: Vec<String>,
    pub all: Vec<String>,
    known: HashSet<String>,
}

impl Warnings {
    pub fn add(&mut self, summary: impl Display, details: impl IntoIterator<Item: Display>) {
        let summary = printable(summary);
        if self.known.insert(summary.clone()) {
            self.summaries.push(summary);
            self.all.extend(details.into_iter().map(printable));
        }
    }

    pub fn brief(&self) -> Vec<String> {
        let (first, rest) = self.summaries.split_at(self.summaries.len().min(MOST_IN_BRIEF));
        first.iter().cloned().chain((!rest.is_empty()).then(|| format!("and {} more", rest.len()))).collect()
    }
}
