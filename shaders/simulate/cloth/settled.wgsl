// Where the points were when the last substep ended. The fourth word counts the seconds since the step began.
#import simulate/cloth/sheet

#input settled: rgba32uint

fn settled_at(texel: vec2u) -> vec3f {
    return floats(read_settled(texel)).xyz;
}

// By central differences, on the side that faces +Z at first.
fn normal_at(texel: vec2u) -> vec3f {
    let across = settled_at(within_cloth(texel + vec2u(1u, 0u))) - settled_at(within_cloth(texel - vec2u(1u, 0u)));
    let down = settled_at(within_cloth(texel + vec2u(0u, 1u))) - settled_at(within_cloth(texel - vec2u(0u, 1u)));
    let normal = cross(down, across) + vec3f(0.0, 1e-15, 0.0);
    return normal * inverseSqrt(max(dot(normal, normal), 1e-36));
}
