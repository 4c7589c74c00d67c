//! From flat sprites to a canvas, and from that to the picture.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::RenderError;
use super::bins::Bins;
use super::commands::Commands;
use super::gpu::{Gpu, Texture};
use super::kernel::Kernel;
use super::marks::add_marks;
use super::records::{self, Mark};
use super::residents::Residents;
use super::shot::{PACKET_SIZE, Shot};
use crate::scene::Scene;

pub(super) struct Blitter {
    bins: wgpu::Buffer,
    zoom: wgpu::Buffer,
    canvas: Option<Texture>,
    picture: Option<Texture>,
}

impl Blitter {
    pub fn new(gpu: &mut Gpu) -> Self {
        let (bins, zoom) = (gpu.uniform::<records::Bins>("bins"), gpu.uniform::<records::Zoom>("zoom"));
        Self { bins, zoom, canvas: None, picture: None }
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
        let size = shot.canvas_size();
        let bins = upload(commands, residents, scene, shot)?;
        let canvas = sized(&mut self.canvas, commands.gpu, size);
        commands.write(&self.bins, &[bins]);
        let resources = [&self.bins.as_entire_binding(), &residents.heap.texture.binding(), &canvas.binding()];
        commands.dispatch(Kernel::Blit, size / PACKET_SIZE, &resources);
        if traced.is_none() && shot.pixels_per_canvas == Vec2::ONE {
            return Ok(canvas);
        }

        let size = shot.padded_size();
        let picture = sized(&mut self.picture, commands.gpu, size);
        let zoom = records::Zoom { size, canvas_per_pixel: shot.pixels_per_canvas.recip() };
        commands.write(&self.zoom, &[zoom]);
        let [canvas, below, target] = &[canvas, traced.unwrap_or(canvas), picture].map(Texture::binding);
        let kernel = Kernel::Compose { over_world: traced.is_some() };
        commands.dispatch(kernel, size / PACKET_SIZE, &[&self.zoom.as_entire_binding(), canvas, below, target]);
        Ok(picture)
    }
}

fn sized<'a>(texture: &'a mut Option<Texture>, gpu: &mut Gpu, size: UVec2) -> &'a Texture {
    texture.take_if(|texture| texture.size() != size);
    texture.get_or_insert_with(|| gpu.picture("canvas", size))
}

fn upload(
    commands: &mut Commands<'_>,
    residents: &mut Residents,
    scene: &Scene,
    shot: &Shot,
) -> Result<records::Bins, RenderError> {
    let size = shot.canvas_size();
    let mut marks = Vec::with_capacity(scene.sprites.len());
    for sprite in scene.sprites().rev() {
        add_marks(
            commands.gpu,
            residents,
            sprite,
            sprite.corner().as_i64vec2() - shot.scroll.as_i64vec2(),
            scene.time,
            &mut marks,
        )?;
    }
    marks.retain(|mark: &Mark| {
        let [first, end] = mark.bounds();
        first.cmplt(size.as_vec2()).all() && end.cmpgt(Vec2::ZERO).all()
    });

    let (bins, marks) = (Bins::new(&marks, size)?, bytemuck::cast_slice(&marks));
    let first_mark = residents.heap.allocate_for_frame(commands.gpu, marks.len() + bins.texel_count())?;
    let tiles = first_mark + marks.len() as u32;
    residents.heap.write_for_frame(commands, first_mark, marks);
    residents.heap.write_for_frame(commands, tiles, &bins.pack(tiles, first_mark));

    let opaque = |srgb: [u8; 3]| (Vec3::from(srgb.map(f32::from)) / 255.0).extend(1.0);
    let background = scene.background.map_or(Vec4::ZERO, |color| opaque(color.to_srgb8())).to_array();
    Ok(records::Bins { background, size, tiles, tiles_across: bins.across })
}
