//! The time of a change in the editor, in levels of 100 and of 10,000 objects. It fails if a figure is past its limit.

use std::fmt::Write as _;
use std::process::ExitCode;
use std::time::Instant;

use glyphray::{Encoder, Engine, Event, Game, GridFormat, Key, Modifiers, Renderer, Screen};

const MOST_MILLISECONDS: f64 = 16.0;
const MOST_GROWTH: f64 = 3.0;
const TURNS: usize = 60;

/// What is typed before each change, the key that makes it, and what is typed after.
const CHANGES: [(&str, [&str; 3]); 6] = [
    ("move", ["", "+", "u"]),
    ("move a face", ["e", "+", "u"]),
    ("copy", ["", "y", "u"]),
    ("delete", ["", "x", "u"]),
    ("undo", ["+", "u", ""]),
    ("paint", ["Mgold", "\n", "u"]),
];

/// A town of blocks in a shuffled order, of which the eye sees as much whatever their number.
fn level(count: usize, kind: &str) -> String {
    let mut text = "format = 1\n[camera]\neye = [0, 14, 12]\n[sun]\ntoward = [1, 3, 2]\n[materials.wall]\n".to_owned();
    let side = count.isqrt();
    for index in (0..count).map(|index| index * 7919 % count) {
        let ([x, z], height) =
            ([index % side, index / side].map(|cell| 3 * cell as i32 - 3 * side as i32 / 2), 1 + index % 3);
        let _ = write!(text, "\n[[{kind}]]\nat = [{x}, 0, {z}]\nmaterial = \"wall\"\n");
        let planes =
            ["1, 0, 0, 1", "-1, 0, 0, 1", "0, 0, 1, 1", "0, 0, -1, 1", "0, -1, 0, 0", &format!("0, 1, 0, {height}")];
        text += &match kind {
            "box" => format!("size = [2, {height}, 2]\n"),
            _ => format!("faces = [\n{}]\n", planes.map(|plane| format!("    {{ plane = [{plane}] }},\n")).concat()),
        };
    }
    text
}

struct Session<G> {
    engine: Engine<G>,
    renderer: Renderer,
    encoder: Encoder,
    format: GridFormat,
    steps: u32,
}

impl<G: Game> Session<G> {
    /// Takes each key, and draws the frame after the last. Gives the milliseconds until its scene is full, and until its bytes.
    fn press(&mut self, keys: &str) -> [f64; 2] {
        let start = Instant::now();
        for key in keys.chars() {
            let named = [('\n', Key::Enter), ('\t', Key::Tab), ('\x1b', Key::Escape)];
            let key = named.into_iter().find(|it| it.0 == key).map_or(Key::Char(key), |it| it.1);
            self.steps += 1;
            self.engine.tick([Event::Key(key, Modifiers::default()), Event::KeyUp(key)], f64::from(self.steps) / 60.0);
        }
        let frame = self.engine.frame();
        let edited = start.elapsed();
        self.renderer.submit(frame.scene, &frame.view, self.format, Some(frame.overlay)).unwrap();
        self.encoder.encode(&self.renderer.receive().unwrap().unwrap());
        [edited, start.elapsed()].map(|time| time.as_secs_f64() * 1e3)
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> ExitCode {
    let (folder, format, mut holds) = (tempfile::tempdir().unwrap(), GridFormat::new(120, 40), true);
    println!("{:24} {:>22} {:>22} {:>6}", "ms to the bytes (the edit)", "100", "10,000", "ratio");
    for kind in ["box", "brush"] {
        let mut sessions = [100, 10_000].map(|count| {
            let path = folder.path().join(format!("{kind}{count}.toml"));
            std::fs::write(&path, level(count, kind)).unwrap();
            let engine = Engine::new(glyphray::app::editor::open(&path).unwrap(), Screen::of_cells(format));
            Session { engine, renderer: Renderer::new().unwrap(), encoder: Encoder::new(), format, steps: 0 }
        });
        for (name, [before, change, after]) in CHANGES {
            let mut times = [Vec::new(), Vec::new()];
            for _ in 0..TURNS {
                for (session, times) in sessions.iter_mut().zip(&mut times) {
                    // The fortieth thing is past the camera and the sun.
                    session.press(&format!("\x1b\x1b{}{before}", "\t".repeat(40)));
                    times.push(session.press(change));
                    let screen = session.engine.frame().overlay.to_string();
                    assert_eq!(screen.contains("(not saved)"), name != "undo", "{kind}: {name}\n{screen}");
                    session.press(after);
                }
            }
            let [[few_edit, few], [many_edit, many]] =
                times.map(|times| [0, 1].map(|part| median(times.iter().map(|it| it[part]).collect())));
            let (what, growth) = (format!("{kind}: {name}"), many / few);
            println!("{what:26} {few:13.1} ({few_edit:5.2}) {many:14.1} ({many_edit:5.2}) {growth:6.2}");
            holds &= many < MOST_MILLISECONDS && growth <= MOST_GROWTH;
        }
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
