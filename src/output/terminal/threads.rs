//! The threads that read and write the terminal, so that a game never waits on it, and a reply is timed as it comes.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use termina::PlatformTerminal;

use super::bandwidth::WriteTiming;
use super::replies::Reply;
use crate::input::Event;
use crate::output::signals::QUIT_REQUESTS;

/// Bytes are written this many at a time, to see when the terminal stops taking them.
const CHUNK: usize = 1024;
/// A chunk that takes longer than this had to wait.
const UNHINDERED: Duration = Duration::from_millis(2);

pub(super) enum Message {
    Event(Event),
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix terminals are asked"))]
    Reply(Reply, Instant),
    /// A frame has been handed to the system.
    Written(WriteTiming),
    Failure(io::Error),
}

enum Job {
    Frame(String),
    /// With whom to tell once it is written.
    Control(String, Sender<()>),
}

pub(super) struct Writer(Sender<Job>);

impl Writer {
    pub fn start(messages: Sender<Message>) -> io::Result<Self> {
        let (jobs, queue) = channel();
        let mut out = unbuffered_stdout()?;
        std::thread::spawn(move || {
            for job in queue {
                let outcome = match job {
                    Job::Frame(text) => {
                        write(&mut out, &text).map(|written| drop(messages.send(Message::Written(written))))
                    }
                    Job::Control(text, done) => write(&mut out, &text).map(|_| _ = done.send(())),
                };
                outcome.unwrap_or_else(|error| drop(messages.send(Message::Failure(error))));
            }
        });
        Ok(Self(jobs))
    }

    pub fn send_frame(&self, text: String) {
        let _ = self.0.send(Job::Frame(text));
    }

    /// Waits until it is written, but no longer than `patience`: the terminal may have stopped reading for good.
    pub fn send_control(&self, text: &str, patience: Duration) {
        let (done, is_done) = channel();
        let _ = self.0.send(Job::Control(text.to_owned(), done));
        let _ = is_done.recv_timeout(patience);
    }
}

/// A handle of its own, so that a stuck write holds no lock that the program's exit needs.
#[cfg(unix)]
fn unbuffered_stdout() -> io::Result<std::fs::File> {
    Ok(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
fn unbuffered_stdout() -> io::Result<io::Stdout> {
    Ok(io::stdout())
}

fn write(out: &mut impl Write, text: &str) -> io::Result<WriteTiming> {
    let (start, mut first_wait, mut rest) = (Instant::now(), None, text);
    while !rest.is_empty() {
        let (before, (chunk, after)) = (Instant::now(), rest.split_at(rest.ceil_char_boundary(CHUNK)));
        out.write_all(chunk.as_bytes())?;
        out.flush()?;
        rest = after;
        first_wait = first_wait.or((before.elapsed() > UNHINDERED).then(|| (rest.len(), Instant::now())));
    }
    let (bytes_when_full, time_when_full) =
        first_wait.map_or((0, Duration::ZERO), |(bytes, since)| (bytes, since.elapsed()));
    Ok(WriteTiming { time: start.elapsed(), bytes_when_full, time_when_full })
}

/// It reads until it is dropped.
pub(super) struct Reader {
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Reader {
    pub fn start(device: &PlatformTerminal, messages: Sender<Message>) -> io::Result<Self> {
        let (mut read, is_stopped) = (source(device)?, Arc::new(AtomicBool::new(false)));
        let stop = is_stopped.clone();
        let thread = std::thread::spawn(move || {
            while !stop.load(Ordering::Relaxed) {
                if let Err(error) = read(&messages) {
                    return drop(messages.send(Message::Failure(error)));
                }
            }
        });
        Ok(Self { is_stopped, thread: Some(thread) })
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        drop(self.thread.take().map(JoinHandle::join));
    }
}

fn send(messages: &Sender<Message>, event: Event) {
    QUIT_REQUESTS.fetch_add(event.is_quit_key().into(), Ordering::Relaxed);
    let _ = messages.send(Message::Event(if event.is_quit_key() { Event::Quit } else { event }));
}

/// A function that passes on what comes within one pause.
#[cfg(unix)]
fn source(_: &PlatformTerminal) -> io::Result<impl FnMut(&Sender<Message>) -> io::Result<()> + use<>> {
    use std::io::{IsTerminal, Read};
    use std::os::fd::AsFd;

    use super::decoder::{Decoded, Decoder};
    use super::sequences::SHORT_PAUSE;

    let stdin = io::stdin();
    let mut input =
        if stdin.is_terminal() { stdin.as_fd().try_clone_to_owned()?.into() } else { std::fs::File::open("/dev/tty")? };
    let (mut decoder, mut bytes) = (Decoder::default(), [0; 4096]);
    let mut silence = Duration::ZERO;
    Ok(move |messages: &Sender<Message>| {
        let is_paused = match wait_for_input(&input, SHORT_PAUSE) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            has_come => !has_come?,
        };
        silence = if is_paused { silence + SHORT_PAUSE } else { Duration::ZERO };
        let decoded = match (!is_paused).then(|| input.read(&mut bytes)) {
            None => decoder.pause(silence),
            Some(Ok(0)) => return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the terminal is gone")),
            Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => Vec::new(),
            Some(length) => decoder.feed(&bytes[..length?]),
        };
        for decoded in decoded {
            match decoded {
                Decoded::Event(event) => send(messages, event),
                Decoded::Reply(reply) => _ = messages.send(Message::Reply(reply, Instant::now())),
            }
        }
        Ok(())
    })
}

/// Whether a read would now return at once.
#[cfg(all(unix, not(target_os = "macos")))]
pub(super) fn wait_for_input(input: &std::fs::File, timeout: Duration) -> io::Result<bool> {
    use rustix::event::{PollFd, PollFlags, poll};

    Ok(poll(&mut [PollFd::new(input, PollFlags::IN)], timeout.try_into().ok().as_ref())? > 0)
}

/// On macOS, `poll` does not work on `/dev/tty`. `select` does, but only for low descriptors.
#[cfg(target_os = "macos")]
pub(super) fn wait_for_input(input: &std::fs::File, timeout: Duration) -> io::Result<bool> {
    use std::os::fd::{AsFd, AsRawFd};

    use nix::sys::select::{FD_SETSIZE, FdSet, select};
    use nix::sys::time::{TimeVal, TimeValLike};

    if input.as_raw_fd() as usize >= FD_SETSIZE {
        return Err(io::Error::other("too many files are open to read the terminal"));
    }
    let (mut readable, mut timeout) = (FdSet::new(), TimeVal::microseconds(timeout.as_micros() as i64));
    readable.insert(input.as_fd());
    Ok(select(None, &mut readable, None, None, &mut timeout)? > 0)
}

/// termina reads the console as a stream of escape sequences, which has no key releases.
#[cfg(not(unix))]
fn source(device: &PlatformTerminal) -> io::Result<impl FnMut(&Sender<Message>) -> io::Result<()> + use<>> {
    let reader = termina::Terminal::event_reader(device);
    Ok(move |messages: &Sender<Message>| {
        if reader.poll(Some(Duration::from_millis(25)), |_| true)?
            && let Some(event) = super::events::translate(reader.read(|_| true)?)
        {
            send(messages, event);
        }
        Ok(())
    })
}
