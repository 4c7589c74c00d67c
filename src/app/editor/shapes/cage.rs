//! A control cage: the points of a table that can be moved, and the faces and lines between them.

use glam::{Affine3A, DAffine3, DQuat, DVec3};

use crate::app::editor::source::Node;
use crate::level::Up;
use crate::level::geometry::{Brush, Curve, Room, Spline};
use crate::level::keys::{Field, Table, read_brush, read_curve, read_patch, read_room};
use crate::level::schema::{LEVEL, SPLINES};
use crate::scene::Bounds;

/// Each face has the index of the one in the text that it takes after, if there is one.
pub type Solid = Brush<Option<usize>>;

#[derive(Clone)]
pub enum Shape {
    /// A box too, which becomes a brush when it is reshaped.
    Brush(Solid),
    Mesh,
    Patch {
        width: usize,
    },
    /// Of a lathe, a sweep or a path.
    Curve {
        curve: Curve,
        spline: Spline,
        is_lathe: bool,
    },
    /// Its points are its doorways.
    Room(Room),
}

#[derive(Clone)]
pub struct Cage {
    pub shape: Shape,
    /// In the table's own space.
    pub points: Vec<DVec3>,
    pub faces: Vec<Vec<usize>>,
    /// From that space to the level's.
    pub place: DAffine3,
}

/// A turn by `rotate`, in either of its forms.
pub fn rotation_of(table: &Node) -> DQuat {
    let listed = table
        .get("rotate")
        .iter()
        .flat_map(|turns| &turns.children)
        .flat_map(|turn| &turn.children)
        .filter_map(|turn| Some(("xyz".find(&turn.key)?, turn.as_number()?)))
        .collect();
    let turns: Vec<_> =
        table.vector("rotate").map_or(listed, |degrees| degrees.to_array().into_iter().enumerate().collect());
    turns.into_iter().fold(DQuat::IDENTITY, |so_far, (axis, degrees)| {
        DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians()) * so_far
    })
}

/// A table of a kind, to be read with the schema's defaults.
pub(super) fn typed<'a>(table: &'a Node, kind: &'a str) -> Option<Table<'a, &'a Node>> {
    Field { node: table, key: kind, ty: LEVEL.table()?.declared(kind)?.ty.item(true)? }.unchecked_table().ok()
}

/// Why a table would be left out of its level, if it would.
pub fn degeneracy_of(table: &Node, kind: &str, up: Up) -> Option<String> {
    let cause = match kind {
        "brush" => read_brush(typed(table, kind)?).ok()?.err()?,
        "patch" => read_patch(typed(table, kind)?).ok()?.err()?,
        "room" => {
            read_room(typed(table, kind)?, up).ok()?.brushes().err().map(|_| "a part of it is too thin".to_owned())?
        }
        _ => return None,
    };
    Some(format!("the {kind} would not be valid: {cause}"))
}

fn points_in(list: &Node) -> Option<Vec<DVec3>> {
    let point = |item: &Node| {
        let [x, y, z] = ["0", "1", "2"].map(|axis| item.number(axis));
        Some(DVec3::new(x?, y?, z.unwrap_or(0.0)))
    };
    list.children.iter().map(point).collect()
}

impl Cage {
    /// None for a kind that has no points, and for a table that is at fault.
    pub fn of(table: &Node, kind: &str, up: Up) -> Option<Self> {
        let (keys, at) = (typed(table, kind)?, table.vector("at").unwrap_or_default());
        let mut place = DAffine3::from_scale_rotation_translation(
            table.per_axis("scale").unwrap_or(DVec3::ONE),
            rotation_of(table),
            at,
        );
        let of_solid = |solid: Solid| (solid.vertices(), Shape::Brush(solid));
        let ((points, faces), shape) = match kind {
            "box" => {
                let half = table.per_axis("size").unwrap_or(DVec3::ONE) / 2.0;
                of_solid(Brush::between(-half, half, None).ok()?)
            }
            "brush" => of_solid(read_brush(keys).ok()?.ok()?.map(|_, index| Some(index))),
            "mesh" => {
                let points = points_in(table.get("vertices")?)?;
                let index =
                    |item: &Node| item.as_number().map(|index| index as usize).filter(|&index| index < points.len());
                let faces = table.get("faces")?.children.iter().map(|face| face.children.iter().map(index).collect());
                let faces = faces.collect::<Option<_>>()?;
                ((points, faces), Shape::Mesh)
            }
            "patch" => {
                let rows = read_patch(keys).ok()?.ok()?.rows;
                (
                    (rows.iter().flatten().map(|point| point.position).collect(), Vec::new()),
                    Shape::Patch { width: rows[0].len() },
                )
            }
            "curve" | "sweep" | "lathe" => {
                let (curve, is_lathe) = (read_curve(keys, |point| point).ok()?, kind == "lathe");
                if is_lathe {
                    place *= up.world_from_level().inverse().as_daffine3();
                }
                let shape = Shape::Curve { curve, spline: keys.choice("type", &SPLINES).ok()?, is_lathe };
                ((points_in(table.get("points")?)?, Vec::new()), shape)
            }
            "room" => {
                let room = read_room(keys, up).ok()?;
                ((room.doorways.iter().map(|doorway| room.place_of(doorway)).collect(), Vec::new()), Shape::Room(room))
            }
            _ => return None,
        };
        Some(Self { shape, points, faces, place })
    }

    /// In the level's coordinates.
    pub fn point(&self, index: usize) -> DVec3 {
        self.place.transform_point3(self.points[index])
    }

    /// What takes a cube of side 1 at the origin to the box round its points, or to a room's inside.
    pub fn frame(&self) -> Option<Affine3A> {
        let bounds = match &self.shape {
            Shape::Room(room) => {
                let (size, up) = (room.size.as_vec3(), glam::Vec3::AXES[room.upward]);
                Bounds { min: (up - 1.0) * size / 2.0, max: (up + 1.0) * size / 2.0 }
            }
            _ => Bounds::around(self.points.iter().map(|point| point.as_vec3()))?,
        };
        Some(
            self.place.as_affine3a()
                * Affine3A::from_translation(bounds.center())
                * Affine3A::from_scale(bounds.size()),
        )
    }

    /// The pairs of points that are joined, each once.
    pub fn edges(&self) -> Vec<[usize; 2]> {
        let count = self.points.len();
        let mut edges: Vec<_> = match self.shape {
            Shape::Patch { width } => {
                let across = (1..count).filter(|index| index % width > 0).map(|index| [index - 1, index]);
                across.chain((width..count).map(|index| [index - width, index])).collect()
            }
            // Each handle, to its anchor.
            Shape::Curve { spline: Spline::Bezier, .. } => (0..count)
                .filter(|index| index % 3 != 1 && (index + 1 < count || count.is_multiple_of(3)))
                .map(|it| [it, (it + 1) % count])
                .collect(),
            _ => {
                let sides = self.faces.iter().flat_map(|face| face.iter().zip(face.iter().cycle().skip(1)));
                sides.map(|(&from, &to)| [from.min(to), from.max(to)]).collect()
            }
        };
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    /// The lines that show its shape, in the level's coordinates: a brush's edges, or a curve itself.
    pub fn outline(&self) -> Vec<[DVec3; 2]> {
        const RADIANS_A_LINE: f64 = 0.2;
        match &self.shape {
            Shape::Brush(_) => self.edges().into_iter().map(|edge| edge.map(|index| self.point(index))).collect(),
            Shape::Curve { curve, .. } => {
                let stations = curve.stations(RADIANS_A_LINE);
                stations
                    .array_windows()
                    .map(|ends: &[_; 2]| ends.map(|end| self.place.transform_point3(end.point)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}
