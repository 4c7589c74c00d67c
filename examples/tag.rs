//! Tag, over a protocol of its own: one byte up, and five bytes a player down.
//!
//! `cargo run --example tag` serves on this machine, and `-- 0.0.0.0:7777` for others too. Each player then runs
//! `cargo run --example tag -- INVITATION`, and moves with the arrows.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::{Duration, Instant};

use glyphray::glam::{UVec2, Vec2, uvec2, vec2};
use glyphray::net::{Channel, Client, NetError, PeerEvent, PeerId, Server};
use glyphray::{Actions, Color, Game, Key, Moment, PlayOptions, Renderer, Scene, Sprite, Step, View};

const PROTOCOL: &str = "tag 1";
const FIELD: UVec2 = uvec2(80, 48);
const SIZE: f32 = 4.0;
/// A bit of the guest's byte for each.
const WAYS: [(&str, Key, Vec2); 4] = [
    ("left", Key::Left, Vec2::NEG_X),
    ("right", Key::Right, Vec2::X),
    ("up", Key::Up, Vec2::NEG_Y),
    ("down", Key::Down, Vec2::Y),
];
/// The bits of a player's first byte.
const IS_IT: u8 = 1;
const IS_YOU: u8 = 2;

/// The server has the last word: guests say only which keys they hold.
fn serve(address: &str) -> Result<(), NetError> {
    let (mut server, start) = (Server::bind(address, PROTOCOL, 16)?, Instant::now());
    println!("cargo run --example tag -- {}", server.invitation());
    let (mut players, mut it, mut safe_until) = (BTreeMap::<PeerId, (Vec2, u8)>::new(), None, 0.0);
    loop {
        let now = start.elapsed().as_secs_f64();
        server.receive(now, |peer, event| match event {
            PeerEvent::Connected => _ = players.insert(peer, (vec2(10.0 * players.len() as f32, 20.0), 0)),
            PeerEvent::Message(_, &[keys]) => _ = players.entry(peer).and_modify(|player| player.1 = keys),
            PeerEvent::Disconnected(_) => _ = players.remove(&peer),
            _ => {}
        });
        for (at, keys) in players.values_mut() {
            let way: Vec2 = (0..4).filter(|bit| *keys >> bit & 1 == 1).map(|bit| WAYS[bit].2).sum();
            *at = (*at + way.normalize_or_zero() * 0.5).clamp(Vec2::ZERO, FIELD.as_vec2() - SIZE);
        }
        it = it.filter(|it| players.contains_key(it)).or(players.keys().next().copied());
        let is_tagged =
            |peer: &PeerId| it.is_some_and(|it| it != *peer && players[&it].0.distance(players[peer].0) < SIZE);
        if let Some(tagged) = players.keys().copied().find(is_tagged).filter(|_| now > safe_until) {
            (it, safe_until) = (Some(tagged), now + 2.0);
        }

        // The whole state is written each time, and only the bytes that have changed are sent.
        server.broadcast(Channel::Delta, |to, state| {
            for (&peer, (at, _)) in &players {
                state.push(if it == Some(peer) { IS_IT } else { 0 } | if peer == to { IS_YOU } else { 0 });
                state.extend(at.to_array().iter().flat_map(|&axis| (axis as u16).to_le_bytes()));
            }
        })?;
        server.flush();
        std::thread::sleep(Duration::from_secs_f32(Step::SECONDS));
    }
}

struct Tag {
    client: Client,
    state: Vec<u8>,
    error: Option<NetError>,
}

impl Game for Tag {
    fn actions(&self) -> Actions {
        WAYS.iter().fold(Actions::new().with("quit", 'q'), |actions, &(name, key, _)| actions.with(name, key))
    }

    fn step(&mut self, step: &mut Step) {
        let keys = (0..4).map(|bit| u8::from(step.input.is_held(WAYS[bit].0)) << bit).sum();
        let received = self.client.receive(step.time, |_, state| state.clone_into(&mut self.state));
        self.error = received.and(self.client.send(Channel::Delta, &[keys])).err();
        self.client.flush();
        if self.error.is_some() || step.input.was_pressed("quit") {
            step.quit();
        }
    }

    fn draw(&self, scene: &mut Scene, _: &Moment) {
        scene.background = Some(Color::BLACK);
        scene.add_sprite(Sprite::rectangle(FIELD, Color::hex(0x183020)));
        for &[flags, x_low, x_high, y_low, y_high] in self.state.as_chunks().0 {
            let at = [[x_low, x_high], [y_low, y_high]].map(|bytes| u16::from_le_bytes(bytes).into());
            let shape = if flags & IS_YOU == 0 { Sprite::ellipse } else { Sprite::rectangle };
            let color = Color::hex(if flags & IS_IT == 0 { 0x60c0ff } else { 0xff4040 });
            scene.add_sprite(shape(UVec2::splat(SIZE as u32), color).at(at.into()));
        }
    }

    fn view(&self, moment: &Moment) -> View {
        View::flat().fitting(FIELD, moment.screen.pixels)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument = std::env::args().nth(1).unwrap_or("127.0.0.1:0".to_owned());
    if !argument.contains('/') {
        return Ok(serve(&argument)?);
    }
    let tag = Tag { client: Client::connect(&argument.parse()?, PROTOCOL)?, state: Vec::new(), error: None };
    glyphray::play(tag, &mut Renderer::new()?, &PlayOptions::default())?.error.map_or(Ok(()), |error| Err(error.into()))
}
