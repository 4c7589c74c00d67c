//! What `render` is asked to write, and where.

use std::io::{self, IsTerminal};
use std::path::Path;

use glyphray::app::options::values::Shown;
use glyphray::app::printing::Printer;
use glyphray::glam::UVec2;
use glyphray::scene::Lighting;
use glyphray::{Colors, Glyphs, GridFormat};

use super::numbering::Numbering;
use crate::args::{Render, render_usage_error};

/// The columns and rows of a file.
pub const USUAL_SIZE: UVec2 = UVec2::new(120, 36);

pub const NEEDS_PICTURES: &str = "--pixels needs pictures to write: add --raw, or -o with a .png, .hdr, .gif or .apng";

#[derive(Clone, PartialEq)]
pub enum Kind {
    Ansi,
    Text,
    Cast,
    Svg,
    Html,
    Png,
    Hdr,
    Gif,
    Apng,
    Numbered(Numbering),
    Raw,
}

impl Kind {
    /// Exits if the arguments do not go together.
    pub fn of(args: &Render) -> Self {
        let has_frames = args.frames > Some(1) || args.turntable;
        let extension = |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        // A PNG would only garble a terminal. Without --pixels, scripts rely on `-o -` for text.
        let is_piped_png = args.output.is_some() && args.pixels.is_some() && !io::stdout().is_terminal();
        let kind = match (
            args.file().map(extension).as_deref().or(Some("png").filter(|_| is_piped_png && !args.raw)),
            args.file().and_then(Numbering::of),
        ) {
            (None, _) if args.raw => Self::Raw,
            (None | Some("ans"), _) => Self::Ansi,
            (Some("png"), Some(numbering)) => Self::Numbered(numbering),
            (_, Some(_)) => render_usage_error("only .png files can be numbered"),
            (Some("png"), None) if !has_frames => Self::Png,
            (Some("png" | "apng"), _) => Self::Apng,
            (Some("hdr"), _) => Self::Hdr,
            (Some("txt"), _) => Self::Text,
            (Some("cast"), _) => Self::Cast,
            (Some("svg"), _) => Self::Svg,
            (Some("html" | "htm"), _) => Self::Html,
            (Some("gif"), _) => Self::Gif,
            (Some("mp4" | "webm" | "mkv" | "mov" | "avi" | "webp"), _) => {
                render_usage_error("glyphray writes no video: --raw gives frames for ffmpeg, and says how to use them")
            }
            _ => render_usage_error(
                "the output's name must end in .png, .hdr, .gif, .apng, .svg, .html, .cast, .ans, .txt or .wav",
            ),
        };
        if args.raw && kind != Self::Raw {
            render_usage_error("--raw writes to standard output, so it takes no -o FILE");
        }
        if args.pixels.is_some() && !kind.is_of_pixels() && kind != Self::Ansi {
            render_usage_error(NEEDS_PICTURES);
        }
        if has_frames && kind == Self::Text {
            render_usage_error("a .txt holds one frame: choose it with --time, or write a .cast");
        }
        if kind == Self::Hdr {
            check_hdr(args, has_frames);
        }
        kind
    }

    pub fn is_of_pixels(&self) -> bool {
        matches!(self, Self::Png | Self::Hdr | Self::Gif | Self::Apng | Self::Numbered(_) | Self::Raw)
    }

    /// Whether it has one frame, unless more are asked for.
    pub fn is_still(&self) -> bool {
        matches!(self, Self::Ansi | Self::Text | Self::Png | Self::Hdr | Self::Svg)
    }

    /// Whether it can have clear parts.
    pub fn may_be_clear(&self) -> bool {
        !matches!(self, Self::Gif | Self::Html | Self::Hdr)
    }

    /// A file is the same wherever it is made, and holds the `whole` of a flat input. Text on standard output suits the terminal.
    pub fn format(&self, args: &Render, printer: &Printer, whole: Option<UVec2>) -> GridFormat {
        let size = whole.unwrap_or(USUAL_SIZE);
        let in_file = GridFormat::new(size.x.min(GridFormat::MAX_COLUMNS), size.y.min(GridFormat::MAX_ROWS));
        match self {
            Self::Text => args.options.format(in_file.with_glyphs(Glyphs::Ascii)).with_colors(Colors::None),
            Self::Ansi if args.file().is_none() => {
                let mut detected = printer.format();
                if io::stdout().is_terminal() {
                    // Leave room for the prompt.
                    detected.rows = detected.rows.saturating_sub(2).max(1);
                }
                args.options.format(detected)
            }
            Self::Svg | Self::Html if args.options.cell_aspect.is_some_and(|aspect| aspect != 0.5) => {
                render_usage_error("the cells of an .svg or .html file are 1:2, so it takes no --cell-aspect")
            }
            _ => args.options.format(in_file),
        }
    }
}

fn check_hdr(Render { options, pixels, .. }: &Render, has_frames: bool) {
    if pixels.is_none() {
        render_usage_error("an .hdr holds light, not glyphs: give its size with --pixels");
    }
    if has_frames {
        render_usage_error("an .hdr holds one frame: choose it with --time");
    }
    if options.lighting.is_some_and(|it| it != Lighting::Traced) || options.inspection.show != Shown::Color {
        render_usage_error("an .hdr is of traced lighting, so it takes no other --lighting or --show");
    }
    if options.inspection.are_inspecting() {
        render_usage_error("an .hdr is of traced lighting, so it takes no --edges, --section or --grid");
    }
}
