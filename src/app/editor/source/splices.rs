//! Setting, adding and removing, in whichever of TOML's ways the surroundings are written.

use std::ops::Range;

use super::key_path::KeyPath;
use super::text::Text;
use super::tree::{Node, NodeKind};
use crate::formats::toml_writer::{Entries, inline_table, key, list, list_in_lines};

impl Text {
    /// Gives a key a value, which is TOML. The tables on the way to it are made if need be.
    pub fn set(&mut self, key_path: &KeyPath, value: &str) -> Result<(), String> {
        match self.get(key_path) {
            Some(node) if node.is_value() => self.splice(vec![(node.span.clone(), value.to_owned())]),
            Some(_) if self.get(&key_path.parent()).is_some_and(Node::is_list) => {
                Err("set its keys one by one".to_owned())
            }
            Some(_) => self.remove(key_path).and_then(|()| self.set(key_path, value)),
            None => self.insert(key_path, value).and_then(|(at, text)| self.splice(vec![(at..at, text)])),
        }
    }

    /// Sets a list. If one as long is there, only the items that differ are written.
    pub fn set_items(&mut self, key_path: &KeyPath, items: &[String]) -> Result<(), String> {
        let Some(old) =
            self.get(key_path).filter(|old| old.form == NodeKind::List && old.children.len() == items.len())
        else {
            return self.set(key_path, &list(items.iter().cloned()));
        };
        let differs = |(old, new): &(&Node, &String)| {
            old.inline() != **new && old.as_number().is_none_or(|number| new.parse() != Ok(number))
        };
        self.splice(
            old.children.iter().zip(items).filter(differs).map(|(old, new)| (old.span.clone(), new.clone())).collect(),
        )
    }

    /// As [`Self::set_items`], with an item to a line.
    pub fn set_lines(&mut self, key_path: &KeyPath, items: &[String]) -> Result<(), String> {
        if self.get(key_path).is_some_and(|old| old.children.len() == items.len()) {
            return self.set_items(key_path, items);
        }
        self.set(key_path, &list_in_lines(items.iter().cloned()))
    }

    fn insert(&self, key_path: &KeyPath, value: &str) -> Result<(usize, String), String> {
        let ancestors =
            || (0..key_path.0.len()).rev().filter_map(|depth| Some((depth, self.get(&key_path.first(depth))?)));
        let (depth, nearest) = ancestors().next().expect("there is a root");
        let (holder_depth, holder) =
            ancestors().find(|(_, node)| node.form != NodeKind::Dotted).expect("the root is not dotted");
        let line = |depth: usize| format!("{} = {value}", dotted(&key_path.0[depth..]));
        let section = || format!("\n\n[{}]\n{}", self.header(&key_path.parent()), line(key_path.0.len() - 1));
        match holder.form {
            NodeKind::Inline => Ok(self.after_items(holder, &line(holder_depth))),
            NodeKind::Section if depth == 0 && key_path.0.len() > 1 => Ok((self.end_of_text(), section())),
            NodeKind::Section => {
                let last = nearest.values().last().map_or(holder.span.start, |value| value.span.end);
                Ok((self.line_end(last), format!("\n{}", line(holder_depth))))
            }
            NodeKind::Implied => Ok((self.line_end(holder.end()), section())),
            _ => Err(format!("`{}` is not a table", holder.key)),
        }
    }

    /// Adds a table to a list of them, and returns its key path. A lone table becomes the first of a list.
    pub fn push(&mut self, key_path: &KeyPath, entries: &Entries) -> Result<KeyPath, String> {
        let section = || {
            let lines: String = entries.iter().map(|(name, value)| format!("\n{} = {value}", key(name))).collect();
            format!("\n\n[[{}]]{lines}", self.header(key_path))
        };
        let count = self.get(key_path).map_or(0, |list| list.children.len());
        let (at, text) = match self.get(key_path) {
            None if key_path.0.len() == 1 => (self.end_of_text(), section()),
            None => return self.set_lines(key_path, &[inline_table(entries)]).map(|()| key_path.join(0)),
            Some(old) if old.form == NodeKind::Sections => (self.line_end(old.end()), section()),
            Some(old) if old.form == NodeKind::List => self.after_items(old, &inline_table(entries)),
            Some(lone) if lone.form == NodeKind::Section => {
                let (start, close) = (lone.span.start, self.text[lone.span.start..].find(']').unwrap_or(0));
                self.splice(vec![(start..start, "[".to_owned()), (start + close..start + close, "]".to_owned())])?;
                return self.push(key_path, entries);
            }
            Some(lone) => {
                return self.set(key_path, &list([lone.inline()])).and_then(|()| self.push(key_path, entries));
            }
        };
        self.splice(vec![(at..at, text)]).map(|()| key_path.join(count))
    }

    /// Adds a value to a list, before the item with an index or at its end. If the others have a line each, so has it.
    pub fn add_item(&mut self, key_path: &KeyPath, value: &str, index: usize) -> Result<(), String> {
        let list = self.get(key_path).filter(|list| list.form == NodeKind::List).ok_or("it is not a list")?;
        let (at, text) = match list.children.get(index) {
            Some(next) => {
                let lead = &self.text[self.lines(next.span.clone()).start..next.span.start];
                (
                    next.span.start,
                    if lead.trim().is_empty() { format!("{value},\n{lead}") } else { format!("{value}, ") },
                )
            }
            None => self.after_items(list, value),
        };
        self.splice(vec![(at..at, text)])
    }

    /// Replaces those of several numbers that differ, for the price of one.
    pub fn set_numbers(&mut self, numbers: &[(KeyPath, String)]) -> Result<(), String> {
        let change = |(key_path, new): &(KeyPath, String)| {
            let old =
                self.get(key_path).filter(|old| old.as_number().is_none_or(|number| new.parse() != Ok(number)))?;
            Some((old.span.clone(), new.clone()))
        };
        self.splice(numbers.iter().filter_map(change).collect())
    }

    /// Gives every header, each of which starts with `old`, another first key.
    pub(super) fn rename_headers(&mut self, old: &str, new: &str) -> Result<(), String> {
        let starts = self.root.children.iter().flat_map(Node::headers);
        let words = starts.filter_map(|start| Some(start + self.text[start..].find(old)?));
        self.splice(words.map(|word| (word..word + old.len(), new.to_owned())).collect())
    }

    /// Takes out what is at a key path, if anything is. A comment above it stays.
    pub fn remove(&mut self, key_path: &KeyPath) -> Result<(), String> {
        self.splice(self.extent(key_path).into_iter().map(|range| (range, String::new())).collect())
    }

    /// As [`Self::remove`], but with spaces, so that all else stays at its offset and on its line.
    pub fn blank(&mut self, key_path: &KeyPath) -> Result<(), String> {
        let mut bytes = self.text.clone().into_bytes();
        for range in self.extent(key_path) {
            bytes[range].iter_mut().filter(|byte| !byte.is_ascii_whitespace()).for_each(|byte| *byte = b' ');
        }
        self.replace(String::from_utf8(bytes).map_err(|error| error.to_string())?)
    }

    fn extent(&self, key_path: &KeyPath) -> Vec<Range<usize>> {
        let ancestors = (0..key_path.0.len()).rev().filter_map(|depth| self.get(&key_path.first(depth)));
        let holder = ancestors.into_iter().find(|node| node.form != NodeKind::Dotted);
        self.get(key_path).zip(holder).map_or(Vec::new(), |(node, holder)| self.extent_of(node, holder))
    }

    /// `holder` is the nearest thing round it that is not a dotted table.
    fn extent_of(&self, node: &Node, holder: &Node) -> Vec<Range<usize>> {
        let of_children = |holder| node.children.iter().flat_map(move |child| self.extent_of(child, holder));
        match node.form {
            NodeKind::Section => {
                let header =
                    self.lines(node.span.start..node.values().last().map_or(node.span.end, |last| last.span.end));
                let blank_line = self.blank_line_before(header.start);
                of_children(node).chain(std::iter::once(header.start - blank_line..header.end)).collect()
            }
            NodeKind::Dotted => of_children(holder).collect(),
            NodeKind::Implied | NodeKind::Sections => of_children(node).collect(),
            _ if holder.is_value() => vec![self.item_extent(node, holder)],
            _ => vec![self.lines(node.key_start()..node.span.end)],
        }
    }

    /// An entry between brackets or braces, with its comma, and with its line if it has one to itself.
    fn item_extent(&self, item: &Node, holder: &Node) -> Range<usize> {
        let before = holder
            .values()
            .into_iter()
            .rev()
            .find(|other| other.span.start < item.span.start)
            .map(|other| other.span.end);
        let start = self.skip(before.unwrap_or(holder.span.start + 1), ",");
        let comma = self.comma_after(item);
        let end = comma.unwrap_or(item.span.end);
        let lines = self.lines(start..end);
        let rest = self.text[end..lines.end].trim();
        if self.text[lines.start..start].trim().is_empty() && (rest.is_empty() || rest.starts_with('#')) {
            return lines;
        }
        match before.filter(|&before| comma.is_none() && self.text[before..start].trim() == ",") {
            Some(before) => before..end,
            None => start..self.text.len() - self.text[end..].trim_start_matches(' ').len(),
        }
    }

    /// Where to put another entry between brackets or braces, and what to put there.
    fn after_items(&self, holder: &Node, entry: &str) -> (usize, String) {
        let Some(&last) = holder.values().last() else {
            let pad = if holder.is_table() { " " } else { "" };
            return (holder.span.start + 1, format!("{pad}{entry}{pad}"));
        };
        match self.comma_after(last).map(|comma| self.line_end(comma)).filter(|&end| end < holder.span.end) {
            Some(end) => {
                let line = &self.text[self.lines(last.key_start()..end)];
                (end, format!("\n{}{entry},", &line[..line.len() - line.trim_start().len()]))
            }
            None => (last.span.end, format!(", {entry}")),
        }
    }

    /// Where the comma after an entry ends, if it has one.
    fn comma_after(&self, item: &Node) -> Option<usize> {
        Some(self.skip(item.span.end, "")).filter(|&at| self.text[at..].starts_with(',')).map(|at| at + 1)
    }

    /// The first byte from `at` that is not a space, in a comment, or one of `also`.
    fn skip(&self, at: usize, also: &str) -> usize {
        let is_skipped = |character: char| character.is_ascii_whitespace() || also.contains(character);
        let mut at = self.text.len() - self.text[at..].trim_start_matches(is_skipped).len();
        while self.text[at..].starts_with('#') {
            at = self.text.len() - self.text[self.line_end(at)..].trim_start_matches(is_skipped).len();
        }
        at
    }

    /// Before the line break.
    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |length| at + length)
    }

    fn end_of_text(&self) -> usize {
        self.line_end(self.text.trim_end().len())
    }

    /// A header has no indices: it means the last table of each list on the way.
    fn header(&self, key_path: &KeyPath) -> String {
        let is_key = |depth: &usize| !self.get(&key_path.first(*depth)).is_some_and(Node::is_list);
        dotted(&(0..key_path.0.len()).filter(is_key).map(|depth| key_path.0[depth].clone()).collect::<Vec<_>>())
    }
}

fn dotted(keys: &[String]) -> String {
    keys.iter().map(|name| key(name)).collect::<Vec<_>>().join(".")
}
