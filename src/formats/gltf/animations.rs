//! glTF's animations. A fault in one costs a warning, never the model.

use std::collections::HashMap;
use std::sync::Arc;

use gltf_json::animation::{self as json, Channel};
use gltf_json::validation::Checked::{Invalid, Valid};
use gltf_json::{Accessor, Index};

use super::document::Document;
use crate::formats::io::files::Files;
use crate::level::{Animation, name_or_number};
use crate::scene::{Clip, Interpolation, Property, Rig, Track};

/// Adds a clip to the rig for each animation that is returned.
pub(super) fn add(document: &Document<'_>, rig: &mut Rig, files: &mut Files) -> Vec<Animation> {
    let (mut reader, mut animations) = (Reader { document, numbers: HashMap::new() }, Vec::new());
    for (index, animation) in document.root.animations.iter().enumerate() {
        if animation.channels.iter().any(|channel| matches!(channel.target.path, Invalid)) {
            let cause = "a channel's `path` is not translation, rotation, scale or weights";
            document.leave_out(files, format_args!("animations[{index}]"), cause);
        }
        let tracks = animation.channels.iter().enumerate().filter_map(|(place, channel)| {
            reader.track(animation, channel, rig).map_err(|cause| format!("channels[{place}]: {cause}")).transpose()
        });
        match tracks.collect::<Result<Vec<_>, _>>() {
            Ok(tracks) => {
                let (clip, name) = (Clip::new(tracks), name_or_number(animation.name.as_deref(), animations.len()));
                animations.push(Animation { name, seconds: clip.seconds });
                rig.clips.push(clip);
            }
            Err(cause) => {
                files.warn(format_args!("{}: animations[{index}].{cause}; it is left out", document.path.display()))
            }
        }
    }
    rig.avoid_zero_scales();
    animations
}

struct Reader<'a> {
    document: &'a Document<'a>,
    /// By accessor. The tracks of a clip usually share their times.
    numbers: HashMap<usize, Arc<[f32]>>,
}

impl Reader<'_> {
    /// None for a channel that moves nothing that we show.
    fn track(&mut self, animation: &json::Animation, channel: &Channel, rig: &Rig) -> Result<Option<Track>, String> {
        self.document.get("nodes", channel.target.node)?;
        let node = channel.target.node.value();
        let (property, width) = match channel.target.path {
            Valid(json::Property::Translation) => (Property::Translation, 3),
            Valid(json::Property::Rotation) => (Property::Rotation, 4),
            Valid(json::Property::Scale) => (Property::Scale, 3),
            Valid(json::Property::MorphTargetWeights) if !rig.nodes[node].weights.is_empty() => {
                (Property::Weights, rig.nodes[node].weights.len())
            }
            _ => return Ok(None),
        };
        let sampler = animation.samplers.get(channel.sampler.value());
        let sampler = sampler.ok_or_else(|| format!("there is no samplers[{}]", channel.sampler))?;
        let (interpolation, values_a_key) = match sampler.interpolation {
            Valid(json::Interpolation::Step) => (Interpolation::Step, 1),
            Valid(json::Interpolation::Linear) => (Interpolation::Linear, 1),
            Valid(json::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
            Invalid => return Err("its interpolation is unknown".to_owned()),
        };
        let (times, values) = (self.numbers(sampler.input)?, self.numbers(sampler.output)?);
        self.document.spend(times.len())?;
        if times.is_empty() || !times.is_sorted() {
            return Err("its times do not rise".to_owned());
        }
        let needed = times.len().saturating_mul(values_a_key * width);
        if values.len() != needed {
            return Err(format!("its {} keys need {needed} numbers, and it has {}", times.len(), values.len()));
        }
        Ok(Some(Track { node, property, interpolation, times, values, width }))
    }

    fn numbers(&mut self, accessor: Index<Accessor>) -> Result<Arc<[f32]>, String> {
        if !self.numbers.contains_key(&accessor.value()) {
            let elements = self.document.elements(accessor)?;
            self.document.spend(elements.count.saturating_mul(elements.width))?;
            let numbers: Arc<[f32]> = elements.all().collect();
            if !numbers.iter().all(|number| number.is_finite()) {
                return Err(format!("accessors[{accessor}] holds a number that is not finite"));
            }
            self.numbers.insert(accessor.value(), numbers);
        }
        Ok(self.numbers[&accessor.value()].clone())
    }
}
