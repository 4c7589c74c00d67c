//! Pong. The field is 1 high, and as wide as the screen makes it.

mod online;

use std::collections::VecDeque;

use glam::{Vec2, vec2};

pub use self::online::HostedPong;
pub(super) use self::online::PongGuest;

use super::arcade::{Field, Rules};
use crate::engine::Step;
use crate::input::{Event, Mouse};
use crate::scene::{Color, Scene, Sprite};

/// Large enough to cover some icons wherever it is in a wall of tabs.
const RADIUS: f32 = 0.04;
const PADDLE: Vec2 = Vec2::new(0.045, 0.22);
/// From a side of the field to the middle of its paddle.
const INSET: f32 = 0.09;
/// Heights a second, for a player and for the computer.
const PADDLE_SPEEDS: [f32; 2] = [1.3, 0.52];
/// The ball's at a serve and at the most, in a field of the usual width; and what each hit multiplies it by.
const SPEEDS: [f32; 2] = [0.65, 1.7];
const SPEED_UP: f32 = 1.07;
const USUAL_WIDTH: f32 = 1.7;
/// Degrees, off the very end of a paddle.
const STEEPEST: f32 = 55.0;
const SERVE_SECONDS: f32 = 1.0;
const WINNING_SCORE: u32 = 7;
/// In steps.
const TRAIL: usize = 30;
const SIDE_COLORS: [u32; 2] = [0x38d8f8, 0xff5088];

/// Of each pair, the first is on the left.
#[derive(Clone)]
pub struct Pong {
    random: fastrand::Rng,
    width: f32,
    ball: Vec2,
    velocity: Vec2,
    /// Where the ball has been, the latest first.
    trail: VecDeque<Vec2>,
    /// The height of the middle of each.
    paddles: [f32; 2],
    /// Where the mouse has sent the player's.
    pointer: Option<f32>,
    scores: [u32; 2],
    last_to_hit: usize,
    /// The seconds until the ball moves.
    wait: f32,
    /// Until the player first moves, the computer plays both sides, for no score.
    has_player: bool,
    /// Whether someone at the same keyboard has the right side.
    has_second_player: bool,
}

impl Pong {
    pub fn new(seed: u64) -> Self {
        let (ball, velocity, trail, pointer, scores, last_to_hit, wait, has_player) = Default::default();
        let random = fastrand::Rng::with_seed(seed);
        let mut pong = Self {
            random,
            width: USUAL_WIDTH,
            ball,
            velocity,
            trail,
            paddles: [0.5; 2],
            pointer,
            scores,
            last_to_hit,
            wait,
            has_player,
            has_second_player: false,
        };
        pong.serve(0);
        pong
    }

    fn winner(&self) -> Option<usize> {
        self.scores.iter().position(|&score| score >= WINNING_SCORE)
    }

    fn paddle(&self, side: usize) -> Vec2 {
        vec2([INSET, self.width - INSET][side], self.paddles[side])
    }

    /// Sends the ball away from a side, at so many degrees below the level.
    fn send(&mut self, from: usize, degrees: f32, speed: f32) {
        self.velocity = Vec2::from_angle(degrees.to_radians()) * vec2([1.0, -1.0][from], 1.0) * speed;
        self.last_to_hit = from;
    }

    fn serve(&mut self, toward: usize) {
        let degrees = (15.0 + 20.0 * self.random.f32()) * if self.random.bool() { 1.0 } else { -1.0 };
        self.send(1 - toward, degrees, SPEEDS[0]);
        (self.ball, self.wait) = (vec2(self.width / 2.0, 0.5), SERVE_SECONDS);
        self.trail.clear();
    }

    /// A second's way. The ball takes as long to cross a field of any width.
    fn motion(&self) -> Vec2 {
        if self.wait > 0.0 { Vec2::ZERO } else { self.velocity * vec2(self.width / USUAL_WIDTH, 1.0) }
    }

    fn start_match(&mut self) {
        (self.scores, self.has_player) = ([0; 2], true);
        self.serve(0);
    }

    /// Where these two keys send a side's paddle; or, if it is the only player's, the mouse.
    fn goal_of(&mut self, side: usize, step: &Step<'_>, [up, down]: [&str; 2]) -> Option<f32> {
        for event in step.events.iter().filter(|_| !self.has_second_player) {
            if let Event::Mouse { action: Mouse::Press(_) | Mouse::Drag(_), pixel, .. } = event {
                self.pointer = Some((pixel.y as f32 + 0.5) * step.screen.pixel_extent().y);
            }
        }
        let keyed = step.input.axis(up, down);
        self.pointer.take_if(|_| keyed != 0.0 || self.has_second_player);
        self.pointer.or((keyed != 0.0).then(|| self.paddles[side] + keyed * (PADDLE_SPEEDS[0] * Step::SECONDS)))
    }

    fn move_paddle(&mut self, side: usize, goal: f32, is_players: bool) {
        let (paddle, reach) = (&mut self.paddles[side], PADDLE_SPEEDS[usize::from(!is_players)] * Step::SECONDS);
        *paddle = (*paddle + (goal - *paddle).clamp(-reach, reach)).clamp(PADDLE.y / 2.0, 1.0 - PADDLE.y / 2.0);
    }

    fn leave_trail(&mut self) {
        self.trail.push_front(self.ball);
        self.trail.truncate(TRAIL);
    }

    /// Takes a step. The computer has each paddle that has no goal.
    fn advance(&mut self, goals: [Option<f32>; 2]) {
        for (side, goal) in goals.into_iter().enumerate() {
            self.move_paddle(side, goal.unwrap_or(self.ball.y), goal.is_some() || side == 0 && !self.has_player);
        }
        self.wait -= Step::SECONDS;
        self.leave_trail();
        self.move_ball();
    }

    fn move_ball(&mut self) {
        let before = self.ball;
        self.ball += self.motion() * Step::SECONDS;
        let within = self.ball.y.clamp(RADIUS, 1.0 - RADIUS);
        if within != self.ball.y {
            (self.ball.y, self.velocity.y) = (2.0 * within - self.ball.y, -self.velocity.y);
        }
        // It is hit anywhere from the paddle's face to its middle, or on its way through them.
        let (side, reach) = (1 - self.last_to_hit, PADDLE / 2.0 + RADIUS);
        let ahead_of_paddle = |ball: Vec2| (ball.x - self.paddle(side).x) * [1.0, -1.0][side];
        let off_center = (self.ball.y - self.paddles[side]) / reach.y;
        if ahead_of_paddle(self.ball) <= reach.x && ahead_of_paddle(before) >= 0.0 && off_center.abs() <= 1.0 {
            self.send(side, STEEPEST * off_center, (self.velocity.length() * SPEED_UP).min(SPEEDS[1]));
        } else if ahead_of_paddle(self.ball) < -INSET - RADIUS {
            self.scores[1 - side] += u32::from(self.has_player);
            self.serve(side);
        }
    }
}

impl Rules for Pong {
    const KEYS: &str = "w s, the arrows or the mouse move the left paddle; 2 is for two players";

    fn step(&mut self, step: &Step<'_>) {
        let width = step.screen.aspect().max(0.5);
        self.ball.x *= width / std::mem::replace(&mut self.width, width);
        if step.input.was_pressed("2") {
            self.has_second_player ^= true;
            self.start_match();
        }
        if self.winner().is_some() {
            self.scores = if step.input.was_pressed("go") { [0; 2] } else { self.scores };
            return;
        }
        let keys = if self.has_second_player { ["w", "s"] } else { ["up", "down"] };
        let left = self.goal_of(0, step, keys);
        if left.is_some() && !self.has_player {
            self.start_match();
        }
        let right = self
            .has_second_player
            .then(|| self.goal_of(1, step, ["up arrow", "down arrow"]).unwrap_or(self.paddles[1]));
        self.advance([self.has_player.then(|| left.unwrap_or(self.paddles[0])), right]);
    }

    fn draw(&self, scene: &mut Scene, field: &Field<'_>, ahead: f32) {
        let (colors, middle) = (SIDE_COLORS.map(Color::hex), self.width / 2.0);
        scene.background = Some(Color::hex(0x0c1024));
        for dash in 0..10_u8 {
            let center = vec2(middle, (f32::from(dash) + 0.5) / 10.0);
            scene.add_sprite(field.shape(Sprite::rectangle, center, vec2(0.008, 0.05), Color::hex(0x2c3460)));
        }
        for side in 0..2 {
            // Low, where a wall of tabs has its page.
            let place = vec2(middle + [-0.2, 0.2][side], 0.78);
            scene.add_sprite(field.text(&self.scores[side].to_string(), place, 0.2, colors[side]).with_opacity(0.45));
            scene.add_sprite(field.shape(Sprite::rectangle, self.paddle(side), PADDLE, colors[side]));
        }
        if self.winner().is_some() {
            return;
        }
        for (age, &place) in self.trail.iter().enumerate().rev() {
            let left = 1.0 - age as f32 / TRAIL as f32;
            let spot =
                field.shape(Sprite::ellipse, place, Vec2::splat(RADIUS * (0.8 + 1.2 * left)), colors[self.last_to_hit]);
            scene.add_sprite(spot.with_opacity(0.22 * left));
        }
        let ball = self.ball + self.motion() * ahead;
        scene.add_sprite(field.glow(ball, 6.0 * RADIUS, colors[self.last_to_hit] * 0.25));
        scene.add_sprite(field.shape(Sprite::ellipse, ball, Vec2::splat(2.0 * RADIUS), Color::WHITE));
    }

    fn status(&self) -> Option<String> {
        let verdicts = if self.has_second_player {
            ["The left wins!", "The right wins!"]
        } else {
            ["You win!", "The computer wins."]
        };
        let is_new_pair = self.has_second_player && self.scores == [0; 2];
        self.winner()
            .map(|side| format!("{} Space plays again, q quits", verdicts[side]))
            .or((!self.has_player).then(|| format!("To play: {}", Self::KEYS)))
            .or(is_new_pair
                .then(|| "w s move the left paddle, and the arrows the right; 2 brings the computer back".to_owned()))
    }

    fn is_moving(&self) -> bool {
        self.winner().is_none()
    }
}

#[cfg(test)]
mod tests {
    use crate::input::Key;

    use super::super::arcade::testing::Bot;
    use super::*;

    /// Plays a match. `aim` says where the player wants the paddle.
    fn play(seed: u64, aim: impl Fn(&Pong) -> f32) -> Bot<Pong> {
        let mut bot = Bot::new(Pong::new(seed));
        for _ in 0..60 * 600 {
            let error = aim(bot.rules()) - bot.rules().paddles[0];
            let pong = bot.tap(if error.abs() < 0.012 {
                &[]
            } else if error < 0.0 {
                &[Key::Up]
            } else {
                &[Key::Down]
            });
            assert!((RADIUS..=1.0 - RADIUS).contains(&pong.ball.y));
        }
        bot
    }

    #[test]
    fn the_computer_beats_an_idle_player_and_loses_to_one_who_angles_the_ball() {
        for seed in 1..4 {
            assert_eq!(play(seed, |_| 0.0).rules().winner(), Some(1));
            let mut bot = play(seed, |pong| pong.ball.y + 0.1 * pong.velocity.y.signum());
            assert_eq!(bot.rules().winner(), Some(0));
            assert!(bot.engine.frame().overlay.to_string().contains("You win!"));
            assert_eq!(bot.tap(&[Key::Char(' ')]).scores, [0; 2]);
        }
    }

    #[test]
    fn two_players_at_one_keyboard_have_a_paddle_each() {
        let mut bot = Bot::new(Pong::new(1));
        bot.tap(&[Key::Char('2')]);
        (0..30).for_each(|_| _ = bot.tap(&[Key::Char('w'), Key::Down]));
        assert_eq!(bot.rules().paddles, [PADDLE.y / 2.0, 1.0 - PADDLE.y / 2.0]);
        (0..60 * 60).for_each(|_| _ = bot.tap(&[]));
        assert!(bot.engine.frame().overlay.to_string().contains(" wins!"));
    }

    #[test]
    fn nobody_scores_before_the_player_has_moved() {
        let mut bot = Bot::new(Pong::new(1));
        (0..60 * 120).for_each(|_| assert_eq!(bot.tap(&[]).scores, [0; 2]));
        assert!(bot.engine.frame().overlay.to_string().contains("To play"));
    }

    #[test]
    fn the_bounce_is_steeper_the_farther_from_the_paddles_middle() {
        for (share, degrees) in [(0.0, 0.0), (0.5, 27.5), (-0.98, -53.9)] {
            let mut pong = Pong::new(1);
            (pong.ball, pong.velocity, pong.wait) =
                (vec2(0.3, 0.5 + share * (PADDLE.y / 2.0 + RADIUS)), Vec2::NEG_X * SPEEDS[1], 0.0);
            (0..8).for_each(|_| pong.move_ball());
            assert!((pong.velocity.to_angle().to_degrees() - degrees).abs() < 0.1, "{}", pong.velocity);
        }
    }

    #[test]
    fn a_pause_stops_the_ball_and_the_frames() {
        let mut bot = Bot::new(Pong::new(1));
        (0..90).for_each(|_| _ = bot.tap(&[]));
        let ball = bot.tap(&[Key::Char('p')]).ball;
        bot.engine.frame();
        assert_eq!((bot.tap(&[]).ball, bot.rules().trail.len()), (ball, TRAIL));
        assert!(!crate::engine::Game::has_changed(bot.engine.game()));
    }
}
