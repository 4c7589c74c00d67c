//! `[[storm]]`.

use glam::IVec2;

use crate::formats::toml::document::{Result, Table};
use crate::formats::toml::placement::Placement;
use crate::level::Artwork;
use crate::scene::Storm;

pub(super) fn read(table: Table<'_>, copies: &[Placement], pixel_size: Option<f32>) -> Result<Vec<Artwork>> {
    let (gathering, every): (f32, f32) = (table.value("gathering")?, table.value("every")?);
    let strike = table.get("strike")?.unwrap_or(gathering);
    let (seed, layers): (u32, IVec2) = (table.value("seed")?, table.value("layers")?);
    let (height, push) = (table.value("height")?, table.value("push")?);
    let artwork = |(index, copy): (u32, &Placement)| {
        let storm = Storm::new((copy.phase * every - strike).into())
            .with_gathering(gathering)
            .with_seed(seed + 1000 * index)
            .with_height(height)
            .with_push(push)
            .with_layers(layers.x, layers.y);
        Artwork::Storm { storm, every, target: copy.transform.translation.into(), pixel_size }
    };
    Ok((0..).zip(copies).map(artwork).collect())
}
