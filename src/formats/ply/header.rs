//! What a PLY file says that it holds.

use crate::formats::io::error::LoadError;
use crate::formats::io::source::{Source, words};
use crate::level::keys::quoted;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    /// With its bytes.
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

impl Scalar {
    pub fn size(self) -> usize {
        let (Self::Signed(size) | Self::Unsigned(size) | Self::Float(size)) = self;
        size
    }

    fn named(source: Source<'_>, name: &str) -> Result<Self, LoadError> {
        Ok(match name.to_ascii_lowercase().trim_end_matches("_t") {
            "char" | "int8" => Self::Signed(1),
            "uchar" | "uint8" | "byte" => Self::Unsigned(1),
            "short" | "int16" => Self::Signed(2),
            "ushort" | "uint16" => Self::Unsigned(2),
            "int" | "int32" => Self::Signed(4),
            "uint" | "uint32" => Self::Unsigned(4),
            "int64" => Self::Signed(8),
            "uint64" => Self::Unsigned(8),
            "float" | "float32" => Self::Float(4),
            "double" | "float64" => Self::Float(8),
            _ => return Err(source.error(name, format_args!("{} is not a type of number", quoted(name)))),
        })
    }
}

pub(super) struct Property {
    /// In lower case.
    pub name: String,
    pub scalar: Scalar,
    /// For a list, the type of its length.
    pub length: Option<Scalar>,
}

pub(super) struct Element<'a> {
    /// These two are words of the source.
    pub name: &'a str,
    pub written_count: &'a str,
    pub count: usize,
    pub properties: Vec<Property>,
}

impl Element<'_> {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The index of the first of these properties that it has.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.properties.iter().position(|property| property.name == *name))
    }

    /// The list of a face's corners: by its usual names, or else the first list of whole numbers.
    pub fn vertex_indices(&self) -> Option<usize> {
        let holds_indices =
            |property: &Property| property.length.is_some() && !matches!(property.scalar, Scalar::Float(_));
        self.find(&["vertex_indices", "vertex_index"]).or_else(|| self.properties.iter().position(holds_indices))
    }

    /// As [`Self::find`], for the first set of which it has all.
    pub fn find_all<const N: usize>(&self, sets: &[[&str; N]]) -> Option<[usize; N]> {
        let all =
            |set: &[&str; N]| set.iter().map(|name| self.find(&[name])).collect::<Option<Vec<_>>>()?.try_into().ok();
        sets.iter().find_map(all)
    }
}

pub(super) struct Header<'a> {
    pub encoding: Encoding,
    pub elements: Vec<Element<'a>>,
    pub texture_files: Vec<&'a str>,
    /// The text after `end_header`.
    pub rest: &'a str,
}

impl<'a> Header<'a> {
    pub fn parse(source: Source<'a>) -> Result<Self, LoadError> {
        let (mut encoding, mut elements, mut texture_files) = (None, Vec::<Element<'a>>::new(), Vec::new());
        let mut rest = source.text;
        while !rest.is_empty() {
            let line;
            (line, rest) = rest.split_once('\n').unwrap_or((rest, &rest[rest.len()..]));
            let words: Vec<_> = words(line).take(8).collect();
            let keyword = words.first().map(|word| word.to_ascii_lowercase()).unwrap_or_default();
            let is_meant = |known: &&str| keyword.len() < 10 && strsim::osa_distance(known, &keyword) <= 1;
            let keyword = ["format", "element", "property"].into_iter().find(is_meant).unwrap_or(&keyword);
            match (keyword, words.get(1..).unwrap_or_default()) {
                ("format", [name, ..]) => encoding = Some(encoding_named(source, name)?),
                ("element", &[name, written_count, ..]) => {
                    let fault =
                        |_| source.error(written_count, format_args!("{} is not a count", quoted(written_count)));
                    let count = written_count.trim_end_matches(".0").parse().map_err(fault)?;
                    elements.push(Element { name, written_count, count, properties: Vec::new() });
                }
                ("property", &[list, length, scalar, name, ..]) if list.eq_ignore_ascii_case("list") => {
                    add_property(source, &mut elements, Some(length), scalar, name)?
                }
                ("property", &[scalar, name, ..]) => add_property(source, &mut elements, None, scalar, name)?,
                ("format" | "element" | "property", _) => {
                    return Err(source.error(words[0], format_args!("this `{keyword}` is not complete")));
                }
                ("comment", [key, _, ..]) if key.eq_ignore_ascii_case("TextureFile") => {
                    if let Some((_, name)) = line.split_once(key) {
                        texture_files.push(name.trim());
                    }
                }
                _ if is_end_of_header(line) => {
                    let encoding = encoding.ok_or_else(|| source.error(words[0], "the header has no `format` line"))?;
                    return Ok(Self { encoding, elements, texture_files, rest });
                }
                // Comments, which do not always say so.
                _ => {}
            }
        }
        Err(LoadError::new(source.path, "this PLY file's header has no `end_header` line"))
    }
}

pub(super) fn is_end_of_header(line: &str) -> bool {
    let letters = line.chars().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase());
    letters.eq("endheader".chars())
}

fn encoding_named(source: Source<'_>, name: &str) -> Result<Encoding, LoadError> {
    match name.to_ascii_lowercase().replace('-', "_").as_str() {
        "ascii" => Ok(Encoding::Text),
        "binary_little_endian" => Ok(Encoding::LittleEndian),
        "binary_big_endian" => Ok(Encoding::BigEndian),
        _ => Err(source.error(name, "expected `ascii`, `binary_little_endian` or `binary_big_endian`")),
    }
}

fn add_property(
    source: Source<'_>,
    elements: &mut [Element<'_>],
    length: Option<&str>,
    scalar: &str,
    name: &str,
) -> Result<(), LoadError> {
    let element = elements.last_mut().ok_or_else(|| source.error(name, "this property comes before any `element`"))?;
    let (length, scalar) =
        (length.map(|name| Scalar::named(source, name)).transpose()?, Scalar::named(source, scalar)?);
    element.properties.push(Property { name: name.to_ascii_lowercase(), scalar, length });
    Ok(())
}
