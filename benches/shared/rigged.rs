//! GLB files with skins and morph targets: one that is made here, and a plain reader that deforms any, by the specification.

use glam::{Mat4, Quat, Vec3, Vec4};
use serde_json::{Value, json};

/// A node, a path, an interpolation, and its keys' times and numbers.
type Channel<'a> = (usize, &'a str, &'a str, &'a [f32], &'a [f32]);

pub struct Glb {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Glb {
    /// Adds an accessor of floats, and gives its index.
    pub fn add(&mut self, kind: &str, numbers: impl IntoIterator<Item = f32>) -> usize {
        let start = self.binary.len();
        self.binary.extend(numbers.into_iter().flat_map(f32::to_le_bytes));
        let length = self.binary.len() - start;
        let view = self.push("bufferViews", json!({ "buffer": 0, "byteOffset": start, "byteLength": length }));
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": 5126, "type": kind, "count": length / 4 / width(kind) }),
        )
    }

    fn push(&mut self, array: &str, item: Value) -> usize {
        let items = self.json.as_object_mut().unwrap().entry(array).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    /// Adds an animation.
    pub fn animate(&mut self, name: &str, channels: &[Channel<'_>]) {
        let (mut samplers, mut targets) = (Vec::new(), Vec::new());
        for &(node, path, interpolation, times, numbers) in channels {
            let kind = [("weights", "SCALAR"), ("rotation", "VEC4")]
                .iter()
                .find(|known| known.0 == path)
                .map_or("VEC3", |known| known.1);
            let (input, output) = (self.add("SCALAR", times.to_vec()), self.add(kind, numbers.to_vec()));
            targets.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
            samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        }
        self.push("animations", json!({ "name": name, "channels": targets, "samplers": samplers }));
    }

    /// A tube up the Y axis, of three joints, that curls over and swells in the two seconds of its one animation.
    pub fn worm() -> Self {
        const RINGS: usize = 40;
        const SPOKES: usize = 12;
        let mut glb = Self { json: json!({ "asset": { "version": "2.0" } }), binary: Vec::new() };
        let square = |ring: usize, spoke: usize| {
            [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)].map(|(up, on)| (ring + up, spoke + on))
        };
        let corners: Vec<_> = (0..RINGS * SPOKES).flat_map(|index| square(index / SPOKES, index % SPOKES)).collect();
        let place = |(ring, spoke): (usize, usize)| {
            let (z, x) = (std::f32::consts::TAU * (spoke % SPOKES) as f32 / SPOKES as f32).sin_cos();
            (3.0 * ring as f32 / RINGS as f32, Vec3::new(x, 0.0, z))
        };
        let each = |of: &dyn Fn(f32, Vec3) -> Vec<f32>| {
            corners.iter().map(|&corner| place(corner)).flat_map(|(y, out)| of(y, out)).collect::<Vec<_>>()
        };
        let weights = |y: f32, _| {
            let pulls = Vec4::new((1.5 - y).max(0.0), (1.2 - (y - 1.5).abs()).max(0.0), (y - 1.5).max(0.0), 0.0);
            (pulls / pulls.element_sum()).to_array().to_vec()
        };
        let attributes = json!({
            "POSITION": glb.add("VEC3", each(&|y, out| (out * 0.3).with_y(y).to_array().to_vec())),
            "NORMAL": glb.add("VEC3", each(&|_, out| out.to_array().to_vec())),
            "JOINTS_0": glb.add("VEC4", each(&|_, _| vec![0.0, 1.0, 2.0, 9.0])),
            "WEIGHTS_0": glb.add("VEC4", each(&weights)),
        });
        let targets = json!([
            { "POSITION": glb.add("VEC3", each(&|_, out| (out * 0.2).to_array().to_vec())) },
            { "POSITION": glb.add("VEC3", each(&|_, _| vec![0.0, 0.0, 0.5])) },
        ]);
        let binds =
            glb.add("MAT4", [0.0, -1.0, -2.0].map(|y| Mat4::from_translation(Vec3::Y * y).to_cols_array()).concat());
        glb.json["meshes"] = json!([{ "primitives": [{ "attributes": attributes, "targets": targets }] }]);
        glb.json["skins"] = json!([{ "joints": [1, 2, 3], "inverseBindMatrices": binds }]);
        glb.json["nodes"] = json!([
            { "mesh": 0, "skin": 0, "translation": [50, 0, 0] },
            { "children": [2] },
            { "children": [3], "translation": [0, 1, 0] },
            { "translation": [0, 1, 0] },
        ]);
        let curl = [Quat::IDENTITY, Quat::from_rotation_z(1.4), -Quat::from_rotation_x(0.9)]
            .map(|turn| turn.to_array())
            .concat();
        glb.animate(
            "Curl",
            &[
                (2, "rotation", "LINEAR", &[0.0, 1.0, 2.0], &curl),
                (3, "rotation", "LINEAR", &[0.5, 1.0, 1.5], &curl),
                (1, "translation", "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
                (0, "weights", "LINEAR", &[0.0, 2.0], &[0.0, 0.0, 1.0, -1.0]),
            ],
        );
        glb
    }

    pub fn parse(bytes: &[u8]) -> Self {
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&bytes[20..end]).unwrap(), binary: bytes[end + 8..].to_vec() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        let chunk = |kind: &[u8], bytes: &[u8]| {
            let length = bytes.len().next_multiple_of(4);
            [&(length as u32).to_le_bytes(), kind, bytes, &b"   "[..length - bytes.len()]].concat()
        };
        let chunks = [chunk(b"JSON", json.to_string().as_bytes()), chunk(b"BIN\0", &self.binary)].concat();
        [b"glTF", &2_u32.to_le_bytes()[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
    }

    /// Every number of an accessor of floats or of 16-bit integers.
    fn numbers(&self, accessor: &Value) -> Vec<f32> {
        let accessor = &self.json["accessors"][index(accessor)];
        let (view, width) =
            (&self.json["bufferViews"][index(&accessor["bufferView"])], width(accessor["type"].as_str().unwrap()));
        let size = if accessor["componentType"] == 5126 { 4 } else { 2 };
        let (start, stride) =
            (index(&view["byteOffset"]) + index(&accessor["byteOffset"]), index(&view["byteStride"]).max(size * width));
        let number = |place: usize| match self.binary[start + place / width * stride + place % width * size..][..size] {
            [a, b, c, d] => f32::from_le_bytes([a, b, c, d]),
            ref short => f32::from(short[0]) + 256.0 * f32::from(short[1]),
        };
        (0..index(&accessor["count"]) * width).map(number).collect()
    }

    /// A node's property at a time, as a linear animation has it.
    fn property(&self, animation: usize, time: f32, node: usize, path: &str, usual: &[f32]) -> Vec<f32> {
        let animation = &self.json["animations"][animation];
        let is_it = |channel: &&Value| channel["target"]["node"] == node && channel["target"]["path"] == path;
        let Some(channel) = animation["channels"].as_array().unwrap().iter().find(is_it) else {
            return serde_json::from_value(self.json["nodes"][node][path].clone()).unwrap_or(usual.to_vec());
        };
        let sampler = &animation["samplers"][index(&channel["sampler"])];
        let (times, numbers) = (self.numbers(&sampler["input"]), self.numbers(&sampler["output"]));
        let key = times.iter().rposition(|&start| start <= time).unwrap_or(0).min(times.len() - 2);
        let t = ((time - times[key]) / (times[key + 1] - times[key])).clamp(0.0, 1.0);
        let [from, to] = [key, key + 1].map(|key| &numbers[key * usual.len()..][..usual.len()]);
        let dot: f32 = from.iter().zip(to).map(|(a, b)| a * b).sum();
        let angle = dot.abs().min(1.0).acos();
        let shares = match path == "rotation" {
            true if angle > 1e-3 => {
                [((1.0 - t) * angle).sin() / angle.sin(), dot.signum() * (t * angle).sin() / angle.sin()]
            }
            true => [1.0 - t, dot.signum() * t],
            false => [1.0 - t, t],
        };
        from.iter().zip(to).map(|(a, b)| a * shares[0] + b * shares[1]).collect()
    }

    fn world_from_node(&self, animation: usize, time: f32, node: usize) -> Mat4 {
        let of = |path, usual: &[f32]| self.property(animation, time, node, path, usual);
        let own = Mat4::from_translation(Vec3::from_slice(&of("translation", &[0.0; 3])))
            * Mat4::from_quat(Quat::from_slice(&of("rotation", &[0.0, 0.0, 0.0, 1.0])).normalize())
            * Mat4::from_scale(Vec3::from_slice(&of("scale", &[1.0; 3])));
        let is_parent =
            |parent: &Value| parent["children"].as_array().is_some_and(|children| children.contains(&json!(node)));
        let parent = self.json["nodes"].as_array().unwrap().iter().position(is_parent);
        parent.map_or(own, |parent| self.world_from_node(animation, time, parent) * own)
    }

    /// The position and the normal of each corner of the first skinned mesh, which has no indices.
    pub fn corners_at(&self, animation: usize, time: f32) -> Vec<(Vec3, Vec3)> {
        let node = self.json["nodes"].as_array().unwrap().iter().position(|node| node["skin"].is_number()).unwrap();
        let (skin, primitive) = (&self.json["skins"][0], &self.json["meshes"][0]["primitives"][0]);
        let binds = self.numbers(&skin["inverseBindMatrices"]);
        let joints = skin["joints"].as_array().unwrap().iter().zip(binds.chunks(16));
        let joints: Vec<_> = joints
            .map(|(joint, bind)| self.world_from_node(animation, time, index(joint)) * Mat4::from_cols_slice(bind))
            .collect();

        let attribute = |name: &str| {
            Some(&primitive["attributes"][name])
                .filter(|accessor| accessor.is_number())
                .map(|accessor| self.numbers(accessor))
        };
        let [mut positions, pulling, weights] =
            ["POSITION", "JOINTS_0", "WEIGHTS_0"].map(|name| attribute(name).unwrap());
        let normals = attribute("NORMAL").unwrap_or(vec![0.0; positions.len()]);
        let targets = primitive["targets"].as_array().cloned().unwrap_or_default();
        for (target, weight) in
            targets.iter().zip(self.property(animation, time, node, "weights", &vec![0.0; targets.len()]))
        {
            positions
                .iter_mut()
                .zip(self.numbers(&target["POSITION"]))
                .for_each(|(number, shift)| *number += weight * shift);
        }
        let corner = |vertex: usize| {
            let pulls = (4 * vertex..4 * vertex + 4).filter(|&slot| weights[slot] > 0.0);
            let matrix: Mat4 = pulls.map(|slot| joints[pulling[slot] as usize] * weights[slot]).sum();
            let [position, normal] = [&positions, &normals].map(|numbers| Vec3::from_slice(&numbers[3 * vertex..]));
            (
                (matrix * position.extend(1.0)).truncate(),
                (matrix.inverse().transpose() * normal.extend(0.0)).truncate().normalize_or_zero(),
            )
        };
        (0..positions.len() / 3).map(corner).collect()
    }
}

/// What is absent is 0.
fn index(number: &Value) -> usize {
    number.as_u64().unwrap_or(0) as usize
}

fn width(kind: &str) -> usize {
    [("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
        .iter()
        .find(|known| known.0 == kind)
        .map_or(1, |known| known.1)
}
