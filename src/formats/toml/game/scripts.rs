//! `script`: users' behaviours. They are all read first, since each is known throughout the level.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::formats::io::error::LoadError;
use crate::formats::io::folders::extension;
use crate::formats::io::path::simplified;
use crate::formats::io::text::decode;
use crate::formats::toml::assets::Assets;
use crate::formats::toml::document::{Field, Result};
use crate::formats::toml::tops::Tops;
use crate::level::keys::quoted;
use crate::level::rules::{Behaviour, STOCK_BEHAVIOURS, SourceFile, declared_by};
use crate::level::schema::BUILT_KINDS;
use crate::level::schema::game::{BODY, LOOK_KINDS};

const MOST_SCRIPTS: usize = 256;
const LARGEST_SCRIPT: usize = 1 << 20;
/// With those of a look and a body, the keys that a behaviour's name would clash with.
const RESERVED: [&str; 8] = ["actions", "at", "cell", "class", "like", "music", "name", "title"];

pub(super) type Behaviours = BTreeMap<String, Arc<Behaviour>>;

/// The stock behaviours and the level's own. One of these takes the place of a stock one with its name.
pub(super) fn read_all(tops: &Tops<'_>, assets: &mut Assets<'_>) -> Result<Behaviours> {
    let mut owners = [tops.each("game")?, tops.named("kinds")?, tops.each("entity")?].concat();
    for map in tops.each("map")? {
        for meaning in map.table()?.named("legend")? {
            owners.extend(meaning.one_or_many()?);
        }
    }
    let mut own = Behaviours::new();
    for owner in owners.into_iter().filter(|owner| owner.is_table()) {
        for file in owner.unchecked_table()?.field("script").map_or(Ok(Vec::new()), Field::one_or_many)? {
            read(file, &mut own, assets)?;
        }
    }
    Ok(STOCK_BEHAVIOURS.iter().map(|stock| (stock.name.clone(), stock.clone())).chain(own).collect())
}

/// That of the behaviour which a file defines.
pub(super) fn name_of(file: Field<'_>) -> Result<&str> {
    let name = file.text()?.rsplit(['/', '\\']).next().unwrap_or_default();
    match name.rsplit_once('.') {
        Some((stem, _)) if ["luau", "lua"].contains(&extension(Path::new(name)).as_str()) => Ok(stem),
        _ => Err(file.expected("a Luau file, such as \"ghost.luau\"")),
    }
}

fn read(file: Field<'_>, own: &mut Behaviours, assets: &mut Assets<'_>) -> Result<()> {
    let (name, path) = (name_of(file)?, assets.locate(file, file.text()?));
    match own.get(name) {
        Some(known) if simplified(&known.source.path) == simplified(&path) => return Ok(()),
        Some(known) => {
            let other = known.source.path.display();
            return Err(file.error(format_args!("the behaviour {} is that of {other} already", quoted(name))));
        }
        None if own.len() >= MOST_SCRIPTS => {
            return Err(file.error(format_args!("the level is over the limit of {MOST_SCRIPTS} scripts")));
        }
        None => {}
    }
    if RESERVED.into_iter().chain(LOOK_KINDS).chain(BODY.key_names()).any(|key| key == name)
        && !BUILT_KINDS.contains(&name)
    {
        return Err(file.error(format_args!("a behaviour has the name of its file, and {} is a key", quoted(name))));
    }
    let bytes = assets.files.read(&path).map_err(|error| file.error(error.headline()))?;
    if bytes.len() > LARGEST_SCRIPT {
        return Err(file.error("the script is over the limit of 1 MiB"));
    }
    let source = Arc::new(SourceFile { path, text: decode(&bytes).into_owned() });
    let behaviour = declared_by(name, source.clone())
        .map_err(|fault| LoadError::in_text(&source.path, &source.text, fault.span, fault.cause))?;
    own.insert(name.to_owned(), Arc::new(behaviour));
    Ok(())
}
