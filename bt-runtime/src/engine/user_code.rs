//! What the interpreter asks of whoever keeps the user's functions and values.

use core::fmt::Debug;

use super::{Guest, Inside, Number};
use crate::Status;
use crate::inspect::Node;
use crate::inspect::tracker::{Event, EventSink};
use crate::schedule::Schedule;

/// The functions and values of one agent. `id` is a node's index in the program, and `function` is
/// its `Step::function`.
pub trait UserCode<C: ?Sized> {
    /// Calls a `cond` or an `act`. Gives `None` for any other node.
    fn poll(&mut self, function: u32, id: u32, ctx: &mut C) -> Option<Status>;

    /// Ticks a task, and drops it if it finishes. Gives `None` for other nodes, but may tick a
    /// guest: one comes here only if it is running, is not observed and has nothing to displace.
    fn tick(&mut self, function: u32, id: u32, ctx: &mut C) -> Option<Status>;

    fn read(&mut self, operand: u32, ctx: &C) -> Number;

    fn request(&mut self, id: u32, request: Request<'_>, ctx: &mut C) -> Status;

    /// Fills the node's variable, and says whether there was a value. `index` is that of a
    /// `for_each`.
    fn fill(&mut self, id: u32, index: usize, ctx: &mut C) -> bool {
        self.request(id, Request::Start(index), ctx) != Status::Failure
    }

    /// Ticks a control or a guest. Since that calls back, it must first be taken out of `self`.
    fn tick_inside(&mut self, id: u32, inside: Inside<'_, C>, ctx: &mut C) -> Status;

    fn guest(&self, id: u32) -> Option<&dyn Guest>;

    /// The node's variable, if its type is known to implement `Debug`.
    fn shown(&self, id: u32) -> Option<&dyn Debug>;

    fn now(&mut self, ctx: &C) -> u64;

    fn draw(&mut self, ctx: &mut C) -> u32;

    #[cfg(feature = "testing")]
    fn tester(&self) -> Option<&dyn super::tester::Tester> {
        None
    }
}

/// What to do with the task, control, guest, variable or clean-up of a node.
#[derive(Clone, Copy)]
pub enum Request<'r> {
    /// Makes the value, and starts it if it is a task. A `for_each` gives the index of the item.
    /// Fails if there is no value for a variable.
    Start(usize),
    /// Ticks a task. The interpreter never sends this: it lets `UserCode::tick` share code with
    /// the other requests.
    Tick,
    /// Gives a `TreeTask` a scheduled tick, and sets the answer. Any other task does nothing.
    TickTree(&'r core::cell::Cell<crate::schedule::ScheduledAnswer>),
    /// Has a `with_latest` read its next value. It fails if there is none, and succeeds if that
    /// differs from the variable, which `Start` then replaces. Otherwise it gives Running.
    Compare,
    /// Asks a task or a control when it next needs a tick.
    Schedule(&'r Schedule),
    /// Halts a task, control or guest, calls a clean-up, or drops a variable. It does nothing if
    /// there is no value. A task or a clean-up is taken first, so that a panic cannot lead to a
    /// second call.
    Halt(Option<&'r Reporter<'r>>),
    /// Drops a control, or resets a guest.
    Reset,
    /// Sends the `resume_` nodes of a guest back to their start, as a variable around it
    /// ends.
    ForgetPositions,
}

/// Sends the events of one node to an observer.
#[derive(Clone, Copy)]
pub struct Reporter<'r> {
    pub(super) sink: EventSink<'r>,
    pub(super) node: Node<'r>,
}

impl Reporter<'_> {
    /// The reporter of the node whose number is `offset` more than this one's.
    pub(super) fn below(self, offset: u32) -> Self {
        Self { node: self.node.with_id(self.node.id() + offset), ..self }
    }

    #[inline(never)]
    pub(super) fn report(&self, offset: u32, event: Event<'_>) {
        (self.sink)(self.below(offset).node, event);
    }
}
