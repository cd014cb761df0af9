//! Checks a type in a named tree once, though the tree's declarations mention it many times.
//!
//! They mention it as `Gated<{ is_subtree::<N, C>() }, N>`. If that constant does not compile,
//! rustc reports it and then suppresses all other errors about the type.

use super::parameters::Takes;
use super::storage::{Machine, Subtree};
use crate::Control;

pub type Gated<const IS_RIGHT: bool, T> = <Gate<IS_RIGHT> as Passes<T>>::Type;

pub struct Gate<const IS_RIGHT: bool>;

pub trait Passes<T> {
    type Type;
}

impl<T> Passes<T> for Gate<true> {
    type Type = T;
}

pub const fn is_tree<N: Machine>() -> bool {
    true
}

pub const fn is_subtree<N: Subtree<C>, C: ?Sized>() -> bool {
    true
}

pub const fn takes<N: Takes<COUNT, C>, const COUNT: usize, C: ?Sized>() -> bool {
    true
}

pub const fn is_control<T: Control<C> + Default, C: ?Sized>() -> bool {
    true
}

pub const fn is_made_control<T: Control<C>, C: ?Sized>() -> bool {
    true
}

// A subtree needs each derive of the outer tree that covers the whole state.
macro_rules! derive_checks {
    ($($(#[$attribute:meta])* $name:ident: $bound:path,)*) => {
        $($(#[$attribute])* pub const fn $name<N: $bound>() {})*
    };
}

derive_checks! {
    derives_clone: Clone,
    derives_copy: Copy,
    derives_debug: core::fmt::Debug,
    derives_partialeq: PartialEq,
    derives_eq: Eq,
    derives_hash: core::hash::Hash,
    #[cfg(feature = "serde")] derives_serialize: serde::Serialize,
    #[cfg(feature = "serde")] derives_deserialize: serde::Deserialize<'static>,
    // The missing feature has an error of its own.
    #[cfg(not(feature = "serde"))] derives_serialize: Sized,
    #[cfg(not(feature = "serde"))] derives_deserialize: Sized,
}
