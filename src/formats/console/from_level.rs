//! The records for a TOML level, and one warning that lists what they cannot hold.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DMat3, DVec2, DVec3, IVec3};

use super::cursor::leaves_folder;
use super::record::{
    ACTIONS, COLORS, Cuboid, FULL, Kind, Link, PLAYER, Record, SIDES, SMOKES, TINTS, Turn, face_axes, place_key,
};
use crate::formats::toml::fields::{Field, Result, Table};
use crate::formats::toml::{read_turns, read_up};
use crate::level::Up;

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
    /// Each trigger's index, and its table.
    triggers: Vec<(usize, Table<'a>)>,
    /// The first of each kind of thing that is lost.
    losses: BTreeMap<String, Field<'a>>,
}

/// What a map keeps of a material.
struct Look {
    color: usize,
    texture: Option<String>,
    repeat: DVec2,
    is_lit: bool,
}

/// The warning has the lines of what is lost if `names_lines`.
pub(super) fn records(top: &Table<'_>, names_lines: bool) -> Result<(Vec<Record>, Option<String>)> {
    let map_from_level = Up::LeftHandedZ.world_from_level().matrix3 * read_up(top)?.world_from_level().matrix3;
    let mut converter = Converter {
        map_from_level: glam::Mat3::from(map_from_level).as_dmat3(),
        materials: top.named("materials")?.into_iter().map(|field| (field.key, field)).collect(),
        records: Vec::new(),
        names: HashMap::new(),
        triggers: Vec::new(),
        losses: BTreeMap::new(),
    };
    converter.keep_only(top, &[&KINDS[..], &SETTINGS].concat());
    top.get("sky", |sky| converter.add_sky(&sky.open_table()?))?;
    for field in top.each_of(&[&KINDS[..], &["entity"]].concat())? {
        converter.add(field.open_table()?)?;
    }
    converter.wire_triggers()?;

    let mut losses: Vec<_> = converter.losses.iter().collect();
    losses.sort_by_key(|(_, field)| field.span.start);
    let named = losses.iter().take(MOST_LOSSES_NAMED).map(|&(what, field)| {
        if names_lines { format!("{what} (line {})", field.error("").line().unwrap_or(1)) } else { what.clone() }
    });
    let more = (losses.len() > MOST_LOSSES_NAMED)
        .then(|| format!("and {} more kinds of thing", losses.len() - MOST_LOSSES_NAMED));
    let list = named.chain(more).collect::<Vec<_>>().join(", ");
    Ok((converter.records, (!list.is_empty()).then(|| format!("a console map cannot hold {list}"))))
}

fn number(table: &Table<'_>, key: &str, usual: f64) -> Result<f64> {
    Ok(table.get(key, |field| field.exact())?.unwrap_or(usual))
}

fn flag(table: &Table<'_>, key: &str, usual: bool) -> Result<bool> {
    Ok(table.get(key, Field::flag)?.unwrap_or(usual))
}

/// One number for each axis, or one for them all.
fn per_axis<const N: usize>(table: &Table<'_>, key: &str, usual: f64) -> Result<[f64; N]> {
    let Some(field) = table.field(key) else { return Ok([usual; N]) };
    let numbers = if field.value.is_array() { field.list()? } else { vec![field.clone(); N] };
    let numbers = numbers.iter().map(Field::exact).collect::<Result<Vec<_>>>()?;
    numbers.try_into().map_err(|_| field.expected(&format!("one number, or a list of {N}")))
}

/// A key of the table's `console`.
fn hint<'a, T>(table: &Table<'a>, key: &str, read: impl FnOnce(Field<'a>) -> Result<T>) -> Result<Option<T>> {
    Ok(table.get("console", |hints| hints.open_table()?.get(key, read))?.flatten())
}

/// The index of the nearest of `colors`, and whether it is the very same.
fn nearest(field: Field<'_>, colors: &[u32]) -> Result<(usize, bool)> {
    let wanted = IVec3::from(field.color()?.to_srgb8().map(i32::from));
    let distance =
        |index: &usize| wanted.distance_squared((IVec3::splat(colors[*index] as i32) >> IVec3::new(16, 8, 0)) & 0xff);
    let index = (0..colors.len()).min_by_key(distance).unwrap_or(0);
    Ok((index, distance(&index) == 0))
}

impl<'a> Converter<'a> {
    fn lose(&mut self, what: impl Into<String>, field: &Field<'a>) {
        self.losses.entry(what.into()).or_insert_with(|| field.clone());
    }

    fn keep_only(&mut self, table: &Table<'a>, kept: &[&str]) {
        for field in
            table.fields().filter(|field| !kept.contains(&field.key) && !["at", "name", "console"].contains(&field.key))
        {
            let owner =
                if KINDS.contains(&table.whole.key) { format!(" on a {}", table.whole.key) } else { String::new() };
            self.lose(crate::formats::error::quoted(field.key) + &owner, &field);
        }
    }

    fn point(&self, table: &Table<'_>, key: &str) -> Result<Option<DVec3>> {
        table.get(key, |field| Ok(self.map_from_level * field.exact_vector()?))
    }

    fn size(&self, table: &Table<'_>) -> Result<DVec3> {
        Ok((self.map_from_level * DVec3::from(per_axis(table, "size", 1.0)?)).abs())
    }

    fn turns(&self, table: &Table<'_>) -> Result<Vec<Turn>> {
        let turn = |(axis, degrees): (usize, f64)| {
            let axis = self.map_from_level.col(axis) * self.map_from_level.determinant();
            Turn::from_true_degrees(axis.abs().max_position(), degrees * axis.element_sum())
        };
        Ok(read_turns(table)?.into_iter().map(turn).collect())
    }

    fn color(&mut self, field: Field<'a>) -> Result<usize> {
        let (index, is_exact) = nearest(field.clone(), &COLORS)?;
        if !is_exact {
            self.lose("colours other than its 15", &field);
        }
        Ok(index + 1)
    }

    /// The name in a field, if a map can hold it.
    fn file(&mut self, field: &Field<'a>) -> Option<String> {
        let is_plain =
            |name: &&str| name.len() <= 255 && !name.contains([';', ':', '\n', '\r']) && !leaves_folder(name);
        let name = field.value.as_str().filter(is_plain);
        if !name.is_some_and(|name| name.to_lowercase().ends_with(".bmp") || !name.contains('.')) {
            self.lose("pictures other than BMP files within its folder", field);
        }
        name.map(str::to_owned)
    }

    fn look(&mut self, table: &Table<'a>) -> Result<Look> {
        let under_texture = hint(table, "color", |field| field.count(1, 15))?.map_or(WHITE, |color| color as usize);
        let mut look = Look { color: under_texture, texture: None, repeat: DVec2::ZERO, is_lit: true };
        let Some(material) = table.field("material") else {
            return Ok(Look { color: table.get("color", |field| self.color(field))?.unwrap_or(WHITE), ..look });
        };
        let material =
            material.value.as_str().and_then(|name| self.materials.get(name)).unwrap_or(&material).open_table()?;
        self.keep_only(&material, &["color", "texture", "unlit", "relief", "cutout"]);
        look.color = material.get("color", |field| self.color(field))?.unwrap_or(look.color);
        look.is_lit = !flag(&material, "unlit", false)?;
        match material.field("texture") {
            Some(texture) if texture.value.is_table() => {
                let texture = texture.open_table()?;
                self.keep_only(&texture, &["file", "repeat"]);
                look.texture = texture.field("file").and_then(|file| self.file(&file));
                look.repeat = per_axis(&texture, "repeat", 1.0)?.into();
            }
            Some(file) => (look.texture, look.repeat) = (self.file(&file), DVec2::ONE),
            None => {}
        }
        Ok(look)
    }

    fn add_sky(&mut self, sky: &Table<'a>) -> Result<()> {
        self.keep_only(sky, &[&SIDES[..], &["color"]].concat());
        for (side, name) in SIDES.iter().enumerate() {
            let Some(face) = sky.field(name).or(sky.field("color")) else { continue };
            let (color, texture) = if face.value.is_table() {
                let table = face.open_table()?;
                let color = table.get("color", |field| self.color(field))?;
                let color = color.or(hint(&table, "color", |field| field.count(1, 15))?.map(|color| color as usize));
                (color, table.field("file").and_then(|file| self.file(&file)))
            } else if face.value.as_str().is_some_and(|text| !text.starts_with('#')) {
                (None, self.file(&face))
            } else {
                (Some(self.color(face)?), None)
            };
            self.records.push(Record::new(Kind::Skybox { color: color.unwrap_or(WHITE), texture, side }, DVec3::ZERO));
        }
        Ok(())
    }

    fn add(&mut self, table: Table<'a>) -> Result<()> {
        if let Some(at) = table.field("at").filter(|at| at.list().is_ok_and(|numbers| numbers.len() == 2)) {
            self.lose("art on the canvas", &at);
            return Ok(());
        }
        let kind = match table.whole.key {
            "box" | "dome" => self.cuboid(&table)?,
            "pyramid" | "frustum" => Some(self.pyramid(&table)?),
            "model" => self.model(&table)?,
            "light" => Some((self.light(&table)?, false)),
            "flame" => {
                self.keep_only(
                    &table,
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
                Some((Kind::Fire, flag(&table, "lit", false)?))
            }
            "sprite" => self.sprite(&table)?,
            "smoke" => Some((self.smoke(&table)?, false)),
            "sky_camera" => Some((Kind::SkyCamera, false)),
            _ => self.entity(&table)?.map(|kind| (kind, false)),
        };
        let Some((kind, is_lit)) = kind else { return Ok(()) };
        let mut record = Record::new(kind, self.point(&table, "at")?.unwrap_or_default());
        if is_lit {
            let probe = hint(&table, "probe", |field| field.exact_vector())?.filter(|probe| *probe != DVec3::ZERO);
            record = probe.map_or(record.clone().lit(), |probe| Record { probe, ..record });
        }
        self.names.extend(table.get("name", |name| name.text())?.map(|name| (name, self.records.len())));
        if matches!(record.kind, Kind::Trigger { .. }) {
            self.triggers.push((self.records.len(), table));
        }
        self.records.push(record);
        Ok(())
    }

    fn cuboid(&mut self, table: &Table<'a>) -> Result<Option<(Kind, bool)>> {
        let (size, is_solid) = (self.size(table)?, flag(table, "solid", true)?);
        let bare = match table.field("shows").and_then(|shows| shows.value.as_str()) {
            Some("sky") => Some(Kind::AreaPortal { size }),
            Some("miniature") => {
                let turns = table.get("console", |hints| self.turns(&hints.open_table()?))?.unwrap_or_default();
                Some(Kind::VolumeSkybox { size, turn: turns.first().copied() })
            }
            _ if flag(table, "visible", true)? => None,
            _ if is_solid => Some(Kind::ClipWall { size }),
            _ => {
                self.lose("what is neither visible nor solid", &table.whole);
                return Ok(None);
            }
        };
        if let Some(kind) = bare {
            self.keep_only(table, &["size", "shows", "visible"]);
            return Ok(Some((kind, false)));
        }

        self.keep_only(table, &["size", "rotate", "within", "solid", "visible", "material", "color", "uv"]);
        let (Look { color, texture, repeat, is_lit }, turns) = (self.look(table)?, self.turns(table)?);
        let (turn, is_dome) = (turns.first().copied(), table.whole.key == "dome");
        if turns.len() > 1 {
            self.lose("a box turned about two axes", &table.require("rotate", Ok)?);
        }
        if texture.is_some() && !is_dome && !has_face_axes(table, face_axes(turn)) {
            self.lose("which way a texture lies on some faces", &table.whole);
        }
        let corner = |corner: &Field<'_>| Ok(self.map_from_level * corner.exact_vector()?);
        let within: Vec<_> =
            table.get("within", |field| field.list()?.iter().map(corner).collect())?.unwrap_or_default();
        let dome = is_dome.then(|| if let [a, b] = within[..] { [a.min(b), a.max(b)] } else { Default::default() });
        Ok(Some((Kind::Box(Cuboid { size, turn, color, dome, texture, repeat, is_solid }), is_lit)))
    }

    fn pyramid(&mut self, table: &Table<'a>) -> Result<(Kind, bool)> {
        self.keep_only(table, &["size", "top", "material", "color"]);
        let (size, look) = (self.size(table)?, self.look(table)?);
        if look.texture.is_some() {
            self.lose("a texture on a pyramid", &table.whole);
        }
        let top = DVec2::from(per_axis(table, "top", 0.0)?) * size.truncate();
        Ok((Kind::Pyramid { size, top, color: look.color }, look.is_lit))
    }

    fn model(&mut self, table: &Table<'a>) -> Result<Option<(Kind, bool)>> {
        self.keep_only(
            table,
            &["file", "frames", "scale", "rotate", "upright", "centered", "unlit", "solid", "shadows"],
        );
        let file = table.require("file", Ok)?;
        let ending = if table.field("frames").is_some() { "####.obj" } else { ".obj" };
        let name = file.text()?.strip_prefix("Models/").and_then(|name| name.strip_suffix(ending));
        let Some(name) = name
            .filter(|name| name.len() <= 255 && !name.contains([';', ':', '{', '\n', '\r']) && !leaves_folder(name))
        else {
            self.lose("models other than Models/NAME.obj", &file);
            return Ok(None);
        };
        let scale: [_; 3] = per_axis(table, "scale", 1.0)?;
        let is_as_in_a_map =
            !flag(table, "upright", true)? && flag(table, "centered", false)? && self.map_from_level == DMat3::IDENTITY;
        if !is_as_in_a_map || scale != [scale[0]; 3] {
            self.lose("a model that is stood upright, stretched or not centred", &table.whole);
        }
        let reference = hint(table, "reference", |field| field.exact())?.unwrap_or(0.0);
        let kind = Kind::Model { name: name.to_owned(), reference, grow: scale[0] - 1.0, turns: self.turns(table)? };
        Ok(Some((kind, !flag(table, "unlit", false)?)))
    }

    fn light(&mut self, table: &Table<'a>) -> Result<Kind> {
        self.keep_only(table, &["intensity", "limit", "color", "tint", "halo"]);
        let nearest_in = |key, column: usize| table.get(key, |field| nearest(field, &TINTS.map(|tint| tint[column])));
        let (tint, is_exact) = nearest_in("tint", 0)?.or(nearest_in("color", 1)?).unwrap_or((0, true));
        if !is_exact {
            self.lose("lights of other colours than its 4", &table.whole);
        }
        Ok(Kind::Light { power: (FULL * number(table, "intensity", 10.0)?).min(1e12), tint })
    }

    fn sprite(&mut self, table: &Table<'a>) -> Result<Option<(Kind, bool)>> {
        let Some(texture) = table.field("picture").and_then(|picture| self.file(&picture)) else {
            self.lose("a sprite that is not a picture file", &table.whole);
            return Ok(None);
        };
        self.keep_only(table, &["picture", "radius", "flip", "additive", "clear", "facing", "lit", "shadows"]);
        let fixed = table
            .field("facing")
            .filter(|facing| facing.value.is_array())
            .map(|facing| facing.exact_vector())
            .transpose()?;
        let normal =
            fixed.map(|normal| self.map_from_level * normal).or(hint(table, "normal", |field| field.exact_vector())?);
        let (radius, is_additive) = (number(table, "radius", 1.0)?, flag(table, "additive", false)?);
        let kind = Kind::Sprite {
            radius,
            texture,
            normal: normal.unwrap_or(DVec3::X),
            is_facing: fixed.is_none(),
            is_additive,
        };
        Ok(Some((kind, flag(table, "lit", true)?)))
    }

    fn smoke(&mut self, table: &Table<'a>) -> Result<Kind> {
        self.keep_only(table, &["rise", "spread", "color", "picture", "frames", "clear"]);
        let picture = table.field("picture").and_then(|picture| picture.value.as_str()).unwrap_or_default();
        let named = (0..SMOKES.len()).find(|palette| picture.contains(&format!("SmokeStackFallback{palette}")));
        let palette =
            named.or(table.get("color", |field| nearest(field, &SMOKES))?.map(|(index, _)| index)).unwrap_or(0);
        let offset = self.point(table, "rise")?.unwrap_or(3.0 * DVec3::Z);
        Ok(Kind::Particles { offset, radius: number(table, "spread", 1.0)?, palette })
    }

    fn entity(&mut self, table: &Table<'a>) -> Result<Option<Kind>> {
        let class = table.require("class", Ok)?;
        let (kind, kept): (_, &[_]) = match class.text()? {
            "player" => {
                for (key, usual) in PLAYER {
                    if let Some(field) = table.field(key).filter(|field| field.exact().ok() != Some(usual)) {
                        self.lose(format!("a player's own `{key}`"), &field);
                    }
                }
                (Kind::Player, &["class", "toward", "height", "speed", "jump", "fov"])
            }
            "trigger" => {
                let kind =
                    Kind::Trigger { size: self.size(table)?, watch: DVec3::ZERO, is_once: flag(table, "once", false)? };
                (kind, &["class", "size", "watch", "once", "actions"])
            }
            "shake" => (Kind::Shake { amplitude: number(table, "amplitude", 0.1)? }, &["class", "amplitude"]),
            "fade" => (Kind::Fade, &["class"]),
            _ => {
                self.lose("entities other than player, trigger, shake and fade", &class);
                return Ok(None);
            }
        };
        self.keep_only(table, kept);
        Ok(Some(kind))
    }

    /// The record that a field names, if it can be a link's target.
    fn target(&mut self, name: &Field<'a>) -> Result<Option<usize>> {
        let target = self.names.get(name.text()?).copied().filter(|&index| self.records[index].takes_links());
        if target.is_none() {
            self.lose("a link to what it has no record for", name);
        }
        Ok(target)
    }

    fn wire_triggers(&mut self) -> Result<()> {
        let mut centers = HashSet::new();
        for (trigger, table) in std::mem::take(&mut self.triggers) {
            let watched = match table.field("watch") {
                Some(name) if name.value.is_str() => self.target(&name)?.map(|index| self.records[index].center),
                _ => self.point(&table, "watch")?,
            };
            let offset = hint(&table, "watch_offset", |field| field.exact_vector())?.unwrap_or_default();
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
                self.add_link(trigger, &action.open_table()?)?;
            }
        }
        Ok(())
    }

    fn add_link(&mut self, trigger: usize, table: &Table<'a>) -> Result<()> {
        let verb = table.require("do", Ok)?;
        let Some(action) = ACTIONS.iter().position(|known| verb.value.as_str() == Some(known)) else {
            self.lose("actions other than its 7", &verb);
            return Ok(());
        };
        if let Some(target) = self.target(&table.require("target", Ok)?)? {
            let (goal, speed) = (self.point(table, "to")?.unwrap_or_default(), number(table, "speed", 1.0)?);
            self.records[target].links.push(Link { trigger, action, goal, speed });
        }
        Ok(())
    }
}

/// Whether a box's `uv` says just this.
fn has_face_axes(table: &Table<'_>, wanted: &[[&str; 3]]) -> bool {
    let Some(uv) = table.field("uv").and_then(|uv| uv.open_table().ok()) else { return false };
    let matches = |&[face, u, v]: &[&str; 3]| {
        let axes = uv.field(face).and_then(|axes| axes.list().ok()).unwrap_or_default();
        axes.iter().map(|axis| axis.value.as_str()).eq([Some(u), Some(v)])
    };
    uv.fields().count() == wanted.len() && wanted.iter().all(matches)
}
