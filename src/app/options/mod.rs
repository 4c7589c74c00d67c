//! The flags that several subcommands share, and what they come to.

mod hdri;
mod idle;
pub mod values;
mod viewing;

use std::path::{Path, PathBuf};

use clap::Args;
use glam::{DVec3, UVec2};

pub use self::hdri::Hdri;
pub use self::idle::{Subject, idle_flags};
pub use self::viewing::{CameraFlags, InspectionFlags};

use self::values::{
    COLORS, GRAPHICS, GlyphSet, KERNELS, KernelChoice, THEMES, background, bandwidth, cell_aspect, glyph_set,
    measurements, number, one_of, point, size, wall,
};
use crate::grid::{Colors, Glyphs, GridFormat};
use crate::host::PlayOptions;
use crate::level::schema::LIGHTINGS;
use crate::output::{Graphics, Wall};
use crate::render::{Background, Paper, Renderer};
use crate::scene::{Lighting, View};

#[derive(Args, Clone, Default)]
pub struct Options {
    #[command(flatten)]
    pub camera: CameraFlags,
    #[command(flatten)]
    pub inspection: InspectionFlags,

    /// Cells, or the terminal's own pixels [default: auto, which is pixels for a model or a picture where there are any]
    #[arg(long, help_heading = "Picture", value_name = "KIND", value_parser = one_of(GRAPHICS))]
    pub graphics: Option<Graphics>,
    /// A colour in place of the sky; `terminal` for your own; or `transparent`, for a PNG, an APNG or an SVG
    #[arg(long, help_heading = "Picture", value_name = "COLOR", value_parser = background)]
    pub background: Option<Background>,
    /// Whether characters with no background of their own are for a dark or a light one [default: the terminal's, or dark]
    #[arg(long, help_heading = "Picture", value_parser = one_of(THEMES))]
    pub theme: Option<bool>,
    /// The size in cells
    #[arg(long, help_heading = "Picture", value_name = "COLSxROWS")]
    #[arg(value_parser = size(UVec2::new(GridFormat::MAX_COLUMNS, GridFormat::MAX_ROWS)))]
    pub size: Option<UVec2>,
    /// The characters to draw with: ramp, ascii, half, quadrants, blocks, sextants, octants, braille; or your own, after a
    /// colon, as in ':./\|_'
    #[arg(long, help_heading = "Picture", value_name = "SET", value_parser = glyph_set)]
    pub glyphs: Option<GlyphSet>,
    /// Your terminal's font, to fit characters to: a .ttf or .otf file
    #[arg(long, help_heading = "Picture", value_name = "FILE")]
    pub font: Option<PathBuf>,
    /// How much error is put up with to spare bytes; 0 is the best fit, and 20 is blocky [default: 1]
    #[arg(long, help_heading = "Picture", value_name = "N", allow_negative_numbers = true, value_parser = number(0.0, 1000.0))]
    pub thrift: Option<f64>,
    /// The link's speed, as 1Mbit or 200kB a second [default: live, it is measured]
    #[arg(long, help_heading = "Picture", value_name = "RATE", value_parser = bandwidth)]
    pub bandwidth: Option<f64>,
    /// Fill the size with a picture, whatever its own proportions
    #[arg(long, help_heading = "Picture")]
    pub stretch: bool,
    /// The colours to draw with
    #[arg(long, help_heading = "Picture", value_parser = one_of(COLORS))]
    pub colors: Option<Colors>,
    /// A cell's width over its height, as 0.5 or 1:2
    #[arg(long, help_heading = "Picture", value_name = "RATIO", value_parser = cell_aspect)]
    pub cell_aspect: Option<f32>,
    /// Rays a pixel, where 1 is its centre [default: 4, but 1 for an animated .cast or .ans, and live without a GPU; traced, 256 for a still and 32 for an animation]
    #[arg(long, help_heading = "Picture", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(View::MAX_SAMPLES)))]
    pub samples: Option<u32>,
    /// Filter the noise of traced lighting [default: live until it is refined, and in an animation without --samples]
    #[arg(long, help_heading = "Picture")]
    pub denoise: bool,
    /// Part of an adapter's name, a backend (vulkan, metal, dx12, gl) or `software`
    #[arg(long, help_heading = "Picture", value_name = "NAME")]
    pub adapter: Option<String>,
    /// The kernels made for hardware, or those for software adapters. Either runs on any adapter; auto goes by its kind
    #[arg(long, help_heading = "Picture", value_name = "FAMILY", value_parser = one_of(KERNELS), default_value = "auto", required = false)]
    pub kernels: KernelChoice,

    /// A light in place of the input's; may be repeated
    #[arg(long, help_heading = "Light", value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub light: Vec<DVec3>,
    /// An equirectangular .hdr picture that is the sky and gives light, in place of the studio or the level's sky
    #[arg(long, help_heading = "Light", value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    pub hdri: Option<Hdri>,
    /// Whether light bounces, and how that is worked out [default: the level's, or direct]
    #[arg(long, help_heading = "Light", value_name = "MODE", value_parser = one_of(&LIGHTINGS))]
    pub lighting: Option<Lighting>,

    /// The time of the first frame
    #[arg(long, help_heading = "Time", value_name = "S", default_value_t = 0.0, allow_negative_numbers = true)]
    #[arg(value_parser = number(-1e9, 1e9))]
    pub time: f64,
    /// Frames a second [default: 30, or 60 in a window or a browser]
    #[arg(long, help_heading = "Time", value_name = "F", value_parser = number(0.01, 1000.0))]
    pub fps: Option<f64>,
    /// Picks a game's world: the same seed and input give the same game
    #[arg(long, help_heading = "Games", value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Play the keys and the mouse from a file that --record wrote
    #[arg(long, help_heading = "Games", value_name = "FILE")]
    pub replay: Option<PathBuf>,
}

impl Options {
    pub fn fps(&self) -> f64 {
        self.fps.unwrap_or(30.0)
    }

    pub fn renderer(&self) -> crate::app::Result<Renderer> {
        let mut renderer = self.adapter.as_deref().map_or_else(Renderer::new, Renderer::with_adapter)?;
        crate::app::messages::report_compiling(&mut renderer);
        if let Some(kernels) = self.kernels {
            renderer = renderer.with_kernels(kernels);
        }
        renderer.paper =
            Paper { background: self.background, is_light: self.theme == Some(true), takes_line_art: true };
        if let Some(path) = &self.font {
            crate::app::sources::add([path]);
            let set = |file| renderer.set_font(file).map_err(|error| error.to_string());
            read_font(path).and_then(set).map_err(|cause| format!("{}: {cause}", path.display()))?;
        }
        if let Some(hdri) = &self.hdri {
            crate::app::sources::add([&hdri.path]);
            hdri.refresh()?;
        }
        if let Some(GlyphSet::Own(characters)) = &self.glyphs {
            renderer.set_custom_glyphs(characters).map_err(|error| format!("--glyphs: {error}"))?;
        }
        Ok(renderer)
    }

    /// `usual`, with the flags that were given in its place.
    pub fn format(&self, usual: GridFormat) -> GridFormat {
        let size = self.size.unwrap_or(UVec2::new(usual.columns, usual.rows));
        let mut format = GridFormat::new(size.x, size.y)
            .with_glyphs(self.glyphs().unwrap_or(usual.glyphs))
            .with_colors(self.colors.unwrap_or(usual.colors));
        format.cell_aspect = self.cell_aspect.unwrap_or(usual.cell_aspect);
        format.with_thrift(self.thrift.map_or(usual.thrift, |thrift| thrift as f32))
    }

    /// Without colour, blocks carry a picture poorly.
    fn glyphs(&self) -> Option<Glyphs> {
        let given =
            self.glyphs.as_ref().map(|set| if let GlyphSet::Named(glyphs) = set { *glyphs } else { Glyphs::Custom });
        given.or((self.colors == Some(Colors::None)).then_some(Glyphs::Ascii))
    }

    /// All but what to record and to replay.
    pub fn for_play(&self, live: &Live, title: String) -> PlayOptions {
        let wants_cells = live.has_window() && (self.size.is_some() || self.colors.is_some());
        let mut play = PlayOptions::default();
        (play.window, play.pixels, play.is_fullscreen) =
            (live.has_window().then_some(title), live.pixels, live.fullscreen);
        (play.fps, play.cells, play.colors, play.cell_aspect) = (self.fps, self.size, self.colors, self.cell_aspect);
        play.glyphs = self.glyphs().or(wants_cells.then_some(Glyphs::Octants));
        (play.bandwidth, play.thrift) = (self.bandwidth, self.thrift.map(|thrift| thrift as f32));
        (play.keeps_samples, play.tabs) = (self.samples.is_some(), live.wall());
        (play.graphics, play.knows_theme) = (self.graphics(false), self.theme.is_some());
        play
    }

    /// Unless `--graphics` says, pixels are for what is looked at, where no flag is about cells.
    pub fn graphics(&self, is_looked_at: bool) -> Graphics {
        let wants_cells = self.glyphs.is_some()
            || self.colors.is_some()
            || std::env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty());
        match self.graphics {
            None | Some(Graphics::Auto) if is_looked_at && !wants_cells => Graphics::Auto,
            None | Some(Graphics::Auto) => Graphics::Cells,
            Some(given) => given,
        }
    }

    pub fn is_transparent(&self) -> bool {
        self.background == Some(Background::Transparent)
    }
}

#[derive(Args, Default)]
pub struct Live {
    /// Open a window: of plain pixels, or of cells with --glyphs, --colors or --size
    #[arg(long, help_heading = "Live")]
    pub window: bool,
    /// Open a window that fills the screen
    #[arg(long, help_heading = "Live")]
    pub fullscreen: bool,
    /// The window's size at first. It lifts a software adapter's limit on pixels
    #[arg(long, help_heading = "Live", value_name = "WxH", value_parser = size(UVec2::splat(Renderer::MAX_PIXELS)))]
    #[arg(conflicts_with = "size")]
    pub pixels: Option<UVec2>,
    /// Play in a browser, across a wall of tabs whose icons are part of the picture; 0x0 is one plain page
    #[arg(long, help_heading = "Live", value_name = "WINDOWSxTABS", num_args = 0..=1, default_missing_value = "8x30")]
    #[arg(value_parser = wall, conflicts_with_all = ["window", "fullscreen", "glyphs", "colors", "size"])]
    pub tabs: Option<Wall>,
    /// Where the tabs' icons are, such as first=92,pitch=40,step=40,chrome=58,icon=16,detail=8; F2 finds them
    #[arg(long, help_heading = "Live", value_name = "NAME=N,...", requires = "tabs", value_parser = measurements)]
    pub measurements: Option<String>,
    /// The Chrome or Chromium for --tabs, or `none` to have the URLs printed
    #[arg(long, help_heading = "Live", value_name = "PROGRAM", requires = "tabs")]
    pub browser: Option<PathBuf>,
    /// Write all that you do to a file, for --replay
    #[arg(long, help_heading = "Games", value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// The walker's quick save [default: one for each INPUT, in your data folder]
    #[arg(long, help_heading = "Games", value_name = "FILE")]
    pub save: Option<PathBuf>,
}

impl Live {
    pub fn has_window(&self) -> bool {
        self.window || self.fullscreen
    }

    /// Whether there is anywhere to play.
    pub fn has_screen(&self) -> bool {
        self.has_window() || self.tabs.is_some() || std::io::IsTerminal::is_terminal(&std::io::stdout())
    }

    fn wall(&self) -> Option<Wall> {
        let wall = self.tabs.clone()?.with_measurements(self.measurements.as_deref().unwrap_or_default()).ok()?;
        Some(match &self.browser {
            Some(program) if program == Path::new("none") => wall.without_browser(),
            Some(program) => wall.with_browser(program),
            None => wall,
        })
    }
}

fn read_font(path: &Path) -> Result<Vec<u8>, String> {
    match std::fs::metadata(path).map_err(|error| error.to_string())? {
        about if !about.is_file() => Err("this is not an ordinary file".to_owned()),
        about if about.len() > 256 << 20 => Err("the font is over the limit of 256 MiB".to_owned()),
        _ => std::fs::read(path).map_err(|error| error.to_string()),
    }
}
