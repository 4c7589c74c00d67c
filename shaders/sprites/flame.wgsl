// A flame: a tongue that narrows and sways toward its tip, with hashed licks along its edge.
#import shared/hash
#import sprites/primitive

// The roles w, y, o and r.
const WHITE_HOT = 87u;
const YELLOW_HOT = 89u;
const ORANGE_HOT = 79u;
const RED_HOT = 82u;

struct FlameShape {
    frame: u32,
    // The phase of its sway, in radians.
    sway: f32,
}

fn flame_shape(primitive: SpritePrimitive) -> FlameShape {
    return FlameShape(primitive.shape.x, bitcast<f32>(primitive.shape.y));
}

// The numbers are those of a flame 8 wide, and any other is that one stretched.
fn flame_role(pixel: vec2f, size: vec2f, flame: FlameShape) -> u32 {
    // From 0 in the bottom row to 1 in the top one.
    let rise = (size.y - 1.0 - pixel.y) / max(size.y - 1.0, 1.0);
    let half_width = 3.7 * (1.0 - pow(max(rise, 1e-9), 1.4)) + 0.45;
    let center = 4.0 + 1.3 * rise * sin(3.4 * rise + flame.sway);
    let out = abs((pixel.x + 0.5) * 8.0 / size.x - center) / half_width;
    let lick = select(0.0, 0.12, hash3(vec3u(rounded2(floor(pixel)), flame.frame)).x < 0.35);

    var role = select(RED_HOT, ORANGE_HOT, out < 0.88);
    role = select(role, YELLOW_HOT, out < 0.62 && rise < 0.8);
    role = select(role, WHITE_HOT, out < 0.38 && rise < 0.55);
    return select(role, CLEAR, out > 1.0 + lick);
}
