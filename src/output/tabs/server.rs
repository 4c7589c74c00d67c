//! One page and one socket, on loopback, for whoever knows the token.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

use glam::{UVec2, Vec2};
use serde::Deserialize;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use crate::input::Event;

const LONGEST_REQUEST: usize = 1 << 16;
/// For a request to arrive, and for a page to take what it is sent.
const PATIENCE: Duration = Duration::from_secs(10);
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; \
    worker-src blob:; connect-src 'self'; frame-ancestors 'none'";

/// What the front tab says.
#[derive(Clone, Copy, Deserialize)]
pub(crate) enum PageMessage {
    /// The size of the page, in points. It comes first.
    Size(Vec2),
    /// Every tab has registered, or the user will not wait.
    Start,
    Shown,
    Event(Event),
}

/// Each has the number of its socket.
pub(super) enum SocketEvent {
    /// With the half to write to.
    Opened(u64, Box<WebSocket<TcpStream>>),
    Message(u64, PageMessage),
    Closed(u64),
}

pub(super) struct Server(Arc<Site>);

struct Site {
    address: SocketAddr,
    token: String,
    page: String,
    socket_events: Sender<SocketEvent>,
    sockets: AtomicU64,
    is_closed: AtomicBool,
}

impl Server {
    /// `count` is the wall's tabs and windows.
    pub fn start(count: UVec2, socket_events: Sender<SocketEvent>) -> io::Result<Self> {
        let (listener, mut secret) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, [0; 16]);
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let script =
            [include_str!("page/tab.js"), include_str!("page/roll.js"), include_str!("page/front.js")].concat();
        let site = Arc::new(Site {
            address: listener.local_addr()?,
            token: format!("{:032x}", u128::from_le_bytes(secret)),
            page: include_str!("page/index.html")
                .replace("$TABS", &count.x.to_string())
                .replace("$WINDOWS", &count.y.to_string())
                .replace("$SCRIPT", &script),
            socket_events,
            sockets: AtomicU64::new(0),
            is_closed: AtomicBool::new(false),
        });
        let server = Self(site.clone());
        thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !site.is_closed.load(Ordering::SeqCst)).flatten() {
                let site = site.clone();
                // A connection that fails, or that finds no thread, harms only itself.
                let _ = thread::Builder::new().spawn(move || site.serve(stream));
            }
        });
        Ok(server)
    }

    pub fn url(&self, window: u32, tab: u32) -> String {
        format!("http://{}/{}/?window={window}&tab={tab}", self.0.address, self.0.token)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.is_closed.store(true, Ordering::SeqCst);
        // Wakes the listener, which then stops.
        let _ = TcpStream::connect(self.0.address);
    }
}

/// Takes as long wherever they differ.
fn is_same_secret(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
}

impl Site {
    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let (mut head, mut piece) = (Vec::new(), [0; 4096]);
        while !head.ends_with(b"\r\n\r\n") && head.len() < LONGEST_REQUEST {
            match stream.read(&mut piece)? {
                0 => return Ok(()),
                length => head.extend(&piece[..length]),
            }
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let is_get = request.parse(&head).is_ok_and(|status| status.is_complete()) && request.method == Some("GET");
        let header = |name: &str| {
            request
                .headers
                .iter()
                .find(|header| header.name.eq_ignore_ascii_case(name))
                .and_then(|header| str::from_utf8(header.value).ok())
        };
        let (token, rest) = request.path.and_then(|path| path.strip_prefix('/')?.split_once('/')).unwrap_or_default();
        // Another site's name can be made to lead here, so the host is checked too.
        let is_ours = is_get && is_same_secret(token, &self.token) && header("Host") == Some(&self.address.to_string());
        let is_from_our_page = header("Origin") == Some(&format!("http://{}", self.address));

        match (rest, header("Sec-WebSocket-Key")) {
            ("socket", Some(key)) if is_ours && is_from_our_page => self.listen(stream, key),
            (_, None) if is_ours && (rest.is_empty() || rest.starts_with('?')) => respond(stream, "200 OK", &self.page),
            _ => respond(stream, "403 Forbidden", "This is not one of the URLs that glyphray gave.\n"),
        }
    }

    fn listen(&self, mut stream: TcpStream, key: &str) -> io::Result<()> {
        let accept = tungstenite::handshake::derive_accept_key(key.as_bytes());
        let upgrade = "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket";
        stream.write_all(format!("{upgrade}\r\nSec-WebSocket-Accept: {accept}\r\n\r\n").as_bytes())?;
        stream.set_read_timeout(None)?;
        stream.set_nodelay(true)?;

        let config =
            WebSocketConfig::default().max_message_size(Some(LONGEST_REQUEST)).max_frame_size(Some(LONGEST_REQUEST));
        let [writer, mut reader] =
            [stream.try_clone()?, stream].map(|half| WebSocket::from_raw_socket(half, Role::Server, Some(config)));
        let number = self.sockets.fetch_add(1, Ordering::SeqCst);
        let tell = |event| self.socket_events.send(event).map_err(|_| io::Error::other("the game is over"));
        tell(SocketEvent::Opened(number, Box::new(writer)))?;
        while let Ok(Message::Text(text)) = reader.read() {
            if let Ok(message) = serde_json::from_str(&text) {
                tell(SocketEvent::Message(number, message))?;
            }
        }
        tell(SocketEvent::Closed(number))
    }
}

fn respond(mut stream: TcpStream, status: &str, body: &str) -> io::Result<()> {
    let headers = format!(
        "Content-Type: text/html; charset=utf-8\r\nContent-Length: {}\r\nContent-Security-Policy: {POLICY}\r\n\
         Referrer-Policy: no-referrer\r\nCache-Control: no-store\r\nConnection: close",
        body.len()
    );
    stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())
}
