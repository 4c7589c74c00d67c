//! `[shaders]`, and the keys that they add to materials.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::assets::Assets;
use super::document::{Field, Result, Table};
use super::tops::Tops;
use crate::formats::io::error::LoadError;
use crate::formats::io::text::decode;
use crate::formats::shader;
use crate::level::DeclaredShader;
use crate::level::keys::Node;
use crate::level::rules::{Fault, SourceFile};
use crate::level::schema::MATERIAL;
use crate::scene::{Shader, ShaderValue, Texture};

/// A kernel holds them all, and each adds to the time that it takes to compile.
const MOST_SHADERS: usize = 32;

pub(super) type Shaders = BTreeMap<String, Arc<DeclaredShader>>;

pub(super) fn read_all(tops: &Tops<'_>, assets: &mut Assets<'_>) -> Result<Shaders> {
    let fields = tops.named("shaders")?;
    if let Some(surplus) = fields.get(MOST_SHADERS) {
        return Err(surplus.error(format_args!("the level is over the limit of {MOST_SHADERS} shaders")));
    }
    fields.into_iter().map(|field| Ok((field.key.to_owned(), read(field, assets)?.into()))).collect()
}

/// A material's table, which may have the keys of the shader that it names; and that shader, with their values.
pub(super) fn read_for_material<'a>(
    material: Field<'a>,
    shaders: &Shaders,
    mut read_texture: impl FnMut(Field<'_>) -> Result<Texture>,
) -> Result<(Table<'a>, Option<Shader>)> {
    let Some(name) =
        material.is_table().then(|| material.unchecked_table()).transpose()?.and_then(|it| it.field("shader"))
    else {
        return Ok((material.table()?, None));
    };
    let DeclaredShader { shader, keys, .. } = &**name.lookup("shader", shaders)?;
    let table = material.table_with("key", keys.key_names().chain(MATERIAL.key_names()))?;
    let mut shader = shader.clone();
    for (key, value) in keys.keys.iter().zip(&mut shader.values) {
        let Some(field) = table.with_type(keys).field(&key.name) else { continue };
        *value = match value {
            ShaderValue::Texture(_) => read_texture(field)?.into(),
            _ => shader::read_value(field)?,
        };
    }
    Ok((table, Some(shader)))
}

fn read(field: Field<'_>, assets: &mut Assets<'_>) -> Result<DeclaredShader> {
    if field.key.is_empty() || !field.key.chars().all(|it| it.is_alphanumeric() || "_- ".contains(it)) {
        return Err(field.error("a shader's name is letters, digits, spaces, `_` and `-`"));
    }
    if field.is_table() {
        let source = field.table()?.require("source")?;
        let text = source.text()?;
        return declared(field.key, text).map_err(|fault| error_in_string(source, text, fault));
    }
    let name = field.node.as_text().filter(|name| !name.contains('{'));
    let name = name.ok_or_else(|| field.expected("a WGSL file, or a table with a `source`"))?;
    let path = assets.locate(field, name);
    let bytes = assets.files.read(&path).map_err(|error| field.error(error.headline()))?;
    let text = decode(&bytes);
    declared(field.key, &text).map_err(|fault| LoadError::in_text(&path, &text, fault.span, fault.cause))
}

fn declared(name: &str, text: &str) -> std::result::Result<DeclaredShader, Fault> {
    let (shader, keys) = shader::read(name, text)?;
    Ok(DeclaredShader { shader, keys, source: SourceFile { path: name.into(), text: text.to_owned() }.into() })
}

/// If the string is written with escapes, the error is in the whole of it.
fn error_in_string(field: Field<'_>, text: &str, Fault { span, cause }: Fault) -> LoadError {
    match field.node.raw_text().find(text).map(|offset| field.node.span().start + offset) {
        Some(start) => field.node.source().error_at(start + span.start..start + span.end, cause),
        None => field.error(cause),
    }
}
