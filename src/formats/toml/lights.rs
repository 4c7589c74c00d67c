//! `[[light]]` and `[sun]`.

use glam::{Vec2, Vec3};

use super::assets::{Assets, Clear};
use super::fields::{Field, Result, Table};
use super::placing::{self, placements};
use crate::level::{Artwork, Level};
use crate::scene::{Billboard, Color, Filter, Light, Material, Object, Shape, Sprite};

const KEYS: [&str; 3] = ["color", "intensity", "shadows"];
const POINT_KEYS: [&str; 7] = ["range", "radius", "limit", "bulb", "halo", "spot", "tint"];

/// How many times brighter than white a bulb is: enough for its middle to pale, and keep its hue.
const BULB_GLOW: f32 = 5.0;

/// Adds the point lights, then the suns.
pub(super) fn add(top: &Table<'_>, level: &mut Level, assets: &mut Assets<'_>) -> Result<()> {
    for field in top.each("light")? {
        add_point(&field.table(&[&placing::KEYS[..], &KEYS, &POINT_KEYS].concat())?, level, assets)?;
    }
    for field in top.each("sun")? {
        let table = field.table(&[&["toward", "spin"], &KEYS[..]].concat())?;
        let (color, intensity, casts_shadows) = read_common(&table, 1.0)?;
        let sun = Light::sun(table.require("toward", Field::direction)?, color, intensity).with_shadows(casts_shadows);
        for placement in placements(&table, level, 0, 1)? {
            level.add_light(sun, &placement.motions);
        }
    }
    Ok(())
}

fn read_common(table: &Table<'_>, usual_intensity: f32) -> Result<(Color, f32, bool)> {
    Ok((
        table.get("color", Field::color)?.unwrap_or(Color::WHITE),
        table.get("intensity", Field::not_negative)?.unwrap_or(usual_intensity),
        table.get("shadows", Field::flag)?.unwrap_or(true),
    ))
}

fn add_point(table: &Table<'_>, level: &mut Level, assets: &mut Assets<'_>) -> Result<()> {
    table.require("at", Field::vector)?;
    let (color, intensity, casts_shadows) = read_common(table, 10.0)?;
    let bulb_radius = table.get("bulb", Field::positive)?;
    let radius = table.get("radius", Field::not_negative)?.or(bulb_radius).unwrap_or(0.0);
    let mut light = Light::point(Vec3::ZERO, color, intensity).with_radius(radius).with_shadows(casts_shadows);
    light = table.get("range", Field::positive)?.into_iter().fold(light, Light::with_range);
    light = table.get("limit", Field::positive)?.into_iter().fold(light, Light::with_limit);
    light.tint = table.get("tint", Field::color)?.unwrap_or(Color::BLACK);
    let halo = table.get("halo", |field| read_halo(field, color, assets))?;
    if let Some(spot) = table.get("spot", |field| field.table(&["toward", "angle", "softness"]))? {
        let angle = spot.get("angle", |field| {
            field.number_that("between 0 and 180 degrees", |angle| angle > 0.0 && angle <= 180.0)
        })?;
        let (angle, softness) = (angle.unwrap_or(30.0), spot.get("softness", Field::share)?.unwrap_or(0.3));
        light = light.with_cone(spot.require("toward", Field::direction)?, angle * (1.0 - softness), angle);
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
    let (radius, pictures) = if field.value.is_table() {
        let table = field.table(&["radius", "picture"])?;
        let pictures = table.get("picture", |field| assets.pictures(&field, None, Clear::Alpha))?;
        (table.require("radius", Field::positive)?, pictures.flatten())
    } else {
        (field.positive()?, None)
    };
    let sprite =
        pictures.map_or(Sprite::blur(32, color), |pictures| Sprite::pictures(&pictures, 1.0, Filter::Linear).rounded());
    Ok(Billboard::new(sprite.additive(), Vec3::ZERO, 1.0).with_size(Vec2::splat(2.0 * radius)).centered().facing_eye())
}
