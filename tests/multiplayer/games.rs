//! The games that come with glyphray, hosted as they are.

use std::path::Path;

use glyphray::app::games::{HostedPong, pong_guest};
use glyphray::app::multiplayer::{Lobby, Origin, PROTOCOL};
use glyphray::net::Server;
use glyphray::{Engine, GridFormat, Screen};

use super::*;

#[test]
fn games_that_were_written_for_one_player_take_two() {
    for level in [
        "templates/dungeon/game.toml",
        "templates/platformer/game.toml",
        "templates/top-down/game.toml",
        "scenes/lighthouse/harbour.toml",
    ] {
        let mut party = Party::new(Path::new(level));
        ["ada", "bo"].into_iter().for_each(|name| party.join(name, BAD));
        party.run(1.0);
        let start = position(party.world(), party.guests[1].player());
        party.guests[1].press('d');
        party.run(0.4);
        party.guests[1].release('d');
        party.run(1.5);
        let (host, mover) = (party.world(), party.guests[1].player());
        let figure = host.children(mover).next().unwrap_or(mover);
        assert!(position(host, mover).distance(start) > 0.5, "{level}");
        assert!(position(party.guests[1].world(), mover).distance(position(host, mover)) < 0.01, "{level}");
        assert!((position(party.guests[0].world(), figure).x - position(host, figure).x).abs() < 0.01, "{level}");
        party.assert_no_errors();
    }
}

fn board(party: &Party) -> String {
    party.guests[0].world().properties["board"].as_text().unwrap().to_owned()
}

fn frags_of_bo(party: &Party) -> Option<u32> {
    board(party).lines().find_map(|line| line.strip_prefix("bo ")?.trim().parse().ok())
}

#[test]
fn in_the_arena_bots_make_up_the_numbers_and_a_player_who_comes_back_has_their_score() {
    let mut party = Party::new(Path::new("templates/arena/game.toml"));
    ["ada", "bo"].into_iter().for_each(|name| party.join(name, BAD));
    party.run(1.0);
    assert_eq!(of_class(party.world(), "bot").len(), 2);
    // The second aims by the mouse at what it is shown.
    party.guests[1].press('x');
    let has_scored = (0..60 * 120).any(|_| {
        let guest = &mut party.guests[1];
        let (camera, world) = (guest.engine.frame().view.camera, guest.world());
        let others =
            of_class(world, "bot").into_iter().map(|bot| position(world, bot).with_y(camera.eye.y) - camera.eye);
        let in_sight = others.filter(|&way| world.solids().ray(camera.eye, way).is_none());
        if let Some(way) = in_sight.min_by(|a, b| a.length().total_cmp(&b.length())) {
            let ahead = camera.look_at - camera.eye;
            let degrees = way.cross(ahead).y.atan2(way.dot(ahead)).to_degrees();
            guest.events.push(Event::MouseMoved(glyphray::glam::ivec2((degrees / 0.15) as i32, 0)));
        }
        party.step();
        frags_of_bo(&party) == Some(1)
    });
    assert!(has_scored, "{}", board(&party));
    party.guests.pop();
    party.run(5.0);
    assert!(frags_of_bo(&party).is_none() && of_class(party.world(), "bot").len() == 3);
    (0..7).for_each(|index| party.join(&if index == 0 { "bo".to_owned() } else { format!("p{index}") }, GOOD));
    party.run(1.0);
    assert!(frags_of_bo(&party) >= Some(1) && board(&party).lines().count() == 8, "{}", board(&party));
    assert_eq!(of_class(party.world(), "bot"), []);
    party.assert_no_errors();
}

#[test]
fn pong_takes_two_and_turns_a_third_away() {
    let mut lobby =
        Lobby::new(Box::new(HostedPong::new(1)), Server::bind("127.0.0.1:0", PROTOCOL, 2).unwrap(), None, 2);
    let links = ["ada", "bo", "cy"].map(|name| lobby.door().enter(name, Origin::Ssh));
    let (ending, screen) = (links[2].ending(), Screen::of_cells(GridFormat::new(120, 36)));
    let mut engines = links.map(|link| Engine::new(pong_guest(link, String::new()), screen));
    let mut texts = Vec::new();
    for (step, now) in (1..60 * 60).map(|step| (step, f64::from(step) / 60.0)) {
        // The first hides in a corner.
        engines[0].tick([Event::Key(Key::Up, Default::default())], now);
        engines[1..].iter_mut().for_each(|engine| engine.tick([], now));
        lobby.step(now);
        texts
            .extend([30, 3599].contains(&step).then(|| [0, 1].map(|index| engines[index].frame().overlay.to_string())));
    }
    assert!(texts[0][0].contains("left, against bo") && texts[0][1].contains("right, against ada"));
    assert_eq!(
        texts[1]
            .iter()
            .map(|text| (text.contains("You win!"), text.contains("You lose")))
            .filter(|it| it.0 != it.1)
            .count(),
        2
    );
    assert_ne!(texts[1][0].contains("You win!"), texts[1][1].contains("You win!"));
    assert!(engines[2].has_quit() && ending.get().is_some_and(|reason| reason == "the game is full"));
}
