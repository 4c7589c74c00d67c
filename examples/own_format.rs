//! Adds an animated format of its own, and places a file of it in a level: `cargo run --example own_format`.
//!
//! Each line of an `.arm` file is one more limb: its length, and how many degrees it swings each way.

use std::error::Error;

use glyphray::formats::{self, Format, LoadContext};
use glyphray::glam::{Quat, Vec3};
use glyphray::level::RigBuilder;
use glyphray::scene::{Node, Track};
use glyphray::{GridFormat, Level, LoadError, Object, Renderer, Scene, Shape, View};

pub struct Arm;

impl Format for Arm {
    fn extensions(&self) -> &[&str] {
        &["arm"]
    }

    fn load(&self, bytes: &[u8], context: &mut LoadContext<'_>) -> Result<Level, LoadError> {
        let (path, text) = (context.path(), String::from_utf8_lossy(bytes));
        let (mut rig, mut tracks, mut joint, mut offset) = (RigBuilder::new(), Vec::new(), Node::new(), 0);
        for line in text.split_inclusive('\n') {
            let numbers: Result<Vec<f32>, _> = line.split_whitespace().map(str::parse).collect();
            let Ok(&[length, degrees]) = numbers.as_deref() else {
                return Err(LoadError::in_text(
                    path,
                    &text,
                    offset..offset + line.len(),
                    "expected a length and an angle",
                ));
            };
            let node = rig.add_node(joint);
            let limb = Object::new(Shape::Box).translated(Vec3::Y / 2.0).scaled(Vec3::new(0.3, length, 0.3));
            rig.add_object(node, limb);
            let swing = [(0.0, 0.0), (1.0, degrees), (3.0, -degrees), (4.0, 0.0)];
            tracks.push(Track::rotation(
                node,
                swing.map(|(time, angle)| (time, Quat::from_rotation_z(angle.to_radians()))),
            ));
            joint = Node::new().with_parent(node).with_translation(Vec3::Y * length);
            offset += line.len();
        }
        rig.add_clip("wave", tracks);
        rig.build().map_err(|cause| LoadError::new(path, cause))
    }
}

pub const FILES: [(&str, &[u8]); 2] = [
    ("arms.toml", b"format = 1\n[[model]]\nfile = 'robot.arm'\nrepeat = { count = 3, step = [2, 0, 0] }"),
    ("robot.arm", b"2 20\n1.5 35\n1 50\n"),
];

fn main() -> Result<(), Box<dyn Error>> {
    formats::register(Arm);
    let level = glyphray::load_embedded("arms.toml", &FILES)?.level;
    let (format, mut scene) = (GridFormat::new(80, 24), Scene::new());
    let camera = level.framing(format.aspect());
    level.add_to(&mut scene, camera, 1.0);
    let grid = Renderer::new()?.render(&scene, &View::new(camera), format)?;
    print!("{}", glyphray::to_ansi(&grid));
    Ok(())
}
