// The spatial hash by which a cloth finds itself. A slot holds the first point of a linked list, or 0.
#import shared/bits
#import simulate/cloth/sheet

fn cell_of(position: vec3f) -> vec3u {
    return rounded3(position / cloth.cell_size);
}

// The low bits are the cell's own, so that no two of a block of eight share a slot.
fn slot_of(cell: vec3u) -> u32 {
    let scrambled = (cell >> vec3u(1u)) * vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    let own = (cell & vec3u(1u)) << vec3u(0u, 1u, 2u);
    return ((((scrambled.x ^ scrambled.y ^ scrambled.z) >> 11u) << 3u) | own.x | own.y | own.z) & cloth.slot_mask;
}
