//! SVG, still or animated by CSS, which plays even in an `<img>`.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};

use glam::Vec2;

use super::{CELL, DOT_RADIUS, Escaped, FONT, Ink, Painted, Rgb, Shown, ink_of};
use crate::grid::Grid;

pub(super) const BASELINE: f32 = 12.4;
/// Layers of changes pile up until they hold this many times the cells. Then a whole frame takes their place.
const DEEPEST_PILE: usize = 2;

/// Writes grids as an SVG picture with cells of 8 x 16 pixels. With more than one, it loops.
///
/// ```
/// use glyphray::{CellColor, Grid, Svg};
///
/// let mut grid = Grid::new(5, 1);
/// grid.write(0, 0, "a<b", CellColor::Rgb(255, 200, 0), CellColor::Default);
/// let mut svg = Svg::new(Vec::new(), "Less");
/// svg.add(0.0, &grid)?;
/// assert!(String::from_utf8_lossy(&svg.finish(0.0)?).contains("a&lt;b"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Svg<W> {
    writer: W,
    title: String,
    shown: Shown,
    /// The time of each layer, and whether it is a whole frame.
    layers: Vec<(f64, bool)>,
    /// The cells in the layers since the last whole one.
    piled: usize,
}

impl<W: Write> Svg<W> {
    /// Starts a picture. It takes its size from the first frame.
    pub fn new(writer: W, title: &str) -> Self {
        Self { writer, title: title.to_owned(), shown: Shown::default(), layers: Vec::new(), piled: 0 }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn on(mut self, paper: crate::render::Paper) -> Self {
        self.shown.paper = paper;
        self
    }

    /// Adds the frame that shows `time` seconds in.
    pub fn add(&mut self, time: f64, grid: &Grid) -> io::Result<()> {
        let (mut changed, count) = (self.shown.update(grid)?, grid.cells().len());
        if self.layers.is_empty() {
            open(&mut self.writer, &self.shown, &self.title)?;
        }
        if changed.is_empty() {
            return Ok(());
        }
        self.piled += changed.len();
        // A cell that is clear cannot cover the one before it.
        let uncovers = changed.iter().any(|&index| self.shown.cells[index].is_clear);
        if self.piled > DEEPEST_PILE * count || changed.len() == count || uncovers {
            (changed, self.piled) = ((0..count).collect(), 0);
        }
        // Whatever cannot animate shows the first frame.
        let hidden = if self.layers.is_empty() { "" } else { r#" visibility="hidden""# };
        writeln!(self.writer, r#"<g id="f{}"{hidden}>{}</g>"#, self.layers.len(), layer(&self.shown, &changed))?;
        self.layers.push((time, changed.len() == count));
        Ok(())
    }

    /// Ends the picture, which starts again `end` seconds in, and gives the writer back.
    pub fn finish(mut self, end: f64) -> io::Result<W> {
        if self.layers.is_empty() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the picture has no frames"));
        }
        if self.layers.len() > 1 {
            writeln!(self.writer, "<style>g{{animation:{end:.4}s step-end infinite}}")?;
            let mut until = 100.0;
            for (index, &(time, is_whole)) in self.layers.iter().enumerate().rev() {
                let from = 100.0 * time / end;
                let steps = format!(
                    "0%{{visibility:hidden}}{from:.4}%{{visibility:visible}}{until:.4}%,to{{visibility:hidden}}"
                );
                writeln!(self.writer, "#f{index}{{animation-name:f{index}}}@keyframes f{index}{{{steps}}}")?;
                until = if is_whole { from } else { until };
            }
            writeln!(self.writer, "</style>")?;
        }
        writeln!(self.writer, "</svg>")?;
        Ok(self.writer)
    }
}

/// Starts a picture of the size of what is shown. In a narrower window, it shrinks to fit.
pub(super) fn open(writer: &mut impl Write, shown: &Shown, title: &str) -> io::Result<()> {
    let [width, height] = (shown.size().as_vec2() * CELL).to_array();
    writeln!(
        writer,
        r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" viewBox="0 0 {width} {height}" style="max-width:100%;height:auto" shape-rendering="crispEdges">
<title>{}</title>
<style>text{{font:{FONT};white-space:pre}}.dots{{stroke-width:{};stroke-linecap:round;shape-rendering:auto}}</style>"#,
        Escaped(title),
        2.0 * DOT_RADIUS
    )
}

/// One path for each colour of background, of blocks and of dots; and then the text.
pub(super) fn layer(shown: &Shown, indices: &[usize]) -> String {
    let [mut backgrounds, mut blocks, mut dots] = [(); 3].map(|()| BTreeMap::<Rgb, String>::new());
    let columns = shown.columns as usize;
    let corner = |index: usize| Vec2::new((index % columns) as f32, (index / columns) as f32) * CELL;
    let runs = |are_alike: fn(Painted, Painted) -> bool| {
        indices.chunk_by(move |&a, &b| b == a + 1 && b % columns != 0 && are_alike(shown.cells[a], shown.cells[b]))
    };
    for run in runs(|a, b| (a.bg, a.is_clear) == (b.bg, b.is_clear)).filter(|run| !shown.cells[run[0]].is_clear) {
        let path = backgrounds.entry(shown.cells[run[0]].bg).or_default();
        add_rectangle(path, corner(run[0]), CELL * Vec2::new(run.len() as f32, 1.0));
    }

    let mut text = String::new();
    for run in runs(|a, b| a.fg == b.fg) {
        let (fg, mut letters, mut places) = (shown.cells[run[0]].fg, String::new(), Vec::new());
        for (glyph, at) in run.iter().map(|&index| (shown.cells[index].glyph, corner(index))) {
            match ink_of(glyph) {
                Ink::Rectangles(all) => all
                    .iter()
                    .for_each(|&[offset, size]| add_rectangle(blocks.entry(fg).or_default(), at + offset, size)),
                Ink::Dots(all) => dots
                    .entry(fg)
                    .or_default()
                    .extend(all.iter().map(|dot| format!("M{} {}h0", at.x + dot.x, at.y + dot.y))),
                Ink::Text => {
                    letters.push(glyph);
                    places.push(at.x.to_string());
                }
            }
        }
        if !letters.is_empty() {
            let (x, y) = (places.join(" "), corner(run[0]).y + BASELINE);
            let _ = write!(text, r#"<text x="{x}" y="{y}" fill="{fg}">{}</text>"#, Escaped(&letters));
        }
    }
    let filled = backgrounds.iter().chain(&blocks).map(|(color, path)| format!(r#"<path fill="{color}" d="{path}"/>"#));
    let stroked = dots.iter().map(|(color, path)| format!(r#"<path class="dots" stroke="{color}" d="{path}"/>"#));
    filled.chain(stroked).chain([text]).collect()
}

pub(super) fn add_rectangle(path: &mut String, corner: Vec2, size: Vec2) {
    let _ = write!(path, "M{} {}h{}v{}h-{2}z", corner.x, corner.y, size.x, size.y);
}
