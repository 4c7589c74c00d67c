//! What a guest needs to get in: an address and a secret.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::str::FromStr;

use data_encoding::BASE32_NOPAD;

use super::error::NetError;

/// 128 random bits, written as 26 letters and digits.
#[derive(Clone, Copy, Eq)]
pub(crate) struct Secret([u8; 16]);

impl Secret {
    pub(super) fn random() -> Self {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("the system has random numbers");
        Self(bytes)
    }

    pub fn parse(text: &str) -> Option<Self> {
        BASE32_NOPAD.decode(text.to_ascii_uppercase().as_bytes()).ok()?.try_into().ok().map(Self)
    }

    /// Noise takes a key of 32 bytes, which it hashes before use.
    pub(super) fn key(self) -> [u8; 32] {
        std::array::from_fn(|index| self.0[index % 16])
    }
}

/// As one number, so that the time does not tell how many bytes were right.
impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        u128::from_ne_bytes(self.0) ^ u128::from_ne_bytes(other.0) == 0
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&BASE32_NOPAD.encode(&self.0).to_ascii_lowercase())
    }
}

/// Where a [`Server`](super::Server) is, and its secret. As text it is `HOST:PORT/SECRET`.
///
/// Only the secret is checked, so behind a router that forwards a port, put the router's address in its place.
#[derive(Clone, PartialEq, Eq)]
pub struct Invitation {
    host: String,
    port: u16,
    pub(crate) secret: Secret,
}

impl Invitation {
    pub(super) fn new(bound: SocketAddr, secret: Secret) -> Self {
        Self { host: reachable(bound.ip()).to_string(), port: bound.port(), secret }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn is_loopback(&self) -> bool {
        self.host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    pub(super) fn address(&self) -> String {
        format!("{}:{}", self.host, self.port)
    }

    /// A name may stand for both kinds of address, and most hosts listen on IPv4.
    pub(super) fn resolve(&self) -> Result<SocketAddr, NetError> {
        let found = (&*self.host, self.port).to_socket_addrs();
        let first =
            found.and_then(|all| all.min_by_key(SocketAddr::is_ipv6).ok_or(std::io::ErrorKind::NotFound.into()));
        first.map_err(|error| NetError::Address(self.address(), error))
    }
}

/// The address that others can use for a socket which is bound to `ip`.
pub(crate) fn reachable(ip: IpAddr) -> IpAddr {
    let (elsewhere, loopback): (IpAddr, IpAddr) = match ip {
        _ if !ip.is_unspecified() => return ip,
        IpAddr::V4(_) => (Ipv4Addr::new(192, 0, 2, 1).into(), Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(_) => (Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 1).into(), Ipv6Addr::LOCALHOST.into()),
    };
    // This sends nothing. It only has the system pick the address that it would send from.
    let routed =
        UdpSocket::bind((ip, 0)).and_then(|socket| socket.connect((elsewhere, 9)).and_then(|()| socket.local_addr()));
    routed.map_or(loopback, |address| address.ip())
}

/// An IPv6 address has no brackets, which a shell would take for a pattern.
impl fmt::Display for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.address(), self.secret)
    }
}

/// It leaves out the secret.
impl fmt::Debug for Invitation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Invitation({})", self.address())
    }
}

impl FromStr for Invitation {
    type Err = NetError;

    fn from_str(text: &str) -> Result<Self, NetError> {
        let fault = NetError::Invitation;
        let (address, secret) = text.trim().rsplit_once('/').ok_or(fault("expected HOST:PORT/SECRET"))?;
        let (host, port) = address.rsplit_once(':').ok_or(fault("it has no port; expected HOST:PORT/SECRET"))?;
        let host = host.trim_start_matches('[').trim_end_matches(']');
        if host.is_empty() || !host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".:-_%".contains(&byte)) {
            return Err(fault("it does not start with a name or an address"));
        }
        Ok(Self {
            host: host.to_owned(),
            port: port.parse().ok().filter(|&port| port > 0).ok_or(fault("its port is not from 1 to 65535"))?,
            secret: Secret::parse(secret).ok_or(fault("its secret is cut short or mistyped"))?,
        })
    }
}
