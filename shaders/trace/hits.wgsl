// What rays have hit so far, which traversal carries along.
#import shared/scene_buffer
#import trace/rays

// A Hit in each lane. `end` is how far each ray got: a shadow ray that is blocked is INACTIVE.
struct Hits {
    end: Floats,
    instance: Uints,
    payload: Uints,
}

fn no_hits(rays: Rays) -> Hits {
    return Hits(rays.end, Uints(NONE), Uints(NONE));
}

fn with_primitive(hits: Hits, end: Floats, address: u32) -> Hits {
    return Hits(end, hits.instance, select(hits.payload, Uints(address), end < hits.end));
}

// `color` is 0 for a miss.
fn with_billboard(hits: Hits, distance: Floats, color: Uints) -> Hits {
    let hit = color != Uints();
    let end = select(hits.end, select(distance, Floats(INACTIVE), are_shadow_rays()), hit);
    return Hits(end, hits.instance, select(hits.payload, color, hit));
}

fn with_instance(before: Hits, after: Hits, address: u32) -> Hits {
    return Hits(after.end, select(before.instance, Uints(address), after.end < before.end), after.payload);
}

// Which shadow rays reached their ends.
fn unblocked(hits: Hits) -> Bools {
    return is_active(hits.end);
}
