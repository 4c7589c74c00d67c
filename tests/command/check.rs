//! `glyphray check`, and the warnings and the schema that go with it.

use crate::offscreen::{command, failure, folder, quietly, warnings, write};

const PLAYER: &str = "[[entity]]\nclass = 'player'\nat = [0, 1.6, 0]\n";

fn old_trigger(action: &str) -> String {
    format!("format = 1\n{PLAYER}[[entity]]\nclass = 'trigger'\nat = [0, 0, 0]\nactions = [{{ {action} }}]\n")
}

#[test]
fn it_follows_every_kind_of_exit_once_and_needs_no_adapter() {
    let folder = folder();
    let exit = |to| format!("[[trigger]]\non = 'start'\nactions = {{ do = 'exit', to = '{to}' }}\n");
    std::fs::create_dir(folder.path().join("more")).unwrap();
    write(&folder, "game.toml", format!("format = 1\ninclude = 'more/exits.toml'\n{PLAYER}{}", exit("game.toml")));
    write(&folder, "more/exits.toml", exit("old.toml"));
    write(&folder, "more/old.toml", old_trigger("do = 'exit', to = '../e1.map'"));
    let brush = [crate::brushes::brush([0; 3], [8; 3], "trigger 0 0 0 1 1")];
    let start = "{\n\"classname\" \"info_player_start\"\n\"origin\" \"0 0 40\"\n}\n";
    let change = crate::brushes::entity("classname=trigger_changelevel", &brush).replacen('{', "{\n\"map\" \"e2\"", 1);
    let world =
        crate::brushes::entity("classname=worldspawn", &[crate::brushes::brush([0; 3], [8; 3], "clip 0 0 0 1 1")]);
    write(&folder, "e1.map", format!("{world}{start}{change}"));

    let output = command(&folder, "check .").env("VK_ICD_FILENAMES", "none").output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!((output.status.code(), out.as_str()), (Some(0), "checked 3 levels: no errors, 1 warning\n"), "{err}");
    assert!(err.contains("e1.map") && err.contains("e2.map: there is no such file"), "{err}");
}

#[test]
fn it_prints_each_levels_errors_and_fails() {
    let folder = folder();
    let actions = "[{ do = 'exit', to = 'b.toml', when = 'coins >' }, { do = 'exit', to = 'ball.toml' }]";
    write(
        &folder,
        "a.toml",
        format!("format = 1\ngame.script = 's.luau'\n[[trigger]]\non = 'start'\nactions = {actions}"),
    );
    write(&folder, "s.luau", "local s = {}\nfunction s:step(\nreturn s");
    write(&folder, "b.toml", "format = 1\n[[bx]]");
    let message = failure(&folder, "check a.toml");
    for part in [
        "s.luau:3",
        "a.toml:5:49",
        "b.toml:2:3",
        "ball.toml: the level has no player",
        "3 levels: 4 errors, no warnings",
    ] {
        assert!(message.contains(part), "no {part:?} in:\n{message}");
    }
}

#[test]
fn info_and_check_warn_of_the_walkers_actions_that_do_nothing() {
    let folder = folder();
    write(&folder, "exit.toml", old_trigger("do = 'exit', to = 'nope.toml'"));
    write(&folder, "idle.toml", old_trigger("do = 'fade_in', target = 'door'") + "[[box]]\nname = 'door'");
    for subcommand in ["info", "check"] {
        assert_eq!(
            warnings(&folder, &format!("{subcommand} exit.toml")),
            "warning: exit.toml:5: this exit leads nowhere: nope.toml: there is no such file\n"
        );
        assert_eq!(
            warnings(&folder, &format!("{subcommand} idle.toml")),
            "warning: idle.toml:5: `fade_in` does nothing: it is for a fade, and `door` is a thing\n"
        );
    }
}

#[test]
fn check_runs_the_scripts_of_a_simulation_that_has_no_player() {
    let folder = folder();
    write(&folder, "a.toml", "format = 1\ngame.script = 's.luau'\nbox.body = true");
    write(&folder, "s.luau", "return { step = function() assert(game.time() < 0.5, 'too late') end }");
    assert!(warnings(&folder, "check a.toml").contains("too late"));
}

#[test]
fn check_warns_of_water_that_would_be_missing_and_knows_a_joint_by_name() {
    let folder = folder();
    for (keys, warning) in [
        ("sources = { velocity = [0, -1, 0] }", ""),
        ("sources = [{ at = [0, 1.2, 0], velocity = [0, -1, 0] }]", "outside the fluid's box"),
        ("drains = [{ at = [0, -0.7, 0], size = 0.3 }]", "outside the fluid's box"),
        ("drains = [{ at = [0, -0.6, 0], size = 0.3 }]", ""),
        ("fill = { at = [2, 0, 0], size = 1 }", "outside the fluid's box"),
        ("size = 6\nsources = [{ velocity = [0, -1, 0] }]", "thinner than a cell"),
    ] {
        let rest =
            "box = { name = 'b', body = true }\njoint = { name = 'j', type = 'ball', body = 'b', at = [0, 1, 0] }
            trigger = [{ on = 'start', actions = [{ do = 'remove', target = 'j' }] }]";
        write(&folder, "a.toml", format!("format = 1\n{rest}\n[[fluid]]\n{keys}"));
        let found = warnings(&folder, "check a.toml");
        assert!(found.contains(warning) && found.is_empty() == warning.is_empty(), "{keys}: {found}");
    }
}

#[test]
fn the_schema_of_a_level_has_the_keys_of_its_scripts() {
    let folder = folder();
    write(&folder, "game.toml", "format = 1\nkinds.a.script = 'haunt.luau'");
    write(&folder, "haunt.luau", "--[[ keys\nchill = { default = 2, help = 'How cold' }\n]]\nreturn {}");
    let definitions = |arguments| {
        serde_json::from_str::<serde_json::Value>(&quietly(&mut command(&folder, arguments))).unwrap()["definitions"]
            .take()
    };
    let (stock, own) = (definitions("schema"), definitions("schema ."));
    assert!(stock["haunt"].is_null() && stock["pickup"]["properties"]["add"].is_object());
    assert_eq!(own["haunt"]["properties"]["chill"]["description"], "How cold.");
    assert!(own["kind"]["properties"]["haunt"].is_object());
}

#[test]
fn the_schema_of_a_pack_has_the_keys_of_its_shaders() {
    let folder = folder();
    write(&folder, "game.toml", "format = 1\nshaders.wood = 'wood.wgsl'");
    write(&folder, "wood.wgsl", include_str!("../../scenes/shaders/wood.wgsl"));
    assert!(command(&folder, "pack . -o a.glyphray").output().unwrap().status.success());
    std::fs::remove_file(folder.path().join("wood.wgsl")).unwrap();
    let schema: serde_json::Value = serde_json::from_str(&quietly(&mut command(&folder, "schema a.glyphray"))).unwrap();
    let [wood, plain] = ["wood", "plain_material"].map(|name| &schema["definitions"][name]);
    assert!(wood["properties"]["rings"]["default"] == 14 && wood["properties"]["roughness"].is_object());
    assert!(plain["properties"]["rings"].is_null() && plain["additionalProperties"] == false);
}
