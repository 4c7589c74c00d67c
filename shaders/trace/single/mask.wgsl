// Takes the place of `light` for the shadow mask. An invocation takes a pixel.
#import shared/loop_budget
#import trace/shadow_mask
#import trace/single/traverse

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, tile.size);
    if any(pixel >= tile.size) {
        return;
    }
    let sample = load_gbuffer_samples(pixel);
    let ray = rays_to(load_light(tile.first_light), sample);
    store_grey(pixel, greys_of(sample, trace(invocation, ray, view.root, no_hits(ray))));
    check_loop_limit();
}
