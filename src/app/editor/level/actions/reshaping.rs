//! Picking the faces, edges and points of a thing; and adding to them and taking from them.

use glam::{DVec2, DVec3};

use crate::app::editor::document::{Document, Feedback};
use crate::app::editor::level::LevelEditor;
use crate::app::editor::level::gizmo::Tool;
use crate::app::editor::level::modes::Reshaping;
use crate::app::editor::level::subject::Reshaped;
use crate::app::editor::shapes::{self, Cage, ElementKind, Shape, set_beside};
use crate::app::editor::source::KeyPath;

impl LevelEditor {
    /// Goes on to the next kind of element, and after the last back to the whole thing.
    pub fn reshape(&mut self, document: &Document) -> Feedback {
        let cage = self.cage(document).ok_or("pick a box, a brush, a mesh, a patch, a curve or a room to reshape")?;
        let (kinds, old) = (cage.element_kinds(), self.reshaping.take());
        let next =
            old.as_ref().and_then(|old| kinds.iter().position(|&kind| kind == old.kind)).map_or(0, |index| index + 1);
        if let Some(&kind) = kinds.get(next) {
            let first = cage.elements(kind).first().map(|it| it.at).ok_or("it has no doorways: n adds one")?;
            let eye = document.level().up().to_level(self.eye.flying_camera().eye).as_dvec3();
            let usual = if matches!(cage.shape, Shape::Curve { .. }) { first } else { eye };
            let places = vec![old.and_then(|old| old.places.last().copied()).unwrap_or(usual)];
            let mut reshaping = Reshaping { kind, places, aligns: false };
            reshaping.places = reshaping.picked(&cage).iter().map(|element| element.at).collect();
            (self.reshaping, self.tool) = (Some(reshaping), Tool::Move);
            self.held.clear();
        }
        self.find_picked();
        Ok(None)
    }

    /// In place of the one that was picked last.
    pub(in super::super) fn pick_next_element(&mut self, document: &Document, is_backward: bool) {
        let Some(((cage, picked), reshaping)) = self.picked_elements(document).zip(self.reshaping.as_mut()) else {
            return;
        };
        let all = cage.elements(reshaping.kind);
        let now = all.iter().position(|element| element.index == picked[picked.len() - 1].index).unwrap_or(0);
        reshaping.places.pop();
        reshaping.places.push(all[(now + if is_backward { all.len() - 1 } else { 1 }) % all.len()].at);
    }

    /// A brush grows another from the face. A mesh's face moves out, and leaves sides behind it.
    pub fn extrude(&mut self, document: &mut Document) -> Feedback {
        let is_of_faces = self.reshaping.as_ref().is_some_and(|reshaping| reshaping.kind == ElementKind::Face);
        let picked = self.picked_elements(document).zip(self.selection.clone()).filter(|_| is_of_faces);
        let ((cage, faces), key_path) = picked.ok_or("pick a face to extrude: e picks faces, and tab the next")?;
        let (face, distance) = (&faces[faces.len() - 1], self.grid.size);
        let key_path = document.edit("extrude", |source| match &cage.shape {
            Shape::Brush(solid) => {
                let prism = solid
                    .extruded(face.index, distance)
                    .map_err(|cause| format!("the brush would not be valid: {cause}"))?;
                set_beside(source, &source.get(&key_path).ok_or("it is gone")?.clone(), &prism)
            }
            _ => cage.extrude_mesh(source, &key_path, face.index, distance).map(|()| key_path.clone()),
        })?;
        self.take_reshaped(
            Some(Reshaped { key_path, places: vec![face.at + cage.normal_of(face.index) * distance] }),
            document,
        );
        self.tool = Tool::Move;
        Ok(None)
    }

    /// Another point of a curve, or another doorway beside this one.
    pub(in super::super) fn add_element(&mut self, document: &mut Document) -> Feedback {
        let ((cage, picked), key_path) =
            self.picked_elements(document).zip(self.selection.clone()).ok_or("it is gone")?;
        let index = picked[picked.len() - 1].index;
        let place = document.edit("a new point", |source| match &cage.shape {
            Shape::Curve { .. } => cage.add_point(source, &key_path, index),
            Shape::Room(room) => {
                let doorway = &room.doorways[index];
                let along = room.axes_of(doorway.wall)[0] * if doorway.at.x > 0.0 { -1.0 } else { 1.0 };
                let beside = room.place_of(doorway) + along * (doorway.size.x + self.grid.size);
                let sill = cage.place.transform_point3(shapes::add_doorway(
                    source,
                    &key_path,
                    room,
                    beside,
                    doorway.size,
                    doorway.is_arched,
                )?);
                for twin in shapes::twins_of(source, &key_path, (room, cage.place), index) {
                    let (behind, own) = (twin.key_path.parent().parent(), twin.to_own.transform_point3(sill));
                    shapes::add_doorway(source, &behind, &twin.room, own, doorway.size, doorway.is_arched)?;
                }
                Ok(sill)
            }
            _ => Err("only a curve's points and a room's doorways can be copied; esc picks the whole thing".to_owned()),
        })?;
        self.take_reshaped(Some(Reshaped { key_path, places: vec![place] }), document);
        Ok(None)
    }

    pub(in super::super) fn delete_elements(&mut self, document: &mut Document) -> Feedback {
        let ((cage, picked), key_path) =
            self.picked_elements(document).zip(self.selection.clone()).ok_or("it is gone")?;
        let (kind, mut indices) =
            (self.reshaping.as_ref().map(|it| it.kind), Vec::from_iter(picked.iter().map(|it| it.index)));
        indices.sort_unstable();
        let list = match (&cage.shape, kind) {
            (Shape::Curve { .. }, _) => None,
            (Shape::Room(_), _) => Some(key_path.join("doorways")),
            (Shape::Mesh, Some(ElementKind::Face)) if indices.len() < cage.faces.len() => Some(key_path.join("faces")),
            _ => return Err("that cannot be deleted alone; esc picks the whole thing".to_owned()),
        };
        document.edit("deleting a part", |source| {
            if let Shape::Room(room) = &cage.shape {
                let twins = indices
                    .iter()
                    .flat_map(|&it| shapes::twins_of(source, &key_path, (room, cage.place), it))
                    .collect();
                shapes::remove_twins(source, twins)?;
            }
            match list {
                Some(list) => indices.iter().rev().try_for_each(|index| source.remove(&list.join(index))),
                None => cage.remove_points(source, &key_path, &indices),
            }
        })?;
        self.follow(document);
        if self.picked_elements(document).is_none() {
            self.reshaping = None;
        }
        Ok(None)
    }

    /// In the wall nearest the dot: of the picked room, or else of the nearest. It goes through a room behind that wall too.
    /// Its size and its sill are in the player's heights.
    pub fn add_doorway(&mut self, document: &mut Document, size: DVec2, sill: f64, is_arched: bool) -> Feedback {
        let (up, source) = (document.level().up(), document.source());
        let cage_of = |(key_path, table): (KeyPath, _)| Some((key_path, Cage::of(table, "room", up)?));
        let rooms: Vec<_> = source.tables(&KeyPath::of(&["room"])).into_iter().filter_map(cage_of).collect();
        let (dot, snapped) = (self.foot(up), |lengths: DVec3| self.snapped(lengths * f64::from(self.eye.height)));
        // How far a point is from a room's walls, and where it is in the room.
        let reach = |cage: &Cage, point: DVec3| {
            let (Shape::Room(room), own) = (&cage.shape, cage.place.inverse().transform_point3(point)) else {
                return (f64::MAX, point);
            };
            let up = DVec3::AXES[room.upward];
            let outside = (own - up * room.size / 2.0).abs() - room.size / 2.0;
            (outside.max(DVec3::ZERO).length() - (outside - up * f64::MAX).max_element().min(0.0), own)
        };
        let nearest = || rooms.iter().min_by(|a, b| reach(&a.1, dot).0.total_cmp(&reach(&b.1, dot).0));
        let first = rooms.iter().find(|(key_path, _)| self.selection.as_ref() == Some(key_path)).or_else(nearest);
        let (key_path, cage) =
            first.ok_or("there is no room to put it in: n has one, and O cuts a brush out of others")?;
        let ([width, height, sill], least) = (snapped(size.extend(sill)).to_array(), DVec2::splat(self.grid.size));
        let size = DVec2::new(width, height).max(least);
        let place = document.edit("a new doorway", |source| {
            let mut add = |key_path: &KeyPath, cage: &Cage, own: DVec3| match &cage.shape {
                Shape::Room(room) => shapes::add_doorway(source, key_path, room, own, size, is_arched)
                    .map(|it| cage.place.transform_point3(it)),
                _ => Ok(own),
            };
            let upward = up.axis().abs().as_dvec3();
            let place = add(key_path, cage, reach(cage, dot).1 * (1.0 - upward) + upward * sill)?;
            let thickness = |cage: &Cage| if let Shape::Room(room) = &cage.shape { room.thickness } else { 0.0 };
            for (other, behind) in rooms.iter().filter(|(other, _)| other != key_path) {
                let (distance, own) = reach(behind, place);
                if distance <= thickness(cage) + thickness(behind) + 1e-3 {
                    add(other, behind, own)?;
                }
            }
            Ok(place)
        })?;
        self.select(document, Some(key_path.clone()));
        self.reshaping = Some(Reshaping { kind: ElementKind::Doorway, places: vec![place], aligns: false });
        self.tool = Tool::Move;
        Ok(Some("the arrows slide it, r takes it to the next wall, and z resizes it".to_owned()))
    }
}
