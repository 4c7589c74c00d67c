//! Words from a file, for error messages.

use std::fmt::Display;

/// What other programs call some of our keys.
const SYNONYMS: [(&str, &str); 14] = [
    ("ball", "sphere"),
    ("brightness", "intensity"),
    ("center", "at"),
    ("cube", "box"),
    ("direction", "toward"),
    ("kind", "of_kind"),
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

/// Whether it only looks like a space, as the no-break one does.
pub(crate) fn is_odd_space(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii()
}

/// A word from a file in backticks, cut short if it is long.
pub(crate) fn quoted(word: &str) -> String {
    let shown = |character: char| match is_odd_space(character) {
        true => format!("<U+{:04X}>", u32::from(character)),
        false => character.to_string(),
    };
    let start: String = word.chars().take(60).map(shown).collect();
    format!("`{start}{}`", if word.chars().nth(60).is_some() { "..." } else { "" })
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
