//! The keys of each action: those of the player's view, then the level's `[controls]`, then the user's own.

use super::preferences::Preferences;
use crate::app::walker::played::Played;
use crate::input::{Actions, Control, Key};

/// Of each list, the first that the game has names one way to move.
const MOVES: [&[&str]; 4] = [&["ahead", "up"], &["left"], &["back", "down"], &["right"]];
/// The action that opens a line to type in, in a hosted game.
pub const CHAT: &str = "chat";
const HINT_WIDTH: usize = 72;

#[derive(Clone, Default)]
pub struct Bindings {
    actions: Vec<(String, Vec<Control>)>,
    /// Those that the level names.
    own: Vec<String>,
    may_fly: bool,
    may_dive: bool,
}

impl Bindings {
    pub fn new(played: Played<'_>, preferences: &Preferences, has_chat: bool) -> Self {
        let mut bindings = Self { may_fly: played.may_fly, may_dive: played.players.has_liquids, ..Self::default() };
        for (action, control) in played.default_actions() {
            bindings.keys_mut(&action).push(control);
        }
        let mut controls =
            Vec::from_iter(played.world.level().rules.iter().flat_map(|rules| rules.interface.controls.clone()));
        if has_chat && controls.iter().all(|(action, _)| action != CHAT) {
            let is_free = |key: &Control| controls.iter().all(|(_, keys)| !keys.contains(key));
            let key = ['t', '/'].map(Control::from).into_iter().find(is_free);
            controls.push((CHAT.to_owned(), Vec::from_iter(key)));
        }
        bindings.own = controls.iter().map(|(action, _)| action.clone()).collect();
        bindings.replace(controls);
        let chosen = preferences.keys.iter().filter(|(action, _)| bindings.keys(action).is_some());
        let keys = |names: &[String]| names.iter().filter_map(|name| Control::named(name)).collect();
        bindings.replace(chosen.map(|(action, names)| (action.clone(), keys(names))).collect());
        bindings
    }

    /// The other actions lose these keys.
    fn replace(&mut self, changes: Vec<(String, Vec<Control>)>) {
        for (_, keys) in &mut self.actions {
            keys.retain(|key| !changes.iter().any(|(_, taken)| taken.contains(key)));
        }
        for (action, keys) in changes {
            *self.keys_mut(&action) = keys;
        }
    }

    fn keys_mut(&mut self, action: &str) -> &mut Vec<Control> {
        let index = self.actions.iter().position(|(name, _)| name == action).unwrap_or_else(|| {
            self.actions.push((action.to_owned(), Vec::new()));
            self.actions.len() - 1
        });
        &mut self.actions[index].1
    }

    pub fn keys(&self, action: &str) -> Option<&[Control]> {
        self.actions.iter().find(|(name, _)| name == action).map(|(_, keys)| &keys[..])
    }

    /// The name of an action's first key.
    pub fn key_name(&self, action: &str) -> Option<String> {
        self.keys(action)?.first()?.name()
    }

    /// Those that the user may change.
    pub fn listed(&self) -> impl Iterator<Item = &(String, Vec<Control>)> {
        let is_idle = |name: &str| !self.may_fly && (name == "fly" || name == "sink" && !self.may_dive);
        self.actions.iter().filter(move |(name, _)| self.own.contains(name) || !is_idle(name))
    }

    pub fn uses(&self, control: Control) -> bool {
        self.listed().any(|(_, keys)| keys.contains(&control))
    }

    pub fn actions(&self) -> Actions {
        self.actions.iter().fold(Actions::new(), |actions, (name, keys)| {
            keys.iter().fold(actions.with_unbound(name), |actions, &key| actions.with(name, key))
        })
    }

    /// Gives an action one key. Another that this leaves with none gets the first one's old keys.
    pub fn rebind(&self, action: &str, key: Control, preferences: &mut Preferences) {
        let names = |keys: &[Control]| keys.iter().filter(|&&old| old != key).filter_map(|old| old.name()).collect();
        for (other, keys) in self.listed().filter(|(_, keys)| keys.contains(&key)) {
            let kept = if keys.len() > 1 { keys } else { self.keys(action).unwrap_or_default() };
            preferences.keys.insert(other.clone(), names(kept));
        }
        preferences.keys.insert(action.to_owned(), Vec::from_iter(key.name()));
    }

    /// The keys that a new player needs.
    pub fn hint(&self) -> String {
        // With no way up, as in a platformer, there is no way down.
        let has_depth = MOVES[0].iter().any(|name| self.key_name(name).is_some());
        let moves = MOVES
            .iter()
            .filter(|names| has_depth || names.len() == 1)
            .filter_map(|names| names.iter().find_map(|name| self.key_name(name)));
        let moves = Some(moves.collect::<Vec<_>>().join(" ")).filter(|keys| !keys.is_empty());
        // The use key is shown when there is something to use.
        let usual = ["jump"].into_iter().filter(|usual| !self.own.iter().any(|own| own == usual));
        let others = usual.chain(self.own.iter().map(String::as_str));
        let others = others.filter_map(|action| Some(format!("{}: {action}", self.key_name(action)?)));
        let has = |action, key: Key| self.keys(action).is_some_and(|keys| keys.contains(&key.into()));
        let turns = (has("turn left", Key::Left) && has("turn right", Key::Right)).then(|| "arrows: turn".to_owned());
        let all = moves.map(|keys| format!("{keys}: move")).into_iter().chain(turns).chain(others);
        let mut lines: Vec<String> = Vec::new();
        for item in all.chain(["Esc: menu".to_owned()]) {
            match lines.last_mut() {
                Some(line) if line.len() + item.len() < HINT_WIDTH => *line += &format!("   {item}"),
                _ => lines.push(item),
            }
        }
        lines.join("\n")
    }
}

/// Those that a guest's intents go by.
pub fn action_names(played: Played<'_>) -> Vec<String> {
    Bindings::new(played, &Preferences::default(), false).actions.into_iter().map(|(name, _)| name).collect()
}
