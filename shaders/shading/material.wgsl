// A material, evaluated at one point.
#expect TEXTURES, EMISSION_TEXTURES: bool
#import materials/surface
#import shared/records
#import shared/texture

// A classic highlight may be of any strength, but a BSDF that mirrored more than this would hide the colour.
const MOST_HIGHLIGHT = 0.25;

// Every opaque hit of a view ray goes through here. `color` is that of the vertices.
fn surface_at(material: Material, color: vec3f, points: TexturePoints) -> Surface {
    var surface = matt_surface(material.color * color);
    surface.emission = material.emission;
#if TEXTURES
    if material.color_texture != NONE {
        surface.albedo *= sample_color(load_texture(material.color_texture), points.first.uv, points.first.footprint);
    }
#endif
#if EMISSION_TEXTURES
    if material.emission_texture != NONE {
        let texture = load_texture(material.emission_texture);
        let point = point_for(texture, points);
        surface.emission *= sample_color(texture, point.uv, point.footprint);
    }
#endif
    let factors = factors_of(material);
    surface.specular = factors.specular;
    surface.roughness = factors.roughness;
    surface.f0 = vec3f(min(factors.specular, MOST_HIGHLIGHT));
    // Nothing real reflects under 2% head-on, so a weaker highlight is taken to cover only part of the surface.
    surface.f90 = saturate(50.0 * factors.specular);
    surface.facing_ratio = factors.facing_ratio;
    surface.is_unlit = (material.flags & MATERIAL_UNLIT) != 0u;
    return surface;
}

// Roughly the share of a light that goes straight through one face of this material. It is 0 but for glass.
fn shadow_transmittance(material: Material) -> f32 {
    return f32(material.flags >> TRANSMITTANCE_SHIFT) / 255.0;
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
