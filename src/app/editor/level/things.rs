//! What can be picked: each table that places something, and each place that a trigger sends something to.

use glam::{Affine3A, DQuat, DVec3, Vec2, Vec3};

use super::text_map::WrittenMap;
use crate::app::editor::art::Asset;
use crate::app::editor::document::Document;
use crate::app::editor::names::THING_KINDS;
use crate::app::editor::source::{KeyPath, Node, Source};
use crate::formats::toml_writer::number;
use crate::level::schema::OBJECT_KINDS;
use crate::level::{Level, Up};
use crate::scene::{Bounds, Shape};

/// For what is not seen, or is hard to click: a character and a colour.
const ICONS: [(&str, char, u32); 17] = [
    ("light", '*', 0xffe060),
    ("flame", '^', 0xff9840),
    ("smoke", '~', 0xc0c0c8),
    ("storm", '!', 0xb0b8ff),
    ("fluid", 'U', 0x60b0ff),
    ("player", 'P', 0x70e070),
    ("trigger", 'T', 0xffa030),
    ("destination", '>', 0xffa030),
    ("joint", 'J', 0xb0e060),
    ("shake", 'S', 0xe080e0),
    ("fade", 'F', 0xe080e0),
    ("clip wall", '#', 0xff70b0),
    ("portal", 'O', 0x50e0e0),
    ("window", 'W', 0x50e0e0),
    ("camera", 'C', 0xe8e8e8),
    ("sky_camera", 'C', 0x50e0e0),
    ("entity", '?', 0xa0c0ff),
];

/// All in the level's coordinates, or on the canvas.
#[derive(Clone, Debug)]
pub struct Thing {
    pub key_path: KeyPath,
    /// Its table's name, an entity's class, or what a box serves as.
    pub kind: String,
    pub name: Option<String>,
    /// The key that places it, and its value. A sun has no place.
    pub key: &'static str,
    pub at: Option<DVec3>,
    pub rotation: DQuat,
    pub is_flat: bool,
    /// Whether it is an entity whose class is a kind.
    pub is_of_kind: bool,
    /// What takes a cube of side 1 at the origin to the box round it.
    pub frame: Option<Affine3A>,
    pub objects: Vec<usize>,
    pub icon: Option<(char, u32)>,
    /// The names that it acts on or leads to, or for a destination, of what goes there.
    pub links: Vec<String>,
    /// The way that it points, if it has one.
    pub heading: Option<Vec3>,
    /// In the text.
    pub span: std::ops::Range<usize>,
}

/// A turn by `rotate`, in either of its forms.
pub fn rotation_of(table: &Node) -> DQuat {
    let listed = table
        .get("rotate")
        .iter()
        .flat_map(|turns| &turns.children)
        .flat_map(|turn| &turn.children)
        .filter_map(|turn| Some(("xyz".find(&turn.key)?, turn.as_number()?)))
        .collect();
    let turns: Vec<_> =
        table.vector("rotate").map_or(listed, |degrees| degrees.to_array().into_iter().enumerate().collect());
    turns.into_iter().fold(DQuat::IDENTITY, |so_far, (axis, degrees)| {
        DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians()) * so_far
    })
}

pub fn frame_of(bounds: Bounds) -> Affine3A {
    Affine3A::from_translation(bounds.center()) * Affine3A::from_scale(bounds.size())
}

impl Thing {
    fn new(document: &Document, key_path: KeyPath, table: &Node, table_kind: &str) -> Self {
        let (source, level) = (document.source(), document.level());
        let shows = table.get("shows");
        let kind = match table_kind {
            "entity" => table.text("class").unwrap_or("entity"),
            _ if shows.is_some_and(|shows| shows.get("portal").is_some()) => "portal",
            _ if matches!(shows.and_then(Node::as_text), Some("sky" | "miniature")) => "window",
            _ if table.flag("visible") == Some(false) => "clip wall",
            other => other,
        };
        let key = match table_kind {
            "camera" => "eye",
            "destination" => "to",
            _ => "at",
        };
        // A game's point is on the canvas if the level is flat, and else two numbers are on the ground.
        let is_games = level.rules.is_some() && ["entity", "map", "trigger", "destination"].contains(&table_kind);
        let is_flat = if is_games { level.background.is_some() } else { table.pair(key).is_some() };
        let is_of_kind = table_kind == "entity" && source.vocabulary.behaviours.contains_key(kind);
        let of_two = match table.two_numbers(key) {
            Some(at) if is_flat => Some(at.round().extend(0.0)),
            Some(at) if level.up() == Up::Y => Some(DVec3::new(at.x, 0.0, at.y)),
            other => other.map(|at| at.extend(0.0)),
        };
        let has_origin = OBJECT_KINDS.contains(&table_kind) || table_kind == "map" || is_of_kind;
        let at = table.vector(key).or(of_two).or(has_origin.then_some(DVec3::ZERO));
        let icon = [kind, table_kind].into_iter().find_map(|kind| ICONS.iter().find(|icon| icon.0 == kind));
        let actions = source.tables(&key_path.join("actions"));
        let links = [table.text("target"), table.text("watch"), shows.and_then(|shows| shows.text("portal"))];
        let links = links
            .into_iter()
            .chain(["body", "to"].map(|end| table.text(end).filter(|_| table_kind == "joint")))
            .chain(actions.iter().map(|(_, action)| action.text("target")))
            .flatten()
            .map(str::to_owned);
        let cell = level.rules.as_ref().and_then(|rules| rules.maps.first()).filter(|_| table_kind == "trigger");
        let usual_size = cell.map_or(if is_flat && is_games { 8.0 } else { 1.0 }, |map| map.cell.into());
        let size = table.size().or((kind == "trigger").then_some(DVec3::splat(usual_size)));
        let size = size.filter(|_| ["entity", "trigger"].contains(&table_kind) && !is_of_kind);
        Self {
            kind: kind.to_owned(),
            name: table.text("name").map(str::to_owned),
            key,
            at,
            rotation: rotation_of(table),
            is_flat,
            is_of_kind,
            frame: size
                .zip(at)
                .map(|(size, at)| Affine3A::from_translation(at.as_vec3()) * Affine3A::from_scale(size.as_vec3())),
            objects: Vec::new(),
            icon: icon.map(|&(_, glyph, color)| (glyph, color)),
            links: links.collect(),
            heading: table
                .get("spot")
                .unwrap_or(table)
                .vector(if table_kind == "joint" { "axis" } else { "toward" })
                .or(table.vector("look_at").zip(at).map(|(to, eye)| to - eye))
                .and_then(|way| way.as_vec3().try_normalize()),
            span: table.span.start..table.end(),
            key_path,
        }
    }

    pub fn table_kind(&self) -> &str {
        if self.key == "to" { "destination" } else { &self.key_path.0[0] }
    }

    pub fn label(&self) -> String {
        let name = self.name.as_ref().or(self.links.first().filter(|_| self.key == "to"));
        name.map_or(self.kind.clone(), |name| format!("{name} ({})", self.kind))
    }

    pub fn coordinates(&self) -> String {
        let coordinates = self.at.iter().flat_map(|at| at.to_array()).take(if self.is_flat { 2 } else { 3 });
        coordinates.map(|coordinate| number((coordinate * 100.0).round() / 100.0)).collect::<Vec<_>>().join(" ")
    }

    /// Where its handles and its icon are.
    pub fn center(&self) -> Vec3 {
        let is_spread = self.frame.filter(|_| self.kind != "light" && self.kind != "flame");
        is_spread.map_or(self.at.unwrap_or_default().as_vec3(), |frame| frame.translation.into())
    }

    pub fn radius(&self) -> f32 {
        self.frame.map_or(0.0, |frame| (frame.matrix3.abs() * Vec3::ONE).length() / 2.0)
    }

    pub fn extent_along(&self, direction: DVec3) -> f64 {
        self.frame.map_or(0.0, |frame| (frame.matrix3.transpose() * direction.as_vec3()).abs().element_sum().into())
    }

    /// The drawing that a sprite shows, or that its kind's does; and that sprite.
    pub fn art(&self, source: &Source) -> Option<(Asset, KeyPath)> {
        let sprites =
            if self.is_of_kind { KeyPath::of(&["kinds", &self.kind, "sprite"]) } else { self.key_path.clone() };
        let is_sprite = self.is_of_kind || self.table_kind() == "sprite";
        let (sprite, table) = source.tables(&sprites).into_iter().next().filter(|_| is_sprite)?;
        let stencil = || table.get("stencil").map(|_| Asset::of_rows(source, sprite.join("stencil")));
        Some((table.text("figure").map(|name| Asset::Figure(name.to_owned())).or_else(stencil)?, sprite))
    }

    fn enclose(&mut self, bounds: Bounds) {
        let old = self.frame.map(|frame| Bounds {
            min: frame.transform_point3(Vec3::splat(-0.5)),
            max: frame.transform_point3(Vec3::splat(0.5)),
        });
        self.frame = Some(frame_of(old.map_or(bounds, |old| old.union(bounds))));
    }
}

/// In the order of the text.
#[derive(Default)]
pub struct Things {
    pub all: Vec<Thing>,
    /// That of the text. What an included file places has a higher id.
    length: usize,
}

impl Things {
    pub fn of(document: &Document) -> Self {
        let (source, level, mut all) = (document.source(), document.level(), Vec::new());
        for kind in THING_KINDS {
            for (key_path, table) in source.tables(&KeyPath::of(&[kind])) {
                let actions = source
                    .tables(&key_path.join("actions"))
                    .into_iter()
                    .filter(|(_, action)| action.vector("to").is_some() || action.pair("to").is_some());
                all.push(Thing::new(document, key_path, table, kind));
                all.extend(actions.map(|(key_path, action)| Thing::new(document, key_path, action, "destination")));
            }
        }
        all.sort_by_key(|thing| thing.span.start);
        let mut things = Self { all, length: source.text().len() };
        things.measure(level);
        things.measure_kinds(document);
        things
    }

    /// Gives each thing the box round what the level has made of it.
    fn measure(&mut self, level: &Level) {
        for (index, object) in level.objects().enumerate() {
            if let Some(thing) = self.with_id_mut(object.id) {
                thing.objects.push(index);
            }
        }
        for thing in &mut self.all {
            let objects: Vec<_> = thing.objects.iter().filter_map(|&index| level.object(index)).collect();
            match objects[..] {
                _ if thing.table_kind() == "map" => {
                    let bounds = objects.iter().filter_map(|object| object.rough_bounds()).reduce(Bounds::union);
                    thing.frame = bounds.map(frame_of);
                }
                [only] if matches!(only.shape, Shape::Disc) => {
                    thing.frame = Some(only.transform * Affine3A::from_scale(Vec3::new(1.0, 0.0, 1.0)))
                }
                [only] if !matches!(only.shape, Shape::Mesh(_)) => thing.frame = Some(only.transform),
                _ => objects.iter().filter_map(|object| object.bounds()).for_each(|bounds| thing.enclose(bounds)),
            }
        }
        for artwork in level.artworks() {
            if let Some((thing, bounds)) = self.with_id_mut(artwork.id()).zip(artwork.bounds(level.up())) {
                thing.enclose(bounds);
            }
        }
    }

    /// A map has the box round its cells too. An entity that has a look needs no icon.
    fn measure_kinds(&mut self, document: &Document) {
        let level = document.level();
        for map in WrittenMap::all(document) {
            let corners = [Vec2::ZERO, map.size.as_vec2()].map(|cells| level.up().to_level(map.point(cells)));
            if let Some((index, bounds)) = self.index_of(&map.key_path).zip(Bounds::around(corners)) {
                self.all[index].enclose(bounds);
            }
        }
        let Some(looks) = &level.placed_looks else { return };
        let objects = looks.objects().filter(|object| object.is_visible).map(|it| (it.id, it.rough_bounds()));
        for (id, bounds) in objects.chain(looks.artworks().map(|artwork| (artwork.id(), artwork.bounds(level.up())))) {
            if let Some((thing, bounds)) = self.with_id_mut(id).zip(bounds) {
                thing.enclose(bounds);
                thing.icon.take_if(|_| thing.kind != "player");
            }
        }
    }

    /// The box round the things, less those that dwarf the spread of the rest, such as a sea. `height` is the player's.
    pub fn core_bounds(&self, height: f32) -> Bounds {
        let placed = || self.all.iter().filter(|thing| thing.at.is_some() && !thing.is_flat);
        let around = |center: Vec3, half: Vec3| Bounds { min: center - half, max: center + half };
        let whole = |thing: &Thing| {
            around(thing.center(), thing.frame.map_or(Vec3::ZERO, |frame| frame.matrix3.abs() * Vec3::splat(0.5)))
        };
        let mut radii: Vec<_> = placed().map(Thing::radius).collect();
        radii.sort_by(f32::total_cmp);
        let largest = (3.0 * radii.get(radii.len() * 3 / 4).unwrap_or(&0.0)).max(6.0 * height);
        placed()
            .filter(|thing| thing.radius() <= largest || thing.table_kind() == "map")
            .map(whole)
            .reduce(Bounds::union)
            .unwrap_or(around(Vec3::ZERO, Vec3::splat(height)))
    }

    /// A level's objects have the offsets of their tables as ids.
    fn index_with_id(&self, id: u32) -> Option<usize> {
        self.all
            .partition_point(|thing| thing.span.start <= id as usize)
            .checked_sub(1)
            .filter(|_| (1..self.length).contains(&(id as usize)))
    }

    fn with_id_mut(&mut self, id: u32) -> Option<&mut Thing> {
        self.index_with_id(id).map(|index| &mut self.all[index])
    }

    pub fn with_id(&self, id: u32) -> Option<&Thing> {
        self.index_with_id(id).map(|index| &self.all[index])
    }

    pub fn written_at(&self, offset: usize) -> Option<&Thing> {
        self.all.iter().rev().find(|thing| thing.span.contains(&offset))
    }

    pub fn index_of(&self, key_path: &KeyPath) -> Option<usize> {
        self.all.iter().position(|thing| thing.key_path == *key_path)
    }

    pub fn at(&self, key_path: &KeyPath) -> Option<&Thing> {
        self.index_of(key_path).map(|index| &self.all[index])
    }

    pub fn named(&self, name: &str) -> Option<&Thing> {
        self.all.iter().find(|thing| thing.name.as_deref() == Some(name))
    }
}
