//! What a sprite's table may say, but that would not show as its writer must have meant.

use super::fields::Table;
use crate::formats::LoadError;
use crate::level::Sheet;
use crate::scene::{Art, Flame, Ink, Paint, Sprite, Stencil};

pub(super) fn oversights(table: &Table<'_>, sprite: &Sprite, sheet: &Sheet) -> impl Iterator<Item = LoadError> {
    let missing_glyph = table.field("text").and_then(|text| {
        let missing = text.text().ok()?.chars().find(|&character| sheet.font.glyph(character).is_none())?;
        Some(text.error(format_args!("the font has no {missing:?}; draw one under [glyphs]")))
    });
    let paints: &[Paint] = if let Ink::Palette(palette) = &sprite.ink { &palette.0.paints } else { &[] };
    let idle_hue = table.field("hue").filter(|_| !paints.iter().any(|paint| paint.follows_hue));
    let idle_hue = idle_hue
        .map(|hue| hue.error("`hue` changes nothing without a `palette` that has a `saturation` and a `lightness`"));
    let blank = table.field("palette").filter(|_| !has_color(sprite));
    let blank = blank.map(|palette| palette.error("the palette colours none of this sprite's roles, so nothing shows"));
    [missing_glyph, idle_hue, blank].into_iter().flatten()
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
