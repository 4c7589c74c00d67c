//! Guests who have only OpenSSH's client.

use std::os::unix::fs::PermissionsExt;

use vt100::Color;

use super::*;

const BLUE: Color = Color::Rgb(0, 0, 255);
const SSH: &str = "-F none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR -o BatchMode=yes -o IdentityAgent=none";

impl Host {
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
