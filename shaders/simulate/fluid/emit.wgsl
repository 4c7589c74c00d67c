// Puts the sources' new particles in the first slots that are vacant. An invocation takes a particle.
//
// Each finds its slot by its rank, so no two race for one, and every run gives them the same.
#import shared/math
#import simulate/fluid/grid
#import simulate/fluid/particles

#binding var<uniform> outlets: Outlets;
#binding var<storage, read> taken: array<u32>;
#binding var<storage, read_write> particles: array<FluidParticle>;

// The vacant slot that has `rank` others before it. It is past the `slot_count` if there is none.
fn vacant_slot(rank: u32) -> u32 {
    var left = rank;
    var slot = 0u;
    var word = 0u;
    for (; slot < fluid.slot_count; slot += BLOCK_SLOTS) {
        let vacancies = BLOCK_SLOTS - taken[word + BLOCK_WORDS - 1u];
        if left < vacancies {
            break;
        }
        left -= vacancies;
        word += BLOCK_WORDS;
    }
    for (; slot < fluid.slot_count; slot += 32u) {
        var vacant = ~taken[word];
        if left < countOneBits(vacant) {
            for (; left > 0u; left--) {
                vacant &= vacant - 1u;
            }
            return slot + firstTrailingBit(vacant);
        }
        left -= countOneBits(vacant);
        word++;
    }
    return slot;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let rank = item_index(invocation);
    if rank >= outlets.new_particles {
        return;
    }
    let slot = vacant_slot(rank);
    if slot >= fluid.slot_count {
        return;
    }
    var source = 0u;
    while source + 1u < outlets.nozzle_count && outlets.nozzles[source + 1u].first <= rank {
        source++;
    }
    // Roberts's R3 sequence spreads them evenly through what leaves the nozzle in a substep.
    let nozzle = outlets.nozzles[source];
    let turns = (nozzle.made + rank - nozzle.first) * vec3u(0xd1b54a32u, 0xabc98388u, 0x8cb92ba7u);
    let u = vec3f(vec3i(turns >> vec3u(8u))) / 16777216.0;
    let offset = mat2x3f(nozzle.across.xyz, nozzle.along.xyz) * in_disc(u.xy) + nozzle.velocity * u.z;
    particles[slot] = FluidParticle(nozzle.center + offset, NEW + source);
}
