//! Words from a file, for error messages.

use std::fmt::Display;

/// What other programs call some of our keys.
const SYNONYMS: [(&str, &str); 13] = [
    ("ball", "sphere"),
    ("brightness", "intensity"),
    ("center", "at"),
    ("cube", "box"),
    ("direction", "toward"),
    ("path", "file"),
    ("path", "points"),
    ("pos", "at"),
    ("position", "at"),
    ("position", "eye"),
    ("scale", "size"),
    ("target", "look_at"),
    ("texture", "material"),
];

/// Words that are not keys, each with the key that comes nearest to what it asks for.
const RELATED: [(&str, &str); 3] = [("image", "sprite"), ("label", "sprite"), ("text", "sprite")];
/// The most names that a message lists. No table has more keys, but a level may define any number of things.
const MOST_LISTED: usize = 60;

/// Text from a file, on one line and with nothing that a terminal would obey.
pub(crate) fn printable(text: impl Display) -> String {
    let replace = |character: char| match character {
        '\t' | '\n' | '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.to_string().chars().map(replace).collect()
}

/// A word from a file in backticks, cut short if it is long.
pub(crate) fn quoted(word: &str) -> String {
    match word.char_indices().nth(60) {
        Some((end, _)) => format!("`{}...`", &word[..end]),
        None => format!("`{word}`"),
    }
}

/// "did you mean ...?" where one of `valid` is close to `word`; else the nearest, and then the rest in order.
pub(crate) fn suggestion<'a>(word: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.chars().take(60).collect::<String>().to_lowercase();
    let similarity = |name: &str| match (word.as_str(), name) {
        pair if SYNONYMS.contains(&pair) => 1.0,
        pair if RELATED.contains(&pair) => 0.79,
        _ => strsim::jaro_winkler(&word, &name.to_lowercase()),
    };
    let mut names: Vec<_> = valid.into_iter().collect();
    let Some(nearest) = names.iter().copied().rev().max_by(|a, b| similarity(a).total_cmp(&similarity(b))) else {
        return "none is defined".to_owned();
    };
    if similarity(nearest) >= 0.8 {
        return format!("did you mean {}?", quoted(nearest));
    }
    names.sort_by_key(|&name| (name != nearest, name));
    let listed = names.iter().take(MOST_LISTED).map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MOST_LISTED) {
        0 => format!("expected one of {listed}"),
        rest => format!("expected one of {listed} and {rest} more"),
    }
}
