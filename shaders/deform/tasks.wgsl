// What the kernels that deform meshes share: their bindings, and which item an invocation takes.
//
// They read a mesh's rest pose from the scene buffer, and write a deformed copy to `deformed`, which is then copied to
// the scene buffer whole: a texture cannot portably be read and written at once.
#import shared/invocation
#import shared/records

#binding var<storage, read> tasks: array<DeformTask>;
#binding var<storage, read_write> deformed: array<vec4u>;

// One workgroup's share of one mesh. Every mesh of a frame is in the same dispatches.
struct DeformTask {
    // The address of the mesh's DeformParams.
    params: u32,
    // A range of its vertices, triangles or nodes.
    first: u32,
    end: u32,
}

// A mesh to deform.
struct DeformParams {
    // With `scale`, from the object's space to that in which the copy is stored.
    origin: vec3f,
    scale: f32,
    // The address of the vertices. Each is a Vertex, then `influences` texels of four joints and their weights, then
    // a MorphDelta for each morph target.
    vertices: u32,
    vertex_stride: u32,
    influences: u32,
    // The address of the joints' matrices, three rows each; or NONE.
    joints: u32,
    // The address of a MorphWeight for each active morph target.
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
    // Where the copy is in `deformed`, and where its skinned vertices are.
    copy: u32,
    skinned_vertices: u32,
}

fn load_deform_params(address: u32) -> DeformParams {
    let space = fetch(address);
    let a = fetch(address + 1u);
    let b = fetch(address + 2u);
    let c = fetch(address + 3u);
    let d = fetch(address + 4u);
    return DeformParams(xyz(space), w(space), a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w, d.x, d.y);
}

struct Work {
    mesh: DeformParams,
    item: u32,
    exists: bool,
}

fn work_of(invocation: Invocation) -> Work {
    let task = tasks[block_of(invocation, 1u).y];
    let item = task.first + invocation.index;
    return Work(load_deform_params(task.params), item, item < task.end);
}
