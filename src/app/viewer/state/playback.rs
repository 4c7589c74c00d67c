//! The keys for time, and for a model's animations and cameras.

use super::Viewer;
use crate::app::options::CameraFlags;
use crate::app::simulation::steps_to;
use crate::engine::Step;

const SECONDS_A_KEY: f64 = 1.0 / 30.0;

impl Viewer {
    pub(super) fn control_playback(&mut self, key: char) {
        match key {
            ' ' => {
                self.is_paused ^= true;
                self.say(if self.is_paused { "paused" } else { "playing" });
            }
            ',' if self.viewed.simulation.is_some() => {
                self.start_again();
                self.is_paused = true;
                self.say("paused at the start: a simulation cannot step back");
            }
            '.' if self.viewed.simulation.is_some() => {
                (self.is_paused, self.time) = (true, (steps_to(self.time) + 1) as f64 / Step::RATE);
                self.say(format!("paused at --time {:.3}", (self.time * 1e3 + 1e-6).floor() / 1e3));
            }
            ',' | '.' => {
                (self.is_paused, self.time) =
                    (true, self.time + if key == '.' { SECONDS_A_KEY } else { -SECONDS_A_KEY });
                let within = self.viewed.period().map_or(self.time, |period| self.time.rem_euclid(period));
                self.say(format!("paused at --time {within:.3}"));
            }
            '[' | ']' => {
                self.speed = (self.speed * if key == ']' { 2.0 } else { 0.5 }).clamp(1.0 / 16.0, 16.0);
                self.say(format!("{} times the speed", self.speed));
            }
            'n' | 'N' => self.next_animation(key == 'N'),
            _ => self.next_camera(),
        }
    }

    /// After the last comes the model at rest.
    fn next_animation(&mut self, is_backward: bool) {
        let (level, aspect) = (&self.viewed.level, self.screen.aspect());
        let stops = level.animations().len() + 1;
        if stops == 1 {
            return self.say("it has no animations to choose from");
        }
        let next = (level.playing().first().unwrap_or(&(stops - 1)) + if is_backward { stops - 1 } else { 1 }) % stops;
        let name = level.animations().get(next).map(|animation| animation.name.clone());
        self.follow_subject(|viewed, options| {
            viewed.level.play(name.as_ref().map(|_| next).as_slice());
            viewed.reframe(options, aspect);
        });
        let name = name.unwrap_or("none".to_owned());
        self.say(format!("--animation {name}"));
        (self.options.inspection.animation, self.time) = (Some(name), 0.0);
    }

    /// After the last, the model is framed whole.
    fn next_camera(&mut self) {
        let (next, viewed) = (self.viewed.own_camera.map_or(0, |index| index + 1), &mut self.viewed);
        if viewed.level.cameras().len() == 0 {
            return self.say("it has no cameras to choose from");
        }
        let name = viewed.level.cameras().nth(next).map(str::to_owned);
        viewed.own_camera = name.as_ref().map(|_| next);
        let name = name.unwrap_or("whole".to_owned());
        let CameraFlags { fov, up, orbit, .. } = self.options.camera;
        self.options.camera = CameraFlags { camera: Some(name.clone()), fov, up, orbit, ..CameraFlags::default() };
        viewed.reframe(&self.options, self.screen.aspect());
        self.reset_camera();
        self.say(format!("--camera {name}"));
    }
}
