//! From a picture to the tiles of a wall of browser tabs.

use glam::{UVec2, Vec2};

use super::device::{Commands, RenderError};
use super::plan::plan_picture;
use super::renderer::Renderer;
use super::shader::Kernel;
use super::shader::records::DownsampleParams;
use crate::scene::{Picture, Scene, View};

/// Where the tiles are, in the picture's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tiling {
    pub picture_size: UVec2,
    /// The top left of the first, and the offset to the next across and down.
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
pub(crate) struct TileDownsampler {
    tiling: Tiling,
    params: wgpu::Buffer,
    tiles: wgpu::Buffer,
    tiles_readback: wgpu::Buffer,
    changed_in: wgpu::Buffer,
    changed_in_readback: wgpu::Buffer,
    frame_number: u32,
}

impl TileDownsampler {
    pub fn new(renderer: &mut Renderer, tiling: Tiling) -> Self {
        let gpu = &mut renderer.gpu;
        let word_a_tile = size_of::<u32>() * tiling.count.element_product().max(1) as usize;
        let word_a_pixel = word_a_tile * tiling.detail.pow(2).max(1) as usize;
        Self {
            tiling,
            params: gpu.uniform::<DownsampleParams>("downsample"),
            tiles: gpu.storage("tiles", word_a_pixel),
            tiles_readback: gpu.readback("tiles", word_a_pixel),
            changed_in: gpu.storage("changed in", word_a_tile),
            changed_in_readback: gpu.readback("changed in", word_a_tile),
            frame_number: 0,
        }
    }

    /// The whole picture, and the tiles that have changed.
    pub fn render(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        view: &View,
    ) -> Result<(Picture, Vec<Tile>), RenderError> {
        let Tiling { picture_size, first, pitch, side, count, detail: resolution } = self.tiling;
        self.frame_number = self.frame_number.wrapping_add(1).max(1);
        let frame_number = self.frame_number;
        let mut commands = Commands::new(&mut renderer.gpu);
        let picture =
            renderer.passes.record(&mut commands, scene, &plan_picture(scene, view, picture_size, renderer.paper)?)?;

        let params = DownsampleParams { first, pitch, count, picture_size, side, resolution, frame_number, padding: 0 };
        commands.write(&self.params, &[params]);
        commands.dispatch(
            Kernel::Downsample,
            count * resolution,
            &[("params", &self.params), ("picture", picture), ("tiles", &self.tiles), ("changed_in", &self.changed_in)],
        );
        commands.download(&self.tiles, &self.tiles_readback);
        commands.download(&self.changed_in, &self.changed_in_readback);
        let submission = commands.submit();

        let picture = renderer.readback.read(commands, picture, picture_size)?;
        let changed_in: Vec<u32> =
            renderer.gpu.read(&self.changed_in_readback, &submission, bytemuck::pod_collect_to_vec)?;
        let changed = renderer.gpu.read(&self.tiles_readback, &submission, |bytes| {
            let tiles = (0..).zip(bytes.as_chunks().0.chunks(resolution.pow(2) as usize));
            let changed = tiles.filter(|&(index, _)| changed_in[index as usize] == frame_number);
            changed.map(|(index, pixels)| Tile { index, pixels: pixels.to_vec() }).collect()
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
        let mut downsampler = TileDownsampler::new(&mut renderer, tiling);
        let mut changed = |dot| {
            let mut scene = Scene::flat(Color::BLACK);
            scene.add_sprite(Sprite::rectangle(uvec2(2, 1), Color::WHITE).at(dot));
            downsampler.render(&mut renderer, &scene, &View::flat()).unwrap().1
        };
        let indices = |tiles: &[Tile]| tiles.iter().map(|tile| tile.index).collect::<Vec<_>>();
        assert_eq!(indices(&changed(ivec2(0, 19))), [0, 1, 2, 3, 4, 5]);
        assert!(changed(ivec2(8, 2)).is_empty());

        let tiles = changed(ivec2(13, 9));
        assert_eq!(indices(&tiles), [4]);
        let greys: Vec<_> = tiles[0].pixels.iter().map(|pixel| pixel[0].min(250).next_multiple_of(5)).collect();
        assert_eq!(greys, [[0; 4], [190, 250, 190, 0], [0; 4], [0; 4]].concat());
        assert_eq!(indices(&changed(ivec2(23, 0))), [2, 4]);
    }
}
