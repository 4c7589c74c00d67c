//! Steps of the stock game with 1,000 scripted entities in a maze, and its memory over 100,000 of them.
//!
//! Each entity moves in every step, and has a timer and a `touch` hook. Now and then one is replaced. The games take turns.

mod shared {
    pub mod memory;
}

use std::fs;
use std::time::Instant;

use glyphray::stock::StockGame;
use glyphray::{Engine, GridFormat, Screen};

const SIDE: usize = 63;
const TURNS: usize = 20;
const STEPS_IN_A_TURN: u32 = 120;

const DRIFTER: &str = "
    local drifter = {}
    function drifter:init()
        self.home, self.phase, self.touches = self.at, math.random() * 6, 0
        self:after(math.random() * 60, 'renew')
    end
    function drifter:step(dt)
        self.phase += dt
        self.at = self.home + vector.create(math.cos(self.phase), 0, math.sin(self.phase)) * 0.6
    end
    function drifter:touch() self.touches += 1 end
    function drifter:renew()
        game.spawn('drifter', self.home)
        self:remove()
    end
    return drifter";

/// They all chase one hare, which finds its own way from one far place to another.
const HUNTER: &str = "
    return { step = function(self, dt)
        self.prey = self.prey or game.all('hare')[1]
        if self:walk_to(self.prey, 3 * dt) ~= 'moving' then self:teleport(game.all('drifter')[math.random(900)].at) end
    end }";
const HARE: &str = "
    return { step = function(self, dt)
        if not self.goal or self:walk_to(self.goal, 4 * dt) ~= 'moving' then
            self.goal = vector.create(math.random(31) * 4 - 1, 0, math.random(31) * 4 - 1)
        end
    end }";

/// A binary-tree maze with some more walls taken out, and entities in its free cells.
fn level(hunters: usize) -> String {
    let (mut cells, mut random) = ([['#'; SIDE]; SIDE], fastrand::Rng::with_seed(1));
    for (row, column) in (1..SIDE).step_by(2).flat_map(|row| (1..SIDE).step_by(2).map(move |column| (row, column))) {
        let (goes_up, has_both) = (column == 1 || row > 1 && random.bool(), random.u8(..8) == 0);
        cells[row][column] = '.';
        cells[row - 1][column] = if row > 1 && (goes_up || has_both) { '.' } else { '#' };
        cells[row][column - 1] = if column > 1 && (!goes_up || has_both) { '.' } else { '#' };
    }
    let mut free: Vec<_> = cells.as_flattened_mut().iter_mut().filter(|cell| **cell == '.').collect();
    random.shuffle(&mut free);
    let marks = ["P", &"h".repeat(hunters.min(1)), &"u".repeat(hunters), &"d".repeat(1000 - hunters)].concat();
    free.into_iter().zip(marks.chars()).for_each(|(cell, mark)| *cell = mark);
    let rows = cells.map(String::from_iter);
    format!(
        r##"format = 1
        box = {{ at = [{SIDE}, -0.5, {SIDE}], size = [126, 1, 126] }}
        map = {{ cell = 2, rows = {rows:?}, legend = {{ "#" = "wall", "." = [], P = "player", d = "drifter", u = "hunter", h = "hare" }} }}
        [kinds]
        wall.box.size = [2, 3, 2]
        drifter = {{ sphere.radius = 0.3, script = "drifter.luau" }}
        hunter = {{ sphere.radius = 0.3, script = "hunter.luau" }}
        hare = {{ sphere.radius = 0.3, script = "hare.luau" }}"##
    )
}

struct Run {
    engine: Engine<StockGame>,
    steps: u32,
}

impl Run {
    fn new(hunters: usize) -> Self {
        let folder = tempfile::tempdir().expect("there is a folder for such files");
        for (name, text) in
            [("game.toml", &*level(hunters)), ("drifter.luau", DRIFTER), ("hunter.luau", HUNTER), ("hare.luau", HARE)]
        {
            fs::write(folder.path().join(name), text).expect("the folder is ours");
        }
        let game = StockGame::builder().open(folder.path()).expect("it is a game");
        Self { engine: Engine::new(game, Screen::of_cells(GridFormat::new(80, 24))), steps: 0 }
    }

    /// In milliseconds.
    fn step(&mut self) -> f64 {
        self.steps += 1;
        let start = Instant::now();
        self.engine.tick([], f64::from(self.steps) / 60.0);
        assert_eq!(self.engine.game().script_errors(), [""; 0]);
        start.elapsed().as_secs_f64() * 1e3
    }
}

fn main() {
    let (mut runs, mut times) = ([0, 100].map(Run::new), [Vec::new(), Vec::new()]);
    for _ in 0..TURNS {
        for (run, times) in runs.iter_mut().zip(&mut times) {
            times.extend((0..STEPS_IN_A_TURN).map(|_| run.step()));
        }
    }
    println!("finding paths   mean ms   median   99th percentile   slowest");
    for (hunters, times) in [0, 100].into_iter().zip(&mut times) {
        times.sort_by(f64::total_cmp);
        let [median, high, slowest] = [0.5, 0.99, 1.0].map(|share| times[((times.len() - 1) as f64 * share) as usize]);
        println!(
            "{hunters:13} {:9.2} {median:8.2} {high:17.2} {slowest:9.2}",
            times.iter().sum::<f64>() / times.len() as f64
        );
    }

    let [_, mut run] = runs;
    let [early, late] = [10_000, 110_000].map(|until| {
        (run.steps..until).for_each(|_| _ = run.step());
        shared::memory::memory("VmRSS")
    });
    println!("memory: {:.1} MB, and {:.3} times that 100,000 steps later", early / 1e6, late / early);
}
