// BVH refit. Copies one level of nodes, with boxes that fit the deformed triangles. The level below is done already.
// An invocation takes a node.
#expect WIDE_NODES: bool
#if !WIDE_NODES
#import deform/node
#else
#import deform/wide_node
#endif

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let work = work_of(invocation);
    if work.exists {
        refit_node(work.mesh, fetch_word(work.mesh.node_order + work.item / 4u, work.item));
    }
}
