//! A model that turns in one pane of a ratatui program: `cargo run --example dashboard -- model.glb`.

use std::time::{Duration, Instant};

use glyphray::{Renderer, Scene, View, Viewport};
use ratatui::crossterm::event;
use ratatui::layout::{Constraint, Layout};
use ratatui::widgets::{Block, Paragraph};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = glyphray::load(std::env::args().nth(1).unwrap_or("scenes/gallery.toml".to_owned()))?.level;
    let (mut renderer, mut scene, format) = (Renderer::new()?, Scene::new(), glyphray::detect_format());
    let (first_view, start) = (level.framing(1.0), Instant::now());

    ratatui::run(|terminal| {
        while !(event::poll(Duration::from_millis(16))? && event::read()?.is_key_press()) {
            let time = start.elapsed().as_secs_f64();
            let camera = first_view.orbited(20.0 * time as f32);
            scene.clear();
            level.add_to(&mut scene, camera, time);

            terminal.draw(|frame| {
                let [side, main] =
                    Layout::horizontal([Constraint::Length(22), Constraint::Fill(1)]).areas(frame.area());
                let facts = format!("{} triangles\n{time:.1} seconds\n\nAny key quits.", level.triangle_count());
                frame.render_widget(Paragraph::new(facts).block(Block::bordered().title(" Facts ")), side);

                let border = Block::bordered().title(" Scene ");
                let viewport = Viewport::new(&scene, View::new(camera)).with_format(format);
                frame.render_stateful_widget(viewport, border.inner(main), &mut renderer);
                frame.render_widget(border, main);
            })?;
        }
        Ok(())
    })
}
