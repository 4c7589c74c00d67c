// Where a lightmap's texels are.
//
// A surface is projected along the axes that it faces most, onto a square lattice that is fixed in the world. Along each
// axis, space is cut into layers as thick as a cell is wide. A hash table holds just the cells that some surface covers.
// So faces in one plane share their texels, however they were cut up, and no mesh needs coordinates of its own.
#import shared/bits

#binding var<uniform> lightmap: LightmapParams;
// An entry is a cell's key, and then the index of the first of the two texels in each of its two rows.
#input lightmap_cells: rgba32uint

struct LightmapParams {
    // The eye on the lattice, and the cells to a unit of length.
    eye: vec3f,
    cells_per_unit: f32,
    // The same for the grid of probes.
    probe_eye: vec3f,
    probes_per_unit: f32,
    probe_counts: vec3u,
    // Each probe has six texels, which come after those of the surfaces.
    first_probe: u32,
    // The table's length is a power of two. This is 32 less its logarithm.
    hash_shift: u32,
}

const LIGHTMAP_WIDTH = 4096u;

fn lightmap_pixel(index: u32) -> vec2u {
    return vec2u(index % LIGHTMAP_WIDTH, index / LIGHTMAP_WIDTH);
}

// A vector as its two coordinates on the lattice of an axis, and then its depth along that axis.
fn projected(v: vec3f, axis: u32) -> vec3f {
    return select(select(v, v.zxy, axis == 1u), v.yzx, axis == 0u);
}

fn unprojected(v: vec3f, axis: u32) -> vec3f {
    return select(select(v, v.yzx, axis == 1u), v.zxy, axis == 0u);
}

// The sides are numbered from 1: +X, -X, +Y, -Y, +Z, -Z. An entry that is free has a side of 0. The backs of surfaces
// have sides of their own, or the inside of a thin wall would find the texels of its other face.
const BACK_SIDE = 8u;

fn side_of(axis: u32, is_negative: bool, is_front: bool) -> u32 {
    return 1u + 2u * axis + u32(is_negative) + select(BACK_SIDE, 0u, is_front);
}

// The first texels of the two rows of the cell whose low corner is `corner`, or NO_CELL.
const NO_CELL = vec2u(0xffffffffu);

fn find_cell(corner: vec3f, side: u32) -> vec2u {
    let whole = rounded3(clamp(corner, vec3f(), vec3f(65535.0)));
    let key = vec2u(whole.x | (whole.y << 16u), whole.z | (side << 16u));
    let mixed = key.x * 0x9e3779b1u + key.y * 0x85ebca6bu;
    var slot = ((mixed ^ (mixed >> 15u)) * 0xc2b2ae35u) >> lightmap.hash_shift;
    // Linear probing. The table ends in a free entry.
    var entry: vec4u;
    loop {
        entry = read_lightmap_cells(lightmap_pixel(slot));
        slot++;
        if all(entry.xy == key) || entry.y == 0u {
            break;
        }
    }
    return select(entry.zw, NO_CELL, entry.y == 0u);
}
