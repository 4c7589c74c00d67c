use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{Bounds, Color, Influence, Material, Rigging, Shift};

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub(crate) position: Vec3,
    /// Zero where the face is flat.
    pub(crate) normal: Vec3,
    pub(crate) uv: Vec2,
    /// sRGB, and alpha.
    pub(crate) color: [u8; 4],
}

impl Vertex {
    /// A white vertex that leaves its faces flat.
    pub fn new(position: Vec3) -> Self {
        Self { position, normal: Vec3::ZERO, uv: Vec2::ZERO, color: [255; 4] }
    }

    /// Sets the normal. A triangle is smooth if all three of its vertices have one.
    #[must_use]
    pub fn with_normal(self, normal: Vec3) -> Self {
        Self { normal: normal.normalize_or_zero(), ..self }
    }

    /// Sets the texture coordinates.
    #[must_use]
    pub fn with_uv(self, uv: Vec2) -> Self {
        Self { uv, ..self }
    }

    /// Sets a colour that multiplies the material's.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        let [red, green, blue] = color.to_srgb8();
        Self { color: [red, green, blue, self.color[3]], ..self }
    }
}

/// Two-sided triangles with their materials. Clones are cheap, and share one BVH on the GPU.
#[derive(Clone)]
pub struct Mesh(pub(crate) Arc<MeshData>);

#[derive(Clone, Default)]
pub(crate) struct MeshData {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Triangle>,
    pub materials: Vec<Material>,
    pub bounds: Option<Bounds>,
    /// A point cloud has no triangles. Its vertices are balls, each with one of these.
    pub radii: Vec<f32>,
    pub rigging: Option<Rigging>,
}

#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub corners: [u32; 3],
    pub material: u32,
}

impl MeshData {
    pub fn vertices_of(&self, triangle: &Triangle) -> [&Vertex; 3] {
        triangle.corners.map(|corner| &self.vertices[corner as usize])
    }

    /// The finite positions that triangles or points use, some of them more than once.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        let vertices = self.triangles.iter().flat_map(|triangle| self.vertices_of(triangle));
        let points = &self.vertices[..self.radii.len()];
        vertices.chain(points).map(|vertex| vertex.position).filter(|position| position.is_finite())
    }

    /// How many [positions](Self::positions) there are at most.
    pub fn position_count(&self) -> usize {
        3 * self.triangles.len() + self.radii.len()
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

    /// A point cloud. Each vertex has a radius, and the normal of the surface that it lies on.
    pub(crate) fn of_points(vertices: Vec<Vertex>, radii: Vec<f32>, material: Material) -> Self {
        MeshBuilder {
            mesh: MeshData { vertices, radii, materials: vec![material], ..MeshData::default() },
            material: 0,
        }
        .build()
    }

    /// A copy whose materials have been changed.
    pub(crate) fn with_materials(&self, change: impl Fn(Material) -> Material) -> Self {
        let materials = self.0.materials.iter().cloned().map(change).collect();
        Self(Arc::new(MeshData { materials, ..MeshData::clone(&self.0) }))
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
    /// Adds a vertex, and returns its index.
    pub fn add_vertex(&mut self, vertex: Vertex) -> u32 {
        self.mesh.vertices.push(vertex);
        self.mesh.vertices.len() as u32 - 1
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
        self.mesh.triangles.push(Triangle { corners, material: self.material });
    }

    /// Finishes a mesh that may bend. Each inner list has an item for every vertex.
    pub(crate) fn build_rigged(mut self, influences: Vec<Vec<Influence>>, targets: Vec<Vec<Shift>>) -> Mesh {
        let is_rigid = influences.is_empty() && targets.is_empty();
        self.mesh.rigging = (!is_rigid).then(|| Rigging::new(&self.mesh, influences, targets));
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
