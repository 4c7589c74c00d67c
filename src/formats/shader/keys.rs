//! The keys that a shader declares, as TOML in a comment.
//!
//! ```wgsl
//! /* keys
//! rings = { default = 12, min = 0, help = "In a unit" }
//! */
//! ```

use std::ops::Range;

use glam::Vec3;

use super::tokens::Result;
use crate::level::Value;
use crate::level::keys::{self, Node, ValueNode, printable, quoted};
use crate::level::rules::{DeclaredItem, Fault, with_declarations};
use crate::level::schema::{
    Fallback, Interval, Key, MATERIAL, SHADER_KEY, SHADER_KEY_TYPES, ShaderKeyType, TableType, Type, key, vector,
};
use crate::scene::{Color, Picture, ShaderValue, Texture};

type Field<'a> = keys::Field<'a, DeclaredItem<'a>>;

const MOST_KEYS: usize = 64;

pub(super) struct Keys {
    pub table: TableType,
    pub defaults: Vec<ShaderValue>,
}

impl Keys {
    /// The body of the struct that holds them.
    pub fn wgsl_members(&self) -> String {
        let member = |(name, value): (&str, &ShaderValue)| match value {
            ShaderValue::Number(_) => format!("{name}: f32, "),
            ShaderValue::Integer(_) => format!("{name}: i32, "),
            ShaderValue::Bool(_) => format!("{name}: bool, "),
            ShaderValue::Color(_) | ShaderValue::Vector(_) => format!("{name}: vec3f, "),
            ShaderValue::Texture(_) => format!("{name}: ShaderTexture, "),
        };
        // A struct cannot be empty.
        if self.defaults.is_empty() {
            return "no_keys: bool, ".to_owned();
        }
        self.table.key_names().zip(&self.defaults).map(member).collect()
    }
}

/// `comments` are the insides of the text's block comments.
pub(super) fn read(name: &str, text: &str, comments: &[Range<usize>]) -> Result<Keys> {
    let after_heading = |comment: &Range<usize>| {
        let rest = text[comment.clone()].trim_start().strip_prefix("keys")?;
        rest.trim_start_matches([' ', '\t']).starts_with('\n').then(|| comment.end - rest.len()..comment.end)
    };
    let mut blocks = comments.iter().filter_map(after_heading);
    let block = blocks.next().unwrap_or_default();
    if let Some(second) = blocks.next() {
        let cause = "a shader has only one comment of keys".to_owned();
        return Err(Fault { span: second.start - "keys".len()..second.start, cause });
    }
    with_declarations(text, block, |fields| {
        if let Some(surplus) = fields.get(MOST_KEYS) {
            return Err(surplus.error(format_args!("the shader is over the limit of {MOST_KEYS} keys")));
        }
        let (keys, defaults): (Vec<_>, _) = fields.into_iter().map(read_key).collect::<Result<(_, _)>>()?;
        let table = TableType { name: name.to_owned(), ..TableType::new(&format!("{name} shader"), keys) };
        Ok(Keys { table, defaults })
    })
}

/// A table that describes the key, or just its default.
fn read_key(field: Field<'_>) -> Result<(Key, ShaderValue)> {
    check_name(field)?;
    let table = field.is_table().then(|| Field { ty: &SHADER_KEY, ..field }.table()).transpose()?;
    let given = |name| table.and_then(|table| table.field(name));
    let default = if table.is_some() { given("default") } else { Some(field) };
    let declared = given("type").map_or_else(|| infer(default, field), |name| name.choice(&SHADER_KEY_TYPES))?;
    let range = read_range(declared, given("min"), given("max"))?;

    let zero = 0.0_f64.clamp(range.min, range.max);
    let (ty, otherwise) = match declared {
        ShaderKeyType::Number => (range.into(), Value::Float(zero)),
        ShaderKeyType::Integer => {
            let [min, max, zero] = [range.min.ceil(), range.max.floor(), zero].map(|end| i64::from(end as i32));
            (Type::Integer { min, max }, Value::Integer(zero.max(min).min(max)))
        }
        ShaderKeyType::Boolean => (Type::Flag, Value::Bool(false)),
        ShaderKeyType::Color => (Type::Color, "#ffffff".into()),
        ShaderKeyType::Vector => (vector(), Value::List(vec![Value::Integer(0); 3])),
        ShaderKeyType::Texture => return read_texture_key(field, default, given("help")),
    };
    let mut key = key(field.key, ty, &read_help(given("help"))?);
    let value = match default {
        Some(default) => read_value(Field { ty: &key.ty, ..default })?,
        None => read_value(keys::Field { node: ValueNode::Value(&otherwise), key: field.key, ty: &key.ty })
            .map_err(|cause| field.error(cause))?,
    };
    key.fallback = Fallback::Default(default.map_or(otherwise, as_written));
    Ok((key, value))
}

/// It is white unless a material gives it a picture.
fn read_texture_key(
    field: Field<'_>,
    default: Option<Field<'_>>,
    help: Option<Field<'_>>,
) -> Result<(Key, ShaderValue)> {
    if let Some(default) = default {
        return Err(default.error("a texture has no default: it is white until a material gives one"));
    }
    let usual = MATERIAL.declared("texture").expect("a material has a texture");
    let key = Key { examples: usual.examples.clone(), ..key(field.key, usual.ty.clone(), &read_help(help)?) };
    Ok((key, Texture::new(Picture::new(1, 1, vec![[255; 4]])).into()))
}

fn check_name(field: Field<'_>) -> Result<()> {
    let name = field.key;
    let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    let fault = if !is_word {
        "is not a name: that is a letter, and then letters, digits and `_`"
    } else if naga::keywords::wgsl::RESERVED.contains(&name) {
        "is a word that WGSL reserves"
    } else if MATERIAL.declared(name).is_some() {
        "is a key of every material already"
    } else {
        return Ok(());
    };
    Err(field.error(format_args!("{} {fault}", quoted(name))))
}

fn infer(default: Option<Field<'_>>, declaration: Field<'_>) -> Result<ShaderKeyType> {
    Ok(match default {
        Some(default) if default.node.as_flag().is_some() => ShaderKeyType::Boolean,
        Some(default) if default.node.as_f64().is_some() => ShaderKeyType::Number,
        Some(default) if default.is_text() => ShaderKeyType::Color,
        Some(default) if default.is_list() => ShaderKeyType::Vector,
        _ => return Err(declaration.error(format_args!("{} needs a `type`", quoted(declaration.key)))),
    })
}

fn read_range(declared: ShaderKeyType, min: Option<Field<'_>>, max: Option<Field<'_>>) -> Result<Interval> {
    if let Some(limit) = min.or(max).filter(|_| ![ShaderKeyType::Number, ShaderKeyType::Integer].contains(&declared)) {
        return Err(limit.error(format_args!("only a number has a {}", quoted(limit.key))));
    }
    let least = min.map_or(Ok(Interval::ANY.min), Field::read)?;
    let most = max.map_or(Ok(Interval::ANY.max), Field::read)?;
    match max {
        Some(max) if most < least => Err(max.expected("no less than `min`")),
        _ => Ok(Interval::closed(least, most.max(least))),
    }
}

fn read_help(field: Option<Field<'_>>) -> Result<String> {
    Ok(printable(field.map(Field::text).transpose()?.unwrap_or_default().trim_end_matches('.')))
}

/// The value of any key but a texture.
pub(in crate::formats) fn read_value<'a, N: Node<'a>>(
    field: keys::Field<'a, N>,
) -> std::result::Result<ShaderValue, N::Error> {
    match field.ty {
        Type::Number(_) => field.read::<f32>().map(Into::into),
        Type::Integer { .. } => field.read::<i32>().map(Into::into),
        Type::Flag => field.read::<bool>().map(Into::into),
        Type::Color => field.read::<Color>().map(Into::into),
        _ => field.read::<Vec3>().map(Into::into),
    }
}

/// A default that has been found to be of its key's type.
fn as_written(field: Field<'_>) -> Value {
    let (node, list) = (field.node, || Value::List(field.items().into_iter().flatten().map(as_written).collect()));
    let number = || node.as_integer().map(Value::Integer).or(node.as_f64().map(Value::Float));
    node.as_flag().map(Value::Bool).or(node.as_text().map(Value::from)).or_else(number).unwrap_or_else(list)
}
