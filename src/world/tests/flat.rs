//! The platformer, top-down on the canvas, and their camera.

use glam::{IVec2, UVec2, Vec3, ivec2, vec3};

use super::{Play, flat_level, going, jumping, press};
use crate::input::{Event, Key};
use crate::world::Command;
use crate::world::assets::object_id;

fn platformer(rows: &[&str]) -> Play {
    let mut game = Play::new(&flat_level("", rows, ""));
    game.wait(2);
    game
}

fn top_down(rows: &[&str]) -> Play {
    Play::new(&flat_level("view = 'top-down'", rows, ""))
}

impl Play {
    /// Goes on by the keys until the player lands, and returns the highest that they got.
    fn land(&mut self) -> f32 {
        let mut top = self.feet().y;
        for _ in 0..200 {
            self.type_in(&[]);
            top = top.min(self.feet().y);
            if self.world.is_on_ground(self.figure) {
                return top;
            }
        }
        panic!("still in the air at {}", self.feet());
    }

    /// As a terminal with no releases sends a key that is held: once, and after a delay 30 times a second.
    fn hold(&mut self, key: char, steps: u32) {
        for step in 0..steps {
            self.type_in(&Vec::from_iter((step == 0 || step >= 24 && step % 2 == 0).then(|| press(key))));
        }
    }

    fn drawn_at(&self, id: crate::world::EntityId, share: f32) -> IVec2 {
        self.scene(share).sprites.iter().find(|sprite| sprite.id == object_id(id)).unwrap().corner()
    }
}

#[test]
fn a_start_of_two_numbers_is_the_feet() {
    let text =
        "canvas.background = '#000000'\n[kinds.player]\nview = 'top-down'\n[[entity]]\nclass = 'player'\nat = [30, 20]";
    let mut game = Play::new(text);
    game.wait(5);
    assert_eq!(game.feet(), vec3(30.0, 20.0, 0.0));
    assert_eq!(game.drawn_at(game.figure, 1.0), ivec2(27, 12), "one with no look has a stand-in");
}

#[test]
fn a_jump_is_as_high_as_its_key_says_and_lower_if_the_key_is_let_go() {
    let height = |held: u32| {
        let mut game = Play::new(&flat_level("jump = 20", &["P", "#"], ""));
        game.type_in(&[Event::ReleasesAreReported]);
        game.type_in(&[press(' ')]);
        (0..held).for_each(|_| game.type_in(&[]));
        game.type_in(&[Event::KeyUp(Key::Char(' '))]);
        8.0 - game.land()
    };
    assert!((height(19) - 20.0).abs() < 0.5 && (5.0..12.0).contains(&height(3)), "{} {}", height(19), height(3));
}

#[test]
fn a_jump_works_just_after_a_ledge_and_just_before_a_landing_but_not_in_mid_air() {
    let mut game = platformer(&["P.......", "#.......", "#.......", "#.......", "#.......", "########"]);
    while game.world.is_on_ground(game.figure) {
        game.run(1, going(1.0, 0.0));
    }
    let jumps_after = |steps: u32| {
        let mut game = game.clone();
        game.wait(steps);
        game.run(1, jumping(Command::default()));
        (0..10).any(|_| {
            game.wait(1);
            game.world.velocity(game.figure).unwrap().y < 0.0
        })
    };
    assert_eq!([4, 12, 20].map(jumps_after), [true, false, true]);
}

#[test]
fn a_running_jump_clears_a_gap_where_releases_are_not_reported() {
    let rows = ["P...................", "######....##########"];
    let mut game = platformer(&rows);
    game.hold('d', 60);
    assert!((34.0..48.0).contains(&game.feet().x), "{}", game.feet());
    // The space bar silences the key that is held.
    game.type_in(&[press(' ')]);
    game.land();
    assert!(game.feet().x > 77.0 && game.feet().y == 8.0, "{}", game.feet());
}

#[test]
fn where_releases_are_not_reported_a_tap_before_a_jump_goes_far_and_one_after_it_or_a_stop_does_not() {
    let reach = |keys: &[(u32, char)]| {
        let mut game = platformer(&["P.........", "##########"]);
        for step in 0..=keys[keys.len() - 1].0 {
            game.type_in(&Vec::from_iter(keys.iter().filter(|(at, _)| *at == step).map(|&(_, key)| press(key))));
        }
        game.land();
        (game.feet().x / 8.0) as u32
    };
    assert_eq!(reach(&[(0, ' ')]), 0);
    assert_eq!(reach(&[(0, 'd'), (12, ' ')]), 6);
    assert_eq!(reach(&[(0, ' '), (15, 'd')]), 1);
    assert_eq!(reach(&[(0, 'd'), (12, ' '), (30, 's')]), 3);
}

#[test]
fn a_one_way_platform_is_jumped_through_and_stood_on() {
    let mut game = platformer(&["...", "---", ".P.", "###"]);
    game.type_in(&[press(' ')]);
    game.land();
    assert_eq!(game.feet().y, 8.0);
}

#[test]
fn a_head_that_clips_a_corner_goes_round_it_and_one_under_a_ceiling_stops() {
    let top = |x: f32| {
        let mut game = platformer(&["...", "#..", "...", ".P.", "###"]);
        game.world.place(game.figure, vec3(x, 32.0, 0.0));
        game.wait(1);
        game.type_in(&[press(' ')]);
        game.land()
    };
    assert!(top(9.5) < 8.0 && top(5.0) == 24.0, "{} {}", top(9.5), top(5.0));
}

#[test]
fn a_platform_carries_its_rider_every_way_and_the_two_are_drawn_as_one() {
    let rows = ["..............."; 12];
    let rest =
        "[[entity]]\nclass = 'slab'\nname = 'lift'\nat = [60, 56]\n[[entity]]\nclass = 'player'\nat = [61.3, 48]";
    let mut game = Play::new(&flat_level("", &rows, rest));
    let lift = game.world.find("lift").unwrap();
    game.wait(2);
    for by in [vec3(0.37, 0.0, 0.0), vec3(-0.61, 1.7, 0.0), vec3(0.2, -2.9, 0.0)] {
        for _ in 0..15 {
            game.step_with(Command::default(), |world| world.shift(lift, by));
            assert!((game.feet() - game.at(lift)).abs_diff_eq(vec3(1.3, -8.0, 0.0), 1e-3), "{}", game.feet());
            for share in [0.0, 0.4, 1.0] {
                assert_eq!(game.drawn_at(game.figure, share) - game.drawn_at(lift, share), ivec2(10, -8));
            }
        }
    }
    let before = game.feet();
    game.step_with(Command::default(), |world| world.place(lift, vec3(20.0, 20.0, 0.0)));
    assert_eq!(game.feet().x, before.x, "one that is put somewhere leaves its rider behind");
}

#[test]
fn a_block_pushes_a_player_up_to_a_wall_and_then_would_crush_them() {
    let mut game = Play::new(&flat_level(
        "",
        &["......P.#", "#########"],
        "[[entity]]\nclass = 'slab'\nname = 'ram'\nat = [20, 8]",
    ));
    let (ram, by) = (game.world.find("ram").unwrap(), Vec3::X * 0.5);
    for _ in 0..100 {
        game.step_with(Command::default(), |world| world.shift(ram, by * f32::from(!world.would_crush(ram, by))));
    }
    assert_eq!((game.feet(), game.at(ram).x), (vec3(61.0, 8.0, 0.0), 46.0));
    assert!(!game.world.would_crush(ram, -by));
}

#[test]
fn a_bounce_throws_the_player_up_and_a_push_wears_off() {
    let mut game = platformer(&["P.........", "##########"]);
    game.world.set_velocity(game.figure, vec3(60.0, -100.0, 0.0));
    assert_eq!(game.world.velocity(game.figure), Some(vec3(60.0, -100.0, 0.0)));
    assert!(game.land() < -4.0);
    game.wait(60);
    assert!(game.feet().x > 16.0 && game.world.velocity(game.figure) == Some(Vec3::ZERO), "{}", game.feet());
}

#[test]
fn seen_from_above_a_player_is_eased_into_a_doorway_and_stays_on_the_map() {
    let mut game = top_down(&["..#..", "P....", "..#.."]);
    game.world.place(game.figure, vec3(4.0, 19.0, 0.0));
    game.run(90, going(1.0, 0.0));
    assert_eq!(game.feet(), vec3(37.0, 16.0, 0.0));
}

#[test]
fn where_releases_are_not_reported_the_newest_key_turns_a_corner() {
    let mut game = top_down(&["P...........", "............", "............", "............", "............"]);
    game.hold('d', 40);
    let corner = game.feet();
    game.hold('s', 40);
    assert!(game.feet().x < corner.x + 2.0 && game.feet().y > corner.y + 12.0, "{corner} {}", game.feet());
    assert_eq!(game.world.aim(game.figure), Vec3::Y);
}

#[test]
fn neither_the_tiles_nor_the_player_ever_step_back_on_the_screen() {
    let (sky, floor) = (".".repeat(60), "#".repeat(60));
    let mut game = Play::new(&flat_level("speed = 43.7", &[&format!("P{sky}"), &floor], ""));
    let (mut scroll, mut on_screen) = (0, 0);
    for step in 0..500 {
        game.run(1, going(if step % 90 < 70 { 1.0 } else { 0.15 }, 0.0));
        for share in [0.1, 0.55, 1.0] {
            let now = game.view(share).scroll.x;
            let shown = game.drawn_at(game.figure, share).x - now;
            assert!(now >= scroll && shown >= on_screen && shown < 50, "in step {step}");
            (scroll, on_screen) = (now, shown);
        }
    }
    assert!(scroll > 200);
}

#[test]
fn the_camera_stops_at_the_edges_of_the_map_centres_a_small_one_and_zooms_by_whole_numbers() {
    let mut game = top_down(&["P...................", "...................."]);
    assert_eq!((game.view(1.0).scroll, game.view(1.0).zoom), (ivec2(0, -16), 1));
    game.run(300, going(1.0, 0.0));
    assert_eq!(game.view(1.0).scroll, ivec2(80, -16));
    let zoom = |width, height| game.players.view(&game.world, game.player, 1.0, UVec2::new(width, height)).zoom;
    assert_eq!([zoom(1, 1), zoom(120, 74), zoom(150, 90), zoom(1920, 1080)], [1, 1, 2, 22]);
}
