//! The synthesiser and the mixer, measured at their output.

use std::f32::consts::TAU;

use glam::Vec3;

use super::mixer::MOST_SOUNDS;
use super::{Cue, Listener, Mixer, Output, SAMPLE_RATE};
use crate::level::sound::Sound;

const RATE: f32 = SAMPLE_RATE as f32;

fn sound(keys: &str) -> Sound {
    let loaded = crate::parse_level(&format!("format = 1\n[sounds.it]\n{keys}"), "a.toml").unwrap();
    loaded.level.rules.unwrap().sounds["it"].clone()
}

/// A sine that lasts a minute.
fn tone(note: &str) -> Sound {
    sound(&format!("notes = '{note}'\nwave = 'sine'\ntempo = 1"))
}

/// The left and the right.
fn take(output: &mut Output, seconds: f32) -> [Vec<f32>; 2] {
    let mut samples = vec![0.0; 2 * (seconds * RATE) as usize];
    output.fill(&mut samples, 2);
    [0, 1].map(|side| samples.iter().skip(side).step_by(2).copied().collect())
}

fn left(output: &mut Output, seconds: f32) -> Vec<f32> {
    let [left, _] = take(output, seconds);
    left
}

fn played(keys: &str, seconds: f32) -> Vec<f32> {
    let (mut mixer, mut output) = Mixer::new(1.0, 1.0);
    mixer.play(&sound(keys), Cue::PLAIN, None);
    left(&mut output, seconds)
}

fn part(samples: &[f32], from: f32, to: f32) -> &[f32] {
    &samples[(from * RATE) as usize..(to * RATE) as usize]
}

fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

fn peak(samples: impl IntoIterator<Item = f32>) -> f32 {
    samples.into_iter().map(f32::abs).fold(0.0, f32::max)
}

fn largest_step(samples: &[f32]) -> f32 {
    peak(samples.windows(2).map(|pair| pair[1] - pair[0]))
}

/// By its zero crossings.
fn pitch(samples: &[f32]) -> f32 {
    let rises: Vec<_> = (1..samples.len()).filter(|&at| samples[at - 1] < 0.0 && samples[at] >= 0.0).collect();
    (rises.len() - 1) as f32 * RATE / (rises[rises.len() - 1] - rises[0]) as f32
}

/// The RMS of one frequency, by a DFT with a Hann window.
fn level_at(samples: &[f32], hertz: f32) -> f32 {
    let count = samples.len() as f32;
    let term = |(at, sample): (usize, &f32)| {
        let periods = (at as f64 * f64::from(hertz / RATE)).fract() as f32;
        glam::Vec2::from_angle(TAU * periods) * *sample * (1.0 - (TAU * at as f32 / count).cos())
    };
    samples.iter().enumerate().map(term).sum::<glam::Vec2>().length() * 2_f32.sqrt() / count
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, share: f32) {
    assert!((actual - expected).abs() <= share * expected, "{actual} is not {expected}");
}

#[test]
fn every_wave_has_the_pitch_of_its_note_and_the_same_power() {
    for wave in ["square", "triangle", "saw", "sine", "noise"] {
        let samples = played(&format!("notes = 'a4'\nwave = '{wave}'\ntempo = 60"), 0.6);
        assert_near(rms(part(&samples, 0.1, 0.6)), 0.18, 0.05);
        if wave != "noise" {
            assert_near(pitch(part(&samples, 0.1, 0.6)), 440.0, 0.001);
        }
    }
}

#[test]
fn notes_rests_and_holds_keep_time() {
    let samples = played("notes = 'c5 . eb5 - | f#5'\nwave = 'sine'\ntempo = 600", 0.6);
    for (from, to, hertz) in [(0.01, 0.09, 523.25), (0.21, 0.39, 622.25), (0.41, 0.49, 739.99)] {
        assert_near(pitch(part(&samples, from, to)), hertz, 0.002);
    }
    assert_near(rms(part(&samples, 0.28, 0.32)), 0.18, 0.02);
    assert_eq!([rms(part(&samples, 0.102, 0.2)), rms(part(&samples, 0.502, 0.6))], [0.0; 2]);
}

#[test]
fn a_note_slides_wavers_and_decays() {
    let note = |keys: &str| played(&format!("notes = 'a5'\nwave = 'sine'\ntempo = 60\n{keys}"), 1.0);
    assert_near(pitch(part(&note("slide = 24"), 0.48, 0.52)), 1760.0, 0.01);
    assert_near(pitch(part(&note("vibrato = 2"), 0.035, 0.05)), 987.8, 0.01);
    let decaying = note("decay = 0.5");
    assert_near(rms(part(&decaying, 0.245, 0.265)), 0.18 / 4.0, 0.05);
    assert_eq!(rms(part(&decaying, 0.51, 1.0)), 0.0);
    assert_near(rms(part(&note("attack = 0.5"), 0.24, 0.26)), 0.09, 0.05);
}

#[test]
fn a_high_note_has_nothing_but_its_harmonics() {
    for keys in ["wave = 'saw'", "wave = 'square'", "wave = 'triangle'", "duty = 0.125"] {
        let samples = played(&format!("notes = 'a7'\ntempo = 60\n{keys}"), 0.2);
        let steady = part(&samples, 0.05, 0.2);
        // Where the harmonics above half the sample rate would fold back to.
        for harmonic in 7..20 {
            let alias = level_at(steady, (RATE - 3520.0 * harmonic as f32).abs());
            assert!(alias < level_at(steady, 3520.0) / 1000.0, "{keys}: harmonic {harmonic} has {alias}");
        }
    }
}

#[test]
fn voices_play_together_and_only_one_that_says_so_repeats() {
    let voices = "{ notes = 'a3 - - -' }, { notes = 'a5', volume = 0.5 }, { notes = 'a6 .', repeat = true }";
    let samples = played(&format!("wave = 'sine'\ntempo = 600\nvolume = 0.5\nvoices = [{voices}]"), 0.5);
    let levels =
        |from| [220.0, 880.0, 1760.0].map(|hertz| (level_at(part(&samples, from, from + 0.06), hertz) / 0.045).round());
    assert_eq!([0.01, 0.11, 0.21, 0.41].map(levels), [[2.0, 1.0, 2.0], [2.0, 0.0, 0.0], [2.0, 0.0, 2.0], [0.0; 3]]);
}

#[test]
fn nothing_clicks_between_notes_or_where_music_loops_or_changes() {
    let (mut mixer, mut output) = Mixer::new(1.0, 1.0);
    let voices = "{ notes = 'c3 g3 . e3 d3' }, { notes = 'g2 -', repeat = true }";
    mixer.set_music(Some(&sound(&format!("wave = 'sine'\ntempo = 777\nvoices = [{voices}]"))), 0.03);
    let mut samples = left(&mut output, 1.0);
    assert!(rms(part(&samples, 0.8, 1.0)) > 0.1);
    mixer.set_music(Some(&tone("c2")), 0.123);
    samples.extend(left(&mut output, 0.3));
    mixer.set_volumes(1.0, 0.1);
    samples.extend(left(&mut output, 0.1));
    // The steepest that these sines are by themselves is 0.01.
    assert!(largest_step(&samples) < 0.02, "{}", largest_step(&samples));
}

#[test]
fn the_same_music_goes_on_and_other_music_fades_in() {
    let (mut mixer, mut output) = Mixer::new(1.0, 1.0);
    let tune = || sound("notes = 'a4 a5 - - - - - -'\nwave = 'sine'");
    mixer.set_music(Some(&tune()), 0.0);
    left(&mut output, 0.3);
    mixer.set_music(Some(&tune()), 0.0);
    assert_near(level_at(&left(&mut output, 0.1), 880.0), 0.18, 0.02);

    mixer.set_music(Some(&tone("a3")), 0.0);
    let fade = left(&mut output, 1.2);
    let levels = |from| [880.0, 220.0].map(|hertz| level_at(part(&fade, from, from + 0.1), hertz));
    assert!(matches!(levels(0.0), [0.17..0.19, ..0.01]) && matches!(levels(0.45), [0.05..0.1, 0.05..0.1]));
    assert!(matches!(levels(1.1), [..0.001, 0.17..0.19]));
    mixer.set_music(None, 0.0);
    assert_eq!(rms(part(&left(&mut output, 1.2), 1.1, 1.2)), 0.0);
}

#[test]
fn sound_and_music_each_have_a_volume() {
    let (mut mixer, mut output) = Mixer::new(0.5, 0.0);
    mixer.set_music(Some(&tone("a3")), 0.0);
    mixer.play(&tone("a4"), Cue { volume: 0.5, pitch: 2.0, at: None }, None);
    let mut levels = || {
        let samples = left(&mut output, 0.2);
        [880.0, 220.0].map(|hertz| (level_at(part(&samples, 0.1, 0.2), hertz) / 0.0018).round())
    };
    assert_eq!(levels(), [25.0, 0.0]);
    mixer.set_volumes(0.0, 0.8);
    assert_eq!(levels(), [0.0, 80.0]);
}

fn ears<'a>(right: Vec3, walls_to: &'a dyn Fn(Vec3) -> u32) -> Listener<'a> {
    Listener { at: Vec3::ZERO, right, unit: 8.0, walls_to }
}

/// The RMS on the left and on the right, of a note so many metres away.
fn heard(note: &str, metres: Vec3, walls: u32) -> [f32; 2] {
    let (mut mixer, mut output) = Mixer::new(1.0, 1.0);
    mixer.play(&tone(note), Cue { at: Some(metres * 8.0), ..Cue::PLAIN }, Some(ears(Vec3::X, &|_| walls)));
    take(&mut output, 0.15).map(|side| rms(part(&side, 0.05, 0.15)))
}

#[test]
fn a_sound_has_a_side_and_fades_with_distance() {
    for (metres, level) in [(0.0, 0.18), (4.0, 0.18), (8.0, 0.09), (16.0, 0.044), (40.0, 0.0)] {
        heard("a4", Vec3::Z * metres, 0).into_iter().for_each(|side| assert_near(side, level, 0.02));
    }
    let [left, right] = heard("a4", Vec3::X * 3.0, 0);
    assert_near(right / left, 3.0, 0.01);
    assert_eq!(heard("a4", Vec3::X * -3.0, 0), [right, left]);
    assert_eq!(heard("a4", Vec3::NAN, 0), [0.0; 2]);
}

#[test]
fn walls_take_more_of_a_high_note_than_of_a_low_one() {
    let through = |note, walls| heard(note, Vec3::Z, walls)[0] / 0.18;
    assert_near(through("a2", 1), 0.45, 0.03);
    assert_near(through("a2", 2), 0.2, 0.08);
    assert!((0.005..0.04).contains(&through("a7", 1)));
    assert!(through("a7", 2) < through("a7", 1) / 5.0);
}

#[test]
fn a_sound_follows_the_listener_with_no_click() {
    let (mut mixer, mut output) = Mixer::new(1.0, 1.0);
    mixer.play(&tone("a2"), Cue { at: Some(Vec3::X * 24.0), ..Cue::PLAIN }, Some(ears(Vec3::X, &|_| 1)));
    let mut samples = left(&mut output, 0.2);
    mixer.listen(ears(-Vec3::X, &|_| 0));
    samples.extend(left(&mut output, 0.2));
    assert_near(rms(part(&samples, 0.3, 0.4)) / rms(part(&samples, 0.1, 0.2)), 3.0 / 0.45, 0.05);
    assert!(largest_step(&samples) < 0.01, "{}", largest_step(&samples));
}

#[test]
fn a_crowd_of_sounds_is_capped_and_does_not_clip() {
    let (mut mixer, mut output) = Mixer::new(1.0, 1.0);
    let (low, high) = (tone("a3"), tone("a5"));
    (0..1000).for_each(|_| mixer.play(&low, Cue { volume: 0.01, ..Cue::PLAIN }, None));
    let quiet = left(&mut output, 0.2);
    assert_near(rms(part(&quiet, 0.1, 0.2)), MOST_SOUNDS as f32 * 0.0018, 0.02);

    (0..10).for_each(|_| mixer.play(&high, Cue { volume: 4.0, ..Cue::PLAIN }, None));
    let loud = left(&mut output, 0.2);
    assert!((0.9..0.97).contains(&peak(loud.iter().copied())));
    assert!(level_at(part(&loud, 0.1, 0.2), 2640.0) < level_at(part(&loud, 0.1, 0.2), 880.0) / 500.0);
}

#[test]
fn sounds_that_have_ended_make_room_for_ever() {
    let (mut mixer, mut output) = Mixer::new(1.0, 1.0);
    let blip = sound("notes = 'a5'\ntempo = 12000");
    for _ in 0..400 {
        mixer.play(&blip, Cue::PLAIN, None);
        assert!(rms(&left(&mut output, 0.008)) > 0.03);
    }
}
