use crate::{NextTick, Status};

/// A behavior tree that works on the context `C`. Usable as `dyn Tree<C>`.
///
/// Dropping, cloning or overwriting a tree calls no hook: [`halt`](Self::halt) it first if its
/// tasks must hear of it, or the clean-up of a `finally` must run.
pub trait Tree<C: ?Sized> {
    /// Runs the tree for one step. A tree that has finished starts afresh at its next tick.
    fn tick(&mut self, ctx: &mut C) -> Status;

    /// Halts whatever runs. `cooldown`, `once`, `limit`, `resume_sequence` and `custom` nodes keep
    /// what they remember.
    fn halt(&mut self, ctx: &mut C);

    /// Halts whatever runs, and then becomes equal to a new tree.
    fn reset(&mut self, ctx: &mut C);

    /// `tick_scheduled` if the tree has it, for a `TreeTask`, which takes any tree. Otherwise it
    /// does not tick.
    #[doc(hidden)]
    #[inline]
    fn __tick_scheduled(&mut self, _: &mut C) -> Option<(Status, NextTick)>
    where
        Self: Sized,
    {
        None
    }
}
