//! What is in the scene buffer for the assets of one kind.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use super::scene_buffer::SceneBuffer;
use crate::render::device::{Gpu, RenderError};
use crate::render::shader::records::Texel;

/// Values are found by their address in memory.
pub(super) struct Cache<T, Stored>(HashMap<usize, Entry<T, Stored>>);

struct Entry<T, Stored> {
    /// Also keeps another value from getting the same address.
    value: Weak<T>,
    texels: Vec<Range<u32>>,
    stored: Stored,
}

impl<T, Stored: Clone> Cache<T, Stored> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    pub fn holds(&self, value: &Arc<T>) -> bool {
        self.0.contains_key(&Arc::as_ptr(value).addr())
    }

    pub fn get(&self, value: &Arc<T>) -> Option<Stored> {
        self.0.get(&Arc::as_ptr(value).addr()).map(|entry| entry.stored.clone())
    }

    pub fn insert(&mut self, value: &Arc<T>, texels: impl IntoIterator<Item = Range<u32>>, stored: Stored) -> Stored {
        let texels = texels.into_iter().collect();
        self.0
            .insert(Arc::as_ptr(value).addr(), Entry { value: Arc::downgrade(value), texels, stored: stored.clone() });
        stored
    }

    /// The values that still have an owner.
    pub fn values(&self) -> impl Iterator<Item = Arc<T>> {
        self.0.values().filter_map(|entry| entry.value.upgrade())
    }

    pub fn clear(&mut self, scene_buffer: &mut SceneBuffer) {
        self.0.drain().flat_map(|(_, entry)| entry.texels).for_each(|range| scene_buffer.free(range));
    }

    pub fn evict_dropped(&mut self, scene_buffer: &mut SceneBuffer) {
        let dropped = self.0.extract_if(|_, entry| entry.value.strong_count() == 0);
        dropped.flat_map(|(_, entry)| entry.texels).for_each(|range| scene_buffer.free(range));
    }
}

impl<T> Cache<T, u32> {
    /// Where a value that refers to no other is. If it is new, its `records` are stored.
    pub fn address(
        &mut self,
        gpu: &mut Gpu,
        scene_buffer: &mut SceneBuffer,
        value: &Arc<T>,
        records: impl FnOnce() -> Vec<Texel>,
    ) -> Result<u32, RenderError> {
        if let Some(address) = self.get(value) {
            return Ok(address);
        }
        let records = records();
        let range = scene_buffer.allocate(gpu, records.len())?;
        scene_buffer.write(gpu, range.start, &records);
        Ok(self.insert(value, Some(range.clone()), range.start))
    }
}
