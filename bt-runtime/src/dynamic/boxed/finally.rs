//! `finally`.

use super::behavior::Child;
use super::decorator::{DecoratorRule, OnlyChild, decorate};
use super::env::Env;
use super::{Branch, Variables};
use crate::Status;

/// `save` copies the arguments of `clean_up` when the node starts.
pub fn finally<'a, C: ?Sized + 'a, S: Send + Sync + 'a>(
    save: impl FnMut(&C, &Variables<'_>) -> S + Send + Sync + 'a,
    clean_up: impl FnMut(&mut C, &S) + Send + Sync + 'a,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    let mut branch = decorate(
        Finally {
            save,
            clean_up,
            saved: None,
        },
        child,
    );
    branch.contents.makes_way = true;
    branch
}

struct Finally<F, G, S> {
    save: F,
    clean_up: G,
    /// Set for as long as a clean-up is owed.
    saved: Option<S>,
}

impl<C: ?Sized, F, G, S: Send + Sync> DecoratorRule<C> for Finally<F, G, S>
where
    F: FnMut(&C, &Variables<'_>) -> S + Send + Sync,
    G: FnMut(&mut C, &S) + Send + Sync,
{
    fn tick(&mut self, mut child: OnlyChild<'_, '_, C>, env: impl Env<C>, ctx: &mut C) -> Status {
        if self.saved.is_none() {
            env.note_effect();
            env.make_way(ctx);
            self.saved = Some((self.save)(ctx, env.variables()));
        }
        child.tick(env, ctx)
    }

    fn end_run(&mut self, _: &mut Child<'_, C>, ctx: &mut C) {
        // Taken first, so that a clean-up that panics is not called again.
        if let Some(saved) = self.saved.take() {
            (self.clean_up)(ctx, &saved);
        }
    }
}
