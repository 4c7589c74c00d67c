use std::collections::HashMap;

use glam::{UVec2, Vec2};

#[cfg(feature = "cli")]
use super::remote::{ActionState, stand_in};
use super::{Actions, Button, Control, Event, Key, Mouse, in_case_of};

/// Where releases are not reported, a key counts as held for this long after a press: past most keyboards' first repeat.
const FIRST_REPEAT: f64 = 0.68;
/// And for at least this long after a repeat.
const NEXT_REPEAT: f64 = 0.12;
/// About the longest between two repeats.
const REPEAT: f64 = 0.05;
/// Until it repeats, it may have been only tapped. So past this long, it counts for less and less.
const TAP: f64 = 0.1;
const LEAST_STRENGTH: f32 = 0.15;

const DEGREES_A_PIXEL: f32 = 0.15;
/// The turn for a drag as long as the screen is high.
const DEGREES_A_HEIGHT: f32 = 110.0;

/// The state of the keys and the mouse in one step, by the names of a game's [`Actions`].
///
/// Most terminals report no releases. There a key is held for as long as it repeats, and one that was repeating stays
/// held with the next key, which silences it. The methods panic if an action has no such name.
#[derive(Clone, Debug, Default)]
pub struct Input {
    actions: Actions,
    /// From the oldest to the newest.
    held: Vec<Held>,
    pressed: Vec<Control>,
    are_releases_reported: bool,
    /// What each [`Event::BaseKey`] has said.
    base_keys: HashMap<Control, char>,
    look: Vec2,
    pointer: Option<UVec2>,
    now: f64,
}

#[derive(Clone, Copy, Debug)]
struct Held {
    control: Control,
    last_seen: f64,
    has_repeated: bool,
    /// The repeats that came in one step, less one.
    burst: u32,
    /// Whether repeats have come faster than anyone taps.
    is_streaming: bool,
    /// When it is taken to have come up, unless a release is awaited.
    until: Option<f64>,
}

impl Held {
    fn until_released(control: Control, last_seen: f64) -> Self {
        Self { control, last_seen, has_repeated: false, burst: 0, is_streaming: false, until: None }
    }
}

impl Input {
    /// Whether one of an action's controls is down, or was within this step.
    #[track_caller]
    pub fn is_held(&self, action: &str) -> bool {
        self.strength(action) > 0.0
    }

    /// Whether one of an action's controls went down in this step.
    #[track_caller]
    pub fn was_pressed(&self, action: &str) -> bool {
        self.actions.controls(action).any(|control| self.pressed.contains(&control))
    }

    /// From -1 while `negative` is held to 1 while `positive` is. With both, the later wins.
    /// It is less while a key may have come up unreported, so that a tap goes a short way and a hold never stops.
    #[track_caller]
    pub fn axis(&self, negative: &str, positive: &str) -> f32 {
        let newest = |action| self.actions.controls(action).filter_map(|control| self.place_of(control)).max();
        let is_negative =
            (newest(negative), self.was_pressed(negative)) > (newest(positive), self.was_pressed(positive));
        if is_negative { -self.strength(negative) } else { self.strength(positive) }
    }

    /// The degrees by which the mouse turned the view in this step, rightward and downward: by moving while it is
    /// [captured](crate::Game::captures_mouse), or else by dragging.
    pub fn look(&self) -> Vec2 {
        self.look
    }

    /// The event as a US keyboard would have sent it, if it is the press of a key that types a character which is not
    /// ASCII. Match shortcuts against this, so that they work on a Cyrillic or Greek layout; take text from the event itself.
    pub fn by_base_layout(&self, event: Event) -> Event {
        match event {
            Event::Key(Key::Char(typed), held) if let Some(&base) = self.base_keys.get(&typed.into()) => {
                Event::Key(Key::Char(in_case_of(typed, base)), held)
            }
            _ => event,
        }
    }

    /// Whether the game has an action of this name, so that asking about it will not panic.
    #[cfg_attr(not(feature = "collision"), allow(dead_code))]
    pub(crate) fn has_action(&self, action: &str) -> bool {
        self.actions.has(action)
    }

    /// As if no key of these actions were down.
    #[cfg(feature = "cli")]
    pub(crate) fn without(&self, actions: &[&str]) -> Self {
        let is_kept = |control: Control| !actions.iter().any(|it| self.actions.controls(it).any(|own| own == control));
        let mut rest = self.clone();
        rest.held.retain(|held| is_kept(held.control));
        rest.pressed.retain(|&control| is_kept(control));
        rest
    }

    /// Replaces the actions, as when the user has chosen other keys.
    pub fn set_actions(&mut self, actions: Actions) {
        self.actions = actions;
    }

    /// Lets go of every control until it is next heard from. A menu calls it, so that its keys move nothing behind it.
    pub fn release_all(&mut self) {
        self.held.clear();
        self.pressed.clear();
    }

    /// Whether it is known when keys come up.
    #[cfg(feature = "collision")]
    pub(crate) fn knows_releases(&self) -> bool {
        self.are_releases_reported
    }

    /// Of the actions that are held, the one that was last heard from.
    #[cfg(feature = "collision")]
    pub(crate) fn newest<'a>(&self, actions: &[&'a str]) -> Option<&'a str> {
        let place = |action| self.actions.controls(action).filter_map(|control| self.place_of(control)).max();
        actions.iter().filter_map(|&action| Some((place(action)?, action))).max().map(|(_, action)| action)
    }

    fn place_of(&self, control: Control) -> Option<usize> {
        self.held.iter().position(|held| held.control == control)
    }

    #[track_caller]
    fn strength(&self, action: &str) -> f32 {
        let strength = |control| match self.place_of(control).map(|place| self.held[place]) {
            Some(Held { has_repeated: false, until: Some(_), last_seen, .. }) => {
                ((TAP / (self.now - last_seen).max(TAP)).powi(2) as f32).max(LEAST_STRENGTH)
            }
            Some(_) => 1.0,
            None => f32::from(self.pressed.contains(&control)),
        };
        self.actions.controls(action).map(strength).fold(0.0, f32::max)
    }

    /// Goes on to the step at `now`. `pixel_size` is in heights of the screen.
    pub(crate) fn advance(&mut self, events: &[Event], now: f64, pixel_size: Vec2) {
        (self.now, self.look) = (now, Vec2::ZERO);
        self.pressed.clear();
        self.held.retain(|held| held.until.is_none_or(|until| now < until));
        for &event in events {
            match event {
                Event::BaseKey { typed, base } => _ = self.base_keys.insert(typed.into(), base),
                Event::Key(key, _) => self.with_base_key(key).for_each(|key| self.press(key.into())),
                Event::KeyUp(key) => self.with_base_key(key).for_each(|key| self.release(key)),
                Event::ReleasesAreReported => self.are_releases_reported = true,
                Event::FocusLost => self.held.clear(),
                Event::MouseMoved(by) => self.look += by.as_vec2() * DEGREES_A_PIXEL,
                Event::Mouse { action, pixel, .. } => self.point(action, pixel, pixel_size),
                _ => {}
            }
        }
    }

    pub(crate) fn start_afresh(&mut self) {
        *self = Self { actions: std::mem::take(&mut self.actions), ..Self::default() };
    }

    fn with_base_key(&self, key: Key) -> impl Iterator<Item = Key> + use<> {
        [key].into_iter().chain(self.base_keys.get(&key.into()).copied().map(Key::Char))
    }

    fn press(&mut self, control: Control) {
        let (now, earlier) = (self.now, self.place_of(control).map(|place| self.held.remove(place)));
        if self.are_releases_reported {
            if earlier.is_none() {
                self.pressed.push(control);
            }
            return self.held.push(Held::until_released(control, now));
        }
        let gap = earlier.map_or(f64::MAX, |earlier| now - earlier.last_seen);
        let is_streaming = earlier.is_some_and(|earlier| earlier.is_streaming || gap < NEXT_REPEAT / 2.0);
        // A first repeat cannot be told from a second tap.
        if gap > NEXT_REPEAT && !earlier.is_some_and(|earlier| earlier.is_streaming) {
            self.pressed.push(control);
        }
        // Slow frames bring repeats in bursts, so the wait follows the gaps and the bursts that are seen.
        let burst = earlier.filter(|_| gap == 0.0).map_or(0, |earlier| earlier.burst + 1);
        let wait = match earlier {
            None => FIRST_REPEAT,
            Some(Held { is_streaming: true, until: Some(until), .. }) => {
                (1.5 * gap).max(if burst > 0 { until - now } else { 0.0 })
            }
            Some(_) => 0.0,
        };
        let until = Some(now + wait.max(NEXT_REPEAT + REPEAT * f64::from(burst)).min(FIRST_REPEAT));
        for silenced in self.held.iter_mut().filter(|held| held.is_streaming) {
            silenced.until = until;
        }
        self.held.push(Held { control, last_seen: now, has_repeated: earlier.is_some(), burst, is_streaming, until });
    }

    fn release(&mut self, key: Key) {
        self.are_releases_reported = true;
        // With Shift let go first, a key comes up as another sign than it went down as.
        let is_sign = |control| matches!(control, Control::Key(Key::Char(sign)) if sign.is_ascii_graphic() && !sign.is_alphabetic());
        let is_stray = is_sign(key.into()) && self.place_of(key.into()).is_none();
        self.held.retain(|held| held.control != key.into() && !(is_stray && is_sign(held.control)));
    }

    fn point(&mut self, action: Mouse, pixel: UVec2, pixel_size: Vec2) {
        let before = self.pointer.replace(pixel).unwrap_or(pixel);
        let let_go = |held: &mut Vec<Held>, button: Button| held.retain(|held| held.control != button.into());
        match action {
            Mouse::Press(button) => {
                let_go(&mut self.held, button);
                self.pressed.push(button.into());
                self.held.push(Held::until_released(button.into(), self.now));
            }
            Mouse::Release(button) => let_go(&mut self.held, button),
            Mouse::Drag(_) => self.look += (pixel.as_vec2() - before.as_vec2()) * pixel_size * DEGREES_A_HEIGHT,
            Mouse::ScrollUp | Mouse::ScrollDown => {}
        }
    }
}

/// Over a network.
#[cfg(feature = "cli")]
impl Input {
    /// Of those of these actions that are not idle, from the oldest to the newest.
    pub(crate) fn states(&self, names: &[String]) -> Vec<ActionState> {
        let state = |(action, name): (u8, &String)| {
            let strength = (self.has_action(name).then(|| self.strength(name))? * 255.0).ceil() as u8;
            let place = self.actions.controls(name).filter_map(|control| self.place_of(control)).max();
            (strength > 0).then(|| (place, ActionState { action, strength, was_pressed: self.was_pressed(name) }))
        };
        let mut states: Vec<_> = (0..=u8::MAX).zip(names).filter_map(state).collect();
        states.sort_by_key(|&(place, _)| place);
        states.into_iter().map(|(_, state)| state).collect()
    }

    /// Makes it answer as the input that gave these did. Its actions are [remote](Actions::remote) ones.
    pub(crate) fn set_states(&mut self, states: &[ActionState]) {
        let held = |state: &ActionState| {
            // A key that was last seen so long ago has just this strength.
            let last_seen = self.now - TAP / (f64::from(state.strength.max(1)) / 255.0).sqrt();
            Held { until: Some(self.now), ..Held::until_released(stand_in(state.action), last_seen) }
        };
        self.held = states.iter().map(held).collect();
        self.pressed = states.iter().filter(|state| state.was_pressed).map(|state| stand_in(state.action)).collect();
    }
}
