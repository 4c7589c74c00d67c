// A cell's row of two Poisson equations that share their matrix. One gives the pressure, and the other a potential whose
// gradient moves particles to their rest density without speeding them up: Kugelstadt and others, "Implicit Density
// Projection for Volume Conserving Liquids".
#import simulate/fluid/boundary

struct Equation {
    right_sides: vec2f,
    // 0 where there is no liquid.
    inverse_diagonal: f32,
    // The shares of its low faces that are open, and of its high ones.
    low: vec3f,
    high: vec3f,
    // Beside a solid there is no suction, or liquid would hang from a ceiling.
    only_pushes: bool,
}

fn pack_equation(equation: Equation) -> vec4u {
    let faces = pack_openings(equation.low) | (pack_openings(equation.high) << 15u) | (u32(equation.only_pushes) << 30u);
    return vec4u(bitcast<vec2u>(equation.right_sides), bitcast<u32>(equation.inverse_diagonal), faces);
}

fn unpack_equation(texel: vec4u) -> Equation {
    let floats = bitcast<vec3f>(texel.xyz);
    return Equation(floats.xy, floats.z, unpack_openings(texel.w), unpack_openings(texel.w >> 15u), texel.w >> 30u != 0u);
}
