//! What release 0.1.0 wrote, drew and compiled. `tests/released/README.md` says how each file was made.

use std::fs;
use std::path::PathBuf;

use crate::offscreen::{command, quietly};

/// They only have to compile.
#[rustfmt::skip]
#[cfg(feature = "ratatui")]
#[expect(dead_code)]
#[path = "../released/examples"]
mod examples {
    mod campfire;
    mod dashboard;
    mod gems;
    mod model;
}

fn released(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/released", name].iter().collect()
}

/// Adapters round differently, so one pixel in 200 may be more than 4 steps from the released one.
#[test]
fn the_built_in_scenes_a_recording_and_a_save_give_the_released_pictures() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["walk.rec", "load.rec"] {
        fs::copy(released(name), folder.path().join(name)).unwrap();
    }
    for line in fs::read_to_string(released("pictures.txt")).unwrap().lines() {
        let (name, arguments) = line.split_once(' ').unwrap();
        // Only there does the environment say where the data folder is.
        if name == "save" && !cfg!(target_os = "linux") {
            continue;
        }
        quietly(command(&folder, &format!("render {arguments} -o out.png")).env("XDG_DATA_HOME", released("data")));
        let [found, wanted] = [folder.path().join("out.png"), released(&format!("pictures/{name}.png"))]
            .map(|path| glyphray::load_picture(path).unwrap());
        assert_eq!((found.width(), found.height()), (wanted.width(), wanted.height()), "{name}");
        let is_apart = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 4);
        let apart = found.pixels().iter().zip(wanted.pixels()).filter(is_apart).count();
        assert!(apart <= wanted.pixels().len() / 200, "{name}: {apart} pixels differ");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_released_draft_is_found_and_recovered() {
    use crate::session::{Session, command};

    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().canonicalize().unwrap().join("room.toml");
    fs::copy(released("room.toml"), &level).unwrap();
    // The release names a draft by the FNV-1a hash of its level's path.
    let bytes = level.as_os_str().as_encoded_bytes();
    let hash = bytes.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let drafts = folder.path().join("glyphray/drafts");
    fs::create_dir_all(&drafts).unwrap();
    fs::copy(released("draft.json"), drafts.join(format!("room-{hash:08x}.0.json"))).unwrap();

    let mut command = command(crate::GLYPHRAY, &format!("edit {}", level.display()));
    command.env("XDG_DATA_HOME", folder.path());
    let mut editor = Session::of(command);
    editor.says("Unsaved work");
    editor.types("\rq", "Save and quit");
    editor.type_in("\r");
    editor.ends_cleanly();
    let wanted = fs::read_to_string(released("room.toml")).unwrap().replace("[0, -1, 0]", "[0, -0.5, 0]");
    assert_eq!(fs::read_to_string(level).unwrap(), wanted);
}
