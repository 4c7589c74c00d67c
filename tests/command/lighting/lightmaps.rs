//! Lightmap files: `bake`, and the commands that use what it writes.

use std::fs;

use crate::offscreen::{command, failure, folder, quietly, warnings, write};

/// A floor under a red light.
const FLOOR: &str = "format = 1
lighting = 'baked'
camera = { eye = [0, 2, 1] }
box = [{ size = [2, 0.1, 2], color = '#fff' }]
light = [{ at = [0, 1, 0], color = '#f00', intensity = 1 }]
";

/// The same with a name, which leaves only the probes to bake.
fn bare() -> String {
    FLOOR.replace("{ size", "{ name = 'floor', size")
}

#[test]
fn a_lightmap_is_used_while_it_is_fresh_and_made_again_when_it_is_not() {
    let folder = folder();
    let (file, render) = (folder.path().join("game/game.lightmap"), "render game --pixels 9x9 -o out.png");
    let middle = || glyphray::load_picture(folder.path().join("out.png")).unwrap().pixel(4, 4);
    let packed = || {
        warnings(&folder, "pack game -o a.glyphray");
        zip::ZipArchive::new(fs::File::open(folder.path().join("a.glyphray")).unwrap())
            .unwrap()
            .by_name("game.lightmap")
            .is_ok()
    };
    fs::create_dir(folder.path().join("game")).unwrap();
    write(&folder, "game/game.toml", FLOOR);
    assert!(quietly(&mut command(&folder, "bake game")).starts_with("baked game"));
    write(&folder, "game/game.toml", format!("# A comment changes nothing.\n{FLOOR}"));
    assert!(quietly(&mut command(&folder, "bake game")).contains("up to date") && packed());
    quietly(&mut command(&folder, "render a.glyphray --pixels 9x9 -o out.png"));
    assert!(matches!(middle(), [200..=255, ..128, ..128, _]), "{:?}", middle());

    write(&folder, "game/game.toml", bare().replace("#f00", "#0f0"));
    assert!(warnings(&folder, "check game").contains("game.lightmap: the level has changed") && !packed());
    assert!(warnings(&folder, render).contains("the level has changed"));
    assert!(matches!(middle(), [..128, 200..=255, ..128, _]), "{:?}", middle());

    let whole = fs::read(&file).unwrap();
    fs::write(&file, &whole[..whole.len() - 1]).unwrap();
    assert!(warnings(&folder, render).contains("damaged"));
    quietly(&mut command(&folder, render));
}

#[test]
fn what_is_not_our_lightmap_is_never_replaced() {
    let folder = folder();
    write(&folder, "floor.toml", bare());
    for (bytes, cause) in [("my notes", "not a lightmap"), ("glyphray lightmap\n\x02\0\0\0", "version 2")] {
        write(&folder, "floor.lightmap", bytes);
        assert!(failure(&folder, "bake floor.toml").contains(cause));
        // Only there does a variable move the cache. The driver keeps its own from run to run.
        if cfg!(target_os = "linux") {
            let mut render = command(&folder, "render floor.toml --pixels 9x9 -o out.png");
            render.env("XDG_CACHE_HOME", folder.path()).env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
            let output = render.output().unwrap();
            assert!(output.status.success() && output.stderr.is_empty() == (cause == "version 2"), "{output:?}");
            assert_eq!(fs::read_dir(folder.path().join("glyphray/lightmaps")).unwrap().count(), 1);
        }
        assert_eq!(fs::read_to_string(folder.path().join("floor.lightmap")).unwrap(), bytes);
    }
}

#[cfg(unix)]
#[test]
fn a_level_that_is_reloaded_is_baked_under_a_notice() {
    let mut session = crate::session::Session::start();
    write(&session.folder, "ball.toml", bare());
    session.says("Baking the light");
    session.says("saved ball.lightmap");
    assert!(session.folder.path().join("ball.lightmap").is_file());
}

#[test]
fn a_light_that_a_bake_would_leave_out_gets_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "lamp.toml", "format = 1\nlighting = 'baked'\n[[box]]\n[[light]]\nname = 'lamp'\nat = [0, 2, 0]");
    assert!(warnings(&folder, "check lamp.toml").contains("lamp.toml: `baked` leaves out the lights"));
}
