//! The meadow as sprites. Its art is in `scenes/turtles.toml` and `scenes/meadow.toml`.

use glam::{IVec2, Vec2, ivec2, uvec2};

use super::dilemma::Choice;
use super::genes::SHELLS;
use super::land::{CROPS, Fire, GATHERING, Plant, Strike};
use super::turtle::{Activity, GROWN, Turtle};
use super::world::World;
use crate::level::{Level, Sheet};
use crate::scene::{Color, Flame, Scene, Sprite, Storm, View};

/// What stands on the ground has the row of its feet for its layer, between these two.
const GROUND: i32 = 10;
const AIR: i32 = 1000;
/// How far a fire's warmth shows.
const WARMTH: f32 = 24.0;

pub struct Art {
    scenery: Level,
    turtles: Sheet,
}

fn pixel(place: Vec2) -> IVec2 {
    place.round().as_ivec2()
}

fn standing(sprite: Sprite, place: Vec2) -> Sprite {
    sprite.standing_at(pixel(place)).with_layer(pixel(place).y)
}

/// A turtle's pose, and the sign over its head.
fn looks(turtle: &Turtle) -> (&'static str, Option<&'static str>) {
    match turtle.activity {
        Activity::Hatching => ("hatch", None),
        Activity::Resting | Activity::Looking if turtle.sickness > 0.0 => ("retch", None),
        Activity::Resting => ("idle", None),
        Activity::Looking => ("look", None),
        Activity::Sleeping => ("sleep", Some("snore")),
        Activity::Wandering(_) | Activity::Foraging(_) if turtle.frailty() > 0.4 => ("totter", None),
        Activity::Wandering(_) | Activity::Foraging(_) => ("walk", None),
        Activity::Eating(_) => ("eat", None),
        Activity::Rushing(_) => ("run", None),
        Activity::Stamping(_) => ("stamp", None),
        Activity::Greeting(_) => ("greet", None),
        Activity::Playing { own: Choice::Share, .. } => ("share", Some("leaf")),
        Activity::Playing { own: Choice::Snatch, .. } => ("snatch", Some("anger")),
        Activity::Cheering => ("cheer", None),
        Activity::Sulking => ("sulk", None),
        Activity::Courting => ("court", Some("heart")),
        Activity::Alarmed(_) => ("alarm", Some("alarm")),
        Activity::Fleeing(_) => ("run", Some("alarm")),
        Activity::Hiding => ("hide", None),
        Activity::Struck => ("struck", None),
        Activity::Dying => ("gone", None),
    }
}

impl Art {
    pub fn new() -> Self {
        let load = |text| crate::formats::parse_level(text, "the meadow's art").expect("it is built in").level;
        Self {
            scenery: load(include_str!("../../../../scenes/meadow.toml")),
            turtles: load(include_str!("../../../../scenes/turtles.toml")).sheet,
        }
    }

    pub fn draw(&self, world: &World, chosen: Option<&Turtle>, scene: &mut Scene) {
        self.scenery.add_to(scene, View::flat().camera, world.time());
        world.land.plants.iter().for_each(|plant| scene.add_sprite(self.plant(plant)));
        world.turtles.iter().for_each(|turtle| self.add_turtle(turtle, &world.land.fires, scene));
        world.land.strikes.iter().for_each(|strike| add_storm(strike, scene));
        world.land.fires.iter().for_each(|fire| add_fire(fire, scene));
        if let Some(turtle) = chosen {
            let ring = Sprite::ring(uvec2(18, 7), 1, Color::WHITE).with_opacity(0.8);
            scene.add_sprite(ring.centered_at(pixel(turtle.place) - IVec2::Y).with_layer(GROUND));
        }
    }

    /// A word in the bitmap font, with a shadow, whose middle is at `center`.
    pub fn banner(&self, word: &str, center: IVec2, scene: &mut Scene) {
        for (color, offset) in [(0x1c2430, 1), (0xffffff, 0)] {
            let text = Sprite::text(word, &self.turtles.font, Color::hex(color));
            scene.add_sprite(text.centered_at(center + offset).with_layer(AIR));
        }
    }

    fn plant(&self, plant: &Plant) -> Sprite {
        let stage = match plant.growth {
            ..0.35 => "seedling",
            ..1.0 => "sprout",
            _ => CROPS[plant.crop],
        };
        let sheet = &self.scenery.sheet;
        standing(Sprite::new(&sheet.stencils[stage], &sheet.palettes["plant"]).with_hue(plant.hue), plant.place)
    }

    fn add_turtle(&self, turtle: &Turtle, fires: &[Fire], scene: &mut Scene) {
        let (sheet, (pose, sign)) = (&self.turtles, looks(turtle));
        let is_young = turtle.age < GROWN && turtle.activity != Activity::Hatching;
        let young_pose = if matches!(pose, "walk" | "run") { "walk" } else { "idle" };
        let pose = if is_young { &sheet.figures["hatchling"][young_pose] } else { &sheet.figures["turtle"][pose] };
        let warmth = fires.iter().map(|fire| fire.strength * (1.0 - fire.place.distance(turtle.place) / WARMTH));
        let presence = if turtle.is_alive() { 1.0 } else { (3.0 - turtle.elapsed) / 1.5 };
        let mut sprite = Sprite::posed(pose, &sheet.palettes[SHELLS[turtle.genes.shell]])
            .with_hue(turtle.genes.hue)
            .with_flip(turtle.faces_left, false)
            .with_opacity(presence)
            .started_at(scene.time - f64::from(turtle.elapsed));
        for (state, strength) in [
            ("old", turtle.frailty()),
            ("sick", turtle.sickness / 2.0),
            ("burnt", turtle.burn / 3.0),
            ("warm", 1.5 * warmth.fold(0.0, f32::max)),
        ] {
            sprite = sprite.with_state(sheet.states[state], strength.min(1.0));
        }

        let (size, feet) = (sprite.size(), pixel(turtle.place));
        let shadow = Sprite::ellipse(uvec2(size.x, 3), Color::hex(0x10281c)).with_opacity(0.35 * presence.min(1.0));
        scene.add_sprite(shadow.centered_at(feet - IVec2::Y).with_layer(GROUND));
        scene.add_sprite(standing(sprite, turtle.place));
        if let Some(sign) = sign {
            let over_head = feet + ivec2(if turtle.faces_left { -4 } else { 3 }, -(size.y as i32));
            let bob = (turtle.elapsed * 4.0) as i32 % 2;
            let sign = Sprite::new(&sheet.stencils[sign], &sheet.palettes["signs"]);
            scene.add_sprite(sign.standing_at(over_head - ivec2(0, bob)).with_layer(AIR));
        }
    }
}

fn add_fire(fire: &Fire, scene: &mut Scene) {
    let reach = (4.0 + 7.0 * fire.strength) as u32;
    let glow = Sprite::ellipse(uvec2(2 * reach, reach), Color::hex(0xffb040)).with_opacity(0.25);
    scene.add_sprite(glow.centered_at(pixel(fire.place) - IVec2::Y).with_layer(GROUND));
    scene.add_sprite(standing(Sprite::flame(Flame::new(fire.strength)), fire.place));
}

fn add_storm(strike: &Strike, scene: &mut Scene) {
    let target = pixel(strike.target);
    Storm::new(strike.since.into())
        .with_seed(strike.seed)
        .with_gathering(GATHERING)
        .with_height((target.y - 14).clamp(22, 52) as u32)
        // The usual 10 pixels, where an art pixel is 4.
        .with_push(2.5)
        .with_layers(GROUND, AIR)
        .add_flat(scene, target);
}
