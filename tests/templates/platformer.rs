use glyphray::Key;
use glyphray::glam::Vec3;

use crate::bot::Bot;

const CELL: f32 = 8.0;

fn middle(column: u8) -> f32 {
    (f32::from(column) + 0.5) * CELL
}

fn key_toward(bot: &Bot, x: f32) -> &'static str {
    match x - bot.feet().x {
        ..-1.5 => "a",
        1.5.. => "d",
        _ => "",
    }
}

/// From the fox to the nearest of a kind.
fn nearest(bot: &Bot, kind: &str) -> Option<Vec3> {
    bot.places_of(kind).into_iter().map(|at| at - bot.feet()).min_by(|a, b| a.length().total_cmp(&b.length()))
}

#[track_caller]
fn until(bot: &mut Bot, keys: &str, is_done: impl Fn(&Bot) -> bool) {
    for _ in 0..1200 {
        if is_done(bot) {
            return;
        }
        bot.hold(keys);
    }
    panic!("stuck at {} with health {}", bot.feet(), bot.var("health"));
}

/// Jumps, and steers for a goal that may move, until it has landed.
#[track_caller]
fn jump_at(bot: &mut Bot, goal: impl Fn(&Bot) -> f32) {
    let mut still = 0;
    for _ in 0..600 {
        let height = bot.feet().y;
        bot.hold(&format!(" {}", key_toward(bot, goal(bot))));
        still = if bot.feet().y == height { still + 1 } else { 0 };
        if still == 3 {
            return bot.hold("");
        }
    }
    panic!("never landed, and is at {}", bot.feet());
}

#[track_caller]
fn run(bot: &mut Bot, column: u8) {
    until(bot, "d", |bot| bot.feet().x >= middle(column));
}

#[track_caller]
fn jump(bot: &mut Bot, from: u8, to: u8) {
    run(bot, from);
    jump_at(bot, |_| middle(to));
}

/// Waits for a beetle to come close, and lands on it.
#[track_caller]
fn stomp(bot: &mut Bot) {
    let (beetles, x) = (bot.places_of("beetle").len(), bot.feet().x);
    until(bot, "", |bot| nearest(bot, "beetle").unwrap().x < 2.0 * CELL);
    // It bounces back to where it stood.
    jump_at(bot, |bot| match bot.places_of("beetle").len() == beetles {
        true => bot.feet().x + nearest(bot, "beetle").unwrap().x,
        false => x,
    });
    assert!(bot.places_of("beetle").len() < beetles, "missed at {}", bot.feet());
}

/// Waits for a bat to come down and go up again.
#[track_caller]
fn let_the_bat_rise(bot: &mut Bot) {
    until(bot, "", |bot| nearest(bot, "bat").unwrap().y > -CELL);
    until(bot, "", |bot| nearest(bot, "bat").unwrap().y < -CELL);
}

/// Waits for a raft to go and come back, and steps on.
#[track_caller]
fn board(bot: &mut Bot, column: u8) {
    let berth = Vec3::new(middle(column), bot.feet().y + CELL, 0.0);
    let is_here = |bot: &Bot| bot.places_of("raft")[0].distance(berth) < 1.0;
    until(bot, "", |bot| !is_here(bot));
    until(bot, "", is_here);
    run(bot, column);
}

fn reach_the_first_flag(bot: &mut Bot) {
    jump(bot, 11, 14);
    jump(bot, 19, 23);
    run(bot, 26);
    stomp(bot);
    jump(bot, 32, 35);
    jump(bot, 37, 41);
    assert_eq!(bot.var("health"), 3.0);
    run(bot, 43);
    bot.sees("Checkpoint.");
}

#[test]
fn it_is_won_without_a_scratch() {
    let mut bot = Bot::start("platformer");
    reach_the_first_flag(&mut bot);
    board(&mut bot, 47);
    until(&mut bot, "", |bot| bot.feet().x > middle(53));
    // The mushroom throws it up the cliff.
    run(&mut bot, 78);
    while !bot.places_of("beetle").is_empty() {
        stomp(&mut bot);
    }
    jump(&mut bot, 84, 87);
    assert_eq!(bot.var("health"), 3.0);
    until(&mut bot, "d", |bot| !bot.places_of("bat").is_empty());

    bot.wait(1.0);
    jump(&mut bot, 9, 13);
    jump(&mut bot, 16, 20);
    jump(&mut bot, 21, 25);
    run(&mut bot, 26);
    let_the_bat_rise(&mut bot);
    run(&mut bot, 30);
    stomp(&mut bot);
    jump(&mut bot, 35, 38);
    assert_eq!(bot.var("health"), 3.0);
    run(&mut bot, 41);
    board(&mut bot, 44);
    until(&mut bot, "", |bot| bot.feet().y <= 4.0 * CELL);
    jump(&mut bot, 51, 54);
    jump(&mut bot, 56, 60);
    jump(&mut bot, 62, 66);
    run(&mut bot, 68);
    let_the_bat_rise(&mut bot);
    jump(&mut bot, 76, 80);
    jump(&mut bot, 81, 85);
    jump(&mut bot, 85, 88);
    run(&mut bot, 90);
    (0..60).for_each(|_| bot.hold("d"));
    bot.wait(1.0);
    assert!(bot.var("health") == 3.0 && bot.var("coins") > 15.0);
    let supper = format!("in time for supper, with {} coins", bot.var("coins"));
    bot.sees(&supper);
    bot.replays();
}

#[test]
fn a_fall_and_a_new_try_both_lead_back_to_the_flag() {
    let mut bot = Bot::start("platformer");
    reach_the_first_flag(&mut bot);
    let is_at_the_flag = |bot: &Bot| nearest(bot, "flag").unwrap().length() < CELL;

    run(&mut bot, 44);
    until(&mut bot, "", |bot| nearest(bot, "raft").unwrap().x > 7.0 * CELL);
    until(&mut bot, "d", |bot| bot.var("health") == 2.0);
    assert!(is_at_the_flag(&bot));

    while bot.var("health") > 0.0 && bot.world().time() < 120.0 {
        bot.hold(key_toward(&bot, bot.places_of("spikes")[0].x));
    }
    bot.wait(1.0);
    bot.sees("Try again");
    bot.tap(Key::Enter);
    bot.wait(1.0);
    assert!(is_at_the_flag(&bot));
    assert_eq!(bot.var("health"), 3.0);
    bot.replays();
}
