//! `follows`, in a cloth's pins and in a fluid's sources and drains.

use crate::formats::toml::document::{Field, Result};
use crate::level::Level;
use crate::level::keys::{quoted, suggestion};

/// They can follow only what has a name, unless there are scripts to give one later.
pub(in crate::formats::toml) fn check_followed(simulated: &[Field<'_>], level: &Level) -> Result<()> {
    if level.rules.is_some() {
        return Ok(());
    }
    let of_entities = level.entities.iter().filter_map(|entity| entity.properties.get("name")?.as_text());
    let names: Vec<_> = level.names.keys().map(String::as_str).chain(of_entities).collect();
    for field in simulated {
        let table = field.table()?;
        let followers = [table.each("pins")?, table.each("sources")?, table.each("drains")?].concat();
        for follower in followers.into_iter().filter(|follower| follower.is_table()) {
            if let Some(follows) = follower.table()?.field("follows")
                && !names.contains(&follows.text()?)
            {
                let (name, known) = (follows.text()?, names.iter().copied());
                return Err(follows.error(format_args!(
                    "nothing is called {}; {}",
                    quoted(name),
                    suggestion(name, known)
                )));
            }
        }
    }
    Ok(())
}
