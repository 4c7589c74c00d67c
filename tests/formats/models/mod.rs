//! The formats of models.

#[cfg(feature = "formats")]
mod archives;
#[cfg(feature = "formats")]
mod compressed;
#[cfg(feature = "formats")]
mod fbx;
mod gltf;
mod obj;
mod ply;
mod stl;
#[cfg(feature = "formats")]
mod three_mf;
#[cfg(feature = "formats")]
mod vox;
