//! Which meshes a frame deforms, and where their copies go.

use std::ops::Range;
use std::sync::Arc;

use glam::Mat4;

use crate::render::build::{StoredRigging, StoredSpace, TreeSummary};
use crate::render::device::{Gpu, RenderError};
use crate::render::shader::records::{DeformParams, MorphWeight, NONE, Texel, texels};
use crate::render::simulate::{ClothSolver, Simulator, Solver};
use crate::render::store::{ResourceCache, StoredMesh};
use crate::render::trace::lod_tolerance::LodTolerance;
use crate::scene::{Bounds, Deformed, Mesh, Object, Shape};

/// What moves a mesh's vertices.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Rig(Deformed<'a>),
    Cloth(&'a ClothSolver),
}

impl<'a> Source<'a> {
    fn of(object: &'a Object, simulator: &'a Simulator) -> Option<Self> {
        match simulator.solver_of(object) {
            Some(Solver::Cloth(cloth)) => Some(Self::Cloth(cloth)),
            _ => object.deformed().map(Self::Rig),
        }
    }

    /// The coarsest LOD of its mesh that looks the same, where that has these `bounds`. A cloth has none.
    fn lod_of(self, cache: &mut ResourceCache, mesh: &Mesh, bounds: Bounds, tolerance: &LodTolerance) -> Mesh {
        let allowed = tolerance.error_in(bounds) / bounds.size().length();
        let lods = (matches!(self, Self::Rig(_)) && allowed > 0.0).then(|| cache.coarse_meshes(mesh));
        let coarsest = lods.iter().flat_map(|lods| lods.iter()).take_while(|lod| lod.error < allowed).last();
        coarsest.map_or(mesh, |lod| &lod.mesh).clone()
    }

    /// A box that holds the vertices, and the space in which they are stored.
    fn place(self) -> Option<(Bounds, StoredSpace)> {
        match self {
            Self::Rig(deformed) => deformed.bounds().map(|bounds| (bounds, StoredSpace::new(bounds))),
            Self::Cloth(cloth) => Some((cloth.bounds(), cloth.space())),
        }
    }
}

pub(super) struct Job<'a> {
    pub source: Source<'a>,
    pub rigging: Arc<StoredRigging>,
    /// The address of its `DeformParams`, and where its vertices are among the scratch texels.
    pub params: u32,
    pub vertices: u32,
}

/// A frame's deformations, with room found for them in the scene buffer.
#[derive(Default)]
pub(crate) struct DeformPlan<'a> {
    /// For each of the objects that is deformed, its index and what takes the place of its mesh.
    pub meshes: Vec<(usize, StoredMesh)>,
    pub(super) jobs: Vec<Job<'a>>,
    /// The `DeformParams`, each with its morph weights and joints, and their address.
    pub(super) records: Vec<Texel>,
    pub(super) first_record: u32,
    /// Where the copies go.
    pub(super) copies: Range<u32>,
    /// The length of the copies and of their vertices.
    pub(super) scratch_texels: u32,
}

impl<'a> DeformPlan<'a> {
    pub(in crate::render::trace) fn new(
        gpu: &mut Gpu,
        cache: &mut ResourceCache,
        simulator: &'a Simulator,
        objects: &'a [Object],
        lod_tolerance: &LodTolerance,
    ) -> Result<Self, RenderError> {
        let mut wanted = Vec::new();
        for (index, object) in
            objects.iter().enumerate().filter(|(_, object)| object.is_visible || object.casts_shadows)
        {
            if let (Shape::Mesh(mesh), Some(source)) = (&object.shape, Source::of(object, simulator))
                && let Some(place) = source.place().filter(|(bounds, _)| bounds.size().is_finite())
                && let lod = source.lod_of(cache, mesh, place.0.transformed(object.transform), lod_tolerance)
                && let Some(rest) = cache.mesh(gpu, &lod)?
                && let Some(rigging) = rest.rigging.clone()
            {
                wanted.push((index, source, place, rest, rigging));
            }
        }
        if wanted.is_empty() {
            return Ok(Self::default());
        }
        let total =
            |part: fn(&StoredRigging) -> u32| wanted.iter().map(|(.., rigging)| part(rigging) as usize).sum::<usize>();
        let (copy_texels, vertex_texels) = (total(|rigging| rigging.texels), total(|rigging| rigging.vertex_count));
        let copies = cache.scene_buffer.allocate_rows_for_frame(gpu, copy_texels)?;
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        if ((copies.len() + vertex_texels) * size_of::<Texel>()) as u64 > limit {
            let limit = limit >> 20;
            return Err(RenderError::Invalid(format!(
                "the meshes that bend need more than this adapter's {limit} MiB"
            )));
        }
        let record_texels =
            wanted.iter().map(|&(_, source, ..)| texels::<DeformParams>() as usize + pose(source).1.len());
        let first_record = cache.scene_buffer.allocate_for_frame(gpu, record_texels.sum())?;

        let mut plan = Self { first_record, scratch_texels: copies.len() as u32, copies, ..Self::default() };
        let mut copy = 0;
        for (index, source, (bounds, space), rest, rigging) in wanted {
            let (address, vertices) = (plan.copies.start + copy, plan.scratch_texels);
            let (morph_count, pose) = pose(source);
            let is_skinned = matches!(source, Source::Rig(deformed) if deformed.is_skinned());
            let at = first_record + plan.records.len() as u32;
            let morphs = at + texels::<DeformParams>();
            plan.records.extend_from_slice(bytemuck::cast_slice(&[DeformParams {
                origin: space.origin,
                scale: space.unit.recip(),
                joints: if is_skinned { morphs + morph_count } else { NONE },
                morphs,
                morph_count,
                address,
                copy,
                skinned_vertices: vertices,
                ..rigging.params
            }]));
            plan.records.extend(pose);

            // The margin is for the kernel's own rounding.
            let stored = Bounds { min: space.store(bounds.min) - 1e-4, max: space.store(bounds.max) + 1e-4 };
            let (root, summary) =
                (rest.root - rigging.params.rest + address, TreeSummary { bounds: stored, ..rest.summary });
            plan.meshes.push((index, StoredMesh { root, space, summary, ..rest }));
            copy += rigging.texels;
            plan.scratch_texels += rigging.vertex_count;
            plan.jobs.push(Job { source, rigging, params: at, vertices });
        }
        Ok(plan)
    }
}

/// The number of active morph targets; and their records, followed by the joints' matrices.
fn pose(source: Source<'_>) -> (u32, Vec<Texel>) {
    let Source::Rig(deformed) = source else { return (0, Vec::new()) };
    let mut records: Vec<_> = deformed
        .morphs()
        .map(|(target, weight)| bytemuck::cast(MorphWeight { index: target as u32, weight, padding: [0; 2] }))
        .collect();
    let morph_count = records.len() as u32;
    for &joint in deformed.deformation.joints.iter().take(deformed.rigging.joint_count()) {
        records.extend((0..3).map(|row| Mat4::from(joint).row(row).to_array().map(f32::to_bits)));
    }
    (morph_count, records)
}
