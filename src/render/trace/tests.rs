//! How the tracer shares out its work, which must not show in the picture.

use glam::{Vec3, vec3};

use crate::grid::{Glyphs, GridFormat};
use crate::render::device::WorkBudget;
use crate::render::store::TexelStore;
use crate::render::{Kernels, Renderer};
use crate::scene::{
    Camera, Color, Group, Light, Material, Mesh, Object, Picture, Scene, Shape, Sky, Sprite, Texture, Vertex, View,
    Vista,
};

fn view() -> View {
    View::new(Camera::new(vec3(1.0, 2.0, 4.0), Vec3::ZERO))
}

#[test]
fn the_least_work_budget_gives_many_small_submissions_and_the_same_picture() {
    let mut scene = Scene::new();
    for index in 0..70 {
        let place = Vec3::from([1.0, 2.3, 3.7].map(|speed| (speed * index as f32).sin()));
        scene.add(Object::new(Shape::Box).scaled(Vec3::splat(0.3)).translated(place));
        scene.add_light(Light::point(place * 2.0 + Vec3::Y * 4.0, Color::WHITE, 0.2));
        scene.add_sprite(Sprite::rectangle(glam::uvec2(20, 9), Color::hex(index * 3)).at(glam::ivec2(index as i32, 2)));
    }
    for kernels in [Kernels::Cpu, Kernels::Gpu] {
        let mut renderer = Renderer::new().unwrap().with_kernels(kernels);
        let draw = |renderer: &mut Renderer| {
            // ASCII has outlines, which look across the joins.
            let grid = renderer.render(&scene, &view(), GridFormat::new(20, 8).with_glyphs(Glyphs::Ascii)).unwrap();
            let passes = renderer.profile(&scene, &view(), GridFormat::new(40, 16)).unwrap().shadow_rays;
            (grid, passes, renderer.render_pixels(&scene, &view().with_samples(2), 90, 50).unwrap().pixels().to_vec())
        };
        let whole = draw(&mut renderer);
        renderer.gpu.work_budget = WorkBudget::least();
        assert!(draw(&mut renderer) == whole, "{kernels:?}");
        // The smallest tile is eight rows, and a batch is 64 lights.
        assert_eq!(renderer.gpu.work_budget.largest_submission(), 90 * 8 * 64);
    }
}

#[test]
fn a_scene_too_large_for_a_storage_buffer_moves_to_a_texture() {
    let mut renderer = Renderer::new().unwrap().with_kernels(Kernels::Gpu);
    let mut scene = Scene::new();
    let texture = Texture::new(Picture::from_fn(8, 8, |x, y| [x as u8 * 30, y as u8 * 30, 0, 255]));
    scene.add(Object::new(Shape::Sphere).with_material(&Material::default().with_texture(texture).unlit()));
    let before = renderer.render_pixels(&scene, &view(), 32, 32).unwrap();

    let Renderer { gpu, passes, .. } = &mut renderer;
    assert!(matches!(passes.cache.scene_buffer.texels, TexelStore::Buffer(_)));
    // A GPU may bind a buffer as large as the largest scene.
    let limit = gpu.device.limits().max_storage_buffer_binding_size;
    passes.cache.scene_buffer.reserve(gpu, limit.min(256 << 20) as usize / 16);
    assert_eq!(matches!(passes.cache.scene_buffer.texels, TexelStore::Texture(_)), limit <= 256 << 20);
    assert_eq!(renderer.render_pixels(&scene, &view(), 32, 32).unwrap().pixels(), before.pixels());
}

#[test]
fn forward_shading_gives_the_picture_that_a_gbuffer_does() {
    let level = crate::load("scenes/cornell.toml").unwrap().level;
    let (mut scene, camera) = (Scene::new(), level.framing(1.0));
    level.add_to(&mut scene, camera, 0.0);
    let mut renderer = Renderer::new().unwrap().with_kernels(Kernels::Cpu);
    let forward = renderer.render_pixels(&scene, &View::new(camera), 64, 64).unwrap();
    assert_eq!(renderer.gpu.pipelines.count(), 1);

    // No ray comes near it, but it takes the two kernels.
    scene.add(Object::new(Shape::Box).translated(Vec3::Y * 1e3).showing(Vista::Mirror).with_shadows(false));
    let deferred = renderer.render_pixels(&scene, &View::new(camera), 64, 64).unwrap();
    assert_eq!(renderer.gpu.pipelines.count(), 3);
    let bytes = forward.pixels().as_flattened().iter().zip(deferred.pixels().as_flattened());
    assert!(bytes.filter(|(a, b)| a.abs_diff(**b) > 1).count() <= 12);
}

#[test]
fn a_vast_mesh_shows_a_preview_until_it_is_built_and_a_still_waits_for_it() {
    // One triangle, over and over, is quick to build. It lies in one cell of the preview, which so has only the other.
    let mut builder = Mesh::builder();
    let corners = [Vec3::NEG_X, Vec3::X, Vec3::Y].map(|at| at * 1e-3);
    let [small, large] = [corners, corners.map(|at| at * 1e3 - Vec3::splat(3.01))]
        .map(|corners| corners.map(|at| builder.add_vertex(Vertex::new(at))));
    (0..1 << 21).for_each(|_| builder.add_triangle(small));
    builder.add_triangle(large);
    let mut scene = Scene::new();
    scene.environment.sky = Sky::plain(Color::BLACK);
    let object = Object::new(builder.build()).with_material(&Material::new(Color::WHITE).unlit());
    scene.add_group(&Group::from_iter([object]));
    let view = View::new(Camera::new(vec3(0.0, 3e-4, 2e-3), Vec3::Y * 3e-4).with_fov(5.0));
    let shows_small = |renderer: &mut Renderer| {
        renderer.next_pixels(&scene, &view, glam::UVec2::splat(8)).unwrap().pixel(4, 4) == [255; 4]
    };

    let mut renderer = Renderer::new().unwrap();
    renderer.preview_vast_meshes(&scene).unwrap();
    assert!(!shows_small(&mut renderer));
    assert!((0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        renderer.has_chunks_to_store() && shows_small(&mut renderer)
    }));

    let mut renderer = Renderer::new().unwrap();
    renderer.preview_vast_meshes(&scene).unwrap();
    assert_eq!(renderer.render_pixels(&scene, &view, 8, 8).unwrap().pixel(4, 4), [255; 4]);
}
