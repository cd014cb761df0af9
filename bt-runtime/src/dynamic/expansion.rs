//! What `bt_dyn!` calls.
//!
//! The macro keeps a tree's leaves, tasks and variables in one tuple, and passes a closure for each
//! method of `UserCode`, which matches on the node.
#![allow(missing_docs, clippy::must_use_candidate)]

use alloc::boxed::Box;
use core::fmt::Debug;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

pub use core::convert::From;
pub use core::mem::swap;

pub use super::tree::StaticProgram;
pub use crate::engine::{Guest, Lanes, Number, Request, Step, TakesArguments, held};

use super::DynTree;
use super::tree::FromMacro;
use crate::engine::{Agent, Inside, UserCode, lay_out, plain, with_taken};
use crate::inspect::Kind;
use crate::machine::inline::{Context, MakesTask, NamesControl};
use crate::machine::inline_arguments::{CallsTask, Makes, Names};
use crate::shape::table::Table;
use crate::{Control, Status, Task};

/// The program of a table, and the size of its state. `operands` has the number of operands of each
/// node, as two little-endian bytes. `protecting` says of each subtree whether it can protect the
/// nodes above it.
#[allow(clippy::cast_possible_truncation)] // A tree has at most 4,096 nodes.
pub const fn program<const N: usize>(
    table: &Table,
    operands: &[u8],
    mut protecting: &[bool],
) -> ([Step; N], usize) {
    let (mut steps, mut id) = ([Step::new(Kind::Failure, 0, 0, 0); N], 0);
    while id < N {
        let (row, count) =
            (&table.rows[id], u16::from_le_bytes([operands[2 * id], operands[2 * id + 1]]));
        let mut step = Step::new(row.kind, id as u32, row.offset, count as u32);
        (step.end, step.is_constant) = (row.end as u32, row.is_constant);
        if let (Kind::Subtree, [may_protect, later @ ..]) = (row.kind, protecting) {
            step.set_guest(*may_protect);
            protecting = later;
        }
        steps[id] = step;
        id += 1;
    }
    let bytes = lay_out(&mut steps);
    (steps, bytes)
}

/// Makes rustc report at the leaf that it is not `Send + Sync`. The opaque type keeps it from
/// saying so again for the whole tuple.
pub fn thread_safe<T: Send + Sync>(leaf: T) -> impl DerefMut<Target = T> + Send + Sync {
    struct ThreadSafe<T>(T);

    impl<T> Deref for ThreadSafe<T> {
        type Target = T;

        #[inline]
        fn deref(&self) -> &T {
            &self.0
        }
    }

    impl<T> DerefMut for ThreadSafe<T> {
        #[inline]
        fn deref_mut(&mut self) -> &mut T {
            &mut self.0
        }
    }

    ThreadSafe(leaf)
}

/// The guest in a member of the tuple. A cast in the macro's closure would need it to be `'static`.
#[inline]
pub fn as_guest<M: Deref<Target: HoldsGuest>>(member: &M) -> Option<&dyn Guest> {
    member.guest()
}

pub trait HoldsGuest {
    fn guest(&self) -> Option<&dyn Guest>;
}

impl<T: Guest> HoldsGuest for Option<T> {
    #[inline]
    fn guest(&self) -> Option<&dyn Guest> {
        Some(self.as_ref()?)
    }
}

pub fn guest_of<N: Names<Type: Default>>(_: N) -> Option<N::Type> {
    Some(N::Type::default())
}

#[inline]
pub fn task<C: ?Sized, L: MakesTask<C>>(
    (leaf, held): (&mut L, &mut Option<L::Task>),
    request: Request<'_>,
    ctx: &mut C,
) -> Status {
    held::task(held, request, ctx, |ctx| Some(leaf.make(ctx)))
}

// After a panic a node may be halted although its variables are gone, so they are optional.

#[inline]
pub fn task_from<C: ?Sized, V, L: Makes<C, V, Type: Task<C>>>(
    (leaf, held): (&mut L, &mut Option<L::Type>),
    request: Request<'_>,
    ctx: &mut C,
    variables: Option<V>,
) -> Status {
    held::task(held, request, ctx, |ctx| Some(leaf.make(ctx, variables?)))
}

#[inline]
pub fn task_with<C: ?Sized, V, L: CallsTask<C, V>>(
    (leaf, held): (&mut L, &mut Option<L::Type>),
    request: Request<'_>,
    ctx: &mut C,
    variables: Option<V>,
) -> Status {
    let make = |_: &C| Some(L::Type::default());
    held::any_task(held, request, ctx, make, |task, ctx| {
        match (request, variables) {
            (Request::Tick | Request::Start(_), Some(variables)) => {
                return leaf.call(ctx, task, matches!(request, Request::Start(_)), variables);
            }
            (Request::TickTree(_), _) => {}
            (Request::Schedule(schedule), _) => L::schedule(task, ctx, schedule),
            _ => L::halt(task, ctx),
        }
        Status::Running
    })
}

pub fn control<C: ?Sized, L: NamesControl<C>>(
    (_, held): (&mut L, &mut Option<L::Control>),
    request: Request<'_>,
    ctx: &mut C,
) -> Status {
    held::control(held, request, ctx, |_| Some(L::Control::default()))
}

pub fn control_from<C: ?Sized, V, L: Makes<C, V, Type: Control<C>>>(
    (leaf, held): (&mut L, &mut Option<L::Type>),
    request: Request<'_>,
    ctx: &mut C,
    variables: Option<V>,
) -> Status {
    held::control(held, request, ctx, |ctx| Some(leaf.make(ctx, variables?)))
}

/// Ticks a control. It takes the leaf's type so that a control which rustc has rejected there
/// raises no second error.
pub fn tick_control<C: ?Sized, L: Names<Type: Control<C>>>(
    _: PhantomData<L>,
    control: &mut L::Type,
    mut lanes: Lanes<'_, '_, C>,
    ctx: &mut C,
) -> Status {
    control.tick(&mut lanes, ctx)
}

pub fn type_of_leaf<L>(_: &L) -> PhantomData<L> {
    PhantomData
}

/// Lets a closure of the macro reach both the tuple `L` and the `UserCode` that holds it.
pub trait Holder<C: ?Sized, L>: FromMacro<C> {
    fn values(&mut self) -> &mut L;
}

/// Takes a control, or a guest and its variables, out of the tuple while `tick` runs, since that
/// calls back into the rest.
#[inline]
pub fn apart<C: ?Sized, L, T>(
    (holder, inside): (&mut dyn Holder<C, L>, Inside<'_, C>),
    stand_ins: T,
    swap: impl Fn(&mut L, &mut T),
    tick: impl FnOnce(&mut T, Lanes<'_, '_, C>) -> Option<Status>,
) -> Option<Status> {
    let swap = |holder: &mut (dyn Holder<C, L> + '_), taken: &mut T| swap(holder.values(), taken);
    with_taken(holder, stand_ins, swap, |holder, taken| tick(taken, inside.lanes(holder.user())))
}

#[inline(never)]
fn finish_tick<C: ?Sized, T: FromMacro<C>>(
    own: &mut T,
    ctx: &mut C,
    bytes: &mut [u8],
    stop: plain::Stop,
) -> Status {
    stop.finish(Agent { steps: own.program().steps, bytes, user: own }, ctx)
}

/// Declares [`tree`], and the `UserCode` that it makes, with the same bounds on their closures.
macro_rules! with_closures {
    ($($name:ident: $F:ident [$($bound:tt)*],)*) => {
        struct Closures<L, $($F),*> {
            values: L,
            $($name: $F,)*
        }

        #[allow(clippy::too_many_arguments)]
        pub fn tree<'a, C: ?Sized, L: Send + Sync + 'a, $($F: $($bound)* + Copy + Send + Sync + 'a),*>(
            _: Context<C>,
            values: L,
            $($name: $F,)*
        ) -> DynTree<'a, C> {
            DynTree::of_macro(Box::new(Closures { values, $($name,)* }))
        }

        impl<C: ?Sized, L, $($F: $($bound)* + Copy),*> Holder<C, L> for Closures<L, $($F),*> {
            fn values(&mut self) -> &mut L {
                &mut self.values
            }
        }

        impl<C: ?Sized, L, $($F: $($bound)* + Copy),*> FromMacro<C> for Closures<L, $($F),*> {
            fn program(&self) -> &'static StaticProgram {
                (self.program)()
            }

            fn tick_tree(&mut self, ctx: &mut C, bytes: &mut [u8]) -> Status {
                let own = if size_of::<L>() > 0 { plain::hidden(self) } else { self };
                let ctx = plain::hidden(ctx);
                let steps = (own.program)().steps;
                plain::tick((steps, steps[0].has_questions), bytes, own, ctx)
                    .or_else(|stop| finish_tick::<C, _>(own, ctx, bytes, stop))
            }

            fn user(&mut self) -> &mut dyn UserCode<C> {
                self
            }
        }

        impl<C: ?Sized, L, $($F: $($bound)* + Copy),*> UserCode<C> for Closures<L, $($F),*> {
            #[allow(clippy::inline_always)] // The leaves become arms of the interpreter's loop.
            #[inline(always)]
            fn poll(&mut self, _: u32, id: u32, ctx: &mut C) -> Option<Status> {
                (self.poll)(&mut self.values, id, ctx)
            }

            #[inline]
            fn tick(&mut self, _: u32, id: u32, ctx: &mut C) -> Option<Status> {
                (self.tick)(&mut self.values, id, ctx)
            }

            #[inline]
            fn read(&mut self, operand: u32, ctx: &C) -> Number {
                (self.read)(&mut self.values, operand, ctx).unwrap_or(Number::Whole(0))
            }

            #[inline]
            fn request(&mut self, id: u32, request: Request<'_>, ctx: &mut C) -> Status {
                if let Request::Tick = request {
                    // Never sent. Ruling it out keeps the tasks' ticks out of this closure's code.
                    return Status::Failure;
                }
                (self.request)(&mut self.values, id, request, ctx).unwrap_or(Status::Failure)
            }

            fn tick_inside(&mut self, id: u32, inside: Inside<'_, C>, ctx: &mut C) -> Status {
                let tick = self.tick_inside;
                tick((self, inside), id, ctx).unwrap_or(Status::Failure)
            }

            fn guest(&self, id: u32) -> Option<&dyn Guest> {
                (self.guest)(&self.values, id)
            }

            fn shown(&self, id: u32) -> Option<&dyn Debug> {
                (self.shown)(&self.values, id)
            }

            #[inline]
            fn now(&mut self, ctx: &C) -> u64 {
                (self.now)(&mut self.values, ctx)
            }

            fn draw(&mut self, ctx: &mut C) -> u32 {
                (self.draw)(&mut self.values, ctx)
            }
        }
    };
}

with_closures! {
    poll: P [Fn(&mut L, u32, &mut C) -> Option<Status>],
    tick: K [Fn(&mut L, u32, &mut C) -> Option<Status>],
    read: R [Fn(&mut L, u32, &C) -> Option<Number>],
    request: Q [Fn(&mut L, u32, Request<'_>, &mut C) -> Option<Status>],
    tick_inside: T [Fn((&mut dyn Holder<C, L>, Inside<'_, C>), u32, &mut C) -> Option<Status>],
    guest: G [Fn(&L, u32) -> Option<&dyn Guest>],
    shown: S [Fn(&L, u32) -> Option<&dyn Debug>],
    now: N [Fn(&mut L, &C) -> u64],
    draw: D [Fn(&mut L, &mut C) -> u32],
    program: A [Fn() -> &'static StaticProgram],
}
