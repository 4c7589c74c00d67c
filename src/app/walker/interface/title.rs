//! A screen's title, in large letters.

use glam::{IVec2, ivec2};

use super::lettering::{all_round, outlined};
use super::surface::Metrics;
use crate::app::widgets::{width_of, wrap};
use crate::scene::{Color, Sprite};

const MOST_LINES: usize = 3;
/// In bytes.
const LONGEST_TEXT: usize = 256;
/// Shares of the screen: of its width for the longest line, and of its height for each.
const WIDEST: f32 = 0.92;
const HIGHEST: f32 = 0.2;

pub struct BigTitle {
    pub sprites: Vec<Sprite>,
    /// Those that it takes, from the top of the screen.
    pub rows: u32,
}

impl BigTitle {
    /// None if it cannot be read in so many rows. It then has to be shown as plain text.
    pub fn new(text: &str, color: Color, metrics: &Metrics<'_>, spare_rows: u32) -> Option<Self> {
        let Metrics { lettering, cell_size, screen, .. } = *metrics;
        if !metrics.shows_pixels()
            || !(1..=LONGEST_TEXT).contains(&text.trim().len())
            || metrics.text_scale.is_none() && !lettering.has_all(text)
        {
            return None;
        }
        let (widest, room) = ((screen.pixels.x as f32 * WIDEST) as u32, spare_rows * cell_size.y);
        let line_height = lettering.glyph_size.y + 1;
        let largest = (screen.pixels.y as f32 * HIGHEST / line_height as f32).round().max(1.0) as u32;
        let scale_for = |lines: &Vec<String>| {
            let width = lines.iter().map(|line| lettering.width_of(line)).max().unwrap_or(0);
            (widest / width.max(1)).min(room / (line_height * lines.len() as u32)).min(largest).min(Sprite::MAX_SCALE)
        };
        // Of the ways to break it, the one that allows the largest letters; of equals, the fewest and most even lines.
        let longest_word = text.split_whitespace().map(width_of).max()?;
        let ways =
            (longest_word..=64).rev().map(|columns| wrap(text, columns)).filter(|lines| lines.len() <= MOST_LINES);
        let lines = ways.max_by_key(|lines| (scale_for(lines), MOST_LINES - lines.len()))?;
        let scale = Some(scale_for(&lines)).filter(|&scale| scale >= metrics.text_scale.unwrap_or(1))?;

        let height = line_height * scale * lines.len() as u32;
        let top = (room - height) * 2 / 5 / cell_size.y * cell_size.y;
        let letters = lines.iter().zip(0..).flat_map(|(line, index)| {
            let left = (screen.pixels.x - lettering.width_of(line) * scale) / 2;
            lettering.line(line, ivec2(left as i32, (top + index * line_height * scale) as i32), scale, color)
        });
        Some(Self { sprites: in_relief(letters.collect(), scale, color), rows: (top + height).div_ceil(cell_size.y) })
    }
}

/// Makes letters bold, with a side in a darker shade and an outline, as far as their scale has pixels for those.
fn in_relief(letters: Vec<Sprite>, scale: u32, color: Color) -> Vec<Sprite> {
    let (third, shade) = (scale as i32 / 3, color * 0.16);
    if third == 0 {
        return outlined(letters, shade * 0.3, [IVec2::ONE]);
    }
    let bold = outlined(letters, color, [ivec2(third, 0)]);
    outlined(outlined(bold, shade, [ivec2(0, third), ivec2(0, 2 * third)]), Color::BLACK, all_round(scale.div_ceil(6)))
}
