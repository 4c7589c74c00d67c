//! `glyphray host` and `join`.

mod ssh;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use tempfile::TempDir;

use crate::session::{RED, Session, command, count};
use crate::{GLYPHRAY, ROOM};

struct Host {
    child: Child,
    /// It has the level, and is the data folder too.
    folder: TempDir,
    invitation: String,
    /// The port, and the user at the address.
    ssh: Option<(String, String)>,
}

fn room() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("room.toml"), ROOM)
        .and(std::fs::write(folder.path().join("diary.txt"), "private"))
        .unwrap();
    folder
}

fn glyphray(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(GLYPHRAY);
    command.args(arguments.split(' ')).current_dir(folder).env("XDG_DATA_HOME", folder).env("HOME", folder);
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

fn complaint(output: &Output) -> String {
    assert!(!output.status.success());
    String::from_utf8_lossy(&output.stderr).into_owned()
}

impl Host {
    fn start(folder: TempDir, arguments: &str) -> Self {
        let mut child = glyphray(folder.path(), &format!("host {arguments}")).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let invitation = lines.next().unwrap().strip_prefix("glyphray join ").unwrap().to_owned();
        let ssh = arguments.contains("--ssh").then(|| {
            let line = lines.next().unwrap();
            let (port, user) = line.strip_prefix("ssh -p ").unwrap().split_once(' ').unwrap();
            (port.to_owned(), user.to_owned())
        });
        Self { child, folder, invitation, ssh }
    }

    fn join(&self, name: &str) -> Session {
        let mut join =
            command(GLYPHRAY, &format!("join {} --name {name} --glyphs half --colors true", self.invitation));
        join.env("XDG_DATA_HOME", self.folder.path().join("guest"));
        Session::of(join)
    }

    fn end(&mut self) {
        assert!(Command::new("kill").arg(self.child.id().to_string()).status().unwrap().success());
        self.child.wait().unwrap();
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.child.kill().and(self.child.wait());
    }
}

#[test]
fn a_guest_gets_the_level_and_nothing_beside_it_plays_and_hears_the_host_end() {
    let mut host = Host::start(room(), "room.toml --headless --players 2");
    let (mut ada, mut bo) = (host.join("ada"), host.join("bo"));
    for session in [&mut ada, &mut bo] {
        session.until("the red wall", |screen| count(screen, RED) > 500 && screen.contents().contains("t: chat"));
    }
    ada.type_in("thello\r");
    bo.says("ada: hello");
    let third = glyphray(host.folder.path(), &format!("join {}", host.invitation)).output().unwrap();
    assert!(complaint(&third).contains("the game is full"));

    let pack = host.folder.path().join("guest/glyphray/packs").read_dir().unwrap().next().unwrap().unwrap().path();
    let pack = String::from_utf8_lossy(&std::fs::read(pack).unwrap()).into_owned();
    assert!(pack.contains("room.toml") && !pack.contains("diary"));
    ada.types("q", "Leave the game?");
    ada.type_in("\x03");
    ada.ends_cleanly();
    bo.says("ada has left");
    host.end();
    bo.says("the host has ended the game");
}

#[test]
fn a_headless_host_needs_no_adapter_and_each_failure_to_join_is_plain() {
    let mut host = Host::start(room(), "arena --headless --adapter there-is-none");
    let (address, secret) = host.invitation.split_once('/').unwrap();
    let join =
        |invitation: &str| glyphray(host.folder.path(), &format!("join {invitation} --colors none")).output().unwrap();
    assert!(String::from_utf8_lossy(&join(&host.invitation).stdout).contains("Rivet"));
    assert!(complaint(&join(&format!("{address}/{}", "a".repeat(26)))).contains("secret is wrong"));
    assert!(complaint(&join(&format!("{address}/{}", &secret[..20]))).contains("cut short"));
    let silent = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    assert!(complaint(&join(&format!("{}/{secret}", silent.local_addr().unwrap()))).contains("there is no answer"));
    for (arguments, wanted) in [
        (format!("arena --listen {address}"), "--listen 127.0.0.1"),
        ("snake".to_owned(), "arena, lighthouse and pong"),
        ("arena --record x".to_owned(), "cannot be recorded"),
    ] {
        assert!(
            complaint(&glyphray(host.folder.path(), &format!("host {arguments}")).output().unwrap()).contains(wanted)
        );
    }
    host.end();
}

#[test]
fn the_hosts_own_player_plays_and_finds_the_invitation_in_the_menu() {
    let mut session = Session::of(command(GLYPHRAY, "host room.toml --glyphs half --colors true"));
    session.until("the red wall", |screen| count(screen, RED) > 500);
    assert!(session.sent().starts_with("glyphray join 127.0.0.1:"));
    session.types("\x1b", "glyphray join 127.0.0.1:");
    session.type_in("\x03");
    session.until("the first screen", |screen| !screen.alternate_screen());
    assert!(session.child.wait().unwrap().success());
}
