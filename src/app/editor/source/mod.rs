//! TOML text that is changed in place. An edit replaces the fewest bytes, so all else stays as it was written.

mod key_path;
mod splices;
mod tree;
mod typing;
mod vocabulary;

use std::ops::Range;
use std::sync::Arc;

pub use self::key_path::KeyPath;
pub use self::tree::{Node, NodeKind};
pub use self::typing::{plain, typed};
pub use self::vocabulary::Vocabulary;
use crate::formats::toml_writer::{Entries, inline_table, list, quote};

#[derive(Clone, Debug)]
pub struct Source {
    text: String,
    root: Node,
    /// That of the last version which loaded.
    pub vocabulary: Arc<Vocabulary>,
}

impl Source {
    pub fn parse(text: String) -> Result<Self, String> {
        Ok(Self { root: Node::parse(&text)?, text, vocabulary: Arc::default() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    pub fn get(&self, key_path: &KeyPath) -> Option<&Node> {
        key_path.0.iter().try_fold(&self.root, |node, key| node.get(key))
    }

    /// The tables under a key, each with its key path: those of a list, or a lone one.
    pub fn tables(&self, key_path: &KeyPath) -> Vec<(KeyPath, &Node)> {
        match self.get(key_path) {
            Some(lone) if lone.is_table() => vec![(key_path.clone(), lone)],
            Some(list) => list
                .children
                .iter()
                .filter(|item| item.is_table())
                .map(|item| (key_path.join(&item.key), item))
                .collect(),
            None => Vec::new(),
        }
    }

    /// The keys of the table at a key path.
    pub fn names(&self, key_path: &KeyPath) -> Vec<String> {
        self.get(key_path).map_or(Vec::new(), |table| table.children.iter().map(|child| child.key.clone()).collect())
    }

    /// A value as it would be written on one line.
    pub fn inline(&self, node: &Node) -> String {
        match &node.form {
            _ if node.is_table() => inline_table(&self.entries(node)),
            NodeKind::List | NodeKind::Sections => list(node.children.iter().map(|item| self.inline(item))),
            NodeKind::Text(text) => quote(text),
            _ => self.text[node.span.clone()].to_owned(),
        }
    }

    pub fn entries(&self, table: &Node) -> Entries {
        table.children.iter().map(|child| (child.key.clone(), self.inline(child))).collect()
    }

    /// Replaces ranges, which may overlap only if they are all being removed.
    fn splice(&mut self, mut changes: Vec<(Range<usize>, String)>) -> Result<(), String> {
        changes.sort_by_key(|(range, _)| range.start);
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let (mut text, mut copied) = (String::new(), 0);
        for (range, new) in changes {
            text.extend([&self.text[copied..range.start.max(copied)], &new.replace('\n', line_end)]);
            copied = copied.max(range.end);
        }
        self.replace(text + &self.text[copied..])
    }

    fn replace(&mut self, text: String) -> Result<(), String> {
        (self.root, self.text) = (Node::parse(&text)?, text);
        Ok(())
    }
}

/// `name`, or that with the least number after it that is free.
pub fn fresh_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
    names.find(|name| !is_taken(name)).expect("the numbers do not end")
}
