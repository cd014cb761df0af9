//! `uninterruptible` and `interruptible`.

use super::behavior::Child;
use super::decorator::{DecoratorRule, OnlyChild, decorate};
use super::env::Env;
use super::{Branch, pass_through};
use crate::Status;

pub fn uninterruptible<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    let mut branch = decorate(Uninterruptible { result: None }, child);
    branch.contents.uninterruptible = true;
    branch
}

pub fn interruptible<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    let mut branch = pass_through(child);
    branch.contents.uninterruptible = false;
    branch
}

struct Uninterruptible {
    /// The child's result, held back for one tick so that the guards above are asked again.
    result: Option<Status>,
}

impl<C: ?Sized> DecoratorRule<C> for Uninterruptible {
    const PROTECTS: bool = true;

    fn tick(&mut self, mut child: OnlyChild<'_, '_, C>, env: impl Env<C>, ctx: &mut C) -> Status {
        if let Some(result) = self.result {
            return result;
        }
        let was_running = child.is_running();
        let status = child.tick(env, ctx);
        if was_running && status != Status::Running {
            self.result = Some(status);
            return Status::Running;
        }
        status
    }

    fn end_run(&mut self, _: &mut Child<'_, C>, _: &mut C) {
        self.result = None;
    }
}
