//! Radiance's `.hdr` files.

use std::panic::AssertUnwindSafe;

use image::ImageDecoder;
use image::codecs::hdr::HdrDecoder;

use super::panics::catch_quietly;
use crate::scene::HdrPicture;

const LONGEST_SIDE: u32 = 16_384;
/// 384 MiB, once decoded.
const MOST_PIXELS: u64 = 8192 * 4096;

pub(in crate::formats) fn decode(bytes: &[u8]) -> Result<HdrPicture, String> {
    if bytes.starts_with(b"v/1\x01") {
        return Err("this is an EXR picture, which glyphray does not read: convert it to .hdr".to_owned());
    }
    if !bytes.starts_with(b"#?") {
        return Err("this is not a Radiance .hdr picture".to_owned());
    }
    let damaged = |error| format!("the picture is damaged: {error}");
    // The strict decoder refuses the signature `#?RGBE`.
    let decoder = HdrDecoder::new_nonstrict(bytes).map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let count = u64::from(width) * u64::from(height);
    if count == 0 {
        return Err("the picture has no pixels".to_owned());
    }
    if count > MOST_PIXELS || width.max(height) > LONGEST_SIDE {
        return Err(format!("the picture is {width} x {height}, which is over the limit of 8192 x 4096 pixels"));
    }
    let mut pixels = vec![[0.0_f32; 3]; count as usize];
    let read = AssertUnwindSafe(|| decoder.read_image(bytemuck::cast_slice_mut(&mut pixels)));
    catch_quietly(read).ok_or("the picture is damaged: a run is too long")?.map_err(damaged)?;
    Ok(HdrPicture::new(width, height, pixels))
}
