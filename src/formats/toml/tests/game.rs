//! What the keys of a game load as. `tests/formats/game.rs` has their faults.

use std::sync::Arc;

use glam::{IVec2, Vec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::formats::toml_writer as writer;
use crate::formats::{LoadError, Loaded, load_embedded};
use crate::level::rules::{Attachment, Rules, STOCK_BEHAVIOURS, SnippetKind, SourceFile, declared_by};
use crate::level::schema::Fallback;
use crate::level::{Artwork, Level, Value};
use crate::scene::{Art, Bounds};

const HAUNT: &str = "--!strict\n-- Haunts.\n--[[ keys
speed = 2
home = [1, 2]
words = ['boo', 'hoo']
mood = { one_of = ['sad', 'cross'], default = 'sad' }
goal = { type = ['vector', 'name'] }
path = { type = 'vector', list = true }
when = { type = 'expression', default = true }
gifts = { list = true, fields = { what = { type = 'kind', required = true }, count = 1 } }
]]
return {}";

const FLAT: &str = "canvas = { size = [80, 40], background = '#000' }\n";

fn try_load(text: &str) -> Result<Loaded, LoadError> {
    let text = format!("format = 1\n{text}");
    load_embedded("a.toml", &[("a.toml", text.as_bytes()), ("haunt.luau", HAUNT.as_bytes())])
}

#[track_caller]
fn load(text: &str) -> (Level, Arc<Rules>) {
    let Loaded { level, warnings, .. } = try_load(text).unwrap();
    assert_eq!(warnings, [""; 0]);
    let rules = level.rules.clone().unwrap();
    (level, rules)
}

fn written(attachments: &[Attachment]) -> Vec<String> {
    let write = |it: &Attachment| format!("{} {}", it.behaviour, writer::value(&Value::Table(it.keys.clone())));
    attachments.iter().map(write).collect()
}

fn bounds(min: [f32; 3], max: [f32; 3]) -> Bounds {
    Bounds { min: min.into(), max: max.into() }
}

fn place(level: &Level, entity: usize) -> Vec3 {
    level.entities[entity].properties["at"].as_vector().unwrap()
}

#[test]
fn a_level_has_rules_only_if_it_has_a_games_keys() {
    let plain = try_load("[[box]]\n[[entity]]\nclass = 'gate'\ndoor = 'red'\nscript = 'none.luau'").unwrap().level;
    assert!(plain.rules.is_none() && plain.placed_looks.is_none());
    assert_eq!(plain.entities[0].properties.len(), 2);
    let (_, rules) = load("[game]\ntitle = 'A'\n[vars]\nn = 1\nkey = false\nwho = 'me'");
    assert_eq!(rules.title.as_deref(), Some("A"));
    assert_eq!(writer::value(&Value::Table(rules.variables.clone())), r#"{ key = false, n = 1, who = "me" }"#);
    assert!(rules.behaviours.is_empty());
}

#[test]
fn a_look_with_no_place_stands_on_the_origin_whichever_way_is_up() {
    for (up, size) in [("y", "[2, 3, 1]"), ("z", "[2, 1, 3]"), ("left-handed z", "[2, 1, 3]")] {
        let (level, rules) = load(&format!("up = '{up}'\n[kinds.a]\nbox = {{ size = {size} }}\nlight = {{}}"));
        let kind = &rules.kinds["a"];
        assert_eq!(kind.body, Some(bounds([-1.0, 0.0, -0.5], [1.0, 3.0, 0.5])), "{up}");
        assert_eq!(level.looks["a"].at_rest.object_at(0, 0.0).bounds(), kind.body);
    }
    let (_, rules) = load(&format!("{FLAT}[kinds.a]\nsprite.rectangle = [5, 7]\n[kinds.b]\nsize = [5, 7]"));
    assert_eq!(rules.kinds["a"].body, Some(bounds([-2.0, -7.0, -0.5], [3.0, 0.0, 0.5])));
    assert_eq!(rules.kinds["a"].body, rules.kinds["b"].body);
}

#[test]
fn a_figure_gives_a_look_for_each_pose_and_rests_as_idle_or_else_the_first() {
    let frames_of = |look: &Level| match look.artworks().next() {
        Some(Artwork::Billboard(billboard)) if let Art::Pose(pose) = &billboard.sprite.art => pose.frame_count(),
        other => panic!("{other:?}"),
    };
    for (second, own, at_rest) in [("Idle", "", 1), ("fall", "", 2), ("fall", ", pose = 'fall'", 1)] {
        let (level, _) = load(&format!(
            "[figures.f]\nparts.a.rows = ['a']\nposes.walk.frames = [{{}}, {{}}]\nposes.{second}.frames = [{{}}]
            [kinds.a]\nsprite = {{ figure = 'f', palette.a = '#fff'{own} }}"
        ));
        let kind = &level.looks["a"];
        assert_eq!(frames_of(&kind.at_rest), at_rest);
        assert_eq!(Vec::from_iter(kind.poses.keys().map(String::as_str)), [&second.to_lowercase(), "walk"]);
        assert_eq!(frames_of(&kind.poses["walk"]), 2);
    }
}

#[test]
fn keys_are_laid_over_a_kinds_one_by_one() {
    let (level, rules) = load(
        "[kinds.monster]\nbox = {}\nfalls.gravity = 5\npatrol = { speed = 1, wait = 2 }
        [kinds.ghost]\nlike = 'monster'\npatrol.speed = 3
        [[entity]]\nclass = 'ghost'\nat = [1, 2]\npatrol.wait = 4\nfalls = false\nnote = 'x'
        [[entity]]\nclass = 'ghost'\nfalls = [{ gravity = 1 }, { gravity = 2 }]\npatrol = false
        [[entity]]\nclass = 'ghost'",
    );
    let ghost = &rules.kinds["ghost"];
    assert_eq!(written(&ghost.behaviours), ["falls { gravity = 5 }", "patrol { speed = 3, wait = 2 }"]);
    assert_eq!(written(&rules.placed[&0].behaviours), ["patrol { speed = 3, wait = 4 }"]);
    assert_eq!(written(&rules.placed[&1].behaviours), ["falls { gravity = 1 }", "falls { gravity = 2 }"]);
    assert!(Arc::ptr_eq(&rules.placed[&2], ghost));
    assert!(Arc::ptr_eq(&level.looks["ghost"].at_rest, &level.looks["monster"].at_rest));
    assert_eq!(Vec::from_iter(level.entities[0].properties.keys()), ["at", "note"]);
    assert_eq!(place(&level, 0), vec3(1.0, 0.0, 2.0));
}

#[test]
fn what_is_solid_by_default() {
    let cases = [
        ("", "box = {}", true),
        ("", "box = {}\npickup = true", false),
        ("", "box = {}\ndoor = true", true),
        ("", "box = {}\ndoor = true\nsolid = false", false),
        ("", "sprite.blur = 4", false),
        ("", "sprite.blur = 4\nsolid = true", true),
        (FLAT, "sprite.blur = 4", false),
        (FLAT, "sprite.blur = 4\none_way = true", true),
        (FLAT, "sprite.blur = 4\ndoor = true", true),
    ];
    for (top, keys, is_solid) in cases {
        let (level, rules) = load(&format!("{top}[kinds.a]\n{keys}"));
        assert_eq!(rules.kinds["a"].is_solid, is_solid, "{top}{keys}");
        assert!(!is_solid || top == FLAT || level.looks["a"].at_rest.objects().any(|object| object.is_solid), "{keys}");
    }
    let (level, rules) = load("kinds.a.sprite.blur = 4\nentity = { class = 'a', door = true }");
    assert!(rules.placed[&0].is_solid && !rules.kinds["a"].is_solid);
    assert!(level.looks["a"].at_rest.objects().any(|object| object.is_solid));
}

#[test]
fn a_script_gets_its_keys_in_the_worlds_axes_and_with_their_defaults() {
    let (_, rules) = load(
        "up = 'z'\n[game]\nhaunt = true
        [kinds.a]\nscript = 'haunt.luau'\nhaunt = { path = [1, 2, 3], goal = 'self', words = 'eek', gifts.what = 'a' }",
    );
    let defaults = r#"home = [1, 2, 0], mood = "sad""#;
    assert_eq!(
        written(&rules.game),
        [format!(r#"haunt {{ {defaults}, speed = 2, when = "true", words = ["boo", "hoo"] }}"#)]
    );
    assert_eq!(
        written(&rules.kinds["a"].behaviours),
        [format!(
            r#"haunt {{ gifts = [{{ count = 1, what = "a" }}], goal = "self", {defaults}, path = [[1, 3, -2]], speed = 2, when = "true", words = ["eek"] }}"#
        )]
    );
    assert_eq!(rules.behaviours["haunt"].help, "Haunts.");
}

#[test]
fn actions_are_filled_in_and_their_luau_has_places() {
    let text = "vars.n = 0\n[[trigger]]\non = 'start'
        actions = [{ do = 'add', var = 'n', when = 'n < 3' }, { do = 'say', text = 'n is {n}' }, { do = 'hide' }]";
    let (_, rules) = load(text);
    assert_eq!(
        writer::value(&rules.placed[&0].behaviours[0].keys["actions"]),
        r#"[{ amount = "1", do = "add", var = "n", when = "n < 3" }, { do = "say", text = "n is {n}" }, { do = "hide", target = "self" }]"#
    );
    let snippets = rules.snippets.iter().map(|it| (it.kind, &it.place.file.text[it.place.span.clone()]));
    assert_eq!(Vec::from_iter(snippets), [(SnippetKind::Expression, "'n < 3'"), (SnippetKind::Template, "'n is {n}'")]);
}

#[test]
fn triggers_that_name_the_same_things_join_one_entity() {
    let (level, rules) = load(
        "[[box]]\nname = 'lever'
        [[trigger]]\nname = 'lever'\non = 'use'\nactions = []
        [[trigger]]\nname = 'pit'\nat = [0, 1, 0]\nsize = [2, 4, 6]\nactions = []
        [[trigger]]\nname = 'lever'\non = 'touch'\nactions = []
        [[trigger]]\nname = 'pit'\non = 'leave'\nactions = []",
    );
    assert_eq!(level.entities.len(), 2);
    let facts = rules.placed.values().map(|setup| (setup.behaviours.len(), setup.is_solid, setup.body));
    assert_eq!(Vec::from_iter(facts), [(2, true, None), (2, false, Some(bounds([-1.0, -2.0, -3.0], [1.0, 2.0, 3.0])))]);
}

#[test]
fn a_map_makes_scenery_of_what_has_no_behaviours_and_no_name() {
    let (level, rules) = load(
        "[map]\nfloor = 'floor'\nat = [10, 0, 0]\nrows = ['#P.c', 'N ']
        legend = { '#' = 'wall', P = 'player', c = ['rug', 'coin'], N = { class = 'wall', name = 'secret' } }
        [kinds]\nwall.box.size = 2\nfloor.box.size = [2, 1, 2]\nrug = { disc = {}, solid = false }
        coin = { sphere = {}, pickup = true }",
    );
    assert_eq!(Vec::from_iter(level.entities.iter().map(|entity| &entity.class)), ["player", "coin", "wall"]);
    assert_eq!(
        [0, 1, 2].map(|it| place(&level, it)),
        [vec3(13.0, 0.0, 1.0), vec3(17.0, 0.0, 1.0), vec3(11.0, 0.0, 3.0)]
    );
    assert_eq!(writer::value(&level.entities[2].properties["cell"]), "[0, 1]");
    assert_eq!(rules.placed[&0].toward, Some(Vec3::X));
    // Five cells of floor, a wall and the rug.
    assert_eq!(Vec::from_iter(level.objects().map(|it| it.is_solid)), [true, true, true, true, true, true, false]);
    assert_eq!(level.object(0).unwrap().bounds(), Some(bounds([10.0, -1.0, 0.0], [12.0, 0.0, 2.0])));
    assert_eq!(level.placed_looks.unwrap().objects().len(), 2);
}

#[test]
fn a_flat_maps_tiles_fill_their_cells() {
    for cell in [5, 8] {
        let (level, rules) = load(&format!(
            "{FLAT}[map]\ncell = {cell}\nrows = [' #', '=']\nlegend = {{ '#' = 'wall', '=' = 'ledge' }}
            [kinds]\nwall = {{ sprite.rectangle = [{cell}, {cell}], solid = true }}
            ledge = {{ like = 'wall', one_way = true, toward = [-1, 0] }}"
        ));
        let corner = |art: &Artwork| if let Artwork::Sprite(sprite) = art { sprite.corner() } else { IVec2::MIN };
        assert_eq!(Vec::from_iter(level.artworks().map(corner)), [IVec2::new(cell, 0), IVec2::new(0, cell)]);
        let side = cell as f32;
        let wall = (bounds([side, 0.0, -0.5], [2.0 * side, side, 0.5]), false);
        assert_eq!(rules.maps[0].flat_solids, [wall, (bounds([0.0, side, -0.5], [side, 2.0 * side, 0.5]), true)]);
    }
}

#[test]
fn every_stock_behaviour_loads_with_the_values_that_the_editor_offers() {
    for behaviour in STOCK_BEHAVIOURS.iter() {
        assert!(!behaviour.help.is_empty(), "{}", behaviour.name);
        let offer = |key: &crate::level::schema::Key| {
            assert!(!key.help.is_empty(), "the `{}` of `{}`", key.name, behaviour.name);
            let value = key.default_value().map(writer::value).or(key.suggestions().next()).unwrap();
            (key.name.clone(), value)
        };
        let keys = writer::inline_table(&Vec::from_iter(behaviour.keys.keys.iter().map(offer)));
        let names = "vars.name = 0\nsounds.name.notes = 'c4'\nkinds.name = {}";
        let loaded = try_load(&format!("{names}\nkinds.a.{} = {keys}", behaviour.name)).unwrap();
        assert_eq!(loaded.level.rules.unwrap().kinds["a"].behaviours[0].keys.len(), behaviour.keys.keys.len());
    }
}

fn seeded() -> Config {
    Config { cases: 200, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() }
}

/// Values of every shape, most of which suit some key.
fn any_value() -> impl Strategy<Value = String> {
    let values = [
        "0",
        "-1",
        "2.5",
        "1e30",
        "nan",
        "true",
        "false",
        "''",
        "'a'",
        "'b'",
        "'number'",
        "'vector'",
        "'actions'",
        "'haunt.luau'",
        "[]",
        "[1, 2]",
        "[0, 0, 0]",
        "[1e18, 1e18, 1e18]",
        "['a', 'b']",
        "[[1, 2], [3] ]",
        "{}",
        "[{}]",
        "{ speed = 1 }",
        "{ size = 0 }",
        "{ blur = 2 }",
        "{ do = 'remove' }",
        "{ a = 1 }",
        "1979-05-27",
    ];
    proptest::sample::select(values.to_vec()).prop_map(str::to_owned)
}

fn any_table(keys: &'static [&'static str]) -> impl Strategy<Value = Vec<(String, String)>> {
    let keys = proptest::sample::select(keys).prop_map(str::to_owned);
    proptest::collection::btree_map(keys, any_value(), 0..3).prop_map(Vec::from_iter)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_map_places_what_its_characters_say(rows in proptest::collection::vec("[ .#cé]{0,6}", 0..6), is_flat: bool) {
        let (top, look) = if is_flat { (FLAT, "sprite.blur = 2") } else { ("", "box = {}") };
        let (level, rules) = load(&format!(
            "{top}[map]\ncell = 4\nfloor = 'floor'\nrows = {rows:?}\nlegend = {{ '#' = 'wall', c = 'coin', 'é' = ['wall', 'coin'] }}
            [kinds]\nfloor = {{ {look} }}\nwall = {{ {look}, solid = true }}\ncoin = {{ {look}, pickup = true }}"
        ));
        let cells = |characters: &'static str| {
            let all = (0..).zip(&rows).flat_map(|(row, text)| (0..).zip(text.chars()).map(move |(column, it)| (column, row, it)));
            Vec::from_iter(all.filter(|cell| characters.contains(cell.2)).map(|(column, row, _)| {
                let (across, down) = (4.0 * column as f32 + 2.0, 4.0 * row as f32);
                if is_flat { vec3(across, down + 4.0, 0.0) } else { vec3(across, 0.0, down + 2.0) }
            }))
        };
        prop_assert_eq!(Vec::from_iter((0..level.entities.len()).map(|it| place(&level, it))), cells("cé"));
        prop_assert_eq!(level.objects().len() + level.artworks().len(), cells(".#cé").len() + cells("#é").len());
        prop_assert_eq!(rules.maps[0].flat_solids.len(), if is_flat { cells("#é").len() } else { 0 });
    }

    #[test]
    fn any_keys_of_a_kind_or_an_entity_load_or_have_a_place(
        tables in [(); 3].map(|()| any_table(&[
            "like", "size", "solid", "one_way", "toward", "script", "haunt", "box", "sprite", "light", "smoke", "door",
            "lift", "trigger", "at", "name",
        ])),
        is_flat: bool,
    ) {
        let [kind, entity, cell] = tables.map(|table| writer::lines(&table));
        let top = if is_flat { FLAT } else { "" };
        let text = format!(
            "{top}kinds.a = {{}}\n[kinds.b]\n{kind}[[entity]]\nclass = 'b'\n{entity}[map]\nrows = ['x']\n[map.legend.x]\nclass = 'b'\n{cell}"
        );
        match try_load(&text) {
            Ok(loaded) => prop_assert!(loaded.level.rules.unwrap().placed.contains_key(&0)),
            Err(error) => prop_assert!(error.line().is_some(), "{error}"),
        }
    }

    #[test]
    fn any_declaration_is_read_or_has_a_place(
        keys in any_table(&["type", "default", "required", "help", "one_of", "min", "max", "list", "fields"]),
        cut in 0_usize..200,
    ) {
        let whole = format!("-- é\n--[=[ keys\nspeed = {}\n]=]\nreturn {{}}", writer::inline_table(&keys));
        for text in [&whole[..], &whole[..whole.floor_char_boundary(cut)]] {
            match declared_by("a", Arc::new(SourceFile { path: "a.luau".into(), text: text.to_owned() })) {
                Ok(behaviour) => {
                    prop_assert_eq!(behaviour.keys.keys.len(), usize::from(text.contains("]=]")));
                    let has_default = behaviour.keys.keys.iter().all(|key| matches!(key.fallback, Fallback::Default(_)));
                    prop_assert!(has_default || keys.iter().all(|(key, _)| key != "default"));
                }
                Err(fault) => prop_assert!(fault.span.start >= 6 && fault.span.end <= text.len(), "{fault:?}"),
            }
        }
    }
}
