//! Console maps: every layout, the way to TOML and back, and faults.

use glyphray::glam::vec3;
use glyphray::{Artwork, Converted, Value, Vista};
use proptest::prelude::*;

use crate::Folder;

/// Every type, in the current layout and in the order and the spelling that `convert` writes.
pub const EVERYTHING: &str = "3:{10;0;4}
13:2;2;8;{13;15;-1;1;0;8};{14;0;4};{0;0;0}
13:1;1;1;{24.5;25.5;-0.5;0.5;8.5;9.5};{25;0;9};{25.25;0;1}
6:5;1000;1000;3;{497.5;502.5;-500;500;-500;500};{500;0;0};Textures/sky.bmp;0;
6:1000;1000;5;2;{-500;500;-500;500;497.5;502.5};{0;0;500};NULL;4;
2:900;{20;0;12};1;
0:40;40;1;0;1;0;0;2;{0;40;-20;20;-1;0};0;{0;0;0;0;0;0};{20;0;-0.5};Textures/floor.bmp;3;0.2;1;{1;1;1};{}|
0:2;2;2;0;0;0;0;4;{24;26;-1;1;0;2};0;{0;0;0;0;0;0};{25;0;1};NULL;0;0;0;{0;0;0};{{14;0;4;0;25;0;9;0.5};{25;0;9;2; };}|
0:8;8;2;0;0;0;0;10;{26;34;6;14;0;2};1;{0;30;0;40;-1;0};{30;10;1};NULL;0;0;1;{30;10;1};{}|
1:5;4;3;2;1;6;{27.4667;-6.92229;1.5};{0;0;0};{{14;0;4;1;1;2;3};}|
5:boat;{13.1786;-15.3803;2};5.33656;4.76837e-7;{z-85.56665;c94.1;x4.499999;};{13;-15;3};{}|
7:{30;-3;3};{0;0;0}
8:3;{35;-12;5};Textures/grass.bmp;{0;1;0};0;0;{35;-12;5}
8:1.6;{20;2;9};Textures/glow.bmp;{0.851599;0.445447;-0.276325};1;1;{0;0;0}
9:{54;-21;5};{0.41;-1.5;11.9};3;2;
12:1;1;4;{9.5;10.5;4.5;5.5;0;4};{10;5;2};{}|
14:5;5;5;{37.5;42.5;-2.5;2.5;-0.5;4.5};{40;0;2}
15:0.4;{1;2;3};{{14;0;4;3; };{25;0;9;4; };}|
16:{35;-23;104}
17:5;50;40;1;0;0;0;{1;6;-53;-3;0;40};{3.5;-28;20}
18:{3;2;1};{{14;0;4;5; };{25;0;9;6; };}|
|";

impl Folder {
    fn convert(&self, from: &str, text: &str, to: &str) -> Converted {
        glyphray::convert(self.write(from, text), self.0.path().join(to)).unwrap()
    }
}

fn rewritten(text: &str) -> String {
    Folder::new().convert("a.bsp", text, "b.bsp").text
}

#[test]
fn every_type_goes_to_toml_and_back_to_the_same_text() {
    let folder = Folder::new();
    let level = folder.convert("a.bsp", EVERYTHING, "a.toml");
    assert!(level.text.contains(r#"uv = { "-x" = "#), "{}", level.text);
    let map = folder.convert("a.toml", &level.text, "b.bsp");
    assert_eq!((map.text.as_str(), level.warnings, map.warnings), (EVERYTHING, vec![], vec![]));
    let newer = EVERYTHING.replace("4};{0;0;0}\n13", "4};{0;0;0};0;\n13").replace("{25.25;0;1}", "{25.25;0;1};1;");
    assert_eq!(folder.convert("a.toml", &folder.convert("a.bsp", &newer, "a.toml").text, "b.bsp").text, newer);
}

#[test]
fn a_map_loads_whole_with_one_warning_for_all_that_is_missing() {
    let loaded = Folder::new().load("a.bsp", EVERYTHING).unwrap();
    assert!(
        matches!(&loaded.warnings[..], [one] if one.contains("Models/boat.obj") && one.contains("and 4 more")),
        "{:?}",
        loaded.warnings
    );
    let level = loaded.level;
    let looks: Vec<_> =
        level.objects().map(|object| (object.is_visible, object.casts_shadows, object.is_solid)).collect();
    let (wall, water, marker, clip, portal) =
        ((true, true, true), (true, true, false), (true, false, false), (false, false, true), (true, false, false));
    assert_eq!(looks, [wall, water, wall, wall, marker, clip, portal, (true, false, true)]);
    assert_eq!(
        [6, 7].map(|index| level.object_at(index, 0.0).vista),
        [Some(Vista::Sky), Some(Vista::Miniature(vec3(35.0, 104.0, -23.0)))]
    );
    assert_eq!(level.object(2).unwrap().bounds().unwrap().max, vec3(30.0, 14.0, 2.0));
    assert_eq!(level.artworks().filter(|artwork| matches!(artwork, Artwork::Billboard(_))).count(), 4);
    assert_eq!(
        level.entities.iter().map(|entity| &*entity.class).collect::<Vec<_>>(),
        ["player", "trigger", "trigger", "shake", "fade"]
    );
    assert_eq!(level.entities[2].properties["watch"], Value::Text("box 1".into()));
}

#[test]
fn older_and_shorter_records_get_their_defaults() {
    let (range, cube) = ("{0;0;0;0;0;0}", "0:2;2;2;0;0;0;0;4;{0;2;1;3;2;4};0;{0;0;0;0;0;0};{1;2;3};t;");
    let trigger = "13:2;2;2;{0;2;1;3;2;4};{1;2;3}";
    for (old, current) in [
        (cube.to_owned(), format!("{cube}1;1;1;{{1;2;3}};{{}}|")),
        (format!("{cube}3;4;"), format!("{cube}3;4;1;{{1;2;3}};{{}}|")),
        (format!("{cube}3;4;0;{{0;0;0}}"), format!("{cube}3;4;0;{{0;0;0}};{{}}|")),
        ("1:5;5;3;2;2;6;{0;0;0}".into(), "1:5;5;3;2;2;6;{0;0;0};{1;1;1};{}|".into()),
        ("4:m;{1;2;3};{}".into(), "5:m;{1;2;3};0;0;{};{1;2;3};{}|".into()),
        ("5:42;{1;2;3};{c9;};{0;0;0}".into(), "5:42;{1;2;3};0;0;{c9;};{0;0;0};{}|".into()),
        (
            format!("5:5;9;9;3;{range};{{1;2;3}};NULL;2;"),
            "6:5;1000;1000;3;{-502.5;-497.5;-500;500;-500;500};{-500;0;0};NULL;2;".into(),
        ),
        ("6:{1;2;3}".into(), "7:{1;2;3};{0;0;0}".into()),
        ("7:3;{1;2;3};t;".into(), "8:3;{1;2;3};t;{1;0;0};1;0;{0;0;0}".into()),
        ("8:3;{1;2;3};t;{0;1;0};0;".into(), "8:3;{1;2;3};t;{0;1;0};0;0;{0;0;0}".into()),
        ("7:3;{1;2;3};t;{0;1;0};1;{4;5;6}".into(), "8:3;{1;2;3};t;{0;1;0};1;0;{4;5;6}".into()),
        ("8:{1;2;3};{1;2;9};2;".into(), "9:{1;2;3};{0;0;6};2;0;".into()),
        ("8:{1;2;3};{1;2;9};2;3;".into(), "9:{1;2;3};{1;2;9};2;3;".into()),
        (format!("12:2;2;2;{range};{{1;2;3}}"), "12:2;2;2;{0;2;1;3;2;4};{1;2;3};{}|".into()),
        (
            format!("{trigger}18:{{0;0;0}};{{{{1;2;3;0;4;5;6}};}}|"),
            format!("{trigger};{{0;0;0}}\n18:{{0;0;0}};{{{{1;2;3;0;4;5;6;1}};}}|"),
        ),
        ("1:1;1;0;1;1;0;{1;2;3}16:{1;2;3}".into(), "16:{1;2;3}".into()),
    ] {
        assert_eq!(rewritten(&format!("{old}\r\n|ignored")), format!("{current}\n|"));
        assert_eq!(rewritten(&format!("{old}16:{{7;7;7}}|")), format!("{current}\n16:{{7;7;7}}\n|"));
    }
}

#[test]
fn turns_follow_the_originals_axes_signs_and_pi() {
    let folder = Folder::new();
    folder.write(
        "Models/pin.obj",
        "v 0 0 0\nv 4 0 0\nv 0 2 0\nv 0 0 1\nf 1/1/1 2/1/1 3/1/1\nf 1/1/1 2/1/1 4/1/1\nvt 0 0\nvn 0 0 1",
    );
    let level = folder.load("a.bsp", "5:pin;{10;20;30};1;1;{z90.04565;c90.04565;};{0;0;0};{}||").unwrap().level;
    // About X, the Y edge goes to -Z and the Z edge to Y; about Z, X goes to Y and Y to -X.
    let transform = level.object(0).unwrap().transform;
    let corners = [vec3(0.0, 0.0, 0.0), vec3(4.0, 0.0, 0.0), vec3(0.0, 2.0, 0.0), vec3(0.0, 0.0, 1.0)];
    let wanted = [vec3(11.0, 16.0, 32.0), vec3(11.0, 24.0, 32.0), vec3(11.0, 16.0, 28.0), vec3(9.0, 16.0, 32.0)];
    for (corner, wanted) in corners.into_iter().zip(wanted) {
        assert!(transform.transform_point3(corner).abs_diff_eq(wanted, 1e-4), "{corner}");
    }
    assert!(
        rewritten("0:2;0;0;1;0;0;90;2;{0;0;0;0;0;0};0;{0;0;0;0;0;0};{0;0;0};NULL;|")
            .contains("{-0.000796326711;0.000796326711;")
    );
}

#[test]
fn numbered_models_play_in_turn_and_the_last_is_never_shown() {
    let folder = Folder::new();
    for frame in 0..4 {
        folder.write(&format!("models/Walk{frame:04}.obj"), format!("v 0 0 0\nv {} 0 0\nv 0 1 0\nf 1 2 3", frame + 1));
    }
    let level = folder.load("a.bsp", "5:walk;{0;0;0};1;0;{};{0;0;0};{}||").unwrap().level;
    let shown =
        |time| (0..level.objects().len()).filter(|&index| level.object_at(index, time).is_visible).collect::<Vec<_>>();
    assert_eq!([0.0, 0.05, 0.14, 0.15].map(shown), [[0], [1], [2], [0]]);
    assert_eq!(level.bounds().unwrap().max.x, 1.5);
}

#[test]
fn a_fault_gives_its_line_its_column_and_its_cause() {
    for (from, to, message) in [
        ("2:900", "2:9o0", ":6:3: expected a number for the power in this light, not `9o0`"),
        ("12};1;", "12};4;", ":6:17: the tint should be a whole number from 0 to 3"),
        ("2:900", "2:nan", ":6:3: expected a number"),
        ("2:900", "2:1e30", ":6:3: the power is over the limit"),
        ("16:{35", "19:{35", ":19:1: unknown type 19"),
        ("16:{35", "11:{35", ":19:1: a map never holds a record of type 11"),
        ("-23;104}", "-23}", ":19:11: expected a number for the position in this sky camera, not `}`"),
        ("104}", "104};5;", ":19:17: this sky camera has all its fields"),
        ("Textures/grass", "a/../../grass", ":13:16: this path leaves the map's folder"),
        ("Textures/grass", "/etc/grass", ":13:16: this path leaves the map's folder"),
        ("9;6; ", "9;7; ", ":21:34: the action should be a whole number from 0 to 6"),
        ("|\n|", "|\n", ":21:41: the map ends without its last `|`"),
    ] {
        let error = Folder::new().load("a.bsp", EVERYTHING.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(&format!("a.bsp{message}")), "{error}");
    }
    assert!(Folder::new().load("a.bsp", b"IBSP\x2e\0\0\0").unwrap_err().to_string().contains("Quake"));
}

#[test]
fn a_link_to_no_earlier_trigger_is_dropped_with_a_warning() {
    let converted =
        Folder::new().convert("a.bsp", "\n18:{0;0;0};{{1;2;3;5; };}|13:2;2;2;{0;0;0;0;0;0};{1;2;3}|", "b.bsp");
    assert!(
        converted.text.ends_with("18:{0;0;0};{}|\n|")
            && converted.warnings[0].contains("a.bsp:2:13: no earlier trigger")
    );
}

#[test]
fn a_map_cut_short_anywhere_is_refused() {
    let folder = Folder::new();
    for end in 1..EVERYTHING.len() {
        let error = folder.load("a.bsp", &EVERYTHING[..end]).unwrap_err();
        assert_eq!(error.line(), Some(EVERYTHING[..end].trim_end().lines().count()), "{error}");
    }
}

#[test]
fn a_level_of_ours_is_turned_to_the_maps_axes_and_what_is_lost_is_listed() {
    let level = "format = 1\n[[box]]\nat = [1, 2, 3]\nsize = [4, 5, 6]\nrotate = [0, 90, 0]\ncolor = '#f01010'\nspin = 3\n[[sphere]]";
    let Converted { text, warnings, .. } = Folder::new().convert("a.toml", level, "a.bsp");
    assert!(
        text.starts_with("0:4;6;5;1;0;0;-90.0456493;12;{-2;4;1;5;-0.5;4.5};0;{0;0;0;0;0;0};{1;3;2};NULL;"),
        "{text}"
    );
    assert!(
        warnings[0]
            .ends_with("cannot hold colours other than its 15 (line 6), `spin` on a box (line 7), `sphere` (line 8)"),
        "{warnings:?}"
    );
}

#[test]
fn a_level_written_elsewhere_still_finds_the_maps_files() {
    let folder = Folder::new();
    folder.write("maps/Textures/t.bmp", crate::quarters_png());
    folder.write("levels/a.toml", "");
    let level = folder.convert("maps/a.bsp", "8:3;{1;2;3};Textures/t.bmp;|", "levels/a.toml").text;
    assert!(
        level.contains("folder = \"../maps\"") && folder.load("levels/a.toml", &level).unwrap().warnings.is_empty()
    );
    assert!(folder.convert("levels/a.toml", &level, "levels/b.bsp").warnings[0].contains("so copy"));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn line_ends_mean_nothing_wherever_they_are(places in prop::collection::vec(0..EVERYTHING.len() - 30, 0..60)) {
        let mut text = EVERYTHING.replace('\n', "");
        places.into_iter().for_each(|place| text.insert(place, '\n'));
        prop_assert_eq!(rewritten(&text), EVERYTHING);
    }

    #[test]
    fn a_garbled_map_gives_a_place_or_else_loads_and_converts_both_ways(
        changes in prop::collection::vec((0..EVERYTHING.len(), "[-;:{}|0-9e.x ]|0|-9e11|1e-40|\u{e9}"), 1..3),
    ) {
        let (folder, mut text) = (Folder::new(), EVERYTHING.to_owned());
        for (place, with) in changes {
            let place = text.floor_char_boundary(place);
            text.replace_range(place..text.ceil_char_boundary(place + 1), &with);
        }
        match folder.load("a.bsp", &text) {
            Err(error) => prop_assert!(error.line().is_some(), "{error}"),
            Ok(loaded) => {
                let back = folder.convert("a.toml", &folder.convert("a.bsp", &text, "a.toml").text, "b.bsp").text;
                prop_assert_eq!(folder.load("b.bsp", back).unwrap().level.objects().len(), loaded.level.objects().len());
            }
        }
    }
}

fn as_level(map: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.bsp"), map).unwrap();
    glyphray::convert(folder.path().join("a.bsp"), folder.path().join("a.toml")).unwrap().text
}

#[test]
fn a_revised_map_keeps_the_text_and_the_order_of_what_has_not_changed() {
    let map = EVERYTHING.replace("3:{10;0;4}", "3:{10.00;0;4}").replace('\n', "\r\n");
    let (level, revised) =
        (as_level(&map), |level: &str| glyphray::revise_map(map.as_bytes(), level, "a.bsp").unwrap());
    assert_eq!((revised(&level).text, revised(&level).warnings), (map.clone(), Vec::new()));
    let moved = revised(&level.replace("at = [10, 0, 4]", "at = [11, 0, 4]")).text;
    assert_eq!(moved, map.replace("3:{10.00;", "3:{11;"));

    let old_layout = "7:1;{0;0;0};a.bmp;\n|";
    let Converted { text, warnings, .. } =
        glyphray::revise_map(old_layout.as_bytes(), &as_level(old_layout), "a.bsp").unwrap();
    assert!(text.starts_with("8:") && warnings[0].contains("older layout"), "{text} {warnings:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, ..crate::seeded() })]

    #[test]
    fn a_revised_map_holds_what_a_new_one_would(edits in prop::collection::vec((0..4_u8, any::<prop::sample::Index>()), 1..6)) {
        let level = as_level(EVERYTHING);
        let mut tables: Vec<_> = level.split("\n\n").map(str::to_owned).collect();
        for (count, (kind, which)) in edits.into_iter().enumerate() {
            let index = 4 + which.index(tables.len() - 4);
            let shifted = tables[index].replace("\nat = [", &format!("\nat = [{}", count + 1));
            match kind {
                0 => _ = tables.remove(index),
                _ if shifted.contains("\nat = [") && shifted.split("\nat = [").nth(1).unwrap()[1..].starts_with(['-', '0']) => {}
                1 => tables[index] = shifted,
                2 => tables.push(shifted.replace("name = \"", "name = \"new ")),
                _ => tables[index..].rotate_left(1),
            }
        }
        let records = |map: &str| {
            let text = rewritten(&glyphray::revise_map(map.as_bytes(), &tables.join("\n\n"), "a.bsp").unwrap().text);
            let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
            lines.sort();
            lines
        };
        prop_assert_eq!(records(EVERYTHING), records(""));
    }
}

#[test]
fn a_light_that_shares_a_name_leaves_the_objects_link_and_is_reported() {
    let things =
        "[[box]]\nname = 'lamp'\n[[light]]\nname = 'lamp'\nat = [0, 2, 0]\n[[sun]]\nname = 'day'\ntoward = [0, 1, 0]";
    let actions = "actions = [{ do = 'hide', target = 'lamp' }, { do = 'hide', target = 'day' }]";
    let level = format!("format = 1\n{things}\n[[entity]]\nclass = 'trigger'\nat = [5, 0, 0]\n{actions}");
    let folder = Folder::new();
    let map = glyphray::convert(folder.write("a.toml", level), folder.0.path().join("a.bsp")).unwrap();
    assert!(map.warnings.concat().contains("a link to a light or to pixel art"), "{:?}", map.warnings);
    assert!(map.text.lines().any(|line| line.starts_with("0:") && line.contains("{{5;0;0;2; };}")), "{}", map.text);
}
