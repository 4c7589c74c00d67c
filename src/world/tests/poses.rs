//! Poses, facings and colour effects, as they are drawn.

use glam::{Vec2, Vec3, vec3};

use super::{Play, flat_level, going, jumping, yard};
use crate::scene::{Art, Sprite};
use crate::world::assets::object_id;
use crate::world::{Command, EntityId};

const POSES: [&str; 7] = ["idle", "walk", "jump", "fall", "walk_up", "idle_down", "wave"];

/// A figure that is 5 wide, with two frames to a pose. Each pose is known by its place, which is its frames' offset.
fn art() -> String {
    let pose =
        |(index, name)| format!("poses.{name} = {{ frame_time = 0.1, frames = [{{ all = [0, {index}] }}, {{}}] }}\n");
    let poses: String = POSES.into_iter().enumerate().map(pose).collect();
    format!(
        "[states]\nhurt.fade = 1\n[palettes.ink]\nx = '#ff0000'\n[figures.imp]\nparts.all.rows = ['xxxx.']\n{poses}"
    )
}

const LOOK: &str = "sprite = { figure = 'imp', pose = 'idle', palette = 'ink' }";

fn flat(view: &str) -> Play {
    let rest = format!("imp = {{ {LOOK}, solid = false }}\n{}", art());
    let text =
        flat_level(&format!("view = '{view}'"), &["..........", "..........", "....P.....", "##########"], &rest);
    let mut game = Play::new(&text.replace("sprite = { rectangle = [6, 8] }", LOOK));
    game.wait(3);
    game
}

impl Play {
    fn sprite(&self, id: EntityId) -> Sprite {
        let scene = self.scene(1.0);
        let mut all = scene.billboards.into_iter().map(|billboard| billboard.sprite).chain(scene.sprites);
        all.find(|sprite| sprite.id == object_id(id)).unwrap()
    }

    /// Its name, its frame and whether it is mirrored.
    fn pose(&self, id: EntityId) -> (&str, u32, bool) {
        let sprite = self.sprite(id);
        let Art::Pose(pose) = &sprite.art else { panic!("{sprite:?}") };
        (POSES[pose.parts(0)[0].at.y as usize], sprite.frame_at(self.world.time()), sprite.flip.x)
    }
}

#[test]
fn a_figure_idles_walks_jumps_and_falls_each_from_its_first_frame() {
    let (mut game, mut seen) = (flat("platformer"), Vec::<(String, u32, bool)>::new());
    let still = Command::default();
    for (steps, command) in [(1, still), (9, going(-1.0, 0.0)), (13, still), (1, jumping(still)), (60, still)] {
        for _ in 0..steps {
            game.run(1, command);
            let (name, frame, is_mirrored) = game.pose(game.figure);
            if seen.last().is_none_or(|(last, ..)| last != name) {
                seen.push((name.to_owned(), frame, is_mirrored));
            }
        }
    }
    let after = ["walk", "idle", "jump", "fall", "idle"].map(|name| (name.to_owned(), 0, true));
    assert_eq!((&seen[0], &seen[1..]), (&("idle".to_owned(), 0, false), &after[..]));
}

#[test]
fn turning_round_leaves_a_sprite_of_odd_width_where_it_is() {
    let mut game = flat("platformer");
    let before = game.sprite(game.figure).corner();
    game.world.face(game.figure, Vec3::NEG_X);
    assert!(game.pose(game.figure).2 && game.sprite(game.figure).corner() == before);
}

#[test]
fn any_entity_is_posed_by_the_way_that_it_goes() {
    let mut game = flat("top-down");
    let imp = game.world.spawn_kind("imp", vec3(20.0, 12.0, 0.0)).unwrap();
    let mut after = |steps: u32, by: Vec3| {
        (0..steps).for_each(|_| game.step_with(Command::default(), |world| world.shift(imp, by * 0.3)));
        let (name, frame, is_mirrored) = game.pose(imp);
        format!("{name} {frame}{}", if is_mirrored { " mirrored" } else { "" })
    };
    assert_eq!(after(9, Vec3::NEG_X), "walk 1 mirrored");
    assert_eq!(after(1, Vec3::NEG_Y), "walk_up 1");
    assert_eq!(after(12, Vec3::ZERO), "walk_up 0", "with no `idle_up`, it stops in its stride");
    assert_eq!(after(1, Vec3::Y), "walk 0 mirrored");
    assert_eq!(after(5, Vec3::ZERO), "idle_down 0");
}

#[test]
fn a_pose_that_is_played_and_a_state_last_as_long_as_they_should_and_are_saved() {
    let mut game = flat("platformer");
    let (figure, plain) = (game.figure, game.sprite(game.figure).color_transform_at(0.0).grey);
    assert!(!game.world.play(figure, Some("dance"), None) && !game.world.set_state(figure, Some("happy")));
    assert!(game.world.play(figure, Some("Wave"), Some(0.25)) && game.world.set_state(figure, Some("hurt")));
    assert_eq!(game.pose(figure), ("wave", 0, false));
    game.run(8, going(1.0, 0.0));

    let mut later = flat("platformer");
    later.world.restore(&game.saved()).unwrap();
    assert_eq!(
        (later.pose(figure), plain, later.sprite(figure).color_transform_at(0.0).grey),
        (("wave", 1, false), 0.0, 1.0)
    );
    later.run(7, going(1.0, 0.0));
    assert_eq!(later.pose(figure), ("walk", 0, false));
}

#[test]
fn seen_from_above_the_lower_is_in_front() {
    let mut game = flat("top-down");
    let [below, above] = [25.0, 23.0].map(|y| game.world.spawn_kind("imp", vec3(36.0, y, 0.0)).unwrap());
    let ids: Vec<_> =
        game.scene(1.0).sprites.iter().filter_map(|sprite| game.world.owner_of(sprite.id as usize)).collect();
    assert_eq!(ids, [above, game.figure, below]);
}

#[test]
fn a_billboard_faces_its_way_as_the_camera_sees_it() {
    let mut game = Play::new(&yard("", &format!("[kinds.imp]\n{LOOK}\nsolid = false\n{}", art())));
    let imp = game.world.spawn_kind("imp", vec3(0.0, 0.0, -4.0)).unwrap();
    (0..20).for_each(|_| game.step_with(Command::default(), |world| world.shift(imp, Vec3::NEG_X * 0.02)));
    game.wait(9);
    let mut after_turning = |degrees: f32| {
        game.run(1, Command { look: Vec2::X * degrees, ..Command::default() });
        let (name, _, is_mirrored) = game.pose(imp);
        (name.to_owned(), is_mirrored)
    };
    let expected = [("idle", true), ("idle_down", false), ("idle", false), ("walk_up", false)];
    assert_eq!([0.0, 90.0, 90.0, 90.0].map(&mut after_turning), expected.map(|(name, flips)| (name.to_owned(), flips)));
}

#[test]
fn a_rider_that_stands_still_does_not_walk() {
    let mut game = flat("platformer");
    let lift = game.world.spawn_kind("slab", vec3(36.0, 16.0, 0.0)).unwrap();
    game.world.place(game.figure, vec3(36.0, 8.0, 0.0));
    game.wait(3);
    (0..9).for_each(|_| game.step_with(Command::default(), |world| world.shift(lift, vec3(1.0, -0.5, 0.0))));
    assert_eq!((game.pose(game.figure).0, game.feet().x), ("idle", 45.0));
}
