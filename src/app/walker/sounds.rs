//! The stock game's sound. It only listens to the game, which plays the same without it.

use std::sync::Arc;

use glam::Vec3;

use super::played::Played;
use crate::app::speaker;
use crate::audio::{Cue, Device, Listener, Mixer, Output};
use crate::engine::Step;
use crate::level::rules::Rules;
use crate::level::sound::Sound;

pub struct Sounds {
    /// There is none until a level has sounds and someone can hear them.
    mixer: Option<Mixer>,
    device: Option<Device>,
    /// Of sound and of music, from 0 to 1.
    volumes: (f32, f32),
    has_had_any: bool,
    /// Those of the level in play.
    rules: Option<Arc<Rules>>,
    /// With the time at which it began.
    music: Option<(Sound, f64)>,
    is_music_stale: bool,
    time: f64,
    /// The steps before this time are a fast-forward.
    start: f64,
}

impl Sounds {
    pub fn new(start: f64) -> Self {
        let (mixer, device, has_had_any, rules, music, is_music_stale, time) = Default::default();
        Self { mixer, device, volumes: (1.0, 1.0), has_had_any, rules, music, is_music_stale, time, start }
    }

    /// Sends the mix to the caller, in place of a device.
    pub(in crate::app) fn tap(&mut self) -> Output {
        let (mixer, output) = Mixer::new(self.volumes.0, self.volumes.1);
        self.mixer = Some(mixer);
        output
    }

    /// Whether any level so far has had a sound.
    pub fn has_had_any(&self) -> bool {
        self.has_had_any
    }

    /// Follows the level and the player. Call it in every step, paused or not, before any sound is played.
    pub fn step(&mut self, played: Played<'_>, time: f64) {
        self.time = time;
        // Its sounds would never end, and each would cost a ray in every step.
        self.mixer.take_if(|_| self.device.as_ref().is_some_and(Device::is_absent));
        let rules = &played.world.level().rules;
        if rules.as_ref().map(Arc::as_ptr) != self.rules.as_ref().map(Arc::as_ptr) {
            self.enter(rules.clone());
        }
        self.update_music();
        if let Some(mixer) = &mut self.mixer {
            with_listener(played, |listener| mixer.listen(listener));
        }
    }

    fn enter(&mut self, rules: Option<Arc<Rules>>) {
        self.rules = rules.clone();
        self.has_had_any |= rules.as_ref().is_some_and(|rules| !rules.sounds.is_empty());
        if self.has_had_any && self.mixer.is_none() && self.device.is_none() && speaker::is_on() {
            self.device = Some(speaker::open(self.tap()));
        }
        if let Some(mixer) = &mut self.mixer {
            mixer.forget_places();
        }
        self.music(rules.as_ref().and_then(|rules| rules.music.as_deref()));
    }

    fn is_audible(&self) -> bool {
        self.time + f64::from(Step::SECONDS) > self.start + 1e-6
    }

    /// A name that the level lacks is silence.
    pub fn play(&mut self, played: Played<'_>, name: &str, at: Option<Vec3>, volume: f32, pitch: f32) {
        if self.is_audible()
            && let Some(mixer) = &mut self.mixer
            && let Some(sound) = self.rules.as_ref().and_then(|rules| rules.sounds.get(name))
        {
            with_listener(played, |listener| mixer.play(sound, Cue { at, volume, pitch }, Some(listener)));
        }
    }

    /// Loops a sound in place of the level's own music, until the level changes.
    pub fn music(&mut self, name: Option<&str>) {
        let sound = name.and_then(|name| self.rules.as_ref()?.sounds.get(name));
        let began = |sound: &Sound| match &self.music {
            Some((old, began)) if old.source == sound.source => *began,
            _ => self.time,
        };
        (self.music, self.is_music_stale) = (sound.map(|sound| (sound.clone(), began(sound))), true);
    }

    /// It waits for the next step, so that only the last of a step's changes counts.
    fn update_music(&mut self) {
        if self.is_audible()
            && std::mem::take(&mut self.is_music_stale)
            && let Some(mixer) = &mut self.mixer
        {
            let skipped = self.music.as_ref().map_or(0.0, |(_, began)| (self.start - began).max(0.0));
            mixer.set_music(self.music.as_ref().map(|(sound, _)| sound), skipped);
        }
    }

    /// Each is from 0 to 1.
    pub fn set_volumes(&mut self, sound: f32, music: f32) {
        // The ear hears a square as an even slope.
        self.volumes = (sound * sound, music * music);
        if let Some(mixer) = &mut self.mixer {
            mixer.set_volumes(self.volumes.0, self.volumes.1);
        }
    }
}

/// The ears are the player's, wherever the camera is. Their right is that of the screen.
fn with_listener(played: Played<'_>, hear: impl FnOnce(Listener<'_>)) {
    let (world, camera) = (played.world, played.camera(1.0));
    let at = world.body(world.figure_of(played.player)).map_or(camera.eye, |body| body.center());
    let right = if world.is_flat() { Vec3::X } else { camera.axes()[0] };
    hear(Listener { at, right, unit: world.unit(), walls_to: &|to| world.walls_between(at, to) });
}
