//! Bounds on the work of a shader: the driver's in compiling it, and the GPU's in running it.

use std::ops::Add;

use naga::{Block, Function, Module, Span, Statement};

use super::loops::trip_count;

/// A fault in the renamed text.
pub(super) type Refusal = (Span, String);

/// Drivers inline every call, so a few short functions that call each other twice can take hours to compile.
const MOST_WRITTEN: u64 = 20_000;
/// A system resets a GPU that is busy for two seconds.
const MOST_RUN: u64 = 100_000;
/// Old Mesa ends an invocation's loops after 65,535 iterations, and a packet shades eight points.
const MOST_ITERATIONS: u64 = 1024;
const DEEPEST: u64 = 64;

#[derive(Clone, Copy, Default)]
struct Cost {
    /// Operations, with every call inlined.
    written: u64,
    /// Operations, if every branch is taken and no loop ends early.
    run: u64,
    iterations: u64,
    /// Of blocks within blocks, through calls.
    depth: u64,
}

impl Cost {
    fn of(operations: usize) -> Self {
        Self { written: operations as u64, run: operations as u64, ..Self::default() }
    }

    fn repeated(self, trips: u64) -> Self {
        Self { run: self.run * trips, iterations: (self.iterations + 1) * trips, ..self }
    }

    fn excess(self) -> Option<String> {
        let limits = [
            (self.iterations, MOST_ITERATIONS, "loop iterations"),
            (self.written, MOST_WRITTEN, "operations when its calls are inlined"),
            (self.run, MOST_RUN, "operations when its loops are unrolled"),
            (self.depth, DEEPEST, "levels of blocks and calls"),
        ];
        let (count, most, what) = limits.into_iter().find(|(count, most, _)| count > most)?;
        Some(format!("with this, the shader has {count} {what}, and the limit is {most}"))
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, next: Self) -> Self {
        Self {
            written: self.written + next.written,
            run: self.run + next.run,
            iterations: self.iterations + next.iterations,
            depth: self.depth.max(next.depth),
        }
    }
}

pub(super) fn check(module: &Module) -> Result<(), Refusal> {
    // naga puts a function after those that it calls.
    let mut callees = Vec::new();
    for (_, function) in module.functions.iter() {
        // Each word of a variable has to be cleared.
        let sizes = function.local_variables.iter().map(|(_, it)| module.types[it.ty].inner.size(module.to_ctx()));
        let variables = Cost::of(sizes.map(|bytes| bytes as usize / 4).sum());
        let cost = Counter { module, function, callees: &callees }.block(&function.body, variables)?;
        callees.push(cost);
    }
    Ok(())
}

struct Counter<'a> {
    module: &'a Module,
    function: &'a Function,
    callees: &'a [Cost],
}

impl Counter<'_> {
    /// Adds a block to the `total` of what comes before it.
    fn block(&self, block: &Block, mut total: Cost) -> Result<Cost, Refusal> {
        let inner = |block: &Block| self.block(block, Cost::default());
        for (index, (statement, &span)) in block.span_iter().enumerate() {
            let cost = match statement {
                Statement::Emit(expressions) => Cost::of(expressions.clone().count()),
                Statement::Block(block) => inner(block)?,
                Statement::If { accept, reject, .. } => inner(accept)? + inner(reject)?,
                Statement::Switch { cases, .. } => {
                    cases.iter().try_fold(Cost::default(), |total, case| self.block(&case.body, total))?
                }
                Statement::Loop { body, continuing, .. } => {
                    let trips = trip_count(self.module, self.function, &block[..index], body, continuing);
                    (inner(body)? + inner(continuing)?).repeated(trips.map_err(|cause| (span, cause.to_owned()))?)
                }
                Statement::Call { function, .. } => self.callees[function.index()],
                Statement::Break | Statement::Continue | Statement::Return { .. } | Statement::Store { .. } => {
                    Cost::default()
                }
                _ => return Err((span, "a shader works on one point alone, and cannot do this".to_owned())),
            };
            total = total + Cost::of(1) + Cost { depth: cost.depth + 1, ..cost };
            if let Some(excess) = total.excess() {
                return Err((span, excess));
            }
        }
        Ok(total)
    }
}
