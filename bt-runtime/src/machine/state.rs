//! What every piece of a generated state has in common.

use core::marker::PhantomData;

use crate::Status;
use crate::schedule::Digest;

/// State that has a starting value.
pub trait Idle: Sized {
    const IDLE: Self;

    /// The same value for use at run time. A constant is copied whole, unused bytes included,
    /// which on a microcontroller links `memcpy`.
    #[inline]
    fn idle() -> Self {
        Self::IDLE
    }

    #[inline]
    fn reset(&mut self) {
        *self = Self::idle();
    }
}

impl Idle for () {
    const IDLE: Self = ();
}

impl<T> Idle for PhantomData<T> {
    const IDLE: Self = Self;
}

impl<T> Idle for Option<T> {
    const IDLE: Self = None;

    #[inline]
    fn idle() -> Self {
        None
    }
}

macro_rules! idle_at_zero {
    ($($integer:ty),*) => {$(
        impl Idle for $integer {
            const IDLE: Self = 0;
        }
    )*};
}

idle_at_zero!(u8, u16, u32, u64);

impl Idle for Status {
    const IDLE: Self = Self::Running;
}

/// The padding before a variable, as a member that is moved with it.
impl<const N: usize> Idle for [u8; N] {
    const IDLE: Self = [0; N];
}

/// Stands in for the padding before a variable of a generic type, whose length is not known: rustc
/// makes the enum's tag as wide as the alignment of `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aligner<T> {
    Only([T; 0]),
    Unused([T; 0]),
}

impl<T> Idle for Aligner<T> {
    const IDLE: Self = Self::Only([]);
}

/// The bytes of padding before a `T` that follows `end` bytes of other members.
pub const fn padding_before<T>(end: usize) -> usize {
    end.next_multiple_of(align_of::<T>()) - end
}

pub const fn end_of<T>(end: usize) -> usize {
    end + padding_before::<T>(end) + size_of::<T>()
}

/// What outlasts a run.
pub trait Memory: Idle {
    /// Forgets what lasts only as long as the variables around it: see `resume_sequence`.
    #[inline(always)]
    fn end_scope(&mut self) {}

    /// Hashes its fields, the user's own values aside, to tell whether a tick changed any.
    #[inline(always)]
    fn digest(&self, _digest: &mut Digest) {}
}

impl Memory for () {}
