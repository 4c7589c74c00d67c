//! Plays a game that is made of levels and scripts, and gives them a function in Rust.

use std::error::Error;
use std::fs;

use glyphray::stock::StockGame;
use glyphray::{PlayOptions, Renderer, Value};

const LEVEL: &str = r##"
    format = 1
    box = { at = [0, -0.5, 0], size = [12, 1, 12], color = "#607050" }
    entity = [{ class = "player", at = [0, 1.6, 2.5] }, { class = "oracle", at = [0, 0, 0] }]

    [kinds.oracle]
    pyramid = { size = [1, 1.8, 1], color = "#d0a040", spin = 30 }
    dialogue = { speaker = "The oracle", lines = ["I count {host.count('oracle')} of me."] }
"##;

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("game.toml"), LEVEL)?;

    let game = StockGame::builder()
        .live()
        .with_function("count", |world, arguments| {
            let class = arguments.first().and_then(Value::as_text).ok_or("`count` takes a class")?;
            Ok(Value::Integer(world.entities().filter(|(_, entity)| entity.class == class).count() as i64))
        })
        .open(folder.path())?;
    glyphray::play(game, &mut Renderer::new()?, &PlayOptions::from_args("The oracle"))?;
    Ok(())
}
