//! From flat sprites to a canvas, and from that to the picture.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::atlas::Atlas;
use super::bins::TILE_SIDE;
use super::blit::{Blit, BlitBuffers};
use super::primitives::add_primitives;
use crate::render::device::{Commands, Gpu, RenderError, Texture};
use crate::render::shader::records::{ComposeParams, PACKET_SIZE, SpritePrimitive};
use crate::render::shader::{FrameParams, Kernel, round_up};
use crate::render::store::ResourceCache;
use crate::scene::{Color, Scene, Sprite};

/// Sprites that share a canvas.
pub(crate) struct Layer<'a> {
    /// From back to front.
    sprites: Vec<&'a Sprite>,
    background: Option<Color>,
    time: f64,
}

impl<'a> Layer<'a> {
    pub fn canvas_of(scene: &'a Scene) -> Self {
        Self { sprites: scene.sprites().collect(), background: scene.background, time: scene.time }
    }

    pub fn interface_of(scene: &'a Scene) -> Self {
        Self { sprites: scene.interface.iter().collect(), background: None, time: scene.time }
    }
}

pub(crate) struct Blitter {
    buffers: BlitBuffers,
    atlas: Atlas,
    compose_params: wgpu::Buffer,
    canvas: Option<Texture>,
    picture: Option<Texture>,
}

impl Blitter {
    pub fn new(gpu: &mut Gpu) -> Self {
        let (buffers, compose_params) = (BlitBuffers::new(gpu), gpu.uniform::<ComposeParams>("compose"));
        Self { buffers, atlas: Atlas::default(), compose_params, canvas: None, picture: None }
    }

    /// Records the drawing of a layer's sprites over `traced`, or else over its background.
    pub fn blit(
        &mut self,
        commands: &mut Commands<'_>,
        cache: &mut ResourceCache,
        layer: Layer<'_>,
        frame: &FrameParams,
        traced: Option<&Texture>,
    ) -> Result<&Texture, RenderError> {
        // Gather the primitives, front first.
        let (atlas, canvas_size) = (&mut self.atlas, canvas_size(frame));
        let mut primitives = Vec::with_capacity(layer.sprites.len());
        atlas.start_frame(commands.gpu);
        for sprite in layer.sprites.into_iter().rev() {
            let corner = sprite.corner().as_i64vec2() - frame.scroll.as_i64vec2();
            match atlas.primitive(commands.gpu, cache, sprite, corner, layer.time)? {
                Some(primitive) => primitives.push(primitive),
                None => add_primitives(commands.gpu, cache, sprite, corner, layer.time, &mut primitives)?,
            }
        }
        let foreground = take_foreground(&mut primitives, canvas_size);
        let kernel = Kernel::Blit {
            has_pictures: primitives.iter().any(SpritePrimitive::is_picture),
            has_formulas: primitives.iter().any(SpritePrimitive::is_formula),
            has_atlas: atlas.texture.is_some(),
        };
        commands.gpu.pipelines.prepare(kernel);
        let canvas = commands.gpu.canvas_in(&mut self.canvas, canvas_size);

        // Draw the atlas's new figures.
        if let Some(texture) = atlas.texture.as_ref().filter(|_| !atlas.pending.is_empty()) {
            if std::mem::take(&mut atlas.is_stale) {
                commands.clear(texture, Vec4::ZERO);
            }
            // The canvas only fills a binding, so that one kernel serves.
            let blit =
                Blit { kernel, canvas: texture, atlas: Some(canvas), foreground: Vec4::ZERO, background: Vec4::ZERO };
            self.buffers.draw(commands, &cache.scene_buffer, &blit, &mut atlas.pending)?;
            // Later frames count on this, even if the rest of this one fails.
            commands.submit();
            atlas.pending.clear();
        }

        // Clear the canvas, and draw the tiles that have something in them.
        let opaque = |srgb: [u8; 3]| (Vec3::from(srgb.map(f32::from)) / 255.0).extend(1.0);
        let background = layer.background.map_or(Vec4::ZERO, |color| opaque(color.to_srgb8()));
        commands.clear(canvas, foreground + (1.0 - foreground.w) * background);
        let blit = Blit { kernel, canvas, atlas: atlas.texture.as_ref(), foreground, background };
        self.buffers.draw(commands, &cache.scene_buffer, &blit, &mut primitives)?;
        if traced.is_none() && frame.pixels_per_canvas == Vec2::ONE {
            return Ok(canvas);
        }

        // Enlarge it, over the traced picture.
        let size = frame.padded_size();
        let picture = commands.gpu.canvas_in(&mut self.picture, size);
        let params = ComposeParams {
            background: background.truncate(),
            shows_difference: (frame.is_colorless && layer.background.is_some()).into(),
            size,
            canvas_per_pixel: frame.pixels_per_canvas.recip(),
        };
        commands.write(&self.compose_params, &[params]);
        commands.dispatch(
            Kernel::Compose {
                over_traced: traced.is_some(),
                is_zoom_even: frame.pixels_per_canvas % 2.0 == Vec2::ZERO,
            },
            size / PACKET_SIZE,
            &[
                ("params", &self.compose_params),
                ("canvas", canvas),
                ("traced", traced.unwrap_or(canvas)),
                ("picture", picture),
            ],
        );
        Ok(picture)
    }
}

/// The size of the canvas on the GPU, in whole tiles.
fn canvas_size(frame: &FrameParams) -> UVec2 {
    round_up((frame.padded_size().as_vec2() / frame.pixels_per_canvas).ceil().as_uvec2(), UVec2::splat(TILE_SIDE))
}

/// Takes the plain rectangles that cover the whole canvas off the front, and composites them into one premultiplied
/// colour. A flash or a fade then puts nothing in any tile.
fn take_foreground(primitives: &mut Vec<SpritePrimitive>, canvas_size: UVec2) -> Vec4 {
    let covers = |primitive: &&SpritePrimitive| {
        let [first, end] = primitive.bounds();
        primitive.is_plain_rectangle() && first.cmple(Vec2::ZERO).all() && end.cmpge(canvas_size.as_vec2()).all()
    };
    let count = primitives.iter().take_while(covers).count();
    primitives.drain(..count).fold(Vec4::ZERO, |front, primitive| {
        let color = Vec4::from(primitive.tint.to_le_bytes().map(f32::from)) / 255.0;
        front + (1.0 - front.w) * color.w * color.with_w(1.0)
    })
}
