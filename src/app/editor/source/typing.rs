//! Values as a user types them.

use super::tree::Node;
use crate::formats::toml_writer::{list, number, quote};

/// A value as it could be [typed].
pub fn plain(node: &Node) -> String {
    let is_numbers =
        node.is_list() && node.children.len() > 1 && node.children.iter().all(|item| item.as_number().is_some());
    match node.as_text() {
        Some(text) if typed(text, false) == Ok(quote(text)) && !text.contains(char::is_control) => text.to_owned(),
        _ if is_numbers => node.children.iter().map(|item| item.inline()).collect::<Vec<_>>().join(" "),
        _ => node.inline(),
    }
}

/// What a user typed, as TOML. Lists of numbers need no brackets and text no quotes. Where `is_text`, even `12` is text.
pub fn typed(text: &str, is_text: bool) -> Result<String, String> {
    let text = text.trim();
    let parse = |text: &str| {
        text.parse::<toml_edit::Value>().map(|_| text.to_owned()).map_err(|error| error.message().to_owned())
    };
    let words = text.trim_matches(['[', ']']).split([' ', ',']).filter(|word| !word.is_empty());
    let all: Option<Vec<f64>> = words.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite())).collect();
    match all.as_deref() {
        _ if text.starts_with(['"', '{']) => parse(text),
        Some(all @ [_, _, ..]) if !is_text => Ok(list(all.iter().copied().map(number))),
        _ if text.starts_with('[') => parse(text),
        _ if is_text => Ok(quote(text)),
        Some(&[one]) => Ok(parse(text).unwrap_or_else(|_| number(one))),
        _ if ["true", "false"].contains(&text) => Ok(text.to_owned()),
        _ => Ok(quote(text)),
    }
}
