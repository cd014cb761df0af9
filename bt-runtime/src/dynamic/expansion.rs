//! What `bt_dyn!` calls, with leaves that a [`Context`] has checked.
#![allow(missing_docs, clippy::must_use_candidate)]

use alloc::vec::Vec;

pub use super::boxed::*;

use super::{DynTree, boxed};
use crate::Status;
use crate::machine::inline::{Context, MakesTask, NamesControl, NamesSubtree};
use crate::machine::inline_arguments::Names;
use crate::machine::parameters::HasParameters;
use crate::shape::table::Table;

pub fn subtree<'a, C: ?Sized, N>(_: N) -> Branch<'a, C>
where
    N: NamesSubtree<C, Tree: Send + Sync + 'a>,
{
    boxed::subtree(N::Tree::default())
}

pub fn subtree_with<'a, C: ?Sized, N>(
    _: N,
    tick: impl FnMut(&mut N::Type, &mut C, SubtreeEnv<'_, C>, &Variables<'_>) -> Status
    + Send
    + Sync
    + 'a,
) -> Branch<'a, C>
where
    N: Names<Type: HasParameters<C> + Send + Sync + 'a>,
{
    boxed::subtree_with(N::Type::default(), tick)
}

// A boxed node passes its variables to every function. These are for leaves that take none.

pub fn task_of<C: ?Sized, M: MakesTask<C>>(
    mut make: M,
) -> impl FnMut(&C, &Variables<'_>) -> M::Task {
    move |ctx, _| make.make(ctx)
}

pub fn control_of<C: ?Sized, N: NamesControl<C>>(
    _: N,
) -> impl FnMut(&C, &Variables<'_>) -> N::Control {
    |_, _| N::Control::default()
}

pub fn reading<C: ?Sized, R>(mut read: impl FnMut(&C) -> R) -> impl FnMut(&C, &Variables<'_>) -> R {
    move |ctx, _| read(ctx)
}

pub fn acting<C: ?Sized, R>(
    mut act: impl FnMut(&mut C) -> R,
) -> impl FnMut(&mut C, &Variables<'_>) -> R {
    move |ctx, _| act(ctx)
}

pub fn list<T, const N: usize>(items: [T; N]) -> Vec<T> {
    items.into()
}

pub fn join<T, const N: usize>(lists: [Vec<T>; N]) -> Vec<T> {
    lists.into_iter().flatten().collect()
}

pub fn tree<'a, C: ?Sized>(
    _: Context<C>,
    root: Branch<'a, C>,
    table: &'static Table,
) -> DynTree<'a, C> {
    DynTree::with_table(root, table)
}
