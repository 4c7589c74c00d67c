// The section plane, which cuts away what lies in front of it.
#import shared/math
#import shared/records
#import shared/view

// The plane in an instance's space. A point is kept if its dot product with `xyz` is at most `w`.
fn section_in(instance: Instance) -> vec4f {
    let scale = 1.0 / largest(abs(instance.x_axis));
    let normal = view.section_normal * inverse(object_from_world(instance) * scale) * scale;
    return vec4f(normal, view.section_offset - dot(view.section_normal, instance.position - view.eye));
}

// How far a ray from the part that is cut away goes to the plane. It is 0 or less for any other.
fn distance_to_section(origin: vec3f, direction: vec3f) -> f32 {
    return (view.section_offset - dot(origin, view.section_normal)) / min(dot(direction, view.section_normal), -1e-20);
}

// Hatched, as in an engineering drawing.
fn cap_color(on_screen: vec2f) -> vec3f {
    return vec3f(0.9, 0.3, 0.06) * (1.0 - 0.3 * smoothstep(0.25, 0.4, abs(fract((on_screen.x + on_screen.y) / 9.0) - 0.5)));
}
