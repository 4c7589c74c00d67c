//! A piece is one `[[box]]` or the like, with the comments above it, as a document of its own. A change to it parses no other.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::text::Text;
use super::tree::{Node, NodeKind};

/// The tables at the top of a level that place something.
pub const THING_KINDS: [&str; 29] = [
    "box",
    "pyramid",
    "frustum",
    "dome",
    "sphere",
    "disc",
    "mesh",
    "model",
    "text3d",
    "brush",
    "room",
    "patch",
    "sweep",
    "lathe",
    "curve",
    "joint",
    "cloth",
    "fluid",
    "light",
    "sun",
    "sprite",
    "flame",
    "storm",
    "smoke",
    "sky_camera",
    "camera",
    "entity",
    "map",
    "trigger",
];

#[derive(Debug)]
pub struct Piece {
    pub(super) text: Text,
    /// Empty for the comments that a deleted table has left.
    pub kind: &'static str,
    /// No other piece has it.
    pub serial: u32,
    pub name: Option<String>,
    /// Its other texts, any of which may be a name.
    pub words: Vec<String>,
}

/// The texts in a table, but for its own `name` and `group`.
pub(super) fn words_of(table: &Node) -> impl Iterator<Item = &str> {
    let others = table.children.iter().filter(|child| child.key != "name" && child.key != "group");
    others.flat_map(Node::descendants).filter_map(Node::as_text)
}

impl Piece {
    fn new(text: Text, kind: &'static str) -> Arc<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let mut piece =
            Self { text, kind, serial: COUNT.fetch_add(1, Ordering::Relaxed), name: None, words: Vec::new() };
        if let Some(table) = piece.table() {
            (piece.name, piece.words) =
                (table.text("name").map(str::to_owned), words_of(table).map(str::to_owned).collect());
        }
        Arc::new(piece)
    }

    pub fn text(&self) -> &str {
        &self.text.text
    }

    pub fn table(&self) -> Option<&Node> {
        self.text.root.children.first()?.children.first()
    }
}

/// Pieces that follow each other, and the part of the text that they were.
pub(super) struct Run {
    pub range: Range<usize>,
    pub pieces: Vec<Arc<Piece>>,
}

/// Takes out of a document's tree the tables of each kind whose every one is a header and the lines below it.
pub(super) fn take_runs(whole: &mut Text) -> Vec<Run> {
    let mut headers: Vec<_> = whole.root.children.iter().flat_map(Node::headers).collect();
    headers.sort_unstable();
    let headers_in = |range: Range<usize>| {
        headers.partition_point(|&start| start < range.end) - headers.partition_point(|&start| start < range.start)
    };
    let mut tables = Vec::new();
    for kind in THING_KINDS {
        let lines_of = |table: &Node| whole.lines(table.span.start..table.end());
        let is_whole = |table: &Node| headers_in(lines_of(table)) == table.headers().len();
        let is_it =
            |list: &Node| list.key == kind && list.form == NodeKind::Sections && list.children.iter().all(is_whole);
        if let Some(index) = whole.root.children.iter().position(is_it) {
            let ranges: Vec<_> = whole.root.children[index].children.iter().map(lines_of).collect();
            tables.extend(ranges.into_iter().zip(whole.root.children.remove(index).children).map(|it| (kind, it)));
        }
    }
    tables.sort_by_key(|(_, (lines, _))| lines.start);

    let mut runs: Vec<Run> = Vec::new();
    for (kind, (lines, table)) in tables {
        if runs.last().is_none_or(|run| headers_in(run.range.end..lines.start) > 0) {
            let start = lines.start - whole.blank_line_before(lines.start);
            runs.push(Run { range: start..start, pieces: Vec::new() });
        }
        let run = runs.last_mut().expect("there is one now");
        let start = std::mem::replace(&mut run.range.end, lines.end);
        let (text, root) = (whole.text[start..lines.end].to_owned(), table.into_document(kind, start));
        run.pieces.push(Piece::new(Text { text, root, line_end: whole.line_end }, kind));
    }
    runs
}

/// What a piece has become: none, if it was deleted; or two, if a table was added.
pub(super) fn split(mut text: Text) -> Result<Vec<Arc<Piece>>, String> {
    let run = take_runs(&mut text).pop().unwrap_or(Run { range: 0..0, pieces: Vec::new() });
    let comments = |range: Range<usize>| {
        let text = Text::parse(text.text[range].to_owned()).map(|part| Text { line_end: text.line_end, ..part });
        text.map(|text| (!text.text.is_empty()).then(|| Piece::new(text, "")))
    };
    let (before, after) = (comments(0..run.range.start)?, comments(run.range.end..text.text.len())?);
    Ok(before.into_iter().chain(run.pieces).chain(after).collect())
}
