//! The trip count of a loop, from naga's IR.
//!
//! naga turns `for (var i = 0; i < 8; i++) { ... }` into a loop whose body starts with `if i < 8 {} else { break; }`,
//! and whose continuing block stores `i + 1`. Only that shape has a bound here.

use naga::{BinaryOperator, Block, Expression, Function, Handle, Literal, LocalVariable, Module, Statement};

/// Up to here, a counter of any type is exact and cannot wrap.
const LARGEST_COUNT: f64 = 8_000_000.0;

const NO_BOUND: &str =
    "a loop has to count between constants, as `for (var i = 0; i < 8; i++)` does; `break` may end it sooner";

/// The most times that a loop runs. `before` are the statements of its block that lead up to it.
pub(super) fn trip_count(
    module: &Module,
    function: &Function,
    before: &[Statement],
    body: &Block,
    continuing: &Block,
) -> Result<u64, &'static str> {
    let reader = Reader { module, function };
    let (counter, comparison, end) = reader.condition(body).ok_or(NO_BOUND)?;
    let step = reader.step(continuing, counter).ok_or(NO_BOUND)?;
    if reader.writes(body, counter) > 0 {
        return Err("this loop changes its own counter, so it has no bound");
    }
    let (start, is_unsigned) = reader.start(before, counter).ok_or(NO_BOUND)?;

    let (distance, stride) = match comparison {
        BinaryOperator::Less => (end - start, step),
        BinaryOperator::LessEqual => (end - start + 1.0, step),
        BinaryOperator::Greater => (start - end, -step),
        BinaryOperator::GreaterEqual => (start - end + 1.0, -step),
        _ => return Err(NO_BOUND),
    };
    if [start, end, step].iter().any(|number| number.fract() != 0.0 || number.abs() > LARGEST_COUNT) {
        return Err("a loop has to count in whole numbers, of no more than eight million");
    }
    let trips = (distance / stride.max(1.0)).ceil().max(0.0);
    if stride <= 0.0 || is_unsigned && start + trips * step < 0.0 {
        return Err("this loop's counter never passes its end");
    }
    Ok(trips as u64)
}

struct Reader<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Reader<'_> {
    /// The counter, the comparison and the constant of the test that a loop starts with.
    fn condition(&self, body: &Block) -> Option<(Handle<LocalVariable>, BinaryOperator, f64)> {
        let (emits, rest) = split_emits(body);
        let Statement::If { condition, reject, .. } = rest.first()? else { return None };
        let Expression::Binary { op, left, right } = self.function.expressions[*condition] else { return None };
        let [Statement::Break] = reject[..] else { return None };
        Some((self.loaded_in(emits, left)?, op, self.constant(right)?.0))
    }

    /// What a continuing block adds to the counter, if that is all that it does.
    fn step(&self, continuing: &Block, counter: Handle<LocalVariable>) -> Option<f64> {
        let (emits, &[Statement::Store { pointer, value }]) = split_emits(continuing) else { return None };
        let Expression::Binary { op, left, right } = self.function.expressions[value] else { return None };
        let sign = match op {
            BinaryOperator::Add => 1.0,
            BinaryOperator::Subtract => -1.0,
            _ => return None,
        };
        let is_counter = self.variable(pointer)? == counter && self.loaded_in(emits, left)? == counter;
        is_counter.then_some(sign * self.constant(right)?.0)
    }

    /// The counter's first value. Inside another loop, naga stores it just before; elsewhere it is the variable's own.
    fn start(&self, before: &[Statement], counter: Handle<LocalVariable>) -> Option<(f64, bool)> {
        match before.last() {
            Some(&Statement::Store { pointer, value }) if self.variable(pointer) == Some(counter) => {
                self.constant(value)
            }
            _ if self.writes(&self.function.body, counter) > 1 => None,
            _ => self.constant(self.function.local_variables[counter].init?),
        }
    }

    /// The stores to a variable, and the calls that get a pointer to it.
    fn writes(&self, block: &Block, variable: Handle<LocalVariable>) -> usize {
        let within = |block: &Block| self.writes(block, variable);
        let is_it = |pointer: &Handle<Expression>| self.variable(*pointer) == Some(variable);
        let of_statement = |statement: &Statement| match statement {
            Statement::Store { pointer, .. } => usize::from(is_it(pointer)),
            Statement::Call { arguments, .. } => usize::from(arguments.iter().any(is_it)),
            Statement::Block(block) => within(block),
            Statement::If { accept, reject, .. } => within(accept) + within(reject),
            Statement::Switch { cases, .. } => cases.iter().map(|case| within(&case.body)).sum(),
            Statement::Loop { body, continuing, .. } => within(body) + within(continuing),
            _ => 0,
        };
        block.iter().map(of_statement).sum()
    }

    fn variable(&self, pointer: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        if let Expression::LocalVariable(variable) = self.function.expressions[pointer] { Some(variable) } else { None }
    }

    /// The variable that a value is loaded from, if one of `emits` does so. A load from before the loop would never change.
    fn loaded_in(&self, emits: &[Statement], value: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        let Expression::Load { pointer } = self.function.expressions[value] else { return None };
        let has_it = |emit: &Statement| matches!(emit, Statement::Emit(range) if range.clone().any(|it| it == value));
        self.variable(pointer).filter(|_| emits.iter().any(has_it))
    }

    /// A number, and whether its type is unsigned.
    fn constant(&self, value: Handle<Expression>) -> Option<(f64, bool)> {
        let mut expression = &self.function.expressions[value];
        while let Expression::Constant(constant) = *expression {
            expression = &self.module.global_expressions[self.module.constants[constant].init];
        }
        match *expression {
            Expression::Literal(Literal::I32(number)) => Some((number.into(), false)),
            Expression::Literal(Literal::U32(number)) => Some((number.into(), true)),
            Expression::Literal(Literal::F32(number)) => Some((number.into(), false)),
            _ => None,
        }
    }
}

/// The statements at the start of a block that only evaluate expressions, and the rest.
fn split_emits(block: &Block) -> (&[Statement], &[Statement]) {
    block.split_at(block.iter().take_while(|statement| matches!(statement, Statement::Emit(_))).count())
}
