//! Pictures that fill the live screen, with text over them.

use std::fmt::Write as _;
use std::io;

use glam::UVec2;

use super::format::{PixelFormat, Pixels, Protocol};
use super::kitty::{ImageId, covering};
use super::sixel::{self, BAND};
use crate::grid::{Cell, Grid};
use crate::output::ansi::{BEGIN_FRAME, END_FRAME, move_to, write_cells};
use crate::render::IndexedPicture;
use crate::scene::Picture;

const CLEAR_SCREEN: &str = "\x1b[0m\x1b[2J";
/// tmux drops a sequence of over a mebibyte, and a pixel may take two bytes.
const MOST_PIXELS_AT_ONCE: u32 = 400_000;

/// Turns pictures into updates of the screen. As [`Encoder`](crate::Encoder) does, it sends only what has changed.
pub(in crate::output::terminal) struct PixelEncoder {
    pub format: PixelFormat,
    /// That of the image that shows, in kitty's protocol.
    id: ImageId,
    shown: Option<(Pixels, Grid)>,
}

impl PixelEncoder {
    pub fn new(format: PixelFormat) -> Self {
        Self { format, id: ImageId::random(), shown: None }
    }

    /// The screen may no longer show what was sent.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// What takes away any picture. Leaving the alternate screen would not free its memory, nor reach beyond tmux.
    pub fn removal(&self) -> String {
        match self.format.protocol {
            Protocol::Kitty { .. } => self.format.sent(&[self.id, self.id.twin()].map(ImageId::delete).concat()),
            Protocol::Sixel { .. } => CLEAR_SCREEN.to_owned(),
        }
    }

    /// What has to be sent once the main screen is back. Until its pictures change, kitty draws them where ours was.
    pub fn refresh(&self) -> String {
        let is_needed =
            self.format.protocol == Protocol::Kitty { has_placeholders: false } && self.format.pane.is_none();
        if is_needed { self.id.flash() } else { String::new() }
    }

    /// With no `pixels`, the last ones stay. The `overlay` has the screen's cells, and those that are blank show the picture.
    pub fn encode(&mut self, pixels: Option<Pixels>, overlay: &Grid) -> io::Result<String> {
        let before = self.shown.take().filter(|(_, old)| cells_of(old) == cells_of(overlay));
        let Some(pixels) = pixels.or_else(|| before.as_ref().map(|(pixels, _)| pixels.clone())) else {
            return Ok(String::new());
        };
        let text = match (&pixels, &before) {
            (_, Some((old, old_overlay))) if *old == pixels && old_overlay == overlay => String::new(),
            (Pixels::Kitty(picture), _) => {
                let is_new = before.as_ref().is_none_or(|(old, old_overlay)| {
                    *old != pixels || !self.format.has_placeholders() && !blanks_of(old_overlay).eq(blanks_of(overlay))
                });
                self.kitty(is_new.then_some(picture), overlay, before.as_ref().map(|(_, old)| old))?
            }
            (Pixels::Sixel(picture), Some((Pixels::Sixel(old), old_overlay))) => {
                self.sixels(picture, overlay, Some((old, old_overlay)))
            }
            (Pixels::Sixel(picture), _) => self.sixels(picture, overlay, None),
        };
        self.shown = Some((pixels, overlay.clone()));
        Ok(if text.is_empty() { text } else { [BEGIN_FRAME, &text, END_FRAME].concat() })
    }

    fn kitty(&mut self, picture: Option<&Picture>, overlay: &Grid, old: Option<&Grid>) -> io::Result<String> {
        let (format, cells, mut text) = (self.format, cells_of(overlay), String::new());
        let has_placeholders = format.has_placeholders();
        if let Some(picture) = picture {
            self.id = self.id.twin();
            let placement = has_placeholders.then(|| format!("U=1,{}", covering(cells)));
            text.extend(
                self.id
                    .transmit(&cleared_under(overlay, picture), placement.as_deref())?
                    .iter()
                    .map(|command| format.sent(command)),
            );
            if !has_placeholders {
                text += &format.sent_at(UVec2::ZERO, &self.id.place(cells));
            }
        }
        let is_new = |at, cell| old.is_none_or(|old| old[at] != cell);
        write_cells(&mut text, overlay, UVec2::ZERO, |at, cell| {
            is_new(at, cell) && !(has_placeholders && cell == Cell::BLANK)
        });
        for (row, line) in (0..).zip(overlay.lines()).filter(|_| has_placeholders) {
            let has_changed = picture.is_some() || (0..).zip(line).any(|(column, &cell)| is_new((column, row), cell));
            let mut at = UVec2::new(0, row);
            for run in line.chunk_by(|a, b| (*a == Cell::BLANK) == (*b == Cell::BLANK)).filter(|_| has_changed) {
                if run[0] == Cell::BLANK {
                    move_to(&mut text, at);
                    text += &self.id.placeholders(at, run.len());
                }
                at.x += run.len() as u32;
            }
        }
        Ok(text + &picture.map_or(String::new(), |_| format.sent(&self.id.twin().delete())))
    }

    /// All of it goes round tmux, whose own drawing would wipe out sixels that it does not know of.
    fn sixels(&self, picture: &IndexedPicture, overlay: &Grid, old: Option<(&IndexedPicture, &Grid)>) -> String {
        let (PixelFormat { cell, pane, protocol }, cells) = (self.format, cells_of(overlay));
        let Protocol::Sixel { largest, .. } = protocol else { return String::new() };
        let pixels_of = |at: UVec2| {
            (0..cell.y)
                .map(move |y| ((at.y * cell.y + y) * picture.size.x + at.x * cell.x) as usize)
                .map(move |start| start..start + cell.x as usize)
        };
        let has_changed = |at: UVec2| {
            let Some((old, old_overlay)) = old.filter(|(old, _)| old.size == picture.size) else { return true };
            let is_uncovered = old_overlay[at.into()] != Cell::BLANK;
            let differs =
                |(&was, &is): (&u8, &u8)| was != is || old.palette[usize::from(is)] != picture.palette[usize::from(is)];
            overlay[at.into()] == Cell::BLANK
                && (is_uncovered
                    || pixels_of(at).any(|row| old.indices[row.clone()].iter().zip(&picture.indices[row]).any(differs)))
        };
        // Text is left out of the picture, so that it does not flicker.
        let mut masked = picture.clone();
        for at in within(UVec2::ZERO, cells).filter(|&at| overlay[at.into()] != Cell::BLANK) {
            pixels_of(at).for_each(|row| masked.indices[row].fill(IndexedPicture::CLEAR));
        }

        let columns = (largest.x / cell.x).clamp(1, cells.x);
        let tile = UVec2::new(columns, (largest.y.min(MOST_PIXELS_AT_ONCE / (columns * cell.x)) / cell.y).max(1));
        let (has_holes, mut text) = (picture.indices.contains(&IndexedPicture::CLEAR), String::new());
        for corner in within(UVec2::ZERO, (cells + tile - 1) / tile).map(|place| place * tile) {
            let changed = within(corner, (corner + tile).min(cells)).filter(|&at| has_changed(at));
            let Some([first, last]) = changed.map(|at| [at; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else {
                continue;
            };
            let (mut size, mut sequence) = ((last + 1 - first) * cell, String::new());
            // A band that reached below the screen's last row might scroll it.
            let is_lowest = last.y + 1 == cells.y;
            size.y -= if is_lowest { size.y % BAND } else { 0 };
            for row in (first.y..=last.y).filter(|&row| has_holes || is_lowest && row == last.y && old.is_none()) {
                move_to(&mut sequence, pane.unwrap_or_default() + first.with_y(row));
                let _ = write!(sequence, "\x1b[{}X", last.x + 1 - first.x);
            }
            move_to(&mut sequence, pane.unwrap_or_default() + first);
            text += &self.format.sent_at(first, &(sequence + &sixel::encode(&masked, first * cell, size)));
        }
        let mut over = String::new();
        let is_wanted =
            |at, cell| cell != Cell::BLANK && (!text.is_empty() || old.is_none_or(|(_, old)| old[at] != cell));
        write_cells(&mut over, overlay, pane.unwrap_or_default(), is_wanted);
        if over.is_empty() { text } else { text + &self.format.sent_at(UVec2::ZERO, &over) }
    }
}

fn blanks_of(overlay: &Grid) -> impl Iterator<Item = bool> {
    overlay.lines().flatten().map(|&cell| cell == Cell::BLANK)
}

/// Text shows through its holes. The protocol can put a picture under text, but older kitties get that wrong.
fn cleared_under(overlay: &Grid, picture: &Picture) -> Picture {
    let size = UVec2::new(picture.width(), picture.height());
    Picture::from_fn(size.x, size.y, |x, y| {
        let cell = (UVec2::new(x, y) * 2 + 1) * cells_of(overlay) / (2 * size);
        let [red, green, blue, alpha] = picture.pixel(x, y);
        [red, green, blue, if overlay[cell.into()] == Cell::BLANK { alpha } else { 0 }]
    })
}

fn cells_of(grid: &Grid) -> UVec2 {
    UVec2::new(grid.columns(), grid.rows())
}

fn within(first: UVec2, end: UVec2) -> impl Iterator<Item = UVec2> {
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| UVec2::new(x, y)))
}
