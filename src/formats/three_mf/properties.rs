//! 3MF's groups of properties: materials, colours and texture coordinates.

use std::collections::HashMap;
use std::path::Path;

use glam::Vec2;

use super::xml::Tag;
use crate::formats::io::files::Files;
use crate::formats::mesh::faces::vertex_color_material;
use crate::scene::{Color, Material, Texture, Vertex, Wrap};

/// What a property gives a corner of a triangle.
#[derive(Clone)]
pub(super) struct Property {
    pub material: Material,
    color: [u8; 4],
    uv: Vec2,
}

impl Property {
    pub fn paint(&self, vertex: Vertex) -> Vertex {
        Vertex { color: self.color, uv: self.uv, ..vertex }
    }
}

pub(super) struct Properties {
    groups: HashMap<u32, Vec<Property>>,
    textured: HashMap<u32, Material>,
    /// The id of the group in hand, its material, and the groups that it draws on.
    group: (u32, Material, Vec<u32>),
    colored: Material,
}

impl Properties {
    pub fn new() -> Self {
        let (groups, textured, colored) = (HashMap::new(), HashMap::new(), vertex_color_material());
        Self { groups, textured, group: (0, colored.clone(), Vec::new()), colored }
    }

    pub fn get(&self, group: u32, index: usize) -> Option<&Property> {
        self.groups.get(&group)?.get(index)
    }

    pub fn add_texture(&mut self, tag: &Tag<'_>, path: &Path, files: &mut Files) {
        let wrap = |key| match tag.text(key).as_deref() {
            Some("mirror") => Wrap::Mirror,
            Some("clamp" | "none") => Wrap::Clamp,
            _ => Wrap::Repeat,
        };
        match files.read_picture(path) {
            Ok(picture) => {
                let texture = Texture::new(picture).with_wrap(wrap("tilestyleu"), wrap("tilestylev"));
                self.textured.insert(tag.index("id").unwrap_or(0), self.colored.clone().with_texture(texture));
            }
            Err(error) => files.warn(format_args!("{}; the texture is left out", error.headline())),
        }
    }

    /// Any tag that is not of a group or a property is passed over. A property that is at fault is plain.
    pub fn take(&mut self, tag: &Tag<'_>) {
        let numbers = |key| {
            Vec::from_iter(tag.text(key).unwrap_or_default().split_whitespace().filter_map(|word| word.parse().ok()))
        };
        let plain = || Property { material: self.group.1.clone(), color: [255; 4], uv: Vec2::ZERO };
        let property = match tag.name() {
            b"basematerials" | b"colorgroup" | b"texture2dgroup" | b"multiproperties" => {
                let material = tag.index("texid").and_then(|id| self.textured.get(&id)).unwrap_or(&self.colored);
                self.group = (tag.index("id").unwrap_or(0), material.clone(), numbers("pids"));
                return;
            }
            b"base" => {
                let color = Color::hex(u32::from_be_bytes(color_of(tag, "displaycolor")) >> 8);
                let material = Material::new(color * 0.85).with_highlight(0.05, 0.5);
                Property { material: material.named(tag.text("name").unwrap_or_default()), ..plain() }
            }
            b"color" => Property { color: color_of(tag, "color"), ..plain() },
            b"tex2coord" => {
                let [u, v] = ["u", "v"].map(|key| tag.number(key).unwrap_or(0.0));
                Property { uv: Vec2::new(u, 1.0 - v), ..plain() }
            }
            // The top layer stands for them all.
            b"multi" => {
                let (layers, indices) = (&self.group.2, numbers("pindices"));
                let index = indices.get(layers.len().wrapping_sub(1)).copied().unwrap_or(0);
                layers.last().and_then(|&top| self.get(top, index as usize)).cloned().unwrap_or_else(plain)
            }
            _ => return,
        };
        self.groups.entry(self.group.0).or_default().push(property);
    }
}

/// From `#RRGGBB`, or `#RRGGBBAA`. A part that is to be printed is shown solid.
fn color_of(tag: &Tag<'_>, key: &str) -> [u8; 4] {
    let rgb =
        tag.text(key).and_then(|text| u32::from_str_radix(text.trim().trim_start_matches('#').get(..6)?, 16).ok());
    (rgb.unwrap_or(0xffffff) << 8 | 0xff).to_be_bytes()
}
