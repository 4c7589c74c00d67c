//! The protocol's side, on russh: logging in, and one channel that carries a terminal's bytes.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{Arc, Weak, mpsc};
use std::time::{Duration, Instant};

use russh::keys::PublicKey;
use russh::server::{
    Auth, ChannelOpenHandle, Config, Handler, Msg, PublicKeyOffer, Session, VerifiedPublicKey, start_stream,
};
use russh::{Channel, ChannelId, ChannelMsg, ChannelReadHalf, ChannelWriteHalf, MethodKind, Pty, SshId};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{Receiver, Sender, UnboundedReceiver, UnboundedSender, channel, unbounded_channel};
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::access::{Access, name_in};
use super::host_key::HostKey;
use crate::output::TERMINAL_VARIABLES;

/// Of connections that are not yet playing, from one address and in all. One more ends the oldest.
const MOST_WAITING: [usize; 2] = [32, 128];
/// Long enough to check a fingerprint and to type a key's passphrase.
const LOGIN_TIME: Duration = Duration::from_secs(60);
/// For the last words to get through, to a guest who may have stopped reading.
const LAST_WORDS: Duration = Duration::from_secs(2);
/// Input is passed on in pieces of this size, and so many wait. A guest who sends more is slowed down.
const PIECE: usize = 256;
const MOST_PIECES: usize = 32;
const LONGEST_VALUE: usize = 100;
const ONLY_A_GAME: &str = "This is a game of glyphray. It has no shell, and runs no command: give ssh none.";
const NO_TERMINAL: &str = "This is a game of glyphray, which needs a terminal: run ssh in one, or give it -tt.";

pub(super) enum Input {
    Bytes(Vec<u8>, Instant),
    /// Columns, rows, and pixels across and down.
    Resize([u32; 4]),
    /// A frame of so many bytes has been handed on, which took so long.
    Written(usize, Duration),
}

pub(super) enum Output {
    Text(String),
    Frame(String),
    /// With `ssh`'s exit status.
    Close(u32),
}

/// A guest who has asked to play. To drop it ends their connection.
pub(super) struct Arrival {
    pub name: String,
    pub variables: BTreeMap<&'static str, String>,
    pub size: [u32; 4],
    pub input: Receiver<Input>,
    pub output: UnboundedSender<Output>,
}

fn config_with(key: HostKey) -> Config {
    let mut config = Config::default();
    (config.server_id, config.keys) = (SshId::Standard("SSH-2.0-glyphray".into()), vec![key.0]);
    // A client starts by trying no key at all, and may then have many to offer.
    (config.auth_rejection_time, config.max_auth_attempts) = (Duration::from_millis(100), 32);
    (config.methods, config.max_channels, config.window_size) = ([MethodKind::PublicKey][..].into(), 4, 64 << 10);
    (config.keepalive_interval, config.nodelay) = (Some(Duration::from_secs(10)), true);
    config
}

pub(super) async fn accept(
    listener: TcpListener,
    key: HostKey,
    access: Access,
    arrivals: mpsc::Sender<Arrival>,
    mut stop: oneshot::Receiver<()>,
) {
    let config = Arc::new(config_with(key));
    let (access, mut tasks, mut waiting) =
        (Arc::new(access), JoinSet::new(), Vec::<(IpAddr, Weak<()>, tokio::task::AbortHandle)>::new());
    loop {
        let (stream, from) = tokio::select! {
            _ = &mut stop => break,
            Some(_) = tasks.join_next() => continue,
            accepted = listener.accept() => match accepted {
                Ok((stream, from)) => (stream, from.ip()),
                // There may be no descriptors left for now.
                Err(_) => { sleep(Duration::from_millis(100)).await; continue }
            },
        };
        waiting.retain(|(_, is_waiting, _)| is_waiting.strong_count() > 0);
        let own: Vec<_> = (0..waiting.len()).filter(|&index| waiting[index].0 == from).collect();
        if own.len() >= MOST_WAITING[0] || waiting.len() >= MOST_WAITING[1] {
            waiting.remove(own.first().copied().unwrap_or(0)).2.abort();
        }
        let is_waiting = Arc::new(());
        let weak = Arc::downgrade(&is_waiting);
        waiting.push((
            from,
            weak,
            tasks.spawn(connect(config.clone(), stream, access.clone(), arrivals.clone(), is_waiting)),
        ));
    }
    waiting.iter().filter(|(_, is_waiting, _)| is_waiting.strong_count() > 0).for_each(|(.., task)| task.abort());
    let _ = timeout(LAST_WORDS, tasks.join_all()).await;
}

async fn connect(
    config: Arc<Config>,
    stream: TcpStream,
    access: Arc<Access>,
    arrivals: mpsc::Sender<Arrival>,
    is_waiting: Arc<()>,
) {
    let (opened, opening) = oneshot::channel();
    let session = async {
        stream.set_nodelay(true).ok()?;
        start_stream(config, stream, Login { access, name: String::new(), opened: Some(opened) })
            .await
            .ok()?
            .1
            .await
            .ok()
    };
    let play = async {
        let start = async {
            let (name, channel): (String, Channel<Msg>) = opening.await.ok()?;
            let (mut reader, writer) = channel.split();
            Some((name, read_requests(&mut reader).await?, reader, writer))
        };
        let (name, requests, reader, writer) = timeout(LOGIN_TIME, start).await.ok()??;
        match requests {
            Ok((variables, size)) => {
                drop(is_waiting);
                let ((to_game, input), (output, from_game)) = (channel(MOST_PIECES), unbounded_channel());
                arrivals.send(Arrival { name, variables, size, input, output }).ok()?;
                let abandoned = async { (to_game.closed().await, sleep(LAST_WORDS).await) };
                tokio::select! {
                    _ = read(reader, &to_game) => {}
                    _ = write(&writer, from_game, &to_game) => {}
                    _ = abandoned => return None,
                }
            }
            Err(reason) => _ = timeout(LAST_WORDS, refuse(&writer, reason)).await,
        }
        // The client hangs up once it has all that was sent.
        sleep(LAST_WORDS).await;
        Some(())
    };
    tokio::select! { _ = session => {} _ = play => {} }
}

/// The terminal's variables and its size, once a shell has been asked for; or else why there will be no game.
async fn read_requests(
    reader: &mut ChannelReadHalf,
) -> Option<Result<(BTreeMap<&'static str, String>, [u32; 4]), &'static str>> {
    let (mut variables, mut size) = (BTreeMap::new(), None);
    loop {
        let (name, value) = match reader.wait().await? {
            ChannelMsg::RequestPty { term, col_width, row_height, pix_width, pix_height, .. } => {
                size = Some([col_width, row_height, pix_width, pix_height]);
                ("TERM".to_owned(), term)
            }
            ChannelMsg::SetEnv { variable_name, variable_value, .. } => (variable_name, variable_value),
            ChannelMsg::RequestShell { .. } => return Some(size.map(|size| (variables, size)).ok_or(NO_TERMINAL)),
            ChannelMsg::Exec { .. } => return Some(Err(ONLY_A_GAME)),
            _ => continue,
        };
        let known = TERMINAL_VARIABLES.into_iter().find(|known| *known == name && value.len() <= LONGEST_VALUE);
        variables.extend(known.map(|name| (name, value)));
    }
}

async fn refuse(writer: &ChannelWriteHalf<Msg>, reason: &str) -> Option<()> {
    const STANDARD_ERROR: u32 = 1;
    writer.extended_data_bytes(STANDARD_ERROR, format!("{reason}\r\n")).await.ok()?;
    close(writer, 1).await
}

async fn close(writer: &ChannelWriteHalf<Msg>, status: u32) -> Option<()> {
    writer.exit_status(status).await.and(writer.eof().await).and(writer.close().await).ok()
}

/// Until the guest closes the channel.
async fn read(mut reader: ChannelReadHalf, to_game: &Sender<Input>) -> Option<()> {
    loop {
        match reader.wait().await? {
            ChannelMsg::Data { data } => {
                for piece in data.chunks(PIECE) {
                    let _ = to_game.send(Input::Bytes(piece.to_vec(), Instant::now())).await;
                }
            }
            ChannelMsg::WindowChange { col_width, row_height, pix_width, pix_height } => {
                let _ = to_game.send(Input::Resize([col_width, row_height, pix_width, pix_height])).await;
            }
            ChannelMsg::Close => return None,
            _ => {}
        }
    }
}

/// Until the game closes it.
async fn write(
    writer: &ChannelWriteHalf<Msg>,
    mut from_game: UnboundedReceiver<Output>,
    to_game: &Sender<Input>,
) -> Option<()> {
    loop {
        match from_game.recv().await? {
            Output::Text(text) => writer.data_bytes(text).await.ok()?,
            Output::Frame(text) => {
                let (bytes, start) = (text.len(), Instant::now());
                writer.data_bytes(text).await.ok()?;
                let _ = to_game.send(Input::Written(bytes, start.elapsed())).await;
            }
            Output::Close(status) => return close(writer, status).await,
        }
    }
}

/// All that is not answered here, russh refuses: forwarding of any kind, and passwords.
struct Login {
    access: Arc<Access>,
    name: String,
    /// There is one channel to a connection.
    opened: Option<oneshot::Sender<(String, Channel<Msg>)>>,
}

impl Login {
    fn verdict(&mut self, user: &str, key: Option<&PublicKey>) -> Result<Auth, russh::Error> {
        self.name = name_in(user);
        let is_admitted = self.access.admits_user(user) || key.is_some_and(|key| self.access.admits_key(key));
        let again =
            Auth::Reject { proceed_with_methods: Some([MethodKind::PublicKey][..].into()), partial_success: false };
        Ok(if is_admitted { Auth::Accept } else { again })
    }
}

impl Handler for Login {
    type Error = russh::Error;

    async fn auth_none(&mut self, user: &str) -> Result<Auth, Self::Error> {
        self.verdict(user, None)
    }

    async fn auth_publickey_offered(&mut self, user: &str, offer: PublicKeyOffer<'_>) -> Result<Auth, Self::Error> {
        self.verdict(user, Some(offer.public_key))
    }

    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> Result<Auth, Self::Error> {
        self.verdict(user, Some(key.public_key))
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Self::Error> {
        if let Some(opened) = self.opened.take() {
            reply.accept().await;
            let _ = opened.send((self.name.clone(), channel));
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        id: ChannelId,
        _: &str,
        _: u32,
        _: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_success(id)
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Result<(), Self::Error> {
        session.channel_success(id)
    }

    /// Nothing is run. The guest is told so.
    async fn exec_request(&mut self, id: ChannelId, _: &[u8], session: &mut Session) -> Result<(), Self::Error> {
        session.channel_success(id)
    }

    async fn subsystem_request(&mut self, id: ChannelId, _: &str, session: &mut Session) -> Result<(), Self::Error> {
        session.channel_failure(id)
    }

    async fn x11_request(
        &mut self,
        id: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_failure(id)
    }
}
