//! The lists of what a model holds: its nodes, its materials and its textures.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::fact::Fact;
use crate::level::keys::printable;
use crate::level::{Level, NodePart};
use crate::scene::{Material, Picture, Shape};

/// Text shows no more of a list, and no node deeper than this. JSON has them all.
const MOST_LINES: usize = 40;
const DEEPEST_INDENT: usize = 24;

fn list(name: &'static str, items: Vec<(Value, String)>) -> Fact {
    let mut lines: Vec<_> = items.iter().take(MOST_LINES).map(|(_, line)| line.clone()).collect();
    lines.extend(
        (items.len() > MOST_LINES).then(|| format!("and {} more, which --json lists", items.len() - MOST_LINES)),
    );
    Fact::new(name, Value::from_iter(items.into_iter().map(|(json, _)| json)), lines.join("\n"))
}

pub(crate) fn triangles_of(level: &Level, parts: &[NodePart]) -> usize {
    let count = |part: &NodePart| match (&part.triangles, level.object(part.object).map(|object| &object.shape)) {
        (Some(range), _) => range.len(),
        (None, Some(Shape::Mesh(mesh))) => mesh.0.faces().len(),
        _ => 0,
    };
    parts.iter().map(count).sum()
}

pub(super) fn nodes(level: &Level) -> Fact {
    let (mut ancestors, mut items) = (Vec::new(), Vec::new());
    for (index, node) in level.nodes.iter().enumerate() {
        ancestors.truncate(node.depth);
        let triangles = triangles_of(level, &node.parts);
        let count = if triangles > 0 { format!(" ({triangles} triangles)") } else { String::new() };
        let line = format!("{}{}{count}", "  ".repeat(node.depth.min(DEEPEST_INDENT)), node.name);
        items.push((json!({ "name": node.name, "parent": ancestors.last(), "triangles": triangles }), line));
        ancestors.push(index);
    }
    list("nodes", items)
}

/// Each once, with its triangles. Those that have no name are ours, and not the file's.
fn materials_of(level: &Level) -> Vec<(&Material, usize)> {
    let (mut materials, mut index_of) = (Vec::new(), HashMap::new());
    for object in level.objects() {
        let Shape::Mesh(mesh) = &object.shape else { continue };
        for (triangles, own) in mesh.0.runs() {
            let material = object.material.as_ref().unwrap_or(own);
            let index = *index_of.entry(Arc::as_ptr(&material.0)).or_insert(materials.len());
            materials.resize(materials.len().max(index + 1), (material, 0));
            materials[index].1 += triangles.len().min(mesh.0.faces().len());
        }
    }
    materials
}

fn pictures_of(material: &Material) -> impl Iterator<Item = &Picture> {
    let maps = material.0.pbr.iter().flat_map(|pbr| pbr.maps.values());
    material.0.texture.iter().chain(&material.0.emission_texture).chain(maps).map(|texture| &texture.picture)
}

fn name_of(picture: &Picture) -> String {
    picture.0.name.get().map_or("unnamed".to_owned(), printable)
}

pub(super) fn materials_and_textures(level: &Level) -> [Fact; 2] {
    let materials = materials_of(level);
    let material = |&(material, triangles): &(&Material, usize)| {
        let (name, [red, green, blue]) = (printable(material.0.name.as_ref()?), material.0.color.to_srgb8());
        let (color, textures) =
            (format!("#{red:02x}{green:02x}{blue:02x}"), Vec::from_iter(pictures_of(material).map(name_of)));
        let line = format!(
            "{name} ({})",
            [vec![format!("{triangles} triangles"), color.clone()], textures.clone()].concat().join(", ")
        );
        Some((json!({ "name": name, "color": color, "triangles": triangles, "textures": textures }), line))
    };
    let mut seen = std::collections::HashSet::new();
    let pictures = materials
        .iter()
        .flat_map(|(material, _)| pictures_of(material))
        .filter(|picture| seen.insert(Arc::as_ptr(&picture.0)));
    let texture = |picture: &Picture| {
        let (name, width, height) = (name_of(picture), picture.width(), picture.height());
        (json!({ "name": name, "pixels": [width, height] }), format!("{name} ({width}x{height})"))
    };
    [
        list("materials", materials.iter().filter_map(material).collect()),
        list("textures", pictures.map(texture).collect()),
    ]
}
