//! What a command may write over, and what it may not.

use std::fs;

use tempfile::TempDir;

use crate::offscreen::{command, failure, folder, quietly, warnings, write};
use crate::rigged::Glb;

fn contents(folder: &TempDir) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect();
    files.sort();
    files
}

#[test]
fn no_output_replaces_a_file_of_the_input() {
    let folder = folder();
    for name in ["crate.png", "bumps.png", "skin0.png", "sky.png", "Wall.png"] {
        quietly(&mut command(&folder, &format!("render ball.toml --pixels 2x2 -o {name}")));
    }
    write(&folder, "crate.obj", "mtllib crate.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1");
    write(&folder, "crate.mtl", "newmtl m\nmap_Kd crate.png\nmap_Bump bumps.png\nmap_Ke skin0.png");
    write(&folder, "yard.toml", "format = 1\n[[model]]\nfile = 'crate.obj'\n[[box]]\nmaterial.texture = 'wall.PNG'");
    write(&folder, "rules.txt", "format = 1\n[[box]]");
    write(&folder, "a.bsp", "3:{0;0;30}\n|");
    let mut glb = Glb::worm();
    glb.json["images"] = serde_json::json!([{ "uri": "sky.png" }]);
    write(&folder, "worm.glb", glb.bytes());

    let before = contents(&folder);
    for arguments in [
        "render crate.obj -o crate.png",
        "render crate.obj -o bumps.png",
        "render crate.obj --frames 2 -o skin%d.png",
        "render yard.toml -o ./crate.png",
        "render yard.toml -o Wall.png",
        "render worm.glb -o sky.png",
        "render rules.txt -o rules.txt",
        "convert a.bsp a.bsp",
    ] {
        let message = failure(&folder, arguments);
        assert!(message.contains("would replace") && contents(&folder) == before, "{arguments}: {message}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("crate.png", folder.path().join("link.png")).unwrap();
        assert!(failure(&folder, "render crate.obj -o link.png").contains("would replace"));
    }
}

#[test]
#[cfg(unix)]
fn an_output_goes_through_a_link_to_a_file_that_is_not_there_yet() {
    let folder = folder();
    for (link, output) in [("a.png", "a.png"), ("b0.png", "b%d.png")] {
        let (link, target) = (folder.path().join(link), folder.path().join(format!("real-{link}")));
        std::os::unix::fs::symlink(target.file_name().unwrap(), &link).unwrap();
        quietly(&mut command(&folder, &format!("render ball.toml --pixels 3x3 -o {output}")));
        assert!(link.is_symlink() && glyphray::load_picture(target).unwrap().width() == 3, "{output}");
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = folder();
    write(&folder, "a.bsp", "3:{0;0;30}\n|");
    for (name, arguments) in [
        ("a.png", "render ball.toml -o a.png"),
        ("b1.png", "render ball.toml --frames 2 -o b%d.png"),
        ("a.toml", "convert a.bsp a.toml"),
    ] {
        write(&folder, name, "mine");
        let mut permissions = fs::metadata(folder.path().join(name)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.path().join(name), permissions).unwrap();
        let before = contents(&folder);
        let message = failure(&folder, arguments);
        assert!(message.contains(name) && message.contains("read-only") && contents(&folder) == before, "{message}");
    }
}

#[test]
fn frames_that_a_longer_export_left_are_named() {
    let folder = folder();
    let export = |frames| warnings(&folder, &format!("render ball.toml --pixels 2x2 --frames {frames} -o f%02d.png"));
    assert_eq!(export(5), "");
    assert!(export(2).starts_with("warning: 3 frames, f02.png to f04.png, are left over"));
    assert_eq!(export(5), "");
}

#[test]
#[cfg(unix)]
fn escapes_in_a_name_are_shown_as_text() {
    let (folder, name) = (folder(), "a\x1b]0;b\x07\u{9b}2J");
    for arguments in [
        "edit NAME.obj",
        "render ball.toml -o NAME/a.png",
        "render ball.toml -o a.NAME",
        "render ball.toml --font NAME",
        "render ball.toml --glyphs NAME",
        "render ball.toml --adapter NAME",
        "convert NAME.bsp a.toml",
        "convert ball.toml NAME/a.bsp",
        "play NAME",
    ] {
        let message = failure(&folder, &arguments.replace("NAME", name));
        assert!(!message.replace('\n', "").contains(char::is_control), "{message:?}");
    }
}
