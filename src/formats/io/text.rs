//! Bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The detector is slow on what follows the first byte that is not ASCII, so it is shown only this much of that.
const SAMPLE: usize = 1 << 16;

/// The encoding that a browser in the West would guess.
pub(in crate::formats) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(Some(b"de"), Utf8Detection::Allow)
}

/// Text with Unix line ends, and no byte-order mark.
pub(in crate::formats) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_of(bytes).decode(bytes);
    // DOS ended text files with Ctrl-Z.
    if text.contains('\r') || text.ends_with('\u{1a}') {
        return text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n").into();
    }
    text
}
