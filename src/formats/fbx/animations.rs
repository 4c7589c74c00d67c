//! FBX's takes, which ufbx bakes from curves and layers to linear keys.

use std::collections::HashMap;

use ufbx::{BakeOpts, BakedAnim, BakedVec3};

use super::meshes::channels;
use super::values::{allocator, explain, quat, vec3};
use crate::level::RigBuilder;
use crate::level::keys::quoted;
use crate::scene::Track;

/// Adds a clip for each take that moves something, until they take up so much `memory`.
pub(super) fn add(scene: &ufbx::Scene, rig: &mut RigBuilder, mut memory: usize, mut warn: impl FnMut(String)) {
    for take in &scene.anim_stacks {
        let (name, limit) = (&*take.element.name, || allocator(memory.max(1)));
        let options = BakeOpts {
            temp_allocator: limit(),
            result_allocator: limit(),
            trim_start_time: true,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(explain);
        match baked.and_then(|baked| tracks_of(scene, &baked, &mut memory)) {
            Ok(tracks) if tracks.iter().any(|track| track.times.len() > 1) => drop(rig.add_clip(name, tracks)),
            Ok(_) => {}
            Err(cause) => warn(format!("the animation {}: {cause}", quoted(name))),
        }
    }
}

fn tracks_of(scene: &ufbx::Scene, baked: &BakedAnim, memory: &mut usize) -> Result<Vec<Track>, String> {
    // A take may be a part of longer curves. The keys outside it become its first and its last.
    let length = if baked.playback_duration > 0.0 { baked.playback_duration } else { f64::MAX };
    let within = |time: f64| time.clamp(0.0, length) as f32;
    let vectors = |keys: &[BakedVec3]| Vec::from_iter(keys.iter().map(|key| (within(key.time), vec3(key.value))));
    let mut tracks = Vec::new();
    for node in baked.nodes.iter() {
        let (index, turns) = (node.typed_id as usize, node.rotation_keys.iter());
        tracks.push(Track::translation(index, vectors(&node.translation_keys)));
        tracks.push(Track::rotation(index, turns.map(|key| (within(key.time), quat(key.value)))));
        tracks.push(Track::scale(index, vectors(&node.scale_keys)));
    }
    let mut spend = |numbers: usize| {
        *memory = memory.checked_sub(4 * numbers).ok_or("the file's animations are over the limit for its size")?;
        Ok::<_, String>(())
    };
    spend(tracks.iter().map(|track| track.times.len() + track.values.len()).sum())?;

    let percents = baked.elements.iter().filter_map(|element| {
        Some((element.element_id, &*element.props.iter().find(|property| property.name == "DeformPercent")?.keys))
    });
    let percents: HashMap<_, _> = percents.collect();
    for (node, mesh) in scene.nodes.iter().filter_map(|node| Some((node, node.mesh.as_deref()?))) {
        let keys_of = |channel: &ufbx::BlendChannel| percents.get(&channel.element.element_id).copied();
        let mut times: Vec<_> = channels(mesh).filter_map(keys_of).flatten().map(|key| key.time).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        spend(times.len() * (1 + channels(mesh).count()))?;
        let weight_at = |channel: &ufbx::BlendChannel, time| {
            keys_of(channel).map_or(channel.weight, |keys| ufbx::evaluate_baked_vec3(keys, time).x / 100.0) as f32
        };
        let key = |&time: &f64| (within(time), Vec::from_iter(channels(mesh).map(|channel| weight_at(channel, time))));
        tracks.push(Track::morph_weights(node.element.typed_id as usize, times.iter().map(key)));
    }
    tracks.retain(|track| !track.times.is_empty());
    Ok(tracks)
}
