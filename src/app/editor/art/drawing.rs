//! A stencil's roles, and the tools' work on them.

use glam::{BVec2, IVec2, ivec2};

use crate::app::editor::source::Node;
use crate::formats::toml_writer::quote;

pub const CLEAR: char = '.';

#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    pub size: IVec2,
    /// Row by row.
    roles: Vec<char>,
}

impl Drawing {
    pub fn from_fn(size: IVec2, role_at: impl Fn(IVec2) -> char) -> Self {
        Self { size, roles: (0..size.x * size.y).map(|index| role_at(ivec2(index % size.x, index / size.x))).collect() }
    }

    /// None unless it is rows of one length.
    pub fn read(node: &Node) -> Option<Self> {
        let rows: Vec<_> = node.children.iter().map(Node::as_text).collect::<Option<_>>().filter(|_| node.is_list())?;
        let width = rows.first()?.chars().count();
        let is_even = width > 0 && rows.iter().all(|row| row.chars().count() == width);
        is_even.then(|| Self { size: ivec2(width as i32, rows.len() as i32), roles: rows.concat().chars().collect() })
    }

    pub fn rows(&self) -> impl Iterator<Item = String> {
        self.roles.chunks(self.size.x as usize).map(String::from_iter)
    }

    pub fn quoted_rows(&self) -> Vec<String> {
        self.rows().map(|row| quote(&row)).collect()
    }

    pub fn roles(&self) -> &[char] {
        &self.roles
    }

    fn index(&self, at: IVec2) -> Option<usize> {
        (at.min_element() >= 0 && at.cmplt(self.size).all()).then(|| (at.y * self.size.x + at.x) as usize)
    }

    /// None outside it. A space is clear too.
    pub fn get(&self, at: IVec2) -> Option<char> {
        self.index(at).map(|index| if self.roles[index] == ' ' { CLEAR } else { self.roles[index] })
    }

    pub fn set(&mut self, at: IVec2, role: char) {
        if let Some(index) = self.index(at).filter(|_| self.get(at) != Some(role)) {
            self.roles[index] = role;
        }
    }

    pub fn line(&mut self, from: IVec2, to: IVec2, role: char) {
        let steps = (to - from).abs().max_element();
        for step in 0..=steps {
            self.set(from + ((to - from).as_vec2() * step as f32 / steps.max(1) as f32).round().as_ivec2(), role);
        }
    }

    /// All that is joined to a pixel by edges, and has its role.
    pub fn fill(&mut self, start: IVec2, role: char) {
        let (old, mut open) = (self.get(start).filter(|&old| old != role), vec![start]);
        while let Some(at) = open.pop().filter(|_| old.is_some()) {
            if self.get(at) == old {
                self.set(at, role);
                open.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| at + step));
            }
        }
    }

    /// Where a pixel is in the mirror image.
    pub fn opposite(&self, at: IVec2, axes: BVec2) -> IVec2 {
        IVec2::select(axes, self.size - 1 - at, at)
    }

    pub fn flipped(&self, axes: BVec2) -> Self {
        Self::from_fn(self.size, |at| self.get(self.opposite(at, axes)).unwrap_or(CLEAR))
    }

    /// Cut or padded at the right and the bottom.
    pub fn resized(&self, size: IVec2) -> Self {
        Self::from_fn(size, |at| self.get(at).unwrap_or(CLEAR))
    }

    pub fn stretched(&self, size: IVec2) -> Self {
        Self::from_fn(size, |at| self.get((2 * at + 1) * self.size / (2 * size)).unwrap_or(CLEAR))
    }

    /// What goes out at one edge comes in at the other.
    pub fn rolled(&self, by: IVec2) -> Self {
        Self::from_fn(self.size, |at| self.get((at - by).rem_euclid(self.size)).unwrap_or(CLEAR))
    }
}
