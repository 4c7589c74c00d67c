//! Pictures as the whole of an input.

use std::io::Cursor;

use glyphray::{CellColor, GridFormat, Level, Renderer, Scene, View};
use image::codecs::{gif::GifEncoder, jpeg::JpegEncoder};
use image::{Delay, DynamicImage, Frame, ImageEncoder, ImageFormat, RgbaImage};
use proptest::prelude::*;

use crate::{BLUE, Folder, GREEN, RED, assert_fault, quarters_png, seeded};

/// Red on the left and blue on the right, and twice as wide as it is high.
fn flag() -> DynamicImage {
    DynamicImage::from(RgbaImage::from_fn(32, 16, |x, _| if x < 16 { RED } else { BLUE }.into())).into_rgb8().into()
}

fn saved(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    flag().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn scene_at(level: &Level, time: f64) -> Scene {
    let mut scene = Scene::new();
    level.add_to(&mut scene, level.framing(1.0), time);
    scene
}

#[track_caller]
fn assert_pixel(scene: &Scene, x: u32, y: u32, wanted: [u8; 4]) {
    let pixel = scene.picture.as_ref().unwrap().pixel(x, y);
    assert!(pixel.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) < 8), "{pixel:?} for {wanted:?}");
}

const FORMATS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Gif, ImageFormat::WebP];

#[test]
fn every_format_opens_whatever_picture_it_is_called_and_a_cut_one_is_named() {
    for format in FORMATS {
        let scene = scene_at(&Folder::new().load("flag.PNG", saved(format)).unwrap().level, 0.0);
        assert_pixel(&scene, 4, 8, RED);
        assert_pixel(&scene, 28, 8, BLUE);
        assert_fault(Folder::new().load("cut.png", &saved(format)[..20]), &["cut.png", "damaged"]);
    }
}

#[test]
fn a_photograph_stands_as_its_exif_says() {
    // One entry: the orientation is 6, a quarter turn clockwise.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 95);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.encode_image(&flag()).unwrap();
    let scene = scene_at(&Folder::new().load("photo.jpg", bytes).unwrap().level, 0.0);
    assert_pixel(&scene, 8, 4, RED);
    assert_pixel(&scene, 8, 28, BLUE);
}

#[test]
fn an_animation_keeps_each_frames_time_and_loops() {
    let frame = |(color, milliseconds): ([u8; 4], u32)| {
        Frame::from_parts(RgbaImage::from_pixel(2, 2, color.into()), 0, 0, Delay::from_numer_denom_ms(milliseconds, 1))
    };
    let mut bytes = Vec::new();
    GifEncoder::new(&mut bytes).encode_frames([(RED, 200), (GREEN, 0), (BLUE, 500)].map(frame)).unwrap();
    let level = Folder::new().load("lights.gif", bytes).unwrap().level;
    for (time, color) in [(0.0, RED), (0.19, RED), (0.25, GREEN), (0.35, BLUE), (0.79, BLUE), (0.85, RED)] {
        assert_pixel(&scene_at(&level, time), 0, 0, color);
    }
}

#[test]
fn an_animated_png_may_have_16_bits() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_animated(2, 0).unwrap();
    let (mut writer, deep) = (encoder.write_header().unwrap(), |color: [u8; 4]| color.map(|byte| [byte; 2]).concat());
    writer.write_image_data(&deep(RED).repeat(2)).unwrap();
    writer.set_frame_dimension(1, 1).and_then(|()| writer.set_frame_position(1, 0)).unwrap();
    writer.write_image_data(&deep(BLUE)).and_then(|()| writer.finish()).unwrap();
    let frames = Folder::new().load("deep.apng", bytes).unwrap().level.frames;
    assert_eq!(frames.iter().map(|frame| frame.0.pixels()).collect::<Vec<_>>(), [[RED, RED], [RED, BLUE]]);
}

#[test]
fn where_a_picture_is_clear_the_terminals_own_background_shows() {
    let scene = scene_at(&Folder::new().load("quarters.png", quarters_png()).unwrap().level, 0.0);
    let grid = Renderer::new().unwrap().render(&scene, &View::flat(), GridFormat::new(16, 8)).unwrap();
    assert_eq!((grid[(12, 6)].glyph, grid[(12, 6)].bg), (' ', CellColor::Default));
    assert_eq!([grid[(3, 1)].bg.to_rgb(), grid[(3, 6)].bg.to_rgb()], [Some([255, 0, 0]), Some([0, 0, 255])]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_garbled_picture_opens_or_is_named(format in prop::sample::select(&FORMATS[..]), place: prop::sample::Index, byte: u8) {
        let mut bytes = saved(format);
        *place.get_mut(&mut bytes) = byte;
        if let Err(error) = Folder::new().load("garbled.png", bytes) {
            prop_assert!(error.to_string().contains("garbled.png"));
        }
    }
}
