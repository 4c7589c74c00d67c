// The lattice on which a fluid's surface is found. Its points are the corners of voxels that fill the box.
//
// A point is a word: the particles' density in the low half, and in the high half the room that solids leave for them.
// Both are blurred at once, and their ratio is the fill. So the surface meets a solid level, and goes a little way into it.
// There is a border of zeros, and rows are whole runs of four points.
#import simulate/fluid/grid

#binding var<uniform> lattice: SurfaceLattice;

struct SurfaceLattice {
    // In voxels.
    size: vec3u,
    // How many runs there are, without the layers of the border.
    run_count: u32,
    // From one point to the next.
    strides: vec3u,
    // What one particle adds to the density.
    particle_density: f32,
    voxels_per_cell: vec3f,
}

// The density or the room of a point that is full. It leaves space for a blur's sum of 64, at four times that.
const FULL_POINT = 250u;

// The place of the first corner among the points. A blur of the first run reads the one before its lowest row.
const BORDER = vec3u(1u, 1u, 2u);

// The index of an invocation's run, and the place of its first point. Either may be in the border.
struct Run {
    index: u32,
    corner: vec3i,
    exists: bool,
}

fn run_of(invocation: Invocation) -> Run {
    let item = item_index(invocation);
    let first = lattice.strides.y + 4u * item;
    let within = first % lattice.strides.y;
    let place = vec3u(within % lattice.strides.z, first / lattice.strides.y, within / lattice.strides.z);
    return Run(first / 4u, vec3i(place) - vec3i(BORDER), item < lattice.run_count);
}
