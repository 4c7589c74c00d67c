// Makes the vertices that the deformer assembles into triangles, in place of `skin`. An invocation takes a point.
#import shared/normal
#import simulate/cloth/settled

#binding var<storage, read_write> vertices: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let texel = texel_of(invocation);
    if is_point(texel) {
        let point = texel - CLOTH_BORDER;
        // A normal of 0 would say that it has none.
        vertices[point.y * cloth.size.x + point.x] = vec4u(read_settled(texel).xyz, max(pack_normal(normal_at(texel, 1u)), 1u));
    }
}
