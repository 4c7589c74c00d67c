use glyphray::glam::{Vec3, vec3};
use glyphray::{Bounds, Color, LoadError, Loaded, Sky, Studio};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{Folder, assert_fault, check_survives, damaged, framed, quarters, quarters_png, seeded};

/// A square from -1 to 1 with 16-bit positions, interleaved with its texture coordinates.
fn buffer() -> Vec<u8> {
    let vertices: [[i16; 6]; 4] =
        [[-1, 1, 0, 0, 0, 0], [1, 1, 0, 0, -1, 0], [-1, -1, 0, 0, 0, -1], [1, -1, 0, 0, -1, -1]];
    let mut bytes: Vec<u8> = vertices.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
    bytes.extend([0, 2, 1, 1, 2, 3, 0, 2, 3, 1, 0, 2, 1, 3, 0, 0]);
    bytes.extend(quarters_png());
    bytes
}

fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_mesh_quantization"],
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "indices": 2, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 } }],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": 2, "mimeType": "image/png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5122, "type": "VEC3", "count": 4 },
            { "bufferView": 0, "byteOffset": 8, "componentType": 5123, "normalized": true, "type": "VEC2", "count": 4 },
            { "bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 6 },
            { "bufferView": 1, "byteOffset": 6, "componentType": 5121, "type": "SCALAR", "count": 4 },
            { "bufferView": 1, "byteOffset": 10, "componentType": 5121, "type": "SCALAR", "count": 4 },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 48, "byteStride": 12 },
            { "buffer": 0, "byteOffset": 48, "byteLength": 16 },
            { "buffer": 0, "byteOffset": 64, "byteLength": quarters_png().len() },
        ],
        "buffers": [{ "byteLength": buffer().len() }],
    })
}

fn glb(json: &Value) -> Vec<u8> {
    let chunk = |kind: &[u8], mut bytes: Vec<u8>| {
        bytes.resize(bytes.len().next_multiple_of(4), b' ');
        [&(bytes.len() as u32).to_le_bytes(), kind, &bytes].concat()
    };
    let chunks = [chunk(b"JSON", json.to_string().into()), chunk(b"BIN\0", buffer())].concat();
    [b"glTF", &2_u32.to_le_bytes()[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
}

fn load_with(change: impl FnOnce(&mut Value)) -> Result<Loaded, LoadError> {
    let mut json = square();
    change(&mut json);
    Folder::new().load("a.glb", glb(&json))
}

fn quarters_with(change: impl FnOnce(&mut Value)) -> String {
    quarters(load_with(change).unwrap().level)
}

fn primitive(json: &mut Value) -> &mut Value {
    &mut json["meshes"][0]["primitives"][0]
}

#[test]
fn lists_strips_and_fans_give_the_same_square() {
    for (mode, indices) in [(4, json!(2)), (5, json!(4)), (6, json!(3))] {
        let level = load_with(|json| (primitive(json)["mode"], primitive(json)["indices"]) = (mode.into(), indices))
            .unwrap()
            .level;
        assert_eq!((level.triangle_count(), quarters(level).as_str()), (2, "rgb-"), "mode {mode}");
    }
}

#[test]
fn buffers_may_be_files_or_data_uris() {
    use base64::Engine;
    let folder = Folder::new();
    folder.write("my data.bin", buffer());
    for uri in
        ["my%20data.bin".to_owned(), format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(buffer()))]
    {
        let mut json = square();
        json["buffers"][0]["uri"] = uri.into();
        assert_eq!(quarters(folder.load("a.gltf", format!("\u{feff}{json:#}")).unwrap().level), "rgb-");
    }
}

#[test]
fn nodes_compose_and_each_instance_counts() {
    let level = load_with(|json| {
        json["nodes"] = json!([
            { "children": [1, 2], "translation": [10, 0, 0], "scale": [2, 2, 2] },
            { "mesh": 0, "rotation": [0, 1, 0, 1] },
            { "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1] },
            { "mesh": 0, "translation": [99, 0, 0] },
        ]);
    });
    let level = level.unwrap().level;
    let Bounds { min, max } = level.bounds().unwrap();
    assert!(
        min.abs_diff_eq(vec3(8.0, -2.0, -2.0), 1e-5) && max.abs_diff_eq(vec3(12.0, 12.0, 2.0), 1e-5),
        "{min} {max}"
    );
    assert_eq!(level.triangle_count(), 4);
}

#[test]
fn a_sparse_accessor_replaces_elements() {
    let sparse = json!({ "count": 1, "indices": { "bufferView": 1, "byteOffset": 1, "componentType": 5121 }, "values": { "bufferView": 1 } });
    let level = load_with(|json| json["accessors"][0]["sparse"] = sparse).unwrap().level;
    assert_eq!(level.bounds().unwrap().max, vec3(512.0, 257.0, 770.0));
}

#[test]
fn texture_transforms_alpha_modes_and_emission_show() {
    let transformed = |transform: Value| {
        quarters_with(|json| {
            json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
                json!({ "KHR_texture_transform": transform });
        })
    };
    assert_eq!(transformed(json!({ "offset": [0.5, 0], "scale": [0.5, 1] })), "gg--");
    // The specification's own example: this shows the picture's lower left quarter.
    assert_eq!(
        transformed(json!({ "offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.5] })),
        "bbbb"
    );
    for mode in ["MASK", "BLEND"] {
        assert_eq!(quarters_with(|json| json["materials"][0]["alphaMode"] = mode.into()), "rgbs");
    }
    let glowing = json!({ "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0 }, "emissiveTexture": { "index": 0 }, "emissiveFactor": [0, 1, 1] });
    assert_eq!(quarters_with(|json| json["materials"][0] = glowing), "-gb-");
}

#[test]
fn a_blended_surface_lets_through_its_share_and_a_masked_one_all_or_nothing() {
    let sky_through = |mode: &str, alpha: f32| {
        let black = json!({ "baseColorFactor": [0, 0, 0, alpha], "metallicFactor": 0 });
        let mut level =
            load_with(|json| json["materials"][0] = json!({ "alphaMode": mode, "pbrMetallicRoughness": black }))
                .unwrap()
                .level;
        (level.studio, level.environment.sky) = (Studio::Off, Sky::plain(Color::WHITE));
        let picture = framed(&level);
        // No seam shows where the two triangles meet.
        assert!((12..20).all(|x| picture.pixel(x, 16) == picture.pixel(16, 16)));
        picture.pixel(16, 16)[0]
    };
    let found = [("BLEND", 0.5), ("BLEND", 0.75), ("BLEND", 1.0), ("MASK", 0.4), ("MASK", 0.6), ("OPAQUE", 0.1)]
        .map(|(mode, alpha)| sky_through(mode, alpha));
    assert!(found.iter().zip([188, 137, 0, 255, 0, 0]).all(|(found, wanted)| found.abs_diff(wanted) <= 2), "{found:?}");
}

/// The square's second set of coordinates are its positions, from -1 to 1. Its colour leaves only the red quarter, on the first.
#[test]
fn each_texture_has_its_own_set_of_coordinates_and_transform() {
    let glowing = |emissive_texture: Value| {
        quarters_with(|json| {
            json["accessors"][3] = json!({ "bufferView": 0, "componentType": 5122, "type": "VEC2", "count": 4 });
            primitive(json)["attributes"]["TEXCOORD_1"] = 3.into();
            let material = &mut json["materials"][0];
            material["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 0, 0, 1]);
            (material["emissiveFactor"], material["emissiveTexture"]) = (json!([0, 1, 1]), emissive_texture);
        })
    };
    let moved = |mut transform: Value| {
        transform["scale"] = json!([0.5, -0.5]);
        json!({ "KHR_texture_transform": transform })
    };
    assert_eq!(glowing(json!({ "index": 0 })), "rgb-");
    assert_eq!(glowing(json!({ "index": 0, "texCoord": 1, "extensions": moved(json!({ "offset": [0, 0] })) })), "rbg-");
    assert_eq!(
        glowing(json!({ "index": 0, "extensions": moved(json!({ "offset": [0.5, 0], "texCoord": 1 })) })),
        "s--g"
    );
}

#[test]
fn a_blended_metal_mirrors_the_sky_over_its_share() {
    let gold = json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [1, 0.5, 0, 0.5], "roughnessFactor": 0 } });
    let mut level = load_with(|json| json["materials"][0] = gold).unwrap().level;
    (level.studio, level.environment.sky) = (Studio::Off, Sky::plain(Color::WHITE * 0.5));
    // Of the sky's 0.5, it leaves all of the red, three quarters of the green and half of the blue.
    let found = framed(&level).pixel(16, 16);
    assert!(found.iter().zip([188, 165, 137]).all(|(found, wanted)| found.abs_diff(wanted) <= 2), "{found:?}");
}

#[test]
fn points_become_a_cloud() {
    let level = load_with(|json| (primitive(json)["mode"], primitive(json)["indices"]) = (0.into(), Value::Null))
        .unwrap()
        .level;
    assert_eq!((level.triangle_count(), level.point_count()), (0, 4));
}

#[test]
fn punctual_lights_are_placed_and_exposed_whatever_their_units() {
    for (kind, intensity) in [("point", 0.001), ("spot", 5e4), ("directional", 1e5)] {
        let level = load_with(|json| {
            json["extensions"] =
                json!({ "KHR_lights_punctual": { "lights": [{ "type": kind, "intensity": intensity, "spot": {} }] } });
            json["nodes"] = json!([{ "mesh": 0, "children": [1] }, { "translation": [0, 0, 4], "extensions": { "KHR_lights_punctual": { "light": 0 } } }]);
            json["materials"][0] =
                json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.3, 0.3, 0.3, 1], "metallicFactor": 0 } });
        });
        let level = level.unwrap().level;
        let positions: Vec<_> = level.lights().map(|light| light.position()).collect();
        assert_eq!(positions, [(kind != "directional").then_some(Vec3::Z * 4.0)]);
        assert!((150..200).contains(&framed(&level).pixel(16, 16)[0]), "{kind}");
    }
}

#[test]
fn a_bad_texture_and_an_empty_scene_do_not_stop_the_model() {
    let loaded = load_with(|json| {
        json["images"][0] = json!({ "uri": "https://example.com/a.png" });
        json["scenes"] = json!([{ "nodes": [0] }, { "name": "empty" }]);
    });
    let loaded = loaded.unwrap();
    assert!(matches!(&loaded.warnings[..], [warning] if warning.contains("not a local file")), "{:?}", loaded.warnings);
    assert_eq!(quarters(loaded.level), "wwww");
}

#[test]
fn a_single_sided_face_is_there_only_from_its_front_even_in_a_mirrored_node() {
    let seen = |node: Value, is_double_sided: bool| {
        quarters_with(|json| (json["nodes"][0], json["materials"][0]["doubleSided"]) = (node, is_double_sided.into()))
    };
    let turned = json!({ "mesh": 0, "rotation": [0, 1, 0, 0] });
    assert_eq!([seen(turned.clone(), false), seen(turned, true)], ["ssss", "gr-b"]);
    assert_eq!(seen(json!({ "mesh": 0, "scale": [-1, 1, 1] }), false), "gr-b");
    assert_eq!(seen(json!({ "mesh": 0, "scale": [1, 1, -1] }), false), "ssss");
}

#[test]
fn many_meshes_may_share_their_accessors_and_keep_their_own_materials() {
    let mut glb = crate::rigged::Glb { json: json!({ "asset": { "version": "2.0" } }), binary: Vec::new() };
    let corners = glb.add("VEC3", [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0].repeat(10_000));
    let primitive = |index: usize| json!({ "attributes": { "POSITION": corners }, "material": index });
    glb.json["meshes"] = (0..1000).map(|index| json!({ "primitives": [primitive(index)] })).collect();
    let color = |index| if index == 999 { [0, 1, 0, 1] } else { [1, 0, 0, 1] };
    glb.json["materials"] = (0..1000)
        .map(|index| json!({ "pbrMetallicRoughness": { "baseColorFactor": color(index), "metallicFactor": 0 } }))
        .collect();
    let node = |index: i32| json!({ "mesh": index, "translation": [0, 0, index - 999], "scale": [9, 9, 9] });
    glb.json["nodes"] = (0..1000).map(node).collect();
    let level = Folder::new().load("a.glb", glb.bytes()).unwrap().level;
    assert_eq!((level.triangle_count(), quarters(level).as_str()), (10_000_000, "gggg"));
}

#[test]
fn what_the_specification_allows_and_slips_with_one_meaning_change_nothing() {
    let changes: [fn(&mut Value); 9] = [
        |json| json["nodes"][0]["extras"] = "a note".into(),
        |json| json["asset"]["extras"] = json!([1, 2]),
        |json| json["accessors"][0]["count"] = json!(4.0),
        |json| json["accessors"][0]["count"] = "4".into(),
        |json| json["accessors"][0]["type"] = "vec3".into(),
        |json| json["nodes"][0]["name"] = 7.into(),
        |json| json["nodes"][0]["skin"] = (-1).into(),
        |json| json["materials"][0]["doubleSided"] = 1.into(),
        |json| json["materials"][0]["emissiveFactor"] = json!([0, 0, 0, 1]),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let loaded = load_with(change).unwrap();
        assert_eq!((loaded.warnings, quarters(loaded.level).as_str()), (Vec::new(), "rgb-"), "{index}");
    }

    let (folder, mut json) = (Folder::new(), square());
    folder.write("NaN.bin", buffer());
    (json["asset"]["copyright"], json["buffers"][0]["uri"]) = ("a \" and a \\".into(), "NaN.bin".into());
    (json["materials"][0]["alphaCutoff"], json["accessors"][0]["min"]) = (987.into(), json!([-654, 654, 987]));
    let text = json.to_string().replace("987", "NaN").replace("654", "Infinity");
    assert_eq!(quarters(folder.load("a.gltf", text).unwrap().level), "rgb-");
}

#[test]
fn what_is_not_understood_or_is_at_fault_outside_the_geometry_is_warned_of() {
    fn clip(target: Value) -> Value {
        json!([{ "samplers": [{ "input": 2, "output": 0 }], "channels": [{ "sampler": 0, "target": target }] }])
    }
    let warning = |change: fn(&mut Value)| load_with(change).unwrap().warnings.concat();
    for (warning, wanted) in [
        (warning(|json| json["extensionsRequired"] = json!(["KHR_node_visibility"])), "KHR_node_visibility"),
        (warning(|json| json["animations"] = clip(json!({ "node": 0, "path": "colour" }))), "animations[0]"),
        (warning(|json| json["animations"] = clip(json!({ "path": "pointer" }))), "\"pointer\" are not played"),
        (warning(|json| json["nodes"][0]["rotation"] = json!([0, 1, 0, 0])), "`doubleSided`"),
        (warning(|json| primitive(json)["material"] = 7.into()), "no materials[7]"),
        (warning(|json| json["materials"][0]["alphaCutoff"] = "half".into()), "materials[0].alphaCutoff"),
        (
            warning(|json| json["materials"][0]["extensions"] = json!({ "KHR_materials_ior": { "ior": "glass" } })),
            "materials[0].extensions.KHR_materials_ior.ior: invalid type",
        ),
        (
            warning(|json| {
                json["materials"][0]["normalTexture"] = json!({ "index": 0, "texCoord": 1 });
                json["materials"][0]["occlusionTexture"] = json!({ "index": 0, "texCoord": 2 });
            }),
            "TEXCOORD_2 would be its third set",
        ),
    ] {
        assert!(warning.contains("a.glb") && warning.contains(wanted), "{wanted}: {warning}");
    }
}

#[test]
fn faults_name_their_place() {
    assert_fault(load_with(|json| json["nodes"][0]["children"] = json!([0])), &["nodes[0]", "its own ancestor"]);
    assert_fault(
        load_with(|json| json["accessors"][0]["count"] = 1_000_000_000.into()),
        &["meshes[0].primitives[0]: accessors[0]", "bytes"],
    );
    assert_fault(load_with(|json| json["accessors"][0]["count"] = 3.into()), &["index 3 is past its 3 vertices"]);
    assert_fault(load_with(|json| json["buffers"][0]["uri"] = "gone.bin".into()), &["buffers[0]", "gone.bin"]);
    assert_fault(Folder::new().load("a.glb", &glb(&square())[..100]), &["cut short"]);
    assert_fault(Folder::new().load("a.gltf", "{\n\"asset\": }"), &["a.gltf", "line 2"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_never_panics(bytes in damaged(glb(&square()))) {
        check_survives("fuzz.glb", &bytes);
    }
}
