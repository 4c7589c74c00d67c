// Direct lighting. Adds a batch of lights to each pixel, and after the last batch resolves it. An invocation takes a
// pixel, and traces a shadow ray to each light that could matter to it.
#import shading/light_sums
#import shared/loop_budget
#import trace/shadow
#import trace/single/traverse

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, tile.size);
    if any(pixel >= tile.size) || was_done_in_earlier_round(tile_index(pixel)) {
        return;
    }
    let sample = load_gbuffer(pixel);
    var radiance = sample.base_radiance * f32(tile.is_first_dispatch);
    var shadows = 0u;
    var resumes_at = DONE;
    if sample.kind != MISSED {
        let first = resume_point(tile_index(pixel), tile.first_light);
        for (var address = first; address < tile.end_of_lights; address += LIGHT_TEXELS) {
            if is_budget_spent(shadows, steps) {
                resumes_at = address;
                break;
            }
            if !is_in_range(address, sample.position) {
                continue;
            }
            let light = light_for_sample(address, sample.position);
            // Fetching the sample again is cheaper than holding all of it in registers through each traversal.
            let lit = sample_light(light, load_gbuffer_samples(pixel));
            var hits = no_hits(lit.rays);
            if light.casts_shadows != 0u && is_active(lit.rays.end) {
                hits = trace(invocation, lit.rays, view.root, hits);
                shadows++;
            }
            radiance += where_lit(lit.radiance, unblocked(hits));
        }
    }
    save_resume_point(invocation, tile_index(pixel), resumes_at);
    store_light(pixel, radiance, sample.tone_map_bypass, sample.alpha, tile.is_last_batch == 0u || resumes_at != DONE);
    count_shadow_rays(shadows);
    check_loop_limit();
}
