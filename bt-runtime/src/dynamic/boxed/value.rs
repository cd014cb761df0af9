//! A node's count, duration, score or weight.

use alloc::boxed::Box;
use core::time::Duration;

use super::branch::Own;
use super::host::Boxed;
use super::{Branch, Variables};
use crate::Random;
use crate::dynamic::engine::{self, Number};

pub enum Value<'a, C: ?Sized, V> {
    Fixed(V),
    Read(Box<ReadFn<'a, C, V>>),
}

type ReadFn<'a, C, V> = dyn FnMut(&C, &Variables<'_>) -> V + Send + Sync + 'a;

pub fn fixed<'a, C: ?Sized, V>(value: V) -> Value<'a, C, V> {
    Value::Fixed(value)
}

pub fn from<'a, C: ?Sized, V>(
    read: impl FnMut(&C, &Variables<'_>) -> V + Send + Sync + 'a,
) -> Value<'a, C, V> {
    Value::Read(Box::new(read))
}

impl<C: ?Sized, V: Clone> Value<'_, C, V> {
    #[inline]
    pub(in crate::dynamic) fn get(&mut self, ctx: &C, variables: &Variables<'_>) -> V {
        match self {
            Self::Fixed(value) => value.clone(),
            Self::Read(read) => read(ctx, variables),
        }
    }
}

impl<'a, C: ?Sized + 'a, V: 'a> Value<'a, C, V> {
    pub(super) fn into_operand(self, number: fn(V) -> Number) -> engine::Value<Own<'a, C>> {
        match self {
            Self::Fixed(value) => engine::Value::Fixed(number(value)),
            Self::Read(read) => engine::Value::Read(Box::new(Reader { read, number })),
        }
    }
}

struct Reader<'a, C: ?Sized, V> {
    read: Box<ReadFn<'a, C, V>>,
    number: fn(V) -> Number,
}

impl<C: ?Sized, V> Boxed<C> for Reader<'_, C, V> {
    fn read(&mut self, variables: &Variables<'_>, ctx: &C) -> Number {
        (self.number)((self.read)(ctx, variables))
    }
}

/// The operand of `wait`, `timeout` and `cooldown`.
pub trait DurationSource<'a, C: ?Sized> {
    fn add_to(self, timer: Branch<'a, C>) -> Branch<'a, C>;
}

impl<'a, C: ?Sized + 'a> DurationSource<'a, C> for Value<'a, C, Duration> {
    fn add_to(self, timer: Branch<'a, C>) -> Branch<'a, C> {
        timer.with_value(Some(self.into_operand(Number::Duration)))
    }
}

pub struct Between<'a, C: ?Sized> {
    low: Value<'a, C, Duration>,
    high: Value<'a, C, Duration>,
}

pub fn between<'a, C: Random + ?Sized>(
    low: Value<'a, C, Duration>,
    high: Value<'a, C, Duration>,
) -> Between<'a, C> {
    Between { low, high }
}

impl<'a, C: Random + ?Sized + 'a> DurationSource<'a, C> for Between<'a, C> {
    fn add_to(self, mut timer: Branch<'a, C>) -> Branch<'a, C> {
        timer.0.operands.high = Some(self.high.into_operand(Number::Duration));
        timer.0.sources.draw = Some(C::next_u32);
        self.low.add_to(timer)
    }
}
