use crate::{NextTick, Status};

/// A composite or decorator of your own: the `T` of `custom<T, a, ..>`.
///
/// The value is made by `Default`, or by `f` in `custom<control(T, f), a, ..>`, and lasts until the
/// node is reset. Any number of children may run at once; when the node finishes, those that still
/// run are halted.
///
/// ```
/// use bt_runtime::{Children, Control, prelude::*};
///
/// /// Gives each run to the next child.
/// #[derive(Default)]
/// struct TakeTurns(usize);
///
/// impl<C> Control<C> for TakeTurns {
///     fn tick(&mut self, children: &mut impl Children<C>, ctx: &mut C) -> Status {
///         let status = children.tick(self.0, ctx);
///         if status != Status::Running {
///             self.0 = (self.0 + 1) % children.count();
///         }
///         status
///     }
/// }
///
/// let mut tree = bt!(custom<TakeTurns, success, failure>);
/// assert_eq!(tree.tick(&mut ()), Status::Success);
/// assert_eq!(tree.tick(&mut ()), Status::Failure);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot control a `custom` node in the context `{C}`",
    label = "this needs `impl Control<{C}> for {Self}`"
)]
#[allow(unused_variables)]
pub trait Control<C: ?Sized> {
    /// Ticks whichever children it likes, as often as it likes, and gives the node's result.
    fn tick(&mut self, children: &mut impl Children<C>, ctx: &mut C) -> Status;

    /// Called when the node is halted, after its children have been.
    fn halt(&mut self, ctx: &mut C) {}

    /// When it next needs a tick, asked after one that returned Running.
    ///
    /// A later answer than [`NextTick::Now`] lets the tree sleep. It promises that this tick changed
    /// nothing that the tree reads, and that until then, events aside, more ticks would only
    /// return Running after ticking the same children.
    fn next_tick_due(&self, ctx: &C) -> NextTick {
        NextTick::Now
    }
}

/// The children of a `custom` node, as [`Control::tick`] gets them. This trait is sealed.
///
/// They are numbered from 0 in the order of writing. A child that is left running stays so until
/// the control ticks it to its end or halts it, or until the node itself ends. Starting one child
/// halts none of the others.
pub trait Children<C: ?Sized>: Sealed {
    /// How many there are.
    fn count(&self) -> usize;

    /// Whether the child is running. False past the end.
    fn is_running(&self, index: usize) -> bool;

    /// Ticks the child. Fails past the end.
    ///
    /// Once a child has ended that an `uninterruptible` was protecting, no child starts for the
    /// rest of the control's tick, so that the guards above are asked first. An idle one then
    /// answers Running without being entered, and stays idle.
    fn tick(&mut self, index: usize, ctx: &mut C) -> Status;

    /// Halts the child if it is running. Does nothing past the end.
    fn halt(&mut self, index: usize, ctx: &mut C);

    /// Halts the child and makes it as good as new. Does nothing past the end.
    fn reset(&mut self, index: usize, ctx: &mut C);

    /// Halts what a task that started at this node would displace, so that the control can take
    /// a resource which that branch holds. Without it, that branch runs on until a task starts
    /// below this node or the node answers.
    fn make_way(&mut self, ctx: &mut C);
}

pub trait Sealed {}
