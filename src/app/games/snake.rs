//! Snake. It lives in cells, and is drawn gliding from one to the next.

use std::collections::VecDeque;

use glam::{IVec2, Vec2, ivec2, uvec2, vec2};

use super::arcade::{Field, Rules};
use crate::engine::{Screen, Step};
use crate::input::{Event, Key};
use crate::scene::{Color, Scene, Sprite};

/// Whole cells of the usual terminals: 24, 36, 48 and 60 rows.
const ROWS: i32 = 12;
/// Cells a second: at first, more for each apple, and at the most.
const SPEEDS: [f32; 3] = [5.0, 0.12, 11.0];
const FIRST_LENGTH: i32 = 4;
/// Turns that are typed ahead, as for a quick about-face.
const MOST_TURNS: usize = 2;
/// In cells.
const GIRTH: f32 = 0.8;
/// Half the side of a square that lies well inside an apple, in cells.
const CORE: f32 = 0.2;
/// The body is drawn as so many discs a cell.
const DISCS: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Waiting,
    Gliding,
    Over,
}

pub struct Snake {
    random: fastrand::Rng,
    size: IVec2,
    /// From the cell that the head is entering to the one that the tail is leaving.
    body: VecDeque<IVec2>,
    /// How much of that is done.
    progress: f32,
    turns: VecDeque<IVec2>,
    /// There is none once the snake fills the board.
    apple: Option<IVec2>,
    score: u32,
    phase: Phase,
}

impl Snake {
    pub fn new(seed: u64) -> Self {
        Self::on_board(ivec2(24, ROWS), fastrand::Rng::with_seed(seed))
    }

    fn on_board(size: IVec2, random: fastrand::Rng) -> Self {
        // Low, where a wall of tabs has its page.
        let row = size.y * 2 / 3;
        let body = (0..=FIRST_LENGTH).rev().map(|x| ivec2(x, row)).collect();
        let apple = Some(ivec2(size.x * 3 / 4, row));
        Self { random, size, body, progress: 1.0, turns: VecDeque::new(), apple, score: 0, phase: Phase::Waiting }
    }

    fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.x * size.y).map(move |index| ivec2(index % size.x, index / size.x))
    }

    fn free_cells(&self) -> Vec<IVec2> {
        self.cells().filter(|cell| !self.body.contains(cell)).collect()
    }

    fn drop_apple(&mut self) {
        self.apple = self.random.choice(self.free_cells());
    }

    /// Whether the player would see an apple in a cell. A wall of tabs has gaps between its icons.
    fn is_seen(&self, cell: IVec2, screen: Screen) -> bool {
        let pixel =
            |within: Vec2| ((cell.as_vec2() + within) / self.size.as_vec2() * screen.pixels.as_vec2()).as_uvec2();
        let [first, last] = [0.5 - CORE, 0.5 + CORE].map(Vec2::splat).map(pixel);
        (first.y..=last.y).any(|y| (first.x..=last.x).any(|x| screen.shows(uvec2(x, y))))
    }

    fn bring_apple_into_view(&mut self, screen: Screen) {
        if self.apple.is_some_and(|apple| !self.is_seen(apple, screen)) {
            let seen: Vec<_> = self.free_cells().into_iter().filter(|&cell| self.is_seen(cell, screen)).collect();
            self.apple = self.random.choice(seen).or(self.apple);
        }
    }

    fn heading(&self) -> IVec2 {
        self.body[0] - self.body[1]
    }

    fn speed(&self) -> f32 {
        if self.phase == Phase::Gliding { (SPEEDS[0] + SPEEDS[1] * self.score as f32).min(SPEEDS[2]) } else { 0.0 }
    }

    fn steer(&mut self, toward: IVec2) {
        let is_turn = self.turns.back().copied().unwrap_or(self.heading()).dot(toward) == 0;
        if is_turn && self.turns.len() < MOST_TURNS {
            self.turns.push_back(toward);
        }
        self.phase = Phase::Gliding;
    }

    /// Starts for the next cell.
    fn advance(&mut self) {
        let next = self.body[0] + self.turns.pop_front().unwrap_or(self.heading());
        let eats = Some(next) == self.apple;
        // The last cell has been left, and the one before it will be.
        let bites_itself = self.body.iter().rev().skip(2).any(|&cell| cell == next);
        if next.min_element() < 0 || next.cmpge(self.size).any() || bites_itself || self.apple.is_none() {
            (self.phase, self.progress) = (Phase::Over, 1.0);
            return;
        }
        self.body.pop_back();
        self.body.push_front(next);
        self.progress -= 1.0;
        if eats {
            // The tail waits where it is.
            self.body.extend(self.body.back().copied());
            self.score += 1;
            self.drop_apple();
        }
    }

    /// The place, in cells, that is so far behind the head.
    fn spine(&self, behind: f32, ahead: f32) -> Vec2 {
        let along = behind + 1.0 - (self.progress + self.speed() * ahead).min(1.0);
        let cell = |index: usize| self.body[index.min(self.body.len() - 1)].as_vec2() + 0.5;
        cell(along as usize).lerp(cell(along as usize + 1), along.fract())
    }
}

fn direction_of(event: Event) -> Option<IVec2> {
    match event {
        Event::Key(Key::Up | Key::Char('w' | 'W'), _) => Some(IVec2::NEG_Y),
        Event::Key(Key::Down | Key::Char('s' | 'S'), _) => Some(IVec2::Y),
        Event::Key(Key::Left | Key::Char('a' | 'A'), _) => Some(IVec2::NEG_X),
        Event::Key(Key::Right | Key::Char('d' | 'D'), _) => Some(IVec2::X),
        _ => None,
    }
}

impl Rules for Snake {
    const KEYS: &str = "w a s d or the arrows steer";

    fn step(&mut self, step: &Step<'_>) {
        // A round keeps its board, however the screen changes.
        let size = ivec2(((ROWS as f32 * step.screen.aspect()).round() as i32).clamp(2 * FIRST_LENGTH, 60), ROWS);
        if self.phase == Phase::Waiting && size != self.size
            || self.phase == Phase::Over && step.input.was_pressed("go")
        {
            *self = Self::on_board(size, self.random.fork());
        }
        if self.phase != Phase::Over {
            let events = step.events.iter().map(|&event| step.input.by_base_layout(event));
            events.filter_map(direction_of).for_each(|toward| self.steer(toward));
        }
        self.progress += self.speed() * Step::SECONDS;
        if self.progress > 1.0 {
            self.advance();
        }
        self.bring_apple_into_view(step.screen);
    }

    fn draw(&self, scene: &mut Scene, field: &Field<'_>, ahead: f32) {
        let cell = vec2(field.screen.aspect(), 1.0) / self.size.as_vec2();
        let disc = |center: Vec2, girth: f32, color| field.shape(Sprite::ellipse, center * cell, cell * girth, color);
        scene.background = Some(Color::hex(0x10201c));
        for place in self.cells().filter(|place| place.element_sum() % 2 == 0) {
            scene.add_sprite(field.shape(
                Sprite::rectangle,
                (place.as_vec2() + 0.5) * cell,
                cell,
                Color::hex(0x162a24),
            ));
        }
        let middle = vec2(field.screen.aspect() / 2.0, 0.8);
        scene.add_sprite(field.text(&self.score.to_string(), middle, 0.2, Color::hex(0x2e5446)));
        if let Some(apple) = self.apple.map(|apple| apple.as_vec2() + 0.5) {
            scene.add_sprite(field.glow(apple * cell, 2.6 * cell.y, Color::hex(0x70241c)));
            scene.add_sprite(disc(apple, 0.85, Color::hex(0xff4838)));
            scene.add_sprite(disc(apple + vec2(0.15, -0.4), 0.3, Color::hex(0x90e050)));
        }

        let (length, dullness) = ((self.body.len() - 2) as f32, if self.phase == Phase::Over { 0.65 } else { 0.0 });
        for behind in (0..=length as u32 * u32::from(DISCS)).rev().map(|index| index as f32 / f32::from(DISCS)) {
            let (share, stripe) = (behind / length, if (behind + 0.5) % 2.0 < 1.0 { 1.0 } else { 0.85 });
            let color = Color::srgb(0.62 - 0.45 * share, 0.95 - 0.2 * share, 0.3 + 0.45 * share) * stripe;
            let girth = GIRTH * (0.6 + 0.2 * (length - behind)).min(1.0);
            scene.add_sprite(disc(self.spine(behind, ahead), girth, color).with_tint(Color::hex(0x707070), dullness));
        }
        let (head, forward) = (self.spine(0.0, ahead), self.heading().as_vec2());
        for side in [-0.2, 0.2].into_iter().filter(|_| field.screen.pixels.y >= 4 * ROWS as u32) {
            scene.add_sprite(disc(head + 0.1 * forward + side * forward.perp(), 0.2, Color::hex(0x10201c)));
        }
    }

    fn status(&self) -> Option<String> {
        match (self.phase, self.score) {
            (Phase::Waiting, _) => Some(format!("{}; press one to start", Self::KEYS)),
            (Phase::Over, 1) => Some("One apple. Space plays again, q quits".to_owned()),
            (Phase::Over, score) => Some(format!("{score} apples. Space plays again, q quits")),
            (Phase::Gliding, _) => None,
        }
    }

    fn is_moving(&self) -> bool {
        self.phase == Phase::Gliding
    }
}

#[cfg(test)]
mod tests {
    use super::super::arcade::testing::Bot;
    use super::*;

    fn until_next_cell(bot: &mut Bot<Snake>, keys: &[Key]) {
        let head = bot.rules().body[0];
        bot.tap(keys);
        while bot.rules().body[0] == head && bot.rules().phase == Phase::Gliding {
            let ends = |snake: &Snake| [0.0, (snake.body.len() - 2) as f32].map(|behind| snake.spine(behind, 0.0));
            let (before, after) = (ends(bot.rules()), ends(bot.tap(&[])));
            assert!((0..2).all(|end| before[end].distance(after[end]) < 0.2), "it jumped from {before:?} to {after:?}");
        }
    }

    #[test]
    fn it_glides_to_apples_and_grows_by_each() {
        let mut bot = Bot::new(Snake::new(3));
        while bot.rules().score < 5 {
            let snake = bot.rules();
            let moves =
                [(Key::Up, IVec2::NEG_Y), (Key::Down, IVec2::Y), (Key::Left, IVec2::NEG_X), (Key::Right, IVec2::X)];
            let safe = moves.into_iter().filter(|(_, way)| {
                snake.cells().any(|cell| cell == snake.body[0] + way && !snake.body.contains(&cell))
            });
            let (key, _) =
                safe.min_by_key(|(_, way)| snake.apple.unwrap().manhattan_distance(snake.body[0] + way)).unwrap();
            until_next_cell(&mut bot, &[key]);
            assert_eq!(bot.rules().phase, Phase::Gliding);
        }
        assert_eq!(bot.rules().body.len() as i32, FIRST_LENGTH + 1 + 5);
    }

    #[test]
    fn on_a_wall_of_tabs_no_apple_falls_between_the_icons() {
        // The default wall on a display of 1920 x 1080, as a recording has it.
        let icons = r#""first": [26, 0], "pitch": [14, 10], "side": 4, "count": [29, 8], "page_top": 88.5"#;
        let screen = format!(r#"{{"pixels": [475, 266], "grid": null, "cells": [158, 29], "icons": {{{icons}}}}}"#);
        let screen: Screen = serde_json::from_str(&screen).unwrap();
        let mut hidden = 0;
        for seed in 0..300 {
            let mut snake = Snake::on_board(ivec2(21, ROWS), fastrand::Rng::with_seed(seed));
            snake.drop_apple();
            let dropped = snake.apple;
            let mut engine = crate::engine::Engine::new(super::super::arcade::Arcade::new(snake), screen);
            engine.tick([], 0.02);
            let apple = engine.game().rules.apple.unwrap();
            let cell = vec2(475.0 / 21.0, 266.0 / ROWS as f32);
            let middle = (apple.as_vec2() + 0.5) * cell;
            let mut icons = (0..29 * 8).map(|index| ivec2(28 + index % 29 * 14, 2 + index / 29 * 10).as_vec2());
            assert!(middle.y > 88.5 || icons.any(|icon| icon.distance(middle) < 0.4 * cell.y), "{apple}");
            hidden += u32::from(Some(apple) != dropped);
        }
        assert!((10..60).contains(&hidden), "{hidden}");
    }

    #[test]
    fn two_quick_turns_are_both_made_a_reversal_is_not_and_a_wall_ends_the_round() {
        let mut bot = Bot::new(Snake::new(1));
        until_next_cell(&mut bot, &[Key::Left]);
        assert_eq!(bot.rules().heading(), IVec2::X);
        until_next_cell(&mut bot, &[Key::Up, Key::Left]);
        (0..9).for_each(|_| until_next_cell(&mut bot, &[]));
        assert_eq!((bot.rules().body[0], bot.rules().phase), (ivec2(0, 7), Phase::Over));
        assert_eq!(bot.tap(&[Key::Enter]).phase, Phase::Waiting);
    }

    #[test]
    fn it_may_follow_its_tail_but_not_bite_its_body() {
        for (extra, phase) in [(0, Phase::Gliding), (1, Phase::Over)] {
            let mut snake = Snake::new(1);
            snake.body =
                [(5, 6), (6, 6), (6, 5), (5, 5), (4, 5), (3, 5)][..5 + extra].iter().map(|&cell| cell.into()).collect();
            snake.steer(IVec2::NEG_Y);
            snake.advance();
            assert_eq!(snake.phase, phase);
        }
    }
}
