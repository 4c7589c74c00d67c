// Which lights of a batch have a packet's receivers in their range. A set of them is 64 bits.
#import shadow

// The lights from `first` up to `end` that reach into the box round the receivers. Each costs a single fetch.
fn lights_near(upper: Receivers, lower: Receivers, first: u32, end: u32) -> vec2u {
    let box = box_round(upper.position, lower.position, upper.exists, lower.exists);
    var near = vec2u();
    var index = 0u;
    loop {
        let addresses = first + (index + vec4u(0u, 1u, 2u, 3u)) * LIGHT_TEXELS;
        let places = transpose(mat4x4f(load_place(addresses.x), load_place(addresses.y), load_place(addresses.z), load_place(addresses.w)));
        let gaps = scale4(Vec3x4(gap(places[0], box, 0u), gap(places[1], box, 1u), gap(places[2], box, 2u)), places[3]);
        let is_near = (dot4(gaps, gaps) < vec4f(1.0)) & (addresses < vec4u(end));
        let bits = dot(vec4u(is_near), vec4u(1u, 2u, 4u, 8u)) << (index % 32u);
        near |= select(vec2u(bits, 0u), vec2u(0u, bits), index >= 32u);
        index += 4u;
        if addresses.w + LIGHT_TEXELS >= end {
            break;
        }
    }
    return select(vec2u(), near, any(upper.exists | lower.exists));
}

fn gap(places: vec4f, box: mat2x3f, axis: u32) -> vec4f {
    return max(max(box[0][axis] - places, places - box[1][axis]), vec4f());
}

fn first_of(lights: vec2u) -> u32 {
    return firstTrailingBit(select(lights.x, lights.y, lights.x == 0u)) + select(0u, 32u, lights.x == 0u);
}

fn after_first(lights: vec2u) -> vec2u {
    return lights & (lights - vec2u(1u, u32(lights.x == 0u)));
}
