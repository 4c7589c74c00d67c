//! For each tile of the canvas, the marks that touch it. A pixel then pays only for what is near it.

use glam::{UVec2, Vec2};

use super::RenderError;
use super::records::{Mark, Texel, texels};

/// As in `blit.wgsl`.
pub(super) const TILE_SIDE: u32 = 8;
/// The marks in a tile that are drawn, from the front. It bounds the work of an invocation.
const DEEPEST: u32 = 2048;
/// It bounds the time and the memory that binning takes.
const MOST_ENTRIES: u64 = 1 << 26;

/// The tiles that each mark touches, and how many marks each tile has.
pub(super) struct Bins {
    pub across: u32,
    /// The first tile, and the one past the last on each axis.
    spans: Vec<[UVec2; 2]>,
    counts: Vec<u32>,
}

impl Bins {
    pub fn new(marks: &[Mark], canvas_size: UVec2) -> Result<Self, RenderError> {
        let tiles = (canvas_size + TILE_SIDE - 1) / TILE_SIDE;
        let span = |mark: &Mark| {
            let [first, end] = mark.bounds().map(|corner| corner.clamp(Vec2::ZERO, canvas_size.as_vec2()).as_uvec2());
            [first / TILE_SIDE, (end + TILE_SIDE - 1) / TILE_SIDE]
        };
        let spans: Vec<_> = marks.iter().map(span).collect();
        if spans.iter().map(|[first, end]| u64::from((end - first).element_product())).sum::<u64>() > MOST_ENTRIES {
            let most = MOST_ENTRIES * u64::from(TILE_SIDE * TILE_SIDE);
            return Err(RenderError::Invalid(format!("the sprites together cover more than {most} pixels")));
        }
        let mut counts = vec![0; tiles.element_product() as usize];
        for &span in &spans {
            rows_of(span, tiles.x).for_each(|row| counts[row].iter_mut().for_each(|count| *count += 1));
        }
        counts.iter_mut().for_each(|count| *count = DEEPEST.min(*count));
        Ok(Self { across: tiles.x, spans, counts })
    }

    pub fn texel_count(&self) -> usize {
        self.counts.len() + self.counts.iter().map(|&count| count as usize).sum::<usize>().div_ceil(4)
    }

    /// The records, as they are to be stored from `address`, of marks that are stored from `first_mark`.
    pub fn pack(&self, address: u32, first_mark: u32) -> Vec<Texel> {
        let mut records = vec![Texel::default(); self.texel_count()];
        let (tiles, lists) = records.split_at_mut(self.counts.len());
        let (lists, first_word) = (lists.as_flattened_mut(), 4 * (address + tiles.len() as u32));
        let mut start = first_word;
        for (tile, count) in tiles.iter_mut().zip(&self.counts) {
            // A `Tile`, whose end moves up as it is filled, and then where that stops.
            *tile = [start, start, start + count, 0];
            start += count;
        }
        for (mark, &span) in (first_mark..).step_by(texels::<Mark>() as usize).zip(&self.spans) {
            for row in rows_of(span, self.across) {
                for [_, end, _, _] in tiles[row].iter_mut().filter(|[_, end, limit, _]| end < limit) {
                    lists[(*end - first_word) as usize] = mark;
                    *end += 1;
                }
            }
        }
        records
    }
}

fn rows_of([first, end]: [UVec2; 2], across: u32) -> impl Iterator<Item = std::ops::Range<usize>> {
    (first.y..end.y).map(move |row| (row * across + first.x) as usize..(row * across + end.x) as usize)
}
