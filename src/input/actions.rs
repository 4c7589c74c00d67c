use super::{Button, Key};

/// Something that can be held down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Control {
    /// A key. A letter is the same key in either case.
    Key(Key),
    /// A mouse button.
    Button(Button),
}

impl From<Key> for Control {
    fn from(key: Key) -> Self {
        match key {
            Key::Char(character) => Self::Key(Key::Char(character.to_lowercase().next().unwrap_or(character))),
            key => Self::Key(key),
        }
    }
}

impl From<char> for Control {
    fn from(character: char) -> Self {
        Key::Char(character).into()
    }
}

impl From<Button> for Control {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}

/// What a game calls its keys and buttons.
///
/// ```
/// use glyphray::{Actions, Button, Key};
///
/// let actions = Actions::new().with("left", 'a').with("left", Key::Left).with("fire", Button::Left);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Actions(Vec<(String, Option<Control>)>);

impl Actions {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a control to an action. An action may have several, and a control may serve several.
    #[must_use]
    pub fn with(mut self, action: &str, control: impl Into<Control>) -> Self {
        self.0.push((action.to_owned(), Some(control.into())));
        self
    }

    /// Adds an action that may have no control.
    #[cfg(feature = "cli")]
    pub(crate) fn with_unbound(mut self, action: &str) -> Self {
        self.0.push((action.to_owned(), None));
        self
    }

    pub(super) fn has(&self, action: &str) -> bool {
        self.0.iter().any(|(name, _)| name == action)
    }

    #[track_caller]
    pub(super) fn controls(&self, action: &str) -> impl Iterator<Item = Control> {
        assert!(self.has(action), "the game has no action called {action:?}");
        self.0.iter().filter(move |(name, _)| name == action).filter_map(|(_, control)| *control)
    }
}
