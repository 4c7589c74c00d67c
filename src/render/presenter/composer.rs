//! Recording what lies under a window's overlay: a picture, or its cells.

use glam::{UVec2, Vec2};

use crate::grid::{Colors, Grid, GridFormat};
use crate::render::device::{Commands, RenderError, Texture};
use crate::render::plan::{plan_cells, plan_picture, reduced};
use crate::render::renderer::Renderer;
use crate::render::shader::CellSampling;
use crate::scene::{Scene, View};

/// A frame for a window.
pub(crate) struct Request<'a> {
    pub scene: &'a Scene,
    pub view: View,
    /// The screen's pixels, however many are traced.
    pub pixels: UVec2,
    /// The cells, unless it is shown in plain pixels.
    pub format: Option<GridFormat>,
    pub overlay: &'a Grid,
}

/// What lies under the overlay.
pub(super) struct Under {
    pub picture: Texture,
    /// The picture's pixels to one of the screen's.
    pub scale: Vec2,
    pub cells: Option<(wgpu::Buffer, CellSampling)>,
    pub colors: Colors,
}

/// Submits a frame, and does not wait for it.
pub(super) fn compose(renderer: &mut Renderer, request: &Request<'_>) -> Result<Under, RenderError> {
    let (Request { scene, view, pixels, format, .. }, Renderer { gpu, passes, quantizer, typeface, paper, .. }) =
        (request, renderer);
    let (frame, layout) = match format {
        Some(format) => {
            let (frame, layout) = plan_cells(scene, view, format.with_thrift(0.0), typeface, *paper)?;
            layout.kernels().into_iter().for_each(|kernel| gpu.pipelines.prepare(kernel));
            (frame, Some(layout))
        }
        None => (reduced(plan_picture(scene, view, *pixels, *paper)?, scene, view), None),
    };
    let mut commands = Commands::new(gpu);
    let picture = passes.record(&mut commands, scene, &frame)?.clone();
    let cells = layout
        .map(|layout| (quantizer.record(&mut commands, &picture, &layout, &[], typeface).clone(), layout.sampling));
    commands.submit();
    let colors = format.map_or(Colors::True, |format| format.colors);
    Ok(Under { picture, scale: frame.size.as_vec2() / pixels.as_vec2(), cells, colors })
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, ivec2, uvec2};

    use super::*;
    use crate::scene::{Camera, Color, Material, Object, Shape, Sky, Sprite};

    #[test]
    fn fewer_pixels_are_traced_and_sprites_keep_all_of_theirs() {
        let (mut renderer, size) = (Renderer::new().unwrap(), uvec2(64, 48));
        let mut scene = Scene::new();
        scene.environment.sky = Sky::plain(Color::hex(0x0000ff));
        scene.add(Object::new(Shape::Sphere).with_material(&Material::new(Color::hex(0xff0000)).unlit()));
        let full = View::new(Camera::new(Vec3::Z * 2.0, Vec3::ZERO));
        let small = renderer.render_pixels(&scene, &full, 16, 12).unwrap();
        let mut composed = |scene: &Scene| {
            let view = View { coarseness: 4, ..full };
            let request = Request { scene, view, pixels: size, format: None, overlay: &Grid::default() };
            let Under { picture, scale, .. } = compose(&mut renderer, &request).unwrap();
            let size = (size.as_vec2() * scale).as_uvec2();
            renderer.readback.read(Commands::new(&mut renderer.gpu), &picture, size).unwrap()
        };
        assert_eq!(composed(&scene), small);

        scene.add_sprite(Sprite::rectangle(uvec2(1, 1), Color::WHITE).at(ivec2(33, 21)));
        scene.interface.push(Sprite::rectangle(uvec2(1, 1), Color::hex(0x00ff00)).at(ivec2(5, 7)));
        let wanted = crate::scene::Picture::from_fn(size.x, size.y, |x, y| match (x, y) {
            (33, 21) => [255; 4],
            (5, 7) => [0, 255, 0, 255],
            _ => small.pixel(x / 4, y / 4),
        });
        assert_eq!(composed(&scene), wanted);
    }
}
