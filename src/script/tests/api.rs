use proptest::prelude::*;

use super::*;
use crate::script::snippets::{Piece, pieces_of};

#[test]
fn an_error_has_its_file_line_and_trace_and_stops_one_behaviour() {
    let mut rig =
        Rig::with_script("local function deep(t)\n  return t.missing.field\nend\nfunction it:step()\n  deep({})\nend");
    rig.wait(0.1);
    let expected = "it.luau:3: attempt to index nil with 'field'\n  it.luau:3: in function 'deep'\n  it.luau:6: in function 'step'";
    assert_eq!((&rig.errors[..], rig.var("ticks")), (&[expected.to_owned()][..], 6.0));
}

#[test]
fn a_teleport_turns_a_players_view_only_if_it_is_told_to() {
    let mut rig = Rig::with_script(
        "function it:step() player:teleport(player.at, if vars.n == 1 then vector.create(-3, 0, 0) else nil) vars.n += 1 end",
    );
    let aims = [(); 3].map(|()| {
        rig.step(&[]);
        rig.world.aim(rig.world.figure_of(rig.player)).round().x
    });
    assert_eq!(aims, [1.0, -1.0, -1.0]);
}

#[test]
fn a_slip_in_a_call_says_what_was_wanted() {
    for (call, cause) in [
        ("vars.tocks += 1", "`[vars]` has no `tocks`; did you mean `ticks`?"),
        ("vars.n = {}", "`n` can hold a number, a boolean, a string or a vector, not this table"),
        ("game.spawn('wal', self.at)", "unknown kind `wal`; did you mean `wall`?"),
        ("self.at = 3", "expected a vector, got number"),
        ("vars.tocks = 1", "`[vars]` has no `tocks`; did you mean `ticks`?"),
        ("game.all('wal')", "unknown kind `wal`; did you mean `wall`?"),
        ("self:after(1, 'wake')", "this script has no function `wake`"),
        ("self.move(vector.one)", "expected an entity, got vector; a method takes a colon, as in `self:move(by)`"),
        ("game:all('a')", "expected a string, got table; a library's function takes a dot, as in `game.say(text)`"),
        ("self.at.y = 1", "attempt to index vector with 'y'; a vector has x, y and z, and cannot be changed"),
        ("self.kind = 'b'", "`kind` cannot be set"),
        ("print(player.health)", "`health` is not a field of an entity; `get` finds a behaviour's"),
        ("player:after(1, 'x')", "only a behaviour's `self` has this method"),
        ("input.held('dash')", "there is no control `dash`: name its keys in `[controls]`"),
        ("error('\\27[2J')", "\u{fffd}[2J"),
    ] {
        let mut rig = Rig::with_script(&format!("function it:step() {call} end"));
        rig.wait(0.1);
        assert_eq!(rig.causes(), [format!("it.luau:2: {cause}")]);
    }
}

#[test]
fn print_shows_what_is_in_a_table() {
    let mut rig = Rig::with_script("function it:init() print({ 1, { at = self } }, player) end");
    rig.wait(0.1);
    assert_eq!(rig.said, ["{1, {at = <a>}}  <player>"]);
}

#[test]
fn only_a_player_has_variables_of_their_own_and_only_declared_ones() {
    let mut rig = Rig::with_script(
        "function it:init()
            local own = game.vars_of(player)
            own.n = 7
            print(game.vars_of(player).n, vars.n, (pcall(game.vars_of, self)), (pcall(function() own.m = 1 end)))
        end",
    );
    rig.wait(0.1);
    assert_eq!(rig.said, ["7  0  false  false"]);
}

#[test]
fn a_list_of_three_numbers_is_no_vector() {
    let script = "--[[ keys\ntimes = { type = 'number', list = true }\nby = { type = 'vector' }\n]]
        return { init = function(self) print(typeof(self.times), typeof(self.by)) end }";
    let kinds = "a = { script = 'it.luau', it = { times = [1, 2, 3], by = [1, 2, 3] } }\nb = {}";
    let mut rig = Rig::corridor("", "#P.a#", kinds, &[("it.luau", script)]);
    rig.wait(0.1);
    assert_eq!(rig.said, ["table  vector"]);
}

#[test]
fn a_script_with_no_touch_hook_can_ask_what_it_touches() {
    let mut rig = Rig::with_script("function it:step() vars.n = #self:touching() end");
    let counts = [0.0, 0.9, 0.6].map(|seconds| {
        rig.hold('w', seconds);
        rig.var("n")
    });
    assert_eq!(counts, [0.0, 1.0, 0.0]);
}

#[test]
fn a_body_is_touched_left_and_used() {
    let mut rig = Rig::with_script(
        "function it:touch(other) print('touch', other.kind) end
         function it:leave(other) print('leave', other == player) end
         function it:use() print('use') self.prompt = false end",
    );
    rig.hold('e', 0.0);
    assert_eq!(rig.scripts.prompt(rig.player), None);
    rig.hold('w', 0.6);
    rig.wait(0.3);
    assert_eq!(rig.scripts.prompt(rig.player).as_deref(), Some("Use"));
    rig.hold('e', 0.0);
    rig.hold('e', 0.0);
    rig.hold('w', 0.8);
    assert_eq!(rig.said, ["use", "touch  player", "leave  true"]);
}

#[test]
fn timers_fire_on_their_step_and_a_new_one_replaces_the_old() {
    let mut rig = Rig::with_script(
        "function it:init() self:after(0.5, 'a') self:after(0.25, 'a') self:after(0.1, 'b') self:cancel('b') self:after(1, 'c') end
         function it:receive(name) print(name, game.time()) end",
    );
    rig.wait(2.0);
    assert_eq!(rig.said, ["a  0.25", "c  1"]);
}

#[test]
fn queries_find_walls_and_entities() {
    let mut rig = Rig::with_script(
        "function it:init()
            local hit = game.ray(self.center, vector.create(0, 0, 9))
            print(hit.distance, hit.normal, hit.entity)
            local near = game.near(self.at + vector.create(3, 0, 0), 4)
            print(#near, near[1].kind, #game.overlap(player.center, vector.one, 'player'), #game.all('b'))
            print(self:sees(player), self:sees(player, 2), self:sees(self.at + vector.create(0, 1, 5)), self:distance_to(player) // 1)
            print(game.is_blocked(self.center, vector.one / 2), game.is_blocked(self.center, vector.one * 3))
         end",
    );
    rig.wait(0.1);
    rig.has_no_errors();
    assert_eq!(rig.said, ["1  0, 0, -1  nil", "2  b  1  1", "true  false  false  4", "false  true"]);
}

#[test]
fn a_removed_entity_lasts_to_the_end_of_the_step() {
    let mut rig = Rig::with_script(
        "function it:step()
            if self.other then print(self.other.exists, self.other:send('x'), (pcall(function() return self.other.at end))) return self:remove() end
            self.other = game.all('b')[1]
            self.other:remove()
            print(self.other.exists, self.other.kind)
         end",
    );
    rig.wait(0.1);
    assert_eq!(rig.said, ["false  b", "false  false  false"]);
    assert_eq!((rig.var("ticks"), rig.places_of("a").len()), (0.0, 0));
}

#[test]
fn messages_pass_between_rust_and_scripts() {
    let mut rig = Rig::with_script("function it:ping(value) game.send('pong', { twice = value * 2 }) end");
    rig.world.send(WorldEvent::Message { name: "ping".to_owned(), entity: None, value: 4.into() });
    rig.wait(2.0 / 60.0);
    let value = Value::Table([("twice".to_owned(), 8.into())].into());
    assert_eq!(rig.world.events(), [WorldEvent::Message { name: "pong".to_owned(), entity: None, value }]);
}

#[test]
fn a_script_turns_the_camera_and_gives_it_back() {
    let mut rig = Rig::with_script(
        "function it:init() camera.look(self.at, vector.create(1, 2, 3)) self:after(0.5, 'back') end function it:back() camera.look() end",
    );
    let camera = |rig: &Rig| {
        let pixels = glam::uvec2(80, 48);
        rig.scripts
            .camera(rig.player)
            .apply(&rig.world, rig.players.view(&rig.world, rig.player, 1.0, pixels), pixels)
            .camera
    };
    assert_eq!((camera(&rig).eye, camera(&rig).look_at), (Vec3::new(1.0, 2.0, 3.0), rig.at("a")));
    rig.wait(0.6);
    assert!(camera(&rig).eye.abs_diff_eq(rig.feet() + Vec3::Y * 1.6, 0.05));
}

#[test]
fn templates_and_conditions_read_as_people_mean_them() {
    let mut rig =
        Rig::corridor("vars = { keys = 0, name = 'Ann', third = 0.3333 }", "#P.........#", "a = {}\nb = {}", &[]);
    assert_eq!(rig.scripts.format(&mut rig.world, "{{{name}}} has {keys + 1}, {third}"), "{Ann} has 1, 0.33");
    assert_eq!(["keys", "name", "keys == 0"].map(|it| rig.scripts.holds(&mut rig.world, it)), [false, true, true]);
}

#[test]
fn check_points_at_syntax_errors_and_unknown_names() {
    let level = "format = 1\nvars.coins = 0\ngame.script = 'it.luau'\n[[trigger]]\non = 'start'\nwhen = 'coins != 1'\n\
                 actions = [{ do = 'say', text = '{coin}', when = 'math.max(coins, player.at.x) > 1e3' }]";
    let files: [(&str, &[u8]); 2] =
        [("game.toml", level.as_bytes()), ("it.luau", b"local it = {}\nif it then\nreturn it it")];
    let level = crate::formats::load_embedded("game.toml", &files).unwrap().level;
    let errors = crate::script::check(level.rules.as_ref().unwrap());
    let mut headlines: Vec<_> =
        errors.iter().map(|error| error.to_string().lines().next().unwrap().to_owned()).collect();
    headlines.sort();
    assert_eq!(headlines.len(), 3, "{headlines:?}");
    assert_eq!(headlines[0], "game.toml:6:8: `coins != 1` is not a Luau expression: write `~=` for \"is not\"");
    assert_eq!(headlines[1], "game.toml:7:33: `[vars]` has no `coin`; did you mean `coins`?");
    assert!(headlines[2].starts_with("it.luau:3:1: Expected 'end'"), "{}", headlines[2]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_survives_a_template_once_its_braces_are_doubled(text in "[a{}é ]{0,12}") {
        let _ = pieces_of(&text);
        let template = text.replace('{', "{{").replace('}', "}}");
        let plain = |piece| if let Piece::Text(plain) = piece { plain } else { "?" };
        prop_assert_eq!(pieces_of(&template).unwrap().into_iter().map(plain).collect::<String>(), text);
    }
}
