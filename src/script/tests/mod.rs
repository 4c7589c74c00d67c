//! Scripts, played with no GPU and no interface.

mod api;
mod behaviours;
mod cloth;
mod rigid;
mod sandbox;
mod saving;

use std::path::PathBuf;

use glam::{Vec2, Vec3};

use super::{HostFunctions, Scripts};
use crate::input::{Actions, Event, Input, Key, Modifiers};
use crate::level::Value;
use crate::world::{EntityId, Players, Request, Snapshot, World, WorldEvent};

/// A corridor along +X, with cells of 2 and a player who faces along it. `ROW` is its middle.
const CORRIDOR: &str = r#"
    [map]
    cell = 2
    floor = "floor"
    rows = ['############', "ROW", '############']
    legend = { '#' = "wall", P = "player", a = "a", b = "b" }
    [kinds]
    wall.box.size = [2, 3, 2]
    floor.box = { at = [0, -0.5, 0], size = [2, 1, 2] }
    player.toward = [1, 0, 0]
"#;

struct Rig {
    folder: tempfile::TempDir,
    world: World,
    players: Players,
    player: EntityId,
    scripts: Scripts,
    input: Input,
    /// All that has been said, and every error.
    said: Vec<String>,
    errors: Vec<String>,
}

impl Rig {
    /// `top` goes before the tables, and `kinds` in `[kinds]`. It has to define `a` and `b`.
    fn corridor(top: &str, row: &str, kinds: &str, scripts: &[(&str, &str)]) -> Self {
        let level = format!("format = 1\n{top}\n{}\n{kinds}", CORRIDOR.replace("ROW", row));
        Self::new(&[&[("game.toml", level.as_str())], scripts].concat())
    }

    /// One entity with the script, whose table is `it`, ahead of the player; and a plain one behind that.
    fn with_script(functions: &str) -> Self {
        let script = format!("local it = {{}}\n{functions}\nreturn it");
        let kinds = "a = { sphere = {}, script = 'it.luau' }\nb = { sphere = {}, script = 'ticks.luau' }";
        let ticks = "return { step = function() vars.ticks += #{ 1 } end }";
        Self::corridor(
            "vars = { ticks = 0, n = 0, order = '', odd = false }",
            "#P.a.b.....#",
            kinds,
            &[("it.luau", &script), ("ticks.luau", ticks)],
        )
    }

    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        let path = folder.path().join("game.toml");
        let mut world = World::new(crate::formats::load(&path).unwrap().level);
        let players = Players::of_level(world.level(), &path).unwrap();
        let (player, mut input) = (players.spawn(&mut world), Input::default());
        let keys = players.actions().into_iter().chain([("use", 'e'.into()), ("fire", 'x'.into())]);
        input.set_actions(keys.fold(Actions::new(), |actions, (name, key)| actions.with(name, key)));
        input.advance(&[Event::ReleasesAreReported], 0.0, Vec2::ONE);
        let scripts = Scripts::start(&mut world, &path, 0, &HostFunctions::new());
        Self { folder, world, players, player, scripts, input, said: Vec::new(), errors: Vec::new() }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("game.toml")
    }

    fn step(&mut self, events: &[Event]) {
        self.input.advance(events, self.world.time(), Vec2::ONE);
        self.scripts.set_input(self.player, || self.input.clone(), 0);
        self.scripts.step(&mut self.world);
        self.world.step();
        self.players.step(&mut self.world, self.player, self.players.command(&self.input));
        self.world.end_step();
        for event in self.world.events() {
            if let WorldEvent::Say { text, .. } = event {
                self.said.push(text.clone());
            }
        }
        let folder = format!("{}/", self.folder.path().display());
        self.errors.extend(self.scripts.take_errors().iter().map(|error| error.replace(&folder, "")));
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds * 60.0).round() as u32).for_each(|_| self.step(&[]));
    }

    fn hold(&mut self, key: char, seconds: f32) {
        self.step(&[Event::Key(Key::Char(key), Modifiers::default())]);
        self.wait(seconds);
        self.step(&[Event::KeyUp(Key::Char(key))]);
    }

    /// Through a file, and with the level read afresh.
    fn reloaded(&mut self) {
        let save = self.folder.path().join("save.json");
        self.scripts.snapshot(&mut self.world).write(std::fs::File::create(&save).unwrap()).unwrap();
        self.errors.extend(self.scripts.take_errors());
        self.world = World::new(crate::formats::load(self.path()).unwrap().level);
        self.world.restore_leniently(&Snapshot::load(save).unwrap()).unwrap();
        self.scripts = Scripts::start(&mut self.world, &self.folder.path().join("game.toml"), 0, &HostFunctions::new());
    }

    fn var(&self, name: &str) -> f32 {
        let value = &self.world.properties[name];
        value.as_number().or(value.as_bool().map(f32::from)).unwrap()
    }

    fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.world.properties.insert(name.to_owned(), value.into());
    }

    fn places_of(&self, class: &str) -> Vec<Vec3> {
        let found = self.world.entities().filter(|(_, entity)| entity.class == class);
        found.map(|(id, _)| self.world.position_of(id).unwrap()).collect()
    }

    fn at(&self, class: &str) -> Vec3 {
        self.places_of(class)[0]
    }

    fn feet(&self) -> Vec3 {
        self.world.position_of(self.world.figure_of(self.player)).unwrap()
    }

    fn requests(&mut self) -> Vec<Request> {
        self.scripts.take_requests()
    }

    /// The first line of each error.
    fn causes(&self) -> Vec<&str> {
        self.errors.iter().map(|error| error.lines().next().unwrap()).collect()
    }

    #[track_caller]
    fn has_no_errors(&self) {
        assert!(self.errors.is_empty(), "{}", self.errors.join("\n"));
    }
}
