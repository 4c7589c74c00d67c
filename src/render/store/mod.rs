//! What is resident on the GPU: the scene buffer, and the assets that have been uploaded to it.

mod background_build;
mod cache;
mod groups;
mod impostors;
mod instances;
mod lightmap;
mod materials;
mod meshes;
mod palettes;
mod previews;
mod resource_cache;
mod scene_buffer;
mod shaders;
mod texel_store;
mod vistas;

pub(super) use lightmap::StoredLightmap;
pub(super) use meshes::StoredMesh;
pub(super) use resource_cache::ResourceCache;
pub(super) use scene_buffer::SceneBuffer;
#[cfg(test)]
pub(super) use texel_store::TexelStore;
