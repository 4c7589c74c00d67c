//! Scripts, windows and levels, with several players.

use super::*;

const WATCHER: &str = "return {
    player_joined = function(self, who) vars.log ..= '+' .. game.name_of(who) end,
    player_left = function(self, who) vars.log ..= '-' .. game.name_of(who) end,
}";
const COUNTER: &str = "return {
    init = function(self) self.shots = 0 end,
    step = function(self)
        if input.pressed('fire') then
            self.shots += 1
            game.say('only for ' .. game.name_of(player), self)
            camera.look(vector.create(50, 1.6, 0))
        end
    end,
}";

#[test]
fn scripts_know_who_acted_and_each_player_has_a_hud_a_camera_and_lines_of_their_own() {
    let level = "game.script = 'watcher.luau'\nvars.log = ''\nkinds.player.script = 'counter.luau'
        hud = [{ text = \"{game.name_of(player)} has {player:get('counter').shots}\" }]";
    let (mut party, _folder) = party_of(&[("game.toml", level), ("watcher.luau", WATCHER), ("counter.luau", COUNTER)]);
    ["ada", "ada"].into_iter().for_each(|name| party.join(name, BAD));
    party.guests[1].tap('x');
    party.run(1.5);
    let [first, second] = [0, 1].map(|index| party.guests[index].text());
    assert!(first.contains("ada has 0") && !first.contains("only for"), "{first}");
    assert!(second.contains("ada 2 has 1") && second.contains("only for ada 2"), "{second}");
    assert_eq!([0, 1].map(|index| party.guests[index].engine.frame().view.camera.look_at.x == 50.0), [false, true]);
    // Its goodbye is lost with its relay.
    party.guests.remove(0);
    party.run(5.0);
    assert_eq!(party.guests[0].world().properties["log"].as_text(), Some("+ada+ada 2-ada"));
    party.assert_no_errors();
}

#[test]
fn chat_reaches_everyone_as_plain_text_and_moves_nobody() {
    let (mut party, _folder) = party_of(&[("game.toml", "")]);
    ["a\x1b[31m\u{202e}", "bo"].into_iter().for_each(|name| party.join(name, BAD));
    for key in "twas q".chars().map(Key::Char).chain([Key::Enter]) {
        party.guests[0].tap(key);
        party.run(0.1);
    }
    party.run(1.5);
    assert!(party.guests[1].text().contains("a\u{fffd}[31m\u{fffd}: was q"), "{}", party.guests[1].text());
    assert_eq!(position(party.world(), party.guests[0].player()).z, 0.0);
}

#[test]
fn a_dialogue_is_for_the_one_who_asked_and_stops_the_game_only_if_they_are_alone() {
    let level = "vars.deal = 0
        kinds.sage = { box = { at = [0, 1, 0], size = [1, 2, 1] }, dialogue = { lines = ['Well?'], choices = [{ text = 'No' }, { text = 'Yes', actions = [{ do = 'add', var = 'deal' }] }] } }
        [[entity]]\nclass = 'sage'\nat = [0, 0, -1.5]";
    let (mut party, _folder) = party_of(&[("game.toml", level)]);
    party.join("ada", BAD);
    party.guests[0].tap('e');
    party.run(1.5);
    let time = party.world().time();
    party.run(0.5);
    assert!(party.guests[0].text().contains("Well?") && party.world().time() == time);
    party.join("bo", BAD);
    party.guests[1].tap('e');
    party.run(1.5);
    assert!(!party.guests[1].text().contains("Well?") && party.world().time() > time);
    [Key::Down, Key::Enter].into_iter().for_each(|key| party.guests[0].tap(key));
    party.run(1.5);
    assert_eq!(party.var("deal"), 1.0);
    party.assert_no_errors();
}

#[test]
fn an_exit_takes_everyone_along_and_anyone_can_try_again_after_the_end() {
    let first = "vars.coins = 0\ntrigger = [{ on = 'enter', at = [0, 1, -4], size = 2, actions = [{ do = 'add', var = 'coins' }, { do = 'exit', to = 'next.toml' }] }]";
    let next = "vars = { coins = 0, dead = false }\nhud = [{ text = 'Cellar {coins}' }]\nscreens.lost.when = 'dead'
        trigger = [{ on = 'enter', at = [0, 1, 4], size = 2, actions = [{ do = 'set', var = 'dead', to = true }] }]";
    let (mut party, _folder) = party_of(&[("game.toml", first), ("next.toml", next)]);
    ["ada", "bo"].into_iter().for_each(|name| party.join(name, BAD));
    for (key, wanted) in [('w', "Cellar 1"), ('s', "Try again")] {
        party.guests[1].press(key);
        party.run(1.2);
        party.guests[1].release(key);
        party.run(2.5);
        assert!(party.guests.iter_mut().all(|guest| guest.text().contains(wanted)), "{}", party.guests[0].text());
        party.assert_agreed(f32::MAX);
    }
    party.guests.remove(0);
    party.join("cy", BAD);
    party.run(5.0);
    party.guests[1].tap(Key::Enter);
    party.run(2.5);
    assert!(
        party.guests.iter_mut().map(Guest::text).all(|text| text.contains("Cellar 1") && !text.contains("Try again"))
    );
    assert_eq!(party.world().players().len(), 2);
    party.assert_agreed(f32::MAX);
    party.assert_no_errors();
}

#[test]
fn a_players_own_variables_go_along_to_the_next_level_and_leave_the_shared_ones_alone() {
    let common = "vars.shots = 10\nkinds.player.script = 'shots.luau'\nhud = [{ text = '{game.vars_of(player).shots} of {shots}' }]";
    let first = format!(
        "{common}\ntrigger = [{{ on = 'enter', at = [0, 1, -4], size = 2, actions = [{{ do = 'exit', to = 'next.toml' }}] }}]"
    );
    let script = "return { step = function(self) if input.pressed('fire') then game.vars_of(self).shots -= 1 end end }";
    let next = common.replace("of {shots}", "of {shots} below");
    let (mut party, _folder) = party_of(&[("game.toml", &first), ("next.toml", &next), ("shots.luau", script)]);
    ["ada", "bo"].into_iter().for_each(|name| party.join(name, BAD));
    party.guests[1].tap('x');
    party.guests[0].press('w');
    party.run(4.0);
    let [ada, bo] = [0, 1].map(|index| party.guests[index].text());
    assert!(ada.contains("10 of 10 below") && bo.contains("9 of 10 below"), "{ada}{bo}");
    party.assert_no_errors();
}

#[test]
fn a_script_that_does_not_compile_is_reported_before_anyone_has_come() {
    let (mut party, _folder) = party_of(&[("game.toml", "game.script = 'bad.luau'"), ("bad.luau", "if x then")]);
    party.step();
    assert!(matches!(&party.lobby.take_log()[..], [("error", line)] if line.contains("bad.luau:1")));
}

#[test]
fn a_sound_is_sent_only_to_those_in_its_range() {
    let level = "sounds = { near_bell = { notes = 'a4' }, far_bell = { notes = 'a4' } }\ngame.script = 'bells.luau'";
    let bells = "return { step = function() game.sound('near_bell', vector.create(30, 0, 0)) game.sound('far_bell', vector.create(60, 0, 0)) end }";
    let (mut party, _folder) = party_of(&[("game.toml", level), ("bells.luau", bells)]);
    let (mut link, mut relay) = party.connect("ada", GOOD);
    let mut heard = String::new();
    for step in 0..30 {
        link.receive(f64::from(step) / 60.0).iter().for_each(|(_, bytes)| heard += &String::from_utf8_lossy(bytes));
        link.flush();
        relay.pump(party.now);
        party.step();
    }
    assert!(heard.contains("near_bell") && !heard.contains("far_bell"));
}
