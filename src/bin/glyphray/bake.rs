//! `glyphray bake`.

use std::io::{self, Write};
use std::time::Instant;

use glyphray::app::lighting::Bake;
use glyphray::app::messages::{printable, report, report_on_driver};
use glyphray::app::viewed_level::ViewedLevel;
use glyphray::app::{Result, check, games, input, loading};

pub fn run(args: &crate::args::Bake) -> Result {
    let (first, options) = (input::resolve(&args.input)?, args.options());
    if games::is_named_by(&first) {
        return Err(format!("{} is built in: its levels are baked as they are played", first.display()).into());
    }
    let levels = if first == args.input { vec![first] } else { check::levels_from(&first)? };
    let mut renderer = options.renderer()?;
    for path in levels {
        let viewed = ViewedLevel::new(loading::load(Some(&path))?.level, &options, 1.0);
        if viewed.is_flat() {
            report("note", format_args!("{} is flat, so it has no light to bake", path.display()));
            continue;
        }
        let start = Instant::now();
        let (file, is_new) = Bake::of(&viewed.level, Some(&path)).update_file(&mut renderer)?;
        let name = printable(&file.display().to_string());
        if is_new {
            let (megabytes, seconds) = (file.metadata()?.len() as f64 / 1e6, start.elapsed().as_secs_f64());
            writeln!(io::stdout(), "baked {name}: {megabytes:.2} MB in {seconds:.1} s")?;
        } else {
            writeln!(io::stdout(), "{name} is up to date")?;
        }
    }
    report_on_driver(&mut renderer);
    Ok(())
}
