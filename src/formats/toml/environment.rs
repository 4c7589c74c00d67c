//! `[sky]`, `[ambient]`, `fog`, `exposure` and `ramp`.

use glam::Vec3;

use super::assets::Assets;
use super::axes::{laid_out, read_layout};
use super::fields::{Field, Result, Table};
use crate::level::Up;
use crate::scene::{Color, Environment, Picture, Sky};

const GRADIENT: [&str; 4] = ["color", "zenith", "horizon", "ground"];
const FACES: [&str; 6] = ["right", "left", "up", "down", "back", "front"];
/// The directions in which each face's picture runs, rightward and downward.
const FACE_AXES: [[Vec3; 2]; 6] = [
    [Vec3::Z, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::X, Vec3::NEG_Z],
    [Vec3::X, Vec3::Z],
    [Vec3::NEG_X, Vec3::NEG_Y],
    [Vec3::X, Vec3::NEG_Y],
];

pub(super) fn read(top: &Table<'_>, up: Up, assets: &mut Assets<'_>) -> Result<Environment> {
    let mut environment = Environment {
        fog: top.get("fog", Field::positive)?,
        exposure: top.get("exposure", Field::positive)?.unwrap_or(1.0),
        has_console_ramp: top
            .get("ramp", |field| field.choice(&[("tone", false), ("console", true)]))?
            .unwrap_or(false),
        ..Default::default()
    };
    if let Some(sky) = top.get("sky", |field| field.table(&[&GRADIENT[..], &FACES, &["stars"]].concat()))? {
        environment.stars = sky.get("stars", Field::not_negative)?.unwrap_or(0.0);
        environment.sky_opacity = sky.get("color", |field| field.color_and_alpha())?.map_or(1.0, |(_, alpha)| alpha);
        environment.sky = read_sky(&sky, up, assets)?.unwrap_or(environment.sky);
    }
    if let Some(ambient) = top.get("ambient", |field| field.table(&["color", "below", "intensity"]))? {
        let above = ambient.get("color", Field::color)?.unwrap_or(Color::WHITE);
        let intensity = ambient.get("intensity", Field::not_negative)?.unwrap_or(0.1);
        environment.ambient_above = above * intensity;
        environment.ambient_below = ambient.get("below", Field::color)?.unwrap_or(above) * intensity;
    }
    Ok(environment)
}

fn read_sky(sky: &Table<'_>, up: Up, assets: &mut Assets<'_>) -> Result<Option<Sky>> {
    if FACES.iter().any(|face| sky.field(face).is_some()) {
        if let Some(color) = GRADIENT.iter().find_map(|key| sky.field(key)) {
            return Err(color.error("a sky is either faces or a gradient, not both"));
        }
        let pictures = FACES
            .iter()
            .zip(FACE_AXES)
            .map(|(face, axes)| sky.field(face).map_or(Ok(plain([0; 4])), |field| read_face(field, axes, up, assets)))
            .collect::<Result<Vec<_>>>()?;
        return Ok(pictures.try_into().ok().map(Sky::Pictures));
    }
    let all = sky.get("color", |field| field.color_and_alpha())?.map(|(color, _)| color);
    let [zenith, horizon, ground] = ["zenith", "horizon", "ground"].map(|key| sky.get(key, Field::color));
    let (zenith, horizon, ground) = (zenith?, horizon?, ground?);
    Ok(all.or(horizon).or(zenith).or(ground).map(|other| Sky::Gradient {
        zenith: zenith.unwrap_or(other),
        horizon: horizon.unwrap_or(other),
        ground: ground.unwrap_or(other),
    }))
}

fn plain(pixel: [u8; 4]) -> Picture {
    Picture::new(1, 1, vec![pixel])
}

/// A file, a colour, or a table with either.
fn read_face(field: Field<'_>, usual_axes: [Vec3; 2], up: Up, assets: &mut Assets<'_>) -> Result<Picture> {
    let of_color =
        |field: Field<'_>| field.color().map(Color::to_srgb8).map(|[red, green, blue]| plain([red, green, blue, 255]));
    if !field.value.is_table() {
        let is_file = field.value.as_str().is_some_and(|text| !text.starts_with('#'));
        return if is_file { assets.picture(&field) } else { of_color(field) };
    }
    let table = field.table(&["file", "color", "uv", "console"])?;
    let picture = match table.field("file") {
        Some(file) => assets.picture(&file)?,
        None => table.require("color", of_color)?,
    };
    Ok(table
        .get("uv", |field| read_layout(&field, usual_axes, up))?
        .map_or(picture.clone(), |layout| laid_out(&picture, layout)))
}
