//! `[[light]]` and `[sun]`.

use glam::{Vec2, Vec3};

use super::assets::Assets;
use super::document::{Field, Result, Table};
use super::names::Names;
use super::placement::placements;
use super::tops::Tops;
use crate::level::schema::Transparency;
use crate::level::{Artwork, Level};
use crate::scene::{Billboard, Color, Filter, Light, Material, Object, Shape, Sprite};

/// How many times brighter than white a bulb is: enough for its middle to pale, and keep its hue.
const BULB_GLOW: f32 = 5.0;

/// Adds the point lights, then the suns.
pub(super) fn add<'a>(
    tops: &Tops<'a>,
    level: &mut Level,
    assets: &mut Assets<'_>,
    names: &mut Names<'a>,
) -> Result<()> {
    for field in tops.each("light")? {
        let table = field.table()?;
        names.record(table, level, Some(table.value("at")?), |level| add_point(table, None, level, assets))?;
    }
    for field in tops.each("sun")? {
        let table = field.table()?;
        names.record(table, level, None, |level| add_sun(table, level))?;
    }
    Ok(())
}

fn add_sun(table: Table<'_>, level: &mut Level) -> Result<()> {
    let sun = Light::sun(table.value("toward")?, table.value("color")?, table.value("intensity")?)
        .with_size(table.value("size")?)
        .with_shadows(table.value("shadows")?);
    for placement in placements(table, level, 0, 1)? {
        level.add_light(sun, &placement.motions);
    }
    Ok(())
}

/// `radius` is that of anything which it is inside.
pub(super) fn add_point(
    table: Table<'_>,
    radius: Option<f32>,
    level: &mut Level,
    assets: &mut Assets<'_>,
) -> Result<()> {
    let (color, bulb_radius): (Color, Option<f32>) = (table.value("color")?, table.get("bulb")?);
    let mut light = Light::point(Vec3::ZERO, color, table.value("intensity")?)
        .with_radius(table.get("radius")?.or(radius).or(bulb_radius).unwrap_or(0.0))
        .with_size(table.value("size")?)
        .with_shadows(table.value("shadows")?);
    light.range = table.get("range")?;
    light.limit = table.get("limit")?;
    light.tint = table.value("tint")?;
    let halo = table.get_with("halo", |field| read_halo(field, color, assets))?;
    if let Some(spot) = table.table("spot")? {
        let (angle, softness): (f32, f32) = (spot.value("angle")?, spot.value("softness")?);
        light = light.with_cone(spot.value("toward")?, angle * (1.0 - softness), angle);
    }
    let bulb = bulb_radius.map(|radius| {
        let glass = Material::new(Color::BLACK).with_emission(color * BULB_GLOW);
        let bulb =
            Object::new(Shape::Sphere).scaled(Vec3::splat(2.0 * radius)).with_material(&glass).with_shadows(false);
        Object { id: table.id(), ..bulb }
    });

    for placement in placements(table, level, usize::from(bulb.is_some()) + usize::from(halo.is_some()), 1)? {
        level.add_light(light.transformed(placement.transform), &placement.motions);
        if let Some(halo) = &halo {
            let halo = Billboard { foot: placement.transform.translation.into(), ..halo.clone() };
            level.add_artwork(Artwork::Billboard(halo), &placement.motions);
        }
        if let Some(bulb) = &bulb {
            level.add_object(bulb.clone().transformed(placement.transform), &placement.motions);
        }
    }
    Ok(())
}

/// A radius, or a table that has a picture too.
fn read_halo(field: Field<'_>, color: Color, assets: &mut Assets<'_>) -> Result<Billboard> {
    let (radius, pictures): (f32, _) = if field.is_table() {
        let table = field.table()?;
        let pictures = table.get_with("picture", |field| assets.pictures(field, None, Transparency::Alpha))?;
        (table.value("radius")?, pictures.flatten())
    } else {
        (field.read()?, None)
    };
    let sprite =
        pictures.map_or(Sprite::blur(32, color), |pictures| Sprite::pictures(&pictures, 1.0, Filter::Linear).rounded());
    Ok(Billboard::new(sprite.additive(), Vec3::ZERO, 1.0).with_size(Vec2::splat(2.0 * radius)).centered().facing_eye())
}
