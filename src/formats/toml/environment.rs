//! `[sky]`, `[ambient]`, `[camera]`, `fog`, `exposure`, `lighting` and `ramp`.

use glam::Vec3;

use super::assets::Assets;
use super::axes::{laid_out, read_layout};
use super::curves::read_flight;
use super::document::{Field, Result, Table};
use super::tops::Tops;
use crate::level::keys::Node;
use crate::level::schema::{LIGHTINGS, RAMPS, SKY_FACES};
use crate::level::{Level, Up};
use crate::scene::{Camera, Color, Environment, Picture, Sky, Wind};

/// The directions in which each face's picture runs, rightward and downward.
const FACE_AXES: [[Vec3; 2]; 6] = [
    [Vec3::Z, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::X, Vec3::NEG_Z],
    [Vec3::X, Vec3::Z],
    [Vec3::NEG_X, Vec3::NEG_Y],
    [Vec3::X, Vec3::NEG_Y],
];

pub(super) fn read(tops: &Tops<'_>, up: Up, assets: &mut Assets<'_>) -> Result<Environment> {
    let mut environment = Environment {
        fog: tops.with("fog").get("fog")?,
        exposure: tops.with("exposure").value("exposure")?,
        lighting: tops.with("lighting").choice("lighting", &LIGHTINGS)?,
        texel_size: tops.with("texel_size").get("texel_size")?,
        has_console_ramp: tops.with("ramp").choice("ramp", &RAMPS)?,
        ..Default::default()
    };
    if let Some(sky) = tops.with("sky").table("sky")? {
        environment.stars = sky.value("stars")?;
        environment.sky_opacity = sky.get_with("color", Field::color_and_alpha)?.map_or(1.0, |(_, alpha)| alpha);
        environment.sky = read_sky(sky, up, assets)?.unwrap_or(environment.sky);
    }
    if let Some(ambient) = tops.with("ambient").table("ambient")? {
        let (above, intensity): (Color, f32) = (ambient.value("color")?, ambient.value("intensity")?);
        environment.ambient_above = above * intensity;
        environment.ambient_below = ambient.get("below")?.unwrap_or(above) * intensity;
    }
    Ok(environment)
}

pub(super) fn read_wind(top: Table<'_>) -> Result<Wind> {
    let Some(table) = top.table("wind")? else { return Ok(Wind::default()) };
    Ok(Wind::new(table.value("velocity")?).with_gusts(table.value("gusts")?))
}

pub(super) fn read_first_view(top: Table<'_>, level: &mut Level) -> Result<()> {
    let Some(table) = top.table("camera")? else { return Ok(()) };
    level.orbit = table.value("orbit")?;
    if table.has("path") {
        let flight = read_flight(table, level)?;
        (level.camera, level.flight) = (Some(flight.camera_at(0.0)), Some(flight));
    } else if let Some(field) = table.any_of(&["look_path", "seconds"]) {
        return Err(field.error(format_args!("a camera's `{}` is for its `path`, and it has none", field.key)));
    } else if table.fields().any(|field| field.key != "orbit") {
        level.camera = Some(read_camera(table)?);
    }
    Ok(())
}

pub(super) fn read_camera(table: Table<'_>) -> Result<Camera> {
    let (eye, look_at): (Vec3, Vec3) = (table.value("eye")?, table.value("look_at")?);
    if eye == look_at {
        return Err(table.whole.error("the camera's `eye` and `look_at` are the same point"));
    }
    Ok(Camera { fov: table.value("fov")?, orthographic: table.get("orthographic")?, ..Camera::new(eye, look_at) })
}

fn read_sky(sky: Table<'_>, up: Up, assets: &mut Assets<'_>) -> Result<Option<Sky>> {
    if let Some(file) = sky.field("file") {
        if let Some(other) = sky.any_of(&["zenith", "horizon", "ground"]).or(sky.any_of(&SKY_FACES)) {
            return Err(other.error("a sky with a `file` has no gradient and no faces"));
        }
        let (intensity, rotation) = (sky.value("intensity")?, sky.value("rotate")?);
        return Ok(assets.hdr_picture(file)?.map(|picture| Sky::Panorama { picture, intensity, rotation }));
    }
    if let Some(field) = sky.any_of(&["intensity", "rotate"]) {
        return Err(field.error(format_args!("a sky's `{}` is for its `file`, and it has none", field.key)));
    }
    if sky.any_of(&SKY_FACES).is_some() {
        if let Some(color) = sky.any_of(&["color", "zenith", "horizon", "ground"]) {
            return Err(color.error("a sky is either faces or a gradient, not both"));
        }
        let read = |(face, axes)| sky.field(face).map_or(Ok(plain([0; 4])), |field| read_face(field, axes, up, assets));
        let pictures = SKY_FACES.into_iter().zip(FACE_AXES).map(read).collect::<Result<Vec<_>>>()?;
        return Ok(pictures.try_into().ok().map(Sky::Pictures));
    }
    let all = sky.get_with("color", Field::color_and_alpha)?.map(|(color, _)| color);
    let (zenith, horizon, ground) = (sky.get("zenith")?, sky.get("horizon")?, sky.get("ground")?);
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
    let of_color = |field: Field<'_>| {
        let [red, green, blue] = field.read::<Color>()?.to_srgb8();
        Ok(plain([red, green, blue, 255]))
    };
    if !field.is_table() {
        let is_file = field.node.as_text().is_some_and(|text| !text.starts_with('#'));
        return if is_file { assets.picture(field) } else { of_color(field) };
    }
    let table = field.table()?;
    let picture = match table.field("file") {
        Some(file) => assets.picture(file)?,
        None => of_color(table.require("color")?)?,
    };
    match table.field("uv") {
        Some(uv) => Ok(laid_out(&picture, read_layout(uv, usual_axes, up)?)),
        None => Ok(picture),
    }
}
