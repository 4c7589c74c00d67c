//! Picture files.

use std::io::Cursor;

use image::{ImageError, ImageFormat, ImageReader, Limits};

use crate::scene::Picture;

const LONGEST_SIDE: u32 = 16_384;
const MOST_BYTES: u64 = 512 << 20;

/// Knows the format by its content. TGA has no signature, so it is what is left.
pub(super) fn decode(bytes: &[u8]) -> Result<Picture, String> {
    let known = image::guess_format(bytes).ok();
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits.max_alloc = Some(MOST_BYTES);
    let mut reader = ImageReader::with_format(
        Cursor::new(bytes),
        known.filter(|format| format.reading_enabled()).unwrap_or(ImageFormat::Tga),
    );
    reader.limits(limits);
    match reader.decode() {
        Ok(decoded) if decoded.width() > 0 && decoded.height() > 0 => {
            let rgba = decoded.into_rgba8();
            Ok(Picture::new(rgba.width(), rgba.height(), rgba.as_chunks().0.to_vec()))
        }
        _ if !known.is_some_and(|format| format.reading_enabled()) => {
            Err("not a PNG, JPEG, BMP or TGA picture".to_owned())
        }
        Ok(_) => Err("the picture has no pixels".to_owned()),
        Err(ImageError::Limits(_)) => {
            Err(format!("the picture is over the limit of {LONGEST_SIDE} pixels a side or 512 MiB"))
        }
        Err(error) => Err(format!("the picture is damaged: {error}")),
    }
}

/// The cut-out threshold that stands in for blending with a picture's alpha, unless it has none.
/// A picture that is see-through all over is drawn solid, rather than not at all.
pub(super) fn cutout_for_blending(picture: &Picture) -> Option<f32> {
    let alphas = || picture.pixels().iter().map(|pixel| f32::from(pixel[3]) / 255.0);
    let threshold = alphas().fold(0.0, f32::max) / 2.0;
    alphas().any(|alpha| alpha < threshold).then_some(threshold)
}
