use glam::Vec3;

use super::{Color, HdrPicture, Lighting, Lightmap, Picture};

/// What surrounds the objects of a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Environment {
    /// What a ray that hits nothing sees, and what metals and glass mirror. Outside [`Lighting::Direct`] it gives light.
    pub sky: Sky,
    /// How bright the stars above the horizon are, from 0 for none to about 1.
    pub stars: f32,
    /// Light without shadows, on surfaces that face up.
    pub ambient_above: Color,
    /// Light without shadows, on surfaces that face down.
    pub ambient_below: Color,
    /// The distance at which surfaces have faded halfway into the sky.
    pub fog: Option<f32>,
    /// Multiplies all light before tone mapping.
    pub exposure: f32,
    /// Whether light bounces, and how that is worked out.
    pub lighting: Lighting,
    /// For [`Lighting::Baked`] and [`Lighting::Mixed`]. Without one, the renderer bakes when it first sees the scene's groups.
    pub lightmap: Option<Lightmap>,
    /// The width of a texel of bounced light, in a lightmap or the radiance cache. Without it, one is chosen to suit the scene.
    pub texel_size: Option<f32>,
    /// Whether [`Glyphs::Ramp`](crate::Glyphs::Ramp) draws by the rules of the console ray caster: one ray a cell,
    /// whose light picks the glyph and leaves the colour alone.
    pub(crate) has_console_ramp: bool,
    /// The alpha of the picture where the eye sees the sky.
    pub(crate) sky_opacity: f32,
    /// A colour that the eye sees in place of the sky.
    pub(crate) backdrop: Option<Color>,
    /// What is mirrored and gives light in place of the sky, unless that is a panorama. The eye still sees the sky.
    pub(crate) soft_boxes: Option<SoftBoxes>,
}

/// The environment that `sky/studio.wgsl` generates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SoftBoxes {
    /// That of the camera for which they are arranged.
    pub right: Vec3,
    pub intensity: f32,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            sky: Sky::Gradient {
                zenith: Color::hex(0x0d1018),
                horizon: Color::hex(0x2a303e),
                ground: Color::hex(0x14171f),
            },
            stars: 0.0,
            ambient_above: Color::linear(0.10, 0.11, 0.14),
            ambient_below: Color::linear(0.04, 0.035, 0.03),
            fog: None,
            exposure: 1.0,
            lighting: Lighting::Direct,
            lightmap: None,
            texel_size: None,
            has_console_ramp: false,
            sky_opacity: 1.0,
            backdrop: None,
            soft_boxes: None,
        }
    }
}

/// The background, infinitely far away. Only a panorama is exposed and tone-mapped.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sky {
    /// A blend of three colours, by height.
    Gradient {
        /// Straight up.
        zenith: Color,
        /// Level with the eye.
        horizon: Color,
        /// Straight down.
        ground: Color,
    },
    /// The faces of a cube, seen from inside: right (+X), left, up (+Y), down, back (+Z), front.
    ///
    /// The four sides stand upright. The bottom edge of up and the top edge of down meet front.
    Pictures([Picture; 6]),
    /// The light from every direction. In [`Lighting::Direct`] it is added to the ambient light.
    #[doc(alias = "HDRI")]
    Panorama {
        /// Equirectangular, with -Z in its middle.
        picture: HdrPicture,
        /// Multiplies its light.
        intensity: f32,
        /// Degrees about the vertical, anticlockwise from above.
        rotation: f32,
    },
}

impl Sky {
    /// One colour in every direction.
    pub fn plain(color: Color) -> Self {
        Self::Gradient { zenith: color, horizon: color, ground: color }
    }

    /// A panorama as it is.
    pub fn panorama(picture: HdrPicture) -> Self {
        Self::Panorama { picture, intensity: 1.0, rotation: 0.0 }
    }
}
