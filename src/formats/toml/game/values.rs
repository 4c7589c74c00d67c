//! Values as scripts get them: checked against their types, and with the defaults filled in.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::context::{Context, Referent};
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::entities::value as as_written;
use crate::formats::toml_writer as writer;
use crate::level::keys::{Node, quoted, suggestion};
use crate::level::schema::game::actions;
use crate::level::schema::{Fallback, Key, TableType, Type};
use crate::level::{Up, Value};

impl Context<'_, '_> {
    /// A list of tables, even where the field is a lone one.
    pub fn actions(&mut self, field: Field<'_>) -> Result<Value> {
        self.value(Field { ty: &actions(), ..field })
    }

    /// Two or three numbers, in the world's axes. Two are a place on the canvas, or else on the ground.
    pub fn point(&self, field: Field<'_>) -> Result<Vec3> {
        let (field, is_flat) = (Field::untyped(field.node, field.key), self.level.background.is_some());
        match field.item_count() {
            Some(2 | 3) => {}
            _ if is_flat => return Err(field.expected("two numbers, such as [0, 1]")),
            _ => return Err(field.expected("three numbers, such as [0, 1, 0]")),
        }
        Ok(match (field.item_count(), is_flat) {
            (Some(2), true) => field.read::<Vec2>()?.extend(0.0),
            (_, true) => field.read::<Vec3>()?.with_z(0.0),
            (Some(2), false) => on_ground(field.read()?, self.level.up()),
            _ => self.level.up().to_world(field.read()?),
        })
    }

    /// Any value, by its type in the schema.
    pub fn value(&mut self, field: Field<'_>) -> Result<Value> {
        let alternatives = field.ty.alternatives();
        let ty = alternatives.iter().find(|ty| has_shape_of(field, ty)).unwrap_or(&alternatives[0]);
        let value = self.value_of_one_type(Field { ty, ..field })?;
        // One that stands for a list reaches a script as a list.
        let is_lone = field.ty.item(true).is_some() && !matches!(ty, Type::List { .. });
        Ok(if is_lone { Value::List(vec![value]) } else { value })
    }

    fn value_of_one_type(&mut self, field: Field<'_>) -> Result<Value> {
        Ok(match field.ty {
            Type::Flag => Value::Bool(field.read()?),
            Type::Number(_) => Value::Float(field.read::<f32>().and(field.read())?),
            Type::Integer { .. } => Value::Integer(field.read()?),
            Type::Text => field.text()?.into(),
            Type::Choice(words) => field.choice(&Vec::from_iter(words.iter().map(|word| (&**word, &**word))))?.into(),
            Type::Expression => self.expression(field)?.into(),
            Type::Template => self.template(field)?.into(),
            Type::Point => self.point(field)?.into(),
            Type::Name("sounds") => self.sound(field)?.into(),
            Type::Name(table) => self.refer(Referent::Entry(table), field.text()?, field).into(),
            Type::Target => self.refer(Referent::Target, field.text()?, field).into(),
            Type::Exit => {
                let name = self.assets.name_in_level(field, field.text()?);
                self.refer(Referent::Level, &name, field).into()
            }
            Type::List { .. } => {
                Value::List(field.list()?.into_iter().map(|item| self.value(item)).collect::<Result<_>>()?)
            }
            Type::Table(ty) => {
                let table = variant_of(field, ty)?;
                let given = self.given_keys(table)?;
                Value::Table(self.with_defaults(given, table.ty.unwrap_or(ty), field)?)
            }
            _ => as_written(field)?,
        })
    }

    /// The values of the keys that a table has.
    pub fn given_keys(&mut self, table: Table<'_>) -> Result<BTreeMap<String, Value>> {
        for set in table.ty.iter().flat_map(|ty| &ty.exclusive) {
            if let Some(second) = set.iter().filter_map(|key| table.field(key)).nth(1) {
                let keys: Vec<_> = set.iter().map(|key| quoted(key)).collect();
                return Err(second.error(format_args!("give {}, not both", keys.join(" or "))));
            }
        }
        table.fields().map(|field| Ok((field.key.to_owned(), self.value(field)?))).collect()
    }

    /// Adds the defaults of `ty`. If a key that it requires is missing, the fault is with `whole`.
    pub fn with_defaults(
        &self,
        mut keys: BTreeMap<String, Value>,
        ty: &TableType,
        whole: Field<'_>,
    ) -> Result<BTreeMap<String, Value>> {
        for key in &ty.keys {
            if keys.contains_key(&key.name) {
                continue;
            }
            if key.fallback == Fallback::Required {
                return Err(whole.node.missing_key(&ty.name, &key.name));
            }
            keys.extend(default_of(key).map(|value| (key.name.clone(), value)));
        }
        Ok(keys)
    }
}

/// In the form that the same value has when a level gives it.
fn default_of(key: &Key) -> Option<Value> {
    Some(match (key.default_value()?, &key.ty) {
        (default @ Value::Text(_), _) => default.clone(),
        (default, Type::Expression) => writer::value(default).into(),
        (&Value::Integer(number), Type::Number(_)) => Value::Float(number as f64),
        (default, _) => default.clone(),
    })
}

fn on_ground(place: Vec2, up: Up) -> Vec3 {
    if up == Up::Y { Vec3::new(place.x, 0.0, place.y) } else { up.to_world(place.extend(0.0)) }
}

/// Whether a field looks like one of the types that it may have.
fn has_shape_of(field: Field<'_>, ty: &Type) -> bool {
    let first_item = || field.node.items().and_then(|mut items| items.next());
    match ty {
        Type::Any => true,
        Type::Flag => field.node.as_flag().is_some(),
        Type::Number(_) | Type::Integer { .. } => field.node.as_f64().is_some(),
        Type::Expression => !field.is_list() && !field.is_table(),
        Type::Point => first_item().is_some_and(|first| first.as_f64().is_some()),
        Type::List { .. } => field.is_list(),
        Type::Table(_) => field.is_table(),
        _ => field.is_text(),
    }
}

/// A table with only the keys of its type, or of the variant that its tag names.
fn variant_of<'a>(field: Field<'a>, ty: &'a TableType) -> Result<Table<'a>> {
    let Some(tag) = &ty.tag else { return field.table() };
    if !field.is_table() {
        return Err(field.expected(format_args!("a list of tables, such as `[{{ {tag} = ... }}]`")));
    }
    let table = field.unchecked_table()?;
    let name = table.field(tag).ok_or_else(|| field.error(format_args!("an action needs `{tag}`")))?;
    let Some(variant) = ty.variant(name.text()?) else {
        let advice = suggestion(name.text()?, ty.variants.iter().map(|variant| variant.name.as_str()));
        return Err(name.error(format_args!("unknown action {}; {advice}", quoted(name.text()?))));
    };
    if variant.name == "move" && table.any_of(&["to", "by"]).is_none() {
        return Err(field.error("`move` needs `to` or `by`"));
    }
    table.checked_as(variant)
}
