// Where the points were when the last substep ended. The fourth word counts the seconds since the step began.
#import simulate/cloth/sheet

#input settled: rgba32uint

fn settled_at(texel: vec2u) -> vec3f {
    return floats(read_settled(texel)).xyz;
}

// By central differences over `span` cells each way, on the side that faces +Z at first.
fn normal_at(texel: vec2u, span: u32) -> vec3f {
    let low = within_cloth(max(texel, vec2u(span)) - span);
    let high = within_cloth(texel + span);
    let across = settled_at(vec2u(high.x, texel.y)) - settled_at(vec2u(low.x, texel.y));
    let down = settled_at(vec2u(texel.x, high.y)) - settled_at(vec2u(texel.x, low.y));
    let normal = cross(down, across) + vec3f(0.0, 1e-15, 0.0);
    return normal * inverseSqrt(max(dot(normal, normal), 1e-36));
}
