//! The resource cache: the pictures, materials, meshes, groups, stencils and palettes that are in the scene buffer.
//!
//! Each is uploaded when it is first seen, and freed when its last owner has dropped it. Whatever
//! refers to a record by address also owns its value, so no address can go stale.

use std::collections::HashSet;
use std::sync::Arc;

use super::background_build::BackgroundBuild;
use super::cache::Cache;
use super::instances::instance_of;
use super::materials::{
    StoredMaterial, StoredPicture, is_solid, material_features, material_record, pbr_of, pbr_record, shared_maps,
    texture_record,
};
use super::meshes::{self, MeshUpload, StoredChunks, StoredMesh};
use super::palettes::swatches;
use super::scene_buffer::SceneBuffer;
use super::shaders::{ShaderRecords, textures_of};
use crate::render::build::{
    CoarseMesh, Encoding, InstanceIds, MeshRecords, Mipmaps, PanoramaRecords, StoredTlas, TlasInstance, coarse_meshes,
};
use crate::render::device::{Gpu, RenderError};
use crate::render::shader::records::{self, NONE, Texel, texels};
use crate::scene::{
    GroupData, HdrPicture, HdrPictureData, Material, MaterialData, Mesh, MeshData, Object, Palette, PaletteData,
    Picture, PictureData, Scene, Shader, ShaderCode, Shape, Stencil, StencilData, Texture,
};

pub(crate) struct ResourceCache {
    pub scene_buffer: SceneBuffer,
    pictures: Cache<PictureData, StoredPicture>,
    linear_pictures: Cache<PictureData, StoredPicture>,
    panoramas: Cache<HdrPictureData, u32>,
    materials: Cache<MaterialData, StoredMaterial>,
    /// How many there have been.
    material_count: u16,
    shaders: Cache<ShaderCode, ()>,
    pub(super) builds: Vec<BackgroundBuild>,
    pub(super) meshes: Cache<MeshData, Option<StoredMesh>>,
    coarse_meshes: Cache<MeshData, Arc<[CoarseMesh]>>,
    pub(super) impostors: Cache<MeshData, u32>,
    pub(super) groups: Cache<GroupData, Option<(StoredTlas, InstanceIds)>>,
    stencils: Cache<StencilData, u32>,
    palettes: Cache<PaletteData, u32>,
}

impl ResourceCache {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            scene_buffer: SceneBuffer::new(gpu),
            pictures: Cache::new(),
            linear_pictures: Cache::new(),
            panoramas: Cache::new(),
            materials: Cache::new(),
            material_count: 0,
            shaders: Cache::new(),
            builds: Vec::new(),
            meshes: Cache::new(),
            coarse_meshes: Cache::new(),
            impostors: Cache::new(),
            groups: Cache::new(),
            stencils: Cache::new(),
            palettes: Cache::new(),
        }
    }

    /// Frees the records of values that have been dropped.
    pub fn evict_dropped(&mut self) {
        self.groups.evict_dropped(&mut self.scene_buffer);
        self.impostors.evict_dropped(&mut self.scene_buffer);
        self.coarse_meshes.evict_dropped(&mut self.scene_buffer);
        self.meshes.evict_dropped(&mut self.scene_buffer);
        self.materials.evict_dropped(&mut self.scene_buffer);
        self.shaders.evict_dropped(&mut self.scene_buffer);
        self.pictures.evict_dropped(&mut self.scene_buffer);
        self.linear_pictures.evict_dropped(&mut self.scene_buffer);
        self.panoramas.evict_dropped(&mut self.scene_buffer);
        self.stencils.evict_dropped(&mut self.scene_buffer);
        self.palettes.evict_dropped(&mut self.scene_buffer);
    }

    /// The address of a stencil's roles.
    pub fn stencil(&mut self, gpu: &mut Gpu, stencil: &Stencil) -> Result<u32, RenderError> {
        self.stencils
            .address(gpu, &mut self.scene_buffer, &stencil.0, || bytemuck::pod_collect_to_vec(&stencil.0.roles))
    }

    /// The address of a palette's row.
    pub fn palette(&mut self, gpu: &mut Gpu, palette: &Palette) -> Result<u32, RenderError> {
        self.palettes.address(gpu, &mut self.scene_buffer, &palette.0, || bytemuck::cast_vec(swatches(&palette.0)))
    }

    /// The address of a panorama's records.
    pub fn panorama(&mut self, gpu: &mut Gpu, picture: &HdrPicture) -> Result<u32, RenderError> {
        if let Some(address) = self.panoramas.get(&picture.0) {
            return Ok(address);
        }
        let records = PanoramaRecords::new(picture);
        let range = self.scene_buffer.allocate(gpu, records.texel_count())?;
        self.scene_buffer.write(gpu, range.start, &records.pack(range.start));
        Ok(self.panoramas.insert(&picture.0, Some(range.clone()), range.start))
    }

    fn picture(&mut self, gpu: &mut Gpu, picture: &Picture, encoding: Encoding) -> Result<StoredPicture, RenderError> {
        let pictures = match encoding {
            Encoding::Srgb => &mut self.pictures,
            Encoding::Linear => &mut self.linear_pictures,
        };
        if let Some(stored) = pictures.get(&picture.0) {
            return Ok(stored);
        }
        let mipmaps = Mipmaps::new(picture, encoding);
        let range = self.scene_buffer.allocate(gpu, mipmaps.texel_count())?;
        self.scene_buffer.write(gpu, range.start, &mipmaps.pack(range.start));
        let stored = StoredPicture { address: range.start, size: mipmaps.size() };
        Ok(pictures.insert(&picture.0, Some(range), stored))
    }

    pub fn texture(&mut self, gpu: &mut Gpu, texture: &Texture) -> Result<records::Texture, RenderError> {
        Ok(texture_record(texture, self.picture(gpu, &texture.picture, Encoding::Srgb)?))
    }

    /// Stores the pictures of a material's maps, and gives its `PbrMaterial` and those maps. A classic material has neither.
    fn pbr_records(&mut self, gpu: &mut Gpu, material: &MaterialData) -> Result<Vec<Texel>, RenderError> {
        let Some(pbr) = pbr_of(material) else { return Ok(Vec::new()) };
        let maps = shared_maps(pbr);
        let mut texels = bytemuck::cast_slice(&[pbr_record(pbr, material.roughness, maps.len())]).to_vec();
        for map in maps {
            let texture = texture_record(map.texture, self.picture(gpu, &map.texture.picture, map.encoding)?);
            texels.extend_from_slice(bytemuck::cast_slice(&[records::PbrMap {
                texture,
                roles: map.roles,
                padding: [0; 3],
            }]));
        }
        Ok(texels)
    }

    fn material(&mut self, gpu: &mut Gpu, material: &Material) -> Result<StoredMaterial, RenderError> {
        if let Some(stored) = self.materials.get(&material.0) {
            return Ok(stored);
        }
        let data = &material.0;
        let slots = [&data.texture, &data.emission_texture];
        let textures =
            slots.into_iter().flatten().map(|texture| self.texture(gpu, texture)).collect::<Result<Vec<_>, _>>()?;
        let textures: &[Texel] = bytemuck::cast_slice(&textures);
        let pbr = self.pbr_records(gpu, data)?;
        let shader = data.shader.as_ref().map(|shader| self.shader_records(gpu, shader)).transpose()?;
        let before = shader.as_ref().map_or(0, ShaderRecords::texel_count);
        let length = before + texels::<records::Material>() as usize + pbr.len() + textures.len();
        let range = self.scene_buffer.allocate(gpu, length)?;
        let shader = shader.map(|shader| shader.pack(range.start)).unwrap_or_default();

        // The textures come last.
        let [first, last] = [range.end - textures.len() as u32, range.end - texels::<records::Texture>()];
        let color_texture = if data.texture.is_some() { first } else { NONE };
        let emission_texture = if data.emission_texture.is_some() { last } else { NONE };
        let mut record = material_record(data, color_texture, emission_texture);
        record.flags |= u32::from(self.material_count) << records::Material::SERIAL_SHIFT;
        self.material_count = (self.material_count + 1) % 4096;
        self.scene_buffer.write(
            gpu,
            range.start,
            &[&shader[..], bytemuck::cast_slice(&[record]), &pbr[..], textures].concat(),
        );
        let address = range.start + before as u32;
        let stored = StoredMaterial { address, features: material_features(data), is_solid: is_solid(data) };
        Ok(self.materials.insert(&material.0, Some(range), stored))
    }

    fn shader_records<'a>(&mut self, gpu: &mut Gpu, shader: &'a Shader) -> Result<ShaderRecords<'a>, RenderError> {
        self.shaders.insert(&shader.code, None, ());
        let textures = textures_of(shader).map(|texture| self.texture(gpu, texture)).collect::<Result<_, _>>()?;
        Ok(ShaderRecords { shader, textures })
    }

    /// Every shader that has been in a material and still has an owner, so that a thing which comes and goes compiles nothing.
    pub fn shaders(&self) -> impl Iterator<Item = Arc<ShaderCode>> {
        self.shaders.values()
    }

    /// A mesh with nothing to hit is not stored. The features include those of its own materials.
    pub fn mesh(&mut self, gpu: &mut Gpu, mesh: &Mesh) -> Result<Option<StoredMesh>, RenderError> {
        if !self.meshes.holds(&mesh.0) {
            self.store_meshes(gpu, vec![mesh], &mut |_| ())?;
        }
        Ok(self.meshes.get(&mesh.0).flatten())
    }

    /// Stores all of a scene's new meshes at once, so that they share the threads and one growth of the scene buffer.
    pub fn store_meshes_of(
        &mut self,
        gpu: &mut Gpu,
        scene: &Scene,
        progress: &mut dyn FnMut(f64),
    ) -> Result<(), RenderError> {
        let new = self.new_meshes_of(scene);
        if new.is_empty() { Ok(()) } else { self.store_meshes(gpu, new, progress) }
    }

    pub(super) fn new_meshes_of<'a>(&self, scene: &'a Scene) -> Vec<&'a Mesh> {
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
        new
    }

    /// Stores a mesh's materials. An empty mesh has nothing to upload.
    pub(super) fn upload_of<'a>(
        &mut self,
        gpu: &mut Gpu,
        mesh: &'a Mesh,
    ) -> Result<Option<MeshUpload<'a>>, RenderError> {
        let Some(records) = MeshRecords::new(&mesh.0, self.scene_buffer.node_format) else { return Ok(None) };
        let materials =
            mesh.0.materials.iter().map(|material| self.material(gpu, material)).collect::<Result<Vec<_>, _>>()?;
        let features = materials.iter().map(|material| material.features).collect();
        Ok(Some(MeshUpload {
            records,
            materials: materials.iter().map(|material| material.address).collect(),
            features,
        }))
    }

    fn store_meshes(
        &mut self,
        gpu: &mut Gpu,
        new: Vec<&Mesh>,
        progress: &mut dyn FnMut(f64),
    ) -> Result<(), RenderError> {
        let (mut solid, mut uploads) = (Vec::new(), Vec::new());
        for mesh in new {
            let Some(upload) = self.upload_of(gpu, mesh)? else {
                self.meshes.insert(&mesh.0, None, None);
                continue;
            };
            uploads.push(upload);
            solid.push(mesh);
        }
        let mut stored: Vec<_> = uploads.iter().map(|_| StoredChunks::default()).collect();
        let outcome = meshes::store(gpu, &mut self.scene_buffer, &uploads, &mut stored, progress);
        let allocations = stored.into_iter().map(|stored| stored.texels);
        match outcome {
            Ok(done) => {
                for ((mesh, texels), done) in solid.into_iter().zip(allocations).zip(done) {
                    self.meshes.insert(&mesh.0, texels, done);
                }
                Ok(())
            }
            Err(error) => {
                allocations.flatten().for_each(|range| self.scene_buffer.free(range));
                Err(error)
            }
        }
    }

    /// Stores what an object refers to, and gives its instance, unless it has nothing to hit or is not finite.
    /// `deformed` takes the place of its mesh.
    pub fn instance(
        &mut self,
        gpu: &mut Gpu,
        object: &Object,
        deformed: Option<StoredMesh>,
    ) -> Result<Option<TlasInstance>, RenderError> {
        if !object.is_visible && !object.casts_shadows {
            return Ok(None);
        }
        let mesh = match &object.shape {
            Shape::Mesh(mesh) if deformed.is_none() => self.mesh(gpu, mesh)?,
            _ => deformed,
        };
        let material = object.whole_material().map(|material| self.material(gpu, material)).transpose()?;
        Ok(instance_of(object, mesh.as_ref(), material))
    }

    /// The LODs of a mesh that deforms, from the finest. Each is stored when it is first used, as any mesh is.
    pub fn coarse_meshes(&mut self, mesh: &Mesh) -> Arc<[CoarseMesh]> {
        let (known, format) = (self.coarse_meshes.get(&mesh.0), self.scene_buffer.node_format);
        known.unwrap_or_else(|| self.coarse_meshes.insert(&mesh.0, None, coarse_meshes(mesh, format).into()))
    }
}
