//! The shaders against naga, against the Rust records, and against the rules of their folders.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::constants::{Constants, Value};
use super::files::FILES;
use super::preprocess::preprocess;
use super::{
    CellSampling, CellSource, CellStyle, ClothKernel, Features, FluidKernel, Kernel, Kernels, PaletteKernel, Target,
    Traversal, records,
};
use crate::grid::{Colors, Glyphs};
use crate::scene::{MaterialMap, Show};

/// The features whose `#if`s depend on each other.
const INTERDEPENDENT: Features = Features::CUTOUTS
    .union(Features::BILLBOARDS)
    .union(Features::PICTURES)
    .union(Features::BLENDS)
    .union(Features::VISTAS)
    .union(Features::TRANSLUCENCY)
    .union(Features::CONSOLE);

/// Each combination of those, with none of the rest, all of them, and each alone.
/// The rest guard blocks that stand alone.
fn scene_features() -> impl Iterator<Item = Features> {
    let tested = INTERDEPENDENT;
    let rest = Features::all() - tested;
    let subsets = (0..=tested.bits()).map(Features::from_bits_truncate).filter(move |subset| tested.contains(*subset));
    let possible = subsets.filter(|subset| match subset.contains(Features::TRANSLUCENCY) {
        true => subset.contains(Features::BLENDS | Features::CUTOUTS),
        false => subset.contains(Features::BILLBOARDS) || !subset.contains(Features::BLENDS),
    });
    possible.flat_map(move |subset| rest.iter().chain([Features::empty(), rest]).map(move |others| subset | others))
}

const FAMILIES: [Kernels; 2] = [Kernels::Cpu, Kernels::Gpu];

fn variants(family: Kernels, scenes: impl Iterator<Item = Features>) -> Vec<Kernel> {
    let both = [false, true];
    let mut kernels = vec![
        Kernel::Downsample,
        Kernel::Skin,
        Kernel::Assemble,
        Kernel::Refit,
        Kernel::Filter,
        Kernel::Paint,
        Kernel::Demodulate,
        Kernel::Atrous,
        Kernel::Resample,
        Kernel::RateControl,
        Kernel::Guides,
        Kernel::Backdrop,
        Kernel::Strokes,
    ];
    kernels.extend(both.iter().flat_map(|&flag| {
        [
            Kernel::Develop { has_clear_sky: flag },
            Kernel::Present { is_srgb: flag },
            Kernel::Outline { is_colorless: flag },
            Kernel::Blit { has_pictures: flag, has_formulas: flag, has_atlas: flag },
            Kernel::Fade { is_console: flag },
            Kernel::Ink { is_guided: flag },
        ]
    }));
    kernels.extend(
        both.iter().flat_map(|&over_traced| both.map(|is_zoom_even| Kernel::Compose { over_traced, is_zoom_even })),
    );
    kernels.extend(ClothKernel::ALL.map(Kernel::Cloth));
    kernels.extend(FluidKernel::ALL.map(Kernel::Fluid));
    kernels.extend(PaletteKernel::ALL.map(Kernel::Palette));
    kernels.extend([Show::Depth, Show::Normals, Show::Cost].map(Kernel::Inspect));
    for (features, traversal) in scenes.map(|features| (features, Traversal::new(features, 40, family))) {
        kernels.push(Kernel::Trace(traversal));
        // These are the largest kernels, and take the features that depend on each other only through `Trace`'s files.
        if features.contains(INTERDEPENDENT - Features::CONSOLE) || !features.intersects(INTERDEPENDENT) {
            kernels.extend([Kernel::PathTrace(traversal), Kernel::Gather(traversal)]);
            kernels.push(Kernel::Impostor(traversal.for_impostors()));
            kernels.push(Kernel::Resolving { traversal, averages: features.contains(Features::MESHES) });
        }
        let forward = traversal.for_forward(traversal.for_shadows()).filter(|_| family == Kernels::Cpu);
        kernels.extend(
            forward.map(|traversal| Kernel::Forward { traversal, averages: features.contains(Features::MESHES) }),
        );
        let traversal = traversal.for_shadows();
        kernels.extend([Kernel::Mask(traversal), Kernel::Console(traversal)]);
        kernels.extend(
            both.iter().flat_map(|&batched| both.map(|averages| Kernel::Light { traversal, batched, averages })),
        );
    }
    use Glyphs::*;
    for glyphs in [Ramp, Ascii, Half, Quadrants, Blocks, Sextants, Octants, Braille, Custom] {
        for colors in [Colors::True, Colors::Ansi256, Colors::Ansi16, Colors::None] {
            for sampling in [
                CellSampling::new(glyphs, 1).0,
                CellSampling::new(glyphs, 4).0,
                CellSampling::finest(glyphs),
                CellSampling::CONSOLE,
            ] {
                let is_inked = colors == Colors::None || sampling.glyphs.is_sparse();
                let sources =
                    [CellSource::Scene { has_alpha: glyphs == Blocks }, CellSource::Picture { has_alpha: true }];
                let inks = both.map(|has_lines| CellSource::Ink { has_line_glyphs: has_lines && glyphs == Ascii });
                let styles = sources.into_iter().chain(inks.into_iter().filter(|_| is_inked)).map(|source| CellStyle {
                    sampling,
                    colors,
                    source,
                });
                kernels.extend(styles.flat_map(|style| [Kernel::Fit(style), Kernel::Quantize(style)]));
            }
        }
    }
    let mut seen = HashSet::new();
    kernels.retain(|&kernel| seen.insert(kernel));
    kernels
}

/// A label and the WGSL of each kernel, in both families, with its features on and off.
pub(super) fn stages() -> Vec<(String, String)> {
    let of_family = |(family, flag): (Kernels, bool)| {
        let features = if flag { Features::all() } else { Features::MESHES };
        let target = Target::new(family, flag, false);
        let kernels = variants(family, [features, features - Features::CONSOLE].into_iter());
        // The cell kernels have hundreds of variants, which differ only in constants.
        let is_sampled = |(index, kernel): &(usize, Kernel)| {
            index % 37 == 0 || !matches!(kernel, Kernel::Fit(_) | Kernel::Quantize(_))
        };
        let kernels = kernels.into_iter().enumerate().filter(is_sampled);
        kernels.map(move |(_, kernel)| (format!("{kernel:?} for {target:?}"), kernel.source(target).text))
    };
    let mut seen = HashSet::new();
    let stages = FAMILIES.into_iter().flat_map(|family| [(family, false), (family, true)]).flat_map(of_family);
    stages.filter(|(_, text)| seen.insert(text.clone())).collect()
}

#[test]
fn every_file_is_in_some_stage() {
    let stages = stages();
    for (name, _) in FILES {
        assert!(stages.iter().any(|(_, text)| text.contains(&format!("shaders/{name}.wgsl"))), "{name}");
    }
}

/// The WGSL of a kernel that only a test has. It may import the built-in files.
pub(crate) fn test_kernel(text: &'static str, features: Features, target: Target) -> String {
    let constants = Kernel::Trace(Traversal::new(features, 1, target.kernels)).constants(target);
    preprocess("test", &[FILES, &[("test", text)]].concat(), &constants).unwrap_or_else(|error| panic!("{error}")).text
}

/// Panics with naga's message, whose quoted lines name their files.
fn compile(text: &str) -> (naga::Module, ModuleInfo) {
    let module = naga::front::wgsl::parse_str(text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    (module, info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(text))))
}

fn translate(kernel: Kernel, target: Target) -> Result<(), Box<dyn std::error::Error>> {
    let module = super::prune(compile(&kernel.source(target).text).0);
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module)?;
    assert!(!spv::write_vec(&module, &info, &spv::Options::default(), None)?.is_empty());

    let options = msl::Options { lang_version: (2, 0), ..Default::default() };
    let (_, metal) = msl::write_string(&module, &info, &options, &msl::PipelineOptions::default())?;
    assert!(
        matches!(metal.entry_point_names[..], [Ok(_)] | [Ok(_), Ok(_)]),
        "{kernel:?}: {:?}",
        metal.entry_point_names
    );

    let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), hlsl::PipelineOptions::default());
    let direct3d = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None)?;
    assert!(
        matches!(direct3d.entry_point_names[..], [Ok(_)] | [Ok(_), Ok(_)]),
        "{kernel:?}: {:?}",
        direct3d.entry_point_names
    );
    Ok(())
}

#[test]
fn every_variant_is_valid_and_translates_to_spirv_msl_and_hlsl() {
    let of_family = |family| variants(family, scene_features()).into_iter().map(move |kernel| (kernel, family));
    let kernels: Vec<_> = FAMILIES.into_iter().flat_map(of_family).collect();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for share in kernels.chunks(kernels.len().div_ceil(threads)) {
            scope.spawn(move || {
                for (index, &(kernel, family)) in share.iter().enumerate() {
                    let target = Target::new(family, index % 3 == 0, index % 5 == 0);
                    translate(
                        kernel,
                        Target { has_scene_texture: target.has_scene_texture || index % 7 == 0, ..target },
                    )
                    .unwrap_or_else(|error| panic!("{kernel:?}: {error:?}"));
                }
            });
        }
    });
}

/// A value for every constant that a file may expect, with each bool as given.
fn all_constants(flag: bool, family: Kernels) -> Constants {
    let traversal = Traversal::new(if flag { Features::all() } else { Features::empty() }, 1, family);
    let style = CellStyle {
        sampling: CellSampling::new(Glyphs::Blocks, 1).0,
        colors: Colors::True,
        source: if flag { CellSource::Picture { has_alpha: true } } else { CellSource::Ink { has_line_glyphs: false } },
    };
    let kernels = [
        Kernel::Light { traversal, batched: flag, averages: flag },
        Kernel::Inspect(Show::Depth),
        Kernel::Outline { is_colorless: flag },
        Kernel::Compose { over_traced: flag, is_zoom_even: flag },
        Kernel::Blit { has_pictures: flag, has_formulas: true, has_atlas: flag },
        Kernel::Fit(style),
        Kernel::Ink { is_guided: flag },
        Kernel::Present { is_srgb: flag },
    ];
    kernels.into_iter().flat_map(|kernel| kernel.constants(Target::new(family, flag, false))).collect()
}

/// Each file, with only what it imports and expects, for each family that uses it.
fn each_file_alone(flag: bool) -> Vec<naga::Module> {
    let of_family = |(family, others): (Kernels, &'static [&str])| {
        let source = move |name| {
            let mut constants = all_constants(flag, family);
            for (_, value) in constants.iter_mut().filter(|(constant, _)| *constant == "FORWARD") {
                *value = Value::Bool(name == "trace/packets/forward");
            }
            preprocess(name, FILES, &constants).unwrap_or_else(|error| panic!("{error}"))
        };
        FILES
            .iter()
            .filter(move |(name, _)| !others.iter().any(|folder| name.starts_with(folder)))
            .map(move |(name, _)| compile(&source(name).text).0)
    };
    FAMILIES.into_iter().zip([&["trace/single/", "transport/"][..], &["trace/packets/"]]).flat_map(of_family).collect()
}

#[test]
fn each_file_compiles_given_only_what_it_declares() {
    for flag in [false, true] {
        each_file_alone(flag);
    }
}

/// The arguments of a file's directives of one kind.
fn directives<'a>(text: &'a str, directive: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| line.trim().strip_prefix(directive)).map(str::trim)
}

fn words_of(line: &str) -> impl Iterator<Item = &str> {
    line.split("//").next().unwrap().split(|c: char| !c.is_alphanumeric() && c != '_')
}

#[test]
fn each_file_expects_exactly_the_constants_that_it_uses() {
    let constants = all_constants(true, Kernels::Cpu);
    let is_constant = |word: &&str| constants.iter().any(|(name, _)| name == word);
    for (name, text) in FILES {
        let expected: BTreeSet<_> = directives(text, "#expect").flat_map(words_of).filter(is_constant).collect();
        let code = text.lines().filter(|line| !line.trim().starts_with("#expect"));
        assert_eq!(expected, code.flat_map(words_of).filter(is_constant).collect(), "{name}");
    }
}

#[test]
fn the_console_look_and_the_loop_budget_each_have_one_file() {
    for (constant, owner) in
        [("CONSOLE", "shading/console_look"), ("LOOP_LIMIT", "shared/loop_budget"), ("ROUNDS", "shared/loop_budget")]
    {
        let users = FILES.iter().filter(|(_, text)| text.lines().flat_map(words_of).any(|word| word == constant));
        assert_eq!(users.map(|(name, _)| *name).collect::<Vec<_>>(), [owner], "{constant}");
    }
}

#[test]
fn a_folder_imports_only_from_those_before_it() {
    let folders = [
        "shared",
        "simulate",
        "simulate/cloth",
        "simulate/fluid",
        "simulate/surface",
        "deform",
        "sprites",
        "sky",
        "materials",
        "lightmap",
        "custom",
        "inspection",
        "shading",
        "drawing",
        "trace",
        "trace/packets",
        "trace/single",
        "transport",
        "denoise",
        "post",
        "palette",
        "cells",
    ];
    let rank = |file: &str| folders.iter().position(|folder| *folder == file.rsplit_once('/').unwrap().0).unwrap();
    for (name, text) in FILES {
        for import in directives(text, "#import") {
            assert!(rank(import) <= rank(name), "{name} imports {import}");
        }
    }
}

#[test]
fn the_list_has_every_file_of_the_folder() {
    fn count_files(path: &Path) -> usize {
        if path.is_dir() { path.read_dir().unwrap().map(|entry| count_files(&entry.unwrap().path())).sum() } else { 1 }
    }
    let listed: HashSet<_> = FILES.iter().map(|(name, _)| name).collect();
    assert_eq!(listed.len(), count_files(Path::new("shaders")));
}

#[test]
fn a_wgsl_error_shows_its_file_and_line() {
    let files = [("main", "#import shared/typo\nfn f() {}"), ("shared/typo", "// A comment.\n\nconst A = B;")];
    let text = preprocess("main", &files, &[]).unwrap().text;
    let message = naga::front::wgsl::parse_str(&text).unwrap_err().emit_to_string(&text);
    assert!(message.contains("shaders/shared/typo.wgsl:3"), "{message}");
}

#[test]
fn each_record_has_the_layout_of_its_wgsl_struct() {
    let modules = each_file_alone(true);
    for (name, size, mut fields) in records::layouts() {
        let named = |module: &naga::Module| {
            module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).map(|(_, ty)| ty.clone())
        };
        let (module, ty) = modules
            .iter()
            .find_map(|module| Some((module, named(module)?)))
            .unwrap_or_else(|| panic!("no {name} in WGSL"));
        let naga::TypeInner::Struct { members, span } = &ty.inner else { panic!("{name} is not a struct") };
        let size_of = |ty: naga::Handle<naga::Type>| module.types[ty].inner.size(module.to_ctx()) as usize;
        let theirs: Vec<_> = members
            .iter()
            .map(|member| (member.name.as_deref().unwrap(), member.offset as usize, size_of(member.ty)))
            .collect();

        // Padding may round a record up to whole texels, or to a cache line.
        let is_padded = fields.pop_if(|field| field.0 == "padding").is_some();
        assert_eq!(fields, theirs, "{name}");
        let unit = if name == "WideNode" { 128 } else { 16 };
        assert_eq!(size, (*span as usize).next_multiple_of(if is_padded { unit } else { 1 }), "{name}");
    }
}

#[test]
fn constants_have_the_same_values_in_wgsl() {
    use records::{Cell, Instance, Light, Material, SpritePrimitive, Texture, View, Vista, texels};
    let role = records::PbrMap::role;
    let modules = each_file_alone(true);
    for (name, value) in [
        ("NONE", records::NONE),
        ("TAG_SHIFT", records::TAG_SHIFT),
        ("LOD_GROUP_TAG", records::LOD_GROUP_TAG),
        ("WORKGROUP_SIDE", records::WORKGROUP_SIDE),
        ("WORKGROUP_SIZE", records::WORKGROUP_SIZE),
        ("SCENE_BUFFER_WIDTH", records::SCENE_BUFFER_WIDTH),
        ("QUADTREE_DEPTH", records::QUADTREE_DEPTH),
        ("QUADTREE_TEXELS", records::QUADTREE_TEXELS),
        ("BLURRED_COPIES", records::BLURRED_COPIES),
        ("NARROWEST_HALVING", records::NARROWEST_HALVING),
        ("TILES_PER_WORKGROUP", records::TILES_PER_WORKGROUP),
        ("RUNS_PER_WORKGROUP", records::RUNS_PER_WORKGROUP),
        ("LAMBDA_COUNT", records::LAMBDA_COUNT),
        ("CELL_FIT_TEXELS", records::CELL_FIT_TEXELS),
        ("PACKET_LANES", records::PACKET_SIZE.element_product()),
        ("NO_TINT", View::NO_TINT),
        ("CLAY_TINT", View::CLAY_TINT),
        ("BACKFACES_TINT", View::BACKFACES_TINT),
        ("UV_TINT", View::UV_TINT),
        ("MATERIALS_TINT", View::MATERIALS_TINT),
        ("PALETTE_SIZE", records::PALETTE_SIZE),
        ("CLUSTER_WORDS", records::CLUSTER_WORDS),
        ("PALETTE_SAMPLES_ACROSS", records::PALETTE_SAMPLES_ACROSS),
        ("CANDIDATE_STEPS", records::CANDIDATE_STEPS),
        ("FREE_ENTRY", records::FREE_ENTRY),
        ("NO_REPORT", View::NO_REPORT),
        ("COST_REPORT", View::COST_REPORT),
        ("PICK_REPORT", View::PICK_REPORT),
        ("MESH", Instance::MESH),
        ("FRUSTUM", Instance::FRUSTUM),
        ("SPHERE", Instance::SPHERE),
        ("DISC", Instance::DISC),
        ("BILLBOARD", Instance::BILLBOARD),
        ("POINT_CLOUD", Instance::POINT_CLOUD),
        ("CASTS_SHADOWS", Instance::CASTS_SHADOWS),
        ("HAS_CUTOUT", Instance::HAS_CUTOUT),
        ("UNLIT", Instance::UNLIT),
        ("VISIBLE", Instance::VISIBLE),
        ("FACES_RAYS", Instance::FACES_RAYS),
        ("BLENDED", Instance::BLENDED),
        ("FILLED", Instance::FILLED),
        ("CULLS_BACK_FACES", Instance::CULLS_BACK_FACES),
        ("HAS_GLASS", Instance::HAS_GLASS),
        ("SAMPLED_EMITTER", Instance::SAMPLED_EMITTER),
        ("LIGHTMAPPED", Instance::LIGHTMAPPED),
        ("TRIANGLE_EMITTER", records::Emitter::TRIANGLE),
        ("ONE_SIDED_TRIANGLE_EMITTER", records::Emitter::ONE_SIDED_TRIANGLE),
        ("DISC_EMITTER", records::Emitter::DISC),
        ("SLAB_EMITTER", records::Emitter::SLAB),
        ("SPHERE_EMITTER", records::Emitter::SPHERE),
        ("EMITTER_TEXELS", texels::<records::Emitter>()),
        ("LIGHTMAP_WIDTH", records::LIGHTMAP_WIDTH),
        ("BACK_SIDE", records::Site::BACK_SIDE),
        ("PROBE_SIDE", records::Site::PROBE_SIDE),
        ("MOST_LISTED", records::MOST_LISTED as u32),
        ("MIRROR", Vista::MIRROR),
        ("PORTAL", Vista::PORTAL),
        ("SCREEN", Vista::SCREEN),
        ("SKYBOX", Vista::SKYBOX),
        ("SKY", Vista::SKY),
        ("ORTHOGRAPHIC_SCREEN", Vista::ORTHOGRAPHIC_SCREEN),
        ("MAX_VISTA_DEPTH", crate::scene::Vista::MAX_DEPTH),
        ("NO_NORMAL", records::Vertex::NO_NORMAL),
        ("MATERIAL_UNLIT", Material::UNLIT),
        ("MATERIAL_SHADER", Material::SHADER),
        ("MATERIAL_RIPPLES", Material::RIPPLES),
        ("MATERIAL_BLENDED", Material::BLENDED),
        ("MATERIAL_PBR", Material::PBR),
        ("MATERIAL_SOLID", Material::SOLID),
        ("MATERIAL_GLASS", Material::GLASS),
        ("SERIAL_SHIFT", Material::SERIAL_SHIFT),
        ("TRANSMITTANCE_SHIFT", Material::TRANSMITTANCE_SHIFT),
        ("NORMAL_MAP", role(MaterialMap::Normal)),
        ("OCCLUSION_MAP", role(MaterialMap::Occlusion)),
        ("METALLIC_ROUGHNESS_MAP", role(MaterialMap::MetallicRoughness)),
        ("TRANSMISSION_MAP", role(MaterialMap::Transmission)),
        ("CLEARCOAT_MAP", role(MaterialMap::Clearcoat)),
        ("CLEARCOAT_ROUGHNESS_MAP", role(MaterialMap::ClearcoatRoughness)),
        ("SPECULAR_MAP", role(MaterialMap::Specular)),
        ("SPECULAR_COLOR_MAP", role(MaterialMap::SpecularColor)),
        ("GLOSSINESS_MAP", role(MaterialMap::Glossiness)),
        ("SHEEN_MAP", role(MaterialMap::Sheen)),
        ("SHEEN_ROUGHNESS_MAP", role(MaterialMap::SheenRoughness)),
        ("USES_SECOND_UVS", Texture::USES_SECOND_UVS),
        ("WRAP_REPEAT", Texture::WRAP_REPEAT),
        ("WRAP_CLAMP", Texture::WRAP_CLAMP),
        ("WRAP_MIRROR", Texture::WRAP_MIRROR),
        ("POINT_LIGHT", Light::POINT),
        ("SUN", Light::SUN),
        ("STENCIL", SpritePrimitive::STENCIL),
        ("RECTANGLE", SpritePrimitive::RECTANGLE),
        ("RING", SpritePrimitive::RING),
        ("LINE", SpritePrimitive::LINE),
        ("FLAME", SpritePrimitive::FLAME),
        ("CLOUD", SpritePrimitive::CLOUD),
        ("BOLT", SpritePrimitive::BOLT),
        ("FROM_ATLAS", SpritePrimitive::FROM_ATLAS),
        ("PICTURE", SpritePrimitive::PICTURE),
        ("BLUR", SpritePrimitive::BLUR),
        ("KIND_SHIFT", SpritePrimitive::KIND_SHIFT),
        ("ADDITIVE", SpritePrimitive::ADDITIVE),
        ("MOST_COLLIDERS", crate::scene::SimulationStep::MOST_COLLIDERS as u32),
        ("BOX_COLLIDER", records::Collider::BOX),
        ("FRUSTUM_COLLIDER", records::Collider::FRUSTUM),
        ("SPHERE_COLLIDER", records::Collider::SPHERE),
        ("DISC_COLLIDER", records::Collider::DISC),
        ("CAPSULE_COLLIDER", records::Collider::CAPSULE),
        ("MESH_COLLIDER", records::Collider::MESH),
        ("CLOTH_BORDER", records::CLOTH_BORDER),
        ("CLOTH_SUBSTEPS", records::CLOTH_SUBSTEPS),
        ("FLUID", Instance::FLUID),
        ("FLUID_WIDTH", records::FLUID_WIDTH),
        ("PARTICLE_WEIGHT", records::PARTICLE_WEIGHT),
        ("BLOCK_SLOTS", records::BLOCK_SLOTS),
        ("FULL_POINT", records::FULL_POINT),
        ("CLUSTER", Instance::CLUSTER),
        ("HAS_IMPOSTOR", Instance::HAS_IMPOSTOR),
        ("MESH_VIEWS_ACROSS", records::Impostor::MESH_VIEWS_ACROSS),
        ("MESH_TEXELS_ACROSS", records::Impostor::MESH_TEXELS_ACROSS),
        ("CLUSTER_VIEWS_ACROSS", records::Impostor::CLUSTER_VIEWS_ACROSS),
        ("CLUSTER_TEXELS_ACROSS", records::Impostor::CLUSTER_TEXELS_ACROSS),
        ("LIVE", records::FluidParticle::LIVE),
        ("NO_GLYPH", Cell::NO_GLYPH),
        ("DEFAULT_COLOR", Cell::DEFAULT_COLOR),
        ("NODE_TEXELS", texels::<records::Node>()),
        ("WIDE_NODE_TEXELS", texels::<records::WideNode>()),
        ("INSTANCE_TEXELS", texels::<Instance>()),
        ("TRIANGLE_TEXELS", texels::<records::Triangle>()),
        ("TRIANGLE_UVS_TEXELS", texels::<records::TriangleUvs>()),
        ("MATERIAL_TEXELS", texels::<Material>()),
        ("PBR_MATERIAL_TEXELS", texels::<records::PbrMaterial>()),
        ("PBR_MAP_TEXELS", texels::<records::PbrMap>()),
        ("TEXTURE_TEXELS", texels::<Texture>()),
        ("LIGHT_TEXELS", texels::<Light>()),
        ("SPRITE_PRIMITIVE_TEXELS", texels::<SpritePrimitive>()),
    ] {
        let found = modules.iter().find_map(|module| {
            let (_, constant) = module.constants.iter().find(|(_, constant)| constant.name.as_deref() == Some(name))?;
            Some(&module.global_expressions[constant.init])
        });
        assert_eq!(found, Some(&naga::Expression::Literal(naga::Literal::U32(value))), "{name}");
    }
}
