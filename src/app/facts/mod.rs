//! What `glyphray info` says of a level, a model or a picture.

mod contents;
mod fact;
mod geometry;
mod topology;

use glam::{DVec3, Vec3};
use serde_json::json;

pub(super) use self::contents::triangles_of;
pub(super) use self::topology::Topology;

use self::fact::Fact;
use self::geometry::Geometry;
use crate::app::options::values::{UPS, name_of};
use crate::app::walker;
use crate::level::{Level, Studio};

pub struct Facts(Vec<Fact>);

impl Facts {
    /// They start with the name of the `file`, if one is given.
    pub fn of(mut level: Level, warnings: &[String], file: Option<&str>) -> Self {
        let own = if level.frames.is_empty() { facts_of_level(&mut level) } else { facts_of_picture(&level) };
        let file = file.map(|file| Fact::new("file", json!(file), crate::level::keys::printable(file)));
        Self(file.into_iter().chain(own).chain([Fact::new("warnings", json!(warnings), "")]).collect())
    }

    /// An object, on one line.
    pub fn to_json(&self) -> String {
        let entries = self.0.iter().filter_map(|fact| Some(format!("\"{}\": {}", fact.name, fact.json.as_ref()?)));
        format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
    }

    pub fn to_text(&self) -> String {
        let facts = || self.0.iter().filter(|fact| !fact.text.is_empty());
        let width = facts().map(|fact| fact.name.len()).fold(10, usize::max);
        facts()
            .map(|fact| format!("{:width$} {}\n", fact.name, fact.text.replace('\n', &format!("\n{:width$} ", ""))))
            .collect()
    }
}

fn facts_of_picture(level: &Level) -> Vec<Fact> {
    let (width, height, frames) = (level.frames[0].0.width(), level.frames[0].0.height(), level.frames.len());
    let seconds: f32 = if frames > 1 { level.frames.iter().map(|(_, seconds)| seconds).sum() } else { 0.0 };
    vec![
        Fact::new("pixels", format!("[{width}, {height}]"), format!("{width}x{height}")),
        Fact::number("frames", frames),
        Fact::number("seconds", format!("{seconds:.3}")),
    ]
}

/// A point of a level that has been moved by `-origin`, in the file's coordinates and with the digits that it has.
fn numbers(point: Vec3, origin: DVec3) -> String {
    let number = |axis: usize| match origin[axis] {
        0.0 if point[axis].abs() <= point.abs().max_element() * 1e-9 => "0".to_owned(),
        0.0 => point[axis].to_string(),
        far => (((far + f64::from(point[axis])) * 1e6).round() / 1e6).to_string(),
    };
    [0, 1, 2].map(number).join(",")
}

fn facts_of_level(level: &mut Level) -> Vec<Fact> {
    let (origin, level) = (level.recenter(), &*level);
    let classed = |start: &str| level.entities.iter().filter(|entity| entity.class.starts_with(start)).count();
    let (bounds, up) = (level.bounds().filter(|bounds| bounds.size().is_finite()), name_of(UPS, &level.up()));
    let corners = bounds.map(|bounds| [bounds.min, bounds.max].map(|corner| numbers(corner, origin)));
    let (animations, cameras) = (level.animations().iter(), level.cameras().collect::<Vec<_>>());
    let rounded = |seconds: f32| (f64::from(seconds) * 1e4).round() / 1e4;
    let (geometry, has_triangles) = (Geometry::of(level), level.triangle_count() > 0);
    // Only a level can have a game's things. It says so even of none.
    let is_level = level.studio != Studio::LightsAndFloor;
    let is_map = walker::is_brush_map(level) && level.materials.is_empty();
    let measure = |value: f64| format!("{value:.6e}").parse::<f64>().ok().filter(|value| value.is_finite());
    let volume = geometry.volume.and_then(measure);
    let facts = [
        Fact::number("triangles", level.triangle_count()).only_if(has_triangles || is_level),
        Fact::count("vertices", geometry.vertices),
        Fact::count("lines", geometry.lines),
        Fact::count("points", level.point_count()),
        Fact::count("patches", (level.patch_count + level.placed_looks.as_ref().map_or(0, |it| it.patch_count)) as u64),
        Fact::number("objects", level.objects().len()),
        Fact::number("lights", if is_map { classed("light") } else { level.lights().len() })
            .only_if(is_level || level.lights().len() > 0),
        Fact::number("artworks", level.artworks().len()).only_if(is_level),
        Fact::number("entities", level.entities.len()).only_if(is_level),
        Fact::number("triggers", classed("trigger")).only_if(is_level),
        Fact::new(
            "bounds",
            corners.as_ref().map_or("null".to_owned(), |[min, max]| format!("[[{min}], [{max}]]")),
            corners.map(|corners| corners.join(" to ")).unwrap_or_default(),
        ),
        Fact {
            name: "size",
            json: None,
            text: bounds.map(|bounds| numbers(bounds.size(), DVec3::ZERO)).unwrap_or_default(),
        },
        Fact::new("up", json!(up), up),
        Fact::number("area", json!(measure(geometry.area))).only_if(has_triangles),
        Fact::new(
            "volume",
            json!(volume),
            volume.map_or("none: it is not closed".to_owned(), |volume| json!(volume).to_string()),
        )
        .only_if(has_triangles),
        Fact::number("shells", geometry.shells).only_if(has_triangles),
        Fact::number("open_edges", geometry.open_edges).only_if(has_triangles),
        Fact::number("nonmanifold_edges", geometry.nonmanifold_edges).only_if(has_triangles),
        Fact::number("flipped_triangles", geometry.flipped_triangles).only_if(has_triangles),
        Fact::new(
            "animations",
            serde_json::Value::from_iter(
                animations.clone().map(|one| json!({ "name": one.name, "seconds": rounded(one.seconds) })),
            ),
            animations.map(|one| format!("{} ({:.2} s)", one.name, one.seconds)).collect::<Vec<_>>().join(", "),
        ),
        Fact::new("cameras", json!(cameras), cameras.join(", ")),
        contents::nodes(level),
    ];
    facts.into_iter().chain(contents::materials_and_textures(level)).collect()
}
