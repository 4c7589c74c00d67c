//! What tmux says of the terminal that it is shown in, which the programs inside it cannot ask themselves.

use std::process::{Command, Stdio};

use glam::UVec2;

use super::replies::version_in;

const FIELDS: &str = "#{client_termfeatures}|#{allow-passthrough}|#{client_cell_width}|#{client_cell_height}|\
    #{pane_left}|#{pane_top}|#{cursor_y}|#{status}|#{status-position}|\
    #{pane_active}#{window_active}#{session_attached}|#{client_termtype}";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tmux {
    pub has_true_color: bool,
    pub has_sixel: bool,
    /// Whether it passes sequences on to the terminal.
    pub passes_through: bool,
    /// Whether what the terminal sends comes to our pane, and from one terminal alone.
    has_keys: bool,
    pub cell_size: Option<UVec2>,
    /// The cell of the terminal that is our pane's first.
    pub corner: UVec2,
    pub cursor_row: u32,
    /// The terminal's name and version, in lower case.
    name: String,
}

impl Tmux {
    /// None outside tmux, or if it does not answer.
    pub fn ask() -> Option<Self> {
        let pane = std::env::var_os("TMUX").filter(|socket| !socket.is_empty()).and(std::env::var_os("TMUX_PANE"))?;
        let mut command = Command::new("tmux");
        command.args(["display-message", "-p", "-t"]).arg(pane).arg(FIELDS).stdin(Stdio::null()).stderr(Stdio::null());
        Self::parse(String::from_utf8_lossy(&command.output().ok()?.stdout).trim_end())
    }

    pub fn parse(answer: &str) -> Option<Self> {
        let [features, passthrough, width, height, left, top, cursor_row, status, position, activity, name] =
            Vec::from_iter(answer.splitn(11, '|')).try_into().ok()?;
        let (has, number) =
            (|wanted| features.split(',').any(|one| one == wanted), |text: &str| text.parse().unwrap_or(0));
        let status_rows = if position == "top" { number(status) + u32::from(status == "on") } else { 0 };
        Some(Self {
            has_true_color: has("RGB"),
            has_sixel: has("sixel"),
            // Before 3.3 there is no such option, and it always does.
            passes_through: !["0", "off"].contains(&passthrough),
            has_keys: activity == "111",
            cell_size: Some(UVec2::new(number(width), number(height))).filter(|size| size.min_element() > 0),
            corner: UVec2::new(number(left), number(top) + status_rows),
            cursor_row: number(cursor_row),
            name: name.to_lowercase(),
        })
    }

    /// Whether a question can be passed on, and its answer will come back.
    pub fn relays(&self) -> bool {
        self.passes_through && self.has_keys
    }

    pub fn has_kitty_graphics(&self) -> bool {
        self.name.starts_with("kitty") || self.name.starts_with("ghostty")
    }

    pub fn lacks_placeholders(&self) -> bool {
        self.name.starts_with("kitty") && version_in(&self.name)[..] < [0, 28][..]
    }
}

/// A sequence that tmux hands on to the terminal as it is.
pub(super) fn passed_through(sequence: &str) -> String {
    format!("\x1bPtmux;{}\x1b\\", sequence.replace('\x1b', "\x1b\x1b"))
}
