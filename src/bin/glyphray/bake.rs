//! `glyphray bake`.

use glyphray::app::{Result, games, input, lighting};

use crate::args::Bake;

pub fn run(args: &Bake) -> Result {
    let first = input::resolve(&args.input)?;
    if games::is_named_by(&first) {
        return Err(format!("{} is built in: its levels are baked as they are played", first.display()).into());
    }
    lighting::bake_levels(&first, first != args.input, &args.options())
}
