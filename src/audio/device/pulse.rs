//! PulseAudio's native protocol, which PipeWire speaks too. It needs no library of the system's.

use std::error::Error;
use std::io::{self, BufReader, ErrorKind, Read};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{env, fs};

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{
    self, AuthParams, AuthReply, ChannelMap, Command, CommandReply, CreatePlaybackStreamReply, PlaybackStreamParams,
    Prop, Props, ProtocolError, SampleFormat, SampleSpec, SetClientNameReply,
};

use crate::audio::output::{Output, SAMPLE_RATE};

const FRAME_BYTES: u32 = 4;
const MILLISECOND_BYTES: u32 = SAMPLE_RATE / 1000 * FRAME_BYTES;
/// Left to itself, the server would buffer two seconds.
const LATENCY_BYTES: u32 = 50 * MILLISECOND_BYTES;
/// The server refuses a block of much more.
const MOST_AT_ONCE: u32 = 250 * MILLISECOND_BYTES;
const LONGEST_MESSAGE: u64 = 1 << 16;
/// A server that says nothing for this long has hung.
const PATIENCE: Duration = Duration::from_secs(3);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub(super) struct Stream {
    server: Server,
    channel: u32,
    /// The bytes that the server has asked for and not had.
    owed: u32,
    output: Arc<Mutex<Output>>,
}

impl Stream {
    pub fn open(output: &Arc<Mutex<Output>>) -> Result<Self> {
        let mut server = Server::connect()?;
        let parameters = PlaybackStreamParams {
            sample_spec: SampleSpec { format: SampleFormat::S16Le, channels: 2, sample_rate: SAMPLE_RATE },
            channel_map: ChannelMap::stereo(),
            buffer_attr: BufferAttr {
                target_length: LATENCY_BYTES,
                minimum_request_length: 10 * MILLISECOND_BYTES,
                ..BufferAttr::default()
            },
            flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
            props: named(Prop::MediaName),
            ..PlaybackStreamParams::default()
        };
        let created: CreatePlaybackStreamReply = server.ask(&Command::CreatePlaybackStream(parameters))?;
        Ok(Self { server, channel: created.channel, owed: created.requested_bytes, output: output.clone() })
    }

    pub fn play_while(mut self, is_wanted: impl Fn() -> bool) -> Result<()> {
        while is_wanted() {
            if self.owed >= FRAME_BYTES {
                let frames = self.owed.min(MOST_AT_ONCE) / FRAME_BYTES;
                let block = self.output.lock().unwrap_or_else(PoisonError::into_inner).take_pcm(frames as usize);
                protocol::write_memblock(self.server.socket.get_mut(), self.channel, &block, 0).map_err(explain)?;
                self.owed -= frames * FRAME_BYTES;
                continue;
            }
            // A notice that we cannot parse is not one that we need.
            match protocol::read_command_message(&mut &self.server.receive()?[..], self.server.version) {
                Ok((_, Command::Request(request))) => self.owed = self.owed.saturating_add(request.length),
                Ok((_, Command::PlaybackStreamKilled(_))) => return Err("the sound server ended the stream".into()),
                _ => {}
            }
        }
        Ok(())
    }
}

struct Server {
    socket: BufReader<UnixStream>,
    version: u16,
}

impl Server {
    fn connect() -> Result<Self> {
        let path = socket_path()?;
        let socket = UnixStream::connect(&path)
            .map_err(|error| format!("no PulseAudio or PipeWire server is at {}: {error}", path.display()))?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        let mut server = Self { socket: BufReader::new(socket), version: protocol::MAX_VERSION };

        // The server wants a cookie of this length even from its own user, whom it lets in with any.
        let mut cookie = pulseaudio::cookie_path_from_env().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        cookie.resize(256, 0);
        let auth = AuthParams { version: server.version, supports_shm: false, supports_memfd: false, cookie };
        server.version = server.ask::<AuthReply>(&Command::Auth(auth))?.version.min(server.version);
        server.ask::<SetClientNameReply>(&Command::SetClientName(named(Prop::ApplicationName)))?;
        Ok(server)
    }

    fn ask<R: CommandReply>(&mut self, command: &Command) -> Result<R> {
        protocol::write_command_message(self.socket.get_mut(), 0, command, self.version).map_err(explain)?;
        Ok(protocol::read_reply_message(&mut &self.receive()?[..], self.version).map_err(explain)?.1)
    }

    /// One whole message. The crate's parsers may leave the end of one unread, and would then lose their place.
    fn receive(&mut self) -> Result<Vec<u8>> {
        let mut message = vec![0; protocol::DESCRIPTOR_SIZE];
        self.socket.read_exact(&mut message).map_err(explain_io)?;
        let length = protocol::read_descriptor(&mut &message[..])?.length.into();
        if length > LONGEST_MESSAGE {
            return Err("the sound server makes no sense".into());
        }
        self.socket.by_ref().take(length).read_to_end(&mut message).map_err(explain_io)?;
        Ok(message)
    }
}

/// Where `PULSE_SERVER` is set, no other server is tried.
fn socket_path() -> Result<PathBuf> {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    if let Some(servers) = variable("PULSE_SERVER") {
        // An address may start with the name of its machine, in braces.
        let addresses = servers.split_whitespace().filter_map(|server| server.rsplit('}').next());
        let mut paths = addresses.map(|address| address.trim_start_matches("unix:"));
        return Ok(paths
            .find(|path| path.starts_with('/'))
            .ok_or("PULSE_SERVER names no socket on this machine")?
            .into());
    }
    let folder = variable("PULSE_RUNTIME_PATH").or_else(|| Some(variable("XDG_RUNTIME_DIR")? + "/pulse"));
    Ok(PathBuf::from(folder.ok_or("this session has no PulseAudio or PipeWire server")?).join("native"))
}

fn named(key: Prop) -> Props {
    let mut props = Props::new();
    props.set(key, c"glyphray");
    props
}

fn explain(error: ProtocolError) -> String {
    if let ProtocolError::Io(error) = error { explain_io(error) } else { format!("the sound server refused: {error}") }
}

fn explain_io(error: io::Error) -> String {
    match error.kind() {
        ErrorKind::WouldBlock | ErrorKind::TimedOut => "the sound server does not answer".to_owned(),
        _ => "the sound server has gone".to_owned(),
    }
}
