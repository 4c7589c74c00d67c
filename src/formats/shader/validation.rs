//! naga's checks of a renamed shader, and ours of what it uses.

use std::error::Error;

use naga::valid::{Capabilities, FunctionError, ValidationError, ValidationFlags, Validator};
use naga::{AddressSpace, Arena, ArraySize, Expression, Handle, Module, Span, Type, TypeInner};

use super::cost::{self, Refusal};
use super::declarations::SIGNATURE;
use super::renaming::Renamed;
use super::tokens::Result;
use crate::level::rules::Fault;

const LARGEST_TYPE: u32 = 4096;
/// These may gain members, which would break a shader that lists them all. A texture's is an address.
const MADE_FOR_THE_SHADER: [&str; 5] = ["ShaderPoint", "ShaderSurface", "ShaderTexture", "Noise", "CellularNoise"];

pub(super) fn check(shader: &Renamed) -> Result<()> {
    let fault = |span: Option<_>, cause: &str| Fault { span: span.unwrap_or_default(), cause: shader.restored(cause) };
    let module = naga::front::wgsl::parse_str(&shader.text).map_err(|error| {
        let span = error.labels().find_map(|(span, _)| shader.origin_of(span));
        fault(span, &Vec::from_iter([error.message()].into_iter().chain(error.notes())).join("; "))
    })?;
    let refused = |(span, cause): Refusal| fault(shader.origin_of(span), &cause);
    check_types(&module).map_err(refused)?;
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
        // The last span is the narrowest.
        let span = error.spans().filter_map(|(span, _)| shader.origin_of(*span)).last();
        fault(span, &cause_of(error.as_inner()))
    })?;
    check_signature(&module, &shader.prefix).map_err(refused)?;
    let functions = module.functions.iter().map(|(_, function)| &function.expressions);
    for expressions in functions.chain([&module.global_expressions]) {
        check_expressions(&module, expressions, shader).map_err(refused)?;
    }
    cost::check(&module).map_err(refused)
}

/// naga's most exact cause, but for the usual slips, which it tells in its own terms.
fn cause_of(error: &ValidationError) -> String {
    let causes = std::iter::successors(Some(error as &dyn Error), |cause| (*cause).source());
    let last = causes.last().unwrap_or(error);
    let plain = match last.downcast_ref() {
        Some(FunctionError::InvalidStoreTypes { .. }) => "the two sides of this assignment have different types",
        Some(FunctionError::InvalidReturnType { expression: None, .. }) => "the function has to `return` a value",
        Some(FunctionError::InvalidReturnType { .. }) => "this is not of the type that the function returns",
        _ if last.to_string().starts_with("Abstract types") => {
            "a number is combined with what is not one; a noise's number is its `.value`"
        }
        _ => return last.to_string(),
    };
    plain.to_owned()
}

fn check_types(module: &Module) -> std::result::Result<(), Refusal> {
    // A type comes after those that it is made of, and has the more exact place.
    for (handle, ty) in Vec::from_iter(module.types.iter()).into_iter().rev() {
        let is_plain = match ty.inner {
            TypeInner::Scalar(_) | TypeInner::Vector { .. } | TypeInner::Matrix { .. } | TypeInner::Struct { .. } => {
                true
            }
            TypeInner::Array { size, .. } => matches!(size, ArraySize::Constant(_)),
            TypeInner::Pointer { space, .. } | TypeInner::ValuePointer { space, .. } => space == AddressSpace::Function,
            _ => false,
        };
        let cause = match ty.inner.try_size(module.to_ctx()) {
            _ if !is_plain => "a shader's types are numbers, vectors, matrices, structs and arrays of a fixed length",
            Some(..=LARGEST_TYPE) => continue,
            _ => "an array or a struct is over the limit of 4 KiB",
        };
        return Err((use_of(module, handle), cause.to_owned()));
    }
    Ok(())
}

/// Only a type with a name has a place of its own.
fn use_of(module: &Module, ty: Handle<Type>) -> Span {
    let in_functions = module.functions.iter().filter_map(|(handle, function)| {
        let variable = function.local_variables.iter().find(|(_, variable)| variable.ty == ty);
        let is_argument = function.arguments.iter().any(|argument| argument.ty == ty);
        let as_variable = variable.map(|(variable, _)| function.local_variables.get_span(variable));
        let value = function.expressions.iter().find(|(_, it)| matches!(it, Expression::ZeroValue(of) if *of == ty));
        let as_value = value.map(|(value, _)| function.expressions.get_span(value));
        as_variable.or(as_value).or(is_argument.then(|| module.functions.get_span(handle)))
    });
    let constants = module.constants.iter().filter(|(_, constant)| constant.ty == ty);
    let mut uses = in_functions.chain(constants.map(|(handle, _)| module.constants.get_span(handle)));
    uses.next().unwrap_or(module.types.get_span(ty))
}

fn check_signature(module: &Module, prefix: &str) -> std::result::Result<(), Refusal> {
    let (shade, keys) = (format!("{prefix}shade"), format!("{prefix}Keys"));
    let found = module.functions.iter().find(|(_, function)| function.name.as_ref() == Some(&shade));
    let is_right = found.is_some_and(|(_, function)| {
        let types = function.arguments.iter().map(|it| it.ty).chain(function.result.as_ref().map(|it| it.ty));
        let names = types.map(|ty| module.types[ty].name.as_deref().unwrap_or_default());
        function.result.is_some() && names.eq(["ShaderPoint", keys.as_str(), "ShaderSurface", "ShaderSurface"])
    });
    let span = found.map(|(handle, _)| module.functions.get_span(handle)).unwrap_or_default();
    if is_right { Ok(()) } else { Err((span, format!("this should be `{SIGNATURE}`"))) }
}

fn check_expressions(
    module: &Module,
    expressions: &Arena<Expression>,
    shader: &Renamed,
) -> std::result::Result<(), Refusal> {
    let is_ours =
        |ty: Handle<Type>| MADE_FOR_THE_SHADER.contains(&module.types[ty].name.as_deref().unwrap_or_default());
    for (handle, expression) in expressions.iter() {
        let span = expressions.get_span(handle);
        let cause = match *expression {
            Expression::Derivative { .. } => "a ray has no derivatives: `point.width` is the width of its pixel",
            Expression::Compose { ty, .. } if is_ours(ty) && shader.origin_of(span).is_some() => {
                "a shader cannot construct this type: copy one into a `var`, and change that"
            }
            _ => continue,
        };
        return Err((span, cause.to_owned()));
    }
    Ok(())
}
