//! The HUD: what its items come to in a step, and how they are drawn.

use glam::{IVec2, UVec2, ivec2, uvec2};
use serde::{Deserialize, Serialize};

use super::lettering::{all_round, outlined, stencil_sprite};
use super::surface::{Metrics, Surface, cell_color};
use crate::app::walker::active_level::ActiveLevel;
use crate::app::widgets::{Area, PLAIN, shortened, width_of};
use crate::grid::columns_of;
use crate::level::rules::{HudItem, Icon};
use crate::scene::{Color, Sprite};

const MOST_ICONS: f32 = 40.0;
const MOST_LINES: usize = 64;
const LONGEST_LINE: usize = 256;
/// A bar grows by an eighth of a cell.
const EIGHTHS: [char; 9] = [' ', '▏', '▎', '▍', '▌', '▋', '▊', '▉', '█'];
/// Of an icon that is missing, and of the empty part of a bar.
const GREY: Color = Color::linear(0.07, 0.07, 0.08);

/// One line on the screen. It changes only if the picture would.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Its index in the level's HUD.
    item: usize,
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Part {
    Text(String),
    /// So many in their colours, and then so many in grey.
    Icons(u32, u32),
    /// In eighths of a cell.
    Bar(u32),
}

/// What the scripts have to say to one player, over the picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Readout {
    pub(super) lines: Vec<Line>,
    /// What the use key would do.
    pub(super) prompt: Option<String>,
    pub(super) is_carrying: bool,
}

impl Readout {
    pub fn of(level: &mut ActiveLevel) -> Self {
        let lines = level.rules().cloned().map_or(Vec::new(), |rules| evaluate(&rules.interface.hud, level));
        Self { lines, prompt: level.prompt(), is_carrying: level.is_carrying() }
    }

    /// Drops the lines that these items could not have come to. A host could send any.
    pub(super) fn fit(&mut self, items: &[HudItem]) {
        let is_sound = |part: &Part| match *part {
            Part::Icons(full, empty) => (1..=MOST_ICONS as u32).contains(&full.saturating_add(empty)),
            Part::Bar(eighths) => eighths <= u32::from(u16::MAX),
            Part::Text(_) => true,
        };
        self.lines.retain(|line| line.item < items.len() && line.parts.len() <= 4 && line.parts.iter().all(is_sound));
    }
}

fn evaluate(items: &[HudItem], level: &mut ActiveLevel) -> Vec<Line> {
    let mut lines = Vec::new();
    for (index, item) in items.iter().enumerate() {
        if !item.when.as_ref().is_none_or(|when| level.holds(when)) {
            continue;
        }
        let [count, bar, max] = [&item.count, &item.bar, &item.max].map(|it| it.as_ref().map(|it| level.number(it)));
        let text = item.text.as_ref().map(|text| level.format(text)).unwrap_or_default();
        let mut texts = text.lines().take(MOST_LINES).map(|line| Part::Text(shortened(line, LONGEST_LINE)));
        // What is left of a heart or of a bar still shows.
        let whole = |number: f32| number.ceil().clamp(0.0, MOST_ICONS) as u32;
        let icons = count.map(whole).map(|full| Part::Icons(full, max.map_or(0, whole).saturating_sub(full)));
        let bar = bar.map(|value| (value / max.unwrap_or(1.0)).clamp(0.0, 1.0) * (8 * item.width) as f32);
        let lone_icon = (item.icon.is_some() && count.is_none()).then_some(Part::Icons(1, 0));
        let icons = icons.filter(|icons| *icons != Part::Icons(0, 0));
        let first = [lone_icon, texts.next(), icons, bar.map(|eighths| Part::Bar(eighths.ceil() as u32))];
        let all = [first.into_iter().flatten().collect()].into_iter().chain(texts.map(|text| vec![text]));
        lines.extend(all.filter(|parts: &Vec<_>| !parts.is_empty()).map(|parts| Line { item: index, parts }));
    }
    lines
}

/// Returns the rows that it takes at the bottom of the screen, if it `has_bottom`.
pub fn draw(items: &[HudItem], lines: &[Line], has_bottom: bool, surface: &mut Surface<'_>) -> u32 {
    let (metrics, mut bottom_rows) = (surface.metrics, 0);
    // Cells are laid out in cells, and sprites in pixels.
    let (whole, margin, row) = match metrics.text_scale {
        Some(_) => (metrics.screen.pixels, UVec2::splat(metrics.cell_size.y * 2 / 3), metrics.cell_size.y),
        None => (metrics.cells, uvec2(1, 0), 1),
    };
    for anchor in (0..if has_bottom { 9 } else { 6 }).map(|index| uvec2(index % 3, index / 3)) {
        let own = lines.iter().map(|line| (&items[line.item], &line.parts[..])).filter(|it| it.0.anchor == anchor);
        let sized: Vec<_> = own.map(|(item, parts)| (item, parts, size_of(item, parts, &metrics))).collect();
        let (room, height) = (whole.saturating_sub(2 * margin), sized.iter().map(|it| it.2.y).sum::<u32>());
        let mut top = margin.y + room.y.saturating_sub(height) * anchor.y / 2;
        for (item, parts, size) in sized {
            let corner = uvec2(margin.x + room.x.saturating_sub(size.x) * anchor.x / 2, top);
            match metrics.text_scale {
                _ if top >= whole.y => break,
                Some(scale) => draw_in_pixels(item, parts, corner.as_ivec2(), size.y, scale, surface),
                None => draw_in_cells(item, parts, Area { corner, size: size.min(whole - corner.min(whole)) }, surface),
            }
            top += size.y;
        }
        if anchor.y == 2 && height > 0 {
            bottom_rows = bottom_rows.max((height + margin.y).div_ceil(row));
        }
    }
    bottom_rows
}

fn icon_sprite(item: &HudItem, is_full: bool, scale: u32, metrics: &Metrics<'_>) -> Option<Sprite> {
    let sprite = match item.icon.as_ref()? {
        Icon::Glyph(glyph) => metrics.lettering.sprite(*glyph, scale, item.color, item.palette.as_ref()),
        Icon::Stencil(stencil) => stencil_sprite(stencil, scale, item.color, item.palette.as_ref()),
    };
    Some(if is_full { sprite } else { sprite.with_tint(GREY, 0.9) })
}

/// With the gap after it: in pixels where text is drawn as sprites, and otherwise in cells.
fn part_size(item: &HudItem, part: &Part, metrics: &Metrics<'_>) -> UVec2 {
    let (lettering, cell) = (metrics.lettering, metrics.cell_size);
    let icon = match (&item.icon, metrics.text_scale) {
        (Some(Icon::Glyph(glyph)), Some(scale)) => (lettering.size_of(*glyph) + 1) * scale,
        (Some(Icon::Stencil(stencil)), Some(scale)) => (stencil.size() + 2) * scale,
        (Some(Icon::Glyph(glyph)), None) => uvec2(columns_of(*glyph) as u32 + 1, 1),
        (Some(Icon::Stencil(stencil)), None) => (stencil.size() + cell - 1) / cell + UVec2::X,
        (None, _) => UVec2::ZERO,
    };
    match (part, metrics.text_scale) {
        (Part::Icons(full, empty), None) => icon * uvec2(full + empty, 1),
        (Part::Icons(full, empty), Some(scale)) => icon * uvec2(full + empty, 1) + UVec2::X * 2 * scale,
        (Part::Text(text), None) => uvec2(width_of(text) as u32 + 1, 1),
        (Part::Text(text), Some(scale)) => uvec2((lettering.width_of(text) + 3) * scale, cell.y),
        (Part::Bar(_), None) => uvec2(item.width + 1, 1),
        (Part::Bar(_), Some(scale)) => uvec2(item.width * cell.x + 3 * scale, cell.y),
    }
}

fn size_of(item: &HudItem, parts: &[Part], metrics: &Metrics<'_>) -> UVec2 {
    let sizes = parts.iter().map(|part| part_size(item, part, metrics));
    let size = sizes.fold(UVec2::ZERO, |sum, size| uvec2(sum.x + size.x, sum.y.max(size.y)));
    match metrics.text_scale {
        Some(scale) => size.saturating_sub(UVec2::X * 3 * scale) + UVec2::Y * 2 * scale,
        None => size + UVec2::X,
    }
}

/// Characters stand on a dark strip, since a cell cannot let the picture through.
fn draw_in_cells(item: &HudItem, parts: &[Part], area: Area, surface: &mut Surface<'_>) {
    let ([color, grey], behind) = ([item.color, GREY].map(cell_color), PLAIN[1]);
    let mut at = uvec2(0, area.size.y.saturating_sub(1) / 2);
    for part in parts {
        let size = part_size(item, part, &surface.metrics);
        let mut write =
            |offset: u32, text: &str, style| area.write(&mut surface.grid, at + UVec2::X * offset, text, style);
        match (part, &item.icon) {
            (Part::Text(text), _) => write(0, &format!(" {text} "), [color, behind]),
            (&Part::Icons(full, empty), Some(Icon::Glyph(glyph))) => {
                let pitch = size.x / (full + empty);
                // Without colours, or as an emoji, a grey one would look like the rest.
                let has_grey = columns_of(*glyph) == 1 && surface.metrics.shows_pixels();
                for index in 0..full + empty {
                    let shown = if index < full || has_grey {
                        format!(" {glyph} ")
                    } else {
                        " ·".to_owned() + &" ".repeat(pitch as usize - 1)
                    };
                    write(index * pitch, &shown, [if index < full { color } else { grey }, behind]);
                }
            }
            (&Part::Icons(full, empty), _) => {
                let pitch = size.x / (full + empty);
                let place = |index| surface.metrics.corner_of(area.corner + uvec2(at.x + 1 + index * pitch, 0));
                let icon = |index| Some(icon_sprite(item, index < full, 1, &surface.metrics)?.at(place(index)));
                let icons: Vec<_> = (0..full + empty).filter_map(icon).collect();
                surface.sprites.extend(icons);
            }
            (&Part::Bar(eighths), _) => {
                let cell = |index: u32| EIGHTHS[eighths.saturating_sub(8 * index).min(8) as usize];
                write(0, &" ".repeat(item.width as usize + 2), [color, behind]);
                write(1, &String::from_iter((0..item.width).map(cell)), [color, grey]);
            }
        }
        at.x += size.x;
    }
}

/// A dark outline keeps it legible over any picture.
fn draw_in_pixels(item: &HudItem, parts: &[Part], corner: IVec2, height: u32, scale: u32, surface: &mut Surface<'_>) {
    let (metrics, mut left, mut sprites) = (surface.metrics, corner.x, Vec::new());
    let letter_height = metrics.lettering.glyph_size.y * scale;
    for part in parts {
        let size = part_size(item, part, &metrics);
        let at = |offset: u32, own_height: u32| {
            ivec2(left + offset as i32, corner.y + (height as i32 - own_height as i32) / 2)
        };
        match *part {
            Part::Text(ref text) => {
                sprites.extend(metrics.lettering.line(text, at(0, letter_height), scale, item.color))
            }
            Part::Icons(full, empty) => sprites.extend((0..full + empty).filter_map(|index| {
                let icon = icon_sprite(item, index < full, scale, &metrics)?;
                let place = at(index * (size.x - 2 * scale) / (full + empty), icon.size().y);
                Some(icon.at(place))
            })),
            Part::Bar(eighths) => {
                let whole = uvec2(item.width * metrics.cell_size.x, letter_height * 3 / 4);
                let filled = whole.with_x((eighths * metrics.cell_size.x).div_ceil(8));
                let gleam = Sprite::rectangle(filled.with_y(scale), item.color).with_tint(Color::WHITE, 0.45);
                let layers = [Sprite::rectangle(whole, GREY), Sprite::rectangle(filled, item.color), gleam];
                sprites.extend(layers.map(|layer| layer.at(at(0, whole.y))));
            }
        }
        left += size.x as i32;
    }
    surface.sprites.extend(outlined(sprites, Color::BLACK, all_round((3 * scale).div_ceil(4))));
}
