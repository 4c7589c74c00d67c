//! The records for a TOML level, and one warning that lists what they cannot hold.
//!
//! The editor saves levels that have faults, so tables are read unchecked: an unknown key is one more thing that is lost.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DMat3, DVec2, DVec3, IVec3};

use super::cursor::leaves_folder;
use super::record::{
    ACTIONS, COLORS, Cuboid, FULL, Kind, Link, PLAYER, Record, SIDES, SMOKES, TINTS, Turn, face_axes, place_key,
};
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::read_turns;
use crate::level::Up;
use crate::level::keys::{FromField, Node, quoted};
use crate::level::schema::{ENTITY, NAME_SHARERS, UPS};
use crate::scene::Color;

const KINDS: [&str; 10] =
    ["box", "dome", "pyramid", "frustum", "model", "light", "flame", "sprite", "smoke", "sky_camera"];
/// The other keys at the top of a level that need no warning.
const SETTINGS: [&str; 9] = ["format", "up", "ramp", "folder", "ambient", "missing", "materials", "sky", "entity"];
const MOST_LOSSES_NAMED: usize = 20;
const WHITE: usize = 7;

struct Converter<'a> {
    map_from_level: DMat3,
    materials: HashMap<&'a str, Field<'a>>,
    records: Vec<Record>,
    names: HashMap<&'a str, usize>,
    /// The names that lights and pixel art have. No link of a map can reach those.
    shared_names: HashSet<&'a str>,
    /// Each trigger's index, and its table.
    triggers: Vec<(usize, Table<'a>)>,
    /// The first of each kind of thing that is lost.
    losses: BTreeMap<String, Field<'a>>,
}

/// What a map keeps of a material.
struct Surface {
    color: usize,
    texture: Option<String>,
    repeat: DVec2,
    is_lit: bool,
}

/// The warning has the lines of what is lost if `names_lines`.
pub(super) fn records(top: Table<'_>, names_lines: bool) -> Result<(Vec<Record>, Option<String>)> {
    let map_from_level =
        Up::LeftHandedZ.world_from_level().matrix3 * top.choice("up", &UPS)?.world_from_level().matrix3;
    let mut converter = Converter {
        map_from_level: glam::Mat3::from(map_from_level).as_dmat3(),
        materials: top.named("materials")?.into_iter().map(|field| (field.key, field)).collect(),
        records: Vec::new(),
        names: HashMap::new(),
        shared_names: shared_names(top),
        triggers: Vec::new(),
        losses: BTreeMap::new(),
    };
    converter.keep_only(top, &[&KINDS[..], &SETTINGS].concat());
    top.get_with("sky", |sky| converter.add_sky(sky.unchecked_table()?))?;
    for field in top.each_of(&[&KINDS[..], &["entity"]].concat())? {
        converter.add(field.unchecked_table()?)?;
    }
    converter.link_triggers()?;

    let mut losses: Vec<_> = converter.losses.iter().collect();
    losses.sort_by_key(|(_, field)| field.node.span().start);
    let named = losses.iter().take(MOST_LOSSES_NAMED).map(|&(what, field)| {
        if names_lines { format!("{what} (line {})", field.error("").line().unwrap_or(1)) } else { what.clone() }
    });
    let more = (losses.len() > MOST_LOSSES_NAMED)
        .then(|| format!("and {} more kinds of thing", losses.len() - MOST_LOSSES_NAMED));
    let list = named.chain(more).collect::<Vec<_>>().join(", ");
    Ok((converter.records, (!list.is_empty()).then(|| format!("a console map cannot hold {list}"))))
}

fn shared_names(top: Table<'_>) -> HashSet<&str> {
    let tables = NAME_SHARERS.into_iter().flat_map(|kind| top.each(kind).unwrap_or_default());
    tables.filter_map(|field| field.unchecked_table().ok()?.field("name")?.node.as_text()).collect()
}

/// A key of the table's `console`.
fn hint<'a, T: FromField<'a>>(table: Table<'a>, key: &str) -> Result<Option<T>> {
    table.field("console").map_or(Ok(None), |hints| hints.unchecked_table()?.get(key))
}

/// The index of the nearest of `colors`, and whether it is the very same.
fn nearest(field: Field<'_>, colors: &[u32]) -> Result<(usize, bool)> {
    let wanted = IVec3::from(field.read::<Color>()?.to_srgb8().map(i32::from));
    let distance =
        |index: &usize| wanted.distance_squared((IVec3::splat(colors[*index] as i32) >> IVec3::new(16, 8, 0)) & 0xff);
    let index = (0..colors.len()).min_by_key(distance).unwrap_or(0);
    Ok((index, distance(&index) == 0))
}

impl<'a> Converter<'a> {
    fn lose(&mut self, what: impl Into<String>, field: Field<'a>) {
        self.losses.entry(what.into()).or_insert(field);
    }

    fn keep_only(&mut self, table: Table<'a>, kept: &[&str]) {
        for field in
            table.fields().filter(|field| !kept.contains(&field.key) && !["at", "name", "console"].contains(&field.key))
        {
            let owner = if KINDS.contains(&table.kind()) { format!(" on a {}", table.kind()) } else { String::new() };
            self.lose(quoted(field.key) + &owner, field);
        }
    }

    fn point(&self, table: Table<'_>, key: &str) -> Result<Option<DVec3>> {
        table.get_with(key, |field| Ok(self.map_from_level * field.read::<DVec3>()?))
    }

    fn size(&self, table: Table<'_>) -> Result<DVec3> {
        Ok((self.map_from_level * table.value::<DVec3>("size")?).abs())
    }

    fn turns(&self, table: Table<'_>) -> Result<Vec<Turn>> {
        let turn = |(axis, degrees): (usize, f64)| {
            let axis = self.map_from_level.col(axis) * self.map_from_level.determinant();
            Turn::from_true_degrees(axis.abs().max_position(), degrees * axis.element_sum())
        };
        Ok(read_turns(table)?.into_iter().map(turn).collect())
    }

    fn color(&mut self, field: Field<'a>) -> Result<usize> {
        let (index, is_exact) = nearest(field, &COLORS)?;
        if !is_exact {
            self.lose("colours other than its 15", field);
        }
        Ok(index + 1)
    }

    /// The name in a field, if a map can hold it.
    fn file(&mut self, field: Field<'a>) -> Option<String> {
        let is_plain =
            |name: &&str| name.len() <= 255 && !name.contains([';', ':', '\n', '\r']) && !leaves_folder(name);
        let name = field.node.as_text().filter(is_plain);
        if !name.is_some_and(|name| name.to_lowercase().ends_with(".bmp") || !name.contains('.')) {
            self.lose("pictures other than BMP files within its folder", field);
        }
        name.map(str::to_owned)
    }

    fn surface(&mut self, table: Table<'a>) -> Result<Surface> {
        let under_texture = hint(table, "color")?.unwrap_or(WHITE);
        let mut surface = Surface { color: under_texture, texture: None, repeat: DVec2::ZERO, is_lit: true };
        let Some(material) = table.field("material") else {
            return Ok(Surface {
                color: table.get_with("color", |field| self.color(field))?.unwrap_or(WHITE),
                ..surface
            });
        };
        let material = material
            .node
            .as_text()
            .and_then(|name| self.materials.get(name).copied())
            .unwrap_or(material)
            .unchecked_table()?;
        self.keep_only(material, &["color", "texture", "unlit", "relief", "cutout"]);
        surface.color = material.get_with("color", |field| self.color(field))?.unwrap_or(surface.color);
        surface.is_lit = !material.value::<bool>("unlit")?;
        match material.field("texture") {
            Some(texture) if texture.is_table() => {
                let texture = texture.unchecked_table()?;
                self.keep_only(texture, &["file", "repeat"]);
                surface.texture = texture.field("file").and_then(|file| self.file(file));
                surface.repeat = texture.value("repeat")?;
            }
            Some(file) => (surface.texture, surface.repeat) = (self.file(file), DVec2::ONE),
            None => {}
        }
        Ok(surface)
    }

    fn add_sky(&mut self, sky: Table<'a>) -> Result<()> {
        self.keep_only(sky, &[&SIDES[..], &["color"]].concat());
        for (side, name) in SIDES.iter().enumerate() {
            let Some(face) = sky.field(name).or(sky.field("color")) else { continue };
            let (color, texture) = if face.is_table() {
                let table = face.unchecked_table()?;
                let color = table.get_with("color", |field| self.color(field))?;
                let color = color.or(hint(table, "color")?);
                (color, table.field("file").and_then(|file| self.file(file)))
            } else if face.node.as_text().is_some_and(|text| !text.starts_with('#')) {
                (None, self.file(face))
            } else {
                (Some(self.color(face)?), None)
            };
            self.records.push(Record::new(Kind::Skybox { color: color.unwrap_or(WHITE), texture, side }, DVec3::ZERO));
        }
        Ok(())
    }

    fn add(&mut self, table: Table<'a>) -> Result<()> {
        if let Some(at) = table.field("at").filter(|at| at.item_count() == Some(2)) {
            self.lose("art on the canvas", at);
            return Ok(());
        }
        let kind = match table.kind() {
            "box" | "dome" => self.cuboid(table)?,
            "pyramid" | "frustum" => Some(self.pyramid(table)?),
            "model" => self.model(table)?,
            "light" => Some((self.light(table)?, false)),
            "flame" => {
                self.keep_only(
                    table,
                    &[
                        "picture",
                        "frames",
                        "frame_time",
                        "clear",
                        "blended",
                        "flip",
                        "radius",
                        "size",
                        "intensity",
                        "lit",
                    ],
                );
                Some((Kind::Fire, table.value::<bool>("lit")?))
            }
            "sprite" => self.sprite(table)?,
            "smoke" => Some((self.smoke(table)?, false)),
            "sky_camera" => Some((Kind::SkyCamera, false)),
            _ => self.entity(table)?.map(|kind| (kind, false)),
        };
        let Some((kind, is_lit)) = kind else { return Ok(()) };
        let mut record = Record::new(kind, self.point(table, "at")?.unwrap_or_default());
        if is_lit {
            let probe = hint::<DVec3>(table, "probe")?.filter(|probe| *probe != DVec3::ZERO);
            record = probe.map_or(record.clone().lit(), |probe| Record { probe, ..record });
        }
        if let Some(name) = table.get("name")?.filter(|_| !NAME_SHARERS.contains(&table.kind())) {
            self.names.insert(name, self.records.len());
        }
        if matches!(record.kind, Kind::Trigger { .. }) {
            self.triggers.push((self.records.len(), table));
        }
        self.records.push(record);
        Ok(())
    }

    fn cuboid(&mut self, table: Table<'a>) -> Result<Option<(Kind, bool)>> {
        let (size, is_solid) = (self.size(table)?, table.get("solid")?.unwrap_or(true));
        let bare = match table.field("shows").and_then(|shows| shows.node.as_text()) {
            Some("sky") => Some(Kind::AreaPortal { size }),
            Some("miniature") => {
                let turns =
                    table.get_with("console", |hints| self.turns(hints.unchecked_table()?))?.unwrap_or_default();
                Some(Kind::VolumeSkybox { size, turn: turns.first().copied() })
            }
            _ if table.value::<bool>("visible")? => None,
            _ if is_solid => Some(Kind::ClipWall { size }),
            _ => {
                self.lose("what is neither visible nor solid", table.whole);
                return Ok(None);
            }
        };
        if let Some(kind) = bare {
            self.keep_only(table, &["size", "shows", "visible"]);
            return Ok(Some((kind, false)));
        }

        self.keep_only(table, &["size", "rotate", "within", "solid", "visible", "material", "color", "uv"]);
        let (Surface { color, texture, repeat, is_lit }, turns) = (self.surface(table)?, self.turns(table)?);
        let (turn, is_dome) = (turns.first().copied(), table.kind() == "dome");
        if turns.len() > 1 {
            self.lose("a box turned about two axes", table.require("rotate")?);
        }
        if texture.is_some() && !is_dome && !has_face_axes(table, face_axes(turn)) {
            self.lose("which way a texture lies on some faces", table.whole);
        }
        let corner = |corner: Field<'_>| Ok(self.map_from_level * corner.read::<DVec3>()?);
        let within: Vec<_> =
            table.get_with("within", |field| field.list()?.into_iter().map(corner).collect())?.unwrap_or_default();
        let dome = is_dome.then(|| if let [a, b] = within[..] { [a.min(b), a.max(b)] } else { Default::default() });
        Ok(Some((Kind::Box(Cuboid { size, turn, color, dome, texture, repeat, is_solid }), is_lit)))
    }

    fn pyramid(&mut self, table: Table<'a>) -> Result<(Kind, bool)> {
        self.keep_only(table, &["size", "top", "material", "color"]);
        let (size, surface) = (self.size(table)?, self.surface(table)?);
        if surface.texture.is_some() {
            self.lose("a texture on a pyramid", table.whole);
        }
        let top = table.get::<DVec2>("top")?.unwrap_or_default() * size.truncate();
        Ok((Kind::Pyramid { size, top, color: surface.color }, surface.is_lit))
    }

    fn model(&mut self, table: Table<'a>) -> Result<Option<(Kind, bool)>> {
        self.keep_only(
            table,
            &["file", "frames", "scale", "rotate", "upright", "centered", "unlit", "solid", "shadows"],
        );
        let file = table.require("file")?;
        let ending = if table.field("frames").is_some() { "####.obj" } else { ".obj" };
        let name = file.text()?.strip_prefix("Models/").and_then(|name| name.strip_suffix(ending));
        let Some(name) = name
            .filter(|name| name.len() <= 255 && !name.contains([';', ':', '{', '\n', '\r']) && !leaves_folder(name))
        else {
            self.lose("models other than Models/NAME.obj", file);
            return Ok(None);
        };
        let scale: DVec3 = table.value("scale")?;
        let is_as_in_a_map = !table.value::<bool>("upright")?
            && table.value::<bool>("centered")?
            && self.map_from_level == DMat3::IDENTITY;
        if !is_as_in_a_map || scale != DVec3::splat(scale.x) {
            self.lose("a model that is stood upright, stretched or not centred", table.whole);
        }
        let reference = hint(table, "reference")?.unwrap_or(0.0);
        let kind = Kind::Model { name: name.to_owned(), reference, grow: scale.x - 1.0, turns: self.turns(table)? };
        Ok(Some((kind, !table.value::<bool>("unlit")?)))
    }

    fn light(&mut self, table: Table<'a>) -> Result<Kind> {
        self.keep_only(table, &["intensity", "limit", "color", "tint", "halo"]);
        let nearest_in =
            |key, column: usize| table.get_with(key, |field| nearest(field, &TINTS.map(|tint| tint[column])));
        let (tint, is_exact) = nearest_in("tint", 0)?.or(nearest_in("color", 1)?).unwrap_or((0, true));
        if !is_exact {
            self.lose("lights of other colours than its 4", table.whole);
        }
        Ok(Kind::Light { power: (FULL * table.value::<f64>("intensity")?).min(1e12), tint })
    }

    fn sprite(&mut self, table: Table<'a>) -> Result<Option<(Kind, bool)>> {
        let Some(texture) = table.field("picture").and_then(|picture| self.file(picture)) else {
            self.lose("a sprite that is not a picture file", table.whole);
            return Ok(None);
        };
        self.keep_only(table, &["picture", "radius", "flip", "additive", "clear", "facing", "lit", "shadows"]);
        let fixed =
            table.field("facing").filter(|facing| facing.is_list()).map(|facing| facing.read::<DVec3>()).transpose()?;
        let normal = fixed.map(|normal| self.map_from_level * normal).or(hint(table, "normal")?);
        let (radius, is_additive) = (table.get("radius")?.unwrap_or(1.0), table.value::<bool>("additive")?);
        let kind = Kind::Sprite {
            radius,
            texture,
            normal: normal.unwrap_or(DVec3::X),
            is_facing: fixed.is_none(),
            is_additive,
        };
        Ok(Some((kind, table.value::<bool>("lit")?)))
    }

    fn smoke(&mut self, table: Table<'a>) -> Result<Kind> {
        self.keep_only(table, &["rise", "spread", "color", "picture", "frames", "clear"]);
        let picture = table.field("picture").and_then(|picture| picture.node.as_text()).unwrap_or_default();
        let named = (0..SMOKES.len()).find(|palette| picture.contains(&format!("SmokeStackFallback{palette}")));
        let palette =
            named.or(table.get_with("color", |field| nearest(field, &SMOKES))?.map(|(index, _)| index)).unwrap_or(0);
        let offset = self.point(table, "rise")?.unwrap_or(3.0 * DVec3::Z);
        Ok(Kind::Particles { offset, radius: table.value::<f64>("spread")?, palette })
    }

    fn entity(&mut self, table: Table<'a>) -> Result<Option<Kind>> {
        let class = table.require("class")?;
        let table = ENTITY.variant(class.text()?).map_or(table, |variant| table.with_type(variant));
        let (kind, kept): (_, &[_]) = match class.text()? {
            "player" => {
                for (key, usual) in PLAYER {
                    if let Some(field) = table.field(key).filter(|field| field.read::<f64>().ok() != Some(usual)) {
                        self.lose(format!("a player's own `{key}`"), field);
                    }
                }
                (Kind::Player, &["class", "toward", "height", "speed", "jump", "fov"])
            }
            "trigger" => {
                let kind = Kind::Trigger {
                    size: self.size(table)?,
                    watch: DVec3::ZERO,
                    is_once: table.value::<bool>("once")?,
                };
                (kind, &["class", "size", "watch", "once", "actions"])
            }
            "shake" => (Kind::Shake { amplitude: table.get("amplitude")?.unwrap_or(0.1) }, &["class", "amplitude"]),
            "fade" => (Kind::Fade, &["class"]),
            _ => {
                self.lose("entities other than player, trigger, shake and fade", class);
                return Ok(None);
            }
        };
        self.keep_only(table, kept);
        Ok(Some(kind))
    }

    /// The record that a field names, if it can be a link's target.
    fn target(&mut self, name: Field<'a>) -> Result<Option<usize>> {
        let target = self.names.get(name.text()?).copied().filter(|&index| self.records[index].takes_links());
        if self.shared_names.contains(name.text()?) {
            self.lose("a link to a light or to pixel art", name);
        } else if target.is_none() {
            self.lose("a link to what it has no record for", name);
        }
        Ok(target)
    }

    fn link_triggers(&mut self) -> Result<()> {
        let mut centers = HashSet::new();
        for (trigger, table) in std::mem::take(&mut self.triggers) {
            let watched = match table.field("watch") {
                Some(name) if name.is_text() => self.target(name)?.map(|index| self.records[index].center),
                _ => self.point(table, "watch")?,
            };
            let offset: DVec3 = hint(table, "watch_offset")?.unwrap_or_default();
            let actions = table.each("actions")?;
            let Record { kind, center, .. } = &mut self.records[trigger];
            if let (Kind::Trigger { watch, .. }, Some(watched)) = (kind, watched.map(|watched| watched + offset)) {
                // Zero would mean the player.
                *watch = if watched == DVec3::ZERO { DVec3::X * 1e-6 } else { watched };
            }
            // A link names its trigger by its centre.
            while !centers.insert(place_key(*center)) && !actions.is_empty() {
                center.x += 1e-5 * center.x.abs().max(1.0);
            }
            for action in actions {
                self.add_link(trigger, action.unchecked_table()?)?;
            }
        }
        Ok(())
    }

    fn add_link(&mut self, trigger: usize, table: Table<'a>) -> Result<()> {
        let verb = table.require("do")?;
        let Some(action) = ACTIONS.iter().position(|known| verb.node.as_text() == Some(known)) else {
            self.lose("actions other than its 7", verb);
            return Ok(());
        };
        if let Some(target) = self.target(table.require("target")?)? {
            let (goal, speed) = (self.point(table, "to")?.unwrap_or_default(), table.get("speed")?.unwrap_or(1.0));
            self.records[target].links.push(Link { trigger, action, goal, speed });
        }
        Ok(())
    }
}

/// Whether a box's `uv` says just this.
fn has_face_axes(table: Table<'_>, wanted: &[[&str; 3]]) -> bool {
    let Some(uv) = table.field("uv").and_then(|uv| uv.unchecked_table().ok()) else { return false };
    let matches = |&[face, u, v]: &[&str; 3]| {
        let axes = uv.field(face).and_then(|axes| axes.list().ok()).unwrap_or_default();
        axes.iter().map(|axis| axis.node.as_text()).eq([Some(u), Some(v)])
    };
    uv.fields().count() == wanted.len() && wanted.iter().all(matches)
}
