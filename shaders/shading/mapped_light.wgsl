// The light that a point takes from the frame's lightmap, if there is one.
#expect PACKETS, LIGHTMAP, BAKED_SHADOWS: bool
#import shading/environment
#import shading/surface_point
#if LIGHTMAP
#import lightmap/lookup
#endif

#if LIGHTMAP
// Light changes little within a texel, so the pixels of a packet share a lookup while they are this close, in cells, and
// face the same way.
const SHARED_WITHIN = select(0.3, 0.2, BAKED_SHADOWS);

struct Lookup {
    position: vec3f,
    face_normal: vec3f,
    light: vec4f,
}

var<private> last_lookup: Lookup;

fn shared_lookup(point: SurfacePoint) -> vec4f {
    let offset = (point.position - last_lookup.position) * lightmap.cells_per_unit;
    let is_near = dot(offset, offset) < SHARED_WITHIN * SHARED_WITHIN && abs(dot(offset, point.face_normal)) < 0.01;
    if !(PACKETS && is_near && dot(point.face_normal, last_lookup.face_normal) > 0.999 && last_lookup.light.w > UNSURE) {
        last_lookup = Lookup(point.position, point.face_normal, from_texels(point.position, point.face_normal, point.is_front, BAKED_SHADOWS));
    }
    return last_lookup.light;
}
#endif

// What a white matt surface would show of it, before the exposure.
fn mapped_light(point: SurfacePoint) -> vec3f {
    var light = vec4f();
#if LIGHTMAP
    if (point.instance.flags & LIGHTMAPPED) != 0u {
        light = shared_lookup(point);
    }
    if light.w == 0.0 && !point.surface.is_unlit {
        light = vec4f(from_probes(point.position, point.normal, BAKED_SHADOWS), 1.0);
    }
#endif
    return light.rgb / max(light.w, 1e-20);
}

// Fits a reflection of the open sky to where the point is, or metal would shine indoors as it does outside. It is dimmed
// as much as the `mapped` light is dimmer than the sky's. What that has beyond the sky's is reflected evenly, by `albedo`.
fn normalized_reflection(reflection: vec3f, albedo: vec3f, normal: vec3f, mapped: vec3f) -> vec3f {
#if LIGHTMAP
    let open = environment_radiance(normal, 1.0);
    return reflection * saturate(mapped / max(open, vec3f(1e-10))) + albedo * max(mapped - open, vec3f());
#else
    return reflection;
#endif
}
