//! The leaves of the inline form, `let tree = bt!(..)`. Its state machine cannot name their types,
//! so it is generic over them.

use core::marker::PhantomData;
use core::ops::Deref;

use super::leaf::{ActFn, CondFn, DefaultTask, FromFn, Returns};
use super::storage::Subtree;
use crate::{Clock, Control, Outcome, Random, Status, Task};

/// Stands for the context, so that each leaf can infer it from those before.
///
/// Each method checks one leaf, and is where rustc reports a wrong one.
pub struct Context<C: ?Sized>(PhantomData<fn(&mut C)>);

impl<C: ?Sized> Clone for Context<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: ?Sized> Copy for Context<C> {}

impl<C: ?Sized> Context<C> {
    pub const NEW: Self = Self(PhantomData);

    #[inline(always)]
    pub fn cond<F: CondFn<C>>(self, f: F) -> Checked<role::Reads<bool>, C, F> {
        Checked::new(f)
    }

    #[inline(always)]
    pub fn act<R, F: ActFn<C, R> + Returns<R>>(self, f: F) -> Checked<role::Acts<R>, C, F> {
        Checked::new(f)
    }

    #[inline(always)]
    pub fn from<V, F: FromFn<C, V>>(
        self,
        _: PhantomData<V>,
        f: F,
    ) -> Checked<role::Reads<V>, C, F> {
        Checked::new(f)
    }

    #[inline(always)]
    pub fn switch<V, F: FromFn<C, V>, G: FnMut(V) -> usize>(
        self,
        f: F,
        case_of: G,
    ) -> Checked<role::Switches<V>, C, (F, G)> {
        Checked::new((f, case_of))
    }

    #[inline(always)]
    pub fn task<T: Task<C>>(self) -> TaskType<T, C> {
        TaskType(PhantomData)
    }

    #[inline(always)]
    pub fn subtree<N: Subtree<C>>(self) -> Checked<role::Subtree<N>, C, ()> {
        Checked::new(())
    }

    #[inline(always)]
    pub fn custom<T: Control<C> + Default>(self) -> Checked<role::Control<T>, C, ()> {
        Checked::new(())
    }

    #[inline(always)]
    pub fn clock(self) -> Checked<role::Clock, C, ()>
    where
        C: Clock,
    {
        Checked::new(())
    }

    #[inline(always)]
    pub fn random(self) -> Checked<role::Random, C, ()>
    where
        C: Random,
    {
        Checked::new(())
    }
}

pub struct TaskType<T, C: ?Sized>(PhantomData<fn(T, &mut C)>);

impl<T, C: ?Sized> TaskType<T, C> {
    #[inline(always)]
    pub fn made_by<F: FromFn<C, T>>(self, make: F) -> Checked<role::Makes<T>, C, F> {
        Checked::new(make)
    }

    #[inline(always)]
    #[allow(clippy::extra_unused_type_parameters)] // Its bound is the check.
    pub fn by_default<Same: DefaultTask>(self) -> Checked<role::DefaultTask<T>, C, ()> {
        Checked::new(())
    }
}

pub mod role {
    pub struct Reads<V>(V);
    pub struct Acts<R>(R);
    pub struct Switches<V>(V);
    pub struct Makes<T>(T);
    pub struct DefaultTask<T>(T);
    pub struct Subtree<N>(N);
    pub struct Control<T>(T);
    pub struct Clock;
    pub struct Random;
}

/// A leaf that has been checked. `leaf` gives it in the form that a machine takes.
///
/// If the check failed, no `leaf` of this type applies and rustc finds [`Rejected::leaf`]. Its
/// result has no known type, so the mistake causes no second error.
pub struct Checked<Role, C: ?Sized, F>(pub(super) F, PhantomData<fn(Role, &mut C)>);

impl<Role, C: ?Sized, F> Checked<Role, C, F> {
    #[inline(always)]
    pub(super) fn new(leaf: F) -> Self {
        Self(leaf, PhantomData)
    }
}

pub struct Rejected;

impl Rejected {
    pub fn leaf<Unknown>(&self) -> Unknown {
        // If no error led here, the build must still fail.
        const { panic!("a leaf of this tree does not fit it") }
    }
}

impl<Role, C: ?Sized, F> Deref for Checked<Role, C, F> {
    type Target = Rejected;

    fn deref(&self) -> &Rejected {
        &Rejected
    }
}

impl<C: ?Sized, V, F: FnMut(&C) -> V> Checked<role::Reads<V>, C, F> {
    #[inline(always)]
    pub fn leaf(self) -> F {
        self.0
    }
}

impl<C: ?Sized, R: Outcome, F: FnMut(&mut C) -> R> Checked<role::Acts<R>, C, F> {
    #[inline(always)]
    pub fn leaf(self) -> impl FnMut(&mut C) -> Status {
        let mut f = self.0;
        #[inline(always)]
        move |ctx| f(ctx).into_status()
    }
}

impl<C: ?Sized, V, F: FnMut(&C) -> V, G: FnMut(V) -> usize> Checked<role::Switches<V>, C, (F, G)> {
    #[inline(always)]
    pub fn leaf(self) -> impl FnMut(&C) -> usize {
        let (mut f, mut case_of) = self.0;
        #[inline(always)]
        move |ctx| case_of(f(ctx))
    }
}

impl<C: ?Sized, T: Task<C>, F: FnMut(&C) -> T> Checked<role::Makes<T>, C, F> {
    #[inline(always)]
    pub fn leaf(self) -> F {
        self.0
    }
}

impl<C: ?Sized, T: Task<C> + Default> Checked<role::DefaultTask<T>, C, ()> {
    #[inline(always)]
    pub fn leaf(self) -> Named<T> {
        Named(PhantomData)
    }
}

impl<C: ?Sized, N: Subtree<C>> Checked<role::Subtree<N>, C, ()> {
    #[inline(always)]
    pub fn leaf(self) -> Named<N> {
        Named(PhantomData)
    }
}

impl<C: ?Sized, T: Control<C> + Default> Checked<role::Control<T>, C, ()> {
    #[inline(always)]
    pub fn leaf(self) -> Named<T> {
        Named(PhantomData)
    }
}

impl<C: Clock + ?Sized> Checked<role::Clock, C, ()> {
    #[inline(always)]
    pub fn leaf(self) -> impl FnMut(&C) -> u64 {
        C::now_micros
    }
}

impl<C: Random + ?Sized> Checked<role::Random, C, ()> {
    #[inline(always)]
    pub fn leaf(self) -> impl FnMut(&mut C) -> u32 {
        C::next_u32
    }
}

// These wrap a leaf that is stored in the tree. `&mut F` is callable too, but is inlined so late
// that the tick comes out longer than the named form's.

#[inline(always)]
pub fn held_cond<C: ?Sized>(f: &mut impl FnMut(&C) -> bool) -> impl FnMut(&C) -> bool {
    #[inline(always)]
    move |ctx| (*f)(ctx)
}

#[inline(always)]
pub fn held_act<C: ?Sized>(f: &mut impl FnMut(&mut C) -> Status) -> impl FnMut(&mut C) -> Status {
    #[inline(always)]
    move |ctx| (*f)(ctx)
}

/// A leaf that is only a type.
pub struct Named<T>(pub(super) PhantomData<fn() -> T>);

pub trait MakesTask<C: ?Sized> {
    type Task: Task<C>;
    fn make(&mut self, ctx: &C) -> Self::Task;
}

impl<C: ?Sized, T: Task<C>, F: FnMut(&C) -> T> MakesTask<C> for F {
    type Task = T;

    #[inline]
    fn make(&mut self, ctx: &C) -> T {
        self(ctx)
    }
}

impl<C: ?Sized, T: Task<C> + Default> MakesTask<C> for Named<T> {
    type Task = T;

    #[inline]
    fn make(&mut self, _: &C) -> T {
        T::default()
    }
}

pub trait NamesSubtree<C: ?Sized> {
    type Tree: Subtree<C>;
}

impl<C: ?Sized, N: Subtree<C>> NamesSubtree<C> for Named<N> {
    type Tree = N;
}

pub trait NamesControl<C: ?Sized> {
    type Control: Control<C> + Default;
}

impl<C: ?Sized, T: Control<C> + Default> NamesControl<C> for Named<T> {
    type Control = T;
}
