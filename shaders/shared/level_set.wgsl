// A fluid's surface, as rays see it: the level at which its voxels are half full, cut off by the walls of its box.
//
// A voxel is one texel with the fills at its eight corners, so a sample is one fetch. Each word is an upright edge, with its
// lower end in the low half. Points here are in voxels, from the box's lowest corner.
#import shared/records

// The corners of the voxel that a point is in, from -0.5 for empty to 0.5 for full, and where in it the point is.
struct Voxel {
    lower: vec4f,
    upper: vec4f,
    offset: vec3f,
}

fn size_in_voxels(shape: FluidShape) -> vec3f {
    return vec3f(vec3i(shape.size));
}

fn voxel_at(shape: FluidShape, point: vec3f) -> Voxel {
    let inside = clamp(point, vec3f(0.001), size_in_voxels(shape) - 0.001);
    let place = rounded3(floor(inside));
    let texel = fetch(shape.voxels + place.x + shape.size.x * (place.z + shape.size.z * place.y));
    let lower = vec4f(vec4i(texel & vec4u(0xffffu))) * (1.0 / 65535.0) - 0.5;
    let upper = vec4f(vec4i(texel >> vec4u(16u))) * (1.0 / 65535.0) - 0.5;
    return Voxel(lower, upper, inside - vec3f(vec3i(place)));
}

fn bilinear(corners: vec4f, offset: vec3f) -> f32 {
    let row = mix(corners.xy, corners.zw, offset.z);
    return mix(row.x, row.y, offset.x);
}

// Positive in the liquid.
fn level_in(voxel: Voxel) -> f32 {
    return bilinear(mix(voxel.lower, voxel.upper, voxel.offset.y), voxel.offset);
}

fn gradient_in(voxel: Voxel) -> vec3f {
    let layer = mix(voxel.lower, voxel.upper, voxel.offset.y);
    return vec3f(
        mix(layer.y - layer.x, layer.w - layer.z, voxel.offset.z),
        bilinear(voxel.upper - voxel.lower, voxel.offset),
        mix(layer.z - layer.x, layer.w - layer.y, voxel.offset.x),
    );
}

fn level_at(shape: FluidShape, point: vec3f) -> f32 {
    return level_in(voxel_at(shape, point));
}
