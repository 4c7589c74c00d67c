//! `[[smoke]]`.

use super::pictures;
use crate::formats::toml::assets::Assets;
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::names::Names;
use crate::formats::toml::placement::{check_has_place, placements};
use crate::level::{Artwork, Level, Up};
use crate::scene::Smoke;

/// Each takes some 600 bytes in every frame.
const MOST_PARTICLES: u32 = 1_000_000;

pub(in crate::formats::toml) fn add<'a>(
    fields: &[Field<'a>],
    level: &mut Level,
    assets: &mut Assets<'_>,
    names: &mut Names<'a>,
) -> Result<()> {
    let (mut particles, mut emitters) = (0, 0);
    for field in fields {
        let table = field.table()?;
        let (smoke, seed) = (read(table, level.up(), assets)?, table.get::<u32>("seed")?);
        names.record(table, level, Some(smoke.origin), |level| {
            for (index, copy) in (0..).zip(placements(table, level, 1, 0)?) {
                (particles, emitters) = (particles + smoke.count, emitters + 1);
                if particles > MOST_PARTICLES {
                    return Err(field.error(format_args!("the level is over the limit of {MOST_PARTICLES} particles")));
                }
                let mut smoke = smoke.clone().with_seed(seed.map_or(emitters, |seed| seed + index));
                smoke.origin = copy.transform.translation.into();
                smoke.rise = copy.transform.transform_vector3(smoke.rise);
                level.add_artwork(Artwork::Smoke(smoke), &copy.motions);
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn read(table: Table<'_>, up: Up, assets: &mut Assets<'_>) -> Result<Smoke> {
    check_has_place(table)?;
    let smoke = Smoke::new(
        table.get("at")?.unwrap_or_default(),
        table.get("rise")?.unwrap_or(3.0 * up.axis()),
        table.value("spread")?,
    )
    .with_timing(table.value("wait")?, table.value("speed")?)
    .about(table.value("center")?)
    .with_count(table.value("count")?)
    .with_size(table.value("size")?)
    .with_color(table.value("color")?);
    Ok(match pictures::read(table, assets)? {
        Some(sprite) => smoke.with_sprite(sprite.rounded()),
        None => smoke,
    })
}
