//! A host and its guests on loopback, each guest behind a relay, by a clock that goes a step at a time.

use std::path::Path;
use std::sync::Arc;

use glyphray::app::hosting::Download;
use glyphray::app::multiplayer::{Link, Lobby, Origin, PROTOCOL};
use glyphray::app::walker::{GuestGame, GuestSettings, HostedWalker, Levels};
use glyphray::glam::Vec3;
use glyphray::net::{Client, Server};
use glyphray::world::{EntityId, World};
use glyphray::{Engine, Event, GridFormat, Screen};

use super::relay::{Conditions, Relay};

pub struct Guest {
    pub engine: Engine<GuestGame>,
    pub relay: Relay,
    /// For the next step.
    pub events: Vec<Event>,
    steps: u32,
}

impl Guest {
    pub fn world(&self) -> &World {
        self.engine.game().world().expect("its first snapshot has come")
    }

    pub fn player(&self) -> EntityId {
        self.world().players()[0]
    }
}

pub struct Party {
    pub lobby: Lobby<HostedWalker>,
    pub guests: Vec<Guest>,
    pub now: f64,
    levels: Arc<Levels>,
    relays: u64,
}

pub fn guest_engine(link: Link, levels: Arc<Levels>) -> Engine<GuestGame> {
    let settings = GuestSettings {
        origin: Origin::Udp,
        options: Default::default(),
        samples: 1,
        is_live: false,
        invitation: String::new(),
    };
    Engine::new(GuestGame::new(link, levels, settings), Screen::of_cells(GridFormat::new(80, 24)))
}

pub fn position(world: &World, id: EntityId) -> Vec3 {
    world.world_transform(id).expect("it is there").translation.into()
}

impl Party {
    /// Its guests read the levels from the same folder, so the pack is a token one.
    pub fn new(first_level: &Path) -> Self {
        let levels = Arc::new(Levels::at(first_level.parent().unwrap()));
        let game = HostedWalker::new(levels.clone(), first_level.file_name().unwrap().to_str().unwrap(), 1).unwrap();
        let lobby = Lobby::new(Box::new(game), Server::bind("127.0.0.1:0", PROTOCOL, 64).unwrap(), Some(vec![1]), 64);
        Self { lobby, guests: Vec::new(), now: 0.0, levels, relays: 0 }
    }

    pub fn world(&self) -> &World {
        self.lobby.game.world()
    }

    /// Steps until a new link is ready to play.
    pub fn connect(&mut self, name: &str, conditions: Conditions) -> (Link, Relay) {
        self.relays += 1;
        let (mut relay, invitation) = Relay::to(&self.lobby.invitation().to_string(), conditions, self.relays);
        let mut download = Download::new(Client::connect(&invitation.parse().unwrap(), PROTOCOL).unwrap(), None);
        while !download.poll(self.now).unwrap() {
            relay.pump(self.now);
            self.step();
            relay.pump(self.now);
        }
        (Link::over(download.client, name, self.now), relay)
    }

    /// Steps until the guest has a world.
    pub fn join(&mut self, name: &str, conditions: Conditions) {
        let (link, relay) = self.connect(name, conditions);
        let engine = guest_engine(link, self.levels.clone());
        self.guests.push(Guest { engine, relay, events: vec![Event::ReleasesAreReported], steps: 0 });
        let has_world = (0..600).any(|_| {
            self.step();
            self.guests.last().unwrap().engine.game().world().is_some()
        });
        assert!(has_world, "{name} got no snapshot");
    }

    /// Gives how long the host's share took.
    pub fn step(&mut self) -> std::time::Duration {
        self.now += 1.0 / 60.0;
        let start = std::time::Instant::now();
        self.lobby.step(self.now);
        let time = start.elapsed();
        for guest in &mut self.guests {
            guest.relay.pump(self.now);
            guest.steps += 1;
            guest.engine.tick(guest.events.drain(..), f64::from(guest.steps) / 60.0);
            guest.relay.pump(self.now);
        }
        time
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds * 60.0).round() as u32).for_each(|_| _ = self.step());
    }
}

/// Writes an open field on which so many things go round and round, each in its own circle, and gives its level.
pub fn write_crowd(folder: &Path, count: u32) -> std::path::PathBuf {
    let script = "local mover = {}
        function mover:init()
            self.angle, self.speed, self.turn = math.random() * 6.3, 1 + 3 * math.random(), 0.3 + math.random()
        end
        function mover:step(dt)
            self.angle += self.turn * dt
            local way = vector.create(math.cos(self.angle), 0, math.sin(self.angle))
            self.at += way * self.speed * dt
            self.facing = way
        end
        return mover";
    let mut level = "format = 1\nbox = [{ at = [0, -0.5, 0], size = [200, 1, 200] }]\n".to_owned();
    level += "kinds.mover = { box = { size = 0.6 }, solid = false, script = 'mover.luau' }\nvars = { score = 0 }\nhud = [{ text = 'Score {score}' }]\n";
    level += "[[entity]]\nclass = 'player'\nat = [0, 1.6, 0]\n";
    for index in 0..count {
        level += &format!(
            "[[entity]]\nclass = 'mover'\nat = [{}, 0, {}]\n",
            3 * (index % 25) as i32 - 36,
            3 * (index / 25) as i32 - 30
        );
    }
    std::fs::write(folder.join("mover.luau"), script).and(std::fs::write(folder.join("game.toml"), level)).unwrap();
    folder.join("game.toml")
}
