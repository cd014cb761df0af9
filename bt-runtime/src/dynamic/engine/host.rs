//! What the engine asks of whoever keeps the user's functions and values.

use core::fmt::Debug;
use core::time::Duration;

use super::{Guest, State, Variables};
use crate::control::Sealed;
use crate::inspect::Node;
use crate::inspect::tracker::{Event, EventSink};
use crate::schedule::Schedule;
use crate::{Children, Status};

/// A count, weight, index, score or duration. A tree is checked to give each node its own sort.
#[derive(Clone, Copy)]
pub enum Number {
    Whole(u32),
    Score(f32),
    Duration(Duration),
}

impl Number {
    pub(crate) fn whole(self) -> u32 {
        if let Self::Whole(whole) = self { whole } else { 0 }
    }

    pub(super) fn score(self) -> f32 {
        if let Self::Score(score) = self { score } else { f32::NAN }
    }

    pub(super) fn duration(self) -> Duration {
        if let Self::Duration(duration) = self { duration } else { Duration::ZERO }
    }
}

/// What to do with the value of a node. Only the status of `Tick` is read.
#[derive(Clone, Copy)]
pub enum Hook<'s> {
    Start,
    Tick,
    Schedule(&'s Schedule),
    /// Halts a task, a control or a guest, or calls a clean-up. The value of a task or a clean-up
    /// is taken first, so that a panic cannot lead to a second call.
    Halt(Option<Reporter<'s>>),
    /// Drops the value, or resets a guest.
    Clear,
    /// A variable around a guest has ended.
    EndScope,
}

/// The part of a [`Host`] that needs no context.
pub trait Store: Sized {
    type Call;

    fn guest(&self, call: &Self::Call) -> Option<&dyn Guest>;

    /// The node's variable, if its type is known to implement `Debug`.
    fn shown(&self, call: &Self::Call) -> Option<&dyn Debug>;
}

pub trait Host<C: ?Sized>: Store {
    /// Calls a `cond` or an `act`. Gives `None` for the function `NONE`.
    fn poll<'c>(
        &mut self,
        function: u32,
        call: impl Fn() -> &'c Self::Call,
        variables: &Variables<'_>,
        ctx: &mut C,
    ) -> Option<Status>
    where
        Self::Call: 'c;

    fn read(&mut self, call: &Self::Call, variables: &Variables<'_>, ctx: &C) -> Number;

    /// Makes a task, a control, a variable or the arguments of a clean-up, if there is one to make.
    fn make(&mut self, call: &Self::Call, index: usize, variables: &Variables<'_>, ctx: &C)
    -> bool;

    fn hook(
        &mut self,
        call: &Self::Call,
        hook: Hook<'_>,
        variables: &Variables<'_>,
        ctx: &mut C,
    ) -> Status;

    /// Ticks a control or a guest, which calls back into the engine.
    fn tick_inside(
        inside: &mut impl Inside<C, Self>,
        call: &Self::Call,
        variables: &Variables<'_>,
        reporter: Option<Reporter<'_>>,
        ctx: &mut C,
    ) -> Status;

    /// Runs `run` with the node's variable in scope.
    fn lend(
        state: &mut State<Self>,
        call: &Self::Call,
        variables: &Variables<'_>,
        run: impl FnMut(&mut State<Self>, &Variables<'_>) -> Status,
    ) -> Status;

    fn now(&self, ctx: &C) -> u64;

    fn draw(&self, ctx: &mut C) -> u32;
}

/// The engine as a control or a guest sees it.
pub trait Inside<C: ?Sized, H>: Children<C> {
    fn host(&mut self) -> &mut H;
    fn is_unasked(&self) -> bool;
}

/// Runs `run` on `owner` and on a value that was taken out of it, and then puts that back, even
/// after a panic.
pub fn with_taken<O, T, R>(
    owner: &mut O,
    taken: T,
    put_back: impl FnMut(&mut O, &mut T),
    run: impl FnOnce(&mut O, &mut T) -> R,
) -> R {
    struct Guard<'o, O, T, F: FnMut(&mut O, &mut T)>(&'o mut O, T, F);

    impl<O, T, F: FnMut(&mut O, &mut T)> Drop for Guard<'_, O, T, F> {
        fn drop(&mut self) {
            self.2(self.0, &mut self.1);
        }
    }

    let mut guard = Guard(owner, taken, put_back);
    run(guard.0, &mut guard.1)
}

/// Sends the events of one node, and of those below it, to an observer.
#[derive(Clone, Copy)]
pub struct Reporter<'s> {
    pub(crate) sink: EventSink<'s>,
    pub(crate) node: Node<'s>,
    pub(crate) schedule: Option<&'s Schedule>,
}

impl Reporter<'_> {
    /// The reporter of the node whose number is `offset` more than this one's.
    pub(crate) fn below(self, offset: u32) -> Self {
        Self { node: self.node.with_id(self.node.id() + offset), ..self }
    }

    pub(super) fn report(self, event: Event) {
        (self.sink)(self.node, event);
    }
}

/// Children of any engine, so that a control is compiled once.
pub struct AnyChildren<'s, C: ?Sized>(pub &'s mut dyn Children<C>);

impl<C: ?Sized> Sealed for AnyChildren<'_, C> {}

impl<C: ?Sized> Children<C> for AnyChildren<'_, C> {
    fn count(&self) -> usize {
        self.0.count()
    }

    fn is_running(&self, index: usize) -> bool {
        self.0.is_running(index)
    }

    fn tick(&mut self, index: usize, ctx: &mut C) -> Status {
        self.0.tick(index, ctx)
    }

    fn halt(&mut self, index: usize, ctx: &mut C) {
        self.0.halt(index, ctx);
    }

    fn reset(&mut self, index: usize, ctx: &mut C) {
        self.0.reset(index, ctx);
    }

    fn make_way(&mut self, ctx: &mut C) {
        self.0.make_way(ctx);
    }
}
