// Shadow rays for the receivers of a packet. SUNS and LAMPS say which kinds of light the scene has.
#import receiver
#import traverse

const SHADOW_RAYS = true;

// A quad's four receivers, side by side.
struct Receivers {
    exists: vec4<bool>,
    position: Vec3x4,
    bulge: vec4f,
    face_normal: Vec3x4,
    normal: Vec3x4,
    albedo: Vec3x4,
    highlight: vec4f,
    roughness: vec4f,
    glow: Vec3x4,
    finished: vec4f,
}

fn load_receiver(pixel: vec2u) -> Receiver {
    return unpack_receiver(textureLoad(places, pixel), textureLoad(looks, pixel));
}

fn load_receivers(corner: vec2u) -> Receivers {
    let a = load_receiver(lane_pixel(corner, 0u));
    let b = load_receiver(lane_pixel(corner, 1u));
    let c = load_receiver(lane_pixel(corner, 2u));
    let d = load_receiver(lane_pixel(corner, 3u));
    let bulge = vec4f(a.bulge, b.bulge, c.bulge, d.bulge);
    return Receivers(
        bulge != vec4f(NO_RECEIVER),
        gather(a.position, b.position, c.position, d.position),
        bulge,
        gather(a.face_normal, b.face_normal, c.face_normal, d.face_normal),
        gather(a.normal, b.normal, c.normal, d.normal),
        gather(a.albedo, b.albedo, c.albedo, d.albedo),
        vec4f(a.highlight, b.highlight, c.highlight, d.highlight),
        vec4f(a.roughness, b.roughness, c.roughness, d.roughness),
        gather(a.glow, b.glow, c.glow, d.glow),
        vec4f(a.finished, b.finished, c.finished, d.finished),
    );
}

// With one kind of light this is a constant, so the compiler knows that a lamp's rays share their origin.
fn is_sun(light: Light) -> bool {
    return SUNS && (!LAMPS || light.is_sun != 0u);
}

// The way from four points to a light.
struct Way {
    direction: Vec3x4,
    distance: vec4f,
}

fn way_to(light: Light, points: Vec3x4) -> Way {
    if is_sun(light) {
        return Way(splat(light.position), vec4f(FAR));
    }
    let offset = splat(light.position) - points;
    let distance = nonzero(sqrt(dot4(offset, offset)));
    return Way(scale4(offset, 1.0 / distance), distance);
}

// The share of a light's power that reaches each point. It is no more within `core` than at that distance.
fn falloff(light: Light, way: Way, core: f32) -> vec4f {
    if is_sun(light) {
        return vec4f(1.0);
    }
    let out = way.distance * light.inverse_range;
    let in_range = saturate(1.0 - out * out * out * out);
    let in_cone = saturate(light.cone_offset - way.direction * light.cone_axis);
    let root = in_range * in_cone / max(way.distance, vec4f(core));
    return root * root;
}

// Rays between a light and the `wanted` receivers, aimed `lift` above them.
fn shadow_rays(light: Light, receivers: Receivers, way: Way, lift: vec4f, wanted: vec4<bool>) -> Quad {
    if is_sun(light) {
        let origin = receivers.position + scale4(receivers.face_normal, lift);
        return Quad(origin, way.direction, 0.0, select(vec4f(FINISHED), way.distance, wanted));
    }
    // Traced from the light, the rays share an origin. Their far ends are then the less exact.
    let aim = way_to(light, receivers.position + scale4(receivers.face_normal, lift + way.distance * ROUNDING));
    // A surface that the light lies on does not block it.
    let start = light.radius + 16.0 * ROUNDING * (length(light.position) + length(view.eye));
    return Quad(splat(light.position), aim.direction * -1.0, start, select(vec4f(FINISHED), aim.distance, wanted));
}

fn unblocked(hits: QuadHits) -> vec4<bool> {
    return hits.end >= vec4f();
}
