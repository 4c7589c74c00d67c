//! Tests that need to see inside the renderer. Those of its pictures are in `tests/gpu/`.

use glam::{Vec3, vec3};
use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::kernel::{Features, Kernel, Style, Traversal};
use super::*;
use crate::scene::{
    Billboard, Camera, Color, Group, Light, Material, Mesh, Object, Palette, Shape, Show, Sprite, Stencil, Texture,
    Vertex,
};

/// Each combination of the features that `#if` tests, with none of the rest, all of them, and each alone.
/// The rest only empty the blocks that they guard, each without regard to the others.
fn scene_features() -> impl Iterator<Item = Features> {
    let tested = Features::CUTOUTS
        | Features::BILLBOARDS
        | Features::PICTURES
        | Features::BLENDS
        | Features::VISTAS
        | Features::TRANSLUCENCY
        | Features::CONSOLE;
    let rest = Features::all() - tested;
    let subsets = (0..=tested.bits()).map(Features::from_bits_truncate).filter(move |subset| tested.contains(*subset));
    let possible = subsets.filter(|subset| match subset.contains(Features::TRANSLUCENCY) {
        true => subset.contains(Features::BLENDS | Features::CUTOUTS),
        false => subset.contains(Features::BILLBOARDS) || !subset.contains(Features::BLENDS),
    });
    possible.flat_map(move |subset| rest.iter().chain([Features::empty(), rest]).map(move |others| subset | others))
}

fn variants() -> Vec<Kernel> {
    let both = [false, true];
    let mut kernels = vec![
        Kernel::Cut,
        Kernel::Skin,
        Kernel::Assemble,
        Kernel::Refit,
        Kernel::Paint,
        Kernel::Resample,
        Kernel::Allot,
    ];
    kernels.extend(both.iter().flat_map(|&flag| {
        [
            Kernel::Present { is_srgb: flag },
            Kernel::Outline { is_colorless: flag },
            Kernel::Blit { has_pictures: flag },
            Kernel::Fade { is_console: flag },
        ]
    }));
    kernels.extend(
        both.iter().flat_map(|&over_world| both.map(|is_zoom_even| Kernel::Compose { over_world, is_zoom_even })),
    );
    kernels.extend([Show::Depth, Show::Normals, Show::Cost].map(Kernel::Inspect));
    for traversal in scene_features().map(|features| Traversal::new(features, 40)) {
        kernels.push(Kernel::Trace(traversal));
        let traversal = traversal.for_shadows();
        kernels.extend([Kernel::Mask(traversal), Kernel::Console(traversal)]);
        kernels.extend(
            both.iter().flat_map(|&batched| both.map(|averages| Kernel::Light { traversal, batched, averages })),
        );
    }
    use Glyphs::*;
    for glyphs in [Ramp, Ascii, Half, Quadrants, Blocks, Sextants, Octants, Braille, Custom] {
        for colors in [Colors::True, Colors::Ansi256, Colors::Ansi16, Colors::None] {
            for lattice in
                [Lattice::new(glyphs, 1).0, Lattice::new(glyphs, 4).0, Lattice::finest(glyphs), Lattice::CONSOLE]
            {
                let styles = both.map(|has_alpha| Style { lattice, colors, has_alpha });
                kernels.extend(styles.into_iter().flat_map(|style| [Kernel::Fit(style), Kernel::Quantize(style)]));
            }
        }
    }
    let mut seen = std::collections::HashSet::new();
    kernels.retain(|&kernel| seen.insert(kernel));
    kernels
}

fn parse(kernel: Kernel, has_loop_limit: bool) -> naga::Module {
    let source = kernel.source(has_loop_limit);
    naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|error| panic!("{kernel:?}: {}", error.emit_to_string(&source)))
}

fn translate(kernel: Kernel, has_loop_limit: bool) -> Result<(), Box<dyn std::error::Error>> {
    let module = parse(kernel, has_loop_limit);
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
    let kernels = variants();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for share in kernels.chunks(kernels.len().div_ceil(threads)) {
            scope.spawn(move || {
                for (index, &kernel) in share.iter().enumerate() {
                    translate(kernel, index % 3 == 0).unwrap_or_else(|error| panic!("{kernel:?}: {error:?}"));
                }
            });
        }
    });
}

fn one_module_of_each_binding_set() -> [naga::Module; 10] {
    let lattice = Lattice::new(Glyphs::Blocks, 1).0;
    let (trace, compose) =
        (Kernel::Trace(Traversal::new(Features::all(), 1)), Kernel::Compose { over_world: true, is_zoom_even: true });
    let (blit, fade) = (Kernel::Blit { has_pictures: true }, Kernel::Fade { is_console: false });
    [
        trace,
        blit,
        compose,
        fade,
        Kernel::Quantize(Style { lattice, colors: Colors::True, has_alpha: false }),
        Kernel::Cut,
        Kernel::Refit,
        Kernel::Resample,
        Kernel::Paint,
        Kernel::Present { is_srgb: false },
    ]
    .map(|kernel| parse(kernel, true))
}

#[test]
fn each_record_has_the_layout_of_its_wgsl_struct() {
    let modules = one_module_of_each_binding_set();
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

        // Padding may round a record up to whole texels.
        let is_padded = fields.pop_if(|field| field.0 == "padding").is_some();
        assert_eq!(fields, theirs, "{name}");
        assert_eq!(size, (*span as usize).next_multiple_of(if is_padded { 16 } else { 1 }), "{name}");
    }
}

#[test]
fn constants_have_the_same_values_in_wgsl() {
    use records::{Instance, Mark, Vista, texels};
    let modules = one_module_of_each_binding_set();
    for (name, value) in [
        ("NONE", records::NONE),
        ("LEAF_SHIFT", records::LEAF_SHIFT),
        ("HAS_DETAILS", records::Details::MARK),
        ("MESH", Instance::MESH),
        ("FRUSTUM", Instance::FRUSTUM),
        ("SPHERE", Instance::SPHERE),
        ("DISC", Instance::DISC),
        ("BILLBOARD", Instance::BILLBOARD),
        ("POINT_CLOUD", Instance::POINT_CLOUD),
        ("NODE_TEXELS", texels::<records::Node>()),
        ("UNLIT", Instance::UNLIT),
        ("VISIBLE", Instance::VISIBLE),
        ("TURNS", Instance::TURNS),
        ("BLENDED", Instance::BLENDED),
        ("FILLED", Instance::FILLED),
        ("CULLS_BACK_FACES", Instance::CULLS_BACK_FACES),
        ("REFLECTS", Vista::MIRROR),
        ("PORTAL", Vista::PORTAL),
        ("SCREEN", Vista::SCREEN),
        ("MINIATURE", Vista::MINIATURE),
        ("SKY", Vista::SKY),
        ("MAX_DEPTH", crate::scene::Vista::MAX_DEPTH),
        ("PICTURE", Mark::PICTURE),
        ("BLUR", Mark::BLUR),
        ("ADDITIVE", Mark::ADDITIVE),
        ("STENCIL", Mark::STENCIL),
        ("RECTANGLE", Mark::RECTANGLE),
        ("RING", Mark::RING),
        ("LINE", Mark::LINE),
        ("FLAME", Mark::FLAME),
        ("CLOUD", Mark::CLOUD),
        ("BOLT", Mark::BOLT),
        ("MARK_TEXELS", texels::<Mark>()),
        ("WORKGROUP_SIDE", bins::TILE_SIDE),
        ("CASTS_SHADOWS", Instance::CASTS_SHADOWS),
        ("HAS_CUTOUT", Instance::HAS_CUTOUT),
        ("INSTANCE_TEXELS", texels::<Instance>()),
        ("TRIANGLE_TEXELS", texels::<records::Triangle>()),
        ("TEXTURE_TEXELS", texels::<records::Texture>()),
        ("LIGHT_TEXELS", texels::<records::Light>()),
        ("UNKNOWN", records::Cell::UNKNOWN),
        ("OWN_COLOR", records::Cell::OWN_COLOR),
        ("RUNGS", quantizer::RUNGS),
        ("SITE_TEXELS", quantizer::SITE_TEXELS),
        ("RUNS_A_GROUP", quantizer::RUNS_A_GROUP),
    ] {
        let found = modules.iter().find_map(|module| {
            let (_, constant) = module.constants.iter().find(|(_, constant)| constant.name.as_deref() == Some(name))?;
            Some(&module.global_expressions[constant.init])
        });
        assert_eq!(found, Some(&naga::Expression::Literal(naga::Literal::U32(value))), "{name}");
    }
}

fn textured_triangle() -> Object {
    let mut builder = Mesh::builder();
    builder.set_material(&Material::default().with_texture(Texture::new(Picture::from_fn(64, 64, |_, _| [200; 4]))));
    let corners = [Vec3::X, Vec3::Y, Vec3::Z].map(|at| builder.add_vertex(Vertex::new(at)));
    builder.add_triangle(corners);
    Object::new(builder.build())
}

fn view() -> View {
    View::new(Camera::new(vec3(2.0, 2.0, 4.0), Vec3::ZERO))
}

#[test]
fn a_stream_of_frames_makes_no_buffer_texture_or_pipeline() {
    let mut renderer = Renderer::new().unwrap();
    let (still, moving) = (Group::from_iter([textured_triangle()]), Object::new(Shape::Box));
    let (stencil, palette) = (Stencil::new(["ab"]).unwrap(), Palette::new().with_hsl('a', 0.0, 1.0, 0.5));
    let mut made = Vec::new();
    for frame in 0..12 {
        let mut scene = Scene::new();
        scene.add_group(&still);
        scene.add(moving.clone().translated(Vec3::X * frame as f32));
        scene.add_light(Light::point(vec3(frame as f32, 3.0, 0.0), Color::WHITE, 9.0));
        let sprite = Sprite::new(&stencil, &palette).with_hue(frame as f32 / 12.0);
        scene.add_billboard(Billboard::new(sprite.clone(), Vec3::ZERO, 0.1));
        scene.add_sprite(sprite);
        renderer.submit(&scene, &view(), GridFormat::new(20, 10), Some(&Grid::new(frame, 2))).unwrap();
        if frame > 0 {
            let grid = renderer.receive().unwrap().unwrap();
            renderer.paint(&grid, 8, 16).unwrap();
        }
        made.push(renderer.gpu.made + renderer.gpu.pipelines.count());
    }
    assert_eq!(made[2..], [made[1]; 10]);
}

#[test]
fn what_is_dropped_leaves_the_heap() {
    let mut renderer = Renderer::new().unwrap();
    let mut in_use_after = |scene: &Scene| {
        renderer.render_pixels(scene, &view(), 4, 4).unwrap();
        renderer.passes.residents.heap.texels_in_use()
    };
    let mut scene = Scene::new();
    scene.add_group(&Group::from_iter([textured_triangle()]));
    scene.add_sprite(Sprite::new(&Stencil::new(["ab"]).unwrap(), &Palette::new()));
    let full = in_use_after(&scene);
    assert!(full > 64 * 64 / 4);
    assert_eq!(in_use_after(&scene), full);
    scene.clear();
    assert_eq!(in_use_after(&scene), 0);
}

#[test]
fn a_lost_device_is_an_error() {
    let mut renderer = Renderer::new().unwrap();
    renderer.render(&Scene::new(), &view(), GridFormat::new(4, 4)).unwrap();
    renderer.gpu.device.destroy();
    for _ in 0..2 {
        let outcome = renderer.render(&Scene::new(), &view(), GridFormat::new(4, 4));
        assert!(matches!(outcome, Err(RenderError::Device(_))), "{outcome:?}");
    }
}
