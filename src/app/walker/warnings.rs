//! Slips in a level that the walker can still play.

use std::path::Path;

use crate::level::keys::quoted;
use crate::level::schema::ENTITY;
use crate::level::triggers::{escaped, is_brush_map};
use crate::level::{Entity, Level};

const MOST_WARNINGS: usize = 3;

/// Any class may be another game's, so one that is a letter away from ours earns only a warning.
/// In a level with rules, the loader has given one.
pub fn misspelt_classes<'a>(level: &'a Level, path: &'a Path) -> impl Iterator<Item = String> {
    let unknown = level.entities.iter().filter(|entity| ENTITY.variant(&entity.class).is_none());
    let warning = move |entity: &Entity| {
        let is_near =
            |class: &&str| entity.class.len() < 16 && strsim::osa_distance(class, &entity.class.to_lowercase()) <= 1;
        let (meant, line) =
            (ENTITY.variants.iter().map(|class| class.name.as_str()).find(is_near)?, entity.line.unwrap_or(1));
        let class = escaped(&quoted(&entity.class));
        Some(format!("{}:{line}: the walker has no class {class}; did you mean `{meant}`?", path.display()))
    };
    unknown.filter_map(warning).take(if is_brush_map(level) || level.rules.is_some() { 0 } else { MOST_WARNINGS })
}
