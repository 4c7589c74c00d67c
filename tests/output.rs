//! The bytes that leave glyphray, read back by an independent terminal emulator.

#[path = "shared/emulator.rs"]
mod emulator;

use std::io::Write;

use glyphray::{AtomicFile, Cast, Cell, CellColor, Encoder, Grid, Picture};
use proptest::prelude::*;

use self::emulator::assert_shows;

const COLUMNS: u32 = 7;
const ROWS: u32 = 4;

fn color() -> impl Strategy<Value = CellColor> {
    prop_oneof![
        Just(CellColor::Default),
        (0..18_u8).prop_map(CellColor::Indexed),
        any::<u8>().prop_map(CellColor::Indexed),
        any::<[u8; 3]>().prop_map(|[red, green, blue]| CellColor::Rgb(red, green, blue)),
    ]
}

/// Cells to change, with their places.
fn changes() -> impl Strategy<Value = Vec<((u32, u32), Cell)>> {
    let glyph = prop::sample::select(vec![' ', 'x', '▄', '⣿', '\u{1fb00}']);
    prop::collection::vec(
        ((0..COLUMNS, 0..ROWS), (glyph, color(), color()).prop_map(|(glyph, fg, bg)| Cell::new(glyph, fg, bg))),
        0..40,
    )
}

fn emulator(rows: u32) -> vt100::Parser {
    let [rows, columns] = [rows, COLUMNS].map(|count| (count as u16).try_into().unwrap());
    vt100::Parser::new(rows, columns, 0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn updates_leave_the_screen_as_the_grid_is(frames in prop::collection::vec(changes(), 1..6)) {
        let mut terminal = emulator(ROWS);
        let (mut encoder, mut grid) = (Encoder::new(), Grid::new(COLUMNS, ROWS));
        for changes in frames {
            changes.into_iter().for_each(|(at, cell)| grid[at] = cell);
            terminal.process(encoder.encode(&grid).as_bytes());
            assert_shows(terminal.screen(), &grid);
            prop_assert_eq!(encoder.encode(&grid), "");
        }
    }

    #[test]
    fn printed_lines_show_the_grid(changes in changes()) {
        let (mut terminal, mut grid) = (emulator(ROWS + 1), Grid::new(COLUMNS, ROWS));
        changes.into_iter().for_each(|(at, cell)| grid[at] = cell);
        terminal.process(glyphray::to_ansi(&grid).replace('\n', "\r\n").as_bytes());
        assert_shows(terminal.screen(), &grid);
    }
}

#[test]
fn only_changed_cells_are_sent_inside_one_synchronized_update() {
    let (mut encoder, mut grid) = (Encoder::new(), Grid::new(COLUMNS, ROWS));
    encoder.encode(&grid);
    grid.write(1, 2, "ab", CellColor::Rgb(1, 2, 3), CellColor::Indexed(9));
    grid.write(5, 2, "c", CellColor::Rgb(1, 2, 3), CellColor::Default);
    assert_eq!(encoder.encode(&grid), "\x1b[?2026h\x1b[3;2H\x1b[38;2;1;2;3;101mab\x1b[2C\x1b[49mc\x1b[0m\x1b[?2026l");
}

#[test]
fn text_in_a_grid_can_neither_command_the_terminal_nor_shift_a_row() {
    let mut grid = Grid::new(6, 1);
    grid.write(0, 0, "\x1b\u{9b}\n漢\u{301}a", CellColor::Default, CellColor::Default);
    assert_eq!([glyphray::to_ansi(&grid), grid.to_string()], ["?????a\n"; 2]);
}

#[test]
fn a_cast_has_a_header_and_one_event_for_each_frame_even_if_nothing_changed() {
    let (mut cast, grid) = (Cast::new(Vec::new()), Grid::new(COLUMNS, ROWS));
    cast.add(0.0, &grid).unwrap();
    cast.add(0.5, &grid).unwrap();
    cast.add(1.0, &grid).unwrap();
    let text = String::from_utf8(cast.finish().unwrap()).unwrap();
    let lines: Vec<serde_json::Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0], serde_json::json!({ "version": 2, "width": COLUMNS, "height": ROWS }));
    assert_eq!(lines[2..], [serde_json::json!([0.5, "o", ""]), serde_json::json!([1.0, "o", "\x1b[4;1H\x1b[?25h"])]);
}

#[test]
fn a_file_is_replaced_only_when_it_is_committed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.txt");
    std::fs::write(&path, "old").unwrap();
    for (commits, wanted) in [(false, "old"), (true, "new")] {
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(b"new").and_then(|()| file.flush()).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        if commits {
            file.commit().unwrap()
        } else {
            drop(file)
        }
        assert_eq!(std::fs::read_to_string(&path).unwrap(), wanted);
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_png_reads_back_as_it_was() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for alpha in [255, 7] {
        let picture = Picture::from_fn(5, 3, |x, y| [x as u8, y as u8, 200, alpha]);
        glyphray::write_png(std::fs::File::create(&file).unwrap(), &picture).unwrap();
        assert_eq!(glyphray::load_picture(&file).unwrap(), picture);
    }
}
