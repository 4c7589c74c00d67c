//! TOML values that know where they are in their file, so that every fault gets a caret.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;

use glam::{DVec3, IVec2, Vec2, Vec3};
use toml::de::{DeTable, DeValue};

use crate::formats::LoadError;
use crate::formats::error::quoted;
use crate::formats::source::{Slips, Source};
use crate::scene::Color;

pub(in crate::formats) type Result<T> = std::result::Result<T, LoadError>;

/// The largest number that a level may hold. Its square is still finite.
pub(super) const LARGEST: f32 = 1e18;

/// What other programs call some of our keys.
const SYNONYMS: [(&str, &str); 12] = [
    ("ball", "sphere"),
    ("brightness", "intensity"),
    ("center", "at"),
    ("cube", "box"),
    ("direction", "toward"),
    ("path", "file"),
    ("pos", "at"),
    ("position", "at"),
    ("position", "eye"),
    ("scale", "size"),
    ("target", "look_at"),
    ("texture", "material"),
];

/// What is asked for by some names that are not keys, though it is not quite the same thing.
const RELATED: [(&str, &str); 3] = [("image", "sprite"), ("label", "sprite"), ("text", "sprite")];
/// The most names that a message lists. No table has more keys, but a level may define any number of things.
const MOST_LISTED: usize = 60;

/// "did you mean ...?" where one of `valid` is close to `word`; else the nearest, and then the rest in order.
pub(super) fn suggestion<'a>(word: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.chars().take(60).collect::<String>().to_lowercase();
    let likeness = |name: &str| match (word.as_str(), name) {
        pair if SYNONYMS.contains(&pair) => 1.0,
        pair if RELATED.contains(&pair) => 0.79,
        _ => strsim::jaro_winkler(&word, &name.to_lowercase()),
    };
    let mut names: Vec<_> = valid.into_iter().collect();
    let Some(nearest) = names.iter().copied().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) else {
        return "none is defined".to_owned();
    };
    if likeness(nearest) >= 0.8 {
        return format!("did you mean {}?", quoted(nearest));
    }
    names.sort_by_key(|&name| (name != nearest, name));
    let listed = names.iter().take(MOST_LISTED).map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MOST_LISTED) {
        0 => format!("expected one of {listed}"),
        rest => format!("expected one of {listed} and {rest} more"),
    }
}

#[derive(Clone)]
pub(in crate::formats) struct Field<'a> {
    pub source: Source<'a>,
    /// The key that the value, or the list that it is in, stands under.
    pub key: &'a str,
    pub value: &'a DeValue<'a>,
    pub span: Range<usize>,
    /// The colours of the whole file that have an alpha which nothing uses.
    pub idle_alphas: &'a RefCell<Slips>,
}

impl<'a> Field<'a> {
    /// It takes a pass through the file to find the line, so never make one only to throw it away.
    pub fn error(&self, cause: impl Display) -> LoadError {
        self.source.error_at(self.span.clone(), cause)
    }

    pub fn expected(&self, what: &str) -> LoadError {
        self.error(format_args!("{} should be {what}", quoted(self.key)))
    }

    pub fn flag(self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn integer(&self) -> Result<i64> {
        let integer =
            self.value.as_integer().and_then(|integer| i64::from_str_radix(integer.as_str(), integer.radix()).ok());
        integer.ok_or_else(|| self.expected("a whole number"))
    }

    pub fn integer_in(self, least: i32, most: i32) -> Result<i32> {
        let within = self.integer().ok().filter(|integer| (least.into()..=most.into()).contains(integer));
        within
            .map(|integer| integer as i32)
            .ok_or_else(|| self.expected(&format!("a whole number from {least} to {most}")))
    }

    pub fn count(self, least: u32, most: u32) -> Result<u32> {
        self.integer_in(least as i32, most as i32).map(|count| count as u32)
    }

    /// Two whole numbers, across and down.
    pub fn pixels(self, least: i32, most: i32) -> Result<IVec2> {
        let numbers =
            self.list().and_then(|items| items.into_iter().map(|item| item.integer_in(least, most)).collect());
        let pair = numbers.ok().and_then(|numbers: Vec<_>| <[_; 2]>::try_from(numbers).ok());
        pair.map(IVec2::from).ok_or_else(|| self.expected(&format!("two whole numbers, each from {least} to {most}")))
    }

    /// The entry that this text names. `kind` says what they are.
    pub fn lookup<'m, T>(&self, kind: &str, entries: &'m BTreeMap<impl Borrow<str> + Ord, T>) -> Result<&'m T> {
        let name = self.text()?;
        let advice = || suggestion(name, entries.keys().map(Borrow::borrow));
        entries.get(name).ok_or_else(|| self.error(format_args!("unknown {kind} {}; {}", quoted(name), advice())))
    }

    pub fn number(self) -> Result<f32> {
        let number = match self.value {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.integer().ok().map(|integer| integer as f32),
        };
        match number {
            Some(number) if number.abs() <= LARGEST => Ok(number),
            Some(_) => Err(self.expected("a number between -1e18 and 1e18")),
            None => Err(self.expected("a number")),
        }
    }

    /// The number with all the digits that the file gives it.
    pub fn exact(&self) -> Result<f64> {
        self.clone().number()?;
        match self.value {
            DeValue::Float(float) => float.as_str().parse().map_err(|_| self.expected("a number")),
            _ => self.integer().map(|integer| integer as f64),
        }
    }

    pub fn exact_vector(&self) -> Result<DVec3> {
        self.clone().vector()?;
        self.list()?.iter().map(Self::exact).collect::<Result<Vec<_>>>().map(|numbers| DVec3::from_slice(&numbers))
    }

    /// A number that passes `test`, which `what` describes.
    pub fn number_that(self, what: &str, test: impl Fn(f32) -> bool) -> Result<f32> {
        Some(self.clone().number()?).filter(|&number| test(number)).ok_or_else(|| self.expected(what))
    }

    pub fn positive(self) -> Result<f32> {
        self.number_that("more than 0", |number| number > 0.0)
    }

    pub fn not_negative(self) -> Result<f32> {
        self.number_that("0 or more", |number| number >= 0.0)
    }

    pub fn share(self) -> Result<f32> {
        self.number_that("from 0 to 1", |number| (0.0..=1.0).contains(&number))
    }

    pub fn list(&self) -> Result<Vec<Self>> {
        let items = self.value.as_array().ok_or_else(|| self.expected("a list in square brackets"))?;
        Ok(items.iter().map(|item| Self { value: item.get_ref(), span: item.span(), ..self.clone() }).collect())
    }

    fn numbers<const N: usize>(&self, what: &str, read: fn(Self) -> Result<f32>) -> Result<[f32; N]> {
        let numbers =
            self.list().map_err(|_| self.expected(what))?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        numbers.try_into().map_err(|_| self.expected(what))
    }

    pub fn vector(self) -> Result<Vec3> {
        self.numbers("three numbers, such as [0, 1, 0]", Self::number).map(Vec3::from)
    }

    pub fn direction(self) -> Result<Vec3> {
        self.clone().vector()?.try_normalize().ok_or_else(|| self.expected("a direction, not all zeros"))
    }

    pub fn pair(self) -> Result<Vec2> {
        self.numbers("two numbers, such as [0, 1]", Self::number).map(Vec2::from)
    }

    /// A number for each of `N` axes, or one for them all.
    pub fn per_axis<const N: usize>(self, read: fn(Self) -> Result<f32>) -> Result<[f32; N]> {
        if self.value.is_array() || self.value.is_str() {
            self.numbers(&format!("one number, or a list of {N}"), read)
        } else {
            Ok([read(self)?; N])
        }
    }

    /// The bytes of `"#rgb"`, `"#rgba"`, `"#rrggbb"` or `"#rrggbbaa"`.
    pub fn rgba(&self) -> Result<[u8; 4]> {
        let digits = self.value.as_str().and_then(|text| text.strip_prefix('#')).unwrap_or_default();
        let digits: Option<Vec<_>> =
            digits.chars().take(9).map(|digit| digit.to_digit(16).map(|digit| digit as u8)).collect();
        match digits.as_deref() {
            Some(&[red, green, blue]) => Ok([red * 17, green * 17, blue * 17, 255]),
            Some(&[red, green, blue, alpha]) => Ok([red, green, blue, alpha].map(|digit| digit * 17)),
            Some(digits) if matches!(digits.len(), 6 | 8) => {
                Ok(std::array::from_fn(|i| digits.get(2 * i..2 * i + 2).map_or(255, |pair| pair[0] << 4 | pair[1])))
            }
            _ => Err(self.expected("a colour, such as \"#ff8800\"")),
        }
    }

    /// sRGB, in hexadecimal or as three numbers; and its alpha.
    pub fn color_and_alpha(&self) -> Result<(Color, f32)> {
        let [red, green, blue, alpha] = match self.value {
            DeValue::Array(_) => {
                self.numbers("three numbers from 0 to 1", Self::share).map(|[r, g, b]| [r, g, b, 1.0])?
            }
            _ => self.rgba()?.map(|byte| f32::from(byte) / 255.0),
        };
        Ok((Color::srgb(red, green, blue), alpha))
    }

    /// For a colour that is always opaque. Released levels may give it an alpha, so that is only a warning.
    pub fn color(self) -> Result<Color> {
        let (color, alpha) = self.color_and_alpha()?;
        if alpha < 1.0 {
            let cause = format_args!("{} cannot have an alpha here", quoted(self.key));
            self.idle_alphas.borrow_mut().add(&self.source.text[self.span.clone()], cause);
        }
        Ok(color)
    }

    pub fn choice<T: Copy>(self, options: &[(&str, T)]) -> Result<T> {
        let names = || options.iter().map(|option| quoted(option.0)).collect::<Vec<_>>().join(", ");
        let word = self.value.as_str().ok_or_else(|| self.expected(&format!("one of {}, in quotes", names())))?;
        let unknown = || {
            self.error(format_args!(
                "unknown {} {}; {}",
                self.key,
                quoted(word),
                suggestion(word, options.iter().map(|option| option.0))
            ))
        };
        options.iter().find(|option| option.0 == word).map(|option| option.1).ok_or_else(unknown)
    }

    /// A table with keys of the user's choosing.
    pub fn open_table(&self) -> Result<Table<'a>> {
        let what =
            if self.value.is_array() { format!("one table: write [{}]", self.key) } else { "a table".to_owned() };
        Ok(Table { entries: self.value.as_table().ok_or_else(|| self.expected(&what))?, whole: self.clone() })
    }

    /// A table that has no keys but those `valid`.
    pub fn table(&self, valid: &[&str]) -> Result<Table<'a>> {
        self.table_of("key", valid)
    }

    /// As [`Self::table`], where `kind` says what the keys are.
    pub fn table_of(&self, kind: &str, valid: &[&str]) -> Result<Table<'a>> {
        if !self.value.is_table() && !self.value.is_array() {
            return Err(self.expected(&format!("a table, such as `{{ {} = ... }}`", valid[0])));
        }
        let table = self.open_table()?;
        let unknown = table
            .entries
            .keys()
            .filter(|key| !valid.contains(&key.get_ref().as_ref()))
            .min_by_key(|key| key.span().start);
        let Some(key) = unknown else { return Ok(table) };
        let name = key.get_ref().as_ref();
        let advice = if super::SETTINGS.contains(&name) {
            "it belongs above the first table".to_owned()
        } else {
            suggestion(name, valid.iter().copied())
        };
        let cause = format_args!("unknown {kind} {}; {advice}", quoted(name));
        Err(self.source.error_at(key.span(), cause))
    }
}

pub(in crate::formats) struct Table<'a> {
    pub whole: Field<'a>,
    entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    pub fn fields(&self) -> impl Iterator<Item = Field<'a>> + use<'a> {
        let Field { source, idle_alphas, .. } = self.whole;
        self.entries.iter().map(move |(key, value)| Field {
            source,
            key: key.get_ref(),
            value: value.get_ref(),
            span: value.span(),
            idle_alphas,
        })
    }

    /// The entries of the table under `key`, which are of the user's naming, in the order of the file.
    pub fn named(&self, key: &str) -> Result<Vec<Field<'a>>> {
        let mut fields: Vec<_> = self.get(key, |field| field.open_table())?.iter().flat_map(Table::fields).collect();
        fields.sort_by_key(|field| field.span.start);
        Ok(fields)
    }

    pub fn field(&self, key: &str) -> Option<Field<'a>> {
        self.fields().find(|field| field.key == key)
    }

    pub fn get<T>(&self, key: &str, read: impl FnOnce(Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.field(key).map(read).transpose()
    }

    pub fn require<T>(&self, key: &str, read: impl FnOnce(Field<'a>) -> Result<T>) -> Result<T> {
        self.get(key, read)?.ok_or_else(|| self.lacks(key))
    }

    /// For what the table places.
    pub fn id(&self) -> u32 {
        self.whole.span.start as u32
    }

    pub fn lacks(&self, key: &str) -> LoadError {
        self.whole.error(format_args!("{} needs `{key}`", quoted(self.whole.key)))
    }

    /// The tables of several kinds, in the order of the file.
    pub fn each_of(&self, kinds: &[&str]) -> Result<Vec<Field<'a>>> {
        let mut fields = kinds.iter().map(|kind| self.each(kind)).collect::<Result<Vec<_>>>()?.concat();
        fields.sort_by_key(|field| field.span.start);
        Ok(fields)
    }

    /// The tables written `[[key]]`. A lone `[key]` counts as one.
    pub fn each(&self, key: &str) -> Result<Vec<Field<'a>>> {
        let tables = self.get(key, |field| if field.value.is_table() { Ok(vec![field]) } else { field.list() })?;
        Ok(tables.unwrap_or_default())
    }
}
