//! The types of value that mean something only in a game.

use crate::level::schema::types::Type;

/// Luau, such as `"coins >= 5"`. A number or a boolean is one too.
pub(crate) fn expression() -> Type {
    Type::Expression
}

/// Text with expressions in braces.
pub(crate) fn template() -> Type {
    Type::Template
}

/// A name from `[sounds]`, or a file.
pub(crate) fn sound() -> Type {
    Type::Name("sounds")
}

pub(crate) fn variable() -> Type {
    Type::Name("vars")
}

pub(crate) fn kind() -> Type {
    Type::Name("kinds")
}

pub(crate) fn screen() -> Type {
    Type::Name("screens")
}
