//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use image::ImageEncoder;
use image::codecs::hdr::HdrEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use tempfile::TempPath;

use crate::scene::{HdrPicture, Picture};

/// As on Linux.
const MOST_LINKS: usize = 40;

/// A file that takes the place of another only when it is [committed](Self::commit).
/// If it is dropped before, the old one stays as it was.
///
/// ```
/// use glyphray::{AtomicFile, Picture};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("red.png");
/// let mut file = AtomicFile::create(&path)?;
/// glyphray::write_png(&mut file, &Picture::from_fn(8, 8, |_, _| [255, 0, 0, 255]))?;
/// assert!(!path.exists());
/// file.commit()?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    /// The draft, and the file that it will become. A device or a pipe has none.
    swap: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Starts a draft beside `path`. A link is followed, even to a file that is not there yet. An old file's permissions
    /// are kept, and one that is read-only is refused.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let target = fs::canonicalize(&path).or_else(|_| end_of_links(path.as_ref()))?;
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self { writer: BufWriter::new(File::create(target)?), swap: None });
        }
        if let Some(old) = &old {
            // Renaming would need leave only from the folder.
            if old.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            File::options().append(true).open(&target)?;
        }
        let folder = target.parent().unwrap_or(Path::new(""));
        if !folder.join(".").is_dir() {
            return Err(io::Error::new(io::ErrorKind::NotFound, "there is no such folder"));
        }
        let create = |path: &Path| File::create_new(path);
        let (file, draft) = tempfile::Builder::new().prefix(".glyphray-").make_in(folder, create)?.into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { writer: BufWriter::new(file), swap: Some((draft, target)) })
    }

    /// Puts the file in place.
    pub fn commit(self) -> io::Result<()> {
        let file = self.writer.into_inner()?;
        if let Some((draft, target)) = self.swap {
            file.sync_all()?;
            drop(file);
            draft.persist(target)?;
        }
        Ok(())
    }
}

/// Where a path that leads to no file would have one.
fn end_of_links(path: &Path) -> io::Result<PathBuf> {
    // A pipe such as /dev/stdout is there, though its links end in no path.
    if path.exists() {
        return Ok(path.to_owned());
    }
    let next = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    let end = std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last();
    end.filter(|end| !end.is_symlink()).ok_or_else(|| io::Error::other("its links go round in a circle"))
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Writes a picture as PNG, without an alpha channel if it is opaque.
pub fn write_png(writer: impl Write, picture: &Picture) -> io::Result<()> {
    let encoder = PngEncoder::new_with_quality(writer, CompressionType::Default, FilterType::Adaptive);
    let (width, height, pixels) = (picture.width(), picture.height(), picture.pixels());
    let written = if pixels.iter().all(|pixel| pixel[3] == 255) {
        let rgb: Vec<_> = pixels.iter().flat_map(|&[rgb @ .., _]| rgb).collect();
        encoder.write_image(&rgb, width, height, image::ExtendedColorType::Rgb8)
    } else {
        encoder.write_image(pixels.as_flattened(), width, height, image::ExtendedColorType::Rgba8)
    };
    written.map_err(io_error)
}

/// Writes a picture as a Radiance `.hdr` file, which keeps 8 bits of each pixel's brightest channel.
pub fn write_hdr(writer: impl Write, picture: &HdrPicture) -> io::Result<()> {
    // The encoder rounds down, and the exponent of a far smaller number would wrap round.
    let rounded = |pixel: &[f32; 3]| {
        let peak = pixel.iter().copied().fold(0.0, f32::max).min(1e30);
        let half_step = f32::from_bits(peak.to_bits() & 0x7f80_0000) / 256.0;
        image::Rgb(pixel.map(|light| if peak > 1e-30 && light > 0.0 { light.min(peak) + half_step } else { 0.0 }))
    };
    let pixels: Vec<_> = picture.pixels().iter().map(rounded).collect();
    HdrEncoder::new(writer).encode(&pixels, picture.width() as usize, picture.height() as usize).map_err(io_error)
}

fn io_error(error: image::ImageError) -> io::Error {
    if let image::ImageError::IoError(error) = error { error } else { io::Error::other(error) }
}
