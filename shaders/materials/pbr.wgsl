// A physically based material and its maps, evaluated at one point.
#expect PBR_MAPS, TRANSMISSION: bool
#import materials/surface
#import shared/math
#import shared/records
#import shared/texture

// It follows the Material that has MATERIAL_PBR, and its maps follow it.
struct PbrMaterial {
    // What the part that is not metal reflects head-on, before `specular` scales it. It may pass 1.
    specular_color: vec3f,
    specular: f32,
    absorption: vec3f,
    transmission: f32,
    sheen: vec3f,
    sheen_roughness: f32,
    metallic: f32,
    roughness: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    ior: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    map_count: u32,
}

const PBR_MATERIAL_TEXELS = 5u;

fn load_pbr_material(address: u32) -> PbrMaterial {
    let specular = fetch(address);
    let volume = fetch(address + 1u);
    let sheen = fetch(address + 2u);
    let factors = bitcast<vec4f>(fetch(address + 3u));
    let last = fetch(address + 4u);
    let rest = xyz(last);
    return PbrMaterial(
        xyz(specular), w(specular), xyz(volume), w(volume), xyz(sheen), w(sheen),
        factors.x, factors.y, factors.z, factors.w, rest.x, rest.y, rest.z, last.w,
    );
}

// The roles of a map. A texture that has several is sampled once.
const NORMAL_MAP = 1u;
const OCCLUSION_MAP = 2u;
const METALLIC_ROUGHNESS_MAP = 4u;
const TRANSMISSION_MAP = 8u;
const CLEARCOAT_MAP = 16u;
const CLEARCOAT_ROUGHNESS_MAP = 32u;
// From here up, the picture is sRGB.
const SPECULAR_MAP = 64u;
const SPECULAR_COLOR_MAP = 128u;
const GLOSSINESS_MAP = 256u;
const SHEEN_MAP = 512u;
const SHEEN_ROUGHNESS_MAP = 1024u;

struct PbrMap {
    texture: Texture,
    roles: u32,
}

const PBR_MAP_TEXELS = 3u;

fn load_pbr_map(address: u32) -> PbrMap {
    return PbrMap(load_texture(address), fetch(address + TEXTURE_TEXELS).x);
}

// The value of a map for one role: 1, unless it has that role.
fn factor_for(role: u32, map: PbrMap, value: vec4f) -> vec4f {
    return select(vec4f(1.0), value, (map.roles & role) != 0u);
}

// The channels are glTF's.
fn with_map(before: PbrMaterial, map: PbrMap, value: vec4f) -> PbrMaterial {
    var material = before;
    material.roughness *= factor_for(METALLIC_ROUGHNESS_MAP, map, value).g;
    material.roughness = mix(1.0, material.roughness, factor_for(GLOSSINESS_MAP, map, value).a);
    material.metallic *= factor_for(METALLIC_ROUGHNESS_MAP, map, value).b;
    material.transmission *= factor_for(TRANSMISSION_MAP, map, value).r;
    material.clearcoat *= factor_for(CLEARCOAT_MAP, map, value).r;
    material.clearcoat_roughness *= factor_for(CLEARCOAT_ROUGHNESS_MAP, map, value).g;
    material.specular *= factor_for(SPECULAR_MAP, map, value).a;
    material.specular_color *= factor_for(SPECULAR_COLOR_MAP, map, value).rgb;
    material.sheen *= factor_for(SHEEN_MAP, map, value).rgb;
    material.sheen_roughness *= factor_for(SHEEN_ROUGHNESS_MAP, map, value).a;
    return material;
}

// The normal that a map gives. In its space, x is to the picture's right and y is toward its top. Taking those from the
// `gradients` of the picture's coordinates makes mirrored coordinates and mirrored objects come out right.
fn mapped_normal(local: vec3f, normal: vec3f, gradients: mat2x3f) -> vec3f {
    let across = cross(gradients[1], normal);
    let handedness = sign(dot(across, gradients[0]));
    if handedness == 0.0 {
        return normal;
    }
    let right = unit(across) * handedness;
    let up = cross(right, normal) * handedness;
    return normalize(right * local.x + up * local.y + normal * max(local.z, 1e-3));
}

struct MappedSurface {
    surface: Surface,
    normal: vec3f,
}

// Adds the PbrMaterial at an address to a surface that has its colours already. `normal` points out of the front.
fn with_pbr_material(colored: Surface, address: u32, normal: vec3f, points: TexturePoints) -> MappedSurface {
    var material = load_pbr_material(address);
    var mapped = MappedSurface(colored, normal);
#if PBR_MAPS
    var local_normal = vec3f(0.0, 0.0, 1.0);
    var gradients = mat2x3f();
    // A loop, so that filtering is compiled once.
    for (var index = 0u; index < material.map_count; index++) {
        let map = load_pbr_map(address + PBR_MATERIAL_TEXELS + index * PBR_MAP_TEXELS);
        let point = point_for(map.texture, points);
        let value = sample_texture(map.texture, point.uv, point.footprint, map.roles >= SPECULAR_MAP);
        material = with_map(material, map, value);
        mapped.surface.occlusion *= mix(1.0, factor_for(OCCLUSION_MAP, map, value).r, material.occlusion_strength);
        if (map.roles & NORMAL_MAP) != 0u {
            // Exporters write a flat normal as 128, and not as 127.5.
            local_normal = (value.rgb * 255.0 - 128.0) / 127.0 * vec3f(vec2f(material.normal_scale), 1.0);
            gradients = point.gradients * transpose(picture_from_surface(map.texture));
        }
    }
    mapped.normal = mapped_normal(local_normal, normal, gradients);
#endif
    mapped.surface.is_pbr = true;
    mapped.surface.specular = 0.0;
    mapped.surface.metallic = material.metallic;
    mapped.surface.roughness = material.roughness;
    mapped.surface.f0 = min(material.specular_color, vec3f(1.0)) * material.specular;
    // Where the index is that of air, there is no boundary to reflect.
    mapped.surface.f90 = material.specular * saturate(4.0 * (material.ior - 1.0));
    mapped.surface.ior = material.ior;
#if TRANSMISSION
    mapped.surface.transmission = material.transmission;
    mapped.surface.absorption = material.absorption;
#endif
    mapped.surface.clearcoat = material.clearcoat;
    mapped.surface.clearcoat_roughness = material.clearcoat_roughness;
    mapped.surface.sheen = material.sheen;
    mapped.surface.sheen_roughness = material.sheen_roughness;
    return mapped;
}
