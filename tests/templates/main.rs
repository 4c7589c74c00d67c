//! The games that `glyphray new` writes. A bot plays each to its end by the keys alone, and its recording is replayed.

mod bot;
mod dungeon;
mod platformer;
mod tools;
mod top_down;
mod tutorial;
