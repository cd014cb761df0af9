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

/// `&name` as a value.
#[inline(always)]
pub fn copy_of<T: Copy>(variable: &T) -> T {
    *variable
}

/// `&name` as an argument of a clean-up.
#[inline]
pub fn clone_of<T: Clone>(variable: &T) -> T {
    variable.clone()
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

/// Puts the next item into a variable, and tells whether there is one.
#[inline]
pub fn refill<T>(variable: &mut T, item: Option<T>) -> bool {
    item.map(|item| *variable = item).is_some()
}

/// A method of a [`TaskWith`].
pub enum Call<'s, A> {
    Start(A),
    Tick(A),
    Halt(Type<A>),
    Schedule(&'s Schedule, Type<A>),
}

impl<A> Call<'_, A> {
    #[inline(always)]
    pub fn new(is_start: bool, arguments: A) -> Self {
        if is_start {
            Self::Start(arguments)
        } else {
            Self::Tick(arguments)
        }
    }

    /// The halt of the task whose leaf `make` returns. It is not called.
    #[inline(always)]
    pub fn halt_of<F>(_make: impl FnOnce() -> (F, Type<A>)) -> Self {
        Self::Halt(PhantomData)
    }
}

/// One function makes all the calls, so that rustc reports a wrong type once.
#[inline(always)]
pub fn task_with<T: TaskWith<C, A>, C: ?Sized, A>(
    task: &mut T,
    ctx: &mut C,
    call: Call<'_, A>,
) -> Status {
    match call {
        Call::Start(arguments) => task.start(ctx, arguments),
        Call::Tick(arguments) => return task.tick(ctx, arguments),
        Call::Halt(_) => task.halt(ctx),
        Call::Schedule(schedule, _) => schedule.ask(task.next_tick_due(ctx)),
    }
    Status::Failure
}

/// Ticks a task through `call`, which is told whether to start it instead.
#[inline(always)]
pub fn start_and_tick(starts: bool, mut call: impl FnMut(bool) -> Status) -> Status {
    if starts {
        call(true);
    }
    call(false)
}
