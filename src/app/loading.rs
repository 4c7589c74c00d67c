//! Reading an INPUT: a file, standard input or a built-in scene.

use std::path::Path;

use crate::app::options::Options;
use crate::app::progress::Progress;
use crate::app::walker::misspelt_classes;
use crate::app::{sources, stdin};
use crate::formats::Loaded;
use crate::render::Renderer;

pub const SCENES: [(&str, &str); 12] = [
    ("showcase", include_str!("../../scenes/showcase.toml")),
    ("gallery", include_str!("../../scenes/gallery.toml")),
    ("chapel", include_str!("../../scenes/chapel.toml")),
    ("cornell", include_str!("../../scenes/cornell.toml")),
    ("lights", include_str!("../../scenes/lights.toml")),
    ("crates", include_str!("../../scenes/crates.toml")),
    ("cloth", include_str!("../../scenes/cloth.toml")),
    ("fluid", include_str!("../../scenes/fluid.toml")),
    ("turtles", include_str!("../../scenes/turtles.toml")),
    ("storm", include_str!("../../scenes/storm.toml")),
    ("forest", include_str!("../../scenes/forest.toml")),
    ("ragdolls", include_str!("../../scenes/ragdolls.toml")),
];

/// The files that those refer to.
const SCENE_FILES: [(&str, &[u8]); 4] = [
    ("forest/birch.ply", include_bytes!("../../scenes/forest/birch.ply")),
    ("forest/fir.ply", include_bytes!("../../scenes/forest/fir.ply")),
    ("ragdolls/dummy.glb", include_bytes!("../../scenes/ragdolls/dummy.glb")),
    ("ragdolls/stunts.luau", include_bytes!("../../scenes/ragdolls/stunts.luau")),
];

/// Reads a file, or a built-in scene if no file has its name. With no input, it is the showcase.
/// Warnings go to standard error.
pub fn load(input: Option<&Path>) -> crate::app::Result<Loaded> {
    load_while(input, || ()).map(|(loaded, ())| loaded)
}

/// Loads the input on another thread, while the adapter starts.
pub fn load_with_renderer(input: Option<&Path>, options: &Options) -> crate::app::Result<(Loaded, Renderer)> {
    let (loaded, renderer) = load_while(input, || options.renderer())?;
    Ok((loaded, renderer?))
}

/// As [`load`], but it says nothing.
pub fn read(input: Option<&Path>) -> crate::app::Result<Loaded> {
    let path = input.unwrap_or(Path::new(SCENES[0].0));
    match SCENES.iter().find(|(name, _)| path == Path::new(name)) {
        Some(&(name, text)) if input.is_none() || !path.is_file() => {
            Ok(crate::formats::load_embedded(name, &[&[(name, text.as_bytes())], &SCENE_FILES[..]].concat())?)
        }
        _ if stdin::is_named_by(path) => stdin::load(),
        _ => Ok(crate::formats::load(path)?),
    }
}

fn load_while<T>(input: Option<&Path>, meanwhile: impl FnOnce() -> T) -> crate::app::Result<(Loaded, T)> {
    let path = input.unwrap_or(Path::new(SCENES[0].0));
    let (loaded, other) = std::thread::scope(|scope| {
        let reading = scope.spawn(|| read(input));
        let other = meanwhile();
        let wait = || reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        (Progress::open_ended().watch("reading", wait, || 0.0), other)
    });
    Ok((announced(loaded?, path), other))
}

/// Gives a file's warnings, and keeps any output from replacing what was read for it.
pub fn announced(loaded: Loaded, path: &Path) -> Loaded {
    sources::add(&loaded.files);
    let warnings = loaded.warnings.iter().cloned().chain(misspelt_classes(&loaded.level, path));
    warnings.for_each(|warning| crate::app::messages::report("warning", warning));
    loaded
}
