use crate::{NextTick, Status, Tree};

/// Work that lasts several ticks and owns something: the `T` of `task(T)`.
///
/// The value is made when the node starts, and lives inside the tree. Every task that starts
/// either finishes or is halted, exactly once, and is dropped then. The task that it displaces
/// is halted before it is made, so the two never command one output at the same time.
///
/// ```
/// use bt_runtime::prelude::*;
///
/// struct Motor {
///     on: bool,
/// }
///
/// #[derive(Default)]
/// struct Drive;
///
/// impl Task<Motor> for Drive {
///     fn start(&mut self, motor: &mut Motor) {
///         motor.on = true;
///     }
///     fn tick(&mut self, _: &mut Motor) -> Status {
///         Status::Running
///     }
///     fn halt(&mut self, motor: &mut Motor) {
///         motor.on = false;
///     }
/// }
///
/// let (mut tree, mut motor) = (bt!(task(Drive)), Motor { on: false });
/// tree.tick(&mut motor);
/// assert!(motor.on);
/// tree.halt(&mut motor);
/// assert!(!motor.on);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a task for the context `{C}`",
    label = "this needs `impl Task<{C}> for {Self}`"
)]
#[allow(unused_variables)]
pub trait Task<C: ?Sized> {
    /// Called once, just before the first [`tick`](Self::tick).
    fn start(&mut self, ctx: &mut C) {}

    /// Does one step of the work.
    fn tick(&mut self, ctx: &mut C) -> Status;

    /// Called if the task is interrupted, but not when it finishes.
    fn halt(&mut self, ctx: &mut C) {}

    /// When it next needs a tick, asked after one that returned Running.
    ///
    /// A later answer than [`NextTick::Now`] lets the tree sleep. It promises that this tick changed
    /// nothing that the tree reads, and that until then, events aside, more ticks would only
    /// return Running.
    fn next_tick_due(&self, ctx: &C) -> NextTick {
        NextTick::Now
    }

    /// What a scheduled tick tries first. A `TreeTask` can tell when it is next due only while it
    /// is ticked, and a plain tick must not pay for that. `None` means that it has done nothing.
    #[doc(hidden)]
    #[inline]
    fn __tick_scheduled(&mut self, ctx: &mut C) -> Option<(Status, NextTick)> {
        None
    }
}

/// A [`Task`] that gets arguments at every call: the `T` of `task(T, args..)`.
///
/// `A` is the one argument, or a tuple of several, with exactly the types that were declared.
///
/// ```
/// use bt_runtime::{Status, TaskWith};
///
/// /// Walks to `goal`, and counts its steps.
/// #[derive(Default)]
/// struct Walk;
///
/// impl TaskWith<i32, (&i32, &mut u32)> for Walk {
///     fn tick(&mut self, position: &mut i32, (goal, steps): (&i32, &mut u32)) -> Status {
///         *position += (goal - *position).signum();
///         *steps += 1;
///         if position == goal { Status::Success } else { Status::Running }
///     }
/// }
///
/// // What `task(Walk, &goal, &mut steps)` calls.
/// let (mut position, mut steps) = (0, 0);
/// while Walk.tick(&mut position, (&-3, &mut steps)) == Status::Running {}
/// assert_eq!((position, steps), (-3, 3));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a task that takes `{A}` in the context `{C}`",
    label = "this needs `impl TaskWith<{C}, {A}> for {Self}`",
    note = "several arguments are one tuple, and each has exactly its declared type"
)]
#[allow(unused_variables)]
pub trait TaskWith<C: ?Sized, A> {
    /// Called once, just before the first [`tick`](Self::tick).
    fn start(&mut self, ctx: &mut C, args: A) {}

    /// Does one step of the work.
    fn tick(&mut self, ctx: &mut C, args: A) -> Status;

    /// Called if the task is interrupted, but not when it finishes. It gets no arguments, so keep
    /// what it will need.
    fn halt(&mut self, ctx: &mut C) {}

    /// The same as [`Task::next_tick_due`].
    fn next_tick_due(&self, ctx: &C) -> NextTick {
        NextTick::Now
    }
}

/// Any [`Tree`] as a [`Task`], which makes a dynamic tree a leaf of a generated one.
///
/// Like every task it is made when its node starts, and dropped when the node finishes or is
/// halted. So the tree forgets between runs what its `cooldown`, `once` and `custom` nodes hold.
/// To keep that, use `subtree`, or put those nodes around the task.
///
/// It sleeps whenever a generated or dynamic tree in it can.
///
/// ```
/// use bt_runtime::{TreeTask, prelude::*};
///
/// fn plan(level: &u32) -> TreeTask<impl Tree<u32> + use<>> {
///     let step = *level;
///     TreeTask::new(bt!(for u32: repeat<2, act(move |level| *level += step)>))
/// }
///
/// let (mut tree, mut level) = (bt!(task(TreeTask<_>, plan)), 5);
/// while tree.tick(&mut level) == Status::Running {}
/// assert_eq!(level, 15);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct TreeTask<T>(T);

impl<T> TreeTask<T> {
    /// Wraps `tree`.
    pub const fn new(tree: T) -> Self {
        Self(tree)
    }
}

impl<C: ?Sized, T: Tree<C>> Task<C> for TreeTask<T> {
    fn tick(&mut self, ctx: &mut C) -> Status {
        self.0.tick(ctx)
    }

    fn halt(&mut self, ctx: &mut C) {
        self.0.halt(ctx);
    }

    fn __tick_scheduled(&mut self, ctx: &mut C) -> Option<(Status, NextTick)> {
        self.0.__tick_scheduled(ctx)
    }
}
