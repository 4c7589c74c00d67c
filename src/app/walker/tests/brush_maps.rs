//! A brush map's items, harm, pushes and trains, played by the keys.

use super::{Bot, in_corridor};
use crate::brushes;
use crate::level::Value;
use crate::world::Entity;

fn number(bot: &Bot, variable: &str) -> f32 {
    bot.world().properties[variable].as_number().unwrap()
}

fn items(bot: &Bot) -> Vec<&Entity> {
    bot.world().entities().map(|(_, entity)| entity).filter(|entity| entity.class.starts_with("item")).collect()
}

#[test]
fn a_map_with_none_of_these_has_no_rules() {
    let absent = ("classname=item_health;origin=99 0 0;spawnflags=1792", None);
    let (bot, _folder) = in_corridor(&[absent, ("classname=monster_dog;origin=99 0 24", None)]);
    assert!(bot.world().level().rules.is_none());
}

#[test]
fn items_are_taken_unless_they_are_of_no_use_or_for_another_skill() {
    let (mut bot, _folder) = in_corridor(&[
        ("classname=item_health;origin=100 -16 0", None),
        ("classname=item_shells;origin=150 -16 0;spawnflags=1", None),
        ("classname=item_shells;origin=150 -16 0;spawnflags=512", None),
        ("classname=item_armor2;origin=250 0 0", None),
        ("classname=item_armor1;origin=300 0 0", None),
        ("classname=item_key2;origin=350 0 24", None),
    ]);
    assert!(bot.shows("Health 100") && !bot.shows("Shells"));
    assert!(bot.world().level().looks["item_health"].at_rest.objects().len() > 0);
    bot.hold('w', 2.0);
    assert_eq!(["health", "shells", "armor"].map(|variable| number(&bot, variable)), [100.0, 40.0, 150.0]);
    assert_eq!(bot.world().properties["gold_key"], Value::from(true));
    assert!(bot.shows("Shells 40") && bot.shows("You got the gold key."));
    let left: Vec<_> = items(&bot).iter().map(|item| (item.class.as_str(), item.prefab.is_some())).collect();
    assert_eq!(left, [("item_health", true), ("item_shells", false), ("item_armor1", true)]);
}

#[test]
fn harm_comes_each_second_until_the_game_is_lost() {
    let (mut bot, _folder) = in_corridor(&[("classname=trigger_hurt;dmg=30", Some([[-64, -64, 0], [64, 64, 8]]))]);
    bot.wait(1.5);
    assert_eq!(number(&bot, "health"), 40.0);
    bot.wait(3.0);
    assert!(bot.shows("You died"));
}

#[test]
fn slime_harms_once_the_suit_has_run_out_and_lava_under_the_floor_never() {
    let brushes = [
        brushes::brush([-64, -64, -16], [64, 64, 0], "rock 0 0 0 1 1"),
        brushes::brush([-99, -99, -16], [99, 99, 0], "*lava1 0 0 0 1 1"),
        brushes::brush([-64, -64, 0], [64, 64, 16], "*slime 0 0 0 1 1"),
    ];
    let map = brushes::entity("classname=worldspawn", &brushes)
        + &brushes::entity("classname=info_player_start;origin=0 0 24", &[])
        + &brushes::entity("classname=item_artifact_envirosuit;origin=0 0 24", &[]);
    let (mut bot, _folder) = Bot::among(&[("a.map", &map)]);
    bot.wait(28.0);
    assert!(number(&bot, "health") == 100.0 && bot.shows("Biosuit"));
    bot.wait(3.5);
    assert_eq!(number(&bot, "health"), 84.0);
}

#[test]
fn a_push_throws_the_player_as_high_and_as_far_as_in_quake() {
    let (mut bot, _folder) =
        in_corridor(&[("classname=trigger_push;angles=-60 0 0;speed=80", Some([[-16, -16, 0], [16, 16, 2]]))]);
    let mut top = bot.eye();
    for _ in 0..180 {
        bot.step(&[]);
        top = if bot.eye().y > top.y { bot.eye() } else { top };
    }
    // At 800 units a second, 60 degrees and a gravity of 800, the top is 300 up and 346 along.
    assert!((top.y - 46.0 - 300.0).abs() < 25.0 && (top.x - 346.0).abs() < 25.0, "{top}");
}

const PLATFORM: Option<[[i32; 3]; 2]> = Some([[900, 900, 900], [964, 964, 904]]);

#[test]
fn a_train_starts_at_its_first_corner_and_carries_the_player_round() {
    let (mut bot, _folder) = in_corridor(&[
        ("classname=func_train;target=a;speed=200", PLATFORM),
        ("classname=path_corner;targetname=a;target=b;origin=-32 -32 0", None),
        ("classname=path_corner;targetname=b;target=a;origin=368 -32 100", None),
    ]);
    bot.wait(2.0);
    assert!(bot.eye().x > 350.0 && bot.eye().y > 135.0, "{}", bot.eye());
    bot.wait(2.1);
    assert!(bot.eye().x.abs() < 30.0, "{}", bot.eye());
}

#[test]
fn a_train_that_has_a_trigger_waits_for_it_and_stops_at_the_end_of_its_track() {
    let (mut bot, _folder) = in_corridor(&[
        ("classname=func_train;target=a;targetname=cart", PLATFORM),
        ("classname=path_corner;targetname=a;target=b;origin=0 200 0", None),
        ("classname=path_corner;targetname=b;target=a;origin=0 300 0;wait=-1", None),
        ("classname=trigger_once;target=cart", Some([[100, -64, 0], [120, 64, 64]])),
    ]);
    bot.wait(0.5);
    assert_eq!(bot.entity("*1").position().z, -232.0);
    bot.hold('w', 1.0);
    bot.wait(2.0);
    assert_eq!(bot.entity("*1").position().z, -332.0);
}

#[test]
fn the_player_swims_across_water_slime_and_lava_and_climbs_out() {
    for (texture, swims) in
        [("*water1", true), ("*waterskip", true), ("*slime", true), ("*lava1", true), ("*teleport", false)]
    {
        let brushes = [
            brushes::brush([-64, -64, -200], [64, 64, 0], "rock 0 0 0 1 1"),
            brushes::brush([64, -64, -200], [256, 64, -8], &format!("{texture} 0 0 0 1 1")),
            brushes::brush([64, -64, -216], [256, 64, -200], "rock 0 0 0 1 1"),
            brushes::brush([256, -64, -200], [2000, 64, 8], "rock 0 0 0 1 1"),
        ];
        let map = brushes::entity("classname=worldspawn", &brushes)
            + &brushes::entity("classname=info_player_start;origin=0 0 24", &[]);
        let (mut bot, _folder) = Bot::among(&[("a.map", &map)]);
        bot.hold('w', 0.5);
        bot.wait(2.5);
        assert_eq!((-8.0..10.0).contains(&bot.eye().y), swims, "{texture}: {}", bot.eye());
        bot.hold('w', 3.0);
        assert_eq!(bot.eye().x > 280.0 && (bot.eye().y - 54.0).abs() < 2.0, swims, "{texture}: {}", bot.eye());
    }
}

#[test]
fn a_converted_map_plays_the_same() {
    let (mut on_map, folder) = in_corridor(&[
        ("classname=item_shells;origin=100 -16 0", None),
        ("classname=item_shells;origin=100 -16 0;spawnflags=512", None),
        ("classname=func_button;target=gate;angle=90;health=5", Some([[150, 20, 0], [170, 28, 64]])),
        ("classname=func_door;targetname=gate;angle=-1;speed=400", Some([[200, -64, 0], [208, 64, 128]])),
        ("classname=trigger_hurt;dmg=7", Some([[300, -64, 0], [340, 64, 8]])),
        ("classname=func_door;angle=-1", Some([[500, -64, 0], [508, 64, 128]])),
        ("classname=func_train;target=a", Some([[0, 0, 0], [64, 64, 8]])),
        ("classname=path_corner;targetname=a;target=b;origin=900 100 0", None),
        ("classname=path_corner;targetname=b;target=a;origin=900 900 0", None),
        ("classname=trigger_teleport;target=far", Some([[700, -64, 0], [720, 64, 64]])),
        ("classname=info_teleport_destination;targetname=far;origin=2000 0 0", None),
    ]);
    let level = folder.path().join("a.toml");
    std::fs::write(&level, crate::formats::convert(folder.path().join("a.map"), &level).unwrap().text).unwrap();
    let mut on_level = Bot::again(&folder, "a.toml");
    let train = |bot: &Bot| bot.entity("*5").transform.translation;
    let starts = [&on_map, &on_level].map(train);
    for _ in 0..12 {
        [&mut on_map, &mut on_level].into_iter().for_each(|bot| bot.hold('w', 0.5));
        assert!(on_map.eye().abs_diff_eq(on_level.eye(), 2.0), "{} {}", on_map.eye(), on_level.eye());
        assert_eq!(on_map.world().properties, on_level.world().properties);
        assert!((train(&on_map) - starts[0]).abs_diff_eq(train(&on_level) - starts[1], 0.1));
    }
    assert!(on_level.eye().x > 2000.0 && number(&on_level, "shells") == 20.0 && number(&on_level, "health") < 100.0);
    assert!(train(&on_level).distance(starts[1]) > 100.0);
}
