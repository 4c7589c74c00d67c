use glam::{Affine3A, Mat3, Vec3};

/// The axis that points up in a level's own coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As in the world, and in glTF.
    #[default]
    Y,
    /// As in most CAD programs. The level's -Y becomes the world's Z.
    Z,
    /// As in console maps: Z is up, and looking along X, Y is to the right. The level's Y becomes the world's Z.
    LeftHandedZ,
    /// The level's -Y becomes the world's X.
    X,
    /// The level's Y becomes the world's X.
    NegativeX,
    /// As in photographs and the scans made from them. The level's -Z becomes the world's Z.
    NegativeY,
    /// As in aircraft. The level's Y becomes the world's Z.
    NegativeZ,
}

impl Up {
    /// Turns a point of the level into a point of the world.
    pub fn to_world(self, point: Vec3) -> Vec3 {
        self.world_from_level().transform_point3(point)
    }

    /// Turns a point of the world into a point of the level.
    pub fn to_level(self, point: Vec3) -> Vec3 {
        self.world_from_level().matrix3.transpose() * point
    }

    pub(crate) fn axis(self) -> Vec3 {
        self.to_level(Vec3::Y)
    }

    pub(crate) fn world_from_level(self) -> Affine3A {
        let axes = match self {
            Self::Y => return Affine3A::IDENTITY,
            Self::Z => [Vec3::X, Vec3::NEG_Z, Vec3::Y],
            Self::LeftHandedZ => [Vec3::X, Vec3::Z, Vec3::Y],
            Self::X => [Vec3::Y, Vec3::NEG_X, Vec3::Z],
            Self::NegativeX => [Vec3::NEG_Y, Vec3::X, Vec3::Z],
            Self::NegativeY => [Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z],
            Self::NegativeZ => [Vec3::X, Vec3::Z, Vec3::NEG_Y],
        };
        Affine3A::from_mat3(Mat3::from_cols(axes[0], axes[1], axes[2]))
    }
}
