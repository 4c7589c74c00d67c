// The haze of the liquid that the eye is in, which is taken to fill a box.
#import shading/path
#import shared/view

// A ray that has left the liquid starts outside the box. One that the surface has mirrored is still in it.
fn starts_under_water(ray: Ray) -> bool {
    // With `&&`, lavapipe 22.3 bakes uniforms into the kernel, and compiles it again for seconds whenever the eye moves.
    return (view.is_submerged != 0u) & all(ray.origin >= view.liquid_box[0]) & all(ray.origin <= view.liquid_box[1]);
}

// The path once its ray has gone `distance`, or has left the liquid. `scattered` is 0 where light is only absorbed.
fn through_liquid(before: Path, distance: f32, scattered: f32) -> Path {
    let ray = before.ray;
    let walls = select(view.liquid_box[0], view.liquid_box[1], ray.direction > vec3f());
    let to_wall = -largest(-abs(walls - ray.origin) / max(abs(ray.direction), vec3f(1e-10)));
    let transmittance = exp(-view.liquid_extinction * (min(distance, to_wall) * length(ray.direction)));
    var path = before;
    path.radiance += path.throughput * view.liquid_color * (view.liquid_light * (1.0 - transmittance.g) * scattered);
    path.throughput *= transmittance;
    return path;
}
