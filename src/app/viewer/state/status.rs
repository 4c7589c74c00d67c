//! The status line, with its timeline; and the line over it that says what has been picked.

use glam::{DVec3, UVec2};

use super::Viewer;
use crate::app::facts::triangles_of;
use crate::app::options::values::{SHOWS, Shown, name_of};
use crate::app::viewed_level::{angles_of, name_of_node, subtree};
use crate::app::widgets::{ACCENT, Area, DIM, PLAIN, shortened, width_of};
use crate::grid::Grid;
use crate::input::{Button, Mouse};
use crate::level::keys::printable;

/// The columns for the time, to the left of the timeline.
const CLOCK_WIDTH: u32 = 9;

impl Viewer {
    pub(super) fn name(&self) -> String {
        printable(self.path.file_name().unwrap_or_default().display())
    }

    /// With about five digits of the model's size.
    pub(super) fn number(&self, value: f64) -> String {
        let decimals = (4.0 - self.viewed.bounds().size().length().log10()).ceil().clamp(0.0, 20.0) as usize;
        let text = format!("{value:.decimals$}");
        let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
        if text == "-0" { "0" } else { text }.to_owned()
    }

    pub(super) fn numbers(&self, point: DVec3) -> String {
        point.to_array().map(|value| self.number(value)).join(",")
    }

    /// The cells of the timeline and the seconds that they stand for, if there is one.
    fn timeline(&self) -> Option<(Area, f64)> {
        let (cells, period) = (self.screen.cells, self.viewed.period().filter(|_| self.shows_status)?);
        let width = cells.x / 5;
        (width >= 8 && cells.y > 2)
            .then(|| (Area { corner: cells - UVec2::new(width + 1, 1), size: UVec2::new(width, 1) }, period))
    }

    /// Says whether the mouse is on the timeline, or has been since it was pressed.
    pub(super) fn scrub(&mut self, action: Mouse, pixel: UVec2) -> bool {
        let Some((area, period)) = self.timeline() else { return false };
        let cell = pixel * self.screen.cells / self.screen.pixels;
        let was_scrubbing = std::mem::take(&mut self.is_scrubbing);
        self.is_scrubbing = match action {
            Mouse::Press(Button::Left) => area.locate(cell).is_some(),
            Mouse::Drag(Button::Left) => was_scrubbing,
            _ => false,
        };
        if self.is_scrubbing {
            let column = cell.x.saturating_sub(area.corner.x).min(area.size.x - 1);
            (self.time, self.is_paused) = (period * (f64::from(column) + 1e-6) / f64::from(area.size.x), true);
        }
        self.is_scrubbing || was_scrubbing
    }

    /// Gives the rows that it takes.
    pub(super) fn draw_status(&self, grid: &mut Grid) -> u32 {
        let mut rest = Area::of(UVec2::new(grid.columns(), grid.rows()));
        if self.shows_status && rest.size.y > 2 {
            let (line, timeline) = (rest.cut_bottom(1), self.timeline());
            let room = timeline.map_or(line.size.x, |(area, _)| area.corner.x.saturating_sub(CLOCK_WIDTH));
            let width = (room as usize).saturating_sub(2);
            line.fill(grid, &[shortened(&self.status(width), width)], PLAIN);
            if let Some((area, period)) = timeline {
                let time = self.time.rem_euclid(period);
                let passed = ((time / period * f64::from(area.size.x)) as usize).min(area.size.x as usize - 1);
                line.write(grid, UVec2::X * room, &format!("{time:6.2} s"), PLAIN);
                area.write(grid, UVec2::ZERO, &"-".repeat(area.size.x as usize), DIM);
                area.write(grid, UVec2::ZERO, &("=".repeat(passed) + if self.is_paused { "|" } else { ">" }), ACCENT);
            }
        }
        if let Some(text) = self.what_is_picked().filter(|_| rest.size.y > 2) {
            let line = rest.cut_bottom(1);
            Area { size: line.size.min(UVec2::new(width_of(&text) as u32 + 2, 1)), ..line }.fill(grid, &[text], ACCENT);
        }
        grid.rows() - rest.size.y
    }

    /// What matters least is left out until it fits the `width`.
    fn status(&self, width: usize) -> String {
        let (level, flags) = (&self.viewed.level, &self.options.inspection);
        let place =
            if self.list.len() > 1 { format!("{}/{} ", self.list.index + 1, self.list.len()) } else { String::new() };
        if let Some(next) =
            self.list.current().filter(|_| self.list.is_reading() || self.error.is_some() && self.reloads.is_none())
        {
            return format!(
                "{place}{}{}",
                printable(next.display()),
                if self.list.is_reading() { ": reading..." } else { "" }
            );
        }
        let (angles, hidden) = (angles_of(self.camera), self.viewed.parts.hidden.len());
        let count = |count: u64, things| (count > 0).then(|| format!("{count} {things}"));
        let parts = [
            (0, Some(place + &shortened(&self.name(), width / 2))),
            (6, count(level.triangle_count(), "triangles").or(count(level.point_count(), "points"))),
            (2, (flags.show != Shown::Color).then(|| name_of(SHOWS, &flags.show).to_owned())),
            (1, count(hidden as u64, "hidden")),
            (1, self.section().map(|section| format!("section {section}"))),
            (1, flags.grid.then(|| format!("grid {}", self.number(self.viewed.grid_spacing().into())))),
            (5, level.playing().first().map(|&index| format!("animation {}", level.animations()[index].name))),
            (
                3,
                (!self.viewed.is_flat())
                    .then(|| format!("az {:.0} el {:.0}", angles.x.round() + 0.0, angles.y.round() + 0.0)),
            ),
            (4, self.camera.orthographic.map(|_| "orthographic".to_owned())),
        ];
        let down_to = |last: u32| {
            Vec::from_iter(parts.iter().filter(|(rank, _)| *rank <= last).filter_map(|(_, part)| part.as_deref()))
                .join("  ")
        };
        (2..=6).rev().map(down_to).find(|text| width_of(text) <= width).unwrap_or_else(|| down_to(1))
    }

    fn what_is_picked(&self) -> Option<String> {
        let (level, at) = (&self.viewed.level, |index: usize| self.viewed.in_input(self.picked[index].point));
        Some(match &self.picked[..] {
            [_, _] => format!(
                "distance {}; difference {}; to {}",
                self.number(at(0).distance(at(1))),
                self.numbers(at(1) - at(0)),
                self.numbers(at(1))
            ),
            [one] => format!("{} at {}", one.name.clone().unwrap_or(self.name()), self.numbers(at(0))),
            _ => {
                let nodes = &level.nodes[subtree(level, self.selected?)];
                let triangles: usize = nodes.iter().map(|node| triangles_of(level, &node.parts)).sum();
                let state = if self.viewed.parts.hidden.contains(&self.selected?) {
                    "hidden; H shows it"
                } else {
                    "H hides it, I isolates it"
                };
                format!("{} ({triangles} triangles in all): {state}", name_of_node(level, self.selected?))
            }
        })
    }
}
