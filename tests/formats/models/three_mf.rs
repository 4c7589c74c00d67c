use glyphray::glam::Vec3;
use glyphray::{LoadError, Loaded, Up};
use proptest::prelude::*;

use super::archives::zip;
use crate::{Folder, assert_fault, check_survives, damaged, quarters_from_above, quarters_png, seeded};

/// Object 5 is a square from -1 to 1, and object 6 has it 10 along X.
const MODEL: &str = r##"<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xmlns:m="materials" xmlns:p="production">
<resources>
<basematerials id="1"><base name="PLA" displaycolor="#00FF00FF"/></basematerials>
<m:colorgroup id="2"><m:color color="#FF0000"/><m:color color="#0000FF"/></m:colorgroup>
<m:texture2d id="3" path="/3D/Textures/my%20quarters.png"/>
<m:texture2dgroup id="4" texid="3">
<m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0"/><m:tex2coord u="1" v="1"/><m:tex2coord u="0" v="1"/>
</m:texture2dgroup>
<object id="5" name="tile" pid="1" pindex="0"><mesh>
<vertices><vertex x="-1" y="-1" z="0"/><vertex x="1" y="-1" z="0"/><vertex x="1" y="1" z="0"/><vertex x="-1" y="1" z="0"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="3"/></triangles>
</mesh></object>
<object id="6"><components><component objectid="5" transform="1 0 0 0 1 0 0 0 1 10 0 0"/></components></object>
</resources>
<build><item objectid="5"/></build>
</model>"##;

fn package(model: &[u8]) -> Vec<u8> {
    zip(&[
        ("3D/3dmodel.model", model),
        ("3D/Textures/my quarters.png", &quarters_png()),
        ("3D/Objects/part.model", MODEL.as_bytes()),
    ])
}

fn load(changes: &[(&str, &str)]) -> Result<Loaded, LoadError> {
    let model = changes.iter().fold(MODEL.to_owned(), |text, (old, new)| text.replace(old, new));
    Folder::new().load("a.3mf", package(model.as_bytes()))
}

#[test]
fn a_triangle_has_its_object_s_material_or_its_own_colours_or_a_texture() {
    let (first, second) = (r#"v3="2""#, r#"v3="3""#);
    let colored = [(first, r#"v3="2" pid="2" p1="0""#), (second, r#"v3="3" pid="2" p1="0""#)];
    let textured =
        [(first, r#"v3="2" pid="4" p1="0" p2="1" p3="2""#), (second, r#"v3="3" pid="4" p1="0" p2="2" p3="3""#)];
    let shown = [&[][..], &colored, &textured].map(|changes| quarters_from_above(load(changes).unwrap().level));
    assert_eq!(shown, ["gggg", "rrrr", "rgb-"]);
}

#[test]
fn components_are_placed_by_every_transform_above_them_from_any_part() {
    let item = r#"<item objectid="6" transform="0 1 0 -1 0 0 0 0 1 0 0 3" p:path="/3D/Objects/part.model"/>"#;
    let level = load(&[(r#"<item objectid="5"/>"#, item)]).unwrap().level;
    assert_eq!(level.up(), Up::Z);
    assert!(level.bounds().unwrap().center().abs_diff_eq(Vec3::new(0.0, 10.0, 3.0), 1e-5));
}

#[test]
fn a_fault_is_named_with_its_line() {
    assert_fault(load(&[(r#"v3="3""#, r#"v3="9""#)]), &["a.3mf", "3dmodel.model:12", "no vertex 9"]);
    assert_fault(load(&[(r#"x="1" y="1""#, r#"x="wide" y="1""#)]), &["3dmodel.model:11", "`x`", "wide"]);
    assert_fault(load(&[("</model>", "")]), &["cut short"]);
    assert_fault(load(&[(r#"item objectid="5""#, r#"item objectid="7""#)]), &["no object 7"]);
    assert_fault(load(&[(r#"objectid="5""#, r#"objectid="6""#)]), &["holds itself"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_model_gives_a_level_or_an_error(model in damaged(MODEL.into())) {
        check_survives("a.3mf", &package(&model));
    }
}
