use std::collections::HashMap;

use base64::Engine as _;
use glam::{UVec2, uvec2};
use proptest::prelude::*;

use super::kitty::mark;
use super::{Graphics, PixelEncoder, PixelFormat, Pixels, Protocol, sixel};
use crate::grid::{Cell, Grid};
use crate::output::terminal::probe::Probe;
use crate::output::terminal::tmux::Tmux;
use crate::render::IndexedPicture;
use crate::scene::Picture;

const CELL: UVec2 = uvec2(4, 6);
const SIXEL: Protocol = Protocol::Sixel { colors: 256, largest: UVec2::splat(1000) };

/// The percentages of each pixel that a sequence draws.
fn decode_sixels(sequence: &str) -> HashMap<UVec2, [u32; 3]> {
    let body = sequence.split_once('q').unwrap().1.strip_suffix("\x1b\\").unwrap();
    let (mut colors, mut pixels, mut rest) = (HashMap::new(), HashMap::new(), body);
    let (mut at, mut color, mut repeats) = (UVec2::ZERO, 0, 1);
    while let Some(command) = rest.bytes().next() {
        let length = rest[1..].find(|next: char| !next.is_ascii_digit() && next != ';').unwrap_or(rest.len() - 1);
        let numbers: Vec<u32> = rest[1..=length].split(';').filter_map(|number| number.parse().ok()).collect();
        rest = &rest[length + 1..];
        match (command, &numbers[..]) {
            (b'"', _) => {}
            (b'#', &[index, 2, red, green, blue]) => drop(colors.insert(index, [red, green, blue])),
            (b'#', &[index]) => color = index,
            (b'!', &[count]) => repeats = count,
            (b'$', []) => at.x = 0,
            (b'-', []) => at = uvec2(0, at.y + 6),
            (b'?'..=b'~', []) => {
                for _ in 0..std::mem::replace(&mut repeats, 1) {
                    let rows = (0..6).filter(|row| (command - b'?') >> row & 1 == 1);
                    pixels.extend(rows.map(|row| (at + uvec2(0, row), colors[&color])));
                    at.x += 1;
                }
            }
            other => panic!("{other:?}"),
        }
    }
    pixels
}

/// Index n is n% red.
fn indexed(size: UVec2, indices: Vec<u8>) -> IndexedPicture {
    IndexedPicture {
        size,
        palette: (0..256).map(|index| [(index as f32 * 2.55).round() as u8, 0, 255]).collect(),
        indices,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn sixels_draw_each_pixel_that_is_not_clear(
        width in 1..20_u32,
        indices in prop::collection::vec(prop::sample::select(&[0, 7, 7, 7, 7, 7, 100, IndexedPicture::CLEAR][..]), 20..300),
    ) {
        let picture = indexed(uvec2(width, indices.len() as u32 / width), indices);
        let places = (0..picture.size.y).flat_map(|y| (0..width).map(move |x| uvec2(x, y)));
        let drawn = places.zip(&picture.indices).filter(|&(_, &index)| index != IndexedPicture::CLEAR);
        let wanted: HashMap<_, _> = drawn.map(|(at, &index)| (at, [index.into(), 0, 100])).collect();
        prop_assert_eq!(decode_sixels(&sixel::encode(&picture, UVec2::ZERO, picture.size)), wanted);
    }
}

fn encoder(protocol: Protocol, pane: Option<UVec2>) -> PixelEncoder {
    PixelEncoder::new(PixelFormat { protocol, cell: CELL, pane })
}

/// 3 x 2 cells, with a letter in the first if it `has_text`.
fn overlay(has_text: bool) -> Grid {
    let mut grid = Grid::new(3, 2);
    grid[(0, 0)] = Cell { glyph: if has_text { 'a' } else { ' ' }, ..Cell::BLANK };
    grid
}

#[test]
fn only_the_cells_that_changed_are_sent_again_as_sixels() {
    let (mut encoder, mut picture) = (encoder(SIXEL, None), indexed(CELL * uvec2(3, 2), vec![1; 144]));
    let mut send = |picture: &IndexedPicture, has_text| {
        let text = encoder.encode(Some(Pixels::Sixel(picture.clone())), &overlay(has_text)).unwrap();
        let (start, end) = (text.find("\x1bP")?, text.find("\x1b\\")?);
        Some((text[..start].to_owned(), decode_sixels(&text[start..end + 2]).len()))
    };
    assert_eq!(send(&picture, true).unwrap().1, 5 * 24, "the text is left out");
    assert_eq!(send(&picture, true), None);
    assert_eq!(send(&picture, false).unwrap().1, 24);
    picture.indices[143] = 2;
    let (before, count) = send(&picture, false).unwrap();
    assert!(count == 24 && before.ends_with("\x1b[2;3H"), "{before:?}");
}

/// The keys and the data of each of kitty's commands.
fn commands_in(text: &str) -> Vec<(&str, &str)> {
    let bodies = text.split("\x1b_G").skip(1).map(|rest| rest.split_once("\x1b\\").unwrap().0);
    bodies.map(|body| body.split_once(';').unwrap_or((body, ""))).collect()
}

fn id_in(keys: &str) -> &str {
    keys.split(',').find_map(|key| key.strip_prefix("i=")).unwrap()
}

#[test]
fn kitty_gets_a_png_in_chunks_with_holes_for_text_and_each_picture_is_deleted() {
    let noise = |x: u32, y: u32| ((x * 7919 + y * 104_729).wrapping_pow(3) | 0xff00_0000).to_le_bytes();
    let (mut encoder, picture) =
        (encoder(Protocol::Kitty { has_placeholders: false }, None), Picture::from_fn(90, 60, noise));
    let first = encoder.encode(Some(Pixels::Kitty(picture.clone())), &overlay(true)).unwrap();
    let commands = commands_in(&first);
    let chunks: Vec<_> = commands.iter().filter(|(_, data)| !data.is_empty()).collect();
    assert!(chunks.len() > 1 && chunks.iter().all(|(_, data)| data.len() <= 4096));
    assert!(chunks.iter().rev().enumerate().all(|(back, (keys, _))| keys.ends_with(if back == 0 {
        "m=0"
    } else {
        "m=1"
    })));
    let png = base64::prelude::BASE64_STANDARD.decode(String::from_iter(chunks.iter().map(|(_, data)| *data))).unwrap();
    let sent = image::load_from_memory(&png).unwrap().into_rgba8();
    assert_eq!(
        (sent[(29, 29)].0[3], sent[(30, 29)].0, sent[(89, 59)].0),
        (0, picture.pixel(30, 29), picture.pixel(89, 59))
    );

    assert_eq!(encoder.encode(None, &overlay(true)).unwrap(), "");
    let second = encoder.encode(None, &overlay(false)).unwrap();
    let deletes = |text: &str, sent: &str| {
        commands_in(text)
            .iter()
            .any(|(keys, _)| keys.starts_with("a=d,d=I") && id_in(keys) == id_in(commands_in(sent)[0].0))
    };
    assert!(deletes(&second, &first) && !deletes(&second, &second) && deletes(&encoder.removal(), &second));
}

#[test]
fn through_tmux_a_picture_shows_in_placeholders() {
    let mut encoder = encoder(Protocol::Kitty { has_placeholders: true }, Some(UVec2::ZERO));
    let text = encoder.encode(Some(Pixels::Kitty(Picture::from_fn(6, 4, |_, _| [255; 4]))), &overlay(true)).unwrap();
    assert!(
        text.contains("\x1bPtmux;\x1b\x1b_Ga=T,U=1,c=3,r=2,") && text.matches('\u{10eeee}').count() == 5,
        "{text:?}"
    );
    // Row 0 from column 1, and row 1 from column 0.
    assert!(text.contains("\u{10eeee}\u{305}\u{30d}") && text.contains("\u{10eeee}\u{30d}\u{305}"), "{text:?}");
    assert_eq!([0, 296, 297].map(mark), [Some('\u{305}'), Some('\u{1d244}'), None]);
}

#[test]
fn pixels_are_chosen_only_where_they_are_known_to_arrive() {
    let chosen = |probe: Probe| PixelFormat::choose(Graphics::Auto, &probe, true).map(|format| format.protocol);
    let in_tmux = |answer| Probe { tmux: Some(Tmux::parse(answer).unwrap()), ..Probe::default() };
    let sixel =
        || Probe { has_sixel: true, cell_size: Some(CELL), sixel_size: Some(UVec2::splat(1000)), ..Probe::default() };
    assert_eq!(chosen(Probe::default()), None);
    assert_eq!(chosen(sixel()), Some(SIXEL));
    assert_eq!(chosen(Probe { cell_size: None, ..sixel() }), None);
    assert_eq!(chosen(Probe { name: Some("tmux 3.5".into()), ..sixel() }), None);
    assert_eq!(
        chosen(Probe { has_kitty_graphics: true, ..sixel() }),
        Some(Protocol::Kitty { has_placeholders: false })
    );
    assert_eq!(
        chosen(in_tmux("RGB|on|9|18|0|0|0|on|bottom|111|kitty(0.42.1)")),
        Some(Protocol::Kitty { has_placeholders: true })
    );
    assert_eq!(
        chosen(in_tmux("RGB|on|9|18|0|0|0|on|bottom|111|kitty(0.26.5)")),
        Some(Protocol::Kitty { has_placeholders: false })
    );
    assert_eq!(chosen(in_tmux("RGB|off|9|18|0|0|0|on|bottom|111|kitty(0.42.1)")), None);
    assert_eq!(chosen(in_tmux("RGB,sixel|on|9|18|0|0|0|on|bottom|111|foot(1.20)")), Some(SIXEL));
    let old_tmux = || in_tmux("RGB|on|9|18|0|0|0|on|bottom|111|XTerm(379)");
    assert_eq!([chosen(old_tmux()), chosen(Probe { sixel_colors: Some(256), ..old_tmux() })], [None, Some(SIXEL)]);
}
