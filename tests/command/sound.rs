//! What a game sounds like: in a WAV file, and through a sound server of the test's own.

use std::f32::consts::TAU;

use glyphray::glam::Vec2;
use tempfile::TempDir;

use crate::offscreen::{command, failure, folder, quietly, warnings, write};
use crate::wav::wav;

const RATE: f32 = 48_000.0;
/// The RMS of a note at full volume.
const FULL: f32 = 0.18;

/// A floor and a player, who faces -Z. The notes are of 220, 440 and 3,520 Hz, and last a minute.
const STAGE: &str = "format = 1
[[box]]
at = [0, -1, 0]
size = [90, 2, 90]
[[entity]]
class = 'player'
at = [0, 1.6, 0]
[sounds]
low = { notes = 'a3', wave = 'sine', tempo = 1 }
middle = { notes = 'a4', wave = 'sine', tempo = 1 }
high = { notes = 'a7', wave = 'sine', tempo = 1 }
";

/// Plays two notes where its entity is.
const HUM: &str = "return { init = function(self) game.sound('low', self.at); game.sound('high', self.at) end }";

struct Stereo([Vec<f32>; 2]);

impl Stereo {
    fn of(pcm: &[u8]) -> Self {
        let samples = || pcm.as_chunks().0.iter().map(|&bytes| f32::from(i16::from_le_bytes(bytes)) / 32767.0);
        Self([0, 1].map(|side| samples().skip(side).step_by(2).collect()))
    }

    /// On each side, the RMS of one frequency over a tenth of a second, as a percentage of a full note's.
    fn levels(&self, from: f32, hertz: f32) -> [f32; 2] {
        self.0.each_ref().map(|side| {
            let part = side[(from * RATE) as usize..].iter().take(4800).zip(0_u16..);
            let sum: Vec2 =
                part.map(|(sample, at)| Vec2::from_angle(TAU * hertz * f32::from(at) / RATE) * sample).sum();
            (100.0 * sum.length() * 2_f32.sqrt() / 4800.0 / FULL).round()
        })
    }

    fn onset(&self) -> f32 {
        self.0[0].iter().position(|sample| sample.abs() > 0.001).unwrap() as f32 / RATE
    }
}

fn mixed(folder: &TempDir, flags: &str) -> Stereo {
    // There is no such adapter, and none is needed.
    quietly(&mut command(folder, format!("render game.toml -o out.wav --adapter none {flags}").trim_end()));
    let bytes = std::fs::read(folder.path().join("out.wav")).unwrap();
    assert_eq!(bytes[..44], wav(48_000, 2, &vec![0; (bytes.len() - 44) / 2])[..44]);
    Stereo::of(&bytes[44..])
}

fn game(level: &str) -> TempDir {
    let folder = folder();
    write(&folder, "game.toml", level);
    write(&folder, "hum.luau", HUM);
    folder
}

fn after(seconds: f32, action: &str) -> String {
    format!("[[trigger]]\non = 'start'\nactions = [{{ do = 'wait', seconds = {seconds} }}, {action}]\n")
}

#[test]
fn a_wav_lasts_as_long_as_its_frames_and_has_each_sound_on_time() {
    let actions =
        after(0.25, "{ do = 'sound', name = 'middle', volume = 0.5 }") + &after(1.0, "{ do = 'sound', name = 'low' }");
    let folder = game(&format!("{STAGE}{actions}"));
    let whole = mixed(&folder, "--frames 31 --fps 25");
    assert_eq!(whole.0[0].len(), 59_520);
    assert!((0.23..0.3).contains(&whole.onset()), "{}", whole.onset());
    assert_eq!(
        [whole.levels(0.5, 440.0), whole.levels(0.5, 220.0), whole.levels(1.1, 220.0)],
        [[50.0; 2], [0.0; 2], [100.0; 2]]
    );
    assert_eq!(mixed(&folder, "--frames 31 --fps 25").0, whole.0);

    let later = mixed(&folder, "--time 0.5 --frames 30");
    assert!((later.onset() - (whole.onset() + 0.25)).abs() < 0.02, "{}", later.onset());
    assert_eq!(later.levels(0.7, 440.0), [0.0; 2]);
}

#[test]
fn files_play_at_their_own_pitch_with_their_own_sides() {
    let folder = game("");
    let sine = |at: i16| (8192.0 * (TAU * 440.0 * f32::from(at) / 8000.0).sin()) as i16;
    write(&folder, "mono.wav", wav(8000, 1, &Vec::from_iter((0..200).map(sine))));
    write(&folder, "stereo.ogg", include_bytes!("../formats/two-notes.ogg"));
    // Both have a peak of a quarter, and the Ogg has 660 Hz on the right.
    for (file, wanted) in [("mono.wav", [98.0, 98.0, 0.0, 0.0]), ("stereo.ogg", [98.0, 0.0, 0.0, 98.0])] {
        write(&folder, "game.toml", format!("{STAGE}[game]\nmusic = '{file}'"));
        let sound = mixed(&folder, "--frames 24");
        // By then each has looped.
        let levels = [sound.levels(0.6, 440.0), sound.levels(0.6, 660.0)].concat();
        assert!(levels.iter().zip(wanted).all(|(level, wanted)| (level - wanted).abs() < 8.0), "{file}: {levels:?}");
    }
}

#[test]
fn a_sound_has_a_side_and_a_distance_and_is_muffled_by_a_wall() {
    let heard = |at: &str, more: &str| {
        let level = format!("{STAGE}[kinds.hum]\nscript = 'hum.luau'\n[[entity]]\nclass = 'hum'\nat = {at}\n{more}");
        let sound = mixed(&game(&level), "--frames 9");
        [sound.levels(0.2, 220.0), sound.levels(0.2, 3520.0)]
    };
    assert_eq!(heard("[0, 0, -3]", ""), [[100.0; 2]; 2]);
    assert_eq!(heard("[0, 0, -8]", ""), [[50.0; 2]; 2]);
    assert_eq!(heard("[0, 0, -41]", ""), [[0.0; 2]; 2]);
    let [[left, right], _] = heard("[3, 0, 0]", "");
    assert!(right > 2.5 * left, "{left} and {right}");
    let [[low, _], [high, _]] = heard("[0, 0, -3]", "[[box]]\nat = [0, 2, -2]\nsize = [9, 4, 0.2]");
    assert!((40.0..46.0).contains(&low) && high < 4.0, "{low} and {high}");
}

#[test]
fn a_flat_level_measures_in_cells() {
    let heard = |row: &str| {
        let sounds = &STAGE[STAGE.find("[sounds]").unwrap()..];
        let kinds = "[kinds.player]\nview = 'top-down'\n[kinds.hum]\nscript = 'hum.luau'";
        let map = format!("[map]\ncell = 16\nrows = ['{row}']\nlegend = {{ P = 'player', h = 'hum' }}");
        let level = format!("format = 1\n[canvas]\nbackground = '#000'\n{sounds}{kinds}\n{map}");
        mixed(&game(&level), "--frames 9").levels(0.2, 220.0)
    };
    let ([left, right], far) = (heard("h  P"), heard("P       h"));
    assert!(left > 125.0 && right < 50.0, "{left} and {right}");
    assert!((60.0..70.0).contains(&far[1]) && far[0] < 25.0, "{far:?}");
}

#[test]
fn music_goes_on_into_a_level_that_has_it_too_and_fades_into_one_that_has_not() {
    let level = |notes: &str| {
        format!("{STAGE}tune = {{ notes = '{notes}', wave = 'sine', tempo = 120 }}\n[game]\nmusic = 'tune'\n")
    };
    let folder = game(&(level("a4 a5 - - - - - - -") + &after(0.0, "{ do = 'exit', to = 'two.toml' }")));
    write(&folder, "two.toml", level("a4 a5 - - - - - - -") + &after(0.0, "{ do = 'sound', name = 'high' }"));
    let sound = mixed(&folder, "--frames 36");
    assert_eq!([sound.levels(0.9, 3520.0), sound.levels(0.9, 880.0)], [[100.0; 2]; 2]);
    assert_eq!(mixed(&folder, "--time 0.55 --frames 6").levels(0.05, 880.0), [100.0; 2]);

    write(&folder, "two.toml", level("a3 - - - - - - -"));
    let sound = mixed(&folder, "--frames 66");
    let levels = |from| [880.0, 220.0].map(|hertz| sound.levels(from, hertz)[0]);
    assert!(levels(1.1).iter().all(|level| (10.0..90.0).contains(level)), "{:?}", levels(1.1));
    assert_eq!(levels(2.0), [0.0, 100.0]);
}

#[test]
fn a_replay_is_heard_to_its_end() {
    let bell = "[[trigger]]\nat = [0, 1, -3]\nsize = 1\nactions = [{ do = 'sound', name = 'middle' }]";
    let folder = game(&format!("{STAGE}{bell}"));
    let press = r#"["ReleasesAreReported",{"Key":[{"Char":"w"},{"shift":false,"control":false,"alt":false}]}]"#;
    let heading = r#"{"glyphray_recording":1,"label":"","steps":120,"entries":1}"#;
    write(&folder, "walk.rec", format!("{heading}\n{{\"step\":30,\"events\":{press}}}\n"));
    let sound = mixed(&folder, "--replay walk.rec");
    assert_eq!(sound.0[0].len(), 96_000);
    assert!((0.7..1.7).contains(&sound.onset()), "{}", sound.onset());
}

#[test]
fn what_has_no_sound_says_so() {
    let folder = game(crate::ROOM);
    assert!(warnings(&folder, "render game.toml -o a.wav --frames 1").contains("the file is silent"));
    for input in ["ball.toml", "pong"] {
        assert!(failure(&folder, &format!("render {input} -o a.wav")).contains("has no sound"));
    }
    assert!(failure(&folder, "render game.toml -o a.wav --turntable").contains("no --raw, --turntable"));
}

#[test]
fn a_file_that_overflows_its_decoder_is_an_error_and_no_more() {
    let (folder, mut bytes) = (game(&format!("{STAGE}bad = 'bad.wav'")), wav(8000, 1, &[0]));
    bytes[22..24].fill(255);
    write(&folder, "bad.wav", bytes);
    let said = failure(&folder, "check game.toml");
    assert!(said.starts_with("error: game.toml:12:7: bad.wav: ") && !said.contains("panic"), "{said}");
}

#[cfg(target_os = "linux")]
mod live {
    use std::io::{BufReader, Read};
    use std::os::unix::net::{UnixListener, UnixStream};

    use pulseaudio::protocol::{self, Command, MAX_VERSION};

    use super::*;
    use crate::session::{self, Session};

    /// A game with music, whose sound server is the socket `pulse` beside it.
    fn start(folder: &TempDir) -> Session {
        let level = folder.path().join("game.toml");
        let mut command = session::command(crate::GLYPHRAY, &format!("{} --size 40x12", level.display()));
        command.env("PULSE_SERVER", format!("unix:{}/pulse", folder.path().display()));
        let mut session = Session::of(command);
        session.until("a frame", |screen| screen.alternate_screen() && !screen.contents().trim().is_empty());
        session
    }

    fn musical() -> TempDir {
        game(&format!("{STAGE}[game]\nmusic = 'middle'"))
    }

    /// Shows that the game still answers, ends it, and gives what it left on the screen.
    fn last_words(mut session: Session) -> String {
        session.types("p", "Paused");
        session.type_in("\x03");
        while !session.skim(session::PATIENCE, "\0") && session.child.try_wait().unwrap().is_none() {}
        assert!(!session.emulator.screen().alternate_screen());
        session.emulator.screen().contents()
    }

    /// Answers a client until it has a stream, and asks for half a second of it.
    fn serve(listener: &UnixListener) -> (Stereo, BufReader<UnixStream>) {
        let mut client = BufReader::new(listener.accept().unwrap().0);
        client.get_ref().set_read_timeout(Some(session::PATIENCE)).unwrap();
        loop {
            let (tag, command) = protocol::read_command_message(&mut client, MAX_VERSION).unwrap();
            let socket = client.get_mut();
            let written = match command {
                Command::Auth(_) => {
                    let reply = protocol::AuthReply { version: MAX_VERSION, ..Default::default() };
                    protocol::write_reply_message(socket, tag, &reply, MAX_VERSION)
                }
                Command::CreatePlaybackStream(asked) => {
                    assert!(asked.buffer_attr.target_length < 20_000, "the server's own buffer is two seconds long");
                    let reply = protocol::CreatePlaybackStreamReply { requested_bytes: 96_000, ..Default::default() };
                    protocol::write_reply_message(socket, tag, &reply, MAX_VERSION).unwrap();
                    break;
                }
                _ => protocol::write_reply_message(
                    socket,
                    tag,
                    &protocol::SetClientNameReply { client_id: 1 },
                    MAX_VERSION,
                ),
            };
            written.unwrap();
        }
        let mut pcm = Vec::new();
        while pcm.len() < 96_000 {
            let length = protocol::read_descriptor(&mut client).unwrap().length;
            client.by_ref().take(length.into()).read_to_end(&mut pcm).unwrap();
        }
        (Stereo::of(&pcm), client)
    }

    #[test]
    fn with_no_server_the_game_plays_and_says_so_once() {
        let said = last_words(start(&musical()));
        assert_eq!(said.matches("warning: the game has no sound: no PulseAudio").count(), 1, "{said}");
    }

    #[test]
    fn a_game_with_no_sounds_looks_for_no_server() {
        let folder = game(crate::ROOM);
        let listener = UnixListener::bind(folder.path().join("pulse")).unwrap();
        assert_eq!(last_words(start(&folder)).trim(), "");
        listener.set_nonblocking(true).unwrap();
        assert!(listener.accept().is_err());
    }

    #[test]
    fn a_server_that_never_answers_does_not_hold_up_the_game() {
        let folder = musical();
        let listener = UnixListener::bind(folder.path().join("pulse")).unwrap();
        let session = start(&folder);
        // The game gives up, and closes its end.
        listener.accept().unwrap().0.read_to_end(&mut Vec::new()).unwrap();
        assert!(last_words(session).contains("does not answer"));
    }

    #[test]
    fn a_server_gets_the_music_and_gets_it_again_after_it_has_died() {
        let folder = musical();
        let listener = UnixListener::bind(folder.path().join("pulse")).unwrap();
        let session = start(&folder);
        drop(serve(&listener));
        let (sound, _still_open) = serve(&listener);
        assert_eq!(sound.levels(0.3, 440.0), [100.0; 2]);
        assert_eq!(last_words(session).matches("warning: the sound broke off").count(), 1);
    }
}
