//! How a guest gets the game.

use std::path::Path;

use glyphray::app::games::HostedPong;
use glyphray::app::hosting::Download;
use glyphray::app::multiplayer::{Lobby, Offer, PROTOCOL};
use glyphray::net::{Channel, Client, PeerEvent, Server};

use super::relay::Relay;
use super::*;

/// Gives the pack, and the bytes that came.
fn fetch(pack: &[u8], cache: &Path) -> (Vec<u8>, usize) {
    let mut lobby = Lobby::new(
        Box::new(HostedPong::new(1)),
        Server::bind("127.0.0.1:0", PROTOCOL, 1).unwrap(),
        Some(pack.to_vec()),
        1,
    );
    let (mut relay, invitation) = Relay::to(&lobby.invitation().to_string(), BAD, 1);
    let (mut download, mut now) =
        (Download::new(Client::connect(&invitation.parse().unwrap(), PROTOCOL).unwrap(), Some(cache.to_owned())), 0.0);
    while !download.poll(now).unwrap() {
        now += 1.0 / 60.0;
        relay.pump(now);
        lobby.step(now);
    }
    (download.pack, relay.seen[1].iter().map(Vec::len).sum())
}

#[test]
fn a_pack_comes_whole_over_a_bad_link_and_is_kept_unless_the_copy_is_damaged() {
    let (pack, cache) =
        (Vec::from_iter((0..600_000_u32).map(|index| (index * 7 % 251) as u8)), tempfile::tempdir().unwrap());
    let (first, second) = (fetch(&pack, cache.path()), fetch(&pack, cache.path()));
    assert!(first.0 == pack && second.0 == pack && first.1 > pack.len() && second.1 < 5000);
    std::fs::write(cache.path().read_dir().unwrap().next().unwrap().unwrap().path(), &pack[1..]).unwrap();
    assert!(fetch(&pack, cache.path()).0 == pack);
}

#[test]
fn a_pack_that_is_too_large_is_not_what_was_offered_or_never_comes_is_refused() {
    let large = Offer::Pack { sha256: [0; 32], bytes: (256 << 20) + 1 };
    let cases: [(_, &[u8], _); 4] = [
        (large, b"", "over the limit of 256 MiB"),
        (Offer::of_pack(b"good"), b"evil", "does not match its hash"),
        (Offer::of_pack(b"good"), b"good and more", "does not match its hash"),
        (Offer::of_pack(b"good"), b"go", "has stopped sending"),
    ];
    for (offer, sent, wanted) in cases {
        let (mut server, cache) = (Server::bind("127.0.0.1:0", PROTOCOL, 1).unwrap(), tempfile::tempdir().unwrap());
        let mut download =
            Download::new(Client::connect(&server.invitation(), PROTOCOL).unwrap(), Some(cache.path().to_owned()));
        let error = (0..2000).map(|step| f64::from(step) / 60.0).find_map(|now| {
            let mut new = None;
            server.receive(now, |peer, event| new = new.or(matches!(event, PeerEvent::Connected).then_some(peer)));
            for (peer, message) in
                new.into_iter().flat_map(|peer| [(peer, postcard::to_stdvec(&offer).unwrap()), (peer, sent.to_vec())])
            {
                server.send(peer, Channel::Reliable, &message).unwrap();
            }
            server.flush();
            download.poll(now).err()
        });
        assert!(error.as_ref().is_some_and(|error| error.contains(wanted)), "{error:?}");
        assert_eq!(cache.path().read_dir().unwrap().count(), 0);
    }
}
