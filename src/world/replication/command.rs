//! A command as it is sent. No value of it is absurd, and the guest predicts with just what the host will get.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::world::walker::TURNING;
use crate::world::{Command, STEP_SECONDS};

const LOOK_UNITS_A_DEGREE: f32 = 64.0;

const RUNS: u8 = 1;
const ENDS_JUMP: u8 = 2;
const GUESSES_RELEASES: u8 = 4;
const JUMPS: u8 = 8;
const TOGGLES_FLIGHT: u8 = 16;
const GRABS: u8 = 32;
const THROWS: u8 = 64;
/// Those that are of a key's going down.
const PRESSES: u8 = JUMPS | TOGGLES_FLIGHT | GRABS | THROWS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PackedCommand {
    walk: [i8; 2],
    rise: i8,
    turn: [i8; 2],
    look: [i16; 2],
    flags: u8,
}

fn pack_look(degrees: Vec2) -> [i16; 2] {
    degrees.to_array().map(|degrees| (degrees * LOOK_UNITS_A_DEGREE).round() as i16)
}

impl From<Command> for PackedCommand {
    fn from(command: Command) -> Self {
        let axis = |axis: f32| (axis * 127.0).round() as i8;
        let Command { runs, ends_jump, guesses_releases, jumps, toggles_flight, grabs, throws, .. } = command;
        let flags = [runs, ends_jump, guesses_releases, jumps, toggles_flight, grabs, throws];
        Self {
            walk: command.walk.to_array().map(axis),
            rise: axis(command.rise),
            turn: command.turn.to_array().map(axis),
            look: pack_look(command.look),
            flags: (0..).zip(flags).map(|(bit, is_set)| u8::from(is_set) << bit).sum(),
        }
    }
}

impl From<PackedCommand> for Command {
    fn from(packed: PackedCommand) -> Self {
        let (axis, has) = (|axis: i8| f32::from(axis) / 127.0, |flag: u8| packed.flags & flag != 0);
        Self {
            walk: packed.walk.map(axis).into(),
            rise: axis(packed.rise),
            turn: packed.turn.map(axis).into(),
            look: Vec2::from(packed.look.map(f32::from)) / LOOK_UNITS_A_DEGREE,
            runs: has(RUNS),
            jumps: has(JUMPS),
            toggles_flight: has(TOGGLES_FLIGHT),
            grabs: has(GRABS),
            throws: has(THROWS),
            ends_jump: has(ENDS_JUMP),
            guesses_releases: has(GUESSES_RELEASES),
        }
    }
}

impl PackedCommand {
    /// A guess at the next one, which is late. It does not turn, or the guest's aim would be corrected.
    pub fn continued(self) -> Self {
        Self { turn: [0; 2], look: [0; 2], flags: self.flags & !PRESSES, ..self }
    }

    /// With the turning and the presses of an `earlier` one, which gets no step of its own.
    pub fn merged_with(self, earlier: Self) -> Self {
        let (own, other) = (Command::from(self), Command::from(earlier));
        let look = pack_look(own.look + other.look + other.turn * TURNING * STEP_SECONDS);
        Self { look, flags: self.flags | earlier.flags & PRESSES, ..self }
    }
}
