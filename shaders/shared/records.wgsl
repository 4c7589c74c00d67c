// The records of instances, meshes, materials and lights, and their loaders. `records.rs` mirrors the structs.
#import shared/bits
#import shared/scene_buffer

// The kinds of instance.
const MESH = 0u;
const FRUSTUM = 1u;
const SPHERE = 2u;
const DISC = 3u;
const BILLBOARD = 4u;
const POINT_CLOUD = 5u;
const FLUID = 6u;
// A subtree of a group's TLAS. It has a MeshShape, whose tree is in the world's space.
const CLUSTER = 7u;

// The flags of an instance.
const CASTS_SHADOWS = 1u;
const HAS_CUTOUT = 2u;
// A billboard that takes no light. Other shapes have a material that says so.
const UNLIT = 4u;
const VISIBLE = 8u;
// A billboard that turns to face the rays that do not come from the eye.
const FACES_RAYS = 16u;
const BLENDED = 32u;
// A ray that starts inside it hits it at once.
const FILLED = 64u;
const CULLS_BACK_FACES = 128u;
// All of it that glows is in the list of emitters.
const SAMPLED_EMITTER = 256u;
// It stands still, and so may have texels in a lightmap.
const LIGHTMAPPED = 512u;
// One of its materials transmits.
const HAS_GLASS = 1024u;
const HAS_IMPOSTOR = 2048u;

const INSTANCE_TEXELS = 5u;

// A shape in the world.
struct Instance {
    // The columns of object_from_world, which applies once `position` is subtracted.
    x_axis: vec3f,
    kind: u32,
    y_axis: vec3f,
    flags: u32,
    z_axis: vec3f,
    // NONE where each triangle has its own.
    material: u32,
    position: vec3f,
    // The address of its Vista, or NONE.
    vista: u32,
    // A union, tagged by `kind`. Read it with `mesh_shape`, `frustum_shape`, `fluid_shape` or `billboard_shape`.
    shape: vec4u,
}

fn load_instance(address: u32) -> Instance {
    let x = fetch(address);
    let y = fetch(address + 1u);
    let z = fetch(address + 2u);
    let position = fetch(address + 3u);
    return Instance(xyz(x), x.w, xyz(y), y.w, xyz(z), z.w, xyz(position), position.w, fetch(address + 4u));
}

fn object_from_world(instance: Instance) -> mat3x3f {
    return mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis);
}

// The shape of a MESH or a POINT_CLOUD.
struct MeshShape {
    // The node reference of its BVH.
    root: u32,
    // The texels from one triangle or point to the next.
    stride: u32,
    // With HAS_IMPOSTOR: the address of that, and its error in the world.
    impostor: u32,
    impostor_error: f32,
}

fn mesh_shape(instance: Instance) -> MeshShape {
    return MeshShape(instance.shape.x, instance.shape.y, instance.shape.z, w(instance.shape));
}

struct FrustumShape {
    // The size of its top over that of its base. A box has 1.
    top: vec2f,
    // Three bits for each of the faces +X, -X, +Y, -Y, +Z and -Z: whether u and v swap, and whether each is flipped.
    face_layouts: u32,
}

fn frustum_shape(instance: Instance) -> FrustumShape {
    return FrustumShape(bitcast<vec2f>(instance.shape.xy), instance.shape.z);
}

struct FluidShape {
    // In voxels.
    size: vec3u,
    // Their address. `level_set.wgsl` has the layout.
    voxels: u32,
}

fn fluid_shape(instance: Instance) -> FluidShape {
    return FluidShape(instance.shape.xyz, instance.shape.w);
}

struct BillboardShape {
    // The address of its sprite primitives, which go from front to back.
    first_primitive: u32,
    primitive_count: u32,
    // How far they reach from its middle.
    half_size: vec2f,
}

fn billboard_shape(instance: Instance) -> BillboardShape {
    return BillboardShape(instance.shape.x, instance.shape.y, bitcast<vec2f>(instance.shape.zw));
}

// A surface that sends rays on: a mirror, a portal, a screen or a 3D skybox.
struct Vista {
    // With `origin`, the frame in the world that rays leave from. `vista.wgsl` says what each kind takes of it.
    axes: mat3x3f,
    origin: vec3f,
    kind: u32,
}

fn load_vista(address: u32) -> Vista {
    let last = fetch(address + 3u);
    return Vista(mat3x3f(xyz(fetch(address)), xyz(fetch(address + 1u)), xyz(fetch(address + 2u))), xyz(last), last.w);
}

// No packed normal has this value. The vertices of a flat-shaded triangle have it.
const NO_NORMAL = 0u;

struct Vertex {
    position: vec3f,
    // Octahedral, or NO_NORMAL.
    normal: u32,
}

// In a mesh with textures, each is followed by its TriangleUvs for one set of coordinates or for two. In one with a single
// material and no colours, it ends after its vertices.
struct Triangle {
    vertices: array<Vertex, 3>,
    // sRGB, and alpha.
    colors: vec3u,
    material: u32,
}

struct TriangleUvs {
    uvs: array<vec2f, 3>,
}

const TRIANGLE_TEXELS = 4u;
const TRIANGLE_UVS_TEXELS = 2u;

fn unpack_vertex(texel: vec4u) -> Vertex {
    return Vertex(xyz(texel), texel.w);
}

// The start of a Triangle or a Point: all that an intersection test needs of either.
alias PrimitiveTexels = array<vec4u, 3>;

fn load_primitive(address: u32) -> PrimitiveTexels {
    return array(fetch(address), fetch(address + 1u), fetch(address + 2u));
}

fn as_vertices(texels: PrimitiveTexels) -> array<Vertex, 3> {
    return array(unpack_vertex(texels[0]), unpack_vertex(texels[1]), unpack_vertex(texels[2]));
}

fn load_triangle(address: u32, stride: u32) -> Triangle {
    let rest = select(fetch(address + 3u), vec4u(0xffffffffu), stride < TRIANGLE_TEXELS);
    return Triangle(as_vertices(load_primitive(address)), rest.xyz, rest.w);
}

fn load_triangle_uvs(address: u32) -> TriangleUvs {
    let first = bitcast<vec4f>(fetch(address));
    let last = bitcast<vec4f>(fetch(address + 1u));
    return TriangleUvs(array(first.xy, first.zw, last.xy));
}

// A sphere of a point cloud.
struct Point {
    position: vec3f,
    radius: f32,
    // That of the surface that it lies on.
    normal: u32,
    color: u32,
    material: u32,
}

fn as_point(texels: PrimitiveTexels) -> Point {
    return Point(xyz(texels[0]), w(texels[0]), texels[1].x, texels[1].y, texels[1].z);
}

// The flags of a material.
const MATERIAL_UNLIT = 1u;
const MATERIAL_BLENDED = 2u;
// A PbrMaterial follows it.
const MATERIAL_PBR = 4u;
// It transmits, and bounds a volume.
const MATERIAL_SOLID = 8u;
// It transmits more than it stops, and so casts no shadow in `direct` lighting.
const MATERIAL_GLASS = 16u;
// The texel before it has the hash of a user's shader, and the address of its keys.
const MATERIAL_SHADER = 256u;
// It ripples as water does. Its tile size is the length of the longest wave.
const MATERIAL_RIPPLES = 2048u;
// The twelve bits from this one count the materials as they are uploaded.
const SERIAL_SHIFT = 12u;
// The flags' top byte is read with `shadow_transmittance`.
const TRANSMITTANCE_SHIFT = 24u;

const MATERIAL_TEXELS = 3u;

struct Material {
    color: vec3f,
    // MaterialFactors, a byte each.
    factors: u32,
    emission: vec3f,
    flags: u32,
    // Addresses, or NONE.
    color_texture: u32,
    emission_texture: u32,
    // The length in the world of one repeat of the texture. At 0, it is stretched over the shape.
    tile_size: f32,
    // The alpha test's threshold.
    cutout: f32,
}

fn load_material(address: u32) -> Material {
    let color = fetch(address);
    let emission = fetch(address + 1u);
    let rest = fetch(address + 2u);
    return Material(xyz(color), color.w, xyz(emission), emission.w, rest.x, rest.y, bitcast<f32>(rest.z), w(rest));
}

struct MaterialFactors {
    specular: f32,
    roughness: f32,
    // How much an unlit surface darkens as it turns from the eye.
    facing_ratio: f32,
    opacity: f32,
}

fn factors_of(material: Material) -> MaterialFactors {
    let bytes = unpack_bytes(material.factors);
    return MaterialFactors(bytes.x, bytes.y, bytes.z, bytes.w);
}

const TEXTURE_TEXELS = 2u;
const USES_SECOND_UVS = 0x20000000u;

struct Texture {
    // With `offset`, from a surface's texture coordinates to the picture's.
    u_axis: vec2f,
    v_axis: vec2f,
    offset: vec2f,
    // The address of the picture's first Mip. The smaller ones follow it.
    mips: u32,
    // A bitfield, from the low end: 12 bits each of width and height, 2 each of wrap across and down, 1 of nearest,
    // and USES_SECOND_UVS. Read it with `texture_size`, `texture_wrap`, `is_nearest` and `point_for`.
    mode: u32,
}

fn load_texture(address: u32) -> Texture {
    let axes = bitcast<vec4f>(fetch(address));
    let rest = fetch(address + 1u);
    return Texture(axes.xy, axes.zw, bitcast<vec2f>(rest.xy), rest.z, rest.w);
}

struct Mip {
    size: vec2u,
    // The address of its pixels, four to a texel.
    pixels: u32,
}

fn load_mip(address: u32) -> Mip {
    let texel = fetch(address);
    return Mip(texel.xy, texel.z);
}

// The kinds of light. A spot is a point light with a cone.
const POINT_LIGHT = 0u;
const SUN = 1u;

const LIGHT_TEXELS = 5u;

struct Light {
    // A union, tagged by `kind`. Read it with `light_position` or `sun_direction`.
    source: vec3f,
    // 0 for an endless range.
    inverse_range: f32,
    power: vec3f,
    radius: f32,
    // A spot's brightness is (cone_axis · direction + cone_offset)², kept between 0 and 1.
    cone_axis: vec3f,
    cone_offset: f32,
    casts_shadows: u32,
    // Nearer than this, it gets no brighter.
    min_distance: f32,
    // The sRGB that it adds in the console look.
    tint: u32,
    kind: u32,
    // The radius of the sphere that shines. A sun's is at a distance of 1.
    half_size: f32,
}

fn load_light(address: u32) -> Light {
    let source = fetch(address);
    let power = fetch(address + 1u);
    let cone = fetch(address + 2u);
    let rest = fetch(address + 3u);
    return Light(
        xyz(source), w(source), xyz(power), w(power), xyz(cone), w(cone),
        rest.x, bitcast<f32>(rest.y), rest.z, rest.w, bitcast<f32>(fetch(address + 4u).x),
    );
}

// Where a point light is, from the eye.
fn light_position(light: Light) -> vec3f {
    return light.source;
}

// The direction toward a sun.
fn sun_direction(light: Light) -> vec3f {
    return light.source;
}

// The centre and inverse radius of the sphere that a light reaches, in one fetch. A sun's is endless.
fn load_light_sphere(address: u32) -> vec4f {
    return bitcast<vec4f>(fetch(address));
}
