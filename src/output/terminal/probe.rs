//! Asking the terminal what it can do.

use std::time::Duration;

use glam::UVec2;

use super::bandwidth::BandwidthEstimator;
use super::replies::{Reply, version_in};
use super::tmux::{Tmux, passed_through};
use crate::grid::Glyphs;
use crate::input::Event;

/// Every terminal answers this, once it has dealt with all that came before.
pub(super) const ASK: &str = "\x1b[c";
/// Its name; a colour set, read back and reset; synchronized output; the size of a cell; kitty's keyboard flags; and its background.
pub(super) const QUESTIONS: &str =
    "\x1b[>q\x1b[48;2;17;34;51m\x1bP$qm\x1b\\\x1b[0m\x1b[?2026$p\x1b[16t\x1b[?u\x1b]11;?\x1b\\";
/// Whether it takes a pixel by kitty's protocol. tmux would take this for a title.
const KITTY_QUESTION: &str = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\";
/// The colours and the size that sixels may have.
const SIXEL_QUESTIONS: &str = "\x1b[?1;1;0S\x1b[?2;1;0S";
/// Every terminal answers this too, and tmux does not keep the answer for itself.
const ASK_STATUS: &str = "\x1b[5n";

/// Terminals that draw sextants themselves, whatever the font; each with the first version that draws octants too.
const MOSAIC_TERMINALS: [(&str, &[u32]); 5] =
    [("kitty", &[0, 40]), ("ghostty", &[1, 1]), ("foot", &[1, 20]), ("vte", &[7800]), ("wezterm", &[u32::MAX])];

/// A terminal's capabilities: what it has said of itself.
#[doc(alias = "capabilities")]
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// How long it took to answer, if it has.
    pub round_trip: Option<Duration>,
    /// Its name and version, in printable ASCII.
    pub name: Option<String>,
    /// Whether it kept a 24-bit colour as it was set.
    pub has_true_color: bool,
    /// Whether it shows a frame all at once, by mode 2026.
    pub is_synchronized: bool,
    /// Whether it has kitty's keyboard protocol, and reports releases by it.
    pub has_keyboard_protocol: bool,
    /// A cell's width and height in pixels.
    pub cell_size: Option<UVec2>,
    /// The same, by the size of its window, which follows a change of font.
    pub(crate) window_cell_size: Option<UVec2>,
    pub(crate) has_light_background: Option<bool>,
    pub(crate) has_kitty_graphics: bool,
    pub(crate) has_sixel: bool,
    pub(crate) sixel_colors: Option<u32>,
    pub(crate) sixel_size: Option<UVec2>,
    pub(crate) tmux: Option<Tmux>,
    /// Whether the terminal outside tmux has yet to answer.
    pub(super) awaits_relay: bool,
}

impl Probe {
    /// Pixels are asked about only if they may be wanted.
    pub(super) fn questions(&mut self, of_pixels: bool) -> String {
        let is_in_tmux =
            std::env::var("TERM").is_ok_and(|term| term.starts_with("tmux")) || std::env::var_os("TMUX").is_some();
        self.awaits_relay = of_pixels && self.tmux.as_ref().is_some_and(Tmux::relays);
        let more = match of_pixels {
            true if self.awaits_relay => passed_through(&[SIXEL_QUESTIONS, ASK_STATUS].concat()),
            true if !is_in_tmux => [KITTY_QUESTION, SIXEL_QUESTIONS].concat(),
            _ => String::new(),
        };
        [QUESTIONS, &more, ASK].concat()
    }

    pub(super) fn is_answered(&self) -> bool {
        self.round_trip.is_some() && !self.awaits_relay
    }

    /// Takes a reply that came so many `seconds` after the questions. Gives what a game has to hear of it.
    pub(super) fn take(&mut self, reply: Reply, seconds: f64, estimator: &mut BandwidthEstimator) -> Option<Event> {
        let had_keyboard_protocol = self.has_keyboard_protocol;
        match reply {
            Reply::Attributes { .. } if self.round_trip.is_some() => estimator.answered(seconds),
            Reply::Attributes { has_sixel } => {
                self.has_sixel = has_sixel;
                self.round_trip = Some(Duration::from_secs_f64(seconds));
                estimator.start_asking(seconds);
            }
            Reply::Status => self.awaits_relay = false,
            Reply::Name(name) => self.name = Some(name),
            Reply::TrueColor(is_so) => self.has_true_color = is_so,
            Reply::Synchronized(is_so) => self.is_synchronized = is_so,
            Reply::Keyboard(flags) => self.has_keyboard_protocol = flags & 2 != 0,
            Reply::CellSize(size) => self.cell_size = Some(size).filter(|size| size.min_element() > 0),
            Reply::Background { is_light } => self.has_light_background = Some(is_light),
            Reply::KittyGraphics(is_so) => self.has_kitty_graphics = is_so,
            Reply::SixelColors(count) => self.sixel_colors = Some(count),
            Reply::SixelSize(size) => self.sixel_size = Some(size).filter(|size| size.min_element() >= 64),
        }
        (self.has_keyboard_protocol && !had_keyboard_protocol).then_some(Event::ReleasesAreReported)
    }

    /// The richest glyphs that its name vouches for. All of these terminals have 24-bit colour too.
    pub(super) fn mosaics(&self) -> Option<Glyphs> {
        let name = self.name.as_ref()?.to_lowercase();
        let (_, first_with_octants) = MOSAIC_TERMINALS.iter().find(|(known, _)| name.starts_with(known))?;
        Some(if version_in(&name)[..] >= **first_with_octants { Glyphs::Octants } else { Glyphs::Sextants })
    }
}
