//! Throw fireballs at crates: a game on a `World`, with the stock walker, triggers and snapshots.

use std::error::Error;

use glyphray::glam::{Vec3, vec3};
use glyphray::world::{Command, Entity, EntityId, Snapshot, Triggers, Walker, World};
use glyphray::{Actions, CellColor, Game, Grid, Moment, PlayOptions, Renderer, Scene, Step, View, parse_level};

const YARD: &str = r##"
    format = 1
    sky = { zenith = "#182858", horizon = "#c07860" }
    sun = { toward = [-2, 1.5, 1], color = "#ffd0a8", intensity = 0.6 }
    ambient = { color = "#90a8ff", intensity = 0.2 }
    materials.flags = { tile = 2, texture = { rows = ["ab", "ba"], palette = { a = "#8890a0", b = "#707888" } } }
    box = [
        { at = [0, -0.5, -4], size = [16, 1, 22], material = "flags" },
        { name = "gate", at = [0, 1.25, -5], size = [6, 2.5, 0.3], color = "#a04838" },
    ]

    [[entity]]
    class = "player"
    at = [0, 1.6, 4]

    [[entity]]
    class = "trigger"
    at = [0, 1, -2]
    size = [8, 4, 4]
    actions = [{ do = "move", target = "gate", to = [0, -1.4, -5] }]
"##;
const CRATE: &str = r##"
    format = 1
    box = { color = "#d8a860" }
"##;
const FIREBALL: &str = r##"
    format = 1
    flame = { at = [0, -0.2, 0], size = [10, 14], pixel = 0.04, frames = 6 }
    light = { at = [0, 0, 0], color = "#ffa040", intensity = 3, range = 7, shadows = false }
"##;

struct Fireballs {
    world: World,
    walker: Walker,
    triggers: Triggers,
    player: EntityId,
    start: Snapshot,
}

impl Fireballs {
    fn all(&self, class: &str) -> Vec<EntityId> {
        self.world.entities().filter(|(_, entity)| entity.class == class).map(|(id, _)| id).collect()
    }

    /// A fireball's state is in its properties, so a snapshot has it.
    fn fly(&mut self, id: EntityId) -> Option<()> {
        let ball = self.world.get(id)?;
        let (at, velocity) = (ball.position(), ball.properties["velocity"].as_vector()?);
        let hit = self.world.solids().ray(at, velocity * Step::SECONDS);
        if let Some(target) = hit.and_then(|hit| self.world.owner_of(hit.id))
            && self.all("crate").contains(&target)
        {
            self.world.remove(target);
        }
        if hit.is_some() || at.y < -10.0 {
            self.world.remove(id);
        }
        let ball = self.world.get_mut(id)?;
        ball.set_position(at + velocity * Step::SECONDS);
        ball.properties.insert("velocity".to_owned(), (velocity - Vec3::Y * 4.0 * Step::SECONDS).into());
        Some(())
    }
}

impl Game for Fireballs {
    fn actions(&self) -> Actions {
        Command::actions().with("throw", 'e').with("restart", 'r').with("quit", 'q')
    }

    fn step(&mut self, step: &mut Step) {
        if step.input.was_pressed("quit") {
            step.quit();
        }
        if step.input.was_pressed("restart") {
            self.world.restore(&self.start).expect("it is of this level");
        }
        if step.input.was_pressed("throw") {
            let camera = self.walker.camera(&self.world, self.player, 1.0);
            let ball = Entity::new("fireball").with_prefab("fireball").at(camera.eye - Vec3::Y * 0.4);
            self.world.spawn(ball.with_property("velocity", camera.axes()[2] * 10.0));
        }
        for id in self.all("fireball") {
            self.fly(id);
        }
        self.triggers.step(&mut self.world);
        self.world.step();
        self.walker.step(&mut self.world, self.player, Command::from_input(step.input));
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        self.world.add_to(scene, self.view(moment).camera, self.world.time());
    }

    fn view(&self, moment: &Moment) -> View {
        View::new(self.walker.camera(&self.world, self.player, moment.since_step / Step::SECONDS))
    }

    fn end_frame(&mut self, overlay: &mut Grid) {
        let text =
            format!(" {} crates. wasd walks, arrows turn, e throws, r restarts, q quits. ", self.all("crate").len());
        overlay.write(0, 0, &text, CellColor::Indexed(231), CellColor::Indexed(236));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new(parse_level(YARD, "yard")?.level);
    world.add_prefab("crate", parse_level(CRATE, "crate")?.level);
    world.add_prefab("fireball", parse_level(FIREBALL, "fireball")?.level);
    for (x, z) in [(0.0, -1.0), (-4.0, -3.0), (4.5, -2.0), (-1.5, -9.0), (2.0, -11.0)] {
        world.spawn(Entity::new("crate").with_prefab("crate").at(vec3(x, 0.5, z)));
    }
    let (walker, triggers) = (Walker::of_level(world.level(), "yard")?, Triggers::of_level(world.level(), "yard")?);
    let player = walker.spawn(&mut world);
    let game = Fireballs { start: world.snapshot(), world, walker, triggers, player };
    glyphray::play(game, &mut Renderer::new()?, &PlayOptions::from_args("Fireballs"))?;
    Ok(())
}
