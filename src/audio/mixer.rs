//! What is playing, and how loudly. Each sound has a track of kira's to itself. Nothing here waits for the output.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use glam::Vec3;
use kira::effect::filter::{FilterBuilder, FilterHandle};
use kira::effect::panning_control::{PanningControlBuilder, PanningControlHandle};
use kira::track::{MainTrackBuilder, TrackBuilder, TrackHandle, TrackPlaybackState};
use kira::{AudioManager, AudioManagerSettings, Decibels, Easing, Mix, Panning, Tween};

use super::limiter::Limiter;
use super::listener::{Heard, Listener};
use super::output::{Handover, Output};
use super::source::Source;
use crate::level::sound::Sound;

pub(super) const MOST_SOUNDS: usize = 32;
/// The most tracks that may be on their way out.
const MOST_FADING: usize = 16;
/// How long a change of volume or of place takes.
const GLIDE: Duration = Duration::from_millis(30);
const MUSIC_FADE: Duration = Duration::from_secs(1);
const MOST_GAIN: f32 = 4.0;
/// In hertz: the cutoff that a filter glides to as it is taken out.
const OPEN: f64 = 8000.0;

/// How to play a sound once.
#[derive(Clone, Copy)]
pub(crate) struct Cue {
    /// With no place, it is heard the same everywhere.
    pub at: Option<Vec3>,
    pub volume: f32,
    /// Multiplies its speed, as on a tape.
    pub pitch: f32,
}

impl Cue {
    pub const PLAIN: Self = Self { at: None, volume: 1.0, pitch: 1.0 };
}

pub(crate) struct Mixer {
    /// Its tracks last no longer than it does.
    _manager: AudioManager<Handover>,
    sound_bus: TrackHandle,
    music_bus: TrackHandle,
    /// The oldest is first.
    sounds: Vec<Playing>,
    music: Option<(Sound, TrackHandle)>,
    fading: Vec<TrackHandle>,
}

struct Playing {
    track: TrackHandle,
    has_ended: Arc<AtomicBool>,
    volume: f32,
    heard: Heard,
    placed: Option<Placed>,
}

struct Placed {
    at: Vec3,
    range: f32,
    pan: PanningControlHandle,
    filter: FilterHandle,
}

impl Mixer {
    /// The volumes are from 0 to 1.
    pub fn new(sound_volume: f32, music_volume: f32) -> (Self, Output) {
        let main_track_builder = MainTrackBuilder::new().with_built_effect(Box::new(Limiter::new()));
        let Ok(mut manager) =
            AudioManager::<Handover>::new(AudioManagerSettings { main_track_builder, ..Default::default() });
        let output = manager.backend_mut().0.take().expect("the backend has been started");
        let [sound_bus, music_bus] = [sound_volume, music_volume]
            .map(|volume| manager.add_sub_track(TrackBuilder::new().volume(decibels(volume))).expect("there is room"));
        (Self { _manager: manager, sound_bus, music_bus, sounds: Vec::new(), music: None, fading: Vec::new() }, output)
    }

    pub fn set_volumes(&mut self, sound: f32, music: f32) {
        self.sound_bus.set_volume(decibels(sound), over(GLIDE));
        self.music_bus.set_volume(decibels(music), over(GLIDE));
    }

    /// When too many are playing, it takes the place of the quietest, unless it is quieter still.
    pub fn play(&mut self, sound: &Sound, cue: Cue, listener: Option<Listener<'_>>) {
        self.drop_ended();
        let volume = (sound.volume * cue.volume).clamp(0.0, MOST_GAIN);
        let heard = cue.at.zip(listener).map_or(Heard::PLAINLY, |(at, listener)| listener.hear(at, sound.range));
        let is_audible = volume * heard.gain > 0.0 && cue.pitch > 0.0;
        if !is_audible || !self.make_room(volume * heard.gain) {
            return;
        }
        let mut builder = track_of_one().volume(decibels(volume * heard.gain));
        let placed = cue.at.map(|at| Placed {
            at,
            range: sound.range,
            pan: builder.add_effect(PanningControlBuilder(Panning(heard.pan).into())),
            filter: builder.add_effect(FilterBuilder::new().cutoff(heard.cutoff.unwrap_or(OPEN)).mix(wetness(heard))),
        });
        if let Ok(mut track) = self.sound_bus.add_sub_track(builder)
            && let Ok(has_ended) = track.play(Source::new(&sound.source, cue.pitch.clamp(1.0 / 16.0, 16.0)))
        {
            self.sounds.push(Playing { track, has_ended, volume, heard, placed });
        }
    }

    fn make_room(&mut self, gain: f32) -> bool {
        if self.sounds.len() < MOST_SOUNDS {
            return true;
        }
        let gains = self.sounds.iter().map(|playing| playing.volume * playing.heard.gain).enumerate();
        let quietest = gains.min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((index, _)) = quietest.filter(|&(_, least)| least <= gain && self.fading.len() < MOST_FADING) else {
            return false;
        };
        let track = self.sounds.remove(index).track;
        self.fade_out(track, over(GLIDE));
        true
    }

    /// Follows the listener with the sounds that have a place.
    pub fn listen(&mut self, listener: Listener<'_>) {
        self.drop_ended();
        for playing in &mut self.sounds {
            let Some(placed) = &mut playing.placed else { continue };
            let heard = listener.hear(placed.at, placed.range);
            if std::mem::replace(&mut playing.heard, heard) != heard {
                playing.track.set_volume(decibels(playing.volume * heard.gain), over(GLIDE));
                placed.pan.set_panning(Panning(heard.pan), over(GLIDE));
                placed.filter.set_cutoff(heard.cutoff.unwrap_or(OPEN), over(GLIDE));
                placed.filter.set_mix(wetness(heard), over(GLIDE));
            }
        }
    }

    /// Lets the sounds that have a place end as they are now heard, since their level is gone.
    pub fn forget_places(&mut self) {
        self.sounds.iter_mut().for_each(|playing| playing.placed = None);
    }

    /// Loops a sound, from so many `seconds` into it. If it is the one that is playing, that goes on.
    pub fn set_music(&mut self, sound: Option<&Sound>, seconds: f64) {
        self.drop_ended();
        if let Some(((old, track), sound)) = self.music.as_mut().zip(sound)
            && old.source == sound.source
        {
            return track.set_volume(decibels(sound.volume), over(MUSIC_FADE));
        }
        // Tweens are in decibels, so these curves keep most of a cross-fade audible.
        let fade = |easing| Tween { easing, ..over(MUSIC_FADE) };
        let fade_in = match self.music.take() {
            Some((_, track)) => {
                self.fade_out(track, fade(Easing::InPowi(3)));
                fade(Easing::OutPowi(3))
            }
            None => over(Duration::from_millis(5)),
        };
        if let Some(sound) = sound
            && let Ok(mut track) = self.music_bus.add_sub_track(track_of_one().volume(Decibels::SILENCE))
            && track.play(Source::new(&sound.source, 1.0).looping(seconds)).is_ok()
        {
            track.set_volume(decibels(sound.volume), fade_in);
            self.music = Some((sound.clone(), track));
        }
    }

    fn fade_out(&mut self, mut track: TrackHandle, tween: Tween) {
        if self.fading.len() < MOST_FADING {
            track.pause(tween);
            self.fading.push(track);
        }
    }

    /// kira removes a track once its handle is dropped.
    fn drop_ended(&mut self) {
        self.sounds.retain(|playing| !playing.has_ended.load(Ordering::Relaxed));
        self.fading.retain(|track| track.state() != TrackPlaybackState::Paused);
    }
}

fn track_of_one() -> TrackBuilder {
    TrackBuilder::new().sound_capacity(1).sub_track_capacity(1)
}

fn over(duration: Duration) -> Tween {
    Tween { duration, ..Tween::default() }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

fn wetness(heard: Heard) -> Mix {
    if heard.cutoff.is_some() { Mix::WET } else { Mix::DRY }
}
