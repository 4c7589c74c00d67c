use glyphray::glam::{Vec3Swizzles, ivec2, vec2};
use glyphray::{Event, Key};

use crate::bot::Bot;

impl Bot {
    /// Walks to the middle of each cell in turn, with some other keys down. It stops if the level ends.
    #[track_caller]
    fn walk(&mut self, keys: &str, cells: &[(u8, u8)]) {
        for &(column, row) in cells {
            let goal = vec2(column.into(), row.into()) * 2.0 + 1.0;
            for steps in 0.. {
                let (way, time) = (goal - self.feet().xz(), self.world().time());
                if way.length() < 0.4 {
                    break;
                }
                assert!(
                    steps < 600,
                    "stuck at {} on the way to {column}, {row} with health {}",
                    self.feet(),
                    self.var("health")
                );
                let ahead = -self.world().world_transform(self.world().players()[0]).unwrap().z_axis.xz();
                self.step(&[Event::MouseMoved(ivec2((ahead.angle_to(way).to_degrees() / 0.15) as i32, 0))]);
                self.hold(&format!("w{keys}"));
                if self.world().time() <= time {
                    return;
                }
            }
        }
    }
}

#[test]
fn it_is_won_by_the_key_the_lever_and_the_crown() {
    let mut bot = Bot::start("dungeon");
    bot.walk("", &[(1, 10), (3, 8), (3, 5), (4, 5), (4, 3), (4, 2), (3, 1), (1, 1)]);
    assert_eq!((bot.var("coins"), bot.var("keys")), (2.0, 1.0));
    bot.sees("Key");
    bot.walk("", &[(1, 4), (2, 5), (4, 5), (4, 4), (8, 4), (8, 7)]);
    bot.wait(1.5);
    assert_eq!((bot.places_of("crown").len(), bot.var("keys")), (1, 0.0));

    bot.walk("", &[(7, 10), (8, 9)]);
    bot.walk("x", &[(9, 8), (9, 5), (13, 5)]);
    bot.step(&[Event::MouseMoved(ivec2(-600, 0))]);
    bot.wait(0.1);
    bot.sees("Pull");
    bot.tap(Key::Char('e'));
    bot.walk("x", &[(9, 5), (9, 6), (7, 6), (7, 1)]);
    bot.wait(1.5);
    bot.sees("You leave with the crown");
    bot.replays();
}

#[test]
fn the_gate_is_locked_and_a_ghost_kills_and_the_game_is_tried_again() {
    let mut bot = Bot::start("dungeon");
    bot.walk("", &[(3, 5), (4, 5), (4, 4), (8, 4)]);
    bot.step(&[Event::MouseMoved(ivec2(600, 0))]);
    (0..40).for_each(|_| bot.hold("w"));
    bot.sees("It needs a key.");
    bot.wait(20.0);
    assert_eq!(bot.var("health"), 0.0);
    bot.sees("Try again");
    bot.tap(Key::Enter);
    bot.wait(1.0);
    assert_eq!((bot.var("health"), bot.var("coins")), (3.0, 0.0));
    bot.replays();
}

#[test]
fn a_crate_is_thrown_into_the_pool_and_a_coin_is_fetched_from_its_bottom() {
    let mut bot = Bot::start("dungeon");
    let afloat = |bot: &Bot| bot.places_of("crate").iter().filter(|at| at.x > 10.0 && at.y < 0.5).count();
    assert_eq!(bot.places_of("crate").len(), 3);
    bot.walk("", &[(4, 9), (7, 9)]);
    bot.wait(1.5);
    bot.step(&[Event::MouseMoved(ivec2(550, 0))]);
    bot.wait(0.2);
    bot.sees("Pick up");
    bot.tap(Key::Char('e'));
    bot.wait(0.3);
    bot.sees("Drop x Throw");
    bot.walk("", &[(4, 2)]);
    bot.tap(Key::Char('x'));
    bot.wait(1.5);
    assert_eq!(afloat(&bot), 1);

    bot.walk("", &[(4, 1), (5, 1)]);
    (0..60).for_each(|_| bot.hold("c"));
    bot.walk("c", &[(7, 1), (6, 2)]);
    assert_eq!(bot.var("coins"), 1.0);
    (0..60).for_each(|_| bot.hold(" "));
    bot.walk("", &[(6, 3), (4, 3)]);
    bot.wait(0.5);
    assert!(bot.feet().y.abs() < 0.05, "{}", bot.feet());
    bot.replays();
}

#[test]
fn its_first_level_takes_under_100_lines_beside_its_art_and_sounds() {
    let lines = |name| std::fs::read_to_string(format!("templates/dungeon/{name}.toml")).unwrap().lines().count();
    assert!(lines("game") + lines("rules") < 100);
}
