//! A map as the text of a level. Its entities keep their classes and keys, so the walker plays both alike.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::path::Path;

use glam::{DVec2, DVec3, Vec3};

use super::brush::{Solid, liquid_texture, presence_of, presence_of_patch, role_of_solid, solid_of, texture_axes};
use super::parse::{MapEntity, MapFace, MapPatch};
use super::rules::{self, RULES, WORLD_TRIGGERS};
use super::textures::{Role, Textures, VISIBILITY, liquid_of, role_of};
use crate::formats::io::files::Files;
use crate::formats::io::path::relative;
use crate::formats::mesh::batch::Presence;
use crate::formats::toml_writer::{
    self as toml_writer, Entries, inline_table, key, lines, list, number, numbers, quote, rounded,
};
use crate::level::geometry::{Alignment, ControlPoint, Face};
use crate::level::rules::STOCK_BEHAVIOURS;
use crate::level::schema::game::BODY;
use crate::level::{Entity, Level, Up, Value};
use crate::scene::{Bounds, Color, Environment, Light, Sky, Source};

pub(super) struct Writer<'a, 'w> {
    /// The map, as it has been read.
    pub level: &'w Level,
    pub textures: Textures<'a>,
    pub files: &'w mut Files,
    pub from: &'w Path,
    pub to: &'w Path,
}

fn entries<const N: usize>(pairs: [(&str, Option<String>); N]) -> Entries {
    pairs.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// With the digits that 32 bits have.
fn short(value: f32) -> String {
    number(rounded(value.into(), 7))
}

fn vector(vector: Vec3) -> String {
    list(vector.to_array().map(short))
}

fn hex(color: Color) -> String {
    let [red, green, blue] = color.to_srgb8();
    quote(&format!("#{red:02x}{green:02x}{blue:02x}"))
}

/// The middle of its base, where the origin of an entity's body is.
fn base_of(body: Bounds) -> Vec3 {
    body.center().with_z(body.min.z)
}

impl<'a> Writer<'a, '_> {
    /// `shifts` says how far each entity's brushes have been moved.
    pub fn write(mut self, sources: &[&'a MapEntity<'a>], shifts: &[Vec3], roles: &[rules::Role]) -> String {
        let (mut placed, mut textures) = (String::new(), BTreeSet::new());
        let role_of: HashMap<_, _> = roles.iter().map(|role| (role.index, role)).collect();
        let world = sources.iter().position(|source| source.class() == "worldspawn");
        for (index, entity) in self.level.entities.iter().enumerate() {
            let source = sources.get(index);
            // The level has its lights as tables of their own.
            if !entity.class.starts_with("light") || entity.properties.contains_key("targetname") {
                placed += &self.entity(entity, role_of.get(&index).copied(), !roles.is_empty());
            }
            if Some(index) == world && !roles.is_empty() {
                placed += WORLD_TRIGGERS;
            }
            if let Some(source) = source.filter(|source| source.is_part_of_world() || !source.is_absent()) {
                let name = entity.properties.get("model").filter(|_| !source.is_part_of_world());
                let at = (shifts[index] != Vec3::ZERO).then(|| vector(shifts[index]));
                let common = entries([("name", name.map(toml_writer::value)), ("at", at)]);
                placed += &self.brushes(source, &common, &mut textures);
            }
        }
        let mut text = format!("format = 1\nup = \"z\"\n{}", self.surroundings());
        textures.into_iter().for_each(|texture| text += &self.material(texture));
        if !roles.is_empty() {
            text += &format!("\n{RULES}");
            text.extend(
                rules::items_in(self.level, roles).map(|item| format!("\n{}", item.kind(base_of(item.body())))),
            );
        }
        text + &self.level.lights().map(light).collect::<String>() + &placed
    }

    fn surroundings(&self) -> String {
        let (environment, mut text) = (&self.level.environment, String::new());
        if let Sky::Gradient { zenith, horizon, ground } = environment.sky
            && environment.sky != Environment::default().sky
        {
            let colors = [("zenith", zenith), ("horizon", horizon), ("ground", ground)];
            text += &format!("\n[sky]\n{}", lines(&entries(colors.map(|(key, color)| (key, Some(hex(color)))))));
        }
        let intensity = environment.ambient_above.0.max_element();
        let [above, below] =
            [environment.ambient_above, environment.ambient_below].map(|it| hex(it * intensity.recip()));
        text + &format!("\n[ambient]\nintensity = {}\ncolor = {above}\nbelow = {below}\n", short(intensity))
    }

    /// A pixel is a unit, as it is in the map.
    fn material(&mut self, name: &'a str) -> String {
        let surface = self.textures.get(name, self.files);
        let (material, (file, size)) = (&surface.material.0, surface.picture.clone().unzip());
        let texture = file.zip(size).map(|(file, size)| {
            inline_table(&entries([
                ("file", Some(quote(&relative(&file, self.to)))),
                ("filter", Some(quote("nearest"))),
                ("repeat", (size.x != size.y).then(|| list(numbers([1.0, size.x / size.y])))),
            ]))
        });
        let keys = entries([
            ("color", texture.is_none().then(|| hex(material.color))),
            ("texture", texture),
            ("tile", Some(number(size.map_or(64.0, |size| size.x)))),
            ("cutout", material.cutout.filter(|_| !material.blends).map(short)),
            ("opacity", (material.opacity < 1.0).then(|| short(material.opacity))),
            ("unlit", material.unlit.then(|| "true".to_owned())),
        ]);
        format!("\n[materials.{}]\n{}", key(name), lines(&keys))
    }

    /// A key that a level would take for one of its own gets an underscore before it.
    fn entity(&self, entity: &Entity, role: Option<&rules::Role>, is_game: bool) -> String {
        let is_of_games = |key: &str| BODY.declared(key).is_some() || STOCK_BEHAVIOURS.iter().any(|it| it.name == key);
        let is_ours =
            |key: &str| ["class", "at", "name", "group", "console"].contains(&key) || is_game && is_of_games(key);
        let origin = entity.properties.get("origin").and_then(Value::as_text).and_then(|text| {
            let numbers: Option<Vec<f32>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
            Some(Vec3::from_array(numbers?.try_into().ok()?)).filter(|origin| origin.abs().max_element() < 1e9)
        });
        let body = role.and_then(|role| role.body);
        let at = origin.or(body.map(|_| Vec3::ZERO)).map(|origin| origin + body.map_or(Vec3::ZERO, base_of));
        // An item that is for another skill must not become one of the kind.
        let is_absent = is_game && role.is_none() && super::items::Item::of_class(&entity.class).is_some();
        let class = if is_absent { format!("_{}", entity.class) } else { entity.class.clone() };
        let mut keys = entries([
            ("class", Some(quote(&class))),
            ("at", at.map(vector)),
            ("size", body.map(|it| vector(it.size()))),
        ]);
        for (key, value) in entity.properties.iter().filter(|(key, _)| *key != "origin" || origin.is_none()) {
            let value = match value.as_text().filter(|_| key == "map" && entity.class == "trigger_changelevel") {
                Some(name) => quote(&self.next_level(name)),
                None => toml_writer::value(value),
            };
            let mut key = key.clone();
            while is_ours(&key) || keys.iter().any(|(taken, _)| *taken == key) {
                key.insert(0, '_');
            }
            keys.push((key, value));
        }
        format!("\n[[entity]]\n{}{}", lines(&keys), role.map_or(String::new(), |role| format!("{}\n", role.behaviour)))
    }

    /// The level of this name, if that map has been converted too; or else the map.
    fn next_level(&self, name: &str) -> String {
        let (level, map) =
            (self.to.with_file_name(format!("{name}.toml")), self.from.with_file_name(format!("{name}.map")));
        relative(if level.exists() || level == self.to { &level } else { &map }, self.to)
    }

    /// Adds the textures that they show to `used`.
    fn brushes(&mut self, owner: &'a MapEntity<'a>, common: &Entries, used: &mut BTreeSet<&'a str>) -> String {
        let mut text = String::new();
        for solid in owner.brushes.iter().filter_map(|brush| solid_of(brush).ok()) {
            let role = role_of_solid(&solid, owner);
            if let Some(presence) = presence_of(role, owner) {
                let _ = write!(text, "\n[[brush]]\n{}{}", lines(common), self.brush(&solid, role, presence, used));
            }
        }
        for MapPatch { texture, patch, .. } in &owner.patches {
            let Some((patch, presence)) = patch.as_ref().ok().zip(presence_of_patch(texture, owner)) else { continue };
            used.extend(presence.is_visible.then_some(*texture));
            let aspect =
                presence.is_visible.then(|| self.size_of(texture)).flatten().map_or(1.0, |size| size.y / size.x);
            let rows = |value: &dyn Fn(DVec3, DVec2) -> String| {
                let row = |row: &Vec<_>| list(row.iter().map(|it: &ControlPoint| value(it.position, it.uv)));
                Some(toml_writer::list_in_lines(patch.rows.iter().map(row)))
            };
            let keys = entries([
                ("material", presence.is_visible.then(|| quote(texture))),
                ("points", rows(&|position, _| list(numbers(position)))),
                ("uvs", rows(&|_, uv| list(numbers([uv.x, uv.y * aspect])))),
            ]);
            let _ = write!(text, "\n[[patch]]\n{}{}{}", lines(common), lines(&flags(presence)), lines(&keys));
        }
        text
    }

    fn size_of(&mut self, texture: &'a str) -> Option<DVec2> {
        self.textures.get(texture, self.files).picture.as_ref().map(|&(_, size)| size)
    }

    fn brush(&mut self, solid: &Solid<'a>, role: Role, presence: Presence, used: &mut BTreeSet<&'a str>) -> String {
        let is_shown = |face: &Face<&MapFace<'_>>| presence.is_visible && role_of(face.data.texture) != Role::Skip;
        let mut counts = BTreeMap::<_, usize>::new();
        solid
            .faces
            .iter()
            .filter(|face| is_shown(face))
            .for_each(|face| *counts.entry(face.data.texture).or_default() += 1);
        let wet = liquid_texture(solid).filter(|_| role == Role::Liquid);
        let usual = wet.or(counts.iter().max_by_key(|&(_, count)| count).map(|(&texture, _)| texture));
        used.extend(counts.into_keys().chain(usual));

        let mut faces = Vec::new();
        for face in &solid.faces {
            let mut keys = entries([
                ("plane", Some(toml_writer::plane(face.plane))),
                ("material", (is_shown(face) && Some(face.data.texture) != usual).then(|| quote(face.data.texture))),
                ("visible", (presence.is_visible && !is_shown(face)).then(|| "false".to_owned())),
            ]);
            if is_shown(face) {
                keys.extend(alignment(face, self.size_of(face.data.texture).map_or(64.0, |size| size.x)));
            }
            faces.push(inline_table(&keys));
        }
        let liquid = wet.and_then(liquid_of).map(|liquid| {
            let keys = [("density", liquid.density), ("drag", liquid.drag), ("visibility", VISIBILITY)];
            inline_table(&entries(keys.map(|(key, value)| (key, Some(short(value))))))
        });
        let flags = if liquid.is_some() { Vec::new() } else { flags(presence) };
        let keys =
            [("material", usual.map(quote)), ("liquid", liquid), ("faces", Some(toml_writer::list_in_lines(faces)))];
        lines(&flags) + &lines(&entries(keys))
    }
}

/// Those that are not as an object's defaults.
fn flags(Presence { is_visible, is_solid, casts_shadows }: Presence) -> Entries {
    let lacks = [("visible", !is_visible), ("solid", !is_solid), ("shadows", is_visible && !casts_shadows)];
    entries(lacks.map(|(key, is_off)| (key, is_off.then(|| "false".to_owned()))))
}

/// `width` is that of the texture, in pixels.
fn alignment(face: &Face<&MapFace<'_>>, width: f64) -> Entries {
    let (axes, usual) = (texture_axes(face), Alignment::usual_axes(face.plane.normal, Up::Z));
    let signs = DVec2::new(axes[0].dot(usual[0]), axes[1].dot(usual[1])).signum();
    let is_usual = [0, 1].iter().all(|&index| axes[index].abs_diff_eq(usual[index] * signs[index], 1e-9));
    let (scale, offset) = (face.data.scale * if is_usual { signs } else { DVec2::ONE }, face.data.offset / width);
    entries([
        ("offset", Some(list(numbers(offset)))),
        ("scale", (scale != DVec2::ONE).then(|| list(numbers(scale)))),
        ("axes", (!is_usual).then(|| list(axes.map(|axis| list(numbers(axis)))))),
    ])
}

fn light(light: &Light) -> String {
    let intensity = light.power.0.max_element();
    let (table, place) = match light.source {
        Source::Point { position } => ("light", ("at", Some(vector(position)))),
        Source::Sun { toward } => ("sun", ("toward", Some(vector(toward)))),
    };
    let spot = light.cone.map(|cone| {
        let softness = short((1.0 - cone.inner / cone.outer).clamp(0.0, 1.0));
        format!("{{ toward = {}, angle = {}, softness = {softness} }}", vector(cone.axis), short(cone.outer))
    });
    let keys = entries([
        place,
        ("color", Some(hex(light.power * intensity.max(f32::MIN_POSITIVE).recip()))),
        ("intensity", Some(short(intensity))),
        ("range", light.range.map(short)),
        ("limit", light.limit.map(short)),
        ("spot", spot),
        ("shadows", (!light.casts_shadows).then(|| "false".to_owned())),
    ]);
    format!("\n[[{table}]]\n{}", lines(&keys))
}
