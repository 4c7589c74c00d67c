// An HDR picture of all that is round the scene, in the equirectangular projection, with -Z in its middle.
//
// Its records are a quadtree for sampling it, a Mip for each blurred copy and then for each halving, and their pixels.
#import shared/math
#import shared/records
#import shared/view

// The quadtree's leaves have equal solid angles. A node is a texel: each quarter's share of all the light.
const QUADTREE_DEPTH = 9u;
const QUADTREE_TEXELS = 87381u;
// The copies that are blurred by GGX, at even steps of roughness up to 1.
const BLURRED_COPIES = 8u;
const NARROWEST_HALVING = 16u;

// The first that is not blurred.
fn sharp_panorama() -> u32 {
    return view.panorama + QUADTREE_TEXELS + BLURRED_COPIES;
}

// From 0 to 1.
fn longitude_of(direction: vec3f) -> f32 {
    return 0.5 + atan2(direction.x, select(-direction.z, 1e-20, direction.z == 0.0)) / (2.0 * PI);
}

// Pixels are RGBE.
fn panorama_pixel(mip: Mip, x: u32, y: u32) -> vec3f {
    let index = y * mip.size.x + (x & (mip.size.x - 1u));
    let pixel = fetch_word(mip.pixels + index / 4u, index);
    return vec3f(bytes_of(pixel).rgb) * bitcast<f32>((pixel >> 24u) << 23u);
}

fn bilinear_panorama(address: u32, uv: vec2f) -> vec3f {
    let mip = load_mip(address);
    let size = vec2f(mip.size);
    let at = vec2f((uv.x + 1.0) * size.x - 0.5, clamp(uv.y * size.y - 0.5, 0.0, size.y - 1.001));
    let low = rounded2(floor(at));
    return mix(
        mix(panorama_pixel(mip, low.x, low.y), panorama_pixel(mip, low.x + 1u, low.y), fract(at.x)),
        mix(panorama_pixel(mip, low.x, low.y + 1u), panorama_pixel(mip, low.x + 1u, low.y + 1u), fract(at.x)),
        fract(at.y),
    );
}

// Goes a `share` of the way from one Mip to another.
fn trilinear_panorama(first: u32, second: u32, share: f32, direction: vec3f) -> vec3f {
    let uv = vec2f(longitude_of(direction), acos(clamp(direction.y, -1.0, 1.0)) / PI);
    var radiance = bilinear_panorama(first, uv);
    if share > 0.0 {
        radiance = mix(radiance, bilinear_panorama(second, uv), share);
    }
    return radiance;
}

// Averaged over `angle` radians.
fn filtered_panorama(direction: vec3f, angle: f32) -> vec3f {
    let width = f32(load_mip(sharp_panorama()).size.x);
    let level = log2(clamp(angle * width / (2.0 * PI), 1.0, 0.999 * width / f32(NARROWEST_HALVING)));
    let first = sharp_panorama() + rounded(floor(level));
    return trilinear_panorama(first, first + 1u, fract(level), direction);
}

// At a roughness of 1 the lobe is the cosine, so that is what a white matt surface shows.
fn panorama_radiance(direction: vec3f, roughness: f32) -> vec3f {
    let level = saturate(roughness) * f32(BLURRED_COPIES);
    let next = view.panorama + QUADTREE_TEXELS + rounded(floor(level));
    return trilinear_panorama(select(next - 1u, sharp_panorama(), level < 1.0), next, fract(level), direction);
}

// Each level of the quadtree follows the one above it, row by row.
fn quadtree_node(level: u32, at: vec2u) -> vec4f {
    let above = 0x55555555u & ((1u << (2u * level)) - 1u);
    return bitcast<vec4f>(fetch(view.panorama + above + (at.y << level) + at.x));
}

// Picks the second of two by their weights, or the first, and stretches what is left of `u` to the unit interval again.
fn picks_second(weights: vec2f, u: ptr<function, f32>) -> bool {
    let place = *u * (weights.x + weights.y);
    let is_second = place >= weights.x;
    *u = min(select(place / weights.x, (place - weights.x) / weights.y, is_second), 0.999999);
    return is_second;
}

// Hierarchical sample warping, which keeps samples stratified. Clarberg and others, "Wavelet Importance Sampling".
fn sample_panorama(u: vec2f) -> vec3f {
    var across = u.x;
    var down = u.y;
    var leaf = vec2u();
    for (var level = 0u; level < QUADTREE_DEPTH; level++) {
        let quarters = quadtree_node(level, leaf);
        let is_right = picks_second(quarters.xy + quarters.zw, &across);
        let is_lower = picks_second(select(quarters.xz, quarters.yw, is_right), &down);
        leaf = 2u * leaf + vec2u(u32(is_right), u32(is_lower));
    }
    // A hair inside the leaf, so that rounding cannot put it in another.
    let at = (vec2f(leaf) + 0.005 + 0.99 * vec2f(across, down)) / f32(1u << QUADTREE_DEPTH);
    let height = 1.0 - 2.0 * at.y;
    let ring = sqrt(1.0 - height * height);
    let angle = 2.0 * PI * (at.x - 0.5);
    return vec3f(ring * sin(angle), height, -ring * cos(angle));
}

fn panorama_pdf(direction: vec3f) -> f32 {
    let side = f32(1u << QUADTREE_DEPTH);
    let at = vec2f(longitude_of(direction), 0.5 - 0.5 * direction.y);
    let leaf = rounded2(clamp(floor(at * side), vec2f(), vec2f(side - 1.0)));
    let quarters = bitcast<vec4u>(quadtree_node(QUADTREE_DEPTH - 1u, leaf / 2u));
    return bitcast<f32>(word_of(quarters, 2u * (leaf.y & 1u) + (leaf.x & 1u))) * (side * side / (4.0 * PI));
}
