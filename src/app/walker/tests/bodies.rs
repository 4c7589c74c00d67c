//! Rigid bodies and liquids, by the keys.

use super::Bot;
use crate::input::Key;

const YARD: &str = "format = 1
    entity = [{ class = 'player', at = [0, 1.6, 0] }]
    [[box]]\nat = [0, -0.5, 0]\nsize = [40, 1, 40]
    [[box]]\nname = 'crate'\nat = [0, 0.25, -1.5]\nsize = 0.5\nbody = true\n";

#[test]
fn in_any_view_and_with_no_rules_a_crate_is_offered_carried_across_a_save_and_thrown() {
    let armed = "[kinds.shot]\nsize = 0.1\n[kinds.player]\nshoots.kind = 'shot'\nview = ";
    for rules in [String::new(), format!("{armed}'third person'"), format!("{armed}'top-down'")] {
        let (mut bot, folder) = Bot::among(&[("a.toml", &format!("{YARD}{rules}"))]);
        bot.wait(0.2);
        assert!(bot.shows("e Pick up"), "{rules}");
        bot.tap(Key::Char('e'));
        bot.wait(0.5);
        bot.tap(Key::Function(5));

        let mut bot = Bot::again(&folder, "a.toml");
        bot.tap(Key::Function(9));
        bot.wait(0.5);
        assert!(bot.shows("e Drop x Throw") && bot.entity("crate").position().y > 1.0, "{rules}");
        bot.hold('x', 1.5);
        assert!(bot.entity("crate").position().z < -5.0 && !bot.shows("Drop"), "{rules}");
        assert!(bot.world().entities().all(|(_, entity)| entity.class != "shot"), "the throw fired too");
    }
}

#[test]
fn seen_from_outside_the_player_floats_and_sinks_by_the_key() {
    for view in ["third person", "top-down"] {
        let level = format!("{YARD}[[box]]\nsize = [9, 8, 9]\nliquid = true\n[kinds.player]\nview = '{view}'");
        let (mut bot, _folder) = Bot::among(&[("a.toml", &level)]);
        bot.wait(7.0);
        assert!((bot.eye().y - 4.29).abs() < 0.05, "{view}: {}", bot.eye());
        bot.hold('c', 2.0);
        assert!(bot.eye().y < 1.7, "{view}: {}", bot.eye());
    }
}
