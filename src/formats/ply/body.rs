//! The numbers of a PLY file, an element at a time.

use std::fmt::Display;

use super::header::{Element, Encoding, Scalar};
use crate::formats::io::error::LoadError;
use crate::formats::io::source::{Mistakes, Source, parse_number, words};
use crate::formats::mesh::polygon::MOST_CORNERS;
use crate::level::keys::quoted;

pub(super) struct Body<'a> {
    pub mistakes: Mistakes,
    source: Source<'a>,
    encoding: Encoding,
    /// What is left of each. A file has one or the other.
    text: &'a str,
    bytes: &'a [u8],
    file_length: usize,
    /// The last row's line, or where its bytes start.
    line: &'a str,
    offset: usize,
    numbers: Vec<f64>,
    /// Where each property starts among the numbers, and where the last ends.
    starts: Vec<usize>,
}

impl<'a> Body<'a> {
    pub fn new(source: Source<'a>, encoding: Encoding, text: &'a str, bytes: &'a [u8], file_length: usize) -> Self {
        Self {
            mistakes: Mistakes::default(),
            source,
            encoding,
            text,
            bytes,
            file_length,
            line: text,
            offset: 0,
            numbers: Vec::new(),
            starts: Vec::new(),
        }
    }

    /// Refuses a count that the rest of the file is too short for, before any room is made for it.
    pub fn check_room(&self, element: &Element<'_>) -> Result<(), LoadError> {
        let sizes = element.properties.iter().map(|property| property.length.unwrap_or(property.scalar).size());
        let (least, left) = match self.encoding {
            Encoding::Text => (2 * element.properties.len(), self.text.len() + 1),
            _ => (sizes.sum(), self.bytes.len()),
        };
        if element.count.saturating_mul(least) > left {
            let cause = format_args!(
                "the file is cut short: {left} bytes are too few for {} `{}` elements",
                element.count, element.name
            );
            return Err(self.source.error(element.written_count, cause));
        }
        Ok(())
    }

    /// An error at the last row.
    pub fn error(&self, cause: impl Display) -> LoadError {
        match self.encoding {
            Encoding::Text => self.source.error(self.line, cause),
            _ => LoadError::new(self.source.path, format_args!("at byte {}: {cause}", self.offset)),
        }
    }

    /// A property of the last row: a list, or one number.
    pub fn list(&self, property: usize) -> &[f64] {
        &self.numbers[self.starts[property]..self.starts[property + 1]]
    }

    pub fn numbers<const N: usize>(&self, properties: [usize; N]) -> [f64; N] {
        properties.map(|property| self.list(property).first().copied().unwrap_or_default())
    }

    pub fn next_row(&mut self, element: &Element<'_>) -> Result<(), LoadError> {
        self.offset = self.file_length - self.bytes.len();
        if self.encoding != Encoding::Text {
            return self.read_row(element, |body, scalar, _| Ok(body.binary(scalar)));
        }
        let text = self.text.trim_start();
        (self.line, self.text) = text.split_once('\n').unwrap_or((text, &text[text.len()..]));
        let mut words = words(self.line);
        self.read_row(element, |body, _, property| {
            let Some(word) = words.next() else { return Ok(None) };
            let is_geometry = |index: usize| {
                matches!(&*element.properties[index].name, "x" | "y" | "z") || element.vertex_indices() == Some(index)
            };
            match parse_number(word) {
                None if property.is_none_or(is_geometry) => body.source.number(word).map(Some),
                None => {
                    body.mistakes.add(word, format_args!("{} is not a number", quoted(word)));
                    Ok(Some(0.0))
                }
                number => Ok(number),
            }
        })
    }

    /// `read` gives the next number, if there is one. It is told the index of its property, unless it is a list's length.
    fn read_row(
        &mut self,
        element: &Element<'_>,
        mut read: impl FnMut(&mut Self, Scalar, Option<usize>) -> Result<Option<f64>, LoadError>,
    ) -> Result<(), LoadError> {
        self.numbers.clear();
        self.starts.clear();
        for (index, property) in element.properties.iter().enumerate() {
            let length = match property.length {
                Some(scalar) => read(self, scalar, None)?.ok_or_else(|| self.lacks(element, &property.name))?,
                None => 1.0,
            };
            if f64::from(length as u32) != length || length > MOST_CORNERS as f64 && !element.is("tristrips") {
                return Err(self.error(format_args!("a list has from 0 to {MOST_CORNERS} numbers, not {length}")));
            }
            self.starts.push(self.numbers.len());
            for _ in 0..length as u32 {
                let number =
                    read(self, property.scalar, Some(index))?.ok_or_else(|| self.lacks(element, &property.name))?;
                self.numbers.push(number);
            }
        }
        self.starts.push(self.numbers.len());
        Ok(())
    }

    fn lacks(&self, element: &Element<'_>, property: &str) -> LoadError {
        let is_over = self.text.trim().is_empty();
        let cause = if is_over { "the file is cut short" } else { "this line is too short" };
        self.error(format_args!("{cause}: a {} lacks its `{property}`", element.name))
    }

    #[inline]
    fn binary(&mut self, scalar: Scalar) -> Option<f64> {
        let size = scalar.size();
        // Eight bytes are one load, whatever the size.
        let eight = self.bytes.first_chunk().copied();
        let eight = eight.unwrap_or_else(|| std::array::from_fn(|at| self.bytes.get(at).copied().unwrap_or(0)));
        self.bytes = self.bytes.get(size..)?;
        let bits = match self.encoding {
            Encoding::BigEndian => u64::from_be_bytes(eight) >> (64 - 8 * size),
            _ => u64::from_le_bytes(eight) & u64::MAX >> (64 - 8 * size),
        };
        Some(match scalar {
            Scalar::Unsigned(_) => bits as f64,
            Scalar::Signed(size) => ((bits << (64 - 8 * size)).cast_signed() >> (64 - 8 * size)) as f64,
            Scalar::Float(4) => f32::from_bits(bits as u32).into(),
            Scalar::Float(_) => f64::from_bits(bits),
        })
    }
}
