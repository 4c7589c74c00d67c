//! What the player sees over the level, and the keys that they play with.

use std::collections::BTreeMap;

use glam::UVec2;

use crate::input::Control;
use crate::level::Value;
use crate::level::schema::game::StockChoice;
use crate::scene::{Color, Palette, Stencil};

/// The screens that every game has, whether or not it defines them.
pub(crate) const STOCK_SCREENS: [&str; 4] = ["title", "pause", "won", "lost"];

/// The HUD, the screens and the controls.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interface {
    pub hud: Vec<HudItem>,
    pub screens: BTreeMap<String, ScreenSetup>,
    /// Each action with its keys, which take the place of any default ones.
    pub controls: BTreeMap<String, Vec<Control>>,
}

/// A place on the screen, in halves of its width and height.
pub(crate) type Anchor = UVec2;

/// One line of the HUD. Its strings are expressions, but for `text`, which is a template.
#[derive(Clone, Debug)]
pub(crate) struct HudItem {
    pub anchor: Anchor,
    pub when: Option<String>,
    pub text: Option<String>,
    pub icon: Option<Icon>,
    pub palette: Option<Palette>,
    /// How many times the icon shows.
    pub count: Option<String>,
    pub bar: Option<String>,
    /// A full bar, or a full row of icons.
    pub max: Option<String>,
    /// Of the bar, in characters.
    pub width: u32,
    pub color: Color,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Icon {
    Glyph(char),
    Stencil(Stencil),
}

/// What a level says of a screen. The rest is as the stock one of that name has it.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScreenSetup {
    pub when: Option<String>,
    pub title: Option<String>,
    pub text: Option<String>,
    pub color: Option<Color>,
    pub sound: Option<String>,
    pub choices: Option<Vec<ChoiceSetup>>,
}

#[derive(Clone, Debug)]
pub(crate) struct ChoiceSetup {
    pub does: StockChoice,
    /// A template, in place of the stock words.
    pub text: Option<String>,
    pub when: Option<String>,
    pub actions: Option<Value>,
}

impl From<StockChoice> for ChoiceSetup {
    fn from(does: StockChoice) -> Self {
        Self { does, text: None, when: None, actions: None }
    }
}
