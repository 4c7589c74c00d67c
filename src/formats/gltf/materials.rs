//! glTF's materials and textures.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine2, Vec3, Vec4};
use gltf_json::material::AlphaMode;
use gltf_json::texture::{Info, MagFilter, WrappingMode};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Image, Index};

use super::document::{Document, read_uri};
use super::pbr::{self, Description};
use crate::formats::io::files::Files;
use crate::level::keys::printable;
use crate::scene::{Color, Filter, Material, MaterialMap, Picture, Texture, Wrap};

#[derive(Clone, Default)]
pub(super) struct Surface {
    pub material: Material,
    /// The `TEXCOORD` sets that its textures use: at most two, which become the mesh's first and second.
    pub uv_sets: Vec<u32>,
    pub is_single_sided: bool,
}

#[derive(Clone)]
struct Decoded {
    picture: Picture,
    has_solid_parts: bool,
}

/// Reads each material and picture once, when it is first used.
pub(super) struct Materials {
    surfaces: HashMap<usize, Surface>,
    images: HashMap<String, Result<Decoded, String>>,
    /// Once one material needs the BSDF, the frame pays for it, and the rest look the better for matching.
    is_pbr: bool,
}

impl Materials {
    pub fn new(document: &Document<'_>) -> Self {
        let used = document.root.meshes.iter().flat_map(|mesh| &mesh.primitives).filter_map(|one| one.material);
        let used: BTreeSet<_> = used.map(|index| index.value()).collect();
        let is_pbr = !used.into_iter().filter_map(|index| document.root.materials.get(index)).all(pbr::is_plain);
        Self { surfaces: HashMap::new(), images: HashMap::new(), is_pbr }
    }

    /// One that is not there is plain.
    pub fn get(&mut self, document: &Document<'_>, index: Index<gltf_json::Material>, files: &mut Files) -> Surface {
        if !self.surfaces.contains_key(&index.value()) {
            let surface = document.get("materials", index).map(|json| {
                let name = format!("materials[{index}]");
                MaterialReader { materials: self, document, files, name, uv_sets: Vec::new() }.read(json)
            });
            let surface = surface.map_err(|cause| document.leave_out(files, "a primitive's material", cause));
            self.surfaces.insert(index.value(), surface.unwrap_or_default());
        }
        self.surfaces[&index.value()].clone()
    }

    fn image(&mut self, document: &Document<'_>, index: Index<Image>, files: &mut Files) -> Result<Decoded, String> {
        let image = document.root.get(index).ok_or("it has no PNG, JPEG, WebP or KTX2 source")?;
        let decode = || {
            let file = image.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
            let name = file.or(image.name.as_deref()).map_or_else(|| format!("image {index}"), str::to_owned);
            let picture = read_picture(document, index, image, files)?.named(name);
            Ok(Decoded { has_solid_parts: picture.pixels().iter().any(|pixel| pixel[3] > 250), picture })
        };
        // Several images may name the same bytes. A data URI is too long for a key, and is paid for each time.
        let name = match (image.buffer_view, &image.uri) {
            (Some(view), _) => format!("view {view}"),
            (None, Some(uri)) if !uri.starts_with("data:") => format!("file {uri}"),
            _ => format!("image {index}"),
        };
        self.images.entry(name).or_insert_with(decode).clone()
    }

    /// With whether its picture has solid parts. One that is at fault is left out.
    fn texture(&mut self, document: &Document<'_>, info: &Info, files: &mut Files) -> Option<(Texture, bool)> {
        let part = format!("textures[{}]", info.index);
        let json =
            document.get("textures", info.index).map_err(|cause| document.leave_out(files, &part, cause)).ok()?;
        let source_in = |name: &str| json.extensions.as_ref()?.others.get(name)?.get("source")?.as_u64();
        // A plain source beside a KTX2 one is the better picture.
        let ktx2 = source_in("KHR_texture_basisu").filter(|_| document.root.get(json.source).is_none());
        let source = source_in("EXT_texture_webp").or(ktx2).map_or(json.source, |index| Index::new(index as u32));
        let image = self.image(document, source, files);
        let Decoded { picture, has_solid_parts } =
            image.map_err(|cause| document.leave_out(files, &part, cause)).ok()?;
        let mut texture = Texture::new(picture);

        let sampler = json.sampler.map(|sampler| document.get("samplers", sampler)).transpose();
        if let Ok(Some(sampler)) =
            sampler.map_err(|cause| document.leave_out(files, format_args!("{part}.sampler"), cause))
        {
            let filter =
                if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) { Filter::Nearest } else { Filter::Linear };
            texture = texture.with_filter(filter).with_wrap(wrap(sampler.wrap_s), wrap(sampler.wrap_t));
        }
        if let Some(transform) = transform_of(info) {
            // glTF's angle is anticlockwise as seen, where v runs downward.
            let (scale, angle, offset) = (transform.scale.0.into(), -transform.rotation.0, transform.offset.0.into());
            texture = texture.with_transform(Affine2::from_scale_angle_translation(scale, angle, offset));
        }
        Some((texture, has_solid_parts))
    }
}

struct MaterialReader<'a> {
    materials: &'a mut Materials,
    document: &'a Document<'a>,
    files: &'a mut Files,
    /// Its place in the file.
    name: String,
    uv_sets: Vec<u32>,
}

impl MaterialReader<'_> {
    fn read(mut self, json: &gltf_json::Material) -> Surface {
        let extensions = json.extensions.clone().unwrap_or_default();
        let metal = &json.pbr_metallic_roughness;
        let (color, base, roughness) = match &extensions.pbr_specular_glossiness {
            Some(old) => (old.diffuse_factor.0, &old.diffuse_texture, 1.0 - old.glossiness_factor.0),
            None => (metal.base_color_factor.0, &metal.base_color_texture, metal.roughness_factor.0),
        };
        let color = Vec4::from(color);
        let name = json.name.as_ref().unwrap_or(&self.name);
        let mut material = Material::new(Color(color.truncate())).with_highlight(0.04, roughness).named(name);

        // The colour's texture is read first, so that it has the first set, which the alpha test takes.
        let (texture, has_solid_parts) = base.as_ref().and_then(|info| self.texture(info)).unzip();
        material = match json.alpha_mode {
            Valid(AlphaMode::Mask) => {
                material.with_opacity(color.w).with_cutout(json.alpha_cutoff.unwrap_or_default().0)
            }
            Valid(AlphaMode::Blend) => {
                material.with_opacity(color.w).blended(solid_from(has_solid_parts == Some(true), color.w))
            }
            _ => material,
        };
        if let Some(texture) = texture {
            material = material.with_texture(texture);
        }
        let strength = extensions.emissive_strength.map_or(1.0, |strength| strength.emissive_strength.0);
        let emission = Color(Vec3::from(json.emissive_factor.0) * strength);
        match json.emissive_texture.as_ref().filter(|_| emission != Color::BLACK).map(|info| self.texture(info)) {
            Some(Some((texture, _))) => material = material.with_emission(emission).with_emission_texture(texture),
            Some(None) => {}
            None => material = material.with_emission(emission),
        }

        material = if extensions.unlit.is_some() { material.unlit() } else { self.with_pbr(material, json) };
        // A ray has to meet the far side of a volume.
        let is_solid = material.0.pbr.as_ref().is_some_and(|pbr| pbr.is_solid());
        Surface { material, uv_sets: self.uv_sets, is_single_sided: !json.double_sided && !is_solid }
    }

    fn with_pbr(&mut self, material: Material, json: &gltf_json::Material) -> Material {
        let Description { mut pbr, maps, faults } = pbr::describe(json);
        for (key, cause) in faults {
            self.document.leave_out(self.files, format_args!("{}.{key}", self.name), printable(cause));
        }
        if !self.materials.is_pbr {
            return material;
        }
        for (map, info) in maps {
            match self.texture(&info) {
                Some((texture, _)) => drop(pbr.maps.insert(map, texture)),
                // The factor is 1 wherever there is a map, and few such models are all metal.
                None if map == MaterialMap::MetallicRoughness => pbr.metallic = 0.0,
                None => {}
            }
        }
        material.with_pbr(|own| *own = pbr)
    }

    /// As [`Materials::texture`], on its own set of coordinates.
    fn texture(&mut self, info: &Info) -> Option<(Texture, bool)> {
        let set = transform_of(info).and_then(|transform| transform.tex_coord).unwrap_or(info.tex_coord);
        if self.uv_sets.len() == 2 && !self.uv_sets.contains(&set) {
            let cause = format_args!("TEXCOORD_{set} would be its third set of coordinates, and two is the limit");
            self.document.leave_out(self.files, format_args!("{}: textures[{}]", self.name, info.index), cause);
            return None;
        }
        let (texture, has_solid_parts) = self.materials.texture(self.document, info, self.files)?;
        if !self.uv_sets.contains(&set) {
            self.uv_sets.push(set);
        }
        Some((Texture { uses_second_uvs: set != self.uv_sets[0], ..texture }, has_solid_parts))
    }
}

/// In a picture with solid parts, such as leaves or hair, only the fringe blends.
fn solid_from(has_solid_parts: bool, opacity: f32) -> f32 {
    if opacity > Material::NEARLY_OPAQUE && has_solid_parts { 0.7 } else { Material::NEARLY_OPAQUE }
}

fn transform_of(info: &Info) -> Option<&gltf_json::extensions::texture::TextureTransform> {
    info.extensions.as_ref()?.texture_transform.as_ref()
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn read_picture(
    document: &Document<'_>,
    index: Index<Image>,
    image: &Image,
    files: &mut Files,
) -> Result<Picture, String> {
    match (&image.uri, image.buffer_view) {
        (_, Some(view)) => files.decode_picture(document.view(view)?.0),
        (Some(uri), None) => read_uri(uri, document.path, files).and_then(|bytes| files.decode_picture(&bytes)),
        (None, None) => Err(format!("images[{index}] has neither a uri nor a buffer view")),
    }
}
