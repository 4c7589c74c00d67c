//! `glyphray pack`: only a game that will work where it is sent gets written.

use std::io::Write;
use std::path::Path;
use std::{env, fs};

use super::archive::{self, Contents, FIRST_LEVEL};
use super::gather::{Gathered, first_level};
use crate::app::check::{Findings, check};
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
    let findings = check(&first_level(folder)?);
    findings.report();
    if !findings.errors.is_empty() {
        return Err(format!("{}; so nothing was packed", findings.summary()).into());
    }
    sources::add(&findings.files);
    sources::protect(output)?;
    let Gathered { mut contents, warnings, .. } = Gathered::of(folder, output)?;
    for name in findings.stale_lightmaps.iter().filter_map(|file| name_within(folder, file)) {
        contents.remove(&name);
    }
    for level in &findings.unbaked {
        report(
            "warning",
            format_args!(
                "{} has no lightmap, so each player has to wait for a bake; `glyphray bake` makes one",
                level.display()
            ),
        );
    }
    warnings.iter().for_each(|warning| report("warning", warning));
    findings.files.iter().try_for_each(|file| check_is_packed(file, folder, &contents))?;
    let bytes = archive::write(&contents, program)?;
    check_as_packed(contents, folder, &findings)?;

    let written = AtomicFile::create(output).and_then(|mut file| {
        file.write_all(&bytes)?;
        file.commit()
    });
    Ok(written.map_err(|error| format!("{} was not written: {error}", output.display()))?)
}

/// A file that is missing from the folder too is the check's business.
fn check_is_packed(file: &Path, folder: &Path, contents: &Contents) -> Result {
    let cause = match name_within(folder, file) {
        _ if !file.is_file() => return Ok(()),
        Some(name) if contents.contains_key(&name) => return Ok(()),
        Some(_) => "a pack leaves out: it is hidden, or a link, or has an odd name",
        None => "is not named from within its folder: put it there, and give it a relative path",
    };
    Err(format!("the game uses {}, which {cause}", file.display()).into())
}

/// Finds what works only where it was made, such as an absolute path, or a name in the wrong case on Windows.
fn check_as_packed(contents: Contents, folder: &Path, in_folder: &Findings) -> Result {
    let root = Path::new("<pack>");
    mount(root.to_owned(), contents);
    let packed = check(&root.join(FIRST_LEVEL));
    if packed.errors.is_empty() && packed.warnings.len() <= in_folder.warnings.len() {
        return Ok(());
    }
    let [root, folder] = [root, folder].map(|path| path.join("").display().to_string());
    let faults = packed.errors.iter().chain(&packed.warnings).map(|fault| fault.replace(&root, &folder));
    faults.filter(|fault| !in_folder.warnings.contains(fault)).for_each(|fault| report("error", fault));
    Err("the game works in its folder, but would not in a pack".into())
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
