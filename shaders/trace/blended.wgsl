// The shading of a blended triangle.
//
// A pixel has one G-buffer sample for the lights, so these take no shadows. A classic one is lit by the ambient light and
// from the eye.
#expect PBR_BLENDS: bool
#import shading/console_look
#import shading/geometry
#import shading/material
#import shared/view
#if PBR_BLENDS
#import shading/lobes

// The ray is in the instance's space. What the surface transmits goes straight on, as what it does not cover does.
fn pbr_layer(instance: Instance, address: u32, origin: vec3f, direction: vec3f, distance: f32) -> vec4f {
    let world_from_object = inverse(object_from_world(instance));
    let from_eye = world_from_object * origin + (instance.position - view.eye);
    let ray = Ray(from_eye, world_from_object * direction, view.per_column, view.per_row, view.apex);
    let point = point_of_instance(instance, Hit(distance, NONE, address), ray);
    let bsdf = bsdf_of(point.surface, point.normal, -normalize(ray.direction), true);
    let reflected = (diffuse_albedo(bsdf) * ambient_light(point.normal) + reflected_environment(bsdf)) * point.surface.occlusion;
    let radiance = (reflected + point.surface.emission) * view.exposure + unshadowed_light(bsdf, point.position);
    return vec4f(radiance, 1.0 - luma(transmitted_albedo(bsdf)));
}
#endif

// Premultiplied, in the blend space. Where the material is opaque enough to pass its alpha test, it is clear here.
fn blended_layer(instance: Instance, address: u32, origin: vec3f, direction: vec3f, distance: f32) -> vec4f {
    let geometry = triangle_geometry(instance, address, origin, direction, distance);
    let facing = abs(dot(normalize(geometry.shading_normal), normalize(direction)));
    let material = load_material(geometry.material);
    let uvs = geometry.uvs;
    let alpha = alpha_at(material, geometry.alpha, uvs.uv);
    if (material.flags & MATERIAL_BLENDED) == 0u || alpha >= material.cutout {
        return vec4f();
    }
#if PBR_BLENDS
    if (material.flags & MATERIAL_PBR) != 0u {
        return pbr_layer(instance, address, origin, direction, distance) * alpha;
    }
#endif
    var albedo = material.color * geometry.color;
    if material.color_texture != NONE {
        let width = (view.apex + distance) * length(direction) * length(view.per_row) * view.filter_width;
        let footprint = mat2x2f(length(uvs.u_gradient) * width, 0.0, 0.0, length(uvs.v_gradient) * width);
        albedo *= sample_color(load_texture(material.color_texture), uvs.uv, footprint);
    }
    let lit = (albedo * (view.ambient_above + 0.2 + 0.4 * facing) + material.emission) * view.exposure;
    let light = select(lit, albedo, (material.flags & MATERIAL_UNLIT) != 0u);
    return vec4f(blend_space_from_linear(light), 1.0) * alpha;
}
