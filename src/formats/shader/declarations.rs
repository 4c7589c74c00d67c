//! What a shader may declare, and the limits that have to hold before naga reads it.

use std::collections::{HashMap, HashSet};

use super::tokens::{Result, Token};
use crate::level::rules::Fault;

/// naga recurses over an expression, and so do drivers' compilers.
const LONGEST_STATEMENT: usize = 2048;
/// naga copies a constant into each that uses it, so a few lines could grow to gigabytes.
const LONGEST_CONSTANT: usize = 4096;
pub(super) const SIGNATURE: &str = "fn shade(point: Point, keys: Keys, base: Surface) -> Surface";

/// Gives the names that are declared outside functions.
pub(super) fn check<'a>(tokens: &[Token<'a>]) -> Result<HashSet<&'a str>> {
    if let Some(long) = tokens.split(|token| token.ends_line()).find(|line| line.len() > LONGEST_STATEMENT) {
        return Err(long[0].fault(format_args!("this statement is over the limit of {LONGEST_STATEMENT} tokens")));
    }
    if let Some(attribute) = tokens.iter().find(|token| token.text == "@") {
        return Err(attribute.fault("a shader has no attributes: it cannot declare bindings or entry points"));
    }
    check_constants(tokens)?;

    let (mut names, mut depth) = (HashSet::new(), 0);
    for (index, &token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).copied().unwrap_or(token);
        match (depth, token.text) {
            (_, "{") => depth += 1,
            (_, "}") => depth -= 1,
            (0, "var") => return Err(token.fault("a shader has no variables outside its functions: use a `const`")),
            (0, "override") => return Err(token.fault("a shader has no overrides: declare a key")),
            (0, "enable" | "requires" | "diagnostic") => return Err(token.fault("a shader has no directives")),
            (0, "fn" | "const" | "struct" | "alias") if next.text == "Keys" => {
                return Err(next.fault("`Keys` is made for you, from the comment that starts with `/* keys`"));
            }
            (0, "fn" | "const" | "struct" | "alias") => _ = names.insert(next.text),
            _ => {}
        }
    }
    if !tokens.windows(2).any(|pair| pair[0].text == "fn" && pair[1].text == "shade") {
        return Err(Fault { span: 0..0, cause: format!("a shader needs `{SIGNATURE}`") });
    }
    Ok(names)
}

/// Finds how long each constant is with those that it names written out. They may be declared in any order.
fn check_constants(tokens: &[Token<'_>]) -> Result<()> {
    let declared = tokens.split(|token| token.ends_line()).filter_map(|line| {
        let (name, value) = line[line.iter().position(|token| token.text == "const")? + 1..].split_first()?;
        Some((*name, value))
    });
    let (constants, mut lengths) = (Vec::from_iter(declared), HashMap::new());
    // A constant that shadows one of its own name would seem to grow for ever.
    for _ in &constants {
        let mut has_grown = false;
        for (name, value) in &constants {
            let parts = value.windows(2).filter(|pair| pair[0].text != ".");
            let length: usize = parts.map(|pair| lengths.get(pair[1].text).copied().unwrap_or(1)).sum();
            if length > LONGEST_CONSTANT {
                let cause = format!("with the constants in it, this is over the limit of {LONGEST_CONSTANT} tokens");
                return Err(name.fault(cause));
            }
            if length > lengths.get(name.text).copied().unwrap_or(1) {
                lengths.insert(name.text, length);
                has_grown = true;
            }
        }
        if !has_grown {
            break;
        }
    }
    Ok(())
}
