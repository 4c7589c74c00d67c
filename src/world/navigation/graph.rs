//! The walk graph: places to stand on a square grid, each with a height, so that floors can lie above each other.
//!
//! A node's edges are probed when a search first needs them. They depend only on the node and on the solids round it,
//! so what is in the cache changes no route.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::ground::{Ground, Size};
use crate::scene::Bounds;

/// Its column, its height in `Grid::rise`s, and its row.
pub(super) type Node = IVec3;

/// Of an edge along an axis, and of a diagonal one.
pub(super) const STRAIGHT_COST: u32 = 100;
pub(super) const DIAGONAL_COST: u32 = 141;

/// Diagonal number `n` lies between the directions `n` and `n + 1`.
const DIRECTIONS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// How much higher the neighbour in each direction is, if the body can walk there.
type Edges = [Option<i16>; 8];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Grid {
    /// Where the node 0, 0 is.
    pub origin: Vec2,
    pub spacing: f32,
    /// Heights are rounded to this.
    pub rise: f32,
}

impl Grid {
    pub fn point_of(&self, node: Node) -> Vec3 {
        let across = self.origin + node.xz().as_vec2() * self.spacing;
        Vec3::new(across.x, node.y as f32 * self.rise, across.y)
    }

    pub fn node_at(&self, point: Vec3) -> Node {
        let cell = self.cell_of(point).round().as_ivec2();
        Node::new(cell.x, (point.y / self.rise).round() as i32, cell.y)
    }

    pub fn cell_of(&self, point: Vec3) -> Vec2 {
        (point.xz() - self.origin) / self.spacing
    }
}

/// For one size of body.
#[derive(Debug)]
pub(super) struct Graph {
    pub grid: Grid,
    pub size: Size,
    /// The nodes that have been probed, by column and row, each with its height.
    cells: HashMap<IVec2, SmallVec<[(i32, Edges); 1]>, RandomState>,
}

impl Graph {
    pub fn new(grid: Grid, size: Size) -> Self {
        Self { grid, size, cells: HashMap::default() }
    }

    pub fn cached_cells(&self) -> usize {
        self.cells.len()
    }

    /// Each with the cost of going there.
    pub fn neighbours(&mut self, node: Node, ground: &Ground<'_>) -> SmallVec<[(Node, u32); 8]> {
        let floors = self.cells.entry(node.xz()).or_default();
        let known = floors.iter().find(|(height, _)| *height == node.y).map(|&(_, edges)| edges);
        let edges = known.unwrap_or_else(|| {
            let edges = probe(&self.grid, node, ground);
            floors.push((node.y, edges));
            edges
        });
        let neighbour = |([x, z], rise): ([i32; 2], Option<i16>)| {
            Some((node + IVec3::new(x, rise?.into(), z), if x * z == 0 { STRAIGHT_COST } else { DIAGONAL_COST }))
        };
        DIRECTIONS.into_iter().zip(edges).filter_map(neighbour).collect()
    }

    /// Forgets the edges that a solid in this box could touch.
    pub fn forget(&mut self, bounds: Bounds) {
        let margin = self.size.half.length() / self.grid.spacing + 1.5;
        let (min, max) =
            ((self.grid.cell_of(bounds.min) - margin).ceil(), (self.grid.cell_of(bounds.max) + margin).floor());
        if (max - min).element_product() < self.cells.len() as f32 && min.abs().max(max.abs()).max_element() < 1e7 {
            for row in min.y as i32..=max.y as i32 {
                (min.x as i32..=max.x as i32).for_each(|column| _ = self.cells.remove(&IVec2::new(column, row)));
            }
        } else {
            self.cells.retain(|cell, _| cell.as_vec2().cmplt(min).any() || cell.as_vec2().cmpgt(max).any());
        }
    }
}

fn probe(grid: &Grid, node: Node, ground: &Ground<'_>) -> Edges {
    let mut edges = [None; 8];
    for (index, [x, z]) in DIRECTIONS.into_iter().enumerate() {
        // Most diagonals beside a wall would clip it, so they are not worth a probe.
        if index < 4 || edges[index - 4].and(edges[(index - 3) % 4]).is_some() {
            let end = ground.walk(grid.point_of(node), grid.point_of(node + IVec3::new(x, 0, z)));
            edges[index] = end.and_then(|end| (grid.node_at(end).y - node.y).try_into().ok());
        }
    }
    edges
}
