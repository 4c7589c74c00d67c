//! KTX2 textures that Basis Universal has compressed.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use super::panics::catch_quietly;
use crate::scene::Picture;

/// No block format takes more for 4 x 4 pixels.
const BLOCK_BYTES: u64 = 16;
const MOST_LAYERS: u32 = 2048;

/// The first image of the largest level. `check_size` refuses a width and a height that are too large.
pub(super) fn decode(
    bytes: &[u8],
    check_size: impl Fn((u32, u32), u64) -> Result<(), String>,
) -> Result<Picture, String> {
    let header = bytes.first_chunk::<104>().ok_or("the KTX2 texture is cut short")?;
    let word = |at: usize| bytemuck::pod_read_unaligned::<u32>(&header[at..at + 4]);
    let [width, height, layers, faces] = [20, 24, 32, 36].map(|at| word(at).max(1));
    let images = u64::from(layers) * u64::from(faces);
    check_size((width, height), images)?;
    // The decoder makes room for as many bytes as the level says that it unpacks to.
    let unpacked = bytemuck::pod_read_unaligned::<u64>(&header[96..]);
    let most = u64::from(width.div_ceil(4) * height.div_ceil(4)) * BLOCK_BYTES * images;
    if unpacked > most || layers > MOST_LAYERS {
        return Err("the KTX2 texture is damaged: its sizes do not agree".to_owned());
    }
    let transcode = || Transcoder::new(bytes)?.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
    match catch_quietly(transcode) {
        Some(Ok(rgba)) if rgba.len() as u64 == 4 * u64::from(width * height) => {
            Ok(Picture::new(width, height, rgba.as_chunks().0.to_vec()))
        }
        _ => Err("the KTX2 texture is damaged, or is not ETC1S or UASTC".to_owned()),
    }
}
