//! Storing a group: its TLAS, and the impostors of its many-times-placed meshes and of its clusters.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::impostors::{Impostors, Resolution};
use super::resource_cache::ResourceCache;
use crate::render::build::{InstanceIds, StoredTlas, Tlas, TlasInstance, can_be_in_impostor, only_moved};
use crate::render::device::{Commands, Gpu, RenderError};
use crate::render::shader::Features;
use crate::render::shader::records::{self, Instance, texels};
use crate::scene::{Bounds, Group, Mesh, Object, Shape};

/// A mesh is worth an impostor from this many primitives, this many copies, and this many primitives in all of those.
const LEAST_PRIMITIVES: usize = 512;
const LEAST_COPIES: usize = 64;
const LEAST_IN_ALL: usize = 1 << 19;
/// Each takes 3.5 MB.
const MOST_MESH_IMPOSTORS: usize = 32;

/// With fewer instances, few can be smaller than a pixel at once.
const LEAST_TO_CLUSTER: usize = 1 << 16;
/// From this many, a group's instances leave little memory for its clusters' views.
const VAST_GROUP: usize = 1 << 19;

/// The most instances in a cluster. That makes about 8,000 clusters, or 4,000 in a vast group.
/// The smaller a cluster is, the nearer to the eye its impostor can be used.
fn largest_cluster(instances: usize) -> usize {
    instances / if instances < VAST_GROUP { 4096 } else { 2048 }
}

impl ResourceCache {
    /// A group with nothing to hit is not stored.
    pub fn group(
        &mut self,
        commands: &mut Commands<'_>,
        group: &Group,
    ) -> Result<Option<(StoredTlas, InstanceIds)>, RenderError> {
        if let Some(stored) = self.groups.get(&group.0) {
            return Ok(stored);
        }
        let mut allocated = Vec::new();
        match self.store_group(commands, group, &mut allocated) {
            Ok(stored) => Ok(self.groups.insert(&group.0, allocated, stored)),
            Err(error) => {
                allocated.into_iter().for_each(|range| self.scene_buffer.free(range));
                Err(error)
            }
        }
    }

    /// Each object that has something to hit, with its instance.
    pub fn instances_of<'a>(
        &mut self,
        gpu: &mut Gpu,
        group: &'a Group,
    ) -> Result<(Vec<&'a Object>, Vec<TlasInstance>), RenderError> {
        let (mut objects, mut instances) = (Vec::new(), Vec::with_capacity(group.0.objects.len()));
        for object in &group.0.objects {
            if let Some(mut instance) = self.instance(gpu, object, None)? {
                instance.record.flags |= records::pack_flags([(Instance::LIGHTMAPPED, group.0.is_scenery)]);
                objects.push(object);
                instances.push(instance);
            }
        }
        Ok((objects, instances))
    }

    fn store_group(
        &mut self,
        commands: &mut Commands<'_>,
        group: &Group,
        allocated: &mut Vec<Range<u32>>,
    ) -> Result<Option<(StoredTlas, InstanceIds)>, RenderError> {
        let (objects, mut instances) = self.instances_of(commands.gpu, group)?;
        for (mesh, copies) in worth_impostors(&objects, &instances) {
            let address = self.mesh_impostor(commands, mesh, &instances[copies[0]])?;
            for index in copies {
                let TlasInstance { record, summary, features, .. } = &mut instances[index];
                Resolution::OF_MESH.attach(record, address, summary.bounds);
                *features |= Features::IMPOSTORS;
            }
        }
        let count = instances.len();
        let Some(mut tree) = Tlas::build(instances, Vec::new(), self.scene_buffer.node_format) else { return Ok(None) };

        // Their views take too long for a group that is soon made again.
        let is_clustered = count >= LEAST_TO_CLUSTER && group.0.is_scenery;
        let clusters = if is_clustered { tree.cluster(largest_cluster(count)) } else { Vec::new() };
        let centered = |bounds: &Bounds| Bounds { min: bounds.size() / -2.0, max: bounds.size() / 2.0 };
        let boxes: Vec<_> = clusters.iter().map(|(_, bounds)| centered(bounds)).collect();
        let new_impostors = || Impostors::new(commands.gpu, &mut self.scene_buffer, &boxes, Resolution::OF_CLUSTER);
        let impostors = (!boxes.is_empty()).then(new_impostors).transpose()?;
        if let Some(impostors) = &impostors {
            allocated.push(impostors.texels.clone());
            for (index, (record, bounds)) in clusters.into_iter().enumerate() {
                Resolution::OF_CLUSTER.attach(record, impostors.address_of(index), bounds);
            }
        }

        let range = self.scene_buffer.allocate(commands.gpu, tree.texel_count())?;
        allocated.push(range.clone());
        let (stored, texels) = tree.pack(range.start);
        self.scene_buffer.write(commands.gpu, range.start, &texels);
        if let Some(impostors) = impostors {
            let first = range.start + tree.offset_of_clusters();
            let error = boxes.iter().map(|&bounds| Resolution::OF_CLUSTER.error(bounds)).fold(f32::MAX, f32::min);
            impostors.take_views(
                commands,
                &self.scene_buffer,
                first,
                stored.features,
                stored.summary.stack_depth,
                error,
            )?;
        }
        Ok(Some((stored, tree.ids(range.start))))
    }

    /// The address of a mesh's impostor. `copy` is one of its instances.
    fn mesh_impostor(
        &mut self,
        commands: &mut Commands<'_>,
        mesh: &Mesh,
        copy: &TlasInstance,
    ) -> Result<u32, RenderError> {
        if let Some(address) = self.impostors.get(&mesh.0) {
            return Ok(address);
        }
        let bounds = self.mesh(commands.gpu, mesh)?.expect("it has an instance").summary.bounds;
        let own = self.scene_buffer.allocate(commands.gpu, texels::<Instance>() as usize)?;
        let impostors = Impostors::new(commands.gpu, &mut self.scene_buffer, &[bounds], Resolution::OF_MESH)
            .inspect_err(|_| self.scene_buffer.free(own.clone()))?;
        let address = self.impostors.insert(&mesh.0, [own.clone(), impostors.texels.clone()], impostors.address_of(0));
        let mut record = only_moved(copy.record, Vec3::ZERO);
        Resolution::OF_MESH.attach(&mut record, address, bounds);
        self.scene_buffer.write(commands.gpu, own.start, bytemuck::cast_slice(&[record]));
        impostors.take_views(commands, &self.scene_buffer, own.start, copy.features, copy.summary.stack_depth, 0.0)?;
        Ok(address)
    }
}

/// The meshes that are to have impostors, each with the indices of the instances that can show it.
fn worth_impostors<'a>(objects: &[&'a Object], instances: &[TlasInstance]) -> Vec<(&'a Mesh, Vec<usize>)> {
    let mut by_mesh = HashMap::<_, (&Mesh, Vec<usize>)>::new();
    for (index, (object, instance)) in objects.iter().zip(instances).enumerate() {
        let has_other_holes = object.material.is_some() && instance.features.contains(Features::CUTOUTS);
        if let Shape::Mesh(mesh) = &object.shape
            && mesh.0.primitive_count() >= LEAST_PRIMITIVES
            && can_be_in_impostor(&instance.record, instance.vista.is_some())
            && !has_other_holes
        {
            by_mesh.entry(Arc::as_ptr(&mesh.0)).or_insert_with(|| (mesh, Vec::new())).1.push(index);
        }
    }
    let in_all = |(mesh, copies): &(&Mesh, Vec<usize>)| mesh.0.primitive_count().saturating_mul(copies.len());
    let mut meshes: Vec<_> = by_mesh.into_values().collect();
    meshes.retain(|entry| entry.1.len() >= LEAST_COPIES && in_all(entry) >= LEAST_IN_ALL);
    meshes.sort_by_key(|entry| (Reverse(in_all(entry)), entry.1[0]));
    meshes.truncate(MOST_MESH_IMPOSTORS);
    meshes
}
