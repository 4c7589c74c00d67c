// The light that a point takes from the frame's lightmap, if there is one.
#expect LIGHTMAP, BAKED_SHADOWS: bool
#import shading/environment
#import shading/surface_point
#if LIGHTMAP
#import lightmap/lookup
#endif

// What a white matt surface would show of it, before the exposure.
fn mapped_light(point: SurfacePoint) -> vec3f {
    var light = vec4f();
#if LIGHTMAP
    if (point.instance.flags & LIGHTMAPPED) != 0u {
        light = from_texels(point.position, point.face_normal, point.is_front, BAKED_SHADOWS);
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
