//! Turtles that graze, meet, breed and weather storms, and the keys to watch them with.

mod dilemma;
mod genes;
mod land;
mod picture;
mod text;
mod turtle;
mod world;

#[cfg(test)]
mod tests;

use glam::{IVec2, UVec2, Vec2, uvec2, vec2};

use self::land::SIZE;
use self::picture::Art;
use self::turtle::Turtle;
use self::world::World;
use crate::app::scroller::Scroller;
use crate::engine::{Game, Moment, Screen, Step};
use crate::grid::Grid;
use crate::input::{Button, Event, Key, Modifiers, Mouse};
use crate::scene::{Scene, View};

/// The cells that show the whole meadow, and the status line.
pub const CELLS: UVec2 = UVec2::new(SIZE.x, SIZE.y / 2 + 1);
const SPEEDS: [f32; 2] = [0.25, 16.0];
/// From a turtle's feet to its middle, and how near to that a click has to be.
const TO_MIDDLE: Vec2 = vec2(0.0, -5.0);
const CLICK_REACH: f32 = 9.0;

pub struct Meadow {
    world: World,
    art: Art,
    scroller: Scroller,
    speed: f32,
    /// The part of a step that the world is behind by, when it runs slowly.
    owed: f32,
    is_paused: bool,
    shows_help: bool,
    /// Whether the user has done something since the last frame.
    is_stale: bool,
    /// The id of the turtle that is inspected, and whether the view keeps to it.
    chosen: Option<u32>,
    follows: bool,
    is_card_on_the_right: bool,
}

/// The pixels that the status line leaves.
fn room(screen: Screen) -> UVec2 {
    screen.pixels.saturating_sub(uvec2(0, screen.pixels.y.checked_div(screen.cells.y).unwrap_or(0)))
}

impl Meadow {
    pub fn new(seed: u64) -> Self {
        let mut scroller = Scroller::new(SIZE);
        scroller.center.y = 0.6 * SIZE.y as f32;
        Self {
            world: World::new(seed),
            art: Art::new(),
            scroller,
            speed: 1.0,
            owed: 0.0,
            is_paused: false,
            shows_help: false,
            is_stale: true,
            chosen: None,
            follows: false,
            is_card_on_the_right: false,
        }
    }

    fn chosen(&self) -> Option<&Turtle> {
        self.world.turtle(self.chosen?)
    }

    fn choose(&mut self, id: Option<u32>) {
        (self.chosen, self.follows) = (id, true);
    }

    fn view_on(&self, screen: Screen) -> View {
        self.scroller.apply(View::flat(), room(screen))
    }

    /// The canvas pixel in the middle of the screen.
    fn middle(&self, screen: Screen) -> IVec2 {
        let view = self.view_on(screen);
        view.scroll + (room(screen) / view.zoom / 2).as_ivec2()
    }

    fn press(&mut self, key: Key, held: Modifiers, step: &mut Step<'_>) {
        match key {
            _ if self.scroller.press(key, room(step.screen)) => self.follows = false,
            Key::Escape if self.shows_help => self.shows_help = false,
            Key::Escape => self.chosen = None,
            Key::Char('q' | 'Q') => step.quit(),
            Key::Char('?' | 'h') | Key::Function(1) => self.shows_help ^= true,
            Key::Char(' ' | 'p') => self.is_paused ^= true,
            Key::Char('+' | '=') => self.speed = (self.speed * 2.0).min(SPEEDS[1]),
            Key::Char('-' | '_') => self.speed = (self.speed / 2.0).max(SPEEDS[0]),
            Key::Char('z') => self.scroller.zoom(1),
            Key::Char('x') => self.scroller.zoom(-1),
            Key::Char('s') => {
                let target =
                    self.chosen().map_or(self.middle(step.screen).as_vec2() + vec2(0.0, 14.0), |turtle| turtle.place);
                self.world.call_storm(target);
            }
            Key::Tab => {
                let (turtles, count) = (&self.world.turtles, self.world.turtles.len());
                let current = turtles.iter().position(|turtle| Some(turtle.id) == self.chosen);
                let next = current.map_or(0, |index| (index + if held.shift { count - 1 } else { 1 }) % count);
                self.choose(turtles.get(next).map(|turtle| turtle.id));
            }
            _ => {}
        }
    }

    fn point(&mut self, action: Mouse, pixel: UVec2, screen: Screen) {
        let place = self.view_on(screen).canvas_at(pixel).as_vec2();
        self.scroller.point(pixel, matches!(action, Mouse::Drag(_)), room(screen));
        match action {
            Mouse::Press(Button::Left) => {
                let distance = |turtle: &&Turtle| (turtle.place + TO_MIDDLE).distance(place);
                let nearest = self.world.turtles.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
                self.choose(nearest.filter(|turtle| distance(turtle) < CLICK_REACH).map(|turtle| turtle.id));
            }
            Mouse::Press(_) => self.world.call_storm(place),
            Mouse::Drag(_) => self.follows = false,
            Mouse::ScrollUp => self.scroller.zoom(1),
            Mouse::ScrollDown => self.scroller.zoom(-1),
            _ => {}
        }
    }

    /// Keeps the chosen turtle in view, and its card off it. The view moves seldom: a scroll resends every cell.
    fn follow(&mut self, screen: Screen) {
        let Some(place) = self.chosen().map(|turtle| turtle.place + TO_MIDDLE) else { return };
        let half = (room(screen) / self.view_on(screen).zoom).as_vec2() / 2.0;
        let off_center = (place - self.middle(screen).as_vec2()) / half;
        if self.follows {
            self.scroller.center = Vec2::select(off_center.abs().cmpgt(Vec2::splat(0.65)), place, self.scroller.center);
        }
        let across = (place.x - self.middle(screen).x as f32) / half.x;
        if across.abs() > 0.2 {
            self.is_card_on_the_right = across < 0.0;
        }
    }
}

impl Game for Meadow {
    fn step(&mut self, step: &mut Step<'_>) {
        for &event in step.events {
            self.is_stale = true;
            match step.input.by_base_layout(event) {
                Event::Key(key, held) => self.press(key, held, step),
                Event::Mouse { action, pixel, .. } => self.point(action, pixel, step.screen),
                _ => {}
            }
        }
        self.owed += if self.is_paused { 0.0 } else { self.speed };
        while self.owed >= 1.0 {
            self.world.step();
            self.owed -= 1.0;
        }
        self.follow(step.screen);
    }

    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        self.art.draw(&self.world, self.chosen(), scene);
        if self.is_paused {
            let (middle, top) = (self.middle(moment.screen), self.view_on(moment.screen).scroll.y);
            let bottom = (2 * middle.y - top).min(SIZE.y as i32);
            self.art.banner("PAUSED", middle.with_y(bottom - 5), scene);
        }
    }

    fn view(&self, moment: &Moment) -> View {
        self.view_on(moment.screen)
    }

    fn end_frame(&mut self, overlay: &mut Grid) {
        self.is_stale = false;
        if self.shows_help {
            text::help(overlay);
        } else if self.chosen.is_some() {
            text::card(overlay, &self.world, self.chosen(), self.is_card_on_the_right);
        }
        text::status(overlay, &self.world, self.speed);
    }

    fn has_changed(&self) -> bool {
        self.is_stale || !self.is_paused
    }
}
