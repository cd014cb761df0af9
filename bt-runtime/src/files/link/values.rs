//! Arguments and values, and their types.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::time::Duration;

use bt_compiler::files::{Literal, TokenStream};
use bt_compiler::syntax::name_text;
use bt_compiler::tree::{self, Source, Unit, Value};
use bt_kinds::Filling;

use super::{Linker, Scope};
use crate::engine::Number;
use crate::files::Registry;
use crate::files::call::{Argument, Operand};
use crate::files::probe::{Primitive, Scalar};
use crate::files::registry::{Parameter, Role};

/// Goes through all, so that each reports its errors.
pub(super) fn all<T>(each: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    each.collect::<Vec<_>>().into_iter().collect()
}

fn unit_name(unit: Unit) -> &'static str {
    match unit {
        Unit::Count | Unit::Quorum(_) => "u32",
        Unit::Weight => "u16",
        Unit::Score => "f32",
        Unit::Duration => "Duration",
    }
}

fn number_of(unit: Unit, literal: &Literal) -> Option<Number> {
    let scalar = match unit {
        Unit::Count | Unit::Quorum(_) => u32::of_literal(literal)?.scalar(),
        Unit::Weight => u16::of_literal(literal)?.scalar(),
        Unit::Score => f32::of_literal(literal)?.scalar(),
        Unit::Duration => Duration::of_literal(literal)?.scalar(),
    };
    literal.can_be(unit_name(unit)).then(|| Scalar::number(scalar))
}

impl<R: Registry> Linker<'_, R> {
    /// Checks the arguments of `name`. Without `parameters`, it only looks for faults inside them.
    pub(super) fn arguments(
        &mut self,
        scope: &Scope<'_>,
        name: &TokenStream,
        parameters: Option<&[Parameter]>,
        arguments: &[tree::Argument],
    ) -> Option<Vec<Argument>> {
        if let Some(parameters) = parameters {
            if parameters.len() == arguments.len() {
                let pairs = arguments.iter().zip(parameters);
                return all(
                    pairs.map(|(argument, &parameter)| self.argument(scope, argument, parameter))
                );
            }
            let (text, takes) = (name_text(name), Self::parameters_text(parameters));
            self.errors
                .add(name, format!("`{text}` takes {takes}, but is given {}", arguments.len()));
        }
        for argument in arguments {
            if let tree::Argument::Value(value) = argument {
                self.value(scope, value, None);
            }
        }
        None
    }

    fn argument(
        &mut self,
        scope: &Scope<'_>,
        argument: &tree::Argument,
        parameter: Parameter,
    ) -> Option<Argument> {
        let takes = Self::parameter_text(parameter);
        match (argument, parameter) {
            (tree::Argument::Value(value), Parameter::Value(number)) => {
                self.value(scope, value, Some(number))
            }
            (tree::Argument::Value(value), _) => {
                if let (Parameter::Text, Some(text @ Literal::Text(_))) =
                    (parameter, self.literal_of(value))
                {
                    return Some(Argument::Literal(0, Box::new(text)));
                }
                let sort =
                    if let Parameter::Text = parameter { "a string literal" } else { "a variable" };
                self.errors.add(&value.span, format!("expected `{takes}`: pass {sort}"));
                None
            }
            (tree::Argument::Variable(used), _) => {
                let variable = scope.variables[used.variable]?;
                let fits = match parameter {
                    Parameter::Shared(number) => number == variable.own_type,
                    Parameter::Mutable(number) => number == variable.own_type && used.is_mutable,
                    Parameter::Value(_) | Parameter::Text => false,
                };
                if !fits {
                    let given =
                        if used.is_mutable { Parameter::Mutable } else { Parameter::Shared };
                    let given = Self::parameter_text(given(variable.own_type));
                    self.errors.add(&used.name, format!("expected `{takes}`, found `{given}`"));
                }
                fits.then_some(Argument::Variable(variable.key))
            }
        }
    }

    /// A value of the type `expected`, which is absent if an error has hidden it.
    pub(super) fn value(
        &mut self,
        scope: &Scope<'_>,
        value: &Value,
        expected: Option<usize>,
    ) -> Option<Argument> {
        let literal = self.literal_of(value);
        if literal.is_none() && !matches!(value.source, Source::Literal(_)) {
            let (operand, found) = self.typed(scope, value)?;
            if found != expected? {
                let (expected, found) = (R::__TYPES[expected?].name, R::__TYPES[found].name);
                self.errors.add(&value.span, format!("expected `{expected}`, found `{found}`"));
                return None;
            }
            return Some(operand);
        }
        let expected = expected?;
        let literal = literal.filter(|literal| Self::literal(expected, literal).is_some());
        if literal.is_none() {
            let name = R::__TYPES[expected].name;
            self.errors
                .add(&value.span, format!("`{}` cannot be loaded as a `{name}`", value.text));
        }
        Some(Argument::Literal(expected, Box::new(literal?)))
    }

    /// What is written in place, in braces or as a constant of a file.
    fn literal_of(&mut self, value: &Value) -> Option<Literal> {
        if let Source::Literal(tokens) | Source::Constant { inside: tokens, .. } = &value.source {
            return self.literal_in(tokens);
        }
        if let Source::Duration(time) = value.source { Some(Literal::Duration(time)) } else { None }
    }

    pub(super) fn literal_in(&mut self, tokens: &TokenStream) -> Option<Literal> {
        Literal::of(tokens).or_else(|| {
            let constant = self.defined.constants.get(&name_text(tokens))?.clone()?;
            self.linked.constants.push(constant.clone());
            Some(constant)
        })
    }

    pub(super) fn literal(number: usize, literal: &Literal) -> Option<R::__Data> {
        R::__literal(number, literal).filter(|_| literal.can_be(R::__TYPES[number].primitive))
    }

    /// A value that tells its own type, with that type.
    pub(super) fn typed(&mut self, scope: &Scope<'_>, value: &Value) -> Option<(Argument, usize)> {
        let (role, name) = match &value.source {
            Source::Function(name) if value.role == tree::Role::Variable(Filling::Items) => {
                (Role::ForEach, name)
            }
            Source::Function(name) => (Role::From, name),
            Source::Constant { inside, .. } => (Role::Const, inside),
            Source::Variable(used) => {
                let variable = scope.variables[used.variable]?;
                let own = &R::__TYPES[variable.own_type];
                if !own.is_copy {
                    self.errors.add(
                        &used.name,
                        format!("a value is a copy, and `{}` is not `Copy`", own.name),
                    );
                }
                return Some((Argument::Variable(variable.key), variable.own_type));
            }
            Source::Integer(_)
            | Source::Score(_)
            | Source::Duration(_)
            | Source::Literal(_)
            | Source::Between(_)
            | Source::Default
            | Source::Missing => return None,
        };
        let found = self.entry(role, name, None, value.arguments.len());
        let arguments =
            self.arguments(scope, name, found.map(|(_, entry)| entry.parameters), &value.arguments);
        let (number, entry) = found?;
        let own_type =
            if matches!(value.role, tree::Role::Variable(Filling::Optional | Filling::Items)) {
                if entry.item_type.is_none() {
                    let found = R::__TYPES[entry.own_type].name;
                    self.errors.add(
                        name,
                        format!(
                            "expected a function that gives an `Option`, but this gives `{found}`"
                        ),
                    );
                }
                entry.item_type?
            } else {
                entry.own_type
            };
        Some((Argument::Read(number, arguments?), own_type))
    }

    /// A count, weight, score or duration.
    pub(super) fn number(&mut self, scope: &Scope<'_>, value: &Value) -> Option<Operand> {
        let tree::Role::Number(unit) = value.role else { return None };
        match value.source {
            Source::Integer(whole) => return Some(Operand::Fixed(Number::Whole(whole))),
            Source::Score(worth) => return Some(Operand::Fixed(Number::Score(worth))),
            Source::Duration(time) => return Some(Operand::Fixed(Number::Duration(time))),
            Source::Literal(_)
            | Source::Constant { .. }
            | Source::Function(_)
            | Source::Variable(_)
            | Source::Between(_)
            | Source::Default
            | Source::Missing => {}
        }
        let (literal, name) = (self.literal_of(value), unit_name(unit));
        if let Unit::Quorum(children) = unit {
            let is_in_range = |whole: &u32| (1..=children).contains(&(*whole as usize));
            let whole = if let Some(Literal::Integer(whole, _)) = literal { whole } else { 0 };
            let whole = u32::try_from(whole).ok().filter(is_in_range);
            if whole.is_none() {
                let message = format!(
                    "the `k` of a loaded `parallel` is a literal or a constant of a file, from 1 to {children}"
                );
                self.errors.add(&value.span, message);
            }
            return Some(Operand::Fixed(Number::Whole(whole?)));
        }
        if let Some(literal) = literal {
            let number = number_of(unit, &literal);
            if number.is_none() {
                self.errors
                    .add(&value.span, format!("`{}` cannot be loaded as a `{name}`", value.text));
            }
            return number.map(Operand::Fixed);
        }
        let (operand, found) = self.typed(scope, value)?;
        if R::__TYPES[found].primitive != name {
            self.errors
                .add(&value.span, format!("expected `{name}`, found `{}`", R::__TYPES[found].name));
        }
        Some(match operand {
            Argument::Read(entry, arguments) if arguments.is_empty() => Operand::Entry(entry),
            other @ (Argument::Read(..)
            | Argument::Variable(_)
            | Argument::Literal(..)
            | Argument::Default(_)) => Operand::Read(other),
        })
    }
}
