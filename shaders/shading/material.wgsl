// A material, evaluated at one point.
#expect TEXTURES, EMISSION_TEXTURES: bool
#import shared/records
#import shared/texture

// The inputs of the BRDF, and the emission.
struct Surface {
    albedo: vec3f,
    emission: vec3f,
    specular: f32,
    roughness: f32,
    facing_ratio: f32,
    is_unlit: bool,
}

fn matt_surface(albedo: vec3f) -> Surface {
    return Surface(albedo, vec3f(), 0.0, 1.0, 0.0, false);
}

// Every opaque hit of a view ray goes through here. `color` is that of the vertices.
fn surface_at(material: Material, color: vec3f, uv: vec2f, footprint: mat2x2f) -> Surface {
    var albedo = material.color * color;
    var emission = material.emission;
#if TEXTURES
    if material.color_texture != NONE {
        albedo *= sample_color(load_texture(material.color_texture), uv, footprint);
    }
#endif
#if EMISSION_TEXTURES
    if material.emission_texture != NONE {
        emission *= sample_color(load_texture(material.emission_texture), uv, footprint);
    }
#endif
    let factors = factors_of(material);
    let is_unlit = (material.flags & MATERIAL_UNLIT) != 0u;
    return Surface(albedo, emission, factors.specular, factors.roughness, factors.facing_ratio, is_unlit);
}

fn alpha_at(material: Material, vertex_alpha: f32, uv: vec2f) -> f32 {
    let alpha = factors_of(material).opacity * vertex_alpha;
    if material.color_texture == NONE {
        return alpha;
    }
    return alpha * sample_alpha(load_texture(material.color_texture), uv);
}

// Facing-ratio shading, which gives shape to what is unlit. Each axis darkens by its own share, so that two faces differ
// even when they are seen at the same angle.
fn facing_shade(strength: f32, normal: vec3f, direction: vec3f) -> f32 {
    let slant = 1.0 - abs(dot(normal, normalize(direction)));
    return saturate(1.0 - strength * sqrt(saturate(slant)) * dot(normal * normal, vec3f(1.0, 0.35, 0.6)));
}
