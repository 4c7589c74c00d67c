// The scene's records, and the only code that knows where they are kept.
//
// The heap is an array of 16-byte texels in one storage texture. On lavapipe, a texel is cheaper to
// fetch than the same bytes from a buffer, and a sampled texture's mip level costs a fifth of a frame.
// Records refer to each other by address.

const HEAP_WIDTH = 8192u;

// No record has this address.
const NONE = 0u;

fn fetch(address: u32) -> vec4u {
    return textureLoad(heap, vec2u(address % HEAP_WIDTH, address / HEAP_WIDTH));
}

fn xyz(texel: vec4u) -> vec3f {
    return bitcast<vec3f>(texel.xyz);
}

fn w(texel: vec4u) -> f32 {
    return bitcast<f32>(texel.w);
}

// A link is NONE, the address of a node, or a leaf: a count of primitives above their address.
const LEAF_SHIFT = 28u;

fn is_node(link: u32) -> bool {
    return link != NONE && leaf_count(link) == 0u;
}

fn is_leaf(link: u32) -> bool {
    return leaf_count(link) != 0u;
}

fn leaf_count(link: u32) -> u32 {
    return link >> LEAF_SHIFT;
}

fn leaf_address(link: u32) -> u32 {
    return link & ((1u << LEAF_SHIFT) - 1u);
}

struct PackedBox {
    center: vec3f,
    // Half the size, rounded up: three 8-bit mantissas, then the float exponent that they share.
    half_size: u32,
}

fn half_size(packed: PackedBox) -> vec3f {
    let mantissas = (vec3u(packed.half_size) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu);
    return vec3f(vec3i(mantissas)) * bitcast<f32>((packed.half_size >> 24u) << 23u);
}

// Up to four children in 80 bytes. The links that are NONE come last.
struct Node {
    boxes: array<PackedBox, 4>,
    links: vec4u,
}

const NODE_TEXELS = 5u;

fn load_box(address: u32) -> PackedBox {
    let texel = fetch(address);
    return PackedBox(xyz(texel), texel.w);
}

fn load_links(node_address: u32) -> vec4u {
    return fetch(node_address + 4u);
}

fn load_node(address: u32) -> Node {
    return Node(array(load_box(address), load_box(address + 1u), load_box(address + 2u), load_box(address + 3u)), load_links(address));
}

// In place of a leaf's count, it marks the address of a Details.
const HAS_DETAILS = 15u;

// A piece of a mesh, and four coarser copies. Each was merged in cells twice the size of the last one's.
struct Details {
    bounds: PackedBox,
    coarse: vec4u,
    full: u32,
    first_cell: f32,
}

fn load_details(address: u32) -> Details {
    let rest = fetch(address + 2u);
    return Details(load_box(address), fetch(address + 1u), rest.x, bitcast<f32>(rest.y));
}

const MESH = 0u;
const FRUSTUM = 1u;
const SPHERE = 2u;
const DISC = 3u;
const BILLBOARD = 4u;
const POINT_CLOUD = 5u;

const CASTS_SHADOWS = 1u;
const HAS_CUTOUT = 2u;
// This and BLENDED are also flags of a material.
const UNLIT = 4u;
const VISIBLE = 8u;
// A billboard that turns to face the rays that do not come from the eye.
const TURNS = 16u;
const BLENDED = 32u;
// A ray that starts inside it goes nowhere.
const FILLED = 64u;
const CULLS_BACK_FACES = 128u;

const INSTANCE_TEXELS = 5u;

// A shape in the world.
struct Instance {
    // The columns of object_from_world, which applies once `position` is taken off.
    x_axis: vec3f,
    kind: u32,
    y_axis: vec3f,
    flags: u32,
    z_axis: vec3f,
    // A mesh's link to the top of its BVH, the address of a billboard's first mark, or the layouts of a box's faces.
    root: u32,
    position: vec3f,
    // The texels from one of a mesh's triangles or points to the next, or the number of a billboard's marks.
    stride: u32,
    // A frustum's top over its base, or how far a billboard's marks reach from its middle.
    top: vec2f,
    // NONE where each triangle has its own.
    material: u32,
    vista: u32,
}

fn load_instance(address: u32) -> Instance {
    let x = fetch(address);
    let y = fetch(address + 1u);
    let z = fetch(address + 2u);
    let place = fetch(address + 3u);
    let rest = fetch(address + 4u);
    return Instance(xyz(x), x.w, xyz(y), y.w, xyz(z), z.w, xyz(place), place.w, bitcast<vec2f>(rest.xy), rest.z, rest.w);
}

fn object_from_world(instance: Instance) -> mat3x3f {
    return mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis);
}

// Where an instance sends a ray on. `vista.wgsl` says what each kind makes of the rest.
struct Vista {
    axes: mat3x3f,
    position: vec3f,
    kind: u32,
}

fn load_vista(address: u32) -> Vista {
    let place = fetch(address + 3u);
    return Vista(mat3x3f(xyz(fetch(address)), xyz(fetch(address + 1u)), xyz(fetch(address + 2u))), xyz(place), place.w);
}

struct Corner {
    position: vec3f,
    // Octahedral, or 0 where the triangle is flat.
    normal: u32,
}

// In a mesh with textures, each is followed by its TriangleUvs. In one with a single material and no colours, it ends after its corners.
struct Triangle {
    corners: array<Corner, 3>,
    // sRGB, and alpha.
    colors: vec3u,
    material: u32,
}

struct TriangleUvs {
    uvs: array<vec2f, 3>,
}

const TRIANGLE_TEXELS = 4u;

fn load_corner(address: u32) -> Corner {
    let texel = fetch(address);
    return Corner(xyz(texel), texel.w);
}

fn load_corners(address: u32) -> array<Corner, 3> {
    return array(load_corner(address), load_corner(address + 1u), load_corner(address + 2u));
}

fn load_triangle(address: u32, stride: u32) -> Triangle {
    let look = select(fetch(address + 3u), vec4u(0xffffffffu), stride < TRIANGLE_TEXELS);
    return Triangle(load_corners(address), look.xyz, look.w);
}

fn load_triangle_uvs(triangle_address: u32) -> TriangleUvs {
    let first = bitcast<vec4f>(fetch(triangle_address + TRIANGLE_TEXELS));
    let last = bitcast<vec4f>(fetch(triangle_address + TRIANGLE_TEXELS + 1u));
    return TriangleUvs(array(first.xy, first.zw, last.xy));
}

// A ball of a point cloud.
struct Point {
    position: vec3f,
    radius: f32,
    // That of the surface that it lies on.
    normal: u32,
    color: u32,
    material: u32,
}

fn load_point(address: u32) -> Point {
    let place = fetch(address);
    let look = fetch(address + 1u);
    return Point(xyz(place), w(place), look.x, look.y, look.z);
}

struct Material {
    color: vec3f,
    // From the low end, a byte each of the highlight's strength, its roughness, relief, and opacity.
    gloss: u32,
    emission: vec3f,
    flags: u32,
    // The addresses of the textures of `color` and of `emission`, or NONE.
    textures: vec2u,
    // Each is 0 where the material does without it.
    tile_size: f32,
    cutout: f32,
}

fn load_material(address: u32) -> Material {
    let color = fetch(address);
    let emission = fetch(address + 1u);
    let rest = fetch(address + 2u);
    return Material(xyz(color), color.w, xyz(emission), emission.w, rest.xy, bitcast<f32>(rest.z), w(rest));
}

const TEXTURE_TEXELS = 2u;

struct Texture {
    // With `offset`, from a surface's texture coordinates to the picture's.
    u_axis: vec2f,
    v_axis: vec2f,
    offset: vec2f,
    // The address of the picture's first Mip. The smaller ones follow it.
    mips: u32,
    // From the low end: 12 bits each of width and height, 2 each of wrap across and down, 1 of nearest.
    mode: u32,
}

fn load_texture(address: u32) -> Texture {
    let axes = bitcast<vec4f>(fetch(address));
    let rest = fetch(address + 1u);
    return Texture(axes.xy, axes.zw, bitcast<vec2f>(rest.xy), rest.z, rest.w);
}

struct Mip {
    size: vec2u,
    // The address of its sRGB pixels, four to a texel.
    pixels: u32,
}

fn load_mip(address: u32) -> Mip {
    let texel = fetch(address);
    return Mip(texel.xy, texel.z);
}

const LIGHT_TEXELS = 4u;

struct Light {
    // From the eye. For a sun, the direction toward it.
    position: vec3f,
    // 0 where the light has no range.
    inverse_range: f32,
    power: vec3f,
    radius: f32,
    // A spot's brightness is (cone_axis · direction + cone_offset)², kept between 0 and 1.
    cone_axis: vec3f,
    cone_offset: f32,
    casts_shadows: u32,
    // Nearer than this, it gets no brighter.
    core: f32,
    // The sRGB that the console ramp adds.
    tint: u32,
    is_sun: u32,
}

// A light's position and inverse range.
fn load_place(light_address: u32) -> vec4f {
    return bitcast<vec4f>(fetch(light_address));
}

fn load_light(address: u32) -> Light {
    let place = fetch(address);
    let power = fetch(address + 1u);
    let cone = fetch(address + 2u);
    let rest = fetch(address + 3u);
    return Light(xyz(place), w(place), xyz(power), w(power), xyz(cone), w(cone), rest.x, bitcast<f32>(rest.y), rest.z, rest.w);
}
