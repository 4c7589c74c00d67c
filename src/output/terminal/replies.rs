//! The terminal's replies. termina's parser would drop some, and make keys of others.

use glam::UVec2;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reply {
    /// To `CSI c`, which every terminal answers, in its turn.
    Attributes {
        has_sixel: bool,
    },
    /// A name and a version, in printable ASCII.
    Name(String),
    /// Whether a 24-bit colour was read back as it was set.
    TrueColor(bool),
    Synchronized(bool),
    /// kitty's flags.
    Keyboard(u32),
    CellSize(UVec2),
    Background {
        is_light: bool,
    },
    KittyGraphics(bool),
    SixelColors(u32),
    SixelSize(UVec2),
    /// To `CSI 5 n`.
    Status,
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
    if let Some(answer) = between("\x1b_G", "\x1b\\") {
        return Some(Reply::KittyGraphics(answer.ends_with(";OK")));
    }
    if let Some(color) = between("\x1b]11;", "\x1b\\").or(between("\x1b]11;", "\x07")) {
        return Some(Reply::Background { is_light: is_light(color)? });
    }
    let pair = |text: &str| text.split_once(';').and_then(|(x, y)| Some(UVec2::new(x.parse().ok()?, y.parse().ok()?)));
    (between("\x1b[?", "c").map(|all| Reply::Attributes { has_sixel: all.split(';').skip(1).any(|one| one == "4") }))
        .or_else(|| between("\x1b[?2026;", "$y").map(|state| Reply::Synchronized(["1", "2", "3"].contains(&state))))
        .or_else(|| between("\x1b[?", "u")?.parse().ok().map(Reply::Keyboard))
        .or_else(|| pair(between("\x1b[6;", "t")?).map(|size| Reply::CellSize(UVec2::new(size.y, size.x))))
        .or_else(|| between("\x1b[?1;0;", "S")?.parse().ok().map(Reply::SixelColors))
        .or_else(|| pair(between("\x1b[?2;0;", "S")?).map(Reply::SixelSize))
        .or_else(|| (text == "\x1b[0n").then_some(Reply::Status))
        // One that has no sixels says so, and that must not be taken for a key.
        .or_else(|| between("\x1b[?", "S").map(|_| Reply::SixelSize(UVec2::ZERO)))
}

pub(super) fn version_in(name: &str) -> Vec<u32> {
    name.split(|character: char| !character.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
}

/// From a colour as `rgb:R/G/B`, with up to four hexadecimal digits each.
fn is_light(color: &str) -> Option<bool> {
    let share = |digits: &str| Some(f32::from(u8::from_str_radix(digits.get(..1)?, 16).ok()?) / 15.0);
    let mut channels = color.split_once(':')?.1.split('/').map(share);
    Some([0.3, 0.6, 0.1].iter().map(|weight| Some(weight * channels.next()??)).sum::<Option<f32>>()? > 0.5)
}
