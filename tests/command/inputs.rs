//! What the command does with an input, beyond loading it.

use glyphray::glam::DVec3;
use serde_json::json;

use crate::offscreen::{command, folder, picture, write};
use crate::rigged::Glb;

#[test]
fn info_lists_every_warning() {
    let folder = folder();
    let faces: String = (0..74).map(|index| format!("usemtl m{index}\nf 1/1 2/1 3/1\n")).collect();
    write(&folder, "a.obj", format!("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n{faces}"));
    write(&folder, "a.mtl", (0..74).map(|index| format!("newmtl m{index}\nmap_Kd {index}.png\n")).collect::<String>());
    let brush = |index| crate::brushes::brush([index * 9; 3], [index * 9 + 8; 3], &format!("t{index} 0 0 0 1 1"));
    write(&folder, "a.map", crate::brushes::entity("classname=worldspawn", &Vec::from_iter((0..74).map(brush))));
    for name in ["a.obj", "a.map"] {
        let output = command(&folder, &format!("info --json {name}")).output().unwrap();
        let facts: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(facts["warnings"].as_array().map(Vec::len), Some(74), "{name}");
        assert!(String::from_utf8_lossy(&output.stderr).lines().count() <= 4);
    }
}

#[test]
#[cfg(unix)]
fn an_input_may_be_a_pipe() {
    use crate::offscreen::{quietly, shell};
    let folder = folder();
    write(&folder, "a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    assert_eq!(quietly(&mut shell(&folder, "$0 info <(cat a.obj)")), quietly(&mut command(&folder, "info a.obj")));
    let output = shell(&folder, "mkfifo idle && $0 info idle").output().unwrap();
    assert_eq!(output.stderr, b"error: idle: nothing writes to this pipe\n");
}

/// A spike of a tenth of a unit at `place`, as the names and the bytes of files.
fn spikes(place: DVec3) -> [(&'static str, Vec<u8>); 5] {
    let own = [[0.0, 0.0, 0.0], [0.0625, 0.0, 0.0], [0.0, 0.0, 0.0625], [0.015625, 0.09375, 0.03125]].map(DVec3::from);
    let corners = [0, 3, 1, 1, 3, 2, 2, 3, 0].map(|index| own[index]);
    let lines = |start: &str, points: &[DVec3]| -> String {
        points.iter().map(|&point| point + place).map(|DVec3 { x, y, z }| format!("{start}{x} {y} {z}\n")).collect()
    };
    let facet =
        |three: &[DVec3]| format!("facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n", lines("vertex ", three));
    let header = "ply\nformat ascii 1.0\nelement vertex 9\nproperty float x\nproperty float y\nproperty float z\n\
        element face 3\nproperty list uchar int vertex_indices\nend_header\n";
    let mesh = format!(
        "[[mesh]]\nvertices = {:?}\nfaces = [[0, 1, 2], [3, 4, 5], [6, 7, 8]]\n",
        corners.map(|corner| (corner + place).to_array())
    );
    let mut glb = Glb { json: json!({ "asset": { "version": "2.0" } }), binary: Vec::new() };
    let positions = glb.add("VEC3", corners.iter().flat_map(|corner| corner.as_vec3().to_array()));
    glb.json["meshes"] = json!([{ "primitives": [{ "attributes": { "POSITION": positions } }] }]);
    glb.json["nodes"] =
        [0.0, 0.078125].map(|x| json!({ "mesh": 0, "translation": (place + DVec3::X * x).to_array() })).into();
    [
        ("a.obj", format!("{}f 1 2 3\nf 4 5 6\nf 7 8 9\n", lines("v ", &corners)).into()),
        ("a.stl", format!("solid\n{}endsolid", corners.chunks(3).map(facet).collect::<String>()).into()),
        ("a.ply", format!("{header}{}3 0 1 2\n3 3 4 5\n3 6 7 8\n", lines("", &corners)).into()),
        ("a.glb", glb.bytes()),
        ("a.toml", format!("format = 1\n{mesh}[[sphere]]\nat = {:?}\nradius = 0.02", (place + 0.07).to_array()).into()),
    ]
}

#[test]
fn a_model_at_survey_coordinates_looks_as_it_does_at_the_origin() {
    let (folder, far) = (folder(), DVec3::new(500_000.0, 300.0, 5_400_000.0));
    for ((name, near_bytes), (_, far_bytes)) in spikes(DVec3::ZERO).into_iter().zip(spikes(far)) {
        for eye in [None, Some(DVec3::new(0.2, 0.15, 0.3))] {
            let [near, far] = [(&near_bytes, DVec3::ZERO), (&far_bytes, far)].map(|(bytes, place)| {
                write(&folder, name, bytes);
                let eye = eye.map(|eye| eye + place).map(|DVec3 { x, y, z }| format!(" --eye {x},{y},{z}"));
                picture(&folder, &format!("{name} --pixels 64x64 --samples 1 --up y{}", eye.unwrap_or_default()))
            });
            let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 3);
            let count = near.pixels().iter().zip(far.pixels()).filter(differs).count();
            assert!(count < 20, "{count} pixels of {name} differ from {eye:?}");
        }
    }
}
