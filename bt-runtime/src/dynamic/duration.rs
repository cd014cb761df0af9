//! What the timed builders take as a duration.

use alloc::format;
use core::fmt;
use core::time::Duration;

use super::{Node, Value};
use crate::{Clock, Random};

/// How long a timer lasts: anything that converts into a [`Value`] of a `Duration`, or a
/// [`between`]. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the duration of a timer",
    label = "this needs a `Duration`, `from(f)`, `&variable` or `between(low, high)`"
)]
pub trait TimerDuration<'a, C: ?Sized>: Sealed<'a, C> {
    #[doc(hidden)]
    fn __add_to(self, timer: Node<'a, C>) -> Node<'a, C>;
}

pub trait Sealed<'a, C: ?Sized> {}

impl<'a, C: ?Sized + 'a, D: Into<Value<'a, C, Duration>>> Sealed<'a, C> for D {}

#[diagnostic::do_not_recommend]
impl<'a, C: ?Sized + 'a, D: Into<Value<'a, C, Duration>>> TimerDuration<'a, C> for D {
    fn __add_to(self, timer: Node<'a, C>) -> Node<'a, C> {
        timer.with_operand(self.into().into_operand())
    }
}

pub(super) fn timer<'a, C: Clock + ?Sized>(
    node: Node<'a, C>,
    duration: impl TimerDuration<'a, C>,
) -> Node<'a, C> {
    duration.__add_to(node).edit(|draft| draft.clock_and_random.now = Some(C::now_micros))
}

/// A random duration, from [`between`].
pub struct Between<'a, C: ?Sized>([Value<'a, C, Duration>; 2]);

/// A duration from `low` to `high`, drawn once when the timer starts. It is `low` if `high` is less.
pub fn between<'a, C: Random + ?Sized>(
    low: impl Into<Value<'a, C, Duration>>,
    high: impl Into<Value<'a, C, Duration>>,
) -> Between<'a, C> {
    Between([low.into(), high.into()])
}

impl<'a, C: Random + ?Sized + 'a> Sealed<'a, C> for Between<'a, C> {}

impl<'a, C: Random + ?Sized + 'a> TimerDuration<'a, C> for Between<'a, C> {
    fn __add_to(self, timer: Node<'a, C>) -> Node<'a, C> {
        let (text, [low, high]) = (format!("{self:?}"), self.0.map(Value::into_operand));
        let timer = timer.with_operand(low).with_operand(high).with_parameter(text);
        timer.edit(|draft| draft.clock_and_random.draw = Some(C::next_u32))
    }
}

impl<C: ?Sized> fmt::Debug for Between<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "between<{:?}, {:?}>", self.0[0], self.0[1])
    }
}
