//! Decorators that only map their child's result.

use super::Branch;
use super::decorator::{DecoratorRule, OnlyChild, decorate};
use super::env::Env;
use crate::Status::{self, Failure, Running, Success};

pub fn invert<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(
        MapResult {
            on_success: Failure,
            on_failure: Success,
        },
        child,
    )
}

pub fn force_success<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(
        MapResult {
            on_success: Success,
            on_failure: Success,
        },
        child,
    )
}

pub fn force_failure<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(
        MapResult {
            on_success: Failure,
            on_failure: Failure,
        },
        child,
    )
}

/// A node that only gives its child's result, such as the `subtree` above a dynamic tree.
pub(in crate::dynamic) fn pass_through<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(
        MapResult {
            on_success: Success,
            on_failure: Failure,
        },
        child,
    )
}

struct MapResult {
    on_success: Status,
    on_failure: Status,
}

impl<C: ?Sized> DecoratorRule<C> for MapResult {
    fn tick(&mut self, mut child: OnlyChild<'_, '_, C>, env: impl Env<C>, ctx: &mut C) -> Status {
        match child.tick(env, ctx) {
            Success => self.on_success,
            Failure => self.on_failure,
            Running => Running,
        }
    }
}
