//! Roll a ball round a yard and collect the gems. It runs in the terminal, or with `--window` in a window.

use glyphray::glam::{Quat, Vec3, vec3};
use glyphray::{Actions, Body, Camera, CellColor, Color, Game, Grid, Key, Level, Material, Moment, Object};
use glyphray::{PlayOptions, Renderer, Scene, Shape, Solids, Step, View};

const YARD: &str = r##"
    format = 1
    sky = { zenith = "#3868c0", horizon = "#f8d8b8" }
    sun = { toward = [-1, 2, 1] }
    ambient = { color = "#a0c0ff", intensity = 0.3 }
    materials.lawn = { tile = 2, texture = { rows = ["ab", "ba"], palette = { a = "#60a850", b = "#509848" } } }
    box = [
        { at = [0, -0.5, 0], size = [14, 1, 10], material = "lawn" },
        { at = [0, 1.5, -5], size = [8, 3, 0.2], shows = "mirror", color = "#d8e8f0" },
        { at = [1.5, 0, -2], size = [1.6, 1.2, 1.6], color = "#e8c890", repeat = { count = 3, step = [1.6, 0.4, 0] } },
    ]
"##;

struct Gems {
    yard: Level,
    solids: Solids,
    ball: Body,
    velocity: Vec3,
    gems: Vec<Vec3>,
    looks: [Material; 2],
}

impl Game for Gems {
    fn actions(&self) -> Actions {
        let actions = Actions::new().with("left", Key::Left).with("right", Key::Right);
        actions.with("away", Key::Up).with("near", Key::Down).with("jump", ' ').with("quit", 'q')
    }

    fn step(&mut self, step: &mut Step) {
        let push = vec3(step.input.axis("left", "right"), 0.0, step.input.axis("away", "near"));
        self.velocity = self.velocity.lerp(push * 5.0, 0.12).with_y(self.velocity.y - 20.0 * Step::SECONDS);
        if self.solids.walk(&mut self.ball, self.velocity * Step::SECONDS).ground.is_some() {
            self.velocity.y = if step.input.was_pressed("jump") { 6.5 } else { 0.0 };
        }
        if self.ball.feet.y < -10.0 {
            (self.ball.feet, self.velocity) = (Vec3::Y * 3.0, Vec3::ZERO);
        }
        self.gems.retain(|gem| gem.distance(self.ball.feet + Vec3::Y * 0.4) > 0.8);
        if step.input.was_pressed("quit") {
            step.quit();
        }
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        self.yard.add_to(scene, self.view(moment).camera, scene.time);
        let ball = Object::new(Shape::Sphere).scaled(Vec3::splat(0.8)).with_material(&self.looks[0]);
        scene.add(ball.translated(self.ball.feet + Vec3::Y * 0.4));
        let spin =
            Quat::from_rotation_y(2.0 * scene.time as f32) * Quat::from_rotation_arc(Vec3::ONE.normalize(), Vec3::Y);
        let gem = Object::new(Shape::Box).scaled(Vec3::splat(0.4)).rotated(spin).with_material(&self.looks[1]);
        self.gems.iter().for_each(|&at| scene.add(gem.clone().translated(at)));
    }

    fn view(&self, _: &Moment) -> View {
        let focus = (self.ball.feet * 0.6).with_y(0.8);
        View::new(Camera::new(focus + vec3(0.0, 4.0, 9.0), focus))
    }

    fn end_frame(&mut self, overlay: &mut Grid) {
        let score =
            if self.gems.is_empty() { "You won!".to_owned() } else { format!("{} gems left.", self.gems.len()) };
        let text = format!(" {score} Arrows roll, space jumps, q quits. ");
        overlay.write(0, 0, &text, CellColor::Indexed(231), CellColor::Indexed(236));
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let yard = glyphray::parse_level(YARD, "yard")?.level;
    let game = Gems {
        solids: Solids::of_level(&yard, 0.0),
        ball: Body::new(vec3(0.0, 2.0, 2.0), 0.8, 0.4),
        velocity: Vec3::ZERO,
        gems: vec![vec3(-5.0, 0.5, -3.0), vec3(-3.0, 0.5, 3.0), vec3(5.0, 0.5, 2.0), vec3(4.7, 2.0, -2.0)],
        looks: [0xe84838, 0xffd830].map(|rgb| Material::new(Color::hex(rgb)).with_highlight(0.2, 0.3)),
        yard,
    };
    glyphray::play(game, &mut Renderer::new()?, &PlayOptions::from_args("Gems"))?;
    Ok(())
}
