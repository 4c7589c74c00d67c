//! A game as a folder, as a pack and as a program.

use std::fs;
use std::io::Write;
use std::process::Command;

use tempfile::TempDir;

use crate::ROOM;
use crate::offscreen::{command, failure, folder, picture, quietly};

const TRIANGLE: &str = "v -9 -9 -3\nv 9 -9 -3\nv 0 9 -3\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n";

fn png(color: [u8; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    glyphray::write_png(&mut bytes, &glyphray::Picture::new(1, 1, vec![color])).unwrap();
    bytes
}

fn write(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn read(folder: &TempDir, name: &str) -> Vec<u8> {
    fs::read(folder.path().join(name)).unwrap()
}

fn leading_to(level: &str) -> String {
    let exit =
        format!("{{ class = 'trigger', at = [0, 1, 0], size = 9, actions = [{{ do = 'exit', to = '{level}' }}] }},");
    ROOM.replace("entity = [", &format!("entity = [{exit}"))
}

/// `crypt`, whose first level leads at once to one that faces a green model. Its files are named in careless ways.
fn game() -> TempDir {
    let folder = folder();
    write(&folder, "room.toml", ROOM);
    write(&folder, "crypt/game.toml", leading_to("levels/two.toml"));
    let two =
        format!("{ROOM}model = [{{ file = '..\\Art\\Sail.obj' }}]\nambient = {{ color = '#fff', intensity = 1 }}");
    write(&folder, "crypt/levels/two.toml", two);
    write(&folder, "crypt/art/sail.obj", TRIANGLE);
    write(&folder, "crypt/art/sail.mtl", "newmtl skin\nKd 1 1 1\nmap_Kd C:\\gone\\SKIN.png");
    write(&folder, "crypt/art/textures/skin.png", png([0, 255, 0, 255]));
    folder
}

fn names_in(folder: &TempDir, pack: &str) -> Vec<String> {
    let zip = zip::ZipArchive::new(fs::File::open(folder.path().join(pack)).unwrap()).unwrap();
    zip.file_names().map(|name| name.unwrap().into_owned()).collect()
}

/// A pack that `pack` would refuse to make.
fn write_pack(folder: &TempDir, files: &[(&str, &str)]) {
    let mut zip = zip::ZipWriter::new(fs::File::create(folder.path().join("odd.glyphray")).unwrap());
    for (name, text) in [(".glyphray-pack", r#"{"glyphray_pack": 1}"#)].iter().chain(files) {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_folder_opens_as_its_game_toml_and_a_pack_as_its_folder() {
    let folder = game();
    quietly(&mut command(&folder, "pack crypt -o crypt.glyphray"));
    let seen = |input: &str| {
        let shot = |time| picture(&folder, &format!("{input} --pixels 16x16 --samples 1 --time {time}"));
        (quietly(&mut command(&folder, &format!("info {input}"))), shot(0), shot(2))
    };
    let wanted = seen("crypt/game.toml");
    assert!(matches!((wanted.1.pixel(8, 6), wanted.2.pixel(8, 6)), ([255, 0, 0, _], [..50, 150..=255, ..50, _])));
    assert_eq!(seen("crypt"), wanted);
    fs::remove_dir_all(folder.path().join("crypt")).unwrap();
    assert_eq!(seen("crypt.glyphray"), wanted);
    assert!(failure(&folder, "edit crypt.glyphray").contains("cannot be edited"));
}

#[test]
fn a_folder_with_no_game_says_so_unless_it_is_named_as_a_built_in_scene() {
    let folder = folder();
    ["empty/a.txt", "cornell/a.txt"].into_iter().for_each(|name| write(&folder, name, "a"));
    for arguments in
        ["empty", "render empty", "info empty", "bench empty", "edit empty", "check empty", "pack empty -o a"]
    {
        assert!(failure(&folder, arguments).starts_with("error: empty: this folder has no game.toml"), "{arguments}");
    }
    assert!(quietly(&mut command(&folder, "info cornell")).split_whitespace().collect::<String>().contains("lights1"));
}

#[test]
fn the_same_files_give_the_same_pack_without_hidden_files_or_other_packs() {
    let folder = game();
    quietly(&mut command(&folder, "pack crypt -o crypt/old.bin"));
    let other = game();
    for name in [".secret", ".git/config", "art/.swap", "broken.glyphray", "out"] {
        write(&other, &format!("crypt/{name}"), "x");
    }
    write(&other, "crypt/old.bin", read(&folder, "crypt/old.bin"));
    quietly(command(&other, "pack . -o out").current_dir(other.path().join("crypt")));
    assert_eq!(read(&other, "crypt/out"), read(&folder, "crypt/old.bin"));
    let names = ".glyphray-pack art/sail.mtl art/sail.obj art/textures/skin.png game.toml levels/two.toml";
    assert_eq!(names_in(&other, "crypt/out").join(" "), names);
}

#[test]
#[cfg(unix)]
fn only_a_link_that_stays_in_sight_in_the_folder_is_followed() {
    let folder = game();
    write(&folder, "crypt/.secret", "x");
    let links = [("out", "../room.toml"), ("up", ".."), ("round", "."), ("peek", ".secret"), ("none", "gone")];
    for (link, target) in links.into_iter().chain([("copy.toml", "game.toml")]) {
        std::os::unix::fs::symlink(target, folder.path().join("crypt").join(link)).unwrap();
    }
    let said = crate::offscreen::warnings(&folder, "pack crypt -o a.glyphray");
    assert!(links.iter().all(|(link, _)| said.contains(&format!("crypt/{link} is left out: it is a link"))), "{said}");
    let names = names_in(&folder, "a.glyphray");
    assert!(names.len() == 7 && names.contains(&"copy.toml".to_owned()), "{names:?}");

    write(&folder, "crypt/game.toml", leading_to("out"));
    assert!(failure(&folder, "pack crypt -o a.glyphray").contains("the game uses crypt/out"));
}

#[test]
fn a_game_that_would_not_work_elsewhere_is_refused_and_the_old_pack_stays() {
    let absolute =
        |folder: &TempDir| format!("newmtl skin\nmap_Kd {}", folder.path().join("crypt/deep/a.png").display());
    for (name, text, cause) in [
        ("levels/two.toml", "format = 1\nboxx = 1", "two.toml:2:1"),
        ("levels/two.toml", &format!("{ROOM}hud = [{{ text = '{{1 +}}' }}]"), "two.toml:11:"),
        ("game.toml", &leading_to("../room.toml"), "room.toml, which is not named from within its folder"),
        ("art/sail.mtl", "newmtl skin\nmap_Kd ../../skin.png", "skin.png, which is not named from within"),
        ("art/sail.mtl", "newmtl skin\nmap_Kd ../.hidden.png", ".hidden.png, which a pack leaves out"),
        ("art/sail.mtl", "", "a.png"),
    ] {
        let folder = game();
        for picture in ["skin.png", "crypt/.hidden.png", "crypt/deep/a.png"] {
            write(&folder, picture, png([9; 4]));
        }
        write(&folder, &format!("crypt/{name}"), if text.is_empty() { absolute(&folder) } else { text.to_owned() });
        write(&folder, "a.glyphray", "old");
        for crypt in [folder.path().join("crypt"), "crypt".into()] {
            let output = command(&folder, "pack -o a.glyphray").arg(crypt).output().unwrap();
            let said = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.code() == Some(1) && said.contains(cause), "{text}: {said}");
        }
        assert_eq!(read(&folder, "a.glyphray"), b"old");
    }
    assert!(failure(&game(), "pack crypt -o crypt/art/sail.obj").contains("would replace"));
}

#[test]
fn nothing_in_a_pack_reaches_a_file_outside_it() {
    let folder = folder();
    write(&folder, "a.png", png([9; 4]));
    write(&folder, "a.obj", TRIANGLE);
    write(&folder, "a.mtl", "newmtl skin");
    write(&folder, "a.bin", [0; 36]);
    write(&folder, "a.wav", crate::wav::wav(8000, 1, &[0]));
    write(&folder, "a.luau", "return {}");
    write(&folder, "a.toml", "format = 1");
    for place in ["..".to_owned(), folder.path().display().to_string().replace('\\', "/")] {
        let (obj, mtl) = (format!("mtllib {place}/a.mtl\n{TRIANGLE}"), format!("newmtl skin\nmap_Kd {place}/a.png"));
        let gltf = serde_json::json!({
            "asset": { "version": "2.0" },
            "buffers": [{ "uri": format!("{place}/a.bin"), "byteLength": 36 }],
            "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
            "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "nodes": [{ "mesh": 0 }],
        })
        .to_string();
        for keys in [
            "box = [{ material.texture = '@/a.png' }]",
            "model = [{ file = '@/a.obj' }]",
            "folder = '@'\nmodel = [{ file = 'a.obj' }]",
            "model = [{ file = 'far-library.obj' }]",
            "model = [{ file = 'far-texture.obj' }]",
            "model = [{ file = 'far.gltf' }]",
            "include = ['@/a.toml']",
            "sounds.it = '@/a.wav'",
            "game.script = '@/a.luau'",
        ] {
            let level = format!("format = 1\n{}", keys.replace('@', &place));
            let models = [("far-library.obj", &*obj), ("far-texture.obj", TRIANGLE), ("far-texture.mtl", &mtl)];
            write_pack(&folder, &[&models[..], &[("far.gltf", &gltf), ("game.toml", &level)]].concat());
            let said = String::from_utf8(command(&folder, "info odd.glyphray").output().unwrap().stderr).unwrap();
            assert!(said.contains("this is outside the pack"), "{level}: {said}");
        }
        write_pack(&folder, &[("game.toml", &leading_to(&format!("{place}/ball.toml")))]);
        let screen = quietly(&mut command(&folder, "render odd.glyphray --time 1 --size 300x9 --colors none"));
        assert!(screen.contains("this is outside the pack"), "{screen}");
    }
}

#[test]
fn what_is_not_a_whole_pack_gets_advice() {
    let folder = game();
    quietly(&mut command(&folder, "pack crypt -o a.glyphray"));
    let whole = read(&folder, "a.glyphray");
    for (name, bytes, advice) in [
        ("half.glyphray", &whole[..whole.len() / 2], "damaged or cut short"),
        ("half.zip", &whole[..whole.len() / 2], "the start of one"),
        ("model.3mf", b"PK\x03\x04 and so on", "damaged or cut short"),
    ] {
        write(&folder, name, bytes);
        assert!(failure(&folder, &format!("info {name}")).contains(advice), "{name}");
    }
}

#[test]
fn a_program_plays_its_game_under_any_name_and_is_a_pack_too() {
    let folder = game();
    quietly(&mut command(&folder, "pack crypt --exe -o made.exe"));
    let flags = "--size 20x6 --samples 1 --time 2";
    let wanted = quietly(&mut command(&folder, &format!("crypt {flags}")));
    fs::remove_dir_all(folder.path().join("crypt")).unwrap();
    let program = folder.path().join("renamed.exe");
    fs::rename(folder.path().join("made.exe"), &program).unwrap();

    let run = |arguments: &str| Command::new(&program).args(arguments.split(' ')).output().unwrap();
    assert_eq!(String::from_utf8(run(flags).stdout).unwrap(), wanted);
    assert_eq!(quietly(&mut command(&folder, &format!("renamed.exe {flags}"))), wanted);
    assert!(String::from_utf8(run("--help").stdout).unwrap().contains("--window"));
    assert_eq!(run("info cornell").status.code(), Some(2));
}

#[test]
#[cfg(unix)]
fn a_pack_is_saved_in_its_second_level_and_loaded_under_another_name() {
    use crate::session::{self, Session, count};
    let folder = game();
    quietly(&mut command(&folder, "pack crypt -o crypt.glyphray"));
    let start = |pack: &str, flags: &str| {
        let here = folder.path().display();
        let arguments = format!("{here}/{pack} --glyphs half --colors true --samples 1 --save {here}/save {flags}");
        Session::of(session::command(crate::GLYPHRAY, arguments.trim_end()))
    };
    let is_green =
        |screen: &vt100::Screen| matches!(session::background(screen, 10, 40), vt100::Color::Rgb(..50, 150.., ..50));
    let mut first = start("crypt.glyphray", "--time 2");
    first.until("the second level", is_green);
    first.types("\x1b[15~", "aved");
    first.type_in("q");
    first.ends_cleanly();
    let save: serde_json::Value = serde_json::from_slice(&read(&folder, "save")).unwrap();
    assert!(save["level"].as_str().unwrap().ends_with("crypt.glyphray/levels/two.toml"));

    // This version's first level leads nowhere, so only the save can show the second.
    write(&folder, "crypt/game.toml", ROOM);
    quietly(&mut command(&folder, "pack crypt -o newer.glyphray"));
    let mut second = start("newer.glyphray", "");
    second.until("the first level", |screen| count(screen, session::RED) > 50);
    second.type_in("\x1b[20~");
    second.until("the second level", is_green);
}
