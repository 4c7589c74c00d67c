use glyphray::Picture;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{count, is_red, is_there, models};
use crate::offscreen::{command, failure, picture, quietly, warnings, write};
use crate::rigged::Glb;

/// From the front, with 20 pixels to a unit and the origin in the middle.
fn front(folder: &TempDir, arguments: &str) -> Picture {
    let camera = "--eye 0,0,3 --look-at 0,0,0 --fov 90 --camera-orthographic";
    picture(folder, &format!("{arguments} {camera} --pixels 120x120 --background transparent"))
}

#[test]
fn the_backs_of_faces_are_red() {
    let folder = models();
    let red =
        ["cube.obj", "flipped.obj"].map(|name| count(&front(&folder, &format!("{name} --show backfaces")), is_red));
    assert_eq!(red, [0, 40 * 40]);
    let in_text =
        |name| quietly(&mut command(&folder, &format!("render {name} --show backfaces --size 40x12 --colors none")));
    assert!(!in_text("cube.obj").contains('@') && in_text("flipped.obj").contains("@@@@@"));
}

#[test]
fn open_edges_are_drawn_and_no_others() {
    let folder = models();
    assert_eq!(count(&front(&folder, "cube.obj --show boundaries"), is_red), 0);
    let open = front(&folder, "open.obj --show boundaries --samples 1");
    assert!([(60, 40), (60, 79), (40, 60), (79, 60)].iter().all(|&(x, y)| is_red(open.pixel(x, y))));
    write(&folder, "blue.obj", "v -1 -1 0 0 0 1\nv 1 -1 0 0 0 1\nv 0 1 0 0 0 1\nf 1 2 3");
    assert!(count(&front(&folder, "blue.obj --show boundaries"), is_red) > 100);
    assert!(!is_red(open.pixel(60, 60)) && !is_red(open.pixel(60, 43)));
}

#[test]
fn edges_follow_the_sides_of_triangles() {
    let folder = models();
    let (plain, edged) = (front(&folder, "cube.obj"), front(&folder, "cube.obj --edges"));
    let is_darker = |(x, y)| u32::from(edged.pixel(x, y)[1]) + 30 < plain.pixel(x, y)[1].into();
    assert!(is_darker((50, 50)) != is_darker((50, 69)), "one diagonal is drawn");
    assert!(!is_darker((60, 46)) && !is_darker((46, 60)));
}

#[test]
fn a_section_takes_a_side_away_and_caps_what_is_solid() {
    let folder = models();
    let cut = front(&folder, "cube.obj --section +x=0.5");
    assert_eq!((count(&cut, is_there), is_there(cut.pixel(69, 60))), (30 * 40, true));
    assert!(is_there(front(&folder, "cube.obj --section -x=0.5").pixel(75, 60)));

    // A ring is solid only between its walls.
    let hole = super::cuboid("hole", [0.5; 3], [-0.5; 3], &super::FACES);
    write(&folder, "hollow.obj", super::cuboid("outside", [-1.0; 3], [1.0; 3], &super::FACES) + &hole);
    let is_cap = |[red, _, blue, alpha]: [u8; 4]| alpha > 200 && red / 2 > blue;
    assert_eq!(count(&front(&folder, "hollow.obj --section z --samples 1"), is_cap), 40 * 40 - 20 * 20);
}

#[test]
fn materials_and_texture_coordinates_have_colours_of_their_own() {
    let folder = models();
    write(&folder, "two.mtl", "newmtl a\nKd 1 1 1\nnewmtl b\nKd 1 1 1");
    let corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1";
    write(&folder, "two.obj", format!("{corners}\nusemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 1/1 3/3 4/4"));
    let (tinted, checked) = (front(&folder, "two.obj --show materials"), front(&folder, "two.obj --show uv"));
    assert!((0..3).any(|channel| tinted.pixel(45, 45)[channel].abs_diff(tinted.pixel(75, 75)[channel]) > 50));
    // Red grows with u and green with v, on checks of one shade.
    let [low, right, top] = [(42, 77), (72, 77), (42, 47)].map(|(x, y)| checked.pixel(x, y));
    assert!(right[0] > low[0] + 40 && right[1] == low[1] && top[1] > low[1] + 40, "{low:?} {right:?} {top:?}");
}

#[test]
fn a_node_is_hidden_or_isolated_by_its_name() {
    let folder = models();
    let areas =
        ["", " --hide lid", " --isolate lid"].map(|flag| count(&front(&folder, &format!("pair.obj{flag}")), is_there));
    assert_eq!(areas, [1700, 1600, 100]);
    let nodes = json!([{ "name": "twin", "mesh": 0 }, { "name": "twin", "mesh": 0, "translation": [2, 0, 0] }]);
    let mut glb = Glb::worm();
    (glb.json["nodes"], glb.json["scenes"], glb.json["animations"], glb.json["skins"]) =
        (nodes, json!([{ "nodes": [0, 1] }]), json!([]), json!([]));
    write(&folder, "twins.glb", glb.bytes());
    let [both, first, none] = ["", " --hide twin#2", " --hide twin"]
        .map(|flag| count(&front(&folder, &format!("twins.glb{flag}")), is_there));
    assert!(first > 0 && first < both && none == 0, "{both} {first} {none}");
    assert!(failure(&folder, "render pair.obj --hide lidd").contains("lid"));
}

#[test]
fn a_grid_is_under_the_model_and_the_axes_are_in_a_corner() {
    let folder = models();
    let shot = |flags| {
        picture(
            &folder,
            &format!("cube.obj --view top --pixels 200x200 --camera-zoom-factor 0.5 --background transparent{flags}"),
        )
    };
    let [plain, gridded, with_axes] = ["", " --grid", " --axis"].map(shot);
    assert!(count(&gridded, |pixel| pixel[3] > 0) > count(&plain, is_there) + 2000);
    assert_eq!(gridded.pixel(100, 100), plain.pixel(100, 100));
    assert!(count(&plain, is_red) == 0 && count(&with_axes, is_red) > 5);
}

#[test]
fn lines_are_shown() {
    let folder = models();
    write(&folder, "wire.obj", "v -1 0 0\nv 1 0 0\nv 1 1 0\nl 1 2 3");
    let wire = front(&folder, "wire.obj");
    assert!(
        is_there(wire.pixel(60, 60)) && is_there(wire.pixel(80, 50)) && (40..200).contains(&count(&wire, is_there))
    );
}

#[test]
fn info_measures_a_model_and_leaves_out_what_it_cannot_have() {
    let folder = models();
    let all: Value =
        serde_json::from_str(&quietly(&mut command(&folder, "info pair.obj flipped.obj open.obj --json"))).unwrap();
    let keys = ["file", "vertices", "area", "volume", "shells", "open_edges", "flipped_triangles"];
    let facts = Value::from_iter((0..3).map(|index| Value::from_iter(keys.map(|key| all[index][key].clone()))));
    let wanted = json!([
        ["pair.obj", 16, 25.5, 8.125, 2, 0, 0],
        ["flipped.obj", 8, 24.0, 8.0, 1, 0, 2],
        ["open.obj", 8, 20.0, null, 1, 4, 0]
    ]);
    assert_eq!(facts, wanted);
    assert_eq!(all[0]["nodes"][1], json!({ "name": "lid", "parent": null, "triangles": 12 }));
    let text = quietly(&mut command(&folder, "info pair.obj"));
    assert!(text.contains("lid (12 triangles)") && !text.contains("triggers") && !text.contains("entities"), "{text}");
}

#[test]
fn a_flag_that_can_do_nothing_says_so() {
    let folder = models();
    assert!(warnings(&folder, "render cube.obj --section z=7 -o a.png").contains("it goes from -1 to 1"));
    assert!(warnings(&folder, "render cube.obj --show uv -o a.png").contains("--show uv does nothing for cube.obj"));
    assert!(
        warnings(&folder, "render a.png --grid --view top -o b.png").contains("--view, --grid do nothing for a.png")
    );
    assert!(
        warnings(&folder, "render cube.obj --background transparent -o a.gif").contains("does nothing for this output")
    );
}
