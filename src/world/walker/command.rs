//! What a player asks for, and the stock keys for it.

use glam::Vec2;

use crate::input::{Actions, Input, Key};

/// What one player asks for in one step. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// To the right and ahead, each from -1 to 1.
    pub walk: Vec2,
    /// Up, from -1 to 1, while flying or swimming.
    pub rise: f32,
    /// To the right and up, each from -1 to 1, as keys turn.
    pub turn: Vec2,
    /// Degrees to the right and up, as a mouse turns.
    pub look: Vec2,
    /// Whether to go faster.
    pub runs: bool,
    /// Whether to start a jump.
    pub jumps: bool,
    /// Whether to take off or to land. A player who flies goes through anything.
    pub toggles_flight: bool,
    /// Whether to pick up the rigid body that is [within reach](super::Walker::within_reach), or to put down the one in hand.
    pub grabs: bool,
    /// Whether to throw the one in hand.
    pub throws: bool,
    /// Whether the jump key is known to be up, which cuts a platformer's jump short.
    pub(crate) ends_jump: bool,
    /// Whether it comes from keys whose releases are not reported.
    pub(crate) guesses_releases: bool,
}

impl Command {
    /// The stock keys, for [`Game::actions`](crate::Game::actions).
    pub fn actions() -> Actions {
        Self::keys().fold(Actions::new(), |actions, (action, key)| actions.with(action, key))
    }

    pub(in crate::world) fn keys() -> impl Iterator<Item = (&'static str, Key)> {
        let letters = [
            ("ahead", 'w'),
            ("back", 's'),
            ("left", 'a'),
            ("right", 'd'),
            ("jump", ' '),
            ("sink", 'c'),
            ("fly", 'f'),
            ("turn left", 'j'),
            ("turn right", 'l'),
            ("look up", 'i'),
            ("look down", 'k'),
        ];
        let others = [
            ("ahead", Key::Up),
            ("back", Key::Down),
            ("turn left", Key::Left),
            ("turn right", Key::Right),
            ("look up", Key::PageUp),
            ("look down", Key::PageDown),
            ("run", Key::Shift),
        ];
        letters.map(|(action, letter)| (action, Key::Char(letter))).into_iter().chain(others)
    }

    /// What [those keys](Self::actions) and the mouse ask for. If you add the actions `use` and `fire`, they grab and throw.
    pub fn from_input(input: &Input) -> Self {
        Self {
            walk: Vec2::new(input.axis("left", "right"), input.axis("back", "ahead")),
            rise: input.axis("sink", "jump"),
            turn: Vec2::new(input.axis("turn left", "turn right"), input.axis("look down", "look up")),
            look: input.look() * Vec2::new(1.0, -1.0),
            runs: input.is_held("run"),
            jumps: input.was_pressed("jump"),
            toggles_flight: input.was_pressed("fly"),
            ..Self::of_hands(input)
        }
    }

    pub(in crate::world) fn of_hands(input: &Input) -> Self {
        let [grabs, throws] = ["use", "fire"].map(|action| input.has_action(action) && input.was_pressed(action));
        Self { grabs, throws, ..Self::default() }
    }

    /// No command moves anyone faster than the keys could.
    pub(in crate::world) fn clamped(self) -> Self {
        let finite = |vector: Vec2| if vector.is_finite() { vector } else { Vec2::ZERO };
        let axes = |vector: Vec2| finite(vector).clamp(Vec2::NEG_ONE, Vec2::ONE);
        Self {
            walk: axes(self.walk),
            rise: axes(Vec2::splat(self.rise)).x,
            turn: axes(self.turn),
            look: finite(self.look),
            ..self
        }
    }
}
