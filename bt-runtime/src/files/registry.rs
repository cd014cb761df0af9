//! What `bt_registry!` implements.
#![allow(missing_docs)]

use core::fmt::Debug;
use core::hash::Hasher;

use bt_compiler::files::Literal;
#[cfg(feature = "serde")]
use serde::{Deserializer, Serializer};

use super::call::Argument;
use super::probe::Scalar;
use super::slots::{Slots, Variables};
use super::user_code::Caller;
use crate::engine::{Guest, Inside, Number, Request};
#[cfg(feature = "serde")]
use crate::saved::{Fingerprint, SeqAccess, SerializeSeq, Sink, Source, Summary};
use crate::schedule::Schedule;
use crate::shape::table::Table;
use crate::{NextTick, Outcome, Status};

/// The names that a file may use. Only [`bt_registry!`](crate::bt_registry) implements it.
pub trait Registry: Sized {
    /// A value of any of its types, or by default the mark of a free slot.
    #[doc(hidden)]
    type __Data: Default;
    #[doc(hidden)]
    const __ENTRIES: &'static [Entry];
    #[doc(hidden)]
    const __TYPES: &'static [Type];
    #[doc(hidden)]
    const __HAS_CLOCK: bool;
    #[doc(hidden)]
    const __HAS_RANDOM: bool;

    /// The mark of a slot that holds no value, and yet is not free.
    #[doc(hidden)]
    fn __reserved() -> Self::__Data;
    #[doc(hidden)]
    fn __is_free(slot: &Self::__Data) -> bool;
    #[doc(hidden)]
    fn __default(number: usize) -> Option<Self::__Data>;
    #[doc(hidden)]
    fn __literal(number: usize, literal: &Literal) -> Option<Self::__Data>;
    #[doc(hidden)]
    fn __clone(value: &Self::__Data) -> Option<Self::__Data>;
    #[doc(hidden)]
    fn __eq(value: &Self::__Data, other: &Self::__Data) -> bool;
    #[doc(hidden)]
    fn __hash(value: &Self::__Data, hasher: &mut dyn Hasher);
    #[doc(hidden)]
    fn __scalar(value: &Self::__Data) -> Option<Scalar>;
    #[doc(hidden)]
    fn __shown(value: &Self::__Data) -> Option<&dyn Debug>;
    #[doc(hidden)]
    fn __matches(entry: u32, value: &Self::__Data) -> bool;
    #[doc(hidden)]
    fn __guest(value: &Self::__Data) -> Option<&dyn Guest>;

    #[cfg(feature = "serde")]
    #[doc(hidden)]
    fn __write<S: Serializer>(value: &Self::__Data, to: S) -> Result<S::Ok, S::Error>;
    #[cfg(feature = "serde")]
    #[doc(hidden)]
    fn __read_value<'de, D: Deserializer<'de>>(
        number: usize,
        from: D,
    ) -> Result<Self::__Data, D::Error>;
    #[cfg(feature = "serde")]
    #[doc(hidden)]
    fn __fingerprint(number: usize) -> Option<Fingerprint>;
    #[cfg(feature = "serde")]
    #[doc(hidden)]
    fn __summarize_guest(tree: &Self::__Data, base: u32, to: &mut Summary<'_>);
    #[cfg(feature = "serde")]
    #[doc(hidden)]
    fn __write_guest<S: SerializeSeq>(tree: &Self::__Data, base: u32, to: &mut Sink<S>);
    #[cfg(feature = "serde")]
    #[doc(hidden)]
    fn __read_guest<'de, A: SeqAccess<'de>>(
        tree: &mut Self::__Data,
        base: u32,
        from: &mut Source<A>,
    ) -> Result<(), A::Error>;
}

/// A [`Registry`] whose leaves take the context `C`. Only [`bt_registry!`](crate::bt_registry)
/// implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a registry for the context `{C}`",
    label = "this needs `bt_registry!(type {Self}: Registry<{C}> {{ .. }})`"
)]
pub trait Serves<C: ?Sized>: Registry {
    #[doc(hidden)]
    fn __poll<'c>(
        entry: u32,
        arguments: impl Fn() -> &'c [Argument],
        slots: &mut Slots<Self>,
        ctx: &mut C,
    ) -> Option<Status>;

    #[doc(hidden)]
    fn __tick(
        entry: u32,
        slot: u32,
        arguments: &[Argument],
        slots: &mut Slots<Self>,
        ctx: &mut C,
    ) -> Option<Status>;

    /// Reads an entry without parameters that gives a number.
    #[doc(hidden)]
    fn __number(entry: u32, ctx: &C) -> Number;

    /// With an `index`, it gives what is inside the `Option` that the function returns.
    #[doc(hidden)]
    fn __read(
        entry: u32,
        index: Option<usize>,
        arguments: &[Argument],
        variables: &mut Variables<'_, Self>,
        ctx: &C,
    ) -> Option<Self::__Data>;

    #[doc(hidden)]
    fn __request(
        entry: u32,
        request: Request<'_>,
        slot: u32,
        arguments: &[Argument],
        slots: &mut Slots<Self>,
        ctx: &mut C,
    ) -> Option<Status>;

    #[doc(hidden)]
    fn __tick_inside(
        entry: u32,
        slot: u32,
        arguments: &[Argument],
        caller: &mut Caller<'_, Self>,
        inside: Inside<'_, C>,
        ctx: &mut C,
    ) -> Option<Status>;

    #[doc(hidden)]
    fn __now(ctx: &C) -> Option<u64>;
    #[doc(hidden)]
    fn __draw(ctx: &mut C) -> Option<u32>;
}

/// One line of a registry. Types go by their numbers.
pub struct Entry {
    pub role: Role,
    pub name: &'static str,
    /// The function that makes a task or a control. Empty if `Default` does.
    pub maker: &'static str,
    pub parameters: &'static [Parameter],
    /// The type that it gives, matches or is.
    pub own_type: usize,
    /// The type inside, if it gives an `Option`.
    pub item_type: Option<usize>,
    /// The shape of a subtree, and whether it may protect.
    pub guest: Option<(&'static Table, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Cond,
    Act,
    Task,
    Custom,
    Subtree,
    From,
    ForEach,
    Const,
    Case,
}

#[derive(Clone, Copy)]
pub enum Parameter {
    Value(usize),
    Shared(usize),
    Mutable(usize),
    Text,
}

#[allow(clippy::struct_excessive_bools)] // One for each trait.
pub struct Type {
    pub name: &'static str,
    pub has_default: bool,
    pub is_clone: bool,
    pub is_copy: bool,
    pub has_eq: bool,
    pub has_hash: bool,
    /// Its own name if it has literals, whatever the registry calls it. Otherwise empty.
    pub primitive: &'static str,
}

#[inline]
pub fn status<R: Outcome>(answer: R) -> Status {
    answer.into_status()
}

pub fn ask(schedule: &Schedule, tick: NextTick) {
    schedule.ask(tick);
}
