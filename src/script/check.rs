//! Finds what is wrong with a level's scripts and expressions without running them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::snippets::{Piece, advice, pieces_of, source_of};
use super::{api, sandbox};
use crate::formats::LoadError;
use crate::level::keys::{quoted, suggestion};
use crate::level::rules::{Rules, SnippetKind, SourceFile};

/// What an expression may name, besides variables and our own API.
const LUAU_WORDS: &str = "and or not nil true false if then else elseif self other math string table vector bit32 utf8 \
    type typeof tostring tonumber select unpack rawlen";

pub(crate) fn syntax_errors(rules: &Rules) -> impl Iterator<Item = LoadError> {
    rules.behaviours.values().filter_map(|behaviour| {
        let (line, cause) = syntax_error(&behaviour.source.text)?;
        Some(error_at(&behaviour.source, span_of_line(&behaviour.source.text, line), &cause))
    })
}

/// Syntax errors, and names in expressions that stand for nothing.
pub(crate) fn check(rules: &Rules) -> Vec<LoadError> {
    let known =
        LUAU_WORDS.split_whitespace().chain(api::GLOBALS).chain(rules.variables.keys().map(String::as_str)).collect();
    let snippets = rules.snippets.iter().filter_map(|snippet| {
        let fault = |expression| fault_in(expression, &known, rules);
        let cause = match (snippet.kind, pieces_of(&snippet.text)) {
            (SnippetKind::Expression, _) => fault(&snippet.text),
            (SnippetKind::Template, Err(cause)) => Some(cause.to_owned()),
            (SnippetKind::Template, Ok(pieces)) => {
                pieces.into_iter().find_map(|piece| if let Piece::Expression(it) = piece { fault(it) } else { None })
            }
        };
        Some(error_at(&snippet.place.file, snippet.place.span.clone(), &cause?))
    });
    syntax_errors(rules).chain(snippets).collect()
}

fn error_at(file: &SourceFile, span: Range<usize>, cause: &str) -> LoadError {
    LoadError::in_text(&file.path, &file.text, span, cause)
}

/// Its line, and its cause.
fn syntax_error(source: &str) -> Option<(usize, String)> {
    let mlua::Error::SyntaxError { message, .. } = sandbox::compiler().compile(source).err()? else { return None };
    let (line, cause) = message.trim_start_matches(':').split_once(": ").unwrap_or(("1", &message));
    Some((line.parse().unwrap_or(1), cause.to_owned()))
}

fn span_of_line(text: &str, line: usize) -> Range<usize> {
    let words = text.lines().take(line.max(1)).last().unwrap_or(text).trim();
    let start = words.as_ptr().addr() - text.as_ptr().addr();
    start..start + words.len()
}

fn fault_in(expression: &str, known: &BTreeSet<&str>, rules: &Rules) -> Option<String> {
    if let Some((_, cause)) = syntax_error(&source_of(expression)) {
        return Some(format!("{} is not a Luau expression: {}", quoted(expression), advice(expression, &cause)));
    }
    let unknown = names_in(expression).find(|name| !known.contains(name))?;
    Some(format!(
        "`[vars]` has no {}; {}",
        quoted(unknown),
        suggestion(unknown, rules.variables.keys().map(String::as_str))
    ))
}

/// The words that are not fields. It gives up at a string, a table or a function, where a word can be anything.
fn names_in(expression: &str) -> impl Iterator<Item = &str> {
    let plain = expression.split(['"', '\'', '`', '{', '[']).next().unwrap_or_default();
    let plain = ["function", "--"].into_iter().fold(plain, |text, end| text.split(end).next().unwrap_or_default());
    let paths = plain.split(|character: char| !character.is_alphanumeric() && !"_.:".contains(character));
    let roots = paths.filter_map(|path| path.split(['.', ':']).next());
    roots.filter(|root| root.starts_with(|first: char| first.is_alphabetic() || first == '_'))
}
