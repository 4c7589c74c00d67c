//! Asking the terminal without taking over its screen, for a command that only prints.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::time::{Duration, Instant};

use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcgetpgrp, tcsetattr};

use super::bandwidth::BandwidthEstimator;
use super::decoder::{Decoded, Decoder};
use super::detect::can_be_asked;
use super::probe::Probe;
use super::threads::wait_for_input;

/// An answer that came later would land in the shell. The second is for SSH.
const PATIENCE: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

impl Probe {
    /// Adds the answers of standard output, if that is a terminal which can be asked.
    pub(crate) fn inquire(&mut self) -> io::Result<()> {
        // A job in the background would be stopped for it.
        if !io::stdout().is_terminal() || !can_be_asked() || tcgetpgrp(io::stdout())? != rustix::process::getpgrp() {
            return Ok(());
        }
        let mut device = File::options().read(true).write(true).open("/dev/tty")?;
        let usual = tcgetattr(&device)?;
        let mut quiet = usual.clone();
        quiet.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
        tcsetattr(&device, OptionalActions::Now, &quiet)?;
        let outcome = self.converse(&mut device);
        tcsetattr(&device, OptionalActions::Now, &usual)?;
        outcome
    }

    fn converse(&mut self, device: &mut File) -> io::Result<()> {
        // What has been typed ahead is the shell's.
        if wait_for_input(device, Duration::ZERO)? {
            return Ok(());
        }
        device.write_all(self.questions(true).as_bytes())?;
        let (start, patience) = (Instant::now(), PATIENCE[usize::from(std::env::var_os("SSH_TTY").is_some())]);
        let (mut decoder, mut estimator, mut byte) = (Decoder::default(), BandwidthEstimator::new(), [0]);
        while !self.is_answered()
            && start.elapsed() < patience
            && wait_for_input(device, patience.saturating_sub(start.elapsed()))?
        {
            device.read_exact(&mut byte)?;
            for decoded in decoder.feed(&byte) {
                if let Decoded::Reply(reply) = decoded {
                    self.take(reply, start.elapsed().as_secs_f64(), &mut estimator);
                }
            }
        }
        Ok(())
    }
}
