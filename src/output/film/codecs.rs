//! The two containers of a film.

use std::io::{self, Write};

use glam::UVec2;

use super::palette::Palette;
use super::region::Region;

pub(super) enum Codec<W: Write> {
    Gif(gif::Encoder<W>),
    Apng(png::Writer<W>),
}

/// So that a full disk or a closed pipe is still known for what it is.
fn from_gif(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}

/// The ticks from one time to another. Rounding each time, and not each length, keeps a film from drifting.
fn ticks([start, end]: [f64; 2], rate: f64) -> u16 {
    ((end * rate).round() - (start * rate).round()) as u16
}

pub(super) fn set_delay(writer: &mut png::Writer<impl Write>, times: [f64; 2]) -> io::Result<()> {
    // Every usual frame rate divides the first.
    let rate = if times[1] - times[0] < 10.0 { 6000 } else { 100 };
    Ok(writer.set_frame_delay(ticks(times, rate.into()), rate)?)
}

impl<W: Write> Codec<W> {
    pub fn gif(writer: W, size: UVec2, palette: &Palette) -> io::Result<Self> {
        let mut encoder =
            gif::Encoder::new(writer, size.x as u16, size.y as u16, &palette.bytes()).map_err(from_gif)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(from_gif)?;
        Ok(Self::Gif(encoder))
    }

    pub fn apng(writer: W, size: UVec2, palette: &Palette, frames: u32) -> io::Result<Self> {
        let mut encoder = png::Encoder::new(writer, size.x, size.y);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_palette(palette.bytes());
        encoder.set_trns([vec![255; palette.colors.len()], vec![0]].concat());
        encoder.set_animated(frames, 0)?;
        Ok(Self::Apng(encoder.write_header()?))
    }

    /// Lays pixels over a region, from the first time to the second. Those that are `clear` leave what was there.
    pub fn add(&mut self, region: Region, indices: &[u8], clear: Option<u8>, times: [f64; 2]) -> io::Result<()> {
        let Region { corner, size } = region;
        match self {
            Self::Gif(encoder) => {
                let [left, top, width, height] = [corner.x, corner.y, size.x, size.y].map(|number| number as u16);
                let (delay, dispose, buffer) = (ticks(times, 100.0).max(2), gif::DisposalMethod::Keep, indices.into());
                let frame = gif::Frame {
                    left,
                    top,
                    width,
                    height,
                    delay,
                    dispose,
                    buffer,
                    transparent: clear,
                    ..Default::default()
                };
                encoder.write_frame(&frame).map_err(from_gif)
            }
            Self::Apng(writer) => {
                set_delay(writer, times)?;
                writer.set_blend_op(if clear.is_some() { png::BlendOp::Over } else { png::BlendOp::Source })?;
                writer.reset_frame_position()?;
                writer.set_frame_dimension(size.x, size.y)?;
                writer.set_frame_position(corner.x, corner.y)?;
                Ok(writer.write_image_data(indices)?)
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Gif(encoder) => encoder.into_inner().map(drop).map_err(from_gif),
            Self::Apng(writer) => Ok(writer.finish()?),
        }
    }
}
