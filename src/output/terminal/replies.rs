//! Takes the terminal's replies out of its input. termina's parser would drop some, and make keys of others.

use glam::UVec2;

/// Nothing longer is a reply.
const LONGEST: usize = 256;
const STARTS: [&[u8]; 5] = [b"\x1b[?", b"\x1b[6;", b"\x1bP>|", b"\x1bP1$r", b"\x1bP0$r"];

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

#[derive(Debug, PartialEq)]
pub(super) enum Piece {
    Reply(Reply),
    /// Keys and the mouse.
    Other(Vec<u8>),
}

#[derive(Default)]
pub(super) struct Sieve {
    /// What may be the start of a reply.
    held: Vec<u8>,
}

impl Sieve {
    pub fn sift(&mut self, bytes: &[u8], pieces: &mut Vec<Piece>) {
        for &byte in bytes {
            // Only the end of a string has an escape within it.
            if byte == 0x1b && !(self.is_committed() && self.held[1] == b'P') {
                self.let_go(pieces);
            }
            self.held.push(byte);
            if !self.is_committed() && !STARTS.iter().any(|start| start.starts_with(&self.held))
                || self.held.len() > LONGEST
            {
                self.let_go(pieces);
            } else if self.is_committed() && self.is_whole() {
                match parse(&String::from_utf8_lossy(&self.held)) {
                    Some(reply) => pieces.push(Piece::Reply(reply)),
                    // Page Down with a modifier begins as a cell's size does.
                    None if self.held.ends_with(b"~") => self.let_go(pieces),
                    None => {}
                }
                self.held.clear();
            }
        }
    }

    /// For when input has paused: a lone escape is then a key. A reply that is under way is still waited for.
    pub fn pause(&mut self, pieces: &mut Vec<Piece>) {
        if self.held.len() <= 2 && self.held != b"\x1b[" {
            self.let_go(pieces);
        }
    }

    fn is_committed(&self) -> bool {
        STARTS.iter().any(|start| self.held.starts_with(start))
    }

    fn is_whole(&self) -> bool {
        match self.held[..] {
            [_, b'P', ..] => self.held.ends_with(b"\x1b\\") || self.held.ends_with(b"\x07"),
            [.., last] => (0x40..=0x7e).contains(&last),
            [] => false,
        }
    }

    fn let_go(&mut self, pieces: &mut Vec<Piece>) {
        match pieces.last_mut() {
            _ if self.held.is_empty() => {}
            Some(Piece::Other(bytes)) => bytes.append(&mut self.held),
            _ => pieces.push(Piece::Other(std::mem::take(&mut self.held))),
        }
    }
}

fn parse(text: &str) -> Option<Reply> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_come_out_and_keys_stay_wherever_the_input_is_cut() {
        let input = "a\x1bP>|kitty(0.40.1)\x1b\\\x1b[A\x1b\x1b[6;20;10t\x1b[6;2~\x1bPx\x1bP1$r0;48:2::17:34:51m\x1b\\é\x1b[?2026;2$y\x1b[?31u\x1b[?9;9$y\x1b[?62;4cq";
        for cut in 0..input.len() {
            let (mut sieve, mut pieces) = (Sieve::default(), Vec::new());
            sieve.sift(&input.as_bytes()[..cut], &mut pieces);
            sieve.sift(&input.as_bytes()[cut..], &mut pieces);
            let other = |text: &str| Piece::Other(text.into());
            let wanted = [
                other("a"),
                Piece::Reply(Reply::Name("kitty(0.40.1)".into())),
                other("\x1b[A\x1b"),
                Piece::Reply(Reply::CellSize(UVec2::new(10, 20))),
                other("\x1b[6;2~\x1bPx"),
                Piece::Reply(Reply::TrueColor(true)),
                other("é"),
                Piece::Reply(Reply::Synchronized(true)),
                Piece::Reply(Reply::Keyboard(31)),
                Piece::Reply(Reply::Attributes),
                other("q"),
            ];
            assert_eq!(pieces, wanted);
        }
    }

    #[test]
    fn a_pause_makes_a_key_of_an_escape_but_does_not_cut_a_reply() {
        let (mut sieve, mut pieces) = (Sieve::default(), Vec::new());
        for bytes in ["\x1b", "\x1b[?6", "2c"] {
            sieve.sift(bytes.as_bytes(), &mut pieces);
            sieve.pause(&mut pieces);
        }
        assert_eq!(pieces, [Piece::Other(vec![0x1b]), Piece::Reply(Reply::Attributes)]);
    }
}
