//! Guests who have the secret, and send what they like; and a host who does.

use std::sync::Arc;

use glyphray::app::walker::Levels;
use glyphray::net::Channel;
use proptest::prelude::*;

use super::*;

/// A message of so many intents, each to run ahead and to the right as hard as the bytes allow, and to fly.
fn hasty_intents(first: u32, count: u8, has_flight: bool) -> Vec<u8> {
    let (command, actions) = (
        ([i8::MIN, i8::MIN], i8::MAX, [0_i8; 2], [0_i16; 2], 1 | u8::from(has_flight) << 4),
        vec![(255_u8, 255_u8, true); 100],
    );
    postcard::to_stdvec(&(1_u32, (u32::MAX, vec![u32::MAX]), u32::MAX, first, vec![(count, (command, actions))]))
        .unwrap()
}

#[test]
fn a_flood_of_absurd_intents_moves_nobody_faster_than_running() {
    let (mut party, _folder) = party_of(&[("game.toml", "game.title = 'No flying'")]);
    let (mut link, mut relay) = party.connect("cheat", GOOD);
    party.join("ada", GOOD);
    let (mut path, mut first) = (Vec::new(), 0);
    for step in 0..240 {
        link.receive(f64::from(step) / 60.0);
        // It saves up for a second, too.
        for _ in (0..40).filter(|_| !(60..120).contains(&step)) {
            link.send(
                Channel::Unreliable,
                &hasty_intents(if step == 239 { u32::MAX - 3 } else { first }, 255, step % 2 == 0),
            );
            first += 64;
        }
        link.flush();
        relay.pump(party.now);
        party.step();
        path.extend(party.world().players().get(1).map(|&cheat| position(party.world(), cheat)));
    }
    let fastest = path.windows(2).map(|pair| (pair[1] - pair[0]).length() * 60.0).fold(0.0, f32::max);
    // Walking is 2.5 heights of 1.6 a second, and running 1.8 times that.
    assert!((7.0..7.25).contains(&fastest) && path.iter().all(|at| at.y < 1.7), "{fastest}");
    party.assert_agreed(0.1);
}

#[test]
fn a_flood_of_chat_is_thinned_and_then_ends_the_connection() {
    let (mut party, _folder) = party_of(&[
        ("game.toml", "vars.lines = 0\ngame.script = 'count.luau'"),
        ("count.luau", "return { player_said = function() vars.lines += 1 end }"),
    ]);
    let (mut link, mut relay) = party.connect("pest", GOOD);
    for step in 0..150 {
        link.receive(f64::from(step) / 60.0);
        (0..if step < 120 { 20 } else { 2000 })
            .for_each(|_| link.send(Channel::Reliable, &postcard::to_stdvec(&(1_u8, "spam")).unwrap()));
        link.flush();
        relay.pump(party.now);
        party.step();
    }
    assert!((2.0..=4.0).contains(&party.var("lines")), "{}", party.var("lines"));
    assert_eq!(link.ending().get().map(String::as_str), Some("too many messages were sent"));
}

#[test]
fn damaged_messages_crash_neither_side() {
    let levels = Arc::new(Levels::at("templates/arena"));
    let config = ProptestConfig {
        cases: 150,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let played = std::cell::Cell::new(0);
    let play = |bytes: Vec<u8>| {
        played.set(played.get() + u32::from(corruption::play_with(&levels, &bytes)));
        Ok(())
    };
    proptest::test_runner::TestRunner::new(config).run(&prop::collection::vec(any::<u8>(), 0..80), play).unwrap();
    assert!(played.get() > 100, "{}", played.get());
}
