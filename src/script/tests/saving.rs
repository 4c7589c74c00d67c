use super::{Request, Rig};

/// It depends on every kind of state.
const WANDERER: &str = r#"
    function it:init()
        vars.n += 1
        self.seen, self.odd = { [player] = 1, words = { "a", "b" } }, { math.huge, "\xff", vector.create(1, 2, 3) }
        self:after(0.3, "turn")
    end
    function it:turn()
        self.goal = player.at + vector.create(math.random(2, 16), 0, math.random() - 0.5)
        self.seen[game.spawn("b", self.at)] = math.random()
        local order = ""
        for key, value in self.seen do
            order ..= if type(value) == "number" then `{value} ` else key
        end
        vars.order, vars.odd = order, self.odd[1] > 1e300 and self.odd[2] == "\xff" and self.odd[3].z == 3
        self:after(math.random() / 2, "turn")
    end
    function it:step(dt)
        if self.goal then self:walk_to(self.goal, 3 * dt) end
    end
"#;

#[test]
fn two_runs_are_the_same_random_numbers_and_the_order_of_tables_included() {
    let [first, second] = [(); 2].map(|()| {
        let mut rig = Rig::with_script(WANDERER);
        rig.wait(4.0);
        rig.has_no_errors();
        assert!(rig.places_of("b").len() > 8);
        rig.scripts.snapshot(&mut rig.world)
    });
    assert!(first == second);
}

#[test]
fn a_game_that_is_saved_and_loaded_goes_on_as_it_would_have() {
    let [straight, broken] = [false, true].map(|is_saved| {
        let mut rig = Rig::with_script(WANDERER);
        for _ in 0..4 {
            rig.wait(0.7);
            if is_saved {
                rig.reloaded();
            }
        }
        rig.has_no_errors();
        (rig.places_of("a"), rig.places_of("b"), ["n", "odd", "ticks"].map(|name| rig.var(name)))
    });
    assert_eq!(straight, broken);
    assert_eq!(broken.2[..2], [1.0, 1.0]);
}

#[test]
fn a_reload_takes_new_code_and_keys_and_keeps_the_state() {
    let script = |by: &str, sign| {
        format!(
            "--[[ keys\nby = {by}\n]]\nreturn {{ init = function(self) self.sum = 0 end,\n\
                 step = function(self) self.sum += self.by vars.n = {sign}self.sum end }}"
        )
    };
    let mut rig =
        Rig::corridor("vars.n = 0", "#P.a.......#", "a.script = 'it.luau'\nb = {}", &[("it.luau", &script("1", ""))]);
    rig.wait(1.0);
    std::fs::write(rig.folder.path().join("it.luau"), script("10", "-")).unwrap();
    rig.reloaded();
    rig.wait(0.1);
    assert_eq!(rig.var("n"), -120.0);
}

#[test]
fn what_cannot_be_saved_is_reported_and_the_rest_is_kept() {
    let mut rig = Rig::with_script(
        "function it:init() self.call, self.ring, self.kept = print, {}, 7 self.ring[1] = self.ring end
         function it:step() vars.n = self.kept end",
    );
    rig.reloaded();
    rig.wait(0.1);
    let mut causes: Vec<_> = rig.errors.iter().map(|error| error.split_once("it.luau: ").unwrap().1).collect();
    causes.sort_unstable();
    assert_eq!(
        causes,
        ["`self.call` is not saved: it holds a function", "`self.ring` is not saved: it holds itself, or is too deep"]
    );
    assert_eq!(rig.var("n"), 7.0);
}

#[test]
fn a_list_of_actions_goes_on_from_its_wait() {
    let top = "vars.n = 0\ntrigger = { on = 'start', actions = [{ do = 'add', var = 'n' }, { do = 'wait', seconds = 1 }, { do = 'add', var = 'n', amount = 10 }] }";
    let mut rig = Rig::corridor(top, "#P.........#", "a = {}\nb = {}", &[]);
    rig.wait(0.9);
    rig.reloaded();
    assert_eq!(rig.var("n"), 1.0);
    rig.wait(0.2);
    assert_eq!(rig.var("n"), 11.0);
}

#[test]
fn music_that_a_script_chose_plays_again() {
    let top = "sounds.fight.notes = 'a4'\ntrigger = { on = 'start', actions = [{ do = 'music', name = 'fight' }] }";
    let mut rig = Rig::corridor(top, "#P.........#", "a = {}\nb = {}", &[]);
    rig.reloaded();
    assert_eq!(rig.requests(), []);
    rig.wait(0.1);
    rig.reloaded();
    assert_eq!(rig.requests(), [Request::Music(Some("fight".to_owned()))]);
}
