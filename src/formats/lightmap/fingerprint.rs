//! A hash of all that a bake goes by, so that a stale one is noticed. It is the same in every run.
//!
//! Each struct is taken apart with all its fields named, so a new field does not compile until it is considered here.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Affine3A, Vec2, Vec3};
use xxhash_rust::xxh3::Xxh3;

use crate::scene::{
    Camera, Color, Cone, Deformation, Environment, FaceLayout, HdrPicture, Light, Material, MaterialData, Mesh,
    MeshData, Object, Pbr, Picture, Scene, Shader, ShaderValue, Shape, Sky, SoftBoxes, Source, Texture, Vertices,
    Vista,
};

pub(super) fn of(scene: &Scene) -> u128 {
    let mut hasher = Hasher::default();
    hasher.add(&scene.environment);
    for object in scene.scenery().flat_map(|group| group.0.objects.iter().chain(&group.0.apart)) {
        hasher.add(object);
    }
    hasher.add(&Vec::from_iter(scene.steady_lights()));
    hasher.state.digest128()
}

#[derive(Default)]
struct Hasher {
    state: Xxh3,
    /// The hashes of the shared values so far, by address. A picture may be on thousands of objects.
    shared: HashMap<usize, u128>,
}

impl Hasher {
    fn add(&mut self, value: &(impl Hashed + ?Sized)) -> &mut Self {
        value.feed(self);
        self
    }

    /// The result is the same whether two equal values are shared or not.
    fn add_shared<T>(&mut self, value: &Arc<T>, feed: impl FnOnce(&mut Self) -> &mut Self) {
        let address = Arc::as_ptr(value).addr();
        if !self.shared.contains_key(&address) {
            let outer = std::mem::take(&mut self.state);
            feed(self);
            let hash = std::mem::replace(&mut self.state, outer).digest128();
            self.shared.insert(address, hash);
        }
        self.state.update(&self.shared[&address].to_le_bytes());
    }

    /// For long lists of plain numbers.
    fn add_plain<T: bytemuck::Pod>(&mut self, values: &[T]) -> &mut Self {
        self.add(&(values.len() as u64)).state.update(bytemuck::cast_slice(values));
        self
    }
}

trait Hashed {
    fn feed(&self, hasher: &mut Hasher);
}

macro_rules! hashed_as {
    ($($type:ty => |$value:ident| $bytes:expr;)*) => {$(
        impl Hashed for $type {
            fn feed(&self, hasher: &mut Hasher) {
                let $value = self;
                hasher.state.update($bytes.as_ref());
            }
        }
    )*};
}

hashed_as! {
    bool => |flag| [u8::from(*flag)];
    u8 => |byte| [*byte];
    u32 => |number| number.to_le_bytes();
    u64 => |number| number.to_le_bytes();
    f32 => |number| number.to_le_bytes();
    str => |word| [word.as_bytes(), &[0]].concat();
    Vec2 => |vector| vector.to_array().map(f32::to_le_bytes).as_flattened();
    Vec3 => |vector| vector.to_array().map(f32::to_le_bytes).as_flattened();
    Color => |color| color.to_linear().map(f32::to_le_bytes).as_flattened();
    Affine2 => |matrix| matrix.to_cols_array().map(f32::to_le_bytes).as_flattened();
    Affine3A => |matrix| matrix.to_cols_array().map(f32::to_le_bytes).as_flattened();
}

impl<T: Hashed> Hashed for Option<T> {
    fn feed(&self, hasher: &mut Hasher) {
        self.as_slice().feed(hasher);
    }
}

impl<T: Hashed> Hashed for Vec<T> {
    fn feed(&self, hasher: &mut Hasher) {
        self.as_slice().feed(hasher);
    }
}

impl<T: Hashed> Hashed for [T] {
    fn feed(&self, hasher: &mut Hasher) {
        hasher.add(&(self.len() as u64));
        self.iter().for_each(|item| item.feed(hasher));
    }
}

impl Hashed for Environment {
    fn feed(&self, hasher: &mut Hasher) {
        // The rest is applied as a frame is drawn.
        let Self {
            sky,
            soft_boxes,
            texel_size,
            stars: _,
            ambient_above: _,
            ambient_below: _,
            fog: _,
            exposure: _,
            lighting: _,
            lightmap: _,
            has_console_ramp: _,
            sky_opacity: _,
            backdrop: _,
        } = self;
        match (sky, soft_boxes) {
            (Sky::Panorama { picture, intensity, rotation }, _) => {
                hasher.add("panorama").add(picture).add(intensity).add(rotation)
            }
            (_, Some(SoftBoxes { right, intensity })) => hasher.add("studio").add(right).add(intensity),
            (Sky::Gradient { zenith, horizon, ground }, _) => {
                hasher.add("gradient").add(zenith).add(horizon).add(ground)
            }
            (Sky::Pictures(faces), _) => hasher.add("faces").add(&faces[..]),
        };
        hasher.add(texel_size);
    }
}

impl Hashed for Light {
    fn feed(&self, hasher: &mut Hasher) {
        let Self { source, power, range, radius, size, cone, casts_shadows, limit, tint: _ } = self;
        match source {
            Source::Point { position } => hasher.add("point").add(position),
            Source::Sun { toward } => hasher.add("sun").add(toward),
        };
        hasher.add(power).add(range).add(radius).add(size).add(cone).add(casts_shadows).add(limit);
    }
}

impl Hashed for Cone {
    fn feed(&self, hasher: &mut Hasher) {
        let Self { axis, inner, outer } = self;
        hasher.add(axis).add(inner).add(outer);
    }
}

impl Hashed for Object {
    fn feed(&self, hasher: &mut Hasher) {
        // An id is a place in the level's text, which a comment moves.
        let Self {
            shape,
            transform,
            material,
            casts_shadows,
            is_visible,
            vista,
            face_layouts,
            deformation,
            // Cloth and fluid are not baked.
            simulation: _,
            is_solid: _,
            id: _,
            binding: _,
            filling: _,
        } = self;
        match shape {
            Shape::Box => hasher.add("box"),
            Shape::Frustum { top } => hasher.add("frustum").add(top),
            Shape::Sphere => hasher.add("sphere"),
            Shape::Disc => hasher.add("disc"),
            Shape::Mesh(mesh) => hasher.add("mesh").add(mesh),
        };
        hasher.add(transform).add(material).add(casts_shadows).add(is_visible).add(vista);
        for FaceLayout { swaps, flips } in face_layouts {
            hasher.add(swaps).add(&flips[..]);
        }
        if let Some(Deformation { joints, weights }) = deformation.as_deref() {
            hasher.add(joints).add(weights);
        }
    }
}

impl Hashed for Vista {
    fn feed(&self, hasher: &mut Hasher) {
        match self {
            Self::Mirror => hasher.add("mirror"),
            Self::Portal(exit) => hasher.add("portal").add(exit),
            Self::Screen(Camera { eye, look_at, fov, roll, orthographic }) => {
                hasher.add("screen").add(eye).add(look_at).add(fov).add(roll).add(orthographic)
            }
            Self::Miniature(eye) => hasher.add("miniature").add(eye),
            Self::Sky => hasher.add("sky"),
        };
    }
}

impl Hashed for Mesh {
    fn feed(&self, hasher: &mut Hasher) {
        // The bounds follow from the vertices, what is deformed is not baked, and only patches and lathes are thin.
        let MeshData {
            vertices,
            triangles,
            material_runs,
            materials,
            radii,
            is_single_sided,
            is_thin: _,
            bounds: _,
            rigging: _,
            lines: _,
        } = &*self.0;
        let Vertices { positions, normals, uvs, second_uvs, colors } = vertices;
        hasher.add_shared(&self.0, |hasher| {
            hasher.add_plain(positions).add_plain(normals).add_plain(uvs).add_plain(second_uvs).add_plain(colors);
            let runs: Vec<_> = material_runs.iter().map(|&run| <[u32; 2]>::from(run)).collect();
            hasher.add_plain(triangles).add_plain(&runs).add(materials).add_plain(radii).add(is_single_sided)
        });
    }
}

impl Hashed for Material {
    fn feed(&self, hasher: &mut Hasher) {
        let MaterialData {
            name: _,
            color,
            texture,
            tile_size,
            emission,
            emission_texture,
            highlight,
            roughness,
            unlit,
            relief,
            shader,
            cutout,
            opacity,
            blends,
            pbr,
        } = &*self.0;
        hasher.add_shared(&self.0, |hasher| {
            hasher.add(color).add(texture).add(tile_size).add(emission).add(emission_texture).add(highlight);
            hasher.add(roughness).add(unlit).add(relief).add(shader).add(cutout).add(opacity).add(blends).add(pbr)
        });
    }
}

impl Hashed for Pbr {
    fn feed(&self, hasher: &mut Hasher) {
        let Self {
            metallic,
            ior,
            specular,
            specular_color,
            transmission,
            is_thin,
            attenuation_color,
            attenuation_distance,
            clearcoat,
            clearcoat_roughness,
            sheen,
            sheen_roughness,
            normal_scale,
            occlusion_strength,
            maps,
            has_ripples: _,
        } = self;
        hasher.add(metallic).add(ior).add(specular).add(specular_color).add(transmission).add(is_thin);
        hasher.add(attenuation_color).add(attenuation_distance).add(clearcoat).add(clearcoat_roughness);
        hasher.add(sheen).add(sheen_roughness).add(normal_scale).add(occlusion_strength);
        for (&map, texture) in maps {
            hasher.add(&(map as u8)).add(texture);
        }
    }
}

impl Hashed for Shader {
    fn feed(&self, hasher: &mut Hasher) {
        let Self { code, values } = self;
        hasher.add(&code.hash);
        for value in values {
            match value {
                ShaderValue::Number(number) => hasher.add(number),
                ShaderValue::Integer(integer) => hasher.add(&integer.cast_unsigned()),
                ShaderValue::Bool(flag) => hasher.add(flag),
                ShaderValue::Color(color) => hasher.add(color),
                ShaderValue::Vector(vector) => hasher.add(vector),
                ShaderValue::Texture(texture) => hasher.add(texture),
            };
        }
    }
}

impl Hashed for Texture {
    fn feed(&self, hasher: &mut Hasher) {
        let Self { picture, filter, wrap, picture_from_surface, uses_second_uvs } = self;
        hasher.add(picture).add(&[*filter as u8, wrap[0] as u8, wrap[1] as u8][..]);
        hasher.add(picture_from_surface).add(uses_second_uvs);
    }
}

impl Hashed for Picture {
    fn feed(&self, hasher: &mut Hasher) {
        hasher.add_shared(&self.0, |hasher| hasher.add(&self.width()).add_plain(self.pixels()));
    }
}

impl Hashed for HdrPicture {
    fn feed(&self, hasher: &mut Hasher) {
        hasher.add(&self.width()).add_plain(self.pixels());
    }
}
