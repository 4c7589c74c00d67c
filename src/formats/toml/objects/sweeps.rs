//! `[[sweep]]` and `[[lathe]]`.

use crate::formats::mesh::sweeps::{Profile, Sweep, lathe, lathe_triangle_count};
use crate::formats::toml::assets::Assets;
use crate::formats::toml::document::{Field, Result, Table};
use crate::level::Up;
use crate::level::keys::read_curve;
use crate::scene::{Material, Object};

fn tile_of(material: Option<&Material>) -> Option<f64> {
    material?.0.tile_size.map(f64::from)
}

pub(super) fn read_sweep(
    table: Table<'_>,
    material: Option<&Material>,
    up: Up,
    assets: &mut Assets<'_>,
) -> Result<Object> {
    let profile = match table.field("profile") {
        Some(field) if table.has("radius") => return Err(field.error("give `radius` or `profile`, not both")),
        Some(field) if field.item_count() > Some(Profile::MOST_CORNERS) => {
            return Err(field.error(format_args!("a profile may have up to {} corners", Profile::MOST_CORNERS)));
        }
        Some(field) => Profile::new(field.list()?.into_iter().map(Field::read).collect::<Result<_>>()?),
        None => Profile::circle(table.value::<f32>("radius")?.into()),
    };
    let sweep = Sweep {
        curve: &read_curve(table, |point| point)?,
        profile: profile
            .ok_or_else(|| table.field("profile").unwrap_or(table.whole).error("the profile has no area"))?,
        steps: table.get("steps")?,
        up: up.axis().as_dvec3(),
        tile: tile_of(material),
    };
    assets.count_curved(table.whole, sweep.triangle_count())?;
    Ok(Object::new(sweep.mesh()))
}

/// Y is up.
pub(super) fn read_lathe(table: Table<'_>, material: Option<&Material>, assets: &mut Assets<'_>) -> Result<Object> {
    let outline = read_curve(table, |point| point)?;
    if outline.stations(1.0).iter().all(|station| station.point.x == 0.0) {
        assets.warn(|| {
            table.whole.error("this lathe shows nothing: each point is a radius and a height, and every radius is 0")
        });
    }
    assets.count_curved(table.whole, lathe_triangle_count(&outline))?;
    Ok(Object::new(lathe(&outline, tile_of(material))))
}
