//! Formats from outside. The registry is the whole program's, so each test has extensions of its own.

use std::path::Path;
use std::sync::Once;

use glyphray::formats::{self, Format, LoadContext};
use glyphray::glam::{Quat, Vec3};
use glyphray::{Game, Level, LoadError, Loader, Material, Moment, Object, Scene, Shape, Step, Texture, View};

use crate::own_format::{Arm, FILES};
use crate::{Folder, assert_fault, quarters_png};

/// After its signature, each line names a picture for a box, or a file whose length is a number of spheres.
struct Shelf;

impl Format for Shelf {
    fn extensions(&self) -> &[&str] {
        &["Shelf"]
    }

    fn recognizes(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(b"<?xml shelf")
    }

    fn load(&self, bytes: &[u8], context: &mut LoadContext<'_>) -> Result<Level, LoadError> {
        let mut level = Level::new();
        for name in String::from_utf8_lossy(bytes).lines().skip(1) {
            let path = context.locate(name);
            if !name.ends_with(".png") {
                for _ in context.read(&path)? {
                    level.add_object(Object::new(Shape::Sphere), &[]);
                }
                continue;
            }
            match context.read_picture(&path) {
                Ok(picture) => {
                    let material = Material::default().with_texture(Texture::new(picture));
                    level.add_object(Object::new(Shape::Box).with_material(&material), &[]);
                }
                Err(error) => context.warn(format_args!("{name}\x1b: {}", error.reason())),
            }
        }
        Ok(level)
    }
}

fn register() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        formats::register(Arm);
        formats::register(Shelf);
    });
}

#[test]
fn the_examples_arm_waves_in_a_level() {
    register();
    let level = glyphray::load_embedded("arms.toml", &FILES).unwrap().level;
    assert!(level.is_animated() && level.objects().len() == 9);
    let turned = |degrees: f32, length: f32| Quat::from_rotation_z(degrees.to_radians()) * Vec3::Y * length;
    let forearm = |time| Vec3::from(level.object_at(4, time).transform.translation);
    assert!(forearm(0.0).abs_diff_eq(Vec3::new(2.0, 2.75, 0.0), 1e-5));
    assert!(forearm(1.0).abs_diff_eq(2.0 * Vec3::X + turned(20.0, 2.0) + turned(55.0, 0.75), 1e-5));

    let at_rest = [("a.toml", &b"format = 1\n[[model]]\nfile = 'robot.arm'\nanimation = false"[..]), FILES[1]];
    assert!(!glyphray::load_embedded("a.toml", &at_rest).unwrap().level.is_animated());
    assert_eq!(glyphray::load_embedded("robot.arm", &FILES).unwrap().level.animations()[0].name, "wave");
}

#[test]
fn an_error_has_its_file_place_and_cause_wherever_it_is_met() {
    register();
    let folder = Folder::new();
    let parts = ["bad.arm:2:1: expected a length and an angle", "2 | long 5"];
    assert_fault(folder.load("bad.arm", "1 2\nlong 5\n"), &parts);
    assert_fault(folder.load("a.toml", "format = 1\n[[model]]\nfile = 'bad.arm'"), &parts);
    assert_fault(folder.load("nan.arm", "1 NaN"), &["nan.arm: clip 0, track 0", "not finite"]);
    assert_fault(folder.load("b.toml", "format = 1\n[[model]]\nfile = 'nan.arm'"), &["b.toml:3:8", "nan.arm: clip 0"]);
    assert_fault(folder.load("a.unknown", "?"), &["also reads .arm"]);
}

#[test]
fn a_file_is_known_by_its_signature_or_its_extension_before_the_built_in_formats() {
    register();
    let folder = Folder::new();
    folder.write("two", "12");
    for (name, head) in [("a.obj", "<?xml shelf"), ("b.SHELF", "<?xml"), ("c.shelf", "v 0 0 0")] {
        assert_eq!(folder.load(name, format!("{head}\ntwo")).unwrap().level.objects().len(), 2, "{name}");
    }
}

#[test]
fn the_files_that_it_reads_or_misses_are_tracked() {
    register();
    let folder = Folder::new();
    let (picture, shelf) =
        (folder.write("textures/A.png", quarters_png()), folder.write("a.shelf", "\na.png\ngone.png"));
    let loaded = glyphray::load(&shelf).unwrap();
    assert_eq!(loaded.files, [shelf.clone(), shelf.with_file_name("gone.png"), picture]);
    assert!(matches!(&loaded.warnings[..], [one] if one.contains("a.shelf: gone.png") && !one.contains('\x1b')));

    let error = folder.load("b.shelf", "\ncount").unwrap_err();
    assert!(error.path().ends_with("count") && error.files().contains(&shelf.with_file_name("count")));
}

#[test]
fn a_loader_reads_it_again_when_a_file_that_it_names_changes() {
    register();
    let (folder, mut loader) = (Folder::new(), Loader::new());
    let path = folder.write("a.shelf", "\ncount").with_file_name("a.toml");
    for count in ["1", "123"] {
        folder.write("count", count);
        let level = loader.parse_level("format = 1\n[[model]]\nfile = 'a.shelf'", &path).unwrap().level;
        assert_eq!(level.objects().len(), count.len());
    }
}

#[test]
fn a_game_loads_it_as_a_level() {
    struct Idle;

    impl Game for Idle {
        fn step(&mut self, _: &mut Step<'_>) {}

        fn draw(&self, _: &mut Scene, _: &Moment) {}

        fn view(&self, _: &Moment) -> View {
            View::flat()
        }
    }

    register();
    let folder = Folder::new();
    assert!(Idle.load_level(Path::new(&folder.write("a.arm", "1 5"))).is_ok_and(|loaded| loaded.level.is_animated()));
}
