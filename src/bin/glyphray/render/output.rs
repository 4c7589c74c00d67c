//! Where `render` writes, and the steps from an input that is open to its file.

use std::io::{self, IsTerminal, Write};

use glyphray::app::job::Job;
use glyphray::app::messages::{report, report_on_driver};
use glyphray::app::printing::Printer;
use glyphray::app::progress::Progress;
use glyphray::app::request::{Opened, Request};
use glyphray::app::{Result, sources};
use glyphray::glam::UVec2;
use glyphray::scene::Lighting;
use glyphray::{Renderer, Screen};

use super::export::Export;
use super::target::{Kind, NEEDS_PICTURES};
use super::timing;
use crate::args::{Render, render_usage_error};

#[derive(Clone)]
pub struct Output {
    pub args: Render,
    pub kind: Kind,
    pub printer: Printer,
    is_cropped: bool,
}

impl Output {
    /// Exits if the arguments do not go together.
    pub fn new(args: &Render) -> Self {
        let (kind, mut args) = (Kind::of(args), args.clone());
        let (options, is_still) = (&mut args.options, args.frames <= Some(1) && !args.turntable);
        options.lighting = (kind == Kind::Hdr).then_some(Lighting::Traced).or(options.lighting);
        let printer = match (&kind, args.file()) {
            (Kind::Ansi, None) => Printer::for_stdout(&args.options, is_still),
            _ => Printer::for_file(&args.options),
        };
        match (printer.screen_of(UVec2::ONE).is_some(), kind == Kind::Ansi) {
            (false, true) if args.pixels.is_some() => render_usage_error(NEEDS_PICTURES),
            (true, true) if !is_still => {
                render_usage_error("--graphics prints one frame: for more, leave out `render`, or write a .gif")
            }
            (true, false) => {
                report("warning", "--graphics does nothing for this output: it is for a terminal, or an .ans file")
            }
            _ => {}
        }
        if args.options.theme.is_some() && args.pixels.is_some() {
            report("warning", "--theme does nothing with --pixels: it is for characters, and --background is for both");
        }
        if args.options.is_transparent() && !kind.may_be_clear() {
            report(
                "warning",
                "--background transparent does nothing for this output: a .png, an .apng or an .svg can be clear",
            );
        }
        Self { args, kind, printer, is_cropped: false }
    }

    /// Leaves no margin round what is shown.
    pub fn cropped(self) -> Self {
        Self { is_cropped: true, ..self }
    }

    /// `whole` has the cells that would show all of a flat input. Those show it exactly, so only a flag makes it pixels.
    pub fn screen(&self, whole: Option<UVec2>) -> Screen {
        if let Some(size) = self.args.pixels {
            return Screen::of_pixels(size.x, size.y);
        }
        let cells = Screen::of_cells(self.kind.format(&self.args, &self.printer, whole));
        let wants_pixels = self.kind == Kind::Ansi && (whole.is_none() || self.args.options.graphics.is_some());
        self.printer.screen_of(cells.cells).filter(|_| wants_pixels).unwrap_or(cells)
    }

    /// Tells a renderer what it has to know of a terminal.
    pub fn suit(&self, renderer: &mut Renderer) {
        if self.kind == Kind::Ansi && self.args.file().is_none() {
            self.printer.tell(renderer, &self.args.options);
        }
    }

    /// In a `batch`, that has the bar and the signals.
    pub fn write(
        &self,
        request: Request<'_>,
        opened: Opened,
        renderer: &mut Renderer,
        batch: Option<&Progress>,
    ) -> Result {
        let Self { args, kind, printer, .. } = self;
        self.suit(renderer);
        let mut job = Job::new(request, opened, renderer, |whole| self.screen(whole))?;
        if let Some(Err(refusal)) = args.file().map(sources::protect) {
            return if batch.is_some() { Err(refusal.into()) } else { render_usage_error(&refusal) };
        }
        let frames = timing::plan(&mut job, args, kind);
        if self.is_cropped {
            job.crop();
        }
        let is_to_screen = args.file().is_none() && io::stdout().is_terminal();
        let (fps, progress) =
            (args.options.fps(), batch.map_or_else(|| Progress::new(frames == 1 || !is_to_screen), Progress::silent));
        job.export(frames, &progress);
        if *kind == Kind::Raw && is_to_screen {
            refuse_raw(job.picture_size(), fps);
        }
        if batch.is_none() && (args.file().is_some() || frames > 1) {
            progress.catch_signals()?;
        }

        let (title, is_to_stdout, is_transparent) =
            (request.title(), args.file().is_none(), args.options.is_transparent());
        let mut export =
            Export { job, kind: kind.clone(), printer, frames, fps, title, progress, is_to_stdout, is_transparent };
        let outcome = match args.file() {
            Some(path) => {
                export.write_file(path).map_err(|error| format!("{} was not written: {error}", path.display()).into())
            }
            None => export.write(&mut io::stdout().lock()).and_then(|()| Ok(io::stdout().flush()?)),
        };
        export.progress.end(outcome)?;
        report_on_driver(export.job.renderer);
        if let Kind::Numbered(numbering) = kind
            && let Some(warning) = numbering.leftovers(frames)
        {
            report("warning", warning);
        }
        Ok(())
    }
}

fn refuse_raw(size: UVec2, fps: f64) -> ! {
    let input = "-f rawvideo -pixel_format rgba";
    // Most video has to be of an even size.
    let even = if (size.x | size.y) % 2 == 1 { " -vf 'pad=ceil(iw/2)*2:ceil(ih/2)*2'" } else { "" };
    render_usage_error(&format!(
        "--raw is for a pipe: add\n  | ffmpeg {input} -video_size {}x{} -framerate {fps} -i -{even} -pix_fmt yuv420p out.mp4",
        size.x, size.y
    ))
}
