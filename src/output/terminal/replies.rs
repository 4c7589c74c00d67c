//! The terminal's replies. termina's parser would drop some, and make keys of others.

use glam::UVec2;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reply {
    /// To `CSI c`, which every terminal answers, in its turn.
    Attributes,
    /// A name and a version, in printable ASCII.
    Name(String),
    /// Whether a 24-bit colour was read back as it was set.
    TrueColor(bool),
    Synchronized(bool),
    /// kitty's flags.
    Keyboard(u32),
    CellSize(UVec2),
}

pub(super) fn parse(sequence: &[u8]) -> Option<Reply> {
    let text = &*String::from_utf8_lossy(sequence);
    let between = |start, end| text.strip_prefix(start)?.strip_suffix(end);
    if let Some(string) = between("\x1bP", "\x1b\\").or(between("\x1bP", "\x07")) {
        return Some(match string.strip_prefix(">|") {
            Some(name) => Reply::Name(
                name.chars().filter(|&character| character == ' ' || character.is_ascii_graphic()).collect(),
            ),
            None => Reply::TrueColor(string.replace(':', ";").ends_with(";17;34;51m")),
        });
    }
    let cell_size = || {
        let (height, width) = between("\x1b[6;", "t")?.split_once(';')?;
        Some(Reply::CellSize(UVec2::new(width.parse().ok()?, height.parse().ok()?)))
    };
    (between("\x1b[?", "c").map(|_| Reply::Attributes))
        .or_else(|| between("\x1b[?2026;", "$y").map(|state| Reply::Synchronized(["1", "2", "3"].contains(&state))))
        .or_else(|| between("\x1b[?", "u")?.parse().ok().map(Reply::Keyboard))
        .or_else(cell_size)
}
