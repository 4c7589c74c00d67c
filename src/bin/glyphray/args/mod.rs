//! The command line.

mod values;

use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand};
use glyphray::glam::{DVec3, UVec2};
use glyphray::{Colors, Glyphs, GridFormat, PlayOptions, Renderer, Show, Up, View, Wall};

use self::values::{bandwidth, cell_aspect, glyph_set, measurements, number, one_of, point, size, wall};
use crate::games;
use crate::messages::printable;

pub const GLYPHS: &[(&str, Glyphs)] = &[
    ("ramp", Glyphs::Ramp),
    ("ascii", Glyphs::Ascii),
    ("half", Glyphs::Half),
    ("quadrants", Glyphs::Quadrants),
    ("blocks", Glyphs::Blocks),
    ("sextants", Glyphs::Sextants),
    ("octants", Glyphs::Octants),
    ("braille", Glyphs::Braille),
];
pub const COLORS: &[(&str, Colors)] =
    &[("true", Colors::True), ("256", Colors::Ansi256), ("16", Colors::Ansi16), ("none", Colors::None)];
pub const SHOWS: &[(&str, Show)] = &[
    ("color", Show::Color),
    ("depth", Show::Depth),
    ("normals", Show::Normals),
    ("cost", Show::Cost),
    ("shadows", Show::Shadows),
];
pub const UPS: &[(&str, Up)] = &[("y", Up::Y), ("z", Up::Z), ("left-handed-z", Up::LeftHandedZ)];

const INPUT: &str = "A model (OBJ, glTF, GLB, STL, PLY), a level (TOML, Quake .map, console .bsp), a picture, - for standard \
 input, a built-in scene (showcase, gallery, cornell, lights, turtles, storm), or a game (meadow, lighthouse, pong, snake)";

/// A GPU ray tracer whose pixels can be characters. With no command, it shows INPUT live; press ? there for the keys.
#[derive(Parser)]
#[command(name = "glyphray", version, args_conflicts_with_subcommands = true, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[arg(help = INPUT)]
    pub input: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub live: Live,
}

impl Cli {
    /// A fault that clap cannot see.
    fn conflict(&self) -> Option<&'static str> {
        let options = match &self.command {
            Some(
                Command::Render(Render { options, .. })
                | Command::Bench(Bench { options, .. })
                | Command::Play(Play { options, .. }),
            ) => options,
            _ => &self.options,
        };
        let live = if let Some(Command::Play(play)) = &self.command { &play.live } else { &self.live };
        if options.eye.is_some() && options.eye == options.look_at {
            Some("--eye and --look-at are the same point")
        } else if live.pixels.is_some() && !live.has_window() {
            Some("--pixels is for --window, or for `glyphray render INPUT`")
        } else {
            None
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Render to a file or to standard output
    Render(Render),
    /// Count what is in a file
    Info(Info),
    /// Time frames, whole and by pass
    Bench(Bench),
    /// Play a built-in game
    Play(Play),
    /// Edit a level and its pixel art, or start a new one
    Edit(Edit),
    /// Turn a console map into a TOML level, or back
    Convert(Convert),
    /// Show the adapters, what the terminal can do, and a test card
    Doctor,
    /// Print a script that completes glyphray's arguments in a shell
    Completions {
        /// Which shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

#[derive(Args)]
pub struct Convert {
    /// A .bsp console map or a .toml level
    pub from: PathBuf,
    /// The .toml or .bsp file to write
    pub to: PathBuf,
}

#[derive(Args)]
pub struct Edit {
    /// A .toml level or a .bsp console map. It need not exist yet
    pub file: PathBuf,
    /// Open a window
    #[arg(long)]
    window: bool,
    /// Open a window that fills the screen
    #[arg(long)]
    fullscreen: bool,
    /// The characters to draw with, as for the viewer
    #[arg(long, value_name = "SET", value_parser = glyph_set)]
    glyphs: Option<GlyphSet>,
    /// The colours to draw with
    #[arg(long, value_parser = one_of(COLORS))]
    colors: Option<Colors>,
    /// The link's speed, as 1Mbit or 200kB a second [default: it is measured]
    #[arg(long, value_name = "RATE", value_parser = bandwidth)]
    bandwidth: Option<f64>,
    /// Part of an adapter's name, a backend (vulkan, metal, dx12, gl) or `software`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

impl Edit {
    pub fn settings(&self) -> (Options, Live) {
        let (glyphs, adapter) = (self.glyphs.clone(), self.adapter.clone());
        let options = Options { glyphs, colors: self.colors, bandwidth: self.bandwidth, adapter, ..Options::default() };
        (options, Live { window: self.window, fullscreen: self.fullscreen, ..Live::default() })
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
    /// The window's size at first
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
    #[arg(long, help_heading = "Live", value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// The walker's quick save [default: one for each INPUT, in your data folder]
    #[arg(long, help_heading = "Live", value_name = "FILE")]
    pub save: Option<PathBuf>,
}

impl Live {
    pub fn has_window(&self) -> bool {
        self.window || self.fullscreen
    }

    fn wall(&self) -> Option<Wall> {
        let wall = self.tabs.clone()?.with_measurements(self.measurements.as_deref().unwrap_or_default()).ok()?;
        Some(self.browser.iter().fold(wall, |wall, program| {
            if program == Path::new("none") { wall.without_browser() } else { wall.with_browser(program) }
        }))
    }
}

#[derive(Args)]
pub struct Play {
    #[arg(value_parser = games::NAMES, help = "Which game. For a level of your own, leave out `play`")]
    pub game: String,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub live: Live,
}

#[derive(Args, Default)]
pub struct Render {
    #[arg(help = INPUT, required = true)]
    pub input: Option<PathBuf>,
    /// A .png, .gif, .apng, .svg, .html, .cast, .ans or .txt file, or numbered PNGs such as frame%04d.png [default: ANSI on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write RGBA frames to standard output, for ffmpeg
    #[arg(long)]
    pub raw: bool,
    /// Circle the input once, so that the frames loop
    #[arg(long, conflicts_with = "replay")]
    pub turntable: bool,
    /// Write the picture itself, without glyphs
    #[arg(long, value_name = "WxH", value_parser = size(UVec2::splat(Renderer::MAX_PIXELS)))]
    #[arg(conflicts_with_all = ["size", "glyphs", "colors", "cell_aspect"])]
    pub pixels: Option<UVec2>,
    /// How many frames [default: 1 for a still; else one loop or turn, all of a --replay, or 5 seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    #[command(flatten)]
    pub options: Options,
}

impl Render {
    /// One frame, as text on standard output.
    pub fn plain(options: &Options) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }

    /// None for standard output.
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != Path::new("-"))
    }
}

#[derive(Args)]
pub struct Info {
    #[arg(help = INPUT)]
    pub input: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Bench {
    #[arg(help = INPUT)]
    pub input: Option<PathBuf>,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: u32,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Clone)]
pub enum GlyphSet {
    Named(Glyphs),
    Own(String),
}

#[derive(Args, Clone, Default)]
pub struct Options {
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
    /// Rays a pixel, where 1 is its centre [default: 4, but 1 for an animated .cast or .ans, and live without a GPU]
    #[arg(long, help_heading = "Picture", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(View::MAX_SAMPLES)))]
    pub samples: Option<u32>,
    /// The lit scene, or a diagnostic view
    #[arg(long, help_heading = "Picture", value_parser = one_of(SHOWS))]
    pub show: Option<Show>,
    /// Part of an adapter's name, a backend (vulkan, metal, dx12, gl) or `software`
    #[arg(long, help_heading = "Picture", value_name = "NAME")]
    pub adapter: Option<String>,

    /// Where to look from, in the input's coordinates
    #[arg(long, help_heading = "Camera and light", value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub eye: Option<DVec3>,
    /// What to look at
    #[arg(long, help_heading = "Camera and light", value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub look_at: Option<DVec3>,
    /// One of a model's cameras, by name or number; or `whole` to frame it all [default: its first]
    #[arg(long, help_heading = "Camera and light", value_name = "NAME")]
    pub camera: Option<String>,
    /// The vertical field of view
    #[arg(long, help_heading = "Camera and light", value_name = "DEG", value_parser = number(0.01, 179.0))]
    pub fov: Option<f64>,
    /// The input's axis that points up
    #[arg(long, help_heading = "Camera and light", value_parser = one_of(UPS), ignore_case = true)]
    pub up: Option<Up>,
    /// A light in place of the input's; may be repeated
    #[arg(long, help_heading = "Camera and light", value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub light: Vec<DVec3>,

    /// One of a model's animations, by name or number; or `none` for the model at rest [default: its first]
    #[arg(long, help_heading = "Time", value_name = "NAME")]
    pub animation: Option<String>,
    /// The time of the first frame
    #[arg(long, help_heading = "Time", value_name = "S", default_value_t = 0.0, allow_negative_numbers = true)]
    #[arg(value_parser = number(-1e9, 1e9))]
    pub time: f64,
    /// Frames a second [default: 30, or 60 in a window or a browser]
    #[arg(long, help_heading = "Time", value_name = "F", value_parser = number(0.01, 1000.0))]
    pub fps: Option<f64>,
    /// Degrees a second by which the eye circles the look-at point, anticlockwise from above
    #[arg(long, help_heading = "Time", value_name = "DEG", value_parser = number(-1e6, 1e6), allow_negative_numbers = true)]
    pub orbit: Option<f64>,
    /// Picks a game's world: the same seed and input give the same game
    #[arg(long, help_heading = "Time", value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Play the keys and the mouse from a file that --record wrote
    #[arg(long, help_heading = "Time", value_name = "FILE")]
    pub replay: Option<PathBuf>,
}

impl Options {
    pub fn fps(&self) -> f64 {
        self.fps.unwrap_or(30.0)
    }

    pub fn renderer(&self) -> crate::Result<Renderer> {
        let mut renderer = self.adapter.as_deref().map_or_else(Renderer::new, Renderer::with_adapter)?;
        if let Some(path) = &self.font {
            crate::sources::add([path]);
            let set = |file| renderer.set_font(file).map_err(|error| error.to_string());
            read_font(path).and_then(set).map_err(|cause| format!("{}: {cause}", path.display()))?;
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
        play
    }

    /// Whether a flag takes the camera out of a player's hands.
    pub fn places_camera(&self) -> bool {
        self.eye.is_some() || self.look_at.is_some() || self.orbit.is_some() || self.camera.is_some()
    }
}

/// The arguments, or an exit with advice. clap alone takes any second word for a command.
pub fn parse() -> Cli {
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        // clap quotes arguments as they are, so its message is made from ones that are safe to print.
        let safe = std::env::args_os().map(|argument| printable(&argument.to_string_lossy()));
        let error = Cli::try_parse_from(safe).err().unwrap_or(error);
        let (mut command, first) = (Cli::command(), std::env::args_os().nth(1).unwrap_or_default());
        let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
        let value = error.get(ContextKind::InvalidValue).map(ToString::to_string).unwrap_or_default();
        let advice = if first == "play" && flag == "<GAME>" && Path::new(&value).is_file() {
            "`play` is for the built-in games: for a file, leave it out".to_owned()
        } else if command.find_subcommand(first).is_some() {
            error.exit()
        } else if error.get(ContextKind::InvalidSubcommand).is_some() {
            "expected one INPUT, or else a command as the first word: render, info, bench, play, edit, convert, doctor, completions or man"
                .to_owned()
        } else if ["-o", "--output", "--frames", "--turntable", "--raw"].contains(&flag.as_str()) {
            format!("{flag} is for `glyphray render INPUT`")
        } else {
            error.exit()
        };
        command.error(error.kind(), advice).exit()
    });
    if let Some(conflict) = cli.conflict() {
        usage_error(conflict)
    }
    cli
}

/// Exits as clap does for a fault in the arguments.
pub fn usage_error(message: &str) -> ! {
    Cli::command().error(ErrorKind::ArgumentConflict, message).exit()
}

/// Exits as clap does for a fault in the arguments of `render`.
pub fn render_usage_error(message: &str) -> ! {
    Render::augment_args(clap::Command::new("glyphray render"))
        .error(ErrorKind::ArgumentConflict, printable(message))
        .exit()
}

pub fn name_of<T: PartialEq>(table: &[(&'static str, T)], value: &T) -> &'static str {
    table.iter().find(|(_, known)| known == value).map_or("custom", |(name, _)| name)
}

fn read_font(path: &Path) -> Result<Vec<u8>, String> {
    match std::fs::metadata(path).map_err(|error| error.to_string())? {
        about if !about.is_file() => Err("this is not an ordinary file".to_owned()),
        about if about.len() > 256 << 20 => Err("the font is over the limit of 256 MiB".to_owned()),
        _ => std::fs::read(path).map_err(|error| error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_released_command_lines_still_parse() {
        for line in include_str!("../../../../tests/released/command-lines.txt").lines() {
            match Cli::try_parse_from(["glyphray"].into_iter().chain(line.split_whitespace())) {
                Ok(cli) => assert_eq!(cli.conflict(), None, "{line}"),
                Err(error) => assert_eq!(error.exit_code(), 0, "{line}: {error}"),
            }
        }
    }
}
