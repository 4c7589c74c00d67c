//! Hosted games, over real sockets on loopback and a seeded link that drops, delays, reorders and repeats. No GPU is needed.

mod abuse;
#[path = "../../benches/shared/corruption.rs"]
mod corruption;
mod games;
mod latency;
mod packs;
#[path = "../../benches/shared/party.rs"]
mod party;
#[path = "../../benches/shared/relay.rs"]
mod relay;
mod replication;
mod rules;

use glyphray::world::{EntityId, World};
use glyphray::{Event, Key};
use tempfile::TempDir;

use self::party::{Guest, Party, position};
use self::relay::Conditions;

/// 150 ms each way.
const BAD: Conditions = Conditions { delay: 0.15, jitter: 0.04, loss: 0.2, repeats: 0.05 };
const SLOW: Conditions = Conditions { delay: 0.15, ..GOOD };
const GOOD: Conditions = Conditions { delay: 0.0, jitter: 0.0, loss: 0.0, repeats: 0.0 };

const FIELD: &str = "
[[box]]
at = [0, -0.5, 0]
size = [200, 1, 200]
[[entity]]
class = 'player'
at = [0, 1.6, 0]
toward = [0, 0, -1]
";

/// Each level is given its format and a field with a start.
fn party_of(files: &[(&str, &str)]) -> (Party, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for &(name, text) in files {
        let text = if name.ends_with(".toml") { format!("format = 1\n{text}\n{FIELD}") } else { text.to_owned() };
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    (Party::new(&folder.path().join(files[0].0)), folder)
}

impl Guest {
    fn press(&mut self, key: impl Into<KeyOrLetter>) {
        self.events.push(Event::Key(key.into().0, Default::default()));
    }

    fn release(&mut self, key: impl Into<KeyOrLetter>) {
        self.events.push(Event::KeyUp(key.into().0));
    }

    fn tap(&mut self, key: impl Into<KeyOrLetter> + Copy) {
        self.press(key);
        self.release(key);
    }

    fn text(&mut self) -> String {
        self.engine.frame().overlay.to_string()
    }
}

struct KeyOrLetter(Key);

impl From<Key> for KeyOrLetter {
    fn from(key: Key) -> Self {
        Self(key)
    }
}

impl From<char> for KeyOrLetter {
    fn from(letter: char) -> Self {
        Self(Key::Char(letter))
    }
}

fn of_class(world: &World, class: &str) -> Vec<EntityId> {
    world.entities().filter(|(_, entity)| entity.class == class).map(|(id, _)| id).collect()
}

impl Party {
    /// What is on its way from the guest gets through at once, unless it is dropped.
    fn leave(&mut self, index: usize) {
        let Guest { engine, mut relay, .. } = self.guests.remove(index);
        drop(engine);
        [self.now, f64::MAX].into_iter().for_each(|now| relay.pump(now));
    }

    fn var(&self, name: &str) -> f32 {
        self.world().properties[name].as_number().unwrap()
    }

    fn assert_no_errors(&mut self) {
        assert_eq!(Vec::from_iter(self.lobby.take_log().into_iter().filter(|(kind, _)| *kind == "error")), []);
    }

    /// Each guest has the variables, its own player, and every entity that is within `range` of that, to a few millimetres.
    fn assert_agreed(&self, range: f32) {
        let host = self.world();
        for (world, player) in self.guests.iter().map(|guest| (guest.world(), guest.player())) {
            assert_eq!(world.properties, host.properties);
            let is_near = |id| position(host, id).distance(position(host, player)) < range;
            let is_sent = |&(id, _): &(EntityId, _)| id == player || !host.players().contains(&id) && is_near(id);
            for (id, entity) in host.entities().filter(is_sent) {
                let (real, copy) = (host.world_transform(id).unwrap(), world.world_transform(id));
                assert!(copy.is_some_and(|copy| copy.abs_diff_eq(real, 0.005)), "{}: {real} is {copy:?}", entity.class);
                assert_eq!(
                    world.get(id).map(|it| (&it.prefab, it.visibility)),
                    Some((&entity.prefab, entity.visibility))
                );
            }
            assert!(world.entities().all(|(id, _)| host.get(id).is_some()));
        }
    }
}
