//! A game's HUD, screens, dialogues and options, as the player sees them.

use std::fs;

use glam::uvec2;

use super::*;
use crate::app::walker::interface::Preferences;
use crate::input::{Button, Mouse};

const TITLED: &str = "[game]\ntitle = 'The Crypt'\n[vars]\ncoins = 0\nhealth = 3\n";

/// Fires once the player has walked about two metres ahead.
fn ahead(actions: &str) -> String {
    format!("[[trigger]]\nat = [0, 1, -3]\nsize = [9, 2, 1]\nactions = [{actions}]\n")
}

/// A folder that holds `game/game.toml`, and `data/` for the user's files.
struct Home(tempfile::TempDir);

impl Home {
    fn with(rest: &str) -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        home.write("game/game.toml", &format!("{FLOOR}{rest}"));
        home
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn game_in(&self, folder: &str, settings: GameSettings) -> WalkerGame {
        let path = self.0.path().join(folder).join("game.toml");
        let mut game = WalkerGame::new(&path, crate::formats::load(&path).unwrap(), settings).unwrap();
        (game.files.data_folder, game.reloads) = (Some(self.0.path().join("data")), None);
        game
    }

    fn engine(&self) -> Engine<WalkerGame> {
        Engine::new(self.game_in("game", live()), screen()).recorded()
    }

    fn start(&self) -> Bot {
        Bot::new(self.engine())
    }

    /// Past the title screen.
    fn play(&self) -> Bot {
        let mut bot = self.start();
        bot.choose("Play");
        bot
    }

    fn data(&self, folder: &str) -> Vec<PathBuf> {
        fs::read_dir(self.0.path().join("data").join(folder))
            .into_iter()
            .flatten()
            .map(|it| it.unwrap().path())
            .collect()
    }
}

fn live() -> GameSettings {
    GameSettings { is_live: true, ..GameSettings::default() }
}

impl Bot {
    /// The overlay's lines that have text, without the windows' outlines.
    fn lines(&mut self) -> Vec<String> {
        let text = self.engine.frame().overlay.to_string().replace(['┌', '─', '┐', '│', '└', '┘'], " ");
        text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
    }

    #[track_caller]
    fn choose(&mut self, label: &str) {
        self.wait(0.5);
        for _ in 0..30 {
            if self.shows(&format!("> {label}")) {
                self.tap(Key::Enter);
                return self.step(&[]);
            }
            self.tap(Key::Down);
        }
        panic!("there is no {label:?} in {:#?}", self.lines());
    }
}

#[test]
fn hud_items_stack_at_nine_anchors_and_wide_characters_take_two_cells() {
    let items = r#"[vars]
        health = 1.5
        name = "勇者😀"
        [[hud]]
        text = "Life"
        icon = "♥"
        count = "health"
        [[hud]]
        bar = "health"
        max = 4
        width = 4
        [[hud]]
        icon = "●"
        text = "{health * 2}/5"
        anchor = "top right"
        [[hud]]
        text = "{name}"
        anchor = "top right"
        [[hud]]
        text = "never"
        when = "health > 2"
        [[hud]]
        text = "two\nlines"
        anchor = "bottom left"
        "#;
    let named = ["top", "left", "center", "right", "bottom", "bottom right"];
    let named = named.map(|anchor| format!("[[hud]]\ntext = '{anchor:.6}'\nanchor = '{anchor}'\n"));
    let home = Home::with(&(items.to_owned() + &named.concat()));
    let game = home.game_in("game", GameSettings::default());
    let mut engine = Engine::new(game, Screen::of_cells(GridFormat::new(36, 7)));
    let expected = [
        "  Life ♥ ♥      top          ● 3/5  ",
        "  █▌                        勇者😀  ",
        "                                    ",
        "  left         center        right  ",
        "                                    ",
        "  two                               ",
        "  lines        bottom       bottom  ",
    ];
    assert_eq!(engine.frame().overlay.to_string().lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_hud_causes_a_frame_only_when_it_changes() {
    let timer = "[[trigger]]\non = 'timer'\nevery = 3\nactions = [{ do = 'add', var = 'coins' }]\n";
    let home = Home::with(&format!("[vars]\ncoins = 0\n[[hud]]\ntext = 'Coins {{coins}}'\n{timer}"));
    let mut bot = Bot::new(Engine::new(home.game_in("game", GameSettings::default()), screen()));
    bot.wait(1.0);
    assert_eq!(bot.lines(), ["Coins 0"]);
    bot.wait(1.5);
    assert!(!bot.engine.game().has_changed());
    bot.wait(1.0);
    assert!(bot.engine.game().has_changed() && bot.lines() == ["Coins 1"]);
}

#[test]
fn on_pixels_the_interface_is_sprites_that_grow_with_the_screen_and_can_be_clicked() {
    let home = Home::with(&format!("{TITLED}[[hud]]\ntext = 'I'\nanchor = 'bottom right'"));
    for (width, height, letter_height) in [(480, 270, 8), (1920, 1080, 32)] {
        let screen = Screen { cells: uvec2(width / 8, height / 16), ..Screen::of_pixels(width, height) };
        let mut bot = Bot::new(Engine::new(home.game_in("game", live()), screen));
        let frame = bot.engine.frame();
        assert!(frame.overlay.to_string().trim().is_empty());
        // The chosen row is the only light one.
        let is_chosen = |sprite: &&crate::scene::Sprite| {
            sprite.size().x > width / 5
                && matches!(sprite.ink, crate::scene::Ink::Solid(color) if color.to_linear()[2] > 0.5)
        };
        let row = frame.scene.interface.iter().find(is_chosen).unwrap();
        let middle = row.corner().as_uvec2() + row.size() / 2;
        bot.step(&[Event::mouse(Mouse::Press(Button::Left), middle / uvec2(8, 16), middle, Modifiers::default())]);

        let letter = bot.engine.frame().scene.interface.last().unwrap().clone();
        let gap = uvec2(width, height) - letter.corner().as_uvec2() - letter.size();
        assert!(letter.size().y == letter_height && gap.max_element() < 2 * letter_height, "{letter:?}");
    }
}

#[test]
fn a_finished_game_waits_at_its_title_does_not_fly_and_asks_before_it_quits() {
    let mut bot = Home::with(TITLED).start();
    let hint = "w a s d: move   arrows: turn   space: jump   Esc: menu";
    assert_eq!(bot.lines(), ["> Play", "Options", "Quit", hint]);
    assert!(bot.engine.frame().scene.interface.len() >= "TheCrypt".len());
    bot.hold('d', 1.0);
    assert_eq!(bot.world().time(), 0.0);

    bot.choose("Play");
    bot.tap(Key::Char('f'));
    assert!(!bot.active().is_flying() && bot.lines().is_empty() && bot.world().time() > 0.0);
    bot.tap(Key::Char('q'));
    assert_eq!(bot.lines(), ["Quit the game?", "What is not saved will be lost.", "> Keep playing", "Quit"]);
    bot.tap(Key::Escape);
    assert!(bot.lines().is_empty() && !bot.engine.has_quit());
    bot.tap(Key::Char('q'));
    bot.choose("Quit");
    assert!(bot.engine.has_quit());

    let mut bot = Home::with(TITLED).play();
    bot.step(&[Event::Quit]);
    assert!(bot.engine.has_quit());
}

#[test]
fn a_title_that_the_font_cannot_draw_is_shown_as_text() {
    let mut bot = Home::with("[game]\ntitle = '地下墓地'").start();
    assert!(bot.lines()[0] == "地下墓地" && bot.engine.frame().scene.interface.is_empty());
}

#[test]
fn with_nobody_at_the_keys_the_title_shows_only_at_time_0() {
    let settings = GameSettings { starts_itself: true, ..GameSettings::default() };
    let mut engine = Engine::new(Home::with(TITLED).game_in("game", settings), screen());
    engine.tick([], 0.0);
    assert!(engine.frame().overlay.to_string().contains("> Play"));
    engine.tick([], 1.0);
    assert!(engine.frame().overlay.to_string().trim().is_empty() && engine.game().active.world.time() > 0.99);
}

#[test]
fn trying_again_goes_back_to_the_start_of_the_level_or_its_last_checkpoint() {
    let shared = "[vars]\ncoins = 0\nhealth = 3\n[[hud]]\ntext = '{coins} and {health}'\n\
        [screens.lost]\nwhen = 'health <= 0'\ntext = 'You had {coins}.'\n";
    let home =
        Home::with(&(shared.to_owned() + &ahead("{ do = 'add', var = 'coins' }, { do = 'exit', to = 'two.toml' }")));
    let behind = ahead("{ do = 'add', var = 'coins' }, { do = 'checkpoint' }").replace("-3]", "3]");
    let trap = ahead("{ do = 'add', var = 'coins', amount = 10 }, { do = 'set', var = 'health', to = 0 }");
    home.write("game/two.toml", &[FLOOR, shared, &behind, &trap].concat());
    let mut bot = home.start();
    bot.head_for(vec2(0.0, -9.0), |bot| bot.active().path.ends_with("two.toml"));
    bot.hold('w', 2.0);
    assert_eq!(bot.lines(), ["11 and 0", "You had 11.", "> Try again", "Start again", "Quit"]);
    for key in [Key::Escape, Key::Function(5)] {
        bot.tap(key);
        assert!(bot.shows("Try again") && home.data("saves").is_empty());
    }

    bot.choose("Try again");
    assert!(bot.lines() == ["1 and 3"] && bot.eye().z.abs() < 0.1, "{:?}", bot.lines());
    bot.hold('s', 0.7);
    bot.hold('w', 3.0);
    bot.choose("Try again");
    assert!(bot.lines() == ["2 and 3"] && bot.eye().z > 2.0, "{:?}", bot.lines());
    bot.hold('w', 3.0);
    bot.choose("Start again");
    assert!(bot.lines() == ["0 and 3"] && bot.active().path.ends_with("game.toml"));
}

#[test]
fn a_screen_opens_once_each_time_that_its_condition_comes_true_and_its_choices_act() {
    let shop = "[screens.shop]\nwhen = 'coins > 0'\ntext = '{coins} left'\nchoices = [
        { text = 'Buy', actions = [{ do = 'add', var = 'coins', amount = -1 }, { do = 'say', text = 'Thanks.' }] },
        { text = 'Steal', when = 'coins > 5' }, { text = 'Leave' }]\n";
    let mut bot = Home::with(&[TITLED, shop, &ahead("{ do = 'add', var = 'coins' }")].concat()).play();
    bot.hold('w', 1.0);
    assert_eq!(bot.lines(), ["1 left", "> Buy", "Leave"]);
    bot.choose("Buy");
    bot.wait(0.1);
    assert_eq!(bot.lines(), ["Thanks."]);
    bot.hold('s', 1.0);
    bot.hold('w', 2.0);
    bot.choose("Leave");
    bot.wait(5.0);
    assert!(bot.lines().is_empty());
}

#[test]
fn keys_that_are_still_held_from_play_choose_nothing() {
    let home = Home::with(&["[vars]\n", &ahead("{ do = 'exit' }")].concat());
    for are_releases_reported in [false, true] {
        let mut bot = Bot { engine: home.engine(), steps: 0, fired: BTreeMap::new() };
        bot.step(&[Event::ReleasesAreReported][..usize::from(are_releases_reported)]);
        for _ in 0..100 {
            bot.step(&[Key::Char('w'), Key::Enter].map(press));
            bot.step(&[]);
        }
        assert!(bot.shows("> Play again") && bot.eye().z < -1.0, "{:?}", bot.lines());
        bot.step(&[Event::KeyUp(Key::Enter)][..usize::from(are_releases_reported)]);
        bot.wait(0.3);
        bot.step(&[press(Key::Enter)]);
        assert!(!bot.shows("Play again") && bot.eye().z == 0.0);
    }
}

#[test]
fn a_dialogue_stops_the_world_has_pages_and_gives_its_answer() {
    let sage = format!(
        "[kinds.sage]\nbox = {{ size = [1, 2, 1] }}\n[kinds.sage.dialogue]\nspeaker = '賢者'\nlines = [\"{}Well?\"]\n\
        choices = [{{ text = 'No' }}, {{ text = 'はい', reply = 'Good.' }}]\n[[entity]]\nclass = 'sage'\nat = [0, 0, -1.5]",
        "Hm.\\n".repeat(5)
    );
    let mut bot = Home::with(&(TITLED.to_owned() + &sage)).play();
    bot.wait(0.5);
    assert_eq!(bot.lines(), ["e  Talk"]);
    bot.tap(Key::Char('e'));
    bot.wait(1.0);
    let time = bot.world().time();
    assert_eq!(bot.lines(), ["賢者", "Hm.", "Hm.", "Hm.", "Hm.", "Hm.", "> More"]);
    bot.tap(Key::Char('e'));
    assert_eq!(bot.lines(), ["賢者", "Well?", "> No", "はい"]);
    let shown = bot.engine.frame().overlay.to_string();
    assert!(shown.lines().all(|line| crate::app::widgets::width_of(line) == 80), "{shown}");
    bot.choose("はい");
    assert_eq!((bot.lines(), bot.world().time()), (["賢者", "Good.", "> OK"].map(String::from).into(), time));
    bot.choose("OK");
    bot.wait(0.5);
    assert_eq!(bot.lines(), ["e  Talk"]);
}

#[test]
fn a_scripts_error_shows_over_the_running_game_until_a_good_reload() {
    let home = Home::with("[game]\nscript = 'rules.luau'\n");
    home.write("game/rules.luau", "local rules = {}\nfunction rules:step()\n\terror('no luck')\nend\nreturn rules\n");
    let mut bot = home.start();
    bot.hold('w', 20.0);
    assert!(bot.shows("rules.luau:3") && bot.shows("no luck") && bot.eye().z < -5.0, "{:?}", bot.lines());

    home.write("game/rules.luau", "return {}\n");
    let loaded = crate::formats::load(&bot.active().path).unwrap();
    let mut game = bot.engine.into_game();
    game.reload(loaded).unwrap();
    let mut bot = Bot::new(Engine::new(game, screen()));
    assert_eq!(bot.lines(), ["reloaded"]);
}

#[test]
fn controls_take_their_keys_from_other_actions_and_from_the_menu() {
    let mut bot = Home::with("[controls]\nahead = ['d', 'q']\ndash = 'right click'").start();
    assert!(bot.shows("d a s: move arrows: turn space: jump d: ahead right click: dash"), "{:?}", bot.lines());
    for key in ['w', 'd', 'q'] {
        bot.hold(key, 1.0);
    }
    bot.wait(0.5);
    assert_near(bot.eye(), vec3(0.0, 1.6, -8.0), 0.3);
}

fn rebind_ahead_to_s(bot: &mut Bot) {
    bot.choose("Options");
    bot.tap(Key::Left);
    bot.choose("ahead");
    assert!(bot.shows("Press the new key"));
    [Key::Function(2), Key::Char('s')].into_iter().for_each(|key| bot.tap(key));
    assert!(bot.shows("Sound < 90% >") && bot.shows("> ahead s │") && bot.shows("back down │"), "{:?}", bot.lines());
    bot.tap(Key::Escape);
}

#[test]
fn options_last_to_the_next_run_and_a_file_that_cannot_be_read_is_left_alone() {
    let home = Home::with(TITLED);
    rebind_ahead_to_s(&mut home.start());
    let mut bot = home.play();
    bot.hold('s', 1.0);
    assert!(bot.eye().z < -3.0 && bot.engine.game().interface.preferences.volumes() == [0.9, 1.0]);

    let [file] = &home.data("options")[..] else { panic!() };
    let newer = fs::read_to_string(file).unwrap().replace("options\": 1", "options\": 2");
    for (text, message) in [(&newer[..], "format 1, not 2"), ("{\"glyph", "line 1 column 7")] {
        fs::write(file, text).unwrap();
        let mut bot = home.start();
        assert!(bot.shows(message), "{:?}", bot.lines());
        bot.wait(11.0);
        bot.choose("Options");
        bot.tap(Key::Left);
        assert!(bot.shows("only for this run") && fs::read_to_string(file).unwrap() == text);
    }
}

#[test]
fn a_replay_repeats_a_run_that_had_other_keys_and_a_save_without_the_users_files() {
    let level = [TITLED, &ahead("{ do = 'add', var = 'coins' }")].concat();
    let home = Home::with(&level);
    let mut bot = home.start();
    rebind_ahead_to_s(&mut bot);
    bot.choose("Play");
    bot.hold('s', 1.0);
    bot.tap(Key::Function(5));

    let mut bot = home.start();
    bot.choose("Continue");
    bot.hold('s', 1.0);
    bot.tap(Key::Function(5));
    bot.tap(Key::Escape);
    bot.choose("Options");
    bot.tap(Key::Left);
    assert!(bot.eye().z < -7.0);
    let file = tempfile::NamedTempFile::new().unwrap();
    bot.engine.recording().unwrap().write(&file).unwrap();
    let recording = Recording::load(&file).unwrap();

    let elsewhere = Home::with(&level);
    let mut engine = elsewhere.engine().replaying(recording.clone());
    engine.tick([], recording.seconds());
    assert_eq!(engine.game().active.world.snapshot(), bot.world().snapshot());
    assert_eq!(
        (engine.frame().overlay.to_string(), engine.recording()),
        (bot.engine.frame().overlay.to_string(), Some(&recording))
    );
    engine.tick([], recording.seconds() + 1.0);
    assert!(engine.game().interface.preferences == Preferences::default() && !elsewhere.0.path().join("data").exists());

    // The reverse: a run that had neither, replayed by someone who has both.
    let mut bot = elsewhere.start();
    [Key::Down, Key::Enter, Key::Escape, Key::Up, Key::Enter].into_iter().for_each(|key| bot.tap(key));
    bot.tap(Key::Function(9));
    bot.hold('s', 1.0);
    let recording = bot.engine.recording().unwrap();
    let mut engine = home.engine().replaying(recording.clone());
    engine.tick([], recording.seconds());
    assert!(bot.eye().z > 3.0 && engine.game().active.world.snapshot() == bot.world().snapshot());
}

#[test]
fn a_game_whose_folder_has_moved_continues_from_its_save() {
    let home = Home::with(&[TITLED, &ahead("{ do = 'exit', to = 'levels/two.toml' }")].concat());
    home.write("game/levels/two.toml", &[FLOOR, "[vars]\n"].concat());
    let mut bot = home.play();
    bot.hold('w', 3.0);
    bot.tap(Key::Function(5));

    home.write("other/game.toml", &[FLOOR, TITLED].concat());
    assert!(!Bot::new(Engine::new(home.game_in("other", live()), screen())).shows("Continue"));
    fs::rename(home.0.path().join("game"), home.0.path().join("moved")).unwrap();
    let mut later = Bot::new(Engine::new(home.game_in("moved", live()), screen()));
    later.choose("Continue");
    assert!(later.active().path.ends_with("moved/levels/two.toml") && later.eye().z < -3.0, "{:?}", later.lines());
}

#[test]
fn an_exit_of_a_game_does_not_leave_its_folder() {
    for (to, leaves) in [("../outside.toml", true), ("link/outside.toml", true), ("../game/in/../two.toml", false)] {
        let home = Home::with(&[TITLED, &ahead(&format!("{{ do = 'exit', to = '{to}' }}"))].concat());
        ["outside.toml", "game/two.toml", "game/in/three.toml"].iter().for_each(|name| home.write(name, FLOOR));
        #[cfg(unix)]
        std::os::unix::fs::symlink(home.0.path(), home.0.path().join("game/link")).unwrap();
        let mut bot = home.play();
        bot.hold('w', 2.0);
        assert_eq!(bot.active().path.ends_with("game.toml"), leaves, "{to}");
        assert!(cfg!(not(unix)) || bot.shows("outside the game's folder") == leaves, "{:?}", bot.lines());
    }
}

#[test]
fn a_fault_in_the_interface_names_its_key() {
    for (keys, cause) in [
        ("[[hud]]\nanchor = 'top'", "needs a `text`, an `icon` or a `bar`"),
        ("[[hud]]\ntext = 'a'\nanchor = 'topleft'", "did you mean `top left`?"),
        ("[[hud]]\ntext = 'a'\nmax = 3", "`max` goes with `bar` or `count`"),
        ("[[hud]]\nicon = 'heart'", "unknown stencil `heart`"),
        ("[screens.won]\nchoices = ['qiut']", "did you mean `quit`?"),
        ("[screens.won]\nchoices = []", "1 to 32 choices"),
        ("[controls]\nfire = ['spacebar']", "did you mean `space`?"),
    ] {
        let error = crate::formats::parse_level(&format!("format = 1\n{keys}"), "a.toml").err().unwrap();
        assert!(error.reason().contains(cause) && error.line() > Some(1), "{error}");
    }
}

#[test]
fn a_font_file_draws_text_sprites_titles_and_icons() {
    let glyph = |code: char, row| format!("STARTCHAR\nENCODING {}\nBITMAP\n{row}\n{row}\nENDCHAR\n", u32::from(code));
    let home = Home::with("[[sprite]]\nat = [0, 0]\ntext = '墓'\n[game]\ntitle = '墓'\n[[hud]]\nicon = \"\\uE000\"");
    let level = fs::read_to_string(home.0.path().join("game/game.toml")).unwrap();
    home.write("game/game.toml", &format!("font = 'a.bdf'\n{level}"));
    home.write(
        "game/a.bdf",
        &format!("STARTFONT\nFONTBOUNDINGBOX 3 2 0 0\n{}{}ENDFONT", glyph('墓', "A0"), glyph('\u{e000}', "40")),
    );
    let last_row = |engine: &mut Engine<WalkerGame>| match &engine.frame().scene.interface.last().unwrap().art {
        crate::scene::Art::Stencil(stencil) => stencil.rows().last().unwrap(),
        other => panic!("{other:?}"),
    };
    let mut engine = home.engine();
    assert_eq!(engine.frame().scene.sprites().next().unwrap().size(), uvec2(3, 2));
    assert_eq!(last_row(&mut engine), "#.#");
    engine.set_screen(Screen::of_pixels(320, 200));
    engine.tick([press(Key::Enter)], 0.1);
    assert_eq!(last_row(&mut engine), ".#.");
}
