//! `new`, and the commands that a game's maker runs next.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Whether it succeeded, and its standard error.
fn run(folder: &Path, arguments: &str) -> (bool, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_glyphray")).current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn each_template_is_written_whole_and_has_no_fault() {
    let folder = tempfile::tempdir().unwrap();
    for kind in ["dungeon", "platformer", "top-down", "arena"] {
        assert_eq!(run(folder.path(), &format!("new {kind} {kind}")), (true, String::new()));
        let own = fs::read_dir(format!("templates/{kind}")).unwrap().map(|entry| entry.unwrap().file_name());
        for name in own.chain(["glyphray.d.luau".into(), "level.schema.json".into()]) {
            assert!(folder.path().join(kind).join(&name).is_file(), "{kind} lacks {name:?}");
        }
        assert_eq!(run(folder.path(), &format!("check {kind}")), (true, String::new()));
    }
}

#[test]
fn new_writes_over_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.toml"), "mine").unwrap();
    let (is_ok, errors) = run(folder.path(), "new dungeon .");
    assert!(!is_ok && errors.contains("is not an empty folder"), "{errors}");
    assert_eq!(fs::read_to_string(folder.path().join("game.toml")).unwrap(), "mine");
}

#[test]
fn a_script_that_cannot_load_or_fails_at_once_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let level =
        "format = 1\ngame.script = 'it.luau'\nsounds.a.notes = 'a'\nentity = { class = 'player', at = [0, 2, 0] }";
    fs::write(folder.path().join("game.toml"), level).unwrap();
    for (script, passes_check, cause) in [
        ("local it = {}", false, "a script ends by returning"),
        ("return { update = print }", false, "the hook for each step is `step`"),
        ("return { step = function() print(plyer.at) end }", true, "it.luau:1: attempt to index nil"),
    ] {
        fs::write(folder.path().join("it.luau"), script).unwrap();
        for (command, passes) in [("check .", passes_check), ("render . --frames 3 -o a.wav", false)] {
            let (is_ok, errors) = run(folder.path(), command);
            assert!(is_ok == passes && errors.contains(cause), "{command}, {script}: {errors}");
        }
    }
}
