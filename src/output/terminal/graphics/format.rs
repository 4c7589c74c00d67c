//! Which kind of pixels a terminal is sent, if any.

use glam::UVec2;

use crate::output::ansi::move_to;
use crate::output::terminal::probe::Probe;
use crate::output::terminal::tmux::{Tmux, passed_through};
use crate::render::{IndexedPicture, Renderer};
use crate::scene::Picture;

/// For a terminal that does not say.
const USUAL_CELL: UVec2 = UVec2::new(10, 20);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "they are the values of a flag"))]
pub enum Graphics {
    Auto,
    #[default]
    Cells,
    Kitty,
    Sixel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Protocol {
    /// With placeholders, the picture shows through characters, which tmux can scroll and hide as it does any.
    Kitty {
        has_placeholders: bool,
    },
    Sixel {
        colors: u32,
        largest: UVec2,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PixelFormat {
    pub protocol: Protocol,
    /// In pixels.
    pub cell: UVec2,
    /// If pictures have to go through tmux, where its pane is on the terminal outside.
    pub pane: Option<UVec2>,
}

/// What each protocol takes.
#[derive(Clone, PartialEq)]
pub(crate) enum Pixels {
    Kitty(Picture),
    Sixel(IndexedPicture),
}

impl PixelFormat {
    /// None for cells. `is_live` says whether the picture has to be changed in place, which tmux's own sixels cannot be.
    pub fn choose(wanted: Graphics, probe: &Probe, is_live: bool) -> Option<Self> {
        // A tmux at the other end of SSH cannot be asked, and claims sixels whether or not its terminal has them.
        let is_far_tmux = probe.tmux.is_none() && probe.name.as_ref().is_some_and(|name| name.starts_with("tmux"));
        let far = (is_far_tmux && wanted != Graphics::Sixel).then(Tmux::default);
        let tmux = probe.tmux.as_ref().or(far.as_ref());
        let tmux_draws_sixels = !is_live && probe.has_sixel && tmux.is_some_and(|tmux| tmux.has_sixel);
        let (has_kitty, has_sixel) = tmux.map_or((probe.has_kitty_graphics, probe.has_sixel), |tmux| {
            (
                tmux.passes_through && tmux.has_kitty_graphics(),
                tmux.passes_through && (tmux.has_sixel || probe.sixel_colors.is_some()) || tmux_draws_sixels,
            )
        });
        let protocol = match wanted {
            Graphics::Kitty | Graphics::Auto if has_kitty || wanted == Graphics::Kitty => {
                Protocol::Kitty { has_placeholders: tmux.is_some_and(|tmux| !tmux.lacks_placeholders()) }
            }
            Graphics::Sixel | Graphics::Auto if has_sixel || wanted == Graphics::Sixel => Protocol::Sixel {
                colors: probe.sixel_colors.unwrap_or(256),
                // That is xterm's limit, for when it could not be asked.
                largest: probe.sixel_size.unwrap_or(UVec2::splat(if tmux.is_some() {
                    1000
                } else {
                    Renderer::MAX_PIXELS
                })),
            },
            _ => return None,
        };
        let is_for_tmux = tmux_draws_sixels && matches!(protocol, Protocol::Sixel { .. });
        let cell = tmux
            .and_then(|tmux| tmux.cell_size)
            .or(probe.window_cell_size)
            .or(probe.cell_size)
            .filter(|cell| cell.max_element() <= 256);
        // Sixels of the wrong size would leave gaps, or scroll the screen.
        let is_sound = cell.is_some() || wanted != Graphics::Auto || matches!(protocol, Protocol::Kitty { .. });
        is_sound.then_some(Self {
            protocol,
            cell: cell.unwrap_or(USUAL_CELL),
            pane: tmux.filter(|_| !is_for_tmux).map(|tmux| tmux.corner),
        })
    }

    pub(super) fn has_placeholders(self) -> bool {
        self.protocol == Protocol::Kitty { has_placeholders: true }
    }

    /// A sequence for the terminal itself.
    pub(super) fn sent(self, sequence: &str) -> String {
        if self.pane.is_some() { passed_through(sequence) } else { sequence.to_owned() }
    }

    /// The same, with the cursor at a cell of our screen. It is put back, since tmux thinks that it knows where that is.
    pub(super) fn sent_at(self, cell: UVec2, sequence: &str) -> String {
        let mut text = "\x1b7".to_owned();
        move_to(&mut text, self.pane.unwrap_or_default() + cell);
        self.sent(&[&text, sequence, "\x1b8"].concat())
    }
}
