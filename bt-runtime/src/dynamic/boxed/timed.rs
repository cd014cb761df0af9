//! `wait`, `timeout` and `cooldown`.

use core::hash::Hash;

use super::behavior::{Behavior, Child, tick_methods_from_run};
use super::decorator::{DecoratorRule, OnlyChild, decorate};
use super::env::{Env, Reporter};
use super::{Branch, DurationSource};
use crate::schedule::Digest;
use crate::{Clock, Status};

pub fn wait<'a, C: Clock + ?Sized + 'a>(duration: impl DurationSource<C> + 'a) -> Branch<'a, C> {
    Branch::leaf(Wait(Timer::new(duration)))
}

pub fn timeout<'a, C: Clock + ?Sized + 'a>(
    duration: impl DurationSource<C> + 'a,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    if child.contents.uninterruptible {
        decorate(Timeout::<_, true>(Timer::new(duration)), child)
    } else {
        decorate(Timeout::<_, false>(Timer::new(duration)), child)
    }
}

pub fn cooldown<'a, C: Clock + ?Sized + 'a>(
    duration: impl DurationSource<C> + 'a,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    decorate(Cooldown(Timer::new(duration)), child)
}

struct Timer<D> {
    source: D,
    start: Option<u64>,
}

impl<D> Timer<D> {
    fn new(source: D) -> Self {
        Self {
            source,
            start: None,
        }
    }

    /// Starts the timer if it is stopped, and stops it once it expires. If the clock has gone
    /// back, it counts from now.
    fn has_expired<C: Clock + ?Sized>(&mut self, env: impl Env<C>, ctx: &mut C) -> bool
    where
        D: DurationSource<C>,
    {
        let now = ctx.now_micros();
        if self.start.is_none() {
            self.source.start(ctx, env);
        }
        let start = self.start.map_or(now, |start| start.min(now));
        let duration = self.source.duration(ctx, env.variables());
        let has_expired = u128::from(now - start) * 1000 >= duration.as_nanos();
        if let Some(schedule) = env
            .schedule()
            .filter(|_| self.start.is_some() && !has_expired)
        {
            if let Ok(micros) = duration.as_nanos().div_ceil(1000).try_into() {
                schedule.note_timer(start, micros);
            }
        }
        self.start = (!has_expired).then_some(start);
        has_expired
    }
}

struct Wait<D>(Timer<D>);

impl<D> Wait<D> {
    fn run<C: Clock + ?Sized>(&mut self, env: impl Env<C>, ctx: &mut C) -> Status
    where
        D: DurationSource<C>,
    {
        if self.0.has_expired(env, ctx) {
            Status::Success
        } else {
            Status::Running
        }
    }
}

impl<C: Clock + ?Sized, D: DurationSource<C>> Behavior<C> for Wait<D> {
    tick_methods_from_run!();

    fn halt(&mut self, _: Option<&Reporter<'_>>, _: &mut C) {
        self.0.start = None;
    }

    fn digest(&self, digest: &mut Digest) {
        self.0.start.hash(digest);
    }
}

struct Timeout<D, const MAY_BE_PROTECTED: bool>(Timer<D>);

impl<C: Clock + ?Sized, D: DurationSource<C>, const MAY_BE_PROTECTED: bool> DecoratorRule<C>
    for Timeout<D, MAY_BE_PROTECTED>
{
    fn tick(&mut self, mut child: OnlyChild<'_, '_, C>, env: impl Env<C>, ctx: &mut C) -> Status {
        let is_protected = MAY_BE_PROTECTED && child.node.is_protected();
        if !is_protected && self.0.has_expired(env, ctx) {
            return Status::Failure;
        }
        child.tick(env, ctx)
    }

    fn end_run(&mut self, _: &mut Child<'_, C>, _: &mut C) {
        self.0.start = None;
    }

    fn digest(&self, digest: &mut Digest) {
        self.0.start.hash(digest);
    }
}

struct Cooldown<D>(Timer<D>);

impl<C: Clock + ?Sized, D: DurationSource<C>> DecoratorRule<C> for Cooldown<D> {
    fn tick(&mut self, mut child: OnlyChild<'_, '_, C>, env: impl Env<C>, ctx: &mut C) -> Status {
        if self.0.start.is_some() && !self.0.has_expired(env, ctx) {
            return Status::Failure;
        }
        let status = child.tick(env, ctx);
        if status == Status::Success {
            self.0.start = Some(ctx.now_micros());
            self.0.source.start(ctx, env);
        }
        status
    }

    fn clear_memory(&mut self) {
        self.0.start = None;
    }

    fn digest(&self, digest: &mut Digest) {
        self.0.start.hash(digest);
    }
}
