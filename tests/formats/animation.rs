use glyphray::glam::{Quat, Vec3, vec3};
use glyphray::{Level, LoadError, Loaded};
use proptest::prelude::*;
use serde_json::json;

use crate::rigged::Glb;
use crate::{Folder, assert_fault, check_survives, damaged, seeded};

/// A triangle at node 1, which is a child of node 0; and another at node 2.
fn triangles() -> Glb {
    let mut glb = Glb { json: json!({ "asset": { "version": "2.0" } }), binary: Vec::new() };
    let positions = glb.add("VEC3", [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    glb.json["meshes"] = json!([{ "primitives": [{ "attributes": { "POSITION": positions } }] }]);
    glb.json["nodes"] = json!([{ "children": [1] }, { "mesh": 0, "translation": [0, 0, 1] }, { "mesh": 0 }]);
    glb
}

fn load(glb: &Glb) -> Result<Loaded, LoadError> {
    Folder::new().load("a.glb", glb.bytes())
}

#[track_caller]
fn assert_at(level: &Level, object: usize, time: f64, wanted: Vec3) {
    let found = level.object_at(object, time).transform.transform_point3(Vec3::ZERO);
    assert!(found.abs_diff_eq(wanted, 1e-4), "{found} at {time}, not {wanted}");
}

#[test]
fn each_interpolation_gives_the_specifications_values() {
    let along_x = |numbers: &[f32]| numbers.iter().flat_map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>();
    for (interpolation, numbers, wanted) in [
        ("STEP", along_x(&[2.0, 6.0]), [2.0, 2.0, 2.0]),
        ("LINEAR", along_x(&[2.0, 6.0]), [2.0, 3.0, 4.0]),
        ("CUBICSPLINE", along_x(&[99.0, 2.0, 4.0, -2.0, 6.0, 99.0]), [2.0, 3.9375, 5.5]),
    ] {
        let mut glb = triangles();
        glb.animate("", &[(0, "translation", interpolation, &[1.0, 3.0], &numbers)]);
        let level = load(&glb).unwrap().level;
        for (time, x) in [0.5, 1.5, 2.0].into_iter().zip(wanted) {
            [time, time + 3.0, time - 6.0].into_iter().for_each(|time| assert_at(&level, 0, time, vec3(x, 0.0, 1.0)));
        }
        assert_eq!((level.is_animated(), level.moving_objects().collect()), (true, vec![0]));
    }
}

#[test]
fn a_rotation_takes_the_short_way_at_a_steady_speed() {
    let mut glb = triangles();
    glb.animate(
        "",
        &[(
            0,
            "rotation",
            "LINEAR",
            &[0.0, 4.0],
            &[Quat::IDENTITY.to_array(), (-Quat::from_rotation_y(2.0)).to_array()].concat(),
        )],
    );
    assert_at(&load(&glb).unwrap().level, 0, 1.0, vec3(0.5_f32.sin(), 0.0, 0.5_f32.cos()));
}

#[test]
fn a_node_can_grow_from_nothing() {
    let mut glb = triangles();
    glb.json["nodes"][0]["scale"] = json!([0, 0, 0]);
    glb.animate("", &[(0, "scale", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 4.0, 4.0, 4.0])]);
    assert_at(&load(&glb).unwrap().level, 0, 0.5, Vec3::Z * 2.0);
}

fn three_animations() -> Glb {
    let mut glb = triangles();
    for (name, node, y) in [("Up", 0, 1.0), ("Down\u{1b}[2J", 0, -1.0), ("", 2, 5.0)] {
        glb.animate(name, &[(node, "translation", "STEP", &[0.0, 1.0], &[0.0, y, 0.0, 0.0, y, 0.0])]);
    }
    glb
}

#[test]
fn the_first_animation_plays_with_those_that_move_other_nodes_until_another_is_chosen() {
    let mut level = load(&three_animations()).unwrap().level;
    let names: Vec<_> = level.animations().iter().map(|animation| animation.name.as_str()).collect();
    assert_eq!((names, level.playing()), (vec!["Up", "Down\u{fffd}[2J", "3"], &[0, 2][..]));
    assert_at(&level, 1, 0.5, Vec3::Y * 5.0);
    level.play(&[1]);
    assert_at(&level, 0, 0.5, vec3(0.0, -1.0, 1.0));
    assert_at(&level, 1, 0.5, Vec3::ZERO);
    level.play(&[]);
    assert_at(&level, 0, 0.5, Vec3::Z);
    assert!(!level.is_animated());
}

#[test]
fn a_level_places_each_copy_of_a_model_with_an_animation_of_its_own() {
    let folder = Folder::new();
    folder.write("a.glb", three_animations().bytes());
    let text = "format = 1\nmodel = [{ file = 'a.glb', animation = '3', at = [9, 0, 0] }, { file = 'a.glb', scale = 2 }, \
                { file = 'a.glb', animation = false }]";
    let level = folder.load("a.toml", text).unwrap().level;
    for (object, wanted) in [(0, vec3(9.0, 0.0, 1.0)), (1, vec3(9.0, 5.0, 0.0)), (2, vec3(0.0, 2.0, 2.0)), (4, Vec3::Z)]
    {
        assert_at(&level, object, 0.5, wanted);
    }
    assert_fault(folder.load("a.toml", text.replace("'3'", "'Upp'")), &["a.toml:2", "Up"]);
}

#[test]
fn a_skinned_model_is_framed_where_its_joints_put_it_and_measured_at_rest() {
    let level = load(&Glb::worm()).unwrap().level;
    assert!(level.framing(1.0).look_at.length() < 3.0);
    assert!(level.bounds().unwrap().center().abs_diff_eq(vec3(50.0, 1.5, 0.0), 1e-3));
}

#[test]
fn a_camera_keeps_its_lens_and_its_roll_and_rides_on_its_node() {
    let mut glb = triangles();
    glb.json["cameras"] = json!([
        { "type": "perspective", "perspective": { "yfov": 0.5 } },
        { "type": "orthographic", "name": "plan", "orthographic": { "xmag": 3, "ymag": 2, "znear": 0, "zfar": 9 } },
    ]);
    let (rolled, down) =
        (Quat::from_rotation_z(0.3), Quat::from_rotation_y(1.0) * Quat::from_rotation_x(-90_f32.to_radians()));
    let nodes = glb.json["nodes"].as_array_mut().unwrap();
    nodes.push(json!({ "camera": 0, "translation": [0, 0, 5], "rotation": rolled.to_array() }));
    nodes.push(json!({ "camera": 1, "translation": [0, 5, 0], "rotation": down.to_array() }));
    glb.animate("", &[(3, "translation", "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 5.0, 4.0, 0.0, 5.0])]);
    let level = load(&glb).unwrap().level;
    assert_eq!(level.cameras().collect::<Vec<_>>(), ["1", "plan"]);

    let [first, plan] = [0, 1].map(|index| level.camera_at(index, 1.0).unwrap());
    assert!(first.eye.abs_diff_eq(vec3(2.0, 0.0, 5.0), 1e-4) && (first.fov - 28.648).abs() < 1e-2, "{first:?}");
    assert!(first.axes()[0].abs_diff_eq(rolled * Vec3::X, 1e-4) && plan.axes()[0].abs_diff_eq(down * Vec3::X, 1e-3));
    assert!(plan.orthographic == Some(4.0) && plan.eye.abs_diff_eq(Vec3::Y * 5.0, 1e-4), "{plan:?}");
}

#[test]
fn instancing_makes_an_object_of_each_copy() {
    let mut glb = triangles();
    let translations = glb.add("VEC3", [0.0, 2.0, 0.0, 0.0, 4.0, 0.0]);
    glb.json["nodes"][1]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": translations } } });
    let level = load(&glb).unwrap().level;
    assert_eq!(level.triangle_count(), 3);
    assert_at(&level, 1, 0.0, vec3(0.0, 4.0, 1.0));
}

#[test]
fn a_bad_animation_is_a_warning_and_a_bad_skin_an_error() {
    let mut glb = triangles();
    glb.animate("", &[(0, "scale", "LINEAR", &[0.0, 1.0, 2.0], &[1.0; 6])]);
    let loaded = load(&glb).unwrap();
    assert!(
        loaded.warnings[0].contains("animations[0].channels[0]: its 3 keys need 9 numbers")
            && !loaded.level.is_animated()
    );

    let mut glb = Glb::worm();
    glb.json["skins"][0]["joints"] = json!([1, 2]);
    assert_fault(load(&glb), &["nodes[0]", "uses 3 joints"]);
}

#[test]
fn a_small_file_cannot_describe_a_vast_one() {
    let mut glb = triangles();
    glb.json["accessors"][0] = json!({ "componentType": 5126, "type": "VEC3", "count": 1_000_000_000 });
    assert_fault(load(&glb), &["accessors[0]", "too small"]);
    glb.json["accessors"][0]["count"] = 999_999.into();
    glb.json["meshes"][0]["primitives"] = json!(vec![json!({ "attributes": { "POSITION": 0 } }); 1000]);
    assert_fault(load(&glb), &["primitives[16]"]);

    let mut glb = triangles();
    glb.json["nodes"] = json!([{ "children": [1] }, { "children": [2] }, { "children": [0], "mesh": 0 }]);
    assert_fault(load(&glb), &["its own ancestor"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_never_panics(bytes in damaged(three_animations().bytes())) {
        check_survives("fuzz.glb", &bytes);
    }
}
