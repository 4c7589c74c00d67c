//! Draco and meshopt. What they hold is decoded to new buffers, so that the rest of the reader sees a plain file.

use std::collections::{BTreeMap, HashMap};

use draco_core::decode_limits::DecodeLimits;
use draco_core::draco_types::DataType;
use draco_core::{DecoderBuffer, MeshDecoder};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Stride, View};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Accessor, Buffer, Index};
use meshoptimizer_rs::{Workspace, codec};
use serde::Deserialize;

use super::document::{DRACO, Document, MESHOPT};
use crate::formats::io::files::LARGEST_FILE;
use crate::formats::io::panics::catch_quietly;
use crate::level::keys::quoted;

/// A file may decode to the first of these in bytes, and the second for each byte of its buffers.
const ALLOWANCE: [usize; 2] = [64 << 20, 1000];

pub(super) fn decompress(document: &mut Document<'_>) -> Result<(), String> {
    let room = (ALLOWANCE[0] + ALLOWANCE[1].saturating_mul(document.buffer_length())).min(LARGEST_FILE as usize);
    let mut decoder = Decoder { document, room, done: HashMap::new() };
    for index in 0..decoder.document.root.buffer_views.len() {
        decoder.decode_view(index).map_err(|cause| format!("bufferViews[{index}]: {cause}"))?;
    }
    for mesh in 0..decoder.document.root.meshes.len() {
        let mut primitives = std::mem::take(&mut decoder.document.root.meshes[mesh].primitives);
        for (place, primitive) in primitives.iter_mut().enumerate() {
            decoder
                .decode_primitive(primitive)
                .map_err(|cause| format!("meshes[{mesh}].primitives[{place}]: {cause}"))?;
        }
        decoder.document.root.meshes[mesh].primitives = primitives;
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshoptView {
    buffer: Index<Buffer>,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DracoPrimitive {
    buffer_view: Index<View>,
    /// The id of each in the Draco data.
    attributes: Attributes<u32>,
}

type Attributes<T> = BTreeMap<Checked<Semantic>, T>;

struct Decoder<'a, 'b> {
    document: &'a mut Document<'b>,
    /// The bytes that may still be decoded.
    room: usize,
    /// The indices and the attributes of each Draco primitive, by its extension's JSON. Meshes may share one.
    done: HashMap<String, (Index<Accessor>, Attributes<Index<Accessor>>)>,
}

impl Decoder<'_, '_> {
    fn take_room(&mut self, bytes: usize) -> Result<(), String> {
        let limit =
            || format!("it decodes to over the limit of 2 GiB, or of {} bytes for each of the file's", ALLOWANCE[1]);
        self.room = self.room.checked_sub(bytes).ok_or_else(limit)?;
        Ok(())
    }

    fn decode_view(&mut self, index: usize) -> Result<(), String> {
        let extensions = self.document.root.buffer_views[index].extensions.as_ref();
        let Some(json) = extensions.and_then(|all| MESHOPT.iter().find_map(|name| all.others.get(*name))) else {
            return Ok(());
        };
        let view = MeshoptView::deserialize(json).map_err(|error| format!("its meshopt extension: {error}"))?;
        self.take_room(view.count.saturating_mul(view.byte_stride))?;
        let source =
            self.document.buffer(view.buffer)?.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        let source = source.ok_or("its meshopt data runs past its buffer")?;
        let bytes = catch_quietly(|| view.decode(source)).ok_or("its meshopt data is damaged")??;
        let (length, buffer) = (bytes.len(), self.document.add_buffer(bytes));
        let view = &mut self.document.root.buffer_views[index];
        (view.buffer, view.byte_offset, view.byte_length) = (buffer, None, length.into());
        Ok(())
    }

    fn decode_primitive(&mut self, primitive: &mut Primitive) -> Result<(), String> {
        let Some(json) = primitive.extensions.as_ref().and_then(|all| all.others.get(DRACO)) else { return Ok(()) };
        let key = json.to_string();
        if !self.done.contains_key(&key) {
            // gltf-json borrows the attributes' names from text.
            let draco = serde_json::from_str(&key).map_err(|error| format!("its Draco extension: {error}"))?;
            let decoded = self.decode_draco(&draco, &primitive.attributes)?;
            self.done.insert(key.clone(), decoded);
        }
        let (indices, attributes) = self.done[&key].clone();
        primitive.attributes.extend(attributes);
        if primitive.mode != Valid(Mode::Points) {
            (primitive.indices, primitive.mode) = (Some(indices), Valid(Mode::Triangles));
        }
        Ok(())
    }

    fn decode_draco(
        &mut self,
        draco: &DracoPrimitive,
        declared: &Attributes<Index<Accessor>>,
    ) -> Result<(Index<Accessor>, Attributes<Index<Accessor>>), String> {
        let (source, most) = (self.document.view(draco.buffer_view)?.0, self.room as u64);
        let limits =
            DecodeLimits::default().with_max_decoded_bytes(most).with_max_faces(most / 12).with_max_points(most / 12);
        let decode = || {
            let mut mesh = draco_core::Mesh::new();
            MeshDecoder::new().decode(&mut DecoderBuffer::new(source).with_limits(limits), &mut mesh).map(|()| mesh)
        };
        let mesh = catch_quietly(decode).ok_or("its Draco data is damaged")?;
        let mesh = mesh.map_err(|error| format!("its Draco data is damaged, or too large: {error}"))?;

        self.take_room(12 * mesh.num_faces())?;
        let corners = mesh.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes());
        let indices = self.add_accessor(corners.collect(), ComponentType::U32, Type::Scalar);
        let mut attributes = Attributes::new();
        for (semantic, &id) in &draco.attributes {
            let Some(accessor) = declared.get(semantic).filter(|_| *semantic != Checked::Invalid) else { continue };
            let accessor = self.document.get("accessors", *accessor)?;
            let attribute =
                mesh.attribute_by_unique_id(id).ok_or_else(|| format!("its Draco data has no attribute {id}"))?;
            let Valid(shape) = accessor.type_ else { return Err("an accessor's type is unknown".to_owned()) };
            let greatest = match attribute.data_type() {
                _ if !accessor.normalized => 1.0,
                DataType::Int8 => i8::MAX.into(),
                DataType::Uint8 => u8::MAX.into(),
                DataType::Int16 => i16::MAX.into(),
                DataType::Uint16 => u16::MAX.into(),
                _ => 1.0_f32,
            };
            self.take_room(mesh.num_points().saturating_mul(4 * shape.multiplicity()))?;
            let values = attribute.read_f32s(mesh.num_points(), shape.multiplicity());
            let bytes = values.iter().flat_map(|value| (value / greatest).to_le_bytes()).collect();
            attributes.insert(semantic.clone(), self.add_accessor(bytes, ComponentType::F32, shape));
        }
        Ok((indices, attributes))
    }

    fn add_accessor(&mut self, bytes: Vec<u8>, kind: ComponentType, shape: Type) -> Index<Accessor> {
        let (length, size) = (bytes.len(), kind.size() * shape.multiplicity());
        let (buffer, (byte_offset, name, target, extensions, extras)) =
            (self.document.add_buffer(bytes), Default::default());
        let (byte_length, byte_stride) = (length.into(), Some(Stride(size)));
        let view = self.document.root.push(View {
            buffer,
            byte_length,
            byte_offset,
            byte_stride,
            name,
            target,
            extensions,
            extras,
        });
        let (byte_offset, name, min, max, sparse, extensions, extras) = Default::default();
        self.document.root.push(Accessor {
            buffer_view: Some(view),
            count: (length / size).into(),
            component_type: Valid(GenericComponentType(kind)),
            type_: Valid(shape),
            normalized: false,
            byte_offset,
            name,
            min,
            max,
            sparse,
            extensions,
            extras,
        })
    }
}

impl MeshoptView {
    fn decode(&self, source: &[u8]) -> Result<Vec<u8>, String> {
        let (count, stride, work) = (self.count, self.byte_stride, &mut Workspace::default());
        let damaged = |error| format!("its meshopt data is damaged: {error}");
        let decode = match self.mode.as_str() {
            "ATTRIBUTES" => codec::decode_vertex_buffer,
            "TRIANGLES" => codec::decode_index_buffer,
            "INDICES" => codec::decode_index_sequence,
            other => return Err(format!("its meshopt mode {} is unknown", quoted(other))),
        };
        let mut bytes = decode(count, stride, source, work).map_err(damaged)?;
        let filter = match self.filter.as_deref() {
            None | Some("NONE") => return Ok(bytes),
            Some("OCTAHEDRAL") => codec::decode_filter_oct,
            Some("QUATERNION") => codec::decode_filter_quat,
            Some("EXPONENTIAL") => codec::decode_filter_exp,
            Some("COLOR") => codec::decode_filter_color,
            Some(other) => return Err(format!("its meshopt filter {} is unknown", quoted(other))),
        };
        filter(&mut bytes, count, stride, work).map_err(damaged)?;
        Ok(bytes)
    }
}
