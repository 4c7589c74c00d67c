// The compressed eight-wide nodes that single rays traverse.
//
// As in a CWBVH, the children's boxes are bytes on a grid over their parent's. Unlike there, each child has a node
// reference of its own, so it may be the root of another tree or a LodGroup.
#import shared/bvh

// Padded to 128 bytes, and stored at a multiple of that: one cache line.
struct WideNode {
    // The low corner of the grid, and the size of its cells.
    origin: vec3f,
    // A bit for each slot that has a child.
    occupied: u32,
    cell: vec3f,
    unused: u32,
    // For each axis, a byte for each child: two words of low planes, and two of high planes.
    planes: array<vec4u, 3>,
    children: array<vec4u, 2>,
}

const WIDE_NODE_TEXELS = 8u;
const FIRST_CHILD_TEXEL = 5u;

// All but the children, of which a ray needs few.
fn load_wide_node(address: u32) -> WideNode {
    let first = fetch(address);
    let planes = array(fetch(address + 2u), fetch(address + 3u), fetch(address + 4u));
    return WideNode(xyz(first), first.w, xyz(fetch(address + 1u)), 0u, planes, array<vec4u, 2>());
}

fn load_child(node_address: u32, slot: u32) -> u32 {
    return fetch_word(node_address + FIRST_CHILD_TEXEL + slot / 4u, slot);
}
