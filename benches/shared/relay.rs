//! A bad link between two real sockets on loopback. It is also a forwarded port: each side sees only the relay's address.

use std::net::{SocketAddr, UdpSocket};

/// What happens to each datagram, each way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    /// Seconds, and up to so many more, which reorders datagrams.
    pub delay: f64,
    pub jitter: f64,
    /// The shares that are dropped, and that come twice.
    pub loss: f64,
    pub repeats: f64,
}

pub struct Relay {
    pub conditions: Conditions,
    /// Every datagram that the client has sent, and that the server has.
    pub seen: [Vec<Vec<u8>>; 2],
    /// The client talks to the first, and the second to the server.
    pub sockets: [UdpSocket; 2],
    client: Option<SocketAddr>,
    server: SocketAddr,
    /// When each is due, and which socket it leaves by.
    delayed: Vec<(f64, usize, Vec<u8>)>,
    random: u64,
}

impl Relay {
    /// Also gives the invitation that leads through it.
    pub fn to(invitation: &str, conditions: Conditions, seed: u64) -> (Self, String) {
        let (server, secret) = invitation.split_once('/').unwrap();
        let sockets = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
        sockets.iter().for_each(|socket| socket.set_nonblocking(true).unwrap());
        let through = format!("{}/{secret}", sockets[0].local_addr().unwrap());
        let (seen, client, delayed) = Default::default();
        (Self { conditions, seen, sockets, client, server: server.parse().unwrap(), delayed, random: seed }, through)
    }

    /// From 0 to 1, by a linear congruential generator.
    fn random(&mut self) -> f64 {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Takes in what has come, and passes on what is due.
    pub fn pump(&mut self, now: f64) {
        let (mut datagram, Conditions { delay, jitter, loss, repeats }) = ([0; 2048], self.conditions);
        for side in 0..2 {
            while let Ok((length, from)) = self.sockets[side].recv_from(&mut datagram) {
                self.client = if side == 0 { Some(from) } else { self.client };
                self.seen[side].push(datagram[..length].to_vec());
                let copies = if self.random() < loss { 0 } else { 1 + u8::from(self.random() < repeats) };
                for _ in 0..copies {
                    let due = now + delay + jitter * self.random();
                    self.delayed.push((due, 1 - side, datagram[..length].to_vec()));
                }
            }
        }
        self.delayed.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, side, datagram) in self.delayed.extract_if(.., |(due, ..)| *due <= now) {
            let _ = self.sockets[side].send_to(&datagram, self.client.filter(|_| side == 0).unwrap_or(self.server));
        }
    }
}
