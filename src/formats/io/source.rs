//! A text file, whose words know their place in it.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use super::error::LoadError;
use super::files::Files;
use crate::level::keys::quoted;

#[derive(Clone, Copy)]
pub(in crate::formats) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl<'a> Source<'a> {
    /// An error under `word`, which is a part of the text.
    pub fn error(self, word: &str, cause: impl Display) -> LoadError {
        let start = word.as_ptr().addr() - self.text.as_ptr().addr();
        self.error_at(start..start + word.len(), cause)
    }

    pub fn error_at(self, span: Range<usize>, cause: impl Display) -> LoadError {
        LoadError::in_text(self.path, self.text, span, cause)
    }

    /// The empty word after the last.
    pub fn end(self) -> &'a str {
        &self.text[self.text.trim_end().len()..][..0]
    }

    pub fn number(self, word: &str) -> Result<f64, LoadError> {
        let is_last = || word.as_bytes().as_ptr_range().end == self.text.as_bytes().as_ptr_range().end;
        let hint = || if is_last() { "the file is cut short: " } else { "" };
        parse_number(word).ok_or_else(|| self.error(word, format_args!("{}{} is not a number", hint(), quoted(word))))
    }
}

/// Words that made no sense where they do not shape the model. A file gets one warning for them all.
#[derive(Default)]
pub(in crate::formats) struct Mistakes {
    /// The addresses of its bytes, and its cause.
    first: Option<(Range<usize>, String)>,
    count: usize,
}

impl Mistakes {
    /// `word` is a part of the text.
    pub fn add(&mut self, word: &str, cause: impl Display) {
        let start = word.as_ptr().addr();
        self.first.get_or_insert_with(|| (start..start + word.len(), cause.to_string()));
        self.count += 1;
    }

    pub fn report(&self, source: Source<'_>, files: &mut Files) {
        let Some((word, cause)) = &self.first else { return };
        let text = source.text.as_ptr().addr();
        let first = source.error_at(word.start - text..word.end - text, cause).headline();
        let others = if self.count > 1 { format!(", with {} more of the kind", self.count - 1) } else { String::new() };
        files.warn(format_args!("{first}; it is left out{others}"));
    }
}

/// For formats in which spaces part numbers, so that a comma inside one can only be a decimal comma.
pub(in crate::formats) fn parse_number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.trim_end_matches(',').replacen(',', ".", 1).parse()).ok()
}

/// As [`parse_number`], if it is finite in 32 bits.
pub(in crate::formats) fn parse_finite(word: &str) -> Option<f64> {
    parse_number(word).filter(|&number| (number as f32).is_finite())
}

/// Files that were joined end to end have byte-order marks in the middle.
pub(in crate::formats) fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub(in crate::formats) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_space).filter(|word| !word.is_empty())
}
