//! The node formats of the two families of kernels. `bvh.wgsl` and `wide_bvh.wgsl` have their layouts.

use glam::Vec3;

use crate::render::shader::Kernels;
use crate::render::shader::records::{NONE, Node, PackedBox, Texel, WideNode, texels};
use crate::scene::Bounds;

/// A child's box and its node reference.
pub(super) type Child = (Bounds, u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NodeFormat {
    FourWide,
    EightWide,
}

impl NodeFormat {
    pub fn of(kernels: Kernels) -> Self {
        match kernels {
            Kernels::Cpu => Self::FourWide,
            Kernels::Gpu => Self::EightWide,
        }
    }

    pub(super) fn width(self) -> usize {
        match self {
            Self::FourWide => 4,
            Self::EightWide => 8,
        }
    }

    /// The length of a node.
    pub fn texels(self) -> u32 {
        match self {
            Self::FourWide => texels::<Node>(),
            Self::EightWide => texels::<WideNode>(),
        }
    }

    /// Rounds a length or an address up to where a node may start.
    pub fn align(self, length: usize) -> usize {
        match self {
            Self::FourWide => length,
            Self::EightWide => length.next_multiple_of(self.texels() as usize),
        }
    }

    /// What a node leaves on the stack while one of its children is visited: each of the others, or a word for them all.
    pub(super) fn stack_entries(self, children: usize) -> u32 {
        match self {
            Self::FourWide => children as u32 - 1,
            Self::EightWide => 1,
        }
    }

    /// Appends a node.
    pub(super) fn pack(self, children: &[Child], texels: &mut Vec<Texel>) {
        match self {
            Self::FourWide => texels.extend_from_slice(bytemuck::cast_slice(&[node(children)])),
            Self::EightWide => texels.extend_from_slice(bytemuck::cast_slice(&[wide_node(children)])),
        }
    }
}

fn node(children: &[Child]) -> Node {
    let mut node = Node { children: [NONE; 4], ..Default::default() };
    for (slot, &(bounds, node_ref)) in children.iter().enumerate() {
        (node.boxes[slot], node.children[slot]) = (pack_box(bounds), node_ref);
    }
    node
}

/// The result holds `bounds`, with a margin for the rounding of its centre and of rays near it.
pub(super) fn pack_box(bounds: Bounds) -> PackedBox {
    let center = bounds.center();
    let half = (bounds.max - center).max(center - bounds.min) + center.abs() * (2.0 * f32::EPSILON);
    // The least power of two of which 255 reach the longest side.
    let exponent = ((half.max_element() / 254.0).to_bits() >> 23) + 1;
    let [x, y, z] = (half / f32::from_bits(exponent << 23)).ceil().max(Vec3::ZERO).as_uvec3().to_array();
    PackedBox { center, half_size: x | y << 8 | z << 16 | exponent << 24 }
}

fn wide_node(children: &[Child]) -> WideNode {
    let whole = children.iter().map(|&(bounds, _)| bounds).reduce(Bounds::union).expect("a node has children");
    // For the rounding of the grid, and of rays near it.
    let margin = whole.min.abs().max(whole.max.abs()) * (2.0 * f32::EPSILON);
    let origin = whole.min - margin;
    let cell = ((whole.max + margin - origin) * (1.000_001 / 255.0)).max(Vec3::splat(1e-30));

    let mut node = WideNode { origin, cell, children: [NONE; 8], ..Default::default() };
    for (slot, &(bounds, node_ref)) in children.iter().enumerate() {
        let low = ((bounds.min - margin - origin) / cell).floor();
        let high = ((bounds.max + margin - origin) / cell).ceil();
        for (axis, [lows, highs]) in node.planes.iter_mut().enumerate() {
            (lows[slot], highs[slot]) = (low[axis] as u8, high[axis] as u8);
        }
        node.children[slot] = node_ref;
        node.occupied |= 1 << slot;
    }
    node
}

#[cfg(test)]
impl NodeFormat {
    /// The children of the node that `texels` starts with, as the kernels see them.
    pub(super) fn unpack(self, texels: &[Texel]) -> Vec<Child> {
        let bytes = bytemuck::cast_slice(&texels[..self.texels() as usize]);
        let children: Vec<_> = if self == Self::FourWide {
            let node: Node = bytemuck::pod_read_unaligned(bytes);
            let unpack_box = |packed: PackedBox| {
                let [x, y, z, exponent] = packed.half_size.to_le_bytes();
                let half = Vec3::from([x, y, z].map(f32::from)) * f32::from_bits(u32::from(exponent) << 23);
                Bounds { min: packed.center - half, max: packed.center + half }
            };
            node.boxes.map(unpack_box).into_iter().zip(node.children).collect()
        } else {
            let node: WideNode = bytemuck::pod_read_unaligned(bytes);
            let corner = |side: usize, slot: usize| {
                node.origin + node.cell * Vec3::from(node.planes.map(|axis| f32::from(axis[side][slot])))
            };
            (0..8).map(|slot| Bounds { min: corner(0, slot), max: corner(1, slot) }).zip(node.children).collect()
        };
        children.into_iter().filter(|&(_, node_ref)| node_ref != NONE).collect()
    }
}
