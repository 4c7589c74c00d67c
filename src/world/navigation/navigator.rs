//! Walks entities to their goals.
//!
//! A walker that can see a straight way takes it at once. Any other waits in line for a search, and follows its old
//! route meanwhile. Searches are rationed by the nodes that they expand, and never by the clock.

use std::cmp::Reverse;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::follow::{advance, cut_corners, straight_to};
use super::graph::{Graph, Grid};
use super::ground::{Ground, Size, Terrain, ground_from_canvas};
use super::obstacles::{differences, in_plans, survey};
use super::search::Search;
use crate::level::rules::TextMap;
use crate::scene::Bounds;
use crate::world::World;
use crate::world::entity::EntityId;
use crate::world::routes::{End, Obstacle, Route, Routes};

/// The nodes that a step's searches may expand, on average. A search is also charged for its straight walks.
const RATION: u32 = 3000;
const CHARGE_FOR_SEARCH: u32 = 200;
/// A search's limit starts at this and grows by as much or by a sixteenth, once in a step. That spreads the probing of
/// a new level over several steps.
const FIRST_LIMIT: u32 = 128;
const LAST_LIMIT: u32 = 1 << 16;
/// The caches are emptied when they hold more cells than this, or more sizes of body.
const MOST_CELLS: usize = 1 << 18;
const MOST_GRAPHS: usize = 256;
const MOST_WAYPOINTS: usize = 32;
/// A route is dropped after this many steps without use.
const MOST_IDLE: u32 = 120;
/// A route is made again once its goal has moved by this share of the distance to it.
const GOAL_SLACK: f32 = 1.0 / 8.0;
/// A straight way of more strides than this waits for a search.
const LONGEST_AT_ONCE: f32 = 48.0;
/// In strides from the origin. Beyond it, floats are too coarse to walk on.
const FARTHEST: f32 = 1e6;
/// The share of its size that a body is taken to have, so that it fits a gap of just its own width.
const SNUG: f32 = 0.98;
/// Of the grid on a text map, in metres.
const WIDEST_SPACING: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    /// It is on its way, or waits for one to be found.
    Moving,
    Arrived,
    /// It is as near as it can get.
    NoWay,
}

/// Holds only caches, so one that is new gives the same results. The routes are in the world.
#[derive(Debug)]
pub(crate) struct Navigator {
    terrain: Terrain,
    graphs: Vec<Graph>,
    /// Those that the graphs were probed with.
    obstacles: Vec<Obstacle>,
}

/// An entity that walks.
#[derive(Clone, Copy)]
struct Agent {
    is_flat: bool,
    /// From its position to its feet, or on the canvas to its middle.
    offset: Vec3,
    at: Vec3,
    size: Size,
}

impl Navigator {
    pub fn new(world: &World) -> Self {
        Self { terrain: Terrain::new(world), graphs: Vec::new(), obstacles: Vec::new() }
    }

    /// Runs the searches that are due. Call it once in each step, before any `walk_to`.
    pub fn begin_step(&mut self, world: &mut World) {
        world.routes.of.retain(|&id, route| route.idle < MOST_IDLE && world.entities.get(id).is_some());
        if world.routes.of.is_empty() {
            world.routes = Routes::default();
            return;
        }
        let obstacles = survey(world, &world.routes.obstacles);
        let mut routes = std::mem::take(&mut world.routes);
        grow_older(&mut routes, obstacles);
        self.update_graphs(&routes.obstacles);
        self.run_searches(world, &mut routes);
        world.routes = routes;
    }

    /// Moves an entity up to `distance` along its way to `goal`, and turns it that way.
    pub fn walk_to(&self, world: &mut World, id: EntityId, goal: Vec3, distance: f32) -> Progress {
        let Some(agent) = self.agent(world, id).filter(|_| goal.is_finite()) else { return Progress::NoWay };
        let farthest = Vec3::splat(FARTHEST * self.terrain.step);
        let goal = agent.to_ground(goal).clamp(-farthest, farthest);
        let Some(mut route) = world.routes.of.get_mut(&id).map(std::mem::take) else {
            // It starts in the next step, when its own solids are no longer among the obstacles.
            world.routes.of.insert(id, Route { goal, at: agent.at, waited: Some(0), ..Route::default() });
            return if goal == agent.at { Progress::Arrived } else { Progress::Moving };
        };
        let size = Size { floats: route.floats || agent.is_flat, ..agent.size };
        let ground =
            Ground { terrain: &self.terrain, solids: world.solids(), obstacles: &world.routes.obstacles, size };
        let is_new = route.end == End::Partway && route.waypoints.is_empty() && route.waited == Some(0);
        if is_new {
            (route.goal, route.at) = (goal, agent.at);
        } else {
            keep_up(&ground, &mut route, agent.at, goal);
        }
        let blocker = advance(&ground, &mut route, distance);
        if let Some(obstacle) = world.routes.obstacles.iter_mut().find(|obstacle| Some(obstacle.key) == blocker) {
            obstacle.has_blocked = true;
            route.ask_for_search();
        }
        if route.at != agent.at {
            route.at = agent.go(world, id, route.at);
        }
        route.idle = 0;
        let progress = match route.end {
            _ if !route.waypoints.is_empty() => Progress::Moving,
            End::Goal => Progress::Arrived,
            End::Nearest => Progress::NoWay,
            End::Partway => Progress::Moving,
        };
        world.routes.of.insert(id, route);
        progress
    }

    fn update_graphs(&mut self, obstacles: &[Obstacle]) {
        if self.graphs.len() > MOST_GRAPHS || self.cached_cells() > MOST_CELLS {
            self.graphs.clear();
        }
        if self.obstacles != obstacles {
            for bounds in differences(&self.obstacles, obstacles) {
                self.graphs.iter_mut().for_each(|graph| graph.forget(bounds));
            }
            obstacles.clone_into(&mut self.obstacles);
        }
    }

    pub(super) fn cached_cells(&self) -> usize {
        self.graphs.iter().map(Graph::cached_cells).sum()
    }

    /// Serves those who have waited longest.
    fn run_searches(&mut self, world: &World, routes: &mut Routes) {
        routes.debt = routes.debt.min(4 * LAST_LIMIT).saturating_sub(RATION);
        routes.limit = routes.limit.clamp(FIRST_LIMIT, LAST_LIMIT);
        let mut line: Vec<_> =
            routes.of.iter_mut().filter(|(_, route)| route.waited.is_some() && route.idle <= 1).collect();
        line.sort_by_key(|(_, route)| Reverse(route.waited));
        for (&id, route) in line {
            if routes.debt >= RATION {
                break;
            }
            let Some(agent) = self.agent(world, id) else { continue };
            let (work, is_cut_short) = self.plan(world, agent, route, routes.limit);
            routes.debt += work + CHARGE_FOR_SEARCH;
            if is_cut_short {
                routes.limit += FIRST_LIMIT.max(routes.limit / 16);
                route.waited = Some(1);
                break;
            }
        }
    }

    /// Returns the nodes that it took, and whether it should be tried again with a higher limit.
    fn plan(&mut self, world: &World, agent: Agent, route: &mut Route, limit: u32) -> (u32, bool) {
        let Self { terrain, graphs, obstacles } = self;
        let mut ground = Ground { terrain, solids: world.solids(), obstacles, size: agent.size };
        ground.size.floats = ground.floor_under(agent.at).is_none();
        let farthest = Vec3::splat(FARTHEST * terrain.step);
        let (from, goal) = ends_of(&ground, agent.at, route.goal.clamp(-farthest, farthest));
        (route.at, route.floats, route.waited) = (agent.at, ground.size.floats, None);
        if let Some(end) = straight_to(&ground, from, goal) {
            (route.waypoints, route.end) = (vec![end], End::Goal);
            return (4 * ground.strides(from, end) as u32, false);
        }

        let grid = grid_for(world, terrain, agent);
        let index =
            graphs.iter().position(|graph| (graph.grid, graph.size) == (grid, ground.size)).unwrap_or_else(|| {
                graphs.push(Graph::new(grid, ground.size));
                graphs.len() - 1
            });
        let mut search = Search { graph: &mut graphs[index], ground, work: 0 };
        let way = search.run(from, goal, limit);
        let is_cut_short = way.end == End::Partway && limit < LAST_LIMIT;
        // An old route is a better guess than half a search, and so is standing still if there was no way.
        if !is_cut_short || route.waypoints.is_empty() && route.end != End::Nearest {
            let gains = way.corners.last().is_some_and(|last| last.distance(goal) < from.distance(goal) - grid.spacing);
            route.end = match way.end {
                _ if way.corners.len() > MOST_WAYPOINTS => End::Partway,
                End::Partway if !is_cut_short && !gains => End::Nearest,
                end => end,
            };
            route.waypoints = way.corners.into_iter().take(MOST_WAYPOINTS).rev().collect();
            cut_corners(&ground, from, &mut route.waypoints);
        }
        (search.work, is_cut_short)
    }

    fn agent(&self, world: &World, id: EntityId) -> Option<Agent> {
        let (transform, is_flat) = (world.world_transform(id)?, world.is_flat());
        let (position, scale) = (Vec3::from(transform.translation), transform.y_axis.length());
        let body = world.assets.local_body(world.entities.get(id)?);
        let body =
            body.map(|it| Bounds { min: it.min * scale, max: it.max * scale }).filter(|it| it.size().is_finite());
        let body = body.unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO });
        let (offset, half, height) = match is_flat {
            true => (body.center().with_z(0.0), body.size().xy() / 2.0, 0.0),
            false => {
                // It faces its way, so its length does not count.
                let feet = body.min.y.min(0.0);
                (Vec3::Y * feet, Vec2::splat(body.size().x / 2.0), body.max.y - feet)
            }
        };
        // Bodies of nearly one size share a graph.
        let rounded = |length: f32| SNUG * f32::from_bits(length.max(self.terrain.step / 16.0).to_bits() & !0x3_ffff);
        let size = Size { half: half.map(rounded), height: rounded(height), floats: is_flat };
        let at = if is_flat { ground_from_canvas(position + offset) } else { position + offset };
        at.abs().cmplt(Vec3::splat(FARTHEST * self.terrain.step)).all().then_some(Agent { is_flat, offset, at, size })
    }
}

impl Agent {
    /// The point on the ground that it would be at, were it to stand on this one.
    fn to_ground(self, point: Vec3) -> Vec3 {
        if self.is_flat { ground_from_canvas(point + self.offset) } else { point }
    }

    /// Moves and turns the entity. Returns where it then is, which rounding may make a little other than `to`.
    fn go(self, world: &mut World, id: EntityId, to: Vec3) -> Vec3 {
        let from_ground = |point: Vec3| if self.is_flat { point.xz().extend(0.0) } else { point };
        let Some(mut transform) = world.world_transform(id) else { return to };
        transform.translation = (from_ground(to) - self.offset).into();
        world.set_world_transform(id, transform);
        if let Some(way) = (to - self.at).xz().try_normalize() {
            world.turn_toward(id, from_ground(Vec3::new(way.x, 0.0, way.y)));
        }
        let position = world.position_of(id).unwrap_or_default();
        if self.is_flat { self.to_ground(position) } else { position + self.offset }
    }
}

/// Takes the routes on to a new step. Those that a change in the obstacles may have made wrong ask for a search.
fn grow_older(routes: &mut Routes, obstacles: Vec<Obstacle>) {
    let (before, now) = (|| in_plans(&routes.obstacles), || in_plans(&obstacles));
    let has_others = !before().map(|it| it.key).eq(now().map(|it| it.key));
    let has_moved = !before().map(|it| it.corners).eq(now().map(|it| it.corners));
    for route in routes.of.values_mut() {
        let is_done = route.end == End::Goal && route.waypoints.is_empty();
        if has_others && !is_done || has_moved && route.end == End::Nearest {
            route.ask_for_search();
        }
        (route.idle, route.waited) = (route.idle + 1, route.waited.map(|steps| steps.saturating_add(1)));
    }
    routes.obstacles = obstacles;
}

/// Mends a route whose goal or whose walker has been moved.
fn keep_up(ground: &Ground<'_>, route: &mut Route, at: Vec3, goal: Vec3) {
    let was_moved = at.xz() != route.at.xz() || (at.y - route.at.y).abs() > ground.terrain.step;
    let on_floor = || at.with_y(ground.floor_under(at).unwrap_or(at.y));
    let is_lost = was_moved && route.waypoints.last().is_none_or(|&next| ground.walk_onto(on_floor(), next).is_none());
    let is_done = route.waypoints.is_empty() && route.end == End::Goal;
    let slack = if is_done { 0.0 } else { GOAL_SLACK * at.distance(goal) };
    route.at = at;
    if is_lost {
        (route.waypoints, route.end) = (Vec::new(), End::Partway);
    }
    if is_lost || goal.distance(route.goal) > slack {
        let is_another = goal.distance(route.goal) > 4.0 * slack;
        route.goal = goal;
        // A crowd at its goal comes here in every step, and looking for the two floors was most of its cost.
        let is_level = !was_moved && (goal.y - at.y).abs() <= ground.terrain.step / 4.0;
        let ends = || if is_level { (at, goal) } else { ends_of(ground, at, goal) };
        let straight = (ground.strides(at, goal) <= LONGEST_AT_ONCE).then(ends);
        if let Some(end) = straight.and_then(|(from, goal)| straight_to(ground, from, goal)) {
            (route.waypoints, route.end, route.waited) = (vec![end], End::Goal, None);
            return;
        }
        // What was found of the old goal says nothing of this one.
        if route.end == End::Goal || is_another {
            route.end = End::Partway;
        }
        route.ask_for_search();
    } else if route.waypoints.is_empty() && route.end == End::Partway {
        route.ask_for_search();
    }
}

/// Both on the floor that is under them; or, for a body that floats, both at its height.
fn ends_of(ground: &Ground<'_>, from: Vec3, goal: Vec3) -> (Vec3, Vec3) {
    let on_floor = |point: Vec3| point.with_y(ground.floor_under(point).unwrap_or(point.y));
    if ground.size.floats { (from, goal.with_y(from.y)) } else { (on_floor(from), on_floor(goal)) }
}

/// Nodes lie at the middles of the nearest text map's cells, and between them for a body that is wider than a cell.
fn grid_for(world: &World, terrain: &Terrain, agent: Agent) -> Grid {
    let corner = |map: &TextMap| if agent.is_flat { ground_from_canvas(map.corner) } else { map.corner };
    let distance = |map: &TextMap| {
        let size = map.size.as_vec2() * map.cell;
        agent.at.distance(agent.at.max(corner(map)).min(corner(map) + Vec3::new(size.x, 0.0, size.y)))
    };
    let maps = world.level().rules.iter().flat_map(|rules| &rules.maps);
    let nearest = maps.min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|map| map.cell > terrain.step / 4.0);
    let (origin, spacing) = match nearest {
        Some(map) => {
            let least = if 2.0 * agent.size.half.max_element() > map.cell { 2.0 } else { 1.0 };
            (
                corner(map).xz() + map.cell / 2.0,
                map.cell / (map.cell / (WIDEST_SPACING * world.unit())).ceil().max(least),
            )
        }
        // A power of two, since levels are mostly built on one.
        None => (Vec2::ZERO, terrain.step.log2().round().exp2()),
    };
    Grid { origin, spacing, rise: terrain.step / 32.0 }
}
