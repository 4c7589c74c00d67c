use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Place, SourceFile};
use crate::level::Value;
use crate::level::schema::TableType;

/// A script, with the keys that it declares.
#[derive(Debug)]
pub(crate) struct Behaviour {
    /// That of its file, without the extension.
    pub name: String,
    /// Its first comment.
    pub help: String,
    pub source: Arc<SourceFile>,
    pub keys: TableType,
    /// Whether what has it is solid, unless that says not.
    pub is_solid: bool,
}

/// A behaviour as one kind or one entity has it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attachment {
    pub behaviour: String,
    /// Checked, and with the defaults filled in. A point or a vector is a list of three floats.
    pub keys: BTreeMap<String, Value>,
}

/// Luau that is written in a level.
#[derive(Clone, Debug)]
pub(crate) struct Snippet {
    pub kind: SnippetKind,
    pub text: String,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SnippetKind {
    /// Such as `coins >= 5`.
    Expression,
    /// Text with expressions in braces, such as `Coins {coins}/5`.
    Template,
}
