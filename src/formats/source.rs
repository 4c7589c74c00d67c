//! A text file, whose words know their place in it.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use super::LoadError;
use super::error::quoted;

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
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

    /// For formats in which only spaces part numbers, so that a comma can only be a decimal one.
    pub fn number(self, word: &str) -> Result<f64, LoadError> {
        let number = word.parse().or_else(|_| word.replacen(',', ".", 1).parse());
        let is_last = || word.as_bytes().as_ptr_range().end == self.text.as_bytes().as_ptr_range().end;
        let hint = || if is_last() { "the file is cut short: " } else { "" };
        number.map_err(|_| self.error(word, format_args!("{}{} is not a number", hint(), quoted(word))))
    }
}

/// Files that were joined end to end have byte-order marks in the middle.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_space).filter(|word| !word.is_empty())
}
