//! Pong between two guests. The host has the game; each guest shows it a round trip ahead, where it will be when their paddle's move gets there.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{INSET, PADDLE, Pong, RADIUS, USUAL_WIDTH};
use crate::app::games::arcade::{Field, Rules};
use crate::app::multiplayer::{GuestId, HostedGame, Link, Origin, Outbox, decode, encode};
use crate::engine::Step;
use crate::net::Channel;
use crate::scene::Scene;

/// In steps.
const LONGEST_LEAD: f64 = 20.0;
/// The share of the way to where the other paddle was last heard of, that it goes in a step.
const EASING: f32 = 0.3;

#[derive(Serialize, Deserialize)]
struct State {
    ball: Vec2,
    velocity: Vec2,
    paddles: [f32; 2],
    wait: f32,
    scores: [u32; 2],
    hit_from_right: bool,
    is_on_right: bool,
    opponent: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
struct Wish {
    /// Where the paddle is on the guest's screen.
    height: f32,
    wants_rematch: bool,
}

struct Seat {
    guest: GuestId,
    name: String,
    wish: Wish,
}

/// The computer has the side that nobody has.
pub struct HostedPong {
    pong: Pong,
    seats: [Option<Seat>; 2],
}

impl HostedPong {
    pub fn new(seed: u64) -> Self {
        Self { pong: Pong::new(seed), seats: [None, None] }
    }
}

impl HostedGame for HostedPong {
    fn join(&mut self, guest: GuestId, name: &str, _: Origin) {
        if let Some(seat) = self.seats.iter_mut().find(|seat| seat.is_none()) {
            *seat = Some(Seat { guest, name: name.to_owned(), wish: Wish { height: 0.5, ..Wish::default() } });
            self.pong.start_match();
        }
    }

    fn leave(&mut self, guest: GuestId) {
        self.seats.iter_mut().for_each(|seat| _ = seat.take_if(|seat| seat.guest == guest));
        self.pong.start_match();
    }

    fn receive(&mut self, guest: GuestId, _: Channel, message: &[u8]) {
        let seat = self.seats.iter_mut().flatten().find(|seat| seat.guest == guest);
        if let Some((seat, wish)) = seat.zip(decode::<Wish>(message).filter(|wish| wish.height.is_finite())) {
            seat.wish = wish;
        }
    }

    fn step(&mut self, tick: u32, outbox: &mut Outbox) {
        if self.pong.winner().is_none() {
            self.pong.advance(self.seats.each_ref().map(|seat| Some(seat.as_ref()?.wish.height)));
        } else if self.seats.iter().flatten().any(|seat| seat.wish.wants_rematch) {
            self.pong.start_match();
        }
        for (side, seat) in self.seats.iter().enumerate() {
            let Some(seat) = seat.as_ref().filter(|seat| seat.guest.is_due(tick)) else { continue };
            let Pong { ball, velocity, paddles, wait, scores, last_to_hit, .. } = self.pong;
            let opponent = self.seats[1 - side].as_ref().map(|seat| seat.name.clone());
            let state = State {
                ball,
                velocity,
                paddles,
                wait,
                scores,
                hit_from_right: last_to_hit == 1,
                is_on_right: side == 1,
                opponent,
            };
            outbox.messages.push((seat.guest, Channel::Delta, encode(&state)));
        }
    }
}

pub(in crate::app::games) struct PongGuest {
    link: Link,
    /// The field has the usual width, whatever the screen's.
    pong: Pong,
    state: Option<State>,
    invitation: String,
    wants_rematch: bool,
}

impl PongGuest {
    pub fn new(link: Link, invitation: String) -> Self {
        Self { link, pong: Pong::new(0), state: None, invitation, wants_rematch: false }
    }

    /// Only the host gives points.
    fn move_ball(&mut self) {
        let scores = self.pong.scores;
        self.pong.wait -= Step::SECONDS;
        self.pong.move_ball();
        self.pong.scores = scores;
    }
}

impl Rules for PongGuest {
    const KEYS: &str = "w s, the arrows or the mouse move your paddle";
    const MAY_PAUSE: bool = false;

    fn step(&mut self, step: &Step<'_>) {
        let is_sound = |it: &State| (it.ball + it.velocity + Vec2::from(it.paddles) + it.wait).length() < 1e6;
        if let Some(state) =
            self.link.receive(step.time).last().and_then(|(_, message)| decode(message)).filter(is_sound)
        {
            let pong = &mut self.pong;
            (pong.ball, pong.velocity, pong.wait, pong.scores) = (state.ball, state.velocity, state.wait, state.scores);
            (pong.last_to_hit, self.state) = (state.hit_from_right.into(), Some(state));
            (0..(self.link.round_trip() * Step::RATE).min(LONGEST_LEAD) as u32).for_each(|_| self.move_ball());
        }
        if let Some(state) = &self.state {
            let (own, other, is_over) =
                (usize::from(state.is_on_right), usize::from(!state.is_on_right), self.pong.winner().is_some());
            self.pong.paddles[other] += (state.paddles[other] - self.pong.paddles[other]) * EASING;
            self.wants_rematch = is_over && (self.wants_rematch || step.input.was_pressed("go"));
            if !is_over {
                let goal = self.pong.goal_of(own, step, ["up", "down"]).unwrap_or(self.pong.paddles[own]);
                self.pong.move_paddle(own, goal, true);
                self.pong.leave_trail();
                self.move_ball();
            }
            self.link.send(
                Channel::Delta,
                &encode(&Wish { height: self.pong.paddles[own], wants_rematch: self.wants_rematch }),
            );
        }
        self.link.flush();
    }

    /// The way between the paddles is stretched to fit the screen.
    fn draw(&self, scene: &mut Scene, field: &Field<'_>, ahead: f32) {
        let (mut shown, face) = (self.pong.clone(), INSET + PADDLE.x / 2.0 + RADIUS);
        shown.width = field.screen.aspect().max(0.5);
        let stretch = (shown.width - 2.0 * face) / (USUAL_WIDTH - 2.0 * face);
        shown.trail.iter_mut().chain([&mut shown.ball]).for_each(|ball| ball.x = face + (ball.x - face) * stretch);
        shown.draw(scene, field, ahead);
    }

    fn status(&self) -> Option<String> {
        let Some(state) = &self.state else { return Some("Waiting for the host...".to_owned()) };
        let (opponent, side) =
            (state.opponent.as_deref().unwrap_or("the computer"), ["left", "right"][usize::from(state.is_on_right)]);
        match self.pong.winner() {
            Some(winner) if winner == usize::from(state.is_on_right) => {
                Some("You win! Space plays again, q quits".to_owned())
            }
            Some(_) => Some(format!("You lose to {opponent}. Space plays again, q quits")),
            None if state.opponent.is_none() && !self.invitation.is_empty() => {
                Some(format!("A friend joins with:\n{}", self.invitation))
            }
            None => {
                (state.scores == [0; 2]).then(|| format!("You are on the {side}, against {opponent}. {}", Self::KEYS))
            }
        }
    }

    fn is_moving(&self) -> bool {
        true
    }

    fn is_over(&self) -> bool {
        self.link.has_ended()
    }
}
