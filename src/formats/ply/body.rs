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
        if self.encoding == Encoding::Text {
            let text = self.text.trim_start();
            (self.line, self.text) = text.split_once('\n').unwrap_or((text, &text[text.len()..]));
        }
        let mut words = words(self.line);
        self.numbers.clear();
        self.starts.clear();
        for (index, property) in element.properties.iter().enumerate() {
            let is_geometry = || matches!(&*property.name, "x" | "y" | "z") || element.vertex_indices() == Some(index);
            let mut next = |body: &mut Self, scalar, is_length: bool| {
                match body.encoding {
                    Encoding::Text => words.next().map(|word| match parse_number(word) {
                        Some(number) => Ok(number),
                        None if is_length || is_geometry() => body.source.number(word),
                        None => {
                            body.mistakes.add(word, format_args!("{} is not a number", quoted(word)));
                            Ok(0.0)
                        }
                    }),
                    _ => body.binary(scalar).map(Ok),
                }
                .unwrap_or_else(|| Err(body.lacks(element, &property.name)))
            };

            let length = property.length.map_or(Ok(1.0), |scalar| next(self, scalar, true))?;
            if length.fract() != 0.0 || length < 0.0 || length > MOST_CORNERS as f64 && !element.is("tristrips") {
                return Err(self.error(format_args!("a list has from 0 to {MOST_CORNERS} numbers, not {length}")));
            }
            self.starts.push(self.numbers.len());
            for _ in 0..length as usize {
                let number = next(self, property.scalar, false)?;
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

    fn binary(&mut self, scalar: Scalar) -> Option<f64> {
        let bytes = self.bytes.split_off(..scalar.size())?;
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.encoding == Encoding::BigEndian {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rfold(0, append)
        };
        Some(match scalar {
            Scalar::Unsigned(_) => bits as f64,
            Scalar::Signed(size) => ((bits << (64 - 8 * size)).cast_signed() >> (64 - 8 * size)) as f64,
            Scalar::Float(4) => f32::from_bits(bits as u32).into(),
            Scalar::Float(_) => f64::from_bits(bits),
        })
    }
}
