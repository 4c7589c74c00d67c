//! Picture files.

use std::io::Cursor;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{
    AnimationDecoder, DynamicImage, Frames, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits,
    RgbaImage,
};

use crate::scene::Picture;

pub(in crate::formats) const EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "bmp", "gif", "webp", "tga"];

const KTX2: &[u8] = b"\xabKTX 20";

const LONGEST_SIDE: u32 = 16_384;
const MOST_BYTES: u64 = 512 << 20;
/// What the smallest frame counts as.
const LEAST_BYTES: u64 = 4096;
/// As in browsers, a frame that asks for a hundredth of a second or less gets this.
const USUAL_FRAME_TIME: f32 = 0.1;

fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits.max_alloc = Some(MOST_BYTES);
    limits
}

/// While a PNG's header is read. Its colour profile is packed, and may unpack to any size.
fn header_limits() -> Limits {
    let mut limits = limits();
    limits.max_alloc = Some(32 << 20);
    limits
}

/// Knows the format by its content.
fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled)
}

/// Whether the bytes start as a picture does. The mark of BMP is two letters, so its reserved zeros have to follow.
pub(in crate::formats) fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(KTX2)
        || format_of(bytes).is_some_and(|format| format != ImageFormat::Bmp || bytes.get(6..10) == Some(&[0; 4]))
}

/// Refuses, before any is decoded, frames that would take too much room.
fn check_room((width, height): (u32, u32), frames: u64) -> ImageResult<()> {
    limits().reserve((4 * u64::from(width)).saturating_mul(height.into()).max(LEAST_BYTES).saturating_mul(frames))
}

fn explain(error: ImageError) -> String {
    match error {
        ImageError::Limits(_) => format!("the picture is over the limit of {LONGEST_SIDE} pixels a side or 512 MiB"),
        error => format!("the picture is damaged: {error}"),
    }
}

fn picture_of(rgba: RgbaImage) -> Result<Picture, String> {
    let has_pixels = rgba.width() > 0 && rgba.height() > 0;
    has_pixels
        .then(|| Picture::new(rgba.width(), rgba.height(), rgba.as_chunks().0.to_vec()))
        .ok_or("the picture has no pixels".to_owned())
}

/// The pixels as they are stored, which is how a model's texture coordinates take them.
pub(in crate::formats) fn decode(bytes: &[u8]) -> Result<Picture, String> {
    decode_still(bytes, false)
}

fn decoder_for(bytes: &[u8]) -> ImageResult<impl ImageDecoder> {
    // TGA has no signature, so it is what is left.
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format_of(bytes).unwrap_or(ImageFormat::Tga));
    reader.limits(if format_of(bytes) == Some(ImageFormat::Png) { header_limits() } else { limits() });
    reader.into_decoder()
}

pub(in crate::formats) fn has_alpha_channel(bytes: &[u8]) -> bool {
    decoder_for(bytes).is_ok_and(|decoder| decoder.color_type().has_alpha())
}

fn decode_still(bytes: &[u8], stands_upright: bool) -> Result<Picture, String> {
    if bytes.starts_with(KTX2) {
        #[cfg(feature = "formats")]
        return super::ktx2::decode(bytes, |size, images| {
            limits().check_dimensions(size.0, size.1).and_then(|()| check_room(size, images)).map_err(explain)
        });
        #[cfg(not(feature = "formats"))]
        return Err(super::error::left_out_of_build("KTX2"));
    }
    let read = || {
        let mut decoder = decoder_for(bytes)?;
        limits().reserve(decoder.total_bytes())?;
        check_room(decoder.dimensions(), 1)?;
        let orientation = decoder.orientation().ok().filter(|_| stands_upright);
        let mut image = DynamicImage::from_decoder(decoder)?;
        if let Some(orientation) = orientation {
            image.apply_orientation(orientation);
        }
        Ok(image.into_rgba8())
    };
    let decoded = read().map_err(explain).and_then(picture_of);
    decoded.map_err(|cause| {
        if format_of(bytes).is_some() { cause } else { "not a PNG, JPEG, BMP, GIF, WebP or TGA picture".to_owned() }
    })
}

fn animation(bytes: &[u8]) -> ImageResult<Option<Frames<'_>>> {
    Ok(match format_of(bytes) {
        Some(ImageFormat::Gif) => {
            let mut decoder = GifDecoder::new(Cursor::new(bytes))?;
            decoder.set_limits(limits())?;
            check_room(decoder.dimensions(), gif_frames(bytes))?;
            Some(decoder.into_frames())
        }
        Some(ImageFormat::Png) => {
            let mut decoder = PngDecoder::with_limits(Cursor::new(bytes), header_limits())?;
            decoder.set_limits(limits())?;
            let claimed =
                png::Decoder::new(Cursor::new(bytes)).read_info().ok().and_then(|png| png.info().animation_control);
            check_room(decoder.dimensions(), claimed.map_or(1, |control| control.num_frames.into()))?;
            if decoder.is_apng()? && decoder.color_type().bytes_per_pixel() > decoder.color_type().channel_count() {
                let shallow = apng_in_8_bits(bytes).map_err(std::io::Error::other)?;
                return Ok(Some(PngDecoder::with_limits(Cursor::new(shallow), limits())?.apng()?.into_frames()));
            }
            decoder.is_apng()?.then(|| decoder.apng().map(AnimationDecoder::into_frames)).transpose()?
        }
        Some(ImageFormat::WebP) => {
            let mut decoder = WebPDecoder::new(Cursor::new(bytes))?;
            decoder.set_limits(limits())?;
            check_room(decoder.dimensions(), bytes.windows(4).filter(|mark| mark == b"ANMF").count().max(1) as u64)?;
            decoder.has_animation().then(|| decoder.into_frames())
        }
        _ => None,
    })
}

/// `image` lays only 8-bit frames over each other, so an APNG of 16 bits is first written again.
fn apng_in_8_bits(bytes: &[u8]) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let (mut shallow, info) = (Vec::new(), reader.info());
    let count = info.animation_control.map_or(1, |control| control.num_frames);
    // The still picture for programs that do not animate need not be a frame.
    let has_still = info.frame_control.is_none();

    let mut encoder = png::Encoder::new(&mut shallow, info.width, info.height);
    encoder.set_color(reader.output_color_type().0);
    encoder.set_compression(png::Compression::Fastest);
    encoder.set_animated(count, 0)?;
    encoder.set_sep_def_img(has_still)?;
    let mut writer = encoder.write_header()?;
    for _ in 0..count + u32::from(has_still) {
        let length = reader.next_frame(&mut pixels)?.buffer_size();
        if let Some(frame) = reader.info().frame_control {
            writer.reset_frame_position()?;
            writer.set_frame_dimension(frame.width, frame.height)?;
            writer.set_frame_position(frame.x_offset, frame.y_offset)?;
            writer.set_frame_delay(frame.delay_num, frame.delay_den)?;
            writer.set_blend_op(frame.blend_op)?;
            writer.set_dispose_op(frame.dispose_op)?;
        }
        writer.write_image_data(&pixels[..length])?;
    }
    writer.finish()?;
    Ok(shallow)
}

fn gif_frames(bytes: &[u8]) -> u64 {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    options.read_info(bytes).map_or(1, |decoder| decoder.into_iter().take_while(Result::is_ok).count() as u64)
}

/// Every frame as it is meant to be seen, with the seconds that it lasts. A photograph is stood upright by its EXIF.
pub(in crate::formats) fn decode_frames(bytes: &[u8]) -> Result<Vec<(Picture, f32)>, String> {
    let Some(frames) = animation(bytes).map_err(explain)? else {
        return Ok(vec![(decode_still(bytes, true)?, USUAL_FRAME_TIME)]);
    };
    let mut room = limits();
    let take = |frame: ImageResult<image::Frame>| {
        let frame = frame
            .and_then(|frame| room.reserve((frame.buffer().len() as u64).max(LEAST_BYTES)).map(|()| frame))
            .map_err(explain)?;
        let seconds = std::time::Duration::from(frame.delay()).as_secs_f32();
        Ok((picture_of(frame.into_buffer())?, if seconds > 0.011 { seconds } else { USUAL_FRAME_TIME }))
    };
    let frames = frames.map(take).collect::<Result<Vec<_>, String>>()?;
    if frames.is_empty() { Err("the picture has no frames".to_owned()) } else { Ok(frames) }
}

/// The cut-out threshold that stands in for blending with a picture's alpha, unless it has none.
/// A picture that is see-through all over is drawn solid, rather than not at all.
pub(in crate::formats) fn cutout_for_blending(picture: &Picture) -> Option<f32> {
    let alphas = || picture.pixels().iter().map(|pixel| f32::from(pixel[3]) / 255.0);
    let threshold = alphas().fold(0.0, f32::max) / 2.0;
    alphas().any(|alpha| alpha < threshold).then_some(threshold)
}

/// Makes the dark pixels clear: alpha is at most the brightest channel, times the `steepness` if there is one.
pub(in crate::formats) fn keyed(picture: Picture, steepness: Option<u8>) -> Picture {
    let Some(steepness) = steepness else { return picture };
    let keyed = |&[red, green, blue, alpha]: &[u8; 4]| {
        [red, green, blue, red.max(green).max(blue).saturating_mul(steepness).min(alpha)]
    };
    Picture::new(picture.width(), picture.height(), picture.pixels().iter().map(keyed).collect())
}
