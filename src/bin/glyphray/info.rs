//! `glyphray info`.

use std::io::{self, Write};

use glyphray::app::messages::report;
use glyphray::app::options::values::{UPS, name_of};
use glyphray::app::{Result, check, games, loading, walker};
use glyphray::glam::{DVec3, Vec3};
use glyphray::{Level, Loaded};
use serde_json::json;

use crate::args::Info;

pub fn run(args: &Info) -> Result {
    if games::is_named_by(&args.input) {
        return Err(
            format!("{0} is a game, with nothing to count: try `glyphray play {0}`", args.input.display()).into()
        );
    }
    let Loaded { mut level, all_warnings: mut warnings, .. } = loading::load(Some(&args.input))?;
    warnings.extend(walker::misspelt_classes(&level, &args.input));
    let lints = check::lints(&level, &args.input);
    lints.iter().for_each(|lint| report("warning", lint));
    warnings.extend(lints);
    walker::check(&level, &args.input)?;
    let mut facts = if level.frames.is_empty() { facts_of_level(&mut level) } else { facts_of_picture(&level) };
    facts.push(Fact::new("warnings", json!(warnings), ""));
    let text = if args.json {
        let entries = facts.iter().filter_map(|fact| Some(format!("\"{}\": {}", fact.name, fact.json.as_ref()?)));
        format!("{{{}}}\n", entries.collect::<Vec<_>>().join(", "))
    } else {
        facts
            .iter()
            .filter(|fact| !fact.text.is_empty())
            .map(|fact| format!("{:10} {}\n", fact.name, fact.text))
            .collect()
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

struct Fact {
    name: &'static str,
    json: Option<String>,
    /// Empty if it is not worth a line.
    text: String,
}

impl Fact {
    fn new(name: &'static str, json: impl ToString, text: impl ToString) -> Self {
        Self { name, json: Some(json.to_string()), text: text.to_string() }
    }

    fn number(name: &'static str, number: impl ToString + Clone) -> Self {
        Self::new(name, number.clone(), number)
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
        // Adding zero turns -0 into 0.
        0.0 => (point[axis] + 0.0).to_string(),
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
    vec![
        Fact::number("triangles", level.triangle_count()),
        Fact::number("points", level.point_count()),
        Fact::number("objects", level.objects().len()),
        Fact::number("lights", if walker::is_brush_map(level) { classed("light") } else { level.lights().len() }),
        Fact::number("artworks", level.artworks().len()),
        Fact::number("entities", level.entities.len()),
        Fact::number("triggers", classed("trigger")),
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
        Fact::new(
            "animations",
            serde_json::Value::from_iter(
                animations.clone().map(|one| json!({ "name": one.name, "seconds": rounded(one.seconds) })),
            ),
            animations.map(|one| format!("{} ({:.2} s)", one.name, one.seconds)).collect::<Vec<_>>().join(", "),
        ),
        Fact::new("cameras", json!(cameras), cameras.join(", ")),
    ]
}
