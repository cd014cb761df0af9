//! What `bt_dyn!` calls, with leaves that a [`Context`] has checked.
#![allow(missing_docs, clippy::must_use_candidate)]

use alloc::vec::Vec;

pub use super::boxed::*;

use super::{DynTree, boxed};
use crate::inspect::table::Table;
use crate::machine::inline::{Context, NamesSubtree};

pub fn subtree<'a, C: ?Sized, N>(_: N) -> Branch<'a, C>
where
    N: NamesSubtree<C, Tree: Send + Sync + 'a>,
{
    boxed::subtree(N::Tree::default())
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
