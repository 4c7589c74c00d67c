//! The trees of the `forest` scene, in `scenes/forest/`. With `GLYPHRAY_UPDATE_DOCS=1`, the test writes them.

use std::f64::consts::TAU;

use glyphray::glam::{DQuat, DVec3, dvec3};

const TRIANGLES: usize = 5000;
const GOLDEN_ANGLE: f64 = 2.399_963;

/// Quadrilaterals, in metres. It stands on the origin.
#[derive(Default)]
struct Tree {
    vertices: Vec<(DVec3, [u8; 3])>,
    faces: Vec<[u16; 4]>,
    seed: u64,
}

impl Tree {
    /// From 0 to 1.
    fn random(&mut self) -> f64 {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 40) as f64 / f64::from(1 << 24)
    }

    fn in_ball(&mut self) -> DVec3 {
        let (height, round, radius) = (2.0 * self.random() - 1.0, TAU * self.random(), self.random().cbrt());
        DQuat::from_rotation_y(round) * dvec3((1.0 - height * height).sqrt(), height, 0.0) * radius
    }

    fn add_limb(&mut self, from: DVec3, to: DVec3, radius: f64, color: [u8; 3]) {
        let (first, (across, along)) = (self.vertices.len() as u16, (to - from).normalize().any_orthonormal_pair());
        for side in 0..5 {
            let (sin, cos) = (TAU * f64::from(side) / 5.0).sin_cos();
            let out = (across * cos + along * sin) * radius;
            self.vertices.extend([(from + out, color), (to + out * 0.2, color)]);
            self.faces.push([0, 2, 3, 1].map(|corner| first + (2 * side + corner) % 10));
        }
    }

    /// A kite, in a colour between two.
    fn add_leaf(&mut self, stem: DVec3, along: DVec3, across: DVec3, [dark, light]: [DVec3; 2], share: f64) {
        let (first, color) = (self.vertices.len() as u16, dark.lerp(light, share).to_array().map(|part| part as u8));
        let corners = [stem, stem + along * 0.4 + across, stem + along, stem + along * 0.4 - across];
        self.vertices.extend(corners.map(|corner| (corner, color)));
        self.faces.push([0, 1, 2, 3].map(|corner| first + corner));
    }

    fn room(&self) -> usize {
        TRIANGLES / 2 - self.faces.len()
    }

    /// In millimetres.
    fn ply(&self) -> Vec<u8> {
        let properties = |kind, names: [&str; 3]| names.map(|name| format!("property {kind} {name}\n")).concat();
        let header = format!(
            "ply\nformat binary_little_endian 1.0\nelement vertex {}\n{}{}element face {}\n\
             property list uchar ushort vertex_indices\nend_header\n",
            self.vertices.len(),
            properties("short", ["x", "y", "z"]),
            properties("uchar", ["red", "green", "blue"]),
            self.faces.len()
        );
        let mut bytes = header.into_bytes();
        for (position, color) in &self.vertices {
            bytes.extend((position * 1e3).round().to_array().into_iter().flat_map(|part| (part as i16).to_le_bytes()));
            bytes.extend(color);
        }
        for face in &self.faces {
            bytes.extend([4].into_iter().chain(face.iter().flat_map(|corner| corner.to_le_bytes())));
        }
        bytes
    }
}

fn fir() -> Tree {
    let (mut tree, greens) = (Tree::default(), [dvec3(24.0, 78.0, 52.0), dvec3(92.0, 150.0, 72.0)]);
    tree.add_limb(DVec3::ZERO, DVec3::Y * 11.5, 0.24, [92, 64, 44]);
    let count = tree.room();
    for index in 0..count {
        // Tiers of drooping sprays, on a cone.
        let depth = ((index as f64 + 0.5) / count as f64).sqrt();
        let (tier, reach) = ((depth * 11.0).ceil() / 11.0, tree.random().sqrt());
        let out = DQuat::from_rotation_y(GOLDEN_ANGLE * index as f64) * DVec3::X;
        let stem = out * (2.3 * tier - 0.15) * reach + DVec3::Y * (12.6 - 9.4 * tier - (0.5 + 0.9 * tier) * reach);
        let [along, across] = [(out + DVec3::NEG_Y * 0.5) * 0.5, out.cross(DVec3::Y) * 0.13];
        let (along, across) = (along + tree.in_ball() * 0.15, across + tree.in_ball() * 0.05);
        let share = 0.7 * reach * reach + 0.3 * tree.random();
        tree.add_leaf(stem, along, across, greens, share);
    }
    tree
}

fn birch() -> Tree {
    let (mut tree, golds) = (Tree::default(), [dvec3(206.0, 118.0, 30.0), dvec3(244.0, 204.0, 70.0)]);
    let (bark, mut tips) = ([222, 216, 200], vec![DVec3::Y * 9.0]);
    tree.add_limb(DVec3::ZERO, tips[0], 0.2, bark);
    for share in (0..13).map(|branch| f64::from(branch) / 12.0) {
        let out = DQuat::from_rotation_y(GOLDEN_ANGLE * 12.0 * share) * DVec3::X;
        let fork = DVec3::Y * (2.8 + 4.2 * share);
        tips.push(fork + out * (2.1 - 1.3 * share * share) + DVec3::Y * 1.6);
        tree.add_limb(fork, tips[tips.len() - 1], 0.07, bark);
    }
    for index in 0..tree.room() {
        let (offset, along) = (tree.in_ball(), (tree.in_ball() * dvec3(1.0, 0.5, 1.0)).normalize());
        let across = along.cross(offset + DVec3::Y).normalize() * 0.12;
        let share = 0.35 + 0.35 * offset.y + 0.3 * tree.random();
        tree.add_leaf(tips[index % tips.len()] + offset, along * 0.34, across, golds, share);
    }
    tree
}

#[test]
fn the_trees_files_are_what_this_makes() {
    for (name, tree) in [("birch", birch()), ("fir", fir())] {
        let path = format!("{}/scenes/forest/{name}.ply", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("GLYPHRAY_UPDATE_DOCS").is_some() {
            std::fs::write(&path, tree.ply()).unwrap();
        }
        assert!(std::fs::read(&path).unwrap() == tree.ply(), "run this test with GLYPHRAY_UPDATE_DOCS=1");
        let loaded = glyphray::load(path).unwrap();
        assert_eq!((loaded.warnings.len(), loaded.level.triangle_count()), (0, TRIANGLES as u64));
    }
}
