//! Writing a job's frames in each format.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use glyphray::app::job::{Job, STILL_SAMPLES};
use glyphray::app::printing::{self, Printer};
use glyphray::app::progress::Progress;
use glyphray::app::{Result, sources};
use glyphray::{AtomicFile, Cast, Encoder, Film, Grid, Picture};

use super::numbering::Numbering;
use super::target::Kind;

pub struct Export<'a> {
    pub job: Job<'a>,
    pub kind: Kind,
    pub printer: &'a Printer,
    pub frames: u32,
    pub fps: f64,
    pub title: String,
    pub progress: Progress,
    pub is_to_stdout: bool,
    pub is_transparent: bool,
}

impl Export<'_> {
    pub fn write_file(&mut self, path: &Path) -> Result {
        if let Kind::Numbered(numbering) = self.kind.clone() {
            return self.write_numbered(&numbering);
        }
        let mut file = AtomicFile::create(path)?;
        self.write(&mut file)?;
        // A game may have gone on to other levels.
        sources::protect(path)?;
        Ok(file.commit()?)
    }

    pub fn write(&mut self, out: &mut impl Write) -> Result {
        let end = f64::from(self.frames) / self.fps;
        match self.kind {
            Kind::Ansi if self.job.screen.grid.is_none() => {
                let picture = self.job.still()?;
                self.printer.print(out, self.job.renderer, &picture)?;
            }
            Kind::Ansi if self.frames == 1 => {
                self.grids(|_, grid| out.write_all(glyphray::to_ansi(grid).as_bytes()))?
            }
            Kind::Ansi => {
                let mut encoder = Encoder::new();
                let outcome = self.grids(|_, grid| out.write_all(encoder.encode(grid).as_bytes()));
                // Leave the cursor under the picture.
                writeln!(out, "\x1b[{}H", self.job.format().rows)?;
                outcome?;
            }
            Kind::Text => self.grids(|_, grid| write!(out, "{grid}"))?,
            Kind::Cast => {
                let mut cast = Cast::new(out);
                self.grids(|time, grid| cast.add(time, grid))?;
                cast.finish()?;
            }
            Kind::Svg => {
                let mut svg = printing::svg(out, &self.title, self.job.renderer);
                self.grids(|time, grid| svg.add(time, grid))?;
                svg.finish(end)?;
            }
            Kind::Html => {
                let mut html = printing::html(out, &self.title, self.job.renderer);
                self.grids(|time, grid| html.add(time, grid))?;
                html.finish(end)?;
            }
            Kind::Png | Kind::Numbered(_) => self.pictures(|_, picture| glyphray::write_png(&mut *out, picture))?,
            Kind::Hdr => glyphray::output::write_hdr(&mut *out, &self.job.radiance()?)?,
            Kind::Raw => self.pictures(|_, picture| out.write_all(picture.pixels().as_flattened()))?,
            Kind::Apng if self.is_transparent => {
                let (mut apng, fps) = (printing::clear_apng(out, self.job.picture_size(), self.frames)?, self.fps);
                self.pictures(|index, picture| {
                    apng.add([index, index + 1].map(|index| f64::from(index) / fps), picture)
                })?;
                apng.finish()?;
            }
            Kind::Gif | Kind::Apng => {
                let (mut film, fps) =
                    (if self.kind == Kind::Gif { Film::gif(out)? } else { Film::apng(out)? }, self.fps);
                self.pictures(|index, picture| film.add(f64::from(index) / fps, picture))?;
                film.finish(end, |share| self.progress.report("packing", share))?;
            }
        }
        Ok(self.progress.go_on()?)
    }

    /// The frames wait in a folder of their own, so that old ones are replaced only once all the new are whole.
    fn write_numbered(&mut self, numbering: &Numbering) -> Result {
        numbering.check(self.frames)?;
        fs::create_dir_all(&numbering.folder)?;
        let drafts = tempfile::Builder::new().prefix(".glyphray-").tempdir_in(&numbering.folder)?;
        self.pictures(|index, picture| {
            let mut file = BufWriter::new(File::create(drafts.path().join(numbering.name(index)))?);
            glyphray::write_png(&mut file, picture).and_then(|()| file.flush())
        })?;
        numbering.check(self.frames)?;
        Ok(numbering.take_from(drafts.path(), self.frames)?)
    }

    /// What a terminal is to play has one ray a pixel, as it does live.
    fn samples(&self) -> u32 {
        if self.kind == Kind::Cast || self.kind == Kind::Ansi && self.frames > 1 { 1 } else { STILL_SAMPLES }
    }

    /// Hands over each grid with its time.
    fn grids(&mut self, mut take: impl FnMut(f64, &Grid) -> io::Result<()>) -> Result {
        let (samples, Self { job, frames, fps, progress, is_to_stdout, .. }) = (self.samples(), self);
        job.animate(*frames, samples, |_, index, grid| {
            take(f64::from(index) / *fps, grid)?;
            if *is_to_stdout {
                check_reader()?;
            }
            Ok(progress.report("rendering", f64::from(index + 1) / f64::from(*frames))?)
        })
    }

    /// Hands over each picture with its index.
    fn pictures(&mut self, mut take: impl FnMut(u32, &Picture) -> io::Result<()>) -> Result {
        let (samples, Self { job, frames, progress, .. }) = (self.samples(), self);
        job.film(*frames, samples, |index, picture| {
            take(index, picture)?;
            Ok(progress.report("rendering", f64::from(index + 1) / f64::from(*frames))?)
        })
    }
}

/// Fails once nothing reads standard output. The frames of a still scene are empty, so no write would find that out.
fn check_reader() -> io::Result<()> {
    io::stdout().flush()?;
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let stdout = io::stdout();
        let mut polled = [PollFd::new(&stdout, PollFlags::OUT)];
        if poll(&mut polled, Some(&Timespec::default())).is_ok()
            && polled[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
    }
    Ok(())
}
