//! One picture at the cursor, as a command prints text.

use std::io::{self, Write};

use glam::UVec2;

use super::format::{PixelFormat, Pixels};
use super::kitty::{ImageId, covering};
use super::sixel;
use crate::output::terminal::tmux::Tmux;

/// Leaves the cursor at the start of the line below it.
pub(crate) fn print_pixels(out: &mut impl Write, pixels: &Pixels, format: PixelFormat) -> io::Result<()> {
    let cells_for = |size: UVec2| (size + format.cell - 1) / format.cell;
    match pixels {
        Pixels::Kitty(picture) => {
            let (id, cells) = (ImageId::random(), cells_for(UVec2::new(picture.width(), picture.height())));
            let has_placeholders = format.has_placeholders();
            let placement = match format.pane {
                _ if has_placeholders => Some(format!("U=1,{}", covering(cells))),
                Some(_) => None,
                None => Some(covering(cells)),
            };
            id.transmit(picture, placement.as_deref())?
                .iter()
                .try_for_each(|command| write!(out, "{}", format.sent(command)))?;
            match placement {
                _ if has_placeholders => (0..cells.y)
                    .try_for_each(|row| writeln!(out, "{}", id.placeholders(UVec2::new(0, row), cells.x as usize))),
                Some(_) => writeln!(out),
                None => print_round_tmux(out, &id.place(cells), cells.y, format),
            }
        }
        Pixels::Sixel(picture) => {
            let sequence = sixel::encode(picture, UVec2::ZERO, picture.size);
            match format.pane {
                Some(_) => print_round_tmux(out, &sequence, cells_for(picture.size).y, format),
                None => writeln!(out, "{sequence}"),
            }
        }
    }
}

/// tmux knows nothing of the picture, so it is first made to leave so many `rows` empty, and is then asked where they are.
fn print_round_tmux(out: &mut impl Write, sequence: &str, rows: u32, format: PixelFormat) -> io::Result<()> {
    write!(out, "{}", "\n".repeat(rows as usize))?;
    out.flush()?;
    // It draws a pane that has scrolled a moment later.
    std::thread::sleep(std::time::Duration::from_millis(150));
    let top = Tmux::ask().map_or(0, |tmux| tmux.cursor_row.saturating_sub(rows));
    write!(out, "{}", format.sent_at(UVec2::new(0, top), sequence))
}
