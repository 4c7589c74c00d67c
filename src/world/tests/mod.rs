//! Levels with rules, played with no scripts and no GPU.

mod bodies;
mod flat;
mod poses;
mod triggers;
mod walking;

use glam::{UVec2, Vec2, Vec3};

use super::{Command, EntityId, Players, Snapshot, Triggers, World, WorldEvent};
use crate::input::{Actions, Event, Input, Key, Modifiers};
use crate::scene::{Scene, View};

const SCREEN: UVec2 = UVec2::new(80, 48);

#[derive(Clone)]
struct Play {
    world: World,
    players: Players,
    triggers: Triggers,
    player: EntityId,
    figure: EntityId,
    input: Input,
    /// Every event since the start.
    events: Vec<WorldEvent>,
}

impl Play {
    fn new(text: &str) -> Self {
        let loaded = crate::parse_level(&format!("format = 1\n{text}"), "level.toml");
        let mut world = World::new(loaded.unwrap_or_else(|error| panic!("{error}")).level);
        let players = Players::of_level(world.level(), "level.toml").unwrap();
        let triggers = Triggers::of_level(world.level(), "level.toml").unwrap();
        let (player, mut input) = (players.spawn(&mut world), Input::default());
        input.set_actions(players.actions().into_iter().fold(Actions::new(), |all, (name, key)| all.with(name, key)));
        Self { figure: world.figure_of(player), world, players, triggers, player, input, events: Vec::new() }
    }

    /// A step in which `script` acts first, as scripts do.
    fn step_with(&mut self, command: Command, script: impl FnOnce(&mut World)) {
        script(&mut self.world);
        self.triggers.step(&mut self.world);
        self.world.step();
        self.players.step(&mut self.world, self.player, command);
        self.world.end_step();
        self.events.extend_from_slice(self.world.events());
    }

    fn run(&mut self, steps: u32, command: Command) {
        (0..steps).for_each(|_| self.step_with(command, |_| {}));
    }

    fn wait(&mut self, steps: u32) {
        self.run(steps, Command::default());
    }

    /// A step by the keys.
    fn type_in(&mut self, events: &[Event]) {
        self.input.advance(events, self.world.time(), Vec2::ONE);
        self.run(1, self.players.command(&self.input));
    }

    fn feet(&self) -> Vec3 {
        self.at(self.figure)
    }

    fn at(&self, id: EntityId) -> Vec3 {
        self.world.position_of(id).unwrap()
    }

    fn first(&self, class: &str) -> EntityId {
        self.world.entities().find(|(_, entity)| entity.class == class).unwrap().0
    }

    fn view(&self, share: f32) -> View {
        self.players.view(&self.world, self.player, share, SCREEN)
    }

    fn scene(&self, share: f32) -> Scene {
        let (mut scene, time) = (Scene::new(), self.world.time() - f64::from(1.0 - share) / 60.0);
        self.world.add_to(&mut scene, self.view(share).camera, time);
        scene
    }

    fn saved(&self) -> Snapshot {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("save.json");
        self.world.snapshot().write(std::fs::File::create(&path).unwrap()).unwrap();
        Snapshot::load(path).unwrap()
    }
}

fn going(right: f32, ahead: f32) -> Command {
    Command { walk: Vec2::new(right, ahead), ..Command::default() }
}

fn jumping(command: Command) -> Command {
    Command { jumps: true, ..command }
}

fn press(key: char) -> Event {
    Event::Key(Key::Char(key), Modifiers::default())
}

/// A flat level of tiles of 8 pixels, whose player is 6 by 8.
fn flat_level(player: &str, rows: &[&str], rest: &str) -> String {
    format!(
        r##"
        canvas = {{ background = "#000000", size = [80, 48] }}
        [map]
        cell = 8
        rows = {rows:?}
        legend = {{ "#" = "wall", "-" = "ledge", "=" = "slab", P = "player" }}
        [kinds]
        wall = {{ sprite = {{ rectangle = [8, 8] }}, solid = true }}
        ledge = {{ sprite = {{ rectangle = [8, 8] }}, solid = true, one_way = true }}
        slab = {{ sprite = {{ rectangle = [24, 8] }}, solid = true }}
        player = {{ sprite = {{ rectangle = [6, 8] }}, {player} }}
        {rest}"##
    )
}

/// A floor whose top is at 0, with a player at the origin.
fn yard(player: &str, rest: &str) -> String {
    let floor = "[[box]]\nat = [0, -0.5, 0]\nsize = [40, 1, 40]";
    format!("{floor}\n[[entity]]\nclass = 'player'\nat = [0, 1.6, 0]\n[kinds.player]\n{player}\n{rest}")
}

#[test]
fn in_each_view_a_restored_game_goes_on_as_the_saved_one_does() {
    let rows = ["#............#", "#...--...#...#", "#.P....#.....#", "##############"];
    let wall = "[[box]]\nat = [0, 1, 3]\nsize = [9, 2, 1]";
    let flat = ["view = 'platformer'", "view = 'top-down'"].map(|view| flat_level(view, &rows, ""));
    let deep = ["first person", "third person", "top-down"].map(|view| yard(&format!("view = '{view}'"), wall));
    let mut random = fastrand::Rng::with_seed(3);
    for text in flat.iter().chain(&deep) {
        let mut any = || {
            let [right, ahead, turn] = [(); 3].map(|()| f32::from(random.i8(-1..=1)));
            let [jumps, ends_jump, guesses_releases] = [(); 3].map(|()| random.bool());
            Command { turn: Vec2::X * turn, jumps, ends_jump, guesses_releases, ..going(right, ahead) }
        };
        let mut game = Play::new(text);
        game.world.script_state = Some(serde_json::json!({ "timers": [1.5] }));
        for _ in 0..12 {
            game.world.set_velocity(game.figure, Vec3::X * game.world.unit());
            game.run(7, any());
            let (mut later, command) = (Play::new(text), any());
            later.world.restore(&game.saved()).unwrap();
            [&mut game, &mut later].into_iter().for_each(|play| play.run(9, command));
            assert_eq!((game.world.snapshot(), game.view(0.5)), (later.world.snapshot(), later.view(0.5)), "{text}");
        }
    }
}

#[test]
fn a_player_goes_from_level_to_level_whatever_their_views() {
    let plain = "[[box]]\nat = [0, -0.5, 0]\nsize = [9, 1, 9]\n[[entity]]\nclass = 'player'\nat = [0, 1.6, 0]";
    let levels = [yard("view = 'third person'", ""), flat_level("", &["..P", "###"], ""), plain.to_owned()];
    let mut earlier = Play::new(plain);
    for text in levels.iter().chain(&levels) {
        let (mut fresh, mut game) = (Play::new(text), Play::new(text));
        game.world.remove(game.player);
        game.player = game.world.carry_over(&earlier.world.snapshot()).unwrap()[0];
        game.players.respawn(&mut game.world, game.player);
        game.figure = game.world.figure_of(game.player);
        [&mut game, &mut fresh].into_iter().for_each(|play| play.run(9, going(-1.0, 0.0)));
        assert!(game.feet().abs_diff_eq(fresh.feet(), 1e-3), "{} in {text}", game.feet());
        assert_eq!(game.world.entities().count(), fresh.world.entities().count());
        earlier = game;
    }
}

#[test]
fn one_who_falls_out_of_the_level_is_put_back_and_it_is_told() {
    for text in [flat_level("", &["P..", "#.."], ""), yard("speed = 100", "")] {
        let mut game = Play::new(&text);
        let start = game.feet();
        game.run(20, going(1.0, 0.0));
        game.wait(200);
        let fell = WorldEvent::Message { name: "fell".to_owned(), entity: Some(game.figure), value: true.into() };
        assert_eq!(game.events.iter().filter(|&event| *event == fell).count(), 1);
        assert!(game.feet().distance(start) < 0.1, "{}", game.feet());
    }
}

#[test]
fn players_move_apart_and_pass_through_each_other() {
    for text in [flat_level("", &["P.....", "######"], ""), yard("view = 'third person'", "")] {
        let mut game = Play::new(&text);
        let (other, start) = (game.players.spawn(&mut game.world), game.feet());
        for _ in 0..30 {
            game.wait(1);
            game.players.step(&mut game.world, other, going(1.0, 0.0));
        }
        let figure = game.world.figure_of(other);
        assert!((game.feet().x - start.x).abs() < 1e-3 && game.at(figure).x > start.x + game.world.unit());
        assert_eq!(game.world.player_of(figure), Some(other));
    }
}

#[test]
fn a_view_that_does_not_suit_the_level_is_refused() {
    let error = |text: String| crate::parse_level(&format!("format = 1\n{text}"), "a.toml").unwrap_err().to_string();
    assert!(error(yard("view = 'platformer'", "")).contains("a platformer is a flat level"));
    assert!(error(flat_level("view = 'third person'", &["P"], "")).contains("the view of a flat level"));
}

#[cfg(feature = "cli")]
#[test]
fn a_player_at_rest_needs_no_new_frames() {
    let flat = ["view = 'platformer'", "view = 'top-down'"].map(|view| flat_level(view, &["P....", "#####"], ""));
    let deep = ["first person", "third person", "top-down"].map(|view| yard(&format!("view = '{view}'"), ""));
    for text in flat.iter().chain(&deep) {
        let mut game = Play::new(text);
        game.run(17, Command { turn: Vec2::X, ..going(1.0, 0.3) });
        game.wait(90);
        game.world.step();
        game.players.step(&mut game.world, game.player, Command::default());
        assert!(!game.world.has_changes() && !game.world.end_step() && game.view(0.0) == game.view(1.0), "{text}");
    }
}
