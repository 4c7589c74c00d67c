//! `shows`.

use std::ops::Range;

use glam::{Affine3A, Vec3};

use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::environment::read_camera;
use crate::level::Level;
use crate::level::schema::{BuiltInView, VIEWS};
use crate::scene::{Object, Shape, Vista};

pub(super) struct Vistas<'a> {
    sky_camera: Option<Vec3>,
    /// The objects that are portals, each with the name of its exit, which may come later in the file.
    portals: Vec<(usize, Field<'a>)>,
}

impl<'a> Vistas<'a> {
    pub fn new(sky_camera: Option<Vec3>) -> Self {
        Self { sky_camera, portals: Vec::new() }
    }

    /// Gives an object the vista that its table names, and the solidity and shadows that suit it.
    pub fn read(&self, table: Table<'_>, object: &mut Object) -> Result<()> {
        let Some(field) = table.field("shows") else { return Ok(()) };
        if field.is_table() {
            let shows = field.table()?;
            match (shows.field("portal"), shows.field("camera")) {
                (Some(_), None) if matches!(object.shape, Shape::Box | Shape::Disc) => {
                    (object.casts_shadows, object.is_solid) = (false, false);
                }
                (Some(portal), None) => return Err(portal.error("a portal is a box or a disc")),
                (None, Some(camera)) => object.vista = Some(Vista::Screen(read_camera(camera.table()?)?)),
                _ => return Err(field.error("`shows` needs either `portal` or `camera`")),
            }
            return Ok(());
        }
        object.vista = match field.choice(&VIEWS)? {
            BuiltInView::Mirror => Some(Vista::Mirror),
            BuiltInView::Sky => Some(Vista::Sky),
            BuiltInView::Miniature => self.sky_camera.map(Vista::Miniature),
        };
        object.is_visible = object.vista.is_some();
        object.casts_shadows = object.vista == Some(Vista::Mirror);
        object.is_solid = object.vista != Some(Vista::Sky);
        Ok(())
    }

    /// Notes a table's objects, if it makes them portals.
    pub fn note_portals(&mut self, table: Table<'a>, objects: Range<usize>) -> Result<()> {
        if let Some(shows) = table.field("shows").filter(|shows| shows.is_table())
            && let Some(exit) = shows.unchecked_table()?.field("portal")
        {
            self.portals.extend(objects.map(|index| (index, exit)));
        }
        Ok(())
    }

    /// Only objects have names as yet, so an exit can be nothing else.
    pub fn join_portals(self, level: &mut Level) -> Result<()> {
        for (index, name) in self.portals {
            let exits = name.lookup("object", &level.names)?.objects.clone();
            let [entrance, exit] = [index, exits.start].map(|index| level.object(index));
            // Half a turn about its upright axis, so that what goes in by the front comes out by the front.
            let half_turn = match (entrance.map(|object| &object.shape), exit.map(|object| &object.shape)) {
                (Some(Shape::Box), Some(Shape::Box)) if exits.len() == 1 => Vec3::new(-1.0, 1.0, -1.0),
                (Some(Shape::Disc), Some(Shape::Disc)) if exits.len() == 1 => Vec3::new(-1.0, -1.0, 1.0),
                _ => return Err(name.error("a portal leads to one object of its own shape")),
            };
            let exit = exit.map(|exit| exit.transform * Affine3A::from_scale(half_turn));
            level.object_mut(index).vista = exit.map(Vista::Portal);
        }
        Ok(())
    }
}
