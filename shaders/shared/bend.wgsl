// What the kernels that bend meshes share.
//
// They read a mesh's records at rest from the heap, and write a bent copy to `bent`, which then goes into the
// heap whole: a texture cannot portably be read and written at once.
#import heap
#import invocation

@group(0) @binding(0) var heap: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(1) var<storage, read> tasks: array<Task>;
@group(0) @binding(2) var<storage, read_write> bent: array<vec4u>;

// One workgroup's share of one mesh. Every mesh of a frame is in the same dispatches.
struct Task {
    // The address of the mesh's Bend.
    bend: u32,
    // Its vertices, triangles or nodes.
    first: u32,
    end: u32,
}

// A mesh to bend.
struct Bend {
    // With `scale`, from the object's space to that in which the copy is stored.
    origin: vec3f,
    scale: f32,
    // The address of the vertices: each a Corner, then `influences` texels of four joints and their weights, then
    // one texel for each morph target.
    vertices: u32,
    vertex_stride: u32,
    influences: u32,
    // The address of the joints, three rows each; or NONE.
    joints: u32,
    // The address of the morph targets that play a part: an index and a weight each.
    morphs: u32,
    morph_count: u32,
    // The address of each triangle's three vertex indices, and that of the nodes' indices, deepest first.
    indices: u32,
    node_order: u32,
    // The address of the nodes at rest, and how far after them the triangles start.
    rest: u32,
    first_triangle: u32,
    stride: u32,
    // The address that the copy will have.
    address: u32,
    // Where the copy is in `bent`, and where its vertices are.
    copy: u32,
    corners: u32,
}

fn load_bend(address: u32) -> Bend {
    let space = fetch(address);
    let a = fetch(address + 1u);
    let b = fetch(address + 2u);
    let c = fetch(address + 3u);
    let d = fetch(address + 4u);
    return Bend(xyz(space), w(space), a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w, d.x, d.y);
}

struct Work {
    bend: Bend,
    item: u32,
    exists: bool,
}

fn work_of(invocation: Invocation) -> Work {
    let task = tasks[block_of(invocation, 1u).y];
    let item = task.first + invocation.index;
    return Work(load_bend(task.bend), item, item < task.end);
}
