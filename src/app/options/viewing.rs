//! The flags for looking at a model: where from, and at what in it.

use clap::Args;
use glam::DVec3;

use super::values::{SHOWS, SectionPlane, Shown, VIEWS, number, one_of, point, section, up};
use crate::level::Up;
use crate::scene::{Inspection, Show, Tint};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Viewer: camera")]
pub struct CameraFlags {
    /// Frame it from one side
    #[arg(long, value_name = "SIDE", value_parser = one_of(VIEWS), conflicts_with_all = ["eye", "camera"])]
    pub view: Option<[f32; 2]>,
    /// Degrees by which the eye goes round to the right: from the front, or from --view, --eye or a level's camera
    #[arg(long = "camera-azimuth-angle", visible_alias = "azimuth", value_name = "DEG", allow_negative_numbers = true)]
    #[arg(value_parser = number(-1e6, 1e6))]
    pub azimuth: Option<f64>,
    /// Degrees by which the eye rises from there
    #[arg(
        long = "camera-elevation-angle",
        visible_alias = "elevation",
        value_name = "DEG",
        allow_negative_numbers = true
    )]
    #[arg(value_parser = number(-180.0, 180.0))]
    pub elevation: Option<f64>,
    /// Make it so many times as large
    #[arg(long = "camera-zoom-factor", visible_alias = "zoom", value_name = "N", value_parser = number(1e-3, 1e6))]
    pub zoom: Option<f64>,
    /// Make the rays parallel
    #[arg(long = "camera-orthographic", visible_alias = "orthographic")]
    pub orthographic: bool,
    /// Where to look from, in the input's coordinates
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub eye: Option<DVec3>,
    /// What to look at
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub look_at: Option<DVec3>,
    /// One of a model's cameras, by name or number; `whole` to frame it all; or `path` for a level's fly-through [default: its first]
    #[arg(long, value_name = "NAME")]
    pub camera: Option<String>,
    /// The vertical field of view
    #[arg(long, value_name = "DEG", value_parser = number(0.01, 179.0))]
    pub fov: Option<f64>,
    /// The input's axis that points up: x, y, z, -x, -y, -z or left-handed-z
    #[arg(long, value_name = "AXIS", value_parser = up, allow_hyphen_values = true)]
    pub up: Option<Up>,
    /// Degrees a second by which the eye circles the look-at point, anticlockwise from above
    #[arg(long, value_name = "DEG", value_parser = number(-1e6, 1e6), allow_negative_numbers = true)]
    pub orbit: Option<f64>,
}

impl CameraFlags {
    /// Whether they say from which side to look.
    pub fn has_angles(&self) -> bool {
        self.view.is_some() || self.azimuth.is_some() || self.elevation.is_some()
    }

    /// Whether they take the camera out of a player's hands.
    pub fn are_placing(&self) -> bool {
        let is_moved = self.eye.is_some() || self.look_at.is_some() || self.orbit.is_some() || self.camera.is_some();
        is_moved || self.has_angles() || self.zoom.is_some() || self.orthographic
    }
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Viewer: inspection")]
pub struct InspectionFlags {
    /// The lit scene, or a view of how it is made
    #[arg(long, value_parser = one_of(SHOWS), default_value = "color", required = false)]
    pub show: Shown,
    /// Draw the sides of triangles
    #[arg(long)]
    pub edges: bool,
    /// Cut it open across an axis: x through its middle, z=12.5 at a place, -y=0 to take away that side
    #[arg(long, value_name = "AXIS[=AT]", value_parser = section, allow_hyphen_values = true)]
    pub section: Option<SectionPlane>,
    /// Stand it on a grid
    #[arg(long)]
    pub grid: bool,
    /// Show which way its X, Y and Z point
    #[arg(long, visible_alias = "axes")]
    pub axis: bool,
    /// Leave out a node that `glyphray info` lists, with those under it; may be repeated
    #[arg(long, value_name = "NODE")]
    pub hide: Vec<String>,
    /// Leave out all but this node; may be repeated
    #[arg(long, value_name = "NODE")]
    pub isolate: Vec<String>,
    /// One of a model's animations, by name or number; or `none` for the model at rest [default: its first]
    #[arg(long, value_name = "NAME")]
    pub animation: Option<String>,
}

impl InspectionFlags {
    pub(crate) fn debug_view(&self) -> Show {
        if let Shown::Debug(show) = self.show { show } else { Show::Color }
    }

    /// All of it that does not depend on where the level is.
    pub(crate) fn of_surfaces(&self) -> Inspection {
        let tint = match self.show {
            Shown::Color | Shown::Debug(_) => None,
            Shown::Backfaces => Some(Tint::Backfaces),
            Shown::Boundaries => Some(Tint::Clay),
            Shown::Uv => Some(Tint::Uv),
            Shown::Materials => Some(Tint::Materials),
        };
        Inspection { tint, has_edges: self.edges, ..Inspection::default() }
    }

    /// Whether the lighting has to be direct.
    pub fn are_inspecting(&self) -> bool {
        self.of_surfaces().is_on() || self.section.is_some() || self.grid
    }
}
