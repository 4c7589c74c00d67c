//! Making impostors: room for their views, and the pass that takes those. `impostor_views.wgsl` has the layout.

use std::ops::Range;

use glam::Vec3;

use super::scene_buffer::SceneBuffer;
use crate::render::device::{Commands, Gpu, RenderError};
use crate::render::shader::records::{
    self, Impostor, ImpostorParams, Instance, MeshShape, SCENE_BUFFER_WIDTH, Texel, WORKGROUP_SIZE, texels,
};
use crate::render::shader::{Features, Kernel, Traversal};
use crate::scene::Bounds;

/// Whole rows of the scene buffer, and few enough rays for any work budget.
const TEXELS_IN_A_DISPATCH: u32 = 16 * SCENE_BUFFER_WIDTH;

/// How finely an impostor samples directions and positions.
#[derive(Clone, Copy)]
pub(super) struct Resolution {
    views_across: u32,
    texels_across: u32,
    /// The width of a usual view, over the box's longest side.
    width: f32,
}

impl Resolution {
    pub const OF_MESH: Self =
        Self { views_across: Impostor::MESH_VIEWS_ACROSS, texels_across: Impostor::MESH_TEXELS_ACROSS, width: 2.0 };
    /// Most are flat, so a slanted view of one is hardly wider than it is.
    pub const OF_CLUSTER: Self = Self {
        views_across: Impostor::CLUSTER_VIEWS_ACROSS,
        texels_across: Impostor::CLUSTER_TEXELS_ACROSS,
        width: 1.0,
    };

    fn texel_count(self) -> u32 {
        6 * (self.views_across * self.texels_across).pow(2)
    }

    /// The width of a texel.
    pub fn error(self, bounds: Bounds) -> f32 {
        self.width * bounds.size().max_element() / self.texels_across as f32
    }

    /// Gives an instance the impostor at `address`. `bounds` are the instance's, in the world.
    pub fn attach(self, record: &mut Instance, address: u32, bounds: Bounds) {
        record.flags |= Instance::HAS_IMPOSTOR;
        let shape: &mut MeshShape = bytemuck::cast_mut(&mut record.shape);
        (shape.impostor, shape.impostor_error) = (address, self.error(bounds));
    }
}

/// Impostors of one resolution, side by side in the scene buffer.
pub(super) struct Impostors {
    /// Their records come first.
    pub texels: Range<u32>,
    /// In whole rows.
    first_view: u32,
    view_texels: u32,
}

impl Impostors {
    /// Stores one for each box, which is in its instance's space. Their views are still to be taken.
    pub fn new(
        gpu: &mut Gpu,
        scene_buffer: &mut SceneBuffer,
        boxes: &[Bounds],
        resolution: Resolution,
    ) -> Result<Self, RenderError> {
        let [record_texels, view_texels] =
            [texels::<Impostor>(), resolution.texel_count()].map(|each| each * boxes.len() as u32);
        let [texels, Range { start: first_view, .. }] =
            scene_buffer.allocate_rows(gpu, record_texels, view_texels as usize)?;
        let record = |(index, bounds): (u32, &Bounds)| Impostor {
            center: bounds.center(),
            texels: first_view + index * resolution.texel_count(),
            // A flat thing is given some depth.
            inverse_size: bounds.size().max(Vec3::splat(bounds.size().max_element() / 64.0)).recip(),
            padding: 0,
        };
        let records: Vec<_> = (0..).zip(boxes).map(record).collect();
        scene_buffer.write(gpu, texels.start, bytemuck::cast_slice(&records));
        Ok(Self { texels, first_view, view_texels })
    }

    pub fn address_of(&self, index: usize) -> u32 {
        self.texels.start + index as u32 * texels::<Impostor>()
    }

    /// Takes their views, and submits that work. From `first_instance` on there is an instance for each, with an
    /// identity matrix. `features` and `stack_depth` are those of what they show, which may lose details up to `error`.
    pub fn take_views(
        &self,
        commands: &mut Commands<'_>,
        scene_buffer: &SceneBuffer,
        first_instance: u32,
        features: Features,
        stack_depth: u32,
        error: f32,
    ) -> Result<(), RenderError> {
        let gpu = &mut *commands.gpu;
        let kernel = Kernel::Impostor(Traversal::new(features, stack_depth, gpu.target().kernels).for_impostors());
        let (view, tile) = (gpu.uniform::<records::View>("view"), gpu.uniform::<records::TileParams>("tile"));
        let params = gpu.uniform::<ImpostorParams>("impostor params");
        let taken = gpu.storage("impostor views", TEXELS_IN_A_DISPATCH as usize * size_of::<Texel>());
        // The eye is at the origin, and the rays are as good as parallel.
        commands.write(&view, &[records::View { lod_tolerance: 1e-9 * error, apex: 1e9, ..Default::default() }]);
        for first_texel in (0..self.view_texels).step_by(TEXELS_IN_A_DISPATCH as usize) {
            let texel_count = TEXELS_IN_A_DISPATCH.min(self.view_texels - first_texel);
            commands.reserve(texel_count.into())?;
            commands.write(&params, &[ImpostorParams { first_instance, first_texel, texel_count, padding: 0 }]);
            commands.dispatch_groups(
                kernel,
                texel_count.div_ceil(WORKGROUP_SIZE),
                &[
                    ("scene_buffer", &scene_buffer.texels),
                    ("view", &view),
                    ("tile", &tile),
                    ("params", &params),
                    ("taken", &taken),
                ],
            );
            let start = self.first_view + first_texel;
            let rows = start..start + texel_count.next_multiple_of(SCENE_BUFFER_WIDTH);
            scene_buffer.texels.copy_rows(&mut commands.encoder, &taken, rows);
        }
        // The scene buffer may grow next, and that copies only what has been submitted.
        commands.submit();
        Ok(())
    }
}
