//! `repeat` and `retry`.

use core::hash::Hash;

use super::behavior::Child;
use super::decorator::{DecoratorRule, OnlyChild, decorate};
use super::env::Env;
use super::{Branch, Value};
use crate::Status::{self, Failure, Running, Success};
use crate::schedule::Digest;

pub fn repeat<'a, C: ?Sized + 'a>(
    count: Option<Value<'a, C, u32>>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    decorate(
        Rounds {
            repeats_on: Success,
            count,
            done: None,
        },
        child,
    )
}

pub fn retry<'a, C: ?Sized + 'a>(
    count: Option<Value<'a, C, u32>>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    decorate(
        Rounds {
            repeats_on: Failure,
            count,
            done: None,
        },
        child,
    )
}

struct Rounds<'a, C: ?Sized> {
    /// The child's result that calls for another round.
    repeats_on: Status,
    count: Option<Value<'a, C, u32>>,
    /// How many rounds are over, while the node runs.
    done: Option<u32>,
}

impl<C: ?Sized> Rounds<'_, C> {
    /// Records `done`, and says whether that is enough.
    fn record(&mut self, done: u32, env: impl Env<C>, ctx: &C) -> bool {
        self.done = Some(done);
        self.count
            .as_mut()
            .is_some_and(|count| done >= count.get(ctx, env.variables()))
    }
}

impl<C: ?Sized> DecoratorRule<C> for Rounds<'_, C> {
    fn tick(&mut self, mut child: OnlyChild<'_, '_, C>, env: impl Env<C>, ctx: &mut C) -> Status {
        if self.done.is_none() && self.record(0, env, ctx) {
            return self.repeats_on;
        }
        let status = child.tick(env, ctx);
        if status != self.repeats_on {
            return status;
        }
        let done = self.done.unwrap_or(0).saturating_add(1);
        if self.record(done, env, ctx) {
            status
        } else {
            Running
        }
    }

    fn end_run(&mut self, _: &mut Child<'_, C>, _: &mut C) {
        self.done = None;
    }

    fn digest(&self, digest: &mut Digest) {
        self.done.filter(|_| self.count.is_some()).hash(digest);
    }
}
