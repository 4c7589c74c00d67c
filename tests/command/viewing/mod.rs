//! Looking into models: one or many, in pictures, in text and live.

mod camera;
mod drawing;
mod inspection;
#[cfg(unix)]
mod live;
mod many;

use glyphray::Picture;
use tempfile::TempDir;

use crate::offscreen::{folder, write};

const FACES: [[u32; 4]; 6] = [[5, 6, 8, 7], [2, 1, 3, 4], [6, 2, 4, 8], [1, 5, 7, 3], [7, 8, 4, 3], [1, 2, 6, 5]];

/// A box as a part of an OBJ file, with its faces to +Z first.
fn cuboid(name: &str, min: [f32; 3], max: [f32; 3], faces: &[[u32; 4]]) -> String {
    let along = |corner: usize, axis: usize| [min, max][corner >> axis & 1][axis];
    let vertices = (0..8).map(|corner| format!("v {} {} {}\n", along(corner, 0), along(corner, 1), along(corner, 2)));
    let faces =
        faces.iter().map(|face| format!("f {}\n", face.map(|corner| (corner as i32 - 9).to_string()).join(" ")));
    format!("o {name}\n{}", String::from_iter(vertices.chain(faces)))
}

/// It has a cube from -1 to 1; one with its front flipped; one with none; and a pair, with a small one to the upper right.
fn models() -> TempDir {
    let (folder, cube) = (folder(), |faces: &[[u32; 4]]| cuboid("cube", [-1.0; 3], [1.0; 3], faces));
    write(&folder, "cube.obj", cube(&FACES));
    write(&folder, "flipped.obj", cube(&[&[[7, 8, 6, 5]], &FACES[1..]].concat()));
    write(&folder, "open.obj", cube(&FACES[1..]));
    write(&folder, "pair.obj", cube(&FACES) + &cuboid("lid", [2.0, 0.5, -0.25], [2.5, 1.0, 0.25], &FACES));
    folder
}

fn is_red([red, green, blue, alpha]: [u8; 4]) -> bool {
    alpha > 200 && red > 120 && green < red / 2 && blue < red / 2
}

fn is_there([.., alpha]: [u8; 4]) -> bool {
    alpha > 127
}

fn count(picture: &Picture, holds: impl Fn([u8; 4]) -> bool) -> usize {
    picture.pixels().iter().filter(|&&pixel| holds(pixel)).count()
}
