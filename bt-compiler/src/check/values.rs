//! Counts, weights, scores and durations: as literals, constants in braces and `from(f)`.

use std::time::Duration;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Lit;

use super::Checker;
use crate::syntax::{Argument, Body, Keyword, Passed, Term, expression_text};
use crate::tree::{Role, Source, Unit, Value};

const NANOS_PER_UNIT: [(&str, u128); 4] =
    [("us", 1_000), ("ms", 1_000_000), ("s", 1_000_000_000), ("min", 60_000_000_000)];

/// Each level reads all the tokens inside it again.
const MAX_FROM_LEVELS: usize = 8;

impl Checker<'_> {
    pub(super) fn number(&mut self, argument: Argument, unit: Unit) -> Option<Value> {
        let tokens = match argument {
            Argument::Term(term)
                if term.lookup.keyword() == Some(Keyword::From)
                    && !matches!(term.body, Body::Bare) =>
            {
                self.keyword(&term);
                if matches!(unit, Unit::Quorum(_)) {
                    let message =
                        "the `k` of `parallel` is fixed: write a literal, or a constant in braces";
                    self.diagnostics.error(&term.name, message);
                    return None;
                }
                return self.read_from(term, Role::Number(unit));
            }
            Argument::Term(term)
                if term.lookup.keyword() == Some(Keyword::Between)
                    && !matches!(term.body, Body::Bare) =>
            {
                let message =
                    "`between` is only for the duration of a `wait`, `timeout` or `cooldown`";
                self.diagnostics.error(term.name, message);
                return None;
            }
            Argument::Term(Term { name, body: Body::Call(braces), .. }) if name == "const" => {
                braces.into_token_stream()
            }
            Argument::Term(Term { name, .. })
                if self.find_variable(&name).is_some() && !matches!(unit, Unit::Quorum(_)) =>
            {
                self.diagnostics.error(&name, format!("to read the variable, write `&{name}`"));
                return None;
            }
            Argument::Term(term) => TokenTree::from(term.name).into(),
            Argument::Tokens(tokens) => tokens,
        };
        if let (Some(Passed::Variable { name, is_mutable }), false) =
            (Passed::of(&tokens), matches!(unit, Unit::Quorum(_)))
        {
            return self.copy_of(&tokens, &name, is_mutable, Role::Number(unit));
        }
        match source(&tokens, unit) {
            Ok(source) => {
                Some(self.new_value(Role::Number(unit), source, expression_text(&tokens)))
            }
            Err(message) => {
                self.diagnostics.error(tokens, message);
                None
            }
        }
    }

    /// A duration, or `between` two.
    pub(super) fn any_duration(&mut self, argument: Argument) -> Option<Value> {
        let term = match argument {
            Argument::Term(term)
                if term.lookup.keyword() == Some(Keyword::Between)
                    && !matches!(term.body, Body::Bare) =>
            {
                term
            }
            other @ (Argument::Term(_) | Argument::Tokens(_)) => {
                return self.number(other, Unit::Duration);
            }
        };
        self.keyword(&term);
        let Ok(bounds) = <[Argument; 2]>::try_from(term.body.into_arguments()) else {
            return self.malformed(Keyword::Between, &term.name);
        };
        let [low, high] = bounds.map(|bound| self.number(bound, Unit::Duration));
        let bounds = [low?, high?];
        let text = format!("between<{}, {}>", bounds[0].text, bounds[1].text);
        Some(self.new_value(Role::Number(Unit::Duration), Source::Between(Box::new(bounds)), text))
    }

    /// The value of `from(f, args..)`.
    pub(super) fn read_from(&mut self, from: Term, role: Role) -> Option<Value> {
        if self.from_levels == MAX_FROM_LEVELS {
            let message = format!(
                "at most {MAX_FROM_LEVELS} `from`s can be nested: do this work in one function"
            );
            self.diagnostics.error(from.name, message);
            return None;
        }
        self.from_levels += 1;
        let value = self.function(Keyword::From, &from.name, from.body, role);
        self.from_levels -= 1;
        let value = value?;
        let separator = if value.arguments.is_empty() { "" } else { ", " };
        Some(Value {
            text: format!("from({}{separator}{})", value.text, value.arguments_text),
            ..value
        })
    }
}

/// The digits and the suffix of a number.
fn number_literal(tokens: &TokenStream) -> Option<(String, String)> {
    match syn::parse2(tokens.clone()) {
        Ok(Lit::Int(number)) => {
            Some((number.base10_digits().to_owned(), number.suffix().to_owned()))
        }
        Ok(Lit::Float(number)) => {
            Some((number.base10_digits().to_owned(), number.suffix().to_owned()))
        }
        _ => None,
    }
}

/// `None` for a literal without a unit of time.
pub(super) fn duration_literal(tokens: &TokenStream) -> Option<Result<Duration, String>> {
    let (digits, suffix) = number_literal(tokens)?;
    NANOS_PER_UNIT.iter().any(|&(unit, _)| unit == suffix).then(|| duration(&digits, &suffix))
}

fn source(tokens: &TokenStream, unit: Unit) -> Result<Source, String> {
    if let [TokenTree::Group(braces)] = tokens.clone().into_iter().collect::<Vec<_>>().as_slice() {
        if braces.delimiter() == Delimiter::Brace && !braces.stream().is_empty() {
            return Ok(Source::Constant { inside: braces.stream(), braces: braces.delim_span() });
        }
    }
    let Some((digits, suffix)) = number_literal(tokens) else {
        let example = match unit {
            Unit::Count | Unit::Quorum(_) | Unit::Weight => "3",
            Unit::Score => "0.5",
            Unit::Duration => "500ms",
        };
        return Err(format!(
            "expected a literal such as `{example}`, a constant in braces such as `{{ LIMIT }}`, or `from(function)`"
        ));
    };
    let integer = |least: usize, most: usize, own_suffix: &str| {
        let number =
            digits.parse::<u32>().ok().filter(|_| suffix.is_empty() || suffix == own_suffix);
        number.filter(|&number| (least..=most).contains(&(number as usize))).map(Source::Integer)
    };
    match unit {
        Unit::Count if digits == "0" => {
            Err("a count of 0 would never tick the child: write 1 or more, or leave it out for no limit".to_owned())
        }
        Unit::Count => integer(1, u32::MAX as usize, "u32")
            .ok_or_else(|| format!("a count is a whole number from 1 to {}", u32::MAX)),
        Unit::Quorum(children) => integer(1, children, "u32").ok_or_else(|| {
            format!("`k` is how many children must succeed: write a whole number from 1 to {children}")
        }),
        Unit::Weight => integer(0, u16::MAX.into(), "u16")
            .ok_or_else(|| format!("a weight is a whole number from 0 to {}", u16::MAX)),
        Unit::Score => match (digits.parse::<f32>(), suffix.as_str()) {
            (Ok(score), "" | "f32") if score.is_finite() => Ok(Source::Score(score)),
            _ => Err("a score is an `f32`, such as `0.5`".to_owned()),
        },
        Unit::Duration => duration(&digits, &suffix).map(Source::Duration),
    }
}

/// Works in integers, since `0.1s` is not exact as a float.
fn duration(digits: &str, suffix: &str) -> Result<Duration, String> {
    let Some((_, nanos_per_unit)) = NANOS_PER_UNIT.into_iter().find(|(unit, _)| *unit == suffix)
    else {
        let problem = match suffix {
            "" => "a duration needs a unit".to_owned(),
            _ => format!("`{suffix}` is not a unit of time here"),
        };
        return Err(format!(
            "{problem}: write `{digits}us`, `{digits}ms`, `{digits}s` or `{digits}min`"
        ));
    };
    if !digits.chars().all(|digit| digit.is_ascii_digit() || digit == '.') {
        return Err("a duration has no sign or exponent: write it like `1.5s`".to_owned());
    }
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    // From the last digit to the first, rounding up so that a timer never ends early.
    let fraction_nanos = fraction.bytes().rev().fold(0, |nanos: u128, digit| {
        (nanos + u128::from(digit - b'0') * nanos_per_unit).div_ceil(10)
    });
    let exact = || {
        let nanos =
            whole.parse::<u128>().ok()?.checked_mul(nanos_per_unit)?.checked_add(fraction_nanos)?;
        let (seconds, rest) = (nanos / 1_000_000_000, nanos % 1_000_000_000);
        Some(Duration::new(seconds.try_into().ok()?, rest.try_into().ok()?))
    };
    exact().ok_or_else(|| "this is too long for a `Duration`: write `{ Duration::MAX }`".to_owned())
}
