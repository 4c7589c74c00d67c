// Traversal of the two-level BVH by one ray. One loop serves the TLAS and the meshes' trees, so the threads that run
// together stay together, whichever level each is at.
//
// It goes to a node's nearest child first, and to the rest in any order. That took within 5% of the steps of a full sort,
// where a CWBVH's order by octants took up to two thirds more.
#expect WIDE_NODES, MESHES, BILLBOARDS, BLENDS, LODS, IMPOSTORS, TRANSLUCENCY: bool
#expect STACK_SIZE: u32
#import shared/invocation
#import trace/hits
#import trace/instance
#if WIDE_NODES
#import trace/single/eight_children
#else
#import trace/single/four_children
#endif
#if BILLBOARDS
#import trace/billboard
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

// The children that each thread has yet to visit. An entry is one word for a level of the tree: a node's number, over a bit
// for each of its slots. A private array that is indexed by a variable would take registers or go to memory. The stacks
// are interleaved, so that no two threads want the same bank.
#if WIDE_NODES
const INTERLEAVED = WORKGROUP_SIZE;
var<workgroup> stacks: array<u32, STACK_SIZE * INTERLEAVED>;
#else
// A software adapter's stacks may be too deep for workgroup memory, and gain nothing there.
const INTERLEAVED = 1u;
var<private> stacks: array<u32, STACK_SIZE>;
#endif
var<private> stack_top: u32;

const ALL_SLOTS = (1u << SLOT_COUNT) - 1u;

// Returns the node reference in one of a node's `slots`, and leaves any others on the stack.
fn take_child(address: u32, slots: u32, slot: u32) -> u32 {
    let others = slots ^ (1u << slot);
    if others != 0u {
        stacks[stack_top] = ((address / NODE_ALIGNMENT) << SLOT_COUNT) | others;
        stack_top += INTERLEAVED;
    }
    return load_child(address, slot);
}

#if BILLBOARDS
fn hit_billboard(ray: Rays, instance: Instance, before: Hits) -> Hits {
    let plane = hit_plane(ray, instance);
    if !plane.is_inside || (BLENDS && accumulated[0].a >= OPAQUE_LAYERS) {
        return before;
    }
    let point = vec2f(plane.x, plane.y);
    let footprint = billboard_spread(instance) * (view.apex + plane.distance);
    var address = billboard_shape(instance).first_primitive;
    var layers = vec4f();
    while address < end_of_primitives(billboard_shape(instance)) && layers.a <= OPAQUE {
        layers += (1.0 - layers.a) * draw_primitive(load_sprite_primitive(address), point, footprint);
        address += SPRITE_PRIMITIVE_TEXELS;
    }
    return with_billboard(before, plane.distance, billboard_color(instance, 0u, point, layers));
}
#endif

// `ray` is in the space of the instance, which has no tree.
fn visit_shape(ray: Rays, instance: Instance, before: Hits) -> Hits {
#if BILLBOARDS
    if instance.kind == BILLBOARD {
        return hit_billboard(ray, instance, before);
    }
#endif
    var after = before;
    if HAS_ANALYTIC_SHAPES {
        after.end = hit_shape(ray, instance);
    }
    return after;
}

fn visit_primitive(ray: Rays, instance: Instance, address: u32, before: Hits) -> Hits {
    let texels = load_primitive(address);
#if TRANSLUCENCY
    if (instance.flags & BLENDED) != 0u {
        accumulate_triangle(ray, 0u, as_vertices(texels), instance, address);
        return before;
    }
#endif
    return with_primitive(before, hit_primitive(ray, texels, instance, address), address);
}

// Finds a ray's nearest hit in a tree, if it is nearer than `before`. A shadow ray stops at any hit.
fn trace(invocation: Invocation, world: Rays, root: u32, before: Hits) -> Hits {
    let stack_base = invocation.index % INTERLEAVED;
    stack_top = stack_base;
    var hits = before;
    var node_ref = root;
    var candidates = ALL_SLOTS;

    // The ray in the space of the tree that it is in. In a mesh's: the instance, and the top of the stack at the mesh's root.
    var precomputed = precompute_ray(in_world_space(world));
    var mesh: Instance;
    var mesh_address = NONE;
    var mesh_top = 0u;

    // Each iteration takes a node and a primitive, so that a thread with the one does not wait for those with the other.
    loop {
        if node_ref == NONE {
            if stack_top == stack_base {
                break;
            }
            if MESHES && stack_top == mesh_top {
                mesh_address = NONE;
                mesh_top = 0u;
                precomputed = precompute_ray(in_world_space(world));
            }
            stack_top -= INTERLEAVED;
            let parent = (stacks[stack_top] >> SLOT_COUNT) * NODE_ALIGNMENT;
            let slots = stacks[stack_top] & ALL_SLOTS;
            if !are_shadow_rays() && (hits.instance != NONE || (BLENDS && root == view.blended_root)) {
                // Testing the parent again culls what lies behind the hit, and keeps blended layers in order.
                node_ref = parent;
                candidates = slots;
            } else {
                node_ref = take_child(parent, slots, firstTrailingBit(slots));
            }
        }
        if is_node(node_ref) {
            let met = children_met(precomputed, node_ref, candidates, hits.end);
            let parent = node_ref;
            node_ref = NONE;
            if met.slots != 0u {
                node_ref = take_child(parent, met.slots, met.nearest);
            }
            candidates = ALL_SLOTS;
            steps++;
        }
#if LODS
        if is_lod_group(node_ref) {
            node_ref = select_lod(load_instance(mesh_address), address_of(node_ref));
        }
#endif
        if !is_leaf(node_ref) {
            continue;
        }

        let address = address_of(node_ref);
        steps++;
        if MESHES && mesh_address != NONE {
            let ray = Rays(precomputed.origin, precomputed.direction, world.start, hits.end);
            hits = with_instance(hits, visit_primitive(ray, mesh, address, hits), mesh_address);
            node_ref = select(NONE, rest_of_leaf(node_ref, mesh_shape(mesh).stride), leaf_count(node_ref) > 1u);
        } else {
            let instance = load_instance(address);
            let ray = in_object_space(ending_at(world, hits.end), instance);
            node_ref = NONE;
            var is_traced = can_be_hit(instance);
#if IMPOSTORS
            if is_traced && shows_impostor(instance) {
                hits = hit_impostor(ray, instance, load_impostor(instance), address, hits);
                is_traced = false;
            } else if is_traced && instance.kind == CLUSTER {
                node_ref = mesh_shape(instance).root;
                is_traced = false;
            }
#endif
            if is_traced && MESHES && has_tree(instance) {
                node_ref = mesh_shape(instance).root;
                precomputed = precompute_ray(ray);
                mesh = instance;
                mesh_address = address;
                mesh_top = stack_top;
            } else if is_traced {
                hits = with_instance(hits, visit_shape(ray, instance, hits), address);
            }
        }
        if are_shadow_rays() && !unblocked(hits) {
            break;
        }
    }
    return hits;
}
