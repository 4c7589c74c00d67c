//! Finding what is at one pixel. It is the frame's own `trace` kernel, on the pixels of one packet.

use glam::{UVec2, Vec2, Vec3};

use super::prepared_scene::PreparedScene;
use crate::render::device::{Commands, Gpu, RenderError, Texture};
use crate::render::shader::records::{PACKET_SIZE, TileParams, TraceReport, unpack_normal};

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

/// A G-buffer of one packet, whose surface texture takes the reports.
pub(super) struct Picker {
    pub positions: Texture,
    pub reports: Texture,
    pub gloss: Texture,
    readback: wgpu::Buffer,
}

impl Picker {
    pub fn new(gpu: &mut Gpu) -> Self {
        let [positions, reports, gloss] =
            ["picked positions", "reports", "picked gloss"].map(|label| gpu.table(label, PACKET_SIZE));
        let readback = gpu.readback("pick", (wgpu::COPY_BYTES_PER_ROW_ALIGNMENT * PACKET_SIZE.y) as usize);
        Self { positions, reports, gloss, readback }
    }

    /// The packet whose first ray goes through the middle of a pixel.
    pub fn tile(pixel: UVec2) -> TileParams {
        TileParams { origin: pixel, size: PACKET_SIZE, jitter: Vec2::splat(0.5), ..Default::default() }
    }

    /// Waits for that ray's report.
    pub fn read(
        &self,
        mut commands: Commands<'_>,
        prepared: &PreparedScene,
        pixel: UVec2,
    ) -> Result<Option<Pick>, RenderError> {
        commands.download_texture(&self.reports, &self.readback, wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let submission = commands.submit();
        let first = |bytes: &[u8]| bytemuck::pod_read_unaligned(&bytes[..size_of::<TraceReport>()]);
        let report: TraceReport = commands.gpu.read(&self.readback, &submission, first)?;
        let Some(id) = prepared.ids.iter().find_map(|ids| ids.at(report.instance)) else { return Ok(None) };
        let (view, at) = (&prepared.view, pixel.as_vec2() + 0.5);
        let across = view.corner + view.per_column * at.x + view.per_row * at.y;
        let (origin, direction) = if view.apex > 0.0 { (across * view.apex, view.ahead) } else { (Vec3::ZERO, across) };
        let point = view.eye + origin + direction * report.distance;
        Ok(Some(Pick { id, point, normal: unpack_normal(report.face_normal) }))
    }
}
