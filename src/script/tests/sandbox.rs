use super::Rig;

/// The script is stopped with this cause, and the other goes on.
#[track_caller]
fn is_stopped(body: &str, cause: &str) {
    let mut rig = Rig::with_script(&format!("function it:step() vars.n += 1 {body} end"));
    rig.wait(0.1);
    assert!(rig.errors.len() == 1 && rig.errors[0].starts_with("it.luau"), "{body}: {:?}", rig.errors);
    assert!(rig.causes()[0].contains(cause), "{body}: {}", rig.errors[0]);
    assert_eq!((rig.var("n"), rig.var("ticks")), (1.0, 6.0), "{body}");
}

#[test]
fn an_endless_loop_is_stopped_however_it_hides() {
    for body in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "xpcall(error, function() while true do end end) while true do end",
        "local function f() return pcall(f), pcall(f) end f()",
        "error(setmetatable({}, { __tostring = function() while true do end end }))",
        "string.find(string.rep('a', 400), string.rep('a*', 30) .. 'b')",
        "string.gsub(string.rep('a', 400), string.rep('a-', 30) .. 'b', '')",
        "while true do table.find(table.create(1e6, 1), 2) end",
        "local a = string.rep('a', 1e7) local list = table.create(1e6, a) local b = a .. 'b' for i = 1, 1e6, 2 do list[i] = b end table.sort(list)",
    ] {
        is_stopped(body, if body.starts_with("error") { "" } else { "too long" });
    }
}

#[test]
fn calls_that_luau_could_not_interrupt_are_refused() {
    let strings = "local a, b = string.rep('a', 2e7), string.rep('a', 1e7) .. 'b'";
    is_stopped(&format!("{strings} a:find(b, 1, true)"), "too long to search");
    is_stopped(&format!("{strings} a:split(b)"), "too long to search");
    is_stopped("table.move({}, 1, 2e9, 2)", "too many to move");
}

#[test]
fn a_memory_bomb_is_stopped_and_leaves_the_others_room() {
    is_stopped("table.create(6e7, 1)", "128 MiB");
    // On a slow machine the time of these may run out first. The last two keep what they took.
    is_stopped("local text = 'x' while true do text ..= text end", "was stopped");
    is_stopped("while true do self[#self + 1] = table.create(1e5, 1) end", "was stopped");
    is_stopped("while true do it[#it + 1] = table.create(1e5, 1) end", "was stopped");
}

#[test]
fn floods_outside_luaus_memory_are_refused() {
    is_stopped("while true do game.say('hello') end", "limit of 10000");
    is_stopped("game.say(string.rep('x', 5000))", "limit of 4096 bytes");
    is_stopped("it.receive = print for i = 1, 1e9 do self:after(9, 't' .. i) end", "64 timers");
    is_stopped("local t = {} for i = 1, 30 do t = { t, t } end game.send('big', t)", "limit of 10000 values");
    is_stopped("self.at = vector.create(0 / 0, 0, 0)", "not finite");
}

#[test]
fn messages_that_answer_each_other_end() {
    let mut rig =
        Rig::with_script("function it:step() self:send('again') end function it:again() self:send('again') end");
    rig.wait(0.1);
    assert_eq!(rig.causes(), ["it.luau:2: messages and spawns have led to each other 32 times over"]);
}

#[test]
fn a_script_that_is_slow_in_every_step_is_stopped_and_one_burst_is_not() {
    let mut rig =
        Rig::with_script("function it:init() for _ = 1, 6e5 do end end function it:step() for _ = 1, 1e3 do end end");
    rig.wait(1.0);
    rig.has_no_errors();
    let mut rig = Rig::with_script("function it:step() for _ = 1, 2e6 do end end");
    rig.wait(1.0);
    assert_eq!(rig.causes(), ["it.luau:2: it ran for too long, and was stopped"]);
}

#[test]
fn a_loop_at_the_top_of_a_file_or_in_a_condition_is_stopped_too() {
    let mut rig = Rig::with_script("while true do end");
    rig.wait(0.1);
    assert_eq!((rig.causes(), rig.var("ticks")), (vec!["it.luau:2: it ran for too long, and was stopped"], 6.0));

    let top = "trigger = [{ on = 'timer', every = 0, when = '(function() while true do end end)()', actions = [] },\n\
               { on = 'timer', every = 0.5, actions = [{ do = 'say', text = 'tick' }] }]";
    let mut rig = Rig::corridor(top, "#P.........#", "a = {}\nb = {}", &[]);
    rig.wait(1.1);
    assert!(rig.errors.len() == 1 && rig.errors[0].starts_with("game.toml:2: in `(function"), "{:?}", rig.errors);
    assert_eq!(rig.said, ["tick", "tick"]);
}

#[test]
fn nothing_reaches_outside_or_changes_what_others_share() {
    let absent = "require or loadstring or load or dofile or io or os or debug or getfenv or setfenv or _G or package \
                  or coroutine or buffer or collectgarbage or gcinfo or newproxy";
    let mut rig =
        Rig::with_script(&format!("function it:init() print({absent}, getmetatable(self), getmetatable(player)) end"));
    rig.wait(0.1);
    assert_eq!(rig.said, ["nil  false  false"]);
    for body in ["string.rep = nil", "game.say = nil", "math.random = nil", "getmetatable('').__index = {}"] {
        is_stopped(body, "readonly");
    }
    is_stopped("count = 1", "`count` is not declared");
}

#[test]
fn bytecode_is_not_loaded() {
    let bytecode = crate::script::sandbox::compiler().compile("return {}").unwrap();
    let (lua, _) = crate::script::sandbox::open(std::rc::Rc::new(crate::script::budget::Budget::new())).unwrap();
    let source = String::from_utf8_lossy(&bytecode);
    assert!(crate::script::sandbox::load(&lua, "x", &source, &lua.globals()).is_err());
}
