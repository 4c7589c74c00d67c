//! The schema of a level, with the keys of its behaviours.

use std::collections::BTreeMap;

use super::declaration::STOCK_BEHAVIOURS;
use crate::level::rules::Behaviour;
use crate::level::schema::{self, TableType, game};

/// The JSON Schema (draft 7) of a TOML level, with which a text editor completes and checks one.
///
/// It has every key's type, range, default and help. It cannot tell whether a name or a file exists.
///
/// ```
/// assert!(glyphray::level::json_schema().contains("\"intensity\""));
/// ```
pub fn json_schema() -> String {
    schema::to_json_schema(&level_keys([]))
}

/// The top of a level that has the stock behaviours, and these in place of any with the same names.
pub(crate) fn level_keys<'a>(own: impl IntoIterator<Item = &'a Behaviour>) -> TableType {
    let all = STOCK_BEHAVIOURS.iter().map(|stock| &**stock).chain(own);
    let by_name: BTreeMap<_, _> = all.map(|behaviour| (&behaviour.name, behaviour)).collect();
    let keys = by_name.into_values().map(|behaviour| game::behaviour(&behaviour.keys, &behaviour.help));
    schema::level(&TableType::new("behaviours", keys))
}
