//! A guest's intents, until their steps come: a jitter buffer.
//!
//! The host takes exactly one in each step. So however many a guest sends, they move no faster than anyone else.

use std::collections::VecDeque;

use crate::app::walker::protocol::{Intent, Intents, MOST_INTENTS};
use crate::input::ActionState;

const MOST_WAITING: usize = 24;
const MOST_ACTIONS: usize = 32;
/// While intents are late, the last goes on for so many steps. Then the player stops.
const LONGEST_GUESS: u32 = 15;
/// If the queue has not run low in so many steps, it is longer than the link needs.
const PERIOD: u32 = 90;

struct Waiting {
    number: u32,
    /// The tick that was on the guest's screen.
    seen: u32,
    intent: Intent,
}

#[derive(Default)]
pub(super) struct IntentQueue {
    waiting: VecDeque<Waiting>,
    /// The numbers of the next intent to come, and of the next to be carried out.
    pub received: u32,
    pub applied: u32,
    last: Intent,
    seen: u32,
    late_for: u32,
    /// The steps of this period so far, and the fewest that have been left over in one.
    period: (u32, usize),
}

impl IntentQueue {
    pub fn add(&mut self, intents: &Intents) {
        let all = intents.runs.iter().flat_map(|(count, intent)| std::iter::repeat_n(intent, usize::from(*count)));
        let all: Vec<_> = all.take(MOST_INTENTS).collect();
        let ages = (0..all.len() as u32).rev();
        for ((number, intent), age) in (intents.first..u32::MAX).zip(all).zip(ages) {
            if number >= self.received {
                let actions = intent.actions.iter().copied().take(MOST_ACTIONS).collect();
                let intent = Intent { command: intent.command, actions };
                self.waiting.push_back(Waiting { number, seen: intents.seen.saturating_sub(age), intent });
                self.received = number + 1;
            }
        }
        self.shorten(self.waiting.len().saturating_sub(MOST_WAITING));
    }

    /// The oldest lose their steps. Their turning and their presses are kept.
    fn shorten(&mut self, by: usize) {
        for _ in 0..by {
            let (Some(oldest), Some(next)) = (self.waiting.pop_front(), self.waiting.front_mut()) else { return };
            next.intent.command = next.intent.command.merged_with(oldest.intent.command);
            let actions = &mut next.intent.actions;
            for pressed in oldest.intent.actions.into_iter().filter(|state| state.was_pressed) {
                match actions.iter().position(|state| state.action == pressed.action) {
                    Some(held) => actions[held].was_pressed = true,
                    None => actions.insert(0, pressed),
                }
            }
            actions.truncate(MOST_ACTIONS);
        }
    }

    /// What to do in this step, and the tick that the guest saw.
    pub fn take(&mut self) -> (&Intent, u32) {
        if let Some(Waiting { number, seen, intent }) = self.waiting.pop_front() {
            (self.applied, self.seen, self.last, self.late_for) = (number + 1, seen, intent, 0);
        } else if self.late_for < LONGEST_GUESS {
            self.last.command = self.last.command.continued();
            self.last.actions.iter_mut().for_each(|state| *state = ActionState { was_pressed: false, ..*state });
            (self.seen, self.late_for) = (self.seen.saturating_add(1), self.late_for + 1);
        } else {
            self.last = Intent::default();
        }
        let spare = if self.period.0 == 0 { self.waiting.len() } else { self.period.1.min(self.waiting.len()) };
        self.period = ((self.period.0 + 1) % PERIOD, spare);
        if self.period.0 == 0 {
            self.shorten(spare.saturating_sub(1));
        }
        (&self.last, self.seen)
    }
}
