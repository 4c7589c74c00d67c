//! Starts a game's folder from a template.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::app::{Result, check};
use crate::output::AtomicFile;

const SCHEMA: &str = "level.schema.json";
const DEFINITIONS: &str = "glyphray.d.luau";

/// Writes a template's files, and with them what lets a text editor complete levels and scripts.
/// The folder has to be new or empty; a hidden file, such as `.git`, does not count.
pub fn write(folder: &Path, template: &[(&str, &str)]) -> Result {
    let settings = serde_json::json!({
        "luau-lsp.platform.type": "standard",
        "luau-lsp.types.definitionFiles": { "@glyphray": DEFINITIONS },
    });
    let with_schema = |&(name, text): &(&'_ str, &str)| match name.ends_with(".toml") {
        true => (name.to_owned(), format!("#:schema ./{SCHEMA}\n{text}")),
        false => (name.to_owned(), text.to_owned()),
    };
    let mut files: Vec<_> = template.iter().map(with_schema).collect();
    files.push((DEFINITIONS.to_owned(), crate::script::definitions()));
    files.push((".vscode/settings.json".to_owned(), format!("{settings:#}\n")));
    files.push((SCHEMA.to_owned(), schema_of(template)?));

    let is_shown =
        |entry: io::Result<fs::DirEntry>| !entry.is_ok_and(|it| it.file_name().as_encoded_bytes().starts_with(b"."));
    if folder.is_file() || fs::read_dir(folder).is_ok_and(|mut entries| entries.any(is_shown)) {
        return Err(
            format!("{} is there already, and is not an empty folder: choose another name", folder.display()).into()
        );
    }
    // Only the editor's settings can be there, and they are the user's.
    for (path, text) in files.iter().map(|(name, text)| (folder.join(name), text)).filter(|(path, _)| !path.exists()) {
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut file = AtomicFile::create(&path)?;
            file.write_all(text.as_bytes())?;
            file.commit()
        };
        write().map_err(|error: io::Error| format!("{} was not written: {error}", path.display()))?;
    }
    Ok(())
}

/// With the keys of the template's own scripts.
fn schema_of(template: &[(&str, &str)]) -> Result<String> {
    let embedded: Vec<_> = template.iter().map(|&(name, text)| (name, text.as_bytes())).collect();
    Ok(check::schema_for(&crate::formats::load_embedded("game.toml", &embedded)?.level))
}
