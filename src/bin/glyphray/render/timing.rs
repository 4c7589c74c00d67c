//! How many frames an export has, and the times that they show.

use glyphray::app::job::Job;
use glyphray::app::request::LONGEST_PLAY;

use super::target::Kind;
use crate::args::{Render, render_usage_error};

/// For what moves, and never comes round again.
const USUAL_SECONDS: f64 = 5.0;
const USUAL_TURN: f64 = 6.0;
/// A slower orbit is not waited for.
const LONGEST_TURN: f64 = 30.0;

/// Sets the job's pace and its turntable, and gives the number of frames.
pub fn plan(job: &mut Job<'_>, args: &Render, kind: &Kind) -> u32 {
    let (fps, orbit, period) = (args.options.fps(), job.orbit(), job.period());
    let turn = 360.0 / orbit.abs();
    let whole_loop = match period {
        _ if args.frames.is_some() => None,
        _ if args.turntable => {
            // The animation has to come round with the turn.
            let wanted =
                if args.options.camera.orbit.is_some() && orbit != 0.0 { turn.min(LONGEST_PLAY) } else { USUAL_TURN };
            Some(period.map_or(wanted, |period| (wanted / period).round().max(1.0) * period))
        }
        _ if kind.is_still() || job.replay_seconds.is_some() => None,
        _ if orbit != 0.0 => Some(turn).filter(|&turn| turn <= LONGEST_TURN),
        period => period,
    };
    let frames = match (args.frames, whole_loop.filter(|&seconds| seconds <= LONGEST_PLAY)) {
        (Some(frames), _) => frames,
        (None, Some(seconds)) => {
            // A loop is a whole number of frames, so each is a little longer or shorter than it is shown for.
            let frames = (seconds * fps).round().max(1.0);
            job.pace = frames / seconds;
            frames as u32
        }
        (None, None) if !args.turntable && (kind.is_still() || !job.moves()) => 1,
        (None, None) => usual_frames(job.replay_seconds, fps),
    };
    let direction = if orbit < 0.0 { -1.0 } else { 1.0 };
    if args.turntable && !job.turn_table(direction * 360.0 * job.pace / f64::from(frames)) {
        render_usage_error("--turntable is for a model or a level in three dimensions");
    }
    frames
}

/// All of a replay, or else a few seconds.
pub fn usual_frames(replay_seconds: Option<f64>, fps: f64) -> u32 {
    ((replay_seconds.unwrap_or(USUAL_SECONDS).min(LONGEST_PLAY) * fps).ceil() as u32).max(1)
}
