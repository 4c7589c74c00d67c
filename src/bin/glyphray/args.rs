//! The command line.

use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand};
use glyphray::app::logo::Logo;
use glyphray::app::messages::printable;
use glyphray::app::options::values::{COLORS, GlyphSet, KERNELS, KernelChoice, bandwidth, glyph_set, one_of, size};
use glyphray::app::options::{Live, Options};
use glyphray::app::{games, input, pack};
use glyphray::glam::UVec2;
use glyphray::{Colors, Renderer};

use crate::together::{self, Host, Join};

const INPUTS: &str = "A model (glTF, GLB, FBX, OBJ, STL, PLY, 3MF, VOX; in .gz or .zip too), a level (TOML, Quake .map, console .bsp), \
 a picture, or - for standard input; several of those, or a folder of models; a game's folder or pack; a built-in scene (showcase, \
 gallery, chapel, cornell, lights, crates, ragdolls, cloth, fluid, turtles, storm), or a game (meadow, lighthouse, arena, pong, snake)";

const NOT_FOR_LOGOS: [&str; 7] = ["replay", "seed", "animation", "camera", "hide", "isolate", "stretch"];

const COMMAND_FIRST: &str = "expected INPUTs, or else a command as the first word: render, logo, info, bench, play, host, join, edit, new, \
 check, bake, pack, convert, schema, doctor, completions or man";

/// A GPU ray tracer whose pixels can be characters. With no command, it shows INPUT live; press ? there for the keys.
#[derive(Parser)]
#[command(name = "glyphray", version, args_conflicts_with_subcommands = true, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[arg(help = INPUTS, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub live: Live,
}

impl Cli {
    /// The one argument that may be a game's folder or a pack, of a command that takes no more.
    pub fn input_mut(&mut self) -> Option<&mut PathBuf> {
        match &mut self.command {
            Some(Command::Bench(Bench { input, .. })) => input.as_mut(),
            Some(Command::Check { input }) => Some(input),
            Some(Command::Schema { input }) => input.as_mut(),
            Some(Command::Edit(Edit { file, .. })) if pack::is_pack(file) => {
                usage_error("a pack cannot be edited: edit its folder, which unzip gives back")
            }
            Some(Command::Edit(Edit { file, .. })) => Some(file),
            _ => None,
        }
    }

    /// A fault that clap cannot see.
    fn conflict(&self) -> Option<&'static str> {
        if let Some(Command::Host(Host { options, live, .. }) | Command::Join(Join { options, live, .. })) =
            &self.command
        {
            return together::conflict(options, live);
        }
        let options = match &self.command {
            Some(
                Command::Render { args: Render { options, .. }, .. }
                | Command::Logo { args: Render { options, .. }, .. }
                | Command::Bench(Bench { options, .. })
                | Command::Play(Play { options, .. }),
            ) => options,
            _ => &self.options,
        };
        let live = if let Some(Command::Play(play)) = &self.command { &play.live } else { &self.live };
        let is_command = |word: &PathBuf| !word.exists() && Self::command().find_subcommand(word).is_some();
        let is_misspelt = |word: &PathBuf| !word.exists() && word.extension().is_none() && !input::is_built_in(word);
        if self.inputs.iter().any(is_command) || matches!(&self.inputs[..], [first, _, ..] if is_misspelt(first)) {
            Some(COMMAND_FIRST)
        } else if options.camera.eye.is_some() && options.camera.eye == options.camera.look_at {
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
    #[group(skip)]
    Render {
        #[arg(help = INPUTS, value_name = "INPUT", required = true)]
        inputs: Vec<PathBuf>,
        #[command(flatten)]
        args: Render,
    },
    /// Render words as solid letters, cropped to their ink
    #[group(skip)]
    #[command(mut_arg("font", |font| font.help("The letters' font: a .ttf or .otf file [default: DejaVu Sans Bold]").help_heading(None)))]
    #[command(mut_args(|flag| if NOT_FOR_LOGOS.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }))]
    Logo {
        #[command(flatten)]
        logo: Logo,
        #[command(flatten)]
        args: Render,
    },
    /// Say what is in a file: its counts and measures, and whether it is closed
    Info(Info),
    /// Time frames, whole and by pass
    Bench(Bench),
    /// Play a built-in game
    Play(Play),
    /// Start a game that friends can join
    Host(Host),
    /// Join a game that a friend is hosting
    Join(Join),
    /// Edit a level and its pixel art, or start a new one
    Edit(Edit),
    /// Start a game of your own, from a small one that is complete
    New {
        /// Which game
        kind: crate::new::Template,
        /// A folder that is new or empty
        folder: PathBuf,
    },
    /// Find the faults of a level or a game, and of each level that it leads to
    Check {
        /// A level, a game's folder or a pack
        input: PathBuf,
    },
    /// Work out a level's light once, for --lighting baked and mixed, and save it beside the level
    Bake(Bake),
    /// Make one file of a game's folder, or a program that plays it
    Pack(Pack),
    /// Turn a Quake map or a console map into a TOML level, or a level into a console map
    Convert(Convert),
    /// Print the JSON Schema of a level, for a text editor to complete and check one
    Schema {
        /// A level or a game, whose own scripts' keys it then has too
        input: Option<PathBuf>,
    },
    /// Show the adapters, what the terminal can do, and a test card; or test an adapter
    Doctor(Doctor),
    /// Print a script that completes glyphray's arguments in a shell
    Completions {
        /// Which shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

#[derive(Args)]
pub struct Doctor {
    /// Draw known scenes, check and time them, and print a report to paste into a bug
    #[arg(long)]
    pub self_test: bool,
    /// Part of an adapter's name, a backend (vulkan, metal, dx12, gl) or `software`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// The kernels made for hardware, or those for software adapters; with auto, --self-test tries both
    #[arg(long, value_name = "FAMILY", value_parser = one_of(KERNELS), default_value = "auto", required = false)]
    kernels: KernelChoice,
}

impl Doctor {
    pub fn options(&self) -> Options {
        Options { adapter: self.adapter.clone(), kernels: self.kernels, ..Options::default() }
    }
}

#[derive(Args)]
pub struct Bake {
    /// A level, a map or a model; or a game's folder, for all its levels
    pub input: PathBuf,
    /// Part of an adapter's name, a backend (vulkan, metal, dx12, gl) or `software`
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// The kernels made for hardware, or those for software adapters. Either runs on any adapter; auto goes by its kind
    #[arg(long, value_name = "FAMILY", value_parser = one_of(KERNELS), default_value = "auto", required = false)]
    kernels: KernelChoice,
}

impl Bake {
    pub fn options(&self) -> Options {
        Options { adapter: self.adapter.clone(), kernels: self.kernels, ..Options::default() }
    }
}

#[derive(Args)]
pub struct Pack {
    /// A game's folder, which has a game.toml
    pub folder: PathBuf,
    /// The file to write, such as crypt.glyphray
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Write a program for this platform, which plays the game where there is no glyphray
    #[arg(long)]
    pub exe: bool,
}

/// A game made with glyphray. It plays in this terminal, or with --window in a window.
#[derive(Parser)]
#[command(name = "glyphray", version, max_term_width = 110)]
struct PackedGame {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    live: Live,
}

#[derive(Args)]
pub struct Convert {
    /// A .bsp console map, a Quake .map or a .toml level
    pub from: PathBuf,
    /// The .toml or .bsp file to write
    pub to: PathBuf,
}

#[derive(Args)]
pub struct Edit {
    /// A .toml level or a .bsp console map, which need not exist yet; or a game's folder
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
    /// The kernels made for hardware, or those for software adapters. Either runs on any adapter; auto goes by its kind
    #[arg(long, value_name = "FAMILY", value_parser = one_of(KERNELS), default_value = "auto", required = false)]
    kernels: KernelChoice,
}

impl Edit {
    pub fn settings(&self) -> (Options, Live) {
        let (glyphs, adapter) = (self.glyphs.clone(), self.adapter.clone());
        let options = Options {
            glyphs,
            colors: self.colors,
            bandwidth: self.bandwidth,
            adapter,
            kernels: self.kernels,
            ..Options::default()
        };
        (options, Live { window: self.window, fullscreen: self.fullscreen, ..Live::default() })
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

#[derive(Args, Clone, Default)]
pub struct Render {
    /// A .png, .hdr, .gif, .apng, .svg, .html, .cast, .ans or .txt file; - with --pixels, for a PNG on standard output; numbered PNGs such as
    /// frame%04d.png; a name with {model} in it, for one file an INPUT; or a .wav for the sound [default: print it]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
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
    #[arg(help = INPUTS, value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Bench {
    /// A model, a level, a picture, a game or a built-in scene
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

/// The arguments, or an exit with advice. A program that has a pack appended is its own INPUT.
pub fn parse() -> Cli {
    let cli = match std::env::current_exe().ok().filter(|program| pack::is_pack(program)) {
        Some(program) => {
            let PackedGame { options, live } =
                PackedGame::try_parse().unwrap_or_else(|error| safe_error::<PackedGame>(error).exit());
            Cli { command: None, inputs: vec![program], options, live }
        }
        None => parse_command(),
    };
    if let Some(conflict) = cli.conflict() {
        usage_error(conflict)
    }
    cli
}

/// clap quotes arguments as they are, so its message is made from ones that are safe to print.
fn safe_error<P: Parser>(error: clap::Error) -> clap::Error {
    P::try_parse_from(std::env::args_os().map(|argument| printable(&argument.to_string_lossy()))).err().unwrap_or(error)
}

/// clap alone takes any second word for a command.
fn parse_command() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        let error = safe_error::<Cli>(error);
        let (mut command, first) = (Cli::command(), std::env::args_os().nth(1).unwrap_or_default());
        let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
        let value = error.get(ContextKind::InvalidValue).map(ToString::to_string).unwrap_or_default();
        let advice = if first == "play" && flag == "<GAME>" && Path::new(&value).exists() {
            "`play` is for the built-in games: for a file or a folder, leave it out".to_owned()
        } else if command.find_subcommand(first).is_some() {
            error.exit()
        } else if error.get(ContextKind::InvalidSubcommand).is_some() {
            COMMAND_FIRST.to_owned()
        } else if ["-o", "--output", "--frames", "--turntable", "--raw"].contains(&flag.as_str()) {
            format!("{flag} is for `glyphray render INPUT`")
        } else {
            error.exit()
        };
        command.error(error.kind(), advice).exit()
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_released_command_lines_still_parse() {
        for line in include_str!("../../../tests/released/command-lines.txt").lines() {
            match Cli::try_parse_from(["glyphray"].into_iter().chain(line.split_whitespace())) {
                Ok(cli) => assert_eq!(cli.conflict(), None, "{line}"),
                Err(error) => assert_eq!(error.exit_code(), 0, "{line}: {error}"),
            }
        }
    }
}
