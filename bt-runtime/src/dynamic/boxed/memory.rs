//! `once` and `limit`, which remember earlier runs, and `fresh`, which forgets them.

use core::hash::Hash;

use super::behavior::Child;
use super::decorator::{DecoratorRule, OnlyChild, decorate};
use super::env::Env;
use super::{Branch, Value};
use crate::Status::{self, Failure, Running};
use crate::schedule::Digest;

pub fn once<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(Once(Running), child)
}

pub fn limit<'a, C: ?Sized + 'a>(count: Value<'a, C, u32>, child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(Limit { count, runs: 0 }, child)
}

pub fn fresh<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(Fresh, child)
}

/// The child's result, or Running until it has one.
struct Once(Status);

impl<C: ?Sized> DecoratorRule<C> for Once {
    fn tick(&mut self, mut child: OnlyChild<'_, '_, C>, env: impl Env<C>, ctx: &mut C) -> Status {
        if self.0 == Running {
            self.0 = child.tick(env, ctx);
        }
        self.0
    }

    fn clear_memory(&mut self) {
        self.0 = Running;
    }

    fn digest(&self, digest: &mut Digest) {
        self.0.hash(digest);
    }
}

struct Limit<'a, C: ?Sized> {
    count: Value<'a, C, u32>,
    /// How many times the child has finished.
    runs: u32,
}

impl<C: ?Sized> DecoratorRule<C> for Limit<'_, C> {
    fn tick(&mut self, mut child: OnlyChild<'_, '_, C>, env: impl Env<C>, ctx: &mut C) -> Status {
        if !child.is_running() && self.runs >= self.count.get(ctx, env.variables()) {
            return Failure;
        }
        let status = child.tick(env, ctx);
        if status != Running {
            self.runs = self.runs.saturating_add(1);
        }
        status
    }

    fn clear_memory(&mut self) {
        self.runs = 0;
    }

    fn digest(&self, digest: &mut Digest) {
        self.runs.hash(digest);
    }
}

struct Fresh;

impl<C: ?Sized> DecoratorRule<C> for Fresh {
    fn tick(&mut self, mut child: OnlyChild<'_, '_, C>, env: impl Env<C>, ctx: &mut C) -> Status {
        child.tick(env, ctx)
    }

    fn end_run(&mut self, child: &mut Child<'_, C>, ctx: &mut C) {
        child.clear_memory(ctx);
    }
}
