//! `[[curve]]`, and the camera that flies along one.

use std::sync::Arc;

use super::document::{Field, Result, Table};
use super::placement::exact_place;
use super::tops::Tops;
use crate::level::Level;
use crate::level::geometry::{Flight, Target};
use crate::level::keys::{quoted, read_curve};
use crate::scene::Camera;

pub(super) fn add(tops: &Tops<'_>, level: &mut Level) -> Result<()> {
    for field in tops.each("curve")? {
        let table = field.table()?;
        let (name, place) = (table.require("name")?, exact_place(table)?);
        table.get::<&str>("group")?;
        let curve = Arc::new(read_curve(table, |point| place.transform_point3(point))?);
        if level.curves.insert(name.text()?.to_owned(), curve).is_some() {
            return Err(name.error(format_args!("another curve is called {} already", quoted(name.text()?))));
        }
    }
    Ok(())
}

/// `camera` has a `path`.
pub(super) fn read_flight(camera: Table<'_>, level: &Level) -> Result<Flight> {
    for [one, other] in [["eye", "path"], ["look_at", "look_path"]] {
        if let Some(field) = camera.field(other).filter(|_| camera.has(one)) {
            return Err(field.error(format_args!("give `{one}` or `{other}`, not both")));
        }
    }
    let curve = |field: Field<'_>| field.lookup("curve", &level.curves).cloned();
    let target = camera.get_with("look_path", curve)?.map(Target::Path).or(camera.get("look_at")?.map(Target::Point));
    let lens = Camera::new(glam::Vec3::Z, glam::Vec3::ZERO);
    Ok(Flight {
        path: curve(camera.require("path")?)?,
        target: target.unwrap_or(Target::Ahead),
        seconds: camera.value::<f32>("seconds")?.into(),
        lens: Camera { fov: camera.value("fov")?, orthographic: camera.get("orthographic")?, ..lens },
    })
}
