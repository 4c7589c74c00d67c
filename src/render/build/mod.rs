//! What the CPU builds from a scene's assets: BVHs, LODs and mipmaps, and their records. Nothing here needs a device.

mod bvh;
mod chunks;
mod coarse_meshes;
mod emitters;
mod mesh_records;
mod mipmaps;
mod nodes;
mod panorama;
mod preview;
mod rigging_records;
mod simplify;
mod thinning;
mod tlas;
mod unwrap;

pub(super) use bvh::{Bvh, Leaves, TreeSummary};
pub(super) use chunks::{Chunk, split_into_chunks, texel_budget};
pub(super) use coarse_meshes::{CoarseMesh, coarse_meshes};
pub(super) use emitters::{Emitters, is_sampled_emitter};
pub(super) use mesh_records::{MeshRecords, StoredSpace};
pub(super) use mipmaps::{Encoding, Mipmaps};
pub(super) use nodes::NodeFormat;
pub(super) use panorama::PanoramaRecords;
pub(super) use preview::preview_of;
pub(super) use rigging_records::{RiggingRecords, StoredRigging};
pub(super) use tlas::{InstanceIds, StoredTlas, Tlas, TlasInstance, can_be_in_impostor, inverse_axes, only_moved};
pub(super) use unwrap::{CellTable, Scenery, Unwrapped};
