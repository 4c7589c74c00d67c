// Light culling: which lights of a batch reach the bounds of a packet's samples. A set of lights is 64 bits.
#import shading/gbuffer_input
#import shared/records
#import trace/packets/frustum

// The lights from `first` up to `end` that reach the samples' bounds. Each costs a single fetch.
fn cull_lights(upper: GBufferSamples, lower: GBufferSamples, first: u32, end: u32) -> vec2u {
    let box = bounds_of(upper.position, lower.position, upper.is_hit, lower.is_hit);
    var near = vec2u();
    var index = 0u;
    loop {
        let addresses = first + (index + vec4u(0u, 1u, 2u, 3u)) * LIGHT_TEXELS;
        let spheres = transpose(mat4x4f(
            load_light_sphere(addresses.x),
            load_light_sphere(addresses.y),
            load_light_sphere(addresses.z),
            load_light_sphere(addresses.w),
        ));
        let gaps = scale4(Vec3x4(gap(spheres[0], box, 0u), gap(spheres[1], box, 1u), gap(spheres[2], box, 2u)), spheres[3]);
        let is_near = (dot4(gaps, gaps) < vec4f(1.0)) & (addresses < vec4u(end));
        let bits = dot(vec4u(is_near), vec4u(1u, 2u, 4u, 8u)) << (index % 32u);
        near |= select(vec2u(bits, 0u), vec2u(0u, bits), index >= 32u);
        index += 4u;
        if addresses.w + LIGHT_TEXELS >= end {
            break;
        }
    }
    return select(vec2u(), near, any(upper.is_hit | lower.is_hit));
}

fn gap(centers: vec4f, box: mat2x3f, axis: u32) -> vec4f {
    return max(max(box[0][axis] - centers, centers - box[1][axis]), vec4f());
}

fn first_of(lights: vec2u) -> u32 {
    return firstTrailingBit(select(lights.x, lights.y, lights.x == 0u)) + select(0u, 32u, lights.x == 0u);
}

fn after_first(lights: vec2u) -> vec2u {
    return lights & (lights - vec2u(1u, u32(lights.x == 0u)));
}
