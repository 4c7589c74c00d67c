//! The sound of a game, mixed offline. It needs no GPU.

use std::io::{self, Write};

use crate::app::Result;
use crate::app::messages::report;
use crate::app::progress::Progress;
use crate::app::request::Request;
use crate::app::walker::WalkerGame;
use crate::audio::{Output, SAMPLE_RATE};
use crate::engine::{Engine, Screen, Step};

const FRAMES_A_STEP: u32 = SAMPLE_RATE / Step::RATE as u32;
const FRAME_BYTES: u32 = 4;
/// A WAV file counts its bytes in 32 bits.
const LONGEST_SECONDS: f64 = 6.0 * 3600.0;

pub struct Soundtrack {
    /// The seconds of a replay that are left after `--time`.
    pub replay_seconds: Option<f64>,
    engine: Engine<WalkerGame>,
    output: Output,
    start: f64,
}

impl Soundtrack {
    pub fn new(request: Request<'_>, screen: Screen) -> Result<Self> {
        let (start, replay) = (request.options.time, request.replay()?);
        let mut game = request.open_walker()?;
        let (output, engine) = (game.sounds.tap(), Engine::new(game, screen));
        let replay_seconds = replay.as_ref().map(|replay| replay.seconds() - start);
        let engine = if let Some(replay) = replay { engine.replaying(replay) } else { engine };
        Ok(Self { replay_seconds, engine, output, start })
    }

    /// Writes so many seconds as a WAV file, of 16-bit stereo.
    pub fn write(&mut self, out: &mut impl Write, seconds: f64, progress: &Progress) -> Result {
        if seconds > LONGEST_SECONDS {
            return Err("a .wav holds at most 6 hours".into());
        }
        let frames = (seconds * f64::from(SAMPLE_RATE)).round() as u32;
        write_header(out, frames)?;
        self.engine.tick([], self.start);
        for (step, done) in (1..).zip((0..frames).step_by(FRAMES_A_STEP as usize)) {
            self.engine.tick([], self.start + f64::from(step) / Step::RATE);
            out.write_all(&self.output.take_pcm(FRAMES_A_STEP.min(frames - done) as usize))?;
            progress.report("mixing", f64::from(done) / f64::from(frames))?;
        }
        if !self.engine.game().sounds.has_had_any() {
            report("warning", "the file is silent, since no level that was played has [sounds]");
        }
        Ok(())
    }
}

fn write_header(out: &mut impl Write, frames: u32) -> io::Result<()> {
    let (pcm, channels, bits, bytes) = (1_u16, 2_u16, 16_u16, frames * FRAME_BYTES);
    let fields: [&[u8]; 12] = [
        b"RIFF",
        &(36 + bytes).to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &pcm.to_le_bytes(),
        &channels.to_le_bytes(),
        &SAMPLE_RATE.to_le_bytes(),
        &(SAMPLE_RATE * FRAME_BYTES).to_le_bytes(),
        &(FRAME_BYTES as u16).to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &bytes.to_le_bytes(),
    ];
    out.write_all(&fields.concat())
}
