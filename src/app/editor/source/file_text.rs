//! A level's text, as [pieces](Piece) and a skeleton that has all the rest. Versions share what they have in common.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::key_path::KeyPath;
use super::pieces::{Piece, THING_KINDS, split, take_runs, words_of};
use super::text::Text;
use super::tree::{Node, NodeKind};
use super::vocabulary::Vocabulary;
use crate::formats::toml_writer::{Entries, inline_table, quote};

/// In the skeleton, a header with this key stands for a run of pieces.
const GAP: &str = "\0pieces";

#[derive(Clone, Debug)]
pub struct Source {
    skeleton: Arc<Text>,
    /// The line of each such header, and how many pieces it stands for.
    gaps: Vec<(Range<usize>, usize)>,
    pieces: Vec<Arc<Piece>>,
    /// Where those of each kind are among them.
    positions: Arc<BTreeMap<&'static str, Vec<usize>>>,
    /// That of the last version which loaded.
    pub vocabulary: Arc<Vocabulary>,
}

/// What makes one version of another.
pub struct Patch {
    skeleton: Arc<Text>,
    gaps: Vec<(Range<usize>, usize)>,
    replaced: Range<usize>,
    pieces: Vec<Arc<Piece>>,
}

impl Source {
    pub fn parse(text: String) -> Result<Self, String> {
        let whole = Text::parse(text)?;
        if whole.root.get(GAP).is_some() {
            return Err("a key has a null character in it".to_owned());
        }
        let (skeleton, positions, vocabulary) = (Arc::new(Text::parse(String::new())?), Arc::default(), Arc::default());
        let mut source = Self { skeleton, gaps: Vec::new(), pieces: Vec::new(), positions, vocabulary };
        source.set_skeleton(whole).map(|()| source)
    }

    /// Moves into pieces whatever it has of them.
    fn set_skeleton(&mut self, mut skeleton: Text) -> Result<(), String> {
        let starts = |text: &Text| text.root.get(GAP).map_or(Vec::new(), Node::headers);
        let runs = take_runs(&mut skeleton);
        let mut counts: Vec<_> = self.gaps.iter().map(|&(_, count)| count).collect();
        if !runs.is_empty() {
            let old = starts(&skeleton);
            skeleton.splice(runs.iter().map(|run| (run.range.clone(), format!("[[{}]]\n", quote(GAP)))).collect())?;
            for (earlier, run) in runs.into_iter().enumerate() {
                let index = old.partition_point(|&start| start < run.range.start) + earlier;
                let position: usize = counts[..index].iter().sum();
                counts.insert(index, run.pieces.len());
                self.pieces.splice(position..position, run.pieces);
            }
            self.find_positions();
        }
        self.gaps = starts(&skeleton).into_iter().map(|start| skeleton.lines(start..start)).zip(counts).collect();
        skeleton.root.children.retain(|child| child.key != GAP);
        self.skeleton = Arc::new(skeleton);
        Ok(())
    }

    fn find_positions(&mut self) {
        let mut positions = BTreeMap::<_, Vec<_>>::new();
        let mut position = 0;
        for run in self.pieces.chunk_by(|one, other| one.kind == other.kind) {
            positions.entry(run[0].kind).or_default().extend(position..position + run.len());
            position += run.len();
        }
        positions.remove("");
        self.positions = Arc::new(positions);
    }

    /// The parts of the text, in order.
    fn chunks(&self) -> impl Iterator<Item = &str> {
        let (text, mut start, mut first) = (&self.skeleton.text, 0, 0);
        let end = [(text.len()..text.len(), 0)];
        let chunks = self.gaps.iter().cloned().chain(end).flat_map(move |(gap, count)| {
            let (before, run) = (&text[start..gap.start], &self.pieces[first..first + count]);
            (start, first) = (gap.end, first + count);
            [before].into_iter().chain(run.iter().map(|piece| piece.text()))
        });
        // The file's last line may have had no end, and now have something after it.
        let mut is_in_line = false;
        chunks.filter(|chunk| !chunk.is_empty()).flat_map(move |chunk| {
            let was_in_line = std::mem::replace(&mut is_in_line, !chunk.ends_with('\n'));
            [if was_in_line { self.skeleton.line_end } else { "" }, chunk]
        })
    }

    pub fn text(&self) -> String {
        self.chunks().collect()
    }

    pub fn has_text(&self, text: &str) -> bool {
        self.chunks().try_fold(text, |rest, chunk| rest.strip_prefix(chunk)) == Some("")
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let is_same = |(one, other): (&Arc<Piece>, &Arc<Piece>)| Arc::ptr_eq(one, other) || one.text() == other.text();
        self.pieces.len() == other.pieces.len()
            && self.skeleton.text == other.skeleton.text
            && self.pieces.iter().zip(&other.pieces).all(is_same)
    }

    /// The top of the file, without the pieces.
    pub fn root(&self) -> &Node {
        &self.skeleton.root
    }

    pub fn pieces(&self) -> &[Arc<Piece>] {
        &self.pieces
    }

    /// Whether each piece has the key path that the one in its place has in another version.
    pub fn is_numbered_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.positions, &other.positions)
    }

    pub fn key_path_of(&self, position: usize) -> Option<KeyPath> {
        let kind = self.pieces.get(position)?.kind;
        Some(KeyPath(vec![kind.to_owned(), self.positions.get(kind)?.binary_search(&position).ok()?.to_string()]))
    }

    /// The text of the skeleton as a level, with all in it at the same offset.
    pub fn skeleton_text(&self) -> String {
        let mut text = self.skeleton.text.clone();
        self.gaps.iter().for_each(|(gap, _)| text.replace_range(gap.start..gap.start + 1, "#"));
        text
    }

    pub fn has_skeleton_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.skeleton, &other.skeleton)
    }

    /// How many pieces come before an offset of the skeleton.
    pub fn pieces_before(&self, offset: usize) -> usize {
        self.gaps.iter().take_while(|(gap, _)| gap.start < offset).map(|(_, count)| count).sum()
    }

    /// The line in the file of an offset in the piece at a position, or else in the skeleton.
    pub fn line_of(&self, position: Option<usize>, offset: usize) -> usize {
        let wanted = position.map_or(self.skeleton.text.as_str(), |position| self.pieces[position].text());
        let (address, mut line) = (wanted.as_ptr().addr() + offset, 1);
        for chunk in self.chunks() {
            let length = address.checked_sub(chunk.as_ptr().addr()).filter(|&length| length < chunk.len());
            line += chunk.bytes().take(length.unwrap_or(chunk.len())).filter(|&byte| byte == b'\n').count();
            if length.is_some() {
                break;
            }
        }
        line
    }

    pub fn position_of(&self, key_path: &KeyPath) -> Option<usize> {
        self.positions.get(key_path.0.first()?.as_str())?.get(key_path.0.get(1)?.parse::<usize>().ok()?).copied()
    }

    fn positions_of(&self, key_path: &KeyPath) -> Option<&Vec<usize>> {
        if let [kind] = &key_path.0[..] { self.positions.get(kind.as_str()) } else { None }
    }

    /// The list of all the pieces of a kind has no children here: [`Self::tables`] gives those.
    pub fn get(&self, key_path: &KeyPath) -> Option<&Node> {
        static PIECES: LazyLock<Node> = LazyLock::new(|| Node::sections("", Vec::new()));
        match self.position_of(key_path) {
            Some(position) => {
                key_path.0[2..].iter().try_fold(self.pieces[position].table()?, |node, key| node.get(key))
            }
            None => self.positions_of(key_path).map(|_| &*PIECES).or_else(|| self.skeleton.get(key_path)),
        }
    }

    /// The text of a value.
    pub fn as_written(&self, key_path: &KeyPath) -> &str {
        let text =
            self.position_of(key_path).map_or(self.skeleton.text.as_str(), |position| self.pieces[position].text());
        self.get(key_path).map_or("", |node| &text[node.span.clone()])
    }

    /// The tables under a key, each with its key path: those of a list, or a lone one.
    pub fn tables(&self, key_path: &KeyPath) -> Vec<(KeyPath, &Node)> {
        let items: Vec<_> = match (self.positions_of(key_path), self.get(key_path)) {
            (Some(positions), _) => positions.iter().filter_map(|&position| self.pieces[position].table()).collect(),
            (_, Some(lone)) if lone.is_table() => return vec![(key_path.clone(), lone)],
            (_, list) => list.into_iter().flat_map(|list| &list.children).collect(),
        };
        let tables = items.into_iter().enumerate().filter(|(_, item)| item.is_table());
        tables.map(|(index, table)| (key_path.join(index), table)).collect()
    }

    /// The tables that place something and are not pieces.
    pub fn loose_things(&self) -> impl Iterator<Item = (KeyPath, &Node)> {
        let kinds = THING_KINDS.into_iter().filter(|kind| !self.positions.contains_key(kind));
        kinds.flat_map(|kind| self.tables(&KeyPath::of(&[kind])))
    }

    /// The tables that place something, and have a text of which something is true.
    pub fn things_that_say(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(KeyPath, &Node)> {
        let says_it =
            |(_, piece): &(usize, &Arc<Piece>)| piece.words.iter().chain(&piece.name).any(|word| is_wanted(word));
        let pieces = self.pieces.iter().enumerate().filter(says_it);
        let pieces = pieces.filter_map(|(position, piece)| self.key_path_of(position).zip(piece.table()));
        let loose = self.loose_things().filter(|(_, table)| words_of(table).chain(table.text("name")).any(&is_wanted));
        loose.chain(pieces).collect()
    }

    /// The keys of the table at a key path.
    pub fn names(&self, key_path: &KeyPath) -> Vec<String> {
        self.get(key_path).map_or(Vec::new(), |table| table.children.iter().map(|child| child.key.clone()).collect())
    }

    /// What makes `other` of this version.
    pub fn patch_to(&self, other: &Self) -> Patch {
        let is_same = |(one, other): &(&Arc<Piece>, &Arc<Piece>)| Arc::ptr_eq(one, other);
        let start = self.pieces.iter().zip(&other.pieces).take_while(is_same).count();
        let tail =
            self.pieces[start..].iter().rev().zip(other.pieces[start..].iter().rev()).take_while(is_same).count();
        Patch {
            skeleton: other.skeleton.clone(),
            gaps: other.gaps.clone(),
            replaced: start..self.pieces.len() - tail,
            pieces: other.pieces[start..other.pieces.len() - tail].to_vec(),
        }
    }

    /// The pieces that a patch takes out, and those that it puts in.
    pub fn changes_in<'a>(&'a self, patch: &'a Patch) -> [&'a [Arc<Piece>]; 2] {
        [&self.pieces[patch.replaced.clone()], &patch.pieces]
    }

    /// With the first thing that the patch has changed or added, if there is one.
    pub fn patched(&self, patch: &Patch) -> (Self, Option<KeyPath>) {
        let mut source = Self { skeleton: patch.skeleton.clone(), gaps: patch.gaps.clone(), ..self.clone() };
        source.replace_pieces(patch.replaced.clone(), patch.pieces.clone());
        let is_same = |pair: &(u8, u8)| pair.0 == pair.1;
        let offset = self.skeleton.text.bytes().zip(patch.skeleton.text.bytes()).take_while(is_same).count();
        let mut loose = source.loose_things().filter(|_| !self.has_skeleton_of(&source));
        let of_skeleton = loose.find(|(_, table)| (table.span.start..=table.end()).contains(&offset)).map(|it| it.0);
        drop(loose);
        let changed =
            (patch.replaced.start..).take(patch.pieces.len()).find_map(|position| source.key_path_of(position));
        (source, changed.or(of_skeleton))
    }

    fn replace_pieces(&mut self, range: Range<usize>, new: Vec<Arc<Piece>>) {
        let has_same_kinds = self.pieces[range.clone()].iter().map(|it| it.kind).eq(new.iter().map(|it| it.kind));
        self.pieces.splice(range, new);
        if !has_same_kinds {
            self.find_positions();
        }
    }

    fn change_piece<T>(
        &mut self,
        position: usize,
        change: impl FnOnce(&mut Text) -> Result<T, String>,
    ) -> Result<T, String> {
        let mut text = self.pieces[position].text.clone();
        let outcome = change(&mut text)?;
        if text.text != self.pieces[position].text() {
            let (old, mut first) = (&self.pieces[position], 0);
            let mut new = split(text)?;
            // When a table is added after it, it is still the same piece.
            new.iter_mut().take(1).filter(|it| it.text() == old.text()).for_each(|it| *it = old.clone());
            for (_, count) in &mut self.gaps {
                let is_here = (first..first + *count).contains(&position);
                first += *count;
                *count = if is_here { *count + new.len() - 1 } else { *count };
            }
            self.replace_pieces(position..position + 1, new);
        }
        Ok(outcome)
    }

    /// Changes the piece that a key path leads into, or else the skeleton. `change` is given the key path within that.
    fn change<T>(
        &mut self,
        key_path: &KeyPath,
        change: impl FnOnce(&mut Text, &KeyPath) -> Result<T, String>,
    ) -> Result<T, String> {
        if let Some(position) = self.position_of(key_path) {
            let mut within = key_path.clone();
            within.0[1] = "0".to_owned();
            return self.change_piece(position, |text| change(text, &within));
        }
        let mut skeleton = Text::clone(&self.skeleton);
        let outcome = change(&mut skeleton, key_path)?;
        if skeleton.text != self.skeleton.text {
            self.set_skeleton(skeleton)?;
        }
        Ok(outcome)
    }

    /// Gives a key a value, which is TOML. The tables on the way to it are made if need be.
    pub fn set(&mut self, key_path: &KeyPath, value: &str) -> Result<(), String> {
        if self.positions_of(key_path).is_some() {
            self.remove(key_path)?;
        }
        self.change(key_path, |text, key_path| text.set(key_path, value))
    }

    /// Sets a list. If one as long is there, only the items that differ are written.
    pub fn set_items(&mut self, key_path: &KeyPath, items: &[String]) -> Result<(), String> {
        self.change(key_path, |text, key_path| text.set_items(key_path, items))
    }

    /// As [`Self::set_items`], with an item to a line.
    pub fn set_lines(&mut self, key_path: &KeyPath, items: &[String]) -> Result<(), String> {
        self.change(key_path, |text, key_path| text.set_lines(key_path, items))
    }

    /// Sets many lists of numbers at once. Each is there already, and is found by its indices in the list at `key_path`.
    pub fn set_numbers(&mut self, key_path: &KeyPath, lists: &[(Vec<usize>, Vec<String>)]) -> Result<(), String> {
        self.change(key_path, |text, key_path| {
            let of_list = |(indices, items): &(Vec<usize>, Vec<String>)| {
                let list = indices.iter().fold(key_path.clone(), |outer, index| outer.join(index));
                Vec::from_iter(items.iter().enumerate().map(|(index, item)| (list.join(index), item.clone())))
            };
            text.set_numbers(&Vec::from_iter(lists.iter().flat_map(of_list)))
        })
    }

    /// Refuses a name that is taken, or empty.
    pub fn check_free(&self, key_path: &KeyPath) -> Result<(), String> {
        match self.get(key_path) {
            _ if key_path.last().is_empty() => Err("it needs a name".to_owned()),
            Some(_) => Err(format!("there is one called `{}` already", key_path.last())),
            None => Ok(()),
        }
    }

    /// Adds a table under a new name.
    pub fn define(&mut self, key_path: &KeyPath, entries: &Entries) -> Result<(), String> {
        self.check_free(key_path)?;
        let is_in_place =
            entries.is_empty() || self.get(&key_path.parent()).is_some_and(|names| names.form != NodeKind::Implied);
        if is_in_place {
            return self.set(key_path, &inline_table(entries));
        }
        entries.iter().try_for_each(|(name, value)| self.set(&key_path.join(name), value))
    }

    /// Adds a table to a list of them, and returns its key path. A lone table becomes the first of a list.
    pub fn push(&mut self, key_path: &KeyPath, entries: &Entries) -> Result<KeyPath, String> {
        if let Some((count, &last)) = self.positions_of(key_path).and_then(|all| Some((all.len(), all.last()?))) {
            return self.change_piece(last, |text| text.push(key_path, entries)).map(|_| key_path.join(count));
        }
        let within = self.change(key_path, |text, key_path| text.push(key_path, entries))?;
        Ok(key_path.join(within.last()))
    }

    /// Adds a value to a list, before the item with an index or at its end. If the others have a line each, so has it.
    pub fn add_item(&mut self, key_path: &KeyPath, value: &str, index: usize) -> Result<(), String> {
        self.change(key_path, |text, key_path| text.add_item(key_path, value, index))
    }

    /// Takes out what is at a key path, if anything is. A comment above it stays.
    pub fn remove(&mut self, key_path: &KeyPath) -> Result<(), String> {
        match self.positions_of(key_path).map(Vec::len) {
            Some(count) => (0..count).rev().try_for_each(|index| self.remove(&key_path.join(index))),
            None => self.change(key_path, Text::remove),
        }
    }

    /// Makes a table one of another kind, where it is if it can. Returns its key path.
    pub fn change_kind(&mut self, key_path: &KeyPath, kind: &str) -> Result<KeyPath, String> {
        if let Some(position) = self.position_of(key_path).filter(|_| self.root().get(kind).is_none()) {
            let count = self.positions.get(kind).map_or(0, |all| all.partition_point(|&other| other < position));
            self.change_piece(position, |text| text.rename_headers(&key_path.0[0], kind))?;
            return Ok(KeyPath::of(&[kind]).join(count));
        }
        let entries = self.get(key_path).ok_or("it is gone")?.entries_in_lines();
        self.remove(key_path).and_then(|()| self.push(&KeyPath::of(&[kind]), &entries))
    }
}
