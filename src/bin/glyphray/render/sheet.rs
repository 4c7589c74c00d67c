//! A contact sheet: several inputs side by side in one picture, each over its name.

use std::io::{self, Write};
use std::path::PathBuf;

use glyphray::app::contact_sheet::ContactSheet;
use glyphray::app::job::Job;
use glyphray::app::printing;
use glyphray::app::{Result, sources};
use glyphray::{AtomicFile, Renderer};

use super::batch;
use super::output::Output;
use super::target::Kind;
use crate::args::{Render, render_usage_error};

pub fn run(inputs: &[PathBuf], args: &Render) -> Result {
    let output = Output::new(args);
    if !matches!(output.kind, Kind::Ansi | Kind::Text | Kind::Png | Kind::Svg | Kind::Html)
        || args.turntable
        || args.frames > Some(1)
    {
        render_usage_error(
            "a contact sheet is one frame, as a .png, .svg, .html, .ans or .txt: for a file each, put {model} in the name",
        );
    }
    let (options, mut renderer) = (&output.args.options, output.args.options.renderer()?);
    output.suit(&mut renderer);
    let has_cells = options.size.is_some() || options.glyphs.is_some() || options.colors.is_some();
    let mut sheet = match output.kind {
        Kind::Png if args.pixels.is_none() && !has_cells => ContactSheet::of_thumbnails(inputs),
        // A terminal scrolls, and a file has room.
        _ => ContactSheet::on(output.screen(None), inputs, args.pixels.is_none() && options.size.is_none()),
    }?;
    batch::for_each(inputs, options, &mut renderer, |index, request, opened, renderer, progress| {
        let mut job = Job::new(request, opened, renderer, |_| sheet.tile())?;
        job.export(1, &progress.silent());
        sheet.add(index, &mut job)
    })?;
    sheet.caption(&mut renderer)?;

    let Some(path) = args.file() else { return write(&mut io::stdout().lock(), &sheet, &output, &mut renderer) };
    sources::protect(path)?;
    let not_written = |error: &dyn std::fmt::Display| format!("{} was not written: {error}", path.display());
    let mut file = AtomicFile::create(path).map_err(|error| not_written(&error))?;
    write(&mut file, &sheet, &output, &mut renderer).map_err(|error| not_written(&error))?;
    Ok(file.commit().map_err(|error| not_written(&error))?)
}

fn write(out: &mut impl Write, sheet: &ContactSheet, output: &Output, renderer: &mut Renderer) -> Result {
    const TITLE: &str = "Contact sheet";
    match (&output.kind, sheet.grid()) {
        (Kind::Text, Some(grid)) => write!(out, "{grid}")?,
        (Kind::Ansi, Some(grid)) => write!(out, "{}", glyphray::to_ansi(grid))?,
        (Kind::Svg, Some(grid)) => {
            let mut svg = printing::svg(&mut *out, TITLE, renderer);
            svg.add(0.0, grid).and_then(|()| svg.finish(0.0))?;
        }
        (Kind::Html, Some(grid)) => {
            let mut html = printing::html(&mut *out, TITLE, renderer);
            html.add(0.0, grid).and_then(|()| html.finish(0.0))?;
        }
        (Kind::Ansi, None) => {
            let picture = sheet.picture(renderer)?;
            output.printer.print(out, renderer, &picture)?;
        }
        _ => glyphray::write_png(&mut *out, &sheet.picture(renderer)?)?,
    }
    Ok(out.flush()?)
}
