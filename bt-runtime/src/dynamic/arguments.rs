//! What the builders take as arguments for the user's functions.

use core::fmt;
use core::marker::PhantomData;

use super::parts::Mentioned;
use super::supplier::{CloneSupplier, Copied, Exclusive, Item, Shared, Supplier, for_each_tuple};
use super::variables::{Access, Mention};
use super::written::Written;
use super::{Mutable, Value, Variable};
use crate::engine::{Lanes, Request, TakesArguments};
use crate::machine::halt::Halt;
use crate::machine::parameters::ArgumentsOf;
use crate::machine::storage::Machine;
use crate::{Status, TaskWith};

/// The arguments of a function: one, or a tuple of up to six. `()` is none. This trait is sealed.
///
/// | Argument | The function gets |
/// |---|---|
/// | `&variable` | `&T` |
/// | [`variable.mutable()`](Variable::mutable) | `&mut T` |
/// | a [`Value`], such as `Value::from(3)` or [`from(f)`](super::from) | `V`, read for each call |
///
/// The function gets them after the context, in the same form: one, or a tuple.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the arguments of a node",
    label = "this needs `&variable`, `variable.mutable()`, a `Value`, or a tuple of those",
    note = "a plain value is passed as `Value::from(value)`"
)]
pub trait Arguments<'a, C: ?Sized>: Sealed + Sized {
    /// What the function gets.
    type Passed<'p>;

    /// The same arguments as a tuple, even if there is only one.
    #[doc(hidden)]
    type Tuple: Arguments<'a, C>;

    #[doc(hidden)]
    type Supplier: for<'p> Supplier<C, Passed<'p> = Self::Passed<'p>> + 'a;

    #[doc(hidden)]
    fn __into_tuple(self) -> Self::Tuple;

    #[doc(hidden)]
    fn __add_to(self, written: &mut Written) -> Self::Supplier;

    #[doc(hidden)]
    fn __prepare(self) -> (Self::Supplier, Written) {
        let mut written = Written::default();
        (self.__add_to(&mut written), written)
    }
}

/// [`Arguments`] of which none is mutable. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an argument of a function that only reads",
    label = "this needs `&variable`, a `Value`, or a tuple of those",
    note = "only an `act`, a task or a subtree can take `variable.mutable()`"
)]
pub trait SharedArguments<'a, C: ?Sized>: Arguments<'a, C> {}

/// The [`Arguments`] of a [`finally`](super::finally): only `&variable`, of types that are `Clone`.
/// This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an argument of a clean-up",
    label = "this needs `&variable` of a type that is `Clone`, or a tuple of those"
)]
pub trait CleanUpArguments<'a, C: ?Sized>: Arguments<'a, C, Supplier: CloneSupplier<C>> {}

// The next two traits are bounds on the arguments, so that rustc waits until it knows those. As
// bounds on `T`, which it infers first, they would be rejected too early.

/// The [`Arguments`] that the [`TaskWith`] `T` takes. This trait is sealed.
pub trait TaskArguments<'a, C: ?Sized, T>: Arguments<'a, C> {
    #[doc(hidden)]
    fn __call_task(
        args: &mut Self::Supplier,
        task: &mut T,
        ctx: &mut C,
        request: Request<'_>,
        variables: Mentioned<'_>,
    ) -> Status;
}

impl<'a, C: ?Sized, T, A: Arguments<'a, C>> TaskArguments<'a, C, T> for A
where
    T: for<'p> TaskWith<C, A::Passed<'p>>,
{
    fn __call_task(
        args: &mut A::Supplier,
        task: &mut T,
        ctx: &mut C,
        request: Request<'_>,
        variables: Mentioned<'_>,
    ) -> Status {
        match request {
            Request::Start(_) => args.call(ctx, variables, |ctx, args| task.start(ctx, args)),
            Request::Tick => return args.call(ctx, variables, |ctx, args| task.tick(ctx, args)),
            Request::TickTree(_) => {}
            Request::Schedule(schedule) => schedule.ask(task.next_tick_due(ctx)),
            Request::Halt(_) | Request::Reset | Request::ForgetPositions | Request::Compare => {
                task.halt(ctx);
            }
        }
        Status::Running
    }
}

/// The [`Arguments`] that match the parameters of the tree `T`. This trait is sealed.
pub trait SubtreeArguments<'a, C: ?Sized, T>: Arguments<'a, C> {
    #[doc(hidden)]
    fn __tick_subtree(
        args: &mut <Self::Tuple as Arguments<'a, C>>::Supplier,
        tree: &mut T,
        ctx: &mut C,
        lanes: Lanes<'_, '_, C>,
        variables: Mentioned<'_>,
    ) -> Status;
}

impl<'a, C: ?Sized, T, A: Arguments<'a, C>> SubtreeArguments<'a, C, T> for A
where
    T: Machine<Root: Halt<C>>,
    for<'p> <A::Tuple as Arguments<'a, C>>::Passed<'p>: ArgumentsOf<T, C>,
{
    fn __tick_subtree(
        args: &mut <A::Tuple as Arguments<'a, C>>::Supplier,
        tree: &mut T,
        ctx: &mut C,
        lanes: Lanes<'_, '_, C>,
        variables: Mentioned<'_>,
    ) -> Status {
        args.call(ctx, variables, |ctx, args| tree.tick_inside(lanes, ctx, args))
    }
}

pub trait Sealed {}

impl<T> Sealed for &Variable<T> {}
impl<C: ?Sized, T: 'static> SharedArguments<'_, C> for &Variable<T> {}
impl<C: ?Sized, T: Clone + Send + Sync + 'static> CleanUpArguments<'_, C> for &Variable<T> {}

impl<C: ?Sized, T: 'static> Arguments<'_, C> for &Variable<T> {
    type Passed<'p> = &'p T;
    type Tuple = (Self,);
    type Supplier = Shared<T>;

    fn __into_tuple(self) -> (Self,) {
        (self,)
    }

    fn __add_to(self, written: &mut Written) -> Shared<T> {
        let mention = Mention::new(self, Access::Borrow);
        Shared(written.push(format_args!("&{}", self.name), [mention]), PhantomData)
    }
}

impl<T> Sealed for Mutable<T> {}

impl<C: ?Sized, T: 'static> Arguments<'_, C> for Mutable<T> {
    type Passed<'p> = &'p mut T;
    type Tuple = (Self,);
    type Supplier = Exclusive<T>;

    fn __into_tuple(self) -> (Self,) {
        (self,)
    }

    fn __add_to(self, written: &mut Written) -> Exclusive<T> {
        let mention = Mention::new(&self.0, Access::BorrowMut);
        Exclusive(written.push(format_args!("{self:?}"), [mention]), PhantomData)
    }
}

impl<C: ?Sized, V> Sealed for Value<'_, C, V> {}
impl<'a, C: ?Sized + 'a, V: Clone + fmt::Debug + Send + Sync + 'a> SharedArguments<'a, C>
    for Value<'a, C, V>
{
}

impl<'a, C: ?Sized + 'a, V: Clone + fmt::Debug + Send + Sync + 'a> Arguments<'a, C>
    for Value<'a, C, V>
{
    type Passed<'p> = V;
    type Tuple = (Self,);
    type Supplier = Copied<'a, C, V>;

    fn __into_tuple(self) -> (Self,) {
        (self,)
    }

    fn __add_to(self, written: &mut Written) -> Self::Supplier {
        Copied(written.push(alloc::format!("{self:?}"), self.written.mentions), self.source)
    }
}

macro_rules! tuple_arguments {
    ($($A:ident $index:tt)*) => {
        impl<$($A),*> Sealed for ($($A,)*) {}
        impl<'a, C: ?Sized, $($A: SharedArguments<'a, C>),*> SharedArguments<'a, C> for ($($A,)*)
        where
            $($A::Supplier: Item<C>,)*
        {}
        impl<'a, C: ?Sized, $($A: CleanUpArguments<'a, C>),*> CleanUpArguments<'a, C> for ($($A,)*)
        where
            $($A::Supplier: Item<C>,)*
        {}

        #[allow(unused_variables, clippy::unused_unit)] // In the empty tuple.
        impl<'a, C: ?Sized, $($A: Arguments<'a, C>),*> Arguments<'a, C> for ($($A,)*)
        where
            $($A::Supplier: Item<C>,)*
        {
            type Passed<'p> = ($($A::Passed<'p>,)*);
            type Tuple = Self;
            type Supplier = ($($A::Supplier,)*);

            fn __into_tuple(self) -> Self {
                self
            }

            fn __add_to(self, written: &mut Written) -> Self::Supplier {
                ($(self.$index.__add_to(written),)*)
            }
        }
    };
}

for_each_tuple!(tuple_arguments);
