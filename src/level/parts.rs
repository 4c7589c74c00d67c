//! A level, taken apart for a world.
