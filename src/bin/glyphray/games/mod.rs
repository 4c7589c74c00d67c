//! The built-in games, and `glyphray play`.

mod meadow;

use std::io::{self, IsTerminal};
use std::path::Path;

use glyphray::glam::UVec2;
use glyphray::{Game, Grid, GridFormat, Moment, Scene, Step, View};

use crate::Result;
use crate::args::{Options, Render, usage_error};

pub const NAMES: [&str; 1] = ["meadow"];
/// The latest `--time` for a game, which has to be played up to there.
const LATEST_START: f64 = 3600.0;

/// A built-in game, with the flags that change how it is shown.
pub struct BuiltIn {
    game: Box<dyn Game>,
    options: Options,
    /// The cells that show all of it.
    pub cells: UVec2,
}

/// Whether an INPUT is a game. A file of the same name comes first.
pub fn is_named_by(input: &Path) -> bool {
    NAMES.iter().any(|name| input == Path::new(name)) && !input.is_file()
}

impl BuiltIn {
    /// The game with one of the `NAMES`, `--time` seconds in.
    pub fn new(name: &Path, options: &Options) -> Self {
        if !(0.0..=LATEST_START).contains(&options.time) {
            usage_error(&format!("the --time of {} is from 0 to {LATEST_START} seconds", name.display()));
        }
        let game = Box::new(meadow::Meadow::new(options.seed, options.time));
        Self { game, options: options.clone(), cells: meadow::CELLS }
    }
}

/// With no terminal to play in, it prints one frame.
pub fn play(name: &Path, options: &Options) -> Result {
    if !io::stdout().is_terminal() {
        return crate::render::run(&Render {
            input: Some(name.into()),
            options: options.clone(),
            ..Default::default()
        });
    }
    glyphray::play(BuiltIn::new(name, options), &mut options.renderer()?, options.fps())?;
    Ok(())
}

impl Game for BuiltIn {
    fn step(&mut self, step: &mut Step<'_>) {
        self.game.step(step);
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        self.game.draw(scene, moment);
    }

    fn view(&self, moment: &Moment) -> View {
        self.game.view(moment)
    }

    fn end_frame(&mut self, overlay: &mut Grid) {
        self.game.end_frame(overlay);
    }

    fn has_changed(&self) -> bool {
        self.game.has_changed()
    }

    fn format(&self, offered: GridFormat) -> GridFormat {
        self.game.format(self.options.format_within(offered))
    }
}
