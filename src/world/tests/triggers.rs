//! The released triggers: moves that meet each other or a player, and saves that outlast edits.

use glam::Vec3;

use super::{Play, going};
use crate::world::WorldEvent;

const FLOOR: &str = "[[box]]\nat = [0, -0.5, 0]\nsize = [20, 1, 30]\n[[entity]]\nclass = 'player'\nat = [0, 1.6, 2]\n";
const DOOR: &str = "[[box]]\nname = 'door'\nat = [0, 1, -9]\nsize = [2, 2, 0.2]\n";

fn trigger(z: f32, depth: f32, rest: &str) -> String {
    format!("[[entity]]\nclass = 'trigger'\nat = [0, 1.6, {z}]\nsize = [4, 4, {depth}]\n{rest}\n")
}

fn door_to(y: f32) -> String {
    format!("actions = [{{ do = 'move', target = 'door', to = [0, {y}, -9] }}]")
}

impl Play {
    fn place_of(&self, name: &str) -> Vec3 {
        self.at(self.world.find(name).unwrap())
    }

    fn lines(&self) -> Vec<&str> {
        self.events
            .iter()
            .filter_map(|it| if let WorldEvent::Say { text, .. } = it { Some(&**text) } else { None })
            .collect()
    }
}

#[test]
fn of_two_moves_the_later_wins_whichever_is_written_first() {
    let [open, shut] = [trigger(0.0, 1.0, &door_to(5.0)), trigger(-2.0, 1.0, &door_to(1.0))];
    for triggers in [format!("{open}{shut}"), format!("{shut}{open}")] {
        let mut game = Play::new(&format!("{FLOOR}{DOOR}{triggers}"));
        game.run(55, going(0.0, 1.0));
        assert!(game.place_of("door").y > 1.3);
        game.run(30, going(0.0, 1.0));
        game.wait(400);
        assert!((game.place_of("door").y - 1.0).abs() < 0.06, "{}", game.place_of("door"));
    }
}

#[test]
fn a_trigger_that_still_fires_takes_over_again_when_a_later_one_is_done() {
    let mut game =
        Play::new(&format!("{FLOOR}{DOOR}{}{}", trigger(0.0, 20.0, &door_to(1.0)), trigger(0.0, 2.0, &door_to(5.0))));
    for (way, height) in [(1.0, 5.0), (-1.0, 1.0)] {
        game.run(30, going(0.0, way));
        game.wait(400);
        assert!((game.place_of("door").y - height).abs() < 0.06, "{}", game.place_of("door"));
    }
}

#[test]
fn a_block_stops_rather_than_crush_a_player_and_goes_on_when_they_step_aside() {
    let boxes =
        "[[box]]\nat = [0, 1.5, 3]\nsize = [8, 3, 0.5]\n[[box]]\nname = 'block'\nat = [0, 1.5, -2]\nsize = [2, 3, 1]\n";
    let push = "once = true\nactions = [{ do = 'move', target = 'block', to = [0, 1.5, 2.3], speed = 0.7 }]";
    let mut game = Play::new(&format!("{FLOOR}{boxes}{}", trigger(2.0, 1.0, push)));
    game.wait(600);
    assert!(game.feet().abs_diff_eq(Vec3::new(0.0, 1.6, 2.45), 0.05), "{}", game.feet());
    assert!((game.place_of("block").z - 1.66).abs() < 0.05, "{}", game.place_of("block"));
    game.run(60, going(1.0, 0.0));
    game.wait(300);
    assert!(game.feet().x > 2.0 && game.feet().z < 2.5 && game.place_of("block").z > 2.24, "{}", game.feet());
}

#[test]
fn a_save_keeps_what_has_fired_in_a_level_that_has_gained_and_lost_triggers() {
    let once =
        |z: f32, text: &str| trigger(z, 9.0, &format!("once = true\nactions = [{{ do = 'say', text = '{text}' }}]"));
    let lift = trigger(1.5, 9.0, &format!("once = true\n{}", door_to(5.0)));
    let mut game = Play::new(&format!("{FLOOR}{DOOR}{}{}{lift}", once(0.0, "gone"), once(1.0, "kept")));
    game.wait(20);
    assert_eq!(game.lines(), ["gone", "kept"]);

    let mut edited =
        Play::new(&format!("{FLOOR}{DOOR}{lift}{}{}{}", once(2.0, "new"), once(3.0, "newer"), once(1.0, "kept")));
    edited.world.restore_leniently(&game.saved()).unwrap();
    assert!(edited.triggers.matches(&edited.world));
    [&mut game, &mut edited].into_iter().for_each(|play| play.wait(20));
    assert_eq!((edited.lines(), edited.place_of("door")), (vec!["new", "newer"], game.place_of("door")));

    let mut doorless = Play::new(&format!("{FLOOR}{}", once(1.0, "kept")));
    assert!(doorless.world.restore(&game.saved()).is_err());
    doorless.world.restore_leniently(&game.saved()).unwrap();
    doorless.wait(2);
    assert!(doorless.lines().is_empty() && doorless.world.time() > game.world.time());
}
