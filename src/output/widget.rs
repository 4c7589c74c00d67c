//! Frames in a ratatui program.

use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect;
use ratatui_core::style::{Color, Style};
use ratatui_core::widgets::{StatefulWidget, Widget};

use crate::grid::{Cell, CellColor, Colors, Glyphs, Grid, GridFormat};
use crate::render::Renderer;
use crate::scene::{Scene, View};

/// A ratatui widget that renders a scene to fill its area. Its state is the [`Renderer`]. If that fails, it shows why.
///
/// A `&Grid` is a widget too, for a program that renders by itself.
///
/// ```
/// use glyphray::{Color, Renderer, Scene, View, Viewport};
/// use ratatui::backend::TestBackend;
///
/// let (scene, mut renderer) = (Scene::flat(Color::hex(0x204080)), Renderer::new()?);
/// let mut terminal = ratatui::Terminal::new(TestBackend::new(40, 12))?;
/// terminal.draw(|frame| frame.render_stateful_widget(Viewport::new(&scene, View::flat()), frame.area(), &mut renderer))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Viewport<'a> {
    scene: &'a Scene,
    view: View,
    format: GridFormat,
}

impl<'a> Viewport<'a> {
    /// In [`Glyphs::Blocks`] and [`Colors::True`].
    pub fn new(scene: &'a Scene, view: View) -> Self {
        Self { scene, view, format: GridFormat::new(1, 1).with_glyphs(Glyphs::Blocks).with_colors(Colors::True) }
    }

    /// Takes all but the size from a format, such as one that suits the terminal.
    #[must_use]
    pub fn with_format(self, format: GridFormat) -> Self {
        Self { format, ..self }
    }
}

impl StatefulWidget for Viewport<'_> {
    type State = Renderer;

    fn render(self, area: Rect, buffer: &mut Buffer, renderer: &mut Renderer) {
        let area = area.intersection(buffer.area);
        if area.is_empty() {
            return;
        }
        let columns = u32::from(area.width).min(GridFormat::MAX_COLUMNS);
        let rows = u32::from(area.height).min(GridFormat::MAX_ROWS);
        match renderer.render(self.scene, &self.view, GridFormat { columns, rows, ..self.format }) {
            Ok(grid) => grid.render(area, buffer),
            Err(error) => _ = buffer.set_stringn(area.x, area.y, error.to_string(), area.width.into(), Style::new()),
        }
    }
}

/// From the area's top left. A [blank](Cell::BLANK) cell leaves what is under it.
impl Widget for &Grid {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        for (y, line) in (area.top()..area.bottom()).zip(self.lines()) {
            for (x, &cell) in (area.left()..area.right()).zip(line).filter(|(_, cell)| **cell != Cell::BLANK) {
                if let Some(target) = buffer.cell_mut((x, y)) {
                    target.reset();
                    target.set_char(cell.safe_glyph()).set_fg(color_of(cell.fg)).set_bg(color_of(cell.bg));
                }
            }
        }
    }
}

fn color_of(color: CellColor) -> Color {
    match color {
        CellColor::Default => Color::Reset,
        CellColor::Indexed(index) => Color::Indexed(index),
        CellColor::Rgb(red, green, blue) => Color::Rgb(red, green, blue),
    }
}
