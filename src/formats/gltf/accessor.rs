//! Typed arrays in a glTF file's buffers: any component type, interleaved or sparse.

use gltf_json::accessor::ComponentType;
use gltf_json::validation::Checked;
use gltf_json::{Accessor, Index};

use super::document::Document;

/// An accessor without a buffer view costs the file nothing, however long it claims to be.
const LONGEST_OF_ZEROS: u64 = 1 << 22;

impl Document<'_> {
    /// The first `N` components of each element. Those that an element lacks are 0.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>, String> {
        self.elements(index, |number| number as f32)
    }

    pub fn integers(&self, index: Index<Accessor>) -> Result<Vec<u32>, String> {
        Ok(self.elements::<u32, 1>(index, |number| number as u32)?.into_flattened())
    }

    fn elements<T: Copy + Default, const N: usize>(
        &self,
        index: Index<Accessor>,
        convert: fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, String> {
        self.read(self.get("accessors", index)?, convert).map_err(|cause| format!("accessors[{index}]: {cause}"))
    }

    fn read<T: Copy + Default, const N: usize>(
        &self,
        accessor: &Accessor,
        convert: fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, String> {
        let (Checked::Valid(kind), Checked::Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err("its type or componentType is unknown".to_owned());
        };
        let (kind, size) = (kind.0, kind.0.size() * shape.multiplicity());
        let element = |bytes: &[u8]| {
            let mut components =
                bytes.chunks_exact(kind.size()).map(|bytes| convert(component(bytes, kind, accessor.normalized)));
            std::array::from_fn(|_| components.next().unwrap_or_default())
        };

        let (offset, count) = (accessor.byte_offset.unwrap_or_default().0, accessor.count.0);
        let mut elements: Vec<[T; N]> = match accessor.buffer_view {
            Some(view) => items(self.view(view)?, offset, count, size)?.map(element).collect(),
            None if count <= LONGEST_OF_ZEROS => vec![[T::default(); N]; count as usize],
            None => return Err(format!("it has no buffer view, and more than {LONGEST_OF_ZEROS} elements")),
        };
        if let Some(sparse) = &accessor.sparse {
            let Checked::Valid(index_kind) = sparse.indices.component_type else {
                return Err("the componentType of its sparse indices is unknown".to_owned());
            };
            let places = items(
                self.view(sparse.indices.buffer_view)?,
                sparse.indices.byte_offset.0,
                sparse.count.0,
                index_kind.0.size(),
            )?;
            let values =
                items(self.view(sparse.values.buffer_view)?, sparse.values.byte_offset.0, sparse.count.0, size)?;
            for (place, value) in places.zip(values) {
                let place = component(place, index_kind.0, false) as usize;
                *elements
                    .get_mut(place)
                    .ok_or_else(|| format!("sparse index {place} is past its {count} elements"))? = element(value);
            }
        }
        Ok(elements)
    }
}

/// The bytes of each of `count` items of `size` bytes, if they all lie in the view.
fn items(
    (view, stride): (&[u8], Option<usize>),
    offset: u64,
    count: u64,
    size: usize,
) -> Result<impl Iterator<Item = &[u8]>, String> {
    let stride = stride.unwrap_or(size);
    let needed = u128::from(offset) + u128::from(count.saturating_sub(1)) * stride as u128 + size as u128;
    if count > 0 && needed > view.len() as u128 {
        return Err(format!("its {count} elements need {needed} bytes, and its buffer view has {}", view.len()));
    }
    Ok((0..count as usize).map(move |item| &view[offset as usize + item * stride..][..size]))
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
