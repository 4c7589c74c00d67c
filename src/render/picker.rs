//! Finding what is at one pixel. It is the frame's own `trace` kernel, on one packet.

use glam::{UVec2, Vec2, Vec3};

use super::RenderError;
use super::commands::Commands;
use super::gpu::{Gpu, Texture};
use super::records::{self, Texel, unpack_normal};
use super::shot::{PACKET_SIZE, Shot};
use super::world::World;

/// What a ray from the eye meets first. See [`Renderer::pick`](crate::Renderer::pick).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The [object's id](crate::Object::id), or a billboard's [sprite's](crate::Sprite::id).
    pub id: u32,
    /// Where, in the world.
    pub point: Vec3,
    /// The direction out of the surface there, on the eye's side.
    pub normal: Vec3,
}

pub(super) struct Picker {
    pub places: Texture,
    pub reports: Texture,
    readback: wgpu::Buffer,
}

impl Picker {
    pub fn new(gpu: &mut Gpu) -> Self {
        let [places, reports] = ["places", "reports"].map(|label| gpu.table(label, PACKET_SIZE));
        Self {
            places,
            reports,
            readback: gpu.readback("pick", (wgpu::COPY_BYTES_PER_ROW_ALIGNMENT * PACKET_SIZE.y) as usize),
        }
    }

    /// The packet whose first ray goes through the middle of a pixel.
    pub fn slice(pixel: UVec2) -> records::Slice {
        records::Slice { origin: pixel, size: PACKET_SIZE, jitter: Vec2::splat(0.5), ..Default::default() }
    }

    /// Waits for that ray's report.
    pub fn read(
        &self,
        mut commands: Commands<'_>,
        world: &World,
        shot: &Shot,
        pixel: UVec2,
    ) -> Result<Option<Pick>, RenderError> {
        commands.download_texture(&self.reports, &self.readback, wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let submission = commands.submit();
        let [_, instance, distance, normal]: Texel = commands
            .gpu
            .read(&self.readback, &submission, |bytes| bytemuck::pod_read_unaligned(&bytes[..size_of::<Texel>()]))?;
        let (view, at) = (&world.view, pixel.as_vec2() + 0.5);
        let point =
            shot.camera.eye + (view.corner + view.per_column * at.x + view.per_row * at.y) * f32::from_bits(distance);
        Ok(world.ids.iter().find_map(|ids| ids.at(instance)).map(|id| Pick {
            id,
            point,
            normal: unpack_normal(normal),
        }))
    }
}
