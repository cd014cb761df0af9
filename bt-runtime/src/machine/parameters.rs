//! How a subtree with parameters gets its arguments.

use core::borrow::{Borrow, BorrowMut};

use super::halt::Halt;
use super::pinning::PinsFutures;
use super::storage::{Machine, Subtree};
use super::subtree::Guest;
use super::watch::Watch;
use super::way::MakeWay;
use crate::Status;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree with parameters for the context `{C}`",
    label = "this needs `bt!(type {Self}: Tree<{C}, name = &Type> = ..;)`"
)]
pub trait HasParameters<C: ?Sized>: Machine<Root: Halt<C>> + PinsFutures<C> + Default {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree with {COUNT} parameter(s) for the context `{C}`",
    label = "this needs a tree for `{C}`, and one argument for each of its parameters"
)]
pub trait Takes<const COUNT: usize, C: ?Sized> {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no parameter for this value",
    label = "this is one argument too many"
)]
pub trait Parameter<const INDEX: usize> {
    /// The type that the outer tree stores when it passes a value, and not a variable.
    type Owned;
}

/// Whether the tree's parameter is a `&`.
pub const fn is_shared<N: Machine>(index: usize) -> bool {
    index >= N::IS_MUTABLE.len() || !N::IS_MUTABLE[index]
}

/// Nothing has this trait. A tree with parameters asks for it in order to be a `Tree`, which
/// gives a better error than a missing method.
#[diagnostic::on_unimplemented(
    message = "`{N}` has parameters, so it cannot run by itself",
    label = "nothing gives it its arguments here",
    note = "run it as a subtree of another tree: `subtree({N}, arguments..)`"
)]
pub trait RunsWithoutArguments<N> {}

#[diagnostic::on_unimplemented(
    message = "the subtree takes `&{T}` here, not `{Self}`",
    label = "this needs a variable of the type `{T}`"
)]
pub trait SharedArgument<T: ?Sized> {
    fn shared<'a>(self) -> &'a T
    where
        Self: 'a;
}

#[diagnostic::on_unimplemented(
    message = "the subtree takes `&mut {T}` here, not `{Self}`",
    label = "this needs `&mut` and a variable of the type `{T}`"
)]
pub trait MutableArgument<T: ?Sized> {
    fn mutable<'a>(self) -> &'a mut T
    where
        Self: 'a;
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized, V: Borrow<T> + ?Sized> SharedArgument<T> for &V {
    #[inline(always)]
    fn shared<'a>(self) -> &'a T
    where
        Self: 'a,
    {
        V::borrow(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized, V: Borrow<T> + ?Sized> SharedArgument<T> for &mut V {
    #[inline(always)]
    fn shared<'a>(self) -> &'a T
    where
        Self: 'a,
    {
        V::borrow(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized, V: BorrowMut<T> + ?Sized> MutableArgument<T> for &mut V {
    #[inline(always)]
    fn mutable<'a>(self) -> &'a mut T
    where
        Self: 'a,
    {
        V::borrow_mut(self)
    }
}

/// The argument of a spliced subtree, as the type of its parameter.
#[inline(always)]
pub fn lend<'a, T: ?Sized>(argument: impl SharedArgument<T> + 'a) -> &'a T {
    argument.shared()
}

#[inline(always)]
pub fn lend_mutably<'a, T: ?Sized>(argument: impl MutableArgument<T> + 'a) -> &'a mut T {
    argument.mutable()
}

/// A tuple with which the tree `N` can be ticked. As `Self`, it lets rustc point at the one
/// argument that is wrong.
#[diagnostic::on_unimplemented(
    message = "the subtree `{N}` does not take the arguments `{Self}`",
    label = "this needs one argument for each parameter of `{N}`"
)]
pub trait ArgumentsOf<N: Machine, C: ?Sized>: Sized {
    fn tick_as_guest<K: MakeWay<C> + ?Sized, W: Watch>(
        self,
        guest: Guest<'_, N::Root, K, W>,
        ctx: &mut C,
    ) -> Status;
}

#[diagnostic::do_not_recommend]
impl<N: Subtree<C>, C: ?Sized> ArgumentsOf<N, C> for () {
    #[inline(always)]
    fn tick_as_guest<K: MakeWay<C> + ?Sized, W: Watch>(
        self,
        guest: Guest<'_, N::Root, K, W>,
        ctx: &mut C,
    ) -> Status {
        N::__tick_as_guest(guest, ctx)
    }
}
