//! How a node gets its arguments during a tick.

use core::marker::PhantomData;
use core::ops::Deref;

use super::parts::{CHECKED, Mentioned, Slot, value_in};
use super::value::Source;
use crate::engine::{Lent, lend};

/// What a node keeps of its arguments.
pub trait Supplier<C: ?Sized>: Send + Sync {
    type Passed<'p>;

    /// Calls `function` with the arguments. `ctx` is a `&C` or a `&mut C`.
    fn call<X: Deref<Target = C>, R>(
        &mut self,
        ctx: X,
        variables: Mentioned<'_>,
        function: impl FnOnce(X, Self::Passed<'_>) -> R,
    ) -> R;
}

/// One argument of a tuple. All values are read before any variable is borrowed, since reading a
/// value may need a variable that the call borrows as mutable.
#[diagnostic::on_unimplemented(
    message = "a tuple of arguments cannot hold another tuple",
    label = "write the arguments side by side"
)]
pub trait Item<C: ?Sized>: Supplier<C> {
    type Read;
    const IS_MUTABLE: bool = false;

    /// Reads the argument if it is a value. Also gives the slot to borrow, or `usize::MAX` for
    /// none.
    fn read(&mut self, variables: &mut Mentioned<'_>, ctx: &C) -> (Self::Read, usize);
    fn pass(read: Self::Read, lent: Lent<'_, Slot>) -> Self::Passed<'_>;
}

/// Arguments that can be cloned now and passed later, when their variables are out of reach.
pub trait CloneSupplier<C: ?Sized>: Supplier<C> {
    type Clones: Send + Sync + 'static;

    fn clone_values(&self, variables: &Mentioned<'_>) -> Self::Clones;
    fn pass_clones(clones: &Self::Clones) -> Self::Passed<'_>;
}

// Each has the index of its first mention of a variable, among those of its function.
pub struct Shared<T>(pub(super) usize, pub(super) PhantomData<fn() -> T>);
pub struct Exclusive<T>(pub(super) usize, pub(super) PhantomData<fn() -> T>);
pub struct Copied<'a, C: ?Sized, V>(pub(super) usize, pub(super) Source<'a, C, V>);

macro_rules! lone_supplier {
    ($passed:ty) => {
        type Passed<'p> = $passed;

        fn call<X: Deref<Target = C>, R>(
            &mut self,
            ctx: X,
            mut variables: Mentioned<'_>,
            function: impl FnOnce(X, Self::Passed<'_>) -> R,
        ) -> R {
            let (read, index) = self.read(&mut variables, &*ctx);
            let [lent] = lend(variables.slots, [index], [<Self as Item<C>>::IS_MUTABLE]);
            function(ctx, <Self as Item<C>>::pass(read, lent))
        }
    };
}

impl<C: ?Sized, T: 'static> Supplier<C> for Shared<T> {
    lone_supplier!(&'p T);
}

impl<C: ?Sized, T: 'static> Item<C> for Shared<T> {
    type Read = ();

    fn read(&mut self, variables: &mut Mentioned<'_>, _: &C) -> ((), usize) {
        ((), variables.indices[self.0])
    }

    fn pass((): (), lent: Lent<'_, Slot>) -> &T {
        if let Lent::Shared(slot) = lent { value_in(slot) } else { None }.expect(CHECKED)
    }
}

impl<C: ?Sized, T: Clone + Send + Sync + 'static> CloneSupplier<C> for Shared<T> {
    type Clones = T;

    fn clone_values(&self, variables: &Mentioned<'_>) -> T {
        variables.get::<T>(self.0).clone()
    }

    fn pass_clones(clone: &T) -> &T {
        clone
    }
}

impl<C: ?Sized, T: 'static> Supplier<C> for Exclusive<T> {
    lone_supplier!(&'p mut T);
}

impl<C: ?Sized, T: 'static> Item<C> for Exclusive<T> {
    type Read = ();
    const IS_MUTABLE: bool = true;

    fn read(&mut self, variables: &mut Mentioned<'_>, _: &C) -> ((), usize) {
        ((), variables.indices[self.0])
    }

    fn pass((): (), lent: Lent<'_, Slot>) -> &mut T {
        let held = if let Lent::Mutable(slot) = lent { slot.downcast_mut() } else { None };
        held.and_then(Option::<T>::as_mut).expect(CHECKED)
    }
}

impl<C: ?Sized, V: Clone + Send + Sync> Supplier<C> for Copied<'_, C, V> {
    lone_supplier!(V);
}

impl<C: ?Sized, V: Clone + Send + Sync> Item<C> for Copied<'_, C, V> {
    type Read = V;

    fn read(&mut self, variables: &mut Mentioned<'_>, ctx: &C) -> (V, usize) {
        (self.1.get(variables.skip(self.0), ctx), usize::MAX)
    }

    fn pass(value: V, _: Lent<'_, Slot>) -> Self::Passed<'_> {
        value
    }
}

macro_rules! tuple_supplier {
    ($($S:ident $index:tt)*) => {
        #[allow(non_snake_case, unused_variables, unused_mut)] // The last two in the empty tuple.
        impl<C: ?Sized, $($S: Item<C>),*> Supplier<C> for ($($S,)*) {
            type Passed<'p> = ($($S::Passed<'p>,)*);

            fn call<X: Deref<Target = C>, R>(
                &mut self,
                ctx: X,
                mut variables: Mentioned<'_>,
                function: impl FnOnce(X, Self::Passed<'_>) -> R,
            ) -> R {
                let read = ($(self.$index.read(&mut variables, &*ctx),)*);
                let [$($S),*] = lend(variables.slots, [$(read.$index.1),*], [$($S::IS_MUTABLE),*]);
                function(ctx, ($($S::pass(read.$index.0, $S),)*))
            }
        }

        #[allow(unused_variables, clippy::unused_unit)] // In the empty tuple.
        impl<C: ?Sized, $($S: Item<C> + CloneSupplier<C>),*> CloneSupplier<C> for ($($S,)*) {
            type Clones = ($($S::Clones,)*);

            fn clone_values(&self, variables: &Mentioned<'_>) -> Self::Clones {
                ($(self.$index.clone_values(variables),)*)
            }

            fn pass_clones(clones: &Self::Clones) -> Self::Passed<'_> {
                ($($S::pass_clones(&clones.$index),)*)
            }
        }
    };
}

/// Calls a macro with a type's name and an index for each item of each supported tuple.
macro_rules! for_each_tuple {
    ($implement:ident) => {
        $implement!();
        $implement!(A0 0);
        $implement!(A0 0 A1 1);
        $implement!(A0 0 A1 1 A2 2);
        $implement!(A0 0 A1 1 A2 2 A3 3);
        $implement!(A0 0 A1 1 A2 2 A3 3 A4 4);
        $implement!(A0 0 A1 1 A2 2 A3 3 A4 4 A5 5);
    };
}
pub(super) use for_each_tuple;

for_each_tuple!(tuple_supplier);
