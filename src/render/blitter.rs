//! From flat sprites to a canvas, and from that to the picture.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::RenderError;
use super::bins::{Bins, TILE_SIDE};
use super::commands::Commands;
use super::gpu::{Gpu, Texture};
use super::kernel::Kernel;
use super::marks::add_marks;
use super::records::{self, Mark};
use super::residents::Residents;
use super::shot::{PACKET_SIZE, Shot};
use crate::scene::Scene;

/// As in `blit.wgsl`.
const TILES_A_RUN: u32 = 8;

pub(super) struct Blitter {
    tiling: wgpu::Buffer,
    bins: wgpu::Buffer,
    marks: wgpu::Buffer,
    zoom: wgpu::Buffer,
    canvas: Option<Texture>,
    picture: Option<Texture>,
}

impl Blitter {
    pub fn new(gpu: &mut Gpu) -> Self {
        let [bins, marks] = ["bins", "marks"].map(|label| gpu.storage(label, 1 << 16));
        let (tiling, zoom) = (gpu.uniform::<records::Tiling>("tiling"), gpu.uniform::<records::Zoom>("zoom"));
        Self { tiling, bins, marks, zoom, canvas: None, picture: None }
    }

    /// Records the drawing of the scene's sprites over `traced`, or else over its background.
    pub fn blit(
        &mut self,
        commands: &mut Commands<'_>,
        residents: &mut Residents,
        scene: &Scene,
        shot: &Shot,
        traced: Option<&Texture>,
    ) -> Result<&Texture, RenderError> {
        let (tiles, mut marks) = (shot.canvas_size() / TILE_SIDE, Vec::with_capacity(scene.sprites.len()));
        for sprite in scene.sprites().rev() {
            let corner = sprite.corner().as_i64vec2() - shot.scroll.as_i64vec2();
            add_marks(commands.gpu, residents, sprite, corner, scene.time, &mut marks)?;
        }
        let veil = take_veil(&mut marks, shot.canvas_size());
        let has_pictures = marks.iter().any(Mark::is_picture);
        let Bins { tile_count, words } = Bins::new(&mut marks, tiles)?;
        commands.write_growing(&mut self.bins, "bins", &words);
        commands.write_growing(&mut self.marks, "marks", &marks);
        let opaque = |srgb: [u8; 3]| (Vec3::from(srgb.map(f32::from)) / 255.0).extend(1.0);
        let background = scene.background.map_or(Vec4::ZERO, |color| opaque(color.to_srgb8()));
        commands.write(
            &self.tiling,
            &[records::Tiling { veil: veil.into(), background: background.into(), tile_count, padding: [0; 3] }],
        );

        let canvas = commands.gpu.canvas_in(&mut self.canvas, shot.canvas_size());
        commands.clear(canvas, veil + (1.0 - veil.w) * background);
        let [tiling, bins, marks] = &[&self.tiling, &self.bins, &self.marks].map(wgpu::Buffer::as_entire_binding);
        commands.dispatch_groups(
            Kernel::Blit { has_pictures },
            tile_count.div_ceil(TILES_A_RUN).max(1),
            &[tiling, bins, marks, &residents.heap.texture.binding(), &canvas.binding()],
        );
        if traced.is_none() && shot.pixels_per_canvas == Vec2::ONE {
            return Ok(canvas);
        }

        let size = shot.padded_size();
        let picture = commands.gpu.canvas_in(&mut self.picture, size);
        let paper = if shot.is_colorless { background } else { Vec4::ZERO };
        let zoom = records::Zoom { paper: paper.into(), size, canvas_per_pixel: shot.pixels_per_canvas.recip() };
        commands.write(&self.zoom, &[zoom]);
        let [canvas, below, target] = &[canvas, traced.unwrap_or(canvas), picture].map(Texture::binding);
        let is_zoom_even = shot.pixels_per_canvas % 2.0 == Vec2::ZERO;
        let kernel = Kernel::Compose { over_world: traced.is_some(), is_zoom_even };
        commands.dispatch(kernel, size / PACKET_SIZE, &[&self.zoom.as_entire_binding(), canvas, below, target]);
        Ok(picture)
    }
}

/// Takes the plain rectangles that cover the whole canvas off the front, and gives what they come to, multiplied by
/// its alpha. A flash or a fade then puts nothing in any tile.
fn take_veil(marks: &mut Vec<Mark>, canvas_size: UVec2) -> Vec4 {
    let covers = |mark: &&Mark| {
        let [first, end] = mark.bounds();
        mark.is_plain_rectangle() && first.cmple(Vec2::ZERO).all() && end.cmpge(canvas_size.as_vec2()).all()
    };
    let count = marks.iter().take_while(covers).count();
    marks.drain(..count).fold(Vec4::ZERO, |veil, mark| {
        let color = Vec4::from(mark.tint.to_le_bytes().map(f32::from)) / 255.0;
        veil + (1.0 - veil.w) * color.w * color.with_w(1.0)
    })
}
