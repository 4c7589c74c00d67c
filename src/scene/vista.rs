use glam::{Affine3A, Vec3};

use super::Camera;

/// A portal, mirror or screen surface: a view that an [`Object`](crate::Object) shows in place of its own colours.
///
/// The object's material tints what is seen, and its emission is added. Highlights are left out.
///
/// ```
/// use glyphray::glam::vec3;
/// use glyphray::{Color, Material, Object, Shape, Vista};
///
/// let glass = Material::new(Color::hex(0xd8e8e0));
/// let mirror = Object::new(Shape::Box).scaled(vec3(1.0, 2.0, 0.02)).with_material(&glass).showing(Vista::Mirror);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "portal", alias = "mirror", alias = "screen")]
pub enum Vista {
    /// A reflection.
    Mirror,
    /// Another place. A ray goes on from where it would leave the object, if the object's transform were this one.
    /// The object should be a box or a disc.
    Portal(Affine3A),
    /// What a camera sees, laid on the object as a texture would be, in the proportions of its front.
    Screen(Camera),
    /// A 3D skybox: what is seen from this point in the same direction, so that a small scene looks vast and far.
    /// From there on, other such windows are clear.
    #[doc(alias = "3D skybox")]
    Miniature(Vec3),
    /// The sky, whatever is behind. From inside the object, nothing else is seen.
    Sky,
}

impl Vista {
    /// The most vistas that a ray goes through. The next one that it meets is black.
    pub const MAX_DEPTH: u32 = 8;

    /// The same vista in other coordinates.
    pub(crate) fn transformed(self, transform: Affine3A) -> Self {
        let moved = |point| transform.transform_point3(point);
        match self {
            Self::Mirror | Self::Sky => self,
            Self::Portal(exit) => Self::Portal(transform * exit),
            Self::Screen(camera) => {
                Self::Screen(Camera { eye: moved(camera.eye), look_at: moved(camera.look_at), ..camera })
            }
            Self::Miniature(eye) => Self::Miniature(moved(eye)),
        }
    }
}
