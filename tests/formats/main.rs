//! Files as people save them: each gives the right picture, or an error that says where and why.

mod animation;
mod art;
#[path = "../../benches/shared/brushes.rs"]
mod brushes;
mod building;
mod console;
mod game;
mod kinds;
mod lettering;
mod level;
mod models;
#[expect(dead_code, reason = "its `main` is not run")]
#[path = "../../examples/own_format.rs"]
mod own_format;
mod panoramas;
mod pictures;
mod quake;
mod registered;
#[expect(dead_code, reason = "its reader is for the kernels' tests")]
#[path = "../../benches/shared/rigged.rs"]
mod rigged;
mod rigs;
mod schema;
mod shaders;
#[cfg(feature = "audio")]
mod sounds;
mod trees;
mod vistas;
#[cfg(feature = "audio")]
#[path = "../shared/wav.rs"]
mod wav;

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use glyphray::glam::Vec3;
use glyphray::{Camera, Color, Level, LoadError, Loaded, Picture, Renderer, Scene, Sky, Studio, View};
use proptest::prelude::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    fn load(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Loaded, LoadError> {
        glyphray::load(self.write(name, bytes))
    }
}

/// A picture whose quarters are red and green, above blue and clear.
fn quarters_png() -> Vec<u8> {
    let mut bytes = Vec::new();
    glyphray::write_png(
        &mut bytes,
        &Picture::from_fn(8, 8, |x, y| [RED, GREEN, BLUE, CLEAR][(y / 4 * 2 + x / 4) as usize]),
    )
    .unwrap();
    bytes
}

fn render(scene: &Scene, view: View, size: u32) -> Picture {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(Renderer::new().unwrap()));
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner).render_pixels(scene, &view, size, size).unwrap()
}

/// The level as the command would first show it.
fn framed(level: &Level) -> Picture {
    let (mut scene, camera) = (Scene::new(), level.framing(1.0));
    level.add_to(&mut scene, camera, 0.0);
    render(&scene, View::new(camera), 32)
}

/// The colours of the quarters of the square from -1 to 1 in the plane z = 0, as initials:
/// r, g, b, `-` for black, `w` for grey, and `s` where the sky shows through.
fn quarters(mut level: Level) -> String {
    let (mut scene, camera) = (Scene::new(), Camera::new(Vec3::Z, Vec3::ZERO).with_fov(90.0));
    level.studio = Studio::Off;
    level.add_to(&mut scene, camera, 0.0);
    scene.environment.sky = Sky::plain(Color::hex(0xff00ff));
    (scene.environment.ambient_above, scene.environment.ambient_below) = (Color::WHITE * 0.5, Color::WHITE * 0.5);
    let picture = render(&scene, View::new(camera), 16);
    let initial = |(x, y)| match picture.pixel(x, y).map(|channel| channel > 100) {
        [true, false, false, _] => 'r',
        [false, true, false, _] => 'g',
        [false, false, true, _] => 'b',
        [true, false, true, _] => 's',
        [false, false, false, _] => '-',
        _ => 'w',
    };
    [(4, 4), (12, 4), (4, 12), (12, 12)].map(initial).iter().collect()
}

/// As `quarters`, for a level whose Z is up.
fn quarters_from_above(mut level: Level) -> String {
    level.set_up(glyphray::Up::Y);
    quarters(level)
}

#[track_caller]
fn assert_fault(outcome: Result<Loaded, LoadError>, parts: &[&str]) {
    let message = outcome.expect_err("it loaded").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} are not all in:\n{message}");
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 400,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// `original` with a few bytes overwritten, put in or cut out, and perhaps cut short.
fn damaged(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(b"0123456789-.e/\"[]{},= \n\x1b".to_vec())];
    prop::collection::vec((any::<prop::sample::Index>(), byte, 0..16), 1..4).prop_map(move |edits| {
        let mut bytes = original.clone();
        for (place, byte, kind) in edits {
            let at = place.index(bytes.len());
            match kind {
                0 => bytes.truncate(at + 1),
                1..4 => bytes.insert(at, byte),
                4..7 if at > 0 => drop(bytes.remove(at)),
                _ => bytes[at] = byte,
            }
        }
        bytes
    })
}

/// A damaged file gives a level that can be framed, or an error that names it and is safe to print.
fn check_survives(name: &str, bytes: &[u8]) {
    match Folder::new().load(name, bytes) {
        Ok(loaded) => {
            let camera = loaded.level.framing(1.0);
            loaded.level.add_to(&mut Scene::new(), camera, 1.0);
            assert!(!loaded.warnings.concat().contains(char::is_control));
        }
        Err(error) => {
            let message = error.to_string().replace('\n', "");
            assert!(message.contains(name) && !message.contains(char::is_control), "{message:?}");
        }
    }
}

#[test]
fn what_is_not_a_known_file_is_refused_by_name() {
    let folder = Folder::new();
    assert_fault(glyphray::load("nowhere.obj"), &["nowhere.obj", "no such file"]);
    assert_fault(glyphray::load(folder.0.path()), &["folder"]);
    assert_fault(folder.load("model.max", "x"), &["model.max", "glTF, GLB, FBX, OBJ, STL"]);
    #[cfg(unix)]
    assert_fault(glyphray::load("/dev/zero"), &["not an ordinary file"]);
}
