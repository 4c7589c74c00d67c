//! How a terminal's link is shared among frames.

use std::time::Duration;

/// On a slow link, frames come less often to be better, but no less often than this.
const LONGEST_PERIOD: Duration = Duration::from_millis(60);
/// Bytes a cell: a frame with fewer is a poor one, and few frames need more.
const POOR: f64 = 1.5;
const PLENTY: f64 = 8.0;
/// After so many frames in a row with nothing to send, every cell has settled.
pub(super) const QUIET_FRAMES: u32 = 5;

/// The time from this frame to the next, and its budget unless it needs none. `rate` is in bytes a second.
pub(super) fn share_of_link(rate: f64, cells: u32, last_bytes: usize, interval: Duration) -> (Duration, Option<u32>) {
    let cells = f64::from(cells);
    let wanted = Duration::from_secs_f64(POOR * cells / rate).min(LONGEST_PERIOD);
    let period = interval * wanted.div_duration_f32(interval).round().max(1.0) as u32;
    let budget = rate * period.as_secs_f64();
    // Sharing out a budget is work, which a fast link is spared.
    let is_ample = budget >= PLENTY * cells || budget >= (2.0 * last_bytes as f64).max(PLENTY / 2.0 * cells);
    (period, (!is_ample).then_some(budget as u32))
}
