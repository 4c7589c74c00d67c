// What intersection and shading have to agree on about shapes.
#expect SHADOW_RAYS, FRUSTA, SPHERES, DISCS, FLUIDS: bool

const HAS_ANALYTIC_SHAPES = FRUSTA || SPHERES || DISCS || FLUIDS;

// A hit on a triangle's back is put this many times as far, so that of two faces in one place, the one that is turned
// to the ray wins. SketchUp, for one, writes a face for each side of a wall.
const BACK_FACE_BIAS = select(1.0 + 1.0 / 65536.0, 1.0, SHADOW_RAYS);

// The far side of a glass box or sphere is put this share farther, so that what it stands on wins.
const FAR_GLASS_BIAS = 1.0 / 4096.0;

fn unbiased(distance: f32, is_back: bool) -> f32 {
    return distance * select(1.0, 1.0 / BACK_FACE_BIAS, is_back);
}

// A frustum's sides are the planes ±x + slope.x y = offset.x and ±z + slope.y y = offset.y.
struct SidePlanes {
    slope: vec2f,
    offset: vec2f,
}

fn side_planes(top: vec2f) -> SidePlanes {
    return SidePlanes(0.5 * (1.0 - top), 0.25 * (1.0 + top));
}
