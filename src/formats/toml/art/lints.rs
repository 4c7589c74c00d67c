//! Warnings for keys of a sprite that are valid, but have no effect or not the one intended.

use crate::formats::io::error::LoadError;
use crate::formats::toml::document::Table;
use crate::level::Sheet;
use crate::scene::{Art, Flame, Ink, Paint, Sprite, Stencil};

pub(super) fn check(table: Table<'_>, sprite: &Sprite, sheet: &Sheet) -> impl Iterator<Item = LoadError> {
    let missing_glyph = table.field("text").and_then(|text| {
        let missing = text.text().ok()?.chars().find(|&character| sheet.font.glyph(character).is_none())?;
        Some(text.error(format_args!("the font has no {missing:?}; draw one under [glyphs]")))
    });
    let paints: &[Paint] = if let Ink::Palette(palette) = &sprite.ink { &palette.0.paints } else { &[] };
    let unused_hue = table.field("hue").filter(|_| !paints.iter().any(|paint| paint.follows_hue));
    let unused_hue = unused_hue
        .map(|hue| hue.error("`hue` changes nothing without a `palette` that has a `saturation` and a `lightness`"));
    let blank = table.field("palette").filter(|_| !has_color(sprite));
    let blank = blank.map(|palette| palette.error("the palette colours none of this sprite's roles, so nothing shows"));
    [missing_glyph, unused_hue, blank].into_iter().flatten()
}

fn has_color(sprite: &Sprite) -> bool {
    let Ink::Palette(palette) = &sprite.ink else { return true };
    let shows = |stencil: &Stencil| stencil.0.roles.iter().any(|&role| palette.0.paints[usize::from(role)].opacity > 0);
    match &sprite.art {
        Art::Stencil(stencil) => shows(stencil),
        Art::Pose(pose) => (0..pose.frame_count()).flat_map(|frame| pose.parts(frame)).any(|part| shows(&part.stencil)),
        Art::Flame(_) => Flame::ROLES.into_iter().any(|role| palette.paint(role).opacity > 0),
        _ => palette.paint('#').opacity > 0,
    }
}
