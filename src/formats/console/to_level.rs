//! Records as the text of a TOML level. What changes no picture goes under `console`, for the way back.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::{Display, Write as _};
use std::path::Path;

use glam::{DVec2, DVec3};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::record::{
    ACTIONS, COLORS, Cuboid, FULL, Kind, Link, PLAYER, Record, SIDES, SMOKES, TINTS, Turn, face_axes, place_key,
};
use crate::formats::io::files::Files;
use crate::formats::toml_writer::{self as writer, Entries, exact_number, list, string};

const HEAD: &str = r#"
# The original has no ambient light, and `--glyphs ramp` leaves it out.
[ambient]
intensity = 0.35

[missing]
picture = "Textures/missing_textures/missing_textures.bmp"
model = "Models/Error/Error.obj"
marker = 1.5
"#;

/// Keys and their values, which are TOML already.
#[derive(Default)]
struct Keys(Entries);

impl Keys {
    fn with(mut self, key: &str, value: impl Display) -> Self {
        self.0.push((key.to_owned(), value.to_string()));
        self
    }

    fn with_some(self, key: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    fn inline(&self) -> String {
        writer::inline_table(&self.0)
    }

    fn write(&self, heading: &str, text: &mut String) {
        let _ = write!(text, "\n{heading}\n{}", writer::lines(&self.0));
    }
}

fn vector(vector: DVec3) -> String {
    list(vector.to_array().map(exact_number))
}

fn hex(rgb: u32) -> String {
    format!("\"#{rgb:06x}\"")
}

fn turns(turns: &[Turn]) -> Option<String> {
    let turn =
        |turn: &Turn| Keys::default().with(["x", "y", "z"][turn.axis], exact_number(turn.true_degrees())).inline();
    (!turns.is_empty()).then(|| list(turns.iter().map(turn)))
}

/// The TOML for a map, whose pictures and models are to be looked for in `folder`.
pub(super) fn level_text(records: &[Record], path: &Path, folder: &Path, files: &mut Files) -> String {
    let frames_of = |name: &str| {
        let mut exists = |file: String| {
            let found = files.folders.locate(path, &file);
            files.check(&found).is_ok()
        };
        let is_still = exists(format!("Models/{name}.obj"));
        (0..10_000).take_while(|frame| !is_still && exists(format!("Models/{name}{frame:04}.obj"))).count()
    };
    text(records, folder, frames_of)
}

/// `frames_of` counts the numbered files of a model that has no single one.
fn text(records: &[Record], folder: &Path, mut frames_of: impl FnMut(&str) -> usize) -> String {
    let mut text = "format = 1\nup = \"left-handed z\"\nramp = \"console\"\n".to_owned();
    if folder != Path::new("") {
        let _ = writeln!(text, "folder = {}", string(&folder.to_string_lossy()));
    }
    text += HEAD;
    write_sky(records, &mut text);

    let (links, mut frames) = (Links::new(records), HashMap::new());
    for (index, record) in records.iter().enumerate() {
        let class = |class| Keys::default().with("class", string(class));
        let placed = |keys: Keys| keys.with_some("name", links.names.get(&index)).with("at", vector(record.center));
        let (start, mut hints) = (placed(Keys::default()), Keys::default());
        let (heading, keys) = match record.kind {
            Kind::Skybox { .. } => continue,
            Kind::Box(ref cuboid) => {
                hints = hints.with_some("color", cuboid.texture.as_ref().map(|_| cuboid.color));
                (if cuboid.dome.is_some() { "dome" } else { "box" }, cuboid_keys(start, cuboid, record.is_lit()))
            }
            Kind::Pyramid { size, top, color } => {
                let share = (top / size.truncate()).map(|share| if share <= 1e12 { share } else { 0.0 });
                let keys = start.with("size", vector(size)).with("top", list(share.to_array().map(exact_number)));
                ("frustum", keys.with("material", plain_material(color, record.is_lit())))
            }
            Kind::Light { power, tint } => ("light", light_keys(start, power, tint)),
            Kind::Player => {
                let keys = placed(class("player")).with("toward", "[1, 0.01, 0.05]");
                ("entity", PLAYER.iter().fold(keys, |keys, &(key, value)| keys.with(key, exact_number(value))))
            }
            Kind::Model { ref name, reference, grow, turns: ref all_turns } => {
                hints = hints.with_some("reference", (reference != 0.0).then(|| exact_number(reference)));
                let keys = model_keys(start, name, *frames.entry(name).or_insert_with(|| frames_of(name)));
                let keys = keys.with("scale", exact_number(1.0 + grow)).with_some("rotate", turns(all_turns));
                ("model", keys.with("unlit", !record.is_lit()))
            }
            Kind::Fire => ("flame", fire_keys(start).with("lit", record.is_lit())),
            Kind::Sprite { radius, ref texture, normal, is_facing, is_additive } => {
                let is_fixed = !is_facing && normal.length() > 1e-6;
                hints = hints.with_some("normal", (!is_fixed).then(|| vector(normal)));
                let keys = start
                    .with("picture", string(texture))
                    .with("radius", exact_number(radius))
                    .with("flip", "\"across\"");
                let keys = if is_additive { keys.with("additive", true) } else { keys.with("clear", "\"black\"") };
                (
                    "sprite",
                    keys.with_some("facing", is_fixed.then(|| vector(normal)))
                        .with("lit", record.is_lit())
                        .with("shadows", false),
                )
            }
            Kind::Particles { offset, radius, palette } => ("smoke", smoke_keys(start, offset, radius, palette)),
            Kind::ClipWall { size } => ("box", start.with("size", vector(size)).with("visible", false)),
            Kind::Trigger { size, watch, is_once } => {
                let watched = links.watched.get(&index).copied();
                let miss = watched.map(|watched| watch - records[watched].center).filter(|miss| *miss != DVec3::ZERO);
                hints = hints.with_some("watch_offset", miss.map(vector));
                let watch = watched.map(|watched| match records[watched].is_movable() {
                    true => links.names[&watched].clone(),
                    false => vector(records[watched].center),
                });
                let keys = placed(class("trigger")).with("size", vector(size)).with_some("watch", watch);
                ("entity", keys.with_some("once", is_once.then_some(true)).with("actions", links.actions_of(index)))
            }
            Kind::AreaPortal { size } => ("box", start.with("size", vector(size)).with("shows", "\"sky\"")),
            Kind::Shake { amplitude } => ("entity", placed(class("shake")).with("amplitude", exact_number(amplitude))),
            Kind::SkyCamera => ("sky_camera", start),
            Kind::VolumeSkybox { size, turn } => {
                hints = hints.with_some("rotate", turns(turn.as_slice()));
                ("box", start.with("size", vector(size)).with("shows", "\"miniature\""))
            }
            Kind::Fade => ("entity", placed(class("fade"))),
        };
        let hints =
            hints.with_some("probe", (record.is_lit() && record.probe != record.center).then(|| vector(record.probe)));
        keys.with_some("console", (!hints.0.is_empty()).then(|| hints.inline()))
            .write(&format!("[[{heading}]]"), &mut text);
    }
    text
}

fn write_sky(records: &[Record], text: &mut String) {
    let face = |wanted: usize| {
        records.iter().find_map(|record| match &record.kind {
            Kind::Skybox { color, texture: None, side } if *side == wanted => Some(hex(COLORS[color - 1])),
            Kind::Skybox { color, texture: Some(texture), side } if *side == wanted => {
                let keys = Keys::default()
                    .with("file", string(texture))
                    .with_some("uv", (wanted >= 4).then_some(r#"["-y", "-x"]"#));
                Some(keys.with("console", Keys::default().with("color", color).inline()).inline())
            }
            _ => None,
        })
    };
    let sky = SIDES.iter().enumerate().fold(Keys::default(), |sky, (side, name)| sky.with_some(name, face(side)));
    if !sky.0.is_empty() {
        sky.write("[sky]", text);
    }
}

fn plain_material(color: usize, is_lit: bool) -> String {
    let keys = Keys::default().with("color", hex(COLORS[color - 1]));
    if is_lit { keys } else { keys.with("unlit", true).with("relief", 0.75) }.inline()
}

fn cuboid_keys(start: Keys, cuboid: &Cuboid, is_lit: bool) -> Keys {
    let mut keys = start.with("size", vector(cuboid.size)).with_some("rotate", turns(cuboid.turn.as_slice()));
    let within = cuboid.dome.filter(|corners| *corners != [DVec3::ZERO; 2]);
    keys = keys.with_some("within", within.map(|corners| list(corners.map(vector))));
    keys = keys.with_some("solid", (!cuboid.is_solid).then_some(false));
    let Some(file) = &cuboid.texture else { return keys.with("material", plain_material(cuboid.color, is_lit)) };

    let repeat = (cuboid.repeat.abs() != DVec2::ONE).then(|| list(cuboid.repeat.abs().to_array().map(exact_number)));
    let texture = Keys::default().with("file", string(file)).with_some("repeat", repeat);
    let material = Keys::default()
        .with("texture", texture.inline())
        .with("cutout", 0)
        .with_some("unlit", (!is_lit).then_some(true));
    let uv = face_axes(cuboid.turn)
        .iter()
        .fold(Keys::default(), |uv, &[face, u, v]| uv.with(face, list([u, v].map(string))));
    // `-z` needs no quotes, but `"+z"` beside it does.
    let uv = writer::inline_table_with(string, &uv.0);
    keys.with("material", material.inline()).with_some("uv", cuboid.dome.is_none().then_some(uv))
}

fn light_keys(start: Keys, power: f64, tint: usize) -> Keys {
    let halo =
        Keys::default().with("radius", 1).with("picture", string(&format!("Textures/env_glow/env_glow{tint}.bmp")));
    let [added, color] = TINTS[tint].map(hex);
    let keys = start.with("intensity", exact_number(power / FULL)).with("limit", 1.5).with("color", color);
    keys.with("tint", added).with("halo", halo.inline())
}

fn model_keys(start: Keys, name: &str, files: usize) -> Keys {
    let keys = match files {
        0 => start.with("file", string(&format!("Models/{name}.obj"))),
        // The original never shows the last.
        _ => start.with("file", string(&format!("Models/{name}####.obj"))).with("frames", (files - 1).max(1)),
    };
    keys.with("upright", false).with("centered", true).with("solid", false).with("shadows", false)
}

fn fire_keys(start: Keys) -> Keys {
    let keys = start.with("picture", "\"Textures/env_fire/env_fire#.bmp\"").with("frames", 49).with("frame_time", 0.05);
    let keys = keys.with("clear", "\"dark\"").with("blended", true).with("flip", "\"across\"");
    keys.with("radius", 3).with("size", "[32, 44]").with("intensity", 0)
}

fn smoke_keys(start: Keys, offset: DVec3, radius: f64, palette: usize) -> Keys {
    let pictures = format!("Textures/SmokeStackFallback{palette}/SmokeStackFallback{palette}#.bmp");
    let keys =
        start.with("rise", vector(offset)).with("spread", exact_number(radius)).with("color", hex(SMOKES[palette]));
    keys.with("picture", string(&pictures)).with("frames", 17).with("clear", "\"black\"")
}

/// Links turned round, from triggers to their targets. All indices are those of records.
struct Links {
    /// In quotes, for what is acted on or watched.
    names: HashMap<usize, String>,
    actions: HashMap<usize, Vec<(usize, Link)>>,
    watched: HashMap<usize, usize>,
}

impl Links {
    fn new(records: &[Record]) -> Self {
        let mut actions = HashMap::<_, Vec<_>>::new();
        for (target, record) in records.iter().enumerate() {
            for &link in &record.links {
                actions.entry(link.trigger).or_default().push((target, link));
            }
        }
        let watched = watched_records(records);
        let mut named: BTreeSet<_> = (0..records.len()).filter(|&index| !records[index].links.is_empty()).collect();
        named.extend(watched.values().filter(|&&index| records[index].is_movable()));
        let name = |(index, number): (usize, usize)| {
            let noun = match &records[index].kind {
                Kind::Model { .. } => "model",
                Kind::Pyramid { .. } => "pyramid",
                Kind::ClipWall { .. } => "clip",
                Kind::Shake { .. } => "shake",
                Kind::Fade => "fade",
                _ => "box",
            };
            (index, format!("\"{noun} {number}\""))
        };
        let names = named.into_iter().zip(1..).map(name).collect();
        Self { names, actions, watched }
    }

    fn actions_of(&self, trigger: usize) -> String {
        let action = |&(target, link): &(usize, Link)| {
            let keys = Keys::default().with("do", string(ACTIONS[link.action])).with("target", &self.names[&target]);
            let keys = keys.with_some("to", (link.action <= Link::TELEPORT).then(|| vector(link.goal)));
            format!(
                "    {},\n",
                keys.with_some("speed", (link.action == Link::MOVE).then(|| exact_number(link.speed))).inline()
            )
        };
        self.actions
            .get(&trigger)
            .map_or("[]".to_owned(), |all| format!("[\n{}]", all.iter().map(action).collect::<String>()))
    }
}

/// For each trigger that does not watch the player, the record whose centre is nearest to the point that it gives.
fn watched_records(records: &[Record]) -> HashMap<usize, usize> {
    let watch_of = |(index, record): (usize, &Record)| match record.kind {
        Kind::Trigger { watch, .. } if watch != DVec3::ZERO => Some((index, watch)),
        _ => None,
    };
    // Of records at one place, the first wins.
    let mut places = HashSet::new();
    let candidates = records.iter().enumerate().filter(|(_, record)| {
        !matches!(
            record.kind,
            Kind::Player | Kind::Skybox { .. } | Kind::Particles { .. } | Kind::Shake { .. } | Kind::Fade
        ) && places.insert(place_key(record.center))
    });
    let tree = RTree::bulk_load(
        candidates.map(|(index, record)| GeomWithData::new(record.center.to_array(), index)).collect(),
    );
    let nearest = |(trigger, watch): (usize, DVec3)| Some((trigger, tree.nearest_neighbor(watch.to_array())?.data));
    records.iter().enumerate().filter_map(watch_of).filter_map(nearest).collect()
}
