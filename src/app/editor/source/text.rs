//! One TOML document, with its tree.

use std::ops::Range;

use super::key_path::KeyPath;
use super::tree::Node;

#[derive(Clone, Debug)]
pub struct Text {
    pub text: String,
    pub root: Node,
    /// That of the file which it is a part of.
    pub(super) line_end: &'static str,
}

impl Text {
    pub fn parse(text: String) -> Result<Self, String> {
        Ok(Self { root: Node::parse(&text)?, line_end: if text.contains("\r\n") { "\r\n" } else { "\n" }, text })
    }

    pub fn get(&self, key_path: &KeyPath) -> Option<&Node> {
        key_path.0.iter().try_fold(&self.root, |node, key| node.get(key))
    }

    /// Replaces ranges, which may overlap only if they are all being removed.
    pub(super) fn splice(&mut self, mut changes: Vec<(Range<usize>, String)>) -> Result<(), String> {
        changes.sort_by_key(|(range, _)| range.start);
        let (mut text, mut copied) = (String::new(), 0);
        for (range, new) in changes {
            text.extend([&self.text[copied..range.start.max(copied)], &new.replace('\n', self.line_end)]);
            copied = copied.max(range.end);
        }
        self.replace(text + &self.text[copied..])
    }

    pub(super) fn replace(&mut self, text: String) -> Result<(), String> {
        (self.root, self.text) = (Node::parse(&text)?, text);
        Ok(())
    }

    /// The whole lines that a range touches.
    pub(super) fn lines(&self, range: Range<usize>) -> Range<usize> {
        let start = self.text[..range.start].rfind('\n').map_or(0, |end| end + 1);
        start..self.text[range.end..].find('\n').map_or(self.text.len(), |length| range.end + length + 1)
    }

    /// The length of the empty line that ends at an offset, if one does.
    pub(super) fn blank_line_before(&self, offset: usize) -> usize {
        let is_blank =
            |end: &&str| self.text[..offset].strip_suffix(end).is_some_and(|it| it.is_empty() || it.ends_with('\n'));
        ["\r\n", "\n"].into_iter().find(is_blank).map_or(0, str::len)
    }
}
