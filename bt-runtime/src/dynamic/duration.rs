//! What the timed builders take as a duration.

use alloc::format;
use core::fmt;
use core::time::Duration;

use super::Value;
use super::boxed::{self, DurationSource};
use super::operands::Operands;
use crate::Random;

/// How long a timer lasts: anything that converts into a [`Value`] of a `Duration`, or a
/// [`between`]. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the duration of a timer",
    label = "this needs a `Duration`, `from(f)`, `&variable` or `between(low, high)`"
)]
pub trait TimerDuration<'a, C: ?Sized>: Sealed<'a, C> {
    #[doc(hidden)]
    fn __prepare(self) -> (Self::Source, Operands);
}

pub trait Sealed<'a, C: ?Sized> {
    type Source: DurationSource<'a, C>;
}

impl<'a, C: ?Sized + 'a, D: Into<Value<'a, C, Duration>>> Sealed<'a, C> for D {
    type Source = boxed::Value<'a, C, Duration>;
}

#[diagnostic::do_not_recommend]
impl<'a, C: ?Sized + 'a, D: Into<Value<'a, C, Duration>>> TimerDuration<'a, C> for D {
    fn __prepare(self) -> (Self::Source, Operands) {
        let mut operands = Operands::default();
        (self.into().add_to(&mut operands), operands)
    }
}

/// A random duration, from [`between`].
pub struct Between<'a, C: ?Sized> {
    source: boxed::Between<'a, C>,
    operands: Operands,
}

/// A duration from `low` to `high`, drawn once when the timer starts. It is `low` if `high` is less.
pub fn between<'a, C: Random + ?Sized>(
    low: impl Into<Value<'a, C, Duration>>,
    high: impl Into<Value<'a, C, Duration>>,
) -> Between<'a, C> {
    let mut operands = Operands::default();
    let source =
        boxed::between(low.into().add_to(&mut operands), high.into().add_to(&mut operands));
    operands.text = format!("between<{}>", operands.text);
    Between { source, operands }
}

impl<'a, C: Random + ?Sized + 'a> Sealed<'a, C> for Between<'a, C> {
    type Source = boxed::Between<'a, C>;
}

impl<'a, C: Random + ?Sized + 'a> TimerDuration<'a, C> for Between<'a, C> {
    fn __prepare(self) -> (Self::Source, Operands) {
        (self.source, self.operands)
    }
}

impl<C: ?Sized> fmt::Debug for Between<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.operands.text)
    }
}
