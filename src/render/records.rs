//! The bytes that kernels read and write. Each struct mirrors the WGSL struct of the same name, which
//! says what its fields mean; a test holds the two layouts together.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};

/// A struct's name and size, and the name, offset and size of each field.
#[cfg(test)]
pub(super) type Layout = (&'static str, usize, Vec<(&'static str, usize, usize)>);

macro_rules! records {
    ($(struct $name:ident { $($field:ident: $type:ty,)* })*) => {
        $(
            #[cfg_attr(not(all(feature = "window", feature = "tabs")), allow(dead_code, reason = "two are for those alone"))]
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
            pub(super) struct $name { $(pub $field: $type,)* }
        )*

        #[cfg(test)]
        pub(super) fn layouts() -> Vec<Layout> {
            vec![$((
                stringify!($name),
                size_of::<$name>(),
                vec![$((stringify!($field), std::mem::offset_of!($name, $field), size_of::<$type>()),)*],
            ),)*]
        }
    };
}

records! {
    struct View {
        eye: Vec3, root: u32,
        corner: Vec3, exposure: f32,
        per_column: Vec3, fog: f32,
        per_row: Vec3, stars: f32,
        ambient_above: Vec3, nearest: f32,
        ambient_below: Vec3, farthest: f32,
        zenith: Vec3, sky_faces: u32,
        horizon: Vec3, negligible_light: f32,
        ground: Vec3, samples: u32,
        report: u32, blended_root: u32, sharpness: f32, coarsest_cell: f32,
        sky_opacity: f32, premultiplies: u32, padding: [u32; 2],
    }
    struct Slice {
        origin: UVec2, size: UVec2,
        jitter: Vec2, lights: UVec2,
        sample_index: u32, counts_rays: u32,
        is_first_batch: u32, is_last_batch: u32,
        round: u32, shadows_a_round: u32, steps_a_round: u32, padding: u32,
    }
    struct PackedBox {
        center: Vec3, half_size: u32,
    }
    struct Node {
        boxes: [PackedBox; 4],
        links: [u32; 4],
    }
    struct Details {
        bounds: PackedBox,
        coarse: [u32; 4],
        full: u32, first_cell: f32, padding: [u32; 2],
    }
    struct Instance {
        x_axis: Vec3, kind: u32,
        y_axis: Vec3, flags: u32,
        z_axis: Vec3, root: u32,
        position: Vec3, stride: u32,
        top: Vec2, material: u32, vista: u32,
    }
    struct Vista {
        axes: [[f32; 4]; 3],
        position: Vec3, kind: u32,
    }
    struct Corner {
        position: Vec3, normal: u32,
    }
    struct Triangle {
        corners: [Corner; 3],
        colors: [u32; 3], material: u32,
    }
    struct TriangleUvs {
        uvs: [Vec2; 3], padding: [u32; 2],
    }
    struct Point {
        position: Vec3, radius: f32,
        normal: u32, color: u32, material: u32, padding: u32,
    }
    struct Bend {
        origin: Vec3, scale: f32,
        vertices: u32, vertex_stride: u32, influences: u32, joints: u32,
        morphs: u32, morph_count: u32, indices: u32, node_order: u32,
        rest: u32, first_triangle: u32, stride: u32, address: u32,
        copy: u32, corners: u32, padding: [u32; 2],
    }
    struct Task {
        bend: u32, first: u32, end: u32,
    }
    struct Material {
        color: Vec3, gloss: u32,
        emission: Vec3, flags: u32,
        textures: [u32; 2], tile_size: f32, cutout: f32,
    }
    struct Texture {
        u_axis: Vec2, v_axis: Vec2,
        offset: Vec2, mips: u32, mode: u32,
    }
    struct Mip {
        size: UVec2, pixels: u32, padding: u32,
    }
    struct Light {
        position: Vec3, inverse_range: f32,
        power: Vec3, radius: f32,
        cone_axis: Vec3, cone_offset: f32,
        casts_shadows: u32, core: f32, tint: u32, is_sun: u32,
    }
    struct Mark {
        origin: Vec2, per_pixel: Vec2,
        size: u32, kind_and_palette: u32, wash: u32, tint: u32,
        shape: [u32; 4],
    }
    struct Swatch {
        paint: u32, pattern_paint: u32, pattern: u32, follows_hue: u32,
    }
    struct Tiling {
        veil: [f32; 4],
        background: [f32; 4],
        tile_count: u32, padding: [u32; 3],
    }
    struct Zoom {
        paper: [f32; 4],
        size: UVec2, canvas_per_pixel: Vec2,
    }
    struct Fading {
        size: UVec2, gain: f32, is_out: u32,
    }
    struct Grid {
        size: UVec2, fineness: Vec2,
        run_length: u32, run_count: u32, continues: u32, price: f32,
        second_price: f32, budget: u32, is_estimate: u32, first_favoured: u32,
    }
    struct Scaling {
        size: UVec2, start: f32, step: f32,
        is_down: u32, straightens: u32, is_crisp: u32, padding: u32,
    }
    struct Cell {
        glyph: u32, fg: u32, bg: u32,
    }
    struct Presentation {
        grid_size: UVec2, cell_size: UVec2,
        per_pixel: Vec2, has_cells: u32, is_colorless: u32,
    }
    struct Cuts {
        first: Vec2, pitch: Vec2,
        count: UVec2, picture_size: UVec2,
        side: f32, detail: u32, stamp: u32, padding: u32,
    }
    struct Canvas {
        grid_size: UVec2, cell_size: UVec2,
    }
}

pub(super) type Texel = [u32; 4];

/// The length of a record, in texels.
pub(super) const fn texels<T>() -> u32 {
    (size_of::<T>() / size_of::<Texel>()) as u32
}

/// No record has this address.
pub(super) const NONE: u32 = 0;
/// A link's address lies below this bit, and a leaf's count from it up.
pub(super) const LEAF_SHIFT: u32 = 28;

pub(super) fn leaf_link(address: u32, count: u32) -> u32 {
    count << LEAF_SHIFT | address
}

impl Details {
    /// In place of a leaf's count.
    pub const MARK: u32 = 15;
}

impl Instance {
    pub const MESH: u32 = 0;
    pub const FRUSTUM: u32 = 1;
    pub const SPHERE: u32 = 2;
    pub const DISC: u32 = 3;
    pub const BILLBOARD: u32 = 4;
    pub const POINT_CLOUD: u32 = 5;

    pub const CASTS_SHADOWS: u32 = 1;
    pub const HAS_CUTOUT: u32 = 2;
    pub const UNLIT: u32 = 4;
    pub const VISIBLE: u32 = 8;
    pub const TURNS: u32 = 16;
    pub const BLENDED: u32 = 32;
    pub const FILLED: u32 = 64;
    pub const CULLS_BACK_FACES: u32 = 128;
}

impl Vista {
    pub const MIRROR: u32 = 0;
    pub const PORTAL: u32 = 1;
    pub const SCREEN: u32 = 2;
    pub const MINIATURE: u32 = 3;
    pub const SKY: u32 = 4;
}

impl Mark {
    pub const STENCIL: u32 = 0;
    pub const RECTANGLE: u32 = 1;
    pub const RING: u32 = 2;
    pub const LINE: u32 = 3;
    pub const FLAME: u32 = 4;
    pub const CLOUD: u32 = 5;
    pub const BOLT: u32 = 6;
    pub const PICTURE: u32 = 7;
    pub const BLUR: u32 = 8;

    pub const ADDITIVE: u32 = 1 << 31;
}

impl Cell {
    pub const UNKNOWN: u32 = u32::MAX;
    pub const OWN_COLOR: u32 = 1 << 24;
}

pub(super) fn pack_rgb([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_le_bytes([red, green, blue, 0])
}

/// The twin of `pack_normal` in `normal.wgsl`. It never gives 0, which marks a flat triangle.
pub(super) fn pack_normal(normal: Vec3) -> u32 {
    let flat = normal.truncate() / normal.abs().element_sum();
    let folded = if normal.z < 0.0 { (1.0 - Vec2::new(flat.y, flat.x).abs()) * flat.signum() } else { flat };
    let words = ((folded * 0.5 + 0.5) * 65535.0).round().as_uvec2();
    (words.x | words.y << 16).max(1)
}

impl View {
    /// What `report` can be.
    pub const COST: u32 = 1;
    pub const PICK: u32 = 2;
}

pub(super) fn unpack_normal(packed: u32) -> Vec3 {
    let flat = UVec2::new(packed & 0xffff, packed >> 16).as_vec2() * (2.0 / 65535.0) - 1.0;
    let z = 1.0 - flat.abs().element_sum();
    (flat + z.min(0.0) * flat.signum()).extend(z).normalize()
}
