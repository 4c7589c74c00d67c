//! Typed arrays in a glTF file's buffers: any component type, interleaved or sparse.

use std::collections::HashMap;

use gltf_json::accessor::ComponentType;
use gltf_json::validation::Checked;
use gltf_json::{Accessor, Index};

use super::document::Document;

/// An accessor, read in place: primitives often use a little each of a large one.
pub(super) struct Elements<'a> {
    pub count: usize,
    /// The components of an element.
    pub width: usize,
    kind: ComponentType,
    is_normalized: bool,
    /// Without it, the elements are zeros.
    dense: Option<Items<'a>>,
    sparse: HashMap<usize, &'a [u8]>,
}

impl Elements<'_> {
    fn components(&self, index: usize) -> impl Iterator<Item = f64> {
        let bytes = self
            .sparse
            .get(&index)
            .copied()
            .or_else(|| self.dense.filter(|_| index < self.count).map(|items| items.get(index)));
        bytes
            .unwrap_or_default()
            .chunks_exact(self.kind.size())
            .map(|bytes| component(bytes, self.kind, self.is_normalized))
    }

    /// The first `N` components of an element. Those that do not exist are 0.
    pub fn floats<const N: usize>(&self, index: usize) -> [f32; N] {
        let mut components = self.components(index);
        std::array::from_fn(|_| components.next().unwrap_or_default() as f32)
    }

    pub fn integer(&self, index: usize) -> usize {
        self.components(index).next().unwrap_or_default() as usize
    }

    /// Every component of every element.
    pub fn all(&self) -> impl Iterator<Item = f32> {
        (0..self.count).flat_map(|index| self.floats::<16>(index).into_iter().take(self.width))
    }
}

impl Document<'_> {
    pub fn elements(&self, index: Index<Accessor>) -> Result<Elements<'_>, String> {
        self.open(self.get("accessors", index)?).map_err(|cause| format!("accessors[{index}]: {cause}"))
    }

    fn open(&self, accessor: &Accessor) -> Result<Elements<'_>, String> {
        let (Checked::Valid(kind), Checked::Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err("its type or componentType is unknown".to_owned());
        };
        let (kind, width, size) = (kind.0, shape.multiplicity(), kind.0.size() * shape.multiplicity());
        let (offset, count) = (accessor.byte_offset.unwrap_or_default().0, accessor.count.0);
        let dense = accessor.buffer_view.map(|view| Items::new(self.view(view)?, offset, count, size)).transpose()?;
        // Without a buffer view it costs the file nothing, however long it claims to be.
        if dense.is_none() && count > self.budget() as u64 {
            return Err(format!("it has {count} elements and no buffer view, and the file is too small for that"));
        }

        let mut replaced = HashMap::new();
        if let Some(sparse) = &accessor.sparse {
            let Checked::Valid(index_kind) = sparse.indices.component_type else {
                return Err("the componentType of its sparse indices is unknown".to_owned());
            };
            let (indices, values, length) = (&sparse.indices, &sparse.values, sparse.count.0);
            let places =
                Items::new(self.view(indices.buffer_view)?, indices.byte_offset.0, length, index_kind.0.size())?;
            let values = Items::new(self.view(values.buffer_view)?, values.byte_offset.0, length, size)?;
            self.spend(length as usize)?;
            for item in 0..length as usize {
                let place = component(places.get(item), index_kind.0, false) as usize;
                if place as u64 >= count {
                    return Err(format!("sparse index {place} is past its {count} elements"));
                }
                replaced.insert(place, values.get(item));
            }
        }
        Ok(Elements { count: count as usize, width, kind, is_normalized: accessor.normalized, dense, sparse: replaced })
    }
}

/// Items of one size in a buffer view.
#[derive(Clone, Copy)]
struct Items<'a> {
    bytes: &'a [u8],
    stride: usize,
    size: usize,
}

impl<'a> Items<'a> {
    /// All `count` have to lie in the view.
    fn new((view, stride): (&'a [u8], Option<usize>), offset: u64, count: u64, size: usize) -> Result<Self, String> {
        let stride = stride.unwrap_or(size);
        let needed = u128::from(offset) + u128::from(count.saturating_sub(1)) * stride as u128 + size as u128;
        if count > 0 && needed > view.len() as u128 {
            return Err(format!("its {count} elements need {needed} bytes, and its buffer view has {}", view.len()));
        }
        Ok(Self { bytes: view.get(offset as usize..).unwrap_or_default(), stride, size })
    }

    fn get(self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..][..self.size]
    }
}

fn component(bytes: &[u8], kind: ComponentType, is_normalized: bool) -> f64 {
    let (value, greatest) = match kind {
        ComponentType::I8 => (f64::from(bytes[0].cast_signed()), f64::from(i8::MAX)),
        ComponentType::U8 => (f64::from(bytes[0]), f64::from(u8::MAX)),
        ComponentType::I16 => (f64::from(bytemuck::pod_read_unaligned::<i16>(bytes)), f64::from(i16::MAX)),
        ComponentType::U16 => (f64::from(bytemuck::pod_read_unaligned::<u16>(bytes)), f64::from(u16::MAX)),
        ComponentType::U32 => (f64::from(bytemuck::pod_read_unaligned::<u32>(bytes)), f64::from(u32::MAX)),
        ComponentType::F32 => return f64::from(bytemuck::pod_read_unaligned::<f32>(bytes)),
    };
    if is_normalized { (value / greatest).max(-1.0) } else { value }
}
