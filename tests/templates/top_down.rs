use glyphray::Key;
use glyphray::glam::{Vec2, Vec3, vec2};

use crate::bot::Bot;

const WAYS: [(&str, Vec2); 4] = [("d", Vec2::X), ("a", Vec2::NEG_X), ("s", Vec2::Y), ("w", Vec2::NEG_Y)];

/// One key at a time, as in a terminal that reports no releases.
fn key_toward(way: Vec2) -> &'static str {
    WAYS.iter().max_by(|a, b| a.1.dot(way).total_cmp(&b.1.dot(way))).unwrap().0
}

fn places(bot: &Bot, class: &str) -> Vec<Vec2> {
    bot.places_of(class).into_iter().map(Vec3::truncate).collect()
}

/// Walks to each cell in turn, and shoots ahead once it has the bow. It stops if the level ends.
#[track_caller]
fn walk(bot: &mut Bot, cells: &[(u8, u8)]) {
    for &(column, row) in cells {
        walk_to(bot, vec2(column.into(), row.into()) * 8.0 + vec2(4.0, 7.0));
    }
}

#[track_caller]
fn walk_to(bot: &mut Bot, goal: Vec2) {
    // Where it left its way to hunt, and so has to go back to.
    let mut left_at = None;
    for steps in 0..900 {
        let (feet, time) = (bot.feet().truncate(), bot.world().time());
        if (goal - feet).abs().max_element() < 1.5 {
            return;
        }
        // A monster may be behind a wall, so in the end it walks on.
        let is_armed = bot.var("has_bow") == 1.0 && steps < 200;
        let monsters = ["slime", "hunter", "bat"].into_iter().flat_map(|class| places(bot, class));
        let nearest = monsters.map(|at| at - feet).min_by(|a, b| a.length().total_cmp(&b.length()));
        match nearest.filter(|way| is_armed && way.length() < 24.0) {
            Some(way) => {
                left_at = left_at.or(Some(feet));
                hunt(bot, way);
            }
            None => {
                left_at = left_at.filter(|at| at.distance(feet) > 2.0);
                bot.hold(&format!("{}x", key_toward(left_at.unwrap_or(goal) - feet)));
            }
        }
        if bot.world().time() <= time {
            return;
        }
    }
    panic!("stuck at {} on the way to {goal} with health {}", bot.feet(), bot.var("health"));
}

/// Backs away from a monster, lines up with it, and shoots.
fn hunt(bot: &mut Bot, way: Vec2) {
    let aside = if way.x.abs() < way.y.abs() { way.with_y(0.0) } else { way.with_x(0.0) };
    if aside.length() < 4.0 {
        shoot(bot, way);
    } else {
        bot.hold(key_toward(if (way - aside).length() < 12.0 { -way } else { aside }));
    }
}

fn shoot(bot: &mut Bot, way: Vec2) {
    bot.hold(key_toward(way));
    (0..6).for_each(|_| bot.hold("x"));
}

/// Faces something, uses it, and takes the first choice after each of the lines.
#[track_caller]
fn talk(bot: &mut Bot, key: &str, lines: &[&str]) {
    bot.hold(key);
    bot.wait(0.2);
    bot.tap(Key::Char('e'));
    for line in lines {
        bot.wait(0.6);
        bot.sees(line);
        bot.tap(Key::Enter);
    }
    bot.wait(0.2);
}

fn take_the_bow(bot: &mut Bot) {
    walk(bot, &[(8, 10)]);
    talk(bot, "w", &["stolen our bell", "I will.", "take my bow"]);
    assert_eq!(bot.var("has_bow"), 1.0);
}

fn reach_the_campfire(bot: &mut Bot) {
    take_the_bow(bot);
    walk(bot, &[(3, 10), (3, 3), (5, 3), (2, 3), (3, 3), (3, 2), (3, 10), (13, 10)]);
    walk(bot, &[(13, 14), (12, 14), (12, 13), (3, 13), (3, 15), (3, 13), (6, 13)]);
    talk(bot, "w", &["Buy it."]);
    assert_eq!((bot.var("hearts"), bot.var("health")), (4.0, 4.0));

    walk(bot, &[(8, 13), (8, 10), (25, 10), (25, 14), (30, 14), (30, 15)]);
    bot.sees("Key");
    walk(bot, &[(30, 14), (25, 14), (25, 2)]);
    bot.wait(0.5);
    assert_eq!((places(bot, "toad").len(), bot.var("has_key")), (1, 0.0));

    walk(bot, &[(12, 12), (21, 12), (21, 11), (23, 11), (23, 6)]);
    talk(bot, "w", &[]);
    bot.sees("bars fall");
    walk(bot, &[(23, 11), (21, 11), (21, 12), (12, 12), (12, 9)]);
    assert_eq!(bot.var("health"), 4.0);
}

/// Keeps in line with the king, at a distance, and steps out of the way of his spit.
fn fight(bot: &mut Bot, king: Vec2) {
    let (feet, spit) = (bot.feet().truncate(), places(bot, "spit"));
    let is_in_room = |at: &Vec2| at.cmpge(vec2(68.0, 23.0)).all() && at.cmple(vec2(132.0, 55.0)).all();
    let is_safe = |at: &Vec2| {
        let is_coming = |drop: &Vec2| {
            let (way, offset) = ((*drop - king + Vec2::Y * 5.0).normalize_or_zero(), *at - Vec2::Y * 2.0 - *drop);
            (-6.0..20.0).contains(&way.dot(offset)) && way.perp_dot(offset).abs() < 6.5
        };
        (*at - king).abs().max_element() > 16.0 && !spit.iter().any(is_coming)
    };
    let is_in_line = |at: &Vec2| (*at - king + Vec2::Y * 2.0).abs().min_element() < 5.0;
    let cost = |at: &Vec2| at.distance(feet) + if is_in_line(at) { 0.0 } else { 12.0 };
    let around = (-8..=8).flat_map(|x| (-8..=8).map(move |y| feet + vec2(x as f32, y as f32) * 3.0));
    match around.filter(is_in_room).filter(is_safe).min_by(|a, b| cost(a).total_cmp(&cost(b))) {
        Some(spot) if spot != feet => bot.hold(key_toward(spot - feet)),
        _ => shoot(bot, king - feet),
    }
}

#[test]
fn it_is_won_by_the_bow_the_key_the_lever_and_the_bell() {
    let mut bot = Bot::start("top-down");
    reach_the_campfire(&mut bot);
    walk(&mut bot, &[(10, 9), (10, 6)]);
    for steps in 0.. {
        let Some(&king) = places(&bot, "toad").first() else { break };
        assert!(steps < 5000 && bot.var("health") > 0.0, "the king has {} left", bot.var("king"));
        fight(&mut bot, king);
    }
    bot.wait(1.5);
    if let Some(&bell) = places(&bot, "bell").first() {
        walk_to(&mut bot, bell);
    }
    bot.wait(1.5);
    bot.sees("The bell rings again");
    bot.replays();
}

#[test]
fn the_king_kills_and_the_game_is_tried_again_from_the_campfire() {
    let mut bot = Bot::start("top-down");
    reach_the_campfire(&mut bot);
    walk(&mut bot, &[(10, 9), (10, 6), (12, 4)]);
    assert!(bot.var("is_fighting") == 1.0 && !places(&bot, "toad").is_empty());
    for _ in 0..60 {
        if !bot.shows("Try again") {
            bot.wait(1.0);
        }
    }
    assert_eq!(bot.var("health"), 0.0);
    bot.wait(0.5);
    bot.tap(Key::Enter);
    bot.wait(1.0);
    assert_eq!(["health", "king", "is_fighting"].map(|name| bot.var(name)), [4.0, 20.0, 0.0]);
    assert!(bot.feet().distance(bot.places_of("campfire")[0]) < 12.0);
    bot.replays();
}

#[test]
fn the_gate_needs_the_key_and_the_grove_needs_the_bow() {
    let mut bot = Bot::start("top-down");
    walk(&mut bot, &[(25, 10), (25, 12)]);
    (0..30).for_each(|_| bot.hold("sx"));
    bot.sees("Thorns.");
    walk(&mut bot, &[(25, 6)]);
    (0..30).for_each(|_| bot.hold("w"));
    bot.sees("It needs a key.");
}
