//! The vertices that the kernel makes, against a plain reader of the same file.

#[path = "../../../../benches/shared/rigged.rs"]
mod rigged;

use glam::Vec3;

use self::rigged::Glb;
use super::*;
use crate::render::shader::records;
use crate::render::simulate::Simulator;
use crate::render::store::ResourceCache;
use crate::render::trace::lod_tolerance::LodTolerance;

/// Each vertex is within this share of the model's size.
const TOLERANCE: f32 = 5e-5;

fn check(bytes: &[u8]) {
    let (glb, mut level) = (Glb::parse(bytes), crate::load_embedded("a.glb", &[("a.glb", bytes)]).unwrap().level);
    let (mut gpu, simulator) = (Gpu::new(None).unwrap(), Simulator::default());
    let (mut cache, mut deformer) = (ResourceCache::new(&mut gpu), Deformer::new(&mut gpu));
    for (animation, step) in
        (0..level.animations().len()).flat_map(|animation| (0..7).map(move |step| (animation, step)))
    {
        level.play(&[animation]);
        let time = level.animations()[animation].seconds * step as f32 / 7.0;
        let object = level.object_at(0, time.into());
        let plan =
            DeformPlan::new(&mut gpu, &mut cache, &simulator, std::slice::from_ref(&object), &LodTolerance::NONE)
                .unwrap();
        let mut commands = Commands::new(&mut gpu);
        deformer.deform(&mut commands, &cache.scene_buffer, &plan);
        let readback = commands.gpu.readback("deformed", deformer.deformed.size() as usize);
        commands.download(&deformer.deformed, &readback);
        let submission = commands.submit();
        let vertices: Vec<records::Vertex> = gpu.read(&readback, &submission, bytemuck::pod_collect_to_vec).unwrap();
        cache.scene_buffer.end_frame();

        let (wanted, bounds) = (glb.corners_at(animation, time), object.bounds().unwrap());
        let world_from_stored = object.transform * plan.meshes[0].1.space.mesh_from_stored();
        let made: Vec<_> = vertices[plan.copies.len()..]
            .iter()
            .map(|vertex| world_from_stored.transform_point3(vertex.position))
            .collect();
        assert_eq!(made.len(), wanted.len());
        let slack = Vec3::splat(TOLERANCE * bounds.size().length());
        for (made, (wanted, _)) in made.into_iter().zip(wanted) {
            assert!(made.distance(wanted) < slack.x, "{made} is not {wanted}, at {time} of animation {animation}");
            assert_eq!(made.clamp(bounds.min - slack, bounds.max + slack), made);
        }
    }
}

#[test]
fn skinned_and_morphed_vertices_match_the_reference() {
    check(&Glb::worm().bytes());
}

#[test]
#[ignore = "needs GLYPHRAY_TEST_FOX, the path of Khronos's Fox.glb"]
fn the_fox_matches_the_reference() {
    check(&std::fs::read(std::env::var_os("GLYPHRAY_TEST_FOX").unwrap()).unwrap());
}
