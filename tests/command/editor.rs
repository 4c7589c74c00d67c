//! The editor in a pseudo-terminal, as a user drives it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::session::{PATIENCE, RED, Session, background, command, count};
use crate::{GLYPHRAY, ROOM};

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const SAVE: &str = "\x13";

/// A level's file, in a folder that is also the user's data folder.
struct Work(TempDir);

impl Work {
    fn new(text: Option<&str>) -> Self {
        let work = Self(tempfile::tempdir().unwrap());
        text.iter().for_each(|text| fs::write(work.path(), text).unwrap());
        work
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("level.toml")
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }

    /// `setup` is for the shell that starts it.
    fn edit(&self, setup: &str, data: &Path) -> Session {
        let mut command = command("sh", "-c");
        command.arg(format!("{setup} exec {GLYPHRAY} edit {} --colors true", self.path().display()));
        command.env("XDG_DATA_HOME", data);
        let mut session = Session::of(command);
        session.says("level.toml");
        session
    }

    fn open(&self) -> Session {
        self.edit("", self.0.path())
    }
}

impl Session {
    /// The key bar is the last of a frame to arrive. Were the level's still showing, the next key could follow Escape
    /// so closely as to be read as Alt with it.
    #[track_caller]
    fn leaves_the_panel(&mut self) {
        self.says("esc back");
        self.types("\x1b", "? help");
    }

    fn click(&mut self, column: u32, row: u32) {
        self.type_in(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1));
    }
}

#[test]
fn a_room_is_built_and_the_walker_opens_its_door() {
    let work = Work::new(None);
    let mut editor = work.open();
    editor.type_in(&format!("nroom\rnlight\rnflame\r{}", UP.repeat(2)));
    editor.types(&format!("ndoor\r{}", DOWN.repeat(8)), "0 1.5 4");
    editor.types("\rmaterial\rtype\r{ color = \"#f00\", unlit = true }\r", "material.unlit");
    editor.leaves_the_panel();
    editor.types(&format!("ntrigger\r{}t", DOWN.repeat(8)), "Link the trigger to what?");
    // The door is red, wherever it shows.
    editor.until("the door", |screen| count(screen, RED) > 4);
    let screen = editor.emulator.screen().clone();
    let red: Vec<_> = (0..24 * 80)
        .map(|cell| (cell % 80, cell / 80))
        .filter(|&(column, row)| background(&screen, row, column) == RED)
        .collect();
    let (column, row) = red[red.len() * 3 / 4];
    editor.click(column.into(), row.into());
    editor.says("What does it do to door (box)?");
    editor.types("\r", "The > is where it goes");
    editor.types(&format!("otrigger\r\ractions.+\rsay\ractions.1.text\rIt opens.\r{SAVE}"), "saved level.toml");
    editor.leaves_the_panel();
    editor.types("p", "Esc goes back to the editor");
    editor.types("q", "? help");
    editor.type_in("q");
    editor.ends_cleanly();

    let level = glyphray::load(work.path()).unwrap().level;
    assert_eq!((level.objects().len(), level.lights().len(), level.artworks().len()), (3, 2, 1), "{}", work.text());
    let mut walker = Session::of(command(GLYPHRAY, &format!("{} --colors true", work.path().display())));
    walker.until("the shut door", |screen| count(screen, RED) > 300);
    let start = std::time::Instant::now();
    while !walker.emulator.screen().contents().contains("It opens.") && start.elapsed() < PATIENCE {
        walker.type_in("w");
        walker.read_more("the trigger's words");
    }
    walker.says("It opens.");
    walker.until("the open door", |screen| count(screen, RED) == 0);
    walker.type_in("q");
    walker.ends_cleanly();
}

#[test]
fn a_stencil_of_two_frames_is_drawn_and_rendered() {
    let work = Work::new(Some("format = 1\ncanvas = { size = [8, 8], background = '#000' }\n"));
    let mut editor = work.open();
    editor.types("bblink\r2 2\r", "blink 2x2");
    editor.types(&format!("5 {DOWN}{RIGHT} adraw\r"), "frame 2/2");
    editor.types(&format!("macross\rw{SAVE}"), "saved level.toml");
    editor.type_in("q");
    editor.ends_cleanly();

    let white_at = |time: &str| {
        let png = work.0.path().join("frame.png");
        let render = Command::new(GLYPHRAY)
            .arg("render")
            .arg(work.path())
            .args(["--pixels", "8x8", "--time", time, "-o"])
            .arg(&png)
            .status();
        assert!(render.unwrap().success());
        let picture = glyphray::load_picture(png).unwrap();
        (0..64)
            .filter(|&index| picture.pixels()[index] == [255; 4])
            .map(|index| (index % 8, index / 8))
            .collect::<Vec<_>>()
    };
    assert_eq!([white_at("0"), white_at("0.2")], [[(4, 4), (5, 5)], [(5, 4), (4, 5)]], "{}", work.text());
}

#[test]
fn a_click_picks_what_is_traced_there_and_work_outlives_a_kill_or_a_hangup() {
    for signal in ["KILL", "HUP"] {
        let work = Work::new(Some(ROOM));
        let mut editor = work.open();
        editor.click(20, 5);
        editor.types(RIGHT, "0.5 0 -6");
        let has_draft = || {
            fs::read_dir(work.0.path().join("glyphray/drafts"))
                .unwrap()
                .flatten()
                .any(|entry| entry.path().extension().is_some_and(|end| end == "json"))
        };
        while signal == "KILL" && !has_draft() {
            let _ = editor.output.recv_timeout(std::time::Duration::from_millis(20));
        }
        editor.signal(signal);
        while editor.output.recv().is_ok() {}
        editor.child.wait().unwrap();
        assert_eq!(work.text(), ROOM);

        let mut editor = work.open();
        editor.says("Unsaved work");
        editor.types("\r\x03", "Save and quit");
        editor.type_in("\r");
        editor.ends_cleanly();
        assert_eq!(work.text(), ROOM.replace("[0, 0, -6]", "[0.5, 0, -6]"));
    }
}

/// Past a limit on a file's size, a write kills the process; if it ignores the signal, the write fails as on a full disk.
#[test]
fn a_save_that_is_killed_or_fills_the_disk_halfway_leaves_the_old_file() {
    let text = format!("{ROOM}#{}", " ".repeat(4 << 20));
    for setup in ["", "trap '' XFSZ;"] {
        let work = Work::new(Some(&text));
        let mut editor = work.edit(setup, Path::new("/dev/null"));
        editor.types("\t+", "0 -0.5 0");
        let limit = Command::new("prlimit")
            .args(["--fsize=3000000", "--core=0", "--pid", &editor.child.process_id().unwrap().to_string()])
            .status();
        assert!(limit.unwrap().success());
        editor.type_in(SAVE);
        if setup.is_empty() {
            while editor.output.recv().is_ok() {}
            assert!(!editor.child.wait().unwrap().success());
        } else {
            editor.says("could not be written");
        }
        let sizes: Vec<_> =
            fs::read_dir(work.0.path()).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).collect();
        assert!(work.text() == text && sizes.contains(&3_000_000) == setup.is_empty(), "{sizes:?}");
    }
}

#[test]
fn what_a_key_types_is_text_in_a_prompt_and_its_place_is_a_shortcut() {
    let work = Work::new(Some(ROOM));
    let mut editor = work.open();
    // A Cyrillic layout's key for N; then a German @, and that Cyrillic key again.
    editor.types("\x1b[1090::110;;1090u", "sphere");
    editor.types("\x1b[113;;64u\x1b[1090::110;;1090u", "@т");
}

#[test]
fn replacing_a_file_on_a_full_disk_leaves_no_empty_backup() {
    let work = Work::new(Some(ROOM));
    let mut editor = work.edit("trap '' XFSZ; ulimit -f 0;", work.0.path());
    editor.types("nsphere\r", "sphere");
    let theirs = format!("# Theirs.\n{ROOM}");
    fs::write(work.path(), &theirs).unwrap();
    editor.types(SAVE, "Changed on disk");
    editor.types("replace\r", "could not be written");
    assert!(work.text() == theirs && !work.path().with_extension("toml.bak").exists());
}

#[test]
fn a_level_that_reaches_too_far_leaves_the_last_good_one_in_the_editor() {
    let work = Work::new(Some(ROOM));
    let mut editor = work.open();
    editor.until("the red wall", |screen| count(screen, RED) > 50);
    fs::write(work.path(), "format = 1\n[[box]]\nrepeat = { count = 1000, step = [1e18, 0, 0] }").unwrap();
    editor.says("beyond");
    assert!(editor.emulator.screen().alternate_screen());
}
