//! `[sounds]`: files, and sounds that are written as notes.

use crate::level::schema::types::{Interval, Key, TableType, Type, choice, either, key, list_of, map};
use crate::level::sound::{Sound, Wave};

pub(crate) const WAVES: [(&str, Wave); 5] = [
    ("square", Wave::Square),
    ("triangle", Wave::Triangle),
    ("saw", Wave::Saw),
    ("sine", Wave::Sine),
    ("noise", Wave::Noise),
];
pub(crate) const MOST_VOICES: usize = 8;

const VOLUME: Interval = Interval::closed(0.0, 4.0);
/// Any quicker would click.
const RAMP: Interval = Interval::closed(0.001, 600.0).with_unit(" seconds");

pub(super) fn sounds() -> Key {
    let entry = key("NAME", either([Type::Text, sound().into()]), "A WAV or Ogg file, or a table");
    key("sounds", map("sounds", entry), "Sounds and music, from files or written as notes")
        .example(r#"{ coin = { notes = "b5 e6", tempo = 600 } }"#)
}

fn sound() -> TableType {
    let keys = [
        key("file", Type::Text, "A WAV or Ogg Vorbis file").example(r#""door.wav""#),
        key("notes", Type::Text, "Notes, rests and holds, one to a beat").example(r#""c5 e5 g5 -""#),
        key("voices", list_of(1, MOST_VOICES, voice()), "Lines of notes that play together")
            .example(r#"[{ notes = "e4 g4" }, { notes = "c3 -", wave = "triangle" }]"#),
        key("volume", VOLUME, "Multiplies its amplitude").default(1),
        key("range", Interval::POSITIVE, "The metres from which it is no longer heard, if it has a place")
            .default(Sound::USUAL_RANGE),
    ];
    TableType::new("sound", keys).including(&tone()).with_only_one_of(&["file", "notes", "voices"])
}

fn voice() -> TableType {
    let keys = [
        key("notes", Type::Text, "As for a sound").required().example(r#""c3 - g3 -""#),
        key("volume", VOLUME, "Multiplies the sound's").default(1),
        key("repeat", Type::Flag, "Whether it starts again until the longest voice ends").default(false),
    ];
    TableType::new("voice", keys).including(&tone())
}

/// A voice takes from its sound those that it leaves out.
fn tone() -> TableType {
    let semitones = |min, max| Interval::closed(min, max).with_unit(" semitones");
    TableType::new(
        "tone",
        [
            key("wave", choice(&WAVES), "The waveform").default("square"),
            key("tempo", Interval::closed(1.0, 12_000.0), "Beats a minute").default(240),
            key("attack", RAMP, "How long each note takes to rise").default(0.004),
            key("decay", RAMP, "How long it then takes to die away. Without this, it holds").example("0.3"),
            key("release", RAMP, "How long before its end it starts to fade").default(0.02),
            key("slide", semitones(-96.0, 96.0), "How far each note's pitch has risen by its end").default(0),
            key("vibrato", semitones(0.0, 12.0), "How far the pitch wavers each way, six times a second").default(0),
            key("duty", Interval::closed(0.05, 0.95), "The share of a square wave that is high. 0.25 is thinner")
                .default(0.5),
        ],
    )
}
