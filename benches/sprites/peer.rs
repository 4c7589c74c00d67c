//! The same scene in tiny-skia. It is given each sprite's finished colours and their order for nothing.

use glyphray::glam::{IVec2, UVec2, ivec2};
use glyphray::{Color, Picture, Renderer, Scene, Sprite, View};
use tiny_skia::{Paint, Pixmap, PixmapPaint, Rect, Transform};

/// How far a figure's parts may reach outside its box, in art pixels.
const MARGIN: i32 = 4;

/// One sprite, in pixels of the picture.
struct Piece {
    /// One for each art pixel, or one in all for a plain rectangle.
    rectangles: Vec<(Rect, tiny_skia::Color)>,
    /// The top left corner and the pixels, unless it is a plain rectangle.
    cached: Option<(IVec2, Pixmap)>,
}

pub struct Peer {
    background: tiny_skia::Color,
    pieces: Vec<Piece>,
    target: Pixmap,
}

impl Peer {
    pub fn new(renderer: &mut Renderer, scene: &Scene, scale: u32, zoom: u32, size: UVec2) -> Self {
        let empty = renderer.render_pixels(&Scene::flat(scene.background.unwrap()), &View::flat(), 1, 1).unwrap();
        let [red, green, blue, _] = empty.pixel(0, 0);
        let pieces = scene.sprites().filter_map(|sprite| piece(renderer, sprite, scene.time, scale, zoom, size / zoom));
        Self {
            background: tiny_skia::Color::from_rgba8(red, green, blue, 255),
            pieces: pieces.collect(),
            target: Pixmap::new(size.x, size.y).unwrap(),
        }
    }

    pub fn draw_rectangles(&mut self) {
        self.target.fill(self.background);
        self.pieces.iter().for_each(|piece| fill(&mut self.target, &piece.rectangles, Transform::identity()));
    }

    pub fn draw_cached(&mut self) {
        self.target.fill(self.background);
        for piece in &self.pieces {
            match &piece.cached {
                Some((at, pixels)) => self.target.draw_pixmap(
                    at.x,
                    at.y,
                    pixels.as_ref(),
                    &PixmapPaint::default(),
                    Transform::identity(),
                    None,
                ),
                None => fill(&mut self.target, &piece.rectangles, Transform::identity()),
            }
        }
    }

    /// A time counts only if the picture is the same, give or take the rounding of blends.
    pub fn check(&mut self, ours: &Picture) {
        for draw in [Self::draw_rectangles, Self::draw_cached] {
            draw(self);
            let mut bytes = self.target.data().iter().zip(ours.pixels().as_flattened());
            assert!(bytes.all(|(theirs, ours)| theirs.abs_diff(*ours) <= 4), "tiny-skia drew another picture");
        }
    }
}

fn fill(target: &mut Pixmap, rectangles: &[(Rect, tiny_skia::Color)], transform: Transform) {
    let mut paint = Paint { anti_alias: false, ..Paint::default() };
    for &(rectangle, color) in rectangles {
        paint.set_color(color);
        target.fill_rect(rectangle, &paint, transform, None);
    }
}

/// Finds a sprite's colours, and their alpha, by drawing it alone on black and on white.
fn piece(renderer: &mut Renderer, sprite: &Sprite, time: f64, scale: u32, zoom: u32, canvas: UVec2) -> Option<Piece> {
    let margin = IVec2::splat(MARGIN * scale as i32);
    let first = (sprite.corner() - margin).max(if scale == 1 { IVec2::ZERO } else { IVec2::MIN });
    let end = (sprite.corner() + sprite.size().as_ivec2() + margin).min(canvas.as_ivec2());
    let size = UVec2::try_from(end - first).ok().filter(|size| size.min_element() > 0)?;
    let [dark, light] = [Color::BLACK, Color::WHITE].map(|background| {
        let mut scene = Scene::flat(background);
        scene.time = time;
        scene.add_sprite(sprite.clone());
        renderer.render_pixels(&scene, &View::flat().with_scroll(first), size.x, size.y).unwrap()
    });

    let (mut rectangles, side) = (Vec::new(), (scale * zoom) as f32);
    for (x, y) in
        (0..size.y).step_by(scale as usize).flat_map(|y| (0..size.x).step_by(scale as usize).map(move |x| (x, y)))
    {
        let alpha = 255 - (light.pixel(x, y)[1] - dark.pixel(x, y)[1]);
        let [red, green, blue, _] = dark.pixel(x, y).map(|byte| (f32::from(byte) / f32::from(alpha)).min(1.0));
        let at = ((first + ivec2(x as i32, y as i32)) * zoom as i32).as_vec2();
        if alpha > 0 {
            let color = tiny_skia::Color::from_rgba(red, green, blue, f32::from(alpha) / 255.0)?;
            rectangles.push((Rect::from_xywh(at.x, at.y, side, side)?, color));
        }
    }

    let whole = rectangles.iter().map(|(rectangle, _)| *rectangle).reduce(|a, b| a.join(&b).unwrap())?;
    let is_filled = rectangles.len() as f32 * side * side == whole.width() * whole.height();
    if is_filled && rectangles.iter().all(|(_, color)| *color == rectangles[0].1) {
        return Some(Piece { rectangles: vec![(whole, rectangles[0].1)], cached: None });
    }
    let mut pixels = Pixmap::new(whole.width() as u32, whole.height() as u32)?;
    fill(&mut pixels, &rectangles, Transform::from_translate(-whole.x(), -whole.y()));
    Some(Piece { rectangles, cached: Some((ivec2(whole.x() as i32, whole.y() as i32), pixels)) })
}
