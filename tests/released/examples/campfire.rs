//! A figure that walks to and fro by a fire, with no image files. The arrows turn it, and q quits.

use glyphray::glam::{ivec2, uvec2};
use glyphray::{CellColor, PlayOptions, Renderer};
use glyphray::{
    Color, Event, Flame, Game, Grid, Key, Moment, Palette, Pose, Scene, Sprite, State, Stencil, Step, View,
};

const FIRE: i32 = 36;
const GROUND: i32 = 26;

struct Camp {
    walk: Pose,
    palette: Palette,
    x: f32,
    speed: f32,
}

impl Game for Camp {
    fn step(&mut self, step: &mut Step) {
        for event in step.events {
            match event {
                Event::Key(Key::Left, _) => self.speed = -self.speed.abs(),
                Event::Key(Key::Right, _) => self.speed = self.speed.abs(),
                Event::Key(Key::Char('q'), _) => step.quit(),
                _ => {}
            }
        }
        self.x += self.speed * Step::SECONDS;
        if !(6.0..66.0).contains(&self.x) {
            self.speed = self.speed.copysign(FIRE as f32 - self.x);
        }
    }

    fn draw(&self, scene: &mut Scene, _: &Moment) {
        scene.background = Some(Color::hex(0x141830));
        scene.add_sprite(Sprite::ellipse(uvec2(72, 12), Color::hex(0x2a3c34)).centered_at(ivec2(FIRE, GROUND)));
        scene.add_sprite(Sprite::ellipse(uvec2(30, 8), Color::hex(0x6a5430)).centered_at(ivec2(FIRE, GROUND)));

        let warm = State::new().tinted(Color::hex(0xff9030), 0.5);
        let walker = Sprite::posed(&self.walk, &self.palette)
            .with_hue(0.58)
            .with_state(warm, 1.0 - (self.x - FIRE as f32).abs() / 24.0)
            .with_flip(self.speed < 0.0, false);
        scene.add_sprite(walker.standing_at(ivec2(self.x as i32, GROUND - 1)));
        scene.add_sprite(Sprite::flame(Flame::new(1.0)).standing_at(ivec2(FIRE, GROUND + 2)));
    }

    fn view(&self, moment: &Moment) -> View {
        View::flat().fitting(uvec2(72, 36), moment.screen.pixels)
    }

    fn end_frame(&mut self, overlay: &mut Grid) {
        overlay.write(1, 0, "arrows turn, q quits", CellColor::Rgb(200, 200, 220), CellColor::Rgb(20, 24, 48));
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let head = Stencil::new([".hhhh.", "hhhhhh", "hhsses", ".hssss", "..ss.."])?;
    let body = Stencil::new([".cccc.", "ccdccc", "ccdccc", "ccsccc", ".cccc."])?;
    let apart = Stencil::new([".d..d.", "d....d", "bb...b"])?;
    let together = Stencil::new(["..dd..", "..dd..", "..dd..", "..bbb."])?;
    let walk = Pose::new(uvec2(6, 14), 0.2)
        .with_frame([(&apart, ivec2(0, 11)), (&body, ivec2(0, 6)), (&head, ivec2(0, 1))])
        .with_frame([(&together, ivec2(0, 10)), (&body, ivec2(0, 5)), (&head, ivec2(0, 0))]);
    let palette = Palette::new()
        .with_hsl('c', 0.0, 0.6, 0.55)
        .with_hsl('d', 0.0, 0.5, 0.35)
        .with_color('h', Color::hex(0x7a4424))
        .with_color('s', Color::hex(0xf4c8a0))
        .with_color('e', Color::hex(0x201820))
        .with_color('b', Color::hex(0x9a7048));

    let camp = Camp { walk, palette, x: 10.0, speed: 12.0 };
    glyphray::play(camp, &mut Renderer::new()?, &PlayOptions::from_args("Campfire"))?;
    Ok(())
}
