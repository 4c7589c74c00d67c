//! The queue of levels.

use std::path::Path;

use glyphray::{Engine, Game, Loaded, Moment, Refusal, Scene, Screen, Step, View};

#[derive(Default)]
struct Traveller(Vec<String>);

impl Game for Traveller {
    fn step(&mut self, step: &mut Step<'_>) {
        if step.time == 0.0 {
            ["locked.toml", "broken.toml", "empty.toml", "good.toml"]
                .into_iter()
                .for_each(|name| step.change_level(name));
        }
        self.0.push("step".to_owned());
    }

    fn draw(&self, _: &mut Scene, _: &Moment) {}

    fn view(&self, _: &Moment) -> View {
        View::flat()
    }

    fn may_leave_for(&mut self, path: &Path) -> Result<(), Refusal> {
        if path.ends_with("locked.toml") { Err("no key".into()) } else { Ok(()) }
    }

    fn load_level(&mut self, path: &Path) -> Result<Loaded, Refusal> {
        let files: [(_, &[u8]); 3] =
            [("broken.toml", b"format = 7"), ("empty.toml", b"format = 1"), ("good.toml", b"format = 1\n[[box]]")];
        Ok(glyphray::load_embedded(path, &files)?)
    }

    fn enter_level(&mut self, path: &Path, loaded: Loaded) -> Result<(), Refusal> {
        loaded.level.bounds().ok_or("no floor")?;
        self.0.push(format!("entered {}", path.display()));
        Ok(())
    }

    fn level_refused(&mut self, _: &Path, refusal: Refusal) {
        self.0.push(refusal.to_string().lines().next().unwrap().to_owned());
    }
}

#[test]
fn each_level_is_offered_in_turn_between_two_steps_and_any_callback_may_refuse() {
    let mut engine = Engine::new(Traveller::default(), Screen::of_pixels(1, 1));
    engine.tick([], 2.0 / 60.0);
    let broken = "broken.toml:1:10: this glyphray reads format 1, not 7";
    assert_eq!(engine.game().0, ["step", "no key", broken, "no floor", "entered good.toml", "step"]);
}
