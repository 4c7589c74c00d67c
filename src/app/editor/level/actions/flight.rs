//! Making a fly-through, a view at a time.

use glam::Vec3;

use crate::app::editor::document::{Document, Feedback};
use crate::app::editor::level::LevelEditor;
use crate::app::editor::names::taken_names;
use crate::app::editor::shapes::{Cage, rounded};
use crate::app::editor::source::{KeyPath, Source, fresh_name};
use crate::formats::toml_writer::{list, list_in_lines, number, numbers, quote};

/// In the player's heights: how far ahead the point is that a view looks at, and how far the camera goes in a second.
const REACH: f32 = 3.0;
const SPEED: f32 = 1.25;

/// Adds a point to the curve that a key of the camera names, or starts that curve from the `first` of the flight's.
fn extend(source: &mut Source, key: &str, name: &str, [first, point]: [Vec3; 2]) -> Result<(), String> {
    let (text, key) = (|point: glam::DVec3| list(numbers(rounded(point, 2))), KeyPath::of(&["camera", key]));
    let wanted = source.get(&key).and_then(|name| name.as_text());
    let curve = source
        .tables(&KeyPath::of(&["curve"]))
        .into_iter()
        .find(|(_, it)| wanted.is_some() && it.text("name") == wanted);
    if let Some((key_path, table)) = curve {
        if !matches!(table.text("type"), Some("smooth" | "straight")) {
            return Err("the camera's curve has handles: pick it, and e and y add to it".to_owned());
        }
        let place = Cage::of(table, "curve", source.vocabulary.up).ok_or("the camera's curve has a fault")?.place;
        return source.add_item(
            &key_path.join("points"),
            &text(place.inverse().transform_point3(point.as_dvec3())),
            usize::MAX,
        );
    }
    let taken = taken_names(source);
    let name = quote(&fresh_name(name, |name| taken.contains(name)));
    let keys = [
        ("name", name.clone()),
        ("type", quote("smooth")),
        ("points", list_in_lines([first, point].map(|it| text(it.as_dvec3())))),
    ];
    source.push(&KeyPath::of(&["curve"]), &keys.map(|(key, value)| (key.to_owned(), value)).to_vec())?;
    source.set(&key, &name)
}

impl LevelEditor {
    /// The first view is only the level's camera, since a curve takes two.
    pub fn add_view_to_flight(&mut self, document: &mut Document) -> Feedback {
        if self.eye.plan.is_some() || self.scroller.is_some() {
            return Err("a fly-through is made in the flying view, which is 1".to_owned());
        }
        let (level, camera) = (document.level(), self.eye.flying_camera());
        let [eye, look_at] =
            [camera.eye, camera.eye + camera.axes()[2] * REACH * self.eye.height].map(|it| level.up().to_level(it));
        let key = |key: &str| KeyPath::of(&["camera", key]);
        let has_started = std::mem::replace(&mut self.has_first_view, true);
        let Some(first) = level.camera.filter(|_| level.flight.is_some() || has_started) else {
            document.edit("a fly-through", |source| {
                source.set_items(&key("eye"), &numbers(rounded(eye.as_dvec3(), 2)))?;
                source.set_items(&key("look_at"), &numbers(rounded(look_at.as_dvec3(), 2)))?;
                source.set(&key("fov"), &number(camera.fov.into()))
            })?;
            return Ok(Some(
                "the fly-through starts here: fly on, and press F at each view that it should pass".to_owned(),
            ));
        };
        let (length, last) = level
            .flight
            .as_ref()
            .map_or((0.0, first.eye), |it| (it.path.length(), it.path.at(it.path.length()).point.as_vec3()));
        if last.distance(eye) < 0.05 * self.eye.height {
            return Err("it is here already: fly on first".to_owned());
        }
        let pace = level.flight.as_ref().map_or(f64::from(SPEED * self.eye.height), |it| length / it.seconds);
        let has_looks = level.flight.is_none() || document.source().get(&key("look_path")).is_some();
        let seconds = ((length + f64::from(last.distance(eye))) / pace * 10.0).round().max(1.0) / 10.0;
        document.edit("a view of the fly-through", |source| {
            source.remove(&key("eye"))?;
            extend(source, "path", "tour", [first.eye, eye])?;
            if has_looks {
                source.remove(&key("look_at"))?;
                extend(source, "look_path", "gaze", [first.look_at, look_at])?;
            }
            source.set(&key("seconds"), &number(seconds))
        })?;
        Ok(Some(format!("the fly-through takes {} seconds; / has a way to watch it", number(seconds))))
    }

    pub fn watch_flight(&mut self, document: &Document) -> Feedback {
        document.level().flight.as_ref().ok_or("there is no fly-through: F adds this view to one")?;
        self.watched = Some(0.0);
        Ok(Some("any key stops it".to_owned()))
    }
}
