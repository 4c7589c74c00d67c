//! 3MF: the items of its build, with their colours and textures. A model may be spread over several parts of the archive.

mod part;
mod properties;
mod xml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use self::part::{Part, Reference};
use self::xml::for_each_tag;
use super::io::error::LoadError;
use super::io::file_system::Mounted;
use super::io::files::Files;
use super::io::source::Source;
use super::io::text::decode;
use crate::level::{Level, Studio, Up};
use crate::scene::Object;

const RELATIONSHIPS: &str = "_rels/.rels";
const USUAL_ROOT: &str = "3D/3dmodel.model";
/// Objects may share components, so a small file can describe any number of them.
const MOST_NODES: usize = 1 << 20;

pub(super) fn is_package(archive: &Mounted) -> bool {
    archive.files.keys().any(|name| name.to_lowercase().ends_with(".model"))
        && (archive.files.contains_key(RELATIONSHIPS) || archive.files.contains_key(USUAL_ROOT))
}

/// `files` are those of the archive at `path`.
pub(super) fn read(path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let root = root_part(path, files);
    let mut parts = HashMap::from([(root.clone(), Part::read(&root, path, files)?)]);
    let items = std::mem::take(&mut parts.get_mut(&root).expect("it was just read").items);
    let mut waiting: Vec<_> = items.into_iter().rev().map(|item| (item, 0)).collect();

    let mut level = Level::new();
    level.set_up(Up::Z);
    level.studio = Studio::LightsAndFloor;
    while let Some((Reference { part, id, transform }, depth)) = waiting.pop() {
        if level.nodes.len() + waiting.len() > MOST_NODES {
            return Err(LoadError::new(
                path,
                format_args!("an object holds itself, or it is over the limit of {MOST_NODES} parts"),
            ));
        }
        if !parts.contains_key(&part) {
            parts.insert(part.clone(), Part::read(&part, path, files)?);
        }
        let object = parts[&part]
            .objects
            .get(&id)
            .ok_or_else(|| LoadError::new(&part, format_args!("there is no object {id}")))?;
        let first = level.objects().len();
        if let Some(mesh) = &object.mesh {
            level.add_object(Object::new(mesh.clone()).transformed(transform), &[]);
        }
        level.add_node(object.name.as_deref(), id as usize, depth, first);
        let placed = |one: &Reference| (Reference { transform: transform * one.transform, ..one.clone() }, depth + 1);
        waiting.extend(object.components.iter().rev().map(placed));
    }
    if level.objects().len() == 0 {
        Err(LoadError::new(path, "there are no triangles in its build"))
    } else {
        Ok(level)
    }
}

/// The part that the package's relationships name, or else the usual one.
fn root_part(archive: &Path, files: &mut Files) -> PathBuf {
    let (path, mut target) = (archive.join(RELATIONSHIPS), None);
    let bytes = files.read(&path).unwrap_or_default();
    let _ = for_each_tag(Source { path: &path, text: &decode(&bytes) }, |tag| {
        if tag.text("Type").is_some_and(|kind| kind.ends_with("/3dmodel")) {
            target = tag.text("Target").map(Into::into);
        }
        Ok(())
    });
    part::locate(archive, &target.unwrap_or(USUAL_ROOT.to_owned()), files)
}
