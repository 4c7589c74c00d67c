use std::fmt;
mod tubes;

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::{Bounds, Influence, Material, MorphDelta, RigError, Rigging, Vertex, Vertices};

/// Triangles with their materials. They are two-sided, unless a glTF file says otherwise. Clones are cheap, and share one
/// BVH on the GPU.
#[derive(Clone)]
pub struct Mesh(pub(crate) Arc<MeshData>);

#[derive(Clone, Default)]
pub(crate) struct MeshData {
    pub vertices: Vertices,
    pub triangles: Vec<[u32; 3]>,
    /// The first triangle of each run that shares a material, and the index of that. Those before any run have the first.
    pub material_runs: Vec<(u32, u32)>,
    pub materials: Vec<Material>,
    pub bounds: Option<Bounds>,
    /// A point cloud has no triangles. Its vertices are balls, each with one of these.
    pub radii: Vec<f32>,
    pub rigging: Option<Rigging>,
    /// Whether its triangles are there only from the side on which their corners run anticlockwise.
    pub is_single_sided: bool,
    /// Whether it is known to be seen from both sides, however closed it looks.
    pub is_thin: bool,
    /// The lines that its triangles stand for, if they are tubes round some.
    pub lines: Option<Arc<Lines>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub corners: [u32; 3],
    pub material: u32,
}

/// Segments between the vertices of a mesh.
pub(crate) struct Lines {
    /// It has the vertices, and their joints and morph targets if they have any.
    pub source: Mesh,
    pub pairs: Vec<[u32; 2]>,
    /// Whether they take the colours of their vertices.
    pub are_tinted: bool,
    pub material: Material,
}

impl Lines {
    pub fn ends(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.pairs.iter().map(|pair| pair.map(|vertex| self.source.0.vertices.positions[vertex as usize]))
    }
}

impl MeshData {
    pub fn positions_of(&self, corners: [u32; 3]) -> [Vec3; 3] {
        corners.map(|corner| self.vertices.positions[corner as usize])
    }

    pub fn is_cloud(&self) -> bool {
        !self.radii.is_empty()
    }

    /// How many triangles or points there are.
    pub fn primitive_count(&self) -> usize {
        self.triangles.len() + self.radii.len()
    }

    /// One of those. A point is all three corners.
    pub fn primitive(&self, index: u32) -> Triangle {
        let runs = &self.material_runs[..self.material_runs.partition_point(|&(first, _)| first <= index)];
        let corners = self.triangles.get(index as usize).copied().unwrap_or([index; 3]);
        Triangle { corners, material: runs.last().map_or(0, |&(_, material)| material) }
    }

    /// The indices of each run of triangles that share a material, with that material.
    pub fn runs(&self) -> impl Iterator<Item = (Range<usize>, &Material)> {
        let starts = [(0, 0)].into_iter().chain(self.material_runs.iter().copied());
        let ends = self.material_runs.iter().map(|&(first, _)| first as usize).chain([self.triangles.len()]);
        starts
            .zip(ends)
            .filter_map(|((first, index), end)| Some((first as usize..end, self.materials.get(index as usize)?)))
    }

    /// The triangles that are not of the tubes round lines.
    pub fn faces(&self) -> &[[u32; 3]] {
        if self.lines.is_some() { &[] } else { &self.triangles }
    }

    /// The finite positions that faces, lines or points use, some of them more than once.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        let corners = self.faces().iter().flat_map(|&corners| self.positions_of(corners));
        let corners = corners.chain(self.lines.iter().flat_map(|lines| lines.ends().flatten()));
        let points = self.vertices.positions[..self.radii.len()].iter().copied();
        corners.chain(points).filter(|position| position.is_finite())
    }

    /// How many [positions](Self::positions) there are at most.
    pub fn position_count(&self) -> usize {
        3 * self.faces().len() + 2 * self.lines.as_ref().map_or(0, |lines| lines.pairs.len()) + self.radii.len()
    }
}

impl Mesh {
    /// Starts an empty mesh.
    ///
    /// ```
    /// use glyphray::glam::Vec3;
    /// use glyphray::{Mesh, Vertex};
    ///
    /// let mut builder = Mesh::builder();
    /// let corners = [Vec3::X, Vec3::Y, Vec3::Z].map(|at| builder.add_vertex(Vertex::new(at)));
    /// builder.add_triangle(corners);
    /// assert_eq!(builder.build().triangle_count(), 1);
    /// ```
    pub fn builder() -> MeshBuilder {
        MeshBuilder::default()
    }

    /// Gives the mesh joint weights, so that a [skin](crate::level::RigBuilder::add_skin) can deform it.
    ///
    /// `weights` has an item for each vertex: from 1 to 16 pairs of a joint, by its index in the skin, and a weight. Only
    /// their proportions matter.
    ///
    /// ```
    /// use glyphray::glam::Vec3;
    /// use glyphray::{Mesh, Vertex};
    ///
    /// let mut builder = Mesh::builder();
    /// let corners = [Vec3::ZERO, Vec3::X, Vec3::Y].map(|at| builder.add_vertex(Vertex::new(at)));
    /// builder.add_triangle(corners);
    /// let sail = builder.build().with_joint_weights([vec![(0, 1.0)], vec![(0, 0.5), (1, 0.5)], vec![(1, 1.0)]])?;
    /// # Ok::<(), glyphray::scene::RigError>(())
    /// ```
    #[doc(alias = "skin")]
    pub fn with_joint_weights(self, weights: impl IntoIterator<Item: AsRef<[(usize, f32)]>>) -> Result<Self, RigError> {
        let (count, mut given, mut sets) = (self.0.vertices.len(), 0, Vec::<Vec<Influence>>::new());
        for (vertex, weights) in weights.into_iter().enumerate() {
            if vertex == count {
                return Err(RigError::new(format!("the mesh has {count} vertices, and there are weights for more")));
            }
            let own = Influence::pack(weights.as_ref())
                .map_err(|cause| RigError::new(format!("vertex {vertex}: {cause}")))?;
            sets.resize_with(sets.len().max(own.len()), || vec![Influence::default(); count]);
            for (set, influence) in sets.iter_mut().zip(own) {
                set[vertex] = influence;
            }
            given += 1;
        }
        if given < count {
            return Err(RigError::new(format!("the mesh has {count} vertices, and there are weights for {given}")));
        }
        self.with_rigging(|rigging| rigging.influences = sets)
    }

    /// Gives the mesh morph targets, which a [track](super::Track::morph_weights) can blend in. Each has a delta for
    /// every vertex.
    ///
    /// ```
    /// use glyphray::glam::Vec3;
    /// use glyphray::scene::MorphDelta;
    /// use glyphray::{Mesh, Vertex};
    ///
    /// let mut builder = Mesh::builder();
    /// let corners = [Vec3::ZERO, Vec3::X, Vec3::Y].map(|at| builder.add_vertex(Vertex::new(at)));
    /// builder.add_triangle(corners);
    /// let taller = [Vec3::ZERO, Vec3::ZERO, Vec3::Y].map(MorphDelta::new);
    /// let sail = builder.build().with_morph_targets([taller])?;
    /// # Ok::<(), glyphray::scene::RigError>(())
    /// ```
    #[doc(alias = "blend shapes")]
    pub fn with_morph_targets(
        self,
        targets: impl IntoIterator<Item: IntoIterator<Item = MorphDelta>>,
    ) -> Result<Self, RigError> {
        let (count, targets): (_, Vec<Vec<_>>) =
            (self.0.vertices.len(), targets.into_iter().map(Vec::from_iter).collect());
        for (index, deltas) in targets.iter().enumerate() {
            let error = |cause: String| Err(RigError::new(format!("morph target {index}: {cause}")));
            if deltas.len() != count {
                return error(format!("the mesh has {count} vertices, and it has {} deltas", deltas.len()));
            }
            if let Some(vertex) =
                deltas.iter().position(|delta| !delta.position.is_finite() || !delta.normal.is_finite())
            {
                return error(format!("the delta of vertex {vertex} is not finite"));
            }
        }
        self.with_rigging(|rigging| rigging.targets = targets)
    }

    fn with_rigging(self, change: impl FnOnce(&mut Rigging)) -> Result<Self, RigError> {
        if self.0.triangles.is_empty() {
            return Err(RigError::new("the mesh has no triangles to deform"));
        }
        let mut mesh = Arc::unwrap_or_clone(self.0);
        let mut rigging = mesh.rigging.take().unwrap_or_default();
        change(&mut rigging);
        Ok(MeshBuilder { mesh, material: 0 }.build_rigged(rigging.influences, rigging.targets))
    }

    /// A point cloud. Each vertex has a radius, and the normal of the surface that it lies on.
    pub(crate) fn of_points(vertices: Vec<Vertex>, radii: Vec<f32>, material: Material) -> Self {
        let mut mesh = MeshData { radii, materials: vec![material], ..MeshData::default() };
        for vertex in vertices {
            mesh.vertices.push(vertex);
        }
        MeshBuilder { mesh, material: 0 }.build()
    }

    /// A copy whose materials have been changed.
    pub(crate) fn with_materials(&self, change: impl Fn(Material) -> Material) -> Self {
        let materials = self.0.materials.iter().cloned().map(change).collect();
        Self(Arc::new(MeshData { materials, ..MeshData::clone(&self.0) }))
    }

    /// A mesh of other triangles on the same vertices. It keeps only the vertices that they use.
    pub(crate) fn with_only(&self, triangles: &[Triangle]) -> Self {
        let MeshData { vertices, materials, rigging, is_single_sided, .. } = &*self.0;
        let mut used: Vec<_> = triangles.iter().flat_map(|triangle| triangle.corners).collect();
        used.sort_unstable();
        used.dedup();
        let mut mesh =
            MeshData { materials: materials.clone(), is_single_sided: *is_single_sided, ..MeshData::default() };
        for &vertex in &used {
            mesh.vertices.push(vertices.get(vertex));
        }
        let mut builder = MeshBuilder { mesh, material: 0 };
        for triangle in triangles {
            builder.material = triangle.material;
            builder.add_triangle(triangle.corners.map(|corner| used.partition_point(|&vertex| vertex < corner) as u32));
        }
        fn picked<T: Copy>(sets: &[Vec<T>], used: &[u32]) -> Vec<Vec<T>> {
            sets.iter().map(|set| used.iter().map(|&vertex| set[vertex as usize]).collect()).collect()
        }
        match rigging {
            Some(rigging) => builder.build_rigged(picked(&rigging.influences, &used), picked(&rigging.targets, &used)),
            None => builder.build(),
        }
    }

    /// A copy that has only the triangles which are wanted, by their indices.
    #[cfg(feature = "cli")]
    pub(crate) fn filtered(&self, is_wanted: impl Fn(usize) -> bool) -> Self {
        let mesh = MeshData { triangles: Vec::new(), material_runs: Vec::new(), ..MeshData::clone(&self.0) };
        let mut builder = MeshBuilder { mesh, material: 0 };
        for index in (0..self.triangle_count()).filter(|&index| is_wanted(index)) {
            let Triangle { corners, material } = self.0.primitive(index as u32);
            builder.material = material;
            builder.add_triangle(corners);
        }
        builder.build()
    }

    /// The mesh, or a copy of it if it is single-sided.
    pub(crate) fn two_sided(&self) -> Self {
        match self.0.is_single_sided {
            true => Self(Arc::new(MeshData { is_single_sided: false, ..MeshData::clone(&self.0) })),
            false => self.clone(),
        }
    }

    /// The corners of each triangle, before any animation deforms them.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.0.triangles.iter().map(|&corners| self.0.positions_of(corners))
    }

    /// The number of triangles, degenerate ones included.
    pub fn triangle_count(&self) -> usize {
        self.0.triangles.len()
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles)", self.triangle_count())
    }
}

/// A [`Mesh`] under construction.
#[derive(Default)]
pub struct MeshBuilder {
    mesh: MeshData,
    material: u32,
}

impl MeshBuilder {
    pub(crate) fn single_sided(mut self) -> Self {
        self.mesh.is_single_sided = true;
        self
    }

    pub(crate) fn thin(mut self) -> Self {
        self.mesh.is_thin = true;
        self
    }

    fn standing_for(mut self, lines: Arc<Lines>) -> Self {
        self.mesh.lines = Some(lines);
        self
    }

    /// Adds a vertex, and returns its index.
    pub fn add_vertex(&mut self, vertex: Vertex) -> u32 {
        self.mesh.vertices.push(vertex)
    }

    /// As [`Self::add_vertex`], unless the one at `known` is the same.
    pub(crate) fn share_vertex(&mut self, vertex: Vertex, known: &mut u32) -> u32 {
        if *known as usize >= self.mesh.vertices.len() || self.mesh.vertices.get(*known) != vertex {
            *known = self.add_vertex(vertex);
        }
        *known
    }

    /// Sets the material of the triangles that are added from now on.
    pub fn set_material(&mut self, material: &Material) {
        let is_it = |known: &Material| Arc::ptr_eq(&known.0, &material.0);
        // Files go back and forth between a few materials.
        let recent = self.mesh.materials.iter().enumerate().rev().take(256).find(|(_, known)| is_it(known));
        self.material = recent.map_or(self.mesh.materials.len(), |(index, _)| index) as u32;
        if recent.is_none() {
            self.mesh.materials.push(material.clone());
        }
    }

    /// Adds a triangle.
    ///
    /// # Panics
    /// If an index is not that of a vertex already added.
    pub fn add_triangle(&mut self, corners: [u32; 3]) {
        let vertices = self.mesh.vertices.len();
        assert!(corners.iter().all(|&corner| (corner as usize) < vertices), "{corners:?} with {vertices} vertices");
        if self.mesh.materials.is_empty() {
            self.set_material(&Material::default());
        }
        if self.mesh.material_runs.last().map_or(0, |&(_, material)| material) != self.material {
            self.mesh.material_runs.push((self.mesh.triangles.len() as u32, self.material));
        }
        self.mesh.triangles.push(corners);
    }

    /// Finishes a mesh that may be skinned or morphed. Each inner list has an item for every vertex.
    pub(crate) fn build_rigged(mut self, influences: Vec<Vec<Influence>>, targets: Vec<Vec<MorphDelta>>) -> Mesh {
        let is_rigid = influences.is_empty() && targets.is_empty();
        self.mesh.rigging = (!is_rigid).then(|| Rigging::new(&self.mesh.vertices.positions, influences, targets));
        self.build()
    }

    /// Finishes a mesh whose vertices a simulation moves, and whose BVH is refitted to them.
    pub(crate) fn build_deformable(mut self) -> Mesh {
        self.mesh.rigging = Some(Rigging::default());
        self.build()
    }

    /// Finishes the mesh.
    pub fn build(mut self) -> Mesh {
        self.mesh.bounds = Bounds::around(self.mesh.positions());
        self.mesh.vertices.shrink_to_fit();
        self.mesh.triangles.shrink_to_fit();
        Mesh(Arc::new(self.mesh))
    }
}

impl fmt::Debug for MeshBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MeshBuilder({} triangles)", self.mesh.triangles.len())
    }
}
