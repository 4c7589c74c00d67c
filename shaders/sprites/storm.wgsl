// A storm's cloud and its bolt.
#import shared/hash
#import sprites/shapes

struct CloudShape {
    // From 0 to 1.
    growth: f32,
}

fn cloud_shape(primitive: SpritePrimitive) -> CloudShape {
    return CloudShape(bitcast<f32>(primitive.shape.x));
}

struct BoltShape {
    seed: u32,
    // How far a corner may stray sideways, and the room above and below the bolt.
    push: f32,
    margin: f32,
}

fn bolt_shape(primitive: SpritePrimitive) -> BoltShape {
    return BoltShape(primitive.shape.x, bitcast<f32>(primitive.shape.y), bitcast<f32>(primitive.shape.z));
}

// The roles l, m and d of a cloud; and h, l and w of a bolt.
const LIGHT = 76u;
const MIDDLE = 77u;
const DARK = 68u;
const HALO = 72u;
const CORE = 87u;

// Four puffs. Each swells from the growth in `start` on.
fn is_in_puffs(point: vec2f, x: vec4f, y: vec4f, radius: vec4f, start: vec4f, growth: f32) -> bool {
    let swollen = radius * sqrt(saturate((growth - start) / (1.0 - start)));
    let across = point.x - x;
    let down = point.y - y;
    return any(across * across + down * down < swollen * swollen);
}

// Seven puffs in 40 x 15 pixels: four below, and three on top.
fn is_in_cloud(point: vec2f, growth: f32) -> bool {
    let below = is_in_puffs(point, vec4f(5.5, 14.5, 25.0, 34.5), vec4f(9.5, 9.9, 9.8, 9.3), vec4f(4.4, 5.0, 5.1, 4.6), vec4f(0.3, 0.0, 0.05, 0.35), growth);
    let above = is_in_puffs(point, vec4f(11.5, 20.0, 28.5, 0.0), vec4f(6.6, 6.2, 6.2, 0.0), vec4f(4.2, 6.1, 4.4, 0.0), vec4f(0.4, 0.1, 0.25, 0.0), growth);
    return below || above;
}

fn cloud_role(pixel: vec2f, cloud: CloudShape) -> u32 {
    var role = select(DARK, MIDDLE, is_in_cloud(pixel + vec2f(0.5, 1.5), cloud.growth));
    role = select(LIGHT, role, is_in_cloud(pixel + vec2f(0.5, -0.5), cloud.growth));
    return select(CLEAR, role, is_in_cloud(pixel + 0.5, cloud.growth));
}

const BOLT_SEGMENTS = 12u;
const BRANCH_SEGMENTS = 3u;

// A corner of a bolt that runs from (0, 0) down to (0, length). Those past the last are the branch's.
fn bolt_corner(index: u32, length: f32, seed: u32, push: f32) -> vec2f {
    let on_trunk = select(index, BOLT_SEGMENTS / 2u, index > BOLT_SEGMENTS);
    let down = f32(on_trunk) / f32(BOLT_SEGMENTS);
    let is_end = on_trunk == 0u || on_trunk == BOLT_SEGMENTS;
    let random = hash3(vec3u(seed, on_trunk, 0u));
    let trunk = vec2f(select((2.0 * random.x - 1.0) * push * (1.0 - 0.7 * down), 0.0, is_end), down * length);

    let out = f32(max(index, BOLT_SEGMENTS + 1u) - BOLT_SEGMENTS - 1u) / f32(BRANCH_SEGMENTS);
    let stray = (2.0 * hash3(vec3u(seed, index, 1u)).x - 1.0) * push * 0.5;
    return trunk + out * vec2f(select(-0.2, 0.2, random.y < 0.5) * length + stray, 0.22 * length);
}

fn bolt_role(pixel: vec2f, size: vec2f, bolt: BoltShape) -> u32 {
    let point = pixel + 0.5 - vec2f(size.x / 2.0, bolt.margin);
    var nearest = size.x;
    var start = vec2f();
    var index = 1u;
    loop {
        let end = bolt_corner(index, size.y - 2.0 * bolt.margin, bolt.seed, bolt.push);
        // The branch counts as further off, which leaves it thinner and without a core.
        let distance = distance_to_segment(point, start, end) + select(0.0, 0.65, index > BOLT_SEGMENTS);
        nearest = select(min(nearest, distance), nearest, index == BOLT_SEGMENTS + 1u);
        start = end;
        index++;
        if index > BOLT_SEGMENTS + 1u + BRANCH_SEGMENTS {
            break;
        }
    }
    return select(select(select(CLEAR, HALO, nearest < 2.6), LIGHT, nearest < 1.25), CORE, nearest < 0.6);
}
