//! Stencils, by name or in place.

use std::collections::BTreeMap;

use crate::formats::toml::document::{Field, Result};
use crate::level::keys::Node;
use crate::scene::Stencil;

/// A name from `[stencils]`, or rows in place.
pub(in crate::formats::toml) fn read(field: Field<'_>, named: &BTreeMap<String, Stencil>) -> Result<Stencil> {
    let is_name = field.node.as_text().is_some_and(|text| !text.contains('\n'));
    if is_name { field.lookup("stencil", named).cloned() } else { read_rows(field) }
}

pub(super) fn read_rows(field: Field<'_>) -> Result<Stencil> {
    let rows = field.list().map_err(|_| field.expected("a list of rows, such as [\".a.\", \"aaa\"]"))?;
    let texts = rows.iter().map(|row| row.text()).collect::<Result<Vec<_>>>()?;
    Stencil::new(texts).map_err(|error| rows.get(error.row()).unwrap_or(&field).error(error))
}
