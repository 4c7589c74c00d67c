//! A lightmap on the GPU, at one resolution.

use glam::{UVec2, Vec3};

use crate::render::build::CellTable;
use crate::render::device::{Commands, Gpu, Resource, Texture, extent, rows_of};
use crate::render::shader::records::{LIGHTMAP_WIDTH, LightmapParams, Texel};
use crate::scene::{Lattice, Texels};

pub(crate) struct StoredLightmap {
    pub lattice: Lattice,
    pub texels: Texture,
    params: wgpu::Buffer,
    cells: Texture,
    first_probe: u32,
    hash_shift: u32,
}

impl StoredLightmap {
    /// With no light in it.
    pub fn dark(gpu: &mut Gpu, lattice: Lattice, keys: &[u64]) -> Self {
        let CellTable { entries, hash_shift } = CellTable::new(keys);
        let cells = table_for(gpu, "lightmap cells", entries.len());
        fill(gpu, &cells, &entries);
        Self {
            lattice,
            texels: table_for(gpu, "lightmap texels", keys.len() + lattice.probe_texels()),
            params: gpu.uniform::<LightmapParams>("lightmap"),
            cells,
            first_probe: keys.len() as u32,
            hash_shift,
        }
    }

    pub fn new(gpu: &mut Gpu, texels: &Texels) -> Self {
        let stored = Self::dark(gpu, texels.lattice, &texels.keys);
        fill(gpu, &stored.texels, &texels.values);
        stored
    }

    /// Tells the dispatches that follow where they measure from.
    pub fn set_eye(&self, commands: &mut Commands<'_>, eye: Vec3) {
        let Lattice { origin, spacing, probe_origin, probe_spacing, probe_counts } = self.lattice;
        let params = LightmapParams {
            eye: (eye - origin) / spacing,
            cells_per_unit: spacing.recip(),
            probe_eye: (eye - probe_origin) / probe_spacing,
            probes_per_unit: probe_spacing.recip(),
            probe_counts,
            first_probe: self.first_probe,
            hash_shift: self.hash_shift,
            ..Default::default()
        };
        commands.write(&self.params, &[params]);
    }

    pub fn resources(&self) -> [Resource<'_>; 3] {
        [("lightmap", &self.params), ("lightmap_cells", &self.cells), ("lightmap_texels", &self.texels)]
    }
}

fn table_for(gpu: &mut Gpu, label: &str, length: usize) -> Texture {
    gpu.table(label, UVec2::new(LIGHTMAP_WIDTH, (length as u32).div_ceil(LIGHTMAP_WIDTH)))
}

fn fill(gpu: &Gpu, table: &Texture, texels: &[Texel]) {
    for (row, texels) in (0..).zip(texels.chunks(LIGHTMAP_WIDTH as usize)) {
        let (bytes, size) = (bytemuck::cast_slice(texels), extent(UVec2::new(texels.len() as u32, 1)));
        gpu.queue.write_texture(table.at(UVec2::new(0, row)), bytes, rows_of(bytes.len() as u32), size);
    }
}
