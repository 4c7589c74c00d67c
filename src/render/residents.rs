//! The pictures, materials, meshes, groups, stencils and palettes that are in the heap.
//!
//! Each is uploaded when it is first seen, and freed when its last owner has dropped it. Whatever
//! refers to a record by address also owns its value, so no address can go stale.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec3};

use super::RenderError;
use super::gpu::Gpu;
use super::heap::Heap;
use super::instances::{Ids, Subtree, TopTree, place_all};
use super::kernel::Features;
use super::marks::swatches;
use super::mesh_records::MeshRecords;
use super::meshes::{self, Partial, StoredMesh, Upload};
use super::mipmaps::Mipmaps;
use super::records::{self, Instance, NONE, Texel, texels};
use crate::scene::{
    Filter, Group, GroupData, Material, MaterialData, Mesh, MeshData, Palette, PaletteData, Picture, PictureData,
    Scene, Shape, Stencil, StencilData, Texture, Wrap,
};

/// What is stored for values of one kind, found by their address in memory.
struct Cache<T, Stored>(HashMap<usize, Entry<T, Stored>>);

struct Entry<T, Stored> {
    /// Also keeps another value from getting the same address.
    value: Weak<T>,
    texels: Vec<Range<u32>>,
    stored: Stored,
}

impl<T, Stored: Clone> Cache<T, Stored> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    fn holds(&self, value: &Arc<T>) -> bool {
        self.0.contains_key(&Arc::as_ptr(value).addr())
    }

    fn get(&self, value: &Arc<T>) -> Option<Stored> {
        self.0.get(&Arc::as_ptr(value).addr()).map(|entry| entry.stored.clone())
    }

    fn insert(&mut self, value: &Arc<T>, texels: impl IntoIterator<Item = Range<u32>>, stored: Stored) -> Stored {
        let texels = texels.into_iter().collect();
        self.0
            .insert(Arc::as_ptr(value).addr(), Entry { value: Arc::downgrade(value), texels, stored: stored.clone() });
        stored
    }

    fn sweep(&mut self, heap: &mut Heap) {
        let dropped = self.0.extract_if(|_, entry| entry.value.strong_count() == 0);
        dropped.flat_map(|(_, entry)| entry.texels).for_each(|range| heap.free(range));
    }
}

impl<T> Cache<T, u32> {
    /// Where a value that refers to no other is. If it is new, its `records` are stored.
    fn address(
        &mut self,
        gpu: &mut Gpu,
        heap: &mut Heap,
        value: &Arc<T>,
        records: impl FnOnce() -> Vec<Texel>,
    ) -> Result<u32, RenderError> {
        if let Some(address) = self.get(value) {
            return Ok(address);
        }
        let records = records();
        let range = heap.allocate(gpu, records.len())?;
        heap.write(gpu, range.start, &records);
        Ok(self.insert(value, Some(range.clone()), range.start))
    }
}

#[derive(Clone, Copy)]
struct StoredPicture {
    address: u32,
    size: UVec2,
}

#[derive(Clone, Copy)]
pub(super) struct StoredMaterial {
    pub address: u32,
    pub features: Features,
}

pub(super) struct Residents {
    pub heap: Heap,
    pictures: Cache<PictureData, StoredPicture>,
    materials: Cache<MaterialData, StoredMaterial>,
    meshes: Cache<MeshData, Option<StoredMesh>>,
    groups: Cache<GroupData, Option<(Subtree, Ids)>>,
    stencils: Cache<StencilData, u32>,
    palettes: Cache<PaletteData, u32>,
}

impl Residents {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            heap: Heap::new(gpu),
            pictures: Cache::new(),
            materials: Cache::new(),
            meshes: Cache::new(),
            groups: Cache::new(),
            stencils: Cache::new(),
            palettes: Cache::new(),
        }
    }

    /// Frees the records of values that have been dropped.
    pub fn sweep(&mut self) {
        self.groups.sweep(&mut self.heap);
        self.meshes.sweep(&mut self.heap);
        self.materials.sweep(&mut self.heap);
        self.pictures.sweep(&mut self.heap);
        self.stencils.sweep(&mut self.heap);
        self.palettes.sweep(&mut self.heap);
    }

    /// The address of a stencil's roles.
    pub fn stencil(&mut self, gpu: &mut Gpu, stencil: &Stencil) -> Result<u32, RenderError> {
        self.stencils.address(gpu, &mut self.heap, &stencil.0, || bytemuck::pod_collect_to_vec(&stencil.0.roles))
    }

    /// The address of a palette's row.
    pub fn palette(&mut self, gpu: &mut Gpu, palette: &Palette) -> Result<u32, RenderError> {
        self.palettes.address(gpu, &mut self.heap, &palette.0, || bytemuck::cast_vec(swatches(&palette.0)))
    }

    fn picture(&mut self, gpu: &mut Gpu, picture: &Picture) -> Result<StoredPicture, RenderError> {
        if let Some(stored) = self.pictures.get(&picture.0) {
            return Ok(stored);
        }
        let mipmaps = Mipmaps::new(picture);
        let range = self.heap.allocate(gpu, mipmaps.texel_count())?;
        self.heap.write(gpu, range.start, &mipmaps.pack(range.start));
        let stored = StoredPicture { address: range.start, size: mipmaps.size() };
        Ok(self.pictures.insert(&picture.0, Some(range), stored))
    }

    pub fn texture(&mut self, gpu: &mut Gpu, texture: &Texture) -> Result<records::Texture, RenderError> {
        let StoredPicture { address, size } = self.picture(gpu, &texture.picture)?;
        let [across, down] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 0,
            Wrap::Clamp => 1,
            Wrap::Mirror => 2,
        });
        let [u_axis, v_axis, offset] = texture.picture_from_surface.to_cols_array_2d().map(Into::into);
        let mode =
            size.x | size.y << 12 | across << 24 | down << 26 | u32::from(texture.filter == Filter::Nearest) << 28;
        Ok(records::Texture { u_axis, v_axis, offset, mips: address, mode })
    }

    pub fn material(&mut self, gpu: &mut Gpu, material: &Material) -> Result<StoredMaterial, RenderError> {
        if let Some(stored) = self.materials.get(&material.0) {
            return Ok(stored);
        }
        let data = &material.0;
        let slots = [&data.texture, &data.emission_texture];
        let textures =
            slots.into_iter().flatten().map(|texture| self.texture(gpu, texture)).collect::<Result<Vec<_>, _>>()?;
        let textures: &[Texel] = bytemuck::cast_slice(&textures);
        let range = self.heap.allocate(gpu, texels::<records::Material>() as usize + textures.len())?;

        // The textures follow the material.
        let [first, last] = [range.start + texels::<records::Material>(), range.end - texels::<records::Texture>()];
        let byte = |share: f32| (share.min(1.0) * 255.0).round() as u32;
        let relief = if data.unlit { data.relief } else { 0.0 };
        let record = records::Material {
            color: data.color.0.clamp(Vec3::ZERO, Vec3::ONE),
            // A highlight any sharper would fall between the rays, and sparkle.
            gloss: byte(data.highlight)
                | byte(data.roughness.max(0.2)) << 8
                | byte(relief) << 16
                | byte(data.opacity) << 24,
            emission: data.emission.0.max(Vec3::ZERO),
            flags: (u32::from(data.unlit) * Instance::UNLIT) | (u32::from(data.blends) * Instance::BLENDED),
            textures: [
                data.texture.as_ref().map_or(NONE, |_| first),
                data.emission_texture.as_ref().map_or(NONE, |_| last),
            ],
            tile_size: data.tile_size.unwrap_or(0.0),
            cutout: data.cutout.unwrap_or(0.0),
        };
        self.heap.write(gpu, range.start, &[bytemuck::cast_slice(&[record]), textures].concat());

        let mut features = Features::empty();
        features.set(Features::TEXTURES, !textures.is_empty());
        features.set(Features::EMISSION_TEXTURES, data.emission_texture.is_some());
        features.set(Features::CUTOUTS, data.cutout.is_some());
        features.set(Features::RELIEF, relief > 0.0);
        let stored = StoredMaterial { address: range.start, features };
        Ok(self.materials.insert(&material.0, Some(range), stored))
    }

    /// A mesh with nothing to hit is not stored. The features include those of its own materials.
    pub fn mesh(&mut self, gpu: &mut Gpu, mesh: &Mesh) -> Result<Option<StoredMesh>, RenderError> {
        if !self.meshes.holds(&mesh.0) {
            self.store_meshes(gpu, vec![mesh], &mut |_| ())?;
        }
        Ok(self.meshes.get(&mesh.0).flatten())
    }

    /// Stores all of a scene's new meshes at once, so that they share the threads and one growth of the heap.
    pub fn store_meshes_of(
        &mut self,
        gpu: &mut Gpu,
        scene: &Scene,
        progress: &mut dyn FnMut(f64),
    ) -> Result<(), RenderError> {
        let new_groups = scene.groups.iter().filter(|group| !self.groups.holds(&group.0));
        let objects = new_groups.flat_map(|group| &group.0.objects).chain(&scene.objects);
        let (mut new, mut seen) = (Vec::new(), HashSet::new());
        for object in objects.filter(|object| object.is_visible || object.casts_shadows) {
            if let Shape::Mesh(mesh) = &object.shape
                && !self.meshes.holds(&mesh.0)
                && seen.insert(Arc::as_ptr(&mesh.0))
            {
                new.push(mesh);
            }
        }
        if new.is_empty() { Ok(()) } else { self.store_meshes(gpu, new, progress) }
    }

    fn store_meshes(
        &mut self,
        gpu: &mut Gpu,
        new: Vec<&Mesh>,
        progress: &mut dyn FnMut(f64),
    ) -> Result<(), RenderError> {
        let (mut solid, mut uploads) = (Vec::new(), Vec::new());
        for mesh in new {
            let Some(records) = MeshRecords::new(&mesh.0) else {
                self.meshes.insert(&mesh.0, None, None);
                continue;
            };
            let materials =
                mesh.0.materials.iter().map(|material| self.material(gpu, material)).collect::<Result<Vec<_>, _>>()?;
            let features = materials.iter().map(|material| material.features).collect();
            uploads.push(Upload {
                records,
                materials: materials.iter().map(|material| material.address).collect(),
                features,
            });
            solid.push(mesh);
        }
        let mut stored: Vec<_> = uploads.iter().map(|_| Partial::default()).collect();
        let outcome = meshes::store(gpu, &mut self.heap, &uploads, &mut stored, progress);
        let texels = stored.into_iter().map(|stored| stored.texels);
        match outcome {
            Ok(done) => solid
                .into_iter()
                .zip(texels)
                .zip(done)
                .for_each(|((mesh, texels), done)| drop(self.meshes.insert(&mesh.0, texels, done))),
            Err(error) => {
                texels.flatten().for_each(|range| self.heap.free(range));
                return Err(error);
            }
        }
        Ok(())
    }

    /// A group with nothing to hit is not stored.
    pub fn group(&mut self, gpu: &mut Gpu, group: &Group) -> Result<Option<(Subtree, Ids)>, RenderError> {
        if let Some(stored) = self.groups.get(&group.0) {
            return Ok(stored);
        }
        let Some(tree) = TopTree::build(place_all(gpu, self, &group.0.objects)?, Vec::new()) else {
            return Ok(self.groups.insert(&group.0, None, None));
        };
        let range = self.heap.allocate(gpu, tree.texel_count())?;
        let (stored, texels) = tree.pack(range.start);
        self.heap.write(gpu, range.start, &texels);
        Ok(self.groups.insert(&group.0, Some(range.clone()), Some((stored, tree.ids(range.start)))))
    }
}
