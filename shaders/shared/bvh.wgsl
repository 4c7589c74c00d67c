// Node references and LOD groups, which every BVH has; and the four-wide nodes that packets traverse.
#import shared/scene_buffer

// A node reference is NONE, or a 4-bit tag above an address. The tag is 0 for a Node, LOD_GROUP_TAG for a LodGroup, and
// otherwise the number of primitives in a leaf.
const TAG_SHIFT = 28u;
const LOD_GROUP_TAG = 15u;

fn is_node(node_ref: u32) -> bool {
    return node_ref != NONE && node_ref >> TAG_SHIFT == 0u;
}

fn is_lod_group(node_ref: u32) -> bool {
    return node_ref >> TAG_SHIFT == LOD_GROUP_TAG;
}

// Test for a LodGroup first, in a tree that may have one.
fn is_leaf(node_ref: u32) -> bool {
    return leaf_count(node_ref) != 0u;
}

fn leaf_count(leaf: u32) -> u32 {
    return leaf >> TAG_SHIFT;
}

fn address_of(node_ref: u32) -> u32 {
    return node_ref & ((1u << TAG_SHIFT) - 1u);
}

// The leaf without its first primitive, where primitives are `stride` texels apart.
fn rest_of_leaf(leaf: u32, stride: u32) -> u32 {
    return leaf + (stride - (1u << TAG_SHIFT));
}

struct PackedBox {
    center: vec3f,
    // Half the size, rounded up: three 8-bit mantissas, then the float exponent that they share.
    half_size: u32,
}

fn half_size(packed: PackedBox) -> vec3f {
    let mantissas = (vec3u(packed.half_size) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu);
    return vec3f(vec3i(mantissas)) * bitcast<f32>((packed.half_size >> 24u) << 23u);
}

// Up to four children in 80 bytes. The references that are NONE come last.
struct Node {
    boxes: array<PackedBox, 4>,
    children: vec4u,
}

const NODE_TEXELS = 5u;

fn load_box(address: u32) -> PackedBox {
    let texel = fetch(address);
    return PackedBox(xyz(texel), texel.w);
}

fn load_children(node_address: u32) -> vec4u {
    return fetch(node_address + 4u);
}

fn load_node(address: u32) -> Node {
    let boxes = array(load_box(address), load_box(address + 1u), load_box(address + 2u), load_box(address + 3u));
    return Node(boxes, load_children(address));
}

// A chunk of a mesh, and four LODs of it. Each LOD was clustered in cells twice the size of the one before.
struct LodGroup {
    bounds: PackedBox,
    // Node references.
    lods: vec4u,
    full: u32,
    first_cell: f32,
    // How many of them, from the first, lost so little that they may be seen from half as far.
    smooth_lods: u32,
}

fn load_lod_group(address: u32) -> LodGroup {
    let rest = fetch(address + 2u);
    return LodGroup(load_box(address), fetch(address + 1u), rest.x, bitcast<f32>(rest.y), rest.z);
}
