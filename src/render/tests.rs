//! Tests that need to see inside the renderer. Those of its pictures are in `tests/gpu/`.

use glam::{Vec3, vec3};

use super::{Kernels, RenderError, Renderer};
use crate::grid::{Glyphs, Grid, GridFormat};
use crate::scene::{
    Billboard, Camera, Color, Group, Light, Material, Mesh, Object, Palette, Picture, Scene, Shape, Sprite, Stencil,
    Texture, Vertex, View,
};

impl Renderer {
    pub(crate) fn destroy_device(&self) {
        self.gpu.device.destroy();
    }

    /// Makes a validation error, which leaves the device as it is.
    pub(crate) fn misuse_device(&mut self) {
        self.gpu.readback("too large", usize::MAX / 2);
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
fn a_shader_is_compiled_again_only_when_its_code_changes_and_leaves_no_kernel_behind() {
    let mut renderer = Renderer::new().unwrap();
    let mut red_and_kernels = |default: f32, code: &str| {
        let source = format!(
            "/* keys\nred = {default:?}\n*/ fn shade(point: Point, keys: Keys, base: Surface) -> Surface {{
                var surface = base; surface.color = vec3f({code}); return surface;
            }}"
        );
        let (mut scene, shader) = (Scene::new(), crate::formats::parse_shader(&source, "a.wgsl").unwrap());
        scene.add(Object::new(Shape::Sphere).with_material(&Material::default().unlit().with_shader(shader)));
        let red = renderer.render_pixels(&scene, &view(), 1, 1).unwrap().pixel(0, 0)[0];
        (red, renderer.gpu.pipelines.compiled())
    };
    let (first, same, changed) =
        (red_and_kernels(1.0, "keys.red"), red_and_kernels(0.0, "keys.red"), red_and_kernels(0.0, "1.0 - keys.red"));
    assert_eq!([first.0, same.0, changed.0], [255, 0, 255]);
    let all_and_new =
        |kernels: &[_]| (kernels.len(), kernels.iter().filter(|kernel| !first.1.contains(kernel)).count());
    assert_eq!([all_and_new(&same.1), all_and_new(&changed.1)], [(first.1.len(), 0), (first.1.len(), 1)]);
}

#[test]
fn what_is_dropped_leaves_the_scene_buffer() {
    let mut renderer = Renderer::new().unwrap();
    let mut in_use_after = |scene: &Scene| {
        renderer.render_pixels(scene, &view(), 4, 4).unwrap();
        renderer.passes.cache.scene_buffer.texels_in_use()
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
    renderer.destroy_device();
    for _ in 0..2 {
        let outcome = renderer.render(&Scene::new(), &view(), GridFormat::new(4, 4));
        assert!(matches!(outcome, Err(RenderError::Device(_))), "{outcome:?}");
    }
}

#[test]
fn a_reopened_renderer_draws_what_it_did_with_the_same_font_glyphs_and_kernels() {
    let renderer = Renderer::new().unwrap();
    let other_family = if renderer.kernels() == Kernels::Cpu { Kernels::Gpu } else { Kernels::Cpu };
    let mut renderer = renderer.with_kernels(other_family);
    renderer.set_font(dejavu::serif::bold().to_vec()).unwrap();
    renderer.set_custom_glyphs("@o.").unwrap();
    let mut scene = Scene::new();
    scene.add(textured_triangle());
    let painted = |renderer: &mut Renderer| {
        let grid = renderer.render(&scene, &view(), GridFormat::new(24, 12).with_glyphs(Glyphs::Custom))?;
        renderer.paint(&grid, 8, 16)
    };
    let (before, adapter) = (painted(&mut renderer).unwrap(), renderer.adapter().clone());

    renderer.destroy_device();
    assert!(painted(&mut renderer).is_err() && renderer.is_lost());
    renderer.reopen(&adapter).unwrap();
    assert_eq!((renderer.adapter(), renderer.kernels()), (&adapter, other_family));
    assert_eq!(painted(&mut renderer).unwrap(), before);
}

#[test]
fn the_best_adapter_stands_in_for_one_that_has_gone() {
    let mut renderer = Renderer::new().unwrap();
    let best = renderer.adapter().clone();
    renderer.reopen(&super::Adapter { name: "unplugged".to_owned(), ..best.clone() }).unwrap();
    assert_eq!(renderer.adapter(), &best);
}

#[test]
fn a_validation_error_is_no_loss() {
    let mut renderer = Renderer::new().unwrap();
    renderer.misuse_device();
    assert!(renderer.gpu.check().is_err() && !renderer.is_lost());
}

#[test]
fn the_view_does_not_scroll_zoom_or_fade_the_interface() {
    let mut scene = Scene::flat(Color::WHITE);
    scene.interface.push(Sprite::rectangle(glam::uvec2(2, 1), Color::hex(0xff0000)).at(glam::ivec2(1, 1)));
    let view = View::flat().with_zoom(3).with_scroll(glam::ivec2(5, 7)).with_fade(crate::scene::Fade::Out(1.0));
    let picture = Renderer::new().unwrap().render_pixels(&scene, &view, 4, 3).unwrap();
    let letter = |pixel: &[u8; 4]| match pixel {
        [255, 0, 0, 255] => 'r',
        [0, 0, 0, 255] => '.',
        _ => '?',
    };
    assert_eq!(picture.pixels().iter().map(letter).collect::<String>(), ["....", ".rr.", "...."].concat());
}
