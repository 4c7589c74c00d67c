//! The three views of the world.

use glam::{Vec2, Vec3, vec3};

use super::{Play, going, jumping, yard};
use crate::world::Command;
use crate::world::assets::object_id;

impl Play {
    fn shows_figure(&self) -> bool {
        self.scene(1.0).objects.iter().any(|object| object.id == object_id(self.figure))
    }
}

#[test]
fn in_first_person_a_level_with_rules_is_walked_as_one_without() {
    let plain = "[[box]]\nat = [0, -0.5, 0]\nsize = [40, 1, 40]\n[[entity]]\nclass = 'player'\nat = [0, 1.6, 0]";
    let [mut one, mut other] = [plain, &yard("sphere = {}\nlight = {}", "")].map(Play::new);
    for game in [&mut one, &mut other] {
        game.wait(20);
        game.run(50, jumping(Command { turn: Vec2::new(0.5, 0.3), ..going(0.3, 1.0) }));
    }
    assert!(one.view(1.0).camera.eye.abs_diff_eq(other.view(1.0).camera.eye, 1e-2));
    assert!(one.figure == one.player && other.feet().abs_diff_eq(other.at(other.player) - Vec3::Y * 1.6, 1e-4));
    assert!(other.world.aim(other.figure).abs_diff_eq(other.view(1.0).camera.axes()[2], 1e-4));
    assert!(!other.shows_figure() && other.scene(1.0).lights.len() == 1, "its light shines all the same");
}

#[test]
fn a_start_on_the_floor_stands_on_it() {
    let mut game = Play::new(&yard("", "").replace("[0, 1.6, 0]", "[0, 0, 0]"));
    game.wait(20);
    assert!(game.feet().abs_diff_eq(Vec3::ZERO, 0.03), "{}", game.feet());
}

#[test]
fn in_third_person_the_figure_turns_to_where_it_walks_and_the_camera_stays_behind() {
    let mut game = Play::new(&yard("view = 'third person'\ndistance = 5", ""));
    game.run(30, going(1.0, 0.0));
    let arm = game.view(1.0).camera.eye - game.at(game.player);
    assert!(game.world.facing(game.figure).abs_diff_eq(Vec3::X, 1e-3) && game.shows_figure());
    assert!(arm.x.abs() < 1e-3 && arm.y > 1.0 && (arm.length() - 5.0).abs() < 0.03, "{arm}");
}

#[test]
fn the_camera_goes_through_no_wall_and_eases_back_out() {
    let mut game = Play::new(&yard("view = 'third person'", "[[box]]\nat = [0, 5, 2]\nsize = [4, 10, 0.1]"));
    for step in 0..400 {
        game.run(1, Command { turn: Vec2::new(1.0, if step < 150 { 1.0 } else { -0.5 }), ..Command::default() });
        let (eye, camera) = (game.at(game.player), game.view(0.5).camera.eye);
        assert_eq!(game.world.cast(eye, camera - eye, &[]), None, "in step {step}");
    }
    let mut game = Play::new(&yard("view = 'third person'", "[[box]]\nat = [0, 5, 2]\nsize = [1, 10, 0.1]"));
    let mut arm = |command| {
        game.run(1, command);
        game.view(1.0).camera.eye.distance(game.at(game.player))
    };
    let arms: Vec<_> = (0..120).map(|_| arm(going(1.0, 0.0))).collect();
    assert!(arms[0] < 2.1 && arms[119] > 3.9 && arms.windows(2).all(|pair| pair[1] - pair[0] < 0.2), "{arms:?}");
}

#[test]
fn seen_from_above_up_is_north_whichever_way_the_player_starts() {
    let mut game =
        Play::new(&yard("view = 'top-down'", "").replace("class = 'player'", "class = 'player'\ntoward = [1, 0, 0]"));
    assert!(game.world.facing(game.figure).abs_diff_eq(Vec3::X, 1e-3));
    game.run(60, Command { look: Vec2::X, ..going(0.0, 1.0) });
    let [right, _, ahead] = game.view(1.0).camera.axes();
    assert!(game.feet().z < -3.0 && game.feet().x.abs() < 1e-3 && game.shows_figure(), "{}", game.feet());
    assert!(right.abs_diff_eq(Vec3::X, 1e-4) && ahead.y < -0.8);
    assert!(game.players.actions().iter().all(|(action, _)| *action != "jump"));
}

#[test]
fn the_figure_keeps_its_place_in_the_picture_between_steps() {
    let mut game = Play::new(&yard("view = 'third person'\nsphere = {}", ""));
    game.run(40, going(0.0, 1.0));
    let offset = |share| Vec3::from(game.scene(share).objects[0].transform.translation) - game.view(share).camera.eye;
    assert!(game.view(0.0).camera.eye.distance(game.view(1.0).camera.eye) > 0.03);
    assert!([0.0, 0.3].into_iter().all(|share| offset(share).abs_diff_eq(offset(1.0), 1e-3)));
}

#[test]
fn a_figure_is_placed_and_pushed_with_its_player() {
    let mut game = Play::new(&yard("", ""));
    game.run(20, Command { turn: Vec2::ONE, ..Command::default() });
    let aim = game.world.aim(game.figure);
    game.world.place(game.figure, vec3(5.0, 0.0, 5.0));
    game.wait(10);
    assert!(game.feet().abs_diff_eq(vec3(5.0, 0.0, 5.0), 0.03) && game.world.aim(game.figure) == aim);

    game.world.set_velocity(game.figure, vec3(-6.0, 8.0, 0.0));
    game.wait(30);
    assert!(
        game.feet().abs_diff_eq(vec3(2.0, 2.0, 5.0), 0.1) && !game.world.is_on_ground(game.figure),
        "{}",
        game.feet()
    );
    game.wait(120);
    assert_eq!(game.world.velocity(game.figure), Some(Vec3::ZERO));
}
