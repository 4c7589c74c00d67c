//! Brushes, rooms, patches, curves, sweeps and lathes in a level.

use std::collections::HashMap;
use std::f32::consts::PI;

use glyphray::glam::{Vec3, vec3};
use glyphray::{Level, Shape};
use proptest::prelude::*;

use crate::{Folder, assert_fault, check_survives, damaged, quarters, quarters_png, seeded};

const SLAB: &str = "{ plane = [1, 0, 0, 1] }, { plane = [-1, 0, 0, 1] }, { plane = [0, 1, 0, 1] }, { plane = [0, -1, 0, 1] }, \
                    { plane = [0, 0, -1, 1] }";
const SAMPLE: &str = r#"format = 1
camera = { path = "tour", seconds = 4 }
curve = [{ name = "tour", points = [[0, 1, 5], [0, 1, 5], [4, 1, 5], [8, 1, 5]] }]
brush = [{ faces = [{ plane = [1, 1, 1, 1], scale = 2 }, { plane = [-1, 0, 0, 0] }, { plane = [0, -1, 0, 0] }, { plane = [0, 0, -1, 0] }] }]
room = [{ size = 6, doorways = [{ wall = "+x", at = [1, 0], arched = true }] }]
patch = [{ points = [[[0, 0, 0], [1, 0, 0], [2, 0, 0]], [[0, 0, 1], [1, 1, 1], [2, 0, 1]], [[0, 0, 2], [1, 0, 2], [2, 0, 2]]] }]
sweep = [{ steps = 3, type = "smooth", profile = [[0, 0], [1, 0], [0, 1]], points = [[0, 0, 0], [1, 1, 1], [2, 2, 0]] }]
lathe = [{ type = "straight", points = [[0, 0], [1, 0], [0, 2]] }]
"#;

fn load(tables: &str) -> Level {
    let folder = Folder::new();
    folder.write("quarters.png", quarters_png());
    let loaded = folder.load("a.toml", format!("format = 1\n{tables}")).unwrap();
    assert_eq!(loaded.warnings, [""; 0]);
    loaded.level
}

fn triangles(level: &Level) -> Vec<[Vec3; 3]> {
    let of_object = |object: &glyphray::Object| match &object.shape {
        Shape::Mesh(mesh) => mesh.triangles().map(|it| it.map(|at| object.transform.transform_point3(at))).collect(),
        _ => Vec::new(),
    };
    level.objects().flat_map(of_object).collect()
}

/// The volume, if every edge is met by another that runs the other way, to the last bit.
fn closed_volume(level: &Level) -> Option<f32> {
    let (triangles, mut edges) = (triangles(level), HashMap::new());
    for [from, to] in triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        let [from, to] = [from, to].map(|end| (end + 0.0).to_array().map(f32::to_bits));
        *edges.entry([from.min(to), from.max(to)]).or_insert(0) += if from < to { 1 } else { -1 };
    }
    let volume = triangles.iter().map(|[a, b, c]| f64::from(a.dot(b.cross(*c))) / 6.0).sum::<f64>() as f32;
    edges.values().all(|&count| count == 0).then_some(volume)
}

#[test]
fn a_face_has_its_own_material_and_alignment() {
    let look = |at: &str, keys: &str| {
        let brush = format!(
            "[[brush]]\n{at}\ncolor = '#000'\nfaces = [{SLAB}, {{ plane = [0, 0, 1, 0], material = 'a'{keys} }}]"
        );
        quarters(load(&format!(
            "materials.a = {{ texture = {{ file = 'quarters.png', filter = 'nearest' }}, tile = 2 }}\n{brush}"
        )))
    };
    assert_eq!(look("", ", offset = [0.5, 0.5]"), "rgb-");
    assert_eq!(look("", ""), "-bgr");
    assert_eq!(look("", ", offset = [0.5, 0.5], scale = [-1, 1]"), "gr-b");
    assert_eq!(look("", ", offset = [0.5, 0.5], rotate = 90"), "br-g");
    assert_eq!(look("", ", offset = [0.5, 0.5], axes = [[0, -1, 0], [1, 0, 0]]"), "rbg-");
    // With an offset it turns with the brush, whether or not that is batched.
    for more in ["", "\nspin = 0"] {
        assert_eq!(look(&format!("rotate = [0, 0, 180]{more}"), ", offset = [0.5, 0.5]"), "-bgr");
    }
}

#[test]
fn brushes_of_one_name_are_one_thing_and_the_faces_between_them_are_gone() {
    let brush = |keys: &str| format!("[[brush]]\n{keys}\nfaces = [{SLAB}, {{ plane = [0, 0, 1, 1] }}]\n");
    let level =
        load(&["", "at = [2, 0, 0]", "name = 'a'\nat = [0, 9, 0]", "name = 'a'\nat = [0, 5, 0]"].map(brush).concat());
    assert_eq!((level.objects().len(), level.triangle_count()), (2, 20 + 24));
    assert_eq!((level.names["a"].objects.clone(), level.names["a"].at), (1..2, vec3(0.0, 9.0, 0.0)));
}

#[test]
fn a_room_has_its_walls_outside_its_size() {
    let level = load("[[room]]\nat = [1, 0, 0]\nsize = [4, 3, 6]\nceiling = false");
    let bounds = level.bounds().unwrap();
    assert_eq!([bounds.min, bounds.max], [vec3(-1.5, -0.5, -3.5), vec3(3.5, 3.0, 3.5)]);
}

/// Two patches on one rim, one much more bent than the other, and with its rows the other way.
#[test]
fn patches_that_share_edges_have_no_cracks() {
    let rows = |bulge: f32| {
        let rim = [
            [-1.0, 0.1, -1.0],
            [0.0, 0.0, -1.3],
            [1.0, 0.0, -1.0],
            [-1.0, 0.05, 0.0],
            [0.1, bulge, 0.0],
            [2.0, 0.0, 0.0],
            [-1.0, 0.0, 1.0],
            [0.0, 0.0, 1.0],
            [1.0, 0.0, 1.0],
        ];
        rim.as_chunks::<3>().0.to_vec()
    };
    let under: Vec<_> = rows(-0.3).into_iter().rev().collect();
    let level = load(&format!("[[patch]]\npoints = {:?}\n[[patch]]\npoints = {under:?}", rows(9.0)));
    assert!(closed_volume(&level).is_some_and(|volume| volume > 4.0), "{:?}", closed_volume(&level));
}

#[test]
fn a_patch_keeps_close_to_its_curve() {
    let level = load(
        "[[patch]]\npoints = [[[-1, 1, 0], [0, -1, 0], [1, 1, 0]], [[-1, 1, 1], [0, -1, 1], [1, 1, 1]], [[-1, 1, 2], [0, -1, 2], [1, 1, 2]]]",
    );
    // It is the parabola y = x * x.
    let error = triangles(&level).into_iter().map(|[a, b, c]| (a + b + c) / 3.0).map(|it| (it.y - it.x * it.x).abs());
    assert!(error.fold(0.0, f32::max) < 3e-4 && level.triangle_count() <= 128);
}

#[test]
fn sweeps_and_lathes_are_closed_and_have_the_volumes_of_geometry() {
    let (ring, square) = ("type = 'smooth'\nclosed = true", "profile = [[-0.5, 0], [-0.5, 1], [0.5, 1], [0.5, 0]]");
    for (table, wanted) in [
        ("[[lathe]]\ntype = 'smooth'\npoints = [[0, -1], [1, 0], [0, 1]]".to_owned(), 4.0 / 3.0 * PI),
        ("[[lathe]]\ntype = 'straight'\npoints = [[0, 3], [1, 0], [0, 0]]".to_owned(), PI),
        (
            format!("[[sweep]]\n{ring}\nradius = 1\npoints = [[3, 0, 0], [0, 0, 3], [-3, 0, 0], [0, 0, -3]]"),
            6.0 * PI * PI,
        ),
        (
            format!("[[sweep]]\n{ring}\nradius = 1\npoints = [[3, 0, 0], [0, 3, 0], [-3, 0, 0], [0, -3, 0]]"),
            6.0 * PI * PI,
        ),
        (format!("[[sweep]]\n{square}\ntype = 'straight'\npoints = [[0, 0, 0], [4, 0, 0], [4, 0, 3]]"), 7.0),
        (format!("[[sweep]]\n{square}\nsteps = 4\ntype = 'straight'\npoints = [[0, 0, 0], [4, 2, 0]]"), 4.0),
    ] {
        let volume = closed_volume(&load(&table));
        assert!(volume.is_some_and(|volume| (volume / wanted - 1.0).abs() < 5e-3), "{table}\n{volume:?}");
    }
}

#[test]
fn the_camera_flies_at_an_even_speed_however_its_handles_lie() {
    let level = Folder::new().load("a.toml", SAMPLE).unwrap().level;
    assert!(level.cameras().eq(["path"]));
    for second in 0..4 {
        let camera = level.camera_at(0, second.into()).unwrap();
        assert!(
            camera.eye.abs_diff_eq(vec3(2.0 * second as f32, 1.0, 5.0), 1e-4)
                && camera.axes()[2].abs_diff_eq(Vec3::X, 1e-4)
        );
    }
}

#[test]
fn what_is_degenerate_is_left_out_with_its_line_and_mistakes_are_errors() {
    let load = |from: &str, to: &str| Folder::new().load("a.toml", SAMPLE.replace(from, to));
    for (from, to, warning) in [
        (
            "[1, 1, 1, 1]",
            "[1, 1, -1, 1]",
            "a.toml:4:10: this brush is left out: its faces do not enclose a space: it is open",
        ),
        ("[1, 1, 1, 1]", "[1, 1, 1, -1]", "a.toml:4:10: this brush is left out"),
        (", [2, 0, 1]]", "]", "a.toml:6:10: this patch is left out: its first row has 3 points, and another has 2"),
    ] {
        let loaded = load(from, to).unwrap();
        // The room is batched with the brush, and the patch apart from them.
        let count = if warning.contains("patch") { 3 } else { 4 };
        assert!(loaded.warnings[0].contains(warning) && loaded.level.objects().len() == count, "{:?}", loaded.warnings);
    }
    assert_fault(load("[1, 1, 1, 1]", "[1, 1, 1]"), &["a.toml:4:", "four numbers"]);
    assert_fault(load(", [8, 1, 5]", ""), &["a.toml:3:", "4, 7, 10", "this has 3"]);
    assert_fault(load("path = \"tour\"", "path = \"tuor\""), &["a.toml:2:", "unknown curve", "tour"]);
    assert_fault(load("\"+x\"", "\"+y\""), &["a.toml:5:", "unknown wall"]);
    let coil: Vec<_> = (0..9000).map(|index| [index % 2 * 9, index / 2 % 2 * 9, index]).collect();
    assert_fault(
        Folder::new().load("a.toml", format!("format = 1\n[[sweep]]\ntype = 'smooth'\npoints = {coil:?}")),
        &["a.toml:2", "limit"],
    );
}

/// These keys came after scripts.
#[test]
fn a_script_that_has_the_name_of_a_new_table_keeps_it() {
    let folder = Folder::new();
    folder.write("sweep.luau", "--[[ keys\narc = { default = 1 }\n]]\nreturn {}");
    let level =
        "format = 1\n[kinds.lamp]\nbox = {}\nscript = 'sweep.luau'\nsweep = { arc = 90 }\n[[entity]]\nclass = 'lamp'";
    assert_eq!(folder.load("a.toml", level).unwrap().warnings, [""; 0]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, ..seeded() })]

    #[test]
    fn damage_never_panics(bytes in damaged(SAMPLE.into())) {
        check_survives("fuzz.toml", &bytes);
    }
}
