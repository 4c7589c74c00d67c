//! Brushes, patches, curves, meshes and rooms.

use glam::{Vec3, vec3};

use super::User;
use crate::level::Level;
use crate::scene::{Bounds, Shape};

/// The camera looks along -Z, so the arrows go along X and -Z.
const EMPTY: &str = "format = 1\n[camera]\neye = [0, 4, 9]\n";

fn with(tables: &str) -> User {
    User::new(&format!("{EMPTY}\n{tables}\n"))
}

/// With the dot at the origin.
fn empty() -> User {
    let mut user = with("");
    user.press("0 down down down down").sees("at 0 0 0").press("enter");
    user
}

fn cube() -> User {
    let mut user = with("# A cube.\n[[box]]\nsize = 2 # each way\ncolor = '#888' # grey");
    user.press("o box enter");
    user
}

/// Of the brushes and the boxes, whether or not they overlap.
fn volume(user: &User) -> f32 {
    let parts = user.engine.game().document.parts().iter().filter_map(|part| part.level());
    let of_object = |object: &crate::scene::Object| match &object.shape {
        Shape::Mesh(mesh) => mesh.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum(),
        _ => object.transform.matrix3.determinant(),
    };
    (parts.flat_map(|part| part.objects()).map(of_object).sum::<f32>() * 1000.0).round() / 1000.0
}

fn tab_to(user: &mut User, title: &str) {
    assert!((0..60).any(|_| user.press("tab").screen().contains(title)), "no {title:?} in:\n{}", user.screen());
}

fn corners(level: &Level) -> [Vec3; 2] {
    level.bounds().map(|Bounds { min, max }| [min, max]).unwrap()
}

#[test]
fn a_brush_is_drawn_by_keys_or_by_a_drag_and_its_top_is_then_picked() {
    let mut user = empty();
    user.press("N enter right right right right up up").sees("size 2 1 1").press("enter + +");
    assert_eq!(corners(&user.level()), [vec3(0.0, 0.0, -1.0), vec3(2.0, 2.0, 0.0)]);
    user.has("    { plane = [0, 1, 0, 2] },\n");

    let mut user = with("");
    user.press("2 N").drag([10, 5], [40, 15]).sees("move faces");
    let [min, max] = corners(&user.level());
    assert!((max - min).min_element() > 0.0 && (min * 2.0).fract() == Vec3::ZERO && (max * 2.0).fract() == Vec3::ZERO);
    assert!(!user.press("u").text().contains("brush"));
}

#[test]
fn a_box_that_is_reshaped_becomes_a_brush_in_its_place() {
    let mut user = cube();
    let before = user.text();
    user.press("e").sees("faces: at 0 0 1").press("down");
    user.has("# A cube.\n[[brush]]\ncolor = '#888' # grey\nfaces = [").sees("at 0 0 1.5");
    assert_eq!(volume(&user), 10.0);
    let (brush, moved) = (user.text(), user.press("down").text());
    assert_eq!(moved, brush.replace("[0, 0, 1, 1.5]", "[0, 0, 1, 2]"));
    assert_eq!(user.press("u u").text(), before);
}

#[test]
fn an_edge_and_a_vertex_move_and_what_would_not_be_a_brush_is_refused() {
    let mut user = cube();
    user.press("e e");
    tab_to(&mut user, "edges: at 0 1 1");
    // It meets the edge below, and leaves a wedge.
    assert_eq!(volume(user.press("- - - -")), 4.0);
    assert_eq!(user.text().matches("plane").count(), 5);

    let mut user = cube();
    user.press("e e e").sees("vertices: at").press("+");
    assert!(volume(&user) > 8.0 && user.text().matches("plane").count() == 7, "{}", user.text());
    let mut user = cube();
    let flat = user.press("e up up up").text();
    assert_eq!(user.press("up").sees("would not be valid: its faces do not enclose").text(), flat);
    user.press("esc enter faces.0.plane enter 1_0_0_-5 enter").sees("would not be valid");
    assert_eq!(user.text(), flat);
}

#[test]
fn clipping_hollowing_subtracting_and_extruding_leave_the_right_volumes() {
    for (side, wanted) in [("both", 8.0), ("lef", 6.0), ("rig", 2.0)] {
        let mut user = cube();
        user.press("X right enter up up enter").press(side).press("enter");
        assert_eq!(volume(&user), wanted, "{side}");
    }
    assert_eq!(volume(cube().press("H").sees("6 walls")), 7.0);
    cube().press("] H").sees("too thin");
    assert_eq!(volume(cube().press("e E")), 10.0);

    let mut user = with(
        "[[box]]\nsize = 2\n[[box]]\nname = 'drill'\nsize = [1, 1, 9]\nrotate = [0, 0, 30]\n[[box]]\nat = [9, 0, 0]",
    );
    assert_eq!(volume(user.press("o drill enter O")), 7.0);
    assert!(!user.text().contains("drill") && user.text().contains("[[box]]\nat = [9, 0, 0]"));
}

#[test]
fn faces_are_painted_and_their_textures_aligned() {
    let mut user = cube();
    user.press("M stone enter").has("[materials.stone]\ntile = 2").has("material = \"stone\"");
    user.press("e M bricks enter").has("{ plane = [0, 0, 1, 1], material = \"bricks\" }");
    user.press("T right").has("\"bricks\", offset = [-0.125, 0] }").press("r right").has("rotate = 15");
    user.press("0 F").has("\"bricks\", scale = [2.6667, 2.6667], offset = [0.5, 0.5] }");
    assert!(!user.press("esc M gold enter").text().contains("material = \"bricks\""));
    for material in crate::app::editor::level::materials::stock() {
        cube()
            .press(&format!("M {} enter", material.key.replace(' ', "_")))
            .has(&format!("material = \"{}\"", material.key));
    }
}

#[test]
fn a_mesh_has_its_vertices_moved_and_a_face_extruded() {
    let mut user = with(
        "[[mesh]]\nvertices = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]] # flat\nfaces = [[0, 1, 2, 3]]\nuvs = [[0, 0], [1, 0], [1, 1], [0, 1]]",
    );
    user.press("o mesh enter e E down")
        .has("[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]] # flat\nfaces = [[4, 5, 6, 7], [0, 1, 5, 4],");
    assert_eq!(user.level().triangle_count(), 10);
    let mark = user.press("e e").find('o');
    let before = user.text();
    assert_ne!(user.drag(mark, [mark[0] + 9, mark[1]]).text(), before);
    assert_eq!(user.press("u").text(), before);
}

#[test]
fn the_points_of_a_patch_move_without_opening_its_seam() {
    let mut user = empty();
    user.press("n pipe enter e");
    tab_to(&mut user, "at 0.5 3 0 ");
    assert_eq!(user.press("right").text().matches("[1, 3, 0]").count(), 2);
    user.press("e").sees("rows").press("+ esc z right right");
    assert_eq!(corners(&user.level())[1].y, 3.5);
}

#[test]
fn a_curve_gains_and_loses_points() {
    let mut user = with("[[curve]]\nname = 'a'\npoints = [[0, 0, 0], [0, 0, -4], [4, 0, -4], [4, 0, 0]]");
    let length = user.level().curves["a"].length();
    user.press("o curve enter e y").sees("at 2 0 -3");
    assert!((user.level().curves["a"].length() - length).abs() < 1e-6);
    // An anchor takes its handles along.
    user.press("+").has("[1, 0.5, -3], [2, 0.5, -3], [3, 0.5, -3]");
    user.press("x").has("points = [[0, 0, 0], [0, 0, -2], [4, 0, -2], [4, 0, 0]]").press("x").sees("4, 7, 10");
}

#[test]
fn a_room_is_one_thing_and_a_doorway_goes_through_its_neighbour_too() {
    for up in ["y", "z"] {
        let size = if up == "y" { "[6, 4, 6]" } else { "[6, 6, 4]" };
        let eye = if up == "y" { "[0, 4, 9]" } else { "[0, -9, 4]" };
        let mut user = User::new(&format!(
            "format = 1\nup = '{up}'\n[camera]\neye = {eye}\n[[room]]\nsize = {size}\n[[room]]\nsize = {size}\nat = [6.5, 0, 0]\n"
        ));
        user.press("0 down down down down right right right right enter n doorway enter")
            .has("wall = \"+x\"")
            .has("wall = \"-x\"");
        let is_open = |user: &User| {
            let solids = crate::physics::Solids::of_level(&user.level(), 0.0);
            solids.ray(Vec3::Y, Vec3::X * 6.0).is_none()
        };
        assert!(is_open(&user));
        assert!(!is_open(user.press("up up up")));
        let count = |user: &mut User, keys: &str, text: &str| user.press(keys).text().matches(text).count();
        assert_eq!(count(&mut user, "z +", "size = [2, 3.5]"), 2, "both sides of the hole follow");
        assert_eq!(count(&mut user, "m down", if up == "y" { "at = [-1, 0]" } else { "at = [1, 0]" }), 2);
        assert_eq!(["y", "x", "r right", "u"].map(|keys| count(&mut user, keys, "wall =")), [4, 2, 1, 2]);
        user.press("esc z +");
        assert_eq!(user.level().object_at(0, 0.0).bounds().unwrap().max.y, 5.0, "{up}");
    }
}

#[test]
fn new_things_are_of_the_size_of_a_converted_maps_player() {
    let entities = "[[entity]]\nclass = 'worldspawn'\n[[entity]]\nclass = 'info_player_start'\nat = [0, 0, 24]";
    let mut user = User::new(&format!("format = 1\nup = 'z'\n{entities}\n"));
    assert!(user.screen().contains("grid 16"));
    user.press("n hall enter").has("size = [256, 256, 128]").has("size = [64, 96]").has("thickness = 16");
    user.press("n light enter").has("intensity = 6144");
    user.press("n stair enter").has("steps = 12").has("[-24, 0]").has("[112, 112, 96]");
}

#[test]
fn a_second_corner_has_to_be_elsewhere() {
    let mut user = with("");
    assert!(user.press("R : 1_0_1 enter enter").screen().contains("the first point again"));
    user.press(": 3_0_4 enter").has("size = [2, 4, 3]");
}

#[test]
fn a_degenerate_brush_in_the_file_is_named_and_the_rest_opens() {
    let tables = "[[box]]\n\n[[brush]]\nfaces = [{ plane = [0, 1, 0, 1] }]\n\n[[patch]]\npoints = [[[0, 0, 0]]]";
    let mut user = with(tables);
    user.sees("a.toml:7:1: this brush is left out");
    user.press("o box enter right").has("at = [0.5, 0, 0]").press("o brush enter x");
    assert!(!user.text().contains("brush"));
}

#[test]
fn a_fly_through_is_made_a_view_at_a_time() {
    let mut user = with("[[box]]");
    user.press("F F").sees("fly on first").press("o box enter f F esc");
    let views = [user.level().camera_at(0, 0.0).unwrap(), user.engine.game().level.flying_camera()];
    let level = user.level();
    let end = level.camera_at(0, level.flight.as_ref().unwrap().seconds - 1e-6).unwrap();
    assert!(views[0].eye == vec3(0.0, 4.0, 9.0) && end.eye.abs_diff_eq(views[1].eye, 0.01), "{end:?}");
    assert!(end.axes()[2].abs_diff_eq(views[1].axes()[2], 0.01));
    user.press("/ watch enter").wait();
    assert!(user.engine.game().level.flying_camera().eye.z > views[1].eye.z + 2.0);
    assert!(user.press("esc o tour enter x").level().flight.is_none());
}

/// `GLYPHRAY_UPDATE_DOCS=1` saves it as the scene.
#[test]
fn the_chapel_is_built_by_keys_alone() {
    let mut user = User::of("chapel.toml", None);
    for line in include_str!("chapel.keys").lines().filter(|line| !line.is_empty() && !line.starts_with("# ")) {
        for word in line.split(' ') {
            user.press(word);
            let editor = user.engine.game();
            assert!(
                editor.note.as_ref().is_none_or(|note| note.1 != crate::app::widgets::ALARM),
                "{word} in {line}\n{}",
                user.screen()
            );
        }
        assert!(user.engine.game().is_in_level(), "{line}\n{}", user.screen());
    }
    let scene = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/chapel.toml");
    if std::env::var_os("GLYPHRAY_UPDATE_DOCS").is_some() {
        std::fs::write(scene, user.text()).unwrap();
    }
    assert_eq!(user.text(), std::fs::read_to_string(scene).unwrap());
}
