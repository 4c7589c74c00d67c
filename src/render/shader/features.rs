//! What a scene uses. A kernel is compiled without the rest, since a software adapter pays even for branches that are
//! never taken.

use super::constants::{Constants, Value};
use super::target::Kernels;

bitflags::bitflags! {
    /// Each is a WGSL constant of the same name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Features: u64 {
        const MESHES = 1;
        const FRUSTA = 1 << 1;
        const SPHERES = 1 << 2;
        const DISCS = 1 << 3;
        const CUTOUTS = 1 << 4;
        const TEXTURES = 1 << 5;
        const EMISSION_TEXTURES = 1 << 6;
        const SMOOTH = 1 << 7;
        const VERTEX_COLORS = 1 << 8;
        const SKY_PICTURES = 1 << 9;
        const STUDIO = 1 << 42;
        const PANORAMA = 1 << 43;
        const PANORAMA_AMBIENT = 1 << 44;
        const STARS = 1 << 10;
        const FOG = 1 << 11;
        const BILLBOARDS = 1 << 12;
        const PICTURES = 1 << 13;
        const BLENDS = 1 << 14;
        const VISTAS = 1 << 15;
        const FACE_LAYOUTS = 1 << 16;
        const FACING_RATIO = 1 << 17;
        const CONSOLE = 1 << 18;
        const POINT_CLOUDS = 1 << 19;
        const TRANSLUCENCY = 1 << 20;
        const SUNS = 1 << 21;
        const POINT_LIGHTS = 1 << 22;
        const LODS = 1 << 23;
        const SINGLE_SIDED = 1 << 24;
        const CLEAR_SKY = 1 << 25;

        const HIGHLIGHTS = 1 << 26;
        const PBR = 1 << 27;
        const PBR_MAPS = 1 << 28;
        const PBR_BLENDS = 1 << 29;
        const TRANSMISSION = 1 << 30;
        const CLEARCOAT = 1 << 31;
        const SHEEN = 1 << 32;
        const SECOND_UVS = 1 << 33;

        const ORTHOGRAPHIC = 1 << 36;
        const SOFT_SHADOWS = 1 << 37;
        const CUSTOM_SHADERS = 1 << 38;

        const INSPECTION = 1 << 34;
        const SECTION = 1 << 35;

        const FLUIDS = 1 << 40;

        const EMITTERS = 1 << 48;
        const LISTS_SHAPES = 1 << 49;
        const LIGHTMAP = 1 << 50;
        const BAKED_SHADOWS = 1 << 51;

        const LIQUIDS = 1 << 58;

        const IMPOSTORS = 1 << 59;
        const VIEWPOINTS = 1 << 60;
    }
}

impl Features {
    /// All that only the BSDF's materials use.
    pub const OF_PBR: Self = Self::PBR
        .union(Self::PBR_MAPS)
        .union(Self::PBR_BLENDS)
        .union(Self::TRANSMISSION)
        .union(Self::CLEARCOAT)
        .union(Self::SHEEN);
}

/// What the kernels that trace rays need to know of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Traversal {
    features: Features,
    stack_size: u32,
}

impl Traversal {
    pub fn new(features: Features, stack_depth: u32, kernels: Kernels) -> Self {
        // Coarse steps spare recompiles.
        let stack_size = match kernels {
            // With each tree's NONE.
            Kernels::Cpu => (stack_depth + 2).next_multiple_of(64),
            Kernels::Gpu => stack_depth.max(1).next_multiple_of(16),
        };
        Self { features, stack_size }
    }

    /// As `trace` takes them. A classic highlight is not its concern, but it lights glass and blended surfaces itself.
    pub fn for_gbuffer(self) -> Self {
        let mut features = self.features - Features::HIGHLIGHTS;
        if features.intersects(Features::TRANSMISSION | Features::PBR_BLENDS) {
            features |= Features::SUNS | Features::POINT_LIGHTS;
        }
        Self { features, ..self }
    }

    /// Whether the G-buffer has its third texel.
    pub fn has_gloss(self) -> bool {
        self.features.contains(Features::PBR)
    }

    /// Without what only shading needs, so that more scenes share a kernel.
    pub fn for_shadows(self) -> Self {
        let shapes = Features::MESHES | Features::FRUSTA | Features::SPHERES | Features::DISCS | Features::BILLBOARDS;
        let meshes = Features::POINT_CLOUDS | Features::SINGLE_SIDED;
        let lods = Features::LODS | Features::IMPOSTORS | Features::VIEWPOINTS;
        let lighting = Features::SUNS | Features::POINT_LIGHTS | Features::CLEAR_SKY;
        let mut features = self.features & (shapes | meshes | lods | Features::PICTURES | lighting);
        features |=
            self.features & (Features::FLUIDS | Features::ORTHOGRAPHIC | Features::SOFT_SHADOWS | Features::SECTION);
        features |= self.features & (Features::PBR | Features::TRANSMISSION | Features::CLEARCOAT | Features::SHEEN);
        if self.features.contains(Features::CUTOUTS) {
            let alphas = Features::FACE_LAYOUTS | Features::VERTEX_COLORS;
            features |= Features::CUTOUTS | Features::TEXTURES | (self.features & alphas);
        }
        Self { features, ..self }
    }

    /// With only what it takes to find which primitive of a mesh is hit.
    pub fn for_impostors(self) -> Self {
        let meshes = Features::MESHES | Features::POINT_CLOUDS | Features::SINGLE_SIDED;
        let lods = Features::LODS | Features::IMPOSTORS;
        let alphas = Features::CUTOUTS | Features::TEXTURES | Features::VERTEX_COLORS;
        Self { features: self.for_shadows().features & (meshes | lods | alphas), ..self }
    }

    /// With the features of `shadows` too, if one kernel may trace both. With these, it would take too long to compile.
    pub fn for_forward(self, shadows: Self) -> Option<Self> {
        let large = Features::VISTAS | Features::TRANSMISSION | Features::BILLBOARDS | Features::CUSTOM_SHADERS;
        (!self.features.intersects(large)).then_some(Self { features: self.features | shadows.features, ..self })
    }

    pub(super) fn constants(self) -> Constants {
        let features = Features::all().iter_names().map(|(name, bit)| (name, Value::Bool(self.features.contains(bit))));
        features.chain([("STACK_SIZE", Value::U32(self.stack_size))]).collect()
    }
}
