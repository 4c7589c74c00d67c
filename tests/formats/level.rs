use glyphray::glam::{Vec3, vec3};
use glyphray::{Bounds, Camera, Level, LoadError, Loaded, Scene, Sky, Value, View};
use proptest::prelude::*;

use crate::{Folder, assert_fault, check_survives, damaged, framed, quarters, quarters_png, render, seeded};

fn parse(body: &str) -> Result<Loaded, LoadError> {
    glyphray::parse_level(&format!("format = 1\n{body}"), "level.toml")
}

fn level(body: &str) -> Level {
    parse(body).unwrap().level
}

#[track_caller]
fn assert_bounds(level: &Level, min: Vec3, max: Vec3) {
    let bounds = level.bounds().unwrap();
    assert!(bounds.min.abs_diff_eq(min, 1e-5) && bounds.max.abs_diff_eq(max, 1e-5), "{bounds:?}");
}

#[test]
fn a_fault_has_its_line_a_caret_and_the_nearest_key() {
    let message = parse("[[sphere]]\n  raduis = 2\n").unwrap_err().to_string();
    assert_eq!(
        message,
        "level.toml:3:3: unknown key `raduis`; did you mean `radius`?\n  |\n3 |   raduis = 2\n  |   ^^^^^^"
    );
}

#[test]
fn every_kind_of_fault_says_where_and_why() {
    for (body, parts) in [
        ("[[lihgt]]", [":2:3", "did you mean `light`?"]),
        ("[[box]]\nwobble = 1", [":3:1", "expected one of"]),
        ("[[box]]\nsize\u{a0}= 1", [":3:5", "U+00A0"]),
        ("[[box]]\nsize =\u{a0}1", [":3:7", "U+00A0"]),
        ("[[box]]\n\u{a0}\u{a0}size = 1", [":3:1", "U+00A0"]),
        ("[[box]]\nat = [1,\u{3000}2, 3]", [":3:9", "U+3000"]),
        ("[[box]]\nrepeat.count = 999999\n[[box]]\nrepeat.count = 2", [":5:16", "over the limit"]),
        ("[[box]]\nmaterial = 'a\u{a0}b'", [":3:12", "`a<U+00A0>b`"]),
        ("[[box]]\nscatter = [8, 0, 8]", [":3:1", "belongs in `repeat`"]),
        ("[[cube]]", [":2:3", "did you mean `box`?"]),
        ("[[box]]\nfog = 3", [":3:1", "above the first table"]),
        ("[[box]]\norbit = 3", [":3:9", "{ speed = ... }"]),
        ("[[box]]\nsize = [1, 2]", [":3:8", "a list of 3"]),
        ("[[box]]\nsize = [1, -2, 1]", [":3:12", "0 or more"]),
        ("[[box]]\nat = [0, nan, 0]", [":3:10", "a number between"]),
        ("[[box]]\ncolor = \"#12\"", [":3:9", "a colour"]),
        ("[materials.stone]\n[[box]]\nmaterial = \"stoen\"", [":4:12", "did you mean `stone`?"]),
        ("[[light]]\nintensity = 2", [":2:1", "needs `at`"]),
        ("[[box]]\nat = [1, 2", [":3:", "]"]),
        (
            "[materials.a]\ntexture = { rows = [\"aa\", \"a\"], palette = { a = \"#fff\" } }",
            [":3:27", "the first has 2"],
        ),
        ("[materials.a]\ntexture = \"gone.png\"", [":3:11", "no such file"]),
        ("[materials.a]\nmaps.normal = \"gone.png\"", [":3:15", "no such file"]),
        ("[materials.a]\nmaps.normals = \"a.png\"", [":3:6", "did you mean `normal`?"]),
        ("[materials.a]\nior = 0.9", [":3:7", "from 1 to 100"]),
        ("[materials.a]\nhighlight = 0.1\nmetallic = 1", [":3:13", "`specular` in place of `highlight`"]),
        ("[[mesh]]\nvertices = [[0, 0, 0]]\nfaces = [[0, 0, 1]]", [":4:17", "no such vertex"]),
        ("[[box]]\nrepeat = { count = 99999999999 }", [":3:20", "over the limit"]),
        ("[[model]]\nfile = \"level.toml\"", [":3:8", "level.toml"]),
    ] {
        assert_fault(parse(body), &parts);
    }
    assert_fault(glyphray::parse_level("[[box]]", "a.toml"), &["format = 1"]);
    assert_fault(glyphray::parse_level("format = 2\nnovelty = 1", "a.toml"), &["reads format 1, not 2"]);
}

#[test]
fn text_from_the_file_stays_text_in_an_error() {
    let message = parse("\"\\u001b]0;owned\\u0007\" = 1 # \u{9b}2J").unwrap_err().to_string();
    assert!(message.contains("owned") && !message.replace('\n', "").contains(char::is_control), "{message:?}");
}

#[test]
fn objects_are_sized_then_turned_then_placed_then_copied() {
    assert_bounds(
        &level("[[box]]\nsize = [2, 4, 6]\nrotate = [0, 90, 0]\nat = [1, 0, 0]"),
        vec3(-2.0, -2.0, -1.0),
        vec3(4.0, 2.0, 1.0),
    );
    assert_bounds(
        &level("[[sphere]]\nradius = 1\nat = [3, 0, 0]\nrepeat = { count = 2, turn = 90 }"),
        vec3(-1.0, -1.0, -4.0),
        vec3(4.0, 1.0, 1.0),
    );
    assert_bounds(
        &level("up = \"z\"\n[[disc]]\nradius = 1\nrepeat = { count = 3, step = [0, 0, 1] }"),
        vec3(-1.0, -1.0, 0.0),
        vec3(1.0, 1.0, 2.0),
    );
    assert_eq!(level("").bounds(), None::<Bounds>);
}

#[test]
fn scattered_copies_fill_their_box_and_stand_where_they_always_have() {
    let places = |repeat: &str| {
        let level = level(&format!("[[box]]\nat = [100, 1, 0]\nrepeat = {{ count = 400, {repeat} }}"));
        Vec::from_iter(level.objects().map(|object| object.transform))
    };
    let copies = places("scatter = [20, 0, 10]");
    let corners = copies.iter().map(|copy| Vec3::from(copy.translation));
    let [min, max] = [Vec3::min, Vec3::max].map(|pick| corners.clone().reduce(pick).unwrap());
    assert!(min.abs_diff_eq(vec3(90.0, 1.0, -5.0), 0.3) && max.abs_diff_eq(vec3(110.0, 1.0, 5.0), 0.3), "{min} {max}");
    // Each is upright, and together they face every way.
    assert!(copies.iter().all(|copy| copy.y_axis.y > 0.9999));
    assert!(copies.iter().map(|copy| Vec3::from(copy.x_axis)).sum::<Vec3>().length() < 60.0);
    assert!(
        Vec3::from(copies[7].translation).abs_diff_eq(vec3(109.611, 1.0, 3.979), 1e-3),
        "{}",
        copies[7].translation
    );
    assert_ne!(copies, places("scatter = [20, 0, 10], seed = 1"));
    let warnings = parse("[[box]]\nrepeat = { count = 2, seed = 1 }").unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("without `scatter`")), "{warnings:?}");
}

#[test]
fn a_moving_thing_is_where_a_still_one_would_be_put() {
    let camera = Camera::new(vec3(1.0, 3.0, 8.0), Vec3::ZERO);
    let at_time = |body: &str, time| {
        let mut scene = Scene::new();
        level(body).add_to(&mut scene, camera, time);
        render(&scene, View::new(camera).with_show(glyphray::Show::Normals), 24)
    };
    let moving = "[[box]]\nsize = [2, 1, 1]\nat = [2, 0, 0]\nspin = 45\nswing = { by = [0, 1, 0], period = 4 }\norbit = { speed = 90 }";
    assert_eq!(at_time(moving, 1.0), at_time("[[box]]\nsize = [2, 1, 1]\nat = [0, 1, -2]\nrotate = [0, 135, 0]", 0.0));
    assert_ne!(at_time(moving, 1.0), at_time(moving, 0.0));
}

#[test]
fn textures_come_from_text_or_from_files_and_models_are_placed() {
    let wall = "[[mesh]]\nvertices = [[-1, 1, 0], [1, 1, 0], [1, -1, 0], [-1, -1, 0]]\nuvs = [[0, 0], [1, 0], [1, 1], [0, 1]]\nfaces = [[0, 1, 2, 3]]";
    let rows = "material.texture = { rows = [\"rg\", \"b.\"], palette = { r = \"#f00\", g = \"#00ff00\", b = \"#0000ffff\" } }";
    assert_eq!(quarters(level(&format!("{wall}\n{rows}"))), "rgbs");

    let folder = Folder::new();
    folder.write("art/a.png", quarters_png());
    folder.write("tile.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
    let model = "[[model]]\nfile = \"tile.obj\"\nscale = 0.9\nat = [0, -0.9, 0.01]\ncolor = [1, 0, 0]";
    let loaded =
        folder.load("a.toml", format!("format = 1\n{wall}\nmaterial.texture = \"art/a.png\"\n{model}")).unwrap();
    assert_eq!((loaded.files.len(), quarters(loaded.level).as_str()), (3, "rgbr"));

    let sky =
        ["right", "left", "up", "down", "back", "front"].map(|face| format!("sky.{face} = \"art/a.png\"\n")).concat();
    assert!(matches!(
        folder.load("a.toml", format!("format = 1\n{sky}")).unwrap().level.environment.sky,
        Sky::Pictures(_)
    ));
}

#[test]
fn entities_keep_their_keys() {
    let entities = level("[[entity]]\nclass = \"door\"\nkeys = [1, 2.5, \"red\"]\nlock.open = false").entities;
    assert_eq!((entities.len(), entities[0].class.as_str(), entities[0].properties.len()), (1, "door", 2));
    assert_eq!(
        entities[0].properties["keys"],
        Value::List(vec![Value::Integer(1), Value::Float(2.5), Value::Text("red".into())])
    );
    assert_eq!(entities[0].properties["lock"], Value::Table([("open".into(), Value::Bool(false))].into()));
}

#[test]
fn a_level_without_an_eye_is_framed_with_room_for_what_moves() {
    let level = level("[camera]\norbit = 20\n[[box]]\nswing = { by = [4, 0, 0], period = 4 }");
    let camera = level.framing(1.0);
    for end in [Vec3::X * 4.5, Vec3::X * -4.5] {
        assert!((end - camera.eye).angle_between(camera.look_at - camera.eye).to_degrees() < camera.fov / 2.0);
    }
    assert_eq!(level.orbit, 20.0);
}

#[test]
fn a_level_with_no_lights_is_lit_all_the_same() {
    assert!(framed(&level("[[sphere]]")).pixel(14, 14)[0] > 180);
}

#[test]
fn our_scenes_and_the_manuals_examples_load() {
    let paths = ["scenes", "scenes/lighthouse"].into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    for path in paths.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "toml"))
    {
        // The parlour stands still, so that a traced view of it is refined. The forest does, since only what stands still has impostors.
        let moves = !path.ends_with("parlour.toml") && !path.ends_with("forest.toml");
        let loaded = glyphray::load(path).unwrap();
        assert!(loaded.warnings.is_empty() && loaded.level.is_animated() == moves);
    }
    for page in ["README.md", "docs/levels.md", "docs/pixel-art.md", "docs/walker.md"] {
        for example in std::fs::read_to_string(page).unwrap().split("```toml").skip(1) {
            parse(&example.split("```").next().unwrap().replace("format = 1", "")).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_never_panics(bytes in damaged(include_bytes!("../../scenes/gallery.toml").into())) {
        check_survives("fuzz.toml", &bytes);
    }
}

#[test]
fn a_loader_reads_a_model_again_only_when_it_changes() {
    let (folder, mut loader) = (tempfile::tempdir().unwrap(), glyphray::Loader::new());
    let (model, text) = (folder.path().join("a.obj"), "format = 1\n[[model]]\nfile = 'a.obj'");
    let mut load = || loader.parse_level(text, folder.path().join("a.toml"));
    assert_eq!(load().unwrap_err().offset(), text.find('\''));

    std::fs::write(&model, "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let [first, second] = [load().unwrap(), load().unwrap()];
    assert_eq!((first.warnings.len(), second.warnings.len(), &second.files), (1, 0, &first.files));
    assert_eq!(second.level.object(0).map(|object| object.id as usize), text.find("[[model"));
    std::fs::write(&model, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n").unwrap();
    assert_eq!(load().unwrap().level.triangle_count(), 2);
}

#[test]
fn a_key_that_is_like_none_is_told_the_nearest_and_then_all_the_rest() {
    let message = parse("[[words]]\ntext = 'ACME'").unwrap_err().to_string();
    let listed: Vec<_> = message.lines().next().unwrap().split('`').skip(3).step_by(2).collect();
    assert!(listed[0] == "sounds" && listed[1..].is_sorted() && listed.len() > 24, "{message}");
    assert!(["box", "format", "up", "sky", "entity"].iter().all(|key| listed.contains(key)), "{message}");
}

#[test]
fn the_skys_alpha_is_the_pictures_and_one_that_nothing_uses_is_warned_of() {
    let ball = "[[sphere]]\nmaterial = { color = '#f00', unlit = true }";
    for (sky, corner) in [("#0000", [0; 4]), ("#0000ff80", [0, 0, 255, 128]), ("#00f", [0, 0, 255, 255])] {
        let picture = framed(&level(&format!("sky.color = '{sky}'\n{ball}")));
        assert_eq!([picture.pixel(0, 0), picture.pixel(16, 16)], [corner, [255, 0, 0, 255]]);
    }
    let warnings = parse("[[light]]\nat = [0, 1, 0]\ncolor = '#ffffff88'").unwrap().warnings;
    assert!(
        matches!(&warnings[..], [one] if one.starts_with("level.toml:4:9") && one.contains("alpha")),
        "{warnings:?}"
    );
}

#[test]
fn what_is_too_far_off_to_trace_is_a_fault() {
    assert_fault(parse("[[box]]\nrepeat = { count = 1000, step = [1e18, 0, 0] }"), &["level.toml:3:10", "±4e18"]);
}

#[test]
fn lights_and_art_share_a_name_with_each_other_and_with_one_object() {
    let flame = "[[flame]]\nname = 'torch'\nat = [1, 2, 3]\n";
    let light = "[[light]]\nname = 'torch'\nat = [4, 5, 6]\n";
    let sun = "[[sun]]\nname = 'torch'\ntoward = [0, 1, 0]\n";
    let object = "[[box]]\nname = 'torch'\nat = [7, 8, 9]\n";
    let torch = |body: String| level(&body).names["torch"].clone();
    assert_eq!(torch(format!("{sun}{flame}{light}")).at, vec3(1.0, 2.0, 3.0));
    assert_eq!(torch(format!("{light}{flame}")).at, vec3(4.0, 5.0, 6.0));
    assert!(torch(format!("{light}{flame}")).objects.is_empty());
    let with_object = torch(format!("{flame}{light}{object}"));
    assert_eq!((with_object.objects, with_object.at), (0..1, vec3(7.0, 8.0, 9.0)));

    assert_fault(parse(&format!("{object}{light}{object}")), &["another object is called `torch`"]);
    assert_fault(parse(&format!("{light}[[box]]\nshows.portal = 'torch'")), &["unknown object `torch`"]);
}
