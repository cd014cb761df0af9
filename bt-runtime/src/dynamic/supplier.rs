//! How a node gets its arguments during a tick.

use core::cell::{Ref, RefMut};
use core::ops::Deref;

use super::boxed::{self, Variables};
use super::{Mutable, Variable};

/// What a node keeps of its arguments.
///
/// A call has three steps. All values are read before any variable is borrowed, since reading a
/// value may need a variable that the call borrows as mutable.
pub trait Supplier<C: ?Sized>: Send + Sync {
    type Values;
    type Borrows<'v>;
    type Passed<'p>;

    fn read(&mut self, ctx: &C, variables: &Variables<'_>) -> Self::Values;
    fn borrow<'v>(&self, variables: &'v Variables<'_>) -> Self::Borrows<'v>;
    fn pass<'p>(values: Self::Values, borrows: &'p mut Self::Borrows<'_>) -> Self::Passed<'p>;

    /// Calls `function` with the arguments. `ctx` is a `&C` or a `&mut C`.
    fn call<X: Deref<Target = C>, R>(
        &mut self,
        ctx: X,
        variables: &Variables<'_>,
        function: impl FnOnce(X, Self::Passed<'_>) -> R,
    ) -> R {
        let values = self.read(&ctx, variables);
        let mut borrows = self.borrow(variables);
        function(ctx, Self::pass(values, &mut borrows))
    }
}

/// Arguments that can be cloned now and passed later, when their variables are out of reach.
pub trait CloneSupplier<C: ?Sized>: Supplier<C> {
    type Clones: Send + Sync + 'static;

    fn clone_values(&self, variables: &Variables<'_>) -> Self::Clones;
    fn pass_clones(clones: &Self::Clones) -> Self::Passed<'_>;
}

impl<C: ?Sized, T: 'static> Supplier<C> for Variable<T> {
    type Values = ();
    type Borrows<'v> = Ref<'v, T>;
    type Passed<'p> = &'p T;

    fn read(&mut self, _: &C, _: &Variables<'_>) {}

    fn borrow<'v>(&self, variables: &'v Variables<'_>) -> Ref<'v, T> {
        variables.get(&self.name)
    }

    fn pass<'p>((): (), value: &'p mut Self::Borrows<'_>) -> &'p T {
        value
    }
}

impl<C: ?Sized, T: Clone + Send + Sync + 'static> CloneSupplier<C> for Variable<T> {
    type Clones = T;

    fn clone_values(&self, variables: &Variables<'_>) -> T {
        variables.get::<T>(&self.name).clone()
    }

    fn pass_clones(clone: &T) -> &T {
        clone
    }
}

impl<C: ?Sized, T: 'static> Supplier<C> for Mutable<T> {
    type Values = ();
    type Borrows<'v> = RefMut<'v, T>;
    type Passed<'p> = &'p mut T;

    fn read(&mut self, _: &C, _: &Variables<'_>) {}

    fn borrow<'v>(&self, variables: &'v Variables<'_>) -> RefMut<'v, T> {
        variables.get_mut(&self.0.name)
    }

    fn pass<'p>((): (), value: &'p mut Self::Borrows<'_>) -> &'p mut T {
        value
    }
}

impl<C: ?Sized, V: Clone + Send + Sync> Supplier<C> for boxed::Value<'_, C, V> {
    type Values = V;
    type Borrows<'v> = ();
    type Passed<'p> = V;

    fn read(&mut self, ctx: &C, variables: &Variables<'_>) -> V {
        self.get(ctx, variables)
    }

    fn borrow(&self, _: &Variables<'_>) {}

    fn pass<'p>(value: V, (): &'p mut Self::Borrows<'_>) -> Self::Passed<'p> {
        value
    }
}

macro_rules! tuple_supplier {
    ($($S:ident $index:tt)*) => {
        #[allow(unused_variables, clippy::unused_unit)] // In the empty tuple.
        impl<C: ?Sized, $($S: Supplier<C>),*> Supplier<C> for ($($S,)*) {
            type Values = ($($S::Values,)*);
            type Borrows<'v> = ($($S::Borrows<'v>,)*);
            type Passed<'p> = ($($S::Passed<'p>,)*);

            fn read(&mut self, ctx: &C, variables: &Variables<'_>) -> Self::Values {
                ($(self.$index.read(ctx, variables),)*)
            }

            fn borrow<'v>(&self, variables: &'v Variables<'_>) -> Self::Borrows<'v> {
                ($(self.$index.borrow(variables),)*)
            }

            fn pass<'p>(
                values: Self::Values,
                borrows: &'p mut Self::Borrows<'_>,
            ) -> Self::Passed<'p> {
                ($($S::pass(values.$index, &mut borrows.$index),)*)
            }
        }

        #[allow(unused_variables, clippy::unused_unit)] // In the empty tuple.
        impl<C: ?Sized, $($S: CloneSupplier<C>),*> CloneSupplier<C> for ($($S,)*) {
            type Clones = ($($S::Clones,)*);

            fn clone_values(&self, variables: &Variables<'_>) -> Self::Clones {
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
