use fastrand::Rng;
use glam::{Vec2, vec2};

use super::Meadow;
use super::dilemma::{Choice, choose, payoff};
use super::genes::Genes;
use super::land::{BLAST, GATHERING, PLANTS};
use super::turtle::Activity;
use super::world::{POPULATION, World};
use crate::engine::{Engine, Screen, Step};
use crate::grid::GridFormat;
use crate::input::{Button, Event, Key, Modifiers, Mouse};

fn run(world: &mut World, seconds: f32, mut watch: impl FnMut(&World)) {
    for _ in 0..(seconds / Step::SECONDS) as u32 {
        world.step();
        watch(world);
    }
}

#[test]
fn a_seed_gives_one_world() {
    let after_a_minute = |seed| {
        let mut engine = Engine::new(Meadow::new(seed), Screen::of_pixels(240, 88));
        engine.tick([], 60.0);
        format!("{:?}", engine.game().world)
    };
    assert_eq!(after_a_minute(7), after_a_minute(7));
    assert_ne!(after_a_minute(7), after_a_minute(8));
}

#[test]
fn parents_on_either_side_of_red_have_a_red_child() {
    let rng = &mut Rng::with_seed(1);
    let parent = Genes { trust: 0.8, ..Genes::random(rng) };
    let children: Vec<_> =
        (0..500).map(|_| Genes::child(Genes { hue: 0.02, ..parent }, Genes { hue: 0.98, ..parent }, rng)).collect();
    assert!(children.iter().all(|child| (0.0..0.04).contains(&child.hue) || (0.96..=1.0).contains(&child.hue)));
    assert!(children.iter().all(|child| (child.trust - 0.8).abs() < 0.1));
    assert!(children.iter().any(|child| child.trust != 0.8));
}

#[test]
fn the_game_is_a_prisoners_dilemma_with_a_memory() {
    use Choice::{Share, Snatch};
    let [temptation, reward, punishment, sucker] =
        [(Snatch, Share), (Share, Share), (Snatch, Snatch), (Share, Snatch)].map(|(own, other)| payoff(own, other));
    assert!(temptation > reward && reward > punishment && punishment > sucker && 2.0 * reward > temptation + sucker);

    let rng = &mut Rng::with_seed(1);
    let grudger = Genes { trust: 1.0, forgiveness: 0.0, ..Genes::random(rng) };
    assert_eq!([None, Some(Share), Some(Snatch)].map(|last| choose(grudger, last, rng)), [Share, Share, Snatch]);
}

#[test]
fn left_alone_it_lives_on_with_some_fifteen_turtles() {
    for seed in 0..6 {
        let (mut world, mut total, mut seen) = (World::new(seed), 0, std::collections::HashSet::new());
        run(&mut world, 900.0, |world| {
            assert!(world.turtles.len() <= POPULATION[1] && world.land.plants.len() == PLANTS);
            total += world.turtles.len();
            seen.extend(world.turtles.iter().map(|turtle| std::mem::discriminant(&turtle.activity)));
        });
        let mean = total as f32 * Step::SECONDS / 900.0;
        assert!((12.0..=18.0).contains(&mean), "seed {seed}: {mean}");
        assert!(world.turtles.iter().any(|turtle| turtle.generation > 3), "seed {seed}");
        assert!(
            world.tally.shared > 100 && world.tally.snatched > 20 && seen.len() >= 18,
            "seed {seed}: {:?}",
            world.tally
        );
        let is_known = |id: &u32| world.turtle(*id).is_some();
        assert!(world.turtles.iter().all(|turtle| turtle.memory.keys().all(is_known)));
    }
}

#[test]
fn the_cautious_leave_a_storm_and_the_rest_are_struck() {
    for (caution, target) in [(0.9, vec2(100.0, 60.0)), (0.6, vec2(10.0, 80.0)), (0.2, vec2(100.0, 60.0))] {
        let mut world = World::new(1);
        let turtle = &mut world.turtles[0];
        (turtle.place, turtle.genes.caution, turtle.age) = (target, caution, 30.0);
        turtle.start(Activity::Sleeping);
        world.call_storm(target);
        let mut was_alarmed = false;
        run(&mut world, GATHERING + 0.1, |world| {
            was_alarmed |= matches!(world.turtles[0].activity, Activity::Alarmed(_))
        });

        let (turtle, is_cautious) = (&world.turtles[0], caution > 0.5);
        assert_eq!((was_alarmed, turtle.burn == 0.0), (is_cautious, is_cautious), "{caution}");
        assert_eq!(turtle.place.distance(target) > BLAST, is_cautious);
    }
}

#[test]
fn turtles_stamp_out_a_fire_that_would_burn_on() {
    let fires_left = |turtles_at: Vec2| {
        let mut world = World::new(1);
        world.land.plants.clear();
        world.call_storm(vec2(30.0, 60.0));
        run(&mut world, GATHERING + 0.1, |_| {});
        for turtle in &mut world.turtles {
            (turtle.place, turtle.shyness) = (turtles_at, 60.0);
        }
        run(&mut world, 7.0, |_| {});
        world.land.fires.len()
    };
    assert_eq!([vec2(55.0, 60.0), vec2(230.0, 60.0)].map(fires_left), [0, 1]);
}

fn key(key: Key) -> [Event; 1] {
    [Event::Key(key, Modifiers::default())]
}

fn on_screen(columns: u32, rows: u32) -> Engine<Meadow> {
    Engine::new(Meadow::new(1), Screen::of_cells(GridFormat::new(columns, rows)))
}

#[test]
fn keys_pause_and_change_the_speed() {
    let mut engine = on_screen(80, 24);
    let mut seconds_by = |events: [Event; 1], now| {
        engine.tick(events, now);
        (engine.game().world.time() * 100.0).round() / 100.0
    };
    let keys = ['+', ' ', ' ', '-', '-'].map(|character| key(Key::Char(character)));
    assert_eq!(std::array::from_fn(|index| seconds_by(keys[index], index as f64 + 1.0)), [2.0, 2.0, 4.0, 5.0, 5.5]);
}

#[test]
fn a_click_inspects_a_turtle_and_s_calls_a_storm_on_it() {
    let mut engine = on_screen(240, 45);
    let (name, place) = (engine.game().world.turtles[3].name.clone(), engine.game().world.turtles[3].place);
    let (column, row) = (place.x as u32, (place.y as u32 - 5) / 2);
    engine.tick(
        [Event::mouse(
            Mouse::Press(Button::Left),
            [column, row].into(),
            [column, 2 * row].into(),
            Modifiers::default(),
        )],
        0.02,
    );
    assert!(engine.frame().overlay.to_string().contains(&format!("{name}, ")));
    engine.tick(key(Key::Char('s')), 0.04);
    assert!(engine.game().world.land.strikes[0].target.distance(place) < 2.0);
}

#[test]
fn a_small_screen_scrolls_to_each_turtle_and_any_screen_will_do() {
    let mut engine = on_screen(80, 24);
    for count in 1..=15 {
        engine.tick(key(Key::Tab), f64::from(count) / 10.0);
        let from_corner = engine.game().chosen().unwrap().place - engine.frame().view.scroll.as_vec2();
        assert!((0.0..80.0).contains(&from_corner.x) && (0.0..=46.0).contains(&from_corner.y), "{from_corner}");
    }
    for (columns, rows) in [(1, 1), (3, 2), (1024, 512)] {
        let mut engine = on_screen(columns, rows);
        engine.tick([Key::Tab, Key::Left, Key::Char('z'), Key::Char('?'), Key::Char('s')].map(key).concat(), 1.0);
        assert_eq!(engine.frame().overlay.rows(), rows);
    }
}

#[test]
fn the_art_has_all_that_the_game_asks_for() {
    let sheet = crate::formats::load("scenes/turtles.toml").unwrap().level.sheet;
    assert!(sheet.figures["turtle"].len() >= 17);
    assert!(sheet.figures["turtle"].values().all(|pose| pose.size().to_array() == [12, 10]));
    let mut engine = on_screen(240, 45);
    for tenth in 0..6000 {
        engine.tick([], f64::from(tenth) / 10.0);
        assert!(engine.frame().scene.sprites().len() > PLANTS);
    }
}
