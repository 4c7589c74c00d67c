//! From a picture to the tiles of a wall of browser tabs.

use glam::{UVec2, Vec2};

use super::commands::Commands;
use super::kernel::Kernel;
use super::records::Cuts;
use super::{RenderError, Renderer, plan_pixels, read_picture};
use crate::scene::{Picture, Scene, View};

/// Where the tiles are, in the picture's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tiling {
    pub picture_size: UVec2,
    /// The top left of the first, and the way to the next across and down.
    pub first: Vec2,
    pub pitch: Vec2,
    pub side: f32,
    pub count: UVec2,
    /// A tile's own pixels, along a side.
    pub detail: u32,
}

pub(crate) struct Tile {
    /// Counted row by row.
    pub index: u32,
    pub pixels: Vec<[u8; 4]>,
}

/// It remembers the last frame's tiles. In its first frame, all have changed.
pub(crate) struct Cutter {
    tiling: Tiling,
    cuts: wgpu::Buffer,
    tiles: wgpu::Buffer,
    readback: wgpu::Buffer,
    stamp: u32,
}

impl Cutter {
    pub fn new(renderer: &mut Renderer, tiling: Tiling) -> Self {
        let (gpu, words) = (&mut renderer.gpu, tiling.count.element_product() * (tiling.detail.pow(2) + 1));
        let size = size_of::<u32>() * words.max(1) as usize;
        let (tiles, readback) = (gpu.storage("tiles", size), gpu.readback("tiles", size));
        Self { tiling, cuts: gpu.uniform::<Cuts>("cuts"), tiles, readback, stamp: 0 }
    }

    /// The whole picture, and the tiles that have changed.
    pub fn render(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        view: &View,
    ) -> Result<(Picture, Vec<Tile>), RenderError> {
        let Tiling { picture_size, first, pitch, side, count, detail } = self.tiling;
        self.stamp = self.stamp.wrapping_add(1).max(1);
        let mut commands = Commands::new(&mut renderer.gpu, None);
        let picture = renderer.passes.record(&mut commands, scene, &plan_pixels(view, picture_size)?)?;

        commands.write(
            &self.cuts,
            &[Cuts { first, pitch, count, picture_size, side, detail, stamp: self.stamp, padding: 0 }],
        );
        let [cuts, tiles] = &[&self.cuts, &self.tiles].map(wgpu::Buffer::as_entire_binding);
        commands.dispatch(Kernel::Cut, count * detail, &[cuts, &picture.binding(), tiles]);
        commands.download(&self.tiles, &self.readback);
        let submission = commands.submit();

        let picture = read_picture(commands, picture, picture_size, &mut renderer.picture_readback)?;
        let changed = renderer.gpu.read(&self.readback, &submission, |bytes| {
            let (pixels, stamps) = bytes.as_chunks().0.split_at((count * detail).element_product() as usize);
            let tiles = (0..).zip(pixels.chunks(detail.pow(2) as usize)).zip(stamps);
            let changed = tiles.filter(|(_, stamp)| u32::from_le_bytes(**stamp) == self.stamp);
            changed.map(|((index, pixels), _)| Tile { index, pixels: pixels.to_vec() }).collect()
        })?;
        Ok((picture, changed))
    }
}

#[cfg(test)]
mod tests {
    use glam::{ivec2, uvec2, vec2};

    use super::*;
    use crate::scene::{Color, Sprite};

    #[test]
    fn a_tile_is_the_mean_light_of_its_place_and_is_marked_only_when_it_changes() {
        let mut renderer = Renderer::new().unwrap();
        let (first, pitch) = (vec2(2.5, 0.0), vec2(10.0, 8.0));
        let tiling = Tiling { picture_size: uvec2(40, 20), first, pitch, side: 4.0, count: uvec2(3, 2), detail: 4 };
        let mut cutter = Cutter::new(&mut renderer, tiling);
        let mut cut = |dot| {
            let mut scene = Scene::flat(Color::BLACK);
            scene.add_sprite(Sprite::rectangle(uvec2(2, 1), Color::WHITE).at(dot));
            cutter.render(&mut renderer, &scene, &View::flat()).unwrap().1
        };
        let indices = |tiles: &[Tile]| tiles.iter().map(|tile| tile.index).collect::<Vec<_>>();
        assert_eq!(indices(&cut(ivec2(0, 19))), [0, 1, 2, 3, 4, 5]);
        assert!(cut(ivec2(8, 2)).is_empty());

        let tiles = cut(ivec2(13, 9));
        assert_eq!(indices(&tiles), [4]);
        let greys: Vec<_> = tiles[0].pixels.iter().map(|pixel| pixel[0].min(250).next_multiple_of(5)).collect();
        assert_eq!(greys, [[0; 4], [190, 250, 190, 0], [0; 4], [0; 4]].concat());
        assert_eq!(indices(&cut(ivec2(23, 0))), [2, 4]);
    }
}
