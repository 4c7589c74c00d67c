//! A web page that needs no other file.

use std::collections::HashSet;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use glam::Vec2;

use super::{CELL, DOT_RADIUS, Escaped, FONT, Ink, Painted, Shown, ink_of};
use crate::grid::Grid;

/// Writes grids as a web page whose cells are real text. With more than one, it loops, and a click pauses it.
/// It is used as [`Svg`](super::Svg) is.
#[derive(Debug)]
pub struct Html<W> {
    writer: W,
    title: String,
    shown: Shown,
    /// The first frame's line of data. It is held back, since a still needs none.
    first: Option<String>,
    /// The glyphs that have been seen, and the rules for those that are not yet in the page.
    glyphs: HashSet<char>,
    rules: String,
}

impl<W: Write> Html<W> {
    /// Starts a page. It takes its size from the first frame.
    pub fn new(writer: W, title: &str) -> Self {
        let (shown, first, glyphs, rules) = Default::default();
        Self { writer, title: title.to_owned(), shown, first, glyphs, rules }
    }

    /// Adds the frame that shows `time` seconds in.
    pub fn add(&mut self, time: f64, grid: &Grid) -> io::Result<()> {
        let is_first = self.shown.cells.is_empty();
        let changed = self.shown.update(grid)?;
        let cells: Vec<_> = changed.iter().map(|&index| self.shown.cells[index]).collect();
        self.rules
            .extend(cells.iter().filter(|cell| self.glyphs.insert(cell.glyph)).filter_map(|cell| rule_for(cell.glyph)));

        let gaps = changed.iter().scan(0, |next, &index| Some(index + 1 - std::mem::replace(next, index + 1)));
        let colors: Vec<_> = cells.iter().flat_map(|cell| [cell.fg.0, cell.bg.0]).flatten().collect();
        let glyphs: String = cells.iter().map(|cell| cell.glyph).collect();
        let line = ((time * 1e4).round() / 1e4, gaps.collect::<Vec<_>>(), glyphs, BASE64_STANDARD.encode(colors));
        // Nothing in a script element may look like a tag.
        let line = serde_json::to_string(&line)?.replace('<', "\\u003c");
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

    /// The first frame shows with no script.
    fn write_still(&mut self) -> io::Result<()> {
        let (title, rules) = (Escaped(&self.title), std::mem::take(&mut self.rules));
        let [width, height] = CELL.to_array();
        write!(
            self.writer,
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width={}">
<title>{title}</title>
<style>
body{{margin:0;min-height:100vh;display:flex;background:#000}}
pre{{margin:auto;font:{FONT}}}
i{{display:inline-block;width:{width}px;height:{height}px;vertical-align:top;font-style:normal;contain:strict}}
{rules}</style>
<pre role="img" aria-label="{title}">"#,
            self.shown.columns as f32 * width
        )?;
        for row in self.shown.cells.chunks(self.shown.columns as usize) {
            for &Painted { glyph, fg, bg } in row {
                let (code, text) = (u32::from(glyph), glyph.to_string());
                write!(
                    self.writer,
                    r#"<i class="g{code:x}" style="color:{fg};background-color:{bg}">{}</i>"#,
                    Escaped(&text)
                )?;
            }
            writeln!(self.writer)?;
        }
        writeln!(self.writer, "</pre>")
    }

    /// Ends the page, which starts again `end` seconds in, and gives the writer back.
    pub fn finish(mut self, end: f64) -> io::Result<W> {
        if self.shown.cells.is_empty() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the page has no frames"));
        }
        if self.first.is_none() {
            let (rules, player) = (&self.rules, include_str!("player.js"));
            writeln!(self.writer, "[{end}]\n</script>\n<style>\n{rules}</style>\n<script>\n{player}</script>")?;
        }
        writeln!(self.writer, "</html>")?;
        Ok(self.writer)
    }
}

/// Paints a glyph's geometry behind the character, which is still there to be found and copied.
fn rule_for(glyph: char) -> Option<String> {
    let layers: Vec<_> = match ink_of(glyph) {
        Ink::Rectangles(all) => {
            let layer = |[at, size]: &[Vec2; 2]| {
                format!("linear-gradient(currentColor 0 0) {}px {}px/{}px {}px no-repeat", at.x, at.y, size.x, size.y)
            };
            all.iter().map(layer).collect()
        }
        Ink::Dots(all) => {
            let (solid, clear) = (DOT_RADIUS - 0.5, DOT_RADIUS + 0.5);
            let layer = |at: &Vec2| {
                format!("radial-gradient(circle at {}px {}px,currentColor {solid}px,#0000 {clear}px)", at.x, at.y)
            };
            all.iter().map(layer).collect()
        }
        Ink::Text => return None,
    };
    let code = u32::from(glyph);
    (!layers.is_empty())
        .then(|| format!(".g{code:x}{{-webkit-text-fill-color:#0000;background:{}}}\n", layers.join(",")))
}
