use glam::{Vec3, vec3};

use super::{ODD_LEVEL, User};
use crate::input::{Button, Mouse};

/// The camera looks along -Z at a box.
const BOX: &str = "format = 1\n[camera]\neye = [0, 2, 6]\n[[box]]\nat = [0, 0, 0]\n";

#[test]
fn moving_a_box_changes_one_number_and_one_of_what_points_at_it() {
    let mut user = User::new(ODD_LEVEL);
    user.press("o door enter 2 right right ctrl-s");
    assert_eq!(
        user.on_disk(),
        ODD_LEVEL.replace("[ 0, 1.5, -4 ]", "[ 1, 1.5, -4 ]").replace("[0, 4, -4]", "[1, 4, -4]")
    );
}

#[test]
fn keys_move_turn_and_resize_as_the_screen_has_it_whichever_axis_is_up() {
    for (up, eye) in [("y", "0, 2, 6"), ("z", "0, -6, 2"), ("left-handed z", "0, 6, 2")] {
        let mut user = User::new(&BOX.replace("[camera]", &format!("up = '{up}'\n[camera]")).replace("0, 2, 6", eye));
        let bounds = |user: &User| user.level().object_at(0, 0.0).bounds().unwrap();
        user.press("o box enter right up up + + +");
        assert_eq!(bounds(&user).center(), vec3(0.5, 1.5, -1.0), "{up}");
        user.press("z right right right right");
        assert_eq!((bounds(&user).min.x, bounds(&user).size()), (0.0, vec3(3.0, 1.0, 1.0)), "{up}");
        // Clockwise from above.
        user.press("r right right");
        let along = user.level().object_at(0, 0.0).transform.transform_vector3(Vec3::X).normalize();
        assert!(along.abs_diff_eq(vec3(0.75_f32.sqrt(), 0.0, 0.5), 1e-5), "{up} {along}");
    }
}

#[test]
fn handles_drag_on_the_grid_or_off_it_and_a_drag_is_one_step() {
    let mut user = User::new(BOX);
    let [column, row] = user.press("o box enter").find('x');
    user.mouse(Mouse::Press(Button::Left), [column, row]);
    (1..=11).for_each(|by| _ = user.mouse(Mouse::Drag(Button::Left), [column + by, row - by / 4]));
    user.mouse(Mouse::Release(Button::Left), [0, 0]).has("at = [1.5, 0, 0]");
    assert_eq!(user.press("u").text(), BOX);
    user.press("g").drag([column, row], [column + 1, row]).has("at = [0.1");
    user.press("u g z").drag([column, row], [column + 7, row]).has("at = [0.5, 0, 0]\nsize = [2, 1, 1]");

    user.press("u r left u 2");
    let ([column, row], [middle_column, middle_row]) = (user.find('y'), user.find('+'));
    user.mouse(Mouse::Press(Button::Left), [column, row])
        .mouse(Mouse::Drag(Button::Left), [2 * middle_column - column, 2 * middle_row - row]);
    let turn = user.level().object(0).unwrap().transform.transform_vector3(Vec3::X).angle_between(Vec3::X).to_degrees();
    assert!([165.0, 180.0].contains(&turn.round()), "{}", user.text());
    assert_eq!(user.press("esc").text(), BOX);
}

#[test]
fn all_that_is_offered_can_be_added_copied_and_deleted() {
    for start in ["format = 1\n", "format = 1\nup = 'left-handed z'\n"] {
        let mut user = User::new(start);
        for index in 0.. {
            user.press("n");
            (0..index).for_each(|_| _ = user.press("down"));
            let row = user.screen().lines().find_map(|line| Some(line.split_once("> ")?.1.to_owned())).unwrap();
            if index > 0 && row.starts_with("box") {
                break;
            } else if ["pixel art", "model", "ragdoll", "doorway", "arched", "window"]
                .iter()
                .any(|name| row.starts_with(name))
            {
                user.press("esc");
                continue;
            }
            let added = user.press("enter").text();
            assert_ne!(added, start, "{row}");
            assert!(user.press("y").text().len() > added.len(), "{row}\n{}", user.screen());
            assert_eq!(user.press("x").text(), added, "{row}");
            assert_eq!(user.press("u u u").text(), start);
        }
    }
}

#[test]
fn a_model_stands_on_the_mark_at_a_size_that_suits_the_player() {
    let mut user = User::of("new.toml", None);
    std::fs::write(user.path.with_file_name("sail.obj"), "v 900 500 0\nv 1100 500 0\nv 1000 900 0\nf 1 2 3").unwrap();
    let bounds = user.press("n model enter sail enter").level().object(1).unwrap().bounds().unwrap();
    assert!(bounds.min.abs_diff_eq(vec3(-0.4, 0.0, 0.0), 0.01) && (bounds.max.y - 1.6).abs() < 0.01, "{bounds:?}");
    assert!(!user.press("u").text().contains("model"));
}

#[test]
fn a_ragdoll_is_placed_from_a_model_that_has_a_skin() {
    let mut user = User::of("new.toml", None);
    std::fs::write(user.path.with_file_name("sail.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    std::fs::write(user.path.with_file_name("dummy.glb"), include_bytes!("../../../../scenes/ragdolls/dummy.glb"))
        .unwrap();
    assert!(user.press("n ragdoll enter dummy enter").level().is_simulated());
    assert!(user.press("u n ragdoll enter sail enter").screen().contains("needs a model with a skin"));
    assert!(!user.text().contains("model"));
}

#[test]
fn a_link_names_its_target_follows_a_new_name_and_goes_with_it() {
    let mut user = User::of("new.toml", None);
    user.press("n box enter n trigger enter t o player enter").sees("not on a player");
    user.press("o box enter move enter right").has("{ do = \"move\", target = \"box\", to = [0.5, 1.5, 0] }");
    user.press("o box enter enter name enter gate enter esc").has("target = \"gate\"");
    assert!(!user.press("x").sees("and 1 link").text().contains("gate"));
    user.press("n portals enter o there enter x");
    assert!(!user.text().contains("shows") && user.text().contains("\"here\""));
}

#[test]
fn an_icon_is_picked_by_a_click() {
    let mut user = User::of("new.toml", None);
    let place = user.find('P');
    user.drag(place, place).sees("class  player");
}

#[test]
fn a_plan_cuts_off_the_roof_and_keeps_its_shadow() {
    let mut user = User::new("format = 1\nbox = [{ size = [9, 1, 9] }, { at = [0, 9, 0], size = [9, 1, 9] }]");
    let camera = user.press("2").sees("from the top, cut at y = 2.0").engine.frame().view.camera;
    assert!(camera.orthographic.is_some() && camera.eye.y == 2.0, "{camera:?}");
    assert!(!user.press("3").screen().contains("cut at"));
}

#[test]
fn playing_starts_at_the_eye_and_comes_back_with_nothing_changed() {
    let mut user = User::new(&format!("{BOX}size = [30, 1, 30]"));
    assert!(user.press("p").engine.frame().view.camera.eye.abs_diff_eq(vec3(0.0, 2.1, 6.0), 0.2));
    user.sees("back to the editor").press("x n q").sees("? help");
    assert!(!user.engine.has_quit() && !user.screen().contains("not saved"));
}

#[test]
fn art_on_a_flat_canvas_is_picked_and_moved_by_pixels() {
    let mut user = User::new(
        "format = 1\ncanvas = { size = [56, 40], background = '#000' }\n[[sprite]]\nrectangle = [9, 9]\nat = [10, 10]",
    );
    user.drag([12, 7], [12, 7]).press("right down down").has("at = [11, 12]");
    let [column, row] = user.find('+');
    user.drag([column, row], [column + 5, row - 1]).has("at = [16, 10]");
}
