//! A web page that needs no other file.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use glam::Vec2;
use serde_json::json;

use super::{CELL, DOT_RADIUS, Escaped, FONT, Ink, Shown, ink_of, svg};
use crate::grid::Grid;

/// Writes grids as a web page whose cells can be copied as text. With more than one, it loops, and a click pauses it.
/// It is used as [`Svg`](super::Svg) is.
#[derive(Debug)]
pub struct Html<W> {
    writer: W,
    title: String,
    shown: Shown,
    /// The first frame's line of data. It is held back, since a still needs none.
    first: Option<String>,
    /// Those that have been seen.
    glyphs: HashSet<char>,
}

impl<W: Write> Html<W> {
    /// Starts a page. It takes its size from the first frame.
    pub fn new(writer: W, title: &str) -> Self {
        let (shown, first, glyphs) = Default::default();
        Self { writer, title: title.to_owned(), shown, first, glyphs }
    }

    /// A page is never clear.
    #[cfg(feature = "cli")]
    pub(crate) fn on(mut self, paper: crate::render::Paper) -> Self {
        self.shown.paper.is_light = paper.is_light;
        self
    }

    /// Adds the frame that shows `time` seconds in.
    pub fn add(&mut self, time: f64, grid: &Grid) -> io::Result<()> {
        let is_first = self.shown.cells.is_empty();
        let changed = self.shown.update(grid)?;
        let cells: Vec<_> = changed.iter().map(|&index| self.shown.cells[index]).collect();
        self.glyphs.extend(cells.iter().map(|cell| cell.glyph));

        let gaps = changed.iter().scan(0, |next, &index| Some(index + 1 - std::mem::replace(next, index + 1)));
        let colors: Vec<_> = cells.iter().flat_map(|cell| [cell.fg.0, cell.bg.0]).flatten().collect();
        let glyphs: String = cells.iter().map(|cell| cell.glyph).collect();
        let line = ((time * 1e4).round() / 1e4, gaps.collect::<Vec<_>>(), glyphs, BASE64_STANDARD.encode(colors));
        let line = script_line(&line)?;
        if is_first {
            self.first = Some(line);
            return self.write_still();
        }
        if changed.is_empty() {
            return Ok(());
        }
        if let Some(first) = self.first.take() {
            writeln!(self.writer, "<script type=\"text/plain\" id=\"frames\">\n{first}")?;
        }
        writeln!(self.writer, "{line}")
    }

    /// The first frame shows with no script. It is SVG, since boxes of CSS get seams at most zooms; the text that can be
    /// copied lies over it, unseen.
    fn write_still(&mut self) -> io::Result<()> {
        let (title, columns, width) = (Escaped(&self.title), self.shown.columns, self.shown.columns as f32 * CELL.x);
        write!(
            self.writer,
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>{title}</title>
<style>
body{{margin:0;min-height:100vh;display:flex;background:#000}}
main{{position:relative;margin:auto;width:min(100%,{width}px);container-type:inline-size}}
svg,canvas{{display:block;width:100%;user-select:none}}
pre{{position:absolute;inset:0;margin:0;overflow:clip;color:#0000;font:{FONT};font-size:calc(166cqw/{columns});line-height:calc(200cqw/{columns})}}
pre::selection{{color:#0000;background:#48f8}}
#pause{{position:fixed;left:12px;bottom:12px;margin:0;padding:8px 14px;border:1px solid #fff6;border-radius:20px;background:#000c;color:#fff;font:15px system-ui,sans-serif;cursor:pointer;user-select:none}}
</style>
<main>"#
        )?;
        svg::open(&mut self.writer, &self.shown, &self.title)?;
        let all = Vec::from_iter(0..self.shown.cells.len());
        write!(self.writer, "{}</svg>\n<pre aria-hidden=\"true\">", svg::layer(&self.shown, &all))?;
        for row in self.shown.cells.chunks(columns as usize) {
            writeln!(self.writer, "{}", Escaped(&String::from_iter(row.iter().map(|cell| cell.glyph))))?;
        }
        writeln!(self.writer, "</pre></main>")
    }

    /// Ends the page, which starts again `end` seconds in, and gives the writer back.
    pub fn finish(mut self, end: f64) -> io::Result<W> {
        if self.shown.cells.is_empty() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the page has no frames"));
        }
        if self.first.is_none() {
            let outlines: BTreeMap<_, _> =
                self.glyphs.iter().filter_map(|&glyph| Some((glyph, outline_of(glyph)?))).collect();
            let setup =
                json!({ "size": self.shown.size(), "font": FONT, "baseline": svg::BASELINE, "outlines": outlines });
            writeln!(self.writer, "{}\n</script>", script_line(&(end, setup))?)?;
            writeln!(self.writer, r#"<p id="pause" role="status" hidden>Paused. Click or press Space to play</p>"#)?;
            writeln!(self.writer, "<script>\n{}</script>", include_str!("player.js"))?;
        }
        writeln!(self.writer, "</html>")?;
        Ok(self.writer)
    }
}

/// Nothing in a script element may look like a tag.
fn script_line(value: &impl serde::Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}

/// A glyph's geometry as an SVG path, unless it is drawn by a font.
fn outline_of(glyph: char) -> Option<String> {
    let mut path = String::new();
    match ink_of(glyph) {
        Ink::Rectangles(all) => all.iter().for_each(|&[corner, size]| svg::add_rectangle(&mut path, corner, size)),
        Ink::Dots(all) => {
            let circle = |at: &Vec2| format!("M{} {}a{DOT_RADIUS} {DOT_RADIUS} 0 1 1 0 -.01z", at.x + DOT_RADIUS, at.y);
            path.extend(all.iter().map(circle));
        }
        Ink::Text => return None,
    }
    Some(path)
}
