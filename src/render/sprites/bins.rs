//! Binning: for each tile of the canvas, the sprite primitives that touch it. A pixel then pays only for what is near it.

use std::ops::Range;

use glam::{UVec2, Vec2};

use crate::render::device::RenderError;
use crate::render::shader::records::{Bin, SpritePrimitive, WORKGROUP_SIDE};

/// A workgroup draws a tile at a time.
pub(super) const TILE_SIDE: u32 = WORKGROUP_SIDE;
/// The primitives in a tile that are drawn, from the front. It bounds the work of an invocation.
const DEEPEST: u32 = 2048;
/// These bound the time that binning takes, and keep each buffer within 128 MiB.
const MOST_ENTRIES: u64 = 1 << 24;
const MOST_PRIMITIVES: usize = 1 << 21;

pub(super) struct Bins {
    /// One for each tile that has primitives.
    pub bins: Vec<Bin>,
    /// The indices of each bin's primitives in turn.
    pub entries: Vec<u32>,
}

impl Bins {
    /// For a canvas of `tiles`. The primitives that are off it are removed.
    pub fn new(primitives: &mut Vec<SpritePrimitive>, tiles: UVec2) -> Result<Self, RenderError> {
        let spans = spans_of(primitives, tiles)?;
        let rows_of = |[first, end]: [UVec2; 2]| {
            (first.y..end.y).map(move |row| (row * tiles.x + first.x) as usize..(row * tiles.x + end.x) as usize)
        };
        // A counting sort: count each tile's primitives, give it that much room, and fill the rooms in order.
        let mut rooms: Vec<Range<u32>> = vec![0..0; tiles.element_product() as usize];
        for row in spans.iter().copied().flat_map(rows_of) {
            rooms[row].iter_mut().for_each(|room| room.end += 1);
        }
        let (mut bins, mut first) = (Vec::new(), 0);
        for (tile, room) in (0..).zip(&mut rooms).filter(|(_, room)| room.end > 0) {
            *room = first..first + DEEPEST.min(room.end);
            bins.push(Bin { corner: UVec2::new(tile % tiles.x, tile / tiles.x) * TILE_SIDE, first, end: room.end });
            first = room.end;
        }
        let mut entries = vec![0; first as usize];
        for (primitive, span) in (0..).zip(spans) {
            for row in rows_of(span) {
                rooms[row].iter_mut().filter_map(Range::next).for_each(|entry| entries[entry as usize] = primitive);
            }
        }
        Ok(Self { bins, entries })
    }
}

/// The first tile of each primitive that shows, and the one past its last on each axis.
fn spans_of(primitives: &mut Vec<SpritePrimitive>, tiles: UVec2) -> Result<Vec<[UVec2; 2]>, RenderError> {
    let (mut spans, canvas) = (Vec::with_capacity(primitives.len()), (tiles * TILE_SIDE).as_vec2());
    primitives.retain(|primitive| {
        let [first, end] = primitive.bounds().map(|corner| corner.clamp(Vec2::ZERO, canvas).as_uvec2());
        let shows = first.cmplt(end).all();
        if shows {
            spans.push([first / TILE_SIDE, (end + TILE_SIDE - 1) / TILE_SIDE]);
        }
        shows
    });
    let entries: u64 = spans.iter().map(|[first, end]| u64::from((end - first).element_product())).sum();
    if entries > MOST_ENTRIES || primitives.len() > MOST_PRIMITIVES {
        let pixels = MOST_ENTRIES * u64::from(TILE_SIDE * TILE_SIDE);
        return Err(RenderError::Invalid(format!(
            "the sprites in view have over {MOST_PRIMITIVES} parts, or cover over {pixels} pixels"
        )));
    }
    Ok(spans)
}
