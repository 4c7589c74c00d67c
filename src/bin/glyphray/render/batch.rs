//! A file for each of several inputs, from one renderer.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;

use glyphray::Renderer;
use glyphray::app::input::stem_of;
use glyphray::app::messages::report;
use glyphray::app::options::Options;
use glyphray::app::progress::Progress;
use glyphray::app::request::{Opened, Request};
use glyphray::app::{Result, loading, sources};

use super::output::Output;
use super::target::Kind;
use crate::args::Render;

const FIELDS: [&str; 3] = ["{model}", "{model.ext}", "{model_ext}"];

/// An output's name with one of the `FIELDS` in it.
pub struct Pattern(String);

impl Pattern {
    pub fn of(path: &Path) -> Option<Self> {
        path.to_str().filter(|text| FIELDS.iter().any(|field| text.contains(field))).map(|text| Self(text.to_owned()))
    }

    /// `extra` goes after the model's name.
    fn fill(&self, input: &Path, extra: &str) -> PathBuf {
        let [name, extension] =
            [input.file_name(), input.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
        let values = [stem_of(input) + extra, format!("{name}{extra}"), extension.into_owned()];
        // One pass, so that a file's name is never taken for a field.
        let piece = |(index, piece): (usize, &str)| {
            let filled = FIELDS
                .iter()
                .zip(&values)
                .find_map(|(field, value)| Some(value.clone() + piece.strip_prefix(&field[1..])?));
            if index == 0 { piece.to_owned() } else { filled.unwrap_or(format!("{{{piece}")) }
        };
        String::from_iter(self.0.split('{').enumerate().map(piece)).into()
    }

    /// A name for each input. Those that would share one get their extension in it, and then a number.
    fn names(&self, inputs: &[PathBuf]) -> Vec<PathBuf> {
        // Some file systems ignore case.
        let key = |path: &Path| path.to_string_lossy().to_lowercase();
        let (mut counts, mut taken) = (HashMap::new(), HashSet::new());
        inputs.iter().for_each(|input| *counts.entry(key(&self.fill(input, ""))).or_insert(0) += 1);
        let name = |input: &PathBuf| {
            let own = self.fill(input, "");
            let extension =
                input.extension().filter(|_| self.0.contains(FIELDS[0])).map(|it| format!("-{}", it.display()));
            let extra = |number| {
                extension.clone().unwrap_or_default() + &if number > 1 { format!("-{number}") } else { String::new() }
            };
            let mut others = (1..=inputs.len() + 1).map(|number| self.fill(input, &extra(number)));
            let is_shared = counts[&key(&own)] > 1;
            let is_free =
                |name: &PathBuf| counts.get(&key(name)).is_none_or(|_| *name == own) && taken.insert(key(name));
            if is_shared { others.find(is_free).unwrap_or(own) } else { own }
        };
        inputs.iter().map(name).collect()
    }
}

pub fn run(inputs: &[PathBuf], pattern: &Pattern, args: &Render) -> Result {
    let names = pattern.names(inputs);
    if HashSet::<&PathBuf>::from_iter(&names).len() < names.len() {
        return Err("several inputs would be written to one file: put {model} in its name".into());
    }
    let (mut output, mut renderer) = (Output::new(args), args.options.renderer()?);
    let options = output.args.options.clone();
    for_each(inputs, &options, &mut renderer, |index, request, opened, renderer, progress| {
        names[index]
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .map_err(|error| format!("{}: {error}", names[index].display()))?;
        output.args.output = Some(names[index].clone());
        output.kind = Kind::of(&output.args);
        output.write(request, opened, renderer, Some(progress))
    })
}

/// Hands over each input with its index, while the next is read. One that is at fault is reported, and the rest go on.
pub fn for_each(
    inputs: &[PathBuf],
    options: &Options,
    renderer: &mut Renderer,
    mut take: impl FnMut(usize, Request<'_>, Opened, &mut Renderer, &Progress) -> Result,
) -> Result {
    sources::add(inputs);
    let progress = Progress::new(true);
    progress.catch_signals()?;
    let ((sender, read), paths) = (sync_channel(0), inputs.to_vec());
    std::thread::spawn(move || paths.iter().try_for_each(|path| sender.send(loading::read(Some(path))).ok()));
    let outcome = inputs.iter().zip(read).enumerate().try_for_each(|(index, (path, loaded))| {
        progress.report("rendering", index as f64 / inputs.len() as f64)?;
        let request = Request { is_game: false, ..Request::new(Some(path), options) };
        let outcome = loaded.and_then(|loaded| {
            let opened = Opened::Level(Box::new(progress.suspend(|| loading::announced(loaded, path))));
            request.check(&opened)?;
            take(index, request, opened, renderer, &progress)
        });
        outcome.unwrap_or_else(|error| progress.suspend(|| report("error", error)));
        Ok(progress.go_on()?)
    });
    progress.end(outcome)
}
