//! A thing that can be picked: a table that places something, or a place that a trigger sends something to.

use glam::{Affine3A, DQuat, DVec3, Vec3};

use crate::app::editor::art::Asset;
use crate::app::editor::document::Document;
use crate::app::editor::shapes::{Cage, rotation_of};
use crate::app::editor::source::{KeyPath, Node, Source};
use crate::formats::toml_writer::number;
use crate::level::Up;
use crate::level::schema::OBJECT_KINDS;
use crate::scene::{Bounds, Object, Shape};

/// For what is not seen, or is hard to click: a character and a colour.
const ICONS: [(&str, char, u32); 18] = [
    ("light", '*', 0xffe060),
    ("flame", '^', 0xff9840),
    ("smoke", '~', 0xc0c0c8),
    ("storm", '!', 0xb0b8ff),
    ("fluid", 'U', 0x60b0ff),
    ("player", 'P', 0x70e070),
    ("trigger", 'T', 0xffa030),
    ("destination", '>', 0xffa030),
    ("curve", '/', 0x60e0c0),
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
    /// Things that have the same are picked together.
    pub group: Option<String>,
    /// The key that places it, and its value. A sun has no place.
    pub key: &'static str,
    pub at: Option<DVec3>,
    pub rotation: DQuat,
    pub is_flat: bool,
    /// Whether it is an entity whose class is a kind.
    pub is_of_kind: bool,
    /// What takes a cube of side 1 at the origin to the box round it.
    pub frame: Option<Affine3A>,
    /// Lines that show its shape better than that box does.
    pub outline: Vec<[Vec3; 2]>,
    pub icon: Option<(char, u32)>,
    /// The names that it acts on or leads to, or for a destination, of what goes there.
    pub links: Vec<String>,
    /// The way that it points, if it has one.
    pub heading: Option<Vec3>,
    /// The id of its objects.
    pub id: u32,
}

pub fn frame_of(bounds: Bounds) -> Affine3A {
    Affine3A::from_translation(bounds.center()) * Affine3A::from_scale(bounds.size())
}

impl Thing {
    /// It has yet to be [measured](Self::measure).
    pub(super) fn new(document: &Document, key_path: KeyPath, table: &Node, table_kind: &str, id: u32) -> Self {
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
        let has_origin = OBJECT_KINDS.contains(&table_kind) || ["map", "curve"].contains(&table_kind) || is_of_kind;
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
        let cage = ["brush", "room", "patch", "curve"]
            .contains(&table_kind)
            .then(|| Cage::of(table, table_kind, level.up()))
            .flatten();
        // Brushes that have one name are one object.
        let batch =
            table.text("name").filter(|_| cage.is_some() && table_kind != "curve").map(|name| format!("\0{name}"));
        Self {
            group: table.text("group").map(str::to_owned).or(batch),
            outline: cage.iter().flat_map(Cage::outline).map(|ends| ends.map(|end| end.as_vec3())).collect(),
            id,
            kind: kind.to_owned(),
            name: table.text("name").map(str::to_owned),
            key,
            at,
            rotation: rotation_of(table),
            is_flat,
            is_of_kind,
            frame: size
                .zip(at)
                .map(|(size, at)| Affine3A::from_translation(at.as_vec3()) * Affine3A::from_scale(size.as_vec3()))
                .or(cage.as_ref().and_then(Cage::frame)),
            icon: icon.map(|&(_, glyph, color)| (glyph, color)),
            links: links.collect(),
            heading: table
                .get("spot")
                .unwrap_or(table)
                .vector(if table_kind == "joint" { "axis" } else { "toward" })
                .or(table.vector("look_at").zip(at).map(|(to, eye)| to - eye))
                .and_then(|way| way.as_vec3().try_normalize()),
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

    /// Its `at`; or its middle, if it is written in the level's coordinates, as a converted map's brushes are.
    pub fn whereabouts(&self) -> String {
        let at = self.at.map(|at| {
            if at == DVec3::ZERO && self.center().length() > self.radius() { self.center().as_dvec3() } else { at }
        });
        let coordinates = at.iter().flat_map(|at| at.to_array()).take(if self.is_flat { 2 } else { 3 });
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

    /// The box round it, along the level's axes.
    pub fn bounds(&self) -> Bounds {
        let half = self.frame.map_or(Vec3::ZERO, |frame| frame.matrix3.abs() * Vec3::splat(0.5));
        Bounds { min: self.center() - half, max: self.center() + half }
    }

    pub fn is_brush_or_box(&self) -> bool {
        ["brush", "box"].contains(&self.table_kind())
    }

    /// Whether its objects may be batched with others'.
    pub fn is_brushwork(&self) -> bool {
        ["brush", "room", "patch"].contains(&self.table_kind())
    }

    /// Gives it the box round the objects that have been made of it.
    pub(super) fn measure(&mut self, objects: &[&Object]) {
        match objects {
            _ if self.is_brushwork() => {}
            _ if self.table_kind() == "map" => {
                self.frame =
                    objects.iter().filter_map(|object| object.rough_bounds()).reduce(Bounds::union).map(frame_of);
            }
            [only] if matches!(only.shape, Shape::Disc) => {
                self.frame = Some(only.transform * Affine3A::from_scale(Vec3::new(1.0, 0.0, 1.0)))
            }
            [only] if !matches!(only.shape, Shape::Mesh(_)) => self.frame = Some(only.transform),
            _ => objects.iter().filter_map(|object| object.bounds()).for_each(|bounds| self.enclose(bounds)),
        }
    }

    pub(super) fn enclose(&mut self, bounds: Bounds) {
        let old = self.frame.map(|frame| Bounds {
            min: frame.transform_point3(Vec3::splat(-0.5)),
            max: frame.transform_point3(Vec3::splat(0.5)),
        });
        self.frame = Some(frame_of(old.map_or(bounds, |old| old.union(bounds))));
    }
}
