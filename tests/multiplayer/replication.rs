//! What a guest's world has.

use std::sync::Arc;

use glyphray::app::multiplayer::Origin;
use glyphray::app::walker::Levels;
use glyphray::glam::Vec3;

use super::party::{guest_engine, write_crowd};
use super::*;

const YARD: &str = "
vars = { coins = 0, shots = 0 }
kinds.player.shoots = { kind = 'spark', every = 0.2, actions = [{ do = 'add', var = 'shots' }] }
kinds.spark = { sphere = { radius = 0.1 }, projectile = { speed = 30, seconds = 0.2 } }
kinds.coin = { sphere = { radius = 0.5 }, pickup = { add = 'coins' } }
kinds.crate = { box = { size = 0.7 }, body = { density = 0.2 } }
map = { at = [-7, 0, -9], rows = ['c.c.c.c', '.b.b.b.', 'ccccccc', '.b...b.', 'c.c.c.c', 'ccc.ccc'], legend = { c = 'coin', b = 'crate' } }
";

#[test]
fn all_worlds_agree_a_second_after_input_stops_though_guests_come_and_go() {
    let (mut party, _folder) = party_of(&[("game.toml", YARD)]);
    let (keys, mut random) = (['w', 'a', 's', 'd', 'j', 'l', 'x'], 7_usize);
    ["ada", "bo"].into_iter().for_each(|name| party.join(name, BAD));
    for round in 0..4 {
        match round {
            1 => party.join("cy", BAD),
            2 => party.leave(0),
            3 => party.join("ada", BAD),
            _ => {}
        }
        for _ in 0..16 {
            for guest in &mut party.guests {
                random = random * 75 % 65_537;
                if random % 3 == 0 { guest.release(keys[random % 7]) } else { guest.press(keys[random % 7]) }
            }
            party.run(0.25);
        }
        party.guests.iter_mut().for_each(|guest| keys.into_iter().for_each(|key| guest.release(key)));
        party.run(1.0);
        // A crate may tumble for longer, and a copy of what moves is always behind.
        while party.world().rigid_bodies().any(|(_, body)| body.velocity.length() > 1e-3) {
            party.run(1.0);
        }
        party.assert_agreed(f32::MAX);
        assert_eq!(party.world().players().len(), party.guests.len());
    }
    assert!(party.var("coins") > 2.0 && party.var("shots") > 10.0);
    party.assert_no_errors();
}

#[test]
fn stretched_tumbled_and_jointed_things_and_ragdolls_come_to_rest_alike() {
    let level = "
        kinds.dummy = { model = { file = 'dummy.glb' }, ragdoll = 0.2 }
        entity = [{ class = 'dummy', at = [3, 1, -4] }, { class = 'player', at = [0, 1.6, 0] }]
        box = [{ at = [0, -0.5, 0], size = [50, 1, 50] }, { name = 'slab', at = [-3, 3, -4], size = [2, 0.3, 1], rotate = [30, 20, 70], body = true }]";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.toml"), format!("format = 1\n{level}")).unwrap();
    std::fs::copy("scenes/ragdolls/dummy.glb", folder.path().join("dummy.glb")).unwrap();
    let mut party = Party::new(&folder.path().join("game.toml"));
    party.join("ada", BAD);
    party.run(10.0);
    party.assert_agreed(f32::MAX);
    let (host, dummy) = (party.world(), of_class(party.world(), "dummy")[0]);
    assert!(host.bones(dummy).len() > 5 && party.guests[0].world().bones(dummy) == host.bones(dummy));
    assert!(position(host, host.find("slab").unwrap()).y < 1.1);
}

#[test]
fn players_see_each_other_in_a_level_with_no_rules() {
    let (mut party, _folder) = party_of(&[("game.toml", "")]);
    ["ada", "bo"].into_iter().for_each(|name| party.join(name, GOOD));
    party.guests[1].press('w');
    party.run(1.0);
    let (world, other) = (party.guests[0].world(), party.guests[1].player());
    assert!(position(world, other).z < -2.5 && world.get(other).unwrap().prefab.as_deref() == Some("player"));
    party.leave(1);
    party.run(0.5);
    assert_eq!(party.guests[0].world().get(other), None);
}

const WALLED: &str = "
kinds.ghost = { sphere = { radius = 0.4 }, solid = false, script = 'drift.luau' }
[[box]]
at = [0, 5, -10]
size = [30, 10, 1]
[[entity]]
class = 'ghost'
name = 'behind'
at = [0, 1, -30]
[[entity]]
class = 'ghost'
name = 'in_view'
at = [0, 1, 30]
";
const DRIFT: &str = "return { step = function(self, dt) self.at += game.up * dt * 0.01 end }";

fn ghosts_of(guest: &Guest) -> [bool; 2] {
    ["behind", "in_view"].map(|name| guest.world().find(name).is_some())
}

#[test]
fn what_a_wall_hides_is_not_sent_until_just_before_it_can_be_seen() {
    let (mut party, _folder) = party_of(&[("game.toml", WALLED), ("drift.luau", DRIFT)]);
    party.join("ada", SLOW);
    party.run(1.0);
    assert_eq!(ghosts_of(&party.guests[0]), [false, true]);
    party.guests[0].press('d');
    // The line from the ghost past the wall's end crosses the player's way here.
    while position(party.guests[0].world(), party.guests[0].player()).x < 22.0 {
        party.step();
    }
    assert_eq!(ghosts_of(&party.guests[0]), [true, true]);
}

#[test]
fn a_game_can_replace_that_rule() {
    let rule = "return { is_relevant = function(self, entity, to)
        if game.name_of(to) == 'ada' and entity.kind == 'ghost' then return entity.name == 'behind' end
        return nil
    end }";
    let (mut party, _folder) = party_of(&[
        ("game.toml", &format!("game.script = 'rule.luau'\n{WALLED}")),
        ("drift.luau", DRIFT),
        ("rule.luau", rule),
    ]);
    ["ada", "bo"].into_iter().for_each(|name| party.join(name, GOOD));
    party.run(1.0);
    assert_eq!([0, 1].map(|index| ghosts_of(&party.guests[index])), [[true, false], [false, true]]);
    party.assert_no_errors();
}

/// For each of 500 moving things, from the least: how far off a guest has it, over its distance. They have to fit the budget.
fn errors_in_a_crowd(conditions: Conditions, seconds: f64) -> Vec<f32> {
    let folder = tempfile::tempdir().unwrap();
    let mut party = Party::new(&write_crowd(folder.path(), 500));
    party.join("ada", conditions);
    party.run(seconds);
    let (before, mut past) = (party.guests[0].relay.seen[1].len(), Vec::new());
    let movers = of_class(party.world(), "mover");
    for _ in 0..180 {
        party.step();
        past.push((party.world().time(), Vec::from_iter(movers.iter().map(|&id| position(party.world(), id)))));
    }
    // With the headers of UDP and IP.
    let bytes: usize = party.guests[0].relay.seen[1][before..].iter().map(|datagram| datagram.len() + 28).sum();
    assert!(bytes / 3 < 20_000, "{bytes}");
    let shown = party.guests[0].world();
    let (_, real) =
        past.iter().min_by(|a, b| (a.0 - shown.time()).abs().total_cmp(&(b.0 - shown.time()).abs())).unwrap();
    let error = |(&id, real): (_, &Vec3)| position(shown, id).distance(*real) / real.length().max(3.0);
    let mut errors = Vec::from_iter(movers.iter().zip(real).map(error));
    errors.sort_by(f32::total_cmp);
    errors
}

#[test]
fn five_hundred_moving_things_fit_the_budget_and_stay_exact_enough() {
    let errors = errors_in_a_crowd(Conditions { delay: 0.03, ..GOOD }, 2.0);
    assert!(errors[499] < 0.04, "{}", errors[499]);
}

#[test]
fn a_long_round_trip_costs_most_of_them_nothing() {
    let errors = errors_in_a_crowd(BAD, 5.0);
    assert!(errors[250] < 0.01, "{}", errors[250]);
}

#[test]
fn a_guest_who_was_held_up_for_longer_than_baselines_are_kept_catches_up() {
    let folder = tempfile::tempdir().unwrap();
    let mut party = Party::new(&write_crowd(folder.path(), 20));
    let link = party.lobby.door().enter("ada", Origin::Owner);
    let (mut guest, mut steps) = (guest_engine(link, Arc::new(Levels::at(folder.path()))), 0);
    let mut past = Vec::new();
    for step in 0..60 * 42 {
        party.step();
        let movers = of_class(party.world(), "mover").into_iter().map(|id| (id, position(party.world(), id)));
        past.push((party.world().time(), Vec::from_iter(movers)));
        if !(60..60 * 40).contains(&step) {
            steps += 1;
            guest.tick([], f64::from(steps) / 60.0);
        }
    }
    // It may show a moment up to 45 ticks ago, while its clock catches up.
    let shown = guest.game().world().unwrap();
    assert!(party.world().time() - shown.time() < 0.8, "{}", shown.time());
    for &(id, real) in &past.iter().find(|(time, _)| *time >= shown.time()).unwrap().1 {
        assert!(position(shown, id).distance(real) < 0.15, "{real} is {}", position(shown, id));
    }
}
