//! How the runner ticks and halts a tree, with its futures and its observer.

use core::cell::RefCell;
use core::fmt::Debug;
use core::task::Waker;

use crate::inspect::tracker::{observing, tell_if_idle};
use crate::inspect::{Observer, Reading};
use crate::machine::future::{PinnedFuture, PinnedFutures};
use crate::machine::pinning::RunsTree;
use crate::machine::storage::{Generated, Machine};
use crate::machine::watch::{Futures, Silent, Watch};
use crate::machine::way::{AnyVariables, MakeWay};
use crate::schedule::Schedule;
use crate::shape::table::{Scope, Table};
use crate::{NextTick, Status};

/// A tree that a [`Runner`](super::Runner) can run: any generated or dynamic one without
/// parameters. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "a runner cannot run `{Self}` in the context `{C}`",
    label = "this needs a tree for `{C}` from `bt!`, `bt_dyn!` or `DynTree::new`"
)]
pub trait Runnable<C: ?Sized>: Sealed<C> + Sized {
    #[doc(hidden)]
    fn __scope() -> Scope;

    #[doc(hidden)]
    fn __run(&mut self, runner: impl RunsTree<C, Self>) -> impl Future<Output = Status>;

    #[doc(hidden)]
    fn __tick(
        &mut self,
        ctx: &mut C,
        pinned: &mut impl PinnedFutures<C>,
        waker: &Waker,
        observer: Option<&mut dyn Observer>,
    ) -> (Status, NextTick);

    #[doc(hidden)]
    fn __halt(
        &mut self,
        ctx: &mut C,
        pinned: &mut impl PinnedFutures<C>,
        observer: Option<&mut dyn Observer>,
    );
}

pub trait Sealed<C: ?Sized> {}

impl<C: ?Sized, T: Machine + Generated<C>> Sealed<C> for T {}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Machine + Generated<C>> Runnable<C> for T {
    fn __scope() -> Scope {
        Scope::new(T::TABLE, 0)
    }

    fn __run(&mut self, runner: impl RunsTree<C, Self>) -> impl Future<Output = Status> {
        self.run_with(runner)
    }

    #[inline]
    fn __tick(
        &mut self,
        ctx: &mut C,
        pinned: &mut impl PinnedFutures<C>,
        waker: &Waker,
        mut observer: Option<&mut dyn Observer>,
    ) -> (Status, NextTick) {
        if let Some(observer) = &mut observer {
            tell_if_idle(self, *observer);
        }
        let pinned = SharedFutures(RefCell::new(pinned));
        Schedule::of_tick(self, |tree, schedule| {
            pinned.with_futures(T::TABLE, waker, |futures| match observer {
                None => tree.tick_with(&mut &pinned, false, WithFutures(schedule, futures), ctx),
                Some(observer) => observing(T::TABLE, observer, |watch| {
                    tree.tick_with(
                        &mut &pinned,
                        false,
                        WithFutures(watch.scheduled(Some(schedule)), futures),
                        ctx,
                    )
                }),
            })
        })
    }

    #[inline]
    fn __halt(
        &mut self,
        ctx: &mut C,
        pinned: &mut impl PinnedFutures<C>,
        observer: Option<&mut dyn Observer>,
    ) {
        let (pinned, storage) = (SharedFutures(RefCell::new(pinned)), self.__storage_mut());
        pinned.with_futures(T::TABLE, Waker::noop(), |futures| match observer {
            None => storage.halt(WithFutures(Silent, futures), ctx),
            Some(observer) => observing(T::TABLE, observer, |watch| {
                storage.halt(WithFutures(watch, futures), ctx);
            }),
        });
    }
}

#[cfg(feature = "alloc")]
mod dynamic {
    use super::{
        NextTick, Observer, PinnedFutures, Runnable, RunsTree, Scope, Sealed, Status, Table, Waker,
    };
    use crate::dynamic::DynTree;
    use crate::inspect::Observe;
    use crate::{TickScheduled, Tree};

    /// For a tree that holds no futures.
    macro_rules! runnable {
        ($tree:ty, $($generics:tt)*) => {
            impl<C: ?Sized, $($generics)*> Sealed<C> for $tree {}

            impl<C: ?Sized, $($generics)*> Runnable<C> for $tree {
                fn __scope() -> Scope {
                    Scope::new(
                        &Table {
                            file: "",
                            rows: &[],
                        },
                        0,
                    )
                }

                fn __run(&mut self, runner: impl RunsTree<C, Self>) -> impl Future<Output = Status> {
                    runner.run(self, ())
                }

                fn __tick(
                    &mut self,
                    ctx: &mut C,
                    _: &mut impl PinnedFutures<C>,
                    _: &Waker,
                    observer: Option<&mut dyn Observer>,
                ) -> (Status, NextTick) {
                    match observer {
                        None => self.tick_scheduled(ctx),
                        Some(observer) => self.tick_scheduled_observed(ctx, observer),
                    }
                }

                fn __halt(
                    &mut self,
                    ctx: &mut C,
                    _: &mut impl PinnedFutures<C>,
                    observer: Option<&mut dyn Observer>,
                ) {
                    match observer {
                        None => self.halt(ctx),
                        Some(observer) => self.halt_observed(ctx, observer),
                    }
                }
            }
        };
    }

    runnable!(DynTree<'_, C>,);
    #[cfg(feature = "files")]
    runnable!(crate::files::Loaded<R, K>, R: crate::files::Serves<C>, K);
}

/// The futures of a tick, shared by its hook and its watch. The hook starts them, since only it
/// knows the context's type. The watch polls and drops them, since every halt gets it.
struct SharedFutures<'a, S>(RefCell<&'a mut S>);

impl<S> SharedFutures<'_, S> {
    /// A future cannot reach the tree, so the `RefCell` is never borrowed here.
    fn with_future<C: ?Sized, R>(
        &self,
        node: u32,
        work: impl FnOnce(&mut dyn PinnedFuture<C>) -> R,
    ) -> Option<R>
    where
        S: PinnedFutures<C>,
    {
        Some(work(self.0.try_borrow_mut().ok()?.find(node)?))
    }

    #[inline]
    fn with_futures<C: ?Sized, R>(
        &self,
        table: &'static Table,
        waker: &Waker,
        run: impl FnOnce(Futures<'_>) -> R,
    ) -> R
    where
        S: PinnedFutures<C>,
    {
        run(Futures {
            scope: Scope::new(table, 0),
            poll: &|node, answer| self.with_future(node, |it| it.poll(waker, answer)) == Some(true),
            clear: &|node| _ = self.with_future(node, |future| future.clear()),
        })
    }
}

impl<C: ?Sized, S: PinnedFutures<C>> MakeWay<C> for &SharedFutures<'_, S> {
    fn make_way(&mut self, _: &mut C) {}

    fn start_future(&mut self, node: u32, ctx: &C, variables: &AnyVariables<'_>) {
        self.with_future(node, |future| future.start(ctx, variables));
    }
}

#[derive(Clone, Copy)]
struct WithFutures<'a, W>(W, Futures<'a>);

impl<W: Watch> Watch for WithFutures<'_, W> {
    const ACTIVE: bool = W::ACTIVE;
    const HAS_FUTURES: bool = true;

    fn reach(self, node: u16) {
        self.0.reach(node);
    }

    fn result(self, node: u16, status: Status) {
        self.0.result(node, status);
    }

    fn return_to(self, node: u16) {
        self.0.return_to(node);
    }

    fn waits(self, node: u16) {
        self.0.waits(node);
    }

    fn variable(self, node: u16, value: Option<&dyn Debug>, pauses: bool) {
        self.0.variable(node, value, pauses);
    }

    fn halting(self, node: u16) {
        self.0.halting(node);
    }

    fn halted(self, node: u16, first: u16) {
        self.0.halted(node, first);
    }

    fn reading(self, node: u16, reading: Reading<'_>) {
        self.0.reading(node, reading);
    }

    fn within(self, node: u16) -> Self {
        Self(self.0.within(node), Futures { scope: self.1.scope.within(node), ..self.1 })
    }

    fn schedule(&self) -> Option<&Schedule> {
        self.0.schedule()
    }

    fn futures(&self) -> Option<Futures<'_>> {
        Some(self.1)
    }
}
