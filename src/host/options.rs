use std::path::PathBuf;

use glam::UVec2;

use crate::engine::Recording;
#[cfg(any(feature = "terminal", feature = "window", doc))]
use crate::grid::GridFormat;
use crate::grid::{Colors, Glyphs};

/// Where and how to [`play`](super::play). By default it is in the terminal, with all that suits it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlayOptions {
    /// Opens a window with this title. It shows plain pixels, unless there are `glyphs`; F10 switches, and F11 fills the screen.
    pub window: Option<String>,
    /// The window's size at first. Given it, the game's screen has all its pixels on a software adapter too.
    pub pixels: Option<UVec2>,
    /// Whether the window fills the screen at first.
    pub is_fullscreen: bool,
    /// Plays in a browser instead, in plain pixels. F2 there lines up the tabs.
    #[cfg(feature = "tabs")]
    pub tabs: Option<crate::output::Wall>,
    /// The most frames a second. The default is 30 in the terminal, and 60 elsewhere.
    pub fps: Option<f64>,
    /// The most columns and rows in the terminal, or a window's at first.
    pub cells: Option<UVec2>,
    /// The characters to draw with.
    pub glyphs: Option<Glyphs>,
    /// The colours to draw with.
    pub colors: Option<Colors>,
    /// A cell's width over its height.
    pub cell_aspect: Option<f32>,
    /// The rate-distortion lambda, or how much error is put up with to spare the terminal's bytes: see [`GridFormat::thrift`].
    pub thrift: Option<f32>,
    /// The most bytes a second for the terminal. Without it, they are measured.
    pub bandwidth: Option<f64>,
    /// Keeps to the view's own rays in the terminal or a window. Otherwise there are fewer while frames are slow, and more at rest.
    /// With it, [traced](crate::scene::Lighting::Traced) lighting is neither refined nor denoised unasked.
    pub keeps_samples: bool,
    /// The seconds of the game that pass before the first frame.
    pub start: f64,
    /// A file for the run's [`Recording`]. It is written however the run ends, short of a panic.
    pub record: Option<PathBuf>,
    /// That recording's [label](Recording::label).
    pub record_label: String,
    /// A run to play again. When it is over, the user takes over.
    pub replay: Option<Recording>,
    #[cfg(feature = "terminal")]
    pub(crate) graphics: crate::output::Graphics,
    /// Whether the renderer has been told the terminal's theme, which is then not asked.
    #[cfg(feature = "terminal")]
    pub(crate) knows_theme: bool,
}

impl PlayOptions {
    /// In the terminal; or in a window with this title if the program was given the argument `--window`, or on a wall of
    /// 8 x 30 tabs if it was given `--tabs`.
    pub fn from_args(title: &str) -> Self {
        let is_given = |flag: &str| std::env::args_os().any(|argument| argument == flag);
        Self {
            window: is_given("--window").then(|| title.to_owned()),
            #[cfg(feature = "tabs")]
            tabs: is_given("--tabs").then(|| crate::output::Wall::new(8, 30)),
            ..Self::default()
        }
    }

    #[cfg(any(feature = "terminal", feature = "window"))]
    pub(super) fn format(&self, usual: GridFormat) -> GridFormat {
        let (glyphs, colors) = (self.glyphs.unwrap_or(usual.glyphs), self.colors.unwrap_or(usual.colors));
        GridFormat {
            glyphs,
            colors,
            thrift: self.thrift.unwrap_or(usual.thrift),
            cell_aspect: self.cell_aspect.unwrap_or(usual.cell_aspect),
            ..usual
        }
    }
}
