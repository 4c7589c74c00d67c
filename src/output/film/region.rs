//! A rectangle of a frame's pixels.

use glam::UVec2;

#[derive(Clone, Copy)]
pub(super) struct Region {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Region {
    /// The least part of it that has all the pixels that `differ`, in a picture of this width.
    pub fn narrowed(self, width: u32, differs: impl Fn(usize) -> bool) -> Option<Self> {
        let (mut low, mut high) = (UVec2::MAX, UVec2::ZERO);
        for y in self.corner.y..self.corner.y + self.size.y {
            let mut row = (self.corner.x..self.corner.x + self.size.x).filter(|&x| differs((y * width + x) as usize));
            if let Some(first) = row.next() {
                (low, high) =
                    (low.min(UVec2::new(first, y)), high.max(UVec2::new(row.next_back().unwrap_or(first), y)));
            }
        }
        (low != UVec2::MAX).then(|| Self { corner: low, size: high - low + 1 })
    }

    /// Of its pixels, in a picture of this width.
    pub fn offsets(self, width: u32) -> impl Iterator<Item = usize> {
        let row =
            move |y: u32| (y * width + self.corner.x) as usize..(y * width + self.corner.x + self.size.x) as usize;
        (self.corner.y..self.corner.y + self.size.y).flat_map(row)
    }
}
