//! The menus for a new thing.

use std::path::{Path, PathBuf};

use super::tools::add_openings;
use crate::app::editor::document::Document;
use crate::app::editor::level::catalog;
use crate::app::editor::state::{Editor, Next, Outcome, Prompt};
use crate::app::widgets::Row;
use crate::formats::is_named_as_model;

const MOST_ENTRIES_READ: usize = 2000;

pub(super) fn ask(document: &Document) -> Outcome {
    let (mut prompt, is_flat) = (Prompt::menu("New"), document.level().background.is_some());
    let (is_game, kinds) = (document.level().rules.is_some(), document.source().vocabulary.entries("kinds"));
    let kinds = kinds.iter().map(String::as_str).filter(|&kind| kind != "player");
    for kind in kinds.chain((is_game && is_flat).then_some("player")) {
        let behaviours = document.source().vocabulary.behaviours.get(kind).filter(|names| !names.is_empty());
        let about = behaviours.map_or("a kind".to_owned(), |names| format!("a kind: {}", names.join(", ")));
        let (row, kind) = (Row::new(kind, about), kind.to_owned());
        prompt.add(row, move |editor| editor.level.add_kind(&mut editor.document, &kind).map(Next::from));
    }
    if is_game {
        let row = Row::new("trigger", "runs actions when something happens");
        prompt.add(row, |editor| editor.level.add_trigger(&mut editor.document).map(Next::from));
    }
    for entry in catalog::entries().iter().filter(|entry| !is_game || entry.key != "trigger") {
        if !is_flat || catalog::is_on_canvas(entry) {
            prompt.add(Row::new(&entry.key, entry.text("about").unwrap_or_default()), move |editor| {
                let corner = editor.level.projection(&editor.document, editor.layout()).view.scroll;
                editor.level.add(&mut editor.document, entry, corner.as_dvec2().extend(0.0)).map(Next::from)
            });
        }
        if entry.key == "hall" && !is_flat {
            add_openings(&mut prompt);
        }
        if entry.key == "flame" {
            add_art_and_models(&mut prompt, is_flat);
        }
    }
    prompt.add(Row::new("map", "cells to paint with kinds"), |editor| {
        editor.level.add_map(&mut editor.document).map(Next::from)
    });
    prompt.ask()
}

fn add_art_and_models(prompt: &mut Prompt, is_flat: bool) {
    prompt.add(Row::new("pixel art", "a stencil or a figure of this level"), |editor| editor.ask_for_art_to_place());
    if !is_flat {
        prompt.add(Row::new("model", "from a file: glTF, OBJ, STL, PLY"), |editor| {
            ask_for_model(&editor.document, false)
        });
        prompt.add(Row::new("ragdoll", "a model with a skin, which falls limp"), |editor| {
            ask_for_model(&editor.document, true)
        });
    }
}

fn add_model(editor: &mut Editor, name: &str, is_ragdoll: bool) -> Outcome {
    editor.level.add_model(&mut editor.document, name, is_ragdoll).map(Next::from)
}

fn model_files(folder: &Path, depth: u32) -> Vec<PathBuf> {
    let paths =
        std::fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_ENTRIES_READ).map(|entry| entry.path());
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let found = |path: PathBuf| match path {
        hidden if is_hidden(&hidden) => Vec::new(),
        model if is_named_as_model(&model) => vec![model],
        folder if depth > 0 && folder.is_dir() => model_files(&folder, depth - 1),
        _ => Vec::new(),
    };
    paths.flat_map(found).take(MOST_ENTRIES_READ).collect()
}

fn ask_for_model(document: &Document, is_ragdoll: bool) -> Outcome {
    let folder = document.path().with_file_name(".").join(document.source().root().text("folder").unwrap_or("."));
    let mut names: Vec<_> = model_files(&folder, 1)
        .iter()
        .filter_map(|path| Some(path.strip_prefix(&folder).ok()?.to_str()?.replace('\\', "/")))
        .collect();
    names.sort();
    let type_in = move || {
        Prompt::field("A model", "Its file, from the level's folder", "", move |editor, name| {
            add_model(editor, name.trim(), is_ragdoll)
        })
        .ask()
    };
    if names.is_empty() {
        return type_in();
    }
    let mut prompt = Prompt::menu("Which model?");
    for name in names {
        prompt.add(Row::new(&name, ""), move |editor| add_model(editor, &name, is_ragdoll));
    }
    prompt.add(Row::new("another file", ""), move |_| type_in());
    prompt.ask()
}
