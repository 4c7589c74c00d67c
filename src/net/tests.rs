//! Real sockets on loopback, by a clock of the test's own.

use std::net::UdpSocket;

use proptest::prelude::*;

use super::channels::{Channels, decode_any};
use super::delta::{diff, patch};
use super::*;
use crate::relay::{Conditions, Relay};

const BAD: Conditions = Conditions { delay: 0.15, jitter: 0.05, loss: 0.2, repeats: 0.1 };

struct Pair {
    server: Server,
    client: Client,
    relay: Relay,
    now: f64,
    /// What each has been given, the server's first.
    messages: [Vec<(Channel, Vec<u8>)>; 2],
    events: Vec<String>,
    error: Option<NetError>,
}

impl Pair {
    fn with(most_peers: usize, protocol: &str, conditions: Conditions, edit: impl Fn(String) -> String) -> Self {
        let server = Server::bind("127.0.0.1:0", "test 1", most_peers).unwrap();
        let (relay, invitation) = Relay::to(&server.invitation().to_string(), conditions, 1);
        let client = Client::connect(&edit(invitation).parse().unwrap(), protocol).unwrap();
        Self { server, client, relay, now: 0.0, messages: Default::default(), events: Vec::new(), error: None }
    }

    fn connected(conditions: Conditions) -> (Self, PeerId) {
        let mut pair = Self::with(1, "test 1", conditions, |invitation| invitation);
        pair.run(2.0);
        let peer = pair.server.peers().next().expect("it has connected");
        (pair, peer)
    }

    fn step(&mut self) {
        self.now += 1.0 / 60.0;
        self.server.receive(self.now, |_, event| match event {
            PeerEvent::Message(channel, bytes) => self.messages[0].push((channel, bytes.to_vec())),
            other => self.events.push(format!("{other:?}")),
        });
        self.server.flush();
        self.relay.pump(self.now);
        let outcome = self.client.receive(self.now, |channel, bytes| self.messages[1].push((channel, bytes.to_vec())));
        self.error = self.error.take().or(outcome.err());
        self.client.flush();
        self.relay.pump(self.now);
    }

    fn run(&mut self, seconds: f64) {
        (0..(seconds * 60.0) as u32).for_each(|_| self.step());
    }
}

fn noise(length: usize, seed: usize) -> Vec<u8> {
    (0..length).map(|index| xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed as u64) as u8).collect()
}

#[test]
fn reliable_messages_of_any_size_come_once_and_in_order_over_a_bad_link() {
    let (mut pair, peer) = Pair::connected(BAD);
    let sizes = [0, 1, 40, 1099, 1100, 1101, 2200, 5000];
    let size = |index: usize| if index == 100 { 1 << 20 } else { sizes[index % sizes.len()] };
    let sent: Vec<_> = (0..300).map(|index| (Channel::Reliable, noise(size(index), index))).collect();
    for (channel, message) in &sent {
        pair.server.send(peer, *channel, message).and(pair.client.send(*channel, message)).unwrap();
        pair.step();
    }
    pair.run(30.0);
    assert!(pair.messages.iter().all(|messages| *messages == sent), "{:?}", pair.messages.each_ref().map(Vec::len));
    let stats = pair.server.stats(peer).unwrap();
    assert!((0.3..0.5).contains(&stats.round_trip) && stats.backlog == 0, "{stats:?}");
}

#[test]
fn unreliable_messages_come_whole_and_at_most_once() {
    let (mut pair, peer) = Pair::connected(BAD);
    let sent: Vec<_> = (0..400).map(|index| noise([20, 3000][index % 2], index)).collect();
    for message in &sent {
        pair.server.send(peer, Channel::Unreliable, message).unwrap();
        pair.step();
    }
    assert!((0.1..0.35).contains(&pair.server.stats(peer).unwrap().loss));
    pair.run(1.0);
    let order: Vec<_> =
        pair.messages[1].iter().map(|(_, it)| sent.iter().position(|sent| sent == it).unwrap()).collect();
    assert!(!order.is_sorted() && std::collections::BTreeSet::from_iter(&order).len() == order.len());
    // Four fifths of the short ones, and the cube of that of the long.
    assert!((230..300).contains(&order.len()), "{}", order.len());
}

#[test]
fn deltas_give_ever_newer_states_for_a_fraction_of_the_bytes() {
    let (mut pair, peer) = Pair::connected(BAD);
    let (mut state, mut states) = (noise(4000, 0), Vec::new());
    for step in 0..600_usize {
        state[step * 7 % 4000] ^= 1;
        state[..8].copy_from_slice(&step.to_le_bytes());
        pair.server.broadcast(Channel::Delta, |_, bytes| bytes.extend(&state)).unwrap();
        states.push(state.clone());
        pair.step();
    }
    let order: Vec<_> =
        pair.messages[1].iter().map(|(_, it)| states.iter().position(|sent| sent == it).unwrap()).collect();
    assert!(order.is_sorted_by(|a, b| a < b) && order.len() > 300, "{}", order.len());
    assert!(pair.server.stats(peer).unwrap().bytes_sent < 600 * 4000 / 8);
}

#[test]
fn each_way_of_failing_to_connect_has_its_own_message_within_five_seconds() {
    let other_secret = |invitation: String| format!("{}/{}", invitation.split_once('/').unwrap().0, "a".repeat(26));
    for (mut pair, wanted) in [
        (Pair::with(1, "test 2", BAD, |it| it), "it runs test 1, and this is test 2"),
        (Pair::with(1, "test 1", BAD, other_secret), "secret is wrong"),
        (Pair::with(0, "test 1", BAD, |it| it), "the game is full"),
        (Pair::with(1, "test 1", Conditions { loss: 1.0, ..BAD }, |it| it), "no answer from 127.0.0.1"),
    ] {
        pair.run(4.9);
        assert!(pair.error.as_ref().is_some_and(|it| it.to_string().contains(wanted)), "{wanted}: {:?}", pair.error);
        assert_eq!(pair.events, [""; 0]);
    }
}

#[test]
fn both_sides_notice_silence_and_each_hears_the_other_leave() {
    let (mut pair, _) = Pair::connected(BAD);
    pair.run(20.0);
    assert!(pair.error.is_none());
    pair.relay.conditions.loss = 1.0;
    pair.run(4.9);
    assert!(matches!(pair.error, Some(NetError::TimedOut)) && pair.events[1].contains("stopped answering"));

    let (mut pair, peer) = Pair::connected(BAD);
    pair.server.disconnect(peer, "go \x1b[2Jaway");
    pair.run(0.5);
    assert_eq!(pair.error.unwrap().to_string(), "go ?[2Jaway");

    let (mut pair, _) = Pair::connected(Conditions::default());
    pair.client = Client::connect(&pair.server.invitation(), "test 1").unwrap();
    pair.relay.pump(pair.now);
    pair.run(0.2);
    assert_eq!(pair.events, ["Connected", "Disconnected(the other side has closed the connection)", "Connected"]);
}

#[test]
fn a_game_that_is_held_up_is_still_heard_from() {
    let (mut pair, _) = Pair::connected(Conditions::default());
    let before = pair.relay.seen.each_ref().map(Vec::len);
    for _ in 0..1000 {
        pair.relay.pump(pair.now);
        if (0..2).all(|side| pair.relay.seen[side].len() > before[side]) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("no heartbeat came");
}

#[test]
fn replayed_cut_and_changed_datagrams_do_nothing_and_get_no_longer_reply() {
    let (mut pair, _) = Pair::connected(Conditions::default());
    for channel in [Channel::Reliable, Channel::Unreliable, Channel::Delta] {
        pair.client.send(channel, b"plain words").unwrap();
    }
    pair.run(0.2);
    let (genuine, stranger) = (pair.relay.seen[0].clone(), UdpSocket::bind("127.0.0.1:0").unwrap());
    assert!(!genuine.concat().windows(5).any(|bytes| bytes == b"plain"));
    stranger.connect(pair.server.invitation().address()).and(stranger.set_nonblocking(true)).unwrap();
    let mut replies = 0;
    for (seed, datagram) in genuine.iter().take(2).chain(genuine.iter().rev().take(14)).enumerate() {
        let cut = (0..=datagram.len()).rev().step_by(7).map(|length| datagram[..length].to_vec());
        let changed =
            (0..datagram.len()).step_by(3).map(|at| [&datagram[..at], &[!datagram[at]], &datagram[at + 1..]].concat());
        for forged in cut.chain(changed).chain([noise(seed * 100, seed)]) {
            pair.relay.sockets[1].send_to(&forged, pair.server.invitation().address()).unwrap();
            stranger.send(&forged).unwrap();
            pair.step();
            let mut reply = [0; 2048];
            let lengths: Vec<_> = std::iter::from_fn(|| stranger.recv(&mut reply).ok()).collect();
            assert!(lengths.iter().sum::<usize>() <= forged.len());
            replies += lengths.len();
        }
    }
    assert!(replies > 0 && pair.error.is_none());
    assert_eq!((pair.messages[0].len(), &pair.events[..]), (3, &["Connected".to_owned()][..]));
}

#[test]
fn a_guest_gets_in_and_is_heard_during_a_flood() {
    let mut pair = Pair::with(1, "test 1", Conditions::default(), |it| it);
    let (stranger, wrong) =
        (UdpSocket::bind("127.0.0.1:0").unwrap(), handshake::Initiator::new(invitation::Secret::random(), ""));
    pair.client.send(Channel::Reliable, b"here").unwrap();
    for step in 0..120 {
        pair.step();
        for datagram in (0..100).map(|index| if index % 2 == 0 { wrong.hello.clone() } else { noise(index, step) }) {
            stranger.send_to(&datagram, pair.server.invitation().address()).unwrap();
        }
    }
    assert_eq!(pair.messages[0], [(Channel::Reliable, b"here".to_vec())]);
}

#[test]
fn messages_past_the_limits_are_refused() {
    let mut channels = Channels::new();
    assert!(matches!(channels.send(Channel::Delta, &vec![1; 65_537]), Err(NetError::TooLong(65_536))));
    assert!(matches!(channels.send(Channel::Reliable, &vec![1; (16 << 20) + 1]), Err(NetError::TooLong(_))));
    let outcomes: Vec<_> = (0..4).map(|_| channels.send(Channel::Reliable, &vec![1; 16 << 20])).collect();
    assert!(matches!(outcomes[..], [Ok(()), Ok(()), Ok(()), Err(NetError::Backlog)]));
    // A slice whose index is beyond its count, at which renet would panic.
    assert!(channels.receive(&[&[3, 0, 0, 0, 9, 2, 0x44, 0xb0][..], &[0; 1200]].concat(), &mut |_, _| ()).is_err());
}

#[test]
fn an_invitation_is_read_back_and_its_faults_are_named() {
    let secret = "abcdefghijklmnopqrstuvwxya";
    for (text, shown) in [("example.org:7", "example.org:7"), ("[::1]:7", "::1:7"), (" ::1:7", "::1:7")] {
        let invitation: Invitation = format!("{text}/{}\r\n", secret.to_uppercase()).parse().unwrap();
        assert_eq!(invitation.to_string(), format!("{shown}/{secret}"));
    }
    for (text, wanted) in [
        ("a:1", "expected HOST"),
        ("a/b", "no port"),
        ("a:0/b", "port is not"),
        ("a:1/abc", "cut short"),
        ("\x1b:1/a", "start with"),
    ] {
        assert!(text.parse::<Invitation>().unwrap_err().to_string().contains(wanted), "{text}");
    }
}

/// Small numbers make likely headers.
fn likely_bytes(longest: usize) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop_oneof![6 => 0..5_u8, 1 => any::<u8>()], 0..longest)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_patch_undoes_a_diff_and_any_other_stays_in_its_limit(old in likely_bytes(60), new in likely_bytes(60)) {
        let mut delta = Vec::new();
        diff(&old, &new, &mut delta);
        prop_assert_eq!(patch(&old, &delta, 60), Some(new.clone()));
        prop_assert!(patch(&old, &new, 30).is_none_or(|patched| patched.len() <= 30));
    }

    #[test]
    fn no_packet_panics_and_no_fragment_grows(packets in prop::collection::vec(likely_bytes(24), 0..30)) {
        decode_any(packets.iter().map(Vec::as_slice));
        for fragment in packets {
            let (packet, mut longest) = ([&[1, 0, 0, 0, 1, fragment.len() as u8], &fragment[..]].concat(), 0);
            let _ = Channels::new().receive(&packet, &mut |_, message| longest = message.len());
            prop_assert!(longest <= 65_536);
        }
    }
}
