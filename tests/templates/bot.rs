//! Plays a game by the keys and the mouse, a step at a time, with no GPU.

use std::collections::BTreeSet;

use glyphray::glam::Vec3;
use glyphray::stock::StockGame;
use glyphray::world::World;
use glyphray::{Engine, Event, GridFormat, Key, Modifiers, Recording, Screen};

pub struct Bot {
    template: &'static str,
    engine: Engine<StockGame>,
    steps: u32,
    held: BTreeSet<char>,
}

fn engine(template: &str) -> Engine<StockGame> {
    Engine::new(
        StockGame::builder().open(format!("templates/{template}")).unwrap(),
        Screen::of_cells(GridFormat::new(80, 24)),
    )
}

fn text_of(engine: &mut Engine<StockGame>) -> String {
    engine.frame().overlay.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Bot {
    /// Chooses Play on the title screen.
    pub fn start(template: &'static str) -> Self {
        let mut bot = Self { template, engine: engine(template).recorded(), steps: 0, held: BTreeSet::new() };
        bot.step(&[Event::ReleasesAreReported]);
        bot.wait(0.5);
        bot.sees("Play");
        bot.tap(Key::Enter);
        bot
    }

    pub fn world(&self) -> &World {
        self.engine.game().world()
    }

    pub fn places_of(&self, class: &str) -> Vec<Vec3> {
        let found = self.world().entities().filter(|(_, entity)| entity.class == class);
        found.map(|(id, _)| self.world().world_transform(id).unwrap().translation.into()).collect()
    }

    pub fn feet(&self) -> Vec3 {
        self.places_of("player")[0]
    }

    pub fn var(&self, name: &str) -> f32 {
        let value = &self.world().properties[name];
        value.as_number().or(value.as_bool().map(f32::from)).unwrap()
    }

    pub fn shows(&mut self, text: &str) -> bool {
        text_of(&mut self.engine).contains(text)
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) {
        assert!(self.shows(text), "no {text:?} at {} in:\n{}", self.feet(), self.engine.frame().overlay.clone());
    }

    pub fn step(&mut self, events: &[Event]) {
        self.steps += 1;
        self.engine.tick(events.iter().copied(), f64::from(self.steps) / 60.0);
        assert_eq!(self.engine.game().script_errors(), [""; 0]);
    }

    /// Takes a step with just these keys down.
    pub fn hold(&mut self, keys: &str) {
        let before = std::mem::replace(&mut self.held, keys.chars().collect());
        let releases = before.difference(&self.held).map(|&key| Event::KeyUp(Key::Char(key)));
        let presses = self.held.difference(&before).map(|&key| Event::Key(Key::Char(key), Modifiers::default()));
        self.step(&releases.chain(presses).collect::<Vec<_>>());
    }

    pub fn tap(&mut self, key: Key) {
        self.step(&[Event::Key(key, Modifiers::default()), Event::KeyUp(key)]);
    }

    pub fn wait(&mut self, seconds: f32) {
        (0..(seconds * 60.0) as u32).for_each(|_| self.hold(""));
    }

    /// The recording, through its file, has to come to the same end.
    pub fn replays(mut self) {
        let file = tempfile::NamedTempFile::new().unwrap();
        self.engine.recording().unwrap().write(&file).unwrap();
        let mut replay = engine(self.template).replaying(Recording::load(file.path()).unwrap());
        replay.tick([], f64::from(self.steps) / 60.0);
        assert!(replay.game().world().snapshot() == self.world().snapshot());
        assert_eq!(text_of(&mut replay), text_of(&mut self.engine));
    }
}
