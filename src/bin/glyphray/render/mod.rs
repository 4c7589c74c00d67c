//! `glyphray render`.

mod numbering;
mod sound;
mod target;
mod timing;

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use glyphray::app::job::{Job, STILL_SAMPLES};
use glyphray::app::messages::{report, report_on_driver};
use glyphray::app::progress::Progress;
use glyphray::app::request::Request;
use glyphray::app::{Result, sources};
use glyphray::scene::Lighting;
use glyphray::{AtomicFile, Cast, Encoder, Film, Grid, Html, Picture, Screen, Svg};

use self::numbering::Numbering;
use self::target::Kind;
use crate::args::{Render, render_usage_error};

pub fn run(request: Request<'_>, args: &Render) -> Result {
    if let Some(path) = args.file().filter(|path| sound::is_named(path)) {
        return sound::run(request, args, path);
    }
    let kind = Kind::of(args);
    let mut options = request.options.clone();
    options.lighting = (kind == Kind::Hdr).then_some(Lighting::Traced).or(options.lighting);
    let mut job =
        Job::new(Request { is_turned: args.turntable, options: &options, ..request }, |whole| match args.pixels {
            Some(size) => Screen::of_pixels(size.x, size.y),
            None => Screen::of_cells(kind.format(args, whole)),
        })?;
    if let Some(Err(refusal)) = args.file().map(sources::protect) {
        render_usage_error(&refusal);
    }
    let frames = timing::plan(&mut job, args, &kind);
    let is_to_screen = args.file().is_none() && io::stdout().is_terminal();
    let (fps, progress) = (args.options.fps(), Progress::new(frames == 1 || !is_to_screen));
    job.export(frames, &progress);
    if kind == Kind::Raw && is_to_screen {
        let (size, input) = (job.picture_size(), "-f rawvideo -pixel_format rgba");
        // Most video has to be of an even size.
        let even = if (size.x | size.y) % 2 == 1 { " -vf 'pad=ceil(iw/2)*2:ceil(ih/2)*2'" } else { "" };
        render_usage_error(&format!(
            "--raw is for a pipe: add\n  | ffmpeg {input} -video_size {}x{} -framerate {fps} -i -{even} -pix_fmt yuv420p out.mp4",
            size.x, size.y
        ));
    }
    if args.file().is_some() || frames > 1 {
        progress.catch_signals()?;
    }

    let mut export =
        Export { job, kind, frames, fps, title: request.title(), progress, is_to_stdout: args.file().is_none() };
    let outcome = match args.file() {
        Some(path) => {
            export.write_file(path).map_err(|error| format!("{} was not written: {error}", path.display()).into())
        }
        None => export.write(&mut io::stdout().lock()).and_then(|()| Ok(io::stdout().flush()?)),
    };
    export.progress.end(outcome)?;
    report_on_driver(&mut export.job.renderer);
    if let Kind::Numbered(numbering) = &export.kind
        && let Some(warning) = numbering.leftovers(frames)
    {
        report("warning", warning);
    }
    Ok(())
}

struct Export<'a> {
    job: Job<'a>,
    kind: Kind,
    frames: u32,
    fps: f64,
    title: String,
    progress: Progress,
    is_to_stdout: bool,
}

impl Export<'_> {
    fn write_file(&mut self, path: &Path) -> Result {
        if let Kind::Numbered(numbering) = self.kind.clone() {
            return self.write_numbered(&numbering);
        }
        let mut file = AtomicFile::create(path)?;
        self.write(&mut file)?;
        // A game may have gone on to other levels.
        sources::protect(path)?;
        Ok(file.commit()?)
    }

    fn write(&mut self, out: &mut impl Write) -> Result {
        let end = f64::from(self.frames) / self.fps;
        match self.kind {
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
                let mut svg = Svg::new(out, &self.title);
                self.grids(|time, grid| svg.add(time, grid))?;
                svg.finish(end)?;
            }
            Kind::Html => {
                let mut html = Html::new(out, &self.title);
                self.grids(|time, grid| html.add(time, grid))?;
                html.finish(end)?;
            }
            Kind::Png | Kind::Numbered(_) => self.pictures(|_, picture| glyphray::write_png(&mut *out, picture))?,
            Kind::Hdr => glyphray::output::write_hdr(&mut *out, &self.job.radiance()?)?,
            Kind::Raw => self.pictures(|_, picture| out.write_all(picture.pixels().as_flattened()))?,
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
