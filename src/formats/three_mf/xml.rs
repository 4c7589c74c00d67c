//! XML, a tag at a time. Names are taken without their namespaces.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::formats::io::error::LoadError;
use crate::formats::io::source::{Source, parse_finite};
use crate::level::keys::quoted;

pub(super) struct Tag<'a> {
    start: &'a BytesStart<'a>,
}

impl<'a> Tag<'a> {
    pub fn name(&self) -> &'a [u8] {
        self.start.local_name().into_inner()
    }

    pub fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        let mut attributes = self.start.attributes();
        let found =
            attributes.with_checks(false).flatten().find(|one| one.key.local_name().as_ref() == key.as_bytes())?;
        let Cow::Borrowed(value) = found.value else { return None };
        let value = str::from_utf8(value).ok()?;
        Some(quick_xml::escape::unescape(value).unwrap_or(value.into()))
    }

    /// None if it is not there, or is not a whole number.
    pub fn index<T: FromStr>(&self, key: &str) -> Option<T> {
        self.text(key)?.trim().parse().ok()
    }

    pub fn required_index<T: FromStr>(&self, key: &str) -> Result<T, String> {
        self.index(key).ok_or_else(|| self.fault(key, "a whole number"))
    }

    pub fn number(&self, key: &str) -> Result<f32, String> {
        let number = self.text(key).and_then(|text| parse_finite(text.trim()));
        number.map(|number| number as f32).ok_or_else(|| self.fault(key, "a number"))
    }

    pub fn fault(&self, key: &str, wanted: &str) -> String {
        match self.text(key) {
            Some(text) => format!("`{key}` is {}, which is not {wanted}", quoted(&text)),
            None => format!("this has no `{key}`"),
        }
    }
}

/// Visits each tag that opens an element. A fault that `visit` finds is shown under the tag.
pub(super) fn for_each_tag(
    source: Source<'_>,
    mut visit: impl FnMut(&Tag<'_>) -> Result<(), String>,
) -> Result<(), LoadError> {
    let (mut reader, mut depth) = (Reader::from_str(source.text), 0);
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let fault = |cause: String| source.error_at(start..reader.buffer_position() as usize, cause);
        match &event.map_err(|error| fault(format!("this XML is damaged: {error}")))? {
            event @ (Event::Start(start) | Event::Empty(start)) => {
                depth += usize::from(matches!(event, Event::Start(_)));
                visit(&Tag { start }).map_err(fault)?;
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => return Err(fault("the file is cut short".to_owned())),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
