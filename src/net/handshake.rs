//! The two datagrams that start a connection: Noise's `NNpsk0` pattern, keyed by the invitation's secret.
//!
//! Each connection gets keys of its own, so one guest cannot read another's traffic. A hello is padded to be longer than
//! any reply, so a forged sender's address gains nothing.

use snow::{Builder, HandshakeState, StatelessTransportState};

use super::error::{NetError, text_of};
use super::invitation::Secret;

/// The first byte of a datagram.
pub(super) const HELLO: u8 = 1;
pub(super) const ANSWER: u8 = 2;
pub(super) const REFUSAL: u8 = 3;
pub(super) const DATA: u8 = 4;

/// Every version starts a hello with this and its number, and sends the same refusal, so that any two can tell that they differ.
const MAGIC: &[u8] = b"\x01glyphray";
const VERSION: u8 = 1;
const HEADER: usize = MAGIC.len() + 1;
/// A refusal cannot be encrypted. It repeats so many of the hello's random bytes, which only those on its way have seen.
const ECHO: usize = 8;

const PATTERN: &str = "Noise_NNpsk0_25519_ChaChaPoly_SHA256";
/// An ephemeral key and an authentication tag.
const NOISE_OVERHEAD: usize = 32 + 16;
const PADDED: usize = 256;
pub(super) const LONGEST_PROTOCOL: usize = 200;

/// The first byte of an answer's payload.
const ACCEPTED: u8 = 0;
const FULL: u8 = 1;
const OTHER_PROTOCOL: u8 = 2;

fn start(secret: Secret, is_initiator: bool) -> HandshakeState {
    let key = secret.key();
    let build = || {
        let builder = Builder::new(PATTERN.parse()?).prologue(MAGIC)?.psk(0, &key)?;
        if is_initiator { builder.build_initiator() } else { builder.build_responder() }
    };
    build().expect("the pattern's algorithms are compiled in")
}

fn write(state: &mut HandshakeState, header: &[u8], payload: &[u8]) -> Option<Vec<u8>> {
    let mut message = [0; PADDED + NOISE_OVERHEAD];
    let length = state.write_message(payload, &mut message).ok()?;
    Some([header, &message[..length]].concat())
}

/// The client's side.
pub(super) struct Initiator {
    state: HandshakeState,
    pub hello: Vec<u8>,
    protocol: String,
}

impl Initiator {
    pub fn new(secret: Secret, protocol: &str) -> Self {
        let (mut state, mut payload) = (start(secret, true), [&[protocol.len() as u8], protocol.as_bytes()].concat());
        payload.resize(PADDED, 0);
        let hello = write(&mut state, &[MAGIC, &[VERSION]].concat(), &payload).expect("the system has random numbers");
        Self { state, hello, protocol: protocol.to_owned() }
    }

    /// What the host has decided, if this is its answer.
    pub fn read_answer(&mut self, datagram: &[u8]) -> Option<Result<(), NetError>> {
        let mut payload = [0; PADDED];
        let length = self.state.read_message(datagram.strip_prefix(&[ANSWER])?, &mut payload).ok()?;
        Some(match &payload[..length] {
            [ACCEPTED] => Ok(()),
            [FULL] => Err(NetError::Full),
            [OTHER_PROTOCOL, name @ ..] => Err(NetError::Version { host: text_of(name), own: self.protocol.clone() }),
            _ => Err(NetError::Protocol),
        })
    }

    /// Why the host could not read the hello, if this says so.
    pub fn read_refusal(&self, datagram: &[u8]) -> Option<NetError> {
        let [REFUSAL, version, echo @ ..] = datagram else { return None };
        let name = |version| format!("version {version} of glyphray's transport");
        (*echo == self.hello[HEADER..][..ECHO]).then(|| match *version {
            VERSION => NetError::WrongSecret,
            other => NetError::Version { host: name(other), own: name(VERSION) },
        })
    }

    pub fn into_keys(self) -> StatelessTransportState {
        self.state.into_stateless_transport_mode().expect("the answer has been read")
    }
}

/// The server's reply to a datagram, if it is a hello; and the keys, if it is accepted.
pub(super) fn respond(
    datagram: &[u8],
    secret: Secret,
    protocol: &str,
    is_full: bool,
) -> Option<(Vec<u8>, Option<StatelessTransportState>)> {
    let (&version, message) = datagram.strip_prefix(MAGIC)?.split_first()?;
    let refusal = [&[REFUSAL, VERSION], message.get(..ECHO)?].concat();
    if version != VERSION {
        return Some((refusal, None));
    }
    if message.len() != PADDED + NOISE_OVERHEAD {
        return None;
    }
    // The secret is checked before any costly arithmetic on the curve.
    let (mut state, mut payload) = (start(secret, false), [0; PADDED]);
    if state.read_message(message, &mut payload).is_err() {
        return Some((refusal, None));
    }
    let verdict = match () {
        () if payload[1..][..usize::from(payload[0])] != *protocol.as_bytes() => {
            [&[OTHER_PROTOCOL], protocol.as_bytes()].concat()
        }
        () if is_full => vec![FULL],
        () => vec![ACCEPTED],
    };
    let answer = write(&mut state, &[ANSWER], &verdict)?;
    Some((answer, state.into_stateless_transport_mode().ok().filter(|_| verdict == [ACCEPTED])))
}
