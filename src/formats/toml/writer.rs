//! Writes TOML, for the console-map converter and the editor. Values are passed round as their text.

use crate::level::Value;

/// Keys, each with its value as TOML.
pub(crate) type Entries = Vec<(String, String)>;

/// In quotes only if it needs them.
pub(crate) fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let has_escapes = name.contains(['"', '\\']);
    if is_bare {
        name.to_owned()
    } else if has_escapes && !name.contains(|character: char| character == '\'' || character.is_control()) {
        format!("'{name}'")
    } else {
        quote(name)
    }
}

/// A string on one line and in double quotes, as the manual has them.
pub(crate) fn quote(text: &str) -> String {
    // JSON's escapes are TOML's, but JSON lets DEL stand.
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// A string in whichever quotes need no escapes, which keeps a map's Windows paths readable.
pub(crate) fn string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// A number rounded to so many significant digits, which takes off the noise of arithmetic.
pub(crate) fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number) + 0.0
}

/// A number that was worked out from a drag or a key. What is nearly 0 is 0.
pub(crate) fn number(number: f64) -> String {
    let number = rounded(number, 12);
    if number.abs() < 1e-9 { "0".to_owned() } else { plain_from(1e-9, number) }
}

/// A number that came from a file, with all the digits that it can have had.
pub(crate) fn exact_number(number: f64) -> String {
    plain_from(1e-5, rounded(number, 15))
}

/// With an exponent if it is under `smallest`, or too large for a TOML integer to be safe.
fn plain_from(smallest: f64, number: f64) -> String {
    if number == 0.0 || (smallest..1e15).contains(&number.abs()) { number.to_string() } else { format!("{number:e}") }
}

pub(crate) fn numbers<const N: usize>(all: impl Into<[f64; N]>) -> [String; N] {
    all.into().map(number)
}

pub(crate) fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

pub(crate) fn inline_table(entries: &[(String, String)]) -> String {
    inline_table_with(key, entries)
}

/// With its keys as `key` writes them.
pub(crate) fn inline_table_with(key: fn(&str) -> String, entries: &[(String, String)]) -> String {
    let pairs: Vec<_> = entries.iter().map(|(name, value)| format!("{} = {value}", key(name))).collect();
    if pairs.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", pairs.join(", ")) }
}

/// A line for each entry, to go under a header.
pub(crate) fn lines(entries: &[(String, String)]) -> String {
    entries.iter().map(|(name, value)| format!("{} = {value}\n", key(name))).collect()
}

/// On one line.
pub(crate) fn value(given: &Value) -> String {
    match given {
        Value::Bool(flag) => flag.to_string(),
        Value::Integer(integer) => integer.to_string(),
        Value::Float(float) => exact_number(*float),
        Value::Text(text) => quote(text),
        Value::List(items) => list(items.iter().map(value)),
        Value::Table(entries) => {
            inline_table(&Vec::from_iter(entries.iter().map(|(name, entry)| (name.clone(), value(entry)))))
        }
    }
}
