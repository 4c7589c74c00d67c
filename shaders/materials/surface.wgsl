// A material, evaluated at one point: the inputs of the BSDF, and the emission.

struct Surface {
    albedo: vec3f,
    emission: vec3f,
    // The strength of a classic material's highlight. The BSDF takes `f0` and `f90` instead.
    specular: f32,
    roughness: f32,
    facing_ratio: f32,
    is_unlit: bool,
    // Whether `direct` lighting takes it through the BSDF, as the other modes take every surface.
    is_pbr: bool,
    metallic: f32,
    // What the part that is not metal reflects, head-on and at a grazing angle.
    f0: vec3f,
    f90: f32,
    transmission: f32,
    ior: f32,
    // Whether it bounds a volume. If not, it is a thin wall, which neither refracts nor absorbs.
    is_solid: bool,
    // Of that volume, per unit of length.
    absorption: vec3f,
    clearcoat: f32,
    clearcoat_roughness: f32,
    sheen: vec3f,
    sheen_roughness: f32,
    // The share of the ambient light that reaches it.
    occlusion: f32,
}

fn matt_surface(albedo: vec3f) -> Surface {
    var surface: Surface;
    surface.albedo = albedo;
    surface.roughness = 1.0;
    surface.ior = 1.5;
    surface.occlusion = 1.0;
    return surface;
}

// The share of the light that crosses this much of the volume behind a surface, by Beer's law.
fn volume_transmittance(surface: Surface, distance: f32) -> vec3f {
    return exp(-surface.absorption * distance);
}
