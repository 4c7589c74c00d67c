//! Inputs that are small on disk, and could take any time or memory.

use serde_json::json;
use tempfile::TempDir;

use crate::offscreen::{folder, quietly, shell, warnings, write};
use crate::rigged::Glb;

/// What a command prints. It is killed at 600 MB, or at many times the processor's time that it should need.
fn within_means(folder: &TempDir, arguments: &str) -> String {
    let output = shell(folder, &format!("ulimit -d 600000 -t 60; exec $0 {arguments} 2>&1")).output().unwrap();
    assert!(output.status.code().is_some(), "{}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn materials_share_an_atlas_and_its_mask() {
    let folder = folder();
    for name in ["atlas.png", "mask.png"] {
        let mut bytes = Vec::new();
        glyphray::write_png(&mut bytes, &glyphray::Picture::from_fn(1024, 1024, |x, _| [x as u8; 4])).unwrap();
        write(&folder, name, bytes);
    }
    let faces: String = (0..400).map(|index| format!("usemtl m{index}\nf 1/1 2/1 3/1\n")).collect();
    write(&folder, "a.obj", format!("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n{faces}"));
    for mask in ["atlas.png", "mask.png"] {
        let material = |index| format!("newmtl m{index}\nmap_Kd atlas.png\nmap_d {mask}\n");
        write(&folder, "a.mtl", (0..400).map(material).collect::<String>());
        assert!(within_means(&folder, "info --json a.obj").contains("\"triangles\": 400"));
    }
}

#[test]
fn a_clip_for_each_object_is_not_quadratic() {
    const COUNT: usize = 20_000;
    let mut glb = Glb { json: json!({ "asset": { "version": "2.0" } }), binary: Vec::new() };
    let corners = glb.add("VEC3", [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    let sampler = json!({ "input": glb.add("SCALAR", [0.0, 1.0]), "output": glb.add("VEC3", [1.0; 6]) });
    let channel = |node| json!({ "sampler": 0, "target": { "node": node, "path": "scale" } });
    glb.json["meshes"] = json!([{ "primitives": [{ "attributes": { "POSITION": corners } }] }]);
    glb.json["nodes"] =
        (0..COUNT).map(|node| json!({ "mesh": 0, "translation": [node % 100, node / 100, 0] })).collect();
    glb.json["animations"] =
        (0..COUNT).map(|node| json!({ "samplers": [sampler], "channels": [channel(node)] })).collect();
    let folder = folder();
    write(&folder, "a.glb", glb.bytes());
    let text = quietly(&mut shell(&folder, "ulimit -t 60; exec $0 render a.glb --size 8x4 --colors none"));
    assert_eq!(text.lines().count(), 4);
}

#[test]
fn a_face_whose_thousands_of_sides_cross_is_not_quadratic() {
    let mut random = fastrand::Rng::with_seed(1);
    let corners: String = (0..20_000).map(|_| format!("v {} {} 0\n", random.f32(), random.f32())).collect();
    let face = format!("f {}\n", (1..=20_000).map(|index| format!("{index} ")).collect::<String>());
    let folder = folder();
    write(&folder, "a.obj", corners + &face.repeat(80));
    assert!(within_means(&folder, "info --json a.obj").contains("\"triangles\": 1599840"));
}

#[test]
fn what_would_take_gigabytes_is_refused() {
    let folder = folder();
    for (level, cause) in [
        ("[[smoke]]\nat = [0, 0, 0]\ncount = 10000\nrepeat = { count = 1000, step = [1, 0, 0] }".to_owned(), "1000000"),
        (format!("[[entity]]\nclass = 'x'\nv = [{}]", "0,".repeat(30_000_000)), "limit of 16 million"),
    ] {
        write(&folder, "a.toml", format!("format = 1\n{level}"));
        let message = within_means(&folder, "info a.toml");
        assert!(message.starts_with("error: a.toml") && message.contains(cause), "{message}");
    }
}

/// Some drivers end a kernel's loops early. Each scene is red in its middle, and rays there meet very many things.
#[test]
fn a_deep_pile_is_drawn_or_the_driver_is_named() {
    let folder = folder();
    let start = "format = 1\ncamera.eye = [0, 0, 5]\nsky.color = '#004'\n";
    let red = "material = { color = '#f00', unlit = true }";
    let holes = "{ texture = { rows = ['a...', '....', '....', '....'], palette = { a = '#0f0' } }, unlit = true }";
    let layers = |count| {
        format!(
            "[[box]]\nat = [0, 0, -2]\nsize = [3, 3, 0.1]\n{red}\n\
             [[box]]\nsize = [3, 3, 0]\nmaterial = {holes}\nrepeat = {{ count = {count}, step = [0, 0, 0.00003] }}"
        )
    };
    write(&folder, "same.obj", format!("v -9 -9 0\nv 9 -9 0\nv 0 9 0\n{}", "f 1 2 3\n".repeat(100_000)));
    for (level, may_warn) in [
        (format!("[[model]]\nfile = 'same.obj'\n{red}"), false),
        ("[[smoke]]\nat = [0, -0.5, 0]\nrise = [0, 1, 0]\ncount = 10000\ncolor = '#f00'".to_owned(), false),
        (layers(3000), false),
        (layers(30_000), true),
    ] {
        write(&folder, "a.toml", format!("{start}{level}"));
        let warning = warnings(&folder, "render a.toml --pixels 32x32 --samples 1 -o a.png");
        let picture = glyphray::load_picture(folder.path().join("a.png")).unwrap();
        let is_right = picture.pixel(16, 16)[0] > 200 && !picture.pixels().contains(&[0, 0, 0, 255]);
        let names_driver = warning.contains("the driver, ") && warning.contains("Mesa");
        assert!(is_right && warning.is_empty() || may_warn && names_driver, "{level}\n{warning}");
    }
}
