//! Animated GIF and PNG.

#[cfg(feature = "cli")]
mod clear;
mod codecs;
mod palette;
mod region;
mod spool;

use std::fmt;
use std::io::{self, Write};

use glam::UVec2;

#[cfg(feature = "cli")]
pub use self::clear::ClearApng;
use self::codecs::Codec;
use self::palette::Histogram;
use self::region::Region;
use self::spool::{Patch, Spool};
use crate::scene::Picture;

/// Browsers show a GIF's frame for a tenth of a second if it asks for less than this.
const SHORTEST_GIF_FRAME: f64 = 0.02;

/// An animation writer, for a GIF or an animated PNG that loops for ever. It has one palette, and each frame holds only what changed.
///
/// The palette suits all the frames, so they wait in a temporary file until the film is [finished](Self::finish).
/// What is clear in a picture is black in the film.
///
/// ```
/// use glyphray::{Film, Picture};
///
/// let mut gif = Vec::new();
/// let mut film = Film::gif(&mut gif)?;
/// for step in 0..10 {
///     let picture = Picture::from_fn(10, 4, |x, _| if x == step { [255; 4] } else { [0, 0, 80, 255] });
///     film.add(f64::from(step) / 10.0, &picture)?;
/// }
/// film.finish(1.0, |_| Ok(()))?;
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[doc(alias("animation writer", "gif", "apng"))]
pub struct Film<W> {
    writer: W,
    is_gif: bool,
    spool: Spool,
    histogram: Histogram,
    size: UVec2,
    /// The last frame that was kept, and its time.
    last: Vec<[u8; 3]>,
    last_time: f64,
}

impl<W: Write> Film<W> {
    /// Starts a GIF. It shows at most 50 frames a second, and leaves out those that come faster.
    pub fn gif(writer: W) -> io::Result<Self> {
        Ok(Self { is_gif: true, ..Self::apng(writer)? })
    }

    /// Starts an animated PNG.
    pub fn apng(writer: W) -> io::Result<Self> {
        let (spool, histogram) = (Spool::new()?, Histogram::new());
        Ok(Self { writer, is_gif: false, spool, histogram, size: UVec2::ZERO, last: Vec::new(), last_time: f64::MIN })
    }

    /// Adds the frame that shows `time` seconds in. All are of one size, up to 65,535 pixels a side.
    pub fn add(&mut self, time: f64, picture: &Picture) -> io::Result<()> {
        let (size, is_first) = (UVec2::new(picture.width(), picture.height()), self.last.is_empty());
        if !is_first && size != self.size || size.max_element() > u16::MAX.into() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the frame's size does not fit the film"));
        }
        if self.is_gif && time - self.last_time < SHORTEST_GIF_FRAME - 1e-6 {
            return Ok(());
        }
        let on_black =
            |&[rgb @ .., alpha]: &[u8; 4]| rgb.map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8);
        let pixels: Vec<_> = picture.pixels().iter().map(on_black).collect();
        let differs = |offset: usize| self.last.get(offset) != Some(&pixels[offset]);
        let Some(region) = (Region { corner: UVec2::ZERO, size }).narrowed(size.x, differs) else { return Ok(()) };

        // What stands still counts in every frame: it is what the eye has time to find bands in.
        pixels.iter().for_each(|&color| self.histogram.count(color));
        self.spool.push(&Patch {
            time,
            region,
            pixels: region.offsets(size.x).map(|offset| pixels[offset]).collect(),
        })?;
        (self.size, self.last, self.last_time) = (size, pixels, time);
        Ok(())
    }

    /// Writes the film, which starts again `end` seconds in. `progress` is told the share that is done after each
    /// frame, and may stop the work with an error.
    pub fn finish(self, end: f64, mut progress: impl FnMut(f64) -> io::Result<()>) -> io::Result<()> {
        let Self { writer, is_gif, spool, histogram, size, .. } = self;
        if spool.count == 0 {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the film has no frames"));
        }
        let (palette, count) = (histogram.into_palette(), spool.count);
        let mut codec =
            if is_gif { Codec::gif(writer, size, &palette)? } else { Codec::apng(writer, size, &palette, count)? };
        let clear = palette.clear();
        let [mut shown, mut wanted] = [(); 2].map(|()| vec![clear; size.element_product() as usize]);
        let mut patches = spool.into_patches()?.peekable();
        for done in 1..=count {
            let Patch { time, region, pixels } = patches.next().expect("they were counted")?;
            region.offsets(size.x).zip(pixels).for_each(|(offset, color)| wanted[offset] = palette.index_of(color));
            let changed = region.narrowed(size.x, |offset| wanted[offset] != shown[offset]);
            let region = changed.unwrap_or(Region { size: UVec2::ONE, ..region });

            // A pixel that has not changed is clear, unless it would break a run, which packs better.
            let mut last = clear;
            let index_at = |offset: usize| {
                let is_same = std::mem::replace(&mut shown[offset], wanted[offset]) == wanted[offset];
                last = if is_same && wanted[offset] != last { clear } else { wanted[offset] };
                last
            };
            let indices: Vec<_> = region.offsets(size.x).map(index_at).collect();
            let next = patches.peek().and_then(|next| next.as_ref().ok()).map_or(end, |next| next.time);
            codec.add(region, &indices, (done > 1).then_some(clear), [time, next])?;
            progress(f64::from(done) / f64::from(count))?;
        }
        codec.finish()
    }
}

impl<W> fmt::Debug for Film<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Film({} frames)", self.spool.count)
    }
}
