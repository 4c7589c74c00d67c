//! Keyframes, and how to interpolate them.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};

use super::node::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has three values: the slope before it, its own, and the slope after.
    Cubic,
}

/// An animation channel: one property of one [`Node`], over time.
///
/// Its keys are pairs of a time in seconds, from 0 up, and a value. Between them it is linear, or for a rotation
/// spherical; before the first and after the last it holds. See [`RigBuilder`](crate::level::RigBuilder).
#[derive(Clone, Debug)]
#[doc(alias = "channel", alias = "keyframes")]
pub struct Track {
    pub(crate) node: usize,
    pub(crate) property: Property,
    pub(crate) interpolation: Interpolation,
    /// At least one, in order.
    pub(crate) times: Arc<[f32]>,
    pub(crate) values: Arc<[f32]>,
    /// The numbers in a value.
    pub(crate) width: usize,
}

impl Track {
    /// Moves the node with this index.
    pub fn translation(node: usize, keys: impl IntoIterator<Item = (f32, Vec3)>) -> Self {
        Self::new(node, Property::Translation, keys.into_iter().map(|(time, value)| (time, value.to_array())))
    }

    /// Rotates it, by the shorter way from each key to the next.
    pub fn rotation(node: usize, keys: impl IntoIterator<Item = (f32, Quat)>) -> Self {
        Self::new(node, Property::Rotation, keys.into_iter().map(|(time, value)| (time, value.to_array())))
    }

    /// Scales it.
    pub fn scale(node: usize, keys: impl IntoIterator<Item = (f32, Vec3)>) -> Self {
        Self::new(node, Property::Scale, keys.into_iter().map(|(time, value)| (time, value.to_array())))
    }

    /// Sets the weights of the [morph targets](crate::Mesh::with_morph_targets) of the meshes on it, in their order.
    /// A weight that a key leaves out is 0, as they all are at rest.
    pub fn morph_weights(node: usize, keys: impl IntoIterator<Item = (f32, impl AsRef<[f32]>)>) -> Self {
        Self::new(node, Property::Weights, keys)
    }

    /// Holds each key's value until the next.
    #[must_use]
    pub fn stepped(self) -> Self {
        Self { interpolation: Interpolation::Step, ..self }
    }

    fn new(node: usize, property: Property, keys: impl IntoIterator<Item = (f32, impl AsRef<[f32]>)>) -> Self {
        let (times, keys): (Vec<_>, Vec<_>) = keys.into_iter().unzip();
        let width = keys.iter().map(|key| key.as_ref().len()).max().unwrap_or(0);
        let padded = keys.iter().flat_map(|key| key.as_ref().iter().copied().chain(std::iter::repeat(0.0)).take(width));
        Self {
            node,
            property,
            interpolation: Interpolation::Linear,
            times: times.into(),
            values: padded.collect(),
            width,
        }
    }

    /// Whether it can be applied to a rig of so many nodes.
    pub(super) fn check(&self, nodes: usize) -> Result<(), String> {
        if self.node >= nodes {
            Err(format!("there is no node {}", self.node))
        } else if !self.times.iter().chain(&*self.values).all(|number| number.is_finite()) {
            Err("it holds a number that is not finite".to_owned())
        } else if self.times.is_empty() {
            Err("it has no keys".to_owned())
        } else if self.times[0] < 0.0 || !self.times.is_sorted() {
            Err("its times do not rise from 0".to_owned())
        } else {
            Ok(())
        }
    }

    pub(super) fn apply(&self, time: f32, node: &mut Node) {
        let next = self.times.partition_point(|&key| key <= time);
        let (before, after) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[after] - self.times[before];
        let t = if span > 0.0 { (time - self.times[before]) / span } else { 0.0 };
        let at = |value: usize, component: usize| self.values[value * self.width + component];
        let number = |component: usize| match self.interpolation {
            Interpolation::Step => at(before, component),
            Interpolation::Linear => at(before, component) * (1.0 - t) + at(after, component) * t,
            Interpolation::Cubic => {
                let [start, leaving, arriving, end] =
                    [3 * before + 1, 3 * before + 2, 3 * after, 3 * after + 1].map(|value| at(value, component));
                start
                    + (end - start) * t * t * (3.0 - 2.0 * t)
                    + span * t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t)
            }
        };
        let rotation = |numbers| Vec4::from_array(numbers).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        match self.property {
            Property::Translation => node.translation = Vec3::from_array(std::array::from_fn(number)),
            Property::Scale => node.scale = Vec3::from_array(std::array::from_fn(number)),
            Property::Weights => node.weights = (0..self.width).map(number).collect(),
            Property::Rotation if self.interpolation == Interpolation::Linear => {
                let [from, to] =
                    [before, after].map(|key| rotation(std::array::from_fn(|component| at(key, component))));
                node.rotation = from.slerp(to, t).normalize();
            }
            Property::Rotation => node.rotation = rotation(std::array::from_fn(number)),
        }
    }
}
