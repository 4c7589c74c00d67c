//! The walker, played headless.

mod bodies;
mod brush_maps;
mod interface;

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles, ivec2, vec2, vec3};

use super::*;
use crate::engine::{Engine, Recording, Screen};
use crate::grid::GridFormat;
use crate::input::{Event, Key, Modifiers};
use crate::world::{Visibility, World};

/// Plays by the keys and the mouse, a step at a time.
struct Bot {
    engine: Engine<WalkerGame>,
    steps: u32,
    /// For each level, which of its triggers have fired.
    fired: BTreeMap<PathBuf, Vec<bool>>,
}

fn screen() -> Screen {
    Screen::of_cells(GridFormat::new(80, 24))
}

fn press(key: Key) -> Event {
    Event::Key(key, Modifiers::default())
}

impl Bot {
    fn new(engine: Engine<WalkerGame>) -> Self {
        let mut bot = Self { engine, steps: 0, fired: BTreeMap::new() };
        bot.step(&[Event::ReleasesAreReported]);
        bot
    }

    /// Starts the first of some files, which are written to a folder of their own.
    fn among(files: &[(&str, &str)]) -> (Self, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        (Self::again(&folder, files[0].0), folder)
    }

    fn again(folder: &tempfile::TempDir, first: &str) -> Self {
        let (path, save) = (folder.path().join(first), Some(folder.path().join("save.json")));
        let walker =
            WalkerGame::new(&path, crate::formats::load(&path).unwrap(), GameSettings { save, ..Default::default() });
        Self::new(Engine::new(walker.unwrap(), screen()).recorded())
    }

    fn world(&self) -> &World {
        &self.active().world
    }

    fn yaw(&self) -> f32 {
        self.world().walkers[&self.active().player].angles.x
    }

    fn entity(&self, name: &str) -> &crate::world::Entity {
        self.world().get(self.world().find(name).unwrap()).unwrap()
    }

    fn active(&self) -> &ActiveLevel {
        &self.engine.game().active
    }

    fn eye(&self) -> Vec3 {
        self.world().get(self.active().player).unwrap().position()
    }

    fn shows(&mut self, text: &str) -> bool {
        self.engine.frame().overlay.to_string().split_whitespace().collect::<Vec<_>>().join(" ").contains(text)
    }

    fn step(&mut self, events: &[Event]) {
        self.steps += 1;
        self.engine.tick(events.iter().copied(), f64::from(self.steps) / 60.0);
        let states = self.world().triggers.iter().flat_map(|states| &states.triggers);
        self.fired.insert(self.active().path.clone(), states.map(|trigger| trigger.has_fired).collect());
    }

    fn tap(&mut self, key: Key) {
        self.step(&[press(key), Event::KeyUp(key)]);
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds * 60.0) as u32).for_each(|_| self.step(&[]));
    }

    fn hold(&mut self, key: char, seconds: f32) {
        self.step(&[press(Key::Char(key))]);
        self.wait(seconds);
        self.step(&[Event::KeyUp(Key::Char(key))]);
    }

    #[track_caller]
    fn until(&mut self, what: &str, is_done: impl Fn(&mut Self) -> bool, events: impl Fn(&Self) -> Vec<Event>) {
        for _ in 0..60 * 40 {
            if is_done(self) {
                return self.step(&[Event::KeyUp(Key::Char('w'))]);
            }
            self.step(&events(self));
        }
        panic!("never {what}; the eye is at {}", self.eye());
    }

    /// Walks toward a point of the ground plan until `is_done`.
    #[track_caller]
    fn head_for(&mut self, goal: Vec2, is_done: impl Fn(&mut Self) -> bool) {
        self.until(&format!("got to {goal}"), is_done, |bot| {
            let way = goal - bot.eye().xz();
            let turn = (way.x.atan2(-way.y).to_degrees() - bot.yaw() + 540.0) % 360.0 - 180.0;
            vec![Event::MouseMoved(ivec2((turn.clamp(-4.0, 4.0) / 0.15) as i32, 0)), press(Key::Char('w'))]
        });
    }

    #[track_caller]
    fn go_to(&mut self, x: f32, z: f32) {
        self.head_for(vec2(x, z), |bot| bot.eye().xz().distance(vec2(x, z)) < 0.4);
    }

    fn height_of(&self, name: &str) -> f32 {
        let level = self.world().level();
        let (named, time) = (&level.names[name], self.world().time());
        level.object_at(named.objects.start, time).bounds().unwrap().max.y + self.entity(name).position().y - named.at.y
    }
}

fn lighthouse() -> Engine<WalkerGame> {
    Engine::new(crate::app::games::lighthouse(GameSettings::default()).unwrap(), screen())
}

fn walk_through() -> Bot {
    let mut bot = Bot::new(lighthouse().recorded());
    for (x, z) in [(0.0, 0.0), (3.0, -3.6), (1.0, -6.0)] {
        bot.go_to(x, z);
    }
    bot.head_for(vec2(1.0, -25.0), |bot| bot.active().path.ends_with("tower.toml"));
    bot.go_to(0.0, -9.2);
    bot.until("saw the lift come down", |bot| bot.height_of("lift") < 0.3, |_| Vec::new());
    bot.go_to(0.0, -11.6);
    bot.until("rode up", |bot| bot.eye().y > 5.1, |_| Vec::new());
    bot.head_for(vec2(0.0, -16.5), |bot| bot.eye().y > 40.0);
    bot.go_to(-2.5, -4.0);
    bot.until("came to the end", |bot| bot.shows("The end"), |_| Vec::new());
    bot
}

#[test]
fn a_replayed_walk_through_the_lighthouse_fires_every_trigger_and_ends_by_the_lamp() {
    let played = walk_through();
    let file = tempfile::NamedTempFile::new().unwrap();
    played.engine.recording().unwrap().write(&file).unwrap();
    let recording = Recording::load(&file).unwrap();

    let mut replayed = Bot::new(lighthouse().replaying(recording.clone()));
    (1..played.steps).for_each(|_| replayed.step(&[press(Key::Char('s'))]));
    assert_eq!(replayed.fired.values().map(Vec::len).collect::<Vec<_>>(), [6, 6]);
    assert!(replayed.fired.values().flatten().all(|&has_fired| has_fired), "{:?}", replayed.fired);
    assert!(replayed.eye().distance(vec3(-2.5, 41.6, -4.0)) < 0.5 && replayed.shows("The end"), "{}", replayed.eye());

    for fps in [0.3, 7.0, 144.0] {
        let mut engine = lighthouse().replaying(recording.clone());
        (0..=(recording.seconds() * fps) as u32 + 1)
            .for_each(|frame| engine.tick([], (f64::from(frame) / fps).min(recording.seconds())));
        assert_eq!(engine.game().active.world.snapshot(), played.world().snapshot());
    }
}

fn replayed_in_lighthouse(recording: &str) -> Engine<WalkerGame> {
    let recording = Recording::load(Path::new("src/app/walker/tests").join(recording)).unwrap();
    let (seconds, mut engine) = (recording.seconds(), lighthouse().replaying(recording));
    engine.tick([], seconds);
    engine
}

#[test]
fn after_the_end_there_is_nothing_to_resume() {
    let shown = replayed_in_lighthouse("lighthouse-resume.rec").frame().overlay.to_string();
    assert!(shown.contains("The end") && !shown.contains("Resume"), "{shown}");
}

#[test]
fn the_crystals_light_and_halo_go_with_it() {
    let counts = |mut engine: Engine<WalkerGame>| {
        let scene = engine.frame().scene;
        let is_there = |billboard: &&crate::scene::Billboard| billboard.foot.xz().distance(vec2(4.0, -4.5)) < 0.1;
        (scene.billboards.iter().filter(is_there).count(), scene.lights.len())
    };
    let (halos, lights) = counts(lighthouse());
    assert_eq!((halos, counts(replayed_in_lighthouse("lighthouse-quay.rec"))), (1, (0, lights - 1)));
}

#[test]
fn two_lines_that_are_said_in_one_step_both_show() {
    let (mut bot, _folder) = Bot::among(&[("a.toml", include_str!("tests/two-says.toml"))]);
    bot.wait(0.1);
    assert!(bot.shows("first second"));
}

const FLOOR: &str =
    "format = 1\n[[entity]]\nclass = 'player'\nat = [0, 1.6, 0]\n[[box]]\nat = [0, -0.5, 0]\nsize = [60, 1, 60]\n";

fn on_floor(rest: &str) -> (Bot, tempfile::TempDir) {
    Bot::among(&[("level.toml", &format!("{FLOOR}{rest}"))])
}

#[track_caller]
fn assert_near(a: Vec3, b: Vec3, slack: f32) {
    assert!(a.abs_diff_eq(b, slack), "{a} is not within {slack} of {b}");
}

#[test]
fn the_player_walks_at_its_speed_jumps_to_its_height_and_then_needs_no_frames() {
    let (mut bot, _folder) = on_floor("");
    bot.hold('w', 2.0);
    bot.wait(0.5);
    assert_near(bot.eye(), vec3(0.0, 1.6, -8.0), 0.1);
    bot.tap(Key::Char(' '));
    let heights = (0..90).map(|_| (bot.step(&[]), bot.eye().y).1);
    assert!((heights.fold(0.0, f32::max) - 1.6 - 1.04).abs() < 0.03);
    bot.engine.frame();
    bot.wait(1.0);
    assert!(!bot.engine.game().has_changed());
}

#[test]
fn the_menus_keys_do_not_move_the_player_where_releases_are_not_reported() {
    let (mut bot, _folder) = on_floor("");
    let path = bot.active().path.clone();
    let walker = WalkerGame::new(&path, crate::formats::load(&path).unwrap(), GameSettings::default()).unwrap();
    bot.engine = Engine::new(walker, screen());
    bot.wait(1.0);
    let start = bot.eye();
    bot.step(&[Key::Escape, Key::Down, Key::Down, Key::Escape].map(press));
    bot.wait(1.0);
    assert_eq!(bot.eye(), start);
}

#[test]
fn a_class_that_is_a_slip_away_from_the_walkers_is_pointed_out() {
    let text = "format = 1\nentity = [{ class = 'Player' }, { class = 'triger' }, { class = 'monster' }]";
    let level = crate::formats::parse_level(text, "a.toml").unwrap().level;
    let warnings: Vec<_> = misspelt_classes(&level, Path::new("a.toml")).collect();
    assert!(warnings.len() == 2 && warnings[1].starts_with("a.toml:2:") && warnings[1].ends_with("mean `trigger`?"));
}

#[test]
fn flying_goes_through_walls_and_landing_falls_back_to_the_floor() {
    let (mut bot, _folder) = on_floor("[[box]]\nat = [0, 5, -3]\nsize = [60, 10, 1]");
    bot.hold('w', 1.5);
    assert!(bot.eye().z > -2.3);
    bot.tap(Key::Char('f'));
    bot.hold(' ', 0.5);
    bot.hold('w', 1.0);
    assert!(bot.eye().z < -8.0 && bot.eye().y > 5.0);
    bot.tap(Key::Char('f'));
    bot.wait(2.0);
    assert!((bot.eye().y - 1.6).abs() < 0.03);
}

#[test]
fn a_platform_carries_the_player_and_leaves_them_behind_when_it_is_teleported() {
    let raft = "format = 1\n[[box]]\nname = 'raft'\nat = [0, -0.1, 0]\nsize = [2, 0.2, 2]\n[[entity]]\nclass = 'player'\nat = [0, 1.6, 0]\n";
    let trigger = |at, action| {
        format!("[[entity]]\nclass = 'trigger'\nat = {at}\nonce = true\nactions = [{{ target = 'raft', {action} }}]\n")
    };
    let text = [raft, &trigger("[0, 1.6, 0]", "do = 'move', to = [20, 9.9, 0], speed = 0.5")].concat();
    let (mut bot, _folder) = Bot::among(&[("raft.toml", &text)]);
    bot.wait(10.0);
    assert_near(bot.eye(), vec3(20.0, 11.6, 0.0), 0.2);

    let (mut bot, _folder) =
        Bot::among(&[("raft.toml", &(text + &trigger("[10, 6.6, 0]", "do = 'teleport', to = [90, 0, 0]")))]);
    bot.until("fell", |bot| bot.eye().y < -10.0, |_| Vec::new());
    assert!(bot.eye().x < 11.0);
    bot.until("started again", |bot| bot.eye().x == 0.0, |_| Vec::new());
}

#[test]
fn a_portal_turns_the_player_and_can_be_walked_back_through() {
    let portal = |name, other, place| {
        format!("[[box]]\nname = '{name}'\nsize = [2, 4, 0.2]\nshows = {{ portal = '{other}' }}\n{place}\n")
    };
    let (mut bot, _folder) =
        on_floor(&(portal("a", "b", "at = [0, 2, -3]") + &portal("b", "a", "at = [20, 2, 9]\nrotate = [0, 90, 0]")));
    bot.hold('w', 1.5);
    bot.wait(0.5);
    assert_near(bot.eye(), vec3(23.25, 1.6, 9.0), 0.2);
    assert!((bot.yaw() - 90.0).abs() < 0.01);
    bot.hold('s', 1.5);
    bot.wait(0.5);
    assert_near(bot.eye(), vec3(0.0, 1.6, 0.0), 0.2);
}

#[test]
fn a_broken_or_missing_level_leaves_this_one_running() {
    for (next, message) in
        [(Some("format = 1\n[[bax]]"), "unknown key `bax`"), (Some("format = 1"), "no player"), (None, "no such file")]
    {
        let exit = "[[entity]]\nclass = 'trigger'\nat = [0, 1.6, -2]\nactions = [{ do = 'exit', to = 'next.toml' }]";
        let (mut bot, folder) = on_floor(exit);
        next.iter().for_each(|text| std::fs::write(folder.path().join("next.toml"), text).unwrap());
        bot.hold('w', 3.0);
        assert!(bot.shows(message) && bot.eye().z < -11.0 && bot.engine.frame().view.fade.is_none(), "{message}");
    }
}

#[test]
fn a_quick_save_holds_in_a_later_run_and_a_bad_one_changes_nothing() {
    let door = "[[box]]\nname = 'door'\nat = [9, 1, 0]\n[[entity]]\nclass = 'trigger'\nat = [0, 1.6, -2]\nactions = [{ do = 'hide', target = 'door' }]";
    let (mut bot, folder) = on_floor(door);
    let is_door_seen = |bot: &Bot| bot.entity("door").visibility == Visibility::Visible;
    bot.tap(Key::Function(9));
    assert!(bot.shows("nothing has been saved"));
    bot.hold('w', 1.0);
    bot.wait(1.0);
    [Key::Escape, Key::Down, Key::Enter].into_iter().for_each(|key| bot.tap(key));

    let mut later = Bot::again(&folder, "level.toml");
    assert!(is_door_seen(&later));
    later.tap(Key::Function(9));
    assert!(later.eye() == bot.eye() && !is_door_seen(&later));

    let saved = std::fs::read_to_string(folder.path().join("save.json")).unwrap();
    let faults = [(saved[..40].to_owned(), "line 1 column 40"), (saved.replace("save\":2", "save\":3"), "not 3")];
    for (text, message) in faults {
        std::fs::write(folder.path().join("save.json"), text).unwrap();
        let mut later = Bot::again(&folder, "level.toml");
        later.tap(Key::Function(9));
        assert!(later.shows(message) && later.eye().z == 0.0 && is_door_seen(&later), "{message}");
    }
}

#[test]
fn a_save_opens_after_its_level_has_moved_and_gained_a_trigger() {
    let (mut bot, folder) = on_floor("");
    bot.hold('w', 1.0);
    bot.wait(1.0);
    bot.tap(Key::Function(5));
    let moved = tempfile::tempdir().unwrap();
    std::fs::copy(folder.path().join("save.json"), moved.path().join("save.json")).unwrap();
    let trigger = "[[entity]]\nclass = 'trigger'\nat = [0, 1.6, -4]\nactions = [{ do = 'say', text = 'New.' }]";
    std::fs::write(moved.path().join("level.toml"), [FLOOR, trigger].concat()).unwrap();
    drop(folder);

    let mut later = Bot::again(&moved, "level.toml");
    later.tap(Key::Function(9));
    later.wait(0.1);
    assert!(later.eye().distance(bot.eye()) < 0.01 && later.shows("New."), "{}", later.engine.frame().overlay);
}

#[test]
fn a_replay_does_not_write_the_quick_save() {
    let (mut bot, folder) = on_floor("");
    bot.tap(Key::Function(5));
    let (path, save) = (folder.path().join("level.toml"), folder.path().join("other.json"));
    let walker = WalkerGame::new(
        &path,
        crate::formats::load(&path).unwrap(),
        GameSettings { save: Some(save.clone()), ..Default::default() },
    );
    let mut replayed =
        Bot::new(Engine::new(walker.unwrap(), screen()).replaying(bot.engine.recording().unwrap().clone()));
    replayed.wait(0.1);
    assert!(replayed.shows("saved") && !save.exists());
}

#[test]
fn a_fault_in_an_entity_names_its_line() {
    for (keys, cause) in [
        ("at = [0, 0]", "`at` should be three numbers"),
        ("at = [0, 0, 0]\nonse = true", "`onse` is not a key"),
        ("at = [0, 0, 0]\nactions = [{ do = 'open' }]", "`open` is not an action"),
        ("at = [0, 0, 0]\nactions = [{ do = 'hide', target = \"\\u001b[2J\" }]", "nothing is called `\\u{1b}[2J`"),
    ] {
        let loaded =
            crate::formats::parse_level(&format!("{FLOOR}[[entity]]\nclass = 'trigger'\n{keys}"), "a.toml").unwrap();
        let error = WalkerGame::new(Path::new("a.toml"), loaded, GameSettings::default()).err().unwrap().to_string();
        assert!(error.starts_with("a.toml:8: in this trigger, ") && error.contains(cause), "{error}");
    }
}

/// A map whose player stands in a trigger at {0;0;4}, on a floor, with these records after.
fn in_map(records: &str) -> (Bot, tempfile::TempDir) {
    let floor = "12:99;99;1;{0;0;0;0;0;0};{0;0;-0.5};{}|";
    Bot::among(&[("a.bsp", &format!("3:{{0;0;4}}13:2;2;8;{{0;0;0;0;0;0}};{{0;0;4}};{{0;0;0}}{floor}{records}|"))])
}

#[test]
fn in_a_map_the_player_falls_to_the_floor_and_right_is_toward_y() {
    let (mut bot, _folder) = in_map("");
    bot.hold('d', 2.0);
    bot.wait(0.5);
    assert_near(bot.world().level().up().to_level(bot.eye()), vec3(0.0, 8.0, 3.2), 0.15);
}

#[test]
fn the_first_move_to_arrive_halts_the_others_once_the_trigger_is_left() {
    let wall = |y, speed| format!("12:1;1;1;{{0;0;0;0;0;0}};{{20;{y};0}};{{{{0;0;4;0;30;{y};0;{speed}}};}}|");
    let (mut bot, _folder) = in_map(&(wall(5, 1.0) + &wall(9, 0.2)));
    let places = |bot: &Bot| [0, 1].map(|index| bot.world().entities().nth(index).unwrap().1.position().x);
    bot.hold('s', 1.0);
    bot.wait(20.0);
    assert!(matches!(places(&bot), [29.9..30.1, 21.0..26.0]), "{:?}", places(&bot));
    bot.hold('w', 1.0);
    bot.wait(30.0);
    assert!(matches!(places(&bot), [29.9..30.1, 29.9..30.1]), "{:?}", places(&bot));
}

#[test]
fn a_fade_in_holds_black_for_a_second_and_a_shake_moves_only_the_picture() {
    let (mut bot, _folder) = in_map("18:{0;0;0};{{0;0;4;5; };}|15:0.5;{0;0;0};{{0;0;4;3; };}|");
    bot.wait(0.9);
    assert!(matches!(bot.engine.frame().view.fade, Some(Fade::In(..0.0))));
    bot.wait(1.35);
    assert!(matches!(bot.engine.frame().view.fade, Some(Fade::In(0.48..0.52))));
    bot.wait(1.4);
    let eye = bot.eye();
    let offsets: Vec<_> =
        (0..60).map(|_| (bot.step(&[]), bot.engine.frame().view.camera.eye.distance(eye)).1).collect();
    assert!(bot.eye() == eye && bot.engine.frame().view.fade.is_none());
    assert!(offsets.iter().all(|&offset| offset <= 0.501) && offsets.iter().any(|&offset| offset > 0.4));
}

/// A corridor along X with its floor at z = 0, and a player at the origin who faces along it.
fn in_corridor(others: &[(&str, Option<[[i32; 3]; 2]>)]) -> (Bot, tempfile::TempDir) {
    let solid = |[min, max]: [[i32; 3]; 2]| crate::brushes::brush(min, max, "rock 0 0 0 1 1");
    let start = [
        ("classname=worldspawn", Some([[-64, -64, -16], [4000, 64, 0]])),
        ("classname=info_player_start;origin=0 0 24", None),
    ];
    let entities =
        start.iter().chain(others).map(|(keys, brush)| crate::brushes::entity(keys, &Vec::from_iter(brush.map(solid))));
    let entities: Vec<_> = entities.collect();
    Bot::among(&[("a.map", &entities.concat()), ("next.map", &entities[..2].concat())])
}

const DOORWAY: Option<[[i32; 3]; 2]> = Some([[200, -64, 0], [208, 64, 128]]);

#[test]
fn in_a_brush_map_a_door_opens_for_the_player_and_shuts_behind_them() {
    let (mut bot, _folder) = in_corridor(&[
        ("classname=func_door;angle=-1", DOORWAY),
        ("classname=func_detail", Some([[400, -64, 0], [4000, 64, 18]])),
    ]);
    bot.hold('w', 3.5);
    assert!(bot.eye().x > 450.0 && (bot.eye().y - 64.0).abs() < 2.0, "{}", bot.eye());
    bot.wait(2.0);
    assert_eq!(bot.entity("*1").position().y, 64.0);
}

#[test]
fn a_door_that_has_a_button_waits_for_it() {
    for (y, opens) in [(400, false), (20, true)] {
        let (mut bot, _folder) = in_corridor(&[
            ("classname=func_door;angle=90;targetname=gate", DOORWAY),
            ("classname=trigger_relay;targetname=relay;target=gate;message=Click.", None),
            ("classname=func_button;target=relay;angle=90", Some([[100, y, 20], [116, y + 8, 36]])),
        ]);
        bot.hold('w', 2.0);
        assert_eq!((bot.eye().x > 210.0, bot.shows("Click.")), (opens, opens), "{}", bot.eye());
    }
}

#[test]
fn a_lift_a_teleporter_and_an_exit_work_as_in_quake() {
    let (mut bot, _folder) = in_corridor(&[
        ("classname=func_plat;height=100", Some([[-60, -60, 92], [60, 60, 102]])),
        ("classname=trigger_teleport;target=far", Some([[80, -64, 60], [120, 64, 200]])),
        ("classname=info_teleport_destination;targetname=far;origin=3000 0 0;angle=180", None),
        ("classname=trigger_changelevel;map=next", Some([[2400, -64, 0], [2500, 64, 99]])),
    ]);
    bot.wait(2.0);
    assert!((bot.eye().y - 148.0).abs() < 2.0, "{}", bot.eye());
    bot.hold('w', 1.0);
    assert!((2700.0..3000.0).contains(&bot.eye().x), "{}", bot.eye());
    bot.hold('w', 3.0);
    assert!(bot.active().path.ends_with("next.map"));
}
