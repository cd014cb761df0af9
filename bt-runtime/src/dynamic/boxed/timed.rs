//! `wait`, `timeout` and `cooldown`.

use core::time::Duration;

use super::behavior::Behavior;
use super::decorator::{DecoratorRule, decorate};
use super::env::Reporter;
use super::{Branch, Value};
use crate::{Clock, Status};

pub fn wait<'a, C: Clock + ?Sized + 'a>(duration: Value<'a, C, Duration>) -> Branch<'a, C> {
    Branch::leaf(Wait(Timer::new(duration)))
}

pub fn timeout<'a, C: Clock + ?Sized + 'a>(
    duration: Value<'a, C, Duration>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    decorate(Timeout(Timer::new(duration)), child)
}

pub fn cooldown<'a, C: Clock + ?Sized + 'a>(
    duration: Value<'a, C, Duration>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    decorate(Cooldown(Timer::new(duration)), child)
}

struct Timer<'a, C: ?Sized> {
    duration: Value<'a, C, Duration>,
    start: Option<u64>,
}

impl<'a, C: Clock + ?Sized> Timer<'a, C> {
    fn new(duration: Value<'a, C, Duration>) -> Self {
        Self {
            duration,
            start: None,
        }
    }

    /// Starts the timer if it is stopped or the clock has gone back, and stops it once it expires.
    fn has_expired(&mut self, ctx: &C) -> bool {
        let now = ctx.now_micros();
        let start = self.start.map_or(now, |start| start.min(now));
        let has_expired = u128::from(now - start) * 1000 >= self.duration.get(ctx).as_nanos();
        self.start = (!has_expired).then_some(start);
        has_expired
    }
}

struct Wait<'a, C: ?Sized>(Timer<'a, C>);

impl<C: Clock + ?Sized> Behavior<C> for Wait<'_, C> {
    fn tick(&mut self, ctx: &mut C) -> Status {
        if self.0.has_expired(ctx) {
            Status::Success
        } else {
            Status::Running
        }
    }

    fn halt(&mut self, _: Option<&Reporter<'_>>, _: &mut C) {
        self.0.start = None;
    }
}

struct Timeout<'a, C: ?Sized>(Timer<'a, C>);

impl<C: Clock + ?Sized> DecoratorRule<C> for Timeout<'_, C> {
    fn before(&mut self, ctx: &C) -> Option<Status> {
        self.0.has_expired(ctx).then_some(Status::Failure)
    }

    fn end_run(&mut self) {
        self.0.start = None;
    }
}

struct Cooldown<'a, C: ?Sized>(Timer<'a, C>);

impl<C: Clock + ?Sized> DecoratorRule<C> for Cooldown<'_, C> {
    fn before(&mut self, ctx: &C) -> Option<Status> {
        (self.0.start.is_some() && !self.0.has_expired(ctx)).then_some(Status::Failure)
    }

    fn after(&mut self, status: Status, ctx: &C) -> Status {
        if status == Status::Success {
            self.0.start = Some(ctx.now_micros());
        }
        status
    }

    fn clear_memory(&mut self) {
        self.0.start = None;
    }
}
