//! The stock behaviours, in a corridor where the player walks 4 metres a second.

use super::*;

const VARS: &str = "vars = { coins = 0, key = false, health = 3 }";

fn corridor(row: &str, a: &str, b: &str) -> Rig {
    Rig::corridor(VARS, row, &format!("a = {{ {a} }}\nb = {{ {b} }}"), &[])
}

#[test]
fn pickups_add_up_to_their_most_and_the_rest_are_left() {
    let mut rig = corridor(
        "#Paaab.....#",
        "sphere = {}, pickup = { add = 'coins', most = 2 }",
        "sphere = {}, pickup = { add = 'key', say = '{coins} coins' }",
    );
    rig.hold('w', 3.0);
    rig.has_no_errors();
    assert_eq!((rig.var("coins"), rig.var("key"), rig.places_of("a").len()), (2.0, 1.0, 1));
    assert_eq!(rig.said, ["2 coins"]);
}

#[test]
fn a_heart_is_taken_by_one_who_is_hurt_while_standing_on_it() {
    let mut rig = corridor("#Pa........#", "size = 4, pickup = { add = 'health', most = 3 }", "");
    rig.wait(1.0);
    rig.set("health", 1);
    rig.wait(0.2);
    assert_eq!((rig.var("health"), rig.places_of("a").len()), (2.0, 0));
}

#[test]
fn a_door_is_locked_without_its_key_and_closes_but_not_on_the_player() {
    let mut rig = corridor("#P.a.......#", "box.size = [2, 3, 2], door = { needs = 'key', closes = 1 }", "");
    let shut = rig.at("a");
    rig.hold('w', 2.0);
    assert!(rig.feet().x < shut.x - 1.0 && rig.said == ["It is locked."], "{} {:?}", rig.feet(), rig.said);
    rig.set("key", true);
    rig.hold('s', 0.3);
    rig.hold('w', 0.6);
    rig.wait(0.5);
    rig.hold('w', 0.3);
    rig.wait(3.0);
    assert!((rig.feet().x - shut.x).abs() < 0.7 && rig.at("a").y > 1.6, "{} {}", rig.feet(), rig.at("a"));
    rig.hold('w', 1.0);
    rig.wait(3.0);
    assert!(rig.at("a").abs_diff_eq(shut, 1e-4), "{}", rig.at("a"));
    rig.has_no_errors();
}

#[test]
fn a_switch_toggles_a_door_by_its_name() {
    let gate = "[[entity]]\nclass = 'b'\nname = 'gate'\nat = [15, 0, 3]";
    let kinds = format!(
        "a = {{ sphere = {{}}, switch = {{ target = 'gate', var = 'key' }} }}\nb = {{ box = {{}}, door.on = 'message' }}\n{gate}"
    );
    let mut rig = Rig::corridor(VARS, "#Pa........#", &kinds, &[]);
    for is_on in [true, false] {
        rig.hold('e', 1.0);
        assert_eq!((rig.var("key") == 1.0, rig.at("b").y > 0.9), (is_on, is_on), "{:?}", rig.errors);
    }
}

#[test]
fn a_variable_of_the_wrong_type_is_named() {
    let vars = "vars = { lever = false, score = 1 }";
    for (behaviours, cause) in [("switch.var = 'score'", "score, so"), ("health.var = 'lever'", "lever, so")] {
        let kinds = format!("a = {{ sphere = {{}}, {behaviours} }}\nb = {{ sphere = {{}}, script = 'blow.luau' }}");
        let blow = "return { step = function() for _, a in game.all('a') do a:send('hurt', 1) end end }";
        let mut rig = Rig::corridor(vars, "#P..a.b....#", &kinds, &[("blow.luau", blow)]);
        rig.wait(0.1);
        assert!(rig.causes().iter().any(|found| found.contains(cause)), "{:?}", rig.errors);
    }
}

#[test]
fn a_lift_takes_its_rider_up_and_a_train_comes_back() {
    let mut rig = corridor(
        "#Pa.....b..#",
        "box.size = [2, 0.2, 1.8], lift.by = [0, 2, 0]",
        "box = {}, train.path = [[2, 0, 0], [2, 2, 0]]",
    );
    let start = rig.at("b");
    rig.hold('w', 0.45);
    rig.wait(1.55);
    assert!(rig.at("b").abs_diff_eq(start + Vec3::new(2.0, 2.0, 0.0), 0.1), "{}", rig.at("b"));
    rig.wait(1.4);
    assert!(rig.at("b").abs_diff_eq(start, 0.1), "{}", rig.at("b"));
    assert!((rig.feet().y - 2.2).abs() < 0.1, "{} {:?}", rig.feet(), rig.errors);
}

#[test]
fn a_patrol_turns_at_walls_and_one_with_a_path_goes_round_it() {
    let mut rig = corridor(
        "#P#a.#b....#",
        "sphere = {}, toward = [1, 0, 0], patrol.speed = 2",
        "sphere = {}, patrol = { path = [[4, 0, 0]], speed = 2 }",
    );
    let starts = [rig.at("a").x, rig.at("b").x];
    let mut ranges = starts.map(|x| (x, x));
    for _ in 0..300 {
        rig.step(&[]);
        for (range, class) in ranges.iter_mut().zip(["a", "b"]) {
            *range = (range.0.min(rig.at(class).x), range.1.max(rig.at(class).x));
        }
    }
    rig.has_no_errors();
    assert!(
        (ranges[0].0 - starts[0] + 0.5).abs() < 0.1 && (ranges[0].1 - starts[0] - 2.5).abs() < 0.1,
        "{ranges:?} {starts:?}"
    );
    assert!((ranges[1].1 - starts[1] - 4.0).abs() < 0.1 && rig.at("b").x < starts[1] + 2.2, "{ranges:?} {starts:?}");
}

#[test]
fn a_ghost_chases_what_it_sees_and_hurts_once_a_second() {
    let ghost = "sphere = {}, chase.speed = 4, hurts = true";
    let mut rig = corridor("#P..a.#.b..#", ghost, ghost);
    let walled_in = rig.at("b");
    rig.wait(3.0);
    rig.has_no_errors();
    assert_eq!((rig.var("health"), rig.at("b")), (1.0, walled_in));
}

#[test]
fn shots_wear_health_down_and_death_runs_its_actions() {
    let kinds = "player.shoots = { kind = 'b', every = 0.5 }\nb = { sphere.radius = 0.1, projectile = true }\n\
                 a = { size = [1, 2, 1], sphere = {}, health = { points = 2, death = [{ do = 'add', var = 'coins', amount = 5 }] } }";
    let mut rig = Rig::corridor(VARS, "#P..a......#", kinds, &[]);
    rig.hold('x', 0.0);
    rig.wait(1.0);
    assert_eq!((rig.places_of("a").len(), rig.places_of("b").len()), (1, 0), "{:?}", rig.errors);
    rig.hold('x', 0.6);
    rig.wait(2.5);
    rig.has_no_errors();
    assert_eq!(
        (rig.places_of("a").len(), rig.places_of("b").len(), rig.var("coins"), rig.var("health")),
        (0, 0, 5.0, 3.0)
    );
}

#[test]
fn a_turret_hits_a_player_who_is_then_safe_for_a_while() {
    let kinds = "player.health.grace = 2\nb = { sphere.radius = 0.1, projectile = true }\na = { sphere = {}, shoots.kind = 'b' }";
    let mut rig = Rig::corridor(VARS, "#P..a......#", kinds, &[]);
    rig.wait(2.0);
    rig.has_no_errors();
    assert_eq!(rig.var("health"), 2.0);
}

#[test]
fn a_spring_throws_the_player_and_what_falls_lands() {
    let kinds = "a = { size = [1, 0.3, 1], push.velocity = [0, 8, 0] }\nb = { sphere = {}, falls = true }\n[[entity]]\nclass = 'b'\nat = [15, 2, 3]";
    let mut rig = Rig::corridor(VARS, "#Pa........#", kinds, &[]);
    rig.hold('w', 0.7);
    rig.has_no_errors();
    assert!(rig.feet().y > 1.5 && rig.at("b").y.abs() < 0.05, "{} {}", rig.feet(), rig.at("b"));
}

#[test]
fn a_jump_is_a_message_and_a_spring_or_a_landing_is_not() {
    let trigger = "{ on = 'message', message = 'jumped', actions = [{ do = 'add', var = 'coins' }] }";
    let kinds =
        format!("player.trigger = {trigger}\na = {{ size = [1, 0.3, 1], push.velocity = [4, 8, 0] }}\nb = {{}}");
    let mut rig = Rig::corridor(VARS, "#Pa........#", &kinds, &[]);
    rig.wait(0.2);
    rig.hold(' ', 1.5);
    rig.hold('w', 3.0);
    assert_eq!(rig.var("coins"), 1.0);
}

#[test]
fn a_checkpoint_is_asked_for_once() {
    let mut rig = corridor("#Pa........#", "sphere = {}, checkpoint = true", "");
    rig.hold('w', 1.0);
    rig.hold('s', 1.0);
    assert_eq!(rig.requests(), [Request::Checkpoint]);
}

#[test]
fn a_dialogue_offers_the_choices_that_hold_and_runs_the_one_chosen() {
    let choices = "[{ text = 'Pay', when = 'coins > 0' }, { text = 'Beg', reply = 'Here: {coins}.', actions = [{ do = 'add', var = 'coins' }] }]";
    let mut rig = corridor(
        "#Pa........#",
        &format!("sphere = {{}}, dialogue = {{ speaker = 'Ann', lines = ['Hello.', 'Well?'], choices = {choices} }}"),
        "",
    );
    rig.hold('e', 0.0);
    for (text, choices) in [("Hello.", vec![]), ("Well?", vec!["Beg".to_owned()]), ("Here: 1.", vec![])] {
        assert_eq!(
            rig.requests(),
            [Request::Dialogue { speaker: Some("Ann".to_owned()), text: text.to_owned(), choices }]
        );
        rig.scripts.answer(&mut rig.world, 0);
    }
    assert_eq!((rig.requests(), rig.var("coins")), (vec![], 1.0));
}

#[test]
fn triggers_fire_on_each_kind_of_event() {
    let say = |on: &str, more: &str| format!("{{ on = '{on}', {more} actions = [{{ do = 'say', text = '{on}' }}] }}");
    let all = [
        say("start", ""),
        say("enter", ""),
        say("leave", ""),
        say("touch", "every = 0.3,"),
        say("timer", "every = 2.0,"),
        say("use", "once = true,"),
        say("condition", "when = 'key',"),
        say("message", "message = 'knock',"),
    ];
    let mut rig = corridor("#Pa........#", &format!("size = 1.2, trigger = [{}]", all.join(", ")), "");
    rig.wait(0.1);
    rig.hold('e', 0.0);
    rig.hold('e', 0.0);
    rig.hold('w', 1.0);
    rig.set("key", true);
    rig.world.send(WorldEvent::Message { name: "knock".to_owned(), entity: None, value: true.into() });
    rig.wait(1.0);
    rig.has_no_errors();
    assert_eq!(rig.said, ["start", "use", "enter", "touch", "touch", "leave", "condition", "message", "timer"]);
}

#[test]
fn actions_run_in_order_and_the_later_move_wins() {
    let actions = "[
        { do = 'set', var = 'coins', to = 'health * 2' }, { do = 'add', var = 'coins', amount = -1, when = 'coins > 5' },
        { do = 'hide', target = 'block' }, { do = 'spawn', kind = 'a', target = 'block' },
        { do = 'move', target = 'block', by = [0, 9, 0] }, { do = 'wait', seconds = 0.5 },
        { do = 'move', target = 'block', to = [9, 1, 3] }, { do = 'show', target = 'block' }, { do = 'teleport', to = [19, 0, 3] },
        { do = 'wait', seconds = 2 }, { do = 'remove', target = 'block' }, { do = 'restart' }]";
    let top = format!(
        "{VARS}\nbox = {{ name = 'block', at = [7, 1, 3] }}\ntrigger = {{ on = 'start', actions = {actions} }}"
    );
    let mut rig = Rig::corridor(&top, "#P.........#", "a = { sphere = {}, pickup = true }\nb = {}", &[]);
    let block = rig.world.find("block").unwrap();
    rig.wait(0.2);
    assert_eq!((rig.var("coins"), rig.at("a")), (5.0, Vec3::new(7.0, 1.0, 3.0)), "{:?}", rig.errors);
    assert!(!rig.world.get(block).unwrap().is_solid);
    rig.wait(1.8);
    let entity = rig.world.get(block).unwrap();
    assert!(entity.is_solid && entity.position().abs_diff_eq(Vec3::new(9.0, 1.0, 3.0), 1e-4), "{entity:?}");
    assert!(rig.feet().abs_diff_eq(Vec3::new(19.0, 0.0, 3.0), 0.05), "{}", rig.feet());
    rig.wait(1.0);
    assert_eq!((rig.world.find("block"), rig.requests()), (None, vec![Request::Restart]));
}

/// The eye never comes into it.
#[test]
fn a_thin_trigger_on_the_floor_feels_the_body() {
    let top = "trigger = { at = [7, 0, 3], size = [0.05, 0.05, 2], actions = [{ do = 'say', text = 'Click.' }] }";
    let mut rig = Rig::corridor(top, "#P.........#", "a = {}\nb = {}", &[]);
    rig.hold('w', 2.0);
    assert_eq!(rig.said, ["Click."]);
}

#[test]
fn what_dies_leaves_a_ragdoll_for_a_while() {
    let model = format!("model.file = '{}/scenes/ragdolls/dummy.glb'", env!("CARGO_MANIFEST_DIR"));
    let blow = "return { init = function(self) self:after(0.2, 'strike') end, strike = function(self)
        local it = game.all('a')[1]
        it.is_ragdoll = true
        assert(it.is_ragdoll and #it.bones > 10)
        it.is_ragdoll = false
        it:send('hurt', 1, self)
        self.is_ragdoll = true
    end }";
    let kinds = format!("a = {{ {model}, health.ragdoll_seconds = 2 }}\nb = {{ sphere = {{}}, script = 'blow.luau' }}");
    let mut rig = Rig::corridor("", "#P.ba......#", &kinds, &[("blow.luau", blow)]);
    let stood = rig.at("a");
    rig.wait(0.6);
    assert!(rig.causes()[0].ends_with("\"b\" cannot be a ragdoll: it has no model with a skin"), "{:?}", rig.errors);
    rig.reloaded();
    rig.wait(1.4);
    let highest = rig.places_of("ragdoll_bone").iter().map(|at| at.y).fold(0.0, f32::max);
    assert!(rig.places_of("a").is_empty() && rig.at("ragdoll").x > stood.x + 0.3 && highest < 0.6, "{highest}");
    rig.wait(0.4);
    assert_eq!(rig.world.rigid_bodies().count() + rig.world.joints().count() + rig.places_of("ragdoll").len(), 0);
}

#[test]
fn a_train_a_lift_and_a_patrol_follow_a_curve_at_an_even_speed() {
    // Its handles would make the speed uneven.
    let curve = "curve = { name = 'way', points = [[9, 9, 9], [9, 9, 9], [9.5, 9, 9], [13, 9, 9]] }";
    for keys in [
        "train = { path = 'way', turns = true }",
        "lift = { by = 'way', on = 'always', wait = 0 }",
        "patrol = { path = 'way', speed = 2 }",
    ] {
        let mut rig = Rig::corridor(curve, "#P#a......b#", &format!("a = {{ sphere = {{}}, {keys} }}\nb = {{}}"), &[]);
        let start = rig.at("a");
        for wanted in [1.0, 2.0, 3.0, 4.0, 3.0, 2.0] {
            rig.wait(0.5);
            assert!(
                rig.at("a").abs_diff_eq(start + Vec3::X * wanted, 0.12),
                "{keys}: {} {:?}",
                rig.at("a") - start,
                rig.errors
            );
        }
    }
}
