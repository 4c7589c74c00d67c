//! Includes, kinds, maps and scripts' keys, as a program sees them: what loads, and what is refused.

use glyphray::{Level, Loaded, Studio};
use proptest::prelude::*;

use crate::{Folder, assert_fault, check_survives, damaged, framed, quarters, quarters_png, seeded};

const SQUARE: &str = "format = 1\n[[mesh]]\nvertices = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
    faces = [[0, 1, 2, 3]]\nuvs = [[0, 1], [1, 1], [1, 0], [0, 0]]\nmaterial = 'picture'\n";

/// One of each table, with no other file.
pub const GAME: &str = r####"format = 1
vars = { coins = 0, key = false }
sounds.coin.notes = "b5 e6"
stencils.brick = ["ab", "ba"]
palettes.stone = { a = "#888", b = { saturation = 0.2, lightness = 0.3 } }
[game]
title = "A"
[map]
floor = "floor"
rows = ["###", "Pcg"]
legend = { "#" = "wall", P = "player", c = ["coin"], g = { class = "gate", name = "exit", door.needs = "key" } }
[kinds]
floor.box.size = [2, 0.1, 2]
wall.box = { size = 2, material.texture = { stencil = "brick", palette = "stone", hue = 0.5 } }
coin = { sprite = { stencil = "brick", palette = "stone" }, light = {}, pickup = { add = "coins", sound = "coin" } }
gate = { like = "wall", door = true }
player = { view = "third person", health = true }
[[entity]]
class = "coin"
at = [1, 2]
pickup.amount = 2
[[trigger]]
name = "exit"
on = "use"
actions = [{ do = "wait", seconds = 1 }, { do = "move", by = [0, 1, 0] }, { do = "exit" }]
"####;

fn load(body: &str) -> Result<Loaded, glyphray::LoadError> {
    glyphray::parse_level(&format!("format = 1\n{body}"), "a.toml")
}

#[test]
fn an_included_file_is_read_once_and_first_and_its_paths_count_from_it() {
    let folder = Folder::new();
    folder.write("art/picture.png", quarters_png());
    folder.write(
        "art/base.toml",
        "fog = 1\nexposure = 2\nmaterials.picture.texture = 'picture.png'\n[[light]]\nat = [0, 0, 9]",
    );
    folder.write("art/left.toml", "include = 'base.toml'\nformat = 1");
    folder.write("right.toml", "include = ['./art/../art/base.toml']\n[[entity]]\nclass = 'chest'");
    let top = "include = ['art/left.toml', 'right.toml']\nfog = 1e6\n";
    let Loaded { mut level, files, .. } = folder.load("a.toml", format!("{top}{SQUARE}")).unwrap();
    assert_eq!((level.environment.fog, level.environment.exposure), (Some(1e6), 2.0));
    assert_eq!((level.lights().len(), level.entities.len()), (1, 1));
    for name in ["base.toml", "left.toml", "right.toml", "picture.png"] {
        assert!(files.iter().any(|file| file.ends_with(name)), "{name} is not watched");
    }
    level.clear_lights();
    assert_eq!(quarters(level), "rgbs");
}

#[test]
fn the_including_file_wins_and_may_start_from_what_it_replaces() {
    let files: [(&str, &[u8]); 3] = [
        ("game/art.toml", b"materials.picture.color = '#f00'\nkinds.a = { box.size = 4, script = 'scripts/s.luau' }"),
        ("game/scripts/s.luau", b"--[[ keys\nspeed = 1\n]]"),
        (
            "game/levels/a.toml",
            b"format = 1\ninclude = '../art.toml'\nmaterials.picture.color = '#00f'\nkinds.a = { like = 'a', s.speed = 2 }
            box = { size = [2, 2, 0], material = 'picture' }\nentity = { class = 'a', at = [0, 0, -9] }",
        ),
    ];
    let level = glyphray::load_embedded("game/levels/a.toml", &files).unwrap().level;
    assert_eq!(level.bounds().unwrap().max.y, 4.0);
    assert_eq!(quarters(level), "bbbb");
}

#[test]
fn a_fault_in_an_included_file_has_that_files_name_and_is_watched() {
    let folder = Folder::new();
    let including = |name| folder.load("a.toml", format!("format = 1\ninclude = '{name}'"));
    folder.write("key.toml", "\n[[box]]\nsise = 1");
    assert!(including("key.toml").unwrap_err().files().iter().any(|file| file.ends_with("key.toml")));
    assert_fault(including("key.toml"), &["key.toml:3:1: unknown key `sise`", "^^^^"]);
    assert_fault(including("none.toml"), &["a.toml:2:11", "none.toml: there is no such file"]);
    folder.write("later.toml", "format = 2");
    assert_fault(including("later.toml"), &["later.toml:1:10", "format 1"]);
    folder.write("ring.toml", "include = './a.toml'");
    assert_fault(including("ring.toml"), &["ring.toml:1:11", "a.toml includes ring.toml includes a.toml"]);
    for depth in 0..20 {
        folder.write(&format!("{depth}.toml"), format!("include = '{}.toml'", depth + 1));
    }
    assert_fault(including("0.toml"), &["15.toml:1:11", "16 deep"]);
    folder.write("vast.toml", " ".repeat(16 << 20));
    assert_fault(including("vast.toml"), &["a.toml:2:11", "15 MiB"]);
}

#[test]
fn a_stencil_is_a_texture_with_its_palettes_hues_and_patterns() {
    let art = "stencils.s = ['ab', 'a.']
        [palettes.p]\na = { saturation = 1, lightness = 0.5 }\nb = '#0f0'\nc = '#00f'
        patterns = [{ role = 'a', becomes = 'c', step = [0, 1], every = 2 }]";
    for (hue, colors) in [(0.0, "bgrs"), (0.333, "bggs")] {
        let material = format!("materials.picture.texture = {{ stencil = 's', palette = 'p', hue = {hue} }}");
        let text = SQUARE.replace("[[mesh]]", &format!("{material}\n{art}\n[[mesh]]"));
        assert_eq!(quarters(glyphray::parse_level(&text, "a.toml").unwrap().level), colors);
    }
}

#[test]
fn a_placed_kind_is_shown_framed_and_lit_as_the_same_things_would_be() {
    let parts = [
        "box = { size = [1, 2, 3], color = '#f80', at = [X, 1, 0] }",
        "light = { at = [X, 4, 3], swing = { by = [1, 0, 0], period = 1 } }",
    ];
    let plain = load(&parts.join("\n").replace('X', "5")).unwrap().level;
    let look = parts.join("\n").replace('X', "0");
    let of_kind =
        load(&format!("entity = {{ class = 'a', at = [5, 0, 0] }}\n[kinds.a]\nfalls = true\n{look}")).unwrap().level;
    assert_eq!((of_kind.bounds(), of_kind.framing(1.0)), (plain.bounds(), plain.framing(1.0)));
    assert!(of_kind.is_animated() && of_kind.studio == Studio::Lights && of_kind.objects().len() == 0);
    assert!(framed(&of_kind).pixels() == framed(&plain).pixels());
}

#[test]
#[cfg(feature = "collision")]
fn a_world_draws_a_placed_kind_only_as_an_entity() {
    use glyphray::glam::{Vec3, vec3};
    use glyphray::{Camera, Scene};

    let mut world = glyphray::world::World::new(load("kinds.a.box = {}\nentity.class = 'a'").unwrap().level);
    let sees_it = |world: &glyphray::world::World| {
        let (mut scene, camera) = (Scene::new(), Camera::new(vec3(0.0, 0.5, 2.0), Vec3::Y * 0.5));
        world.add_to(&mut scene, camera, 0.0);
        let picture = crate::render(&scene, glyphray::View::new(camera), 16);
        picture.pixel(8, 8) != picture.pixel(0, 8)
    };
    assert!(sees_it(&world));
    let (id, _) = world.entities().next().unwrap();
    world.remove(id);
    assert!(!sees_it(&world));
}

#[test]
fn a_game_far_from_the_origin_is_not_recentred() {
    let mut level: Level = load("vars = {}\nbox.at = [1e6, 0, 0]").unwrap().level;
    assert_eq!(level.recenter().x, 0.0);
}

#[test]
fn a_fault_in_a_games_keys_points_at_the_key() {
    let flat = "canvas.background = '#000'";
    let cases = [
        ("[kinds.a]\npikup = true", "3:1: unknown key `pikup`; did you mean `pickup`?"),
        ("[kinds.a]\npickup = { ad = 'x' }", "3:12: unknown key `ad`; did you mean `add`?"),
        ("[kinds.a]\npickup = 3", "3:10: `pickup` should be a table of that behaviour's keys"),
        ("[kinds.a]\nchase.speed = -1", "3:15: `speed` should be 0 or more"),
        ("[kinds.a]\nlift = true", "3:8: `lift` needs `by`"),
        ("kinds.a.lift = true\n[[entity]]\nclass = 'a'\nlift.wait = 1", "5:1: `lift` needs `by`"),
        ("[kinds.a]\nlike = 'b'\n[kinds.b]", "3:8: `like` should be the name of a kind above this one"),
        ("[kinds.a]\nbox.name = 'b'", "3:5: unknown key `name`"),
        ("[kinds.a]\nshoots.kind = 'b'", "3:15: unknown kind `b`"),
        ("[kinds.a]\npickup.sound = 'ping'", "3:16: unknown sound `ping`"),
        ("[kinds.a]\nscript = 'none.luau'", "3:10: none.luau: there is no such file"),
        ("[kinds.a]\nscript = 'light.luau'", "3:10: a behaviour has the name of its file, and `light` is a key"),
        ("[kinds.trigger]", "2:1: a kind cannot be called `trigger`"),
        ("box.name = 'a'\n[kinds.a]", "3:1: `a` is the `name` of something"),
        (&format!("{flat}\n[kinds.a]\nbox = {{}}"), "4:7: the canvas has a `background`"),
        ("[vars]\n'my coins' = 1", "3:14: no expression could say `my coins`"),
        ("[vars]\nbag = []", "3:7: `bag` should be a number, a boolean or text"),
        ("[map]\nrows = ['..', '.é!']\nlegend.'é' = 'player'", "3:18: `!` is not in the `legend`"),
        ("[map]\nrows = []\nlegend.ab = 'player'", "4:13: a legend's key is one character"),
        ("kinds.wall = {}\n[map]\nrows = []\nlegend.a = 'wal'", "5:12: unknown kind `wal`; did you mean `wall`?"),
        ("[[trigger]]\nactions = []", "2:1: a trigger on `enter` needs an `at`"),
        ("box.name = 'lever'\n[[trigger]]\nname = 'levr'\nactions = []", "4:8: nothing is called `levr`"),
        ("[[trigger]]\non = 'start'\nactions.do = 'sai'", "4:14: unknown action `sai`; did you mean `say`?"),
        ("[[trigger]]\non = 'start'\nactions = [{ do = 'wait' }]", "4:12: `wait` needs `seconds`"),
    ];
    for (body, fault) in cases {
        assert_fault(load(body), &[&format!("a.toml:{fault}"), "^"]);
    }
}

#[test]
fn a_fault_in_a_declaration_points_into_the_script() {
    let cases = [
        ("speed = ", "3:9"),
        ("speed = { defualt = 1 }", "3:11: unknown key `defualt`; did you mean `default`?"),
        ("speed = { type = 'numbr' }", "3:18: unknown type `numbr`; did you mean `number`?"),
        ("speed = { default = -1, min = 0 }", "3:21: `default` should be 0 or more"),
        ("speed = { help = 'Fast' }", "3:9: `speed` needs a `type`"),
        ("path = [[1, 2], [3, 4]]", "3:22: `]]` ends the comment here"),
    ];
    for (line, fault) in cases {
        let script = format!("-- Moves.\n--[[ keys\n{line}\n]]\nreturn {{}}");
        let files = [("a.toml", &b"format = 1\ngame.script = 's.luau'"[..]), ("s.luau", script.as_bytes())];
        assert_fault(glyphray::load_embedded("a.toml", &files), &[&format!("s.luau:{fault}"), "^"]);
    }
}

#[test]
fn what_can_do_nothing_is_a_warning_with_its_place() {
    let action = |keys| format!("vars.coins = 0\n[[trigger]]\non = 'start'\nactions = {{ {keys} }}");
    let cases = [
        (action("do = 'hide', target = 'x'"), "5:35: nothing is called `x`"),
        (action("do = 'add', var = 'coin'"), "5:31: `[vars]` has no `coin`; did you mean `coins`?"),
        (action("do = 'screen', name = 'wonn'"), "5:35: there is no screen `wonn`; did you mean `won`?"),
        (action("do = 'exit', to = 'none.toml'"), "5:31: this exit leads nowhere: none.toml: there is no such file"),
        ("kinds.ghost = {}\nentity.class = 'gost'".to_owned(), "3:16: `gost` is no kind"),
        ("kinds.a = {}\nentity = { class = 'a', chse = {} }".to_owned(), "3:32: `chse` is not a behaviour"),
    ];
    for (body, fault) in cases {
        let warnings = load(&body).unwrap().all_warnings;
        assert!(matches!(&warnings[..], [only] if only.starts_with(&format!("a.toml:{fault}"))), "{warnings:?}");
    }
    let landmark = action("do = 'teleport', to = 'home'") + "\n[[entity]]\nclass = 'spot'\nname = 'home'";
    assert_eq!(load(&landmark).unwrap().warnings, [""; 0]);
    assert_eq!(glyphray::parse_level(GAME, "a.toml").unwrap().warnings, [""; 0]);
}

#[test]
fn a_map_that_would_multiply_without_end_is_refused() {
    let map = |side: usize, kind| {
        format!("map = {{ rows = {:?}, legend.a = 'a' }}\nkinds.a = {kind}", vec!["a".repeat(side); side])
    };
    assert_fault(load(&map(1025, "{}")), &["limit of 1048576 cells"]);
    assert_fault(load(&map(400, "{}")), &["limit of 100000 entities"]);
    assert_fault(load(&map(20, "{ smoke.count = 10000 }")), &["over the limit"]);
    assert_fault(load(&map(40, "{ light.repeat.count = 100 }")), &["100000 lights"]);
}

#[test]
fn the_manuals_first_game_loads() {
    let page = std::fs::read_to_string("docs/kinds.md").unwrap();
    let text = page.split("```").nth(1).unwrap().trim_start_matches("toml");
    let Loaded { level, warnings, .. } = glyphray::parse_level(text, "game.toml").unwrap();
    assert_eq!((level.entities.len(), warnings.len()), (3, 0));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_game_loads_or_is_refused(bytes in damaged(GAME.into())) {
        check_survives("a.toml", &bytes);
    }
}
