//! kitty's graphics protocol.

use std::hash::{BuildHasher, RandomState};
use std::io;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use glam::UVec2;

use crate::scene::Picture;

/// The most base64 in one command.
const CHUNK: usize = 4096;
const PLACEHOLDER: char = '\u{10eeee}';
/// The combining marks that number a placeholder's row and column, as the first and the length of each run.
#[rustfmt::skip]
const MARKS: &[(u32, u32)] = &[
    (0x305, 1), (0x30d, 2), (0x310, 1), (0x312, 1), (0x33d, 3), (0x346, 1), (0x34a, 3), (0x350, 3), (0x357, 1),
    (0x35b, 1), (0x363, 13), (0x483, 5), (0x592, 4), (0x597, 3), (0x59c, 6), (0x5a8, 2), (0x5ab, 2), (0x5af, 1),
    (0x5c4, 1), (0x610, 8), (0x657, 5), (0x65d, 2), (0x6d6, 7), (0x6df, 4), (0x6e4, 1), (0x6e7, 2), (0x6eb, 2),
    (0x730, 1), (0x732, 2), (0x735, 2), (0x73a, 1), (0x73d, 1), (0x73f, 3), (0x743, 1), (0x745, 1), (0x747, 1),
    (0x749, 2), (0x7eb, 7), (0x7f3, 1), (0x816, 4), (0x81b, 9), (0x825, 3), (0x829, 5), (0x951, 1), (0x953, 2),
    (0xf82, 2), (0xf86, 2), (0x135d, 3), (0x17dd, 1), (0x193a, 1), (0x1a17, 1), (0x1a75, 8), (0x1b6b, 1), (0x1b6d, 7),
    (0x1cd0, 3), (0x1cda, 2), (0x1ce0, 1), (0x1dc0, 2), (0x1dc3, 7), (0x1dcb, 2), (0x1dd1, 22), (0x1dfe, 1), (0x20d0, 2),
    (0x20d4, 4), (0x20db, 2), (0x20e1, 1), (0x20e7, 1), (0x20e9, 1), (0x20f0, 1), (0x2cef, 3), (0x2de0, 32), (0xa66f, 1),
    (0xa67c, 2), (0xa6f0, 2), (0xa8e0, 18), (0xaab0, 1), (0xaab2, 2), (0xaab7, 2), (0xaabe, 2), (0xaac1, 1), (0xfe20, 7),
    (0x10a0f, 1), (0x10a38, 1), (0x1d185, 5), (0x1d1aa, 4), (0x1d242, 3),
];

pub(super) fn mark(number: u32) -> Option<char> {
    MARKS.iter().flat_map(|&(first, count)| first..first + count).nth(number as usize).and_then(char::from_u32)
}

/// An image's number in the terminal. Only its first and last bytes are used, since tmux may have only 256 colours to carry it in.
#[derive(Clone, Copy)]
pub(super) struct ImageId(u32);

impl ImageId {
    /// One that is unlikely to be that of a picture which is still on the screen.
    pub fn random() -> Self {
        let [high, low, ..] = RandomState::new().hash_one(()).to_le_bytes();
        Self(u32::from_be_bytes([high, 0, 0, 16 + low % 240]))
    }

    /// A second, so that one can be shown until the other has come whole.
    pub fn twin(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// The commands that send a picture, as a PNG. With a `placement`, they show it too.
    pub fn transmit(self, picture: &Picture, placement: Option<&str>) -> io::Result<Vec<String>> {
        let data = BASE64_STANDARD.encode(png_of(picture)?);
        let action = placement.map_or("a=t".to_owned(), |placement| format!("a=T,{placement}"));
        let command = |start: usize| {
            let (end, keys) = (
                (start + CHUNK).min(data.len()),
                if start == 0 { format!("{action},f=100,i={},", self.0) } else { String::new() },
            );
            format!("\x1b_G{keys}q=2,m={};{}\x1b\\", u8::from(end < data.len()), &data[start..end])
        };
        Ok((0..data.len()).step_by(CHUNK).map(command).collect())
    }

    /// Shows it from the cursor, which stays where it is.
    pub fn place(self, cells: UVec2) -> String {
        format!("\x1b_Ga=p,i={},{},C=1,q=2\x1b\\", self.0, covering(cells))
    }

    /// Places one clear pixel, and takes it away.
    pub fn flash(self) -> String {
        format!("\x1b_Ga=T,f=32,s=1,v=1,i={},C=1,q=2;AAAAAA==\x1b\\{}", self.0, self.delete())
    }

    pub fn delete(self) -> String {
        format!("\x1b_Ga=d,d=I,i={},q=2\x1b\\", self.0)
    }

    /// The characters that show so many cells of it, rightward from one.
    pub fn placeholders(self, first: UVec2, count: usize) -> String {
        let [Some(row), Some(column), Some(high)] = [first.y, first.x, self.0 >> 24].map(mark) else {
            return String::new();
        };
        // Those with no marks go on from the one on their left.
        let mut text = format!("\x1b[38;5;{}m{PLACEHOLDER}{row}{column}{high}", self.0 & 0xff);
        text.extend(std::iter::repeat_n(PLACEHOLDER, count.saturating_sub(1)));
        text + "\x1b[39m"
    }
}

/// The keys that stretch a picture over so many cells.
pub(super) fn covering(cells: UVec2) -> String {
    format!("c={},r={}", cells.x, cells.y)
}

fn png_of(picture: &Picture) -> io::Result<Vec<u8>> {
    let (mut bytes, pixels) = (Vec::new(), picture.pixels());
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    encoder.set_filter(png::Filter::Up);
    encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    Ok(bytes)
}
