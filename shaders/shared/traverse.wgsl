// The walk of a packet through the two-level BVH: instances above, each mesh's triangles below.
//
// The stage defines SHADOW_RAYS, for rays that stop at any hit and pass what casts no shadow.
#if BILLBOARDS
#import art/billboard
#endif
#import beam
#import cutout
#import details
#import heap
#import intersect
#if TRANSLUCENCY
#import translucency
#endif

// The links still to visit, with NONE under each tree's.
var<private> stack: array<u32, STACK_SIZE>;
var<private> stack_top: u32;

// Nodes and primitives visited so far.
var<private> steps: u32;

// The vistas that the packet has gone through.
var<private> depth: u32;

// What each lane's ray has passed through so far, multiplied by its alpha. It is light, or sRGB for the console ramp.
var<private> veils: array<vec4f, PACKET_LANES>;

// What lies behind a veil of this alpha would change no pixel.
const OPAQUE_VEIL = 0.9995;

// Always writing spares a branch.
fn push_if(link: u32, wanted: bool) {
    stack[stack_top] = link;
    stack_top += u32(wanted);
}

fn pop() -> u32 {
    stack_top -= 1u;
    return stack[stack_top];
}

fn meets(crossing: Crossing, end: vec4f) -> vec4<bool> {
    return max(crossing.enter, vec4f()) <= min(crossing.leave, end);
}

// A packet, made ready for the boxes of one tree.
struct Probe {
    beam: Beam,
    upper: Slabs,
    lower: Slabs,
}

fn probe_of(packet: Packet) -> Probe {
    return Probe(beam_of(packet), slabs_of(packet.upper.origin, packet.upper.direction), slabs_of(packet.lower.origin, packet.lower.direction));
}

// Which of a node's `doubted` children no ray meets, though the beam does.
fn missed_among(doubted: vec4<bool>, packet: Packet, probe: Probe, address: u32) -> vec4<bool> {
    let bits = vec4u(1u, 2u, 4u, 8u);
    var untested = dot(vec4u(doubted), bits);
    var missed = 0u;
    if untested != 0u {
        loop {
            let bit = untested & (0u - untested);
            let packed = load_box(address + (bit >> 1u) - (bit >> 3u));
            let above = cross_box(probe.upper, packed.center, half_size(packed));
            let below = cross_box(probe.lower, packed.center, half_size(packed));
            missed |= select(bit, 0u, any(meets(above, packet.upper.end) | meets(below, packet.lower.end)));
            untested ^= bit;
            if untested == 0u {
                break;
            }
        }
    }
    return (vec4u(missed) & bits) != vec4u();
}

fn sorted(keys: vec4u) -> vec4u {
    let low = min(keys.xz, keys.yw);
    let high = max(keys.xz, keys.yw);
    let middle = vec2u(max(low.x, low.y), min(high.x, high.y));
    return vec4u(min(low.x, low.y), min(middle.x, middle.y), max(middle.x, middle.y), max(high.x, high.y));
}

// Returns the link to visit after this node: its nearest child that the packet meets, if there is one.
// The others are left on the stack, the nearest on top.
fn visit_node(packet: Packet, probe: Probe, address: u32) -> u32 {
    let node = load_node(address);
    let boxes = node.boxes;
    let centers = gather(boxes[0].center, boxes[1].center, boxes[2].center, boxes[3].center);
    let half_sizes = gather(half_size(boxes[0]), half_size(boxes[1]), half_size(boxes[2]), half_size(boxes[3]));
    let crossing = cross_boxes(probe.beam, centers, half_sizes, highest(max(packet.upper.end, packet.lower.end)));
    var met = (crossing.enter <= crossing.leave) & (node.links != vec4u(NONE));
    met &= !missed_among(met & may_slip_through(probe.beam, half_sizes, crossing.enter), packet, probe, address);

    // A key is a child's distance, with its number in the low bits.
    let unmet = 0x7fffffffu;
    let keys = sorted(select(vec4u(unmet), (bitcast<vec4u>(crossing.enter) & vec4u(0x7ffffffcu)) | vec4u(0u, 1u, 2u, 3u), met));
    steps += 1u;
    if keys.x == unmet {
        return pop();
    }
    if keys.y != unmet {
        if keys.z != unmet {
            push_if(word_of(node.links, keys.w), keys.w != unmet);
            push_if(word_of(node.links, keys.z), true);
        }
        push_if(word_of(node.links, keys.y), true);
    }
    return word_of(node.links, keys.x);
}

// Returns the next leaf that the packet meets, or NONE at the end of the tree.
fn descend(packet: Packet, probe: Probe, start: u32) -> u32 {
    var link = start;
    // Loops here test at the bottom: lavapipe 22 runs a `while` body once more than it needs to.
    if is_node(link) {
        loop {
            link = visit_node(packet, probe, link);
            if !is_node(link) {
                break;
            }
        }
    }
    return link;
}

// Shortens the rays that hit a primitive at `distance`.
fn ends_after(rays: Quad, distance: vec4f, instance: Instance, triangle_address: u32) -> vec4f {
    var hit = (distance > vec4f(rays.start)) & (distance < rays.end);
#if CUTOUTS
    if (instance.flags & HAS_CUTOUT) != 0u {
        hit = solid_among(hit, rays, distance, instance, triangle_address);
    }
#endif
    return select(rays.end, select(distance, vec4f(FINISHED), SHADOW_RAYS), hit);
}

// How far each ray got, and the addresses of what stopped it.
struct QuadHits {
    end: vec4f,
    instance: vec4u,
    // On a billboard, the colour instead.
    triangle_address: vec4u,
}

struct Hits {
    upper: QuadHits,
    lower: QuadHits,
}

fn noting_triangle(hits: QuadHits, end: vec4f, address: u32) -> QuadHits {
    return QuadHits(end, hits.instance, select(hits.triangle_address, vec4u(address), end < hits.end));
}

fn noting_instance(before: QuadHits, after: QuadHits, address: u32) -> QuadHits {
    return QuadHits(after.end, select(before.instance, vec4u(address), after.end < before.end), after.triangle_address);
}

fn ending_at(rays: Quad, end: vec4f) -> Quad {
    return Quad(rays.origin, rays.direction, rays.start, end);
}

fn shortened(packet: Packet, hits: Hits) -> Packet {
    return Packet(ending_at(packet.upper, hits.upper.end), ending_at(packet.lower, hits.lower.end));
}

// A single-sided triangle is there only for an eye or a light that is in front of it.
fn hit_face(rays: Quad, corners: array<Corner, 3>, instance: Instance) -> vec4f {
    let hits = hit_triangle(rays, corners[0].position, corners[1].position, corners[2].position);
    // A sun's shadow rays run toward it, and have no end. A lamp's start at it.
    let runs_to_light = vec4(SHADOW_RAYS) & (rays.end == vec4f(FAR));
    let culls = SINGLE_SIDED && (instance.flags & CULLS_BACK_FACES) != 0u;
    return select(hits.distance, vec4f(FAR), vec4(culls) & (hits.is_back != runs_to_light));
}

fn hit_corners(rays: Quad, corners: array<Corner, 3>, instance: Instance, address: u32) -> vec4f {
    var distance = hit_face(rays, corners, instance);
    if POINTS && instance.kind == POINT_CLOUD {
        // A Point's radius lies where a Corner's normal does.
        distance = hit_ball(rays, corners[0].position, bitcast<f32>(corners[0].normal));
    }
    return ends_after(rays, distance, instance, address);
}

fn hit_primitive(rays: Packet, instance: Instance, address: u32, before: Hits) -> Hits {
    let corners = load_corners(address);
    steps += 1u;
#if TRANSLUCENCY
    if (instance.flags & BLENDED) != 0u {
        veil_quad(rays.upper, 0u, corners, instance, address);
        veil_quad(rays.lower, 4u, corners, instance, address);
        return before;
    }
#endif
    return Hits(
        noting_triangle(before.upper, hit_corners(rays.upper, corners, instance, address), address),
        noting_triangle(before.lower, hit_corners(rays.lower, corners, instance, address), address),
    );
}

fn trace_mesh(packet: Packet, instance: Instance, before: Hits) -> Hits {
    let probe = probe_of(packet);
    let floor = stack_top;
    push_if(NONE, true);
    var hits = before;
    var link = instance.root;
    var leaf = NONE;
    // Each turn takes a node and a triangle, so that an invocation with the one does not wait for those with the other.
    loop {
        let rays = shortened(packet, hits);
        if is_node(link) {
            link = visit_node(rays, probe, link);
        }
        if DETAILS && leaf_count(link) == HAS_DETAILS {
            link = link_to_detail(instance, leaf_address(link));
        }
        if !is_leaf(leaf) && is_leaf(link) {
            leaf = link;
            link = pop();
        }
        if is_leaf(leaf) {
            hits = hit_primitive(rays, instance, leaf_address(leaf), hits);
            leaf += instance.stride - (1u << LEAF_SHIFT);
        }
        if (link == NONE && !is_leaf(leaf)) || (SHADOW_RAYS && is_finished(shortened(packet, hits))) {
            break;
        }
    }
    stack_top = floor;
    return hits;
}

fn hit_shape(rays: Quad, instance: Instance) -> vec4f {
    var crossing = Crossing(vec4f(FAR), vec4f(FAR));
    if FRUSTA && instance.kind == FRUSTUM {
        crossing = cross_frustum(rays, instance.top);
    } else if SPHERES && instance.kind == SPHERE {
        crossing = cross_sphere(rays);
    } else if DISCS {
        crossing.enter = hit_disc(rays);
    }
    if VISTAS && (instance.flags & FILLED) != 0u {
        crossing.enter = max(crossing.enter, min(crossing.leave, vec4f(1e-10)));
    }
    let end = ends_after(rays, crossing.enter, instance, NONE);
    if CONSOLE {
        return end;
    }
    // The far side shows from inside, and through a hole in the near one. In a flat shape, the two are one.
    let is_flat = vec4(CUTOUTS) & (crossing.leave - crossing.enter < 1e-6 * crossing.enter);
    return ends_after(ending_at(rays, end), select(crossing.leave, vec4f(FAR), is_flat), instance, NONE);
}

#if BILLBOARDS
fn noting_billboard(hits: QuadHits, found: BillboardHits) -> QuadHits {
    let hit = found.color != vec4u();
    let end = select(hits.end, select(found.distance, vec4f(FINISHED), SHADOW_RAYS), hit);
    return QuadHits(end, hits.instance, select(hits.triangle_address, found.color, hit));
}
#endif

fn in_world_space(rays: Quad) -> Quad {
    return Quad(rays.origin + splat(view.eye), rays.direction, rays.start, rays.end);
}

// Directions keep their scale, so a distance means the same in both spaces.
fn in_object_space(rays: Quad, instance: Instance) -> Quad {
    let matrix = object_from_world(instance);
    let origin = rays.origin + splat(view.eye - instance.position);
    return Quad(transform4(matrix, origin), transform4(matrix, rays.direction), rays.start, rays.end);
}

fn trace_instance(world: Packet, address: u32, before: Hits) -> Hits {
    let instance = load_instance(address);
    steps += 1u;
    let packet = Packet(in_object_space(world.upper, instance), in_object_space(world.lower, instance));
    var after = before;
    if (instance.flags & select(VISIBLE, CASTS_SHADOWS, SHADOW_RAYS)) != 0u {
        if MESHES && (instance.kind == MESH || (POINTS && instance.kind == POINT_CLOUD)) {
            after = trace_mesh(packet, instance, before);
#if BILLBOARDS
        } else if instance.kind == BILLBOARD {
            let found = hit_billboard(packet, instance);
            after = Hits(noting_billboard(before.upper, found[0]), noting_billboard(before.lower, found[1]));
#endif
        } else if FRUSTA || SPHERES || DISCS {
            after.upper.end = hit_shape(packet.upper, instance);
            after.lower.end = hit_shape(packet.lower, instance);
        }
    }
    return Hits(noting_instance(before.upper, after.upper, address), noting_instance(before.lower, after.lower, address));
}

fn no_hits(packet: Packet) -> Hits {
    return Hits(QuadHits(packet.upper.end, vec4u(NONE), vec4u(NONE)), QuadHits(packet.lower.end, vec4u(NONE), vec4u(NONE)));
}

// Finds each ray's nearest hit in a tree, if it is nearer than `before`. A shadow ray that is blocked comes back FINISHED.
fn trace(packet: Packet, root: u32, before: Hits) -> Hits {
    let probe = probe_of(Packet(in_world_space(packet.upper), in_world_space(packet.lower)));
    stack_top = 0u;
    push_if(NONE, true);
    var hits = before;
    var link = root;
    loop {
        let rays = shortened(packet, hits);
        link = descend(rays, probe, link);
        if link != NONE {
            hits = trace_instance(rays, leaf_address(link), hits);
            link = pop();
        }
        if link == NONE || (SHADOW_RAYS && is_finished(shortened(packet, hits))) {
            break;
        }
    }
    return hits;
}
