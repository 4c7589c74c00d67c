//! A step of a world in which a tenth of the entities move and a hundredth are replaced, at two sizes.
//!
//! Every entity is a box with a light and a property. A step's time covers the game's changes too. The sizes take turns,
//! so that their ratio holds on a busy machine.

use std::f32::consts::TAU;
use std::hint::black_box;
use std::time::Instant;

use glyphray::glam::{Quat, Vec3, vec3};
use glyphray::world::{Entity, EntityId, World};
use glyphray::{Camera, Color, Level, Light, Object, Scene, Shape};

const SIZES: [usize; 2] = [10_000, 100_000];
const TURNS: usize = 30;
const STEPS_IN_A_TURN: usize = 60;

struct Crowd {
    world: World,
    ids: Vec<EntityId>,
    /// Each with its velocity. They are spread evenly through the ids.
    movers: Vec<(usize, Vec3)>,
    is_solid: bool,
    side: f32,
    random: fastrand::Rng,
}

impl Crowd {
    fn new(count: usize, is_solid: bool) -> Self {
        let (side, mut level, mut prefab) = (4.0 * (count as f32).sqrt(), Level::new(), Level::new());
        level.add_object(Object::new(Shape::Box).translated(Vec3::NEG_Y / 2.0).scaled(vec3(side, 1.0, side)), &[]);
        prefab.add_object(Object::new(Shape::Box), &[]);
        prefab.add_light(Light::point(Vec3::Y, Color::WHITE, 1.0).with_range(2.0), &[]);
        let mut world = World::new(level);
        world.add_prefab("crate", prefab);

        let mut random = fastrand::Rng::with_seed(1);
        let mut velocity = || Quat::from_rotation_y(random.f32() * TAU) * Vec3::X * 3.0;
        let movers = (0..count).step_by(10).map(|index| (index, velocity()));
        let mut crowd = Self { movers: movers.collect(), world, is_solid, ids: Vec::new(), side, random };
        crowd.ids = (0..count).map(|_| crowd.spawn()).collect();
        crowd.step();
        crowd
    }

    fn spawn(&mut self) -> EntityId {
        let at = vec3(self.random.f32() - 0.5, 0.0, self.random.f32() - 0.5) * self.side + Vec3::Y / 2.0;
        let mut entity = Entity::new("crate").with_prefab("crate").with_property("health", 3).at(at);
        entity.is_solid = self.is_solid;
        self.world.spawn(entity)
    }

    fn step(&mut self) {
        for &(index, velocity) in &self.movers {
            let entity = self.world.get_mut(self.ids[index]).expect("it is replaced at once");
            entity.set_position(entity.position() + velocity / 60.0);
        }
        for _ in 0..self.ids.len() / 100 {
            let index = self.random.usize(..self.ids.len());
            self.world.remove(self.ids[index]);
            self.ids[index] = self.spawn();
        }
        self.world.step();
        black_box(self.world.events());
    }
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() {
    for (title, is_solid) in [("Not solid", false), ("Solid", true)] {
        println!("{title}");
        compare(is_solid);
    }
}

fn compare(is_solid: bool) {
    let mut crowds = SIZES.map(|count| Crowd::new(count, is_solid));
    let step_of =
        |crowd: &mut Crowd| milliseconds(|| (0..STEPS_IN_A_TURN).for_each(|_| crowd.step())) / STEPS_IN_A_TURN as f64;
    let turns: Vec<_> = (0..TURNS).map(|_| crowds.each_mut().map(step_of)).collect();

    println!("entities   step ms   scene ms   snapshot ms   restore ms");
    for (size, crowd) in crowds.iter_mut().enumerate() {
        let (world, mut scene) = (&mut crowd.world, Scene::new());
        let camera = Camera::new(Vec3::ONE, Vec3::ZERO);
        let of_five = |work: &mut dyn FnMut()| median((0..5).map(|_| milliseconds(&mut *work)).collect());
        let drawing = of_five(&mut || {
            scene.clear();
            world.add_to(&mut scene, camera, 0.0);
        });
        let mut snapshot = world.snapshot();
        let saving = of_five(&mut || snapshot = world.snapshot());
        let restoring = of_five(&mut || world.restore(&snapshot).expect("it is this world's"));
        let step = median(turns.iter().map(|turn| turn[size]).collect());
        println!("{:8} {step:9.3} {drawing:10.2} {saving:13.1} {restoring:12.1}", SIZES[size]);
    }
    println!(
        "ten times the entities: {:.1} times the step",
        median(turns.iter().map(|[few, many]| many / few).collect())
    );
}
