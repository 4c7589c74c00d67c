//! A map's brushes as solids, and the part that each plays.

use glam::{DVec2, DVec3};

use super::parse::{MapBrush, MapEntity, MapFace};
use super::textures::{Role, is_liquid, role_of};
use crate::formats::mesh::batch::{Presence, snapped};
use crate::level::geometry::{Brush, Face, Invalid, Plane};

pub(super) type Solid<'a> = Brush<&'a MapFace<'a>>;

pub(super) fn solid_of<'a>(brush: &'a MapBrush<'a>) -> Result<Solid<'a>, Invalid> {
    let planes: Vec<_> = brush.faces.iter().filter_map(|face| Some((Plane::through(face.points)?, face))).collect();
    Brush::with_tolerance(&planes, Brush::COARSEST).map(snapped)
}

/// The pixels of its texture that a step along each axis comes to, rightward and downward.
pub(super) fn pixel_gradients(face: &Face<&MapFace<'_>>) -> [DVec3; 2] {
    let ([across, down], DVec2 { x, y }) = (texture_axes(face), face.data.scale);
    [across / x, down / y]
}

/// The Standard layout projects along the axis nearest the normal. Of two that are as near, Z wins, and then X.
pub(super) fn texture_axes(face: &Face<&MapFace<'_>>) -> [DVec3; 2] {
    let size = face.plane.normal.abs() + DVec3::new(1e-9, 0.0, 2e-9);
    let [across, down] = match size.max_position() {
        0 => [DVec3::Y, DVec3::NEG_Z],
        1 => [DVec3::X, DVec3::NEG_Z],
        _ => [DVec3::X, DVec3::NEG_Y],
    };
    let (sine, cosine) = face.data.rotation.to_radians().sin_cos();
    face.data.axes.unwrap_or([across * cosine - down * sine, down * cosine + across * sine])
}

/// That of its face with the strongest say.
pub(super) fn role_of_solid(solid: &Solid<'_>, owner: &MapEntity<'_>) -> Role {
    let is_wet = solid.faces.iter().any(|face| is_liquid(face.data.texture));
    let roles = solid.faces.iter().map(|face| role_of(face.data.texture)).chain(is_wet.then_some(Role::Liquid));
    match roles.max().unwrap_or(Role::Wall) {
        role if role != Role::Hint && owner.class().starts_with("trigger") => Role::Trigger,
        role => role,
    }
}

/// None for what only a compiler needs.
pub(super) fn presence_of(role: Role, owner: &MapEntity<'_>) -> Option<Presence> {
    let is_solid = !owner.class().contains("illusionary");
    let [is_visible, is_solid, casts_shadows] = match role {
        Role::Wall | Role::Fence | Role::Skip => [true, is_solid, true],
        Role::Liquid => [true, false, false],
        Role::Clip => [false, is_solid, false],
        Role::Trigger => [false; 3],
        Role::Hint => return None,
    };
    Some(Presence { is_visible, is_solid, casts_shadows })
}

/// A patch has no inside, so a liquid's is only a surface.
pub(super) fn presence_of_patch(texture: &str, owner: &MapEntity<'_>) -> Option<Presence> {
    presence_of(Some(role_of(texture)).filter(|&role| role != Role::Skip).unwrap_or(Role::Clip), owner)
}

/// The texture that says what a brush of liquid is.
pub(super) fn liquid_texture<'a>(solid: &Solid<'a>) -> Option<&'a str> {
    solid.faces.iter().map(|face| face.data.texture).filter(|it| is_liquid(it)).max_by_key(|it| role_of(it))
}
