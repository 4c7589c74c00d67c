// The light on a point that needs no shadow ray: the ambient light, and a lightmap's.
#expect LIGHTMAP, BAKED_SHADOWS: bool
#import shading/environment
#import shading/surface_point
#if LIGHTMAP
#import lightmap/lookup
#endif

// What a white matt surface would show of it, before the exposure.
fn diffuse_light(point: SurfacePoint) -> vec3f {
    var light = ambient_light(point.normal);
#if LIGHTMAP
    var mapped = vec4f();
    if (point.instance.flags & LIGHTMAPPED) != 0u {
        mapped = from_texels(point.position, point.face_normal, BAKED_SHADOWS);
    }
    if mapped.w == 0.0 && !point.surface.is_unlit {
        mapped = vec4f(from_probes(point.position, point.normal, BAKED_SHADOWS), 1.0);
    }
    light += mapped.rgb / max(mapped.w, 1e-20);
#endif
    return light;
}
