// Runs a user's shader at a point of a surface, and keeps what it returns within what the BSDF can take.
#import custom/interface
#import custom/noise
#import materials/pbr
#import shared/view

// Brighter than this, a sum of many samples could overflow.
const MOST_SHADER_EMISSION = 1e6;

// `otherwise`, in place of each NaN. It looks at the bits, since fast math takes every number to equal itself.
fn unless_nan(value: vec4f, otherwise: vec4f) -> vec4f {
    return select(value, otherwise, (bitcast<vec4u>(value) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u));
}

// A shader's `sample`, in linear light. Filtering would never end at a width of NaN.
fn sample_for_shader(texture: ShaderTexture, uv: vec2f, width: f32) -> vec4f {
    if texture.address == NONE {
        return vec4f(1.0);
    }
    let at = clamp(unless_nan(vec4f(uv, width, 0.0), vec4f()), vec4f(-1e6), vec4f(1e6));
    return sample_texture(load_texture(texture.address), at.xy, mat2x2f(at.z, 0.0, 0.0, at.z), true);
}

// The slot gets a call of each shader, for when `hash` is its own. `address` is that of its keys.
fn run_shader(hash: vec2u, address: u32, point: ShaderPoint, base: ShaderSurface) -> ShaderSurface {
#slot
    return base;
}

// `position` is from the eye, and `width` is that of the pixel there.
fn shader_point(instance: Instance, position: vec3f, normal: vec3f, width: f32, at: TexturePoint) -> ShaderPoint {
    let rows = transpose(object_from_world(instance));
    let axes = mat3x3f(unit(rows[0]), unit(rows[1]), unit(rows[2]));
    let local = (view.eye - instance.position + position) * axes;
    let uv_width = max(length(at.footprint[0]), length(at.footprint[1]));
    return ShaderPoint(view.eye + position, local, axes, normal, at.uv, width, uv_width, view.time);
}

// `material` is the address of one that has MATERIAL_SHADER.
fn with_shader(before: MappedSurface, material: u32, point: ShaderPoint) -> MappedSurface {
    let own = before.surface;
    let base = ShaderSurface(own.albedo, own.metallic, own.roughness, own.emission, before.normal, own.transmission);
    let shader = fetch(material - 1u);
    let made = run_shader(shader.xy, shader.z, point, base);

    let color = saturate(unless_nan(vec4f(made.color, made.metallic), vec4f(base.color, base.metallic)));
    let emission = unless_nan(vec4f(made.emission, made.roughness), vec4f(base.emission, base.roughness));
    let normal = clamp(unless_nan(vec4f(made.normal, made.transmission), vec4f()), vec4f(-1e9), vec4f(1e9));
    var after = before;
    after.surface.albedo = color.rgb;
    after.surface.metallic = color.w;
    after.surface.emission = clamp(emission.rgb, vec3f(), vec3f(MOST_SHADER_EMISSION));
    after.surface.roughness = saturate(emission.w);
    after.surface.transmission = saturate(normal.w);
    after.normal = normalize(select(before.normal, normal.xyz, dot(normal.xyz, point.normal) > 1e-9));
    return after;
}
