use glyphray::glam::{Vec3, vec3};
use glyphray::{Bounds, Level, Up, Value};
use proptest::prelude::*;

use crate::brushes::{brush, entity};
use crate::{Folder, assert_fault, check_survives, damaged, quarters_from_above, quarters_png, seeded};

/// A slab whose top is the square that `quarters` sees.
fn slab(rest: &str) -> String {
    brush([-1, -1, -1], [1, 1, 0], rest)
}

fn load(brushes: &[String], others: &str) -> Level {
    let folder = Folder::new();
    for name in ["textures/Base/TILE.png", "textures/{grate.png", "textures/#lava.png"] {
        folder.write(name, quarters_png());
    }
    folder.load("maps/a.map", entity("classname=worldspawn", brushes) + others).unwrap().level
}

fn sample() -> String {
    [
        entity("classname=worldspawn;wad=C:\\wads\\;_sunlight=90", &[brush([0; 3], [64, 32, 16], "rock 0 0 0 1 1")]),
        entity("classname=light_torch;origin=8 8 40;light=200;delay=2;mangle=0 -90 0", &[]),
        entity(
            "classname=func_door;message=say \\\"when\\\";angle=-1",
            &[brush([0, 0, 16], [8, 8, 48], "\"old door\" [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1 0 0 0")],
        ),
    ]
    .concat()
}

#[test]
fn brushes_lights_and_entities_are_read() {
    let loaded = Folder::new().load("a.map", sample()).unwrap();
    let level = &loaded.level;
    assert_eq!((level.up(), level.triangle_count()), (Up::Z, 24));
    assert_eq!(level.bounds(), Some(Bounds { min: Vec3::ZERO, max: vec3(64.0, 32.0, 48.0) }));
    assert_eq!(level.lights().filter_map(|light| light.position()).collect::<Vec<_>>(), [vec3(8.0, 8.0, 40.0)]);
    assert!(matches!(&loaded.warnings[..], [warning] if warning.contains("`rock` or 1 more")), "{:?}", loaded.warnings);

    let door = &level.entities[2];
    assert_eq!((door.class.as_str(), door.line), ("func_door", Some(25)));
    assert_eq!(door.properties["message"], Value::Text("say \"when\"".to_owned()));
    assert_eq!(level.names[door.properties["model"].as_text().unwrap()].at, vec3(4.0, 4.0, 32.0));
}

#[test]
fn textures_lie_as_an_editor_shows_them_in_both_layouts() {
    for (rest, wanted) in [
        ("base/tile 4 4 0 0.25 0.25", "rgbs"),
        ("base/tile 0 4 0 0.25 0.25", "grsb"),
        ("base/tile 4 4 0 0.25 -0.25", "bsrg"),
        ("base/tile 4 4 90 0.25 0.25", "gsrb"),
        ("{grate [ 1 0 0 4 ] [ 0 -1 0 4 ] 77 0.25 0.25", "rgbs"),
        ("*lava [ 0 1 0 4 ] [ 1 0 0 4 ] 0 0.25 0.25", "gsrb"),
    ] {
        // Its other faces are out of the way, so that the sky shows through the top's hole.
        let top_only = slab("skip 0 0 0 1 1").replace("( 2 1 0 ) skip 0 0 0 1 1", &format!("( 2 1 0 ) {rest}"));
        assert_eq!(quarters_from_above(load(&[top_only], "")), wanted, "{rest}");
    }
}

#[test]
fn special_brushes_are_seen_and_touched_as_in_quake() {
    for (class, texture, wanted) in [
        ("func_wall", "rock", [true, true, true]),
        ("func_illusionary", "rock", [true, false, true]),
        ("func_detail", "common/CLIP", [false, true, false]),
        ("func_group", "sky4", [false, true, false]),
        ("func_detail", "*water", [true, false, false]),
        ("trigger_once", "rock", [false, false, false]),
    ] {
        let level = load(
            &[slab("hint 0 0 0 1 1")],
            &entity(&format!("classname={class}"), &[slab(&format!("{texture} 0 0 0 1 1"))]),
        );
        let found: Vec<_> =
            level.objects().map(|object| [object.is_visible, object.is_solid, object.casts_shadows]).collect();
        assert_eq!(found, [wanted], "{class} {texture}");
    }
}

#[test]
fn of_two_faces_in_one_plane_the_later_shows_and_buried_ones_are_gone() {
    let (red, blue) = (slab("base/tile 2 2 0 99 99"), brush([0, -3, -2], [3, 3, 0], "base/tile -6 -2 0 99 99"));
    assert_eq!(quarters_from_above(load(&[red.clone(), blue.clone()], "")), "rbrb");
    assert_eq!(quarters_from_above(load(&[blue, red.clone()], "")), "rrrr");
    assert_eq!(load(&[red, brush([-9; 3], [9; 3], "rock 0 0 0 1 1")], "").triangle_count(), 12);
}

#[test]
fn a_layer_that_is_not_for_export_is_left_out() {
    let layer = entity(
        "classname=func_group;_tb_type=_tb_layer;_tb_id=7;_tb_layer_omit_from_export=1",
        &[brush([4; 3], [8; 3], "a 0 0 0 1 1")],
    );
    let level = load(&[slab("a 0 0 0 1 1")], &(layer + &entity("classname=light;origin=0 0 9;_tb_layer=7", &[])));
    assert_eq!((level.triangle_count(), level.lights().len()), (12, 0));
}

#[test]
fn a_wall_that_is_only_for_deathmatch_is_an_entity_without_brushes() {
    let wall =
        |flags| entity(&format!("classname=func_wall;spawnflags={flags}"), &[brush([4; 3], [8; 3], "a 0 0 0 1 1")]);
    let level = load(&[slab("a 0 0 0 1 1")], &(wall(1792) + &wall(2048)));
    assert_eq!((level.triangle_count(), level.entities.len(), level.names.len()), (24, 3, 1));
}

#[test]
fn faults_name_their_place() {
    let load = |text: &str| Folder::new().load("a.map", text);
    assert_fault(load(&sample().replacen("( 0 1 0 )", "( 0 1 )", 1)), &["a.map:8:17", "expected a number, not `)`"]);
    assert_fault(load(&sample().replacen("( 0 1 0 )", "( 0 1e30 0 )", 1)), &["a.map:8", "up to"]);
    assert_fault(load(sample().trim_end().trim_end_matches('}')), &["cut short"]);
    assert_fault(load(&sample().replace("worldspawn", "world")), &["a.map", "worldspawn"]);
    let open = load(&sample().replacen("( 0 0 0 )", "// ", 1)).unwrap();
    assert!(open.warnings[0].contains("a.map:9: this brush's faces do not enclose"), "{:?}", open.warnings);
}

/// Two by two pixels of Quake's red, green, blue and black, or a hole.
fn wad(name: &str) -> Vec<u8> {
    let numbers = |all: &[u32]| Vec::from_iter(all.iter().flat_map(|number| number.to_le_bytes()));
    let name: Vec<_> = name.bytes().chain([0; 16]).take(16).collect();
    let texture = [name.clone(), numbers(&[2, 2, 40, 44, 44, 44]), vec![251, 1, 208, 255]].concat();
    [b"WAD2".to_vec(), numbers(&[1, 56]), texture, numbers(&[12, 44, 44, b'D'.into()]), name].concat()
}

#[test]
fn a_wad_is_found_beside_the_map_whatever_path_names_it() {
    let look = |file: &str, named: &str, texture: &str, palette: Option<&str>| {
        let folder = Folder::new();
        folder.write(file, wad(&texture.to_uppercase()));
        let mut colors = [[0; 3]; 256];
        (colors[251], colors[1], colors[208]) = ([0, 0, 255], [255, 0, 0], [0, 255, 0]);
        palette.map(|name| folder.write(name, colors.as_flattened()));
        let map = entity(&format!("classname=worldspawn;wad={named}"), &[slab(&format!("{texture} 1 1 0 1 1"))]);
        let loaded = folder.load("maps/a.map", map).unwrap();
        assert_eq!(loaded.warnings, [""; 0]);
        quarters_from_above(loaded.level)
    };
    assert_eq!(look("gfx/own.wad", "../gfx/own.wad", "card", None)[..3], *"r-b");
    assert_eq!(look("gfx/own.wad", "D:\\Quake\\wads\\OWN.WAD", "card", Some("gfx/palette.lmp")), "brg-");
    // The slab's underside shows through the hole.
    assert_eq!(look("maps/own.wad", "/home/mapper/own_1_2.wad", "{card", Some("maps/palette.lmp")), "brgg");

    let folder = Folder::new();
    folder.write("own.wad", &wad("card")[..60]);
    let warnings =
        folder.load("a.map", entity("classname=worldspawn;wad=own.wad", &[slab("card 0 0 0 1 1")])).unwrap().warnings;
    assert!(warnings[0].contains("own.wad: byte 4: the file is cut short"), "{warnings:?}");
}

const PATCH: &str = "{\npatchDef2\n{\nBase/tile\n( 3 3 0 0 0 )\n(\n\
    ( ( -1 1 0 0 0 ) ( -1 0 0 0 0.5 ) ( -1 -1 0 0 1 ) )\n\
    ( ( 0 1 0 0.5 0 ) ( 0 0 -0.5 0.5 0.5 ) ( 0 -1 0 0.5 1 ) )\n\
    ( ( 1 1 0 1 0 ) ( 1 0 0 1 0.5 ) ( 1 -1 0 1 1 ) )\n)\n}\n}\n";

#[test]
fn a_patch_is_curved_textured_and_solid() {
    let level = load(&[PATCH.to_owned()], "");
    assert!(level.object(0).unwrap().is_solid && level.bounds().unwrap().min.z == -0.125);
    assert_eq!(quarters_from_above(level), "rgbs");

    let short = PATCH.replace(" ( 1 -1 0 1 1 )", "");
    let loaded = Folder::new().load("a.map", entity("classname=worldspawn", &[slab("rock 0 0 0 1 1"), short])).unwrap();
    assert!(loaded.warnings[0].contains("a.map:14: this patch is degenerate"), "{:?}", loaded.warnings);
}

#[test]
fn a_converted_map_looks_the_same() {
    let folder = Folder::new();
    folder.write("textures/Base/tile.png", quarters_png());
    folder.write("maps/own.wad", wad("card"));
    let brushes = [
        brush([-64, -64, -16], [64, 64, 0], "card 3 5 30 8 -16"),
        brush([-32, -32, -8], [32, 0, 0], "card [ 0 1 0 2 ] [ 0.6 0 -0.8 0 ] 0 4 4"),
        brush([-48, 16, 0], [-16, 48, 32], "rock 0 0 0 1 1"),
        brush([16, 16, 0], [48, 48, 8], "*water 0 0 0 1 1"),
        brush([-64, -64, 0], [64, 64, 64], "clip 0 0 0 1 1"),
        PATCH.replace("( -1 ", "( -40 ").replace(" -1 0 ", " -60 20 ").replace(" -0.5 ", " 60 "),
    ];
    let lights = entity("classname=light;origin=20 -20 60;_color=255 200 100;mangle=0 -90 0;angle=120", &[]);
    let map = entity("classname=worldspawn;wad=own.wad;_sunlight=90", &brushes) + &lights;
    let (from, to) = (folder.write("maps/a.map", map), folder.0.path().join("levels/a.toml"));
    let converted = folder.load("levels/a.toml", glyphray::convert(&from, &to).unwrap().text).unwrap();
    assert_eq!(converted.warnings, [""; 0]);
    let [map, level] = [glyphray::load(from).unwrap().level, converted.level];
    assert_eq!((map.triangle_count(), map.bounds()), (level.triangle_count(), level.bounds()));
    let [one, other] = [&map, &level].map(crate::framed);
    let channels = one.pixels().as_flattened().iter().zip(other.pixels().as_flattened());
    assert!(channels.map(|(one, other)| one.abs_diff(*other)).all(|difference| difference <= 3));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_never_panics(bytes in damaged(sample().into())) {
        check_survives("fuzz.map", &bytes);
    }

    #[test]
    fn a_damaged_patch_never_panics(bytes in damaged(entity("classname=worldspawn", &[PATCH.to_owned()]).into())) {
        check_survives("fuzz.map", &bytes);
    }

    #[test]
    fn a_damaged_wad_leaves_the_map(bytes in damaged(wad("card"))) {
        let folder = Folder::new();
        folder.write("own.wad", bytes);
        let loaded = folder.load("a.map", entity("classname=worldspawn;wad=own.wad", &[slab("card 0 0 0 1 1")]));
        prop_assert_eq!(loaded.unwrap().level.triangle_count(), 12);
    }
}
