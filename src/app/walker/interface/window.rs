//! A menu that stops the game: a screen, a dialogue or a question.

use super::surface::{Metrics, Surface};
use super::title::BigTitle;
use crate::app::widgets::{Answer, Menu, Place, Row};
use crate::input::Event;
use crate::level::Value;
use crate::level::schema::game::StockChoice;
use crate::scene::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Title,
    Pause,
    /// The game is won or lost, so Esc does not close it.
    End,
    Screen,
    Dialogue,
    /// Whether to quit.
    Question,
}

/// What the user asks for in a window.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    /// With the level's own actions, which run first.
    Stock(StockChoice, Option<Value>),
    /// To a dialogue.
    Answer(usize),
    /// To quit, with no more questions.
    Leave,
}

impl From<StockChoice> for Choice {
    fn from(choice: StockChoice) -> Self {
        Self::Stock(choice, None)
    }
}

pub struct Window {
    pub purpose: Purpose,
    pub menu: Menu,
    choices: Vec<Choice>,
    /// The name of the screen that it shows, and the colour of its title.
    pub screen: Option<(String, Color)>,
    pub sound: Option<String>,
}

impl Window {
    pub fn new(purpose: Purpose, title: &str, rows: impl IntoIterator<Item = (Row, Choice)>) -> Self {
        let mut menu = Menu { title: title.to_owned(), ..Menu::default() };
        let choices;
        (menu.list.rows, choices) = rows.into_iter().unzip();
        Self { purpose, menu, choices, screen: None, sound: None }
    }

    pub fn screen_name(&self) -> Option<&str> {
        self.screen.as_ref().map(|(name, _)| name.as_str())
    }

    pub fn rows(&self) -> impl Iterator<Item = (&str, &Choice)> {
        self.menu.list.rows.iter().map(|row| row.label.as_str()).zip(&self.choices)
    }

    /// The first choice that goes on with the game.
    pub fn way_out(&self) -> Choice {
        let resumes = |choice: &&Choice| matches!(choice, Choice::Stock(StockChoice::Resume, _));
        self.choices.iter().find(resumes).cloned().unwrap_or(StockChoice::Resume.into())
    }

    /// A screen's title goes above the menu, if it can be shown in large letters.
    fn lay_out(&self, metrics: &Metrics<'_>) -> (Menu, Option<BigTitle>) {
        let spare_rows = metrics.cells.y.saturating_sub(self.menu.area(metrics.cells).size.y + 2);
        let big = |&(_, color): &_| BigTitle::new(&self.menu.title, color, metrics, spare_rows);
        let outline = metrics.outline(self.screen.as_ref().map(|&(_, color)| color));
        let menu = Menu { outline, ..self.menu.clone() };
        match self.screen.as_ref().and_then(big) {
            Some(big) => (Menu { title: String::new(), place: Place::Under(big.rows), ..menu }, Some(big)),
            None => (menu, None),
        }
    }

    pub fn take(&mut self, event: Event, metrics: &Metrics<'_>) -> Option<Answer<Choice>> {
        let (mut menu, _) = self.lay_out(metrics);
        let answer = menu.take(metrics.in_cells(event), metrics.cells);
        self.menu.list = menu.list;
        Some(answer?.map(|index| self.choices[index].clone()))
    }

    pub fn draw(&self, surface: &mut Surface<'_>) {
        let (menu, title) = self.lay_out(&surface.metrics);
        menu.draw(&mut surface.grid);
        surface.sprites.extend(title.into_iter().flat_map(|title| title.sprites));
    }
}
