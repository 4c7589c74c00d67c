// Four 3D vectors in structure-of-arrays form: a column each of x, y and z. `vectors * v` is their dot products with v.

alias Vec3x4 = mat3x4f;

fn splat(v: vec3f) -> Vec3x4 {
    return Vec3x4(vec4f(v.x), vec4f(v.y), vec4f(v.z));
}

fn gather(a: vec3f, b: vec3f, c: vec3f, d: vec3f) -> Vec3x4 {
    return transpose(mat4x3f(a, b, c, d));
}

fn dot4(a: Vec3x4, b: Vec3x4) -> vec4f {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

fn scale4(a: Vec3x4, by: vec4f) -> Vec3x4 {
    return Vec3x4(a[0] * by, a[1] * by, a[2] * by);
}
