//! `with`, `with_some` and `for_each`, which own a variable.

use alloc::borrow::Cow;
use core::hash::Hash;

use super::behavior::Child;
use super::decorator::{DecoratorRule, OnlyChild, decorate};
use super::env::{Env, FullEnv};
use super::{Branch, Variables};
use crate::Status::{self, Failure, Running, Success};
use crate::schedule::Digest;

pub fn with<'a, C: ?Sized + 'a, T: Send + Sync + 'static>(
    name: impl Into<Cow<'static, str>>,
    mut read: impl FnMut(&C, &Variables<'_>) -> T + Send + Sync + 'a,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    with_some(
        name,
        move |ctx, variables| Some(read(ctx, variables)),
        child,
    )
}

pub fn with_some<'a, C: ?Sized + 'a, T: Send + Sync + 'static>(
    name: impl Into<Cow<'static, str>>,
    mut read: impl FnMut(&C, &Variables<'_>) -> Option<T> + Send + Sync + 'a,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    let read = move |ctx: &C, _: usize, variables: &Variables<'_>| read(ctx, variables);
    decorate(Scope::new(name.into(), read, Runs::Once), child)
}

pub fn for_each<'a, C: ?Sized + 'a, T: Send + Sync + 'static>(
    name: impl Into<Cow<'static, str>>,
    read: impl FnMut(&C, usize, &Variables<'_>) -> Option<T> + Send + Sync + 'a,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    decorate(Scope::new(name.into(), read, Runs::ForEachItem), child)
}

/// How often the child runs.
#[derive(Clone, Copy, PartialEq)]
enum Runs {
    Once,
    ForEachItem,
}

struct Scope<F, T> {
    name: Cow<'static, str>,
    /// Gives the item that has an index.
    read: F,
    runs: Runs,
    index: usize,
    /// Set while the node is running.
    value: Option<T>,
}

impl<F, T> Scope<F, T> {
    fn new(name: Cow<'static, str>, read: F, runs: Runs) -> Self {
        Self {
            name,
            read,
            runs,
            index: 0,
            value: None,
        }
    }

    /// The steps that a `resume_sequence` would skip may be those that fill the variable.
    fn drop_value<C: ?Sized>(&mut self, child: &mut Child<'_, C>) {
        child.forget_resume_positions();
        self.value = None;
    }
}

impl<C: ?Sized, F, T: Send + Sync + 'static> DecoratorRule<C> for Scope<F, T>
where
    F: FnMut(&C, usize, &Variables<'_>) -> Option<T> + Send + Sync,
{
    fn tick(&mut self, mut child: OnlyChild<'_, '_, C>, env: impl Env<C>, ctx: &mut C) -> Status {
        if self.value.is_none() {
            self.index = 0;
            self.value = (self.read)(ctx, 0, env.variables());
        }
        let Some(value) = &mut self.value else {
            return match self.runs {
                Runs::Once => Failure,
                Runs::ForEachItem => Success,
            };
        };
        let status = env.variables().with(&self.name, value, |variables| {
            let env = FullEnv {
                make_way: &|ctx| env.make_way(ctx),
                reporter: env.reporter(),
                variables,
            };
            child.tick(&env, ctx)
        });
        if status != Success || self.runs == Runs::Once {
            return status;
        }
        self.drop_value(child.node);
        self.index = self.index.saturating_add(1);
        self.value = (self.read)(ctx, self.index, env.variables());
        if self.value.is_some() {
            Running
        } else {
            Success
        }
    }

    fn end_run(&mut self, child: &mut Child<'_, C>, _: &mut C) {
        self.drop_value(child);
    }

    fn digest(&self, digest: &mut Digest) {
        self.value.as_ref().map(|_| self.index).hash(digest);
    }
}
