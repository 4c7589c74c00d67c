// Takes the place of `light` for the console look. An invocation takes a pixel.
#import shared/loop_budget
#import trace/console_light
#import trace/single/traverse

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, tile.size);
    if any(pixel >= tile.size) {
        return;
    }
    let sample = load_gbuffer_samples(pixel);
    var sum: ConsoleLights;
    for (var address = tile.first_light; address < tile.end_of_lights; address += LIGHT_TEXELS) {
        let light = load_light(address);
        let ray = rays_to(light, sample);
        let hits = trace(invocation, ray, select(view.root, NONE, light.casts_shadows == 0u), no_hits(ray));
        sum = add_light(sum, light, sample, hits);
    }
    store_console_light(pixel, ConsoleLight(sum.tint, sum.brightness));
    check_loop_limit();
}
