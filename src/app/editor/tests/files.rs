use std::fs;

use glam::{IVec3, Vec3};
use proptest::prelude::*;

use super::{ODD_LEVEL, User, seeded};
use crate::engine::Screen;
use crate::grid::GridFormat;
use crate::input::{Button, Event, Mouse};
use crate::level::Level;
use crate::scene::{Bounds, Camera, Object, Scene, Shape};

const MOVE_DOOR: &str = "o door enter 2 right";

fn moved() -> String {
    ODD_LEVEL.replace("[ 0, 1.5, -4 ]", "[ 0.5, 1.5, -4 ]").replace("[0, 4, -4]", "[0.5, 4, -4]")
}

#[test]
fn quitting_asks_only_if_there_are_changes() {
    assert!(User::new(ODD_LEVEL).press(MOVE_DOOR).press("left q").engine.has_quit());
    for (answer, wanted) in [("save", moved()), ("discard", ODD_LEVEL.to_owned())] {
        let mut user = User::new(ODD_LEVEL);
        user.press(MOVE_DOOR).wait().send([Event::Quit]);
        assert!(!user.sees("not saved.").press("esc q").engine.has_quit());
        assert!(user.press(answer).press("enter").engine.has_quit());
        let mut user = user.reconnect();
        assert!(user.on_disk() == wanted && !user.screen().contains("Unsaved work"));
    }
}

#[test]
fn unsaved_work_is_offered_until_it_is_taken_or_discarded() {
    let mut user = User::new(ODD_LEVEL);
    user.press(MOVE_DOOR).wait();
    assert!(!user.again().screen().contains("Unsaved work"), "it is still being edited");
    let mut user = user.reconnect();
    user.sees("Unsaved work").press("esc").wait().press("q");
    let mut user = user.reconnect();
    assert_eq!(user.press("recover enter").text(), moved());
    let mut user = user.reconnect();
    user.press("discard enter");
    assert!(!user.reconnect().screen().contains("Unsaved work"));
}

#[test]
fn a_file_that_changed_on_disk_is_read_again_or_else_asked_about() {
    let (mut user, theirs) = (User::new("format = 1\n"), format!("# Theirs.\n{ODD_LEVEL}"));
    fs::write(&user.path, ODD_LEVEL).unwrap();
    assert_eq!(user.wait().sees("read again").text(), ODD_LEVEL);

    user.press(MOVE_DOOR);
    fs::write(&user.path, &theirs).unwrap();
    assert_eq!(user.press("ctrl-s").sees("Changed on disk").on_disk(), theirs);
    let mut user = user.reconnect();
    user.sees("has changed since").press("recover enter ctrl-s replace enter");
    assert_eq!((user.on_disk(), fs::read_to_string(user.path.with_extension("toml.bak")).unwrap()), (moved(), theirs));
}

#[test]
fn a_file_that_cannot_be_written_can_be_saved_under_another_name() {
    let mut user = User::new(ODD_LEVEL);
    let mut permissions = fs::metadata(&user.path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&user.path, permissions).unwrap();
    user.press(MOVE_DOOR)
        .press("ctrl-s")
        .sees("read-only")
        .press("enter a.toml enter")
        .sees("such a file already")
        .press("ctrl-u b.toml enter");
    assert_eq!(
        (user.on_disk(), fs::read_to_string(user.path.with_file_name("b.toml")).unwrap()),
        (ODD_LEVEL.to_owned(), moved())
    );
}

#[test]
fn a_console_map_stays_one_and_warns_before_it_loses_anything() {
    let mut user = User::of("new.bsp", None);
    user.press("n door enter n trigger enter t o door enter enter ctrl-s").sees("saved new.bsp");
    let mut user = user.reconnect();
    let before = user.has("do = \"move\"").on_disk();
    assert_eq!(user.press("n sphere enter ctrl-s").sees("`sphere`").on_disk(), before);
    user.press("esc n box enter ctrl-s anyway enter");
    assert_eq!(crate::formats::load(&user.path).unwrap().level.objects().len(), 3);
    assert!(!user.text().contains("sphere") && user.press("u").text().contains("sphere"));
}

/// All that an edit can change.
fn essence(level: &Level) -> String {
    let objects: Vec<_> = level
        .objects()
        .map(|object| (object.transform, object.bounds(), object.is_visible, object.is_solid, object.vista))
        .collect();
    let (lights, artworks) = (level.lights().collect::<Vec<_>>(), level.artworks().collect::<Vec<_>>());
    format!(
        "{:?}",
        (objects, lights, artworks, &level.entities, &level.names, &level.sheet.stencils, &level.sheet.figures)
    )
}

/// How many built-in shapes stand still, and the box round all that does, however it is batched.
fn drawn(fill: impl FnOnce(&mut Scene)) -> (usize, Option<[IVec3; 2]>) {
    let mut scene = Scene::new();
    fill(&mut scene);
    let still = || scene.groups.iter().flat_map(|group| &group.0.objects);
    let bounds = still().filter_map(Object::bounds).reduce(Bounds::union);
    let shapes = still().filter(|object| !matches!(object.shape, Shape::Mesh(_))).count();
    (shapes, bounds.map(|it| [it.min, it.max].map(|corner| (corner * 64.0 + 0.123).floor().as_ivec3())))
}

/// As the editor has it, after loading one change at a time.
fn shown(user: &mut User) -> (usize, Option<[IVec3; 2]>) {
    let editor = user.engine.game();
    drawn(|scene| editor.level.add_level(scene, &editor.document, Camera::new(Vec3::Z, Vec3::ZERO)))
}

#[derive(Clone, Debug)]
enum Deed {
    Keys(&'static str),
    /// Opens a menu, and takes a row of it.
    Choice(&'static str, usize),
    Drag([u32; 2], [u32; 2]),
    Resize(u32, u32),
}

fn deed() -> impl Strategy<Value = Deed> {
    let keys = [
        "tab",
        "tab tab tab",
        "shift-tab",
        "left",
        "right right",
        "up",
        "down",
        "+",
        "-",
        "m",
        "r up left",
        "z right",
        "g",
        "[",
        "y",
        "x",
        "u",
        "U",
        "esc",
        "enter",
        "enter enter",
        "del",
        "2",
        "3",
        "1",
        "f",
        "t tab enter enter",
        "7 enter",
        "b enter",
        "_",
        "f _",
        "l _ down _",
        "a enter",
        ".",
        "w",
        "e",
        "e e right",
        "e tab +",
        "e E",
        "v tab",
        "G",
        "Y P",
        "H",
        "O",
        "M enter",
        "T right r up",
        "N enter right right up enter",
        "R enter left left down down enter",
        "X left left enter right right right right up enter enter",
        "V enter right right right right down down down down enter",
        "/ kind enter k enter",
        "n doorway enter",
        "F",
    ];
    let cell = || (0..60_u32, 0..21_u32).prop_map(<[u32; 2]>::from);
    prop_oneof![
        10 => prop::sample::select(keys.to_vec()).prop_map(Deed::Keys),
        5 => (prop::sample::select(vec!["n", "n", "enter", "o", "s", "d", "m"]), 0..48_usize).prop_map(|(key, row)| Deed::Choice(key, row)),
        3 => (cell(), cell()).prop_map(|(from, to)| Deed::Drag(from, to)),
        1 => (1..100_u32, 1..30_u32).prop_map(|(columns, rows)| Deed::Resize(columns, rows)),
    ]
}

fn play_out(user: &mut User, deeds: &[Deed]) {
    for deed in deeds {
        match *deed {
            Deed::Keys(keys) => _ = user.press(keys),
            Deed::Choice(key, row) => _ = (0..row).fold(user.press(key), |user, _| user.press("down")).press("enter"),
            Deed::Drag(from, to) => _ = user.drag(from, to).mouse(Mouse::Release(Button::Left), to),
            Deed::Resize(columns, rows) => {
                user.engine.set_screen(Screen::of_cells(GridFormat::new(columns, rows)));
                user.send([]);
                user.screen();
                user.engine.set_screen(Screen::of_cells(GridFormat::new(80, 24)));
            }
        }
        user.screen();
    }
    user.press("esc esc esc esc");
}

/// As they are written by other editors, and a console map.
fn files() -> impl Strategy<Value = (&'static str, Vec<u8>)> {
    let utf16 = format!("\u{feff}{ODD_LEVEL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let map = crate::formats::revise_map(&[], ODD_LEVEL, "a.bsp").unwrap().text.replace('\n', "\r\n");
    let windows = format!("\u{feff}{}", ODD_LEVEL.replace('\n', "\r\n"));
    prop::sample::select(vec![
        ("a.toml", ODD_LEVEL.into()),
        ("a.toml", windows.into()),
        ("a.toml", utf16),
        ("a.bsp", map.into()),
    ])
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn any_edits_all_undone_save_the_file_as_it_was((name, bytes) in files(), deeds in prop::collection::vec(deed(), 1..40)) {
        let mut user = User::of(name, Some(&bytes));
        let start = user.text();
        play_out(&mut user, &deeds);
        let (end, mut count) = (user.text(), 0);
        while !user.press("u").screen().contains("nothing to undo") {
            count += 1;
        }
        prop_assert_eq!(user.text(), start);
        user.press("ctrl-s").sees("saved a.");
        prop_assert_eq!(fs::read(&user.path).unwrap(), bytes);
        (0..count).for_each(|_| _ = user.press("U"));
        prop_assert_eq!(user.text(), end);
    }

    #[test]
    fn a_saved_level_opens_as_the_level_that_was_edited(deeds in prop::collection::vec(deed(), 1..40)) {
        let mut user = User::new(ODD_LEVEL);
        play_out(&mut user, &deeds);
        user.press("ctrl-s").sees("saved a.toml");
        let saved = crate::formats::load(&user.path).unwrap().level;
        prop_assert_eq!(essence(&saved), essence(&user.level()));
        prop_assert_eq!(shown(&mut user), drawn(|scene| saved.add_to(scene, Camera::new(Vec3::Z, Vec3::ZERO), 0.0)));
        prop_assert!(user.on_disk().starts_with("# A level.\nformat = 1   # the version\n") && user.on_disk().contains("# The floor."));
    }
}

#[test]
#[ignore = "it needs GLYPHRAY_TEST_MAPS to name a folder of console maps"]
fn moving_a_box_of_a_real_map_changes_one_line() {
    let paths = fs::read_dir(std::env::var("GLYPHRAY_TEST_MAPS").unwrap()).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "bsp")) {
        let mut user = User::of("a.bsp", Some(&fs::read(&path).unwrap()));
        if user.press("o box enter + ctrl-s").screen().contains("anyway") {
            eprintln!(
                "{}: {}",
                path.display(),
                if user.screen().contains("older") { "an older layout" } else { "lossy" }
            );
            user.press("anyway enter");
            user = user.reconnect();
        }
        let before = user.on_disk();
        let after = user.press("o box enter + ctrl-s").sees("saved a.bsp").on_disk();
        let changed = before.split('\n').zip(after.split('\n')).filter(|(old, new)| old != new).count();
        assert_eq!((changed, before.lines().count()), (1, after.lines().count()), "{}", path.display());
    }
}
