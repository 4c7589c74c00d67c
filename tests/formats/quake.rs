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

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_never_panics(bytes in damaged(sample().into())) {
        check_survives("fuzz.map", &bytes);
    }
}
