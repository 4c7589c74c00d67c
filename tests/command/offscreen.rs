pub mod simulated;

use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{BALL, GLYPHRAY};

pub fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ball.toml"), BALL).unwrap();
    folder
}

pub fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(GLYPHRAY);
    command.args(arguments.split(' ')).current_dir(folder).stdin(Stdio::null());
    for name in ["XDG_RUNTIME_DIR", "NODEVICE_SELECT", "NO_COLOR", "COLUMNS", "LINES"] {
        command.env_remove(name);
    }
    command
}

/// Standard output, of a run that must succeed and say nothing else.
pub fn quietly(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert_eq!((status.code(), String::from_utf8_lossy(&stderr).as_ref()), (Some(0), ""));
    String::from_utf8(stdout).unwrap()
}

/// Standard error, of a run that must fail.
#[track_caller]
pub fn failure(folder: &TempDir, arguments: &str) -> String {
    let output = command(folder, arguments).output().unwrap();
    assert!(!output.status.success(), "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}

/// Standard error, of a run that must succeed.
#[track_caller]
pub fn warnings(folder: &TempDir, arguments: &str) -> String {
    let output = command(folder, arguments).output().unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{arguments}: {text}");
    text
}

/// A line for the shell, in which `$0` is glyphray.
#[cfg(unix)]
pub fn shell(folder: &TempDir, line: &str) -> Command {
    let mut command = Command::new("bash");
    command.args(["-c", line, GLYPHRAY]).current_dir(folder).stdin(Stdio::null());
    command
}

pub fn write(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) {
    std::fs::write(folder.path().join(name), bytes).unwrap();
}

pub fn picture(folder: &TempDir, arguments: &str) -> glyphray::Picture {
    quietly(&mut command(folder, &format!("render {arguments} -o out.png")));
    glyphray::load_picture(folder.path().join("out.png")).unwrap()
}

#[test]
fn into_a_pipe_it_prints_one_frame_as_wide_as_columns_says() {
    let text = quietly(command(&folder(), "ball.toml").env("COLUMNS", "40").env("NO_COLOR", "1"));
    assert!(
        text.is_ascii() && !text.contains('\x1b') && text.contains(|glyph: char| glyph.is_ascii_graphic()),
        "{text}"
    );
    assert_eq!(text.lines().map(str::len).collect::<Vec<_>>(), [40; 12]);
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let folder = folder();
    let mut child = command(&folder, "render ball.toml --size 400x300")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_ball_is_round_whatever_the_shape_of_a_cell() {
    for (flags, size) in
        [("--size 40x20", (320, 320)), ("--size 40x20 --cell-aspect 3:4", (480, 320)), ("--pixels 300x200", (300, 200))]
    {
        let picture = picture(&folder(), &format!("ball.toml --eye 0,0,2 {flags}"));
        let (width, height) = (picture.width(), picture.height());
        let across = (0..width).filter(|&x| picture.pixel(x, height / 2)[0] > 128).count();
        let down = (0..height).filter(|&y| picture.pixel(width / 2, y)[0] > 128).count();
        assert_eq!((width, height), size);
        assert!(down > 100 && across.abs_diff(down) <= 6, "{flags}: {across} by {down}");
    }
}

#[test]
fn time_and_orbit_carry_the_eye_anticlockwise_in_the_inputs_own_coordinates() {
    let folder = folder();
    std::fs::write(folder.path().join("a.obj"), "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 4\nf 2 3 4\nf 1 3 4\n")
        .unwrap();
    let shot = |flags: &str| {
        picture(&folder, &format!("a.obj --up z --look-at 0,0,0 --light -3,2,4 --pixels 24x24 --show shadows {flags}"))
    };
    assert_eq!(shot("--eye 0,-5,1 --orbit 45 --time 2"), shot("--eye 5,0,1"));
    assert_ne!(shot("--eye 0,-5,1"), shot("--eye 5,0,1"));
}

#[test]
fn each_extension_gets_its_format() {
    let folder = folder();
    let written = |name: &str, flags: &str| {
        quietly(&mut command(&folder, &format!("render cornell --size 20x6 -o {name}{flags}")));
        std::fs::read_to_string(folder.path().join(name)).unwrap()
    };
    assert_eq!(written("a.txt", "").lines().map(str::len).collect::<Vec<_>>(), [20; 6]);
    assert!(written("a.ans", "").contains("48;2;"));
    let cast = written("a.cast", " --frames 3 --fps 4");
    let times: Vec<_> =
        cast.lines().skip(1).map(|line| serde_json::from_str::<Value>(line).unwrap()[0].clone()).collect();
    assert_eq!(times, [0.0, 0.25, 0.5]);
    assert_eq!(written("b.cast", " --frames 3 --fps 4"), cast);
}

#[test]
fn info_counts_what_the_file_has() {
    let folder = folder();
    std::fs::write(
        folder.path().join("a.toml"),
        format!("{BALL}[[entity]]\nclass = \"trigger_once\"\n[sun]\ntoward = [0, 1, 0]"),
    )
    .unwrap();
    let info: Value = serde_json::from_str(&quietly(&mut command(&folder, "info a.toml --json"))).unwrap();
    let bounds = [[-0.5; 3], [0.5; 3]];
    assert_eq!(
        info,
        json!({
            "triangles": 0, "points": 0, "objects": 1, "lights": 1, "artworks": 0, "entities": 1, "triggers": 1,
            "bounds": bounds, "up": "y", "animations": [], "cameras": [], "warnings": [],
            "patches": 0, "vertices": 0, "lines": 0, "area": 0.0, "volume": null, "shells": 0, "open_edges": 0, "nonmanifold_edges": 0,
            "flipped_triangles": 0, "nodes": [], "materials": [], "textures": [],
        })
    );
}

#[test]
fn bench_reports_frames_passes_rays_bytes_and_the_adapter() {
    let report: Value =
        serde_json::from_str(&quietly(&mut command(&folder(), "bench cornell --size 20x10 --frames 4 --json")))
            .unwrap();
    assert_eq!(report["view_rays_per_frame"], 20 * 10 * 8);
    for key in ["median_ms", "p99_ms", "rays_per_second", "shadow_rays_per_frame", "bytes_per_frame"] {
        assert!(report[key].as_f64() > Some(0.0), "{key} in {report}");
    }
    assert!(report["passes_ms"].is_object() && report["adapter"]["name"].is_string(), "{report}");
    assert_eq!(report["kernels"], if report["adapter"]["software"] == true { "cpu" } else { "gpu" });
    assert!(
        quietly(&mut command(&folder(), "bench ball.toml --size 4x2 --frames 1 --kernels gpu"))
            .contains("kernels    gpu")
    );
}

#[test]
fn the_self_test_passes_with_both_families_and_names_what_it_ran_on() {
    let report = quietly(&mut command(&folder(), "doctor --self-test"));
    let adapter = &glyphray::Adapter::all()[0];
    for words in [env!("CARGO_PKG_VERSION"), &adapter.name, &adapter.driver, "kernels    cpu", "kernels    gpu"] {
        assert!(report.contains(words), "no {words} in {report}");
    }
    for words in ["glyph fitting       ok", "with the readback", "1920x1080 pixels"] {
        assert_eq!(report.matches(words).count(), 2, "{report}");
    }
    assert!(failure(&folder(), "doctor --self-test --adapter abacus").contains("no adapter matches"));
}

#[cfg(target_os = "linux")]
#[test]
fn gl_draws_the_showcase_with_no_kernel_in_the_drivers_cache() {
    let folder = folder();
    let mut render = command(&folder, "render showcase --adapter gl --size 20x10 --glyphs half --colors true");
    assert_eq!(quietly(render.env("MESA_SHADER_CACHE_DISABLE", "true")).lines().count(), 10);
}

#[test]
fn faults_exit_with_1_and_misuse_with_2_and_nothing_is_overwritten() {
    let folder = folder();
    std::fs::write(folder.path().join("old.png"), "old").unwrap();
    for (arguments, status, words) in [
        ("render gone.obj -o old.png", 1, "gone.obj"),
        ("render ball.toml --adapter abacus -o old.png", 1, "no adapter matches"),
        ("render ball.toml --size 1024x4 --cell-aspect 1 -o old.png", 1, "8192"),
        ("render ball.toml -o gone/a.png", 1, "gone/a.png"),
        ("render ball.toml -o a.jpeg", 2, ".png"),
        ("rendr ball.toml", 2, "render, logo, info, bench, play, host, join, edit, new, check, bake, pack, convert"),
        ("ball.toml -o a.png", 2, "glyphray render"),
        ("showcas", 1, "showcase"),
        ("render ball.toml --size 0x4", 2, "1x1"),
        ("render ball.toml --eye 1,2", 2, "three numbers"),
        ("render ball.toml --pixels 4x4", 2, "-o with a .png"),
    ] {
        let output = command(&folder, arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && message.contains(words), "{arguments}: {message}");
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("old.png")).unwrap(), "old");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_driver_one_message_names_what_to_install() {
    let folder = folder();
    let hidden =
        ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"].map(|name| (name, "/nonexistent"));
    let output = command(&folder, "render ball.toml").envs(hidden).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && message.lines().count() == 1 && message.contains("mesa-vulkan-drivers"),
        "{message}"
    );
}

#[test]
fn the_meadow_is_the_same_for_a_seed_and_in_whole_art_pixels() {
    let folder = folder();
    let [first, again, other] =
        [5, 5, 6].map(|seed| picture(&folder, &format!("meadow --seed {seed} --time 20 --pixels 960x352")));
    assert!(first == again && first != other);
    assert!((0..960).all(|x| (0..352).all(|y| first.pixel(x, y) == first.pixel(x / 4 * 4, y / 4 * 4))));

    let text = quietly(&mut command(&folder, "play meadow --size 100x30 --glyphs octants --colors true"));
    assert!(text.contains("15 turtles") && text.chars().all(|glyph| glyph.is_ascii() || "▀▄█".contains(glyph)));
}

#[test]
fn a_file_holds_the_whole_of_a_flat_level() {
    let painted = picture(&folder(), "turtles");
    assert_eq!((painted.width(), painted.height()), (200 * 8, 44 * 16));
}

#[test]
fn convert_writes_both_ways_and_a_fault_leaves_the_old_file() {
    let folder = folder();
    let map = "3:{0;0;4}\n1:5;5;3;2;2;6;{9;2;3};{0;0;0};{}|\n|";
    std::fs::write(folder.path().join("a.bsp"), map).unwrap();
    std::fs::write(folder.path().join("cut.bsp"), &map[..20]).unwrap();
    quietly(&mut command(&folder, "convert a.bsp a.toml"));
    assert_eq!(command(&folder, "convert cut.bsp a.toml").output().unwrap().status.code(), Some(1));
    quietly(&mut command(&folder, "convert a.toml b.bsp"));
    assert_eq!(std::fs::read_to_string(folder.path().join("b.bsp")).unwrap(), map);

    // A map opens at its player's start, and flags are in its own coordinates.
    let start = picture(&folder, "a.bsp --pixels 32x32");
    assert_eq!(start, picture(&folder, "a.toml --pixels 32x32"));
    let placed = picture(&folder, "a.bsp --pixels 32x32 --up z --eye 0,0,4 --look-at 100,1,9 --fov 50");
    let is_pyramid = |picture: &glyphray::Picture, x| picture.pixel(x, 22)[0] > 100;
    assert!([&start, &placed].iter().all(|picture| is_pyramid(picture, 24) && !is_pyramid(picture, 6)));
}

#[test]
fn a_picture_is_never_replaced_by_its_own_rendering() {
    let folder = folder();
    let before = picture(&folder, "ball.toml --pixels 8x8");
    assert_eq!(command(&folder, "render out.png -o ./out.png").output().unwrap().status.code(), Some(2));
    assert_eq!(glyphray::load_picture(folder.path().join("out.png")).unwrap().pixels(), before.pixels());
}

#[test]
fn cloth_takes_every_step_in_a_level_and_in_a_game_whatever_the_frame_rate() {
    let flag = "{ points = 9, at = [0, 1.6, -2], pins = ['left'], material = { color = '#f00', unlit = true } }";
    let level = format!("cloth = {flag}\ncamera = {{ eye = [0, 1.6, 0], look_at = [0, 1.6, -2] }}");
    let game = format!(
        "kinds.flag.cloth = {flag}\nbox = {{ size = [9, 1, 9], at = [0, -0.5, 0], visible = false }}
        entity = [{{ class = 'player', at = [0, 1.6, 0] }}, {{ class = 'flag', at = [0, 0, 0] }}]"
    );
    for (text, rate) in [(level, 3), (game, 7)] {
        let folder = folder();
        write(&folder, "a.toml", format!("format = 1\nwind.velocity = [2, 0, 3]\n{text}"));
        let frames = rate + 1;
        let arguments = format!("render a.toml --pixels 48x48 --samples 1 --fps {rate} --frames {frames} -o %d.png");
        quietly(&mut command(&folder, &arguments));
        let mut paths: Vec<_> = (0..=frames).map(|index| folder.path().join(format!("{index}.png"))).collect();
        paths.retain(|path| path.exists());
        let [earlier, last] = [rate - 1, rate].map(|index| glyphray::load_picture(&paths[index]).unwrap());
        let still = picture(&folder, "a.toml --pixels 48x48 --samples 1 --time 1");
        assert!(still.pixels() == last.pixels() && still.pixels() != earlier.pixels(), "{text}");
    }
}
