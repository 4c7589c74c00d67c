//! `glyphray logo`: extruded text, as a level of one shape.

use std::path::Path;

use clap::Args;

use crate::app::options::Options;
use crate::app::options::values::{color, number};
use crate::app::{Result, sources};
use crate::formats::{Loaded, parse_level};
use crate::level::Studio;
use crate::render::Background;
use crate::scene::Color;

#[derive(Args)]
pub struct Logo {
    /// The words. `\n` starts another line
    pub text: String,
    /// The colour of the letters
    #[arg(long, value_parser = color, default_value = "#f2803c")]
    color: Color,
    /// How thick they are, for letters 1 high
    #[arg(long, value_name = "N", value_parser = number(0.001, 100.0), default_value_t = 0.25)]
    depth: f64,
}

impl Logo {
    /// `font` is the letters'.
    pub fn load(&self, font: Option<&Path>) -> Result<Loaded> {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let ([red, green, blue], depth, text) =
            (self.color.to_srgb8(), self.depth, quoted(&self.text.replace("\\n", "\n")));
        let font_key = font.map_or(String::new(), |font| format!("font = {}", quoted(&font.to_string_lossy())));
        let source = format!(
            "format = 1\n[[text3d]]\ntext = {text}\ndepth = {depth:?}\n{font_key}\ncolor = '#{red:02x}{green:02x}{blue:02x}'"
        );
        let mut loaded = parse_level(&source, "logo").map_err(|error| {
            let is_named = |font: &&Path| error.reason().contains(&*font.to_string_lossy());
            font.filter(|font| !is_named(font))
                .map_or(error.reason().to_owned(), |font| format!("{}: {}", font.display(), error.reason()))
        })?;
        sources::add(&loaded.files);
        loaded.level.studio = Studio::LightsAndFloor;
        Ok(loaded)
    }

    /// A logo stands on nothing, and is seen through a long lens from nearly in front. `--font` is spent on its letters.
    pub fn options(given: &Options, may_be_clear: bool, is_of_cells: bool) -> Options {
        let mut options = Options { font: None, ..given.clone() };
        options.background.get_or_insert(if may_be_clear { Background::Transparent } else { Background::Terminal });
        let camera = &mut options.camera;
        camera.fov.get_or_insert(12.0);
        if !camera.has_angles() && camera.eye.is_none() {
            // From above, the baseline would slope across the rows of cells.
            (camera.azimuth, camera.elevation) = (Some(-14.0), Some(if is_of_cells { 0.0 } else { 9.0 }));
        }
        options
    }
}
