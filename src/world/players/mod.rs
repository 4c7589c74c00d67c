//! The stock players of a level's view: first person, third person, top-down and platformer.
//!
//! A player is an entity whose position is the eye, or on the canvas the feet. In a level with rules it has a child, its
//! figure, which is what is drawn and what scripts see.

mod boom;
mod flat;
mod flat_camera;
mod motion;

use std::path::Path;

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3};

use self::boom::Boom;
use self::flat::FlatMovement;
use super::actor::Footing;
use super::kinds::yaw_of;
use super::walker_state::direction_of;
use super::{Command, Entity, EntityId, Walker, World, WorldError, WorldEvent};
use crate::input::{Control, Input, Key};
use crate::level::Level;
use crate::level::rules::{PlayerView, Rules};
use crate::level::triggers::{PLAYER, PlayerStart, player_view, point_of, tile_size};
use crate::physics::Rect;
use crate::scene::{Bounds, Object, View};

/// From each camera to the player, in heights of the eye.
const BEHIND: f32 = 2.5;
const ABOVE: f32 = 10.0;

const WAYS: [(&str, char, Key); 4] =
    [("up", 'w', Key::Up), ("down", 's', Key::Down), ("left", 'a', Key::Left), ("right", 'd', Key::Right)];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Players {
    view: PlayerView,
    movement: Movement,
    /// Whether there is anything to dive in.
    pub has_liquids: bool,
}

#[derive(Clone, Copy, Debug)]
enum Movement {
    Walking(Walker, Boom),
    Flat(FlatMovement),
}

impl Players {
    /// `path` is the level's file, for errors.
    pub fn of_level(level: &Level, path: impl AsRef<Path>) -> Result<Self, WorldError> {
        let view = player_view(level);
        if let Some(rules) = level.rules.as_ref().filter(|_| level.background.is_some()) {
            let start = PlayerStart::read(level, path.as_ref()).map_err(WorldError::new)?;
            let reached = reached(level, rules, start);
            let lowest =
                reached.max.y.max(level.canvas.filter(|_| rules.maps.is_empty()).map_or(0.0, |it| it.y as f32));
            let (extent, bottom) =
                (rules.maps.first().map(|_| reached), lowest + start.height + 2.0 * tile_size(rules));
            return Ok(Self {
                view,
                movement: Movement::Flat(FlatMovement { start, extent, bottom }),
                has_liquids: false,
            });
        }
        let walker = Walker::of_level(level, path)?;
        let usual = walker.height * if view == PlayerView::TopDown { ABOVE } else { BEHIND };
        let length = level.rules.as_ref().and_then(|rules| rules.player.distance).unwrap_or(usual);
        let mut looks = level.looks.values().map(|look| &*look.at_rest).chain([level]);
        let has_liquids = looks.any(|look| look.objects().any(Object::is_liquid));
        Ok(Self { view, movement: Movement::Walking(walker, Boom { length, height: walker.height }), has_liquids })
    }

    /// What moves the players, unless the game is flat.
    pub fn walker(&self) -> Option<&Walker> {
        if let Movement::Walking(walker, _) = &self.movement { Some(walker) } else { None }
    }

    /// Adds a [player](World::players) at the start.
    pub fn spawn(&self, world: &mut World) -> EntityId {
        let player = world.spawn(Entity { is_solid: false, ..Entity::new("walker") });
        world.add_player(player);
        self.respawn(world, player);
        player
    }

    /// Puts a player at the start, at rest. One who has come from another level gets the figure of this one.
    pub fn respawn(&self, world: &mut World, player: EntityId) {
        let toward = match &self.movement {
            Movement::Walking(walker, _) => {
                walker.respawn(world, player);
                walker.toward
            }
            Movement::Flat(FlatMovement { start, .. }) => {
                world.walkers.remove(&player);
                world.teleport(player, Affine3A::from_translation(start.eye.with_z(0.0)));
                start.toward.with_z(0.0).normalize_or(Vec3::X)
            }
        };
        let mut figure = world.figure_of(player);
        if world.level().rules.is_none() || world.get(player).is_none() {
            if figure != player {
                world.remove(figure);
            }
            return;
        }
        if figure == player {
            figure = world.spawn(Entity { is_solid: false, ..Entity::new(PLAYER).with_prefab(PLAYER) });
            world.set_name(figure, Some(PLAYER));
            // It fails only under 256 ancestors, and the player is then their own figure.
            let _ = world.set_parent(figure, Some(player));
        }
        self.attach(world, player, yaw_of(toward));
        world.face(figure, if world.is_flat() { toward } else { toward.with_y(0.0) });
        world.forget_motion(figure);
    }

    /// Stands a player's figure at their feet, turned by `yaw`.
    fn attach(&self, world: &mut World, player: EntityId, yaw: f32) {
        let (figure, Some(parent)) = (world.figure_of(player), world.world_transform(player)) else { return };
        let transform = self.walker().map_or(Affine3A::IDENTITY, |walker| {
            let turn = Quat::from_rotation_y(yaw - yaw_of((-parent.z_axis).into()));
            Affine3A::from_rotation_translation(turn, Vec3::NEG_Y * walker.height)
        });
        // Rounding must not count as a change, or a player at rest would need new frames.
        let has_changed =
            figure != player && world.get(figure).is_some_and(|it| !it.transform.abs_diff_eq(transform, 1e-5));
        if let Some(entity) = has_changed.then(|| world.get_mut(figure)).flatten() {
            entity.transform = transform;
        }
    }

    /// Moves a player by a step, just after [`World::step`]. One who falls out of the level is respawned, and in a level
    /// with rules the message `fell` is sent, as `jumped` is at a jump.
    pub fn step(&self, world: &mut World, player: EntityId, command: Command) {
        let (figure, command) = (world.figure_of(player), command.clamped());
        let rise = |world: &World| world.velocity(figure).map_or(0.0, |velocity| velocity.dot(world.up()));
        let rose = rise(world);
        let is_in_level = match &self.movement {
            _ if world.get(player).is_none() => return,
            Movement::Walking(walker, _) if world.level().rules.is_none() => {
                return walker.step(world, player, command);
            }
            Movement::Walking(walker, boom) => self.walk(world, player, (walker, boom), command),
            Movement::Flat(movement) => {
                let mut state = world.flat_players.get(&player).copied().unwrap_or_default();
                let feet = world.position_of(figure).unwrap_or_default().truncate();
                let is_in_level = movement.step(world, figure, &mut state, command);
                let center = state.camera.map_or(feet, |[_, latest]| latest);
                state.camera = Some([center, flat_camera::follow(world, figure, center)]);
                world.flat_players.insert(player, state);
                is_in_level
            }
        };
        let message =
            |name: &str| WorldEvent::Message { name: name.to_owned(), entity: Some(figure), value: true.into() };
        if !is_in_level {
            self.respawn(world, player);
            world.send(message("fell"));
        } else if world.has_gravity() && rise(world) > rose.max(0.0) + world.unit() {
            // Nothing else in a step's own movement sends a player upward so fast.
            world.send(message("jumped"));
        }
    }

    fn walk(
        &self,
        world: &mut World,
        player: EntityId,
        (walker, boom): (&Walker, &Boom),
        mut command: Command,
    ) -> bool {
        let figure = world.figure_of(player);
        let (feet, facing) = (world.position_of(figure).unwrap_or_default(), world.facing(figure));
        let ground = world.walkers.get(&player).and_then(|state| state.ground);
        let carried = ground.map_or(Vec3::ZERO, |ground| world.solids().carried_by_part(ground, feet));
        if self.view == PlayerView::TopDown {
            (command.turn, command.look) = (Vec2::ZERO, Vec2::ZERO);
            world.walkers.entry(player).or_default().angles = Vec2::ZERO;
        }
        let is_in_level = walker.advance(world, player, command);
        let Some(mut state) = world.walkers.get(&player).copied().filter(|_| is_in_level) else { return false };

        let ahead = direction_of(state.angles.with_y(0.0));
        self.attach(world, player, yaw_of(if self.view == PlayerView::FirstPerson { ahead } else { facing }));
        if self.view != PlayerView::FirstPerson && figure != player {
            world.turn_toward(figure, ahead * command.walk.y + ahead.cross(Vec3::Y) * command.walk.x);
        }
        if state.earlier.is_none() {
            world.forget_motion(figure);
        }
        if let Some(actor) = world.actor_mut(figure) {
            actor.footing = state.ground.map_or(Footing::Air, |(id, part)| Footing::On(id, part));
            actor.carried += carried;
        }
        if self.view == PlayerView::ThirdPerson {
            state.drawn_in = boom.drawn_in(world.solids(), walker.camera(world, player, 1.0), state.drawn_in);
            world.walkers.insert(player, state);
        }
        true
    }

    fn has_jump(&self) -> bool {
        self.view == PlayerView::Platformer || self.walker().is_some_and(|walker| walker.jump > 0.0)
    }

    /// The default keys of this view, by action.
    pub fn actions(&self) -> Vec<(&'static str, Control)> {
        if matches!(self.view, PlayerView::FirstPerson | PlayerView::ThirdPerson) {
            return Command::keys().map(|(action, key)| (action, key.into())).collect();
        }
        // In a platformer there is nothing else for Up to do.
        let name = |action| if (action, self.view) == ("up", PlayerView::Platformer) { "jump" } else { action };
        let ways = WAYS
            .into_iter()
            .flat_map(|(action, letter, arrow)| [letter.into(), arrow.into()].map(|it| (name(action), it)));
        let sinks = self.has_liquids.then(|| ("sink", 'c'.into()));
        self.has_jump().then(|| ("jump", ' '.into())).into_iter().chain(ways).chain(sinks).collect()
    }

    /// What [those actions](Self::actions) ask for.
    pub fn command(&self, input: &Input) -> Command {
        let guesses_releases = !input.knows_releases();
        let walk = match self.view {
            PlayerView::FirstPerson | PlayerView::ThirdPerson => return Command::from_input(input),
            PlayerView::Platformer => Vec2::new(input.axis("left", "right"), -f32::from(input.was_pressed("down"))),
            PlayerView::TopDown => {
                let walk = Vec2::new(input.axis("left", "right"), input.axis("down", "up"));
                // A key that another has silenced may well be up, and to keep it would turn every corner into a diagonal.
                match input.newest(&WAYS.map(|(action, ..)| action)).filter(|_| guesses_releases) {
                    Some("left" | "right") => walk.with_y(0.0),
                    Some(_) => walk.with_x(0.0),
                    None => walk,
                }
            }
        };
        let jumps = self.has_jump() && input.was_pressed("jump");
        let ends_jump = self.has_jump() && !guesses_releases && !input.is_held("jump");
        let is_held = |action, is_bound: bool| f32::from(is_bound && input.is_held(action));
        let rise = is_held("jump", self.has_jump()) - is_held("sink", self.has_liquids);
        Command { walk, rise, jumps, ends_jump, guesses_releases, ..Command::of_hands(input) }
    }

    /// What a player sees on a screen of `pixels`, a `share` of the way from the step before to the last.
    pub fn view(&self, world: &World, player: EntityId, share: f32, pixels: UVec2) -> View {
        let (walker, boom) = match &self.movement {
            Movement::Flat(movement) => return flat_camera::view(world, player, movement.extent, share, pixels),
            Movement::Walking(walker, boom) => (walker, boom),
        };
        let own = walker.camera(world, player, share);
        View::new(match self.view {
            PlayerView::ThirdPerson => {
                boom.behind(world.solids(), own, world.walkers.get(&player).map_or(0.0, |state| state.drawn_in))
            }
            PlayerView::TopDown => boom.above(own),
            PlayerView::FirstPerson | PlayerView::Platformer => own,
        })
    }
}

/// The box round a flat level's maps, its start and its solid entities.
fn reached(level: &Level, rules: &Rules, start: PlayerStart) -> Rect {
    let maps = rules.maps.iter().flat_map(|map| [map.corner, map.corner + (map.size.as_vec2() * map.cell).extend(0.0)]);
    let solids = rules.placed.iter().filter(|(_, setup)| setup.is_solid).filter_map(|(&index, setup)| {
        let (at, body) = (point_of(level.entities.get(index)?.properties.get("at")?)?, setup.body?);
        Some([at + body.min, at + body.max])
    });
    let start = Bounds { min: start.eye, max: start.eye };
    Bounds::around(maps.chain(solids.flatten())).map_or(start, |bounds| bounds.union(start)).into()
}
