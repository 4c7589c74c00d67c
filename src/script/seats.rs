//! Scripts in a hosted game: each player has keys, a camera and a prompt of their own, and one of them is the one who acts.
//!
//! In a game that is played alone there are no seats, and nothing here has any effect.

use mlua::IntoLuaMulti;

use super::camera::ScriptedCamera;
use super::runtime::{Runtime, Seat};
use crate::input::Input;
use crate::world::{EntityId, Request};

impl Runtime {
    pub fn add_seat(&self, figure: EntityId) {
        let seat = Seat { input: None, lag: 0, camera: self.camera.get(), prompt: None };
        self.seats.borrow_mut().insert(figure, seat);
    }

    /// If `who` has a seat, then during `work` they are `player`, and theirs are the keys, the camera and the dialogues.
    pub fn acting_as<T>(&self, who: Option<EntityId>, work: impl FnOnce() -> T) -> T {
        if !who.is_some_and(|who| self.seats.borrow().contains_key(&who)) || who == self.acting.get() {
            return work();
        }
        let before = self.acting.replace(who);
        self.name_player();
        let outcome = work();
        self.acting.set(before);
        self.name_player();
        outcome
    }

    /// The one who acts, or else the first.
    pub fn player(&self) -> Option<EntityId> {
        self.acting.get().or_else(|| Some(self.world().figure_of(*self.world().players().first()?)))
    }

    /// The same, but only in a hosted game.
    pub fn seated_player(&self) -> Option<EntityId> {
        self.player().filter(|player| self.seats.borrow().contains_key(player))
    }

    /// Reads the keys of that player. Before their first step there are none.
    pub fn with_input<T>(&self, read: impl FnOnce(&Input) -> T) -> Option<T> {
        let seats = self.seats.borrow();
        match (!seats.is_empty()).then(|| seats.get(&self.player()?)).flatten() {
            Some(seat) => seat.input.as_ref().map(read),
            None => self.has_stepped.get().then(|| read(&self.input.borrow())),
        }
    }

    pub fn name_player(&self) {
        let _ = self.lua.globals().raw_set("player", self.player());
    }

    /// Changes the camera of the one who acts, or else everyone's.
    pub fn direct(&self, change: impl Fn(ScriptedCamera) -> ScriptedCamera) {
        let mut seats = self.seats.borrow_mut();
        let own = seats.iter_mut().filter(|(figure, _)| self.acting.get().is_none_or(|acting| acting == **figure));
        own.for_each(|(_, seat)| seat.camera = change(seat.camera));
        if self.acting.get().is_none() {
            self.camera.set(change(self.camera.get()));
        }
    }

    /// A request for one player, or else for all.
    pub fn addressed(&self, request: Request, to: Option<EntityId>) -> Request {
        match to.filter(|_| !self.seats.borrow().is_empty()) {
            Some(figure) => Request::For(figure, Box::new(request)),
            None => request,
        }
    }

    /// Sends the game's own behaviours a message about a player. Says whether any took it.
    pub fn tell_game(&self, figure: EntityId, message: &str, arguments: impl IntoLuaMulti) -> bool {
        let (instances, arguments) =
            (self.game.get().map(|&game| self.instances_of(game)), self.lua.pack_multi(arguments));
        let (instances, arguments) = (instances.unwrap_or_default(), arguments.unwrap_or_default());
        self.acting_as(Some(figure), || instances.iter().filter(|it| self.deliver(it, message, &arguments)).count() > 0)
    }
}
