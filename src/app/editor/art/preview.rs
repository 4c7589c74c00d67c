//! The art as the renderer draws it: playing, in several hues and states.

use glam::{UVec2, Vec2};

use super::ArtEditor;
use super::figure::Asset;
use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::app::widgets::{Area, DIM};
use crate::grid::Grid;
use crate::scene::{Color, Scene, Sprite, State, Stencil};

const BACKGROUND: u32 = 0x3c4454;
/// In cells, for a label.
const NARROWEST: u32 = 8;
const MOST_HUES: u32 = 6;

/// One of the pictures.
struct Sample {
    label: String,
    area: Area,
    sprite: Sprite,
}

impl ArtEditor {
    fn sprite(&self, document: &Document) -> Option<Sprite> {
        Some(match &self.frame.asset {
            Asset::Figure(name) => {
                Sprite::posed(document.level().sheet.figures.get(name)?.get(&self.frame.pose)?, &self.paints.palette)
            }
            Asset::Rows(_) => Sprite::new(&Stencil::new(self.part().drawing.rows()).ok()?, &self.paints.palette),
        })
    }

    /// The canvas and the preview.
    pub(super) fn areas(&self, document: &Document, layout: Layout) -> [Area; 2] {
        if self.shows_only_preview {
            return [Area::default(), Area { size: layout.view.size.with_x(layout.title.size.x), ..layout.view }];
        }
        let (mut canvas, height) = (layout.view, self.sprite(document).map_or(0, |sprite| sprite.size().y));
        let wanted = (height as f32 / layout.pixels_a_cell().y).ceil() as u32 + 2;
        let preview = canvas.cut_bottom(wanted.max(layout.view.size.y / 4).min(layout.view.size.y * 2 / 5));
        [canvas, preview]
    }

    fn samples(&self, document: &Document, layout: Layout) -> Vec<Sample> {
        let (Some(sprite), [_, area]) = (self.sprite(document), self.areas(document, layout)) else {
            return Vec::new();
        };
        let mut states: Vec<_> =
            document.level().sheet.states.iter().map(|(name, &state)| (name.clone(), state)).collect();
        if states.is_empty() {
            states = vec![
                ("faded".to_owned(), State::new().faded(0.8)),
                ("tinted".to_owned(), State::new().tinted(Color::hex(0x80e030), 0.5)),
            ];
        }
        // As large as leaves room for four.
        let cells = sprite.size().as_vec2() / layout.pixels_a_cell();
        let scale =
            ((area.size.as_vec2() / Vec2::new(4.0, 1.0) - Vec2::new(2.0, 2.0)) / cells).min_element().max(1.0) as u32;
        let least = (cells * scale as f32).ceil().as_uvec2() + 2;
        let count = (area.size / least.max(UVec2::new(NARROWEST, 1))).max(UVec2::ONE);
        let total = count.element_product();
        states.truncate(total as usize / 2);
        let hues = (total - states.len() as u32).min(MOST_HUES);
        let of_hue = |hue: f32| (format!("hue {}", (hue * 100.0).round() / 100.0), sprite.clone().with_hue(hue));
        let of_state = |(name, state)| (name, sprite.clone().with_hue(self.paints.hue).with_state(state, 1.0));
        let all: Vec<_> = (0..hues)
            .map(|index| of_hue((self.paints.hue + index as f32 / hues as f32).fract()))
            .chain(states.into_iter().map(of_state))
            .collect();
        let columns = count.x.min(all.len() as u32);
        let size = area.size / UVec2::new(columns, (all.len() as u32).div_ceil(columns));
        let sample = |(index, (label, sprite)): (u32, (String, Sprite))| Sample {
            label,
            area: Area { corner: area.corner + UVec2::new(index % columns, index / columns) * size, size },
            sprite: sprite.with_scale(scale),
        };
        (0..).zip(all).map(sample).collect()
    }

    pub fn draw(&self, scene: &mut Scene, document: &Document, layout: Layout) {
        scene.background = Some(Color::hex(BACKGROUND));
        for Sample { mut area, sprite, .. } in self.samples(document, layout) {
            area.cut_bottom(1);
            scene.add_sprite(sprite.centered_at(layout.middle_of(area).as_ivec2()));
        }
    }

    pub(super) fn write_preview(&self, grid: &mut Grid, document: &Document, layout: Layout) {
        // The last row of labels, and the status line under it.
        let labels = self.areas(document, layout)[1].cut_bottom(1);
        Area { size: labels.size.with_y(2), ..labels }.fill(grid, &[""], DIM);
        for Sample { label, mut area, .. } in self.samples(document, layout) {
            let width = area.size.x as usize;
            area.cut_bottom(1).write(grid, UVec2::ZERO, &format!("{label:^width$}"), DIM);
        }
    }

    pub fn is_animated(&self, document: &Document) -> bool {
        !self.onion_skin.is_empty() || !document.level().sheet.states.is_empty()
    }
}
