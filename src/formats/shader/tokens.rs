//! As much of WGSL's grammar as it takes to tell names from comments and punctuation.

use std::fmt::Display;
use std::ops::Range;

use crate::level::rules::Fault;

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// A name, a keyword, the digits and letters of a number, or one character of punctuation.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Whether a space or a comment comes before it, which tells `- -` from `--`.
    pub follows_space: bool,
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn fault(self, cause: impl Display) -> Fault {
        Fault { span: self.span(), cause: cause.to_string() }
    }

    /// Whether it is the last of a statement, or opens or closes a block.
    pub fn ends_line(self) -> bool {
        [";", "{", "}"].contains(&self.text)
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The tokens, and what is inside each block comment.
pub(super) fn split(text: &str) -> Result<(Vec<Token<'_>>, Vec<Range<usize>>)> {
    let (mut tokens, mut comments) = (Vec::<Token<'_>>::new(), Vec::new());
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let follows_space = tokens.last().is_some_and(|last| last.span().end < start);
        let token = |length: usize| Token { text: &rest[..length], start, follows_space };
        start += if first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("/*") {
            let length = comment_length(rest).ok_or_else(|| token(2).fault("this comment has no `*/` to end it"))?;
            comments.push(start + 2..start + length - 2);
            length
        } else if is_in_word(first) {
            let length = rest.find(|next| !is_in_word(next)).unwrap_or(rest.len());
            tokens.push(token(length));
            length
        } else if first.is_ascii_punctuation() && !"\"#$'?\\`".contains(first) {
            tokens.push(token(1));
            1
        } else {
            return Err(token(first.len_utf8()).fault(format_args!("WGSL has no use for the character {first:?}")));
        };
    }
    Ok((tokens, comments))
}

/// Block comments nest.
fn comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut length) = (1, 2);
    while depth > 0 {
        match text.as_bytes().get(length..length + 2)? {
            b"/*" => (depth, length) = (depth + 1, length + 2),
            b"*/" => (depth, length) = (depth - 1, length + 2),
            _ => length += 1,
        }
    }
    Some(length)
}

/// The code without its comments, and with one space for each run of them.
pub(super) fn joined(tokens: &[Token<'_>]) -> String {
    tokens.iter().flat_map(|token| [if token.follows_space { " " } else { "" }, token.text]).collect()
}
