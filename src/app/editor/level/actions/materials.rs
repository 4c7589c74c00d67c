//! Painting materials, and aligning textures.

use std::sync::LazyLock;

use glam::{DVec2, Vec3};

use super::clipboard::counted;
use crate::app::editor::document::{Document, Feedback};
use crate::app::editor::level::LevelEditor;
use crate::app::editor::level::gizmo::Tool;
use crate::app::editor::level::subject::Reshaped;
use crate::app::editor::shapes::{Cage, ElementKind, Retexture, Shape, replace_brush};
use crate::app::editor::source::{KeyPath, Node, Source, Text};
use crate::formats::toml_writer::quote;
use crate::level::geometry::Face;
use crate::level::schema::OBJECT_KINDS;

/// Those that any level can be given.
pub fn stock() -> &'static [Node] {
    static STOCK: LazyLock<Text> =
        LazyLock::new(|| Text::parse(include_str!("materials.toml").to_owned()).expect("it is tested"));
    &STOCK.root.children
}

impl LevelEditor {
    /// Changes each picked face, in one step. A box becomes a brush first.
    fn change_faces(
        &mut self,
        document: &mut Document,
        what: &str,
        first: impl FnOnce(&mut Source) -> Result<(), String>,
        change: impl Fn(&mut Source, &KeyPath, &Face<Option<usize>>) -> Result<(), String>,
    ) -> Result<(), String> {
        let ((cage, faces), mut key_path) =
            self.picked_elements(document).zip(self.selection.clone()).ok_or("it is gone")?;
        let Shape::Brush(solid) = &cage.shape else {
            return Err("only a brush has a material for each face".to_owned());
        };
        document.edit(what, |source| {
            first(source)?;
            if key_path.0[0] == "box" {
                key_path = replace_brush(source, &key_path, solid)?;
            }
            let cage = source.get(&key_path).and_then(|table| Cage::of(table, "brush", source.vocabulary.up));
            let Some(Shape::Brush(solid)) = cage.map(|cage| cage.shape) else { return Err("it is gone".to_owned()) };
            faces.iter().try_for_each(|face| change(source, &key_path, &solid.faces[face.index]))
        })?;
        self.take_reshaped(Some(Reshaped { key_path, places: faces.iter().map(|face| face.at).collect() }), document);
        Ok(())
    }

    fn picks_faces(&self) -> bool {
        self.reshaping.as_ref().is_some_and(|it| it.kind == ElementKind::Face)
            && self.selected().is_some_and(|it| it.is_brush_or_box())
    }

    pub fn can_be_painted(&self) -> bool {
        self.picked.iter().any(|thing| OBJECT_KINDS.contains(&thing.table_kind()))
    }

    /// Gives a material to the picked faces or things, under a `key` such as `material`. A stock one is added to the level.
    pub fn paint(&mut self, document: &mut Document, name: &str, key: &str) -> Feedback {
        let new = stock().iter().find(|it| it.key == name && !document.level().materials.contains_key(name));
        let define = |source: &mut Source| {
            new.map_or(Ok(()), |table| source.define(&KeyPath::of(&["materials", name]), &table.entries_in_lines()))
        };
        if self.picks_faces() {
            self.change_faces(document, "painting", define, |source, brush, face| {
                source.set(&brush.join("faces").join(face.data.unwrap_or(0)).join("material"), &quote(name))
            })?;
        } else {
            document.edit(&format!("painting {}", counted(&self.picked)), |source| {
                define(source)?;
                for thing in self.picked.iter().filter(|thing| OBJECT_KINDS.contains(&thing.table_kind())) {
                    let faces =
                        source.tables(&thing.key_path.join("faces")).into_iter().map(|(face, _)| face.join("material"));
                    let mut others: Vec<_> = faces.collect();
                    others.extend((key == "material").then(|| thing.key_path.join("color")));
                    source.set(&thing.key_path.join(key), &quote(name))?;
                    others.retain(|other| source.get(other).is_some());
                    others.iter().try_for_each(|other| source.remove(other))?;
                }
                Ok(())
            })?;
        }
        self.material = Some(name.to_owned());
        Ok(None)
    }

    /// Has the tools act on the textures of faces; or stops that.
    pub fn align(&mut self, document: &Document) -> Feedback {
        if !self.selected().is_some_and(|thing| thing.is_brush_or_box()) {
            return Err("pick a brush or a box, to align the textures of its faces".to_owned());
        }
        if !self.picks_faces() {
            self.reshaping = None;
            self.reshape(document)?;
        }
        self.reshaping.iter_mut().for_each(|reshaping| reshaping.aligns ^= true);
        self.tool = Tool::Move;
        Ok(None)
    }

    pub(in super::super) fn nudge_texture(&mut self, way: Vec3, document: &mut Document) -> Feedback {
        let (way, is_coarse) = (way.as_dvec3(), self.grid.is_on);
        let change = match self.tool {
            Tool::Move => Retexture::Shift(DVec2::new(way.x, -way.y - way.z) / if is_coarse { 8.0 } else { 64.0 }),
            Tool::Rotate => Retexture::Turn(way.element_sum() * if is_coarse { 15.0 } else { 1.0 }),
            Tool::Resize => {
                Retexture::Scale((way.truncate() + way.z).map(|it| (it / if is_coarse { 2.0 } else { 16.0 }).exp2()))
            }
        };
        self.retexture(document, change)
    }

    pub(in super::super) fn retexture(&mut self, document: &mut Document, change: Retexture) -> Feedback {
        let base = document.base().clone();
        let apply =
            |source: &mut Source, brush: &KeyPath, face: &_| change.apply(source, brush, face, &base.loaded.level);
        self.change_faces(document, "aligning", |_| Ok(()), apply).map(|()| None)
    }
}
