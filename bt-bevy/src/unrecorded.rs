//! Stands in for `recorded.rs` without the feature `live`, so that no observed tick is compiled.

use std::marker::PhantomData;

use bt_runtime::inspect::Observer;

pub(crate) type Recording<T> = PhantomData<T>;

pub(crate) fn observer<'r, T>((): (), _: &T) -> Option<&'r mut dyn Observer> {
    None
}
