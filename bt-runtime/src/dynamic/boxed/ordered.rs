//! `sequence`, `selector` and their `memory_` forms.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::mem;

use super::Branch;
use super::behavior::{Behavior, BoxedBehavior, Child, ChildVisitor, tick_methods_from_run};
use super::env::{Env, FullEnv, Reporter};
use crate::Status;

pub fn sequence<'a, C: ?Sized + 'a>(children: Vec<Branch<'a, C>>) -> Branch<'a, C> {
    Branch::composite(children, reactive::<C, ALL>)
}

pub fn selector<'a, C: ?Sized + 'a>(children: Vec<Branch<'a, C>>) -> Branch<'a, C> {
    Branch::composite(children, reactive::<C, ANY>)
}

pub fn memory_sequence<'a, C: ?Sized + 'a>(children: Vec<Branch<'a, C>>) -> Branch<'a, C> {
    Branch::composite(children, ordered::<C, ALL, AT_RUNNING>)
}

pub fn memory_selector<'a, C: ?Sized + 'a>(children: Vec<Branch<'a, C>>) -> Branch<'a, C> {
    Branch::composite(children, ordered::<C, ANY, AT_RUNNING>)
}

// How many children must succeed.
const ALL: bool = true;
const ANY: bool = false;

// Where a tick begins.
const AT_RUNNING: u8 = 0;
const AT_FIRST: u8 = 1;
/// The same, where a task may start before the running child.
const AT_FIRST_WITH_TASKS: u8 = 2;
/// The same again, but at the running child while an `uninterruptible` protects it.
const AT_FIRST_UNLESS_PROTECTED: u8 = 3;

fn reactive<'a, C: ?Sized + 'a, const NEEDS_ALL: bool>(
    children: Vec<Child<'a, C>>,
) -> BoxedBehavior<'a, C> {
    if children
        .iter()
        .skip(1)
        .any(|child| child.contents.uninterruptible)
    {
        ordered::<C, NEEDS_ALL, AT_FIRST_UNLESS_PROTECTED>(children)
    } else if children
        .iter()
        .rev()
        .skip(1)
        .any(|child| child.contents.makes_way)
    {
        ordered::<C, NEEDS_ALL, AT_FIRST_WITH_TASKS>(children)
    } else {
        ordered::<C, NEEDS_ALL, AT_FIRST>(children)
    }
}

fn ordered<'a, C: ?Sized + 'a, const NEEDS_ALL: bool, const BEGINS: u8>(
    children: Vec<Child<'a, C>>,
) -> BoxedBehavior<'a, C> {
    // The usual pair of a guard and an action is worth one allocation less and an unrolled loop.
    match <[_; 2]>::try_from(children) {
        Ok(children) => Box::new(Ordered::<_, NEEDS_ALL, BEGINS> {
            children,
            running: 0,
        }),
        Err(children) => Box::new(Ordered::<_, NEEDS_ALL, BEGINS> {
            children: children.into_boxed_slice(),
            running: 0,
        }),
    }
}

struct Ordered<S, const NEEDS_ALL: bool, const BEGINS: u8> {
    children: S,
    /// The running child. An idle node has 0 too: it begins there, and has nothing to displace.
    running: usize,
}

impl<S, const NEEDS_ALL: bool, const BEGINS: u8> Ordered<S, NEEDS_ALL, BEGINS> {
    const CONTINUE_ON: Status = if NEEDS_ALL {
        Status::Success
    } else {
        Status::Failure
    };

    #[inline]
    fn run<'a, C: ?Sized>(&mut self, env: impl Env<C>, ctx: &mut C) -> Status
    where
        S: AsMut<[Child<'a, C>]>,
    {
        let mut index = if BEGINS == AT_FIRST { 0 } else { self.running };
        let asks_earlier = BEGINS == AT_FIRST_WITH_TASKS
            || (BEGINS == AT_FIRST_UNLESS_PROTECTED
                && !self.children.as_mut()[index].is_protected());
        if asks_earlier && index > 0 {
            if let Some(status) = self.tick_earlier_children(env, ctx) {
                return status;
            }
        }
        let children = self.children.as_mut();
        while let Some(child) = children.get_mut(index) {
            let status = env.tick(child, ctx);
            if status != Self::CONTINUE_ON {
                let displaced = mem::replace(&mut self.running, running_after(index, status));
                if BEGINS == AT_FIRST && displaced > index {
                    children[displaced].halt(env.reporter(), ctx);
                }
                return status;
            }
            index += 1;
        }
        self.running = 0;
        Self::CONTINUE_ON
    }

    /// Ticks the children before the running one. A task that starts among them halts it first.
    /// Gives the node's result if one of them takes over.
    fn tick_earlier_children<'a, C: ?Sized>(
        &mut self,
        env: impl Env<C>,
        ctx: &mut C,
    ) -> Option<Status>
    where
        S: AsMut<[Child<'a, C>]>,
    {
        let (earlier, rest) = self.children.as_mut().split_at_mut(self.running);
        let running_child = Cell::new(rest.first_mut());
        let halt_running_child = |ctx: &mut C| {
            if let Some(child) = running_child.take() {
                child.halt(env.reporter(), ctx);
            }
        };
        let env = FullEnv {
            make_way: &|ctx| {
                env.make_way(ctx);
                halt_running_child(ctx);
            },
            reporter: env.reporter(),
            variables: env.variables(),
        };
        for (index, child) in earlier.iter_mut().enumerate() {
            let status = (&env).tick(child, ctx);
            if status != Self::CONTINUE_ON {
                halt_running_child(ctx);
                self.running = running_after(index, status);
                return Some(status);
            }
        }
        None
    }
}

#[inline]
fn running_after(index: usize, status: Status) -> usize {
    if status == Status::Running { index } else { 0 }
}

impl<'a, C: ?Sized, S, const NEEDS_ALL: bool, const BEGINS: u8> Behavior<C>
    for Ordered<S, NEEDS_ALL, BEGINS>
where
    S: AsRef<[Child<'a, C>]> + AsMut<[Child<'a, C>]> + Send + Sync,
{
    tick_methods_from_run!();

    fn halt(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        self.children.as_mut()[mem::take(&mut self.running)].halt(reporter, ctx);
    }

    fn is_protected(&self) -> bool {
        self.children.as_ref()[self.running].is_protected()
    }

    fn visit_running(&self, id: u32, visit: &mut dyn FnMut(u32)) {
        self.children.as_ref()[self.running].visit_running(id, visit);
    }

    fn visit_children(&mut self, visit: &mut ChildVisitor<'_, C>) {
        self.children.as_mut().iter_mut().for_each(visit);
    }
}
