//! The two families of kernels, and what else about a device shapes every kernel that is compiled for it.

use glam::UVec2;

use super::constants::Constants;
use super::constants::Value::Bool;
use super::records::PACKET_SIZE;

/// A family of kernels. Either runs on any adapter, and they draw the same picture.
///
/// A [`Renderer`](crate::Renderer) starts with the one that suits its adapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernels {
    /// Made for hardware: one ray a thread, through a compressed eight-wide BVH.
    Gpu,
    /// Made for software adapters: packets of eight rays, through a four-wide BVH.
    Cpu,
}

impl Kernels {
    /// The pixels across and down that an invocation traces.
    pub(crate) fn pixels_per_invocation(self) -> UVec2 {
        match self {
            Self::Gpu => UVec2::ONE,
            Self::Cpu => PACKET_SIZE,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target {
    pub kernels: Kernels,
    /// See `loop_budget.wgsl`.
    pub has_loop_limit: bool,
    /// Whether an `#input` is a sampled texture, and not a storage texture.
    pub samples_inputs: bool,
    /// Whether the scene buffer is a texture, and not a storage buffer.
    pub has_scene_texture: bool,
}

impl Target {
    pub fn new(kernels: Kernels, has_loop_limit: bool, is_dx12: bool) -> Self {
        let is_for_software = kernels == Kernels::Cpu;
        // wgpu's DX12 backend puts no barrier between a write-only and a read-only use of a storage texture, but has
        // to before the texture is sampled. On lavapipe, a sampled texture is the slower to read.
        Self {
            kernels,
            has_loop_limit,
            samples_inputs: is_dx12 || !is_for_software,
            has_scene_texture: is_for_software,
        }
    }

    pub(super) fn constants(self) -> Constants {
        vec![
            ("WIDE_NODES", Bool(self.kernels == Kernels::Gpu)),
            ("LOOP_LIMIT", Bool(self.has_loop_limit)),
            ("SAMPLED_INPUTS", Bool(self.samples_inputs)),
            ("SCENE_TEXTURE", Bool(self.has_scene_texture)),
        ]
    }
}
