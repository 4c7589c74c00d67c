//! A room: four walls with doorways, a floor and a ceiling, as brushes.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::{Brush, Invalid, Plane};

/// The faces round the top of an arched doorway.
const ARCH_FACES: u8 = 16;

#[derive(Clone, Debug)]
pub(crate) struct Room {
    /// Of the space inside. The origin is in the middle of its floor.
    pub size: DVec3,
    /// The index of the axis that points up.
    pub upward: usize,
    pub thickness: f64,
    pub has_floor: bool,
    pub has_ceiling: bool,
    pub doorways: Vec<Doorway>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Doorway {
    /// The axis toward its wall.
    pub wall: DVec3,
    /// The middle of its sill: along the wall, and up.
    pub at: DVec2,
    pub size: DVec2,
    pub is_arched: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RoomPart {
    Wall,
    Floor,
    Ceiling,
}

impl Room {
    pub const MOST_DOORWAYS: usize = 256;

    /// The axis that runs along a wall, and the one that points up.
    pub fn axes_of(&self, wall: DVec3) -> [DVec3; 2] {
        let up = DVec3::AXES[self.upward];
        [DVec3::ONE - up - wall.abs(), up]
    }

    pub fn is_cut_by(&self, doorway: &Doorway) -> bool {
        let [width, height] = self.axes_of(doorway.wall).map(|axis| self.size.dot(axis));
        let (at, size) = (doorway.at, doorway.size);
        at.x.abs() < (width + size.x) / 2.0 + self.thickness && at.y < height && at.y + size.y > 0.0
    }

    /// The middle of a doorway's sill, on the inside of its wall.
    pub fn place_of(&self, doorway: &Doorway) -> DVec3 {
        let [along, up] = self.axes_of(doorway.wall);
        doorway.wall * self.size / 2.0 + along * doorway.at.x + up * doorway.at.y
    }

    pub fn brushes(&self) -> Result<Vec<Brush<RoomPart>>, Invalid> {
        let (up, thickness) = (DVec3::AXES[self.upward], self.thickness);
        let (half, top) = (self.size * (1.0 - up) / 2.0, self.size * up);
        let outer = half + (1.0 - up) * thickness;
        let mut brushes = Vec::new();
        if self.has_floor {
            brushes.push(Brush::between(-outer - up * thickness, outer, RoomPart::Floor)?);
        }
        if self.has_ceiling {
            brushes.push(Brush::between(top - outer, top + outer + up * thickness, RoomPart::Ceiling)?);
        }
        let level_axes = DVec3::AXES.into_iter().filter(|&axis| axis != up);
        for wall in level_axes.flat_map(|axis| [axis, -axis]) {
            // The walls across X take in the corners.
            let reach = self.axes_of(wall)[0] * if wall.x == 0.0 { half } else { outer };
            let (inner, far) = (wall * half, wall * outer);
            let mut pieces =
                vec![Brush::between(inner.min(far) - reach, inner.max(far) + reach + top, RoomPart::Wall)?];
            for doorway in self.doorways.iter().filter(|doorway| doorway.wall == wall) {
                let opening = self.opening(doorway)?;
                let cut = |piece: Brush<_>| piece.without(&opening, |_| RoomPart::Wall).unwrap_or_else(|| vec![piece]);
                pieces = pieces.into_iter().flat_map(cut).collect();
            }
            brushes.extend(pieces);
        }
        Ok(brushes)
    }

    /// What a doorway takes out of its wall. An arch is half an ellipse, and at most half a circle.
    fn opening(&self, doorway: &Doorway) -> Result<Brush<()>, Invalid> {
        let (sill, [along, up], half) = (self.place_of(doorway), self.axes_of(doorway.wall), doorway.size.x / 2.0);
        let reach = along * half + doorway.wall.abs() * 2.0 * self.thickness;
        let mut planes = Brush::between(sill - reach, sill + reach + up * doorway.size.y, ())?.planes();
        if doorway.is_arched {
            let rise = half.min(doorway.size.y);
            let spring = sill + up * (doorway.size.y - rise);
            let corner =
                |index: u8| DVec2::from_angle(PI * f64::from(index) / f64::from(ARCH_FACES)) * DVec2::new(half, rise);
            planes.extend((0..ARCH_FACES).filter_map(|index| {
                let (from, outward) = (corner(index), (corner(index) - corner(index + 1)).perp());
                let normal = along * outward.x + up * outward.y;
                Some((Plane::new(normal, normal.dot(spring) + outward.dot(from))?, ()))
            }));
        }
        Brush::new(&planes)
    }
}
