// Prints a model or a level: `cargo run --release --example model -- scenes/gallery.toml`
use glyphray::{Glyphs, GridFormat, Renderer, Scene, View};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name a .toml, .obj, .gltf or .glb file")?;
    let level = glyphray::load(path)?.level;

    let format = GridFormat::new(100, 30).with_glyphs(Glyphs::Quadrants);
    let camera = level.framing(format.aspect());
    let mut scene = Scene::new();
    level.add_to(&mut scene, camera, 0.0);

    let grid = Renderer::new()?.render(&scene, &View::new(camera), format)?;
    print!("{}", glyphray::to_ansi(&grid));
    Ok(())
}
