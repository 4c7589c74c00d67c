//! Expressions and templates: Luau that is written in a level. In one, a variable goes by its bare name.

use mlua::{Error, LuaString, Result, Value as LuaValue};

use super::budget::Account;
use super::convert::{LONGEST_TEXT, to_lua};
use super::error::ScriptError;
use super::runtime::{Expression, Runtime};
use super::sandbox;
use crate::level::keys::{quoted, suggestion};
use crate::level::rules::SnippetKind;
use crate::world::EntityId;

pub(super) const CHUNK_NAME: &str = "[expression]";
/// A script could make up any number.
const MOST_KEPT: usize = 20_000;

/// What `self` and `other` are in an expression.
pub(super) type Subjects = (Option<EntityId>, Option<EntityId>);

/// A template is text and expressions.
#[derive(Debug, PartialEq)]
pub(super) enum Piece<'a> {
    Text(&'a str),
    Expression(&'a str),
}

pub(super) fn pieces_of(template: &str) -> std::result::Result<Vec<Piece<'_>>, &'static str> {
    let (mut pieces, mut rest) = (Vec::new(), template);
    while let Some(start) = rest.find(['{', '}']) {
        let (text, marked) = rest.split_at(start);
        let (piece, length) = if marked.starts_with("{{") || marked.starts_with("}}") {
            (Piece::Text(&marked[..1]), 2)
        } else if marked.starts_with('}') {
            (Piece::Text("}"), 1)
        } else {
            let end = marked.find('}').ok_or("a `{` has no `}`; write `{{` for the brace itself")?;
            (Piece::Expression(&marked[1..end]), end + 1)
        };
        pieces.extend([Piece::Text(text), piece]);
        rest = &marked[length..];
    }
    pieces.push(Piece::Text(rest));
    Ok(pieces)
}

/// The line break ends any comment.
pub(super) fn source_of(expression: &str) -> String {
    format!("local self, other = ... return ({expression}\n)")
}

/// Luau's own words are about the code round the expression, which the user never wrote.
pub(super) fn advice<'a>(expression: &str, cause: &'a str) -> &'a str {
    match expression {
        _ if expression.contains("!=") => "write `~=` for \"is not\"",
        _ if expression.contains("&&") || expression.contains("||") => "write `and` and `or`",
        _ if cause.contains("got '='") => "write `==` to compare",
        _ if cause.contains("got ')'") || expression.trim().is_empty() => "it ends too soon",
        _ => cause,
    }
}

/// As in Luau, except that 0 and empty text are false too, so that `needs = "keys"` means what it says.
pub(super) fn is_true(value: &LuaValue) -> bool {
    match value {
        LuaValue::Nil | LuaValue::Boolean(false) | LuaValue::Integer(0) | LuaValue::Number(0.0) => false,
        LuaValue::String(text) => !text.as_bytes().is_empty(),
        _ => true,
    }
}

impl Runtime {
    /// What a bare name in an expression stands for.
    pub fn look_up(&self, name: &LuaString) -> Result<LuaValue> {
        let text = name.to_str()?;
        if let Some(value) = self.world().properties.get(&*text) {
            return to_lua(&self.lua, value);
        }
        match self.lua.globals().raw_get(name)? {
            LuaValue::Nil if &*text != "player" => Err(self.no_variable(&text)),
            global => Ok(global),
        }
    }

    pub fn no_variable(&self, name: &str) -> Error {
        let advice = suggestion(name, self.world().properties.keys().map(String::as_str));
        Error::runtime(format!("`[vars]` has no {}; {advice}", quoted(name)))
    }

    /// A fault is reported with the expression's place, and gives nil. It does not stop the script that asked.
    pub fn evaluate(&self, expression: &str, subjects: Subjects) -> LuaValue {
        let Some((function, account)) = self.compile(expression).filter(|(_, account)| self.budget.allows(account))
        else {
            return LuaValue::Nil;
        };
        let call = || self.budget.charge(&account, || function.call(subjects));
        let outcome = self.check_depth().and_then(|()| self.acting_as(subjects.1, || self.acting_as(subjects.0, call)));
        outcome.inspect_err(|error| self.report_snippet(expression, error)).unwrap_or_default()
    }

    pub fn format(&self, template: &str, subjects: Subjects) -> String {
        let mut text = String::new();
        for piece in pieces_of(template).unwrap_or_else(|_| vec![Piece::Text(template)]) {
            match piece {
                _ if text.len() > LONGEST_TEXT => break,
                Piece::Text(plain) => text += plain,
                Piece::Expression(expression) => text += &display(&self.evaluate(expression, subjects)),
            }
        }
        text.truncate(text.floor_char_boundary(LONGEST_TEXT));
        text
    }

    fn compile(&self, expression: &str) -> Option<Expression> {
        if let Some(known) = self.expressions.borrow().get(expression) {
            return known.clone();
        }
        let function = sandbox::load(&self.lua, CHUNK_NAME, &source_of(expression), self.expression_globals.get()?);
        let report = |error: &Error| match error {
            Error::SyntaxError { message, .. } => {
                self.report_snippet(expression, &Error::runtime(advice(expression, message)))
            }
            other => self.report_snippet(expression, other),
        };
        let compiled = function.inspect_err(report).ok();
        let kept = &mut self.expressions.borrow_mut();
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.entry(expression.to_owned()).or_insert(compiled.map(|function| (function, Account::new()))).clone()
    }

    fn report_snippet(&self, expression: &str, error: &Error) {
        let written = self.rules.snippets.iter().find(|snippet| match snippet.kind {
            SnippetKind::Expression => snippet.text == expression,
            SnippetKind::Template => {
                pieces_of(&snippet.text).is_ok_and(|it| it.contains(&Piece::Expression(expression)))
            }
        });
        let place = match written.map(|snippet| &snippet.place) {
            Some(place) => {
                let line = place.file.text[..place.span.start].matches('\n').count() + 1;
                format!("{}:{line}", place.file.path.display())
            }
            None => self.path.display().to_string(),
        };
        let place = format!("{place}: in {}", quoted(expression));
        self.errors.borrow_mut().add(ScriptError::in_snippet(&place, CHUNK_NAME, error));
    }
}

/// As a player wants to read it. It never shows an address, which would differ from run to run.
pub(super) fn display(value: &LuaValue) -> String {
    let short = |number: f64| ((number * 100.0).round() / 100.0 + 0.0).to_string();
    match value {
        LuaValue::Nil => "nil".to_owned(),
        LuaValue::Boolean(flag) => flag.to_string(),
        LuaValue::Integer(number) => number.to_string(),
        LuaValue::Number(number) => short(*number),
        LuaValue::Vector(vector) => [vector.x(), vector.y(), vector.z()].map(|axis| short(axis.into())).join(", "),
        LuaValue::String(text) => {
            let bytes = text.as_bytes();
            String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]).into_owned()
        }
        LuaValue::LightUserData(_) => "entity".to_owned(),
        other => other.type_name().to_owned(),
    }
}
