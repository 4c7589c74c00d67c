//! A question, and what to do with its answer.

use std::rc::Rc;

use glam::UVec2;

use crate::app::widgets::{Answer, Field, List, Menu, Row};
use crate::grid::Grid;
use crate::input::{Event, Key};

/// What follows from a key or an answer, besides what it has changed.
pub enum Next<S> {
    Nothing,
    Say(String),
    Ask(Box<Prompt<S>>),
    Quit,
}

/// An error is shown to the user, and means that nothing has changed.
pub type Outcome<S> = Result<Next<S>, String>;

impl<S> From<Option<String>> for Next<S> {
    fn from(message: Option<String>) -> Self {
        message.map_or(Self::Nothing, Self::Say)
    }
}

type Action<S> = Rc<dyn Fn(&mut S, &str) -> Outcome<S>>;

/// `S` is the state that an answer acts on.
pub enum Prompt<S> {
    /// With an action for each row, and perhaps one more, for text that matches none.
    Menu(Menu, Vec<Action<S>>),
    Field(Field, Action<S>),
}

/// The action to take, and what was typed.
pub struct Reply<S>(Action<S>, String);

impl<S> Prompt<S> {
    pub fn menu(title: impl Into<String>) -> Self {
        Self::question(title, "")
    }

    /// A menu with some text above it.
    pub fn question(title: impl Into<String>, lead: impl Into<String>) -> Self {
        Self::Menu(
            Menu { title: title.into(), lead: lead.into(), list: List::filtered(Vec::new()), ..Menu::default() },
            Vec::new(),
        )
    }

    pub fn field(title: &str, hint: &str, text: &str, act: impl Fn(&mut S, &str) -> Outcome<S> + 'static) -> Self {
        Self::Field(Field::new(title, hint, text), Rc::new(act))
    }

    /// Adds a row to a menu.
    pub fn add(&mut self, row: Row, act: impl Fn(&mut S) -> Outcome<S> + 'static) {
        if let Self::Menu(menu, actions) = self {
            menu.list.rows.push(row);
            actions.push(Rc::new(move |state, _| act(state)));
        }
    }

    /// Ends a menu with what to do if no row matches what is typed.
    pub fn or_typed(mut self, act: impl Fn(&mut S, &str) -> Outcome<S> + 'static) -> Self {
        if let Self::Menu(menu, actions) = &mut self {
            menu.foot = "Or type a value of your own, and press enter.".to_owned();
            actions.push(Rc::new(act));
        }
        self
    }

    /// Starts a menu at the row that was added last.
    pub fn start_at_last(&mut self) {
        if let Self::Menu(menu, actions) = self {
            menu.list.chosen = actions.len().saturating_sub(1);
        }
    }

    pub fn ask(self) -> Outcome<S> {
        Ok(Next::Ask(Box::new(self)))
    }

    pub fn take(&mut self, event: Event, cells: UVec2) -> Option<Answer<Reply<S>>> {
        Some(match self {
            Self::Menu(Menu { list, .. }, actions)
                if matches!(event, Event::Key(Key::Enter, _)) && list.current().is_none() =>
            {
                Answer::Given(Reply(actions.get(list.rows.len())?.clone(), list.filter.clone()?))
            }
            Self::Menu(menu, actions) => {
                menu.take(event, cells)?.map(|index| Reply(actions[index].clone(), String::new()))
            }
            Self::Field(field, action) => field.take(event)?.map(|text| Reply(action.clone(), text)),
        })
    }

    /// If what was typed is refused, it stays open and says why.
    pub fn act(self, Reply(action, text): Reply<S>, state: &mut S) -> Outcome<S> {
        match (action(state, &text), self) {
            (Err(error), Self::Field(mut field, action)) => {
                field.error = Some(error);
                Self::Field(field, action).ask()
            }
            (Err(error), Self::Menu(menu, actions)) if !text.is_empty() => {
                Self::Menu(Menu { foot: error, ..menu }, actions).ask()
            }
            (outcome, _) => outcome,
        }
    }

    pub fn keys(&self) -> Vec<(&'static str, &'static str)> {
        match self {
            Self::Menu(..) => vec![("up down", "choose"), ("letters", "search"), ("enter", "take it"), ("esc", "back")],
            Self::Field(..) => {
                vec![("letters", "replace it"), ("left right", "change a part"), ("enter", "done"), ("esc", "back")]
            }
        }
    }

    pub fn draw(&self, grid: &mut Grid) {
        match self {
            Self::Menu(menu, _) => menu.draw(grid),
            Self::Field(field, _) => field.draw(grid),
        }
    }
}
