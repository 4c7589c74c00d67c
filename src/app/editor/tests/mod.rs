//! The editor, driven by its keys, with no GPU.

mod art;
mod building;
mod files;
mod games;
mod levels;
mod properties;
mod selections;
mod source;

use std::fs;
use std::path::PathBuf;

use proptest::prelude::ProptestConfig;
use tempfile::TempDir;

use super::Editor;
use super::document::Document;
use crate::engine::{Engine, Screen};
use crate::grid::GridFormat;
use crate::input::{Button, Event, Key, Modifiers, Mouse};
use crate::level::Level;

/// Every way of writing a table, with comments, in an order of its own.
const ODD_LEVEL: &str = r##"# A level.
format = 1   # the version
sphere = [
    { at = [2, 0.5, 0], radius = 0.5 },   # first
    { at = [3.0, 0.5, 0], swing.by = [0, 1, 0], swing.period = 2 },
]
sun.toward = [1, 2, 1]
stencils.gem = ["g.", "gg"]

# The floor.
[[box]]
size = [20, 1, 20]
at = [0, -0.5, 0]  # just under
[box.material]
color = '#888'

[[light]]
at = [0, 3, 0]

[[box]]
name = "door"
"at" = [ 0, 1.5, -4 ]

[[entity]]
class = "trigger"
at = [0, 1, -2]
[[entity.actions]]
do = "move"
target = "door"
to = [0, 4, -4]

[[entity]]
class = "chest"
"holds, é" = { gold = 1_000, since = 1999-12-31 }

[palettes.ruby]
g = "#e03050""##;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

struct User {
    engine: Engine<Editor>,
    steps: u32,
    path: PathBuf,
    folder: std::rc::Rc<TempDir>,
}

impl User {
    /// Opens a file, which exists if it has `contents`.
    fn of(name: &str, contents: Option<&[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        if let Some(bytes) = contents {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        Self::in_folder(folder.path().join(name), folder.into())
    }

    fn new(text: &str) -> Self {
        Self::of("a.toml", Some(text.as_bytes()))
    }

    fn in_folder(path: PathBuf, folder: std::rc::Rc<TempDir>) -> Self {
        let editor = Editor::open(&path, Some(folder.path().join("drafts"))).unwrap();
        let mut user =
            Self { engine: Engine::new(editor, Screen::of_cells(GridFormat::new(80, 24))), steps: 0, path, folder };
        user.send([Event::ReleasesAreReported]);
        user
    }

    /// Another run on the same file, while this one goes on.
    fn again(&self) -> Self {
        Self::in_folder(self.path.clone(), self.folder.clone())
    }

    /// Ends without a question, as when the terminal goes away, and starts again.
    fn reconnect(self) -> Self {
        let (path, folder) = (self.path.clone(), self.folder.clone());
        drop(self);
        Self::in_folder(path, folder)
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.steps += 1;
        self.engine.tick(events, f64::from(self.steps) / 60.0);
    }

    fn wait(&mut self) -> &mut Self {
        (0..31).for_each(|_| self.send([]));
        self
    }

    /// Words with spaces between. Each is the name of a key, or else is typed, with `_` for a space. `w*30` is held for 30 steps.
    fn press(&mut self, words: &str) -> &mut Self {
        for word in words.split(' ') {
            if let Some((key, steps)) =
                word.split_once('*').and_then(|(key, steps)| key.parse().ok().zip(steps.parse().ok()))
            {
                let key = Key::Char(if key == '_' { ' ' } else { key });
                self.send([Event::Key(key, Modifiers::default())]);
                (1..steps).for_each(|_: u32| self.send([]));
                self.send([Event::KeyUp(key)]);
                continue;
            }
            let mut held = Modifiers::default();
            (held.control, held.shift) = (word.starts_with("ctrl-"), word.starts_with("shift-"));
            let keys = match word.trim_start_matches("ctrl-").trim_start_matches("shift-") {
                "enter" => vec![Key::Enter],
                "esc" => vec![Key::Escape],
                "tab" => vec![Key::Tab],
                "del" => vec![Key::Delete],
                "left" => vec![Key::Left],
                "right" => vec![Key::Right],
                "up" => vec![Key::Up],
                "down" => vec![Key::Down],
                text => text.replace('_', " ").chars().map(Key::Char).collect(),
            };
            keys.into_iter().for_each(|key| self.send([Event::Key(key, held), Event::KeyUp(key)]));
        }
        self
    }

    fn mouse(&mut self, action: Mouse, [column, row]: [u32; 2]) -> &mut Self {
        self.send([Event::mouse(action, [column, row].into(), [column, 2 * row].into(), Modifiers::default())]);
        self
    }

    fn drag(&mut self, from: [u32; 2], to: [u32; 2]) -> &mut Self {
        self.mouse(Mouse::Press(Button::Left), from)
            .mouse(Mouse::Drag(Button::Left), to)
            .mouse(Mouse::Release(Button::Left), to)
    }

    fn screen(&mut self) -> String {
        self.engine.frame().overlay.to_string()
    }

    /// The first cell of the view that has a character.
    fn find(&mut self, glyph: char) -> [u32; 2] {
        let screen = self.screen();
        let mut cells = (0..)
            .zip(screen.lines())
            .skip(1)
            .take(19)
            .filter_map(|(row, line)| Some([line[..56].find(glyph)? as u32, row]));
        cells.next().unwrap_or_else(|| panic!("no {glyph} in:\n{screen}"))
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "no {text:?} in:\n{}", self.screen());
        self
    }

    fn text(&self) -> String {
        self.engine.game().document.source().text()
    }

    #[track_caller]
    fn has(&mut self, text: &str) -> &mut Self {
        assert!(self.text().contains(text), "no {text:?} in:\n{}\n{}", self.text(), self.screen());
        self
    }

    fn level(&self) -> Level {
        Document::open(self.text(), &self.path).unwrap().whole().unwrap().level
    }

    fn on_disk(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }
}
