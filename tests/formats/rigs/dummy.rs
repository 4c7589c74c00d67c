//! The figure of the `ragdolls` scene, `scenes/ragdolls/dummy.glb`. With `GLYPHRAY_UPDATE_DOCS=1`, the test writes it.

use std::f64::consts::TAU;

use glyphray::glam::{DQuat, DVec3, Mat4, dvec3};
use serde_json::{Value, json};

use crate::rigged::Glb;

const SPOKES: usize = 8;
const STRIDE_SECONDS: f64 = 1.0;
const KEYS: usize = 16;

/// Each with its parent and its place. It stands on the origin and faces -Z.
const SPINE: [(&str, Option<usize>, [f64; 3]); 5] = [
    ("hips", None, [0.0, 0.95, 0.0]),
    ("spine", Some(0), [0.0, 1.08, 0.0]),
    ("chest", Some(1), [0.0, 1.26, 0.0]),
    ("neck", Some(2), [0.0, 1.49, 0.0]),
    ("head", Some(3), [0.0, 1.55, 0.0]),
];
/// Those on the right. An arm hangs on the chest, and a leg on the hips.
const ARM: [(&str, [f64; 3]); 3] =
    [("upper arm", [0.245, 1.42, 0.0]), ("forearm", [0.3, 1.15, 0.0]), ("hand", [0.33, 0.91, 0.0])];
const LEG: [(&str, [f64; 3]); 3] =
    [("thigh", [0.11, 0.9, 0.0]), ("shin", [0.12, 0.5, 0.0]), ("foot", [0.125, 0.11, 0.0])];

/// The shades by which the vertices multiply the material's colour.
const PALE: f64 = 1.0;
const DARK: f64 = 0.06;

/// A level ellipse of vertices: its centre, its radii along X and Z, its shade, and two joints that weigh alike on it.
type Ring = ([f64; 3], [f64; 2], f64, [usize; 2]);

const TRUNK: [Ring; 12] = [
    ([0.0, 0.83, 0.0], [0.1, 0.08], DARK, [0, 0]),
    ([0.0, 0.93, 0.0], [0.195, 0.13], DARK, [0, 0]),
    ([0.0, 1.02, 0.0], [0.175, 0.12], DARK, [0, 0]),
    ([0.0, 1.04, 0.0], [0.17, 0.118], PALE, [0, 1]),
    ([0.0, 1.16, 0.0], [0.165, 0.115], PALE, [1, 1]),
    ([0.0, 1.28, 0.0], [0.2, 0.135], PALE, [1, 2]),
    ([0.0, 1.43, 0.0], [0.225, 0.125], PALE, [2, 2]),
    ([0.0, 1.5, 0.0], [0.075, 0.07], PALE, [2, 3]),
    ([0.0, 1.55, 0.0], [0.06, 0.06], DARK, [3, 4]),
    ([0.0, 1.59, -0.015], [0.105, 0.115], PALE, [4, 4]),
    ([0.0, 1.7, -0.01], [0.13, 0.14], PALE, [4, 4]),
    ([0.0, 1.8, 0.0], [0.09, 0.1], PALE, [4, 4]),
];
/// Their joints count from the limb's first.
const ARM_RINGS: [Ring; 7] = [
    ([0.345, 0.75, 0.0], [0.03, 0.045], DARK, [2, 2]),
    ([0.335, 0.85, 0.0], [0.048, 0.065], DARK, [2, 2]),
    ([0.33, 0.91, 0.0], [0.045, 0.048], PALE, [1, 2]),
    ([0.31, 1.08, 0.0], [0.06, 0.062], PALE, [1, 1]),
    ([0.3, 1.15, 0.0], [0.056, 0.058], PALE, [0, 1]),
    ([0.27, 1.32, 0.0], [0.07, 0.074], PALE, [0, 0]),
    ([0.24, 1.45, 0.0], [0.075, 0.08], PALE, [0, 0]),
];
const LEG_RINGS: [Ring; 8] = [
    ([0.125, 0.0, -0.06], [0.07, 0.155], DARK, [2, 2]),
    ([0.125, 0.07, -0.055], [0.068, 0.145], DARK, [2, 2]),
    ([0.125, 0.14, 0.0], [0.055, 0.06], PALE, [1, 2]),
    ([0.122, 0.38, 0.01], [0.078, 0.083], PALE, [1, 1]),
    ([0.12, 0.5, 0.0], [0.072, 0.076], PALE, [0, 1]),
    ([0.115, 0.72, 0.0], [0.094, 0.1], PALE, [0, 0]),
    ([0.115, 0.74, 0.0], [0.097, 0.104], DARK, [0, 0]),
    ([0.105, 0.93, 0.0], [0.098, 0.115], DARK, [0, 0]),
];

#[derive(Default)]
struct Skin {
    positions: Vec<DVec3>,
    shades: Vec<f64>,
    joints: Vec<[usize; 2]>,
    triangles: Vec<[usize; 3]>,
}

impl Skin {
    /// The rings go upward. `side` mirrors their centres.
    fn add_tube(&mut self, rings: &[Ring], side: f64, first_joint: usize) {
        let first = self.positions.len();
        let mut add = |&(center, _, shade, joints): &Ring, offset: DVec3| {
            self.positions.push(DVec3::from(center) * dvec3(side, 1.0, 1.0) + offset);
            self.shades.push(shade);
            self.joints.push(joints.map(|joint| first_joint + joint));
        };
        for ring @ (_, [across, along], ..) in rings {
            for (z, x) in (0..SPOKES).map(|spoke| (TAU * spoke as f64 / SPOKES as f64).sin_cos()) {
                add(ring, dvec3(x * across, 0.0, z * along));
            }
        }
        add(&rings[0], DVec3::ZERO);
        add(&rings[rings.len() - 1], DVec3::Y * 0.03);
        let (at, bottom) = (|ring, spoke| first + ring * SPOKES + spoke % SPOKES, first + rings.len() * SPOKES);
        for spoke in 0..SPOKES {
            self.triangles.push([bottom, at(0, spoke), at(0, spoke + 1)]);
            self.triangles.push([bottom + 1, at(rings.len() - 1, spoke + 1), at(rings.len() - 1, spoke)]);
            for ring in 1..rings.len() {
                self.triangles.push([at(ring - 1, spoke), at(ring, spoke), at(ring, spoke + 1)]);
                self.triangles.push([at(ring - 1, spoke), at(ring, spoke + 1), at(ring - 1, spoke + 1)]);
            }
        }
    }

    fn normals(&self) -> Vec<DVec3> {
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|corner| self.positions[corner]);
            corners.iter().for_each(|&corner| sums[corner] += (b - a).cross(c - a));
        }
        sums.into_iter().map(DVec3::normalize).collect()
    }
}

/// Rounded, so that no system's sine gives another file.
fn floats(numbers: impl IntoIterator<Item = f64>) -> Vec<f32> {
    numbers.into_iter().map(|number| ((number * 16384.0).round() / 16384.0 + 0.0) as f32).collect()
}

/// Adds an accessor of 16-bit integers, as many as fill whole floats.
fn add_shorts(glb: &mut Glb, kind: &str, numbers: &[usize]) -> usize {
    let pairs = numbers.chunks(2).map(|pair| f32::from_bits((pair[0] | pair[1] << 16) as u32));
    let index = glb.add(kind, pairs);
    glb.json["accessors"][index]["componentType"] = json!(5123);
    glb.json["accessors"][index]["count"] = json!(numbers.len() / if kind == "VEC4" { 4 } else { 1 });
    index
}

fn add_mesh(glb: &mut Glb, skin: &Skin) {
    let joints: Vec<_> = skin.joints.iter().flat_map(|&[a, b]| [a, if a == b { 0 } else { b }, 0, 0]).collect();
    let weights = |&[a, b]: &[usize; 2]| if a == b { [1.0, 0.0, 0.0, 0.0] } else { [0.5, 0.5, 0.0, 0.0] };
    let positions = glb.add("VEC3", floats(skin.positions.iter().flat_map(DVec3::to_array)));
    for (key, farther) in [("min", DVec3::min as fn(_, _) -> _), ("max", DVec3::max)] {
        let corner = skin.positions.iter().copied().reduce(farther).unwrap();
        glb.json["accessors"][positions][key] = json!(floats(corner.to_array()));
    }
    let attributes = json!({
        "POSITION": positions,
        "NORMAL": glb.add("VEC3", floats(skin.normals().iter().flat_map(DVec3::to_array))),
        "COLOR_0": glb.add("VEC3", floats(skin.shades.iter().flat_map(|&shade| [shade; 3]))),
        "JOINTS_0": add_shorts(glb, "VEC4", &joints),
        "WEIGHTS_0": glb.add("VEC4", skin.joints.iter().flat_map(weights)),
    });
    let indices = add_shorts(glb, "SCALAR", skin.triangles.as_flattened());
    glb.json["meshes"] = json!([{ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }]);
    let plastic = json!({ "baseColorFactor": [1.0, 0.55, 0.04, 1.0], "metallicFactor": 0, "roughnessFactor": 0.6 });
    glb.json["materials"] = json!([{ "pbrMetallicRoughness": plastic }]);
}

/// The degrees by which a joint is turned about X, at a phase of the stride in radians. Forward is positive.
fn pitch(joint: &str, phase: f64) -> f64 {
    match joint {
        "thigh" => 6.0 + 26.0 * phase.sin(),
        "shin" => -6.0 - 52.0 * (phase + 0.45).cos().max(0.0).powi(2),
        "foot" => 10.0 * phase.sin(),
        "upper arm" => -26.0 * phase.sin(),
        "forearm" => 26.0 - 16.0 * phase.sin(),
        _ => 0.0,
    }
}

/// `joints` has each one's name, and the side that it is on.
fn add_walk(glb: &mut Glb, joints: &[(&str, f64)]) {
    let phases = || (0..=KEYS).map(|key| TAU * key as f64 / KEYS as f64);
    let turn = |&(name, side): &(&str, f64), phase: f64| match name {
        "hips" => DQuat::from_rotation_y(0.1 * phase.sin()),
        "chest" => DQuat::from_rotation_y(-0.2 * phase.sin()) * DQuat::from_rotation_x(-0.06),
        "head" => DQuat::from_rotation_y(0.1 * phase.sin()),
        _ => DQuat::from_rotation_x(pitch(name, phase + (1.0 - side) * TAU / 4.0).to_radians()),
    };
    let turns: Vec<_> = joints.iter().map(|it| floats(phases().flat_map(|phase| turn(it, phase).to_array()))).collect();
    let bob = floats(phases().flat_map(|phase| [0.0, SPINE[0].2[1] - 0.025 + 0.025 * (2.0 * phase).cos(), 0.0]));
    let times = floats(phases().map(|phase| phase / TAU * STRIDE_SECONDS));
    let rotations = turns.iter().enumerate().map(|(node, turns)| (node, "rotation", "LINEAR", &times[..], &turns[..]));
    glb.animate("Walk", &Vec::from_iter(rotations.chain([(0, "translation", "LINEAR", &times[..], &bob[..])])));
    for sampler in glb.json["animations"][0]["samplers"].as_array().unwrap().clone() {
        let input = &mut glb.json["accessors"][sampler["input"].as_u64().unwrap() as usize];
        (input["min"], input["max"]) = (json!([0]), json!([STRIDE_SECONDS]));
    }
}

fn dummy() -> Glb {
    let mut joints = Vec::from(SPINE.map(|(name, parent, at)| ((name, 0.0), parent, DVec3::from(at))));
    let mut skin = Skin::default();
    skin.add_tube(&TRUNK, 1.0, 0);
    for side in [1.0, -1.0] {
        for (limb, rings, root) in [(ARM, &ARM_RINGS[..], 2), (LEG, &LEG_RINGS[..], 0)] {
            let first = joints.len();
            skin.add_tube(rings, side, first);
            let joint = |((name, at), parent)| ((name, side), Some(parent), DVec3::from(at) * dvec3(side, 1.0, 1.0));
            joints.extend(limb.into_iter().zip([root, first, first + 1]).map(joint));
        }
    }

    let node = |index: usize| {
        let ((name, side), parent, at) = joints[index];
        let name = format!("{}{name}", ["left ", "", "right "][(side + 1.0) as usize]);
        let from = parent.map_or(DVec3::ZERO, |parent| joints[parent].2);
        let children: Vec<_> = (0..joints.len()).filter(|&child| joints[child].1 == Some(index)).collect();
        let mut node = json!({ "name": name, "translation": floats((at - from).to_array()) });
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        node
    };
    let nodes: Vec<Value> = (0..joints.len()).map(node).chain([json!({ "mesh": 0, "skin": 0 })]).collect();
    let scenes = json!([{ "nodes": [0, joints.len()] }]);
    let json = json!({ "asset": { "version": "2.0" }, "nodes": nodes, "scenes": scenes, "scene": 0 });
    let mut glb = Glb { json, binary: Vec::new() };
    let binds =
        glb.add("MAT4", joints.iter().flat_map(|(.., at)| Mat4::from_translation(-at.as_vec3()).to_cols_array()));
    glb.json["skins"] = json!([{ "joints": Vec::from_iter(0..joints.len()), "inverseBindMatrices": binds }]);
    add_mesh(&mut glb, &skin);
    add_walk(&mut glb, &Vec::from_iter(joints.iter().map(|joint| joint.0)));
    glb
}

#[test]
fn the_dummys_file_is_what_this_makes() {
    let (path, made) = (concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/ragdolls/dummy.glb"), dummy().bytes());
    if std::env::var_os("GLYPHRAY_UPDATE_DOCS").is_some() {
        std::fs::write(path, &made).unwrap();
    }
    let [kept, made] = [std::fs::read(path).unwrap(), made].map(|bytes| Glb::parse(&bytes));
    assert!(kept.json == made.json && kept.binary == made.binary, "run this test with GLYPHRAY_UPDATE_DOCS=1");
    assert_eq!(glyphray::load(path).unwrap().warnings, [""; 0]);
}
