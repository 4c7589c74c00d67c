//! Sound files. kira can read them too, but only whole, however much that comes to.

use std::io::{Cursor, ErrorKind};

use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::panics::catch_quietly;
use crate::level::sound::{Pcm, Sound};

const RATES: std::ops::RangeInclusive<u32> = 1000..=384_000;
/// A WAV that was written to a pipe claims more frames than this, and ends wherever the file does.
const UNKNOWN_LENGTH: u64 = 1 << 27;
const LONGEST_VORBIS_PACKET: u64 = 4096;
const NO_SOUND: &str = "there is no sound in it";

/// `room` is the most bytes that it may come to.
pub(super) fn decode(bytes: Vec<u8>, room: usize) -> Result<Pcm, String> {
    if !bytes.starts_with(b"RIFF") && !bytes.starts_with(b"OggS") {
        return Err("not a WAV or Ogg Vorbis file: convert it to one".to_owned());
    }
    // symphonia 0.6 panics on some Vorbis codebooks.
    catch_quietly(|| read(bytes, room)).unwrap_or_else(|| Err("the sound is damaged".to_owned()))
}

fn explain(error: Error) -> String {
    match error {
        Error::Unsupported(what) => format!("only PCM in WAV and Vorbis in Ogg can be played ({what})"),
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => "the sound is cut short".to_owned(),
        error => format!("the sound is damaged: {error}"),
    }
}

fn read(bytes: Vec<u8>, room: usize) -> Result<Pcm, String> {
    let is_wav = bytes.starts_with(b"RIFF");
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probed =
        symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default());
    let mut reader = probed.map_err(explain)?;
    let track = reader.default_track(TrackType::Audio).ok_or(NO_SOUND)?;
    let Some(CodecParameters::Audio(codec)) = &track.codec_params else { return Err(NO_SOUND.to_owned()) };
    let rate =
        codec.sample_rate.filter(|rate| RATES.contains(rate)).ok_or("its sample rate is not from 1 to 384 kHz")?;
    let channels = codec.channels.as_ref().map_or(0, |channels| channels.count());
    if !(1..=2).contains(&channels) {
        return Err(format!("it has {channels} channels: make it mono or stereo"));
    }
    let (id, promised) = (track.id, track.num_frames.filter(|&frames| frames < UNKNOWN_LENGTH));
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).map_err(explain)?;

    let (mut samples, mut part) = (Vec::new(), Vec::<i16>::new());
    let most_samples = (Sound::LONGEST_SECONDS * f64::from(rate)) as usize * channels;
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            Err(Error::IoError(_)) if is_wav => break,
            Err(error) => return Err(explain(error)),
        };
        decoder.decode(&packet).map_err(explain)?.copy_to_vec_interleaved(&mut part);
        if samples.len() + part.len() > most_samples {
            return Err("the sound is over the limit of 10 minutes".to_owned());
        }
        if (samples.len() + part.len()) * size_of::<i16>() > room {
            return Err("with it, the level's sounds are over the limit of 256 MiB, decoded".to_owned());
        }
        samples.extend_from_slice(&part);
    }
    // The Ogg reader skips a damaged page and says nothing.
    let frames = (samples.len() / channels) as u64 + if is_wav { 0 } else { LONGEST_VORBIS_PACKET };
    if promised.is_some_and(|promised| frames < promised) {
        return Err("the sound is damaged or cut short".to_owned());
    }
    if samples.len() < channels { Err(NO_SOUND.to_owned()) } else { Ok(Pcm { rate, channels, samples }) }
}
