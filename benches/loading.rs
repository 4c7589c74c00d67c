//! The time and the peak memory to load each format, at one size and at ten times it. It fails if either takes more than
//! twelve times as much. The files are rolling hills; building their BVH is the renderer's work, and is not counted.

mod shared {
    pub mod brushes;
    pub mod memory;
    #[expect(dead_code, reason = "only its writer is needed")]
    pub mod rigged;
}

use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use serde_json::json;

use self::memory::memory;
use self::shared::{brushes, memory, rigged};

const TRIANGLES: usize = 300_000;
const LIMIT: f64 = 12.0;
const COLUMNS: usize = 500;
const TURNS: usize = 5;
/// The variable that tells a child what to load.
const FILE: &str = "GLYPHRAY_BENCH_FILE";

struct Hills {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Hills {
    fn new(triangles: usize) -> Self {
        let rows = triangles / 2 / COLUMNS;
        let vertex = |index: usize| {
            let (x, z) = ((index % (COLUMNS + 1)) as f32, (index / (COLUMNS + 1)) as f32);
            [x, 8.0 * (x / 20.0).sin() * (z / 30.0).cos(), z]
        };
        let square = |index: usize| {
            let (first, row) = ((index + index / COLUMNS) as u32, COLUMNS as u32 + 1);
            [[first, first + 1, first + row], [first + 1, first + row + 1, first + row]]
        };
        Self {
            vertices: (0..(rows + 1) * (COLUMNS + 1)).map(vertex).collect(),
            triangles: (0..rows * COLUMNS).flat_map(square).collect(),
        }
    }

    fn corners(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.vertices[corner as usize]))
    }

    fn lines(&self, vertex: &str, face: &str, first: u32) -> String {
        let vertices = self.vertices.iter().map(|[x, y, z]| format!("{vertex}{x:.4} {y:.4} {z:.4}\n"));
        let faces = self.triangles.iter().map(|[a, b, c]| format!("{face}{} {} {}\n", a + first, b + first, c + first));
        vertices.chain(faces).collect()
    }

    fn ply_header(&self, format: &str, faces: usize) -> Vec<u8> {
        let vertices =
            format!("element vertex {}\nproperty float x\nproperty float y\nproperty float z", self.vertices.len());
        format!("ply\nformat {format} 1.0\n{vertices}\nelement face {faces}\nproperty list uchar uint vertex_indices\nend_header\n").into()
    }

    fn binary_ply(&self, faces: usize) -> Vec<u8> {
        let mut bytes =
            [&self.ply_header("binary_little_endian", faces), bytemuck::cast_slice(&self.vertices)].concat();
        self.triangles[..faces]
            .iter()
            .for_each(|triangle| bytes.extend([3].iter().chain(bytemuck::bytes_of(triangle))));
        bytes
    }

    fn text_stl(&self) -> Vec<u8> {
        let facet = |corners: [[f32; 3]; 3]| {
            let vertices = corners.map(|[x, y, z]| format!("vertex {x:.4} {y:.4} {z:.4}\n")).concat();
            format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
        };
        format!("solid\n{}endsolid\n", self.corners().map(facet).collect::<String>()).into()
    }

    fn binary_stl(&self) -> Vec<u8> {
        let facets = self.corners().flat_map(|corners| [&[0; 12], bytemuck::bytes_of(&corners), &[0; 2]].concat());
        [0; 80].into_iter().chain((self.triangles.len() as u32).to_le_bytes()).chain(facets).collect()
    }

    fn glb(&self) -> Vec<u8> {
        let mut glb = rigged::Glb {
            json: json!({ "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }] }),
            binary: Vec::new(),
        };
        let positions = glb.add("VEC3", self.vertices.concat());
        let indices = glb.add("SCALAR", self.triangles.concat().into_iter().map(f32::from_bits));
        glb.json["accessors"][indices]["componentType"] = 5125.into();
        glb.json["meshes"] =
            json!([{ "primitives": [{ "attributes": { "POSITION": positions }, "indices": indices }] }]);
        glb.bytes()
    }

    /// Columns that stand side by side, of twelve triangles each.
    fn map(&self) -> Vec<u8> {
        let column = |&[x, height, y]: &[f32; 3]| {
            let [x, y, height] = [x, y, height].map(|number| number as i32 * 16);
            brushes::brush([x, y, -200], [x + 16, y + 16, height], "rock 0 0 0 1 1")
        };
        brushes::entity(
            "classname=worldspawn",
            &self.vertices.iter().take(self.triangles.len() / 12).map(column).collect::<Vec<_>>(),
        )
        .into()
    }

    /// A tenth of the size, as a level has a limit of 64 MiB.
    fn toml(&self) -> Vec<u8> {
        let Self { vertices, triangles } = Self::new(self.triangles.len() / 10);
        format!("format = 1\n[[mesh]]\nvertices = {vertices:?}\nfaces = {triangles:?}").into()
    }
}

/// Seconds and bytes.
fn load(path: &Path) -> [f64; 2] {
    let (before, start) = (memory("VmHWM"), Instant::now());
    let level = glyphray::load(path).unwrap().level;
    assert!(level.triangle_count() + level.point_count() >= TRIANGLES as u64 / 10);
    [start.elapsed().as_secs_f64(), memory("VmHWM") - before]
}

/// In a process of its own. In this one, the small file alone would find its memory ready from the turn before.
fn load_afresh(path: &Path) -> [f64; 2] {
    let output = Command::new(std::env::current_exe().unwrap()).env(FILE, path).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

type Writer = fn(&Hills) -> Vec<u8>;

fn main() -> ExitCode {
    if let Some(path) = std::env::var_os(FILE) {
        println!("{:?}", load(path.as_ref()));
        return ExitCode::SUCCESS;
    }
    let formats: [(&str, Writer); 9] = [
        ("OBJ", |hills| hills.lines("v ", "f ", 1).into()),
        ("STL, text", Hills::text_stl),
        ("STL, binary", Hills::binary_stl),
        ("PLY, text", |hills| {
            [hills.ply_header("ascii", hills.triangles.len()), hills.lines("", "3 ", 0).into()].concat()
        }),
        ("PLY, binary", |hills| hills.binary_ply(hills.triangles.len())),
        ("PLY, points", |hills| hills.binary_ply(0)),
        ("GLB", Hills::glb),
        ("Quake map", Hills::map),
        ("TOML", Hills::toml),
    ];
    let (folder, sizes) = (tempfile::tempdir().unwrap(), [TRIANGLES, 10 * TRIANGLES].map(Hills::new));
    let (paths, mut holds) = (["small", "large"].map(|name| folder.path().join(name)), true);
    for (name, write) in formats {
        paths.iter().zip(&sizes).for_each(|(path, hills)| std::fs::write(path, write(hills)).unwrap());
        let mut turns: Vec<_> = (0..TURNS).map(|_| paths.each_ref().map(|path| load_afresh(path))).collect();
        turns.sort_by(|a, b| (a[1][0] / a[0][0]).total_cmp(&(b[1][0] / b[0][0])));
        let [[short, little], [long, much]] = turns[TURNS / 2];
        println!(
            "{name:12} {:6.0} and {:6.0} ms: {:4.1} times   {:5.0} and {:5.0} MB: {:4.1} times",
            short * 1e3,
            long * 1e3,
            long / short,
            little / 1e6,
            much / 1e6,
            much / little
        );
        holds &= (long / short).max(much / little) <= LIMIT;
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
