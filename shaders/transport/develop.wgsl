// From the film to the picture. An invocation takes a pixel.
#import shading/tone_map
#import shared/invocation
#import transport/film_input

#binding var picture: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, tile.size);
    if all(pixel < tile.size) {
        let mean = load_film(pixel);
        textureStore(picture, pixel, encoded(displayed(mean.radiance, mean.tone_map_bypass, mean.alpha)));
    }
}
