//! The wall of tabs: in real Chromium under Xvfb, and its server alone.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::GLYPHRAY;
use crate::desktop::Desktop;
use crate::inspector::Inspector;

const WINDOWS: u32 = 2;
const TABS: u32 = 4;
/// Whole pixels of the picture, at the scale of 2 that a software adapter gets here, or at a GPU's 1.
const MEASUREMENTS: &str = "first=48,pitch=120,step=40,icon=16,detail=8";

/// The pixels of a tab's icon, at the middles of its 8 x 8 squares.
const ICON: &str = "(async () => {
    const bytes = Uint8Array.from(atob(document.querySelector('link').href.split(',')[1]), (byte) => byte.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(32, 32).getContext('2d');
    context.drawImage(image, 0, 0);
    return Array.from({ length: 64 }, (_, at) => [...context.getImageData((at % 8) * 4 + 2, (at >> 3) * 4 + 2, 1, 1).data]);
})()";

fn front(inspector: &mut Inspector, script: &str) -> Value {
    inspector.ask(WINDOWS - 1, 0, script)
}

/// The frame's pixels at the middles of the squares of a tab's icon.
fn part_of_frame(inspector: &mut Inspector, window: u32, tab: u32) -> Value {
    let script = format!(
        "(() => {{ const canvas = document.querySelector('canvas'), scale = canvas.clientWidth / canvas.width;
        const at = (x, y) => [...canvas.getContext('2d').getImageData(x / scale, y / scale, 1, 1).data];
        return Array.from({{ length: 64 }}, (_, i) => at(49 + {tab} * 120 + (i % 8) * 2, 1 + {window} * 40 + (i >> 3) * 2)); }})()"
    );
    front(inspector, &script)
}

fn places() -> impl Iterator<Item = (u32, u32)> {
    (0..WINDOWS).flat_map(|window| (0..TABS).map(move |tab| (window, tab)))
}

fn until_icons_match(desktop: &mut Desktop, inspector: &mut Inspector) {
    desktop.until("each icon equal its part of the frame", |_| {
        places().all(|(window, tab)| {
            let icon = inspector.ask(window, tab, ICON);
            icon.is_array() && icon == part_of_frame(inspector, window, tab)
        })
    });
}

fn until_it_says(desktop: &mut Desktop, inspector: &mut Inspector, words: &str) {
    desktop.until(words, |_| {
        front(inspector, "document.body.innerText").as_str().is_some_and(|text| text.contains(words))
    });
}

#[test]
fn a_traced_view_that_rests_is_refined() {
    let mut desktop = Desktop::new([400, 300]);
    std::fs::write(desktop.folder.path().join("ball.toml"), crate::BALL).unwrap();
    let inspector = &mut Inspector::start(&mut desktop, &format!("ball.toml --lighting traced --tabs {WINDOWS}x2"));
    // With n samples, the ball's edge has at most n + 1 shades.
    let shades = "(({ width, height }, context) => new Set(new Uint32Array(context.getImageData(0, 0, width, height).data.buffer)).size)
        (document.querySelector('canvas'), document.querySelector('canvas').getContext('2d'))";
    desktop.until("over 17 shades", |_| front(inspector, shades).as_u64() > Some(17));
    desktop.act("key q");
    desktop.ends_well();
}

#[test]
fn pong_runs_from_the_page_into_the_icons() {
    let mut desktop = Desktop::new([800, 600]);
    let inspector = &mut Inspector::start(
        &mut desktop,
        &format!("play pong --tabs {WINDOWS}x{TABS} --measurements {MEASUREMENTS}"),
    );
    desktop.until("every tab registered", |_| {
        front(inspector, "document.querySelector('canvas').width > 1 && !note.textContent") == true
    });

    // A key takes the paddle up into the first column of icons.
    let paddle = json!([0x38, 0xd8, 0xf8, 255]);
    desktop.act("keydown Down");
    desktop.until("the player take over", |_| front(inspector, "document.body.innerText.includes('To play')") == false);
    desktop.until("no paddle in the first icon", |_| inspector.ask(0, 0, ICON)[63] != paddle);
    desktop.act("keyup Down keydown Up");
    desktop.until("the paddle in the first icon", |_| inspector.ask(0, 0, ICON)[63] == paddle);
    desktop.act("keyup Up key p");
    until_it_says(&mut desktop, inspector, "Paused");
    until_icons_match(&mut desktop, inspector);

    // A key that does nothing brings a frame, and it makes no icon.
    let count = "window.made = 0; new MutationObserver(() => made++).observe(document.head, { subtree: true, attributes: true }); 0";
    places().for_each(|(window, tab)| assert_eq!(inspector.ask(window, tab, count), 0));
    front(
        inspector,
        "window.drawn = 0; { const draw = Front.prototype.draw; Front.prototype.draw = function () { drawn++; draw.call(this) } }",
    );
    desktop.until("more frames", |desktop| {
        desktop.act("key x");
        front(inspector, "drawn").as_u64() > Some(12)
    });
    places().for_each(|(window, tab)| assert_eq!(inspector.ask(window, tab, "made"), 0));

    // Any tab may be reloaded, even the front one.
    for (window, tab) in [(0, 0), (WINDOWS - 1, 0)] {
        inspector.ask(window, tab, "location.reload()");
        desktop.until("a new page", |_| inspector.ask(window, tab, "typeof made + typeof icon") == "undefinedobject");
        until_it_says(&mut desktop, inspector, "Paused");
        until_icons_match(&mut desktop, inspector);
    }

    desktop.act("key F2 Up");
    until_it_says(&mut desktop, inspector, "chrome=57");
    until_icons_match(&mut desktop, inspector);
    desktop.act("key F2 q");
    desktop.ends_well();
    let mut left = std::fs::read_dir(&desktop.folder).unwrap().flatten();
    assert!(!left.any(|entry| entry.file_name().to_string_lossy().starts_with("glyphray-")));
}

/// The status of the answer to a request.
fn status(address: &str, path: &str, headers: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), [0; 12]);
    write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\n").unwrap();
    stream.read_exact(&mut answer).unwrap();
    String::from_utf8_lossy(&answer[9..]).into_owned()
}

#[test]
fn with_no_browser_it_prints_urls_and_serves_only_those_who_have_one() {
    let mut command = Command::new(GLYPHRAY);
    command.args(["play", "snake", "--tabs", "2x3"]).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines: Vec<_> = BufReader::new(child.stdout.take().unwrap()).lines().take(2).map(Result::unwrap).collect();
    let parts: Vec<_> = lines[1].split(' ').nth(2).unwrap().split('/').collect();
    let ["http:", "", address, token, "?window=1&tab=2"] = parts[..] else { panic!("{lines:?}") };
    assert!(address.starts_with("127.0.0.1:") && token.len() == 32);

    let (host, origin, wrong) =
        (format!("Host: {address}\r\n"), format!("Origin: http://{address}\r\n"), "0".repeat(32));
    let socket = |headers: &str| {
        format!("{headers}Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n")
    };
    let answers = [
        (format!("/{token}/?window=0&tab=0"), host.clone()),
        (format!("/{token}/socket"), socket(&(host.clone() + &origin))),
        (format!("/{wrong}/"), host.clone()),
        (format!("/{token}/"), "Host: elsewhere.test\r\n".to_owned()),
        (format!("/{wrong}/socket"), socket(&(host.clone() + &origin))),
        (format!("/{token}/socket"), socket(&(host.clone() + "Origin: http://elsewhere.test\r\n"))),
        (format!("/{token}/socket"), socket(&host)),
    ]
    .map(|(path, headers)| status(address, &path, &headers));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(answers, ["200", "101", "403", "403", "403", "403", "403"]);
}

#[test]
fn a_browser_that_does_not_start_is_an_error() {
    for (browser, cause) in [("false", "it ended"), ("no-such-browser", "there is no program \"no-such-browser\"")] {
        let output = Command::new(GLYPHRAY).args(["play", "pong", "--tabs", "--browser", browser]).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("the browser did not open: {cause}")));
    }
}

fn until_noted(desktop: &mut Desktop, inspector: &mut Inspector, place: [u32; 2], words: &str) {
    let script = format!("note.textContent.includes('{words}')");
    desktop.until(words, |_| inspector.ask(place[0], place[1], &script) == true);
}

#[test]
fn a_front_tab_that_is_closed_may_be_opened_again_and_else_ends_the_game() {
    let mut desktop = Desktop::new([800, 600]);
    let inspector = &mut Inspector::start(&mut desktop, "play snake --tabs 1x2");
    let plays = "document.querySelector('canvas').width > 1 && !note.textContent";
    desktop.until("a frame", |_| inspector.ask(0, 0, plays) == true);
    let address = inspector.ask(0, 0, "location.href");
    desktop.act("key ctrl+w");
    desktop.until("a line in the terminal", |desktop| desktop.errors().contains("The front tab was closed"));
    let reopened = inspector.open(&address);
    desktop.until("the game again", |_| inspector.ask(0, 0, plays) == true);
    inspector.close(&reopened);
    desktop.ends_well();
    assert!(desktop.errors().contains("so the game ends"));
}

#[test]
fn a_front_tab_that_is_open_twice_plays_in_one_and_every_tab_says_when_glyphray_has_ended() {
    let mut desktop = Desktop::new([800, 600]);
    let inspector = &mut Inspector::start(&mut desktop, "play snake --tabs 0x0");
    let mut command = Command::new(GLYPHRAY);
    command.args("play snake --tabs 1x2 --browser none".split(' ')).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    // The inspector knows a tab by the end of its address. The pages read the first of each number.
    let address = line.split(' ').find(|word| word.ends_with("tab=1")).unwrap().to_owned();
    let [front, other] = [0, 1].map(|tab| address.replace("tab=1", &format!("tab={tab}&window=7&tab={tab}")));
    inspector.open(&other.into());
    let first = inspector.open(&front.as_str().into());
    let plays = "document.querySelector('canvas').width > 1 && !note.textContent";
    desktop.until("a frame", |_| inspector.ask(7, 0, plays) == true);

    let twin = inspector.open(&front.replace("window=7", "window=8").into());
    until_noted(&mut desktop, inspector, [7, 0], "open in another tab");
    desktop.until("a frame in the twin", |_| inspector.ask(8, 0, plays) == true);
    inspector.close(&twin);
    desktop.until("the first again", |_| inspector.ask(7, 0, plays) == true);

    // This game waits for its front tab for ever, so a slow machine cannot miss the note.
    inspector.close(&first);
    until_noted(&mut desktop, inspector, [7, 1], "The front tab was closed");
    inspector.open(&front.as_str().into());
    until_noted(&mut desktop, inspector, [7, 1], "a part of the picture");

    child.kill().and_then(|()| child.wait()).unwrap();
    for tab in [0, 1] {
        until_noted(&mut desktop, inspector, [7, tab], "To play again, start it again");
    }
}
