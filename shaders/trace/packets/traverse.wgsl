// Packet traversal of the two-level BVH: the TLAS of instances, and each mesh's own tree below it.
// Eight rays go through together, so that each fetch serves them all.
#expect MESHES, BILLBOARDS, LODS, IMPOSTORS, TRANSLUCENCY: bool
#import shared/bvh
#import trace/instance
#import trace/packets/frustum
#import trace/packets/stack
#if BILLBOARDS
#import trace/packets/billboard
#endif
#if LODS
#import trace/lod
#endif
#if IMPOSTORS
#import trace/impostor
#endif
#if TRANSLUCENCY
#import trace/translucency
#endif

fn meets(interval: Interval, end: vec4f) -> vec4<bool> {
    return larger(interval.enter, vec4f()) <= smaller(interval.leave, end);
}

// What is precomputed for a packet's box tests in one tree.
struct PrecomputedPacket {
    frustum: PacketFrustum,
    upper: PrecomputedRays,
    lower: PrecomputedRays,
}

fn precompute_packet(packet: Packet) -> PrecomputedPacket {
    return PrecomputedPacket(frustum_of(packet), precompute_rays(packet.upper), precompute_rays(packet.lower));
}

// Which of a node's `doubtful` children no ray meets, though the frustum does.
fn missed_among(doubtful: vec4<bool>, packet: Packet, precomputed: PrecomputedPacket, address: u32) -> vec4<bool> {
    let bits = vec4u(1u, 2u, 4u, 8u);
    var untested = dot(vec4u(doubtful), bits);
    var missed = 0u;
    if untested != 0u {
        loop {
            let bit = untested & (0u - untested);
            let packed = load_box(address + (bit >> 1u) - (bit >> 3u));
            let above = box_interval(precomputed.upper, packed.center, half_size(packed));
            let below = box_interval(precomputed.lower, packed.center, half_size(packed));
            missed |= select(bit, 0u, any(meets(above, packet.upper.end) | meets(below, packet.lower.end)));
            untested ^= bit;
            if untested == 0u {
                break;
            }
        }
    }
    return (vec4u(missed) & bits) != vec4u();
}

// A sorting network for four keys.
fn sorted(keys: vec4u) -> vec4u {
    let low = min(keys.xz, keys.yw);
    let high = max(keys.xz, keys.yw);
    let middle = vec2u(max(low.x, low.y), min(high.x, high.y));
    return vec4u(min(low.x, low.y), min(middle.x, middle.y), max(middle.x, middle.y), max(high.x, high.y));
}

// Returns what to visit after this node: its nearest child that the packet meets, if there is one.
// The others are left on the stack, the nearest on top.
fn visit_node(packet: Packet, precomputed: PrecomputedPacket, address: u32) -> u32 {
    let node = load_node(address);
    let boxes = node.boxes;
    let centers = gather(boxes[0].center, boxes[1].center, boxes[2].center, boxes[3].center);
    let half_sizes = gather(half_size(boxes[0]), half_size(boxes[1]), half_size(boxes[2]), half_size(boxes[3]));
    let end = highest_of_eight(packet.upper.end, packet.lower.end);
    let interval = frustum_box_intervals(precomputed.frustum, centers, half_sizes, end);
    var met = (interval.enter <= interval.leave) & (node.children != vec4u(NONE));
    let doubtful = met & may_slip_through(precomputed.frustum, half_sizes, interval.enter);
    met &= !missed_among(doubtful, packet, precomputed, address);

    // A key is a child's distance, with its number in the low bits.
    let unmet = 0x7fffffffu;
    let keys = sorted(select(vec4u(unmet), (bitcast<vec4u>(interval.enter) & vec4u(0x7ffffffcu)) | vec4u(0u, 1u, 2u, 3u), met));
    steps += 1u;
    reserve_stack();
    push_if(word_of(node.children, keys.w), keys.w != unmet);
    push_if(word_of(node.children, keys.z), keys.z != unmet);
    push_if(word_of(node.children, keys.y), keys.y != unmet);
    return select(word_of(node.children, keys.x), pop_if(keys.x == unmet), keys.x == unmet);
}

// Returns the next leaf that the packet meets, or NONE at the end of the tree.
fn descend(packet: Packet, precomputed: PrecomputedPacket, start: u32) -> u32 {
    var node_ref = start;
    // Loops here test at the bottom: lavapipe 22 runs a `while` body once more than it needs to.
    if is_node(node_ref) {
        loop {
            node_ref = visit_node(packet, precomputed, node_ref);
            if !is_node(node_ref) {
                break;
            }
        }
    }
    return node_ref;
}

fn shortened(packet: Packet, hits: PacketHits) -> Packet {
    return Packet(ending_at(packet.upper, hits.upper.end), ending_at(packet.lower, hits.lower.end));
}

fn visit_primitive(rays: Packet, instance: Instance, address: u32, before: PacketHits) -> PacketHits {
    let texels = load_primitive(address);
    steps += 1u;
#if TRANSLUCENCY
    if (instance.flags & BLENDED) != 0u {
        accumulate_triangle(rays.upper, 0u, as_vertices(texels), instance, address);
        accumulate_triangle(rays.lower, 4u, as_vertices(texels), instance, address);
        return before;
    }
#endif
    return PacketHits(
        with_primitive(before.upper, hit_primitive(rays.upper, texels, instance, address), address),
        with_primitive(before.lower, hit_primitive(rays.lower, texels, instance, address), address),
    );
}

// A shadow packet that ends early leaves its entries on the stack, since nothing more is visited.
fn trace_mesh(packet: Packet, instance: Instance, before: PacketHits) -> PacketHits {
    let precomputed = precompute_packet(packet);
    reserve_stack();
    push_if(NONE, true);
    var hits = before;
    var node_ref = mesh_shape(instance).root;
    var leaf = NONE;
    // Each iteration takes a node and a triangle, so that an invocation with the one does not wait for those with the other.
    loop {
        let rays = shortened(packet, hits);
        if is_node(node_ref) {
            node_ref = visit_node(rays, precomputed, node_ref);
        }
#if LODS
        if is_lod_group(node_ref) {
            node_ref = select_lod(instance, address_of(node_ref));
        }
#endif
        let takes_leaf = !is_leaf(leaf) & is_leaf(node_ref);
        leaf = select(leaf, node_ref, takes_leaf);
        node_ref = select(node_ref, pop_if(takes_leaf), takes_leaf);
        if is_leaf(leaf) {
            hits = visit_primitive(rays, instance, address_of(leaf), hits);
            leaf = rest_of_leaf(leaf, mesh_shape(instance).stride);
        }
        if (node_ref == NONE && !is_leaf(leaf)) || (are_shadow_rays() && is_finished(shortened(packet, hits))) {
            break;
        }
    }
    return hits;
}

// `packet` is in the instance's space.
fn trace_shape(packet: Packet, instance: Instance, before: PacketHits) -> PacketHits {
#if MESHES
    if has_tree(instance) {
        return trace_mesh(packet, instance, before);
    }
#endif
#if BILLBOARDS
    if instance.kind == BILLBOARD {
        return hit_billboard(packet, instance, before);
    }
#endif
    var after = before;
    if HAS_ANALYTIC_SHAPES {
        after.upper.end = hit_shape(packet.upper, instance);
        after.lower.end = hit_shape(packet.lower, instance);
    }
    return after;
}

// Adds an instance's hits. Returns the root of its subtree if it is a cluster that has to be opened, and otherwise NONE.
fn visit_instance(world: Packet, address: u32, hits: ptr<function, PacketHits>) -> u32 {
    let instance = load_instance(address);
    steps += 1u;
    let packet = Packet(in_object_space(world.upper, instance), in_object_space(world.lower, instance));
    let before = *hits;
    var is_traced = can_be_hit(instance);
    var opened = NONE;
#if IMPOSTORS
    let is_far = shows_impostor(instance);
    if is_traced & is_far {
        let impostor = load_impostor(instance);
        (*hits).upper = hit_impostor(packet.upper, instance, impostor, address, before.upper);
        (*hits).lower = hit_impostor(packet.lower, instance, impostor, address, before.lower);
    }
    opened = select(NONE, mesh_shape(instance).root, is_traced & !is_far & (instance.kind == CLUSTER));
    is_traced &= !is_far & (instance.kind != CLUSTER);
#endif
    if is_traced {
        let after = trace_shape(packet, instance, before);
        *hits = PacketHits(with_instance(before.upper, after.upper, address), with_instance(before.lower, after.lower, address));
    }
    return opened;
}

fn no_packet_hits(packet: Packet) -> PacketHits {
    return PacketHits(no_hits(packet.upper), no_hits(packet.lower));
}

// Finds each ray's nearest hit in a tree, if it is nearer than `before`. A shadow ray that is blocked comes back INACTIVE.
fn trace(packet: Packet, root: u32, before: PacketHits) -> PacketHits {
    let precomputed = precompute_packet(Packet(in_world_space(packet.upper), in_world_space(packet.lower)));
    clear_stack();
    push_if(NONE, true);
    var hits = before;
    var node_ref = root;
    loop {
        let rays = shortened(packet, hits);
        node_ref = descend(rays, precomputed, node_ref);
        if node_ref != NONE {
            let opened = visit_instance(rays, address_of(node_ref), &hits);
            node_ref = select(opened, pop_if(opened == NONE), opened == NONE);
        }
        if node_ref == NONE || (are_shadow_rays() && is_finished(shortened(packet, hits))) {
            break;
        }
    }
    return hits;
}
