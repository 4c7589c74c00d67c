//! Messages that are longer than a datagram, cut up and put together.
//!
//! renet can do this too, but panics at a slice whose index is beyond its count.

use std::collections::VecDeque;

/// With all its headers, it fits the 1,280 bytes that any link carries.
pub(super) const FRAGMENT: usize = 1100;
pub(super) const LONGEST_UNRELIABLE: usize = 64 << 10;
pub(super) const LONGEST_RELIABLE: usize = 16 << 20;
/// It leaves room for a delta's own header.
const MOST_FRAGMENTS: u8 = 64;
const MOST_UNFINISHED: usize = 16;

/// An empty message is one empty piece.
fn pieces(message: &[u8]) -> impl ExactSizeIterator<Item = &[u8]> {
    let count = message.len().div_ceil(FRAGMENT).max(1);
    (0..count).map(move |index| &message[index * FRAGMENT..message.len().min((index + 1) * FRAGMENT)])
}

/// They arrive in order, so each says only whether it is the last.
pub(super) fn cut_reliable(message: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let count = pieces(message).len();
    pieces(message).zip(1..).map(move |(piece, number)| [&[u8::from(number == count)], piece].concat())
}

/// Each starts with the count; and if that is over 1, with its index and the message's number.
pub(super) fn cut_unreliable(message: &[u8], number: u16) -> impl Iterator<Item = Vec<u8>> {
    let (count, [low, high]) = (pieces(message).len() as u8, number.to_le_bytes());
    pieces(message)
        .zip(0..)
        .map(move |(piece, index)| [&[count, index, low, high][..if count > 1 { 4 } else { 1 }], piece].concat())
}

/// The other side has not cut its messages as above.
pub(super) struct Malformed;

#[derive(Default)]
pub(super) struct Reassembler {
    reliable: Vec<u8>,
    /// By each message's number, with the oldest first.
    unreliable: VecDeque<(u16, Vec<Option<Vec<u8>>>)>,
}

impl Reassembler {
    /// Gives the message that a fragment ends, if it does.
    pub fn add_reliable(&mut self, fragment: &[u8]) -> Result<Option<Vec<u8>>, Malformed> {
        let (&is_last, piece) = fragment.split_first().ok_or(Malformed)?;
        if self.reliable.len() + piece.len() > LONGEST_RELIABLE {
            return Err(Malformed);
        }
        self.reliable.extend(piece);
        Ok((is_last != 0).then(|| std::mem::take(&mut self.reliable)))
    }

    pub fn add_unreliable(&mut self, fragment: &[u8]) -> Result<Option<Vec<u8>>, Malformed> {
        let (count, index, number, piece) = match *fragment {
            [1, ref whole @ ..] => return Ok(Some(whole.to_vec())),
            [count @ 2..=MOST_FRAGMENTS, index, low, high, ref piece @ ..] if index < count => {
                (usize::from(count), usize::from(index), u16::from_le_bytes([low, high]), piece)
            }
            _ => return Err(Malformed),
        };
        let known = self.unreliable.iter().position(|(known, pieces)| (*known, pieces.len()) == (number, count));
        let place = known.unwrap_or_else(|| {
            self.unreliable.drain(..self.unreliable.len().saturating_sub(MOST_UNFINISHED - 1));
            self.unreliable.push_back((number, vec![None; count]));
            self.unreliable.len() - 1
        });
        let pieces = &mut self.unreliable[place].1;
        pieces[index] = Some(piece.to_vec());
        let whole = pieces.iter().all(Option::is_some).then(|| self.unreliable.remove(place)).flatten();
        Ok(whole.map(|(_, pieces)| pieces.into_iter().flatten().flatten().collect()))
    }
}
