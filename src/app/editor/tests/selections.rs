//! Several things at once, and what points at them.

use glam::vec3;

use super::User;
use crate::input::{Button, Event, Modifiers, Mouse};

const GATE: &str = r#"format = 1

[camera]
eye = [0, 4, 9]

[[box]]
name = "door"
at = [-2, 0, 0]

# A lamp.
[[light]]
at = [2, 1, 0]

[[entity]]
class = "trigger"
at = [0, 0, 2]
actions = [{ do = "move", target = "door", to = [-2, 3, 0] }]

[[sphere]]
at = [30, 0, 0]
"#;

fn picked(user: &User) -> Vec<String> {
    user.engine.game().level.picked().iter().map(|thing| thing.kind.clone()).collect()
}

#[test]
fn several_are_picked_by_keys_by_clicks_and_by_a_frame() {
    let mut user = User::new(GATE);
    assert_eq!(picked(user.press("o door enter v o light enter")), ["box", "light"]);
    user.press("right").has("at = [-1.5, 0, 0]").has("at = [2.5, 1, 0]").press("u esc");

    let control = Modifiers { control: true, ..Modifiers::default() };
    for glyph in ['*', 'T'] {
        let [column, row] = user.find(glyph);
        let at = |action| Event::mouse(action, [column, row].into(), [column, 2 * row].into(), control);
        user.send([at(Mouse::Press(Button::Left)), at(Mouse::Release(Button::Left))]);
    }
    assert_eq!(picked(&user), ["light", "trigger"]);
    assert_eq!(picked(user.press("esc V").drag([1, 2], [54, 19])), ["box", "light", "trigger"]);
}

#[test]
fn a_group_is_picked_turned_and_deleted_as_one() {
    let mut user = User::new(GATE);
    user.press("o door enter v o light enter G esc o light enter");
    assert_eq!(picked(&user), ["box", "light"]);
    user.press("r").press(&["right"; 12].join(" "));
    let level = user.level();
    assert!(level.object(0).unwrap().transform.translation.x > 1.0, "{}", user.text());
    assert_eq!(picked(user.press("G")), ["light"]);
    assert!(!user.press("u x").sees("2 things, and 1 link").has("# A lamp.").text().contains("door"));
}

#[test]
fn copies_link_to_each_other() {
    let mut user = User::new(GATE);
    user.press("o door enter v o trigger enter Y esc 0 up up up up up up up up enter P");
    let level = user.level();
    let by = level.names["door2"].at - level.names["door"].at;
    let goal = vec3(-2.0, 3.0, 0.0) + by;
    assert!(by.z < -3.0, "{by}");
    user.has(&format!("target = \"door2\", to = [{}, {}, {}]", goal.x, goal.y, goal.z))
        .has("target = \"door\", to = [-2, 3, 0]");
}

#[test]
fn links_follow_what_they_point_at() {
    let mut user = User::new(GATE);
    user.press("o door enter left +").has("to = [-2.5, 3.5, 0]");
    user.press("n hinged enter right").has("at = [-0.25, 1.1, -2]");

    user.press("n curve enter o sphere enter t o path enter train enter").has("train = { path = \"path\" }");
    let start = |user: &User| user.level().curves["path"].at(0.0).point.as_vec3();
    assert_eq!(start(&user), vec3(30.0, 0.0, 0.0));
    assert_eq!(start(user.press("+")), vec3(30.0, 0.5, 0.0));
    user.press("o path enter enter name enter rail enter esc").has("train = { path = \"rail\" }");
    assert!(!user.press("x").text().contains("train"));
}

#[test]
fn a_kind_is_made_of_what_is_picked_and_looks_the_same() {
    let mut user = User::new(GATE);
    user.press("o sphere enter x");
    let before = user.level().bounds();
    user.press("o door enter v o light enter / kind enter porch enter").has("[kinds.porch]").has("class = \"porch\"");
    let level = user.level();
    assert_eq!(
        (level.bounds(), level.objects().len(), level.placed_looks.as_ref().unwrap().lights().len()),
        (before, 0, 1)
    );
    user.press("y n").sees("porch");
}

#[test]
fn a_change_loads_only_what_it_touches() {
    let boxes: String =
        (0..300).map(|index| format!("[[box]]\nat = [{index}, 0, 0]\nmaterial = 'm{}'\n", index % 3)).collect();
    let mut user = User::new(&format!("format = 1\n[materials]\nm0 = {{}}\nm1 = {{}}\nm2 = {{}}\n{boxes}"));
    let mut reloaded = |keys: &str| {
        let parts = |user: &User| {
            Vec::from_iter(user.engine.game().document.parts().iter().filter_map(|it| it.level().cloned()))
        };
        let (before, after) = (parts(&user), parts(user.press(keys)));
        crate::app::editor::document::matches(&before, &after).iter().filter(|old| old.is_none()).count()
    };
    assert_eq!(["tab tab +", "y", "x", "u", "n light enter +"].map(&mut reloaded), [1, 1, 0, 1, 0]);
    assert_eq!(reloaded("esc tab enter material.glow enter 1 enter"), 100);
}
