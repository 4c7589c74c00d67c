// Rings and lines.
#import sprites/primitive

struct RingShape {
    thickness: f32,
}

fn ring_shape(primitive: SpritePrimitive) -> RingShape {
    return RingShape(bitcast<f32>(primitive.shape.x));
}

// It runs from `start` to the opposite point of the primitive's rectangle.
struct LineShape {
    start: vec2f,
    width: f32,
}

fn line_shape(primitive: SpritePrimitive) -> LineShape {
    return LineShape(bitcast<vec2f>(primitive.shape.xy), bitcast<f32>(primitive.shape.z));
}

fn is_in_ellipse(offset: vec2f, radii: vec2f) -> bool {
    let out = offset / max(radii, vec2f(1e-3));
    return dot(out, out) <= 1.0 && all(radii > vec2f());
}

fn ring_role(pixel: vec2f, size: vec2f, ring: RingShape) -> u32 {
    let offset = abs(pixel + 0.5 - size / 2.0);
    // Ink is what has the outside within `thickness`, across or down: a flat ring keeps its width, with no gaps.
    let is_deep = is_in_ellipse(offset + vec2f(ring.thickness, 0.0), size / 2.0)
        && is_in_ellipse(offset + vec2f(0.0, ring.thickness), size / 2.0);
    return select(CLEAR, INK, is_in_ellipse(offset, size / 2.0) && !is_deep);
}

fn distance_to_segment(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let span = end - start;
    let along = saturate(dot(point - start, span) / max(dot(span, span), 1e-6));
    return length(point - start - along * span);
}

fn line_role(pixel: vec2f, size: vec2f, line: LineShape) -> u32 {
    return select(CLEAR, INK, distance_to_segment(pixel + 0.5, line.start, size - line.start) <= line.width / 2.0);
}
