//! For each tile of the canvas, the marks that touch it. A pixel then pays only for what is near it.

use std::ops::Range;

use glam::{UVec2, Vec2};

use super::RenderError;
use super::records::Mark;

/// As in `blit.wgsl`.
pub(super) const TILE_SIDE: u32 = 8;
/// The marks in a tile that are drawn, from the front. It bounds the work of an invocation.
const DEEPEST: u32 = 2048;
/// These bound the time that binning takes, and keep each buffer within 128 MiB.
const MOST_ENTRIES: u64 = 1 << 24;
const MOST_MARKS: usize = 1 << 21;

/// The tiles that have marks.
pub(super) struct Bins {
    pub tile_count: u32,
    /// As `blit.wgsl` describes them.
    pub words: Vec<u32>,
}

impl Bins {
    /// For a canvas of `tiles`. The marks that are off it are removed.
    pub fn new(marks: &mut Vec<Mark>, tiles: UVec2) -> Result<Self, RenderError> {
        let spans = spans_of(marks, tiles)?;
        let rows_of = |[first, end]: [UVec2; 2]| {
            (first.y..end.y).map(move |row| (row * tiles.x + first.x) as usize..(row * tiles.x + end.x) as usize)
        };
        // A counting sort: count each tile's marks, give it that much room, and deal the marks out in order.
        let mut rooms: Vec<Range<u32>> = vec![0..0; tiles.element_product() as usize];
        for row in spans.iter().copied().flat_map(rows_of) {
            rooms[row].iter_mut().for_each(|room| room.end += 1);
        }
        let tile_count = rooms.iter().filter(|room| room.end > 0).count() as u32;
        let (mut words, mut start) = (Vec::new(), 2 * tile_count + 1);
        for (tile, room) in (0..).zip(&mut rooms).filter(|(_, room)| room.end > 0) {
            let corner = UVec2::new(tile % tiles.x, tile / tiles.x) * TILE_SIDE;
            words.extend([start, corner.x | corner.y << 16]);
            *room = start..start + DEEPEST.min(room.end);
            start = room.end;
        }
        words.resize(start as usize, start);
        for (mark, span) in (0..).zip(spans) {
            for row in rows_of(span) {
                rooms[row].iter_mut().filter_map(Range::next).for_each(|entry| words[entry as usize] = mark);
            }
        }
        Ok(Self { tile_count, words })
    }
}

/// The first tile of each mark that shows, and the one past its last on each axis.
fn spans_of(marks: &mut Vec<Mark>, tiles: UVec2) -> Result<Vec<[UVec2; 2]>, RenderError> {
    let (mut spans, canvas) = (Vec::with_capacity(marks.len()), (tiles * TILE_SIDE).as_vec2());
    marks.retain(|mark| {
        let [first, end] = mark.bounds().map(|corner| corner.clamp(Vec2::ZERO, canvas).as_uvec2());
        let shows = first.cmplt(end).all();
        spans.extend(shows.then(|| [first / TILE_SIDE, (end + TILE_SIDE - 1) / TILE_SIDE]));
        shows
    });
    let entries: u64 = spans.iter().map(|[first, end]| u64::from((end - first).element_product())).sum();
    if entries > MOST_ENTRIES || marks.len() > MOST_MARKS {
        let pixels = MOST_ENTRIES * u64::from(TILE_SIDE * TILE_SIDE);
        return Err(RenderError::Invalid(format!(
            "the sprites in view have over {MOST_MARKS} parts, or cover over {pixels} pixels"
        )));
    }
    Ok(spans)
}
