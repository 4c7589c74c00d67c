//! The drawing, enlarged to cells, and the panel of roles beside it.

use glam::{IVec2, UVec2, Vec3};

use super::canvas::Canvas;
use super::drawing::CLEAR;
use super::figure::Part;
use super::{ArtEditor, TOOLS, Tool, bounds_of};
use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::app::widgets::{Area, DIM, List, Row, TITLE};
use crate::grid::{CellColor, Grid};

/// Greys: round the drawing, and the two squares of its chequer.
const OUTSIDE: f32 = 22.0;
const CHEQUER: [f32; 2] = [58.0, 68.0];
/// For a role with no colour.
const UNCOLORED: [u8; 3] = [120, 120, 120];
const ONION_SKIN_OPACITY: f32 = 0.3;
const OTHER_PARTS_OPACITY: f32 = 0.6;

impl ArtEditor {
    pub fn arrange(&mut self, document: &Document, layout: Layout) {
        let [canvas, _] = self.areas(document, layout);
        if std::mem::replace(&mut self.canvas.area, canvas) != canvas || self.canvas.zoom == 0 {
            let frames =
                (0..self.frame.count(document.source())).map(|index| self.frame.at(index).parts(document.source()));
            let [low, high] = bounds_of(&frames.flatten().collect::<Vec<_>>(), self.part());
            self.canvas.fit([low, high], self.cursor.clamp(low, high - 1));
        }
    }

    /// A pixel's colour, and the character that shows it where there are no colours.
    fn look_at(&self, at: IVec2) -> (Vec3, char) {
        let color = |role| Vec3::from(self.paints.color(role).unwrap_or(UNCOLORED).map(f32::from));
        let front = |parts: &[Part]| parts.iter().rev().find_map(|part| part.role_at(at));
        let is_inside = self.part().drawing.get(at - self.part().corner()).is_some();
        let ground = Vec3::splat(if is_inside { CHEQUER[(at.element_sum() & 1) as usize] } else { OUTSIDE });
        // While a part is painted, it shows through those in front of it.
        let own = self.part().role_at(at).filter(|_| self.tool != Tool::Shift);
        match (own, front(&self.parts), front(&self.onion_skin)) {
            (Some(role), ..) => (color(role), role),
            (_, Some(role), _) if self.tool == Tool::Shift => (color(role), role),
            (_, Some(role), _) => (ground.lerp(color(role), OTHER_PARTS_OPACITY), ' '),
            (.., Some(role)) => (ground.lerp(color(role), ONION_SKIN_OPACITY), ':'),
            _ => (ground, if is_inside { CLEAR } else { ' ' }),
        }
    }

    fn write_canvas(&self, grid: &mut Grid) {
        let Canvas { area, origin, .. } = self.canvas;
        let (size, cell_color) =
            (self.canvas.cells_a_pixel(), |color: Vec3| CellColor::Rgb(color.x as u8, color.y as u8, color.z as u8));
        for cell in (0..area.size.y).flat_map(|y| (0..area.size.x).map(move |x| UVec2::new(x, y))) {
            let (at, within) = (origin + cell.as_ivec2() / size, cell.as_ivec2() % size);
            let (color, role) = self.look_at(at);
            let contrast = Vec3::splat(if color.dot(Vec3::new(0.3, 0.6, 0.1)) > 140.0 { 0.0 } else { 255.0 });
            let (glyph, strength) = match within.x {
                0 if at == self.cursor && self.tool != Tool::Shift => ('[', 1.0),
                x if at == self.cursor && self.tool != Tool::Shift && x == size.x - 1 => (']', 1.0),
                _ if within == (size - 1) / 2 => {
                    (role, if self.paints.color(role).is_some() || role == CLEAR { 0.28 } else { 0.5 })
                }
                _ => (' ', 0.0),
            };
            area.write(grid, cell, &glyph.to_string(), [color.lerp(contrast, strength), color].map(cell_color));
        }
    }

    pub fn role_area(layout: Layout) -> Area {
        let mut side = layout.side;
        side.cut_top(1);
        side.cut_bottom(4);
        side
    }

    pub fn role_list(&self) -> List {
        let row = |(index, &role): (usize, &char)| {
            let about = match [0.0, 0.5].map(|hue| self.paints.palette.srgb(role, hue)) {
                _ if role == CLEAR => "eraser".to_owned(),
                [Some([red, green, blue]), other] if other == Some([red, green, blue]) => {
                    format!("#{red:02x}{green:02x}{blue:02x}")
                }
                [Some(_), _] => "by hue".to_owned(),
                _ => "no colour".to_owned(),
            };
            let digit = char::from_digit(index as u32, 10).unwrap_or(' ');
            Row { swatch: self.paints.color(role), ..Row::new(format!("{digit} {role}"), about) }
        };
        let chosen = self.paints.roles.iter().position(|&role| role == self.role).unwrap_or(0);
        List { rows: self.paints.roles.iter().enumerate().map(row).collect(), chosen, filter: None }
    }

    /// Returns what the title should say.
    pub fn write(&mut self, grid: &mut Grid, document: &Document, layout: Layout) -> String {
        self.arrange(document, layout);
        self.write_preview(grid, document, layout);
        if !self.shows_only_preview {
            self.write_canvas(grid);
            let (mut side, palette) = (layout.side, &self.paints.key_path);
            side.cut_top(1).fill(
                grid,
                &[format!("palette {}", if palette.0[0] == "palettes" { palette.last() } else { "of the sprite" })],
                TITLE,
            );
            self.role_list().draw(grid, Self::role_area(layout), true);
            side.cut_bottom(4).fill(grid, &["0-9 [ ]  choose", "enter    its colour", "r c      role, palette"], DIM);
        }
        let (Part { name, drawing, offset, is_shown, .. }, frame) = (self.part(), &self.frame);
        let (size, tool) = (format!("{}x{}", drawing.size.x, drawing.size.y), TOOLS[self.tool as usize].2);
        let tool = if self.is_symmetric { format!("{tool}, both halves") } else { tool.to_owned() };
        if !self.is_figure() {
            return format!("{name} {size}   {tool}");
        }
        let place = if *is_shown { format!("{:+} {:+}", offset.x, offset.y) } else { "hidden".to_owned() };
        format!(
            "{}, {}, frame {}/{}   {name} {size} {place}   {tool}",
            frame.asset.name(),
            frame.pose,
            frame.index + 1,
            frame.count(document.source())
        )
    }
}
