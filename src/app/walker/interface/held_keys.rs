//! Tells a new press from a key that is still down, so that a key from play chooses nothing in a window.

use crate::input::{Control, Event};

/// Where releases are not reported: the longest wait for a key's first repeat, and for each one after.
const FIRST_REPEAT: f64 = 0.7;
const NEXT_REPEAT: f64 = 0.12;

#[derive(Clone, Copy, PartialEq)]
pub enum Press {
    New,
    Repeat,
    /// The key went down before the window opened.
    FromPlay,
}

struct Held {
    control: Control,
    is_from_play: bool,
    /// When it is taken to have come up, if nothing says so.
    until: f64,
}

#[derive(Default)]
pub struct HeldKeys {
    held: Vec<Held>,
    are_releases_reported: bool,
}

impl HeldKeys {
    /// Whether a repeat can be told from a second tap.
    pub fn is_sure(&self) -> bool {
        self.are_releases_reported
    }

    /// Follows every event. Any but a key counts as new.
    pub fn take(&mut self, event: Event, now: f64, is_in_play: bool) -> Press {
        self.held.retain(|held| self.are_releases_reported || now < held.until);
        match event {
            Event::ReleasesAreReported => self.are_releases_reported = true,
            Event::FocusLost => self.held.clear(),
            Event::KeyUp(key) => {
                self.are_releases_reported = true;
                self.held.retain(|held| held.control != key.into());
            }
            Event::Key(key, _) => match self.held.iter_mut().find(|held| held.control == key.into()) {
                Some(held) => {
                    (held.until, held.is_from_play) = (now + NEXT_REPEAT, held.is_from_play || is_in_play);
                    return if held.is_from_play { Press::FromPlay } else { Press::Repeat };
                }
                // In a window, a second tap must not be taken for a first repeat.
                None => {
                    let until = now + if is_in_play { FIRST_REPEAT } else { NEXT_REPEAT };
                    self.held.push(Held { control: key.into(), is_from_play: is_in_play, until });
                }
            },
            _ => {}
        }
        Press::New
    }
}
