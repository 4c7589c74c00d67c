//! A map's records as plain values, in its own coordinates: left-handed, with Z up.

use glam::{DVec2, DVec3};

/// The RGB of the colours 1 to 15.
pub(super) const COLORS: [u32; 15] = [
    0x3b3c9e, 0x3b9e3b, 0x3a9fa3, 0xa33a3a, 0x923aa3, 0xa39b3a, 0xd9d9d9, 0xa7a7a7, //
    0x0000ff, 0x00ff00, 0x00ffe6, 0xff0000, 0xe900ff, 0xfbff96, 0xffffff,
];
/// For each tint, what the console ramp adds, and the colour of the light in our own look.
pub(super) const TINTS: [[u32; 2]; 4] =
    [[0x000000, 0xffffff], [0x4a5207, 0xfff4b4], [0x522c07, 0xffc088], [0x075213, 0xa8ffb8]];
/// The mean colour of each palette of smoke.
pub(super) const SMOKES: [u32; 4] = [0x7d807d, 0xbc1800, 0xa07230, 0x659d00];
/// The faces of our sky, by the number of a skybox's side.
pub(super) const SIDES: [&str; 6] = ["right", "front", "left", "back", "up", "down"];
/// What a level's triggers call the actions, by number.
pub(super) const ACTIONS: [&str; 7] = ["move", "teleport", "hide", "start_shake", "stop_shake", "fade_in", "fade_out"];
/// The brightness of the last glyph, which is our full light.
pub(super) const FULL: f64 = 13.0;
/// The eye's height, its speed and its jump.
pub(super) const PLAYER: [(&str, f64); 4] = [("height", 3.2), ("speed", 4.0), ("jump", 2.0), ("fov", 50.0)];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Record {
    pub kind: Kind,
    pub center: DVec3,
    /// Zero for what is unlit, and for the kinds that have none.
    pub probe: DVec3,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Box(Cuboid),
    Pyramid {
        size: DVec3,
        top: DVec2,
        color: usize,
    },
    Light {
        power: f64,
        tint: usize,
    },
    Player,
    Model {
        name: String,
        reference: f64,
        grow: f64,
        turns: Vec<Turn>,
    },
    Skybox {
        color: usize,
        texture: Option<String>,
        side: usize,
    },
    Fire,
    Sprite {
        radius: f64,
        texture: String,
        normal: DVec3,
        is_facing: bool,
        is_additive: bool,
    },
    Particles {
        offset: DVec3,
        radius: f64,
        palette: usize,
    },
    ClipWall {
        size: DVec3,
    },
    /// It watches the player if `watch` is zero.
    Trigger {
        size: DVec3,
        watch: DVec3,
        is_once: bool,
    },
    AreaPortal {
        size: DVec3,
    },
    Shake {
        amplitude: f64,
    },
    SkyCamera,
    VolumeSkybox {
        size: DVec3,
        turn: Option<Turn>,
    },
    Fade,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cuboid {
    pub size: DVec3,
    pub turn: Option<Turn>,
    pub color: usize,
    /// For a dome, the corners of the box that it is cut off at, or zeros.
    pub dome: Option<[DVec3; 2]>,
    pub texture: Option<String>,
    pub repeat: DVec2,
    pub is_solid: bool,
}

/// A turn about X, Y or Z, in the map's own degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Turn {
    pub axis: usize,
    pub angle: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Link {
    /// The trigger's index among the records.
    pub trigger: usize,
    pub action: usize,
    /// For the actions that have them.
    pub goal: DVec3,
    pub speed: f64,
}

impl Link {
    pub const MOVE: usize = 0;
    pub const TELEPORT: usize = 1;
}

impl Record {
    pub fn new(kind: Kind, center: DVec3) -> Self {
        Self { kind, center, probe: DVec3::ZERO, links: Vec::new() }
    }

    pub fn is_lit(&self) -> bool {
        self.probe != DVec3::ZERO
    }

    /// Gives it a probe, which may be anywhere but at zero.
    pub fn lit(self) -> Self {
        Self { probe: if self.center == DVec3::ZERO { DVec3::ONE } else { self.center }, ..self }
    }

    /// Whether a link can move it or hide it.
    pub fn is_movable(&self) -> bool {
        matches!(self.kind, Kind::Box(_) | Kind::Pyramid { .. } | Kind::Model { .. } | Kind::ClipWall { .. })
    }

    pub fn takes_links(&self) -> bool {
        self.is_movable() || matches!(self.kind, Kind::Shake { .. } | Kind::Fade)
    }
}

impl Turn {
    /// The original takes π to be 3.14, and turns about X the other way.
    #[expect(clippy::approx_constant)]
    fn true_degrees_a_degree(axis: usize) -> f64 {
        3.14 / std::f64::consts::PI * if axis == 0 { -1.0 } else { 1.0 }
    }

    pub fn from_true_degrees(axis: usize, degrees: f64) -> Self {
        Self { axis, angle: degrees / Self::true_degrees_a_degree(axis) }
    }

    pub fn true_degrees(self) -> f64 {
        self.angle * Self::true_degrees_a_degree(self.axis)
    }
}

/// The directions of u and v on those faces of a box where they are not ours, for a turn about each axis.
pub(super) fn face_axes(turn: Option<Turn>) -> &'static [[&'static str; 3]] {
    match turn.map(|turn| turn.axis) {
        Some(0) => &[
            ["-x", "-z", "-y"],
            ["+x", "-z", "-y"],
            ["-y", "+z", "-x"],
            ["+y", "-z", "-x"],
            ["-z", "-y", "-x"],
            ["+z", "+y", "-x"],
        ],
        Some(1) => &[
            ["-x", "+z", "-y"],
            ["+x", "-z", "-y"],
            ["-y", "-z", "-x"],
            ["+y", "-z", "-x"],
            ["-z", "-x", "-y"],
            ["+z", "+x", "-y"],
        ],
        _ => &[["-z", "-y", "-x"], ["+z", "-y", "-x"]],
    }
}

/// The same for places that a link would take to be the same, which is as 32-bit floats.
pub(super) fn place_key(place: DVec3) -> [u32; 3] {
    (place.as_vec3() + 0.0).to_array().map(f32::to_bits)
}
