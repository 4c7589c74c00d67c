//! `[[light]]` and `[sun]`.

use glam::Vec3;

use super::fields::{Field, Result, Table};
use super::placing::{self, placements};
use crate::level::Level;
use crate::scene::{Color, Light, Material, Object, Shape};

const KEYS: [&str; 3] = ["color", "intensity", "shadows"];
const POINT_KEYS: [&str; 4] = ["range", "radius", "bulb", "spot"];

/// How many times brighter than white a bulb is: enough for its middle to pale, and keep its hue.
const BULB_GLOW: f32 = 5.0;

/// Adds the point lights, then the suns.
pub(super) fn add(top: &Table<'_>, level: &mut Level) -> Result<()> {
    for field in top.each("light")? {
        add_point(&field.table(&[&placing::KEYS[..], &KEYS, &POINT_KEYS].concat())?, level)?;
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

fn add_point(table: &Table<'_>, level: &mut Level) -> Result<()> {
    table.require("at", Field::vector)?;
    let (color, intensity, casts_shadows) = read_common(table, 10.0)?;
    let bulb_radius = table.get("bulb", Field::positive)?;
    let radius = table.get("radius", Field::not_negative)?.or(bulb_radius).unwrap_or(0.0);
    let mut light = Light::point(Vec3::ZERO, color, intensity).with_radius(radius).with_shadows(casts_shadows);
    light = table.get("range", Field::positive)?.into_iter().fold(light, Light::with_range);
    if let Some(spot) = table.get("spot", |field| field.table(&["toward", "angle", "softness"]))? {
        let angle = spot.get("angle", |field| {
            field.number_that("between 0 and 180 degrees", |angle| angle > 0.0 && angle <= 180.0)
        })?;
        let (angle, softness) = (angle.unwrap_or(30.0), spot.get("softness", Field::share)?.unwrap_or(0.3));
        light = light.with_cone(spot.require("toward", Field::direction)?, angle * (1.0 - softness), angle);
    }
    let bulb = bulb_radius.map(|radius| {
        let glass = Material::new(Color::BLACK).with_emission(color * BULB_GLOW);
        Object::new(Shape::Sphere).scaled(Vec3::splat(2.0 * radius)).with_material(&glass).with_shadows(false)
    });

    for placement in placements(table, level, usize::from(bulb.is_some()), 1)? {
        level.add_light(light.transformed(placement.transform), &placement.motions);
        if let Some(bulb) = &bulb {
            level.add_object(bulb.clone().transformed(placement.transform), &placement.motions);
        }
    }
    Ok(())
}
