//! Takes out of a kernel the branches that its constants rule out, and the functions that nothing then calls.
//!
//! A driver would too, but only after it has inlined them all, and lavapipe does that again at every start.

use std::collections::HashMap;

use naga::compact::{KeepUnused, compact};
use naga::{
    Arena, BinaryOperator, Block, Expression, Handle, Literal, LocalVariable, Module, Statement, UnaryOperator,
};

pub(crate) fn prune(mut module: Module) -> Module {
    let as_bool = |expression: &Expression| match *expression {
        Expression::Literal(Literal::Bool(value)) => Some(value),
        _ => None,
    };
    let constants: Vec<_> =
        module.constants.iter().map(|(_, constant)| as_bool(&module.global_expressions[constant.init])).collect();
    let entry_points = module.entry_points.iter_mut().map(|entry_point| &mut entry_point.function);
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entry_points) {
        let (expressions, locals) = (&function.expressions, &function.local_variables);
        ConstantFolder { constants: &constants, expressions, locals, temporaries: HashMap::new() }
            .fold(&mut function.body);
        // A name would keep a `let` alive.
        function.named_expressions.clear();
    }
    compact(&mut module, KeepUnused::No);
    module
}

/// Constant folding of one function's conditions.
struct ConstantFolder<'a> {
    constants: &'a [Option<bool>],
    expressions: &'a Arena<Expression>,
    locals: &'a Arena<LocalVariable>,
    /// naga makes an `&&` or an `||` an `if`, whose branches each end by setting a variable with no name.
    /// These are the ones that are now constant.
    temporaries: HashMap<Handle<LocalVariable>, bool>,
}

impl ConstantFolder<'_> {
    fn value(&self, expression: Handle<Expression>) -> Option<bool> {
        match self.expressions[expression] {
            Expression::Literal(Literal::Bool(value)) => Some(value),
            Expression::Constant(constant) => self.constants[constant.index()],
            Expression::Load { pointer } => self.value(pointer),
            Expression::LocalVariable(local) => self.temporaries.get(&local).copied(),
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => self.value(expr).map(|value| !value),
            Expression::Binary { op: op @ (BinaryOperator::And | BinaryOperator::InclusiveOr), left, right } => {
                let (decisive, sides) = (op == BinaryOperator::InclusiveOr, [left, right].map(|side| self.value(side)));
                if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) }
            }
            _ => None,
        }
    }

    /// Says whether the block always jumps, so that nothing after it runs.
    fn fold(&mut self, block: &mut Block) -> bool {
        let Some(jump) = block.iter_mut().position(|statement| self.fold_statement(statement)) else { return false };
        block.cull(jump + 1..);
        true
    }

    fn fold_statement(&mut self, statement: &mut Statement) -> bool {
        match statement {
            Statement::If { condition, accept, reject } => {
                let Some(holds) = self.value(*condition) else { return self.fold(accept) & self.fold(reject) };
                let mut taken = std::mem::take(if holds { accept } else { reject });
                let jumps = self.fold(&mut taken);
                if let Some(&Statement::Store { pointer, value }) = taken.last()
                    && let Expression::LocalVariable(local) = self.expressions[pointer]
                    && self.locals[local].name.is_none()
                {
                    self.temporaries.extend(self.value(value).map(|value| (local, value)));
                }
                *statement = Statement::Block(taken);
                jumps
            }
            Statement::Block(block) => self.fold(block),
            Statement::Loop { body, continuing, .. } => {
                // `continuing` may use what the body works out after a jump, so the body keeps all its statements.
                for statement in body.iter_mut() {
                    self.fold_statement(statement);
                }
                self.fold(continuing);
                false
            }
            Statement::Switch { cases, .. } => {
                for case in cases {
                    self.fold(&mut case.body);
                }
                false
            }
            _ => statement.is_terminator(),
        }
    }
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;

    /// The functions that are left of `a`, `b` and `c`.
    fn called_by(body: &str) -> String {
        let text = format!(
            "const YES = true; const NO = 1 > 2; var<private> unknown: bool;
            fn a() -> bool {{ return unknown; }} fn b() -> bool {{ return unknown; }} fn c() -> bool {{ return unknown; }}
            @compute @workgroup_size(1) fn main() {{ {body} }}"
        );
        let module = prune(naga::front::wgsl::parse_str(&text).unwrap());
        Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();
        module.functions.iter().filter_map(|(_, function)| function.name.clone()).collect()
    }

    #[test]
    fn only_what_cannot_run_is_removed() {
        for (body, left) in [
            ("if YES { a(); } else { b(); }", "a"),
            ("if NO { let kept = a(); } else if unknown { b(); }", "b"),
            ("if NO && a() { b(); } else { c(); }", "c"),
            ("if YES && a() { b(); } else { c(); }", "abc"),
            ("if !(YES && (YES || a())) { b(); }", ""),
            ("if NO & a() { b(); } if NO | unknown { c(); }", "ac"),
            ("if YES { a(); return; } b();", "a"),
            ("if unknown { return; } b();", "b"),
            ("loop { if YES { break; } let done = a(); continuing { break if done; } } b();", "ab"),
            ("var own = false; if YES { own = true; } own = unknown; if own { a(); } else { b(); }", "ab"),
        ] {
            assert_eq!(called_by(body), left, "{body}");
        }
    }
}
