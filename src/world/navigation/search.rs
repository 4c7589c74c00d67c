//! A* over the walk graph.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::{astar, bfs_reach};
use smallvec::SmallVec;

use super::graph::{DIAGONAL_COST, Graph, Node, STRAIGHT_COST};
use super::ground::Ground;
use crate::world::routes::End;

/// A goal from which fewer nodes than this can be reached is shut in, as on top of a crate. No search for it needs to
/// cover a large level: one of `AROUND_SHUT_IN` nodes finds a place near it.
const SHUT_IN: usize = 512;
const AROUND_SHUT_IN: u32 = 4096;
/// The share of a body's width that stands for a point.
pub(super) const THIN: f32 = 0.05;

pub(super) struct Way {
    /// The first can be walked to from the start, and each from the one before.
    pub corners: Vec<Vec3>,
    /// `Partway` if the search reached its limit.
    pub end: End,
}

pub(super) struct Search<'a> {
    pub graph: &'a mut Graph,
    pub ground: Ground<'a>,
    /// How many nodes it has expanded.
    pub work: u32,
}

impl Search<'_> {
    /// The shortest way to the goal, or else to the nearest point that `limit` nodes lead to.
    pub fn run(&mut self, from: Vec3, goal: Vec3, limit: u32) -> Way {
        let (grid, thin) = (self.graph.grid, self.ground.narrowed(THIN));
        // A body that has been put into a wall can still walk out of it.
        let starts = Some(self.nodes_around(from, self.ground)).filter(|starts| !starts.is_empty());
        let (starts, ends) = (starts.unwrap_or_else(|| self.nodes_around(from, thin)), self.nodes_around(goal, thin));
        let is_shut_in = limit > AROUND_SHUT_IN && self.is_shut_in(&ends, &starts);
        let limit = if is_shut_in { AROUND_SHUT_IN } else { limit };

        let work_before = self.work;
        let (nodes, end) = match self.a_star(from, &starts, goal, &ends, limit) {
            Ok(nodes) => (nodes, End::Goal),
            Err(nearest) => {
                let is_cut_short = self.work - work_before >= limit && !is_shut_in;
                let to_nearest = |node| self.a_star(from, &starts, grid.point_of(node), &[node], 2 * limit).ok();
                (
                    nearest.and_then(to_nearest).unwrap_or_default(),
                    if is_cut_short { End::Partway } else { End::Nearest },
                )
            }
        };
        let mut corners: Vec<_> = corners_of(&nodes).map(|node| grid.point_of(node)).collect();
        let Some(&last) = corners.last().filter(|_| end != End::Partway) else { return Way { corners, end } };

        let stop = self.ground.approach(last, last + (goal - last).with_y(0.0).clamp_length_max(3.0 * grid.spacing));
        corners.push(stop);
        // A goal may be nearer to a wall than the body can be.
        let is_there = stop.xz().distance(goal.xz()) <= self.ground.size.half.length() + grid.spacing / 16.0;
        Way { corners, end: if is_there { end } else { End::Nearest } }
    }

    /// The nodes near a point that `ground`'s body can walk to from it, and that the graph's body has room at.
    fn nodes_around(&self, point: Vec3, ground: Ground<'_>) -> Vec<Node> {
        let grid = self.graph.grid;
        let first = grid.cell_of(point).floor().as_ivec2();
        let within = |offsets: std::ops::RangeInclusive<i32>| {
            let cells =
                offsets.clone().flat_map(|z| offsets.clone().map(move |x| Node::new(first.x + x, 0, first.y + z)));
            let reached = cells.filter_map(|cell| ground.walk(point, grid.point_of(cell)));
            reached.filter(|&end| self.ground.fits(end)).map(|end| grid.node_at(end)).collect::<Vec<_>>()
        };
        Some(within(0..=1)).filter(|nodes| !nodes.is_empty()).unwrap_or_else(|| within(-1..=2))
    }

    fn is_shut_in(&mut self, ends: &[Node], starts: &[Node]) -> bool {
        let neighbours = |node: &Option<Node>| -> Vec<_> {
            self.work += 1;
            match *node {
                None => ends.iter().copied().map(Some).collect(),
                Some(node) => {
                    self.graph.neighbours(node, &self.ground).into_iter().map(|(node, _)| Some(node)).collect()
                }
            }
        };
        let reached: Vec<_> = bfs_reach(None, neighbours).flatten().take(SHUT_IN).collect();
        reached.len() < SHUT_IN && !starts.iter().any(|start| reached.contains(start))
    }

    /// The nodes from one of `starts` to one of `ends`. If there is no such way, the node that came nearest the goal.
    fn a_star(
        &mut self,
        from: Vec3,
        starts: &[Node],
        goal: Vec3,
        ends: &[Node],
        limit: u32,
    ) -> Result<Vec<Node>, Option<Node>> {
        let (grid, expanded, mut nearest) = (self.graph.grid, Cell::new(0), (f32::INFINITY, None));
        let (from_cell, goal_cell) = (grid.cell_of(from), grid.cell_of(goal));
        // `None` stands for the point `from`.
        let successors = |node: &Option<Node>| -> SmallVec<[_; 8]> {
            let Some(node) = *node else {
                return starts.iter().map(|&start| (Some(start), octile(start.xz().as_vec2() - from_cell))).collect();
            };
            expanded.set(expanded.get() + 1);
            let distance = grid.point_of(node).distance_squared(goal);
            if distance < nearest.0 {
                nearest = (distance, Some(node));
            }
            self.graph.neighbours(node, &self.ground).into_iter().map(|(node, cost)| (Some(node), cost)).collect()
        };
        let heuristic = |node: &Option<Node>| node.map_or(0, |node| octile(node.xz().as_vec2() - goal_cell));
        // Two probes of one floor may round its height differently.
        let is_end = |node: Node| ends.iter().any(|end| end.xz() == node.xz() && end.y.abs_diff(node.y) <= 1);
        let found = astar(&None, successors, heuristic, |node| expanded.get() >= limit || node.is_some_and(is_end));
        self.work += expanded.get();
        let nodes: Vec<_> = found.into_iter().flat_map(|(nodes, _)| nodes).flatten().collect();
        if nodes.last().copied().is_some_and(is_end) { Ok(nodes) } else { Err(nearest.1) }
    }
}

/// The cost of going this many cells where nothing is in the way.
fn octile(cells: Vec2) -> u32 {
    let (most, least) = (cells.abs().max_element(), cells.abs().min_element());
    (most * STRAIGHT_COST as f32 + least * (DIAGONAL_COST - STRAIGHT_COST) as f32).round() as u32
}

/// The first node, the last, and those where the way turns.
fn corners_of(nodes: &[Node]) -> impl Iterator<Item = Node> {
    let turns = nodes.windows(3).filter(|three| (three[1] - three[0]).xz() != (three[2] - three[1]).xz());
    let last = nodes.last().filter(|_| nodes.len() > 1);
    nodes.first().into_iter().chain(turns.map(|three| &three[1])).chain(last).copied()
}
