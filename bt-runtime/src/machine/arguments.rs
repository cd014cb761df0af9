//! Leaves with arguments. Each is a closure that the generator writes around the user's code, and
//! that takes the context and a tuple of the variables that it mentions.

use core::marker::PhantomData;

use crate::schedule::Schedule;
use crate::{Outcome, Status, TaskWith};

/// Stands for a type that only inference can name.
pub type Type<T> = PhantomData<fn() -> T>;

/// The type that `make` returns. It is not called.
#[inline(always)]
pub fn type_of<T>(_make: impl FnOnce() -> T) -> Type<T> {
    PhantomData
}

/// For code that is never run: in [`type_of`], or in a tree that has an error.
pub fn value_of<T>(_: Type<T>) -> T {
    unreachable!("this is only written where it cannot run")
}

#[inline(always)]
pub fn status_of(outcome: impl Outcome) -> Status {
    outcome.into_status()
}

/// Reads a variable where the tree has `&name` in place of a value.
#[inline(always)]
pub fn copy_of<T: Copy>(variable: &T) -> T {
    *variable
}

/// Clones a variable for the clean-up of a `finally`.
#[inline]
pub fn clone_of<T: Clone>(variable: &T) -> T {
    variable.clone()
}

#[diagnostic::on_unimplemented(
    message = "`with_latest` cannot tell whether a `{Self}` has changed",
    label = "this needs `PartialEq`",
    note = "derive `PartialEq`, or hold something small that has it, such as an id"
)]
pub trait Comparable {
    fn is_equal(&self, other: &Self) -> bool;
}

#[diagnostic::do_not_recommend]
impl<T: PartialEq> Comparable for T {
    #[inline(always)]
    fn is_equal(&self, other: &Self) -> bool {
        self == other
    }
}

#[inline(always)]
pub fn is_equal<T: Comparable>(old: &T, new: &T) -> bool {
    old.is_equal(new)
}

#[diagnostic::on_unimplemented(
    message = "the tree cannot make a `{Self}` for this variable",
    label = "this needs `Default`",
    note = "derive `Default`, or give the variable a value: `with<name: {Self}, from(function), ..>`"
)]
pub trait DefaultVariable {
    fn make() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> DefaultVariable for T {
    #[inline]
    fn make() -> Self {
        T::default()
    }
}

/// Which method of a [`TaskWith`] to call, with the arguments `A`.
pub enum Call<'s, A> {
    Start(A),
    /// If there is a schedule, a task that goes on is asked for its next tick too.
    Tick(A, Option<&'s Schedule>),
    Schedule(&'s Schedule),
    Halt,
}

impl<'s, A> Call<'s, A> {
    #[inline(always)]
    pub fn new(is_start: bool, arguments: A) -> Self {
        if is_start { Self::Start(arguments) } else { Self::Tick(arguments, None) }
    }

    #[inline(always)]
    pub fn halt_of(_: Type<A>) -> Self {
        Self::Halt
    }

    #[inline(always)]
    pub fn schedule_of(schedule: &'s Schedule, _: Type<A>) -> Self {
        Self::Schedule(schedule)
    }
}

/// Calls one method of a task. All calls go through here, so that rustc reports a wrong type once.
#[inline(always)]
pub fn task_with<T: TaskWith<C, A>, C: ?Sized, A>(
    task: &mut T,
    ctx: &mut C,
    call: Call<'_, A>,
) -> Status {
    match call {
        Call::Start(arguments) => task.start(ctx, arguments),
        Call::Tick(arguments, schedule) => {
            let status = task.tick(ctx, arguments);
            if let (Some(schedule), Status::Running) = (schedule, status) {
                schedule.ask(task.next_tick_due(ctx));
            }
            return status;
        }
        Call::Schedule(schedule) => schedule.ask(task.next_tick_due(ctx)),
        Call::Halt => task.halt(ctx),
    }
    Status::Failure
}

/// Calls [`task_with`] with the arguments that `convert` makes of the variables.
#[inline(always)]
pub fn task_from<T: TaskWith<C, A>, C: ?Sized, V, A>(
    task: &mut T,
    ctx: &mut C,
    call: Call<'_, V>,
    convert: impl FnOnce(&C, V) -> A,
) -> Status {
    let call = match call {
        Call::Start(variables) => Call::Start(convert(ctx, variables)),
        Call::Tick(variables, schedule) => Call::Tick(convert(ctx, variables), schedule),
        Call::Schedule(schedule) => Call::Schedule(schedule),
        Call::Halt => Call::Halt,
    };
    task_with(task, ctx, call)
}
