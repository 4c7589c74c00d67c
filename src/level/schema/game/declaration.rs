//! How a script declares a key, and how a level then gives a behaviour its keys.

use std::sync::LazyLock;

use crate::level::schema::types::{Fallback, Interval, Key, TableType, Type, choice, either, key, list, map, tables};

#[derive(Clone, Copy)]
pub(crate) enum DeclaredType {
    Number,
    Boolean,
    Text,
    Template,
    Expression,
    Vector,
    Variable,
    Sound,
    Kind,
    Name,
    Curve,
    Actions,
    Any,
}

pub(crate) const DECLARED_TYPES: [(&str, DeclaredType); 13] = [
    ("number", DeclaredType::Number),
    ("boolean", DeclaredType::Boolean),
    ("text", DeclaredType::Text),
    ("template", DeclaredType::Template),
    ("expression", DeclaredType::Expression),
    ("vector", DeclaredType::Vector),
    ("variable", DeclaredType::Variable),
    ("sound", DeclaredType::Sound),
    ("kind", DeclaredType::Kind),
    ("name", DeclaredType::Name),
    ("curve", DeclaredType::Curve),
    ("actions", DeclaredType::Actions),
    ("any", DeclaredType::Any),
];

pub(crate) static DECLARATION: LazyLock<Type> = LazyLock::new(|| {
    let ty = either([choice(&DECLARED_TYPES), list(choice(&DECLARED_TYPES))]);
    let keys = [
        key("type", ty, "What it takes. A list allows any of them").computed("that of the `default`"),
        key("default", Type::Any, "What the script gets if a level leaves it out. Without one, that is `nil`"),
        key("required", Type::Flag, "Whether leaving it out is an error").default(false),
        key("help", Type::Text, "What it means, for the editor and the schema"),
        key("one_of", list(Type::Text), "The words that it may be, in place of a `type`"),
        key("min", Interval::ANY, "The least that a number may be"),
        key("max", Interval::ANY, "The most"),
        key("list", Type::Flag, "Whether it is a list of them. A lone one reaches the script in a list").default(false),
        key("fields", map("fields", key("KEY", Type::Any, "A key")), "Makes it a table, with keys declared likewise"),
    ];
    TableType::new("declaration", keys).into()
});

/// The key by which a kind has a behaviour. None of its own keys is required there, since an entity may give them.
pub(crate) fn behaviour(keys: &TableType, help: &str) -> Key {
    let (mut optional, example) = (keys.clone(), keys.example());
    for key in optional.keys.iter_mut().filter(|key| key.fallback == Fallback::Required) {
        key.fallback = Fallback::Computed("required".to_owned());
    }
    key(&keys.name, either([Type::Flag, tables(optional)]), help.trim_end_matches('.')).example(&example)
}

pub(crate) const IDENTIFIER_RULE: &str =
    "such a name is letters, digits and `_`, starts with no digit, and is not a word of Luau";

/// Whether Luau takes it for a name.
pub(crate) fn is_identifier(name: &str) -> bool {
    const KEYWORDS: [&str; 21] = [
        "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil", "not",
        "or", "repeat", "return", "then", "true", "until", "while",
    ];
    name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
        && name.starts_with(|first: char| !first.is_ascii_digit())
        && !KEYWORDS.contains(&name)
}
