//! Writing a brush, with as little changed as can be.

use super::cage::{Solid, typed};
use crate::app::editor::source::{KeyPath, Node, Source};
use crate::formats::toml_writer::{self, Entries, inline_table, list_in_lines, plane_numbers};
use crate::level::geometry::{Face, Plane};
use crate::level::keys::read_brush;

/// A face's keys: its plane, and the others of the one that it takes after. That one's `axes` suit only its own slope.
fn entries_of(face: &Face<Option<usize>>, old: Option<&Node>) -> Entries {
    let ancestor = old.zip(face.data).and_then(|(old, index)| old.get("faces")?.children.get(index));
    let normal_of =
        |old: &Node| Plane::new(glam::DVec3::from(["0", "1", "2"].map(|it| old.number(it).unwrap_or(0.0))), 0.0);
    let plane = ancestor.and_then(|face| normal_of(face.get("plane")?));
    let is_alike = plane.is_some_and(|plane| plane.normal.dot(face.plane.normal).abs() > 0.7);
    let others =
        ancestor.into_iter().flat_map(Node::entries).filter(|(key, _)| key != "plane" && (key != "axes" || is_alike));
    [("plane".to_owned(), toml_writer::plane(face.plane))].into_iter().chain(others).collect()
}

/// The value of `faces`, for a brush that takes after an `old` table.
pub fn faces_of(solid: &Solid, old: Option<&Node>) -> String {
    list_in_lines(solid.faces.iter().map(|face| inline_table(&entries_of(face, old))))
}

/// Gives a brush or a box another shape, in its own space. Returns its key path from now on.
pub fn replace_brush(source: &mut Source, key_path: &KeyPath, solid: &Solid) -> Result<KeyPath, String> {
    let old = source.get(key_path).ok_or("it is gone")?.clone();
    if key_path.0[0] == "box" {
        let key_path = source.change_kind(key_path, "brush")?;
        ["size", "uv"].iter().try_for_each(|key| source.remove(&key_path.join(key)))?;
        return source.set(&key_path.join("faces"), &faces_of(solid, None)).map(|()| key_path);
    }
    let (faces, before) = (key_path.join("faces"), typed(&old, "brush").and_then(|it| read_brush(it).ok()?.ok()));
    let mut is_kept = vec![false; old.get("faces").map_or(0, |faces| faces.children.len())];
    for face in &solid.faces {
        let Some(index) = face.data.filter(|&index| !std::mem::replace(&mut is_kept[index], true)) else {
            source.push(&faces, &entries_of(face, Some(&old)))?;
            continue;
        };
        let plane = before.iter().flat_map(|it| &it.faces).find(|it| it.data == index).map(|it| it.plane);
        if !plane.is_some_and(|plane| plane.holds(&face.polygon, solid.tolerance / 4.0)) {
            source.set_items(&faces.join(index).join("plane"), &plane_numbers(face.plane))?;
        }
    }
    let mut gone = (0..is_kept.len()).rev().filter(|&index| !is_kept[index]);
    gone.try_for_each(|index| source.remove(&faces.join(index))).map(|()| key_path.clone())
}

/// Adds a brush that has the keys and the space of an `old` brush or box, and another shape.
pub fn set_beside(source: &mut Source, old: &Node, solid: &Solid) -> Result<KeyPath, String> {
    let mut entries = old.entries_in_lines();
    entries.retain(|(key, _)| !["faces", "size", "uv"].contains(&key.as_str()));
    entries.push(("faces".to_owned(), faces_of(solid, Some(old))));
    source.push(&KeyPath::of(&["brush"]), &entries)
}
