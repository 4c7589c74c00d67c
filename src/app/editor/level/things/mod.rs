//! All that can be picked, and the objects that show it, kept up with the document a change at a time.

mod clusters;
mod thing;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use self::clusters::Clusters;
pub use self::thing::{Thing, frame_of};
use super::text_map::WrittenMap;
use crate::app::editor::document::{Base, Document, id_of, matches};
use crate::app::editor::source::{KeyPath, Node, Source};
use crate::level::Level;
use crate::scene::Bounds;

#[derive(Default)]
pub struct Things {
    /// In the order of the text.
    pub all: Vec<Rc<Thing>>,
    /// The objects of the document's parts.
    pub clusters: Clusters,
    /// The document's parts, and the thing that each is.
    parts: Vec<Arc<Level>>,
    alone: Vec<Rc<Thing>>,
    /// The things of its base, each after so many of the source's pieces.
    based: Vec<(usize, Rc<Thing>)>,
    /// Where the thing of each piece is in `all`.
    of_piece: Vec<usize>,
    /// What they were made from.
    made_from: Option<(Source, Arc<Base>)>,
}

impl Things {
    pub fn follow(&mut self, document: &Document) {
        let (source, base) = (document.source(), document.base());
        let is_renumbered = self.made_from.as_ref().is_none_or(|(old, _)| !old.is_numbered_as(source));
        self.all.clear();
        if is_renumbered || self.made_from.as_ref().is_none_or(|(_, old)| !Arc::ptr_eq(old, base)) {
            self.based = things_of_base(document);
        }
        self.follow_parts(document, is_renumbered);
        self.made_from = Some((source.clone(), base.clone()));

        let (mut based, mut alone) = (self.based.iter().peekable(), self.alone.iter());
        self.of_piece.clear();
        for (position, part) in document.parts().iter().enumerate() {
            self.all
                .extend(std::iter::from_fn(|| based.next_if(|(after, _)| *after <= position)).map(|it| it.1.clone()));
            self.of_piece.push(self.all.len());
            self.all.extend(part.level().and_then(|_| alone.next()).cloned());
        }
        self.all.extend(based.map(|(_, thing)| thing.clone()));
    }

    fn follow_parts(&mut self, document: &Document, is_renumbered: bool) {
        let (source, each) = (document.source(), document.parts().iter().enumerate());
        let (positions, parts): (Vec<_>, Vec<_>) =
            each.filter_map(|(position, it)| Some((position, it.level()?.clone()))).unzip();
        let mut old: Vec<_> = self.alone.drain(..).map(Some).collect();
        let mut added = Vec::new();
        for ((&position, part), index) in positions.iter().zip(&parts).zip(matches(&self.parts, &parts)) {
            let key_path = || source.key_path_of(position).expect("a part is a table");
            let mut thing = index.and_then(|index| old[index].take()).unwrap_or_else(|| {
                let piece = &source.pieces()[position];
                let mut thing =
                    Thing::new(document, key_path(), piece.table().expect("it loaded"), piece.kind, id_of(piece));
                thing.measure(&Vec::from_iter(part.objects()));
                added.push(part.clone());
                Rc::new(thing)
            });
            if is_renumbered && source.position_of(&thing.key_path) != Some(position) {
                Rc::make_mut(&mut thing).key_path = key_path();
            }
            self.alone.push(thing);
        }
        let removed = self.parts.iter().zip(&old).filter(|(_, thing)| thing.is_some()).map(|(part, _)| part);
        self.clusters.change(removed, added);
        self.parts = parts;
    }

    /// The box round the things, less those that dwarf the spread of the rest, such as a sea. `height` is the player's.
    pub fn core_bounds(&self, height: f32) -> Bounds {
        let placed = || self.all.iter().filter(|thing| thing.at.is_some() && !thing.is_flat);
        let mut radii: Vec<_> = placed().map(|thing| thing.radius()).collect();
        radii.sort_by(f32::total_cmp);
        let largest = (3.0 * radii.get(radii.len() * 3 / 4).unwrap_or(&0.0)).max(6.0 * height);
        placed()
            .filter(|thing| thing.radius() <= largest || ["map", "room"].contains(&thing.table_kind()))
            .map(|thing| thing.bounds())
            .reduce(Bounds::union)
            .unwrap_or(Bounds { min: Vec3::splat(-height), max: Vec3::splat(height) })
    }

    /// Those that have an icon.
    pub fn marked(&self) -> impl Iterator<Item = &Rc<Thing>> {
        self.all.iter().filter(|thing| thing.icon.is_some())
    }

    /// What an object with an id, which was hit at a point, was made of.
    pub fn hit(&self, id: u32, point: Vec3) -> Option<&Rc<Thing>> {
        let thing = self.all.iter().find(|thing| thing.id == id)?;
        if !thing.is_brushwork() || self.based.iter().all(|(_, other)| other.id != id) {
            return Some(thing);
        }
        let holds = |other: &&Rc<Thing>| {
            let (Bounds { min, max }, margin) = (other.bounds(), 1e-3 * other.radius());
            other.is_brushwork() && other.name == thing.name && point.clamp(min, max).distance(point) <= margin
        };
        self.based
            .iter()
            .map(|(_, other)| other)
            .filter(holds)
            .min_by(|a, b| a.radius().total_cmp(&b.radius()))
            .or(Some(thing))
    }

    pub fn index_of(&self, key_path: &KeyPath) -> Option<usize> {
        let position = self.made_from.as_ref()?.0.position_of(key_path);
        let first = position.map_or(0, |position| self.of_piece[position]);
        Some(first + self.all[first..].iter().position(|thing| thing.key_path == *key_path)?)
    }

    pub fn at(&self, key_path: &KeyPath) -> Option<&Rc<Thing>> {
        self.index_of(key_path).map(|index| &self.all[index])
    }

    /// Only what something refers to is found.
    pub fn named(&self, name: &str) -> Option<&Rc<Thing>> {
        self.based
            .iter()
            .map(|(_, thing)| thing)
            .find(|thing| thing.name.as_deref() == Some(name) && thing.at.is_some())
    }
}

/// Each with how many pieces start no later than it does.
fn things_of_base(document: &Document) -> Vec<(usize, Rc<Thing>)> {
    let (source, base, mut things) = (document.source(), document.base(), Vec::new());
    let mut add = |after: usize, key_path: KeyPath, table: &Node, offset: usize| {
        let actions = source.tables(&key_path.join("actions")).into_iter();
        let goals = actions.filter(|(_, action)| action.vector("to").is_some() || action.pair("to").is_some());
        let (kind, id) = (key_path.0[0].clone(), |table: &Node| (offset + table.span.start) as u32);
        things.push((after, Thing::new(document, key_path, table, &kind, id(table))));
        things.extend(goals.map(|(key_path, it)| (after, Thing::new(document, key_path, it, "destination", id(it)))));
    };
    for (key_path, table) in source.loose_things() {
        add(source.pieces_before(table.span.start), key_path, table, 0);
    }
    let positions = (0..)
        .zip(document.parts())
        .filter(|(position, part)| part.level().is_none() && source.pieces()[*position].table().is_some());
    for ((position, _), (offset, piece)) in positions.zip(&base.pieces) {
        if let Some((key_path, table)) = source.key_path_of(position).zip(piece.table()) {
            add(position + 1, key_path, table, *offset);
        }
    }
    things.sort_by_key(|(_, thing)| thing.id);
    measure(&mut things, document);
    // A piece comes before the skeleton's tables that follow it.
    things.sort_by_key(|(after, thing)| (*after, source.position_of(&thing.key_path).is_none()));
    things.into_iter().map(|(after, thing)| (after, Rc::new(thing))).collect()
}

/// Gives each thing the box round what the base has made of it. They are in the order of their ids.
fn measure(things: &mut [(usize, Thing)], document: &Document) {
    let (level, length, ids) =
        (document.level(), document.base().length, Vec::from_iter(things.iter().map(|it| it.1.id)));
    // What an included file places has an id past the text's end.
    let index_of =
        |id: u32| ids.partition_point(|&it| it <= id).checked_sub(1).filter(|_| (1..length).contains(&(id as usize)));
    let mut objects = HashMap::<_, Vec<_>>::new();
    level.objects().for_each(|object| objects.entry(index_of(object.id)).or_default().push(object));
    for (index, (_, thing)) in things.iter_mut().enumerate() {
        thing.measure(objects.get(&Some(index)).map_or(&[], Vec::as_slice));
    }
    for (index, bounds) in level.artworks().filter_map(|artwork| index_of(artwork.id()).zip(artwork.bounds(level.up())))
    {
        things[index].1.enclose(bounds);
    }
    // A map has the box round its cells too.
    for map in WrittenMap::all(document) {
        let corners = [Vec2::ZERO, map.size.as_vec2()].map(|cells| level.up().to_level(map.point(cells)));
        let thing = things.iter_mut().find(|(_, thing)| thing.key_path == map.key_path);
        thing.into_iter().zip(Bounds::around(corners)).for_each(|((_, thing), bounds)| thing.enclose(bounds));
    }
    // An entity that has a look needs no icon.
    let Some(looks) = &level.placed_looks else { return };
    let objects = looks.objects().filter(|object| object.is_visible).map(|it| (it.id, it.rough_bounds()));
    for (id, bounds) in objects.chain(looks.artworks().map(|artwork| (artwork.id(), artwork.bounds(level.up())))) {
        if let Some((index, bounds)) = index_of(id).zip(bounds) {
            let thing = &mut things[index].1;
            thing.enclose(bounds);
            thing.icon.take_if(|_| thing.kind != "player");
        }
    }
}
