//! The palette that is drawn with.

use super::drawing::CLEAR;
use super::figure::{Asset, Part};
use crate::app::editor::document::Document;
use crate::app::editor::source::{KeyPath, Node, Source};
use crate::formats::toml_writer::{Entries, inline_table};
use crate::scene::Palette;

/// For a new stencil. The first three follow the hue.
const FIRST_ROLES: [(&str, &str); 7] = [
    ("b", "{ saturation = 0.7, lightness = 0.5 }"),
    ("l", "{ hue = 0.03, saturation = 0.85, lightness = 0.72 }"),
    ("d", "{ hue = -0.03, saturation = 0.6, lightness = 0.3 }"),
    ("k", "\"#14141c\""),
    ("w", "\"#ffffff\""),
    ("y", "\"#f8dc50\""),
    ("g", "\"#50a848\""),
];

pub fn first_roles() -> Entries {
    FIRST_ROLES.map(|(role, paint)| (role.to_owned(), paint.to_owned())).to_vec()
}

pub struct ActivePalette {
    /// It may not exist yet.
    pub key_path: KeyPath,
    pub palette: Palette,
    /// Clear; then the palette's own; then those that it inherits, and those that are drawn with no colour.
    pub roles: Vec<char>,
    /// That of the sprite which shows the asset.
    pub hue: f32,
}

impl ActivePalette {
    /// The sprite's palette; or else one of the asset's name; or else that which colours most of it.
    pub fn key_path_for(document: &Document, asset: &Asset, sprite: Option<KeyPath>, parts: &[Part]) -> KeyPath {
        let (source, named) = (document.source(), |name: &str| KeyPath::of(&["palettes", name]));
        let of_sprite = |sprite: KeyPath| {
            source.get(&sprite.join("palette")).map(|node| node.as_text().map_or(sprite.join("palette"), named))
        };
        let colored = |palette: &Palette| {
            parts
                .iter()
                .flat_map(|part| part.drawing.roles())
                .filter(|&&role| palette.srgb(role, 0.0).is_some())
                .count()
        };
        let palettes = &document.level().sheet.palettes;
        let best = || {
            palettes
                .iter()
                .rev()
                .max_by_key(|(_, palette)| colored(palette))
                .filter(|_| !palettes.contains_key(&asset.name()))
        };
        sprite
            .and_then(of_sprite)
            .or_else(|| best().map(|(name, _)| named(name)))
            .unwrap_or_else(|| named(&asset.name()))
    }

    pub fn new(document: &Document, key_path: KeyPath, hue: f32, parts: &[Part]) -> Self {
        let source = document.source();
        let named =
            document.level().sheet.palettes.get(key_path.last()).filter(|_| key_path.0[0] == "palettes").cloned();
        let palette = named.or_else(|| in_place(source, source.get(&key_path)?)).unwrap_or_default();
        let own = source.names(&key_path).into_iter().filter_map(|key| key.parse().ok());
        let is_used = |role: &char| {
            palette.srgb(*role, 0.0).is_some() || parts.iter().any(|part| part.drawing.roles().contains(role))
        };
        let mut roles = vec![CLEAR];
        for role in own.chain(('!'..='~').filter(is_used)) {
            if !roles.contains(&role) {
                roles.push(role);
            }
        }
        Self { key_path, palette, roles, hue }
    }

    pub fn color(&self, role: char) -> Option<[u8; 3]> {
        self.palette.srgb(role, self.hue)
    }
}

/// A sprite's own palette, loaded after those that it may be `like`.
fn in_place(source: &Source, table: &Node) -> Option<Palette> {
    let mut all = source.get(&KeyPath::of(&["palettes"])).map(|named| named.entries()).unwrap_or_default();
    all.push((" ".to_owned(), table.inline()));
    let level = crate::formats::parse_level(&format!("format = 1\npalettes = {}", inline_table(&all)), "").ok()?.level;
    level.sheet.palettes.get(" ").cloned()
}
