//! The keys that a script declares, as TOML in a comment. Reading them runs nothing.
//!
//! ```lua
//! -- Drifts toward the player.
//! --[[ keys
//! speed = { default = 2, min = 0, help = "In a second" }
//! ]]
//! ```

use std::fmt::Display;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Behaviour, SourceFile, stock};
use crate::level::Value;
use crate::level::keys::{self, Node, printable, quoted, suggestion};
use crate::level::schema::game::{self, DECLARATION, DECLARED_TYPES, DeclaredType};
use crate::level::schema::{Fallback, Interval, Key, TableType, Type, either, key, list};

/// Some bytes of a script or a shader, and what is wrong with them.
#[derive(Debug)]
pub(crate) struct Fault {
    pub span: Range<usize>,
    pub cause: String,
}

type Result<T> = std::result::Result<T, Fault>;
type Field<'a> = keys::Field<'a, DeclaredItem<'a>>;
type Table<'a> = keys::Table<'a, DeclaredItem<'a>>;

/// In the order of their names.
pub(crate) static STOCK_BEHAVIOURS: LazyLock<Vec<Arc<Behaviour>>> = LazyLock::new(|| {
    let read = |&(name, text): &(&str, &str)| {
        let source = SourceFile { path: format!("behaviours/{name}.luau").into(), text: text.to_owned() };
        Arc::new(declared_by(name, source.into()).unwrap_or_else(|fault| panic!("the stock `{name}`: {fault:?}")))
    };
    let mut all: Vec<_> = stock::SCRIPTS.iter().map(read).collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all
});

/// The behaviour that a script defines.
pub(crate) fn declared_by(name: &str, source: Arc<SourceFile>) -> Result<Behaviour> {
    let block = find_block(&source.text)?.unwrap_or_default();
    let (is_solid, keys) = with_declarations(&source.text, block, |fields| {
        let is_solid = fields.iter().find(|field| field.key == "solid").map_or(Ok(false), |field| field.read())?;
        let fields = fields.into_iter().filter(|field| field.key != "solid");
        Ok((is_solid, read_keys(name, &format!("{name} behaviour"), fields)?))
    })?;
    Ok(Behaviour { name: name.to_owned(), help: first_comment(&source.text), source, keys, is_solid })
}

/// Parses the TOML in a `block` of a text, and hands over its entries in the order that they are written.
pub(crate) fn with_declarations<T>(
    text: &str,
    block: Range<usize>,
    read: impl FnOnce(Vec<Field<'_>>) -> Result<T>,
) -> Result<T> {
    // Spaces stand for all that comes before, so that a span is one of the text's.
    let toml = " ".repeat(block.start) + &text[block];
    let parsed = DeTable::parse(&toml)
        .map_err(|error| Fault { span: error.span().unwrap_or_default(), cause: error.message().to_owned() })?;
    let root = Spanned::new(0..0, DeValue::Table(parsed.into_inner()));
    let mut fields: Vec<_> = Field::untyped(DeclaredItem(&root), "keys").unchecked_table()?.fields().collect();
    fields.sort_by_key(|field| field.node.0.span().start);
    read(fields)
}

/// What is between `--[[ keys` at the start of a line and the bracket that closes it.
fn find_block(text: &str) -> Result<Option<Range<usize>>> {
    let opens = |(start, _): (usize, &str)| {
        let rest = text[start + 3..].trim_start_matches('=');
        let level = text.len() - rest.len() - start - 3;
        let rest = rest.strip_prefix('[')?.trim_start_matches([' ', '\t']).strip_prefix("keys")?;
        let is_first = text[..start].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|end| end == '\n');
        (is_first && rest.starts_with(char::is_whitespace)).then_some((start..text.len() - rest.len(), level))
    };
    let Some((opening, level)) = text.match_indices("--[").find_map(opens) else { return Ok(None) };
    let closing = format!("]{}]", "=".repeat(level));
    let Some(length) = text[opening.end..].find(&closing) else {
        return Err(Fault { span: opening, cause: format!("this comment has no `{closing}` to end it") });
    };
    let (end, block) = (opening.end + length, &text[opening.end..][..length]);
    if level == 0 && block.matches('[').count() > block.matches(']').count() && DeTable::parse(block).is_err() {
        let cause = "`]]` ends the comment here: write `] ]`, or use `--[=[ keys` and `]=]`".to_owned();
        return Err(Fault { span: end..end + 2, cause });
    }
    Ok(Some(opening.end..end))
}

/// Luau's own `--!` lines are not comments to a reader.
fn first_comment(text: &str) -> String {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("--!"));
    let comment = lines.next().and_then(|line| line.strip_prefix("--")).filter(|rest| !rest.starts_with('['));
    printable(comment.unwrap_or_default().trim_start_matches('-').trim())
}

/// `section` is what the manual calls the table.
fn read_keys<'a>(name: &str, section: &str, fields: impl Iterator<Item = Field<'a>>) -> Result<TableType> {
    let mut fields: Vec<_> = fields.collect();
    fields.sort_by_key(|field| field.node.0.span().start);
    let keys = fields.into_iter().map(|field| read_key(field, section)).collect::<Result<Vec<_>>>()?;
    Ok(TableType { name: name.to_owned(), ..TableType::new(section, keys) })
}

fn read_key(field: Field<'_>, section: &str) -> Result<Key> {
    if !game::is_identifier(field.key) {
        return Err(field.error(format_args!("no script could say {}: {}", quoted(field.key), game::IDENTIFIER_RULE)));
    }
    let table = field.is_table().then(|| Field { ty: &DECLARATION, ..field }.table()).transpose()?;
    let given = |name| table.and_then(|table| table.field(name));
    let default = if table.is_some() { given("default") } else { Some(field) };
    let says_list = given("list").map(Field::read).transpose()?;
    let is_list =
        says_list.unwrap_or(given("type").is_none() && default.is_some_and(|it| it.is_list() && !is_point(it)));
    let sample = if is_list { default.and_then(|default| default.one_or_many().ok()?.pop()) } else { default };

    let item = match (given("fields"), given("one_of"), given("type")) {
        (Some(_), Some(surplus), _) | (Some(_), _, Some(surplus)) => {
            return Err(surplus.error(format_args!("give `fields` or {}, not both", quoted(surplus.key))));
        }
        (Some(fields), ..) => {
            read_keys(field.key, &format!("{section}'s {}", field.key), fields.unchecked_table()?.fields())?.into()
        }
        (_, Some(words), _) => read_choice(words)?,
        (.., Some(names)) if names.item_count() == Some(0) => return Err(names.expected("at least one type")),
        (.., Some(names)) => {
            let types = names.one_or_many()?.into_iter().map(|name| type_of(name.choice(&DECLARED_TYPES)?, table));
            either(types.collect::<Result<Vec<_>>>()?)
        }
        _ => type_of(infer(sample, field)?, table)?,
    };
    let is_number = item.interval().is_some();
    if let Some(limit) = given("min").or(given("max")).filter(|_| !is_number) {
        return Err(limit.error(format_args!("only a number has a {}", quoted(limit.key))));
    }

    let help = given("help").map(Field::text).transpose()?.unwrap_or_default();
    let example = example_of(&item, is_list);
    let is_ambiguous = item.item(false).is_some() || matches!(item.alternatives(), [Type::Any]);
    let ty = match (is_list, is_ambiguous) {
        (false, _) => item.clone(),
        (true, false) => either([item.clone(), list(item.clone())]),
        (true, true) => list(item.clone()),
    };
    let mut key = key(field.key, if let [only] = ty.alternatives() { only.clone() } else { ty }, &printable(help));
    key.fallback = match (default, given("required").map(Field::read).transpose()?.unwrap_or(false)) {
        (Some(default), true) => return Err(default.error("a key that is `required` has no `default`")),
        (Some(default), _) if is_list => {
            let items = if is_point(default) && !is_number { vec![default] } else { default.one_or_many()? };
            Fallback::Default(Value::List(items.into_iter().map(|it| read_default(it, &item)).collect::<Result<_>>()?))
        }
        (Some(default), _) => Fallback::Default(read_default(default, &item)?),
        (None, true) => Fallback::Required,
        (None, false) => Fallback::Absent,
    };
    key.examples.extend(example.filter(|_| default.is_none()));
    Ok(key)
}

fn is_point(field: Field<'_>) -> bool {
    field.items().is_some_and(|mut items| matches!(items.len(), 2 | 3) && items.all(|it| it.node.as_f64().is_some()))
}

fn infer(default: Option<Field<'_>>, declaration: Field<'_>) -> Result<DeclaredType> {
    Ok(match default {
        Some(default) if default.node.as_flag().is_some() => DeclaredType::Boolean,
        Some(default) if default.node.as_f64().is_some() => DeclaredType::Number,
        Some(default) if default.is_text() => DeclaredType::Text,
        Some(default) if is_point(default) => DeclaredType::Vector,
        _ => return Err(declaration.error(format_args!("{} needs a `type`", quoted(declaration.key)))),
    })
}

fn read_choice(field: Field<'_>) -> Result<Type> {
    let words = field.list()?.into_iter().map(|word| word.text().map(printable)).collect::<Result<Vec<_>>>()?;
    if words.is_empty() { Err(field.expected("at least one word")) } else { Ok(Type::Choice(words)) }
}

fn type_of(declared: DeclaredType, declaration: Option<Table<'_>>) -> Result<Type> {
    let limit = |name| declaration.and_then(|table| table.field(name));
    Ok(match declared {
        DeclaredType::Number => {
            let min = limit("min").map_or(Ok(Interval::ANY.min), Field::read)?;
            let max = limit("max").map_or(Ok(Interval::ANY.max), Field::read)?;
            if let Some(max) = limit("max").filter(|_| max < min) {
                return Err(max.expected("no less than `min`"));
            }
            Interval::closed(min, max).into()
        }
        DeclaredType::Boolean => Type::Flag,
        DeclaredType::Text => Type::Text,
        DeclaredType::Template => game::template(),
        DeclaredType::Expression => game::expression(),
        DeclaredType::Vector => Type::Point,
        DeclaredType::Variable => game::variable(),
        DeclaredType::Sound => game::sound(),
        DeclaredType::Kind => game::kind(),
        DeclaredType::Name => Type::Target,
        DeclaredType::Curve => Type::Name("curve"),
        DeclaredType::Actions => game::actions(),
        DeclaredType::Any => Type::Any,
    })
}

/// A default is of no level, so it is taken as it is written: a vector is in the world's axes already.
fn read_default(field: Field<'_>, ty: &Type) -> Result<Value> {
    let read_as = |ty| {
        let field = Field { ty, ..field };
        Ok(match ty {
            Type::Flag => Value::Bool(field.read()?),
            Type::Number(_) => Value::Float(field.read::<f32>().and(field.read())?),
            Type::Choice(words) => field.choice(&Vec::from_iter(words.iter().map(|word| (&**word, &**word))))?.into(),
            Type::Point if is_point(field) => {
                let numbers = field.list()?.into_iter().map(|number| number.read().map(Value::Float));
                Value::List(numbers.chain([Ok(Value::Float(0.0))]).take(3).collect::<Result<_>>()?)
            }
            Type::Point => return Err(field.expected("two or three numbers")),
            Type::Expression if !field.is_text() && !field.is_list() && !field.is_table() => plain(field)?,
            Type::Any => plain(field)?,
            Type::List { .. } if field.item_count() == Some(0) => Value::List(Vec::new()),
            Type::List { .. } | Type::Table(_) => {
                return Err(field.error("actions and tables have no default but `[]`"));
            }
            _ => field.text()?.into(),
        })
    };
    ty.alternatives()
        .iter()
        .map(read_as)
        .reduce(|first, next| first.or_else(|fault| next.or(Err(fault))))
        .expect("a type")
}

fn plain(field: Field<'_>) -> Result<Value> {
    if let Some(entries) = field.node.entries() {
        let entries = entries.map(|(key, node)| Ok((key.to_owned(), plain(Field::untyped(node, key))?)));
        return entries.collect::<Result<_>>().map(Value::Table);
    }
    Ok(match (field.node.as_flag(), field.node.as_text(), field.items()) {
        (Some(flag), ..) => flag.into(),
        (_, Some(text), _) => text.into(),
        (.., Some(items)) => Value::List(items.map(plain).collect::<Result<_>>()?),
        _ => Value::Float(field.read()?),
    })
}

/// A value for the editor to start from, as TOML.
fn example_of(ty: &Type, is_list: bool) -> Option<String> {
    let one = match &ty.alternatives()[0] {
        Type::Number(interval) => format!("{:?}", 1.0_f64.clamp(interval.min, interval.max)),
        Type::Flag => "true".to_owned(),
        Type::Choice(_) => return None,
        Type::Expression => r#""true""#.to_owned(),
        Type::Point => "[1, 0, 0]".to_owned(),
        Type::Target => r#""self""#.to_owned(),
        Type::Name(_) => r#""name""#.to_owned(),
        Type::Table(table) if table.tag.is_some() => r#"[{ do = "say", text = "Hello." }]"#.to_owned(),
        Type::Table(table) => table.example(),
        _ => r#""Hello.""#.to_owned(),
    };
    Some(if is_list { format!("[{one}]") } else { one })
}

/// One value of a declaration.
#[derive(Clone, Copy)]
pub(crate) struct DeclaredItem<'a>(&'a Spanned<DeValue<'a>>);

impl<'a> Node<'a> for DeclaredItem<'a> {
    type Error = Fault;

    fn as_flag(self) -> Option<bool> {
        self.0.get_ref().as_bool()
    }

    fn as_integer(self) -> Option<i64> {
        self.0.get_ref().as_integer().and_then(|integer| i64::from_str_radix(integer.as_str(), integer.radix()).ok())
    }

    fn as_f64(self) -> Option<f64> {
        let float = self.0.get_ref().as_float().and_then(|float| float.as_str().parse().ok());
        float.or(self.as_integer().map(|integer| integer as f64))
    }

    fn as_text(self) -> Option<&'a str> {
        self.0.get_ref().as_str()
    }

    fn items(self) -> Option<impl ExactSizeIterator<Item = Self>> {
        Some(self.0.get_ref().as_array()?.iter().map(Self))
    }

    fn entries(self) -> Option<impl Iterator<Item = (&'a str, Self)>> {
        Some(self.0.get_ref().as_table()?.iter().map(|(key, value)| (&**key.get_ref(), Self(value))))
    }

    fn error(self, cause: impl Display) -> Fault {
        Fault { span: self.0.span(), cause: cause.to_string() }
    }

    fn unknown_keys(self, unknown: &[&str], noun: &str, known: &[&str]) -> Fault {
        let mut keys = self.0.get_ref().as_table().into_iter().flat_map(|table| table.keys());
        let span = keys.find(|key| key.get_ref() == unknown[0]).map_or(self.0.span(), Spanned::span);
        let advice = suggestion(unknown[0], known.iter().copied());
        Fault { span, cause: format!("unknown {noun} {}; {advice}", quoted(unknown[0])) }
    }
}
