//! Writes TOML, for the converters and the editor. Values are passed round as their text.

use crate::level::Value;
use crate::level::geometry::Plane;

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

/// With an item to a line.
pub(crate) fn list_in_lines(items: impl IntoIterator<Item = String>) -> String {
    format!("[\n{}]", items.into_iter().map(|item| format!("    {item},\n")).collect::<String>())
}

/// Its four numbers. The normal is in small whole numbers, if it has such a direction.
pub(crate) fn plane_numbers(plane: Plane) -> [String; 4] {
    let tidy = |value: f64| Some((value * 1e4).round() / 1e4).filter(|it| (it - value).abs() < 1e-6).unwrap_or(value);
    let least = plane.normal.abs().max_element().recip();
    let is_whole = |length: &f64| (plane.normal * length).abs_diff_eq((plane.normal * length).round(), 1e-7);
    let length = (1..=64).map(|times| least * f64::from(times)).find(is_whole);
    let normal = length.map_or(plane.normal, |length| (plane.normal * length).round());
    numbers([normal.x, normal.y, normal.z, tidy(plane.distance * normal.length())])
}

pub(crate) fn plane(plane: Plane) -> String {
    list(plane_numbers(plane))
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
