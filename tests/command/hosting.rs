//! `glyphray host` and `join`, and guests who have only OpenSSH's client.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use tempfile::TempDir;
use vt100::Color;

use crate::session::{RED, Session, command, count};
use crate::{GLYPHRAY, ROOM};

const BLUE: Color = Color::Rgb(0, 0, 255);
const SSH: &str = "-F none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR -o BatchMode=yes -o IdentityAgent=none";

struct Host {
    child: Child,
    /// It has the level, and is the data folder too.
    folder: TempDir,
    /// The last word of each line on standard output, and the line's port.
    invitation: String,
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

    /// In `arguments`, `HOST` stands for the secret and the address.
    fn ssh_arguments(&self, arguments: &str) -> String {
        let (port, user) = self.ssh.as_ref().unwrap();
        format!("{SSH} -p {port} {}", arguments.replace("HOST", user))
    }

    fn ssh(&self, arguments: &str) -> Session {
        Session::of(command("ssh", &self.ssh_arguments(arguments)))
    }

    fn ssh_output(&self, arguments: &str) -> Output {
        Command::new("ssh").args(self.ssh_arguments(arguments).split(' ')).stdin(Stdio::null()).output().unwrap()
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
    ada.type_in("\x1b[B\r");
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

#[test]
fn a_guest_by_ssh_plays_resizes_saves_nothing_and_is_not_held_up_by_one_who_does_not_read() {
    let mut host = Host::start(room(), "room.toml --headless --ssh 127.0.0.1:0");
    let (mut stuck, mut ada) = (host.ssh("bo+HOST"), host.ssh("ada+HOST"));
    stuck.until("the red wall", |screen| count(screen, RED) > 500);
    stuck.resize(2000, 2000);
    stuck.type_in(&"l".repeat(2000));
    ada.until("the red wall", |screen| count(screen, RED) > 500);
    ada.resize(100, 30);
    ada.until("a wider wall", |screen| count(screen, RED) > 80 * 24 * 2 / 3 && screen.contents().lines().count() == 30);
    while count(ada.emulator.screen(), BLUE) < 1000 {
        ada.type_in("l");
        ada.skim(std::time::Duration::from_millis(30), "never");
    }
    ada.types("\x1b[15~", "is not saved");
    let key = host.folder.path().join("glyphray/ssh_host_ed25519_key");
    assert_eq!(key.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(key.parent().unwrap().read_dir().unwrap().count(), 1);

    let kept = std::fs::read(&key).unwrap();
    host.end();
    ada.says("the host has ended the game");
    assert!(!ada.emulator.screen().alternate_screen() && !ada.emulator.screen().hide_cursor());
    let again = Host::start(std::mem::replace(&mut host.folder, room()), "pong --headless --ssh 127.0.0.1:0 --public");
    assert_eq!(std::fs::read(&key).unwrap(), kept);
    let mut anyone = again.ssh("anyone@HOST");
    anyone.says("against the computer");
    anyone.type_in("q");
    anyone.ends_cleanly();
}

#[test]
fn ssh_takes_the_secret_or_a_listed_key_and_gives_nothing_but_the_game() {
    let folder = room();
    let keys = ["listed", "other"].map(|name| folder.path().join(name).display().to_string());
    for (key, kind) in keys.iter().zip(["ecdsa", "ed25519"]) {
        assert!(Command::new("ssh-keygen").args(["-q", "-t", kind, "-N", "", "-f", key]).status().unwrap().success());
    }
    let host = Host::start(folder, "room.toml --headless --ssh 127.0.0.1:0 --authorized-keys listed.pub");
    host.ssh(&format!("-i {} ada@127.0.0.1", keys[0])).says("t: chat");
    let (touched, target) = (host.folder.path().join("touched"), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    for (arguments, wanted) in [
        (format!("-i {} ada@127.0.0.1", keys[1]), "Permission denied"),
        (format!("-i {} {}@127.0.0.1", keys[1], "a".repeat(26)), "Permission denied"),
        (format!("HOST touch {}", touched.display()), "runs no command"),
        ("-T HOST".to_owned(), "needs a terminal"),
        ("-s HOST sftp".to_owned(), "subsystem request failed"),
        (format!("-W {} HOST", target.local_addr().unwrap()), "forwarding failed"),
        (
            format!("-N -o ExitOnForwardFailure=yes -R 127.0.0.1:0:{} HOST", target.local_addr().unwrap()),
            "forwarding failed",
        ),
    ] {
        let said = complaint(&host.ssh_output(&arguments));
        assert!(said.contains(wanted), "{arguments}: {said}");
    }
    target.set_nonblocking(true).unwrap();
    assert!(!touched.exists() && target.accept().is_err());

    let fails = |arguments: &str| {
        complaint(&glyphray(host.folder.path(), &format!("host pong --ssh 127.0.0.1:0{arguments}")).output().unwrap())
    };
    assert!(fails(" --authorized-keys listed").contains("listed:1: expected a public key"));
    std::fs::set_permissions(
        host.folder.path().join("glyphray/ssh_host_ed25519_key"),
        PermissionsExt::from_mode(0o644),
    )
    .unwrap();
    assert!(fails("").contains("chmod 600"));
}
