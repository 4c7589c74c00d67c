//! `[sky]`, `[ambient]`, `fog` and `exposure`.

use super::fields::{Field, Result, Table};
use super::materials::read_picture;
use crate::formats::files::Files;
use crate::scene::{Color, Environment, Sky};

const GRADIENT: [&str; 4] = ["color", "zenith", "horizon", "ground"];
const FACES: [&str; 6] = ["right", "left", "up", "down", "back", "front"];

pub(super) fn read(top: &Table<'_>, files: &mut Files) -> Result<Environment> {
    let mut environment = Environment {
        fog: top.get("fog", Field::positive)?,
        exposure: top.get("exposure", Field::positive)?.unwrap_or(1.0),
        ..Default::default()
    };
    if let Some(sky) = top.get("sky", |field| field.table(&[&GRADIENT[..], &FACES, &["stars"]].concat()))? {
        environment.stars = sky.get("stars", Field::not_negative)?.unwrap_or(0.0);
        environment.sky = read_sky(&sky, files)?.unwrap_or(environment.sky);
    }
    if let Some(ambient) = top.get("ambient", |field| field.table(&["color", "below", "intensity"]))? {
        let above = ambient.get("color", Field::color)?.unwrap_or(Color::WHITE);
        let intensity = ambient.get("intensity", Field::not_negative)?.unwrap_or(0.1);
        environment.ambient_above = above * intensity;
        environment.ambient_below = ambient.get("below", Field::color)?.unwrap_or(above) * intensity;
    }
    Ok(environment)
}

fn read_sky(sky: &Table<'_>, files: &mut Files) -> Result<Option<Sky>> {
    if FACES.iter().any(|face| sky.field(face).is_some()) {
        if let Some(color) = GRADIENT.iter().find_map(|key| sky.field(key)) {
            return Err(color.error("a sky is either six pictures or colours, not both"));
        }
        let pictures = FACES
            .iter()
            .map(|face| sky.require(face, |field| read_picture(&field, files)))
            .collect::<Result<Vec<_>>>()?;
        return Ok(pictures.try_into().ok().map(Sky::Pictures));
    }
    let [all, zenith, horizon, ground] = GRADIENT.map(|key| sky.get(key, Field::color));
    let (all, zenith, horizon, ground) = (all?, zenith?, horizon?, ground?);
    Ok(all.or(horizon).or(zenith).or(ground).map(|other| Sky::Gradient {
        zenith: zenith.unwrap_or(other),
        horizon: horizon.unwrap_or(other),
        ground: ground.unwrap_or(other),
    }))
}
