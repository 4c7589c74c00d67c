// The walk of a packet through the two-level BVH: instances above, each mesh's triangles below.
//
// The stage defines SHADOW_RAYS, for rays that stop at any hit and pass what casts no shadow.
#if BILLBOARDS
#import art/billboard
#endif
#import cutout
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

// A child that some ray meets, or NONE at FAR.
struct Child {
    link: u32,
    distance: f32,
}

// Leaves the nearer of two children in `near`, and returns the other.
fn order(near: ptr<function, Child>, child: Child) -> Child {
    let old = *near;
    let swap = child.distance < old.distance;
    *near = Child(select(old.link, child.link, swap), select(old.distance, child.distance, swap));
    return Child(select(child.link, old.link, swap), select(child.distance, old.distance, swap));
}

// Returns the link to visit after this node: its nearest child that some ray meets, if there is one.
// The others are left on the stack, the nearest on top.
fn visit_node(packet: Packet, upper: Slabs, lower: Slabs, address: u32) -> u32 {
    var first = Child(NONE, FAR);
    var second = first;
    var third = first;
    var last = NONE;
    var links = load_links(address);
    var child = address;
    // A loop, since four copies of the box test take long to compile and spill more registers.
    loop {
        let packed = load_box(child);
        let above = cross_box(upper, packed.center, half_size(packed));
        let below = cross_box(lower, packed.center, half_size(packed));
        let met = any(meets(above, packet.upper.end) | meets(below, packet.lower.end));
        let found = Child(select(NONE, links.x, met), select(FAR, min(above.enter.w, 0.5 * FAR), met));
        last = order(&third, order(&second, order(&first, found))).link;
        links = vec4u(links.yzw, NONE);
        child++;
        if links.x == NONE {
            break;
        }
    }
    steps += 1u;
    if first.link == NONE {
        return pop();
    }
    if second.link != NONE {
        push_if(last, last != NONE);
        push_if(third.link, third.link != NONE);
        push_if(second.link, true);
    }
    return first.link;
}

// Returns the next leaf that some ray meets, or NONE at the end of the tree.
fn descend(packet: Packet, upper: Slabs, lower: Slabs, start: u32) -> u32 {
    var link = start;
    // Loops here test at the bottom: lavapipe 22 runs a `while` body once more than it needs to.
    if is_node(link) {
        loop {
            link = visit_node(packet, upper, lower, link);
            if !is_node(link) {
                break;
            }
        }
    }
    return link;
}

// The link after a leaf's first primitive, whose record is `stride` texels long.
fn after_primitive(link: u32, stride: u32) -> u32 {
    steps += 1u;
    if leaf_count(link) > 1u {
        return link + stride - (1u << LEAF_SHIFT);
    }
    return pop();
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

fn hit_corners(rays: Quad, corners: array<Corner, 3>, instance: Instance, address: u32) -> vec4f {
    var distance = hit_triangle(rays, corners[0].position, corners[1].position, corners[2].position);
    if POINTS && instance.kind == POINT_CLOUD {
        // A Point's radius lies where a Corner's normal does.
        distance = hit_ball(rays, corners[0].position, bitcast<f32>(corners[0].normal));
    }
    return ends_after(rays, distance, instance, address);
}

fn trace_mesh(packet: Packet, instance: Instance, before: Hits) -> Hits {
    let upper = slabs_of(packet.upper.origin, packet.upper.direction);
    let lower = slabs_of(packet.lower.origin, packet.lower.direction);
    let floor = stack_top;
    push_if(NONE, true);
    var hits = before;
    var link = instance.root;
    loop {
        let rays = shortened(packet, hits);
        link = descend(rays, upper, lower, link);
        if link != NONE {
            let address = leaf_address(link);
            let corners = load_corners(address);
            if !TRANSLUCENCY || (instance.flags & BLENDED) == 0u {
                hits.upper = noting_triangle(hits.upper, hit_corners(rays.upper, corners, instance, address), address);
                hits.lower = noting_triangle(hits.lower, hit_corners(rays.lower, corners, instance, address), address);
#if TRANSLUCENCY
            } else {
                veil_quad(rays.upper, 0u, corners, instance, address);
                veil_quad(rays.lower, 4u, corners, instance, address);
#endif
            }
            link = after_primitive(link, instance.stride);
        }
        if link == NONE || (SHADOW_RAYS && is_finished(shortened(packet, hits))) {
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
    // The far side shows from inside, and through a hole in the near one.
    return ends_after(ending_at(rays, end), crossing.leave, instance, NONE);
}

#if BILLBOARDS
fn noting_billboard(hits: QuadHits, found: BillboardHits) -> QuadHits {
    let hit = found.color != vec4u();
    let end = select(hits.end, select(found.distance, vec4f(FINISHED), SHADOW_RAYS), hit);
    return QuadHits(end, hits.instance, select(hits.triangle_address, found.color, hit));
}
#endif

// Directions keep their scale, so a distance means the same in both spaces.
fn in_object_space(rays: Quad, instance: Instance) -> Quad {
    let matrix = object_from_world(instance);
    let origin = rays.origin + splat(view.eye - instance.position);
    return Quad(transform4(matrix, origin), transform4(matrix, rays.direction), rays.start, rays.end);
}

fn trace_instance(world: Packet, address: u32, before: Hits) -> Hits {
    let instance = load_instance(address);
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
    let upper = slabs_of(packet.upper.origin + splat(view.eye), packet.upper.direction);
    let lower = slabs_of(packet.lower.origin + splat(view.eye), packet.lower.direction);
    stack_top = 0u;
    push_if(NONE, true);
    var hits = before;
    var link = root;
    loop {
        let rays = shortened(packet, hits);
        link = descend(rays, upper, lower, link);
        if link != NONE {
            hits = trace_instance(rays, leaf_address(link), hits);
            link = after_primitive(link, INSTANCE_TEXELS);
        }
        if link == NONE || (SHADOW_RAYS && is_finished(shortened(packet, hits))) {
            break;
        }
    }
    return hits;
}
