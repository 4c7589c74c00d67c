use std::collections::BTreeMap;

use glyphray::Value;
use glyphray::glam::{Vec3, vec3};
use glyphray::world::{Entity, Snapshot, Triggers, Walker, World, WorldError, WorldEvent};
use proptest::prelude::*;

use crate::entities::{assert_solids_match, change, changes, seeded};
use crate::{ground_at, world_of};

const TWO: &str = "box = [{ name = 'a', at = [2, 0, 0] }, { name = 'b', at = [4, 0, 0] }]";

fn text_of(snapshot: &Snapshot) -> String {
    let mut bytes = Vec::new();
    snapshot.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Snapshot, WorldError> {
    let file = tempfile::Builder::new().suffix("save.json").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Snapshot::load(&file)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_world_restored_from_a_file_goes_on_as_the_first_does(before in changes(), aside in changes(), after in changes()) {
        let (mut first, mut second) = (world_of(TWO), world_of(TWO));
        before.into_iter().for_each(|it| change(&mut first, it));
        aside.into_iter().for_each(|it| change(&mut second, it));
        second.restore(&load(text_of(&first.snapshot())).unwrap()).unwrap();
        assert_solids_match(&second);
        for it in after {
            change(&mut first, it);
            change(&mut second, it);
        }
        prop_assert!(first.entities().eq(second.entities()));
        prop_assert_eq!(first.snapshot(), second.snapshot());
    }

    #[test]
    fn a_damaged_save_is_refused_whole_or_plays(before in changes(), damage in any::<[(usize, u8); 2]>()) {
        let mut world = world_of(TWO);
        let walker = Walker::new(world.level(), Vec3::Y * 3.0);
        walker.spawn(&mut world);
        before.into_iter().for_each(|it| change(&mut world, it));
        let (whole, mut bytes) = (world.snapshot(), text_of(&world.snapshot()).into_bytes());
        let digits: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
        for (at, digit) in damage {
            bytes[digits[at % digits.len()]] = b'0' + digit % 10;
        }
        if load(bytes).and_then(|damaged| world.restore(&damaged)).is_err() {
            prop_assert_eq!(world.snapshot(), whole);
        }
        world.step();
        for player in world.players().to_vec() {
            walker.step(&mut world, player, Default::default());
        }
    }
}

#[test]
fn every_kind_of_value_comes_back_from_a_file_however_that_was_saved() {
    let table = |key: &str, value| Value::Table(BTreeMap::from([(key.to_owned(), value)]));
    let values = [i64::MIN.into(), 2.0.into(), 0.1.into(), f64::INFINITY.into(), "é\n".into(), true.into()];
    let odd = [table("float", "inf".into()), table("table", table("a", 1.into())), Value::List(Vec::new())];
    let mut world = world_of("");
    world.properties.insert("all".to_owned(), Value::List(values.into_iter().chain(odd).collect()));
    let mut snapshot = world.snapshot();
    snapshot.level = "cave.toml".into();
    let text = text_of(&snapshot);
    let wide = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [text.clone().into_bytes(), format!("\u{feff}{text}\r\n").into_bytes(), wide] {
        let (loaded, mut other) = (load(bytes).unwrap(), world_of(""));
        other.restore(&loaded).unwrap();
        assert_eq!((&other.properties, &loaded), (&world.properties, &snapshot));
    }
}

#[test]
fn a_save_that_could_not_be_read_is_not_written() {
    let mut world = world_of("");
    world.properties.insert("deep".to_owned(), (0..200).fold(Value::Bool(true), |value, _| Value::List(vec![value])));
    let mut bytes = Vec::new();
    assert!(world.snapshot().write(&mut bytes).is_err() && bytes.is_empty());
}

#[test]
fn a_bad_file_names_itself_and_the_cause() {
    let good = text_of(&world_of(TWO).snapshot());
    for (text, cause) in [
        (good[..50].to_owned(), "line 1 column 50"),
        (good.replace("save\":2", "save\":7"), "not 7"),
        (good.replace("\"time\"", "\"tim\""), "missing field `time`"),
        ("{}".to_owned(), "not a saved game"),
    ] {
        let error = load(text).unwrap_err().to_string();
        assert!(error.contains("save.json: ") && error.contains(cause), "{error}");
    }
    assert!(Snapshot::load(".").unwrap_err().to_string().contains("not an ordinary file"));
}

#[test]
fn a_save_outlasts_edits_to_what_the_game_had_not_changed() {
    let boxes = |boxes: &[(&str, i32)]| {
        world_of(
            &boxes.iter().map(|(name, x)| format!("[[box]]\nname = '{name}'\nat = [{x}, 0, 0]\n")).collect::<String>(),
        )
    };
    let mut world = boxes(&[("moved", 0), ("taken", 2), ("left", 4), ("cut", 6)]);
    let [moved, taken, cut] = ["moved", "taken", "cut"].map(|name| world.find(name).unwrap());
    world.get_mut(moved).unwrap().set_position(vec3(0.0, 5.0, 0.0));
    let spawned = world.spawn(Entity::new("").with_prefab("crate").at(vec3(20.0, 0.0, 0.0)));
    world.remove(taken);
    let save = world.snapshot();

    let mut edited = boxes(&[("new", 10), ("left", 8), ("taken", 2), ("moved", 0)]);
    edited.restore(&save).unwrap();
    let grounds = [0.0, 2.0, 4.0, 6.0, 8.0, 10.0, 20.0].map(|x| ground_at(&edited, x, 0.0));
    assert_eq!(grounds, [Some(5.5), None, None, None, Some(0.5), Some(0.5), Some(0.5)]);
    assert!(edited.find("moved") == Some(moved) && edited.get(spawned).is_some() && edited.get(cut).is_none());

    let error = boxes(&[("left", 4)]).restore(&save).unwrap_err();
    assert_eq!(error.to_string(), "the level has no \"moved\"");
}

#[test]
fn players_go_to_the_next_level_with_what_they_hold() {
    let mut world = world_of(TWO);
    let [one, two, lamp, rock] = ["one", "two", "lamp", "rock"].map(|class| world.spawn(Entity::new(class)));
    [two, one].into_iter().for_each(|id| world.add_player(id));
    world.set_parent(lamp, Some(one)).unwrap();
    world.set_name(rock, Some("rock"));
    world.get_mut(two).unwrap().properties.insert("health".to_owned(), 2.into());
    world.properties.insert("coins".to_owned(), 7.into());

    let mut next = world_of("");
    let players = next.carry_over(&world.snapshot()).unwrap();
    assert_eq!((next.players(), next.entities().count()), (&players[..], 3));
    assert_eq!((next.get(players[0]), &next.properties), (world.get(two), &world.properties));
    assert_eq!(next.children(players[1]).map(|id| next.get(id)).collect::<Vec<_>>(), [world.get(lamp)]);
}

#[test]
fn a_save_of_format_1_is_migrated_and_plays_on() {
    let save = Snapshot::load("tests/released/data/glyphray/saves/harbour-67f9e69d.json").unwrap();
    assert_eq!(load(text_of(&save)).unwrap(), save);
    let path = std::path::Path::new("scenes").join(&save.level);
    let mut world = World::new(glyphray::load(&path).unwrap().level);
    let walker = Walker::of_level(world.level(), &path).unwrap();
    let triggers = Triggers::of_level(world.level(), &path).unwrap();
    world.restore(&save).unwrap();
    assert!(triggers.matches(&world) && (world.time() - 9.5).abs() < 1e-5);
    assert_eq!(world.get(world.find("door").unwrap()).unwrap().position(), vec3(1.0, 3.72, -24.0));

    let player = world.players()[0];
    triggers.step(&mut world);
    world.step();
    walker.step(&mut world, player, Default::default());
    assert!(!world.events().iter().any(|event| matches!(event, WorldEvent::Say { .. })));
    assert!(walker.camera(&world, player, 1.0).eye.abs_diff_eq(vec3(0.0, 2.614, -2.999), 2e-3));
    assert!(text_of(&world.snapshot()).starts_with("{\"glyphray_save\":2,"));
}
