//! Kinds, maps and behaviours.

use std::fs;

use glam::vec3;
use proptest::prelude::*;

use super::{User, seeded};
use crate::level::Value;

const KINDS: &str = r##"
[vars]
coins = 0
[palettes.gold]
g = "#fc0"
h = "#a80"
[stencils]
coin = ["gh"]
[kinds.wall]
box.size = 2
[kinds.coin]
sprite = { stencil = "coin", palette = "gold" }
pickup = { add = "coins" }
[[box]]
at = [40, 0, 0]
"##;

const HAUNT: &str = "-- Haunts.\n--[[ keys\nchill = { default = 2, min = 0, help = \"How cold it is\" }\n]]\nreturn {}";

const GAME: &str = r#####"format = 1
include = "kinds.toml"

[map]   # the crypt
rows = [
    '####',   # north
    "#P.#",
    "####",
]
legend = { "#" = "wall", P = "player" }

[kinds.ghost]
sphere = {}
script = "haunt.luau"
falls = true
"#####;

const FLAT: &str = r###"format = 1
canvas = { size = [56, 40], background = "#000" }
[map]
rows = ["..", "##"]
legend = { "#" = "wall" }
[kinds]
wall = { sprite.rectangle = [8, 8], solid = true }
bat = { sprite.ellipse = [6, 4], patrol = true }
"###;

fn open(text: &str) -> User {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a.toml", text), ("kinds.toml", KINDS), ("haunt.luau", HAUNT)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    User::in_folder(folder.path().join("a.toml"), folder.into())
}

fn place_of(user: &User, class: &str) -> glam::Vec3 {
    let level = user.level();
    let entity = level.entities.iter().find(|entity| entity.class == class).unwrap();
    entity.properties.get("at").and_then(Value::as_vector).unwrap()
}

#[test]
fn a_kind_is_placed_from_the_menu_and_moved() {
    let mut user = open(GAME);
    user.press("n").sees("a kind: pickup").press("coin enter").has("[[entity]]\nclass = \"coin\"\nat = [");
    let before = place_of(&user, "coin");
    assert_eq!(place_of(user.press("2 right +"), "coin") - before, vec3(0.5, 0.5, 0.0));
    user.press("b").sees("a file that this one includes").press("u u u");
    assert_eq!(user.text(), GAME);

    let mut user = open(FLAT);
    user.drag([40, 15], [40, 15]).press("n bat enter esc").has("at = [40, 28]");
    user.drag([40, 14], [40, 14]).sees("class  bat").press("left r left").has("at = [39, 28]\ntoward = [-1, 0]");
}

#[test]
fn what_an_included_file_places_belongs_to_no_table_here() {
    let user = open(&format!("{GAME}[[sphere]]"));
    let things = &user.engine.game().level.things;
    let document = &user.engine.game().document;
    let parts = document.parts().iter().filter_map(|part| part.level()).flat_map(|part| part.objects());
    let objects = parts.chain(document.level().objects());
    let owners = objects.map(|object| things.hit(object.id, glam::Vec3::ZERO).map(|thing| thing.kind.as_str()));
    assert_eq!(Vec::from_iter(owners.take(3)), [Some("sphere"), None, Some("map")]);
}

#[test]
fn included_art_is_not_drawn_here_and_a_changed_palette_keeps_its_other_roles() {
    let sprites = "[[sprite]]\nname = 'one'\nstencil = 'coin'\npalette = 'gold'\nat = [0, 0]
        [[sprite]]\nname = 'two'\nstencil = ['g']\npalette = 'gold'\nat = [4, 0]";
    let mut user = open(&format!("{GAME}{sprites}"));
    user.press("o one enter b").sees("a file that this one includes");
    user.press("o two enter b 1 enter red enter").has("like = \"gold\"");
    assert_eq!(user.level().sheet.palettes["gold"].srgb('h', 0.0), Some([0xaa, 0x88, 0]));
}

#[test]
fn the_panel_has_the_keys_of_stock_behaviours_and_of_scripts() {
    let mut user = open(GAME);
    user.press("n ghost enter enter haunt.chill").sees("How cold it is").press("enter -1 enter").sees("0 or more");
    user.press("esc haunt.chill enter 5 enter").has("haunt.chill = 5");
    user.press("kind.falls.gravity enter 3 enter").has("falls = { gravity = 3 }");
    user.press("pickup enter enter pickup.add enter").sees("coins").press("enter").has("pickup = { add = \"coins\" }");
    let level = user.level();
    let behaviours = &level.rules.as_ref().unwrap().placed[&0].behaviours;
    assert_eq!(Vec::from_iter(behaviours.iter().map(|it| it.behaviour.as_str())), ["haunt", "falls", "pickup"]);
}

#[test]
fn a_games_trigger_is_linked_and_its_actions_change_their_verbs() {
    let mut user = open(GAME);
    user.press("n coin enter n trigger enter t o coin enter remove enter");
    user.has("name = \"coin2\"").has("{ do = \"remove\", target = \"coin2\" }");
    user.press("enter actions.0.do enter add enter").has("{ do = \"add\", var = \"coins\" }");
    user.press("actions.1.do enter move enter").has("{ do = \"move\", target = \"coin2\", by = [0, 0, 0] }");
}

#[test]
fn a_trigger_follows_the_name_of_what_it_goes_with() {
    let mut user = open(&format!("{GAME}[[box]]\nname = 'lever'\n[[trigger]]\nname = 'lever'\nactions = []\n"));
    user.press("o lever enter enter name enter handle enter esc").has("[[trigger]]\nname = \"handle\"");
    assert!(!user.press("x").text().contains("[[trigger]]"));
}

#[test]
fn keys_paint_a_map_and_leave_its_comments() {
    let mut user = open(GAME);
    user.press("o map enter").sees("b paint it").press("b").sees("painting #");
    while !user.screen().contains("column 2,") {
        let key = if user.screen().contains("column 3,") { "left" } else { "right" };
        user.press(key);
    }
    user.sees("row 1").press("enter coin enter _").has("P = \"player\", c = \"coin\" }");
    user.has("'####',   # north\n    \"#Pc#\",\n");
    assert_eq!(place_of(&user, "coin"), vec3(5.0, 0.0, 3.0));
    user.press("right e x shift-down shift-down").has("\"#Pc.\",\n    \"####\",\n    \"   #\",\n]");
    user.press("u u u u u esc").sees("b paint it");
    assert_eq!(user.text(), GAME);
}

#[test]
fn a_map_that_grows_up_and_left_stays_where_it_is() {
    for up in ["y", "z"] {
        let mut user = open(&GAME.replace("include", &format!("up = '{up}'\ninclude")));
        let before = place_of(&user, "player");
        user.press("o map enter b left left left left left up up up up up _");
        assert_eq!(place_of(&user, "player"), before, "{}", user.text());
        user.has("rows = [\n    \"#\",\n").has("####\",   # north");
    }
}

#[test]
fn a_drag_paints_a_line_as_one_step() {
    let mut user = open(FLAT);
    user.drag([4, 3], [4, 3]).press("o map enter b").drag([4, 3], [36, 3]).has("rows = [\"#####\", \"##\"]");
    user.drag([60, 3], [60, 3]).sees("painting .").drag([12, 7], [12, 7]).has("\"#.\"]");
    assert_eq!(user.press("u u").text(), FLAT);

    let mut user = open(GAME);
    let [column, row] = user.press("o map enter b right").find('P');
    user.drag([column, row], [column, row]).has("\"##.#\"");
}

#[test]
fn the_view_from_the_top_takes_off_a_maps_roof_however_thick() {
    let floor = "[kinds.floor]\nbox = [{ size = 2 }, { size = 2, at = [0, 3, 0] }]";
    let mut user = open(&format!("{}{floor}", GAME.replace("legend =", "floor = 'floor'\nlegend =")));
    user.press("2").sees("from the top, cut at y = 2.0");
}

#[test]
fn a_new_map_brings_the_kinds_that_it_needs() {
    let mut user = User::of("new.toml", None);
    user.press("n map enter").sees("b paints it").has("[kinds.wall]").has("floor = \"floor2\"");
    assert_eq!(user.level().objects().len(), 1 + 35 + 20);
    assert!(!open(GAME).press("n map enter").has("[kinds.floor]").text().contains("[kinds.wall]"));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_painting_loads_and_is_undone_byte_for_byte(
        is_flat: bool,
        keys in prop::collection::vec(prop::sample::select(vec![
            "left", "right", "up", "down", "shift-left", "shift-up", "shift-right", "shift-down", "_", "x", "tab", "e", "u",
        ]), 1..24),
    ) {
        let text = if is_flat { FLAT } else { GAME };
        let mut user = open(text);
        user.press("o map enter b").press(&keys.join(" "));
        prop_assert!(user.engine.game().document.fault().is_none());
        prop_assert!(is_flat || user.text().contains("# north"));
        prop_assert_eq!(user.press(&["u"; 24].join(" ")).text(), text);
    }
}
