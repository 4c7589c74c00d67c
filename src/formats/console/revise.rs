//! Writing an edited level over the map that it was read from, so that the records which it has not changed stay as they are.

use std::collections::{HashMap, VecDeque};
use std::mem::discriminant;
use std::ops::Range;
use std::path::Path;

use super::record::{Kind, Record};
use super::to_level::level_text;
use super::write::{self, line, needs_flags, rank};
use super::{from_level, parse};
use crate::formats::io::error::LoadError;
use crate::formats::io::files::Files;
use crate::formats::io::text::decode;
use crate::formats::toml::document::with_top;

const OLD_LAYOUT: &str = "the map is in an older layout, and all of it is written in the current one";

/// Returns the text of the map, and warnings.
pub(in crate::formats) fn revise(map: &[u8], level: &str, path: &Path) -> Result<(String, Vec<String>), LoadError> {
    let convert = |text: &str| with_top(text, path, |top| from_level::records(top, false));
    let (new, loss) = convert(level)?;
    let (mut revised, mut warnings) = (write::text(&new), Vec::from_iter(loss));
    if map.is_empty() {
        return Ok((revised, warnings));
    }
    let (text, files) = (decode(map), &mut Files::default());
    let (old, spans) = parse::records(&text, path, files)?;
    let (unedited, _) = convert(&level_text(&old, path, Path::new(""), files))?;
    let is_current = |has_flags: &bool| {
        old.iter()
            .zip(&spans)
            .all(|(record, span)| shape(&text[span.clone()]) == shape(&line(record, &old, *has_flags)))
    };
    match [false, true].into_iter().find(is_current) {
        Some(had_flags) => {
            let lines = |records, has_flags| {
                Vec::from_iter(<[_]>::iter(records).map(|record| line(record, records, has_flags)))
            };
            let known = origins(&old, &unedited).into_iter().zip(lines(&unedited, had_flags));
            let places = places(
                known.filter_map(|(index, line)| Some((index?, line))),
                &old,
                &new,
                &lines(&new, had_flags || needs_flags(&new)),
            );
            revised = splice(&text, &spans, &new, places);
        }
        None => warnings.push(OLD_LAYOUT.to_owned()),
    }
    if map.windows(2).any(|pair| pair == b"\r\n") {
        revised = revised.replace('\n', "\r\n");
    }
    Ok((revised, warnings))
}

/// What tells one layout from another: a record's type, and how many fields it has outside braces.
fn shape(record: &str) -> (&str, usize) {
    let (kind, fields) = record.split_once(':').unwrap_or_default();
    let mut depth = 0;
    let is_between = |character: &char| {
        depth += i32::from(*character == '{') - i32::from(*character == '}');
        *character == ';' && depth == 0
    };
    (kind.trim(), fields.trim_end_matches([';', '|', ' ']).chars().filter(is_between).count())
}

/// For each record that came back from a level, the index of the one that it was. Only the sky changes its order.
fn origins(old: &[Record], unedited: &[Record]) -> Vec<Option<usize>> {
    let side = |record: &Record| if let Kind::Skybox { side, .. } = record.kind { Some(side) } else { None };
    let mut waiting = HashMap::<_, VecDeque<_>>::new();
    old.iter().enumerate().for_each(|(index, record)| {
        waiting.entry((discriminant(&record.kind), side(record))).or_default().push_back(index)
    });
    unedited.iter().map(|record| waiting.get_mut(&(discriminant(&record.kind), side(record)))?.pop_front()).collect()
}

/// A new record's place: the old one that it is or replaces, and its line unless that is the same.
type Place = (Option<usize>, Option<String>);

fn places(
    known: impl Iterator<Item = (usize, String)>,
    old: &[Record],
    new: &[Record],
    lines: &[String],
) -> Vec<Place> {
    let mut by_line = HashMap::<_, VecDeque<_>>::new();
    known.for_each(|(index, line)| by_line.entry(line).or_default().push_back(index));
    let same: Vec<_> = lines.iter().map(|line| by_line.get_mut(line)?.pop_front()).collect();
    let mut left: Vec<_> = by_line.into_values().flatten().collect();
    left.sort_unstable();
    let mut by_kind = HashMap::<_, VecDeque<_>>::new();
    left.into_iter().for_each(|index| by_kind.entry(discriminant(&old[index].kind)).or_default().push_back(index));
    let mut replaced = |record: &Record| by_kind.get_mut(&discriminant(&record.kind))?.pop_front();
    let place = |((same, record), line): ((Option<_>, _), &String)| {
        same.map_or_else(|| (replaced(record), Some(line.clone())), |index| (Some(index), None))
    };
    same.into_iter().zip(new).zip(lines).map(place).collect()
}

fn splice(text: &str, spans: &[Range<usize>], new: &[Record], mut places: Vec<Place>) -> String {
    let own_line = |(index, line): &Place| line.clone().or(index.map(|index| text[spans[index].clone()].to_owned()));
    // A trigger that a link would now come before goes to the front.
    for (target, link) in
        new.iter().enumerate().flat_map(|(target, record)| record.links.iter().map(move |link| (target, link)))
    {
        if places[target].0.is_some() && places[link.trigger].0 > places[target].0 {
            places[link.trigger] = (None, own_line(&places[link.trigger]));
        }
    }
    let (mut lines, mut added) = (vec![None; spans.len()], [String::new(), String::new()]);
    for (record, place) in new.iter().zip(&places) {
        match place.0 {
            Some(index) => lines[index] = own_line(place),
            None => {
                if let Some(line) = own_line(place) {
                    added[usize::from(rank(record) == 2)] += &(line + "\n");
                }
            }
        }
    }
    // What follows a record goes with it, as far as the next or the last `|`.
    let end = spans.last().map_or(0, |last| text.len() - text[last.end..].trim_start().len());
    let ends = spans.iter().skip(1).map(|span| span.start).chain([end]);
    let kept =
        lines.into_iter().zip(spans).zip(ends).filter_map(|((line, span), end)| Some(line? + &text[span.end..end]));
    let [front, back] = added;
    [front, kept.collect(), back, text[end..].to_owned()].concat()
}
