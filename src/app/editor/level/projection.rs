//! Between the level's coordinates and the screen's pixels.

use glam::{UVec2, Vec2, Vec3};

use super::things::Thing;
use crate::app::editor::layout::Layout;
use crate::app::scroller::Scroller;
use crate::level::{Level, Up};
use crate::scene::{Camera, Color, Scene, Sprite, View};

/// Of the distance to what is looked at: anything nearer is behind the eye.
const NEAR: f32 = 0.01;

pub struct Projection {
    pub view: View,
    pub up: Up,
    pub layout: Layout,
    pub eye: Vec3,
    /// Right, down and ahead.
    pub axes: [Vec3; 3],
    /// The pixels that a length of 1 takes at a depth of 1.
    scale: Vec2,
    is_orthographic: bool,
    near: f32,
}

impl Projection {
    pub fn new(camera: Camera, level: &Level, scroller: Option<&Scroller>, layout: Layout) -> Self {
        let (up, [right, upward, ahead], view) = (level.up(), camera.axes(), View::new(camera));
        let view = match scroller {
            Some(scroller) => {
                let view = scroller.apply(view, layout.pixels_of(layout.view.size));
                view.with_scroll(view.scroll - (layout.pixels_of(layout.view.corner) / view.zoom).as_ivec2())
            }
            None => level.canvas.map_or(view, |size| view.fitting(size, layout.screen.pixels)),
        };
        let height = camera.orthographic.unwrap_or(2.0 * (camera.fov.to_radians() / 2.0).tan());
        let (scale, is_orthographic) = (1.0 / height / layout.screen.pixel_extent(), camera.orthographic.is_some());
        // What a plan cuts away still has its icons and its handles.
        let near = if is_orthographic { f32::MIN } else { NEAR * camera.eye.distance(camera.look_at) };
        let axes = [right, -upward, ahead].map(|axis| up.to_level(axis));
        Self { view, up, layout, eye: up.to_level(camera.eye), axes, scale, is_orthographic, near }
    }

    fn seen(&self, point: Vec3) -> Vec3 {
        self.axes.map(|axis| axis.dot(point - self.eye)).into()
    }

    fn foreshortening(&self, seen: Vec3) -> f32 {
        if self.is_orthographic { 1.0 } else { seen.z.max(self.near) }
    }

    /// The way from the eye to a point.
    pub fn line_of_sight(&self, point: Vec3) -> Vec3 {
        if self.is_orthographic { self.axes[2] } else { point - self.eye }
    }

    fn flattened(&self, seen: Vec3) -> Vec2 {
        seen.truncate() / self.foreshortening(seen) * self.scale + self.layout.screen.pixels.as_vec2() / 2.0
    }

    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        Some(self.seen(point)).filter(|seen| seen.z > self.near).map(|seen| self.flattened(seen))
    }

    pub fn project_flat(&self, point: Vec3) -> Vec2 {
        (point.truncate() - self.view.scroll.as_vec2()) * self.view.zoom as f32
    }

    pub fn pixel_of(&self, thing: &Thing) -> Option<Vec2> {
        thing.at.and_then(|_| {
            if thing.is_flat { Some(self.project_flat(thing.center())) } else { self.project(thing.center()) }
        })
    }

    pub fn cell_of(&self, thing: &Thing) -> Option<UVec2> {
        self.layout.cell_at(self.pixel_of(thing)?)
    }

    /// The length that a row of cells is high at a point.
    pub fn row_at(&self, point: Vec3) -> f32 {
        self.foreshortening(self.seen(point)) / self.scale.y * self.layout.pixels_a_cell().y
    }

    /// How far a pixel is from the middle, at a depth of 1.
    fn aside(&self, pixel: Vec2) -> Vec3 {
        let offset = (pixel - self.layout.screen.pixels.as_vec2() / 2.0) / self.scale;
        self.axes[0] * offset.x + self.axes[1] * offset.y
    }

    /// The direction of the ray through a pixel.
    pub fn ray(&self, pixel: Vec2) -> Vec3 {
        if self.is_orthographic { self.axes[2] } else { (self.aside(pixel) + self.axes[2]).normalize() }
    }

    /// Where the ray through a pixel meets a plane, unless it only grazes it.
    pub fn on_plane(&self, pixel: Vec2, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let (start, ray) =
            (if self.is_orthographic { self.eye + self.aside(pixel) } else { self.eye }, self.ray(pixel));
        let distance = (point - start).dot(normal) / ray.dot(normal);
        ((distance > 0.0 || self.is_orthographic) && ray.dot(normal).abs() > 0.03).then(|| start + ray * distance)
    }

    pub fn line(&self, scene: &mut Scene, ends: [Vec3; 2], pen: Pen) {
        let [a, b] = ends.map(|end| self.seen(end));
        if a.z.max(b.z) > self.near {
            let before_eye = |end: Vec3, other: Vec3| {
                if end.z < self.near { end.lerp(other, (self.near - end.z) / (other.z - end.z)) } else { end }
            };
            self.stroke(scene, [before_eye(a, b), before_eye(b, a)].map(|end| self.flattened(end)), pen);
        }
    }

    /// A line between pixels, as far as it is on the screen.
    pub fn stroke(&self, scene: &mut Scene, [a, b]: [Vec2; 2], Pen(color, opacity): Pen) {
        let [low, high] =
            [Vec2::splat(-2.0), self.layout.screen.pixels.as_vec2() + 2.0].map(|edge| (edge - a) / (b - a + 1e-4));
        let (enter, leave) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(1.0));
        if enter <= leave && (a + b).is_finite() {
            let [from, to] = [enter, leave]
                .map(|share| (a.lerp(b, share) / self.view.zoom as f32).floor().as_ivec2() + self.view.scroll);
            scene.add_sprite(Sprite::line(from, to, 1, Color::hex(color)).with_opacity(opacity).with_layer(i32::MAX));
        }
    }
}

/// A colour and an opacity.
#[derive(Clone, Copy)]
pub struct Pen(pub u32, pub f32);
