// Gives each pixel its nearest entry, or as often as their mix needs it, a second one. An invocation takes four pixels of a row.
// The pattern is fixed to the screen, and no error is passed on, so what stands still stays still.
#import palette/entries
#import shared/dither
#import shared/invocation

#input source: rgba8unorm
#binding var<storage, read> candidates: array<u32>;
// The entries, and then a byte for each pixel, in rows of whole words.
#binding var<storage, read_write> output: array<u32>;

const CLEAR_INDEX = 255u;
// Mixing two colours that are far apart shows as grain, and this much of that counts as error.
const GRAIN = 0.1;
// A smaller error is left alone, since plain runs take few bytes.
const UNSEEN = 2.0 / (255.0 * 255.0);

fn index_at(pixel: vec2u) -> u32 {
    let color = read_source(min(pixel, params.picture_size - 1u));
    let steps = rounded3(sqrt(color.rgb) * f32(CANDIDATE_STEPS - 1u));
    let listed = vec4u(bytes_of(candidates[dot(steps, vec3u(1u, CANDIDATE_STEPS, CANDIDATE_STEPS * CANDIDATE_STEPS))]));
    // The table is too coarse for a smooth gradient's entries. A new palette is for a view at rest, which has time to search.
    let indices = select(listed, nearest_four(color.rgb, params.color_count * params.may_move), params.may_move != 0u);
    let colors = mat4x3f(
        entry_color(entries[indices.x]), entry_color(entries[indices.y]), entry_color(entries[indices.z]), entry_color(entries[indices.w]),
    );
    let misses = transpose(mat4x3f(
        (colors[0] - color.rgb) * CHANNEL_WEIGHTS, (colors[1] - color.rgb) * CHANNEL_WEIGHTS,
        (colors[2] - color.rgb) * CHANNEL_WEIGHTS, (colors[3] - color.rgb) * CHANNEL_WEIGHTS,
    ));
    let errors = misses[0] * misses[0] + misses[1] * misses[1] + misses[2] * misses[2];
    let nearest = highest_lane(-errors);
    let is_nearest = vec4f(vec4u(nearest) == vec4u(0u, 1u, 2u, 3u));
    let least = dot(errors, is_nearest);

    // The share of each other candidate that brings the mix closest, and what that gains.
    let along = misses * (is_nearest * misses);
    let spans = max(errors + least - 2.0 * along, vec4f(1e-9));
    let shares = saturate((least - along) / spans);
    let gains = shares * spans * (shares - GRAIN * (1.0 - shares));
    let second = highest_lane(gains);
    let is_second = vec4f(vec4u(second) == vec4u(0u, 1u, 2u, 3u));
    let takes_second = least > UNSEEN && dot(gains, is_second) > 0.0 && dot(shares, is_second) > bayer(pixel);
    return select(word_of(indices, select(nearest, second, takes_second)), CLEAR_INDEX, color.a < 0.5);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let words = vec2u((params.picture_size.x + 3u) / 4u, params.picture_size.y);
    let item = item_of(invocation, words);
    if swizzled_workgroup(invocation) == 0u {
        for (var index = invocation.index; index < PALETTE_SIZE; index += WORKGROUP_SIZE) {
            output[index] = entries[index];
        }
    }
    if any(item >= words) {
        return;
    }
    var word = 0u;
    for (var place = 0u; place < 4u; place++) {
        word |= index_at(vec2u(4u * item.x + place, item.y)) << (8u * place);
    }
    output[PALETTE_SIZE + item.y * words.x + item.x] = word;
}
