//! Standard output, as a place to print a picture; and the writers whose look depends on the flags.

use std::io::{self, Write};

use glam::UVec2;

use crate::app::Result;
use crate::app::messages::report;
use crate::app::options::Options;
use crate::engine::Screen;
use crate::grid::GridFormat;
use crate::output::{ClearApng, Graphics, Html, PixelFormat, Pixels, Probe, Protocol, Svg, print_pixels};
use crate::render::{PixelRequest, Renderer};
use crate::scene::{Picture, Scene, View};

pub const NO_PASSTHROUGH: &str = "tmux passes no pictures on until you run `tmux set -g allow-passthrough on`";

/// What is known of where a picture is printed.
#[derive(Clone, Default)]
pub struct Printer {
    probe: Probe,
    pixels: Option<PixelFormat>,
}

impl Printer {
    /// For standard output, which is asked if it is a terminal.
    pub fn for_stdout(options: &Options, is_still: bool) -> Self {
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut probe = Probe::unasked();
        // One that cannot be asked is known by its environment.
        #[cfg(unix)]
        let _ = probe.inquire();
        let wanted = options.graphics(is_still && io::IsTerminal::is_terminal(&io::stdout()));
        let pixels = PixelFormat::choose(wanted, &probe, false);
        if pixels.is_some_and(|format| format.pane.is_some())
            && probe.tmux.as_ref().is_some_and(|tmux| !tmux.passes_through)
        {
            report("warning", NO_PASSTHROUGH);
        }
        Self { probe, pixels }
    }

    /// A file is the same wherever it is made.
    pub fn for_file(options: &Options) -> Self {
        Self { probe: Probe::default(), pixels: PixelFormat::choose(options.graphics(false), &Probe::default(), false) }
    }

    pub fn format(&self) -> GridFormat {
        self.probe.format()
    }

    /// Tells a renderer of the terminal's theme, unless a flag has.
    pub fn tell(&self, renderer: &mut Renderer, options: &Options) {
        renderer.paper.is_light = options.theme.unwrap_or_else(|| self.probe.is_light());
    }

    /// The screen of its own pixels that so many cells have, if it is to be sent any.
    pub fn screen_of(&self, cells: UVec2) -> Option<Screen> {
        let PixelFormat { protocol, cell, .. } = self.pixels?;
        let largest = if let Protocol::Sixel { largest, .. } = protocol { largest } else { UVec2::MAX };
        let cells = cells.min(largest.min(UVec2::splat(Renderer::MAX_PIXELS)) / cell).max(UVec2::ONE);
        Some(Screen { cells, ..Screen::of_pixels(cells.x * cell.x, cells.y * cell.y) })
    }

    /// # Panics
    /// If it has no [screen of pixels](Self::screen_of).
    pub fn print(&self, out: &mut impl Write, renderer: &mut Renderer, picture: &Picture) -> Result {
        let format = self.pixels.expect("it has pixels");
        let pixels = match format.protocol {
            Protocol::Kitty { .. } => Pixels::Kitty(picture.clone()),
            Protocol::Sixel { colors, .. } => {
                let (scene, view) = (&Scene::of_picture(picture.clone()), View { stretches: true, ..View::flat() });
                let request = PixelRequest {
                    scene,
                    view,
                    format: GridFormat::new(1, 1),
                    size: UVec2::new(picture.width(), picture.height()),
                };
                Pixels::Sixel(renderer.screen_indices(request, colors, false)?)
            }
        };
        Ok(print_pixels(out, &pixels, format)?)
    }
}

/// For `doctor`: which pixels it would be sent, and its theme.
pub fn describe(probe: &Probe) -> [String; 2] {
    let is_held_back =
        |tmux: &crate::output::Tmux| !tmux.passes_through && (tmux.has_sixel || tmux.has_kitty_graphics());
    let pixels = match PixelFormat::choose(Graphics::Auto, probe, true).map(|format| format.protocol) {
        Some(Protocol::Kitty { .. }) => "kitty".to_owned(),
        Some(Protocol::Sixel { colors, .. }) => format!("sixel, in {} colours", colors.min(255)),
        None if probe.tmux.as_ref().is_some_and(is_held_back) => format!("none: {NO_PASSTHROUGH}"),
        None => "none".to_owned(),
    };
    [pixels, if probe.is_light() { "light" } else { "dark" }.to_owned()]
}

pub fn svg<W: Write>(writer: W, title: &str, renderer: &Renderer) -> Svg<W> {
    Svg::new(writer, title).on(renderer.paper)
}

pub fn html<W: Write>(writer: W, title: &str, renderer: &Renderer) -> Html<W> {
    Html::new(writer, title).on(renderer.paper)
}

pub fn clear_apng<W: Write>(writer: W, size: UVec2, frames: u32) -> io::Result<ClearApng<W>> {
    ClearApng::new(writer, size, frames)
}
