//! Light entities, with the keys of ericw-tools' `light`, as near as ours can come to them.

use std::collections::HashMap;

use glam::Vec3;

use super::parse::MapEntity;
use crate::scene::{Color, Environment, Light, Sky};

/// The `light` that brings a surface to its full colour.
const FULL: f32 = 255.0;
/// The distance at which a light that falls off as a power of the distance has its own value.
const UNIT_DISTANCE: f32 = 128.0;
const FLAME: Color = Color::linear(1.0, 0.72, 0.45);

/// From a yaw and a pitch in degrees.
fn direction([yaw, pitch]: [f32; 2]) -> Vec3 {
    let ((ahead, across), (rise, level)) = (yaw.to_radians().sin_cos(), pitch.to_radians().sin_cos());
    Vec3::new(across * level, ahead * level, rise)
}

/// The key's channels go up to 1 or to 255.
fn color(entity: &MapEntity<'_>, keys: &[&str]) -> Option<Color> {
    let channels = Vec3::from(entity.numbers(keys)?).max(Vec3::ZERO);
    let channels = channels / if channels.max_element() > 1.0 { channels.max_element().max(FULL) } else { 1.0 };
    Some(Color::srgb(channels.x, channels.y, channels.z))
}

/// `places` has the origin of each name. None for a light that is off, dark, or only a pattern for glowing surfaces.
pub(super) fn read(entity: &MapEntity<'_>, places: &HashMap<&str, Vec3>) -> Option<Light> {
    let position = Vec3::from(entity.numbers(&["origin"])?);
    // Half-Life gives the colour and the value together.
    let together = entity.numbers::<4>(&["_light"]).map(|[.., value]| value);
    let value = together.or(entity.number(&["light", "_light"])).filter(|&value| value != 0.0).unwrap_or(300.0);
    let starts_off =
        entity.text("targetname").is_some() && entity.number(&["spawnflags"]).unwrap_or(0.0) as u32 & 1 == 1;
    if value < 0.0 || starts_off || entity.text("_surface").is_some() {
        return None;
    }
    let burns = ["flame", "torch"].iter().any(|part| entity.class().contains(part));
    let color = color(entity, &["_color", "color", "_light"]).unwrap_or(if burns { FLAME } else { Color::WHITE });
    let (brightness, wait) =
        (value / FULL, entity.number(&["wait"]).filter(|&wait| wait > 0.0).unwrap_or(1.0).max(0.05));

    // Ours is `limit` within the core, and falls off with the square of the distance from there.
    let unit = UNIT_DISTANCE / wait;
    let (limit, core, range) = match entity.number(&["delay"]).unwrap_or(0.0) as u32 {
        1 => (brightness, 1.5 * unit, unit * (16.0 * brightness).min(12.0)),
        2 => (4.0 * brightness, 0.5 * unit, unit * (40.0 * brightness).sqrt()),
        3 | 4 => (0.5 * brightness, 8.0 * unit, 16.0 * unit),
        5 => (brightness, 0.6 * unit, unit * (20.0 * brightness).sqrt()),
        _ => (brightness, 0.4 * value / wait, value / wait),
    };
    let limit = limit.min(1.5);
    let light = Light::point(position, color, limit * core * core).with_limit(limit).with_range(range);

    let target = entity.text("target").and_then(|name| places.get(name)).map(|&place| place - position);
    let axis = target.or(entity.numbers(&["mangle"]).map(direction));
    let outer = entity.number(&["angle", "_cone"]).filter(|&angle| angle > 0.0).unwrap_or(40.0).min(360.0) / 2.0;
    let inner = entity.number(&["_softangle"]).map_or(0.8 * outer, |angle| (angle / 2.0).clamp(0.0, outer));
    Some(axis.map_or(light, |axis| light.with_cone(axis, inner, outer)))
}

/// The world's sun. One stands in for the light of the whole sky, if that is all there is.
pub(super) fn sun(world: &MapEntity<'_>) -> Option<Light> {
    let of_sky = || world.number(&["_sunlight2"]).map(|value| value / 3.0);
    let value = world.number(&["_sunlight", "_sun_light"]).or_else(of_sky).filter(|&value| value > 0.0)?;
    let toward = -direction(world.numbers(&["_sunlight_mangle", "_sun_mangle", "_sun_angle"]).unwrap_or([30.0, -70.0]));
    let color = color(world, &["_sunlight_color", "_sun_color"]).unwrap_or(Color::linear(1.0, 0.95, 0.85));
    Some(Light::sun(toward, color, (1.5 * value / FULL).min(2.0)))
}

/// Light does not bounce here as it does in a compiler. These stand in for that, and tell one wall from the next.
pub(super) fn fill() -> [Light; 2] {
    [(Vec3::new(0.85, 0.4, 0.35), 0.14), (Vec3::new(-0.45, -0.85, -0.2), 0.08)]
        .map(|(toward, intensity)| Light::sun(toward, Color::WHITE, intensity).with_shadows(false))
}

pub(super) fn environment(world: &MapEntity<'_>, has_sky: bool) -> Environment {
    let share = |keys| world.number(keys).unwrap_or(0.0).clamp(0.0, FULL) / FULL;
    let (least, from_sky) = (0.5 * share(&["_minlight", "light"]), 0.15 * share(&["_sunlight2"]));
    let mut environment = Environment {
        ambient_above: Color(Vec3::new(0.11, 0.12, 0.14) + least + from_sky),
        ambient_below: Color(Vec3::new(0.06, 0.055, 0.05) + least),
        ..Environment::default()
    };
    if has_sky {
        let [zenith, horizon, ground] = [0x2c4470, 0x8c9cb8, 0x303848].map(Color::hex);
        environment.sky = Sky::Gradient { zenith, horizon, ground };
    }
    environment
}
