//! Constructive solid geometry: clipping, hollowing and subtracting. A box that is carved becomes a brush.

use std::rc::Rc;

use super::clipboard::counted;
use crate::app::editor::document::{Document, Feedback};
use crate::app::editor::level::LevelEditor;
use crate::app::editor::level::things::Thing;
use crate::app::editor::names::forget_names;
use crate::app::editor::shapes::{Cage, Shape, Solid, replace_brush, set_beside};
use crate::app::editor::source::{KeyPath, Source};
use crate::formats::toml_writer::number;
use crate::level::geometry::Plane;

/// What is left of a clip.
#[derive(Clone, Copy)]
pub enum Kept {
    Both,
    Behind,
    Before,
}

/// A brush in its own space, and what takes the level's coordinates there.
fn solid_of(source: &Source, thing: &Thing) -> Option<(Solid, glam::DAffine3)> {
    let cage = Cage::of(source.get(&thing.key_path)?, thing.table_kind(), source.vocabulary.up)?;
    if let Shape::Brush(solid) = cage.shape { Some((solid, cage.place.inverse())) } else { None }
}

/// Puts pieces in the place of each thing. They are in the order of the text. Returns the key paths of the first's pieces.
fn carve(source: &mut Source, carved: &[(Rc<Thing>, Vec<Solid>)]) -> Result<Vec<KeyPath>, String> {
    let mut key_paths = Vec::new();
    // From the last, so that the key paths of the others hold.
    for (thing, pieces) in carved.iter().rev() {
        let old = source.get(&thing.key_path).ok_or("it is gone")?.clone();
        key_paths = match pieces.first() {
            Some(first) => vec![replace_brush(source, &thing.key_path, first)?],
            None => source.remove(&thing.key_path).map(|()| Vec::new())?,
        };
        for piece in pieces.iter().skip(1) {
            key_paths.push(set_beside(source, &old, piece)?);
        }
    }
    let gone = carved.iter().filter(|(_, pieces)| pieces.is_empty());
    forget_names(source, gone.filter_map(|(thing, _)| thing.name.as_deref())).map(|_| key_paths)
}

impl LevelEditor {
    /// The picked brushes and boxes.
    pub(super) fn solids(
        &self,
        source: &Source,
        verb: &str,
    ) -> Result<Vec<(Rc<Thing>, Solid, glam::DAffine3)>, String> {
        let solids = self
            .picked
            .iter()
            .filter_map(|thing| solid_of(source, thing).map(|(solid, own)| (thing.clone(), solid, own)));
        Some(Vec::from_iter(solids))
            .filter(|all| !all.is_empty())
            .ok_or_else(|| format!("pick a brush or a box to {verb}"))
    }

    fn carve(&mut self, document: &mut Document, what: &str, carved: &[(Rc<Thing>, Vec<Solid>)]) -> Result<(), String> {
        let pieces = document.edit(what, |source| carve(source, carved))?;
        self.select(document, pieces.into_iter().take(if carved.len() == 1 { 1 } else { 0 }));
        Ok(())
    }

    /// `plane` is in the level's coordinates.
    pub fn clip(&mut self, document: &mut Document, plane: Plane, kept: Kept) -> Feedback {
        let cut = |(thing, solid, own): (_, Solid, _)| {
            let plane = plane.transformed(own);
            let [behind, before] = [plane, plane.flipped()].map(|plane| solid.clipped(plane, None));
            let (behind, before) = behind.zip(before)?;
            Some((
                thing,
                match kept {
                    Kept::Both => vec![behind, before],
                    Kept::Behind => vec![behind],
                    Kept::Before => vec![before],
                },
            ))
        };
        let carved: Vec<_> = self.solids(document.source(), "clip")?.into_iter().filter_map(cut).collect();
        if carved.is_empty() {
            return Err("the line does not cross it".to_owned());
        }
        self.carve(document, "clip", &carved).map(|()| None)
    }

    /// The walls are a step of the grid thick.
    pub fn hollow(&mut self, document: &mut Document) -> Feedback {
        let thickness = self.grid.size;
        let too_thin = |_| format!("it is too thin for walls of {}; [ makes the grid finer", number(thickness));
        let walls = |(thing, solid, _): (_, Solid, _)| Ok((thing, solid.hollowed(thickness).map_err(too_thin)?));
        let carved =
            self.solids(document.source(), "hollow")?.into_iter().map(walls).collect::<Result<Vec<_>, String>>()?;
        let count: usize = carved.iter().map(|(_, walls)| walls.len()).sum();
        self.carve(document, "hollow", &carved)?;
        Ok(Some(format!("it is now {count} walls, each {} thick", number(thickness))))
    }

    /// Takes what is picked out of every brush and box that it overlaps, and deletes it.
    pub fn subtract(&mut self, document: &mut Document) -> Feedback {
        let (source, mut carved) = (document.source(), Vec::new());
        let cutters = self.solids(source, "subtract")?;
        let is_near = |thing: &&Rc<Thing>| {
            let meets = |other: crate::scene::Bounds| {
                other.min.cmple(thing.bounds().max).all() && thing.bounds().min.cmple(other.max).all()
            };
            // A portal or a body would not be the same in pieces.
            let is_plain = || {
                source.get(&thing.key_path).is_some_and(|it| ["shows", "body"].iter().all(|key| it.get(key).is_none()))
            };
            thing.is_brush_or_box() && cutters.iter().any(|(cutter, ..)| meets(cutter.bounds())) && is_plain()
        };
        let mut targets = Vec::new();
        for thing in self.things.all.iter().filter(is_near) {
            let is_cutter = cutters.iter().any(|(cutter, ..)| Rc::ptr_eq(cutter, thing));
            let Some((solid, own)) = solid_of(source, thing).filter(|_| !is_cutter) else {
                carved.extend(is_cutter.then(|| (thing.clone(), Vec::new())));
                continue;
            };
            let (mut pieces, mut is_cut) = (vec![solid], false);
            for (_, cutter, its_own) in &cutters {
                let cutter = cutter.clone().transformed(own * its_own.inverse());
                let cut = |piece: Solid| {
                    piece.without(&cutter, |_| None).inspect(|_| is_cut = true).unwrap_or_else(|| vec![piece])
                };
                pieces = pieces.into_iter().flat_map(cut).collect();
            }
            if is_cut {
                carved.push((thing.clone(), pieces));
                targets.push(thing.clone());
            }
        }
        if targets.is_empty() {
            return Err("it overlaps no other brush or box; for a hole in a room, n has a doorway".to_owned());
        }
        self.carve(document, "subtract", &carved)?;
        Ok(Some(format!("subtracted from {}", counted(&targets))))
    }
}
