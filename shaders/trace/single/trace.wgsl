// Traces each pixel's view ray, on through any vistas and glass, shades its hit, and fills the G-buffer. An invocation takes a pixel.
#expect BLENDS: bool
#import shared/loop_budget
#import trace/gbuffer_output
#import trace/single/traverse

// Finds the nearest opaque hit, and then accumulates the blended layers in front of it.
// A loop, so that traversal is compiled once.
fn trace_both_trees(invocation: Invocation, ray: Rays) -> Hit {
    var hits = no_hits(ray);
    var root = view.root;
    loop {
        hits = trace(invocation, ray, root, hits);
        if !BLENDS || root == view.blended_root {
            break;
        }
        root = view.blended_root;
    }
    return Hit(hits.end, hits.instance, hits.payload);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, tile.size);
    if any(pixel >= tile.size) {
        return;
    }
    var path = path_from_eye(pixel);
    loop {
        let hit = trace_both_trees(invocation, Rays(path.ray.origin, path.ray.direction, 0.0, path.max_distance));
        if !shade_or_extend(pixel, 0u, &path, hit) {
            break;
        }
        vista_depth++;
    }
    check_loop_limit();
}
