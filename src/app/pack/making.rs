//! `glyphray pack`: only a game that will work where it is sent gets written.

use std::io::Write;
use std::path::Path;
use std::{env, fs};

use super::archive::{self, Contents, FIRST_LEVEL};
use super::gather::{Gathered, first_level};
use crate::app::messages::report;
use crate::app::{Result, sources};
use crate::formats::{mount, name_within};
use crate::output::AtomicFile;

pub fn make(folder: &Path, output: &Path) -> Result {
    append_to(Vec::new(), folder, output)
}

pub fn make_program(folder: &Path, output: &Path) -> Result {
    let own = env::current_exe().and_then(|path| Ok((fs::read(&path)?, path)));
    let (program, path) = own.map_err(|error| format!("glyphray cannot read its own executable: {error}"))?;
    sources::add([path]);
    append_to(program, folder, output)?;
    #[cfg(unix)]
    make_executable(output).map_err(|error| format!("{} was not made executable: {error}", output.display()))?;
    Ok(())
}

fn append_to(program: Vec<u8>, folder: &Path, output: &Path) -> Result {
    let loaded = crate::formats::load(first_level(folder)?)?;
    sources::add(&loaded.files);
    sources::protect(output)?;
    let Gathered { contents, warnings, .. } = Gathered::of(folder, output)?;
    loaded.all_warnings.iter().chain(&warnings).for_each(|warning| report("warning", warning));
    loaded.files.iter().try_for_each(|file| check_packed(file, folder, &contents))?;
    let bytes = archive::write(&contents, program)?;

    mount(output.to_owned(), contents);
    crate::formats::load(output.join(FIRST_LEVEL))?;

    let written = AtomicFile::create(output).and_then(|mut file| {
        file.write_all(&bytes)?;
        file.commit()
    });
    Ok(written.map_err(|error| format!("{} was not written: {error}", output.display()))?)
}

/// A file that is missing from the folder too is the check's business.
fn check_packed(file: &Path, folder: &Path, contents: &Contents) -> Result {
    let cause = match name_within(folder, file) {
        _ if !file.is_file() => return Ok(()),
        Some(name) if contents.contains_key(&name) => return Ok(()),
        Some(_) => "a pack leaves out: it is hidden, or a link, or has an odd name",
        None => "is not named from within its folder: put it there, and give it a relative path",
    };
    Err(format!("the game uses {}, which {cause}", file.display()).into())
}

/// For whoever may read it.
#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let about = fs::metadata(path)?;
    let mode = about.permissions().mode();
    if about.is_file() {
        fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
    } else {
        Ok(())
    }
}
