//! The words of a map. Line ends mean nothing anywhere, even within a number.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use glam::DVec3;

use crate::formats::io::error::LoadError;
use crate::level::keys::quoted;

pub(super) type Result<T> = std::result::Result<T, LoadError>;

const LARGEST: f64 = 1e12;
const LONGEST_NAME: usize = 255;

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    path: &'a Path,
    text: &'a str,
    pub at: usize,
    /// What is being read, for messages.
    pub record: &'static str,
    /// Where the last word was.
    word: Range<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, path: &'a Path) -> Self {
        Self { path, text, at: 0, record: "record", word: 0..0 }
    }

    pub fn error(&self, span: Range<usize>, cause: impl Display) -> LoadError {
        // The end of a file is shown on its last line.
        let end = self.text.trim_end().len();
        LoadError::in_text(self.path, self.text, span.start.min(end)..span.end.min(end), cause)
    }

    /// A fault in the word that was just read.
    pub fn refuse(&self, cause: impl Display) -> LoadError {
        self.error(self.word.clone(), cause)
    }

    fn unexpected(&self, span: Range<usize>, wanted: impl Display) -> LoadError {
        match self.text[span.start..].chars().next() {
            None => {
                self.error(span, format_args!("the map ends in the middle of a {}; expected {wanted}", self.record))
            }
            Some(first) => {
                let span = span.start..span.end.max(span.start + first.len_utf8());
                let found = quoted(&self.text[span.clone()].trim_end().replace('\n', ""));
                self.error(span, format_args!("expected {wanted} in this {}, not {found}", self.record))
            }
        }
    }

    /// The next character that is not white space.
    pub fn peek(&mut self) -> Option<char> {
        self.at = self.text.len() - self.text[self.at..].trim_ascii_start().len();
        self.text[self.at..].chars().next()
    }

    pub fn take(&mut self, mark: char) -> bool {
        let is_next = self.peek() == Some(mark);
        self.at += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, mark: char) -> Result<()> {
        if self.take(mark) { Ok(()) } else { Err(self.unexpected(self.at..self.at, format_args!("`{mark}`"))) }
    }

    /// Whether a shortened record stops here: at the terminator, at a type and its colon, or at the end of the file.
    pub fn is_at_record_end(&mut self) -> bool {
        let next = self.peek();
        let after_digits =
            self.text[self.at..].trim_start_matches(|character: char| character.is_ascii_digit() || character == '\n');
        next.is_none_or(|next| next == '|' || next.is_ascii_digit() && after_digits.starts_with(':'))
    }

    fn word_until(&mut self, ends: &[char]) -> String {
        self.peek();
        let end = self.text[self.at..].find(ends).map_or(self.text.len(), |length| self.at + length);
        self.word = std::mem::replace(&mut self.at, end)..end;
        self.text[self.word.clone()].trim_ascii_end().replace('\n', "")
    }

    fn bare_number(&mut self, what: &str) -> Result<f64> {
        match self.word_until(&[';', ':', '{', '}', '|']).parse::<f64>() {
            Ok(number) if number.abs() <= LARGEST => Ok(number),
            Ok(number) if number.is_finite() => Err(self.refuse(format_args!("{what} is over the limit of 1e12"))),
            _ => Err(self.unexpected(self.word.clone(), format_args!("a number for {what}"))),
        }
    }

    /// The `;` after a field, which the last of a list or of a record may lack.
    fn end_field(&mut self) -> Result<()> {
        if self.peek() == Some('}') || self.is_at_record_end() { Ok(()) } else { self.expect(';') }
    }

    /// A type and its colon.
    pub fn type_number(&mut self) -> Result<u32> {
        let word = self.word_until(&[';', ':', '{', '}', '|']);
        let number = word.parse().ok().filter(|_| self.take(':'));
        number.ok_or_else(|| {
            self.refuse("expected a record, which starts with its type and a colon, or the `|` that ends the map")
        })
    }

    pub fn number(&mut self, what: &str) -> Result<f64> {
        let number = self.bare_number(what)?;
        self.end_field().map(|()| number)
    }

    pub fn flag(&mut self, what: &str) -> Result<bool> {
        Ok(self.number(what)? != 0.0)
    }

    pub fn index(&mut self, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
        let number = self.number(what)?;
        let index = Some(number as usize).filter(|index| *index as f64 == number && range.contains(index));
        index.ok_or_else(|| {
            self.refuse(format_args!("{what} should be a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn numbers<const N: usize>(&mut self, what: &str) -> Result<[f64; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number(what)?;
        }
        Ok(numbers)
    }

    /// Whatever `read` takes from between braces.
    pub fn braced<T>(&mut self, what: &str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if !self.take('{') {
            return Err(self.unexpected(self.at..self.at, format_args!("the `{{` of {what}")));
        }
        let value = read(self)?;
        self.expect('}')?;
        self.end_field().map(|()| value)
    }

    pub fn vector(&mut self, what: &str) -> Result<DVec3> {
        self.braced(what, |cursor| cursor.numbers(what)).map(DVec3::from)
    }

    /// The least and the greatest corner.
    pub fn range(&mut self) -> Result<[DVec3; 2]> {
        let [x0, x1, y0, y1, z0, z1] = self.braced("a range", |cursor| cursor.numbers("a range"))?;
        Ok([DVec3::new(x0, y0, z0), DVec3::new(x1, y1, z1)])
    }

    /// The name of a file within the map's folder.
    pub fn name(&mut self) -> Result<String> {
        let name = self.word_until(&[';', ':']);
        if name.len() > LONGEST_NAME {
            return Err(self.refuse(format_args!("a name is over the limit of {LONGEST_NAME} bytes")));
        }
        self.expect(';')?;
        if leaves_folder(&name) { Err(self.refuse("this path leaves the map's folder")) } else { Ok(name) }
    }

    /// Whether the field after this one opens with a brace.
    pub fn is_second_field_braced(&self) -> bool {
        let mut ahead = self.clone();
        ahead.word_until(&[';', ':']);
        ahead.take(';') && ahead.peek() == Some('{')
    }
}

pub(super) fn leaves_folder(name: &str) -> bool {
    let step = |depth: u32, part| match part {
        ".." => depth.checked_sub(1),
        "" | "." => Some(depth),
        _ => Some(depth + 1),
    };
    name.starts_with(['/', '\\']) || name.split(['/', '\\']).try_fold(0, step).is_none()
}
