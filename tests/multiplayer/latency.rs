//! Prediction, interpolation and lag compensation.

use glyphray::glam::Vec3;

use super::*;

fn own_position(party: &Party) -> Vec3 {
    position(party.guests[0].world(), party.guests[0].player())
}

#[test]
fn a_guest_moves_at_once_and_just_as_it_would_with_no_lag() {
    let walk = |conditions| {
        let (mut party, _folder) =
            party_of(&[("game.toml", "[[box]]\nat = [0, 1, -6]\nsize = [3, 2, 1]\nrotate = [0, 30, 0]")]);
        party.join("ada", conditions);
        party.run(2.0);
        "wl".chars().for_each(|key| party.guests[0].press(key));
        let path = (0..200).map(|step| {
            match step {
                5 => party.guests[0].release('l'),
                40 => party.guests[0].tap(' '),
                _ => {}
            }
            party.step();
            own_position(&party)
        });
        path.collect::<Vec<_>>()
    };
    let (prompt, slow, bad) = (walk(GOOD), walk(SLOW), walk(BAD));
    assert!(slow[0].z < -0.01 && slow.iter().any(|at| at.y > 2.3));
    assert!(prompt.iter().zip(&slow).all(|(a, b)| a.distance(*b) < 1e-3));
    // Where the host has had to guess, the correction is eased in.
    assert!(
        bad.windows(2).all(|pair| (pair[1] - pair[0]).with_y(0.0).length() < 0.1) && bad[199].distance(slow[199]) < 0.7
    );
}

#[test]
fn what_the_guest_could_not_foresee_is_corrected() {
    let (mut party, _folder) = party_of(&[(
        "game.toml",
        "trigger = [{ on = 'timer', every = 3, once = true, actions = [{ do = 'teleport', target = 'player', to = [20, 0, 0] }] }]",
    )]);
    party.join("ada", BAD);
    party.run(4.5);
    assert!((own_position(&party).x - 20.0).abs() < 1e-3);
}

const TARGET: &str = "
vars = { hits = 0, misses = 0 }
kinds.player.script = 'gun.luau'
kinds.dart = { sphere = { radius = 0.05 }, projectile = { speed = 60 } }
kinds.target = { box = { at = [0, 1, 0], size = [0.8, 2, 0.4] }, solid = false, script = 'target.luau' }
[[entity]]
class = 'target'
name = 'target'
at = [-20, 0, -6]
";
const MOVING: &str = "return { step = function(self, dt) self.at += vector.create(5 * dt, 0, 0) end, hurt = function() vars.hits += 1 end }";

#[test]
fn others_move_evenly_over_a_bad_link() {
    let (mut party, _folder) = party_of(&[("game.toml", TARGET), ("target.luau", MOVING), ("gun.luau", "return {}")]);
    party.join("ada", BAD);
    party.run(2.0);
    let mut at = || {
        party.step();
        position(party.guests[0].world(), party.world().find("target").unwrap()).x
    };
    let path: Vec<_> = (0..300).map(|_| at()).collect();
    let uneven = path.windows(2).filter(|pair| ((pair[1] - pair[0]) * 60.0 / 5.0 - 1.0).abs() > 0.25).count();
    assert!(uneven < 6, "{uneven}");
}

/// Fires straight ahead as the target is seen at `x`, and gives the hits.
fn hits_with(shot: &str, x: f32, conditions: Conditions) -> f32 {
    let gun = format!("return {{ step = function(self) if input.pressed('fire') then {shot} end end }}");
    let (mut party, _folder) = party_of(&[("game.toml", TARGET), ("target.luau", MOVING), ("gun.luau", &gun)]);
    party.join("ada", conditions);
    while position(party.guests[0].world(), party.world().find("target").unwrap()).x < x {
        party.step();
    }
    party.guests[0].tap('x');
    party.run(1.0);
    party.assert_no_errors();
    party.var("hits")
}

#[test]
fn a_shot_hits_what_the_guest_saw_and_not_what_the_host_had() {
    let scan = |ago| {
        format!("for _, hit in game.hitscan(self, self.center, self.aim * 20{ago}) do hit.entity:send('hurt') end")
    };
    assert_eq!([GOOD, SLOW].map(|link| [-0.7, 0.0, 0.7].map(|x| hits_with(&scan(""), x, link))), [[0.0, 1.0, 0.0]; 2]);
    assert_eq!(hits_with(&scan(", 0"), 0.0, SLOW), 0.0);
}

#[test]
fn a_projectile_needs_the_same_lead_whatever_the_lag() {
    let throw = "game.spawn('dart', self.center):send('launch', self.aim, self.entity)";
    assert_eq!([GOOD, SLOW].map(|link| [-2.0, -0.5, 0.5].map(|x| hits_with(throw, x, link))), [[0.0, 1.0, 0.0]; 2]);
}

#[test]
fn a_rider_stays_on_the_lift_as_it_is_shown() {
    let level = "kinds.lift = { box = { at = [0, 0.1, 0], size = [4, 0.2, 4] }, solid = true, script = 'rise.luau' }\n[[entity]]\nclass = 'lift'\nname = 'lift'\nat = [0, -0.3, 0]";
    let (mut party, _folder) = party_of(&[
        ("game.toml", level),
        ("rise.luau", "return { step = function(self, dt) self.at += vector.create(dt, dt, 0) end }"),
    ]);
    party.join("ada", SLOW);
    party.run(2.0);
    let mut offset = || {
        party.step();
        own_position(&party) - position(party.guests[0].world(), party.world().find("lift").unwrap())
    };
    let offsets: Vec<_> = (0..180).map(|_| offset()).collect();
    assert!(offsets.iter().all(|it| it.distance(offsets[0]) < 0.06 && (it.y - 1.8).abs() < 0.08), "{offsets:?}");
}
