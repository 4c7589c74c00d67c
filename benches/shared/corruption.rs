//! Plays the arena while the messages between a host and a guest are damaged. Neither may panic, or hang.

use std::sync::Arc;

use glyphray::app::multiplayer::{GuestId, HostedGame, Lobby, Origin, Outbox, PROTOCOL, decode_packets};
use glyphray::app::walker::{GuestGame, GuestSettings, HostedWalker, Levels};
use glyphray::net::{Channel, Server};
use glyphray::{Engine, Event, GridFormat, Key, Screen};

/// Each edit is four bytes: how many messages to let pass, where to change the next, and two bytes to put there.
struct Corrupter {
    game: HostedWalker,
    edits: Vec<[u8; 4]>,
}

impl Corrupter {
    fn damage(&mut self, message: &mut Vec<u8>) {
        let Some(edit) = self.edits.last_mut() else { return };
        if edit[0] % 8 > 0 {
            return edit[0] -= 1;
        }
        let (at, bytes) = (usize::from(edit[1]) % message.len().max(1), [edit[2], edit[3]]);
        match edit[0] / 64 {
            0 => message.truncate(at),
            1 => _ = message.splice(at..at, bytes),
            2 => message.iter_mut().skip(at).zip(bytes).for_each(|(old, new)| *old = new),
            _ => message.iter_mut().rev().skip(at).zip(bytes).for_each(|(old, new)| *old ^= new),
        }
        self.edits.pop();
    }
}

impl HostedGame for Corrupter {
    fn join(&mut self, guest: GuestId, name: &str, origin: Origin) {
        self.game.join(guest, name, origin);
    }

    fn leave(&mut self, guest: GuestId) {
        self.game.leave(guest);
    }

    fn receive(&mut self, guest: GuestId, channel: Channel, message: &[u8]) {
        let mut message = message.to_vec();
        self.damage(&mut message);
        self.game.receive(guest, channel, &message);
        self.game.receive(guest, Channel::Reliable, &message);
    }

    fn step(&mut self, tick: u32, outbox: &mut Outbox) {
        self.game.step(tick, outbox);
        outbox.messages.iter_mut().for_each(|(_, _, message)| self.damage(message));
    }
}

/// `levels` are those of the arena. Gives whether the guest had a world in the end.
pub fn play_with(levels: &Arc<Levels>, bytes: &[u8]) -> bool {
    decode_packets(bytes.split(|&byte| byte == 0xfe));
    let corrupter = Corrupter {
        game: HostedWalker::new(levels.clone(), "game.toml", 1).unwrap(),
        edits: bytes.as_chunks().0.to_vec(),
    };
    let mut lobby = Lobby::new(Box::new(corrupter), Server::bind("127.0.0.1:0", PROTOCOL, 0).unwrap(), None, 1);
    let settings = GuestSettings {
        origin: Origin::Ssh,
        options: Default::default(),
        samples: 1,
        is_live: false,
        invitation: String::new(),
    };
    let guest = GuestGame::new(lobby.door().enter("", Origin::Ssh), levels.clone(), settings);
    let mut engine = Engine::new(guest, Screen::of_cells(GridFormat::new(80, 24)));
    for now in (1..40).map(|step| f64::from(step) / 60.0) {
        engine.tick(['w', 'x'].map(|key| Event::Key(Key::Char(key), Default::default())), now);
        engine.frame();
        lobby.step(now);
    }
    engine.game().world().is_some()
}
