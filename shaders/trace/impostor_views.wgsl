// An impostor: pictures of a mesh or of a cluster of instances, from all round.
//
// Each face of its box has a square of views, whose slopes run from -1 to 1. A view is orthographic, and is sheared so
// that it lies in the plane of that face. Its texels are measured in the space in which the box is a unit cube.
#import shared/records

struct Impostor {
    // With `inverse_size`, from the instance's space to the cube's.
    center: vec3f,
    // The address of its ImpostorTexels: by face, by view, and then by row.
    texels: u32,
    inverse_size: vec3f,
}

fn load_impostor(instance: Instance) -> Impostor {
    let first = fetch(mesh_shape(instance).impostor);
    return Impostor(xyz(first), first.w, xyz(fetch(mesh_shape(instance).impostor + 1u)));
}

// A view is a visibility buffer: it says what is there, and has no colours. So the hit is shaded as any other is.
struct ImpostorTexel {
    instance: u32,
    // NONE where the view is clear.
    primitive: u32,
    // The plane that was hit, in the cube's space. Both are packed in tens.
    point: u32,
    normal: u32,
}

const MESH_VIEWS_ACROSS = 6u;
const MESH_TEXELS_ACROSS = 32u;
const CLUSTER_VIEWS_ACROSS = 3u;
const CLUSTER_TEXELS_ACROSS = 8u;

fn views_across(instance: Instance) -> u32 {
    return select(MESH_VIEWS_ACROSS, CLUSTER_VIEWS_ACROSS, instance.kind == CLUSTER);
}

fn texels_across(instance: Instance) -> u32 {
    return select(MESH_TEXELS_ACROSS, CLUSTER_TEXELS_ACROSS, instance.kind == CLUSTER);
}
