//! Arguments, values and patterns, and their types.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;

use bt_compiler::files::{self, Literal, TokenStream};
use bt_compiler::syntax::name_text;
use bt_compiler::tree::{self, Source, Unit, Value};
use bt_kinds::Filling;

use super::names::advice;
use super::{Linker, Scope};
use crate::engine::Number;
use crate::files::Registry;
use crate::files::call::{Argument, Operand, Pattern};
use crate::files::probe::Scalar;
use crate::files::registry::{Parameter, Role};

/// Goes through all, so that each reports its errors.
pub(super) fn all<T>(each: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    each.collect::<Vec<_>>().into_iter().collect()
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
                if let (Parameter::Text, Source::Literal(tokens)) = (parameter, &value.source) {
                    if let Some(text @ Literal::Text(_)) = Literal::of(tokens) {
                        return Some(Argument::Literal(0, Box::new(text)));
                    }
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
        let literal = match &value.source {
            Source::Duration(duration) => Some(Literal::Duration(*duration)),
            Source::Literal(tokens) => Literal::of(tokens),
            Source::Constant { inside, .. } if Literal::of(inside).is_some() => Literal::of(inside),
            Source::Integer(_)
            | Source::Score(_)
            | Source::Constant { .. }
            | Source::Function(_)
            | Source::Variable(_)
            | Source::Between(_)
            | Source::Default
            | Source::Missing => {
                let (operand, found) = self.typed(scope, value)?;
                if found != expected? {
                    let (expected, found) = (R::__TYPES[expected?].name, R::__TYPES[found].name);
                    self.errors.add(&value.span, format!("expected `{expected}`, found `{found}`"));
                    return None;
                }
                return Some(operand);
            }
        };
        let expected = expected?;
        let literal = literal.filter(|literal| Self::literal(expected, literal).is_some());
        if literal.is_none() {
            let name = R::__TYPES[expected].name;
            self.errors
                .add(&value.span, format!("`{}` cannot be loaded as a `{name}`", value.text));
        }
        Some(Argument::Literal(expected, Box::new(literal?)))
    }

    fn literal(number: usize, literal: &Literal) -> Option<R::__Data> {
        if let Literal::Integer(_, suffix) | Literal::Float(_, _, suffix) = literal {
            if !suffix.is_empty() && suffix != R::__TYPES[number].primitive {
                return None;
            }
        }
        R::__literal(number, literal)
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
        let unit = match (&value.source, value.role) {
            (Source::Integer(whole), _) => {
                return Some(Operand::Fixed(Number::Whole(*whole)));
            }
            (Source::Score(worth), _) => return Some(Operand::Fixed(Number::Score(*worth))),
            (Source::Duration(time), _) => {
                return Some(Operand::Fixed(Number::Duration(*time)));
            }
            (_, tree::Role::Number(Unit::Quorum(_))) => {
                self.errors.add(&value.span, "the `k` of a loaded `parallel` is a literal");
                return None;
            }
            (_, tree::Role::Number(Unit::Weight)) => "u16",
            (_, tree::Role::Number(Unit::Score)) => "f32",
            (_, tree::Role::Number(Unit::Duration)) => "Duration",
            _ => "u32",
        };
        let (operand, found) = self.typed(scope, value)?;
        if R::__TYPES[found].primitive != unit {
            self.errors
                .add(&value.span, format!("expected `{unit}`, found `{}`", R::__TYPES[found].name));
        }
        Some(match operand {
            Argument::Read(entry, arguments) if arguments.is_empty() => Operand::Entry(entry),
            other @ (Argument::Read(..)
            | Argument::Variable(_)
            | Argument::Literal(..)
            | Argument::Default(_)) => Operand::Read(other),
        })
    }

    /// The alternatives of a case, for a value of the type `matched`.
    pub(super) fn case(&mut self, written: &TokenStream, matched: usize) -> Option<Vec<Pattern>> {
        let known = Self::entries(Role::Case).filter(|(_, entry)| entry.own_type == matched);
        let registered = |tokens: &TokenStream| {
            let text = name_text(tokens);
            Some(Pattern::Entry(known.clone().find(|(_, entry)| entry.name == text)?.0))
        };
        if let Some(pattern) = registered(written) {
            return Some(Vec::from([pattern]));
        }
        let whole = |literal: Option<Literal>, open: i128| match literal {
            None => Some(open),
            Some(literal) => match R::__scalar(&Self::literal(matched, &literal)?)? {
                Scalar::Integer(whole) => Some(whole),
                Scalar::Score(_) | Scalar::Duration(_) => None,
            },
        };
        let alternatives = files::patterns(written);
        if alternatives.is_empty() {
            self.errors.add(written, "expected a pattern");
        }
        all(alternatives.into_iter().map(|(tokens, pattern)| {
            let pattern = registered(&tokens).or_else(|| match pattern {
                files::Pattern::Any => Some(Pattern::Any),
                files::Pattern::Range { low: None, high: None, .. } | files::Pattern::Other => None,
                files::Pattern::Range { low, high, includes_high } => {
                    let less = i128::from(!includes_high && high.is_some());
                    Some(Pattern::Range(whole(low, i128::MIN)?..=whole(high, i128::MAX)?.checked_sub(less)?))
                }
            });
            if pattern.is_none() {
                let (text, name) = (name_text(&tokens), R::__TYPES[matched].name);
                let advice = advice(&text, known.clone().map(|(_, entry)| entry.name));
                let message = format!("a loaded pattern is `_`, a literal, a range or a `case` of the registry, which has no such case for `{name}`{advice}");
                self.errors.add(&tokens, message);
            }
            pattern
        }))
    }
}
