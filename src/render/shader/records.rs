//! The bytes that kernels read and write. Each struct mirrors the WGSL struct of the same name, which
//! says what its fields mean. Tests compare the layouts, and the constants.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec3, Vec2, Vec3};

use crate::scene::{Cloth, Fluid, MaterialMap};

/// A struct's name and size, and the name, offset and size of each field.
#[cfg(test)]
pub(super) type Layout = (&'static str, usize, Vec<(&'static str, usize, usize)>);

macro_rules! records {
    ($(struct $name:ident { $($field:ident: $type:ty,)* })*) => {
        $(
            #[cfg_attr(not(all(feature = "window", feature = "tabs")), allow(dead_code, reason = "two are for those alone"))]
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
            pub(crate) struct $name { $(pub $field: $type,)* }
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
    // shared/
    struct View {
        eye: Vec3, root: u32,
        corner: Vec3, exposure: f32,
        per_column: Vec3, fog: f32,
        per_row: Vec3, stars: f32,
        ahead: Vec3, apex: f32,
        ambient_above: Vec3, nearest: f32,
        ambient_below: Vec3, farthest: f32,
        zenith: Vec3, sky_faces: u32,
        horizon: Vec3, negligible_light: f32,
        ground: Vec3, samples: u32,
        sky_turn: Vec2, sky_intensity: f32, panorama: u32,
        report: u32, blended_root: u32, filter_width: f32, lod_tolerance: f32,
        sky_opacity: f32, premultiplies: u32, time: f32, is_submerged: u32,
        liquid_box: [[f32; 4]; 2],
        liquid_color: Vec3, liquid_light: f32,
        liquid_extinction: Vec3, tint: u32,
        section_normal: Vec3, section_offset: f32,
        grid_center: Vec3, grid_radius: f32,
        grid_crossing: Vec2, grid_spacing: f32, edge_width: f32,
        viewpoints: [[f32; 4]; 3],
        viewpoint_radii: [f32; 4],
        viewpoint_errors: [f32; 4],
        viewpoint_tolerances: [f32; 4],
    }
    struct TileParams {
        origin: UVec2, size: UVec2,
        jitter: Vec2, first_light: u32, end_of_lights: u32,
        sample_index: u32, counts_rays: u32, is_first_dispatch: u32, is_last_batch: u32,
    }
    struct Round {
        index: u32, shadows: u32, steps: u32,
    }
    struct PackedBox {
        center: Vec3, half_size: u32,
    }
    struct Node {
        boxes: [PackedBox; 4],
        children: [u32; 4],
    }
    struct WideNode {
        origin: Vec3, occupied: u32,
        cell: Vec3, unused: u32,
        planes: [[[u8; 8]; 2]; 3],
        children: [u32; 8],
        padding: Texel,
    }
    struct LodGroup {
        bounds: PackedBox,
        lods: [u32; 4],
        full: u32, first_cell: f32, smooth_lods: u32, padding: u32,
    }
    struct Instance {
        x_axis: Vec3, kind: u32,
        y_axis: Vec3, flags: u32,
        z_axis: Vec3, material: u32,
        position: Vec3, vista: u32,
        shape: Texel,
    }
    struct MeshShape {
        root: u32, stride: u32, impostor: u32, impostor_error: f32,
    }
    struct Impostor {
        center: Vec3, texels: u32,
        inverse_size: Vec3, padding: u32,
    }
    struct ImpostorParams {
        first_instance: u32, first_texel: u32, texel_count: u32, padding: u32,
    }
    struct FrustumShape {
        top: Vec2, face_layouts: u32, padding: u32,
    }
    struct FluidShape {
        size: UVec3, voxels: u32,
    }
    struct BillboardShape {
        first_primitive: u32, primitive_count: u32, half_size: Vec2,
    }
    struct Vista {
        axes: [[f32; 4]; 3],
        origin: Vec3, kind: u32,
    }
    struct Vertex {
        position: Vec3, normal: u32,
    }
    struct Triangle {
        vertices: [Vertex; 3],
        colors: [u32; 3], material: u32,
    }
    struct TriangleUvs {
        uvs: [Vec2; 3], padding: [u32; 2],
    }
    struct Point {
        position: Vec3, radius: f32,
        normal: u32, color: u32, material: u32, padding: u32,
    }
    struct Material {
        color: Vec3, factors: u32,
        emission: Vec3, flags: u32,
        color_texture: u32, emission_texture: u32, tile_size: f32, cutout: f32,
    }
    struct Texture {
        u_axis: Vec2, v_axis: Vec2,
        offset: Vec2, mips: u32, mode: u32,
    }
    struct Mip {
        size: UVec2, pixels: u32, padding: u32,
    }
    struct Light {
        source: Vec3, inverse_range: f32,
        power: Vec3, radius: f32,
        cone_axis: Vec3, cone_offset: f32,
        casts_shadows: u32, min_distance: f32, tint: u32, kind: u32,
        half_size: f32, padding: [u32; 3],
    }

    // materials/
    struct PbrMaterial {
        specular_color: Vec3, specular: f32,
        absorption: Vec3, transmission: f32,
        sheen: Vec3, sheen_roughness: f32,
        metallic: f32, roughness: f32, clearcoat: f32, clearcoat_roughness: f32,
        ior: f32, normal_scale: f32, occlusion_strength: f32, map_count: u32,
    }
    struct PbrMap {
        texture: Texture,
        roles: u32, padding: [u32; 3],
    }

    // shading/
    struct TraceReport {
        steps: u32, instance: u32, distance: f32, face_normal: u32,
    }

    // lightmap/
    struct LightmapParams {
        eye: Vec3, cells_per_unit: f32,
        probe_eye: Vec3, probes_per_unit: f32,
        probe_counts: UVec3, first_probe: u32,
        hash_shift: u32, padding: [u32; 3],
    }

    // transport/
    struct SweepParams {
        eye: Vec3, spacing: f32,
        probe_spacing: f32, chunk_count: u32, first_ray: u32, rays: u32,
        blend: f32, light_samples: u32, has_bounces: u32, copies: u32,
    }
    struct Site {
        position: Vec3, texel: u32,
        face_normal: u32, normal: u32, key: UVec2,
    }
    struct Estimate {
        bounced: Vec3, normal: u32,
        reach: UVec2, direct: u32, padding: u32,
    }
    struct TransportScene {
        root: u32, first_light: u32, end_of_lights: u32, first_emitter: u32,
        emitter_count: u32, inverse_emitter_power: f32, listed_boxes: u32, listed_count: u32,
        first_listed: u32, padding: [u32; 3],
    }
    struct ListedShape {
        rows: [[f32; 4]; 3],
    }
    struct Emitter {
        origin: Vec3, cumulative_power: f32,
        x_axis: Vec3, kind: u32,
        y_axis: Vec3, unused_y: u32,
        z_axis: Vec3, unused_z: u32,
        radiance: Vec3, padding: u32,
    }

    // simulate/
    struct Collider {
        low: Vec3, kind: u32,
        high: Vec3, travel: f32,
        x_axis: Vec3, top_x: f32,
        y_axis: Vec3, top_z: f32,
        z_axis: Vec3, root: u32,
        center: Vec3, half_x: f32,
        velocity: Vec3, half_y: f32,
        spin: Vec3, half_z: f32,
    }
    struct ClothPin {
        rows: [[f32; 4]; 3],
        first: UVec2, last: UVec2,
    }
    struct ClothParams {
        size: UVec2, spacing: Vec2,
        stretch: Vec2, bend: Vec2,
        gravity: Vec3, shear: f32,
        wind: Vec3, gusts: f32,
        phases: Vec3, drag: f32,
        shift: Vec3, friction: f32,
        low: Vec3, thickness: f32,
        high: Vec3, diameter: f32,
        slack: f32, pin_count: u32, cell_size: f32, slot_mask: u32,
        pins: [ClothPin; Cloth::MAX_PINS],
    }
    struct FluidParams {
        size: UVec3, end: u32,
        strides: UVec3, slot_count: u32,
        gravity: Vec3, full_weight: f32,
        stretch: Vec3, relaxation: f32,
        diffusion: f32, substep_seconds: f32, substeps: f32, serial: u32,
    }
    struct FluidParticle {
        position: Vec3, state: u32,
    }
    struct Nozzle {
        center: Vec3, first: u32,
        velocity: Vec3, made: u32,
        across: [f32; 4],
        along: [f32; 4],
    }
    struct DrainBox {
        rows: [[f32; 4]; 3],
    }
    struct Outlets {
        nozzles: [Nozzle; Fluid::MAX_OUTLETS],
        drains: [DrainBox; Fluid::MAX_OUTLETS],
        nozzle_count: u32, drain_count: u32, new_particles: u32, padding: u32,
    }
    struct SurfaceLattice {
        size: UVec3, run_count: u32,
        strides: UVec3, particle_density: f32,
        voxels_per_cell: Vec3, padding: u32,
    }

    // deform/
    struct DeformParams {
        origin: Vec3, scale: f32,
        vertices: u32, vertex_stride: u32, influences: u32, joints: u32,
        morphs: u32, morph_count: u32, indices: u32, node_order: u32,
        rest: u32, first_triangle: u32, stride: u32, address: u32,
        copy: u32, skinned_vertices: u32, padding: [u32; 2],
    }
    struct DeformTask {
        params: u32, first: u32, end: u32,
    }
    struct MorphWeight {
        index: u32, weight: f32, padding: [u32; 2],
    }
    struct MorphDelta {
        position: Vec3, normal: u32,
    }

    // sprites/
    struct SpritePrimitive {
        origin: Vec2, scale: Vec2,
        size_and_blend: u32, kind_and_palette: u32, color_effect: u32, tint: u32,
        shape: Texel,
    }
    struct StencilShape {
        roles: u32, padding: [u32; 3],
    }
    struct AtlasShape {
        corner: Vec2, padding: [u32; 2],
    }
    struct RingShape {
        thickness: f32, padding: [u32; 3],
    }
    struct LineShape {
        start: Vec2, width: f32, padding: u32,
    }
    struct FlameShape {
        frame: u32, sway: f32, padding: [u32; 2],
    }
    struct CloudShape {
        growth: f32, padding: [u32; 3],
    }
    struct BoltShape {
        seed: u32, push: f32, margin: f32, padding: u32,
    }
    struct PictureShape {
        mips: u32, mode: u32, is_round: u32, padding: u32,
    }
    struct Swatch {
        paint: u32, pattern_paint: u32, pattern: u32, follows_hue: u32,
    }
    struct Bin {
        corner: UVec2, first: u32, end: u32,
    }
    struct BlitParams {
        foreground: [f32; 4],
        background: [f32; 4],
        first_bin: u32, end_of_bins: u32, padding: [u32; 2],
    }
    struct ComposeParams {
        background: Vec3, shows_difference: u32,
        size: UVec2, canvas_per_pixel: Vec2,
    }

    // denoise/
    struct DenoiseParams {
        size: UVec2, samples: u32, stride: u32, is_last: u32, padding: [u32; 3],
    }
    // post/
    struct FadeParams {
        size: UVec2, gain: f32, is_out: u32,
    }
    struct BackdropParams {
        color: Vec3, is_premultiplied: u32,
        size: UVec2, padding: [u32; 2],
    }
    struct StrokeParams {
        size: UVec2, middle: Vec2,
        pixel_size: Vec2, count: u32, is_premultiplied: u32,
    }
    struct Stroke {
        start: Vec2, end: Vec2,
        color: Vec3, width: f32,
    }
    struct InkParams {
        size: UVec2, is_on_light: u32, has_line_glyphs: u32,
        toward_key: Vec3, pixel_angle: f32,
        ahead: Vec3, apex: f32,
        is_lettering: u32, shows_faults: u32, padding: [u32; 2],
    }
    struct ResampleParams {
        size: UVec2, start: f32, step: f32,
        is_vertical: u32, premultiplies: u32, unpremultiplies: u32, is_nearest: u32,
    }
    struct DownsampleParams {
        first: Vec2, pitch: Vec2,
        count: UVec2, picture_size: UVec2,
        side: f32, resolution: u32, frame_number: u32, padding: u32,
    }

    // palette/
    struct PaletteParams {
        picture_size: UVec2, fixed_count: u32, color_count: u32,
        round: u32, may_move: u32, padding: [u32; 2],
    }

    // cells/
    struct GridParams {
        size: UVec2, picture_scale: Vec2,
        run_length: u32, run_count: u32, continues: u32, lambda: f32,
        second_lambda: f32, has_budget: u32, budget: u32, is_estimate: u32,
        first_favoured: u32, paper: u32, padding: [u32; 2],
    }
    struct Cell {
        glyph: u32, fg: u32, bg: u32,
    }
    struct PaintParams {
        grid_size: UVec2, cell_size: UVec2,
    }
    struct PresentParams {
        grid_size: UVec2, cell_size: UVec2,
        per_pixel: Vec2, has_cells: u32, is_colorless: u32,
    }
}

impl View {
    pub const NO_TINT: u32 = 0;
    pub const CLAY_TINT: u32 = 1;
    pub const BACKFACES_TINT: u32 = 2;
    pub const UV_TINT: u32 = 3;
    pub const MATERIALS_TINT: u32 = 4;
}

#[cfg(any(feature = "terminal", test))]
pub(crate) const PALETTE_SIZE: u32 = 256;
#[cfg(any(feature = "terminal", test))]
pub(crate) const CLUSTER_WORDS: u32 = 6;
#[cfg(any(feature = "terminal", test))]
pub(crate) const PALETTE_SAMPLES_ACROSS: u32 = 96;
#[cfg(any(feature = "terminal", test))]
pub(crate) const CANDIDATE_STEPS: u32 = 24;
#[cfg(any(feature = "terminal", test))]
pub(crate) const FREE_ENTRY: u32 = 0xff00_0000;

pub(crate) type Texel = [u32; 4];

/// The length of a record, in texels.
pub(crate) const fn texels<T>() -> u32 {
    (size_of::<T>() / size_of::<Texel>()) as u32
}

/// No record has this address.
pub(crate) const NONE: u32 = 0;
/// A node reference has its address below this bit, and its tag from it up.
pub(super) const TAG_SHIFT: u32 = 28;
pub(super) const LOD_GROUP_TAG: u32 = 15;

/// The node reference of `count` primitives at an address.
pub(crate) fn leaf_ref(address: u32, count: u32) -> u32 {
    count << TAG_SHIFT | address
}

pub(crate) fn lod_group_ref(address: u32) -> u32 {
    LOD_GROUP_TAG << TAG_SHIFT | address
}

/// The pixels across and down a packet.
pub(crate) const PACKET_SIZE: UVec2 = UVec2::new(2, 4);
pub(crate) const WORKGROUP_SIDE: u32 = 8;
pub(crate) const WORKGROUP_SIZE: u32 = WORKGROUP_SIDE * WORKGROUP_SIDE;
pub(crate) const SCENE_BUFFER_WIDTH: u32 = 8192;
pub(crate) const QUADTREE_DEPTH: u32 = 9;
#[cfg(test)]
pub(crate) const QUADTREE_TEXELS: u32 = 4_u32.pow(QUADTREE_DEPTH) / 3;
pub(crate) const BLURRED_COPIES: u32 = 8;
pub(crate) const NARROWEST_HALVING: u32 = 16;
pub(crate) const TILES_PER_WORKGROUP: u32 = 2;
pub(crate) const RUNS_PER_WORKGROUP: u32 = 16;
pub(crate) const LAMBDA_COUNT: u32 = 8;
pub(crate) const CELL_FIT_TEXELS: u32 = 6;
pub(crate) const LIGHTMAP_WIDTH: u32 = 4096;
pub(crate) const MOST_LISTED: usize = 128;

impl View {
    pub const NO_REPORT: u32 = 0;
    pub const COST_REPORT: u32 = 1;
    pub const PICK_REPORT: u32 = 2;
}

impl Instance {
    pub const MESH: u32 = 0;
    pub const FRUSTUM: u32 = 1;
    pub const SPHERE: u32 = 2;
    pub const DISC: u32 = 3;
    pub const BILLBOARD: u32 = 4;
    pub const POINT_CLOUD: u32 = 5;
    pub const FLUID: u32 = 6;
    pub const CLUSTER: u32 = 7;

    pub const CASTS_SHADOWS: u32 = 1;
    pub const HAS_CUTOUT: u32 = 2;
    pub const UNLIT: u32 = 4;
    pub const VISIBLE: u32 = 8;
    pub const FACES_RAYS: u32 = 16;
    pub const BLENDED: u32 = 32;
    pub const FILLED: u32 = 64;
    pub const CULLS_BACK_FACES: u32 = 128;
    pub const SAMPLED_EMITTER: u32 = 256;
    pub const LIGHTMAPPED: u32 = 512;
    pub const HAS_GLASS: u32 = 1024;
    pub const HAS_IMPOSTOR: u32 = 2048;
}

impl Impostor {
    pub const MESH_VIEWS_ACROSS: u32 = 6;
    pub const MESH_TEXELS_ACROSS: u32 = 32;
    pub const CLUSTER_VIEWS_ACROSS: u32 = 3;
    pub const CLUSTER_TEXELS_ACROSS: u32 = 8;
}

impl Site {
    pub const PROBE_SIDE: u32 = 7;
    pub const BACK_SIDE: u32 = 8;
}

impl Emitter {
    pub const TRIANGLE: u32 = 0;
    pub const ONE_SIDED_TRIANGLE: u32 = 1;
    pub const DISC: u32 = 2;
    pub const SLAB: u32 = 3;
    pub const SPHERE: u32 = 4;
}

impl Vista {
    pub const MIRROR: u32 = 0;
    pub const PORTAL: u32 = 1;
    pub const SCREEN: u32 = 2;
    pub const SKYBOX: u32 = 3;
    pub const SKY: u32 = 4;
    pub const ORTHOGRAPHIC_SCREEN: u32 = 5;
}

impl SpritePrimitive {
    pub const STENCIL: u32 = 0;
    pub const RECTANGLE: u32 = 1;
    pub const RING: u32 = 2;
    pub const LINE: u32 = 3;
    pub const FLAME: u32 = 4;
    pub const CLOUD: u32 = 5;
    pub const BOLT: u32 = 6;
    pub const FROM_ATLAS: u32 = 7;
    pub const PICTURE: u32 = 8;
    pub const BLUR: u32 = 9;

    pub(super) const KIND_SHIFT: u32 = 28;
    pub(super) const ADDITIVE: u32 = 1 << 31;

    pub fn pack_size_and_blend(size: UVec2, is_additive: bool) -> u32 {
        size.x | size.y << 16 | (u32::from(is_additive) * Self::ADDITIVE)
    }

    pub fn pack_kind_and_palette(kind: u32, palette: u32) -> u32 {
        kind << Self::KIND_SHIFT | palette
    }

    /// `keep` and `grey` are in 128ths, and `hue` in 65,536ths of a turn.
    pub fn pack_color_effect(keep: u32, grey: u32, hue: u32) -> u32 {
        keep | grey << 8 | hue << 16
    }

    fn kind(&self) -> u32 {
        self.kind_and_palette >> Self::KIND_SHIFT
    }

    /// Whether it is a rectangle of one colour that blends in the usual way.
    pub fn is_plain_rectangle(&self) -> bool {
        self.kind_and_palette == Self::pack_kind_and_palette(Self::RECTANGLE, NONE)
            && self.size_and_blend & Self::ADDITIVE == 0
    }

    /// Whether it takes a kernel that has `PICTURES`.
    pub fn is_picture(&self) -> bool {
        self.kind() >= Self::PICTURE
    }

    /// Whether it takes a kernel that has `FORMULAS`.
    pub fn is_formula(&self) -> bool {
        (Self::RING..=Self::BOLT).contains(&self.kind())
    }

    /// The top left and the bottom right corner, in canvas pixels.
    pub fn bounds(&self) -> [Vec2; 2] {
        let size = UVec2::new(self.size_and_blend & 0xffff, self.size_and_blend >> 16 & 0x7fff).as_vec2();
        let opposite = self.origin + (size / self.scale).round();
        [self.origin.min(opposite), self.origin.max(opposite)]
    }
}

impl Vertex {
    pub const NO_NORMAL: u32 = 0;
}

impl Material {
    pub const UNLIT: u32 = 1;
    pub const BLENDED: u32 = 2;
    pub const PBR: u32 = 4;
    pub const SOLID: u32 = 8;
    pub const GLASS: u32 = 16;
    pub const SHADER: u32 = 256;
    pub const RIPPLES: u32 = 2048;

    pub const SERIAL_SHIFT: u32 = 12;
    pub const TRANSMITTANCE_SHIFT: u32 = 24;
}

impl PbrMap {
    pub fn role(map: MaterialMap) -> u32 {
        1 << map as u32
    }
}

impl Texture {
    pub const WRAP_REPEAT: u32 = 0;
    pub const WRAP_CLAMP: u32 = 1;
    pub const WRAP_MIRROR: u32 = 2;
    pub const USES_SECOND_UVS: u32 = 1 << 29;

    pub fn pack_mode(size: UVec2, [across, down]: [u32; 2], is_nearest: bool) -> u32 {
        size.x | size.y << 12 | across << 24 | down << 26 | u32::from(is_nearest) << 28
    }
}

impl Collider {
    pub const BOX: u32 = 0;
    pub const FRUSTUM: u32 = 1;
    pub const SPHERE: u32 = 2;
    pub const DISC: u32 = 3;
    pub const CAPSULE: u32 = 4;
    pub const MESH: u32 = 5;
}

/// The empty texels before a cloth's first column and row: half a patch.
pub(crate) const CLOTH_BORDER: u32 = 2;
pub(crate) const CLOTH_SUBSTEPS: u32 = 8;

pub(crate) const FLUID_WIDTH: u32 = 256;
pub(crate) const TOP_SPEED: f32 = 3.0;
pub(crate) const PARTICLE_WEIGHT: u32 = 128;
pub(crate) const BLOCK_SLOTS: u32 = 1024;
pub(crate) const FULL_POINT: u32 = 250;

impl FluidParticle {
    pub const LIVE: u32 = 1;
}

impl Light {
    pub const POINT: u32 = 0;
    pub const SUN: u32 = 1;
}

impl Cell {
    pub const NO_GLYPH: u32 = u32::MAX;
    pub const DEFAULT_COLOR: u32 = 1 << 24;
}

/// The flags that are set, as one word.
pub(crate) fn pack_flags<const N: usize>(flags: [(u32, bool); N]) -> u32 {
    flags.into_iter().map(|(flag, is_set)| flag * u32::from(is_set)).sum()
}

pub(crate) fn pack_rgb([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_le_bytes([red, green, blue, 0])
}

/// The twin of `pack_normal` in `normal.wgsl`. It never gives [`Vertex::NO_NORMAL`].
pub(crate) fn pack_normal(normal: Vec3) -> u32 {
    let flat = normal.truncate() / normal.abs().element_sum();
    let folded = if normal.z < 0.0 { (1.0 - Vec2::new(flat.y, flat.x).abs()) * flat.signum() } else { flat };
    let words = ((folded * 0.5 + 0.5) * 65535.0).round().as_uvec2();
    (words.x | words.y << 16).max(1)
}

pub(crate) fn unpack_normal(packed: u32) -> Vec3 {
    let flat = UVec2::new(packed & 0xffff, packed >> 16).as_vec2() * (2.0 / 65535.0) - 1.0;
    let z = 1.0 - flat.abs().element_sum();
    (flat + z.min(0.0) * flat.signum()).extend(z).normalize()
}
