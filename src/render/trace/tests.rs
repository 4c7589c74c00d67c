//! How the tracer shares out its work, which must not show in the picture.

use glam::{Vec3, vec3};

use crate::grid::{Glyphs, GridFormat};
use crate::render::device::WorkBudget;
use crate::render::store::TexelStore;
use crate::render::{Kernels, Renderer};
use crate::scene::{Camera, Color, Light, Material, Object, Picture, Scene, Shape, Sprite, Texture, View};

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
