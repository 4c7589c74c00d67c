//! The line syntax that OBJ and MTL share.

use crate::formats::io::source::{Source, is_space, parse_finite};
use crate::level::keys::quoted;

/// A word of the file, and what is wrong with it.
pub(super) type Fault<'a> = (&'a str, String);

impl<'a> Source<'a> {
    /// The statements, without comments. A line that ends in a backslash goes on in the next.
    pub(super) fn statements(self) -> impl Iterator<Item = Statement<'a>> {
        let mut rest = self.text;
        std::iter::from_fn(move || {
            while !rest.is_empty() {
                let (line, length) = logical_line(rest);
                rest = &rest[length..];
                let line = line.trim_matches(is_space);
                let (keyword, arguments) = line.split_at(keyword_length(line));
                if !keyword.is_empty() {
                    return Some(Statement {
                        source: self,
                        keyword,
                        arguments: arguments.trim_start_matches(is_space),
                    });
                }
            }
            None
        })
    }
}

/// The first statement of `text`, and the length of the lines that it takes up.
fn logical_line(text: &str) -> (&str, usize) {
    let mut start = 0;
    loop {
        let end = text[start..].find('\n').map_or(text.len(), |length| start + length + 1);
        let line = &text[start..end];
        // Names such as `Material#2` hold the mark too.
        let opens_comment = |&at: &usize| !line[..at].ends_with(|before: char| !is_space(before));
        if let Some(comment) = line.match_indices('#').map(|(at, _)| at).find(opens_comment) {
            let is_a_name = ["usemtl", "newmtl"].iter().any(|keyword| line.trim_start().starts_with(keyword));
            if !is_a_name || line[comment + 1..].starts_with(is_space) {
                return (&text[..start + comment], end);
            }
        }
        if end == text.len() || !line.trim_end().ends_with('\\') {
            return (&text[..end], end);
        }
        start = end;
    }
}

pub(super) struct Statement<'a> {
    pub source: Source<'a>,
    pub keyword: &'a str,
    pub arguments: &'a str,
}

impl<'a> Statement<'a> {
    /// The arguments, where they are numbers: a backslash only joins lines, and `#` always ends them.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let arguments = self.arguments.split('#').next().unwrap_or_default();
        arguments.split(|character| character == '\\' || is_space(character)).filter(|word| !word.is_empty())
    }

    /// Up to `N` numbers, of which there must be `least`, and how many there were.
    pub fn numbers<const N: usize>(&self, least: usize) -> Result<([f64; N], usize), Fault<'a>> {
        let (mut numbers, mut count) = ([0.0; N], 0);
        for (number, word) in numbers.iter_mut().zip(self.words()) {
            *number = parse_finite(word).ok_or_else(|| {
                let hint = if word.contains(',') { ": write spaces between numbers" } else { "" };
                (word, format!("{} is not a finite number{hint}", quoted(word)))
            })?;
            count += 1;
        }
        if count < least {
            return Err((self.keyword, format!("`{}` needs {least} numbers, and has {count}", self.keyword)));
        }
        Ok((numbers, count))
    }
}

/// The length of the keyword that a line starts with. A number may be joined to it, as in `v-1 0 0`.
fn keyword_length(line: &str) -> usize {
    line.find(|character: char| is_space(character) || character == '-' || character.is_ascii_digit())
        .filter(|&length| length > 0)
        .unwrap_or(line.len())
}
