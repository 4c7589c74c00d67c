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
        match self {
            Self::Y => Vec3::Y,
            Self::Z | Self::LeftHandedZ => Vec3::Z,
        }
    }

    pub(crate) fn world_from_level(self) -> Affine3A {
        match self {
            Self::Y => Affine3A::IDENTITY,
            Self::Z => Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y)),
            Self::LeftHandedZ => Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y)),
        }
    }
}
