//! `[sounds]`, and sound files that are named in place of one.

use std::collections::btree_map::Entry;

use super::context::{Context, SoundFile};
use super::notes;
use crate::formats::io::error::LoadError;
use crate::formats::toml::document::{Field, Result, Table};
use crate::level::keys::quoted;
use crate::level::schema::game::{MOST_VOICES, WAVES};
use crate::level::sound::{Sound, SoundSource, Voice};

pub(super) fn read(top: Table<'_>, context: &mut Context<'_, '_>) -> Result<()> {
    for field in top.named("sounds")? {
        let sound =
            if field.is_text() { plain(recording(field, context)?) } else { read_table(field.table()?, context)? };
        context.rules.sounds.insert(field.key.to_owned(), sound);
    }
    Ok(())
}

/// Defines a sound for each file that was named where a sound's name could be, unless `[sounds]` has that name.
pub(super) fn read_files(context: &mut Context<'_, '_>) -> Result<()> {
    for SoundFile { name, path, place } in std::mem::take(&mut context.sound_files) {
        if let Entry::Vacant(entry) = context.rules.sounds.entry(name) {
            let pcm =
                context.assets.files.read_sound(&path).map_err(|error| LoadError::at(&place, error.headline()))?;
            entry.insert(plain(SoundSource::File(pcm)));
        }
    }
    Ok(())
}

fn plain(source: SoundSource) -> Sound {
    Sound { source, volume: 1.0, range: Sound::USUAL_RANGE as f32 }
}

fn recording(field: Field<'_>, context: &mut Context<'_, '_>) -> Result<SoundSource> {
    let path = context.assets.locate(field, field.text()?);
    context.assets.files.read_sound(&path).map(SoundSource::File).map_err(|error| field.error(error.headline()))
}

fn read_table(table: Table<'_>, context: &mut Context<'_, '_>) -> Result<Sound> {
    let source = match ["file", "notes", "voices"].map(|key| table.field(key)) {
        [Some(file), None, None] => {
            if let Some(other) = table.fields().find(|field| !["file", "volume", "range"].contains(&field.key)) {
                return Err(other.error(format_args!("{} is for notes, not for a file", quoted(other.key))));
            }
            recording(file, context)?
        }
        [None, Some(_), None] => SoundSource::Notes([read_voice(table, table)?].into()),
        [None, None, Some(list)] => {
            let voices = list.list()?;
            if !(1..=MOST_VOICES).contains(&voices.len()) {
                return Err(list.expected(format_args!("a list of 1 to {MOST_VOICES} tables")));
            }
            let read = |field: Field<'_>| {
                let own = field.table()?;
                Ok(Voice { volume: own.value("volume")?, repeats: own.value("repeat")?, ..read_voice(own, table)? })
            };
            SoundSource::Notes(voices.into_iter().map(read).collect::<Result<_>>()?)
        }
        _ => return Err(table.whole.error("a sound has one of `file`, `notes` and `voices`")),
    };
    Ok(Sound { source, volume: table.value("volume")?, range: table.value("range")? })
}

/// What the voice's `own` table leaves out comes from that of its `sound`.
fn read_voice(own: Table<'_>, sound: Table<'_>) -> Result<Voice> {
    let number = |key| if own.has(key) { own.value::<f32>(key) } else { sound.value(key) };
    let text = own.require("notes")?;
    let voice = Voice {
        notes: notes::parse(text.text()?).map_err(|fault| error_at_word(text, fault.word, &fault.cause))?,
        beat: 60.0 / f64::from(number("tempo")?),
        repeats: false,
        wave: if own.has("wave") { own.choice("wave", &WAVES)? } else { sound.choice("wave", &WAVES)? },
        duty: number("duty")?,
        volume: 1.0,
        attack: number("attack")?,
        decay: own.get("decay")?.or(sound.get("decay")?),
        release: number("release")?,
        slide: number("slide")?,
        vibrato: number("vibrato")?,
    };
    match voice.seconds() {
        0.0 => Err(text.error("there are no notes: write some, as in \"c4 e4 g4\"")),
        ..=Sound::LONGEST_SECONDS => Ok(voice),
        seconds => Err(text.error(format_args!("these notes last {seconds:.0} seconds, over the limit of 10 minutes"))),
    }
}

/// An error under one word of a string; or under all of it, where escapes hide which that is.
fn error_at_word(field: Field<'_>, index: usize, cause: &str) -> LoadError {
    let written = field.node.raw_text().trim_matches(['"', '\'']).split_whitespace().filter(|&word| word != "\\");
    let meant = field.node.value().as_str().unwrap_or_default().split_whitespace();
    match written.zip(meant).nth(index) {
        Some((written, meant)) if written == meant => field.node.source().error(written, cause),
        _ => field.error(cause),
    }
}
